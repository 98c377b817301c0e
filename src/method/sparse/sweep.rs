//! Carries all the states through one stage.
//!
//! The states are kept in *shards*, by a hash of their passive degrees. No step of the stage moves
//! a state to another shard, so the shards are independent: a thread takes one through all the
//! steps in two small tables that stay in its cache, and then deals the results out to the shards
//! of the next stage. A shard is freed as soon as it is read, so there is one copy of the states.

use super::filter::Filter;
use super::key::{Key, Slots};
use super::layer::{Layer, to_number};
use super::rules::Rules;
use super::schedule::EdgeStep;
use super::step::{Environment, Stepper};
use crate::base::{Budget, Halt};
use crate::method::Histogram;
use std::ops::Range;
use std::sync::Mutex;

/// The states in a shard, roughly.
const SHARD: usize = 2048;
/// Tables for more states than this would leave the cache, and take several times their room.
pub(super) const SWOLLEN: usize = 12 * SHARD;
/// Each thread keeps a slab open for every shard, so their number has a limit.
const MOST_SHARDS: usize = 1 << 14;

/// The states that make it worth waking a thread.
pub(super) const WORTH_THREADS: usize = 2 * SHARD;

/// Some states in small slabs. They are never resized, so the allocator can reuse them whole.
type Shard<'m, K> = Vec<Layer<'m, K>>;

/// The states between two stages.
pub(super) struct States<'m, K> {
    pub shards: Vec<Shard<'m, K>>,
    /// The mask of the fields that decide a state's shard.
    pub passive: K,
    /// The bits that its counts have lost by being [rounded up](Self::round_up).
    pub shift: u64,
}

impl<'m, K: Key> States<'m, K> {
    fn empty(shards: usize, passive: K) -> Self {
        Self { shards: (0..shards).map(|_| Vec::new()).collect(), passive, shift: 0 }
    }

    /// The one state before the first stage.
    pub fn start(env: Environment<'m>) -> Result<Self, Halt> {
        let mut start = Layer::new(env.budget);
        start.push(env.rules.start(), &[1])?;
        Ok(Self { shards: vec![vec![start]], passive: K::ZERO, shift: 0 })
    }

    pub fn len(&self) -> usize {
        self.shards.iter().flatten().map(Layer::len).sum()
    }

    pub fn keys(&self) -> impl Iterator<Item = K> {
        self.shards.iter().flatten().flat_map(Layer::iter).map(|(key, _)| key)
    }

    /// The shard of the states with these degrees.
    #[inline(always)]
    pub fn shard_of(&self, pattern: K) -> usize {
        // The high half of the hash is a fraction.
        (((pattern.and(self.passive).mix() >> 32) * self.shards.len() as u64) >> 32) as usize
    }

    pub fn try_clone(&self) -> Result<Self, Halt> {
        let shards = self.shards.iter().map(|shard| shard.iter().map(Layer::try_clone).collect());
        Ok(Self { shards: shards.collect::<Result<_, _>>()?, ..*self })
    }

    /// Adds each state of a layer to the last slab of its shard, or to a new slab.
    fn deal(&mut self, layer: &Layer<K>, rules: Rules, budget: &'m Budget) -> Result<(), Halt> {
        for (key, count) in layer.iter() {
            let shard = self.shard_of(rules.pattern(key));
            let shard = &mut self.shards[shard];
            if let Some(slab) = shard.last_mut().filter(|slab| !slab.is_full()) {
                slab.push(key, count)?;
                continue;
            }
            // Slabs double from 32 states to 256, so that a small shard wastes little.
            let mut slab = Layer::with_capacity(budget, 32 << shard.len().min(3), count.len())?;
            slab.push(key, count)?;
            shard.push(slab);
        }
        Ok(())
    }

    /// The counts of a complete state, by the `score` of each of its keys. It is dropped unless the
    /// rules let it go on.
    pub fn read(
        &mut self,
        rules: Rules,
        complete: K,
        score: &dyn Fn(K) -> Option<i64>,
    ) -> Histogram {
        let shard = self.shard_of(rules.pattern(complete));
        let is_complete = |key: K| key.apart().0 == complete;
        let mut counts = Vec::new();
        for layer in &mut self.shards[shard] {
            let copies = layer.iter().filter(|&(key, _)| is_complete(key));
            counts.extend(copies.filter_map(|(key, count)| Some((score(key)?, to_number(count)))));
            if !rules.goes_on() {
                layer.retain(|key| !is_complete(key));
            }
        }
        counts.into_iter().collect()
    }

    /// Once the largest count is a quarter longer than so many `bits`, halves all the counts until it
    /// has that many, and rounds them up.
    pub fn round_up(&mut self, bits: u32) {
        let longest = self.shards.iter().flatten().map(Layer::bits).max().unwrap_or(0);
        if longest > bits + bits / 4 {
            self.shift += u64::from(longest - bits);
            for layer in self.shards.iter_mut().flatten() {
                layer.round_up(longest - bits);
            }
        }
    }

    /// Keeps only so many states, those with the least excess. Their hashes break ties.
    pub fn keep_cheapest(&mut self, states: usize) {
        if self.len() <= states {
            return;
        }
        let rank = |key: K| (key.excess(), key.mix());
        let mut ranks = Vec::from_iter(self.keys().map(rank));
        let (_, &mut first_dropped, _) = ranks.select_nth_unstable(states);
        for layer in self.shards.iter_mut().flatten() {
            layer.retain(|key| rank(key) < first_dropped);
        }
    }
}

