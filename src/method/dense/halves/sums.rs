//! The slices that make up a range of numbers: those that a ledger holds, and those yet to count.

use super::cut::Cut;
use super::cut::boundaries::divide;
use super::run::{note_overrun, run};
use super::slicing::{SlicePlanner, Slicing};
use crate::method::Report;
use crate::method::dense::checkpoint::Folder;
use crate::method::dense::facts::{Digest, Slice};
use crate::method::dense::gauge::Gauge;
use crate::method::dense::tuning::Tuning;
use crate::{Error, Progress, Result};
use std::ops::Range;

pub(super) struct SliceSums<'a> {
    planner: SlicePlanner<'a>,
    numbers: Range<u64>,
    folder: Option<&'a mut Folder>,
    cut: Digest,
    /// They lie within `numbers`, and do not overlap.
    pub done: Vec<Slice>,
}

/// The name under which a checkpoint files a cut's slices. Those of another order are kept apart.
pub(super) fn name(cut: &Cut, tuning: Tuning) -> Digest {
    cut.digest() ^ Digest::from(tuning.other_order)
}

/// Those of some `saved` slices that serve for these numbers of a cut with this name.
pub(super) fn serving(saved: &[Slice], cut: Digest, numbers: &Range<u64>) -> Vec<Slice> {
    let mut done = Vec::new();
    for slice in saved.iter().filter(|slice| slice.cut == cut) {
        let Range { start, end } = slice.numbers;
        if missing(numbers, &done).iter().any(|gap| gap.start <= start && end <= gap.end) {
            done.push(slice.clone());
        }
    }
    done
}

impl<'a> SliceSums<'a> {
    pub fn new(
        planner: SlicePlanner<'a>,
        numbers: Range<u64>,
        folder: Option<&'a mut Folder>,
    ) -> Self {
        let cut = name(planner.cut, planner.tuning);
        let done = serving(folder.as_ref().map_or(&[], |folder| folder.slices()), cut, &numbers);
        Self { planner: planner.after(&done), numbers, folder, cut, done }
    }

    pub fn missing(&self) -> Vec<Range<u64>> {
        missing(&self.numbers, &self.done)
    }

    /// The way to begin counting what is missing.
    pub fn offer(&self) -> Slicing {
        self.planner.offer(&self.missing())
    }

    /// Counts what is missing, and gives all the slices in order. The forecast of memory is no bound,
    /// so a way may fail. A leaner one then goes on, until the last resorts have failed too.
    pub fn finish(mut self, mut slicing: Slicing, report: &mut Report) -> Result<Vec<Slice>> {
        let gauge =
            Gauge::new(self.planner.context, Progress { sliced: true, ..Default::default() });
        let mut last_resorts = 0;
        while !self.missing().is_empty() {
            let shortage = match self.run(&slicing, &gauge, report) {
                Err(shortage @ Error::OutOfMemory { .. }) => shortage,
                outcome => {
                    outcome?;
                    break;
                }
            };
            note_overrun(report);
            self.planner.beware(&slicing);
            let missing = self.missing();
            slicing = self.planner.plan(&missing);
            if !slicing.estimate.fits || last_resorts > 0 {
                let untried = self.planner.last_resorts(&missing).into_iter().nth(last_resorts);
                slicing = untried.ok_or(shortage)?;
                last_resorts += 1;
            }
        }
        self.done.sort_by_key(|slice| slice.numbers.start);
        Ok(self.done)
    }

    /// Counts some slices, and saves each. One that cannot be saved is no reason to lose the rest.
    fn run(&mut self, slicing: &Slicing, gauge: &Gauge, report: &mut Report) -> Result<()> {
        let context = self.planner.context;
        let mut unsaved = None;
        let mut keep = |numbers, sum| {
            let slice = Slice { cut: self.cut, numbers, sum };
            self.done.push(slice.clone());
            let failure = self.folder.as_mut().and_then(|folder| folder.save_slice(slice).err());
            if let (Some(why), None) = (&failure, &unsaved) {
                context
                    .notify(format!("{why}; the count goes on, and tries again after each slice"));
            }
            unsaved = failure;
        };
        let outcome = run(&mut self.planner, slicing, gauge, report, &mut keep);
        report.warnings.extend(unsaved.map(|why| format!("{why}; it lacks some of the slices")));
        outcome
    }
}

/// The parts of a range that some slices within it leave out.
pub(super) fn missing(numbers: &Range<u64>, done: &[Slice]) -> Vec<Range<u64>> {
    let mut points: Vec<u64> =
        done.iter().flat_map(|slice| [slice.numbers.start, slice.numbers.end]).collect();
    points.sort_unstable();
    let mut gaps = divide(numbers, &points);
    gaps.retain(|gap| done.iter().all(|slice| slice.numbers != *gap));
    gaps
}
