//! Simple undirected graphs.

mod named;

use crate::{Error, Result};

/// A simple undirected graph on the vertices `0..n`.
///
/// ```
/// let triangle = tourcount::Graph::new(3, [(0, 1), (1, 2), (2, 0)])?;
/// assert_eq!(triangle.edges().count(), 3);
/// # Ok::<(), tourcount::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    /// Each vertex's neighbours, ascending.
    neighbours: Vec<Vec<usize>>,
    /// The edges that every tour must use, smaller end first.
    fixed: Vec<(usize, usize)>,
    /// What the user calls each vertex; empty if that is its number.
    labels: Vec<String>,
}

impl Graph {
    /// The most vertices that a graph may have.
    pub(crate) const MAX_VERTICES: usize = 4_000_000;
    /// The most edges that a graph may have: enough for a knight or a king on the largest board.
    pub(crate) const MAX_EDGES: usize = 16_000_000;

    /// Builds a graph. Loops are dropped and repeated edges merged.
    ///
    /// # Errors
    /// If there are no vertices or too many, or an edge names a vertex that does not exist.
    pub fn new(vertices: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Result<Self> {
        if vertices == 0 {
            return Err(Error::Invalid("a graph needs at least one vertex".into()));
        }
        if vertices > Self::MAX_VERTICES {
            return Err(Error::Limit(format!(
                "a graph of {vertices} vertices is beyond the limit of {}",
                Self::MAX_VERTICES
            )));
        }
        let mut neighbours = vec![Vec::new(); vertices];
        for (u, v) in edges {
            if u.max(v) >= vertices {
                return Err(Error::Invalid(format!(
                    "the edge {u}-{v} leaves the graph, whose vertices are 0 to {}",
                    vertices - 1
                )));
            }
            if u != v {
                neighbours[u].push(v);
                neighbours[v].push(u);
            }
        }
        for list in &mut neighbours {
            list.sort_unstable();
            list.dedup();
        }
        Ok(Self { neighbours, fixed: Vec::new(), labels: Vec::new() })
    }

    /// The number of vertices.
    pub fn vertex_count(&self) -> usize {
        self.neighbours.len()
    }

    /// Each edge once, smaller end first, in ascending order.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let lists = self.neighbours.iter().enumerate();
        lists.flat_map(|(u, list)| list.iter().filter(move |&&v| u < v).map(move |&v| (u, v)))
    }

    pub(crate) fn neighbours(&self, vertex: usize) -> &[usize] {
        &self.neighbours[vertex]
    }

    pub(crate) fn adjacent(&self, u: usize, v: usize) -> bool {
        self.neighbours[u].binary_search(&v).is_ok()
    }

    /// The edges that every tour must use, smaller end first.
    pub(crate) fn fixed_edges(&self) -> &[(usize, usize)] {
        &self.fixed
    }

    /// What the user calls a vertex.
    pub(crate) fn label(&self, vertex: usize) -> String {
        self.labels.get(vertex).cloned().unwrap_or_else(|| vertex.to_string())
    }

    /// The vertex that the user calls `label`.
    pub(crate) fn vertex_named(&self, label: &str) -> Option<usize> {
        (0..self.vertex_count()).find(|&vertex| self.label(vertex) == label)
    }

    /// Colours the vertices so that every edge joins two colours, if the graph is bipartite.
    pub(crate) fn two_colouring(&self) -> Option<Vec<bool>> {
        let mut colour = vec![None; self.vertex_count()];
        for root in 0..self.vertex_count() {
            if colour[root].is_some() {
                continue;
            }
            colour[root] = Some(false);
            let mut stack = vec![(root, false)];
            while let Some((u, shade)) = stack.pop() {
                for &v in self.neighbours(u) {
                    match colour[v].replace(!shade) {
                        None => stack.push((v, !shade)),
                        Some(other) if other == shade => return None,
                        Some(_) => {}
                    }
                }
            }
        }
        colour.into_iter().collect()
    }
}
