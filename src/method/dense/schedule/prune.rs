//! Pruning near the far edge: dropping patterns that the remaining cells cannot complete.
//!
//! A pattern can be completed only if the remaining edges can supply its missing degrees. Each
//! [bottleneck](crate::graph::flow) that prevents this is a linear inequality that holds for
//! every completable pattern. We find the inequalities that matter by trying random patterns, and test
//! each block against those. Chance decides how much is pruned, never whether the count is right,
//! and no table of all patterns is needed.

use super::stages::Schedule;
use crate::graph::flow::Network;
use crate::method::dense::state::frontier::{PatternCensus, PerBlockSize};
use crate::method::dense::state::pattern::Pattern;
use rand::SeedableRng;

/// The most inequalities toward one readout. Their sums are a byte each, and fill a line of cache.
const MOST_TESTED: usize = 64;
/// They are the best of up to so many.
const MOST_FOUND: usize = 4 * MOST_TESTED;
/// Pruning begins when the remaining cells are this many times the frontier.
const HORIZON: usize = 3;
/// Nor does it begin before those and the frontier are this few.
const MOST_VERTICES: usize = 128;
/// A sieve has to drop more than one sample in so many.
const LEAST_DROPPED: usize = 50;
/// The samples grow with the root of the state, so that they cost little beside the stage.
const SAMPLES_DIVISOR: f64 = 20.0;
const LEAST_SAMPLES: f64 = 100.0;
const MOST_SAMPLES: f64 = 1500.0;

/// What becomes of the admitted blocks after a stage near an edge of the board. Near the start many
/// have not been reached, and near the end many are pruned.
pub(crate) struct Thinning {
    pub sieve: Sieve,
    /// A forecast of the share of each size of block that is left.
    pub surviving: PerBlockSize,
}

impl Thinning {
    pub fn applies(schedule: &Schedule, stage: usize, prune: bool) -> bool {
        // Where cells may be skipped, no degree is missing.
        let is_near = near_start(schedule, stage) || prune && near_end(schedule, stage);
        is_near && !schedule.shape(stage).skips
    }

    /// Drops the patterns that fall short of the `least` degree in one of so many slots.
    pub fn to_least_degrees(least: Pattern, slots: usize) -> Self {
        let at_least = |slot: usize| Inequality {
            plus: Pattern::default(),
            minus: Pattern::mask([slot]),
            bound: -i32::from(least.degree(slot)),
        };
        let inequalities = Vec::from_iter((0..slots).map(at_least));
        let sieve = (least.degrees() > 0).then(|| Inequalities::new(&inequalities, slots));
        Self { sieve: Sieve(Vec::from_iter(sieve)), surviving: [1.0; _] }
    }

    /// After a stage that admits so many `counts`. Its random patterns depend on the stage alone.
    pub fn new(
        schedule: &Schedule,
        stage: usize,
        counts: f64,
        matchings: bool,
        prune: bool,
    ) -> Self {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(stage as u64);
        let samples = (counts.sqrt() / SAMPLES_DIVISOR).clamp(LEAST_SAMPLES, MOST_SAMPLES) as usize;
        let census = PatternCensus::new(&schedule.shape(stage).after);
        let mut sieve = Sieve::default();
        if prune && near_end(schedule, stage) {
            sieve = Sieve::new(schedule, stage, &census.draw(samples, matchings, &mut random));
        }
        let by_pairs = |patterns: &[Pattern]| {
            let mut blocks = PerBlockSize::default();
            for pattern in patterns {
                blocks[pattern.ends() / 2] += 1.0;
            }
            blocks
        };
        // The sieve was fitted to its own samples, so it is judged on others.
        let mut patterns = census.draw(samples, matchings, &mut random);
        let drawn = by_pairs(&patterns);
        patterns.retain(|&pattern| sieve.keeps(pattern));
        retain_reachable(schedule, stage, &mut patterns);
        let left = by_pairs(&patterns);
        // A tenth of a sample keeps this above 0. A size that was seldom drawn takes after it.
        let overall = (patterns.len() as f64 + 0.1) / (samples as f64 + 0.1);
        let surviving = std::array::from_fn(|pairs| (left[pairs] + overall) / (drawn[pairs] + 1.0));
        Self { sieve, surviving }
    }
}

