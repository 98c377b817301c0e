//! What each edge does to the labels, the score and the excess of a state.
//!
//! A state has two sums. States that differ in their *score* stay apart, and of those that differ
//! only in their *excess* the least is kept. So a distribution charges everything to the score, and
//! a search for the least charges it to the excess. With a [`Mirror`], the late factors are charged
//! to the score, which keeps the early ones' excess by itself. From the middle on, the two are added.

use super::diagram::{Arc, Diagram, Node};
use super::key::{LongLabelled, WideLabelled};
use super::mirror::Mirror;
use super::prices;
use super::sum::{Factors, Prices, Seat};
use crate::base::{Context, Lists};
use crate::method::sparse::key::Key;
use crate::method::sparse::schedule::{EdgeStep, Subset, Subsets};
use crate::{Error, Result};
use num_integer::Integer;
use std::cell::LazyCell;
use std::collections::BTreeMap;

/// Added to a subset, it says that the whole set is to be replaced by its mirror image.
pub(crate) const MIRRORED: Subset = Subsets::BITS as Subset;

/// Where a factor's label lies in a key.
#[derive(Clone, Copy, Default)]
struct Field {
    word: usize,
    shift: u32,
    mask: u64,
}

impl Field {
    /// The first field for so many labels that is not `taken`.
    fn claim(taken: &mut Vec<u64>, labels: usize) -> Self {
        let mask = labels.next_power_of_two() as u64 - 1;
        let shifts = 0..=mask.leading_zeros().min(u64::BITS - 1);
        let is_free =
            |field: &Self| taken.get(field.word).is_none_or(|word| word & field.bits() == 0);
        let mut fields =
            (0..).flat_map(|word| shifts.clone().map(move |shift| Self { word, shift, mask }));
        let field = fields.find(is_free).expect("a new word is free");
        taken.resize(taken.len().max(field.word + 1), 0);
        taken[field.word] |= field.bits();
        field
    }

    fn bits(self) -> u64 {
        self.mask << self.shift
    }

    #[inline(always)]
    fn get(self, labels: &[u64]) -> usize {
        (labels[self.word % labels.len()] >> self.shift & self.mask) as usize
    }
}

/// What one choice for an edge does to a state that has some label.
#[derive(Clone, Copy, Default)]
struct Charge {
    /// The bits of the label's word that change.
    flip: u64,
    score: i64,
    excess: i64,
    is_allowed: bool,
}

/// One factor's part in one edge.
#[derive(Clone, Copy, Default)]
struct Reading {
    field: Field,
    /// The lists with a charge for each label, if the edge is left out and if it is taken.
    lists: [usize; 2],
}

/// What a complete state has yet to pay, or to get back, when a readout leaves factors unfinished.
#[derive(Default)]
struct Reckoning {
    /// The sum of the least scores of the factors that have begun.
    least: i64,
    /// For each unfinished factor and label, the cost of taking no more edges.
    unfinished: Vec<(Field, Vec<Option<i64>>)>,
}

struct Halving {
    /// The image of each of the problem's edges.
    images: Vec<usize>,
    middle: usize,
}

pub(crate) struct Charges {
    /// The readings of the edge at each time.
    readings: Lists<Reading>,
    charges: Lists<Charge>,
    /// By the number of edges before a readout.
    reckonings: BTreeMap<usize, Reckoning>,
    /// What a score of 1 is in the sums.
    unit: i64,
    /// The lower bound, in those units.
    least: i64,
    /// The most that a state may have in its two sums.
    room: i64,
    halving: Option<Halving>,
    /// The excess of the sets that a walk goes back from.
    last_excess: i64,
    keeps_all: bool,
    /// If only so many of the cheapest states are kept after each stage.
    pub beam: Option<usize>,
    /// The words that the labels need.
    words: usize,
}

impl Charges {
    /// Those of a sweep with no bound. It keeps every score, or only the least.
    pub fn unbounded(factors: &Factors, keeps_all: bool) -> Result<Self> {
        let prices = prices::rounded(factors, &factors.uniform(0.0), 1);
        Self::new(factors, &prices, 1, 0.0, None, keeps_all)
    }

