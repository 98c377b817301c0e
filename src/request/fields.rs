//! The request itself.

use super::values::{GraphSource, Length, MoveName, PlaceName, Source, StripSource, WeightSource};
use crate::format::graph::GraphFormat;
use crate::{Piece, Statistic, Symmetry, Wrap};

/// Where and what to count. Each field is the option of the same name, which the manual explains.
///
/// A method refuses any field that is given and that it has no use for, so none is ever ignored.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// A board such as `8x8` or a box such as `2x3x4`. For a sequence it is the rows, such as `3`,
    /// `3..6` or `3,5`, or the notation of a [`Family`](crate::Family).
    pub board: Option<String>,
    /// The picture of a board.
    pub shape: Option<Source>,
    /// A graph, or a file of several.
    pub graph: Option<GraphSource>,
    /// The format of the file of `graph` or `product`, if it is not to be detected.
    pub graph_format: Option<GraphFormat>,
    /// Whether the edges of `graph` are arcs.
    pub digraph: bool,
    /// The graph that is multiplied by a path.
    pub product: Option<GraphSource>,
    /// A periodic graph.
    pub strip: Option<StripSource>,
    /// How many columns of `product` or `strip` are meant.
    pub columns: Option<usize>,
    /// The piece, unless it is the knight.
    pub piece: Option<Piece>,
    /// The edges of the board that are joined.
    pub wrap: Option<Wrap>,

    /// Whether the terms are the squares.
    pub square: bool,
    /// The columns that each term adds.
    pub step: Option<usize>,
    /// The first n.
    pub from: Option<usize>,
    /// The last n.
    pub to: Option<usize>,

    /// Whether tours are open.
    pub open: bool,
    /// Whether cycle covers are counted.
    pub covers: bool,
    /// The length of the simple cycles that are counted.
    pub cycle_length: Option<Length>,
    /// The length of the simple paths that are counted.
    pub path_length: Option<Length>,
    /// Whether each direction counts.
    pub directed: bool,
    /// Whether tours count once for each class under the board's symmetries.
    pub distinct: bool,
    /// The symmetry that the tours have.
    pub symmetry: Option<Symmetry>,
    /// Where they begin.
    pub start: Option<PlaceName>,
    /// Where they end.
    pub end: Option<PlaceName>,
    /// The moves that they make.
    pub with: Vec<MoveName>,
    /// The moves that they avoid.
    pub without: Vec<MoveName>,
    /// The path that they begin with. One name may hold several, with blanks between.
    pub prefix: Vec<PlaceName>,
    /// The statistic of a distribution.
    pub by: Option<Statistic>,
    /// The weights of the moves.
    pub weights: Option<WeightSource>,
    /// Whether only the least value of the statistic is wanted.
    pub least: bool,
    /// Whether only the greatest is.
    pub most: bool,

    /// An entry of the OEIS, which says where and what to count.
    pub oeis: Option<String>,
    /// The user's own entries.
    pub catalogue: Option<Source>,
    /// In place of `to`, the number of an entry's terms.
    pub terms: Option<u64>,
    /// The most digits in a term of an entry.
    pub max_digits: Option<u32>,
    /// The name that a submission credits.
    pub author: Option<String>,
    /// The last n that the OEIS has already.
    pub known: Option<i64>,
    /// The n of the first term that is checked, if the terms are not numbered.
    pub offset: Option<i32>,
    /// The column of a table that holds the terms to check.
    pub column: Option<String>,
}

impl Request {
    /// The names of the fields that are given.
    pub(super) fn given(&self) -> Vec<&'static str> {
        let unset = Self::default();
        macro_rules! given {
            ($($field:ident)*) => {{
                // A field that is missing below does not compile.
                let Self { $($field),* } = self;
                [$((stringify!($field), *$field != unset.$field)),*]
            }};
        }
        let fields = given!(
            board shape graph graph_format digraph product strip columns piece wrap
            square step from to
            open covers cycle_length path_length directed distinct symmetry start end with without
            prefix by weights least most
            oeis catalogue terms max_digits author known offset column
        );
        fields.into_iter().filter(|&(_, is_given)| is_given).map(|(name, _)| name).collect()
    }
}
