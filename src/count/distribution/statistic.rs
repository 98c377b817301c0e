//! What a distribution is of, and where that has a meaning.

use super::weights::Weights;
use crate::base::excerpt;
use crate::board::segment::Angle;
use crate::count::question::Kind;
use crate::method::AnswerKind;
use crate::{Cell, Error, Extreme, Options, Piece, Question, Result, Subject, Wrap};
use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

/// The most cells or vertices on which a distribution is counted.
const MOST_CELLS: u128 = 100_000;

/// An integer that each tour, cover, cycle or path has.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Statistic {
    /// Its moves that cross more rows than columns, on a board.
    Steep,
    /// The cycles in a cover.
    Cycles,
    /// The cells in a simple cycle or path.
    Length,
    /// The sum of the weights of its moves.
    Weight(Weights),
    /// The cells at which its direction changes, on a flat board.
    Turns,
    /// The pairs of its moves that pass through each other, on a flat board.
    Crossings,
    /// The cells whose two moves make one of these angles, to the nearest degree. 180 is straight on.
    Angle(Vec<u32>),
    /// The cells whose two moves make an angle under 90°.
    Acute,
    /// The cells whose two moves make an angle over 90°, which includes going straight on.
    Obtuse,
    /// Another statistic, of which only one value is wanted. [`only`](Self::only) makes it.
    Only(Extreme, Box<Statistic>),
}

/// Reads a name, such as `turns` or `angle=37,53`. The name `weight` gives no weights yet.
impl FromStr for Statistic {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.trim().to_lowercase();
        let named = [Self::Steep, Self::Cycles, Self::Length, Self::Weight(Weights::default())];
        let geometric = [Self::Turns, Self::Crossings, Self::Acute, Self::Obtuse];
        if let Some(found) = named.into_iter().chain(geometric).find(|it| it.to_string() == name) {
            return Ok(found);
        }
        let degrees = |angle: &str| angle.trim().trim_end_matches('°').parse().ok();
        let angles =
            name.split_once('=').filter(|(word, _)| matches!(word.trim(), "angle" | "angles"));
        let angles = angles.and_then(|(_, list)| list.split(',').map(degrees).collect());
        angles.map(Self::Angle).ok_or_else(|| {
            Error::Invalid(format!(
                "{} is no statistic; write steep, cycles, length, weight, turns, crossings, acute, \
                 obtuse, or whole degrees as in angle=37,53",
                excerpt(text)
            ))
        })
    }
}

/// Its name, such as `steep`.
impl fmt::Display for Statistic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Only(_, whole) => return whole.fmt(f),
            Self::Angle(angles) => return write!(f, "angle={}", listed(angles, ",")),
            Self::Steep => "steep",
            Self::Cycles => "cycles",
            Self::Length => "length",
            Self::Weight(_) => "weight",
            Self::Turns => "turns",
            Self::Crossings => "crossings",
            Self::Acute => "acute",
            Self::Obtuse => "obtuse",
        })
    }
}

fn listed<'a>(angles: impl IntoIterator<Item = &'a u32>, between: &str) -> String {
    Vec::from_iter(angles.into_iter().map(u32::to_string)).join(between)
}

impl Statistic {
    /// Asks only for its least or its greatest value, and how many have that. This is proved without
    /// the rest of the distribution, and so reaches far wider boards.
    ///
    /// ```
    /// use tourcount::{Board, Extreme, Options, Question, Statistic, distribution};
    ///
    /// let fewest_turns = Statistic::Turns.only(Extreme::Least);
    /// let board = Board::new(8, 8)?;
    /// let best = distribution(board, &Question::closed(), &fewest_turns, &Options::default())?;
    /// assert_eq!(Vec::from_iter(best.counts), [(45, 112u8.into())]);
    /// # Ok::<(), tourcount::Error>(())
    /// ```
    #[must_use]
    pub fn only(self, extreme: Extreme) -> Self {
        Self::Only(extreme, Box::new(self.whole().clone()))
    }

    /// The one value that is wanted, unless all are.
    pub fn extreme(&self) -> Option<Extreme> {
        if let Self::Only(extreme, _) = self { Some(*extreme) } else { None }
    }

    /// The same with all its values.
    pub(crate) fn whole(&self) -> &Self {
        if let Self::Only(_, whole) = self { whole.whole() } else { self }
    }

    /// Whether it counts pairs of moves, by how they lie in the plane.
    pub(crate) fn is_geometric(&self) -> bool {
        let whole = self.whole();
        matches!(whole, Self::Turns | Self::Crossings | Self::Angle(_) | Self::Acute | Self::Obtuse)
    }

