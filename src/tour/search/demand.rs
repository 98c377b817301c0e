//! What a tour must do, and the set of edges that a search for it starts from.
//!
//! An open tour is a cycle through one more vertex, the apex, which is joined to the possible ends.

use crate::Graph;
use crate::method::backtrack::partial::{Partial, Ties};
use crate::problem::{Edge, Problem};

/// What a tour must do, in terms of the graph's vertices. It also uses the graph's fixed edges.
#[derive(Clone, Debug, Default)]
pub(crate) struct Demand {
    pub closed: bool,
    /// The path that it begins with; a given start is a path of one vertex.
    pub prefix: Vec<usize>,
    /// Where an open tour ends.
    pub end: Option<usize>,
    /// Where an open tour has neither of its ends.
    pub no_ends: Vec<usize>,
    /// Edges that it uses.
    pub edges: Vec<(usize, usize)>,
    /// A permutation of the vertices that maps its edges onto themselves.
    pub symmetry: Option<Vec<usize>>,
}

impl Demand {
    /// The edges that it decides, with their consequences, unless they contradict each other.
    pub(super) fn decided(&self, graph: &Graph) -> Option<Partial> {
        let cells = graph.vertex_count();
        let (possible_ends, colours) = possible_ends(graph, self)?;
        let to_apex = possible_ends.into_iter().map(|end| (end, cells));
        let mut edges = Vec::with_capacity(graph.edge_count() + to_apex.len());
        edges.extend(graph.edges().chain(to_apex).map(|(u, v)| Edge::new(u, v)));
        // The graph's own edges ascend, and so do those of the apex after them.
        let find = |edges: &[Edge], u: usize, v: usize| {
            let key = |edge: &Edge| (edge.v == cells, edge.u, edge.v);
            edges.binary_search_by_key(&key(&Edge::new(u, v)), key).ok()
        };
        let given_ends = self.prefix.first().into_iter().chain(&self.end);
        let to_apex = given_ends.filter(|_| !self.closed).map(|&end| (end, cells));
        let prefix = self.prefix.windows(2).map(|pair| (pair[0], pair[1]));
        let required = graph.fixed_edges().iter().chain(&self.edges).copied();
        for (u, v) in to_apex.chain(prefix).chain(required) {
            let edge = find(&edges, u, v)?;
            edges[edge].forced = true;
        }
        let banned = self.no_ends.iter().filter_map(|&end| find(&edges, end, cells)).collect();
        let mut ties = Ties { images: Vec::new(), colours, banned };
        if let Some(symmetry) = &self.symmetry {
            let moved = |vertex: usize| symmetry.get(vertex).copied().unwrap_or(vertex);
            for (edge, &Edge { u, v, .. }) in edges.iter().enumerate() {
                let image = find(&edges, moved(u), moved(v));
                ties.images.push(image.unwrap_or(edge));
                ties.banned.extend(image.is_none().then_some(edge));
            }
        }
        let problem = Problem { apex: !self.closed, ..Problem::on(cells, edges) };
        Partial::new(&problem, ties)
    }

    /// Writes a cycle through `length` of the `vertices`, the last of which is the apex, as the tour
    /// that begins and ends as demanded. Where that leaves a choice, smaller vertices come first.
    pub fn trace(
        &self,
        vertices: usize,
        length: usize,
        neighbours: impl Fn(usize) -> [usize; 2],
    ) -> Vec<usize> {
        let start = self.prefix.first().copied().unwrap_or(0);
        let origin = if self.closed { start } else { vertices - 1 };
        let wanted = self.prefix.get(usize::from(self.closed));
        let [a, b] = neighbours(origin);
        let smaller = if self.end == Some(a.min(b)) { a.max(b) } else { a.min(b) };
        let mut previous = origin;
        let mut current = wanted.copied().unwrap_or(smaller);
        let mut tour = Vec::with_capacity(length);
        tour.extend(self.closed.then_some(origin));
        for _ in 1..length {
            tour.push(current);
            let [a, b] = neighbours(current);
            let next = if a == previous { b } else { a };
            previous = std::mem::replace(&mut current, next);
        }
        tour
    }
}

/// The vertices that the colours allow an open tour to end at, and the colours themselves if
/// it must end on one of each. There is no answer if the colours allow no tour.
fn possible_ends(graph: &Graph, demand: &Demand) -> Option<(Vec<usize>, Vec<bool>)> {
    let all = 0..graph.vertex_count();
    let Some(colours) = graph.two_colouring() else {
        return Some((all.filter(|_| !demand.closed).collect(), Vec::new()));
    };
    let dark = colours.iter().filter(|&&dark| dark).count();
    let light = colours.len() - dark;
    match (dark.abs_diff(light), demand.closed) {
        (0, true) => Some(Default::default()),
        (0, false) => Some((all.collect(), colours)),
        (1, false) => {
            Some((all.filter(|&end| colours[end] == (dark > light)).collect(), Vec::new()))
        }
        _ => None,
    }
}
