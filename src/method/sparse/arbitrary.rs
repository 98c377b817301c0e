//! Random problems, boards as problems, and the plainest possible count, for the tests.

use super::key::{Key, Slot, Wide};
use super::rules::Rules;
use crate::base::Context;
use crate::method::{Mode, Prepare, Setup};
use crate::problem::{Edge, Lengths, Problem, Structure};
use crate::{Board, Result};
use num_bigint::BigUint;
use rand::Rng;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

/// Each vertex that is not bare: its mate, or itself if it has degree 2.
pub(crate) type Mates = BTreeMap<usize, usize>;

/// Adds an edge by the sparse sweep's rules, unless it overfills a vertex or closes a cycle.
pub(crate) fn connect(mates: &Mates, u: usize, v: usize) -> Option<Mates> {
    let mut vertices = Vec::from_iter(mates.keys().copied());
    vertices.extend([u, v].into_iter().filter(|end| !mates.contains_key(end)));
    let slot = |vertex| vertices.iter().position(|&other| other == vertex).unwrap() as Slot;
    let key = mates.iter().fold(Wide::IDENTITY, |key, (&vertex, &mate)| {
        key.with(slot(vertex), if mate == vertex { Wide::TOP } else { slot(mate) })
    });
    if [u, v].into_iter().any(|end| Rules::TOURS.degree(key, slot(end)) == 2) {
        return None;
    }
    let (key, closes) = Rules::TOURS.take(key, (slot(u), slot(v)));
    let mate = |vertex| match Key::get(key, slot(vertex)) {
        Wide::TOP => vertex,
        mate => vertices[usize::from(mate)],
    };
    (!closes).then(|| vertices.iter().map(|&vertex| (vertex, mate(vertex))).collect())
}

