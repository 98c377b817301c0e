//! Dynamic programming over sets of vertices (Bellman; Held and Karp).
//!
//! Each cycle is rooted at its highest vertex r. For a set S of vertices below r and a vertex v in
//! S, `paths[S][v]` counts the ways to leave r, visit all of S and stop at v. For covers, the path
//! may leave out a part of S that earlier cycles have covered. An edge from v back to r closes the
//! cycle. The sets are taken in order of size, and only two sizes are held at a time.
//!
//! The recurrence knows nothing of forced or odd edges. It sums the products of edge weights, and
//! signs do the rest: inclusion and exclusion over the forced edges left out, and the difference
//! between weights 1 and −1 on the odd edges.
//!
//! The paths have a direction anyway, so a split digraph is joined again, which halves its vertices.

use super::{BoxedSetup, Emit, Mode, Setup};
use crate::base::{Budget, Context, members};
use crate::problem::{Lengths, Problem, Structure};
use crate::{Error, Estimate, Method, Progress, Report, Result};
use num_bigint::BigUint;
use num_traits::{PrimInt, Signed};
use std::borrow::Cow;

/// A set fits 32 bits with room for a carry, and this many vertices already take tens of gigabytes.
const MAX_VERTICES: usize = 30;
/// Each forced edge doubles the work.
const MAX_FORCED: usize = 16;

/// What it costs to start, to fill in one entry, and to follow one edge into that entry.
const START_SECONDS: f64 = 1e-6;
const ENTRY_SECONDS: f64 = 8e-9;
const EDGE_SECONDS: f64 = 3e-9;

/// The sets that a thread takes at a time. A size with no more sets than this needs no threads.
const BATCH: usize = 1 << 13;

/// A set of vertices, one bit each.
type Set = u32;

/// The next larger number with as many bits (Gosper).
fn next_of_its_size(set: Set) -> Set {
    let carried = set + (1 << set.trailing_zeros());
    carried | (set ^ carried) >> (set.trailing_zeros() + 2)
}

trait SignedWord: PrimInt + Signed + From<i32> + Into<i128> + Send + Sync {}
impl SignedWord for i64 {}
impl SignedWord for i128 {}

/// The edges between each two vertices.
struct EdgeWeights {
    /// The sum of their weights, and the sum of the squares: `pairs[v][u]` leads from u to v.
    pairs: Vec<[(i32, i32); Set::BITS as usize]>,
    neighbours: Vec<Set>,
    /// Whether they are arcs.
    directed: bool,
}

impl EdgeWeights {
    /// Leaves out the forced edges whose numbers are in `absent`, and gives odd edges a weight. Arcs
    /// come with whether each of them `descends`.
    fn new(problem: &Problem, descends: Option<&[bool]>, mut absent: u32, odd: i32) -> Self {
        let vertices = problem.vertices();
        let mut pairs = vec![[(0, 0); Set::BITS as usize]; vertices];
        let mut neighbours = vec![0; vertices];
        for (at, edge) in problem.edges.iter().enumerate() {
            let present = !edge.forced || absent & 1 == 0;
            absent >>= u32::from(edge.forced);
            let leads =
                |&(to, from): &_| present && descends.is_none_or(|it| it[at] == (to < from));
            for (u, v) in [(edge.u, edge.v), (edge.v, edge.u)].into_iter().filter(leads) {
                pairs[u][v].0 += if edge.odd { odd } else { 1 };
                pairs[u][v].1 += 1;
                neighbours[u] |= 1 << v;
            }
        }
        Self { pairs, neighbours, directed: descends.is_some() }
    }
}

/// The paths from one root, for the sets of one size.
struct Level<'a, N> {
    weights: &'a EdgeWeights,
    root: usize,
    /// The counts for the sets of one vertex fewer: a row for each set, an entry for each member.
    shorter: &'a [N],
    /// Each such set's row.
    rows: &'a [u32],
    /// The covers of each set. If only one cycle is wanted, just the 1 for the empty set.
    covers: &'a [N],
}

impl<N: SignedWord> Level<'_, N> {
    fn covers(&self, set: Set) -> N {
        self.covers.get(set as usize).copied().unwrap_or_else(N::zero)
    }

    /// Fills in the rows of some sets.
    fn extend(&self, sets: &[Set], paths: &mut [N]) {
        let size = sets[0].count_ones() as usize;
        for (&set, row) in sets.iter().zip(paths.chunks_exact_mut(size)) {
            for (v, count) in members(set).zip(row) {
                let rest = set ^ 1 << v;
                let pairs = &self.weights.pairs[v];
                let shorter = &self.shorter[self.rows[rest as usize] as usize * (size - 1)..];
                *count = self.covers(rest) * pairs[self.root].0.into();
                for u in members(rest & self.weights.neighbours[v]) {
                    let place = (rest & ((1 << u) - 1)).count_ones() as usize;
                    *count = *count + shorter[place] * pairs[u].0.into();
                }
            }
        }
    }

    /// The ways to close the paths of one set.
    fn close(&self, set: Set, row: &[N], directed: bool) -> N {
        let mut walks = N::zero();
        let mut retraced = N::zero();
        for (v, &count) in members(set).zip(row) {
            let (sum, squares) = self.weights.pairs[self.root][v];
            walks = walks + count * sum.into();
            retraced = retraced + self.covers(set ^ 1 << v) * squares.into();
        }
        // Undirected, an edge is not crossed twice, and each cycle was walked both ways.
        if directed { walks } else { (walks - retraced) / 2.into() }
    }
}

