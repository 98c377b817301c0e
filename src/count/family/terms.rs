//! A family has a member of every *size* from 1, and its term n is the one of size step·n + shift.
//!
//! The size is the columns of a strip, the side of a square, or the cells of a ragged board. So
//! 4 × (2n + 1) is the strip of 4 rows, with step 2 and shift 1.

use super::linear::Linear;
use crate::base::excerpt;
use crate::board::{boxes, variant};
use crate::{Board, Cell, Error, Graph, Lattice, Piece, Place, Result, Subject, Wrap};
use num_integer::Integer;
use std::fmt;
use std::ops::RangeInclusive;

/// Far beyond what can be counted, and still quick to build.
const LARGEST_HYPERCUBE: usize = 10;

/// The member of each size.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    /// The rectangle or the box whose sides are these functions of the size.
    Sides(Vec<Linear>),
    /// Every rectangle, by antidiagonals: 1×1, 1×2, 2×1, 1×3, 2×2, 3×1, ...
    Antidiagonals,
    /// Every rectangle that is no wider than high, as a triangle by rows: 1×1, 2×1, 2×2, 3×1, ...
    Rows,
    /// The first cells, column by column, of a strip with this many rows.
    Ragged(usize),
    /// The hypercube of that dimension.
    Hypercubes,
    /// The triangular grid with that many vertices on a side.
    Triangles,
    /// The numbers from 1 to the size, joined where they add up to a square.
    SquareSums,
    /// The first columns of a lattice.
    Columns(Lattice),
}

/// A sequence of boards or graphs, indexed by n.
///
/// It parses from the notation of the OEIS catalogue: `3xn`, `4x(2n+1)`, `(n+1)x(n+1)`,
/// `2x3xn`, `K_4xP_n`, `antidiagonals`, `triangle-by-rows`, `ragged:5,n`, `hypercube:n`,
/// `triangle:n` or `square-sum:n`.
///
/// ```
/// use tourcount::Family;
///
/// let even_boards = Family::strip(3).step(2);
/// assert_eq!(even_boards.board(5)?.to_string(), "3x10");
/// let odd_boards: Family = "4x(2n+1)".parse()?;
/// assert_eq!(odd_boards.board(0)?.to_string(), "4x1");
/// # Ok::<(), tourcount::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Family {
    shape: Shape,
    pub(crate) step: usize,
    shift: i128,
    pub(crate) piece: Piece,
    pub(crate) wrap: Wrap,
}

impl Family {
    pub(super) fn new(shape: Shape, Linear { step, shift }: Linear) -> Self {
        Self { shape, step, shift, piece: Piece::knight(), wrap: Wrap::None }
    }

    /// The boards of `rows` rows and n columns.
    pub fn strip(rows: usize) -> Self {
        Self::new(Shape::Sides(vec![Linear::constant(rows), Linear::N]), Linear::N)
    }

    /// The squares of side n.
    pub fn squares() -> Self {
        Self::new(Shape::Sides(vec![Linear::N; 2]), Linear::N)
    }

    /// The first n columns of a lattice. A question names its vertex u of column c as the cell in
    /// row u and column c.
    ///
    /// ```
    /// use tourcount::{Family, Graph, Lattice, Options, Question, table};
    ///
    /// let prisms = Family::of_lattice(Lattice::product(&Graph::complete(4)?)?);
    /// let mut terms = Vec::new();
    /// table(&prisms, 1..=4, &Question::closed(), &Options::default(), |_, count| {
    ///     terms.push(count.to_string());
    ///     Ok(())
    /// })?;
    /// assert_eq!(terms, ["3", "30", "198", "1326"]);
    /// # Ok::<(), tourcount::Error>(())
    /// ```
    pub fn of_lattice(lattice: Lattice) -> Self {
        Self::new(Shape::Columns(lattice), Linear::N)
    }

    /// Makes term n the board with `step`·n columns, and as many more as its notation adds.
    #[must_use]
    pub fn step(self, step: usize) -> Self {
        Self { step, ..self }
    }

