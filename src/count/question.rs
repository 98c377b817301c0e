//! What is counted.

use super::ends::End;
use crate::board::CellMap;
use crate::problem::Lengths;
use crate::{Board, Cell, Error, Place, Region, Result, Subject, Symmetry};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashSet};
use std::fmt;
use std::ops::RangeInclusive;

/// The kind of thing that is counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    #[default]
    Closed,
    Open,
    Covers,
    /// Simple cycles of so many cells, or of any number.
    Cycles(Option<Lengths>),
    /// Simple paths of so many cells, or of two and more.
    Paths(Option<Lengths>),
}

impl Kind {
    pub const ONE_CELL: Self = Self::Paths(Some(Lengths::exactly(1)));

    /// Whether what is counted has two ends.
    pub fn has_ends(self) -> bool {
        matches!(self, Self::Open | Self::Paths(_))
    }

    /// The numbers of cells that a cycle or path may have, if they are given.
    pub fn lengths(self) -> Option<Lengths> {
        if let Self::Cycles(lengths) | Self::Paths(lengths) = self { lengths } else { None }
    }

    /// The most cells in a cycle or path, if there is a bound.
    pub fn longest(self) -> Option<usize> {
        self.lengths()?.longest()
    }

    /// If it has both paths of one cell and longer ones, which no one problem counts, the longer ones.
    pub fn beyond_one_cell(self) -> Option<Self> {
        let Self::Paths(Some(Lengths { least: 1, most: most @ 2.. })) = self else { return None };
        Some(Self::Paths(Some(Lengths { least: 2, most })))
    }

    /// The setting that asks for it, unless it is tours.
    pub fn setting(self) -> Option<&'static str> {
        match self {
            Self::Closed | Self::Open => None,
            Self::Covers => Some("`covers`"),
            Self::Cycles(_) => Some("`cycle_length`"),
            Self::Paths(_) => Some("`path_length`"),
        }
    }
}

/// What is counted. The default is closed tours.
///
/// A combination that has no meaning is refused when it is counted.
///
/// ```
/// use tourcount::{Board, Cell, Options, Question, count};
///
/// let from_a_corner = Question::open().start(Cell::new(0, 0));
/// let tours = count(&Board::new(5, 5)?, &from_a_corner, &Options::default())?;
/// assert_eq!(tours.value, 304u32.into());
/// # Ok::<(), tourcount::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Question {
    // Shares store these fields by name.
    pub(crate) kind: Kind,
    pub(crate) directed: bool,
    pub(crate) start: End,
    pub(crate) end: End,
    pub(crate) distinct: bool,
    pub(crate) symmetry: Option<Symmetry>,
    /// The moves that must be used, and those that must not.
    pub(crate) with: Vec<[Place; 2]>,
    pub(crate) without: Vec<[Place; 2]>,
}

impl Question {
    /// Closed tours, as sets of edges.
    pub fn closed() -> Self {
        Self::default()
    }

    /// Open tours: all Hamiltonian paths, closable or not.
    pub fn open() -> Self {
        Self { kind: Kind::Open, ..Self::default() }
    }

    /// Sets of disjoint cycles that cover every cell. If they are directed, a move and its return
    /// is a cycle too.
    pub fn covers() -> Self {
        Self { kind: Kind::Covers, ..Self::default() }
    }

    /// Simple cycles of every length.
    pub fn cycles() -> Self {
        Self { kind: Kind::Cycles(None), ..Self::default() }
    }

    /// Simple cycles through `length` cells.
    pub fn cycles_of_length(length: usize) -> Self {
        Self::cycles_of_lengths(length..=length)
    }

    /// Simple cycles whose number of cells lies in a range. It may end at `usize::MAX`.
    pub fn cycles_of_lengths(lengths: RangeInclusive<usize>) -> Self {
        let (least, most) = lengths.into_inner();
        Self { kind: Kind::Cycles(Some(Lengths { least, most })), ..Self::default() }
    }

    /// Simple paths of two cells and more. Like open tours, they may have a start and an end.
    ///
    /// ```
    /// use tourcount::{Board, Options, Question, count};
    ///
    /// let paths = count(Board::new(4, 4)?, &Question::paths(), &Options::default())?;
    /// assert_eq!(paths.value, 14980u32.into());
    /// # Ok::<(), tourcount::Error>(())
    /// ```
    pub fn paths() -> Self {
        Self { kind: Kind::Paths(None), ..Self::default() }
    }

