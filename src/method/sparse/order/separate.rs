//! Orders for graphs that are like trees, which have small separators but no direction.
//!
//! Remove a cell of least degree, join its neighbours to each other, and go on. The neighbours that
//! a cell has when it goes are its *separator*: they cut it and its descendants off from the rest,
//! in the tree where a cell's parent is the first of them to go. An order that finishes one branch
//! of that elimination tree at a time has on its frontier only the separators of the branches that
//! wait for a sibling.

use super::start::neighbours;
use crate::base::Lists;
use crate::problem::Problem;
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// A graph that needs a larger separator is not like a tree.
const WIDEST: usize = 12;

pub(super) struct Branches {
    separators: Vec<Vec<usize>>,
    /// The last entry has the roots.
    children: Vec<Vec<usize>>,
    /// The cells in each branch.
    sizes: Vec<usize>,
}

impl Branches {
    /// If it is `careful`, then of equal degrees the cell goes first that adds the fewest edges.
    /// Otherwise the labels decide, and may ruin the tree.
    pub fn new(problem: &Problem, stars: &Lists<u32>, careful: bool) -> Option<Self> {
        let cells = problem.cells;
        let mut around: Vec<BTreeSet<usize>> =
            (0..cells).map(|cell| neighbours(problem, stars, cell).collect()).collect();
        let rank = |around: &[BTreeSet<usize>], cell: usize| {
            let near = &around[cell];
            let strangers = |&next: &usize| near.difference(&around[next]).count();
            let is_worth_it = careful && near.len() <= WIDEST;
            (near.len(), if is_worth_it { near.iter().map(strangers).sum() } else { 0 }, cell)
        };
        let mut ranks = Vec::from_iter((0..cells).map(|cell| rank(&around, cell)));
        let mut queue = BTreeSet::from_iter(ranks.iter().copied());
        let mut separators = vec![Vec::new(); cells];
        let mut gone = Vec::with_capacity(cells);
        let mut times = vec![0; cells];
        while let Some((degree, _, cell)) = queue.pop_first() {
            if degree > WIDEST {
                return None;
            }
            separators[cell] = Vec::from_iter(std::mem::take(&mut around[cell]));
            for &next in &separators[cell] {
                around[next].remove(&cell);
                around[next].extend(separators[cell].iter().filter(|&&other| other != next));
            }
            for &next in &separators[cell] {
                queue.remove(&ranks[next]);
                ranks[next] = rank(&around, next);
                queue.insert(ranks[next]);
            }
            times[cell] = gone.len();
            gone.push(cell);
        }
        let mut sizes = vec![1; cells + 1];
        let mut children = vec![Vec::new(); cells + 1];
        for cell in gone {
            let parent = separators[cell].iter().copied().min_by_key(|&next| times[next]);
            children[parent.unwrap_or(cells)].push(cell);
            sizes[parent.unwrap_or(cells)] += sizes[cell];
        }
        Some(Self { separators, children, sizes })
    }

    /// Each cell after its descendants. The largest branch goes first, so that at most log₂ n
    /// others wait at a time. With `clinging`, one that touches the frontier goes before it.
    pub fn order(&self, clinging: bool) -> Vec<usize> {
        let root = self.separators.len();
        let mut order = Vec::with_capacity(root);
        let mut touched = vec![false; root];
        let mut stack = vec![(root, false)];
        while let Some((cell, is_due)) = stack.pop() {
            if is_due {
                order.push(cell);
                for &next in &self.separators[cell] {
                    touched[next] = true;
                }
                continue;
            }
            stack.extend((cell < root).then_some((cell, true)));
            let contacts = |child: usize| {
                self.separators[child].iter().filter(|&&next| clinging && touched[next]).count()
            };
            let first = stack.len();
            stack.extend(self.children[cell].iter().map(|&child| (child, false)));
            stack[first..].sort_unstable_by_key(|&(child, _)| {
                (contacts(child), self.sizes[child], Reverse(child))
            });
        }
        order
    }
}
