//! Where a path may begin and end: anywhere, at one place, or in a set of them.

use super::place::{from_one, signed};
use crate::graph::within;
use crate::{Cell, Error, Place, Result, Subject};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::fmt;

/// Some of the places at which a path may begin or end.
///
/// It parses as a [`Place`] does, or from `ROW,*` or `*,COL`.
///
/// ```
/// use tourcount::Region;
///
/// assert_eq!("-1,*".parse::<Region>()?, Region::Row(-1));
/// assert_eq!("*,1".parse::<Region>()?, Region::Column(0));
/// # Ok::<(), tourcount::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Region {
    /// One cell or vertex.
    Place(Place),
    /// A row of a board, counted from 0 or, if it is negative, back from the last, which is −1.
    Row(isize),
    /// A column of a board, counted in the same way.
    Column(isize),
}

impl Region {
    /// Its plain cells or vertices on a subject.
    pub(crate) fn on(self, subject: &Subject) -> impl Iterator<Item = Place> {
        let (rows, cols) = match subject {
            Subject::Board(board) => (board.rows(), board.cols()),
            Subject::Graph(_) => (0, 0),
        };
        let places: Box<dyn Iterator<Item = Place>> = match self {
            Self::Place(place) => Box::new([place].into_iter()),
            Self::Row(row) => {
                let cells = move |row| (0..cols).map(move |col| Cell::new(row, col).into());
                Box::new(within(row, rows).into_iter().flat_map(cells))
            }
            Self::Column(col) => {
                let cells = move |col| (0..rows).map(move |row| Cell::new(row, col).into());
                Box::new(within(col, cols).into_iter().flat_map(cells))
            }
        };
        places.filter_map(|place| subject.find(place))
    }

    pub(crate) fn is_on(self, subject: &Subject) -> bool {
        self.on(subject).next().is_some()
    }

    /// The row or the column that a text names, if it names one.
    pub(crate) fn line(text: &str) -> Option<Self> {
        let (row, col) = text.trim().trim_matches(['(', ')']).split_once(',')?;
        match (row.trim(), col.trim()) {
            (row, "*") => signed(row).map(Self::Row),
            ("*", col) => signed(col).map(Self::Column),
            _ => None,
        }
    }
}

impl<T: Into<Place>> From<T> for Region {
    fn from(place: T) -> Self {
        Self::Place(place.into())
    }
}

impl std::str::FromStr for Region {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::line(text).map_or_else(|| text.parse().map(Self::Place), Ok)
    }
}

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Place(place) => place.fmt(f),
            Self::Row(row) => write!(f, "{},*", from_one(row)),
            Self::Column(col) => write!(f, "*,{}", from_one(col)),
        }
    }
}

/// Where one of a path's two ends may lie. A share stores it as nothing, a place or a list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum End {
    #[default]
    Anywhere,
    At(Place),
    Among(Vec<Region>),
}

impl End {
    pub fn among(regions: Vec<Region>) -> Self {
        match regions[..] {
            [Region::Place(place)] => Self::At(place),
            _ => Self::Among(regions),
        }
    }

    pub fn is_given(&self) -> bool {
        *self != Self::Anywhere
    }

    /// The place, if just one is given.
    pub fn place(&self) -> Option<Place> {
        if let Self::At(place) = *self { Some(place) } else { None }
    }

    /// What is given.
    pub fn regions(&self) -> Vec<Region> {
        match self {
            Self::Anywhere => Vec::new(),
            Self::At(place) => vec![Region::Place(*place)],
            Self::Among(regions) => regions.clone(),
        }
    }

    /// The plain cells or vertices of a subject at which it may lie, unless it may lie anywhere.
    pub fn on(&self, subject: &Subject) -> Option<HashSet<Place>> {
        let places = self.regions().into_iter().flat_map(|region| region.on(subject));
        self.is_given().then(|| places.collect())
    }

    /// The same with the images of its places, if each has one. Rows and columns stay as they are.
    pub fn moved(&self, image: impl Fn(Place) -> Option<Place>) -> Option<Self> {
        let moved = |region: &Region| match *region {
            Region::Place(place) => image(place).map(Region::Place),
            line => Some(line),
        };
        match self {
            Self::Anywhere => Some(Self::Anywhere),
            Self::At(place) => image(*place).map(Self::At),
            Self::Among(regions) => {
                regions.iter().map(moved).collect::<Option<_>>().map(Self::Among)
            }
        }
    }
}

impl From<Option<Place>> for End {
    fn from(place: Option<Place>) -> Self {
        place.map_or(Self::Anywhere, Self::At)
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = Vec::from_iter(self.regions().iter().map(Region::to_string));
        f.write_str(&names.join(" or "))
    }
}