    /// Simple paths through `length` cells, and so of one move fewer.
    pub fn paths_of_length(length: usize) -> Self {
        Self::paths_of_lengths(length..=length)
    }

    /// Simple paths whose number of cells lies in a range. It may end at `usize::MAX`.
    ///
    /// ```
    /// use tourcount::{Board, Options, Question, count};
    ///
    /// // The chessboard has 64 cells and 168 knight's moves.
    /// let paths = count(Board::new(8, 8)?, &Question::paths_of_lengths(1..=2), &Options::default())?;
    /// assert_eq!(paths.value, 232u32.into());
    /// # Ok::<(), tourcount::Error>(())
    /// ```
    pub fn paths_of_lengths(lengths: RangeInclusive<usize>) -> Self {
        let (least, most) = lengths.into_inner();
        Self { kind: Kind::Paths(Some(Lengths { least, most })), ..Self::default() }
    }

    /// Counts each direction. In a digraph it changes nothing, since a tour has only one.
    #[must_use]
    pub fn directed(self) -> Self {
        Self { directed: true, ..self }
    }

    /// Counts only the open tours that begin at this cell.
    #[must_use]
    pub fn start(self, cell: Cell) -> Self {
        Self { start: End::At(Place::Cell(cell)), ..self }
    }

    /// Counts only the open tours that end at this cell.
    #[must_use]
    pub fn end(self, cell: Cell) -> Self {
        Self { end: End::At(Place::Cell(cell)), ..self }
    }

    /// Counts only the open tours of a graph that begin at this vertex.
    #[must_use]
    pub fn start_vertex(self, vertex: usize) -> Self {
        Self { start: End::At(Place::Vertex(vertex)), ..self }
    }

    /// Counts only the open tours of a graph that end at this vertex.
    #[must_use]
    pub fn end_vertex(self, vertex: usize) -> Self {
        Self { end: End::At(Place::Vertex(vertex)), ..self }
    }

    /// Counts only the open tours that begin at this place.
    #[must_use]
    pub fn start_at(self, place: Place) -> Self {
        Self { start: End::At(place), ..self }
    }

    /// Counts only the open tours that end at this place.
    #[must_use]
    pub fn end_at(self, place: Place) -> Self {
        Self { end: End::At(place), ..self }
    }

    /// Counts only the open tours that begin in any of these regions. A tour counts once even if it
    /// could be followed either way, unless the question is directed.
    ///
    /// ```
    /// use tourcount::{Board, Options, Question, Region, count};
    ///
    /// let grid = Board::new(3, 5)?.with_piece("wazir".parse()?);
    /// let across = Question::open().start_in([Region::Row(0)]).end_in([Region::Row(-1)]);
    /// assert_eq!(count(grid, &across, &Options::default())?.value, 38u32.into());
    /// # Ok::<(), tourcount::Error>(())
    /// ```
    #[must_use]
    pub fn start_in(self, regions: impl IntoIterator<Item = impl Into<Region>>) -> Self {
        Self { start: End::among(regions.into_iter().map(Into::into).collect()), ..self }
    }

    /// Counts only the open tours that end in any of these regions.
    #[must_use]
    pub fn end_in(self, regions: impl IntoIterator<Item = impl Into<Region>>) -> Self {
        Self { end: End::among(regions.into_iter().map(Into::into).collect()), ..self }
    }

    /// Counts only what uses the move between two places, in either direction; in a digraph, the
    /// arc from the first to the second. It may be called again, for more moves.
    ///
    /// ```
    /// use tourcount::{Board, Cell, Options, Question, count};
    ///
    /// let board = Board::new(6, 6)?;
    /// let options = Options::default();
    /// let a = Cell::new(0, 1);
    /// let b = Cell::new(2, 2);
    /// let with = count(&board, &Question::closed().with_move(a, b), &options)?;
    /// let without = count(&board, &Question::closed().without_move(a, b), &options)?;
    /// assert_eq!(with.value + without.value, 9862u32.into());
    /// # Ok::<(), tourcount::Error>(())
    /// ```
    #[must_use]
    pub fn with_move(mut self, from: impl Into<Place>, to: impl Into<Place>) -> Self {
        self.with.push([from.into(), to.into()]);
        self
    }

    /// Counts only what avoids the move between two places, in both directions; in a digraph, the
    /// arc from the first to the second. It may be called again, for more moves.
    #[must_use]
    pub fn without_move(mut self, from: impl Into<Place>, to: impl Into<Place>) -> Self {
        self.without.push([from.into(), to.into()]);
        self
    }

