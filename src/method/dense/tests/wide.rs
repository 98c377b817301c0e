//! Width 10 is beyond one machine, but its jobs are not. Single jobs go through the real plans and
//! kernel, and are compared with single states that follow the sparse sweep's rules.

use super::*;
use crate::base::Budget;
use crate::method::dense::partition::Partition;
use crate::method::dense::schedule::stages::Schedule;
use crate::method::dense::stage::batch::Stage;
use crate::method::dense::stage::cpu::Worker;
use crate::method::dense::state::frontier::PatternCensus;
use crate::method::dense::state::matching::{size, unrank};
use crate::method::dense::state::pattern::Pattern;
use crate::method::dense::store::blocks::{Pool, Spares};
use crate::method::dense::store::jobs::Jobs;
use crate::method::sparse::arbitrary::{Mates, connect};
use std::collections::BTreeMap;

type MateCounts = BTreeMap<Mates, u64>;

/// Takes single states through a stage, edge by edge.
fn follow_moves(schedule: &Schedule, stage: usize, mut states: MateCounts) -> MateCounts {
    for time in schedule.stages[stage].cells.clone() {
        let cell = schedule.order[time] as usize;
        let neighbours = schedule.adjacency.edges_at(cell).map(|(_, other)| other);
        for other in neighbours.filter(|&other| !schedule.order[..time].contains(&(other as u32))) {
            for (mates, count) in states.clone() {
                if let Some(mates) = connect(&mates, cell, other) {
                    *states.entry(mates).or_default() += count;
                }
            }
        }
        let finished = |(mut mates, count): (Mates, u64)| {
            (mates.remove(&cell) == Some(cell)).then_some((mates, count))
        };
        states = states.into_iter().filter_map(finished).collect();
    }
    states
}

/// Adds the states of a block whose count is not 0.
fn add_states(states: &mut MateCounts, frontier: &[usize], key: Pattern, counts: &[u32]) {
    let cells_of = |degree| {
        let slots = (0..frontier.len()).filter(move |&slot| key.degree(slot) == degree);
        slots.map(|slot| frontier[slot])
    };
    let ends = Vec::from_iter(cells_of(1));
    for (rank, &count) in counts.iter().enumerate().filter(|(_, count)| **count > 0) {
        let partners = unrank(ends.len() / 2, rank).into_iter().map(|end| ends[usize::from(end)]);
        let mates = cells_of(2).map(|cell| (cell, cell)).chain(ends.iter().copied().zip(partners));
        states.insert(mates.collect(), count.into());
    }
}

/// Runs jobs in the middle of a long board of width 10, from blocks with these numbers of pairs.
fn check_jobs(pairs: &[usize]) {
    let problem = strip(10, 20, false);
    let context = Context::default().with_threads(1);
    let tuning = Tuning { mirror_saving: 0.0, prune: false, ..usual() };
    let setup = SweepSetup::new(&problem, Mode::default(), tuning, &context).unwrap();
    let schedule = &setup.schedule;
    let mut random = ChaCha8Rng::seed_from_u64(10);
    let mut reached = 0;
    let stages = (1..setup.stages()).filter(|&stage| schedule.stages[stage - 1].columns == 9);
    for (stage, &pairs) in stages.cycle().zip(pairs) {
        let drawn = PatternCensus::new(&schedule.shape(stage).before).draw(3000, true, &mut random);
        let key = *drawn.iter().find(|key| key.ends() == 2 * pairs).unwrap();
        let pool = Pool::new(4, 1 << 33, Budget::new(u64::MAX, "", "").into()).unwrap();
        let mut block = pool.take(pairs, &mut Spares::default()).unwrap();
        for count in 1..=4 {
            pool.write::<u32>(&mut block, 0)[random.random_range(0..size(pairs))] += count;
        }
        let mut before = MateCounts::new();
        add_states(&mut before, &schedule.frontier(stage), key, pool.read(&block, 0));
        let mut jobs = Jobs::default();
        jobs.insert(schedule.passive(stage), (key, block));
        let running = Stage {
            gauge: None,
            setup: &setup,
            index: stage,
            weight_kind: WeightKind::Modulo(1 << 32),
            pool: &pool,
            scratch_bytes: 0,
            interruptible: false,
            recorded: false,
        };
        let (results, _) = running.run(jobs, &mut [Worker::default()], &context).unwrap();
        let mut after = MateCounts::new();
        for (key, block) in results.entries() {
            add_states(&mut after, &schedule.frontier(stage + 1), *key, pool.read(block, 0));
        }
        reached += after.len();
        assert!(after == follow_moves(schedule, stage, before), "stage {stage}, {pairs} pairs");
    }
    assert!(reached > 10 * pairs.len(), "only {reached} states were compared");
}

#[test]
fn jobs_of_width_10_follow_the_moves() {
    check_jobs(&[4, 5, 5, 6, 6, 6, 7]);
}

#[test]
#[ignore = "slow: blocks of up to 34 million counts"]
fn slow_the_largest_jobs_of_width_10_follow_the_moves() {
    check_jobs(&[7, 7, 7, 8, 8, 8, 9, 9]);
}

#[test]
fn ranks_get_fair_shares_at_widths_8_and_10() {
    for (rows, ranks) in [(8, 4), (10, 64)] {
        let problem = strip(rows, 20, false);
        let setup = prepared(&problem, None, Tuning { prune: false, ..usual() }).setup;
        let in_the_middle = |&stage: &usize| setup.schedule.stages[stage].columns == 9;
        for boundary in (0..setup.stages()).filter(in_the_middle) {
            let imbalance = Partition::new(&setup, boundary, ranks).imbalance;
            assert!(imbalance <= 1.2, "width {rows}, boundary {boundary}: {imbalance}");
        }
    }
}
