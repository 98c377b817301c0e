//! What a search will cost, from a sample of its tree.
//!
//! The sample goes down level by level and keeps a few nodes of each, weighted to stand for the
//! rest. With one node it is Knuth's random walk; with many, a dead end does not end it.

use super::cycles::CycleSearch;
use super::factors::FactorTree;
use super::tree::{Cursor, Tree};
use crate::base::Context;
use crate::problem::{Problem, Structure};
use crate::{Error, Estimate, Method, Result};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The most vertices in a search for tours or covers.
const MAX_VERTICES: usize = 2000;
/// A search that is expected to take one core longer than this, some years, is refused.
const MAX_SECONDS: f64 = 1e8;
/// On no more vertices than this, and the edges of their complete graph, a sample would cost as much
/// as the search. A node then takes about so long.
const TINY: usize = 12;
const TINY_NODE_SECONDS: f64 = 1.5e-7;

/// The nodes that the first sample keeps of a level, those of a second if that dies out, and the
/// most that any keeps.
const FIRST_WIDTH: usize = 24;
const SECOND_WIDTH: usize = 192;
const MOST_WIDTH: f64 = 4096.0;
/// A node with more branches than this many for each that is kept has only some of them tried.
const TRIED_FOR_EACH: usize = 8;
/// After so many levels a sample goes on from one node, so that the way between two stays short.
const LEVELS_TOGETHER: usize = 128;

/// A lot should take this long, but their number has a limit.
const LOT_SECONDS: f64 = 1e-4;
const MOST_LOTS: f64 = 16384.0;

/// The seconds to read one edge of a problem.
const EDGE_SECONDS: f64 = 3e-8;
const VERTEX_BYTES: usize = 64;
const EDGE_BYTES: usize = 64;

/// What the search of a whole problem is expected to take.
#[derive(Clone, Copy, Default)]
pub(super) struct Forecast {
    /// On one core.
    seconds: f64,
    /// The nodes that the sample kept of a level, and what it took itself.
    width: usize,
    spent: f64,
    /// Whether it dropped nodes and then met nothing to count, so that it may have missed much.
    died_out: bool,
}

impl Forecast {
    pub fn new(problem: &Problem) -> Result<Self> {
        let vertices = problem.vertices();
        if vertices > MAX_VERTICES && problem.structure.cycle().is_none() {
            return Err(Error::Limit(format!(
                "backtracking takes at most {MAX_VERTICES} vertices, not {vertices}; try `method=sparse`"
            )));
        }
        if vertices > TINY || problem.edges.len() > TINY * (TINY - 1) / 2 {
            let first = Self::sampled(problem, FIRST_WIDTH);
            return Ok(if first.died_out { Self::sampled(problem, SECOND_WIDTH) } else { first });
        }
        // On average, a little under half of a vertex's edges are still open to a path.
        let degree = 2.0 * problem.edges.len() as f64 / vertices.max(1) as f64;
        let nodes = vertices as f64 + (0.45 * degree).powi(vertices as i32);
        Ok(Self { seconds: nodes * TINY_NODE_SECONDS, ..Self::default() })
    }

    /// The same from a sample that takes about so long, if that is a larger one.
    pub fn refined(self, problem: &Problem, seconds: f64) -> Self {
        let growth = seconds / self.spent.max(LOT_SECONDS);
        let width = (growth * self.width as f64).min(MOST_WIDTH) as usize;
        if width > self.width { Self::sampled(problem, width) } else { self }
    }

    fn sampled(problem: &Problem, width: usize) -> Self {
        match problem.structure.cycle() {
            Some(_) => Self::of(CycleSearch::new(problem).tree(), width),
            None => FactorTree::new(problem).map_or_else(Self::default, |it| Self::of(it, width)),
        }
    }

