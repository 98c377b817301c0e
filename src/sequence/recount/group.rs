//! Sorts cases into groups that one sweep can answer.
//!
//! A rectangle is turned to lie along its longer side, and a directed count becomes twice the
//! undirected one. So 8 × 3 directed and 3 × 12 undirected are both read off the strip of 3 rows.

use crate::count::question::Kind;
use crate::sequence::definition::{Boards, Case};
use crate::{Board, Family, Graph, Question, Subject, Symmetry};
use hashbrown::HashMap;
use std::collections::BTreeMap;

/// A case, by its place in the caller's list, that wants `factor` times a count.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub case: usize,
    pub factor: u64,
}

pub(super) struct CaseGroup {
    /// A strip with step 1, or only one shape or graph, whose members are all at length 1.
    pub boards: Boards,
    pub question: Question,
    /// The cases that want each length of the strip.
    pub members: BTreeMap<usize, Vec<Member>>,
}

impl CaseGroup {
    pub fn lengths(&self) -> Vec<usize> {
        self.members.keys().copied().collect()
    }

    /// The board of a length; none for a graph.
    pub fn board(&self, length: usize) -> Option<Board> {
        match &self.boards {
            Boards::Only(Subject::Board(shape)) => Some(shape.clone()),
            boards => boards.family()?.board(length).ok(),
        }
    }

    /// The graph, if it is about only one.
    pub fn graph(&self) -> Option<&Graph> {
        if let Boards::Only(Subject::Graph(graph)) = &self.boards { Some(graph) } else { None }
    }

    /// Whether it counts all the closed or open tours of a knight on flat rectangles.
    pub fn is_plain(&self) -> bool {
        let Some(strip) = self.boards.family() else { return false };
        strip.rows().is_some_and(|rows| strip == Family::strip(rows))
            && [Question::closed(), Question::open()].contains(&self.question)
    }
}

/// Groups the cases that are counts. The groups are in the order of their first members.
pub(super) fn gather(cases: &[Case]) -> Vec<CaseGroup> {
    let mut groups: Vec<CaseGroup> = Vec::new();
    let mut strips = HashMap::new();
    for (place, case) in cases.iter().enumerate() {
        let Case::Count { subject, question, factor } = case else { continue };
        let (question, directions) = undirected(subject, question);
        let (boards, question, length) = match subject {
            Subject::Board(board) if !board.has_holes() => {
                let (board, question) = lengthwise(board, question);
                (Boards::of(&strip_of(&board)), question, board.cols())
            }
            Subject::Graph(graph)
                if let Some((lattice, columns)) = graph.origin()
                    && question.places().next().is_none() =>
            {
                (Boards::of(&Family::of_lattice(lattice.clone())), question, columns)
            }
            _ => (Boards::Only(subject.clone()), question, 1),
        };
        let index = match boards.family() {
            Some(strip) => *strips.entry((strip, question.clone())).or_insert(groups.len()),
            None => {
                let is_same =
                    |group: &CaseGroup| group.boards == boards && group.question == question;
                groups.iter().position(is_same).unwrap_or(groups.len())
            }
        };
        if index == groups.len() {
            groups.push(CaseGroup { boards, question, members: BTreeMap::new() });
        }
        let member = Member { case: place, factor: u64::from(*factor) * directions };
        groups[index].members.entry(length).or_default().push(member);
    }
    groups
}

/// The sets of cases that are multiples of one count, each in the order of the cases.
pub(crate) fn same_counts(cases: &[Case]) -> impl Iterator<Item = Vec<Member>> + use<> {
    gather(cases).into_iter().flat_map(|group| group.members.into_values())
}

/// The strip whose term `board.cols()` is the board, holes aside.
pub(crate) fn strip_of(board: &Board) -> Family {
    Family::strip(board.rows()).with_piece(board.piece().clone()).with_wrap(board.wrap())
}

/// The question without direction and the factor that restores it, where that is a plain doubling.
fn undirected(subject: &Subject, question: &Question) -> (Question, u64) {
    let doubles = question.directed
        && matches!(question.kind, Kind::Closed | Kind::Open)
        && !question.has_given_ends()
        && !question.by_symmetry()
        && !subject.is_digraph()
        && subject.size() > 1;
    let directed = question.directed && !doubles;
    (Question { directed, ..question.clone() }, if doubles { 2 } else { 1 })
}

fn lengthwise(board: &Board, question: Question) -> (Board, Question) {
    if board.rows() <= board.cols() || !board.can_turn() || question.places().next().is_some() {
        return (board.clone(), question);
    }
    let symmetry = question.symmetry.map(|symmetry| match symmetry {
        Symmetry::FlipRows => Symmetry::FlipCols,
        Symmetry::FlipCols => Symmetry::FlipRows,
        other => other,
    });
    (board.transposed(), Question { symmetry, ..question })
}
