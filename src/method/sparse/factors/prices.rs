//! Prices that make the lower bound high.
//!
//! A factor's *reluctance* for an edge is its least score with that edge, less its least score
//! without. Edge after edge, the prices are shifted until all its factors are equally reluctant,
//! which never lowers the bound. With true minima that would soon be stuck, so the minima are
//! smoothed, less and less as the passes go on. This is coordinate ascent on the dual of a linear
//! programme, and needs no solver.
//!
//! No proof rests on any of this. The prices are rounded to integers that add up exactly, and any
//! such prices give a true bound. There are no library functions, so all machines find the same.

use super::diagram::soft_min;
use super::sum::{Factors, Prices, Seat};
use crate::Result;
use crate::base::Context;

/// The smoothing at first and at last, in units of the largest score and of a typical one. For the
/// turns of 10 × 10, to stop at 0.1 makes half as many states again, and to go on saves nothing.
const FIRST_BLUR: f64 = 2.0;
const LAST_BLUR: f64 = 0.004;
/// The passes over all edges, forth and back, between one halving of the blur and the next. Five
/// times as many give no better bound for the turns of 10 × 10.
const PASSES: usize = 40;
/// A factor that must have an edge, or cannot, is taken to be this reluctant, in largest scores.
const MOST_RELUCTANCE: f64 = 30.0;
/// Where no set exists the prices may grow without end. They are rounded to at most so many largest
/// scores, at which no sum of them overflows.
const MOST_PRICE: f64 = 256.0;

fn largest_score(factors: &Factors) -> i64 {
    factors.scores().map(i64::abs).fold(1, i64::max)
}

/// How many times finer than the scores the rounded prices are.
pub(super) fn unit(factors: &Factors) -> i64 {
    /// The largest score is divided into about so many parts, so that rounding costs the bound little.
    const PARTS: i64 = 1 << 20;
    (PARTS / largest_score(factors)).max(1)
}

/// Whole prices that add up to `unit` times the score of each edge.
pub(super) fn rounded(factors: &Factors, prices: &Prices<f64>, unit: i64) -> Prices<i64> {
    let most = MOST_PRICE * largest_score(factors) as f64;
    let mut whole = factors.uniform(0);
    for (time, seats) in factors.seats.iter().enumerate() {
        let mut rest = unit * factors.score(time);
        for &Seat { factor, level } in &seats[1..] {
            whole[factor][level] = (prices[factor][level].clamp(-most, most) * unit as f64) as i64;
            rest -= whole[factor][level];
        }
        whole[seats[0].factor][seats[0].level] = rest;
    }
    whole
}

pub(super) fn evened(factors: &Factors, context: &Context) -> Result<Prices<f64>> {
    let mut prices = factors.uniform(0.0);
    for (time, seats) in factors.seats.iter().enumerate() {
        for seat in seats {
            prices[seat.factor][seat.level] = factors.score(time) as f64 / seats.len() as f64;
        }
    }
    let mut marginals =
        Marginals::new(factors, &prices, FIRST_BLUR * largest_score(factors) as f64);
    let last_blur = LAST_BLUR * factors.typical_score() as f64;
    let times = 0..factors.order.len();
    while marginals.blur >= last_blur {
        for _ in 0..PASSES {
            context.proceed()?;
            for time in times.clone().rev() {
                marginals.even_out(time);
                marginals.retreat(time);
            }
            for time in times.clone() {
                marginals.even_out(time);
                marginals.advance(time);
            }
        }
        marginals.blur /= 2.0;
    }
    for (time, seats) in factors.seats.iter().enumerate() {
        for (seat, place) in seats.iter().zip(factors.seats.places(time)) {
            prices[seat.factor][seat.level] = marginals.levels[place].price;
        }
    }
    Ok(prices)
}

/// The cost of what is not allowed. It is finite, so that it can be subtracted.
const NEVER: f64 = 1e100;

/// An arc between nodes that are numbered through all the diagrams.
struct Link {
    from: usize,
    to: usize,
    takes: bool,
    cost: f64,
}

