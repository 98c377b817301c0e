//! Carries all the states through one stage.
//!
//! The states are kept in *shards*, by a hash of their passive degrees. No step of the stage moves
//! a state to another shard, so each shard is a job of its own: a thread takes it through all the
//! steps in two small tables that stay in its cache, and then deals the results out to the shards
//! of the next stage. A shard is freed as soon as it is read, so there is one copy of the states.

use super::key::{Key, Slots};
use super::layer::{Halt, Index, Layer, Limbs, Meter, to_number};
use super::plan::Step;
use super::rules::Rules;
use crate::{Modulus, Options};
use num_bigint::BigUint;
use rayon::prelude::*;
use std::sync::Mutex;

/// The states in a shard, roughly.
const SHARD: usize = 2048;

/// With fewer states than this, a stage is over before a second thread would wake.
pub(super) const WORTH_THREADS: usize = 4 * SHARD;

/// The states between two stages.
pub(super) struct States<'m, K> {
    /// Each shard, in a piece from each thread that dealt to it.
    pub shards: Vec<Vec<Layer<'m, K>>>,
    /// The mask of the fields that decide a state's shard.
    pub passive: K,
}

#[inline(always)]
fn shard_of<K: Key>(pattern: K, passive: K, shards: usize) -> usize {
    (((pattern.and(passive).mix() >> 32) * shards as u64) >> 32) as usize
}

impl<K: Key> States<'_, K> {
    pub fn len(&self) -> usize {
        self.shards.iter().flatten().map(Layer::len).sum()
    }

    pub fn keys(&self) -> impl Iterator<Item = K> {
        self.shards.iter().flatten().flat_map(Layer::iter).map(|(key, _)| key)
    }

    /// The shard of the states with these degrees.
    pub fn shard_of(&self, pattern: K) -> usize {
        shard_of(pattern, self.passive, self.shards.len())
    }

    pub fn try_clone(&self) -> Result<Self, Halt> {
        let shards = self.shards.iter().map(|shard| shard.iter().map(Layer::try_clone).collect());
        Ok(Self { shards: shards.collect::<Result<_, _>>()?, passive: self.passive })
    }
}

/// One thread's hash table, and its tally of additions.
pub(super) struct Stepper<'a, R> {
    rules: &'a R,
    options: &'a Options,
    index: Index<'a>,
    additions: u64,
}

impl<'a, R: Rules> Stepper<'a, R> {
    pub fn new(
        rules: &'a R,
        options: &'a Options,
        meter: &'a Meter,
        modulus: Option<Modulus>,
    ) -> Self {
        Self { rules, options, index: Index::new(meter, modulus), additions: 0 }
    }

    /// Fills `to` with the states that follow those of `from`.
    pub fn step(
        &mut self,
        step: &Step,
        from: &[Layer<R::Key>],
        to: &mut Layer<R::Key>,
    ) -> Result<(), Halt> {
        to.clear();
        self.index.reset(2 * from.iter().map(Layer::len).sum::<usize>())?;
        let (mut halt, mut additions) = (None, 0);
        for layer in from {
            for (key, count) in layer.iter() {
                self.rules.advance(step, key, |_, next| {
                    additions += 1;
                    if let Err(why) = self.index.add(to, next, count) {
                        halt = Some(why);
                    }
                });
                if halt.is_some() || self.options.cancel.is_cancelled() {
                    return Err(halt.unwrap_or(Halt::Cancelled));
                }
            }
        }
        self.additions += additions;
        Ok(())
    }
}

/// A sweep under way.
pub(super) struct Sweep<'a, R: Rules> {
    rules: &'a R,
    options: &'a Options,
    meter: &'a Meter,
    modulus: Option<Modulus>,
    pub states: States<'a, R::Key>,
    /// How many states there were a stage ago.
    before: usize,
    pub most_states: usize,
    pub additions: u64,
}

