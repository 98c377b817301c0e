//! The values of a request's fields, before anything is read or looked up.

use crate::format::Note;
use crate::{Error, Graph, Place, Result};
use std::path::PathBuf;

/// What is told each note on a file, as soon as the file is read.
pub type OnNote<'a> = &'a dyn Fn(&Note);

/// Passes on a reader's notes, and gives what it read.
pub(super) fn noted<T>((value, notes): (T, Vec<Note>), on_note: OnNote) -> T {
    for note in &notes {
        on_note(note);
    }
    value
}

pub(super) fn invalid<T>(why: impl Into<String>) -> Result<T> {
    Err(Error::Invalid(why.into()))
}

/// A file, or what it would hold.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// A path, or `-` for standard input.
    File(PathBuf),
    /// The text itself.
    Text(String),
}

/// Where a graph comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum GraphSource {
    /// It is to be read. A name such as `petersen` may stand in place of the path.
    Read(Source),
    /// It is at hand.
    Built(Graph),
}

/// Where a lattice comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum StripSource {
    /// It is to be read.
    Read(Source),
    /// The labels of a column's vertices, and the edges as for [`Lattice::new`](crate::Lattice::new).
    Listed(Vec<String>, Vec<(usize, usize, usize)>),
}

/// Where the weights of the moves come from.
#[derive(Clone, Debug, PartialEq)]
pub enum WeightSource {
    /// They are to be read.
    Read(Source),
    /// The two ends of each move, and its weight.
    Listed(Vec<(PlaceName, PlaceName, i64)>),
}

/// A cell or a vertex, as the user names it.
#[derive(Clone, Debug, PartialEq)]
pub enum PlaceName {
    /// `ROW,COL`, a chess square, or the label of a vertex. A start or an end may also be a row
    /// `ROW,*` or a column `*,COL`.
    Written(String),
    /// One that the front end has looked up among labels of its own.
    Found(Place),
    /// Any of these. Only the start and the end of a count may be a set.
    AnyOf(Vec<PlaceName>),
}

impl PlaceName {
    /// The one name, or the set of several. There is none if there are no names.
    pub fn any_of(names: Vec<Self>) -> Option<Self> {
        match <[Self; 1]>::try_from(names) {
            Ok([name]) => Some(name),
            Err(names) => (!names.is_empty()).then_some(Self::AnyOf(names)),
        }
    }
}

impl From<&str> for PlaceName {
    fn from(text: &str) -> Self {
        Self::Written(text.into())
    }
}

/// A move, as the user names it.
#[derive(Clone, Debug, PartialEq)]
pub enum MoveName {
    /// Its ends with a colon between.
    Written(String),
    /// Its ends.
    Ends(PlaceName, PlaceName),
}

/// The length of the simple cycles or paths that are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    /// Any.
    All,
    /// So many cells.
    Cells(usize),
    /// From so many cells to so many, both included.
    Between(usize, usize),
}

impl Length {
    /// Reads `all`, `K` or `A..B`. A range with no A begins at 2, and one with no B has no end.
    pub fn read(text: &str) -> Option<Self> {
        let text = text.trim();
        if text.eq_ignore_ascii_case("all") {
            return Some(Self::All);
        }
        let Some((least, most)) = text.split_once("..") else {
            return text.parse().ok().map(Self::Cells);
        };
        let number = |text: &str, none| match text.trim() {
            "" => Some(none),
            digits => digits.parse().ok(),
        };
        let most = number(most.strip_prefix('=').unwrap_or(most), usize::MAX)?;
        Some(Self::Between(number(least, most.min(2))?, most))
    }
}