    /// Those of a sweep for the least score, with as high a bound as can be found, and those of a beam.
    ///
    /// A beam's are blurred by one typical score, so that of two states that are about as cheap it
    /// prefers the one with more ways on. Otherwise most of its states would come to a dead end.
    pub fn bounded(factors: &Factors, context: &Context) -> Result<(Self, Self)> {
        let unit = prices::unit(factors);
        let prices = prices::rounded(factors, &prices::evened(factors, context)?, unit);
        let blur = (unit * factors.typical_score()) as f64;
        let of_a_beam = Self::new(factors, &prices, unit, blur, None, false)?;
        let mirror = Mirror::of(factors);
        let (prices, unit) = match &mirror {
            Some(mirror) => (mirror.doubled(factors, &prices), 2 * unit),
            None => (prices, unit),
        };
        Ok((Self::new(factors, &prices, unit, 0.0, mirror, false)?, of_a_beam))
    }

    /// The prices and the blur are in 1/`unit` of a score.
    fn new(
        factors: &Factors,
        prices: &Prices<i64>,
        unit: i64,
        blur: f64,
        mirror: Option<Mirror>,
        keeps_all: bool,
    ) -> Result<Self> {
        let priced = factors.all.iter().zip(prices);
        let diagrams = Vec::from_iter(
            priced.map(|(factor, prices)| factor.diagram.priced(unit, prices, blur)),
        );
        // The sums count in halves, since half of a factor may be early.
        let halves_of_excess = |factor: usize| match &mirror {
            Some(mirror) => mirror.early_halves(factors, factor),
            None if keeps_all => 0,
            None => 2,
        };
        let mut readings = Lists::default();
        let mut charges = Lists::default();
        let mut fields = vec![Field::default(); diagrams.len()];
        let mut taken = Vec::new();
        for seats in factors.seats.iter() {
            let mut read = |&Seat { factor, level }: &Seat| {
                let Diagram { levels, .. } = &diagrams[factor];
                if level == 0 {
                    fields[factor] = Field::claim(&mut taken, diagrams[factor].width());
                }
                let field = fields[factor];
                if level + 1 == levels.len() {
                    taken[field.word] &= !field.bits();
                }
                let halves = halves_of_excess(factor);
                let lists = [0, 1].map(|takes| {
                    charges.push(listed(&levels[level], takes, field, halves));
                    charges.len() - 1
                });
                Reading { field, lists }
            };
            readings.push(seats.iter().map(&mut read));
        }
        if taken.len() > WideLabelled::WORDS {
            return Err(Error::Limit(
                "a state would have to remember too many moves for this statistic; ask for a \
                 narrower board, or a piece with shorter moves"
                    .into(),
            ));
        }
        let halving = mirror.map(|mirror| {
            let middle = mirror.middle(factors);
            let mut images = vec![0; factors.order.len()];
            for (&edge, time) in factors.order.iter().zip(mirror.times) {
                images[edge] = factors.order[time];
            }
            Halving { images, middle }
        });
        Ok(Self {
            readings,
            charges,
            reckonings: reckonings(factors, &diagrams, &fields),
            unit: 2 * unit,
            least: 2 * diagrams.iter().map(|diagram| diagram.least).sum::<i64>(),
            room: i64::MAX,
            halving,
            last_excess: 0,
            keeps_all,
            beam: None,
            words: taken.len(),
        })
    }

    /// Whether the labels fit in the shorter key.
    pub fn are_short(&self) -> bool {
        self.words <= LongLabelled::WORDS
    }

    /// No set scores less than this.
    pub fn bound(&self) -> i64 {
        Integer::div_ceil(&self.least, &self.unit)
    }

    /// Keeps only the states that may lead to a set with at most this score, or only a `beam` of them.
    pub fn aim_at(&mut self, score: i64, beam: Option<usize>) {
        self.room = score * self.unit - self.least;
        self.beam = beam;
    }

    /// Whether a count is right only if its score is the very one that was aimed at.
    pub fn is_halved(&self) -> bool {
        self.halving.is_some()
    }

    /// Says which score the sets have that a walk goes back from.
    pub fn end_at(&mut self, score: i64) {
        self.last_excess = score * self.unit - self.least;
    }

    /// The complete state of those sets.
    pub fn at_the_end<K: Key>(&self, mut complete: K) -> K {
        if let Some(tab) = complete.tab() {
            *tab.excess = self.last_excess;
        }
        complete
    }

    /// The image of an edge of the problem, for a set that is [`MIRRORED`].
    pub fn image(&self, edge: usize) -> usize {
        self.halving.as_ref().map_or(edge, |halving| halving.images[edge])
    }

    /// Some subsets of a step, one bit each. In the middle each has a [`MIRRORED`] twin too.
    pub fn with_twins(&self, step: &EdgeStep, subsets: u64) -> u64 {
        let is_middle =
            self.is_early(step.first) && !self.is_early(step.first + step.edges().len());
        if is_middle { subsets | subsets << MIRRORED } else { subsets }
    }