fn is_cover(structure: Structure) -> bool {
    matches!(structure, Structure::Covers | Structure::DirectedCovers)
}

/// The sum, over the structures, of the product of their edges' weights.
fn total<N: SignedWord>(
    problem: &Problem,
    weights: &EdgeWeights,
    context: &Context,
    advance: &mut dyn FnMut(usize),
) -> Result<i128> {
    let vertices = problem.vertices();
    let structure = problem.structure;
    let mut covers = vec![N::zero(); if is_cover(structure) { 1 << vertices } else { 1 }];
    covers[0] = N::one();
    let (first_root, lengths) = match structure {
        Structure::Tour | Structure::OddTour => {
            (vertices.saturating_sub(1), Some(Lengths::exactly(vertices)))
        }
        Structure::Cycle(lengths) => (if problem.apex { problem.cells } else { 0 }, lengths),
        _ => (0, None),
    };
    let mut sum = 0;
    let directed = weights.directed || structure == Structure::DirectedCovers;
    let mut rows = vec![0; 1 << vertices.saturating_sub(1)];
    let mut sets = Vec::new();
    let mut shorter = Vec::new();
    for root in first_root..vertices {
        for size in 1..=root.min(lengths.map_or(root, |lengths| lengths.most.saturating_sub(1))) {
            let all = std::iter::successors(Some((1 << size) - 1), |&s| Some(next_of_its_size(s)));
            sets.clear();
            sets.extend(all.take_while(|&set| set < 1 << root));
            let mut paths = vec![N::zero(); sets.len() * size];
            let (below, with_root) =
                covers.split_at_mut(if is_cover(structure) { 1 << root } else { 1 });
            let level = Level { weights, root, shorter: &shorter, rows: &rows, covers: below };
            if sets.len() <= BATCH {
                level.extend(&sets, &mut paths);
            } else {
                let batches = sets.chunks(BATCH).zip(paths.chunks_mut(BATCH * size));
                let extend = |(sets, paths)| context.proceed().map(|()| level.extend(sets, paths));
                context.map_in_parallel(batches, extend)?.into_iter().collect::<Result<()>>()?;
            }
            let is_one_cell = weights.directed && problem.apex && size == 1;
            let is_counted = match lengths {
                Some(lengths) => lengths.contains(size + 1),
                None => is_cover(structure) || !is_one_cell,
            };
            if is_counted {
                for (&set, row) in sets.iter().zip(paths.chunks_exact(size)) {
                    let closed = level.close(set, row, directed);
                    match with_root.get_mut(set as usize) {
                        Some(covers) => *covers = closed,
                        None => sum += closed.into(),
                    }
                }
            }
            for (&set, row) in sets.iter().zip(0..) {
                rows[set as usize] = row;
            }
            advance(paths.len());
            context.proceed()?;
            shorter = paths;
        }
    }
    Ok(if is_cover(structure) { covers[covers.len() - 1].into() } else { sum })
}

/// Whether the counts need 128 bits.
///
/// Each number that arises counts walks that leave each vertex once at most, so it is at most the
/// product over the vertices of one more than the degree.
fn needs_wide_numbers(problem: &Problem) -> Result<bool> {
    let beyond = |what: String| {
        Err(Error::Limit(format!("the bitmask method takes {what}; try `method=sparse`")))
    };
    if problem.vertices() > MAX_VERTICES {
        let most = MAX_VERTICES - usize::from(problem.apex);
        return beyond(format!("at most {most} vertices, not {}", problem.cells));
    }
    if forced(problem) > MAX_FORCED {
        return beyond(format!("at most {MAX_FORCED} fixed edges"));
    }
    let mut choices = [1u128; MAX_VERTICES];
    for edge in &problem.edges {
        choices[edge.u] += 1;
        choices[edge.v] += 1;
    }
    let product = choices.iter().fold(1u128, |product, &ways| product.saturating_mul(ways));
    if product >> 63 == 0 {
        return Ok(false);
    }
    // A dense graph has a better bound. There are fewer than 4·n! ways to permute some of its
    // vertices in one cycle, and each vertex then chooses among parallel edges.
    let pairs = EdgeWeights::new(problem, None, 0, 1).pairs;
    let most = pairs.iter().map(|row| row.iter().map(|pair| pair.0).fold(1, i32::max) as u128);
    let factorial = most.zip(1..).fold(4u128, |all, (most, k)| all.saturating_mul(most * k));
    match product.min(factorial) {
        bound if bound >> 127 == 0 => Ok(bound >> 63 != 0),
        _ => beyond("only graphs whose counts are sure to fit in 127 bits".into()),
    }
}

