//! The two ways to the terms of a strip: replay every column up to them, or jump.

use super::cost::{MatrixSize, narrow};
use super::derive::{Evidence, PROOF_SECONDS};
use super::matrix::Matrix;
use super::rules::StripRules;
use crate::arith::modular::Modular;
use crate::base::Context;
use crate::method::{BoxedSetup, Emit, Mode, Role, Setup};
use crate::problem::Strip;
use crate::series::{Integers, Rational, ResidueRing, Ring};
use crate::{Error, Estimate, Method, Report, Result};

/// The longest exact count that is computed. Writing it in decimal already takes minutes.
const MAX_DIGITS: f64 = 1e7;
/// From this many columns on, it pays to make the matrix smaller first.
const MANY_COLUMNS: usize = 20_000;
/// The matrix of so few rows is written out in no time.
const FEW_ROWS: usize = 4;
/// On fewer columns, the replay is over before a recurrence is found.
const SHORTEST_JUMP: usize = 1000;
/// A replay tells its progress so many times at most.
const MOST_REPORTS: usize = 10_000;
/// Terms that lie further apart than this get a jump each.
const FAR_APART: usize = 64;

/// Prepares to replay the matrix. The readouts are the strip's terms.
///
/// # Errors
/// [`Error::Unsupported`] at once for a wide strip, and [`Error::Limit`] for an exact count of more
/// than ten million digits.
pub(crate) fn prepare<'p>(
    strip: &'p Strip,
    mode: Mode,
    context: &Context,
) -> Result<BoxedSetup<'p>> {
    // Writing the matrix out costs as much as sweeping many columns, unless it is tiny.
    let rows = strip.graph.rows();
    // The dense sweep, which beats it on a short strip, counts no shorter cycles or paths.
    let has_no_rival = strip.structure.cycle().is_some() && strip.columns() >= rows;
    decline_unless(rows <= FEW_ROWS || strip.columns() / 2 >= rows || has_no_rival, &mode)?;
    Ok(Box::new(StripSetup::new(strip, mode, false, context)?))
}

/// Prepares to derive the strip's recurrence, prove it and jump along it.
///
/// # Errors
/// As for [`prepare`], and [`Error::Unsupported`] if the proof would take too long.
pub(crate) fn prepare_jump<'p>(
    strip: &'p Strip,
    mode: Mode,
    context: &Context,
) -> Result<BoxedSetup<'p>> {
    decline_unless(strip.columns() >= SHORTEST_JUMP, &mode)?;
    let setup = StripSetup::new(strip, mode, true, context)?;
    if setup.proof_seconds() > PROOF_SECONDS { Err(unproved()) } else { Ok(Box::new(setup)) }
}

/// A method that was not named declines a strip that is too short to repay its estimate.
fn decline_unless(is_long: bool, mode: &Mode) -> Result<()> {
    if is_long || mode.role == Role::Named {
        return Ok(());
    }
    Err(Error::Unsupported("a sweep is quicker on so short a strip".into()))
}

fn unproved() -> Error {
    let why = "the recurrence of so wide a strip takes too long to prove; use a prime `modulus`, \
               or `method=auto`";
    Error::Unsupported(why.into())
}

/// Either way made ready for one strip.
struct StripSetup<'p> {
    strip: &'p Strip,
    jumps: bool,
    /// With a step of one column.
    rules: StripRules,
    size: MatrixSize,
    /// The matrix of those rules, if it was built to be measured.
    matrix: Option<Matrix>,
    modulus: Option<Modular>,
    /// Whether the counts are as long as they come, and not residues or rounded.
    exact: bool,
    budget: u64,
}

impl<'p> StripSetup<'p> {
    fn new(strip: &'p Strip, mode: Mode, jumps: bool, context: &Context) -> Result<Self> {
        let many = jumps || strip.columns() >= MANY_COLUMNS;
        let (rules, size) = narrow(&Strip { step: 1, ..strip.clone() }, many)?;
        let modulus = mode.modulus.map(|modulus| Modular::new(modulus.get()));
        let exact = modulus.is_none() && (jumps || !mode.rounded);
        let columns = strip.columns() as f64;
        let budget = context.memory_budget();
        let mut setup = Self { strip, jumps, rules, size, matrix: None, modulus, exact, budget };
        let has_room = size.sweep_bytes(0.0, false) as u64 <= budget;
        // Measuring is worth a hundredth of the time.
        let is_long = size.sweep_seconds(columns, exact) > 100.0 * size.build_seconds();
        if size.is_small() && has_room && (is_long || jumps) {
            setup.build(context)?;
        }
        let digits = columns * setup.size.bits * std::f64::consts::LOG10_2;
        if exact && digits > MAX_DIGITS {
            return Err(Error::Limit(format!(
                "this count would have about {digits:.1e} digits, and the limit is ten million; \
                 use `modulus`, or a shorter board"
            )));
        }
        Ok(setup)
    }

    /// Replaces guesses by measurements, as far as those take no more than a moment.
    fn build(&mut self, context: &Context) -> Result<()> {
        const MOMENT: f64 = 0.1;
        let matrix = Matrix::new(&self.rules, context)?;
        self.size =
            self.size.measured(&matrix).built_in(matrix.report(Method::Matrix).memory_bytes);
        if self.size.fit_seconds(false) < MOMENT {
            self.size.complexity = matrix.complexity(1, context)? as f64;
        }
        if self.exact
            && let Some(growth) = matrix.growth(context)?
        {
            self.size.bits = growth.factor().max(1.0).log2();
        }
        matrix.forget_work();
        self.matrix = Some(matrix);
        Ok(())
    }

