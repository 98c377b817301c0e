//! Leapers and their sums. The (a, b)-leaper moves a cells one way and b cells at a right angle.
//!
//! A rook, a bishop or a queen *rides*: it repeats one leap as often as the board allows. So it is
//! the sum of all the multiples of that leap, and like any leaper it passes over what lies between.

use crate::base::excerpt;
use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

type Leap = (usize, usize);

const NAMED: [(&str, &[Leap]); 7] = [
    ("knight", &[(1, 2)]),
    ("king", &[(0, 1), (1, 1)]),
    ("wazir", &[(0, 1)]),
    // A piece prints by the first of its names.
    ("grid", &[(0, 1)]),
    ("camel", &[(1, 3)]),
    ("zebra", &[(2, 3)]),
    ("giraffe", &[(1, 4)]),
];
const RIDERS: [(&str, &[Leap]); 3] =
    [("rook", &[(0, 1)]), ("bishop", &[(1, 1)]), ("queen", &[(0, 1), (1, 1)])];
/// Far more than a board that can be counted has room for, and far from overflow.
const LONGEST_LEAP: usize = 1_000_000;
/// Far more than any known piece has. It bounds the work of listing the moves from a cell.
const MOST_LEAPS: usize = 100;

/// A leaper, a rook, a bishop, or a sum of these.
///
/// It parses from a name (`knight`, `king`, `wazir` or `grid`, `camel`, `zebra`, `giraffe`,
/// `rook`, `bishop`, `queen`), a leap, or a sum of these.
///
/// ```
/// let king: tourcount::Piece = "1,1+wazir".parse()?;
/// assert_eq!(king.to_string(), "king");
/// # Ok::<(), tourcount::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Piece {
    /// Ascending, each with its shorter side first.
    leaps: Vec<Leap>,
    /// The leaps that it may repeat, likewise. None of the others is a multiple of one of them.
    rides: Vec<Leap>,
}

impl Piece {
    /// The (1, 2)-leaper.
    pub fn knight() -> Self {
        Self { leaps: vec![(1, 2)], rides: Vec::new() }
    }

    /// The piece that makes any of these leaps, each in every direction.
    ///
    /// # Errors
    /// If there is no leap or over 100, or a leap is (0, 0) or longer than a million cells.
    pub fn new(leaps: impl IntoIterator<Item = (usize, usize)>) -> Result<Self> {
        let mut leaps: Vec<_> = leaps.into_iter().map(|(a, b)| (a.min(b), a.max(b))).collect();
        leaps.sort_unstable();
        leaps.dedup();
        if !(1..=MOST_LEAPS).contains(&leaps.len()) {
            return Err(Error::Invalid(format!("a piece has from 1 to {MOST_LEAPS} leaps")));
        }
        match leaps.iter().find(|(_, long)| !(1..=LONGEST_LEAP).contains(long)) {
            Some((a, b)) => Err(Error::Invalid(format!(
                "{a},{b} is no leap; its longer side must be from 1 to {LONGEST_LEAP}"
            ))),
            None => Ok(Self { leaps, rides: Vec::new() }),
        }
    }

    /// Whether its moves are as long as the board allows.
    pub(crate) fn rides(&self) -> bool {
        !self.rides.is_empty()
    }

    /// Every move as (rows, columns), once each. It repeats a leap that it rides up to `most` of
    /// that leap times.
    pub(crate) fn moves(&self, most: impl Fn((isize, isize)) -> usize) -> Vec<(isize, isize)> {
        let directions = |&(a, b): &Leap| {
            let turned = [(a as isize, b as isize), (b as isize, a as isize)].into_iter();
            turned.flat_map(|(a, b)| [(a, b), (-a, b), (a, -b), (-a, -b)])
        };
        let multiples = |(a, b)| (1..=most((a, b)) as isize).map(move |k| (k * a, k * b));
        let ridden = self.rides.iter().flat_map(directions).flat_map(multiples);
        let mut moves = Vec::from_iter(self.leaps.iter().flat_map(directions).chain(ridden));
        moves.sort_unstable();
        moves.dedup();
        moves
    }

    /// Whether every move on a flat chequered board changes colour.
    pub(crate) fn changes_colour(&self) -> bool {
        !self.rides() && self.leaps.iter().all(|(a, b)| (a + b) % 2 == 1)
    }
}

impl FromStr for Piece {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let named = |names: &[(&str, &'static [Leap])], part: &str| {
            names.iter().find(|(name, _)| name.eq_ignore_ascii_case(part)).map(|&(_, leaps)| leaps)
        };
        let leaps_of = |part: &str| match named(&NAMED, part).or(named(&RIDERS, part)) {
            Some(leaps) => Some(leaps.to_vec()),
            None => {
                let (a, b) = part.trim_matches(['(', ')']).split_once(',')?;
                Some(vec![(a.trim().parse().ok()?, b.trim().parse().ok()?)])
            }
        };
        let parts = text.split('+').map(str::trim);
        let leaps = parts.clone().map(leaps_of).collect::<Option<Vec<_>>>().ok_or_else(|| {
            let names = Vec::from_iter(NAMED.iter().chain(&RIDERS).map(|&(name, _)| name));
            Error::Invalid(format!(
                "{} is no piece; use {}, a leap such as 1,4 or a sum such as 1,2+0,1",
                excerpt(text),
                names.join(", ")
            ))
        })?;
        let ridden = Vec::from_iter(parts.filter_map(|part| named(&RIDERS, part))).concat();
        let mut leaps = Self::new(leaps.concat())?.leaps;
        let rides = Vec::from_iter(leaps.iter().copied().filter(|leap| ridden.contains(leap)));
        leaps.retain(|&(a, b)| !rides.iter().any(|&(unit, _)| a == unit * b));
        Ok(Self { leaps, rides })
    }
}

impl TryFrom<String> for Piece {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Piece> for String {
    fn from(piece: Piece) -> Self {
        piece.to_string()
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = |names: &[(&str, &[Leap])], leaps: &[Leap]| match names
            .iter()
            .find(|(_, named)| *named == leaps)
        {
            Some(&(name, _)) => vec![name.to_owned()],
            None => leaps.iter().map(|(a, b)| format!("{a},{b}")).collect(),
        };
        f.write_str(&[words(&RIDERS, &self.rides), words(&NAMED, &self.leaps)].concat().join("+"))
    }
}
