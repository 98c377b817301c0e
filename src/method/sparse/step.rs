//! Takes one step on one thread: [`Rules::advance`] turned inside out.
//!
//! The states go through in batches, and a batch goes through one short loop after another: find
//! the subsets, pick the states that have a given subset, make each of its joins, filter, and add
//! to the table. The loops have hardly any unpredictable branches.
//!
//! What a subset does is nearly the same for every state, and is worked out once for a batch as an
//! [`Effect`]. The few states to which the rules do more are handed to [`Rules::finish`].

use super::choices::Choices;
use super::effect::Effect;
use super::factors::{Charges, MIRRORED};
use super::filter::Filter;
use super::index::{BATCH, Index};
use super::key::{Key, slots_in};
use super::layer::Layer;
use super::rules::Rules;
use super::schedule::{EdgeStep, Subset};
use crate::Modulus;
use crate::base::{Budget, Context, Halt};
use std::hint::select_unpredictable;

/// What every part of one sweep goes by.
#[derive(Clone, Copy)]
pub(super) struct Environment<'a> {
    pub rules: Rules,
    /// How the edges are scored, for keys that have a tab.
    pub charges: Option<&'a Charges>,
    pub modulus: Option<Modulus>,
    pub context: &'a Context,
    pub budget: &'a Budget,
}

impl Environment<'_> {
    /// [`Rules::advance`], with the charges if there are any.
    pub fn advance<K: Key>(&self, step: &EdgeStep, key: K, next: &mut dyn FnMut(Subset, K)) {
        let Some(charges) = self.charges else { return self.rules.advance(step, key, next) };
        self.rules.advance(step, key, &mut |subset, key| {
            for subset in slots_in(charges.with_twins(step, 1 << subset)) {
                let mut charged = [key];
                let mut allowed = [true];
                charges.charge(step, subset, &mut charged, &mut allowed);
                if allowed[0] {
                    next(subset, charged[0]);
                }
            }
        });
    }
}

/// States on their way through one subset.
struct Transitions<K> {
    len: usize,
    keys: [K; BATCH],
    /// The place in the batch that each came from.
    sources: [u8; BATCH],
    /// The cycles that each has closed in this step.
    cycles: [u8; BATCH],
    allowed: [bool; BATCH],
    /// The places of those for which the rules themselves end the step.
    others: [u8; BATCH],
}

/// Replaces each key by its `end`, if that says that it is a usual one. Lists the places of the others.
#[inline(always)]
fn end_usual<'o, K: Key>(
    keys: &mut [K],
    cycles: &[u8],
    others: &'o mut [u8; BATCH],
    end: impl Fn(K, u8) -> (K, bool),
) -> &'o [u8] {
    let mut count = 0usize;
    for (place, (key, &cycles)) in keys.iter_mut().zip(cycles).enumerate() {
        let (ended, is_usual) = end(*key, cycles);
        *key = select_unpredictable(is_usual, ended, *key);
        others[count % BATCH] = place as u8;
        count = count.wrapping_add((!is_usual).into());
    }
    &others[..count]
}

impl<K: Key> Transitions<K> {
    /// Starts from the states of a batch that have this subset.
    fn pick(&mut self, keys: &[K], choices: &Choices, subset: Subset) {
        let mut len = 0usize;
        choices.having(subset, |source| {
            self.keys[len % BATCH] = keys[usize::from(source)];
            self.sources[len % BATCH] = source;
            len = len.wrapping_add(1);
        });
        self.len = len;
    }

    /// Takes the edges of a subset, ends the step, and drops those that the rules do not allow.
    fn apply(&mut self, rules: Rules, step: &EdgeStep, subset: Subset) {
        let effect = Effect::<K>::new(rules, step, subset);
        let keys = &mut self.keys[..self.len];
        let cycles = &mut self.cycles[..self.len];
        let allowed = &mut self.allowed[..self.len];
        cycles.fill(0);
        for &(u, v) in effect.joins() {
            for (key, cycles) in keys.iter_mut().zip(&mut *cycles) {
                *cycles = cycles.wrapping_add(key.join(u, v).into());
            }
        }
        allowed.fill(true);
        let others = &mut self.others;
        let others = match rules {
            Rules::Factors(_) => {
                end_usual(keys, cycles, others, |key, _| (effect.end(key.plus(effect.gains)), true))
            }
            Rules::Tours { .. } if !step.all_seen => {
                for (allowed, &cycles) in allowed.iter_mut().zip(&*cycles) {
                    *allowed = cycles == 0;
                }
                end_usual(keys, cycles, others, |key, _| (effect.end(key), true))
            }
            Rules::Tours { .. } => {
                end_usual(keys, cycles, others, |key, cycles| (effect.end(key), cycles == 0))
            }
            Rules::Cycles(rules) if rules.are_plain_in(step) => {
                end_usual(keys, cycles, others, |key, cycles| {
                    (
                        effect.end(key.fill_bare(effect.filled)),
                        (cycles == 0) & !rules.is_closed(key),
                    )
                })
            }
            _ => end_usual(keys, cycles, others, |key, _| (key, false)),
        };
        for place in others.iter().map(|&place| usize::from(place)) {
            let key = keys[place].xor(effect.passed);
            (keys[place], allowed[place]) = rules.finish(step, subset, key, cycles[place]);
        }
        self.keep_allowed();
    }

