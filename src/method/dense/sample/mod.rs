//! Uniformly random tours from the whole sweep.
//!
//! A whole board is a cut whose right half is empty, so its middle has one state: the goal. Walks go
//! back from there as they do in a half. The counts may be of any length, so the fast executor makes
//! them, in limbs, and they are kept as the [plain sweep](super::stage::stepwise) keeps its own.

#[cfg(test)]
pub(super) mod tests;

use super::arrangement::{Arrangement, in_limbs};
use super::setup::SweepSetup;
use super::stage::stepwise::{
    BlockList, BlockWalk, KeptState, Stepwise, StoredBlock, block_length,
};
use super::stage::sweep::{Position, Sweep};
use super::state::frontier::counts;
use super::store::blocks::{Pool, Spares};
use super::store::jobs::Jobs;
use super::tuning::Tuning;
use crate::arith::limbs;
use crate::arith::random::below;
use crate::arith::weight::WeightKind;
use crate::base::{Budget, Context, Rewind};
use crate::method::{BoxedSetup, Draw, Emit, Mode, Sample, Setup};
use crate::problem::Problem;
use crate::{Error, Estimate, Report, Result};
use num_bigint::BigUint;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The forecast bytes that it takes to find a kept block, and for each vertex of a tour that is drawn.
const INDEX_BYTES: f64 = 32.0;
const VERTEX_BYTES: f64 = 9.0;
/// The forecast of the kept states is no bound, so it may fill only this share of the room, unless
/// they are already as few as can be.
const KEPT_SHARE: f64 = 0.5;

/// A copy of the sweep at one boundary.
struct SweepCopy<'a> {
    counts: KeptState<'a>,
    position: Position,
}

impl SweepCopy<'_> {
    /// Makes a new sweep go on from here.
    fn restore(&self, sweep: &mut Sweep) -> Result<()> {
        let boundary = self.position.boundary;
        if boundary == 0 {
            return sweep.begin();
        }
        let mut jobs = Jobs::default();
        let mut spares = Spares::default();
        for key in self.counts.held_keys() {
            let stored = self.counts.held(key).expect("it was listed");
            while sweep.pool.planes() * block_length(key) < stored.length() {
                sweep.pool.add_plane()?;
            }
            let mut block = sweep.pool.take(key.ends() / 2, &mut spares)?;
            for plane in 0..sweep.pool.planes() {
                let limb = stored.part(plane * block_length(key), block_length(key));
                limb.unpack(None, sweep.pool.write(&mut block, plane));
            }
            jobs.insert(sweep.setup.schedule.passive(boundary), (key, block));
        }
        sweep.pool.give_back(&mut spares);
        sweep.position = self.position;
        sweep.store.open(boundary, &sweep.pool)?;
        sweep.store.put(jobs, &sweep.pool)
    }
}

/// Copies the blocks of some jobs. Zeros are kept too, since the checksum covers their keys.
fn copy_blocks(jobs: &Jobs, pool: &Pool, list: &mut BlockList) -> Result<()> {
    list.limbs = pool.planes();
    list.coming = list.limbs * jobs.entries().map(|&(key, _)| block_length(key)).sum::<usize>();
    let mut joined = Vec::new();
    for (key, block) in jobs.entries() {
        if pool.planes() == 1 {
            let counts: &[u64] = pool.read(block, 0);
            list.push(*key, counts, counts.iter().fold(0, |bits, count| bits | count))?;
            continue;
        }
        joined.clear();
        for plane in 0..pool.planes() {
            joined.extend_from_slice(pool.read(block, plane));
        }
        list.push(*key, &joined, u64::MAX)?;
    }
    Ok(())
}

/// A sweep that keeps its states, or enough of them to make the others again.
struct WholeSampler<'p> {
    setup: SweepSetup<'p>,
    arrangement: Arrangement,
    /// Whether there is room for only one thread.
    is_alone: bool,
    rewind: Rewind,
    draw: &'p Draw,
    /// The bytes of the sweep and of the tours.
    fixed_bytes: u64,
    estimate: Estimate,
}