    fn prime(&self) -> Option<u64> {
        self.modulus.and_then(Modular::prime)
    }

    /// Modulo a prime the proof is a part of the fit.
    fn proof_seconds(&self) -> f64 {
        self.prime().map_or(self.size.proof_seconds(self.size.complexity), |_| 0.0)
    }

    /// The seconds for all the terms, once the recurrence is proved.
    fn jumps_seconds(&self) -> f64 {
        let Self { strip, size, exact, .. } = *self;
        let columns = strip.columns() as f64;
        let more = strip.terms.end().saturating_sub(*strip.terms.start()) as f64;
        if strip.step > FAR_APART {
            return (1.0 + more) * size.jump_seconds(columns, exact);
        }
        let step = strip.step as f64;
        let first = size.jump_seconds(*strip.terms.start() as f64 * step, exact);
        first + more * step * size.term_seconds(columns, exact)
    }

    fn replay(&self, matrix: &Matrix, context: &Context, each: Emit) -> Result<Report> {
        let (first, last) = self.strip.terms.clone().into_inner();
        let terms = if self.exact {
            matrix.exact_terms(first, context)?
        } else {
            Box::new(matrix.in_one_word(self.modulus, context)?.map(|term| term.map(Some)))
        };
        for (n, term) in (1..=last).zip(terms.skip(1)) {
            if let Some(term) = term?.filter(|_| n >= first)
                && each(n - first, term)?.is_break()
            {
                break;
            }
            if n.is_multiple_of(1 + last / MOST_REPORTS) {
                // Exact counts grow longer, so their work grows with the square.
                context.report(&matrix.progress(n, last, if self.exact { 2 } else { 1 }));
            }
        }
        Ok(matrix.report(Method::Matrix))
    }

    fn jump(&self, matrix: &Matrix, context: &Context, each: Emit) -> Result<Report> {
        let (function, evidence) = match self.prime() {
            Some(prime) => matrix.function_modulo(prime, 1, context)?,
            None => matrix.function(MatrixSize::of(&self.rules).measured(matrix), context)?,
        };
        let Evidence::Proved { .. } = evidence else { return Err(unproved()) };
        match self.modulus {
            Some(ring) => {
                self.terms(&ResidueRing::new(ring.modulus()), &function, context, each)?
            }
            None => self.terms(&Integers, &function, context, each)?,
        }
        let mut report = matrix.report(Method::Recurrence);
        report.memory_bytes = report.memory_bytes.max(self.estimate().memory_bytes);
        report.checks.push(format!("the recurrence, of order {}, is proved", function.order()));
        Ok(report)
    }

    /// Reads the terms off the function, which has one for each column.
    fn terms(
        &self,
        ring: &impl Ring,
        function: &Rational,
        context: &Context,
        each: Emit,
    ) -> Result<()> {
        let Strip { step, terms, .. } = self.strip;
        let mut left = terms.clone();
        while !left.is_empty() {
            let (next, last) = left.clone().into_inner();
            let count = if *step > FAR_APART { 1 } else { (last - next) * step + 1 };
            let run = function.terms_from(ring, next * step, count, context)?;
            for (term, n) in run.step_by(*step).zip(&mut left) {
                context.proceed()?;
                if each(n - terms.start(), term.into().into_parts().1)?.is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

impl Setup for StripSetup<'_> {
    fn estimate(&self) -> Estimate {
        let Self { strip, size, exact, .. } = *self;
        let columns = strip.columns() as f64;
        let priced = |method, bytes: f64, seconds| {
            Estimate::of_one_pass(method, size.states, bytes as u64, seconds, self.budget)
        };
        if self.jumps {
            let deriving = size.fit_seconds(self.prime().is_none()) + self.proof_seconds();
            priced(
                Method::Recurrence,
                size.jump_bytes(columns, exact),
                deriving + self.jumps_seconds(),
            )
        } else {
            let seconds = size.build_seconds() + size.sweep_seconds(columns, exact);
            priced(Method::Matrix, size.sweep_bytes(columns, exact), seconds)
        }
    }

    fn measure(&mut self, seconds: f64, context: &Context) {
        /// The matrix serves the count too, so it is worth this many times a mere measurement, as
        /// far as an estimate can wait. If another method wins, that wastes a quarter of its time.
        const REUSE: f64 = 5.0;
        const LONGEST: f64 = 1.0;
        let worth = (REUSE * seconds).min(LONGEST);
        let is_worth_it = self.strip.step == 1 && self.size.build_seconds() <= worth;
        if self.matrix.is_none() && is_worth_it && self.build(context).is_err() {
            // It is larger than was forecast, or else the count is about to be stopped.
            self.size = self.size.built_in(self.budget.saturating_mul(2));
        }
    }

    fn run(&self, context: &Context, each: Emit) -> Result<Report> {
        let mut rules = self.rules.clone();
        rules.strip.step = if self.jumps { 1 } else { self.strip.step };
        let matrix = match &self.matrix {
            Some(matrix) if rules.strip.step == 1 => matrix,
            _ => &Matrix::new(&rules, context)?,
        };
        if self.jumps {
            self.jump(matrix, context, each)
        } else {
            self.replay(matrix, context, each)
        }
    }
}
