//! The edges that a reader has met so far.

use super::{Note, counted};
use crate::graph::Labels;
use crate::{Graph, Result};

/// Edges as the file gives them, repeats and loops included.
#[derive(Default)]
pub(super) struct Draft {
    pub edges: Vec<(usize, usize)>,
}

impl Draft {
    pub fn add(&mut self, u: usize, v: usize) -> Result<()> {
        // An edge may be given once from each end.
        Graph::check_size(1, self.edges.len() / 2 + 1)?;
        self.edges.push((u, v));
        Ok(())
    }

    /// The simple graph, with a note on each thing that was dropped or that rules out all tours.
    pub fn finish(self, vertices: usize, labels: Labels, note: Note) -> Result<Graph> {
        let given = self.edges.len();
        let loops = self.edges.iter().filter(|(u, v)| u == v).count();
        let graph = Graph::new(vertices, self.edges)?.with_labels(labels);
        let repeats = given - loops - graph.edge_count();
        if loops > 0 {
            note(format!("{} dropped", counted(loops, "loop")));
        }
        if repeats > 0 {
            note(format!("{} merged", counted(repeats, "repeated edge")));
        }
        let mut isolated =
            (0..vertices).filter(|&v| vertices > 1 && graph.neighbours(v).is_empty());
        if let Some(first) = isolated.next() {
            let others = match isolated.count() {
                0 => "has".to_owned(),
                others => format!("and {} have", counted(others, "other")),
            };
            let name: String = graph.label(first).escape_debug().collect();
            note(format!("vertex {name} {others} no edge, so there is no tour"));
        }
        Ok(graph)
    }
}