/// One level of one diagram.
struct Level {
    price: f64,
    links: Vec<Link>,
    /// Its nodes, and those of the next level.
    nodes: std::ops::Range<usize>,
    next_nodes: std::ops::Range<usize>,
}

/// The prices, with the least cost of the way to each node and of the way on from it.
struct Marginals<'f> {
    factors: &'f Factors<'f>,
    /// One for each seat.
    levels: Vec<Level>,
    behind: Vec<f64>,
    ahead: Vec<f64>,
    blur: f64,
    most_reluctance: f64,
    reluctances: Vec<f64>,
}

impl<'f> Marginals<'f> {
    /// It knows the ways to each node, and is ready to go back from the last edge.
    fn new(factors: &'f Factors<'f>, prices: &Prices<f64>, blur: f64) -> Self {
        let mut nodes = 0;
        let mut ranges = Vec::new();
        for factor in &factors.all {
            let widths = factor.diagram.levels.iter().map(Vec::len).chain([1]);
            ranges.push(Vec::from_iter(widths.map(|width| {
                nodes += width;
                nodes - width..nodes
            })));
        }
        let mut levels = Vec::new();
        for seats in factors.seats.iter() {
            for &Seat { factor, level } in seats {
                let nodes = ranges[factor][level].clone();
                let next_nodes = ranges[factor][level + 1].clone();
                let mut links = Vec::new();
                for (from, node) in nodes.clone().zip(&factors.all[factor].diagram.levels[level]) {
                    for (takes, arc) in [false, true].into_iter().zip(node) {
                        let Some(arc) = arc else { continue };
                        let to = next_nodes.start + usize::from(arc.to);
                        links.push(Link { from, to, takes, cost: arc.cost as f64 });
                    }
                }
                levels.push(Level { price: prices[factor][level], links, nodes, next_nodes });
            }
        }
        let mut marginals = Self {
            factors,
            levels,
            behind: vec![0.0; nodes],
            ahead: vec![0.0; nodes],
            blur,
            most_reluctance: MOST_RELUCTANCE * largest_score(factors) as f64,
            reluctances: Vec::new(),
        };
        for time in 0..factors.order.len() {
            marginals.advance(time);
        }
        marginals
    }

    fn reluctance(&self, place: usize) -> f64 {
        let Level { price, links, .. } = &self.levels[place];
        let mut least = [NEVER; 2];
        for link in links {
            let least = &mut least[usize::from(link.takes)];
            let through = self.behind[link.from] + link.cost + self.ahead[link.to];
            *least = soft_min(*least, through, self.blur);
        }
        (least[1] - least[0] + price).clamp(-self.most_reluctance, self.most_reluctance)
    }

    /// Shifts the prices of an edge until its factors are equally reluctant.
    fn even_out(&mut self, time: usize) {
        let places = self.factors.seats.places(time);
        self.reluctances.clear();
        for place in places.clone() {
            self.reluctances.push(self.reluctance(place));
        }
        let mean = self.reluctances.iter().sum::<f64>() / places.len() as f64;
        for (level, reluctance) in self.levels[places].iter_mut().zip(&self.reluctances) {
            level.price += mean - reluctance;
        }
    }

    /// Finds the cost of the ways to the nodes just after an edge.
    fn advance(&mut self, time: usize) {
        for level in &self.levels[self.factors.seats.places(time)] {
            self.behind[level.next_nodes.clone()].fill(NEVER);
            for link in &level.links {
                let price = if link.takes { level.price } else { 0.0 };
                let cost = self.behind[link.from] + link.cost + price;
                self.behind[link.to] = soft_min(self.behind[link.to], cost, self.blur);
            }
        }
    }

    /// Finds the cost of the ways on from the nodes just before an edge.
    fn retreat(&mut self, time: usize) {
        for level in &self.levels[self.factors.seats.places(time)] {
            self.ahead[level.nodes.clone()].fill(NEVER);
            for link in &level.links {
                let price = if link.takes { level.price } else { 0.0 };
                let cost = link.cost + price + self.ahead[link.to];
                self.ahead[link.from] = soft_min(self.ahead[link.from], cost, self.blur);
            }
        }
    }
}
