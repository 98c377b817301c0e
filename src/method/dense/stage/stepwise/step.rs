//! One step on the blocks of one job.

use super::blocks::{BlockList, StoredBlock, WordBuffer, block_length};
use super::kept::{Stepwise, keep};
use crate::Result;
use crate::arith::weight::Plain64;
use crate::method::dense::kernel::loops;
use crate::method::dense::kernel::tiles::{TILE, Tiler};
use crate::method::dense::state::operation::{BlockTerm, Operation};
use crate::method::dense::state::pattern::{Effect, Pattern, Step};

pub(super) type Keyed<'b> = (Pattern, StoredBlock<'b>);

/// One thread's means of taking steps.
pub(super) struct JobStepper<'a> {
    sweep: &'a Stepwise<'a>,
    tiler: Tiler,
    pub words: WordBuffer<'a>,
    /// Where each block of a group begins in `words`.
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
                self.additions += block_length(from) as u64;
                longest_result = longest_result.max(block_length(to));
            });
        }
        self.terms.sort_unstable_by_key(|&(to, _)| to);
        self.tiler.zeros.track(end);
        for (&(key, block), start) in group.iter().zip(&self.starts) {
            for tile in (0..block_length(key) / TILE).map(|tile| tile * TILE) {
                self.tiler.zeros.set(start + tile, block.part(tile, TILE).is_zero());
            }
        }
        (end, end + longest_result)
    }

    /// The counts after a step.
    pub fn forth(&mut self, step: &Step, mut before: Vec<Keyed>) -> Result<BlockList<'a>> {
        let Stepwise { context, budget, arch, .. } = *self.sweep;
        let mut after = BlockList::new(budget);
        // A step makes about as many words as it reads.
        after.coming = before.iter().map(|(_, block)| block.stored_words()).sum();
        for group in groups(step, &mut before) {
            context.proceed()?;
            let (free, needed) = self.lay_out(step, group);
            let words = self.words.get(needed)?;
            for ((_, block), &start) in group.iter().zip(&self.starts) {
                block.unpack(None, &mut words[start..]);
            }
            for terms in self.terms.chunk_by(|a, b| a.0 == b.0) {
                let to = terms[0].0;
                let result = free..free + block_length(to);
                words[result.clone()].fill(0);
                let mut kernel =
                    |terms: &_| loops::run::<_, 1>(arch, Plain64, words.as_chunks_mut().0, terms);
                self.tiler.terms.extend(terms.iter().map(|&(_, term)| term));
                self.tiler.add(to.ends() / 2, free, false, &mut kernel);
                self.tiler.flush(&mut kernel);
                keep(&mut after, to, &words[result])?;
            }
        }
        Ok(after)
    }
}
