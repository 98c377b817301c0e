//! Takes one step on one thread: [`Rules::advance`] turned inside out.
//!
//! The states go through in batches, and a batch goes through one short loop after another: find
//! the subsets, pick the states that have a given subset, take each of its edges, filter, and add
//! to the table. All but the last loop are free of unpredictable branches.
//!
//! A loop over a batch is inlined once for each kind of rules, so that it need not ask for the kind.

use super::factors::{Charges, MIRRORED};
use super::filter::Filter;
use super::key::{Key, slots_in};
use super::layer::{Index, Layer};
use super::rules::Rules;
use super::schedule::{EdgeStep, Subset, Subsets};
use crate::Modulus;
use crate::base::{Budget, Context, Halt};

/// A place in a batch fits in a byte.
const BATCH: usize = 256;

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
}

/// Narrows each state's `subsets` to those that its degrees allow.
#[inline(always)]
fn narrow<K: Key>(rules: Rules, step: &EdgeStep, keys: &[K], subsets: &mut [Subsets]) {
    for vertex in step.vertices() {
        for (subsets, &key) in subsets.iter_mut().zip(keys) {
            *subsets &= vertex.subsets[usize::from(rules.degree(key, vertex.slot))];
        }
    }
}

impl<K: Key> Transitions<K> {
    /// Starts from the states of a batch that have this subset.
    fn pick(&mut self, keys: &[K], subsets: &[Subsets], subset: Subset) {
        let mut len = 0;
        for (place, subsets) in subsets.iter().enumerate() {
            self.sources[len % BATCH] = place as u8;
            len += usize::from(subsets >> subset & 1);
        }
        for (key, &source) in self.keys.iter_mut().zip(&self.sources[..len]) {
            *key = keys[usize::from(source)];
        }
        self.cycles[..len].fill(0);
        self.len = len;
    }

    #[inline(always)]
    fn apply(&mut self, rules: Rules, step: &EdgeStep, subset: Subset) {
        let keys = &mut self.keys[..self.len];
        for edge in step.chosen(subset) {
            for (key, cycles) in keys.iter_mut().zip(&mut self.cycles) {
                let (next, closes) = rules.take(*key, edge);
                *key = next;
                *cycles += u8::from(closes);
            }
        }
        for ((key, &cycles), allowed) in keys.iter_mut().zip(&self.cycles).zip(&mut self.allowed) {
            (*key, *allowed) = rules.finish(step, subset, *key, cycles);
        }
    }

    /// Charges them, and drops those that cost too much. Most do, where there is a bound.
    fn charge(&mut self, charges: &Charges, step: &EdgeStep, subset: Subset) {
        let allowed = &mut self.allowed[..self.len];
        allowed.fill(true);
        charges.charge(step, subset, &mut self.keys[..self.len], allowed);
        self.len = self.survivors(None).0.len();
    }

    /// The keys and sources of those that are allowed. Only states made of mates are filtered.
    fn survivors(&mut self, filter: Option<&Filter<K>>) -> (&[K], &[u8]) {
        if let Some(filter) = filter {
            for (allowed, key) in self.allowed.iter_mut().zip(&self.keys[..self.len]) {
                *allowed &= filter.admits(key.lacks());
            }
        }
        let mut kept = 0;
        for (place, &allowed) in self.allowed[..self.len].iter().enumerate() {
            self.keys[kept % BATCH] = self.keys[place];
            self.sources[kept % BATCH] = self.sources[place];
            kept += usize::from(allowed);
        }
        (&self.keys[..kept], &self.sources[..kept])
    }
}

pub(super) struct Stepper<'a, K> {
    env: Environment<'a>,
    index: Index<'a>,
    subsets: [Subsets; BATCH],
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
        };
        let index = Index::new(env.budget, env.modulus);
        Self { env, index, subsets: [0; BATCH], transitions, additions: 0 }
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
            let subsets = &mut self.subsets[..keys.len()];
            subsets.fill(step.subsets);
            match rules {
                Rules::Factors(degree) => narrow(Rules::Factors(degree), step, keys, subsets),
                _ => narrow(Rules::TOURS, step, keys, subsets),
            }
            let batch = &mut self.transitions;
            let possible = subsets.iter().fold(0, |any, some| any | some).into();
            for twin in slots_in(charges.map_or(possible, |it| it.with_twins(step, possible))) {
                let subset = twin & !MIRRORED;
                batch.pick(keys, subsets, subset);
                if let Some(charges) = charges {
                    batch.charge(charges, step, twin);
                }
                match rules {
                    Rules::Tours { parity } => batch.apply(Rules::Tours { parity }, step, subset),
                    Rules::Covers => batch.apply(Rules::Covers, step, subset),
                    Rules::Cycles(cycles) => batch.apply(Rules::Cycles(cycles), step, subset),
                    Rules::Factors(degree) => batch.apply(Rules::Factors(degree), step, subset),
                }
                let survivors = batch.survivors(filter);
                self.additions += survivors.0.len() as u64;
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
