//! Where the tours go: how many of them use each move, and how many end at each place.
//!
//! A method gives the number of sets through each edge of the problem. An edge between two cells is
//! a move, and one to the apex is an end.

use super::choose::Task;
use super::confirm::Prepared;
use super::lower::Lowered;
use super::part::{Part, Purpose};
use super::question::Kind;
use crate::graph::digraph::{exit, joined_arc};
use crate::method::{AnswerKind, Bound, EdgeTotals};
use crate::problem::{Edge, Problem};
use crate::{Cell, Error, Method, Options, Place, Question, Report, Result, Subject};
use num_bigint::BigUint;
use std::cell::OnceCell;
use std::time::Instant;

/// How many of the tours that a question counts use each move, and end at each place.
#[derive(Clone, Debug)]
pub struct Heat {
    subject: Subject,
    question: Question,
    count: BigUint,
    /// In the order of [`position`], as are the two places of a move that is no arc.
    moves: Vec<([Place; 2], BigUint)>,
    ends: Vec<(Place, BigUint)>,
    is_exact: bool,
    report: Report,
}

/// Cells come in reading order, and vertices by their numbers.
fn position(place: Place) -> (usize, usize) {
    match place {
        Place::Cell(Cell { row, col }) => (row, col),
        _ => (0, place.vertex().expect("it was found on the subject")),
    }
}

impl Heat {
    /// The board or graph.
    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    /// What was counted.
    pub fn question(&self) -> &Question {
        &self.question
    }

    /// The number of all the tours, as [`count`](crate::count) gives it.
    pub fn count(&self) -> &BigUint {
        &self.count
    }

    /// Each move once, in reading order, with the number of tours that use it in either direction.
    /// In a digraph each arc is a move of its own.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = (Place, Place, &BigUint)> {
        self.moves.iter().map(|([from, to], count)| (*from, *to, count))
    }

    /// The number of tours that use the move between two places, if there is such a move.
    pub fn through(&self, from: impl Into<Place>, to: impl Into<Place>) -> Option<&BigUint> {
        let sought = self.subject.find_move([from.into(), to.into()])?.map(position);
        let found = self.moves.binary_search_by_key(&sought, |(ends, _)| ends.map(position));
        found.ok().map(|at| &self.moves[at].1)
    }

    /// Each place in reading order, with the number of tours that have one of their two ends there.
    /// It is empty if what was counted has no ends.
    pub fn ends(&self) -> impl ExactSizeIterator<Item = (Place, &BigUint)> {
        self.ends.iter().map(|(place, count)| (*place, count))
    }

    /// The number of tours that have an end at this place, if it is one of [`ends`](Self::ends).
    pub fn ending_at(&self, place: impl Into<Place>) -> Option<&BigUint> {
        let place = self.locate(place.into())?;
        let found = self.ends.binary_search_by_key(&place, |&(end, _)| position(end));
        found.ok().map(|at| &self.ends[at].1)
    }

    /// How it was obtained.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// Whether the numbers are counts, and not their residues.
    pub(crate) fn is_exact(&self) -> bool {
        self.is_exact
    }

    fn locate(&self, place: Place) -> Option<(usize, usize)> {
        self.subject.find(place).map(position)
    }
}

/// Counts the tours through every move and, if they are open, those that end at every place.
///
/// It serves covers, cycles and paths too. All the numbers come from one sweep each way.
///
/// ```
/// use tourcount::{Board, Cell, Options, Question, heat};
///
/// let heat = heat(Board::new(5, 5)?, &Question::open(), &Options::default())?;
/// assert_eq!(heat.count(), &864u32.into());
/// assert_eq!(heat.ending_at(Cell::new(0, 0)), Some(&304u32.into()));
/// assert_eq!(heat.through(Cell::new(0, 0), Cell::new(1, 2)), Some(&712u32.into()));
/// # Ok::<(), tourcount::Error>(())
/// ```
///
/// # Errors
/// As for [`count`](crate::count). It also refuses questions about symmetry, directed covers, and
/// the options for long runs.
pub fn heat(subject: impl Into<Subject>, question: &Question, options: &Options) -> Result<Heat> {
    let began = Instant::now();
    let subject = subject.into();
    question.check_with_vertices(&subject)?;
    check(&subject, question, options)?;
    let part = Part::single(&subject, question, Purpose::Answer);
    let lowered = part.lowered(&options.context)?;
    let (totals, report) = edge_totals(&part, lowered, options)?;

    let mut heat = Heat {
        subject: subject.clone(),
        question: question.clone(),
        count: options.reduce(totals.sets),
        moves: Vec::new(),
        ends: Vec::new(),
        is_exact: options.modulus.is_none(),
        report,
    };
    heat.fill_in(lowered, totals.through, options);
    heat.report.seconds = began.elapsed().as_secs_f64();
    Ok(heat)
}

