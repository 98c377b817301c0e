//! Visits a whole tree, on all threads.
//!
//! The top of the tree is visited level by level, until a level has enough nodes. Those are cut into
//! *lots*, which the threads take in a random order. So the lots that are done are a fair sample of
//! all, and their share is the share of the work.

use super::tree::{Cursor, Tree};
use crate::Result;
use crate::base::{Context, Lists};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use std::sync::Mutex;

/// A tree that is still narrow at this depth is divided as it is.
const DEEPEST_DIVISION: usize = 64;
/// The nodes between two looks at the context: at most some milliseconds.
const NODES_IN_A_ROW: u64 = 256;

/// What has been found, and how many nodes it took. Neither can outgrow its type in a lifetime.
#[derive(Clone, Copy, Default)]
pub(super) struct Found {
    pub count: u128,
    pub nodes: u64,
}

impl Found {
    pub fn add(&mut self, more: Self) {
        self.count += more.count;
        self.nodes += more.nodes;
    }

    /// Takes in the node at which a tree stands, and gives its branches.
    fn visit(&mut self, tree: &mut impl Tree) -> usize {
        let branches = tree.branches();
        self.nodes += 1;
        if branches == 0 {
            self.count += tree.count();
        }
        branches
    }

    /// Takes in that node and all below it.
    fn visit_below(&mut self, tree: &mut impl Tree, context: &Context) -> Result<()> {
        // For each node from there down, the branches that are still to be tried.
        let mut untried = Vec::new();
        loop {
            untried.push(0..self.visit(tree));
            if self.nodes.is_multiple_of(NODES_IN_A_ROW) {
                context.proceed()?;
            }
            while let Some(branches) = untried.last_mut() {
                if branches.any(|branch| tree.descend(branch)) {
                    break;
                }
                untried.pop();
                if untried.is_empty() {
                    return Ok(());
                }
                tree.ascend();
            }
        }
    }

    /// Takes in the nodes above the first level that has so many, and gives that level.
    fn visit_top(&mut self, cursor: &mut Cursor<impl Tree>, wanted: usize) -> Lists<u32> {
        let mut level = Lists::default();
        level.push([]);
        for _ in 0..DEEPEST_DIVISION {
            if !(1..wanted).contains(&level.len()) {
                break;
            }
            for node in std::mem::take(&mut level).iter() {
                let branches = if cursor.go_to(node) { self.visit(&mut cursor.tree) } else { 0 };
                for branch in 0..branches as u32 {
                    level.push(node.iter().copied().chain([branch]));
                }
            }
        }
        level
    }
}

/// Explores a tree in about so many `lots`, with a thread for each of the `cursors`, and leaves them
/// at its top. It tells `advance` the share that is done.
pub(super) fn explore<T: Tree>(
    cursors: &mut [Cursor<T>],
    lots: usize,
    context: &Context,
    advance: &(dyn Fn(f64) + Sync),
) -> Result<Found> {
    let mut all = Found::default();
    let level = all.visit_top(&mut cursors[0], lots);
    let lots = lots.min(level.len());
    let mut order = Vec::from_iter(0..lots);
    order.shuffle(&mut ChaCha8Rng::seed_from_u64(0));
    let queue = Mutex::new((order, 0));
    let next = |has_done_one: bool| {
        let (order, done) = &mut *queue.lock().expect("no thread has panicked");
        if has_done_one {
            *done += 1;
            advance(f64::from(*done) / lots as f64);
        }
        order.pop()
    };
    let work = |cursor: &mut Cursor<T>| -> Result<Found> {
        let mut found = Found::default();
        let mut has_done_one = false;
        while let Some(lot) = next(has_done_one) {
            for node in lot * level.len() / lots..(lot + 1) * level.len() / lots {
                if cursor.go_to(level.get(node)) {
                    found.visit_below(&mut cursor.tree, context)?;
                }
            }
            has_done_one = true;
        }
        cursor.go_to(&[]);
        Ok(found)
    };
    let results = match cursors {
        [only] => vec![work(only)],
        several => context.map_in_parallel(several, work)?,
    };
    for found in results {
        all.add(found?);
    }
    Ok(all)
}
