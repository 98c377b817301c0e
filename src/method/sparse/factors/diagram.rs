//! One factor, as a decision diagram that reads its edges in the order of the sweep.
//!
//! A node stands for all the choices of the earlier edges that have the same future, up to a
//! constant. Its place in its level is the *label* that a state of the sweep holds for the factor.
//! An arc costs what its choice adds to the least score that the factor can still end with. So no
//! arc costs less than 0, and a set of edges scores the factor's `least` plus the costs on its path.
//!
//! Example: a cell scores 1 unless its two moves are in line. After one move, the label tells which
//! later move would be in line with it. All moves that no later one continues have the same label,
//! and have paid for their turn already.

use hashbrown::HashMap;

/// The place of a node in its level.
pub(super) type Label = u16;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Arc {
    pub to: Label,
    pub cost: i64,
}

/// Where it leads to leave the level's edge out, and to take it, if that is allowed.
pub(super) type Node = [Option<Arc>; 2];

/// A little less than the smaller of two numbers, if they are within `blur` of each other.
#[inline(always)]
pub(super) fn soft_min(a: f64, b: f64, blur: f64) -> f64 {
    let least = if a < b { a } else { b };
    let gap = blur - (a - b).abs();
    let overlap = if gap > 0.0 { gap } else { 0.0 };
    least - overlap * overlap * (0.25 / blur)
}

/// The sets of a factor's edges that are allowed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Allowed {
    Any,
    Two,
    NoneOrTwo,
}

impl Allowed {
    fn admits(self, taken: u8) -> bool {
        self == Self::Any || taken == 2 || self == Self::NoneOrTwo && taken == 0
    }
}

/// All that the later edges need to know of the earlier ones.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Past {
    /// How many are taken, where that matters.
    taken: u8,
    /// What each later edge would score with them, by its level. None of these scores is 0.
    pending: Vec<(usize, i64)>,
}

impl Past {
    /// The past of the next level, and the score of the choice. The level's edge scores with each
    /// of its later `partners`.
    fn after(
        &self,
        level: usize,
        takes: bool,
        partners: &[(usize, i64)],
        allowed: Allowed,
    ) -> (Self, i64) {
        let due = self.pending.iter().find(|&&(later, _)| later == level);
        let score = due.filter(|_| takes).map_or(0, |&(_, score)| score);
        let taken = self.taken + u8::from(takes && allowed != Allowed::Any);
        let mut sums = std::collections::BTreeMap::new();
        for &(later, score) in self.pending.iter().chain(partners.iter().filter(|_| takes)) {
            *sums.entry(later).or_insert(0) += score;
        }
        sums.retain(|&later, &mut score| later > level && score != 0 && taken < 2);
        (Self { taken, pending: sums.into_iter().collect() }, score)
    }
}

#[derive(Clone)]
pub(super) struct Diagram {
    /// The nodes of each edge. The first level has one, and the arcs of the last lead to label 0.
    pub levels: Vec<Vec<Node>>,
    /// No set that is allowed scores less.
    pub least: i64,
}

impl Diagram {
    /// For each edge, `forced` says whether it must be taken, and `partners` lists the later edges
    /// that it scores with.
    pub fn new(forced: &[bool], partners: &[Vec<(usize, i64)>], allowed: Allowed) -> Self {
        let mut levels = Vec::with_capacity(forced.len());
        let mut pasts = vec![Past::default()];
        for level in 0..forced.len() {
            let is_last = level + 1 == forced.len();
            let mut labels = HashMap::<Past, Label>::new();
            let mut next = Vec::new();
            let mut arc = |past: &Past, takes: bool| {
                let (after, cost) = past.after(level, takes, &partners[level], allowed);
                if forced[level] && !takes || after.taken > 2 {
                    return None;
                }
                if is_last {
                    return allowed.admits(after.taken).then_some(Arc { to: 0, cost });
                }
                let to = *labels.entry(after.clone()).or_insert_with(|| {
                    next.push(after);
                    (next.len() - 1) as Label
                });
                Some(Arc { to, cost })
            };
            levels
                .push(Vec::from_iter(pasts.iter().map(|past| [arc(past, false), arc(past, true)])));
            pasts = next;
        }
        Self { levels, least: 0 }.reduced(0.0)
    }

    /// The diagram of `unit` times the score, plus a price for each edge that is taken. With a
    /// `blur`, a node that has several cheap ways on seems cheaper than one that has only the best.
    pub fn priced(&self, unit: i64, prices: &[i64], blur: f64) -> Self {
        let mut levels = self.levels.clone();
        for (nodes, price) in levels.iter_mut().zip(prices) {
            for node in nodes {
                for (takes, arc) in (0..).zip(node) {
                    *arc = arc.map(|arc| Arc { cost: unit * arc.cost + takes * price, ..arc });
                }
            }
        }
        Self { levels, least: unit * self.least }.reduced(blur)
    }

    /// From the last level to the first: moves the cost that a node cannot avoid to the arcs that
    /// lead to it, merges the nodes that then are equal, and drops those that lead nowhere.
    fn reduced(mut self, blur: f64) -> Self {
        // What an arc to each node of the level below becomes.
        let mut below = vec![Some(Arc { to: 0, cost: 0 })];
        for nodes in self.levels.iter_mut().rev() {
            let mut merged: Vec<Node> = Vec::new();
            let mut merge = |node: &Node| {
                let node = node.map(|arc| {
                    let onward = below[usize::from(arc?.to)]?;
                    Some(Arc { to: onward.to, cost: arc?.cost + onward.cost })
                });
                let mut least = node.iter().flatten().map(|arc| arc.cost).min()?;
                if let [Some(leaves), Some(takes)] = node
                    && blur > 0.0
                {
                    least += soft_min(0.0, leaves.cost.abs_diff(takes.cost) as f64, blur) as i64;
                }
                let node = node.map(|arc| arc.map(|arc| Arc { cost: arc.cost - least, ..arc }));
                let label = merged.iter().position(|other| *other == node).unwrap_or_else(|| {
                    merged.push(node);
                    merged.len() - 1
                });
                Some(Arc { to: label as Label, cost: least })
            };
            below = nodes.iter().map(&mut merge).collect();
            *nodes = merged;
        }
        match (below[0], self.levels.first_mut()) {
            (Some(root), _) => self.least += root.cost,
            // A sweep gets as far as the first edge, even if no set is allowed.
            (None, first) => first.expect("only an edge can lead nowhere").push([None, None]),
        }
        self
    }

    /// The most nodes in a level.
    pub fn width(&self) -> usize {
        self.levels.iter().map(Vec::len).max().unwrap_or(1)
    }

    /// For each level and label, the cost of taking no more edges, if that is allowed.
    pub fn costs_of_stopping(&self) -> Vec<Vec<Option<i64>>> {
        let mut costs = vec![vec![Some(0)]];
        for nodes in self.levels.iter().rev() {
            let below = &costs[costs.len() - 1];
            let stop = |&[leaves, _]: &Node| Some(leaves?.cost + below[usize::from(leaves?.to)]?);
            costs.push(nodes.iter().map(stop).collect());
        }
        costs.reverse();
        costs
    }
}