    /// Whether the excess is still held to half of the room at this time.
    fn is_early(&self, time: usize) -> bool {
        self.halving.as_ref().is_some_and(|halving| time <= halving.middle)
    }

    /// Charges each state for a subset of a step, and withdraws what is no longer `allowed`.
    #[inline(always)]
    pub fn charge<K: Key>(
        &self,
        step: &EdgeStep,
        subset: Subset,
        keys: &mut [K],
        allowed: &mut [bool],
    ) {
        for edge in 0..step.edges().len() {
            for &Reading { field, lists } in self.readings.get(step.first + edge) {
                let charges = self.charges.get(lists[usize::from(subset >> edge & 1)]);
                for (key, allowed) in keys.iter_mut().zip(&mut *allowed) {
                    let Some(tab) = key.tab() else { return };
                    let charge = charges[field.get(tab.labels)];
                    tab.labels[field.word % tab.labels.len()] ^= charge.flip;
                    *tab.score += charge.score;
                    *tab.excess += charge.excess;
                    *allowed &= charge.is_allowed;
                }
            }
        }
        if self.keeps_all {
            return;
        }
        // Only a set with less than half stands for its image.
        let is_twin = i64::from(subset & MIRRORED != 0);
        let is_early = self.is_early(step.first);
        let room_for_excess = if is_early { (self.room - is_twin) >> 1 } else { self.room };
        let stays_early = self.is_early(step.first + step.edges().len());
        for (key, allowed) in keys.iter_mut().zip(allowed) {
            let Some(tab) = key.tab() else { return };
            *allowed &= (*tab.excess <= room_for_excess) & (*tab.score + *tab.excess <= self.room);
            if !stays_early {
                *tab.excess += std::mem::take(tab.score);
            }
        }
    }

    /// The score of the sets of a complete state, at the readout after so many edges.
    pub fn score<K: Key>(&self, mut complete: K, edges: usize) -> Option<i64> {
        let Reckoning { least, unfinished } = &self.reckonings[&edges];
        let tab = complete.tab()?;
        let mut halves = 2 * least + *tab.score + *tab.excess;
        for (field, costs) in unfinished {
            halves += 2 * costs[field.get(tab.labels)]?;
        }
        Some(halves / self.unit)
    }
}

/// The charge for each label of a level, if its edge `takes` part. So many `halves` of a cost go to
/// the excess, and the others to the score.
fn listed(nodes: &[Node], takes: usize, field: Field, halves: i64) -> Vec<Charge> {
    // A state that is not allowed gets label 0 for the rest of its step, so every level has that.
    let arcs = nodes.iter().map(|node| node[takes]).chain(nodes.is_empty().then_some(None));
    let charge = |(label, arc): (u64, Option<Arc>)| {
        let Arc { to, cost } = arc.unwrap_or_default();
        let flip = (label ^ u64::from(to)) << field.shift;
        Charge {
            flip,
            score: (2 - halves) * cost,
            excess: halves * cost,
            is_allowed: arc.is_some(),
        }
    };
    (0..).zip(arcs).map(charge).collect()
}

fn reckonings(
    factors: &Factors,
    diagrams: &[Diagram],
    fields: &[Field],
) -> BTreeMap<usize, Reckoning> {
    let Factors { problem, order, .. } = factors;
    let edges_within =
        |&cells: &usize| order.partition_point(|&edge| problem.last_cell(edge) < cells);
    let fences = problem.readouts.iter().map(edges_within);
    let mut reckonings = BTreeMap::from_iter(fences.map(|edges| (edges, Reckoning::default())));
    for ((factor, diagram), &field) in factors.all.iter().zip(diagrams).zip(fields) {
        let Some(first) = factor.times.first() else { continue };
        let costs = LazyCell::new(|| diagram.costs_of_stopping());
        for (turn, (edges, reckoning)) in reckonings.range_mut(first + 1..).enumerate() {
            if turn == 0 {
                reckoning.least += diagram.least;
            }
            let level = factor.times.partition_point(|time| time < edges);
            if level == factor.times.len() {
                break;
            }
            reckoning.unfinished.push((field, costs[level].clone()));
        }
    }
    // So far each has only the factors that began since the readout before it.
    let mut sum = 0;
    for reckoning in reckonings.values_mut() {
        sum += reckoning.least;
        reckoning.least = sum;
    }
    reckonings
}
