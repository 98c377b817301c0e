//! One step on the blocks of one job, forth or back.
//!
//! Going forth, a step is a linear map on the counts. Going back, its transpose takes the
//! *completions* of the later states to those of the earlier ones. The scalar product of a pattern's
//! counts and completions is the number of tours that have that pattern. Summed with the degree of
//! one cell for a weight, it rises across a step by the number of tours through that cell's edge.

use super::blocks::{BlockList, Residues, StoredBlock, WordBuffer, block_length};
use super::kept::Stepwise;
use crate::Result;
use crate::method::dense::kernel::tiles::{TILE, TileTerm, Tiler};
use crate::method::dense::state::operation::{BlockTerm, Operation};
use crate::method::dense::state::pattern::{Effect, Pattern, Step};
use std::ops::Range;

pub(super) type Keyed<'b> = (Pattern, StoredBlock<'b>);

/// Writes the completions of a pattern after the step, and returns the residues of its tours. It
/// returns none, and need write nothing, if no tour has that pattern.
pub(super) type Later<'a> = &'a mut dyn FnMut(Pattern, &mut [u64]) -> Result<Option<Residues>>;

/// One thread's means of taking steps.
pub(super) struct JobStepper<'a> {
    sweep: &'a Stepwise<'a>,
    tiler: Tiler,
    pub words: WordBuffer<'a>,
    /// Where each block of a group begins in `words`. Such places go by counts, and not by lanes.
    starts: Vec<usize>,
    /// The group's transitions, by the pattern that they lead to.
    terms: Vec<(Pattern, BlockTerm)>,
    pub additions: u64,
}

/// Only blocks that agree on the cells that a step leaves alone can meet in it.
fn groups<'g, 'b>(
    step: &Step,
    blocks: &'g mut [Keyed<'b>],
) -> impl Iterator<Item = &'g [Keyed<'b>]> {
    let touched = step.touched();
    blocks.sort_unstable_by_key(|(key, _)| key.except(touched));
    blocks.chunk_by(move |a, b| a.0.except(touched) == b.0.except(touched))
}

/// Visits what a step does to a block, and where that leads. No half may close a cycle.
fn operations(step: &Step, from: Pattern, mut visit: impl FnMut(Pattern, Operation)) {
    step.transitions(from, |transition| match transition.effect {
        Effect::Loop => {}
        Effect::Join(..) if transition.to.ends() == 0 => {}
        effect => visit(transition.to, Operation::of(effect, transition.positions(from))),
    });
}

/// The words of a pattern's block, which begins after so many counts.
fn words_of(key: Pattern, start: usize, lanes: usize) -> Range<usize> {
    lanes * start..lanes * (start + block_length(key))
}

/// The words that some blocks are stored in. A step makes about as many.
fn words_in(blocks: &[Keyed]) -> usize {
    blocks.iter().map(|(_, block)| block.stored_words()).sum()
}

impl<'a> JobStepper<'a> {
    pub fn new(sweep: &'a Stepwise<'a>) -> Self {
        Self {
            sweep,
            tiler: Tiler::default(),
            words: WordBuffer::new(sweep.budget),
            starts: Vec::new(),
            terms: Vec::new(),
            additions: 0,
        }
    }

    /// Finds places for the blocks of a group, notes their tiles of zeros, and lists their
    /// transitions. Returns the first free place, and the words that are needed with one result there.
    fn lay_out(&mut self, step: &Step, group: &[Keyed]) -> (usize, usize) {
        let lanes = self.sweep.arithmetic.lanes();
        let mut end = 0usize;
        let mut longest_result = 0;
        self.starts.clear();
        self.terms.clear();
        for &(from, _) in group {
            // Whole tiles lie on a grid, so that each can be marked as zero.
            let source = if block_length(from) >= TILE { end.next_multiple_of(TILE) } else { end };
            self.starts.push(source);
            end = source + block_length(from);
            operations(step, from, |to, operation| {
                self.terms.push((to, BlockTerm { operation, source }));
                self.additions += (lanes * block_length(from)) as u64;
                longest_result = longest_result.max(block_length(to));
            });
        }
        self.terms.sort_unstable_by_key(|&(to, _)| to);
        self.tiler.zeros.track(if self.sweep.arithmetic.is_lazy { end } else { 0 });
        for (&(key, block), start) in group.iter().zip(&self.starts) {
            for tile in (0..block_length(key) / TILE).map(|tile| tile * TILE) {
                self.tiler
                    .zeros
                    .set(start + tile, block.part(lanes * tile, lanes * TILE).is_zero());
            }
        }
        (end, lanes * (end + longest_result))
    }