/// A sweep under way.
pub(super) struct HashSweep<'a, K> {
    env: Environment<'a>,
    pub states: States<'a, K>,
    /// How many states there were a stage ago.
    before: usize,
    pub most_states: usize,
    pub additions: u64,
}

impl<'a, K: Key> HashSweep<'a, K> {
    pub fn new(env: Environment<'a>, states: States<'a, K>) -> Self {
        Self { env, states, before: 1, most_states: 1, additions: 0 }
    }

    /// Takes the steps of a stage, of which the last few may have filters. Shards the results for
    /// a stage that leaves `passive` alone.
    pub fn stage(
        &mut self,
        steps: &[EdgeStep],
        filters: &[Filter<K>],
        passive: Slots,
    ) -> Result<(), Halt> {
        // The states are expected to grow as they did in the last stage, but at most threefold.
        let now = self.states.len();
        let growth = (now as f64 / self.before.max(1) as f64).clamp(1.0, 3.0);
        let shards = ((now as f64 * growth) as usize / SHARD).clamp(1, MOST_SHARDS);
        let empty = || States::empty(shards, K::mask(passive));
        let after = States { shift: self.states.shift, ..empty() };
        let queue = std::mem::replace(&mut self.states, after).shards;
        let context = self.env.context;
        let threads = (now / WORTH_THREADS).min(queue.len()).min(context.thread_count());
        let queue = Mutex::new(queue.into_iter());
        let next = || queue.lock().expect("no thread has panicked").next();
        let work = |_| {
            let result = self.work(&next, steps, filters, empty());
            // After a failure, this leaves nothing for the other threads to do.
            while next().is_some() {}
            result
        };
        // One thread will do if no more can be started.
        let results = (threads > 1).then(|| context.map_in_parallel(0..threads, work).ok());
        for result in results.flatten().unwrap_or_else(|| vec![work(0)]) {
            let (dealt, additions) = result?;
            self.additions += additions;
            for (shard, more) in self.states.shards.iter_mut().zip(dealt.shards) {
                shard.extend(more);
            }
        }
        self.before = now;
        self.most_states = self.most_states.max(self.states.len());
        Ok(())
    }

    /// Takes shards through the steps until none is left. Adds the results to `dealt`, and counts
    /// the additions.
    fn work(
        &self,
        next: &dyn Fn() -> Option<Shard<'a, K>>,
        steps: &[EdgeStep],
        filters: &[Filter<K>],
        mut dealt: States<'a, K>,
    ) -> Result<(States<'a, K>, u64), Halt> {
        let budget = self.env.budget;
        let mut carrier = Carrier {
            env: self.env,
            stepper: Stepper::new(self.env),
            from: [Layer::new(budget)],
            to: Layer::new(budget),
            steps,
            filters,
        };
        while let Some(shard) = next() {
            carrier.carry(shard, 0..steps.len(), &mut dealt)?;
        }
        Ok((dealt, carrier.stepper.additions))
    }
}

/// The slots that some steps find in use and leave alone.
pub(super) fn untouched(steps: &[EdgeStep]) -> Slots {
    let occupied = steps.first().map_or(0, |step| step.occupied);
    steps.iter().fold(occupied, |slots, step| slots & !step.touched())
}

/// One thread's tables, and the stage that it takes shards through.
struct Carrier<'a, 's, K> {
    env: Environment<'a>,
    stepper: Stepper<'a, K>,
    from: [Layer<'a, K>; 1],
    to: Layer<'a, K>,
    steps: &'s [EdgeStep],
    filters: &'s [Filter<'s, K>],
}

impl<'a, K: Key> Carrier<'a, '_, K> {
    /// Takes a shard through the steps with these numbers, and adds the results to `dealt`.
    ///
    /// If it swells, each half of the remaining steps is a stage for it. A half leaves more slots
    /// alone, and so divides it further.
    fn carry(
        &mut self,
        shard: Shard<'a, K>,
        numbers: Range<usize>,
        dealt: &mut States<'a, K>,
    ) -> Result<(), Halt> {
        let Environment { rules, budget, .. } = self.env;
        let Self { steps, filters, .. } = *self;
        let unfiltered = steps.len() - filters.len();
        // The first step reads the shard and frees it.
        let mut shard = Some(shard);
        for number in numbers.clone() {
            let states: usize = shard.as_deref().unwrap_or(&self.from).iter().map(Layer::len).sum();
            let middle = number.midpoint(numbers.end);
            if states > SWOLLEN && middle > number {
                let halves = [number..middle, middle..numbers.end];
                let [mut before, mut between] = halves.clone().map(|half| {
                    States::empty(
                        (states / SHARD).min(MOST_SHARDS),
                        K::mask(untouched(&steps[half])),
                    )
                });
                match shard {
                    Some(slabs) => {
                        slabs.into_iter().try_for_each(|it| before.deal(&it, rules, budget))
                    }
                    None => before.deal(&self.from[0], rules, budget),
                }?;
                for part in before.shards {
                    self.carry(part, halves[0].clone(), &mut between)?;
                }
                for part in between.shards {
                    self.carry(part, halves[1].clone(), dealt)?;
                }
                return Ok(());
            }
            let filter = number.checked_sub(unfiltered).map(|number| &filters[number]);
            let shard = shard.take();
            let from = shard.as_deref().unwrap_or(&self.from);
            self.stepper.step(&steps[number], filter, from, &mut self.to)?;
            std::mem::swap(&mut self.from[0], &mut self.to);
        }
        for layer in shard.as_deref().unwrap_or(&self.from) {
            dealt.deal(layer, rules, budget)?;
        }
        Ok(())
    }
}