/// The counts that a setup gives, checked to come once each and in order.
pub(crate) fn readouts(setup: &dyn Setup, context: &Context) -> Result<Vec<BigUint>> {
    let mut counts = Vec::new();
    setup.run(context, &mut |place, count| {
        assert_eq!(place, counts.len());
        counts.push(count);
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(counts)
}

/// Every readout of a problem.
pub(crate) fn counts(
    prepare: Prepare,
    problem: &Problem,
    mode: &Mode,
    context: &Context,
) -> Result<Vec<BigUint>> {
    let counts = readouts(&*prepare(problem, mode.clone(), context)?, context)?;
    assert_eq!(counts.len(), problem.readouts.len());
    Ok(counts)
}

/// The same, exactly and in the default context.
pub(crate) fn exact(prepare: Prepare, problem: &Problem) -> Vec<BigUint> {
    counts(prepare, problem, &Mode::default(), &Context::default()).unwrap()
}

/// A problem with one readout and no columns.
pub(crate) fn plain(
    cells: usize,
    edges: impl IntoIterator<Item = (usize, usize)>,
    structure: Structure,
) -> Problem {
    let edges = edges.into_iter().map(|(u, v)| Edge::new(u, v)).collect();
    Problem { structure, ..Problem::on(cells, edges) }
}

/// A board without holes, with one readout.
pub(crate) fn on_board(board: &Board, structure: Structure) -> Problem {
    let graph = board.graph().unwrap();
    let columns = (1..=board.cols()).map(|col| col * board.rows()).collect();
    Problem { columns, ..plain(graph.vertex_count(), graph.edges(), structure) }
}

/// One of each kind of structure.
pub(crate) fn structures(random: &mut impl Rng) -> [Structure; 6] {
    let least = random.random_range(0..9);
    let most = [least, least + random.random_range(0..4), usize::MAX][random.random_range(0..3)];
    [
        Structure::Tour,
        Structure::OddTour,
        Structure::Covers,
        Structure::DirectedCovers,
        Structure::Cycle(None),
        Structure::Cycle(Some(Lengths { least, most })),
    ]
}

/// A problem of at most `most` vertices, from 2 up, and some 2.5 edges for each. It may be
/// bipartite or disconnected, and have an apex, columns, several readouts, and forced, odd and
/// parallel edges.
pub(crate) fn problem(random: &mut impl Rng, most: usize, structure: Structure) -> Problem {
    let apex = random.random_bool(0.3);
    let cells = random.random_range(1..=most - usize::from(apex));
    let vertices = cells + usize::from(apex);
    let [bipartite, parallel, forced, columns] = [0.3; 4].map(|odds| random.random_bool(odds));
    let mut edges: Vec<Edge> = Vec::new();
    for _ in 0..random.random_range(vertices..=4 * vertices) {
        let (u, v) = (random.random_range(0..vertices), random.random_range(0..vertices));
        let v = if bipartite && u.max(v) < cells && u % 2 == v % 2 { (v + 1) % cells } else { v };
        let edge = Edge::new(u, v);
        let repeated = edges.iter().any(|old| (old.u, old.v) == (edge.u, edge.v));
        if u != v && (parallel || !repeated) && 2 * edges.len() < 5 * vertices {
            let odd = structure == Structure::OddTour && random.random_bool(0.3);
            edges.push(Edge { forced: forced && random.random_bool(0.1), odd, ..edge });
        }
    }
    let mut some = |ends: Vec<usize>, odds| -> Vec<usize> {
        ends.into_iter().filter(|&end| end == cells || random.random_bool(odds)).collect()
    };
    let columns = if columns { some((1..=cells).collect(), 0.5) } else { Vec::new() };
    let readouts = if columns.is_empty() { vec![cells] } else { some(columns.clone(), 0.7) };
    Problem { apex, structure, columns, readouts, ..Problem::on(cells, edges) }
}

/// Every readout, by listing the sets of edges in which no degree exceeds 2.
pub(crate) fn enumerate(problem: &Problem) -> Vec<BigUint> {
    let count = |&cells: &usize| {
        let inside = |vertex: usize| vertex < cells || vertex == problem.cells;
        let vertices: Vec<_> = (0..problem.vertices()).filter(|&vertex| inside(vertex)).collect();
        let (edges, outside): (Vec<Edge>, _) =
            problem.edges.iter().partition(|edge| inside(edge.u) && inside(edge.v));
        let sum = |edges: &[Edge]| {
            let mut edges = edges.to_vec();
            edges.sort_unstable_by_key(|edge| edge.u);
            sum_over_sets(problem.structure, &vertices, &edges, &mut Vec::new())
        };
        let (at_apex, others): (Vec<Edge>, _) =
            edges.iter().partition(|edge| edge.v == problem.cells);
        let may_miss_apex = matches!(problem.structure, Structure::Cycle(_))
            && problem.apex
            && at_apex.iter().all(|edge| !edge.forced);
        if outside.iter().any(|edge| edge.forced) {
            return 0;
        }
        sum(&edges) - if may_miss_apex { sum(&others) } else { 0 }
    };
    problem.readouts.iter().map(count).map(BigUint::from).collect()
}

fn degree(set: &[Edge], vertex: usize) -> usize {
    set.iter().filter(|edge| edge.u == vertex || edge.v == vertex).count()
}

/// The edges of `rest` ascend by their smaller ends.
fn sum_over_sets(what: Structure, vertices: &[usize], rest: &[Edge], set: &mut Vec<Edge>) -> u64 {
    let Some((edge, rest)) = rest.split_first() else { return weight(what, vertices, set) };
    // A vertex whose edges are all decided cannot be left with one, except in a permutation.
    let is_stuck = |taken: &Edge| taken.u < edge.u && degree(set, taken.u) == 1;
    if what != Structure::DirectedCovers && set.iter().any(is_stuck) {
        return 0;
    }
    let mut sum = if edge.forced { 0 } else { sum_over_sets(what, vertices, rest, set) };
    if degree(set, edge.u) < 2 && degree(set, edge.v) < 2 {
        set.push(*edge);
        sum += sum_over_sets(what, vertices, rest, set);
        set.pop();
    }
    sum
}

/// How many times a set of edges is counted.
pub(crate) fn weight(what: Structure, vertices: &[usize], set: &[Edge]) -> u64 {
    // A permutation may cross an edge and come straight back.
    let alone = |edge: &&Edge| degree(set, edge.u) == 1 && degree(set, edge.v) == 1;
    let swaps =
        if what == Structure::DirectedCovers { set.iter().filter(alone).count() } else { 0 };
    if vertices.iter().filter(|&&vertex| degree(set, vertex) == 1).count() != 2 * swaps {
        return 0;
    }
    let mut part: Vec<usize> = (0..=vertices.last().copied().unwrap_or(0)).collect();
    let mut cycles = 0;
    for edge in set {
        let (old, new) = (part[edge.u], part[edge.v]);
        cycles += usize::from(old == new);
        for part in part.iter_mut().filter(|part| **part == old) {
            *part = new;
        }
    }
    let spanning = vertices.iter().all(|&vertex| degree(set, vertex) > 0);
    let odd = set.iter().filter(|edge| edge.odd).count() % 2 == 1;
    match what {
        Structure::Tour => u64::from(spanning && cycles == 1),
        Structure::OddTour => u64::from(spanning && cycles == 1 && odd),
        Structure::Covers => u64::from(spanning),
        Structure::DirectedCovers => u64::from(spanning) << cycles,
        Structure::Circuit(_) => unreachable!("only a digraph has circuits"),
        Structure::Cycle(lengths) => {
            u64::from(cycles == 1 && lengths.is_none_or(|it| it.contains(set.len())))
        }
    }
}
