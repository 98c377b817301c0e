//! Uniform tours, by walking back through the counts.
//!
//! A state's count is the sum of the counts of the ways into it. So a walk from the complete state
//! that picks each way in proportion to its count ends at the start, and is equally likely to have
//! followed any tour. The steps within a stage are taken again, for the shards that a walk passes
//! through.
//!
//! The same walk finds the tour that has a given *rank*, if it picks the way by that number, and
//! takes off it the counts of the ways that it passes over.
//!
//! A random walk does not need long counts. Between stages they are halved many times and rounded
//! up, and a walk that picks what the rounding has added is *lost*. Every tour still has the same
//! chance, which is 1 over the last count. A walk that is lost is made again, with exact counts.

use super::drive::Driver;
use super::factors::MIRRORED;
use super::key::{Key, slots_in};
use super::layer::{Layer, to_number};
use super::schedule::{EdgeStep, Subset};
use super::step::Stepper;
use super::sweep::States;
use crate::Result;
use crate::arith::random::below;
use crate::base::Halt;
use crate::base::units::counted;
use hashbrown::HashMap;
use num_bigint::BigUint;
use rand_chacha::ChaCha8Rng;
use std::collections::BTreeMap;

/// The bits that the largest count keeps. It stays within two limbs, and hardly any walk is lost.
pub(super) const BITS: u32 = 96;

/// Which tours are wanted.
pub(super) enum Picks<'r> {
    /// So many, each uniformly and independently.
    Random(usize, &'r mut ChaCha8Rng),
    /// Those with these ranks, which are below the count.
    Ranked(Vec<BigUint>),
}

/// A tour being drawn: the state that it has come back to, and its edges so far.
struct BackWalk<K> {
    state: K,
    edges: Vec<usize>,
    /// Its rank among the ways into that state, unless it is random.
    rank: BigUint,
    /// Whether it stands for its mirror image.
    is_mirrored: bool,
    is_lost: bool,
}

/// Draws tours, each as its places among the problem's edges.
pub(super) fn draw<K: Key>(mut driver: Driver, picks: Picks) -> Result<Vec<Vec<usize>>> {
    driver.env.rules = driver.env.rules.lingering();
    match picks {
        Picks::Random(samples, random) => draw_rounded::<K>(&driver, samples, BITS, random),
        ranked => {
            walk::<K>(&driver, ranked, None).map(|tours| tours.into_iter().flatten().collect())
        }
    }
}

/// Draws random tours by counts that are rounded to so many bits.
pub(super) fn draw_rounded<K: Key>(
    driver: &Driver,
    samples: usize,
    bits: u32,
    random: &mut ChaCha8Rng,
) -> Result<Vec<Vec<usize>>> {
    let mut tours = walk::<K>(driver, Picks::Random(samples, random), Some(bits))?;
    let lost = tours.extract_if(.., |tour| tour.is_none()).count();
    if lost > 0 {
        tours.extend(walk::<K>(driver, Picks::Random(lost, random), None)?);
    }
    Ok(tours.into_iter().flatten().collect())
}

/// The tour of each walk, unless it was lost.
pub(super) fn walk<K: Key>(
    driver: &Driver,
    picks: Picks,
    rounded: Option<u32>,
) -> Result<Vec<Option<Vec<usize>>>> {
    let charges = driver.env.charges;
    let Some(complete) = driver.complete::<K>() else { return Ok(Vec::new()) };
    let state = charges.map_or(complete, |charges| charges.at_the_end(complete));
    let (samples, ranks, mut random) = match picks {
        Picks::Random(samples, random) => (samples, Vec::new(), Some(random)),
        Picks::Ranked(ranks) => (ranks.len(), ranks, None),
    };
    let mut ranks = ranks.into_iter();
    let budget = driver.env.budget;
    let edges = driver.problem.vertices();
    // Eight words allow for the allocator, and for the walk's place in a group.
    let each = size_of::<BackWalk<K>>() + size_of::<usize>() * (edges + 8);
    let bytes = (samples as u64).saturating_mul(each as u64);
    let mut account = budget.account();
    if account.hold(bytes).is_err() {
        return Err(budget.refusal(format!("drawing {}", counted(samples, "tour")), bytes));
    }
    let mut walks = Vec::new();
    let mut later_shift = None;
    driver.rewind(rounded, &mut |steps, before| {
        walks.resize_with(samples, || {
            let rank = ranks.next().unwrap_or_default();
            BackWalk {
                state,
                edges: Vec::with_capacity(edges),
                rank,
                is_mirrored: false,
                is_lost: false,
            }
        });
        let shift = later_shift.replace(before.shift).map_or(0, |later| later - before.shift);
        walk_back(driver, steps, (before, shift), &mut walks, &mut random)
    })?;
    let finished = |BackWalk { mut edges, is_mirrored, is_lost, .. }| {
        if let Some(charges) = charges.filter(|_| is_mirrored) {
            edges = edges.into_iter().map(|edge| charges.image(edge)).collect();
        }
        edges.sort_unstable();
        (!is_lost).then_some(edges)
    };
    Ok(walks.into_iter().map(finished).collect())
}