    /// Counts one tour per class under the board's turns and mirrors. If a start, an end or moves
    /// are given, those are the turns and mirrors that keep them.
    #[must_use]
    pub fn distinct(self) -> Self {
        Self { distinct: true, ..self }
    }

    /// Counts only the tours that this symmetry maps to themselves. A directed tour must keep its
    /// direction.
    #[must_use]
    pub fn symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry: Some(symmetry), ..self }
    }

    /// Whether it counts closed tours, and not open tours, covers, or simple cycles or paths.
    pub fn is_closed(&self) -> bool {
        self.kind == Kind::Closed
    }

    /// The start and the end, as far as each is given as one place.
    pub(crate) fn ends(&self) -> impl Iterator<Item = Place> {
        self.start.place().into_iter().chain(self.end.place())
    }

    /// Whether a start or an end is given, as one place or as a set.
    pub(crate) fn has_given_ends(&self) -> bool {
        self.start.is_given() || self.end.is_given()
    }

    /// Whether either is given as a set.
    pub(crate) fn has_sets(&self) -> bool {
        matches!(self.start, End::Among(_)) || matches!(self.end, End::Among(_))
    }

    /// Whether it may take several problems, even with no symmetry.
    pub(crate) fn has_summands(&self) -> bool {
        self.has_sets() || self.kind.beyond_one_cell().is_some()
    }

    /// Whether it counts paths of one cell, on a subject of this size.
    pub(crate) fn is_one_cell(&self, size: u128) -> bool {
        self.kind == Kind::ONE_CELL || self.kind == Kind::Open && size == 1
    }

    /// Each move that is given, and whether it is to be used.
    pub(crate) fn moves(&self) -> impl Iterator<Item = ([Place; 2], bool)> {
        let with = self.with.iter().map(|&given| (given, true));
        with.chain(self.without.iter().map(|&given| (given, false)))
    }

    /// Every place that it names, for its ends or its moves. A row or a column is named by its
    /// first cell.
    pub(crate) fn places(&self) -> impl Iterator<Item = Place> {
        let first = |region| match region {
            Region::Place(place) => place,
            Region::Row(row) => Place::Signed(row, 0),
            Region::Column(col) => Place::Signed(0, col),
        };
        let ends = self.start.regions().into_iter().chain(self.end.regions()).map(first);
        ends.chain(self.moves().flat_map(|(given, _)| given))
    }

    /// Whether the board's symmetries come into it.
    pub(crate) fn by_symmetry(&self) -> bool {
        self.distinct || self.symmetry.is_some()
    }

    /// The same question as it is best counted on a subject: a cycle or a path through every cell
    /// is a tour, and a range that leaves out no length is none.
    pub(crate) fn simplified(&self, subject: &Subject) -> Self {
        let shortest_cycle = if subject.is_digraph() { 2 } else { 3 };
        let reaches_all = self.kind.lengths().is_some_and(|it| it.most as u128 >= subject.size());
        let kind = match self.kind {
            other if !reaches_all => other,
            Kind::Cycles(Some(lengths)) if lengths.least as u128 == subject.size() => Kind::Closed,
            Kind::Paths(Some(lengths)) if lengths.least as u128 == subject.size() => Kind::Open,
            Kind::Cycles(Some(Lengths { least, most }))
                if least <= shortest_cycle && least < most =>
            {
                Kind::Cycles(None)
            }
            Kind::Paths(Some(Lengths { least: 2, most: 3.. })) => Kind::Paths(None),
            other => other,
        };
        Self { kind, ..self.clone() }
    }

    /// The same question with its ends left open, and no moves given.
    pub(crate) fn without_ends(&self) -> Self {
        let Self { kind, directed, distinct, symmetry, .. } = *self;
        Self { kind, directed, distinct, symmetry, ..Self::default() }
    }

    /// The same question about the images of its places, if each has one.
    pub(crate) fn moved(&self, image: impl Fn(Place) -> Option<Place>) -> Option<Self> {
        let moves = |moves: &[[Place; 2]]| -> Option<_> {
            moves.iter().map(|&[from, to]| Some([image(from)?, image(to)?])).collect()
        };
        let with = moves(&self.with)?;
        let without = moves(&self.without)?;
        Some(Self {
            start: self.start.moved(&image)?,
            end: self.end.moved(&image)?,
            with,
            without,
            ..*self
        })
    }

    /// The same question with vertices for its cells, if the subject is the columns of a lattice.
    pub(crate) fn in_columns(&self, subject: &Subject) -> Self {
        self.moved(|place| Some(subject.in_columns(place))).expect("every place has an image")
    }

    /// Refuses a question that has no meaning on a term of a sequence.
    pub(crate) fn check_term(&self, subject: &Subject) -> Result<()> {
        self.in_columns(subject).check(subject)
    }

    /// What it asks of one term of a sequence. A board that is too small may lack a move, and then
    /// avoids it, or it may lack part of a set. If it has no room for what is demanded, there is no
    /// question: the term is 0.
    pub(crate) fn for_term(&self, subject: &Subject) -> Option<Self> {
        let mut question = self.in_columns(subject);
        question.without.retain(|&given| subject.find_move(given).is_some());
        for end in [&mut question.start, &mut question.end] {
            if let End::Among(regions) = end {
                regions.retain(|region| region.is_on(subject));
            }
        }
        question.misplaced(subject).is_none().then_some(question)
    }

    /// The board's turns and mirrors that map the question to itself, the identity first. They may
    /// swap a start and an end, unless it is directed.
    pub(crate) fn symmetries(&self, board: &Board) -> Vec<CellMap> {
        let subject = Subject::from(board);
        let sets = [&self.start, &self.end].map(|end| end.on(&subject).unwrap_or_default());
        let asked = |map: &CellMap| {
            let cell = |place: Place| place.on(board).map(|cell| map.apply(cell));
            let pair = |[a, b]: [Option<Cell>; 2]| [a.min(b), a.max(b)];
            let mut ends =
                sets.each_ref().map(|set| BTreeSet::from_iter(set.iter().copied().map(cell)));
            if !self.directed {
                ends.sort();
            }
            let moves = self.moves().map(|(given, used)| (pair(given.map(cell)), used));
            (ends, BTreeSet::from_iter(moves))
        };
        let mut maps = board.symmetries();
        let unmoved = asked(&maps[0]);
        maps.retain(|map| asked(map) == unmoved);
        maps
    }

    /// Refuses, by name, a question that has no meaning on this subject.
    ///
    /// # Errors
    /// [`Error::Invalid`], which names the settings that clash.
    pub fn check(&self, subject: &Subject) -> Result<()> {
        let why = self.contradiction().or_else(|| self.misplaced(subject));
        why.or_else(|| self.misfit(subject)).map_or(Ok(()), |why| Err(Error::Invalid(why)))
    }

    /// As [`check`](Self::check), for what is more than a count and so needs a vertex.
    pub(crate) fn check_with_vertices(&self, subject: &Subject) -> Result<()> {
        if subject.size() == 0 {
            return Err(Error::Invalid("the graph has no vertex; give one that has".into()));
        }
        self.check(subject)
    }

    fn symmetry_setting(&self) -> &'static str {
        if self.distinct { "`distinct`" } else { "`symmetry`" }
    }

    /// Why the question has no meaning anywhere.
    fn contradiction(&self) -> Option<String> {
        let end = self.has_given_ends().then_some(if self.start.is_given() {
            "`start`"
        } else {
            "`end`"
        });
        Some(match (end, self.kind.setting()) {
            (Some(end), Some(cycles)) if !self.kind.has_ends() => {
                format!("{end} does not go with {cycles}: a cycle has no ends")
            }
            (Some(end), None) if self.kind == Kind::Closed => {
                format!("{end} needs open tours: a closed tour has no ends")
            }
            (_, Some(no_tours)) if self.by_symmetry() => format!(
                "{} does not go with {no_tours}: it applies to closed and open tours",
                self.symmetry_setting()
            ),
            (_, Some(setting)) => match self.kind.lengths()? {
                Lengths { least: 0, most: 0 } if !self.kind.has_ends() => {
                    "`cycle_length=0` has no meaning: a cycle has at least 3 cells".into()
                }
                Lengths { least: 0, most: 0 } => {
                    "`path_length=0` has no meaning: the length of a path is its number of cells"
                        .into()
                }
                Lengths { least: 0, .. } => {
                    format!(
                        "{setting} counts cells, and not moves, so a range cannot begin at 0; begin it at 1"
                    )
                }
                Lengths { least, most } if least > most => {
                    format!(
                        "{setting} has no length from {least} to {most}; give the smaller number first"
                    )
                }
                _ => return None,
            },
            _ => return None,
        })
    }

    /// Whether its start and its end are one place, so that only a path of one cell has both.
    pub(crate) fn ends_where_it_starts(&self, subject: &Subject) -> bool {
        let [start, end] = [&self.start, &self.end].map(|end| subject.find(end.place()?));
        start.is_some() && start == end
    }

    /// Why its places are not on this subject, or clash there.
    fn misplaced(&self, subject: &Subject) -> Option<String> {
        for end in [&self.start, &self.end].into_iter().filter(|end| end.is_given()) {
            let regions = end.regions();
            if regions.is_empty() {
                return Some("a set of starts or ends is empty; put a place in it".into());
            }
            if let Some(region) = regions.iter().find(|region| !region.is_on(subject)) {
                return Some(format!(
                    "a tour cannot begin or end at {region}: it is not on {subject}"
                ));
            }
        }
        let has_one_cell = self.kind == Kind::ONE_CELL || self.kind.beyond_one_cell().is_some();
        if self.ends_where_it_starts(subject) && subject.size() > 1 && !has_one_cell {
            return Some("`start` and `end` are the same; drop both to count closed tours".into());
        }
        let mut demanded: HashSet<_> = match subject {
            Subject::Graph(graph) if !self.without.is_empty() => {
                graph.fixed_edges().iter().map(|&(u, v)| [u, v].map(Place::Vertex)).collect()
            }
            _ => HashSet::new(),
        };
        self.moves().find_map(|(given, used)| {
            let [from, to] = given.map(|place| subject.name(place));
            match subject.find_move(given) {
                None => Some(format!(
                    "no move leads from {from} to {to} on {subject}; give {} two places that are \
                     one move apart",
                    if used { "`with`" } else { "`without`" }
                )),
                Some(found) if used => {
                    demanded.insert(found);
                    None
                }
                Some(found) => demanded.contains(&found).then(|| {
                    format!("the move from {from} to {to} must be used; drop it from `without`")
                }),
            }
        })
    }

    /// Why the question has no meaning on this subject.
    fn misfit(&self, subject: &Subject) -> Option<String> {
        match subject {
            Subject::Board(board) => {
                let symmetry = self.symmetry?;
                let motion = self.symmetry?.motion()?;
                let lacks = board.symmetries().iter().all(|map| map.motion != motion);
                lacks.then(|| format!("`symmetry={symmetry}` does not map {board} to itself"))
            }
            Subject::Graph(graph) if self.by_symmetry() && graph.origin().is_some() => {
                Some(format!(
                    "{} does not go with {subject}: it knows the turns and mirrors of flat boards only",
                    self.symmetry_setting()
                ))
            }
            Subject::Graph(_) if self.by_symmetry() => Some(format!(
                "{} does not go with `graph`: only boards have turns and mirrors",
                self.symmetry_setting()
            )),
            Subject::Graph(graph) => {
                let doubtful = self.kind == Kind::Covers && self.directed;
                (doubtful && !graph.fixed_edges().is_empty()).then(|| {
                    "`covers` `directed` does not go with fixed edges, which have no direction"
                        .into()
                })
            }
        }
    }
}

