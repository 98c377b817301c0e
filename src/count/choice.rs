//! The choice of method: the one that is named, or else the quickest that fits.

use super::problem::{Emit, Problem};
use super::question::Kind;
use super::task::{Each, Strip, Task};
use super::{argument, backtrack, bitmask, dense, sparse, transfer};
use crate::format::units::duration;
use crate::{Error, Estimate, Method, Options, Report, Result, Subject};
use num_bigint::BigUint;

/// A count this quick is not worth more estimates.
const QUICK_SECONDS: f64 = 0.01;
/// A search fits in any memory, so `auto` limits its time.
const LONGEST_SEARCH: f64 = 3600.0;
/// Nor does `auto` begin anything else that would take over a year.
const LONGEST_SWEEP: f64 = 3e7;

/// A way to answer a task.
#[derive(Clone, Copy)]
enum Engine {
    /// A short proof that the count is 0.
    Argument(&'static str),
    /// The written-out matrix of a narrow strip, or its recurrence.
    Transfer,
    Problem(Runner),
}

type Estimator = fn(&Problem, &Options) -> Result<Estimate>;
type Runner = fn(&Problem, &Options, Emit) -> Result<Report>;

/// Those whose estimates cost least come first.
const METHODS: [(Method, Estimator, Runner); 4] = [
    (Method::Bitmask, bitmask::estimate, bitmask::run),
    (Method::Dense, dense::estimate, dense::run),
    (Method::Backtrack, backtrack::estimate, backtrack::run),
    (Method::Sparse, sparse::estimate, sparse::run),
];

/// An engine and what it would cost.
#[derive(Clone)]
pub(super) struct Choice {
    engine: Engine,
    pub estimate: Estimate,
}

/// Chooses among the methods that the options allow, less the one `shunned`. If none fits, the
/// choice is the one that comes nearest, and [`Choice::admit`] refuses it.
pub(super) fn choose(task: &Task, options: &Options, shunned: Option<Method>) -> Result<Choice> {
    let auto = options.method == Method::Auto;
    if auto && task.is_single() && shunned != Some(Method::Auto) {
        if let Some(why) = argument::rules_out(task.subject, task.question) {
            let estimate = Estimate { fits: true, ..Estimate::default() };
            return Ok(Choice { engine: Engine::Argument(why), estimate });
        }
    }
    let mut offers = Offers { options, best: None, refusal: None };
    if auto || options.method == Method::Recurrence {
        let ways = [Method::Sparse, Method::Recurrence].into_iter();
        for way in ways.filter(|&way| (auto || way == options.method) && Some(way) != shunned) {
            if let Some(Strip { family, terms, question }) = task.strip() {
                let options = options.clone().method(way);
                offers.take(
                    Engine::Transfer,
                    transfer::estimate(&family, terms, &question, &options),
                );
            }
        }
    }
    for (method, estimate, run) in METHODS {
        if offers.is_settled(task) {
            break;
        }
        if (auto || method == options.method) && Some(method) != shunned {
            let cost = task.lowered(options).and_then(|low| estimate(&low.problem, options));
            offers.take(Engine::Problem(run), cost.map(|cost| Estimate { method, ..cost }));
        }
    }
    options.proceed()?;
    offers.best.ok_or_else(|| {
        offers.refusal.unwrap_or_else(|| {
            let method = options.method;
            Error::Unsupported(format!(
                "--method {method} answers only plain questions on full rectangles; try --method auto"
            ))
        })
    })
}

/// The best estimate so far, and the most telling refusal.
struct Offers<'a> {
    options: &'a Options,
    best: Option<Choice>,
    refusal: Option<Error>,
}

impl Offers<'_> {
    fn take(&mut self, engine: Engine, estimate: Result<Estimate>) {
        match estimate.map(|estimate| Choice { engine, estimate }) {
            Ok(offer) => {
                if self.best.as_ref().is_none_or(|best| self.rank(&offer) < self.rank(best)) {
                    self.best = Some(offer);
                }
            }
            // That a limit is passed says more than that some method does not apply.
            Err(error) if matches!(self.refusal, None | Some(Error::Unsupported(_))) => {
                self.refusal = Some(error);
            }
            Err(_) => {}
        }
    }

    /// Less is better: what can run by its time, then what cannot by its memory.
    fn rank(&self, choice: &Choice) -> (u8, f64, f64) {
        let Estimate { fits, seconds, memory_bytes, .. } = choice.estimate;
        match (fits, choice.is_too_slow(self.options)) {
            (true, false) => (0, seconds, 0.0),
            (false, _) => (1, memory_bytes as f64, seconds),
            (true, true) => (2, seconds, 0.0),
        }
    }

    /// Whether further estimates would cost more than they could save.
    fn is_settled(&self, task: &Task) -> bool {
        let Some(Choice { estimate, engine }) = &self.best else { return false };
        let whole_board = matches!(task.subject, Subject::Board(_)) && !task.is_folded();
        // Listing the moves of a long strip takes longer than the matrix does.
        let listing = if matches!(engine, Engine::Transfer) { task.subject.size() } else { 0 };
        // On a knight's board nearly every state is reachable, so hash tables save nothing.
        let dense_wins = estimate.method == Method::Dense
            && whole_board
            && matches!(task.question.kind, Kind::Closed | Kind::Open)
            && matches!(task.subject, Subject::Board(b) if *b.piece() == crate::Piece::knight() && !b.has_holes());
        estimate.fits && (dense_wins || estimate.seconds < QUICK_SECONDS + listing as f64 * 1e-5)
    }
}

impl Choice {
    fn is_too_slow(&self, options: &Options) -> bool {
        let search = self.estimate.method == Method::Backtrack;
        options.method == Method::Auto
            && self.estimate.seconds > if search { LONGEST_SEARCH } else { LONGEST_SWEEP }
    }

    /// Whether [`admit`](Self::admit) would let it run.
    pub fn can_run(&self, options: &Options) -> bool {
        self.estimate.fits && !self.is_too_slow(options)
    }

    /// Refuses a count that is beyond the memory allowed, or that `auto` will not wait for.
    pub fn admit(&self, subject: &Subject, options: &Options) -> Result<()> {
        let Estimate { method, memory_bytes, seconds, fits, .. } = self.estimate;
        if !fits {
            return Err(Error::OutOfMemory {
                what: format!("counting on {subject} by the {method} method"),
                needed: memory_bytes,
                available: options.memory_budget(),
                advice: "ask for less, or raise --memory on a machine that has more".into(),
            });
        }
        match self.is_too_slow(options) {
            false => Ok(()),
            true => Err(Error::Limit(format!(
                "counting on {subject} would take about {}; ask for less, or insist with --method {method}",
                duration(seconds)
            ))),
        }
    }

    pub fn run(&self, task: &Task, options: &Options, each: Each) -> Result<Report> {
        let method = self.estimate.method;
        let report = match self.engine {
            Engine::Argument(why) => {
                each(0, BigUint::ZERO)?;
                Report { notes: vec![format!("the count is 0 because {why}")], ..Report::default() }
            }
            Engine::Transfer => {
                let Strip { family, terms, question } = task.strip().expect("it was estimated");
                transfer::run(&family, terms, &question, &options.clone().method(method), each)?
            }
            Engine::Problem(run) => {
                let (lowered, first) = (task.lowered(options)?, *task.terms().start());
                run(&lowered.problem, options, &mut |place, sets| {
                    each(first + place, options.reduce(sets * lowered.directions))
                })?
            }
        };
        Ok(Report { method, ..report })
    }
}