/// Takes each walk from the end of a stage to its start, where the states were `before`. The counts
/// at its end were rounded by a `shift` of so many bits.
fn walk_back<K: Key>(
    driver: &Driver,
    steps: &[EdgeStep],
    (before, shift): (&States<K>, u64),
    walks: &mut [BackWalk<K>],
    random: &mut Option<&mut ChaCha8Rng>,
) -> Result<(), Halt> {
    let env = driver.env;
    // The walks are grouped by their passive degrees, which the stage does not change.
    let passive = |key: K| env.rules.pattern(key).and(before.passive);
    let mut groups: BTreeMap<K, Vec<&mut BackWalk<K>>> = BTreeMap::new();
    for walk in walks {
        groups.entry(passive(walk.state)).or_default().push(walk);
    }
    let mut stepper = Stepper::new(env);
    for (pattern, mut walks) in groups {
        let mut first = Layer::new(env.budget);
        for (key, count) in before.shards[before.shard_of(pattern)].iter().flat_map(Layer::iter) {
            if passive(key) == pattern {
                first.push(key, count)?;
            }
        }
        let mut layers = stepper.layers_within(steps, std::slice::from_ref(&first))?;
        layers.insert(0, first);
        let mut shift = shift;
        for (step, layer) in steps.iter().zip(&layers).rev() {
            step_back(driver, step, (layer, std::mem::take(&mut shift)), &mut walks, random);
        }
    }
    Ok(())
}

/// A way into a state: where from, by which subset, and with what count.
type Way<K> = (K, Subset, BigUint);

fn step_back<K: Key>(
    driver: &Driver,
    step: &EdgeStep,
    (before, shift): (&Layer<K>, u64),
    walks: &mut [&mut BackWalk<K>],
    random: &mut Option<&mut ChaCha8Rng>,
) {
    let mut ways_into: HashMap<K, Vec<Way<K>>> =
        walks.iter().map(|walk| (walk.state, Vec::new())).collect();
    for (key, count) in before.iter() {
        driver.env.advance(step, key, &mut |subset, next| {
            if let Some(ways) = ways_into.get_mut(&next) {
                ways.push((key, subset, to_number(count)));
            }
        });
    }
    for ways in ways_into.values_mut() {
        // The order of a layer depends on the threads, and the tours must not.
        ways.sort_unstable();
        // Each count becomes the sum of those up to it.
        for way in 1..ways.len() {
            ways[way].2 = &ways[way].2 + &ways[way - 1].2;
        }
    }
    for walk in walks {
        let ways = &ways_into[&walk.state];
        let (.., total) = ways.last().expect("a walk only visits states that were reached");
        if let Some(random) = random {
            if shift > 0 {
                let rounded = (((total - 1u8) >> shift) + 1u8) << shift;
                walk.is_lost |= below(&rounded, random) >= *total;
            }
            walk.rank = if ways.len() == 1 { BigUint::ZERO } else { below(total, random) };
        }
        let way = ways.partition_point(|(.., sum)| *sum <= walk.rank);
        if let Some((.., passed)) = ways[..way].last() {
            walk.rank -= passed;
        }
        let (state, twin, _) = ways[way];
        let subset = twin & !MIRRORED;
        walk.is_mirrored |= subset != twin;
        walk.state = state;
        let edges = &driver.setup.edges[step.first..];
        walk.edges.extend(slots_in(subset.into()).map(|edge| edges[usize::from(edge)]));
    }
}