    fn of(tree: impl Tree, width: usize) -> Self {
        let random = &mut ChaCha8Rng::seed_from_u64(0);
        let mut cursor = Cursor::new(tree);
        let mut level = vec![(Vec::new(), 1.0)];
        let mut seconds = 0.0;
        let mut has_dropped = false;
        let mut has_counted = false;
        // Past this the search is hopeless whatever follows.
        while !level.is_empty() && seconds < MAX_SECONDS * MAX_SECONDS {
            if level[0].0.len() == LEVELS_TOGETHER {
                let (node, weight) = thinned(level, 1, random).remove(0);
                cursor.go_to(&node);
                cursor = Cursor::new(cursor.tree);
                level = vec![(Vec::new(), weight)];
            }
            let mut next = Vec::new();
            for (node, weight) in level {
                cursor.go_to(&node);
                let tree = &mut cursor.tree;
                let before = tree.seconds();
                let branches = tree.branches();
                let tried = branches.min(TRIED_FOR_EACH * width);
                let weight = weight * branches.max(1) as f64 / tried.max(1) as f64;
                has_dropped |= tried < branches;
                has_counted |= branches == 0 && tree.count() > 0;
                for part in 0..tried {
                    let branch =
                        random.random_range(part * branches / tried..(part + 1) * branches / tried);
                    if tree.descend(branch) {
                        tree.ascend();
                        next.push(([&node[..], &[branch as u32]].concat(), weight));
                    }
                }
                seconds += weight * (tree.seconds() - before);
            }
            has_dropped |= next.len() > width;
            level = thinned(next, width, random);
        }
        let died_out = has_dropped && !has_counted && seconds < MAX_SECONDS;
        Self { seconds, width, spent: cursor.tree.seconds(), died_out }
    }

    /// What each readout takes, as a share of what the whole problem would.
    pub fn shares(self, problem: &Problem) -> impl Iterator<Item = f64> {
        let nodes = 1.0 + self.seconds / TINY_NODE_SECONDS;
        let mut before = 0.0;
        problem.readouts.iter().map(move |&cells| {
            let part = cells.max(1) as f64 / problem.cells.max(1) as f64;
            match problem.structure.cycle() {
                // Only the new roots are searched.
                Some(_) if !problem.apex => part - std::mem::replace(&mut before, part),
                Some(Some(lengths)) if lengths.most < problem.vertices() => part,
                _ => nodes.powf(part - 1.0),
            }
        })
    }

    /// The lots into which a readout with this share is cut.
    pub fn lots(self, share: f64) -> usize {
        (share * self.seconds / LOT_SECONDS).clamp(1.0, MOST_LOTS) as usize
    }

    /// The bytes that the threads share, and those that each has.
    fn bytes(problem: &Problem) -> [u64; 2] {
        let [vertices, edges] =
            [VERTEX_BYTES * problem.vertices(), EDGE_BYTES * problem.edges.len()];
        match problem.structure {
            Structure::Cycle(_) | Structure::Circuit(_) => [edges, vertices],
            Structure::DirectedCovers => [0, 2 * (vertices + edges)],
            _ => [0, vertices + edges],
        }
        .map(|bytes| bytes as u64)
    }

    /// As many threads as have work and room.
    pub fn threads(self, problem: &Problem, context: &Context) -> usize {
        let [shared, each] = Self::bytes(problem);
        let fitting = context.memory_budget().saturating_sub(shared) / each.max(1);
        let lots = self.lots(self.shares(problem).fold(0.0, f64::max));
        context.thread_count().min(lots).min(fitting.max(1).try_into().unwrap_or(usize::MAX))
    }

    pub fn estimate(self, problem: &Problem, context: &Context) -> Estimate {
        let threads = self.threads(problem, context);
        let [shared, each] = Self::bytes(problem);
        let is_rooted = problem.structure.cycle().is_some() && !problem.apex;
        let readings = if is_rooted { 1 } else { problem.readouts.len() };
        let reading = EDGE_SECONDS * readings as f64 * problem.edges.len() as f64;
        let searching = self.seconds * self.shares(problem).sum::<f64>();
        let estimate = Estimate::of_one_pass(
            Method::Backtrack,
            1.0,
            shared + each * threads as u64,
            reading + searching / Context::speedup_of(threads as f64),
            context.memory_budget(),
        );
        Estimate { fits: estimate.fits && self.seconds <= MAX_SECONDS, ..estimate }
    }
}

/// At most `width` of some weighted nodes, at even steps of their total weight, which they share.
fn thinned(
    mut nodes: Vec<(Vec<u32>, f64)>,
    width: usize,
    random: &mut ChaCha8Rng,
) -> Vec<(Vec<u32>, f64)> {
    if nodes.len() <= width {
        return nodes;
    }
    let step = nodes.iter().map(|(_, weight)| weight).sum::<f64>() / width as f64;
    // It keeps clear of 0 and 1, where rounding could lose the only step.
    let mut passed: f64 = random.random_range(0.001..0.999);
    nodes.retain_mut(|(_, weight)| {
        passed += *weight / step;
        *weight = step * passed.floor();
        passed = passed.fract();
        *weight > 0.0
    });
    nodes
}
