//! From a name, a file or a text to its graphs.

use super::draft::Reading;
use super::name::GraphFormat;
use super::{detect, dimacs, graph6, list, market, tsplib};
use crate::format::input::number::natural;
use crate::format::{Note, text};
use crate::{Error, Graph, Result};
use std::fmt;
use std::path::Path;

/// The largest file that is read. All the graphs on 10 vertices fit, as graph6.
pub(crate) const MAX_BYTES: u64 = 128_000_000;

/// The graphs of a file, in order. There is at least one. Those of graph6, sparse6 and digraph6 are
/// built when they are asked for, and one among several may have no vertices.
pub struct Graphs {
    rest: Box<dyn ExactSizeIterator<Item = Graph> + Send + Sync>,
    notes: Vec<Note>,
}

impl Graphs {
    fn of(graphs: Vec<Graph>, notes: Vec<Note>) -> Self {
        Self { rest: Box::new(graphs.into_iter()), notes }
    }

    /// What the reader has to say about the whole file.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// The one graph.
    ///
    /// # Errors
    /// If there are several.
    pub fn single(mut self) -> Result<Graph> {
        let size = self.len();
        let graph = if size == 1 { self.next() } else { None };
        graph.ok_or_else(|| Error::Invalid(format!("the file holds {size} graphs; give one")))
    }
}

impl Iterator for Graphs {
    type Item = Graph;

    fn next(&mut self) -> Option<Graph> {
        self.rest.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.rest.size_hint()
    }
}

impl ExactSizeIterator for Graphs {}

impl fmt::Debug for Graphs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Graphs").field("len", &self.len()).field("notes", &self.notes).finish()
    }
}

/// The graph of this name, or else the graphs in this file, as [`read`] finds them.
///
/// The names are `dodecahedron`, `petersen`, `complete:N`, `hypercube:N`, `triangle:N` and
/// `square-sum:N`. The file `-` is standard input.
///
/// # Errors
/// As for [`read`], or if the file cannot be read or is larger than 128 MB.
pub fn open(name: impl AsRef<Path>, format: Option<GraphFormat>) -> Result<Graphs> {
    open_as(name.as_ref(), format, false)
}

/// The digraphs in this file, as [`read_digraph`] finds them.
///
/// # Errors
/// As for [`open`] and [`read_digraph`]. No named graph is a digraph.
pub fn open_digraph(name: impl AsRef<Path>, format: Option<GraphFormat>) -> Result<Graphs> {
    open_as(name.as_ref(), format, true)
}

fn open_as(path: &Path, format: Option<GraphFormat>, is_digraph: bool) -> Result<Graphs> {
    if let Some(graph) = path.to_str().and_then(named) {
        if is_digraph {
            return Err(has_no_arcs(path.display()));
        }
        return Ok(Graphs::of(vec![graph?], Vec::new()));
    }
    if path != "-" && matches!(path.try_exists(), Ok(false)) {
        return Err(Error::Invalid(format!(
            "there is no file {}; the named graphs are dodecahedron, petersen, complete:N, \
             hypercube:N, triangle:N and square-sum:N",
            path.display()
        )));
    }
    read_as(text::read(path, MAX_BYTES)?, format, is_digraph)
        .map_err(|why| text::located(text::name(path), why))
}

/// The graphs in a text. Without a `format`, the content decides.
///
/// ```
/// use tourcount::format::graph::read;
///
/// let stream = read("Bw\nC~\nD~{\n", None)?;
/// assert_eq!(stream.map(|graph| graph.vertex_count()).collect::<Vec<_>>(), [3, 4, 5]);
///
/// let arcs = read("from,to\nOslo,Bern\nBern,Rome\nOslo,Rome\n", None)?;
/// assert!(arcs.notes().iter().any(|note| note.is_guess()), "the directions are lost");
/// assert_eq!(arcs.single()?.edges().count(), 3);
/// # Ok::<(), tourcount::Error>(())
/// ```
///
/// # Errors
/// If the text is malformed or ambiguous, or a graph is beyond the limits of [`Graph::new`].
pub fn read(text: impl Into<String>, format: Option<GraphFormat>) -> Result<Graphs> {
    read_as(text.into(), format, false)
}

/// The same as [`read`], but each edge is an arc from the vertex that is named first. digraph6 is read
/// so by either.
///
/// ```
/// let digraph = tourcount::format::graph::read_digraph("from,to\n1,2\n3,2\n", None)?.single()?;
/// assert_eq!(digraph.arcs(), Some(&[(0, 1), (2, 1)][..]));
/// # Ok::<(), tourcount::Error>(())
/// ```
///
/// # Errors
/// Also if the text says that an edge has no direction, as graph6, sparse6 and TSPLIB do.
pub fn read_digraph(text: impl Into<String>, format: Option<GraphFormat>) -> Result<Graphs> {
    read_as(text.into(), format, true)
}

fn has_no_arcs(what: impl fmt::Display) -> Error {
    Error::Invalid(format!("the edges of {what} have no direction; drop `digraph`"))
}

fn read_as(text: String, format: Option<GraphFormat>, is_digraph: bool) -> Result<Graphs> {
    let mut reading = Reading { format, is_digraph, ..Reading::default() };
    let format = if format.is_some() { format } else { detect::format(&text)? };
    text::refuse_binary(&text)?;
    if format == Some(GraphFormat::Graph6) {
        let rest = Box::new(graph6::read(text, &mut reading)?);
        return Ok(Graphs { rest, notes: reading.notes });
    }
    let graphs = read_in(&text, format, &mut reading)?;
    if graphs.len() > 1 {
        reading.notes.retain(Note::is_guess);
        reading.notes.dedup();
    }
    Ok(Graphs::of(graphs, reading.notes))
}

/// The graphs of a text in any format but graph6. Without one it is a list or a table.
pub(in crate::format) fn read_in(
    text: &str,
    format: Option<GraphFormat>,
    reading: &mut Reading,
) -> Result<Vec<Graph>> {
    Ok(vec![match format {
        Some(GraphFormat::Dimacs) => dimacs::read(text, reading)?,
        Some(GraphFormat::Tsplib) if reading.is_digraph => return Err(has_no_arcs("an HCP file")),
        Some(GraphFormat::Tsplib) => tsplib::read(text, reading)?,
        Some(GraphFormat::MatrixMarket) => market::read(text, reading)?,
        _ => return list::read(text, reading),
    }])
}

fn named(name: &str) -> Option<Result<Graph>> {
    let name = name.to_ascii_lowercase();
    let (family, size) = name.split_once(':').unwrap_or((&name, ""));
    let size = || {
        natural(size.trim())
            .ok_or_else(|| Error::Invalid(format!("write {family}:N, as in {family}:4")))
    };
    match (family, name.contains(':')) {
        ("dodecahedron", false) => Some(Ok(Graph::dodecahedron())),
        ("petersen", false) => Some(Ok(Graph::petersen())),
        ("complete", true) => Some(size().and_then(Graph::complete)),
        ("hypercube", true) => Some(size().and_then(Graph::hypercube)),
        ("triangle", true) => Some(size().and_then(Graph::triangle)),
        ("square-sum", true) => Some(size().and_then(Graph::square_sum)),
        _ => None,
    }
}
