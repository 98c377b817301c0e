//! Takes one step on one thread.
//!
//! The states go through in batches, and a batch goes through one short loop after another: find
//! the choices, pick the states that have a given choice, apply it, filter, and add to the table.
//! All but the last are free of unpredictable branches, which makes the whole about twice as quick
//! as following each state to the end.

use super::filter::Filter;
use super::key::{Key, members};
use super::layer::{Halt, Index, Layer, Meter};
use super::plan::Step;
use super::rules::Rules;
use crate::{Modulus, Options};

/// A place in a batch fits in a byte.
const BATCH: usize = 256;

pub(super) struct Stepper<'a, R: Rules> {
    rules: &'a R,
    options: &'a Options,
    index: Index<'a>,
    choices: [u16; BATCH],
    /// New states, each with the place in the batch of the state that it came from.
    moves: [(R::Key, u8); BATCH],
    pub additions: u64,
}

/// Keeps the moves that `keep` accepts, in the form that it gives them.
#[inline(always)]
fn sift<K: Key>(moves: &mut [(K, u8)], keep: impl Fn(K) -> (K, bool)) -> &mut [(K, u8)] {
    let mut kept = 0;
    for place in 0..moves.len() {
        let (key, source) = moves[place];
        let (key, alive) = keep(key);
        moves[kept] = (key, source);
        kept += usize::from(alive);
    }
    &mut moves[..kept]
}

impl<'a, R: Rules> Stepper<'a, R> {
    pub fn new(
        rules: &'a R,
        options: &'a Options,
        meter: &'a Meter,
        modulus: Option<Modulus>,
    ) -> Self {
        let (index, moves) = (Index::new(meter, modulus), [(R::Key::ZERO, 0); BATCH]);
        Self { rules, options, index, choices: [0; BATCH], moves, additions: 0 }
    }

    /// Fills `to` with the states that follow those of `from` and pass the filter.
    #[inline(never)]
    pub fn step(
        &mut self,
        step: &Step,
        filter: Option<&Filter<R::Key>>,
        from: &[Layer<R::Key>],
        to: &mut Layer<R::Key>,
    ) -> Result<(), Halt> {
        let rules = self.rules;
        to.clear();
        self.index.reset(from.iter().map(Layer::len).sum())?;
        for (keys, counts) in from.iter().flat_map(|layer| layer.batches(BATCH)) {
            if self.options.cancel.is_cancelled() {
                return Err(Halt::Cancelled);
            }
            let mut any = 0;
            for (choices, &key) in self.choices.iter_mut().zip(keys) {
                *choices = rules.choices(step, key);
                any |= *choices;
            }
            for choice in members(any.into()) {
                let mut picked = 0;
                for (place, (&key, choices)) in keys.iter().zip(&self.choices).enumerate() {
                    self.moves[picked % BATCH] = (key, place as u8);
                    picked += usize::from(choices >> choice & 1);
                }
                let mut moves =
                    sift(&mut self.moves[..picked], |key| rules.apply(step, choice, key));
                if let Some(filter) = filter {
                    moves = sift(moves, |key| (key, filter.admits(rules.pattern(key))));
                }
                self.additions += moves.len() as u64;
                self.index.add(to, moves, counts, counts.len() / keys.len())?;
            }
        }
        Ok(())
    }
}
