//! The notation for a definition in the data files: its boards, then words that say what is counted.
//!
//! `4x(2n-1) open symmetry=any distinct` is A328340. The words follow the command line's options.

use super::definition::{Boards, Definition};
use crate::base::excerpt;
use crate::count::ends::End;
use crate::count::question::Kind;
use crate::problem::Lengths;
use crate::{Board, Error, Graph, Question, Region, Result, Subject, Symmetry, Wrap};

/// The rows of a data file, each as its line number and its words. `#` opens a comment line.
pub(crate) fn rows(text: &str) -> impl Iterator<Item = (usize, Vec<&str>)> {
    let numbered = (1..).zip(text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>()));
    numbered.filter(|(_, words)| words.first().is_some_and(|first| !first.starts_with('#')))
}

/// Reads the boards and the words after them.
pub(crate) fn definition(words: &[&str]) -> Result<Definition> {
    let (first, rest) = words.split_first().ok_or_else(|| unknown(""))?;
    definition_on(boards(first)?, rest)
}

/// Reads the words about some boards. Only the name of a vertex minds the case of its letters.
pub(crate) fn definition_on(boards: Boards, words: &[&str]) -> Result<Definition> {
    let mut definition = Definition::new(boards, Question::closed());
    let mut topics: Vec<(String, &str)> = Vec::new();
    for &word in words {
        let (key, value) = word.split_once('=').unwrap_or((word, ""));
        let key = key.to_lowercase();
        if !apply_place(&key, value, &mut definition)? {
            apply(&key, &value.to_lowercase(), &mut definition).ok_or_else(|| unknown(word))?;
        }
        let Some(topic) = topic(&key) else { continue };
        if let Some((_, earlier)) = topics.iter().find(|(settled, _)| settled == topic) {
            let [earlier, word] = [earlier, word].map(excerpt);
            return Err(Error::Invalid(format!("{word} does not go with {earlier}")));
        }
        topics.push((topic.into(), word));
    }
    let question = &mut definition.question;
    if question.has_given_ends() && topics.iter().all(|(topic, _)| topic != KIND) {
        question.kind = Kind::Open;
    }
    Ok(definition)
}

fn unknown(word: &str) -> Error {
    Error::Invalid(format!("{} is not understood", excerpt(word)))
}

const KIND: &str = "kind";

/// What a word settles, if no other word may settle it too.
fn topic(key: &str) -> Option<&str> {
    match key {
        "closed" | "open" | "covers" | "cycle-length" | "path-length" => Some(KIND),
        "start" | "end" | "with" | "without" => None,
        other => Some(other),
    }
}

/// Applies a word that names places, and says whether it is one.
fn apply_place(key: &str, value: &str, definition: &mut Definition) -> Result<bool> {
    let Definition { boards, question, .. } = definition;
    let place = |text: &str| match &boards {
        Boards::Family(family) => family.place(text),
        Boards::Only(_) => text.parse(),
    };
    let ends = || {
        let (from, to) = value.split_once(':').ok_or_else(|| {
            Error::Invalid(format!("{} is no move; write two cells, as in a1:b3", excerpt(value)))
        })?;
        Ok::<_, Error>([place(from)?, place(to)?])
    };
    let widened = |end: &End| {
        let region = Region::line(value).map_or_else(|| place(value).map(Region::Place), Ok)?;
        Ok::<_, Error>(End::among([end.regions(), vec![region]].concat()))
    };
    match key {
        "start" => question.start = widened(&question.start)?,
        "end" => question.end = widened(&question.end)?,
        "with" => question.with.push(ends()?),
        "without" => question.without.push(ends()?),
        _ => return Ok(false),
    }
    Ok(true)
}

fn apply(key: &str, value: &str, definition: &mut Definition) -> Option<()> {
    let Definition { boards, question, n_is_length, .. } = definition;
    match (key, value) {
        ("closed", "") => question.kind = Kind::Closed,
        ("open", "") => question.kind = Kind::Open,
        ("covers", "") => question.kind = Kind::Covers,
        ("cycle-length" | "path-length", "n") => {
            *n_is_length = true;
            apply(key, "all", definition)?;
        }
        ("cycle-length", "all") => question.kind = Kind::Cycles(None),
        ("cycle-length", length) => {
            question.kind = Kind::Cycles(Some(Lengths::exactly(length.parse().ok()?)))
        }
        ("path-length", "all") => question.kind = Kind::Paths(None),
        ("path-length", length) => {
            question.kind = Kind::Paths(Some(Lengths::exactly(length.parse().ok()?)))
        }
        ("directed", "") => question.directed = true,
        ("distinct", "") => question.distinct = true,
        ("symmetry", name) => question.symmetry = Some(named(Symmetry::ALL, name)?),
        ("wrap", name) => match (boards, named(Wrap::JOINED, name)?) {
            (Boards::Family(family), wrap) => family.wrap = wrap,
            (Boards::Only(Subject::Board(board)), wrap) => *board = board.clone().with_wrap(wrap),
            _ => return None,
        },
        ("piece", name) => match (boards, name.parse().ok()?) {
            (Boards::Family(family), piece) => family.piece = piece,
            (Boards::Only(Subject::Board(board)), piece) => {
                *board = board.clone().with_piece(piece)
            }
            _ => return None,
        },
        ("times", factor) => {
            definition.factor = factor.parse().ok().filter(|&factor| factor > 0)?
        }
        (term, value) => {
            let n = term.strip_prefix("a(")?.strip_suffix(')')?;
            definition.conventions.push((n.parse().ok()?, value.parse().ok()?));
        }
    }
    Some(())
}

pub(crate) fn named<T: Copy + ToString>(values: &[T], name: &str) -> Option<T> {
    values.iter().copied().find(|value| value.to_string() == name)
}

/// Reads one graph, one board or a [`Family`](crate::Family).
pub(crate) fn boards(word: &str) -> Result<Boards> {
    let graph = |graph| Ok(Boards::Only(Subject::Graph(graph)));
    match (word.split_once(':').unwrap_or((word, "")), word.parse::<Board>()) {
        (("dodecahedron", ""), _) => graph(Graph::dodecahedron()),
        (("petersen", ""), _) => graph(Graph::petersen()),
        (("square-sum", last), _) if let Ok(last) = last.parse() => graph(Graph::square_sum(last)?),
        (("multipartite", parts), _) => graph(multipartite(parts).ok_or_else(|| unknown(word))?),
        (_, Ok(board)) => Ok(Boards::Only(board.into())),
        _ => word.parse().map(Boards::Family),
    }
}

/// Whether a word names graphs, which may take long to build, and not flat boards.
pub(crate) fn names_graphs(word: &str) -> bool {
    let word = word.to_lowercase().replace("*n", "n");
    let is_box = word.matches(['x', '×', '*']).count() > 1;
    is_box || word.contains([':', '_'])
}

/// The complete multipartite graph with parts of these sizes, such as `4,5,6`.
fn multipartite(sizes: &str) -> Option<Graph> {
    let mut part_of = Vec::new();
    for (part, size) in sizes.split(',').enumerate() {
        part_of.extend(std::iter::repeat_n(part, size.parse::<u8>().ok()?.into()));
    }
    let pairs = (0..part_of.len()).flat_map(|u| (0..u).map(move |v| (u, v)));
    Graph::new(part_of.len(), pairs.filter(|&(u, v)| part_of[u] != part_of[v])).ok()
}