/// The question in words, such as `undirected closed tours`.
impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.distinct {
            f.write_str("symmetry classes of ")?;
        }
        f.write_str(if self.directed { "directed " } else { "undirected " })?;
        match self.kind {
            Kind::Closed => f.write_str("closed tours")?,
            Kind::Open => f.write_str("open tours")?,
            Kind::Covers => f.write_str("cycle covers")?,
            Kind::Cycles(None) => f.write_str("simple cycles")?,
            Kind::Cycles(Some(Lengths { least, most })) => match most {
                _ if least == most => write!(f, "simple cycles of length {least}")?,
                usize::MAX => write!(f, "simple cycles of length {least} or more")?,
                _ => write!(f, "simple cycles of length {least} to {most}")?,
            },
            Kind::Paths(None) => f.write_str("simple paths")?,
            Kind::Paths(Some(lengths)) => write!(f, "simple paths of {}", lengths.counted("cell"))?,
        }
        if self.start.is_given() {
            write!(f, " from {}", self.start)?;
        }
        if self.end.is_given() {
            write!(f, " to {}", self.end)?;
        }
        for ([from, to], used) in self.moves() {
            write!(f, " {} {from}:{to}", if used { "using" } else { "avoiding" })?;
        }
        match self.symmetry {
            Some(symmetry) => write!(f, " with {symmetry} symmetry"),
            None => Ok(()),
        }
    }
}