/// A completable pattern has degrees(`plus`) − degrees(`minus`) ≤ `bound`.
#[derive(Clone, Copy)]
struct Inequality {
    plus: Pattern,
    minus: Pattern,
    bound: i32,
}

impl Inequality {
    fn left_side(&self, pattern: Pattern) -> i32 {
        (pattern & self.plus).degrees() as i32 - (pattern & self.minus).degrees() as i32
    }

    fn drops(&self, pattern: Pattern) -> bool {
        self.left_side(pattern) > self.bound
    }
}

/// The inequalities toward one readout, to be tested side by side.
struct Inequalities {
    bounds: [i8; MOST_TESTED],
    /// What each value of each byte of a pattern adds to their left sides.
    bytes: Vec<[[i8; MOST_TESTED]; 256]>,
}

impl Inequalities {
    fn new(inequalities: &[Inequality], slots: usize) -> Self {
        let mut bounds = [0; MOST_TESTED];
        let mut bytes = vec![[[0; MOST_TESTED]; 256]; slots.div_ceil(4)];
        for (i, inequality) in inequalities.iter().enumerate() {
            // A left side is at most twice the slots, which fits.
            bounds[i] = inequality.bound.clamp(i8::MIN.into(), i8::MAX.into()) as i8;
            for (place, table) in bytes.iter_mut().enumerate() {
                for (byte, parts) in (0..).zip(table) {
                    parts[i] = inequality.left_side(Pattern(byte << (8 * place))) as i8;
                }
            }
        }
        Self { bounds, bytes }
    }

    #[inline]
    fn hold(&self, pattern: Pattern) -> bool {
        let mut sums = [0i8; MOST_TESTED];
        for (table, byte) in self.bytes.iter().zip(pattern.0.to_le_bytes()) {
            for (sum, &part) in sums.iter_mut().zip(&table[usize::from(byte)]) {
                *sum = sum.wrapping_add(part);
            }
        }
        sums.iter().zip(&self.bounds).fold(true, |all, (sum, bound)| all & (sum <= bound))
    }
}

/// Keeps a pattern that may still serve some readout.
#[derive(Default)]
pub(crate) struct Sieve(Vec<Inequalities>);

impl Sieve {
    /// It keeps everything.
    pub const NONE: &Self = &Self(Vec::new());

    /// The sieve after a stage, made to drop as many of `samples` as it soundly can.
    fn new(schedule: &Schedule, stage: usize, samples: &[Pattern]) -> Self {
        let done = schedule.stages[stage].cells.end;
        let readouts = schedule.adjacency.problem.readouts.iter().rev();
        let mut sieve = Vec::new();
        // A pattern that passes toward a far readout need not be tested toward the nearer ones.
        let mut dropped = samples.to_vec();
        for &readout in readouts.take_while(|&&readout| readout >= done) {
            let found = inequalities_toward(schedule, stage, readout, &dropped);
            let inequalities = Inequalities::new(&found, schedule.frontier_after(stage).len());
            dropped.retain(|&pattern| !inequalities.hold(pattern));
            if dropped.len() * LEAST_DROPPED <= samples.len() {
                return Self::default();
            }
            sieve.push(inequalities);
        }
        Self(sieve)
    }

    pub fn prunes(&self) -> bool {
        !self.0.is_empty()
    }

    #[inline]
    pub fn keeps(&self, pattern: Pattern) -> bool {
        self.0.is_empty() || self.0.iter().any(|inequalities| inequalities.hold(pattern))
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(|inequalities| size_of_val(&*inequalities.bytes)).sum()
    }
}

/// Whether the last readout is near enough to prune after this stage.
pub(crate) fn near_end(schedule: &Schedule, stage: usize) -> bool {
    schedule.order.len() - schedule.stages[stage].cells.end <= horizon(schedule, stage)
}

