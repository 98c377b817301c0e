//! Graph files.

use super::text::excerpt;
use crate::{Error, Graph, Result};

/// A format that `--graph` reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GraphFormat {
    /// graph6 and sparse6, which may share a file.
    Graph6,
    Dimacs,
    Tsplib,
    Edges,
}

impl std::str::FromStr for GraphFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.to_ascii_lowercase().as_str() {
            "graph6" | "g6" | "sparse6" | "s6" => Ok(Self::Graph6),
            "dimacs" | "col" => Ok(Self::Dimacs),
            "tsplib" | "hcp" => Ok(Self::Tsplib),
            "edges" | "edgelist" | "edge-list" | "csv" => Ok(Self::Edges),
            _ => Err(Error::Invalid(format!(
                "{} is no graph format; choose graph6, sparse6, dimacs, tsplib or edges",
                excerpt(name)
            ))),
        }
    }
}

/// The graph of this name, or the graphs in this file (`-` is standard input).
pub(crate) fn load(
    spec: &str,
    _format: Option<GraphFormat>,
    _note: &mut dyn FnMut(String),
) -> Result<Vec<Graph>> {
    match named(spec) {
        Some(graph) => Ok(vec![graph?]),
        None => Err(Error::Invalid(format!("no graph is called {}", excerpt(spec)))),
    }
}

fn named(spec: &str) -> Option<Result<Graph>> {
    let name = spec.to_ascii_lowercase();
    let (family, size) = name.split_once(':').unwrap_or((&name, ""));
    let size =
        || size.parse().map_err(|_| Error::Invalid(format!("write {family}:N, as in {family}:4")));
    match family {
        "dodecahedron" => Some(Ok(Graph::dodecahedron())),
        "petersen" => Some(Ok(Graph::petersen())),
        "complete" => Some(size().and_then(Graph::complete)),
        "hypercube" => Some(size().and_then(Graph::hypercube)),
        _ => None,
    }
}
