//! The number of counted sets that hold each edge, by going back through a sweep.
//!
//! A state has a count, the ways to reach it, and some *completions*, the ways to go on from it to
//! the end. Its completions are the sum of those of the states that it leads to. The sets that take
//! a given subset from a given state number its count times the completions of the next state.

use super::drive::Driver;
use super::key::{Key, slots_in};
use super::layer::{Layer, to_number};
use super::schedule::EdgeStep;
use super::step::{Environment, Stepper};
use crate::base::{Account, Budget, Halt};
use crate::method::{EdgeTotals, Emit};
use crate::{Report, Result};
use hashbrown::HashMap;
use num_bigint::BigUint;

/// The states at one point of the sweep that can be completed, and in how many ways.
struct Completable<'m, K> {
    ways: HashMap<K, BigUint>,
    /// The bytes of the numbers.
    heap: u64,
    account: Account<'m>,
}

impl<'m, K: Key> Completable<'m, K> {
    fn new(budget: &'m Budget) -> Self {
        Self { ways: HashMap::new(), heap: 0, account: budget.account() }
    }

    fn insert(&mut self, state: K, ways: BigUint) -> Result<(), Halt> {
        /// The least that the allocator gives a number.
        const NUMBER_BYTES: u64 = 32;
        /// The budget is told after so many states, so that threads seldom meet there.
        const LOT: usize = 1024;
        self.heap += NUMBER_BYTES + ways.bits() / 8;
        let is_full = self.ways.len() == self.ways.capacity();
        if is_full || self.ways.len().is_multiple_of(LOT) {
            // A full table moves into one of twice its size.
            let tables = if is_full { 3 } else { 1 };
            self.account.hold(self.heap + tables * self.ways.allocation_size() as u64)?;
        }
        self.ways.insert(state, ways);
        Ok(())
    }
}

pub(super) fn heat<K: Key>(driver: Driver, each: Emit<EdgeTotals>) -> Result<Report> {
    let Environment { context, budget, .. } = driver.env;
    // A few shards for each thread keep them all busy, and few results wait to be merged.
    let at_once = 4 * context.pool()?.current_num_threads();
    let mut through = vec![BigUint::ZERO; driver.problem.edges.len()];
    let mut after = Completable::<K>::new(budget);
    if let Some(complete) = driver.complete() {
        after.insert(complete, 1u8.into()).map_err(driver.stopped(0))?;
    }
    let mut most_states = 0;
    let sets = driver.rewind(None, &mut |steps, states| {
        most_states = most_states.max(states.len());
        let mut before = Completable::new(budget);
        for shards in states.shards.chunks(at_once) {
            let back = |shard: &Vec<_>| go_back(driver.env, steps, shard, &after);
            for result in context.map_in_parallel(shards, back).expect("the threads are started") {
                let (completable, sums) = result?;
                for (&edge, sum) in driver.setup.edges[steps[0].first..].iter().zip(sums) {
                    through[edge] += sum;
                }
                for (state, ways) in completable.ways {
                    before.insert(state, ways)?;
                }
            }
        }
        after = before;
        Ok(())
    })?;
    each(0, EdgeTotals { sets, through }).map(|_| driver.report(most_states, 0))
}

/// The completions of one shard at the start of a stage, and its sets through each of the stage's
/// edges, in their order.
fn go_back<'m, K: Key>(
    env: Environment<'m>,
    steps: &[EdgeStep],
    shard: &[Layer<K>],
    after: &Completable<K>,
) -> Result<(Completable<'m, K>, Vec<BigUint>), Halt> {
    let mut layers = Stepper::new(env).layers_within(steps, shard)?;
    let mut through = vec![BigUint::ZERO; steps.iter().map(|step| step.edges().len()).sum()];
    let mut later: Option<Completable<K>> = None;
    for step in steps.iter().rev() {
        let layer = layers.pop();
        let from = layer.as_ref().map_or(shard, std::slice::from_ref);
        let next = later.as_ref().map_or(&after.ways, |later| &later.ways);
        let mut earlier = Completable::new(env.budget);
        let mut by_subset: [BigUint; 16] = Default::default();
        for (state, count) in from.iter().flat_map(Layer::iter) {
            let mut ways = BigUint::ZERO;
            let mut number = None;
            env.advance(step, state, &mut |subset, to| {
                let Some(more) = next.get(&to) else { return };
                ways += more;
                if subset != 0 {
                    by_subset[usize::from(subset)] +=
                        more * &*number.get_or_insert_with(|| to_number(count));
                }
            });
            if ways != BigUint::ZERO {
                earlier.insert(state, ways)?;
            }
        }
        for (subset, sets) in (0..).zip(by_subset) {
            for edge in slots_in(subset).filter(|_| sets != BigUint::ZERO) {
                through[step.first - steps[0].first + usize::from(edge)] += &sets;
            }
        }
        later = Some(earlier);
    }
    Ok((later.expect("a stage has a step"), through))
}