    /// The same boards for another piece.
    #[must_use]
    pub fn with_piece(self, piece: Piece) -> Self {
        Self { piece, ..self }
    }

    /// The same boards with some edges joined.
    #[must_use]
    pub fn with_wrap(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
    }

    /// The rows of a strip of full rectangles; none for any other family.
    pub fn rows(&self) -> Option<usize> {
        match &self.shape {
            Shape::Sides(sides) if sides[1..] == [Linear::N] => sides[0].as_constant(),
            _ => None,
        }
    }

    /// The cells or vertices in a column, if the members differ only in how many columns they have.
    pub(crate) fn height(&self) -> Option<usize> {
        match &self.shape {
            Shape::Sides(sides) => {
                let mut section = sides.strip_suffix(&[Linear::N])?.iter();
                section.try_fold(1, |cells, side| Some(side.as_constant()?.saturating_mul(cells)))
            }
            Shape::Columns(lattice) => Some(lattice.rows()),
            _ => None,
        }
    }

    /// The most columns that a move leads on, unless the piece rides.
    pub(crate) fn reach(&self) -> usize {
        let leaps = self.piece.moves(|_| 1).into_iter().map(|(_, right)| right.unsigned_abs());
        match &self.shape {
            Shape::Columns(lattice) => lattice.periodic().reach(),
            _ => leaps.max().unwrap_or(0),
        }
    }

    /// The place that a text names in every term: a cell as [`Place`] reads it or, in a box or a
    /// lattice, a vertex by its label. A negative column moves with the far end.
    ///
    /// # Errors
    /// If it names none.
    pub fn place(&self, text: &str) -> Result<Place> {
        let lacking =
            |how: String| Error::Invalid(format!("{} is not a cell of {self}{how}", excerpt(text)));
        match (self.subject(self.reaching(self.least_size()))?, self.rows()) {
            (_, Some(rows)) => {
                text.parse::<Place>()?.in_rows(rows).ok_or_else(|| lacking(String::new()))
            }
            (Subject::Board(_), None) => text.parse(),
            (Subject::Graph(graph), None) => {
                let Some((lattice, _)) = graph.origin().filter(|_| self.height().is_some()) else {
                    return Err(lacking(
                        ", whose cells change their names with n; name none".into(),
                    ));
                };
                Place::in_lattice(lattice, text)
                    .ok_or_else(|| lacking(format!("; its first is {}", excerpt(&graph.label(0)))))
            }
        }
    }

    /// Whether its terms are boxes in which a cell's number depends on n.
    pub(crate) fn renames_its_cells(&self) -> bool {
        matches!(&self.shape, Shape::Sides(sides) if sides.len() > 2) && self.height().is_none()
    }

    /// Whether every move of a term is also one of each later term.
    pub(crate) fn keeps_its_moves(&self) -> bool {
        let has_fixed_rows = self.rows().is_some() || matches!(self.shape, Shape::Ragged(_));
        let has_moving_seam = self.wrap.cols() || (self.wrap.rows() && !has_fixed_rows);
        !self.is_two_way_table() && !has_moving_seam && !self.renames_its_cells()
    }

    /// The same with another number of rows, if it has [`rows`](Self::rows).
    pub(crate) fn with_rows(self, rows: usize) -> Self {
        if self.rows().is_some() { Self { shape: Self::strip(rows).shape, ..self } } else { self }
    }

    /// Whether it runs through the rectangles of every height and width.
    fn is_two_way_table(&self) -> bool {
        matches!(self.shape, Shape::Antidiagonals | Shape::Rows)
    }

    pub(crate) fn is_squares(&self) -> bool {
        self.shape == Self::squares().shape
    }

    /// Whether it is the strip or the squares with `step`·n columns.
    pub(crate) fn is_regular(&self) -> bool {
        self.shift == 0 && (self.rows().is_some() || self.is_squares())
    }

    /// The columns that each term adds.
    pub fn columns_per_term(&self) -> usize {
        self.step
    }

