//! The slices that make up a range of numbers: those that a checkpoint holds, and those yet to count.

use super::arrangement::{Arrangement, Planner, divide};
use super::cut::Cut;
use super::run::{note_overrun, run};
use crate::method::Report;
use crate::method::dense::checkpoint::Folder;
use crate::method::dense::known::{Digest, Slice};
use crate::method::dense::tuning::Tuning;
use crate::{Error, Result};
use std::ops::Range;

pub(super) struct Agenda<'a> {
    planner: Planner<'a>,
    numbers: Range<u64>,
    folder: Option<&'a mut Folder>,
    cut: Digest,
    /// They lie within `numbers`, and do not overlap.
    done: Vec<Slice>,
}

/// The name under which a checkpoint files a cut's slices. Those of another order are kept apart.
pub(super) fn name(cut: &Cut, tuning: Tuning) -> Digest {
    cut.digest() ^ Digest::from(tuning.other_order)
}

impl<'a> Agenda<'a> {
    pub fn new(planner: Planner<'a>, numbers: Range<u64>, folder: Option<&'a mut Folder>) -> Self {
        let (cut, mut done) = (name(planner.cut, planner.sides[0].setup.tuning), Vec::new());
        for saved in folder.iter().flat_map(|folder| folder.slices()) {
            let Range { start, end } = saved.numbers;
            let holds = |gap: &Range<u64>| gap.start <= start && end <= gap.end;
            if saved.cut == cut && missing(&numbers, &done).iter().any(holds) {
                done.push(saved.clone());
            }
        }
        Self { planner, numbers, folder, cut, done }
    }

    /// How many of the slices the checkpoint held.
    pub fn saved(&self) -> usize {
        self.done.len()
    }

    /// The best way to count what is missing, if anything is.
    pub fn arrange(&self) -> Option<Arrangement> {
        let wanted = missing(&self.numbers, &self.done);
        (!wanted.is_empty()).then(|| self.planner.arrange(&wanted))
    }

    /// Counts what is missing, and gives all the slices in order. The forecast of memory is no bound,
    /// so the `first` arrangement may fail, and a leaner one then goes on.
    pub fn finish(
        mut self,
        mut first: Option<Arrangement>,
        report: &mut Report,
    ) -> Result<Vec<Slice>> {
        while let wanted @ [_, ..] = &missing(&self.numbers, &self.done)[..] {
            let arrangement = first.take().unwrap_or_else(|| self.planner.arrange(wanted));
            let mut keep = |numbers, sum| {
                let slice = Slice { cut: self.cut, numbers, sum };
                self.done.push(slice.clone());
                self.folder.as_mut().map_or(Ok(()), |folder| folder.save_slice(slice))
            };
            match run(&mut self.planner, &arrangement, report, &mut keep) {
                Err(Error::OutOfMemory { .. }) if arrangement.estimate.fits => {
                    note_overrun(report);
                    self.planner.beware(&arrangement);
                }
                outcome => outcome?,
            }
        }
        self.done.sort_by_key(|slice| slice.numbers.start);
        Ok(self.done)
    }
}

/// The parts of a range that some slices within it leave out.
fn missing(numbers: &Range<u64>, done: &[Slice]) -> Vec<Range<u64>> {
    let mut points: Vec<u64> =
        done.iter().flat_map(|slice| [slice.numbers.start, slice.numbers.end]).collect();
    points.sort_unstable();
    let mut gaps = divide(numbers, &points);
    gaps.retain(|gap| done.iter().all(|slice| slice.numbers != *gap));
    gaps
}
