//! Which scores the counted sets of a problem can have, as far as that is seen without counting.
//!
//! The *score* of a set is the sum of those of its edges and pairs. Where every degree is 2, taking a number
//! φ(v) off each edge at v takes 2φ(v) off the score of every set. Choose φ to clear the edges of a
//! spanning forest: the scores then differ by multiples of the common divisor of what is left.
//! That is how a knight's closed tour comes to have an even number of steep moves.

use super::adjacency::Adjacency;
use super::multigraph::{Edge, Problem, Structure};
use num_integer::Integer;
use std::borrow::Cow;

/// An arithmetic progression that holds the score of every counted set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scores {
    pub least: i64,
    pub stride: u64,
    /// At least 1.
    pub terms: u64,
}

impl Scores {
    pub fn of(problem: &Problem) -> Self {
        let adjacency = Adjacency::new(Cow::Borrowed(problem));
        let spanning =
            matches!(problem.structure, Structure::Tour | Structure::OddTour | Structure::Covers);
        // Each vertex has half the score of two of its edges.
        let mut low = 0;
        let mut high = 0;
        for vertex in 0..problem.vertices() {
            let at = adjacency.edges_at(vertex).map(|(edge, _)| problem.edges[edge].score.into());
            let mut scores: Vec<i64> = at.collect();
            if !spanning {
                // It may use one edge in both directions, or none at all.
                scores.extend_from_within(..);
                scores.extend([0, 0]);
            }
            scores.sort_unstable();
            low += scores.iter().take(2).sum::<i64>();
            high += scores.iter().rev().take(2).sum::<i64>();
        }
        let (low, high) = (Integer::div_ceil(&low, &2), Integer::div_floor(&high, &2));
        let of_pairs = || problem.pairs.iter().map(|pair| i64::from(pair.score));
        let low = low + of_pairs().filter(|&score| score < 0).sum::<i64>();
        let high = high + of_pairs().filter(|&score| score > 0).sum::<i64>();
        let potential = if spanning { potential(&adjacency) } else { vec![0; problem.vertices()] };
        let left = |edge: &Edge| i64::from(edge.score) - potential[edge.u] - potential[edge.v];
        let stride = problem
            .edges
            .iter()
            .map(left)
            .chain(of_pairs())
            .fold(0, |divisor, left| left.gcd(&divisor));
        let base = 2 * potential.iter().map(|&part| i128::from(part)).sum::<i128>();
        let least = match stride {
            0 => base.clamp(low.min(high).into(), high.into()) as i64,
            _ => low + (base - i128::from(low)).rem_euclid(stride.into()) as i64,
        };
        let steps = (high - least).max(0).checked_div(stride).unwrap_or(0);
        Self { least, stride: stride.max(1) as u64, terms: 1 + steps as u64 }
    }

    pub fn iter(self) -> impl Iterator<Item = i64> {
        (0..self.terms).map(move |term| self.least + (term * self.stride) as i64)
    }
}

/// A number for each vertex, such that each edge of a spanning forest scores the sum of its ends'.
fn potential(adjacency: &Adjacency) -> Vec<i64> {
    let problem = &adjacency.problem;
    let mut potential = vec![None; problem.vertices()];
    let mut waiting = Vec::new();
    for root in 0..problem.vertices() {
        waiting.push((root, 0));
        while let Some((vertex, part)) = waiting.pop() {
            if potential[vertex].is_none() {
                potential[vertex] = Some(part);
                let rest = |(edge, other): (usize, usize)| {
                    (other, i64::from(problem.edges[edge].score) - part)
                };
                waiting.extend(adjacency.edges_at(vertex).map(rest));
            }
        }
    }
    potential.into_iter().flatten().collect()
}

/// A number s such that as many tours or covers score k as score s − k, if the problem is a square
/// whose diagonal mirror shows that. The mirror must swap the lowest score of a move with the
/// highest, and so on inwards.
pub(crate) fn palindrome(problem: &Problem) -> Option<i64> {
    let side = problem.columns.len();
    let apex = problem.cells;
    let is_square = (1..=side).map(|columns| columns * side).eq(problem.columns.iter().copied());
    if !is_square || side == 0 || problem.readouts.len() != 1 {
        return None;
    }
    let moves = || problem.edges.iter().filter(|edge| edge.v < apex).map(|edge| edge.score);
    let pair = moves().min()?.checked_add(moves().max()?)?;
    let turned = |v: usize| if v == apex { v } else { v % side * side + v / side };
    let image = |edge: &Edge| {
        let Edge { u, v, .. } = Edge::new(turned(edge.u), turned(edge.v));
        Edge { u, v, score: if v == apex { -edge.score } else { pair - edge.score }, ..*edge }
    };
    let mut surplus = hashbrown::HashMap::<Edge, i32>::new();
    for edge in &problem.edges {
        *surplus.entry(*edge).or_default() += 1;
        *surplus.entry(image(edge)).or_default() -= 1;
    }
    let moves_in_a_set = (problem.cells - usize::from(problem.apex)) as i64;
    surplus.values().all(|&edges| edges == 0).then_some(i64::from(pair) * moves_in_a_set)
}
