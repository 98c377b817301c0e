//! Which score the blocks of a half follow, and which of its values count.

use crate::Result;
use crate::method::dense::halves::limits::unsupported;
use crate::problem::{Problem, Scores};
use std::ops::RangeInclusive;

#[derive(Clone)]
pub struct Scoring {
    /// The scores that a set may have.
    pub scores: Scores,
    /// If the length is bounded, the score is the number of moves, and only these count.
    pub moves: Option<RangeInclusive<i64>>,
    /// Whether the answer tells the scores apart. Otherwise they serve the bound alone.
    pub are_asked: bool,
}

impl Scoring {
    /// That of a problem, whose edges get the scores to follow.
    pub fn new(problem: &mut Problem) -> Result<Self> {
        let are_asked = problem.edges.iter().any(|edge| edge.score != 0);
        let apex = problem.cells;
        // A path has two edges to the apex, which are no moves.
        let others = 2 * usize::from(problem.apex);
        let moves = problem.structure.cycle().flatten().map(|lengths| {
            let moves = |length: usize| length.min(problem.vertices() + 1) as i64 - others as i64;
            moves(lengths.least)..=moves(lengths.most)
        });
        if moves.is_some() {
            if are_asked && !problem.is_scored_by_length() {
                return Err(unsupported("follows either a length or another score, but not both"));
            }
            for edge in &mut problem.edges {
                edge.score = i32::from(edge.v < apex);
            }
        }
        // A block's score has 16 bits, and a set has no more edges than there are vertices.
        let most = i16::MAX as usize / problem.vertices();
        if problem.edges.iter().any(|edge| edge.score.unsigned_abs() as usize > most) {
            return Err(unsupported(&format!("takes weights of at most ±{most} on this board")));
        }
        Ok(Self { scores: Scores::of(problem), moves, are_asked })
    }

    /// The greatest score of a block that can be part of a counted set.
    pub fn most(&self) -> i64 {
        self.moves.as_ref().map_or(i64::MAX, |moves| *moves.end())
    }

    pub fn counts(&self, score: i64) -> bool {
        self.moves.as_ref().is_none_or(|moves| moves.contains(&score))
    }

    /// About how many scores a pattern has, once this share of the cells is finished.
    pub fn per_pattern(&self, finished: f64) -> f64 {
        /// It has this part of those that so many cells allow.
        const SHARE: f64 = 0.35;
        let steps = (self.scores.terms - 1) as f64;
        1.0 + SHARE * (finished * steps).min(self.most().max(0) as f64 / 2.0)
    }
}