    fn sizes(&self) -> Linear {
        Linear { step: self.step, shift: self.shift }
    }

    /// The size of term `n`: on a strip, its columns.
    pub(crate) fn size(&self, n: i128) -> Result<usize> {
        if self.step == 0 {
            return Err(Error::Invalid(
                "a `step` of 0 leaves no cells; it must be at least 1".into(),
            ));
        }
        let size = self.sizes().at(n);
        if size < self.least_size() as i128 {
            let first = self.reaching(self.least_size());
            return Err(Error::Invalid(format!(
                "term {n} of {self} has no cells; begin at n = {first}"
            )));
        }
        usize::try_from(size).map_err(|_| too_long(n))
    }

    fn least_size(&self) -> usize {
        let Shape::Sides(sides) = &self.shape else { return 1 };
        let growing = sides.iter().filter(|side| side.step > 0);
        growing.map(|side| side.reaching(1)).max().unwrap_or(1)
    }

    /// The first term whose size is `size` or more.
    pub(crate) fn reaching(&self, size: usize) -> usize {
        self.sizes().reaching(size)
    }

    /// The family without a shift that has all these terms among its own, and the fewest others.
    /// For 4 × (2n + 1) it is 4 × n.
    pub(crate) fn unshifted(&self) -> Self {
        let rest = self.shift.rem_euclid(self.step.max(1) as i128) as usize;
        Self { step: self.step.gcd(&rest), shift: 0, ..self.clone() }
    }

    /// The board of term `n`.
    ///
    /// # Errors
    /// As for [`subject`](Self::subject), or if the term is no board.
    pub fn board(&self, n: usize) -> Result<Board> {
        match self.subject(n)? {
            Subject::Board(board) => Ok(board),
            _ => Err(Error::Invalid(format!("the terms of {self} are graphs, not boards"))),
        }
    }

    /// The board or graph of term `n`.
    ///
    /// # Errors
    /// If it has no cells or is too large, or if a graph is given a piece or a wrap, or a box a wrap.
    pub fn subject(&self, n: usize) -> Result<Subject> {
        self.term(n as i128)
    }

    /// The same for any integer.
    pub(crate) fn term(&self, n: i128) -> Result<Subject> {
        let size = self.size(n)?;
        let rectangle = |rows, cols| -> Result<Board> {
            Ok(Board::new(rows, cols)?.with_piece(self.piece.clone()).with_wrap(self.wrap))
        };
        Ok(match &self.shape {
            Shape::Sides(sides) => {
                let sides =
                    sides.iter().map(|side| side.at(size as i128).try_into().or(Err(too_long(n))));
                match &sides.collect::<Result<Vec<usize>>>()?[..] {
                    &[rows, cols] => rectangle(rows, cols)?.into(),
                    _ if self.wrap != Wrap::None => {
                        return Err(Error::Invalid("`wrap` does not go with a box".into()));
                    }
                    sides => {
                        // The columns of every term must lie along one axis, if the terms share them.
                        let has_columns = self.height().is_some();
                        let along =
                            if has_columns { sides.len() - 1 } else { boxes::longest(sides) };
                        boxes::lattice(sides, along, &self.piece)?.unlisted(sides[along])?.into()
                    }
                }
            }
            Shape::Antidiagonals => {
                let (line, place) = triangle_place(size);
                rectangle(place, line + 1 - place)?.into()
            }
            Shape::Rows => {
                let (line, place) = triangle_place(size);
                rectangle(line, place)?.into()
            }
            &Shape::Ragged(rows) => {
                let cols = size.div_ceil(rows);
                let in_last_column = size - (cols - 1) * rows;
                let missing = in_last_column..rows;
                rectangle(rows, cols)?
                    .with_holes(missing.map(|row| Cell::new(row, cols - 1)))?
                    .into()
            }
            _ if (&self.piece, self.wrap) != (&Piece::knight(), Wrap::None) => {
                let why = "`piece` and `wrap` do not go with graphs, which have their own edges";
                return Err(Error::Invalid(why.into()));
            }
            Shape::Columns(lattice) => lattice.unlisted(size)?.into(),
            Shape::Triangles => Graph::triangle(size)?.into(),
            Shape::SquareSums => Graph::square_sum(size)?.into(),
            Shape::Hypercubes if size <= LARGEST_HYPERCUBE => Graph::hypercube(size)?.into(),
            Shape::Hypercubes => return Err(Error::Limit("the hypercube is far too large".into())),
        })
    }