impl Heat {
    /// Finds the moves and the ends from the exact number of tours through each edge.
    fn fill_in(&mut self, lowered: &Lowered, mut through: Vec<BigUint>, options: &Options) {
        let Self { subject, question, moves, ends, .. } = self;
        let Lowered { problem, cells, .. } = lowered;
        let place = |vertex| cells.get(vertex).map_or(Place::Vertex(vertex), |&cell| cell.into());
        if problem.apex {
            ends.extend((0..subject.size() as usize).map(|vertex| (place(vertex), BigUint::ZERO)));
        }
        // A move that is avoided is no edge of the problem.
        let avoided = question.without.iter().filter_map(|&places| subject.find_move(places));
        moves.extend(avoided.map(|places| (places, BigUint::ZERO)));

        let is_one_cell = subject.size() == 1 || question.kind == Kind::ONE_CELL;
        through.resize(problem.edges.len(), BigUint::ZERO);
        for (edge @ &Edge { u, v, .. }, tours) in problem.edges.iter().zip(through) {
            let tours = options.reduce(tours);
            let is_an_end = v == problem.cells;
            if !subject.is_digraph() {
                if is_an_end {
                    ends[u].1 = tours;
                } else {
                    moves.push(([place(u), place(v)], tours));
                }
            } else if is_an_end {
                // A path of one vertex enters and leaves it, but ends there once.
                if !(is_one_cell && u == exit(u / 2)) {
                    ends[u / 2].1 = options.reduce(tours + &ends[u / 2].1);
                }
            } else if !problem.is_link(edge) {
                moves.push((joined_arc(u, v).map(place), tours));
            }
        }

        for (places, _) in moves.iter_mut() {
            if !subject.is_digraph() && position(places[0]) > position(places[1]) {
                places.reverse();
            }
        }
        moves.sort_unstable_by_key(|(places, _)| places.map(position));
        moves.dedup();
        ends.sort_unstable_by_key(|&(place, _)| position(place));
    }
}

/// Refuses what has no heat, and the options that cannot be honoured.
fn check(subject: &Subject, question: &Question, options: &Options) -> Result<()> {
    let why = if question.distinct {
        "`distinct` has no heat, since the tours of one class use different moves; drop it"
    } else if question.symmetry.is_some() {
        "heat does not take `symmetry`; drop it, or list the symmetric tours"
    } else if question.kind == Kind::Covers && question.directed && !subject.is_digraph() {
        "`covers` `directed` has no heat, since such a cover may use a move twice; drop `directed`"
    } else if options.context.needs_dense() || options.context.spill.is_some() {
        "heat is found in memory and in one process; drop `checkpoint`, `spill` and `mpi`"
    } else {
        return options.method.require(AnswerKind::Heat);
    };
    Err(Error::Unsupported(why.into()))
}

/// The exact number of tours through each edge, checked against a count that does not go back.
fn edge_totals(part: &Part, lowered: &Lowered, options: &Options) -> Result<(EdgeTotals, Report)> {
    let context = &options.context;
    let counted = OnceCell::new();
    // It takes little of the time, so it leaves the share that is `done` as it is.
    let separate_count = |done: f64| -> Result<&BigUint> {
        if let Some(count) = counted.get() {
            return Ok(count);
        }
        let mut plain =
            Options { context: context.aside().during(done..done), ..Options::default() };
        // Its advice on saving is not for heat.
        plain.context.on_notice = None;
        let count = super::count(part.subject.clone(), &part.question, &plain)?.value;
        Ok(counted.get_or_init(|| count))
    };
    let sets: Bound = &|| Ok(separate_count(0.0)? / lowered.directions);

    let exact = Options { modulus: None, ..options.clone() };
    let prepared = Prepared::new(Task { part, goal: &sets }, &exact)?;
    prepared.admit(context)?;
    let (totals, mut report) = prepared.answer(context)?;
    if report.method == Method::Auto {
        return Ok((totals, report));
    }

    let failed = |what: &str| Error::CheckFailed(format!("{what}; test the machine and try again"));
    if totals.sets != *separate_count(1.0)? {
        return Err(failed("the heat and a separate count disagree on the number of tours"));
    }
    report.checks.push("a separate count gave the same total".into());
    if lowered.problem.structure.cycle().is_none() {
        if !has_degree_two(&lowered.problem, &totals) {
            return Err(failed("the moves at some cell do not add up to twice the count"));
        }
        report.checks.push("the moves at each cell added up to twice the count".into());
    }
    Ok((totals, report))
}

/// Whether the edges at each vertex have twice as many sets between them as there are in all.
fn has_degree_two(problem: &Problem, totals: &EdgeTotals) -> bool {
    let mut degrees = vec![BigUint::ZERO; problem.vertices()];
    for (edge, sets) in problem.edges.iter().zip(&totals.through) {
        degrees[edge.u] += sets;
        degrees[edge.v] += sets;
    }
    let twice = &totals.sets * 2u8;
    degrees.iter().all(|degree| *degree == twice)
}