impl<'a, R: Rules> Sweep<'a, R> {
    pub fn new(
        rules: &'a R,
        options: &'a Options,
        meter: &'a Meter,
        modulus: Option<Modulus>,
    ) -> Result<Self, Halt> {
        let mut start = Layer::new(meter);
        start.push(rules.start(), &[1])?;
        let states = States { shards: vec![vec![start]], passive: R::Key::ZERO };
        Ok(Self { rules, options, meter, modulus, states, before: 1, most_states: 1, additions: 0 })
    }

    /// Takes the steps of a stage. Keeps the states whose patterns are `alive`, and shards them
    /// for a stage that leaves `passive` alone.
    pub fn stage(
        &mut self,
        steps: &[Step],
        alive: impl Fn(R::Key) -> bool + Sync,
        passive: Slots,
    ) -> Result<(), Halt> {
        let now = self.states.len();
        let growth = (now as f64 / self.before.max(1) as f64).clamp(1.0, 8.0);
        let shards = ((now as f64 * growth) as usize / SHARD).clamp(1, 1 << 16);
        let passive = R::Key::mask(passive);
        let jobs = std::mem::take(&mut self.states.shards);
        let threaded = now >= WORTH_THREADS && jobs.len() > 1;
        let jobs = Mutex::new(jobs.into_iter());
        let work = || {
            let mut dealt: Vec<_> = (0..shards).map(|_| Layer::new(self.meter)).collect();
            let additions = self.work(&jobs, steps, |key, count| {
                let pattern = self.rules.pattern(key);
                match alive(pattern) {
                    true => dealt[shard_of(pattern, passive, shards)].push(key, count),
                    false => Ok(()),
                }
            });
            additions.map(|additions| (dealt, additions))
        };
        // The count is the same on one thread, should the others fail to start.
        let results: Vec<_> = match threaded.then(|| self.options.pool()) {
            Some(Ok(pool)) => {
                let threads = pool.current_num_threads().min(now / SHARD);
                pool.install(|| (0..threads).into_par_iter().map(|_| work()).collect())
            }
            _ => vec![work()],
        };
        self.states = States { shards: (0..shards).map(|_| Vec::new()).collect(), passive };
        for result in results {
            let (dealt, additions) = result?;
            self.additions += additions;
            for (shard, piece) in self.states.shards.iter_mut().zip(dealt) {
                if piece.len() > 0 {
                    shard.reserve_exact(1);
                    shard.push(piece);
                }
            }
        }
        self.before = now;
        self.most_states = self.most_states.max(self.states.len());
        Ok(())
    }

    /// Does jobs until none is left, and counts the additions.
    fn work(
        &self,
        jobs: &Mutex<impl Iterator<Item = Vec<Layer<'a, R::Key>>>>,
        steps: &[Step],
        mut deal: impl FnMut(R::Key, &Limbs) -> Result<(), Halt>,
    ) -> Result<u64, Halt> {
        let mut stepper = Stepper::new(self.rules, self.options, self.meter, self.modulus);
        let (mut from, mut to) = ([Layer::new(self.meter)], Layer::new(self.meter));
        while let Some(job) = jobs.lock().ok().and_then(|mut jobs| jobs.next()) {
            let mut job = Some(job);
            for step in steps {
                stepper.step(step, job.take().as_deref().unwrap_or(&from), &mut to)?;
                std::mem::swap(&mut from[0], &mut to);
            }
            for layer in job.as_deref().unwrap_or(&from) {
                layer.iter().try_for_each(|(key, count)| deal(key, count))?;
            }
        }
        Ok(stepper.additions)
    }

    /// The count of a complete state, which is dropped unless the rules let it go on.
    pub fn read(&mut self, complete: R::Key) -> BigUint {
        let shard = self.states.shard_of(self.rules.pattern(complete));
        let shard = &mut self.states.shards[shard];
        let copies = shard.iter().flat_map(Layer::iter).filter(|&(key, _)| key == complete);
        let count = copies.map(|(_, count)| to_number(count)).sum();
        if !R::GOES_ON {
            shard.iter_mut().for_each(|layer| layer.remove(complete));
        }
        count
    }
}