fn near_start(schedule: &Schedule, stage: usize) -> bool {
    schedule.stages[stage].cells.end <= horizon(schedule, stage)
}

fn horizon(schedule: &Schedule, stage: usize) -> usize {
    let frontier = schedule.frontier_after(stage).len();
    (HORIZON * frontier).min(MOST_VERTICES - frontier)
}

/// The network on a `frontier`, whose slots come first, and some `cells`. It has the edges at those
/// cells and some more `edges`, as far as both their ends are in it and are `usable`.
fn network(
    schedule: &Schedule,
    frontier: &[u32],
    cells: &[u32],
    mut edges: Vec<usize>,
    usable: &dyn Fn(usize) -> bool,
) -> Network {
    let mut vertices = frontier.to_vec();
    for &cell in cells {
        vertices.extend((!frontier.contains(&cell)).then_some(cell));
        edges.extend(schedule.adjacency.edges_at(cell as usize).map(|(edge, _)| edge));
    }
    edges.sort_unstable();
    edges.dedup();
    let place = |vertex: usize| {
        vertices.iter().position(|&other| other as usize == vertex).filter(|_| usable(vertex))
    };
    let edges = edges.into_iter().map(|edge| schedule.adjacency.problem.edges[edge]);
    let edges = edges.filter_map(|edge| place(edge.u).zip(place(edge.v)));
    Network::new(vertices.len(), edges, 2, 0..frontier.len())
}

/// Inequalities that every pattern keeps if it can be completed at a readout, the most useful first.
fn inequalities_toward(
    schedule: &Schedule,
    stage: usize,
    readout: usize,
    samples: &[Pattern],
) -> Vec<Inequality> {
    let frontier = schedule.frontier_after(stage);
    let inside = |vertex: usize| vertex < readout || vertex == schedule.order.len();
    let remaining = &schedule.order[schedule.stages[stage].cells.end..readout];
    let mut network = network(schedule, frontier, remaining, Vec::new(), &inside);
    let slots = |set: &[usize]| Pattern::mask(set.iter().copied().filter(|&v| v < frontier.len()));
    // A cell beyond the readout must be bare. It has no edges here and needs none.
    let beyond =
        Pattern::mask((0..frontier.len()).filter(|&slot| !inside(frontier[slot] as usize)));
    let mut found = vec![Inequality { plus: beyond, minus: Pattern::default(), bound: 0 }];
    for &pattern in samples {
        if found.len() == MOST_FOUND || found.iter().any(|inequality| inequality.drops(pattern)) {
            continue;
        }
        let needs = |slot| 2u8.saturating_sub((pattern | beyond).degree(slot));
        // What the senders need must reach the receivers or escape, and each needs 2 less its degree.
        if let Some(neck) = network.bottleneck(needs) {
            let surplus = neck.senders.len() as i32 - neck.receivers.len() as i32;
            let bound = neck.escapes as i32 - 2 * surplus;
            found.push(Inequality {
                plus: slots(&neck.receivers),
                minus: slots(&neck.senders),
                bound,
            });
        }
    }
    let kept_by = |it: &Inequality| samples.iter().filter(|&&pattern| !it.drops(pattern)).count();
    let mut ranking = Vec::from_iter(found.iter().map(kept_by).zip(0..found.len()));
    ranking.sort_unstable();
    ranking.iter().take(MOST_TESTED).map(|&(_, index)| found[index]).collect()
}

/// Drops the samples that the finished cells cannot have produced, if those are still few.
fn retain_reachable(schedule: &Schedule, stage: usize, samples: &mut Vec<Pattern>) {
    if near_start(schedule, stage) {
        let finished = &schedule.order[..schedule.stages[stage].cells.end];
        let inner = schedule.stages[..=stage].iter().flat_map(|stage| &stage.inner);
        let inner = inner.map(|inner| inner.edge).collect();
        let mut network =
            network(schedule, schedule.frontier_after(stage), finished, inner, &|_| true);
        samples.retain(|pattern| network.allows(|slot| pattern.degree(slot)));
    }
}
