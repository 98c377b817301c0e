//! Paths from one set of places to another, by inclusion and exclusion.
//!
//! A problem knows which vertices a path may end at, and which it must. That answers a question with
//! one given end, or with the same set for both. Any other sets of starts A and of ends B are a
//! signed sum of those. Write W(S) for the paths that have both ends in S. A path within A ∪ B leads
//! from A to B unless it lies within A − B or B − A, so there are W(A ∪ B) − W(A − B) − W(B − A).
//! Those within A ∩ B lead both ways. So if W counts each direction, the directed paths are half of
//! that sum with W(A ∩ B) added.

use crate::count::ends::End;
use crate::count::question::Kind;
use crate::{Place, Question, Region, Subject};

/// The count is the sum of sign times the count of each question, over the divisor.
#[derive(Clone)]
pub(crate) struct Summands {
    pub questions: Vec<(i64, Question)>,
    pub divisor: u8,
}

/// Whether one problem can have the question's ends. In a digraph the apex tells a start from an end.
pub(crate) fn is_one_problem(subject: &Subject, question: &Question) -> bool {
    let [starts, ends] = [&question.start, &question.end].map(|end| end.on(subject));
    let has_one_place = starts.iter().chain(&ends).any(|places| places.len() == 1);
    has_one_place || starts == ends || subject.is_digraph()
}

/// Questions that are one problem each. There must be room to list the subject's places.
pub(crate) fn summands(subject: &Subject, question: &Question) -> Summands {
    if let Some(longer) = question.kind.beyond_one_cell() {
        let of_kind = |kind| summands(subject, &Question { kind, ..question.clone() });
        // The divisor depends on the ends alone.
        let mut both = of_kind(Kind::ONE_CELL);
        if !question.ends_where_it_starts(subject) {
            both.questions.extend(of_kind(longer).questions);
        }
        return both;
    }
    if is_one_problem(subject, question) {
        return Summands::of(question);
    }
    let [starts, ends] = [&question.start, &question.end].map(|end| end.on(subject));
    let within = |belongs: fn(bool, bool) -> bool| {
        let is_member = |place: &Place| {
            let [may_start, may_end] =
                [&starts, &ends].map(|set| set.as_ref().is_none_or(|set| set.contains(place)));
            belongs(may_start, may_end)
        };
        let members = Vec::from_iter(subject.places().filter(is_member).map(Region::Place));
        // A path of more than one cell has two ends.
        let fewest = if question.is_one_cell(subject.size()) { 1 } else { 2 };
        let set = match members.len() {
            size if size < fewest => return None,
            size if size as u128 == subject.size() => End::Anywhere,
            _ => End::Among(members),
        };
        Some(Question { start: set.clone(), end: set, ..question.clone() })
    };
    let summands = [
        (1, within(|a, b| a || b)),
        (-1, within(|a, b| a && !b)),
        (-1, within(|a, b| b && !a)),
        (1, within(|a, b| a && b).filter(|_| question.directed)),
    ];
    let questions = summands.into_iter().filter_map(|(sign, question)| Some((sign, question?)));
    Summands { questions: questions.collect(), divisor: if question.directed { 2 } else { 1 } }
}

impl Summands {
    /// The sum of one question.
    pub fn of(question: &Question) -> Self {
        Self { questions: vec![(1, question.clone())], divisor: 1 }
    }
}
