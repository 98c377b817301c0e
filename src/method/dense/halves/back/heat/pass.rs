//! One pass forth and back through a half, which gives the degrees at each of its boundaries.

use super::plan::HalfPlan;
use super::stages::{Completing, StagePart, StageRunner};
use crate::Result;
use crate::method::dense::gauge::apportion;
use crate::method::dense::halves::back::setup::CutProblem;
use crate::method::dense::halves::filing::Grouping;
use crate::method::dense::halves::run::{Buckets, in_groups, packed_length};
use crate::method::dense::halves::weigh::DegreeSums;
use std::cmp::Reverse;

/// One group of the state that is held, and of the other half's last state if there is another half.
struct StateGroup<'a> {
    counts: Buckets<'a>,
    other: Option<Buckets<'a>>,
}

impl<'a> StageRunner<'a> {
    /// The sums at each boundary of a half.
    pub fn degrees(&self, half: usize) -> Result<Vec<DegreeSums>> {
        let CutProblem { cut, halves, .. } = self.problem;
        let HalfPlan { held, groups, rewind, .. } = self.plan.halves[half];
        let last = halves[half].setup.stages();
        let grouping = Grouping::new(cut, half, &halves[half], held..last, true, groups, None);
        let other = (halves.len() == 2).then(|| self.last_state(1 - half, &grouping));
        let mut other = other.transpose()?;
        let whole = |stage: usize| StagePart { half, stage, share: 1.0 };
        let ungrouped = Grouping::default();
        let mut sweep_again = |first: &Buckets<'a>, from: usize, wanted: &[usize]| {
            let mut state = first.clone();
            let mut kept = Vec::new();
            for stage in from..wanted[wanted.len() - 1] {
                let grouping = if stage + 1 == held { &grouping } else { &ungrouped };
                state = self.forth(whole(stage), state, grouping)?;
                kept.extend(wanted.contains(&(stage + 1)).then(|| state.clone()));
            }
            Ok(kept)
        };
        let mut sums = vec![DegreeSums::default(); last + 1];
        let mut later = Buckets::new();
        let mut visit = |stage: usize, counts: Buckets<'a>| {
            let mut earlier = self.completing(half, stage);
            if stage == held {
                for (share, group) in grouped(counts, other.take()) {
                    let part = StagePart { half, stage, share };
                    self.there_and_back(part, group, &mut earlier, &mut sums)?;
                }
            } else {
                let later = std::mem::take(&mut later);
                self.back(whole(stage), counts, later, &mut earlier, &mut sums)?;
            }
            later = earlier.finish();
            Ok(())
        };
        rewind.run(0..held + 1, self.start()?, &mut sweep_again, &mut visit)?;
        Ok(sums)
    }

    /// The counts of a half in the middle.
    fn last_state(&self, half: usize, grouping: &Grouping) -> Result<Buckets<'a>> {
        let stages = self.problem.halves[half].setup.stages();
        let ungrouped = Grouping::default();
        let mut state = self.start()?;
        for stage in 0..stages {
            let grouping = if stage + 1 == stages { grouping } else { &ungrouped };
            state = self.forth(StagePart { half, stage, share: 1.0 }, state, grouping)?;
        }
        Ok(state)
    }

    /// Adds to `earlier` the completions of a group before a stage. It takes the group through that
    /// stage, and finds the completions after it in the middle or else in the same way.
    fn there_and_back(
        &self,
        part: StagePart,
        StateGroup { counts, other }: StateGroup<'a>,
        earlier: &mut Completing<'a>,
        sums: &mut [DegreeSums],
    ) -> Result<()> {
        let after = self.forth(part, counts.clone(), &Grouping::default())?;
        let next = StagePart { stage: part.stage + 1, ..part };
        let later = if next.stage == self.problem.halves[part.half].setup.stages() {
            self.middle(part, after, other, sums)?
        } else {
            let mut later = self.completing(next.half, next.stage);
            self.there_and_back(next, StateGroup { counts: after, other }, &mut later, sums)?;
            later.finish()
        };
        self.back(part, counts, later, earlier, sums)
    }
}

/// Each group with its share of the counts. The largest goes first, while few completions are held.
fn grouped<'a>(counts: Buckets<'a>, other: Option<Buckets<'a>>) -> Vec<(f64, StateGroup<'a>)> {
    let mut others = other.map(in_groups).into_iter().flatten();
    let group = |counts| StateGroup { counts, other: others.next() };
    let mut groups = Vec::from_iter(in_groups(counts).map(group));
    groups.sort_by_key(|group| Reverse(packed_length(&group.counts)));
    apportion(1.0, groups, |group| packed_length(&group.counts))
}
