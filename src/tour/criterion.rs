//! The statistic by which tours are the best, and what it counts in one of them.

use super::checked::Marks;
use super::inspect::crossings;
use super::{Site, Tour};
use crate::board::segment::meeting;
use crate::count::Scorer;
use crate::{Error, Extreme, Question, Result, Statistic, Subject};

/// The statistic by which some tours are the best.
#[derive(Debug)]
pub(super) struct Criterion {
    pub statistic: Statistic,
    pub extreme: Extreme,
    scorer: Scorer,
    offset: i64,
}

impl Criterion {
    pub fn new(
        statistic: Statistic,
        extreme: Extreme,
        subject: &Subject,
        question: &Question,
    ) -> Result<Self> {
        if statistic == Statistic::Cycles {
            let why = "`by=cycles` is for counts of covers; a tour is always one cycle or one path";
            return Err(Error::Invalid(why.into()));
        }
        statistic.check(subject, question, &Default::default())?;
        let scorer = Scorer::new(&statistic, subject)?;
        if question.by_symmetry() {
            scorer.check_symmetries(subject, question)?;
        }
        Ok(Self { offset: statistic.offset(question), statistic, extreme, scorer })
    }

    /// It follows the tour move by move, and so checks the sweep that found it.
    pub fn marks(&self, tour: &Tour) -> Marks {
        let subject = tour.numbered();
        let mut marks = Marks { value: self.offset, ..Marks::default() };
        for (from, to) in tour.moves() {
            let score =
                self.scorer.of_move(subject.plain(), [from, to].map(|site| subject.place(site)));
            marks.value += i64::from(score);
            marks.moves.extend((score != 0).then_some((from, to)));
        }
        if marks.moves.len() == tour.length() {
            marks.moves.clear();
        }
        if *self.statistic.whole() == Statistic::Crossings {
            crossings(tour, &mut |first, second| {
                let (point, denominator) = meeting(first, second);
                marks.points.push(point.map(|numerator| numerator as f64 / denominator as f64));
            });
        } else if self.statistic.is_geometric() {
            let counts = |&wedge: &[Site; 3]| {
                self.statistic.counts_wedge(wedge.map(|site| subject.cell(site)))
            };
            marks.cells.extend(tour.wedges().filter(counts).map(|[_, cell, _]| cell));
        }
        marks.value += (marks.cells.len() + marks.points.len()) as i64;
        marks
    }
}