pub(crate) fn prepare_sample<'p>(
    problem: &'p Problem,
    draw: &'p Draw,
    _: Mode,
    context: &Context,
) -> Result<BoxedSetup<'p, Sample>> {
    let tuning = Tuning { mirror_saving: 0.0, ..Tuning::new(&Mode::default()) };
    let setup = SweepSetup::new(problem, Mode::default(), tuning, context)?;
    if !setup.matchings {
        return Err(Error::Unsupported("the dense method draws only tours".into()));
    }
    let state_bytes = |stage: usize| {
        let blocks = setup.expected(stage);
        let words = counts(&blocks, true) * setup.likely_planes(stage) as f64;
        8.0 * words + INDEX_BYTES * blocks.iter().sum::<f64>()
    };
    let kept_bytes = (0..setup.stages()).map(state_bytes).sum();
    let rewind_in = |room: f64| Rewind::new(setup.stages() + 1, kept_bytes, KEPT_SHARE * room);
    let tour_bytes = (draw.samples as f64 * problem.vertices() as f64 * VERTEX_BYTES) as u64;
    let least_bytes = tour_bytes.saturating_add(rewind_in(0.0).bytes as u64);

    // The sweep has what the tours and the fewest states leave, and more states have the rest.
    let budget = context.memory_budget();
    let mut sweeping = context.clone();
    sweeping.memory = Some(budget.saturating_sub(least_bytes));
    // A method is chosen for one thread, so that many are no reason to refuse.
    let mut arrangement = in_limbs(&setup, &sweeping);
    let is_alone = !arrangement.estimate.fits;
    if is_alone {
        arrangement = in_limbs(&setup, &sweeping.with_threads(1));
    }
    let sweep = arrangement.estimate.clone();
    let fixed_bytes = sweep.memory_bytes.saturating_add(tour_bytes);
    let rewind = rewind_in(budget.saturating_sub(fixed_bytes) as f64);
    let memory_bytes = if sweep.fits {
        fixed_bytes + rewind.bytes as u64
    } else {
        sweep.memory_bytes.saturating_add(least_bytes)
    };
    let estimate = Estimate { memory_bytes, ..sweep };
    Ok(Box::new(WholeSampler { setup, arrangement, is_alone, rewind, draw, fixed_bytes, estimate }))
}

impl Setup<Sample> for WholeSampler<'_> {
    fn estimate(&self) -> Estimate {
        self.estimate.clone()
    }

    fn run(&self, context: &Context, each: Emit<Sample>) -> Result<Report> {
        let advice = "take a smaller board or fewer samples, or raise `memory`";
        let budget =
            Budget::new(context.memory_budget(), "keeping the states of the sweep", advice);
        budget.claim(self.fixed_bytes as usize)?;
        let context = if self.is_alone { &context.clone().with_threads(1) } else { context };
        let sample =
            sample(&self.setup, &self.arrangement, self.draw, self.rewind, &budget, context)?;
        each(0, sample).map(|_| Report::default())
    }
}

fn sample(
    setup: &SweepSetup,
    arrangement: &Arrangement,
    draw: &Draw,
    rewind: Rewind,
    budget: &Budget,
    context: &Context,
) -> Result<Sample> {
    let schedule = &setup.schedule;
    let weight_kind = setup.limbs(context)?;
    let WeightKind::Limbs { bits } = weight_kind else { unreachable!("they are limbs") };
    let mut sweep_again = |first: &SweepCopy, from: usize, wanted: &[usize]| {
        let mut sweep = Sweep::new(setup, weight_kind, arrangement, context)?;
        first.restore(&mut sweep)?;
        let mut copies = Vec::new();
        for boundary in from + 1..=wanted[wanted.len() - 1] {
            context.proceed()?;
            if boundary < wanted[copies.len()] {
                sweep.advance(&mut |_, _| Ok(()))?;
                continue;
            }
            let mut list = BlockList::new(budget);
            sweep.advance(&mut |jobs, pool| copy_blocks(jobs, pool, &mut list))?;
            copies.push(SweepCopy { counts: KeptState::of(list, None), position: sweep.position });
        }
        Ok(copies)
    };
    let stepwise = Stepwise::new(setup.tuning.arch, &setup.mirror_tables, budget, context);
    let mut random = draw.random.clone();
    let mut walks = Vec::new();
    let mut visit = |boundary: usize, copy: SweepCopy| {
        if boundary < setup.stages() {
            return stepwise.walk_back(&mut walks, schedule, boundary, &copy.counts, bits);
        }
        let value =
            |goal: StoredBlock| limbs::value((0..goal.length()).map(|it| goal.get(it)), bits);
        let tours = copy.counts.held(schedule.goal()).map_or(BigUint::ZERO, value);
        for _ in (0..draw.samples).take_while(|_| tours != BigUint::ZERO) {
            let number = below(&tours, &mut ChaCha8Rng::from_seed(random.random()));
            let mut walk = BlockWalk::new(schedule.goal(), 0, number);
            walk.edges.reserve_exact(schedule.adjacency.problem.vertices());
            walks.push(walk);
        }
        Ok(())
    };
    let start = SweepCopy { counts: stepwise.start()?, position: Position::default() };
    rewind.run(0..setup.stages() + 1, start, &mut sweep_again, &mut visit)?;
    Ok(Sample { sets: walks.into_iter().map(|walk| walk.edges).collect(), random })
}