    /// Charges them, and drops those that cost too much. Most do, where there is a bound.
    fn charge(&mut self, charges: &Charges, step: &EdgeStep, subset: Subset) {
        let allowed = &mut self.allowed[..self.len];
        allowed.fill(true);
        charges.charge(step, subset, &mut self.keys[..self.len], allowed);
        self.keep_allowed();
    }

    /// Drops those that no cover completes. Only states made of mates are filtered.
    fn filter(&mut self, filter: &Filter<K>) {
        for (allowed, key) in self.allowed.iter_mut().zip(&self.keys[..self.len]) {
            *allowed = filter.admits(key.lacks());
        }
        self.keep_allowed();
    }

    fn keep_allowed(&mut self) {
        let allowed = &self.allowed[..self.len];
        if !allowed.contains(&false) {
            return;
        }
        let mut kept = 0usize;
        for (place, &allowed) in allowed.iter().enumerate() {
            self.keys[kept % BATCH] = self.keys[place];
            self.sources[kept % BATCH] = self.sources[place];
            kept = kept.wrapping_add(allowed.into());
        }
        self.len = kept;
    }
}

pub(super) struct Stepper<'a, K> {
    env: Environment<'a>,
    index: Index<'a>,
    choices: Choices,
    transitions: Transitions<K>,
    pub additions: u64,
}

impl<'a, K: Key> Stepper<'a, K> {
    pub fn new(env: Environment<'a>) -> Self {
        let transitions = Transitions {
            len: 0,
            keys: [K::ZERO; BATCH],
            sources: [0; BATCH],
            cycles: [0; BATCH],
            allowed: [false; BATCH],
            others: [0; BATCH],
        };
        let index = Index::new(env.budget, env.modulus);
        Self { env, index, choices: Choices::default(), transitions, additions: 0 }
    }

    /// Fills `to` with the states that follow those of `from` and pass the filter.
    #[inline(never)]
    pub fn step(
        &mut self,
        step: &EdgeStep,
        filter: Option<&Filter<K>>,
        from: &[Layer<K>],
        to: &mut Layer<K>,
    ) -> Result<(), Halt> {
        let Environment { rules, charges, context, .. } = self.env;
        to.clear();
        self.index.reset(from.iter().map(Layer::len).sum())?;
        for (keys, counts) in from.iter().flat_map(|layer| layer.batches(BATCH)) {
            if let Some(why) = context.interruption() {
                return Err(Halt::Interrupted(why));
            }
            let possible = self.choices.narrow(rules, step, keys).into();
            let batch = &mut self.transitions;
            for twin in slots_in(charges.map_or(possible, |it| it.with_twins(step, possible))) {
                let subset = twin & !MIRRORED;
                batch.pick(keys, &self.choices, subset);
                if let Some(charges) = charges {
                    batch.charge(charges, step, twin);
                }
                batch.apply(rules, step, subset);
                if let Some(filter) = filter {
                    batch.filter(filter);
                }
                self.additions += batch.len as u64;
                let survivors = (&batch.keys[..batch.len], &batch.sources[..batch.len]);
                self.index.add(to, survivors, counts, counts.len() / keys.len())?;
            }
        }
        Ok(())
    }

    /// The states after each step but the last, for a walk back through them.
    pub fn layers_within(
        &mut self,
        steps: &[EdgeStep],
        from: &[Layer<K>],
    ) -> Result<Vec<Layer<'a, K>>, Halt> {
        let mut layers = Vec::new();
        for step in &steps[..steps.len() - 1] {
            let mut next = Layer::new(self.env.budget);
            self.step(step, None, layers.last().map_or(from, std::slice::from_ref), &mut next)?;
            layers.push(next);
        }
        Ok(layers)
    }
}
