//! Half the excess.
//!
//! Suppose that numbering the cells backwards maps the problem to itself, as the half turn of a board
//! does, and that the prices are as symmetric. Of each factor and its image, call the one that the
//! sweep finishes first *early*. The excess of a set is that of its early factors plus that of its
//! image's early factors. So the set or its image has at most half of its excess in the early ones,
//! and the sweep follows only such sets. One that has less than half stands for its image too.

use super::sum::{Factors, Prices, Scored, Seat};
use crate::problem::Edge;
use hashbrown::HashMap;

#[derive(Clone)]
pub(super) struct Mirror {
    /// The image of the edge at each time, and of each factor.
    pub times: Vec<usize>,
    factors: Vec<usize>,
}

impl Mirror {
    pub fn of(factors: &Factors) -> Option<Self> {
        let problem = factors.problem;
        let image = |v: usize| if v < problem.cells { problem.cells - 1 - v } else { v };
        let edges = || factors.order.iter().map(|&edge| problem.edges[edge]);
        let time_of = HashMap::<Edge, usize>::from_iter(edges().zip(0..));
        if time_of.len() < problem.edges.len() {
            return None;
        }
        let time_of_image = |edge: Edge| {
            let Edge { u, v, .. } = Edge::new(image(edge.u), image(edge.v));
            time_of.get(&Edge { u, v, ..edge }).copied()
        };
        let times: Vec<usize> = edges().map(time_of_image).collect::<Option<_>>()?;

        let districts = factors.all.iter().zip(0..).skip(problem.vertices());
        let district_of =
            HashMap::<&Scored, usize>::from_iter(districts.map(|(it, n)| (&it.pairs, n)));
        let mut images = Vec::new();
        for (number, factor) in factors.all.iter().enumerate() {
            let moved = factor.pairs.iter().map(|(pair, &score)| {
                let [a, b] = pair.map(|time| times[time]);
                ([a.min(b), a.max(b)], score)
            });
            let pairs = Scored::from_iter(moved);
            let is_vertex = number < problem.vertices();
            let other = if is_vertex { image(number) } else { *district_of.get(&pairs)? };
            if factors.all[other].pairs != pairs {
                return None;
            }
            images.push(other);
        }
        // Two districts with the same pairs would have one image.
        let swaps = images.iter().enumerate().all(|(number, &other)| images[other] == number);
        swaps.then_some(Self { times, factors: images })
    }

    /// Each price plus that of its image, which is symmetric and bounds twice the score as well.
    ///
    /// The apex is its own image and is finished last. So it pays one price for all its edges, and
    /// has no excess.
    pub fn doubled(&self, factors: &Factors, prices: &Prices<i64>) -> Prices<i64> {
        let mut doubled = prices.clone();
        for (number, factor) in factors.all.iter().enumerate() {
            let other = self.factors[number];
            for (level, &time) in factor.times.iter().enumerate() {
                let there = factors.all[other].times.partition_point(|&it| it < self.times[time]);
                doubled[number][level] += prices[other][there];
            }
        }
        if factors.problem.apex {
            let apex = factors.problem.cells;
            let mut ascending = doubled[apex].clone();
            ascending.sort_unstable();
            // It takes two edges, so this price divides those that it wants from the others.
            let common = ascending.get(1).copied().unwrap_or(0);
            for (level, &time) in factors.all[apex].times.iter().enumerate() {
                let Seat { factor: cell, level: there } = factors.seats.get(time)[0];
                doubled[cell][there] +=
                    std::mem::replace(&mut doubled[apex][level], common) - common;
            }
        }
        doubled
    }

    /// How many halves of a factor are early. One that is its own image is half early.
    pub fn early_halves(&self, factors: &Factors, factor: usize) -> i64 {
        let finish = |factor: usize| (factors.all[factor].times.last(), factor);
        1 - finish(factor).cmp(&finish(self.factors[factor])) as i64
    }

    /// The time of the last edge at which an early factor may have an excess.
    pub fn middle(&self, factors: &Factors) -> usize {
        let is_apex = |factor: usize| factors.problem.apex && factor == factors.problem.cells;
        let early =
            (0..factors.all.len()).filter(|&it| self.early_halves(factors, it) > 0 && !is_apex(it));
        early.filter_map(|factor| factors.all[factor].times.last().copied()).max().unwrap_or(0)
    }
}
