//! Scores that a stage need not follow, since the degrees before it and after it tell them.
//!
//! A *potential* is a number ψ(v) for each vertex, such that twice the score of each edge u–v of a
//! stage is ψ(u) + ψ(v). Whichever edges the stage takes, twice their score is then the rise of
//! Σ ψ(v)·degree(v). So the difference of the two, the *base*, stays as it is. Blocks with different
//! bases never meet within the stage, and are different jobs that follow one plan.

use crate::method::dense::state::pattern::Pattern;
use crate::problem::Edge;
use hashbrown::HashMap;

/// A potential for some edges, if they have one.
pub(crate) fn solve(edges: &[Edge]) -> Option<HashMap<usize, i32>> {
    let mut potential = HashMap::new();
    for edge in edges {
        if !potential.contains_key(&edge.u) {
            potential.extend(component(edges, edge.u));
        }
    }
    let holds = |edge: &Edge| potential[&edge.u] + potential[&edge.v] == 2 * edge.score;
    edges.iter().all(holds).then_some(potential)
}

/// For each of some edges, a potential under the score that is 1 on that edge and on its `image`, and
/// 0 on the rest. If there are such, the rises in the degrees tell how often each edge was taken.
pub(crate) fn solve_each(
    edges: &[Edge],
    image: impl Fn(usize) -> usize,
) -> Option<Vec<HashMap<usize, i32>>> {
    let images = Vec::from_iter(edges.iter().map(|edge| [edge.u, edge.v].map(&image)));
    let is_image = |place: usize, other: &Edge| {
        let [u, v] = images[place];
        [other.u, other.v] == [u.min(v), u.max(v)]
    };
    let solve_one = |place: usize| {
        let mut scored = edges.to_vec();
        let is_own_image = is_image(place, &edges[place]);
        for (other_place, other) in scored.iter_mut().enumerate() {
            other.score = (other_place == place || !is_own_image && is_image(place, other)).into();
        }
        solve(&scored)
    };
    (0..edges.len()).map(solve_one).collect()
}

/// The only values that may serve on the component of a vertex. A spanning tree gives each as
/// a ± t, where t is the root's. An odd cycle fixes t, and without one any t will do.
fn component(edges: &[Edge], root: usize) -> HashMap<usize, i32> {
    let mut values: HashMap<usize, (i32, i32)> = HashMap::from([(root, (0, 1))]);
    let mut waiting = vec![root];
    let mut t = 0;
    while let Some(vertex) = waiting.pop() {
        let (a, sign) = values[&vertex];
        for edge in edges.iter().filter(|edge| edge.u == vertex || edge.v == vertex) {
            let other = edge.other_end(vertex);
            let (b, its_sign) = *values.entry(other).or_insert_with(|| {
                waiting.push(other);
                (2 * edge.score - a, -sign)
            });
            if its_sign == sign {
                t = sign * (2 * edge.score - a - b) / 2;
            }
        }
    }
    values.into_iter().map(|(vertex, (a, sign))| (vertex, a + sign * t)).collect()
}

/// The potential of a stage, by slots. The default is that of a stage without scores.
#[derive(Default)]
pub(crate) struct Potential {
    /// The slots of the frontier before the stage and after it whose ψ is not 0, each with its ψ.
    before: Vec<(usize, i32)>,
    after: Vec<(usize, i32)>,
    /// What the cells that it finishes add, each with its degree of 2.
    finished: i32,
}

impl Potential {
    pub fn new(values: &HashMap<usize, i32>, cells: &[usize], frontiers: [Vec<usize>; 2]) -> Self {
        let of = |cell: &usize| values.get(cell).copied().unwrap_or(0);
        let [before, after] = frontiers.map(|cells| {
            cells.iter().map(of).enumerate().filter(|&(_, value)| value != 0).collect()
        });
        Self { before, after, finished: 2 * cells.iter().map(of).sum::<i32>() }
    }

    /// The base of a block before the stage.
    #[inline]
    pub fn base(&self, key: Pattern, score: i16) -> i32 {
        2 * i32::from(score) - weigh(&self.before, key)
    }

    /// The score of a block after the stage.
    #[inline]
    pub fn score(&self, key: Pattern, base: i32) -> i16 {
        ((base + self.finished + weigh(&self.after, key)) / 2) as i16
    }
}

#[inline]
fn weigh(slots: &[(usize, i32)], key: Pattern) -> i32 {
    slots.iter().map(|&(slot, value)| value * i32::from(key.degree(slot))).sum()
}