fn forced(problem: &Problem) -> usize {
    problem.edges.iter().filter(|edge| edge.forced).count()
}

/// The weights that odd edges are given in turn.
fn odd_weights(problem: &Problem) -> &'static [i32] {
    if problem.structure == Structure::OddTour { &[1, -1] } else { &[1] }
}

/// The entries of `paths` that are filled in, all told.
fn entries(problem: &Problem) -> f64 {
    // A tour has one root. The lower roots of anything else add up to as much again.
    let roots =
        if matches!(problem.structure, Structure::Tour | Structure::OddTour) { 1 } else { 2 };
    // The n − 1 vertices below the last root are each in half of their 2^(n − 1) sets.
    let from_last_root = |&cells: &usize| {
        let vertices = cells + usize::from(problem.apex);
        (vertices.saturating_sub(1) as u64) << vertices >> 2
    };
    let per_term = roots * problem.readouts.iter().map(from_last_root).sum::<u64>();
    let terms = odd_weights(problem).len() << forced(problem);
    per_term as f64 * terms as f64
}

/// The method made ready for one problem.
struct Bitmask<'p> {
    problem: Cow<'p, Problem>,
    /// The direction of each edge, if they are arcs.
    descends: Option<Vec<bool>>,
    mode: Mode,
    /// Whether the counts need 128 bits.
    wide: bool,
    estimate: Estimate,
}

pub(crate) fn prepare<'p>(
    problem: &'p Problem,
    mode: Mode,
    context: &Context,
) -> Result<BoxedSetup<'p>> {
    let (problem, descends) = match problem.joined() {
        Some((joined, descends)) => (Cow::Owned(joined), Some(descends)),
        None => (Cow::Borrowed(problem), None),
    };
    let wide = needs_wide_numbers(&problem)?;
    let estimate =
        estimate(&problem, if wide { size_of::<i128>() } else { size_of::<i64>() } as u64, context);
    Ok(Box::new(Bitmask { problem, descends, mode, wide, estimate }))
}

/// The cost, if a count takes `word` bytes.
fn estimate(problem: &Problem, word: u64, context: &Context) -> Estimate {
    let others = problem.vertices().saturating_sub(1) as u64;
    // The most numerous sets hold half of the others, and two sizes are held at a time.
    let sets = (1..=others / 2).fold(1, |sets, k| sets * (others + 1 - k) / k);
    let covers = if is_cover(problem.structure) { 2 << others } else { 0 };
    let states = sets * (others + 1) + covers;
    let list_bytes = 2 * size_of::<Set>() as u64 * sets;
    let row_bytes = (size_of::<u32>() as u64) << others;
    let memory_bytes = word * states + list_bytes + row_bytes;
    let degree = 2.0 * problem.edges.len() as f64 / (others + 1) as f64;
    let entry_seconds = ENTRY_SECONDS + EDGE_SECONDS * degree;
    let speedup = if sets > BATCH as u64 { context.speedup() } else { 1.0 };
    let seconds = START_SECONDS + entries(problem) * entry_seconds / speedup;
    Estimate::of_one_pass(
        Method::Bitmask,
        states as f64,
        memory_bytes,
        seconds,
        context.memory_budget(),
    )
}

impl Setup for Bitmask<'_> {
    fn estimate(&self) -> Estimate {
        self.estimate.clone()
    }

    fn run(&self, context: &Context, each: Emit) -> Result<Report> {
        let problem = &*self.problem;
        let Estimate { states, memory_bytes, .. } = self.estimate();
        Budget::new(context.memory_budget(), "the bitmask method", "raise `memory`")
            .claim(memory_bytes as usize)?;
        let total = if self.wide { total::<i128> } else { total::<i64> };
        let mut additions = 0;
        let all = entries(problem);
        let columns = problem.readouts.len();
        for (column, &cells) in problem.readouts.iter().enumerate() {
            context.proceed()?;
            let mut advance = |entries: usize| {
                additions += entries as u64;
                if entries > BATCH {
                    let fraction = (additions as f64 / all).min(1.0);
                    context.report(&Progress {
                        column,
                        columns,
                        pass: 1,
                        passes: 1,
                        fraction,
                        memory_bytes,
                        ..Progress::default()
                    });
                }
            };
            // The partial sums may wrap, but the true one is in range.
            let mut sum = 0u128;
            if let Some(part) = problem.induced(cells) {
                for absent in 0..1u32 << forced(&part) {
                    for &odd in odd_weights(&part) {
                        let weights =
                            EdgeWeights::new(&part, self.descends.as_deref(), absent, odd);
                        let term = total(&part, &weights, context, &mut advance)?;
                        let sign = if absent.count_ones() % 2 == 0 { odd } else { -odd };
                        sum = sum.wrapping_add_signed(term * i128::from(sign));
                    }
                }
            }
            let count = BigUint::from(sum / odd_weights(problem).len() as u128);
            if each(column, self.mode.reduce(count))?.is_break() {
                break;
            }
        }
        Ok(Report::of_one_pass(Method::Bitmask, states as u64, additions, memory_bytes))
    }
}