    /// Whether it counts the second of three cells that follow each other.
    pub(crate) fn counts_wedge(&self, cells: [Cell; 3]) -> bool {
        let angle = Angle::at(cells);
        match self.whole() {
            Self::Turns => angle.is_turn(),
            Self::Angle(wanted) => wanted.contains(&angle.degrees()),
            Self::Acute => angle.is_acute(),
            Self::Obtuse => angle.is_obtuse(),
            _ => false,
        }
    }

    /// What a value is more than the sum of the scores: a path has one cell more than it has moves.
    pub(crate) fn offset(&self, question: &Question) -> i64 {
        i64::from(*self.whole() == Self::Length && question.kind.has_ends())
    }

    /// If it asks for the longest cycles or paths, the question for those that have every cell.
    pub(crate) fn spanning(&self, subject: &Subject, question: &Question) -> Option<Question> {
        let kind = match question.kind {
            Kind::Cycles(None) => Kind::Closed,
            // One cell is an open tour, but no path.
            Kind::Paths(None) if subject.size() > 1 => Kind::Open,
            _ => return None,
        };
        let is_longest = *self.whole() == Self::Length && self.extreme() == Some(Extreme::Most);
        is_longest.then(|| Question { kind, ..question.clone() })
    }

    /// Refuses, by name, what has no meaning or cannot be honoured.
    pub(crate) fn check(
        &self,
        subject: &Subject,
        question: &Question,
        options: &Options,
    ) -> Result<()> {
        let invalid = |why: &str| Err(Error::Invalid(why.into()));
        match (self.whole(), question.kind) {
            _ if self.is_geometric() => self.check_geometry(subject, question),
            (Self::Steep, _) if !matches!(subject, Subject::Board(_)) => invalid(
                "`by=steep` needs the rows and columns of a board; weigh a graph's edges with \
                 `by=weight`",
            ),
            (Self::Cycles, kind) if kind != Kind::Covers => {
                invalid("`by=cycles` counts the cycles in a cover; add `covers`")
            }
            (Self::Cycles, _) if subject.is_digraph() => Ok(()),
            (Self::Cycles, _) if question.directed && question.moves().any(|(_, used)| used) => {
                Err(Error::Unsupported(
                    "`by=cycles` does not take `with` for directed covers; subtract the counts \
                     `without` that move from all"
                        .into(),
                ))
            }
            (Self::Length, Kind::Closed | Kind::Open | Kind::Covers) => invalid(
                "`by=length` needs `cycle_length=all` or `path_length=all`: a tour or a cover \
                 always has every cell",
            ),
            (Self::Weight(weights), _) => weights.check(subject),
            _ => Ok(()),
        }?;
        options.method.require(AnswerKind::Distribution)?;
        if options.context.needs_dense() {
            let why = "`checkpoint` and `mpi` do not go with `by`; count without them";
            Err(Error::Unsupported(why.into()))
        } else if subject.size() > MOST_CELLS {
            Err(Error::Limit(format!(
                "{subject} is beyond the limit of {MOST_CELLS} cells for a distribution; ask for a \
                 smaller one"
            )))
        } else {
            Ok(())
        }
    }

    fn check_geometry(&self, subject: &Subject, question: &Question) -> Result<()> {
        let invalid = |why: &str| Err(Error::Invalid(format!("`by={self}` {why}")));
        let Subject::Board(board) = subject else {
            return invalid("needs the rows and columns of a board, and so takes no graph or box");
        };
        if board.wrap() != Wrap::None {
            return invalid("does not go with `wrap`, where a move may have two routes");
        }
        if question.kind == Kind::Covers && question.directed {
            return invalid(
                "has no meaning for a directed cover, which may make one move twice; drop `directed`",
            );
        }
        let Self::Angle(wanted) = self.whole() else { return Ok(()) };
        let possible = angles_of(board.piece());
        if wanted.is_empty() || !wanted.iter().all(|angle| possible.contains(angle)) {
            let possible = listed(&possible, ", ");
            return invalid(&format!(
                "does not name angles that two moves of this piece make; they are {possible}"
            ));
        }
        Ok(())
    }
}

/// The angles that two different moves of a piece can make.
fn angles_of(piece: &Piece) -> BTreeSet<u32> {
    // A rider makes every angle with one leap or two.
    let moves = piece.moves(|_| 2).into_iter().map(|(down, right)| [down as i64, right as i64]);
    let moves = Vec::from_iter(moves);
    let pairs =
        moves.iter().flat_map(|&a| moves.iter().filter(move |&&b| b != a).map(move |&b| (a, b)));
    pairs.map(|(a, b)| Angle::between(a, b).degrees()).collect()
}