    /// The counts after a step.
    pub fn forth(&mut self, step: &Step, mut before: Vec<Keyed>) -> Result<BlockList<'a>> {
        let sweep = self.sweep;
        let lanes = sweep.arithmetic.lanes();
        let mut after = sweep.list();
        after.coming = words_in(&before);
        for group in groups(step, &mut before) {
            sweep.context.proceed()?;
            let (free, needed) = self.lay_out(step, group);
            let words = self.words.get(needed)?;
            for ((_, block), &start) in group.iter().zip(&self.starts) {
                block.unpack(None, &mut words[lanes * start..]);
            }
            for terms in self.terms.chunk_by(|a, b| a.0 == b.0) {
                let to = terms[0].0;
                let result = words_of(to, free, lanes);
                words[result.clone()].fill(0);
                apply(&mut self.tiler, terms, free, &mut |terms| {
                    sweep.arithmetic.run(words, terms)
                });
                sweep.keep(&mut after, to, &mut words[result])?;
            }
        }
        Ok(after)
    }

    /// The completions before a step, of the patterns that have `counts`. Adds to `through` the
    /// tours that take each of the step's choices.
    pub fn back(
        &mut self,
        step: &Step,
        mut counts: Vec<Keyed>,
        later: Later,
        through: &mut [Residues],
    ) -> Result<BlockList<'a>> {
        let Stepwise { context, arithmetic, .. } = self.sweep;
        let lanes = arithmetic.lanes();
        let mut weigh = |key: Pattern, tours: Residues| {
            for (sum, choice) in through.iter_mut().zip(&step.choices) {
                for _ in 0..key.degree(choice.slot.into()) {
                    arithmetic.add_residues(sum, &tours);
                }
            }
        };
        let mut earlier = self.sweep.list();
        earlier.coming = words_in(&counts) + lanes * counts.len();
        for group in groups(step, &mut counts) {
            context.proceed()?;
            let (free, needed) = self.lay_out(step, group);
            let words = self.words.get(needed)?;
            words[..lanes * free].fill(0);
            for terms in self.terms.chunk_by(|a, b| a.0 == b.0) {
                let to = terms[0].0;
                if let Some(tours) = later(to, &mut words[words_of(to, free, lanes)])? {
                    weigh(to, tours);
                    let kernel = &mut |terms: &_| arithmetic.run_back(words, terms);
                    apply(&mut self.tiler, terms, free, kernel);
                }
            }
            for (&(key, block), &start) in group.iter().zip(&self.starts) {
                let completions = &mut words[words_of(key, start, lanes)];
                let bound = arithmetic.fold(completions);
                if bound > 0 {
                    let mut tours = arithmetic.tours(block, completions);
                    earlier.push(key, completions, bound, &tours[..lanes])?;
                    for (tours, ring) in tours.iter_mut().zip(&arithmetic.rings) {
                        *tours = ring.sub(0, *tours);
                    }
                    weigh(key, tours);
                }
            }
        }
        Ok(earlier)
    }
}

/// Hands `kernel` the tile terms that add some transitions to the block at `start`. Those from a
/// tile of zeros are left out, and rightly so both ways: such states need no completions.
fn apply(
    tiler: &mut Tiler,
    terms: &[(Pattern, BlockTerm)],
    start: usize,
    kernel: &mut dyn FnMut(&[TileTerm]),
) {
    tiler.terms.extend(terms.iter().map(|&(_, term)| term));
    tiler.add(terms[0].0.ends() / 2, start, false, kernel);
    tiler.flush(kernel);
}