    /// The terms that cost most, if each is counted by itself. There is one of each parity, since
    /// colours may settle the other at once.
    pub(crate) fn dearest(&self, terms: RangeInclusive<usize>) -> Vec<usize> {
        let mut dearest = Vec::from_iter(terms.clone().rev().take(2));
        if self.is_two_way_table()
            && let Ok(last) = self.size(*terms.end() as i128)
        {
            // Nearest to a square is the end of a row, or the middle of an antidiagonal.
            for line in (1..=triangle_place(last).0 as u128).rev().take(3) {
                let place = if self.shape == Shape::Rows { line } else { line.div_ceil(2) };
                let size = usize::try_from(line * (line - 1) / 2 + place).unwrap_or(usize::MAX);
                let n = self.reaching(size);
                if terms.contains(&n) {
                    dearest.push(n);
                }
            }
            dearest.sort_unstable();
            dearest.reverse();
            dearest.dedup();
        }
        dearest
    }
}

fn too_long(n: i128) -> Error {
    Error::Limit(format!("term {n} is beyond the limit of {} columns", usize::MAX))
}

/// The line of a triangle that holds its `n`th entry, and the place in that line, each from 1.
fn triangle_place(n: usize) -> (usize, usize) {
    let n = n as u128;
    // The largest d for which 1 + 2 + ... + d is below n.
    let full_lines = ((8 * n - 7).isqrt() - 1) / 2;
    (full_lines as usize + 1, (n - full_lines * (full_lines + 1) / 2) as usize)
}

/// The board of term n, such as `3 x 2n`.
impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.sizes();
        match &self.shape {
            Shape::Sides(sides) => {
                let sides = Vec::from_iter(sides.iter().map(|side| side.of(size).to_string()));
                f.write_str(&sides.join(" x "))
            }
            Shape::Antidiagonals if size == Linear::N => f.write_str("k x m by antidiagonals"),
            Shape::Antidiagonals => write!(f, "board {size} of k x m by antidiagonals"),
            Shape::Rows if size == Linear::N => f.write_str("k x m with m <= k by rows"),
            Shape::Rows => write!(f, "board {size} of k x m with m <= k by rows"),
            Shape::Ragged(rows) => write!(f, "the first {size} cells of {rows} rows"),
            Shape::Hypercubes => write!(f, "the {size}-cube"),
            Shape::Triangles => write!(f, "the triangle of side {size}"),
            Shape::SquareSums => write!(f, "the square sums of 1 to {size}"),
            Shape::Columns(lattice) => f.write_str(&lattice.title(size)),
        }?;
        f.write_str(&variant(&self.piece, self.wrap))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_two_way_tables_visit_every_rectangle_in_order() {
        let [antidiagonals, rows] =
            [Shape::Antidiagonals, Shape::Rows].map(|shape| Family::new(shape, Linear::N));
        let places = (1..40).flat_map(|line| (1..=line).map(move |place| (line, place)));
        for ((line, place), n) in places.zip(1..) {
            assert_eq!(
                antidiagonals.board(n).unwrap(),
                Board::new(place, line + 1 - place).unwrap()
            );
            assert_eq!(rows.board(n).unwrap(), Board::new(line, place).unwrap());
        }
    }

    #[test]
    fn a_square_is_among_the_dearest_terms_of_the_next_row() {
        let rows = Family::new(Shape::Rows, Linear::N);
        assert_eq!(rows.dearest(1..=39), [39, 38, 36, 28]);
    }
}
