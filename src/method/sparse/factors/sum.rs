//! The score of a problem as a sum of factors.

use super::diagram::{Allowed, Diagram};
use crate::base::{Context, Lists};
use crate::problem::Problem;
use crate::{Error, Result};
use std::collections::BTreeMap;

/// The most edges in the factor of a district. Its diagram has at most 2^10 nodes in a level, and
/// the eight knight's moves through a unit square fit.
const DISTRICT_EDGES: usize = 10;

/// A factor's pairs with their scores. An edge is named by its *time*, its place in the order.
pub(super) type Scored = BTreeMap<[usize; 2], i64>;

pub(super) struct Factor {
    /// The times of its edges, ascending.
    pub times: Vec<usize>,
    pub pairs: Scored,
    pub diagram: Diagram,
}

/// One of the factors that see an edge, and the level at which it does.
#[derive(Clone, Copy, Default)]
pub(super) struct Seat {
    pub factor: usize,
    pub level: usize,
}

/// A number for each level of each factor.
pub(super) type Prices<T> = Vec<Vec<T>>;

/// The factors of a problem. The first are its vertices, in their order.
pub(crate) struct Factors<'p> {
    pub(super) problem: &'p Problem,
    /// The problem's edge at each time.
    pub(super) order: Vec<usize>,
    /// 1, or −1 if all scores are negated, so that the least stands for the most.
    sign: i64,
    pub(super) all: Vec<Factor>,
    /// The seats of the edge at each time.
    pub(super) seats: Lists<Seat>,
}

impl<'p> Factors<'p> {
    pub fn new(
        problem: &'p Problem,
        order: &[usize],
        sign: i64,
        context: &Context,
    ) -> Result<Self> {
        let mut time_of = vec![0; order.len()];
        let mut stars = vec![Vec::new(); problem.vertices()];
        for (time, &edge) in order.iter().enumerate() {
            time_of[edge] = time;
            stars[problem.edges[edge].u].push(time);
            stars[problem.edges[edge].v].push(time);
        }
        let mut at_vertex = vec![Scored::new(); problem.vertices()];
        let mut in_district = BTreeMap::<usize, Scored>::new();
        for pair in &problem.pairs {
            let [a, b] = pair.edges.map(|edge| problem.edges[edge]);
            let shared =
                [a.u, a.v].into_iter().find(|&v| v < problem.cells && (v == b.u || v == b.v));
            let scored = match shared {
                Some(vertex) => &mut at_vertex[vertex],
                None => in_district.entry(pair.district).or_default(),
            };
            let [a, b] = pair.edges.map(|edge| time_of[edge]);
            *scored.entry([a.min(b), a.max(b)]).or_default() += sign * i64::from(pair.score);
        }

        let factor = |times: Vec<usize>, pairs: Scored, allowed| {
            context.proceed()?;
            let forced =
                Vec::from_iter(times.iter().map(|&time| problem.edges[order[time]].forced));
            let mut partners = vec![Vec::new(); times.len()];
            for (pair, &score) in &pairs {
                let [earlier, later] = pair.map(|time| times.partition_point(|&it| it < time));
                partners[earlier].push((later, score));
            }
            Ok::<_, Error>(Factor {
                diagram: Diagram::new(&forced, &partners, allowed),
                times,
                pairs,
            })
        };
        let mut all = Vec::new();
        for (vertex, (times, pairs)) in stars.into_iter().zip(at_vertex).enumerate() {
            let may_be_left_out = problem.structure.cycle().is_some() && vertex < problem.cells;
            let allowed = if may_be_left_out { Allowed::NoneOrTwo } else { Allowed::Two };
            all.push(factor(times, pairs, allowed)?);
        }
        for (times, pairs) in in_district.into_values().flat_map(divided) {
            all.push(factor(times, pairs, Allowed::Any)?);
        }
        let seats = all.iter().enumerate().flat_map(|(factor, Factor { times, .. })| {
            times.iter().enumerate().map(move |(level, &time)| (time, Seat { factor, level }))
        });
        let seats = Lists::grouped(order.len(), seats);
        Ok(Self { problem, order: order.to_vec(), sign, all, seats })
    }

    /// The score of the edge at a time, by itself.
    pub(super) fn score(&self, time: usize) -> i64 {
        self.sign * i64::from(self.problem.edges[self.order[time]].score)
    }

    /// Every score of an edge or a pair.
    pub(super) fn scores(&self) -> impl Iterator<Item = i64> {
        let of_pairs = self.all.iter().flat_map(|factor| factor.pairs.values().copied());
        (0..self.order.len()).map(|time| self.score(time)).chain(of_pairs)
    }

    /// No set scores more than this.
    pub fn ceiling(&self) -> i64 {
        self.scores().filter(|&score| score > 0).sum()
    }

    /// The size of a typical score that is not 0.
    pub fn typical_score(&self) -> i64 {
        let mut sizes = Vec::from_iter(self.scores().map(i64::abs).filter(|&size| size > 0));
        sizes.sort_unstable();
        sizes.get(sizes.len() / 2).copied().unwrap_or(1)
    }

    /// The same price for every level of every factor.
    pub(super) fn uniform<T: Clone>(&self, price: T) -> Prices<T> {
        self.all.iter().map(|factor| vec![price.clone(); factor.times.len()]).collect()
    }

    /// For each time, about how many times as many states there are for the labels.
    pub fn crowding(&self) -> Vec<f64> {
        /// A vertex has three labels that only tell its degree. The others are those of an end, and
        /// a frontier vertex is an end about this often.
        const ENDS: f64 = 0.4;
        /// The labels of a district are far from independent: on a knight's boards of 5 and 6 rows
        /// they multiply the states by about this power of their number.
        const DISTRICT_POWER: f64 = 0.3;
        let logarithm = |factor: usize, level: usize| {
            let labels =
                self.all[factor].diagram.levels.get(level).map_or(1, Vec::len).max(1) as f64;
            if factor < self.problem.vertices() {
                ENDS * (labels - 2.0).max(1.0).ln()
            } else {
                DISTRICT_POWER * labels.ln()
            }
        };
        let mut sum = 0.0;
        let mut crowding = Vec::new();
        for seats in self.seats.iter() {
            for &Seat { factor, level } in seats {
                sum += logarithm(factor, level + 1) - logarithm(factor, level);
            }
            crowding.push(sum.exp());
        }
        crowding
    }
}

/// The pairs of a district in groups that have few enough edges, each with the times of those.
fn divided(pairs: Scored) -> Vec<(Vec<usize>, Scored)> {
    let mut groups: Vec<(Vec<usize>, Scored)> = Vec::new();
    for (pair, score) in pairs {
        let strangers = |times: &[usize]| pair.iter().filter(|time| !times.contains(time)).count();
        let roomy =
            |&group: &usize| groups[group].0.len() + strangers(&groups[group].0) <= DISTRICT_EDGES;
        let nearest =
            (0..groups.len()).filter(roomy).min_by_key(|&group| strangers(&groups[group].0));
        let group = nearest.unwrap_or_else(|| {
            groups.push(Default::default());
            groups.len() - 1
        });
        let (times, scored) = &mut groups[group];
        times.extend(pair);
        times.sort_unstable();
        times.dedup();
        scored.insert(pair, score);
    }
    groups
}
