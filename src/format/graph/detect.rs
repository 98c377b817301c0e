//! Tells a file's format from its content. Its name plays no part, so a pipe reads the same.
//!
//! The order of the tests matters: a graph6 line starts with `c` on 36 vertices and with `p` on
//! 49, but never holds a space, and any two words on a line could be an edge.

use super::GraphFormat;
use super::line::{Line, lines, natural};
use crate::Result;

/// How many lines that are no comments are looked at.
const SAMPLE: usize = 100;

pub(super) fn format(text: &str) -> Result<GraphFormat> {
    let head: Vec<Line> = lines(text).take(SAMPLE).collect();
    if let Some((line, name)) = head.first().and_then(|line| Some((line, foreign(line.text)?))) {
        return Err(line.stop(format_args!(
            "{name} is not supported; convert the file to graph6, DIMACS or an edge list"
        )));
    }
    let is_comment = |line: &Line| line.text.starts_with(['c', 'C']);
    let data = lines(text).filter(|line| !is_comment(line)).take(SAMPLE);
    let mut edges =
        data.clone().filter(|line| !matches!(line.text.get(..2), Some("n " | "d " | "v " | "x ")));
    // A DIMACS file that has lost its p line must not pass for a list of weighted edges.
    let dimacs = data.clone().any(|line| is_problem_line(line.text))
        || (edges.clone().next().is_some() && edges.all(|line| is_edge_line(line.text)));
    Ok(if head.iter().any(|line| is_tsplib_keyword(line.text)) {
        GraphFormat::Tsplib
    } else if dimacs {
        GraphFormat::Dimacs
    } else if head.iter().take(2).all(|line| is_one_word(line.text)) {
        GraphFormat::Graph6
    } else {
        GraphFormat::Edges
    })
}

/// The name of a format that we know by its first line, and do not read.
fn foreign(line: &str) -> Option<&'static str> {
    let word = line.split_whitespace().next()?.to_ascii_lowercase();
    match word.as_str() {
        "graph" | "digraph" | "strict" if line.ends_with('{') => Some("Graphviz DOT"),
        "graph" if line.ends_with('[') => Some("GML"),
        "<?xml" | "<graphml" => Some("XML"),
        "%%matrixmarket" => Some("Matrix Market"),
        "*vertices" | "*network" => Some("Pajek"),
        _ if line.starts_with("PK\x03\x04") => Some("a workbook or zip archive"),
        _ if line.starts_with("\x1F\u{8B}") => Some("gzip"),
        _ => None,
    }
}

fn is_tsplib_keyword(line: &str) -> bool {
    let (key, colon) = line.split_once(':').map_or((line, false), |(key, _)| (key, true));
    let is = |keyword: &str| key.trim().eq_ignore_ascii_case(keyword);
    is("EDGE_DATA_SECTION")
        || (colon && ["TYPE", "DIMENSION", "EDGE_DATA_FORMAT"].into_iter().any(is))
}

/// `p edge 5 6`, or the like for another problem; `p q 5` is a weighted edge.
fn is_problem_line(line: &str) -> bool {
    match line.split_whitespace().take(4).collect::<Vec<_>>()[..] {
        ["p" | "P", "edge" | "col", _, ..] => true,
        ["p" | "P", _, n, m] => natural(n).and(natural(m)).is_some(),
        _ => false,
    }
}

fn is_edge_line(line: &str) -> bool {
    let words: Vec<_> = line.split_whitespace().take(4).collect();
    matches!(words[..], ["e", u, v] if natural(u).and(natural(v)).is_some())
}

/// Whether a line could be graph6 or one of its kin, damaged or not, and is no edge.
fn is_one_word(line: &str) -> bool {
    let body = line.strip_prefix(';').unwrap_or(line);
    !line.starts_with(|c: char| c.is_ascii_digit())
        && !body.contains(|c: char| c.is_whitespace() || matches!(c, ',' | ';'))
}
