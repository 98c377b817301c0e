//! The state of a replay, turned from left to right to serve as the far half of a longer board.
//!
//! It has yet to decide the edges inside the frontier. It is made only a few times in a sweep, so
//! the [plain sweep](super::stepwise) does that.

use super::queue::share_out;
use super::replay::{Replay, Tape};
use super::stepwise::{BlockList, Completer, KeptState, Middle, Stepwise, WordBuffer};
use crate::Result;
use crate::method::dense::schedule::shape::StageShape;
use crate::method::dense::schedule::shortcut::Shortcut;
use crate::method::dense::schedule::stages::Schedule;
use crate::method::dense::setup::SweepSetup;
use crate::method::dense::state::pattern::{Pattern, Step};

/// A thread completes this many blocks at a time.
const LOT: usize = 256;

/// The stages that decide the edges inside the frontier after a stage. They are not mirrored. The
/// plain sweep reads no caps, so theirs are not raised.
pub(super) fn inner_shapes(schedule: &Schedule, stage: usize) -> Vec<StageShape> {
    let frontier = &schedule.shape(stage).after;
    let slots: Vec<u8> = (0..frontier.slots.len() as u8).collect();
    let shape = |steps: Vec<Step>| StageShape {
        before: frontier.clone(),
        after: frontier.clone(),
        slots_before: slots.clone(),
        slots_after: slots.clone(),
        active: steps.iter().fold(Pattern::default(), |active, step| active | step.touched()),
        steps,
        skips: false,
        mirror: None,
    };
    Shortcut::inner_stages(schedule, stage).into_iter().map(shape).collect()
}

pub(super) struct FarHalf<'a> {
    pub sweep: &'a Stepwise<'a>,
    pub setup: &'a SweepSetup<'a>,
    pub shortcut: &'a Shortcut,
    /// The stage that the replay played last.
    pub stage: usize,
    pub word_bytes: usize,
}

impl<'a> FarHalf<'a> {
    /// The replay's state, once it has gone through the [`inner_shapes`].
    pub fn state(&self, replay: &'a Replay, shapes: &'a [StageShape]) -> Result<KeptState<'a>> {
        let blocks = replay.last().blocks(self.setup).map(|(key, words)| (key, words.start));
        // Without ends, the half would be a cycle by itself.
        let starts = &mut blocks.filter(|(key, _)| key.ends() > 0);
        let blocks =
            BlockList::borrowing(&replay.state, self.word_bytes, starts, self.sweep.budget)?;
        let mut state = KeptState::of(blocks, self.setup.schedule.shape(self.stage).images_after());
        for shape in shapes {
            state = self.sweep.forth(shape, &state)?;
        }
        Ok(state)
    }

    /// Sets each word of an array like that after a stage, whose tape this is, to the number of ways
    /// in which the `far` state completes it. Leaves the others at 0, and says whether there were any.
    pub fn complete(
        &self,
        far: &KeptState,
        stage: usize,
        tape: &Tape,
        mut array: &mut [u8],
    ) -> Result<bool> {
        let Self { sweep, setup, word_bytes, .. } = *self;
        let mut blocks = Vec::new();
        let mut passed = 0;
        for (key, words) in tape.blocks(setup) {
            let part = array.split_off_mut(..(words.end - passed) * word_bytes);
            let part = part.expect("the array has room");
            blocks.push((key, &mut part[(words.start - passed) * word_bytes..]));
            passed = words.end;
        }
        let slots = self.shortcut.slots_met(&setup.schedule, stage, self.stage);
        let middle =
            Middle { other: far, slots: slots.into_iter().map(|slot| slot as u8).collect() };
        let passive = setup.schedule.passive(stage + 1);
        let has_twin = |key| setup.schedule.shape(stage).image(key) & passive != key & passive;
        let run = |(completer, buffer, any): &mut (Completer, WordBuffer, bool),
                   lot: &mut [(Pattern, &mut [u8])]| {
            sweep.context.proceed()?;
            for (key, bytes) in lot {
                let ways = buffer.get(bytes.len() / word_bytes)?;
                if !completer.complete(&middle, *key, None, ways)? {
                    continue;
                }
                // The mirror holds one block for the two.
                if has_twin(*key) {
                    for ways in &mut *ways {
                        *ways = sweep.arithmetic.ring.add(*ways, *ways);
                    }
                }
                store(ways, bytes, word_bytes);
                *any = true;
            }
            Ok(())
        };
        let worker = |_| (Completer::new(sweep), WordBuffer::new(sweep.budget), false);
        let mut workers: Vec<_> = (0..sweep.context.thread_count()).map(worker).collect();
        // A tape has its largest blocks first.
        let lots = blocks.chunks_mut(LOT).rev().collect();
        share_out(sweep.context, &mut workers, lots, &|lot| Ok(vec![lot]), &run)?;
        Ok(workers.iter().any(|&(.., any)| any))
    }
}

/// Writes some residues in words of 4 or 8 bytes.
fn store(residues: &[u64], bytes: &mut [u8], word_bytes: usize) {
    if word_bytes == 8 {
        return bytes.copy_from_slice(bytemuck::cast_slice(residues));
    }
    for (word, &residue) in bytemuck::cast_slice_mut(bytes).iter_mut().zip(residues) {
        *word = residue as u32;
    }
}
