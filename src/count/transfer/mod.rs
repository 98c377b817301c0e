//! Narrow strips: the transfer matrix written out once, and proved recurrences.
//!
//! Every column of a strip is swept by the same rules (`strip`, `state`), and a narrow strip has
//! few states. So we list them once (`layers`), write a column out as plain additions (`circuit`,
//! `matrix`) and replay it in residues (`sweep`) or exactly (`limbs`). The terms are entries of
//! the powers of a matrix, so they obey a linear recurrence; see Stanley, *Enumerative
//! Combinatorics* 1, §4.7.

mod circuit;
mod cost;
mod layers;
mod limbs;
mod matrix;
mod state;
mod strip;
mod sweep;
#[cfg(test)]
mod tests;

use crate::primes::Modular;
use crate::{Error, Estimate, Family, Method, Options, Progress, Question, Report, Result};
use cost::Size;
use limbs::ExactSweep;
use matrix::Matrix;
use num_bigint::BigUint;
use std::ops::RangeInclusive;
use std::time::Instant;
use strip::Strip;

/// The longest exact count that is computed. Writing it in decimal already takes minutes.
const MAX_DIGITS: f64 = 1e7;

type Each<'a> = &'a mut dyn FnMut(usize, BigUint) -> Result<()>;

fn out_of_memory(needed: u64, options: &Options) -> Error {
    Error::OutOfMemory {
        what: "the transfer matrix of this strip".into(),
        needed,
        available: options.memory_budget(),
        advice: "allow more with --memory, or use --mod".into(),
    }
}

/// The rules of a strip that is narrow enough, and the size that its matrix will have.
fn narrow(family: &Family, question: &Question) -> Result<(Strip, Size)> {
    let strip = Strip::new(family, question)?;
    let size = Size::of(&strip);
    match size.is_narrow() {
        true => Ok((strip, size)),
        false => Err(Error::Unsupported(
            "no transfer matrix is written out for so wide a strip; try --method auto".into(),
        )),
    }
}

/// What [`run`] would cost: by the matrix for `Method::Sparse`, by a jump for
/// `Method::Recurrence`, and by the quicker for `Method::Auto`. It builds no graph of the whole
/// strip, and returns `Error::Unsupported` at once for a wide strip or an unsuitable question.
/// An exact count of more than ten million digits is `Error::Limit`.
pub(crate) fn estimate(
    family: &Family,
    terms: RangeInclusive<usize>,
    question: &Question,
    options: &Options,
) -> Result<Estimate> {
    let (strip, size) = narrow(family, question)?;
    let (columns, exact) = (*terms.end() as f64 * strip.step as f64, options.modulus.is_none());
    let digits = columns * size.bits * std::f64::consts::LOG10_2;
    if exact && digits > MAX_DIGITS {
        return Err(Error::Limit(format!(
            "this count would have about {digits:.1e} digits, and the limit is ten million; \
             use --mod, or a shorter board"
        )));
    }
    if !matches!(options.method, Method::Auto | Method::Sparse) {
        return Err(Error::Unsupported("this method does not answer the question".into()));
    }
    let memory_bytes = size.bytes(columns, exact) as u64;
    Ok(Estimate {
        method: Method::Sparse,
        passes: 1,
        states: size.states,
        memory_bytes,
        seconds: size.build_seconds() + size.sweep_seconds(columns, exact),
        fits: memory_bytes <= options.memory_budget(),
        ..Estimate::default()
    })
}

/// Hands `each` the final answer for every n in `terms`, in order.
pub(crate) fn run(
    family: &Family,
    terms: RangeInclusive<usize>,
    question: &Question,
    options: &Options,
    each: Each,
) -> Result<Report> {
    let began = Instant::now();
    let plan = estimate(family, terms.clone(), question, options)?;
    if !plan.fits {
        return Err(out_of_memory(plan.memory_bytes, options));
    }
    let matrix = Matrix::new(&Strip::new(family, question)?, options)?;
    let report = replay(&matrix, terms, options, each)?;
    Ok(Report {
        method: plan.method,
        passes: 1,
        states: matrix.states as u64,
        memory_bytes: report.memory_bytes.max(matrix.peak_bytes),
        seconds: began.elapsed().as_secs_f64(),
        ..report
    })
}

/// Sweeps to the last of the `terms`.
fn replay(
    matrix: &Matrix,
    terms: RangeInclusive<usize>,
    options: &Options,
    each: Each,
) -> Result<Report> {
    let last = *terms.end();
    let tell = |n: usize, power, memory_bytes| {
        if n.is_multiple_of(1 + last / 10_000) {
            let (column, columns) =
                (n.saturating_mul(matrix.step), last.saturating_mul(matrix.step));
            let fraction = (n as f64 / last as f64).powi(power);
            options.report(&Progress {
                column,
                columns,
                pass: 1,
                passes: 1,
                fraction,
                memory_bytes,
            });
        }
    };
    let (additions, memory_bytes) = if let Some(modulus) = options.modulus {
        let bytes = matrix.reserve::<u64>(1, 1, options)?;
        for (n, term) in
            (1..=last).zip(matrix.residues(Modular::new(modulus.get()), options)?.skip(1))
        {
            let term = term?;
            if terms.contains(&n) {
                each(n, term.into())?;
            }
            tell(n, 1, bytes);
        }
        (last.saturating_mul(matrix.step).saturating_mul(matrix.additions()) as u64, bytes)
    } else {
        let mut sweep = ExactSweep::new(matrix, options)?;
        for n in 1..=last {
            sweep.advance()?;
            if terms.contains(&n) {
                each(n, sweep.term())?;
            }
            // The counts grow longer, so the work grows with the square.
            tell(n, 2, sweep.bytes);
        }
        (sweep.additions, sweep.bytes)
    };
    Ok(Report { additions, memory_bytes, ..Report::default() })
}
