//! Finding a recurrence: by the matrix if there is one, and otherwise from a table.

use super::from_table;
use super::reach::StripTask;
use super::result::Recurrence;
use crate::arith::modular::Modular;
use crate::count::lower::strip;
use crate::count::{estimate_table, table};
use crate::method::matrix::{self, Derived};
use crate::sequence::definition::Definition;
use crate::sequence::oeis::Entry;
use crate::series::Growth;
use crate::{Error, Family, Method, Modulus, Options, Question, Result};
use num_bigint::BigInt;
use std::time::Instant;

/// The columns that a double check counts again by another method.
const RECOUNTED: usize = 24;
/// A recurrence that is expected to take longer, in seconds, is refused.
const PATIENCE: f64 = 3600.0;

/// What becomes of the odd terms, where all of them are 0 and some even one is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OddZeros {
    /// They stay.
    Keep,
    /// A family of step 1 gets step 2, and the report has a note that says so.
    Skip,
}

/// Derives the shortest linear recurrence of the counts on a strip, exactly or modulo the options'
/// modulus.
///
/// ```
/// use tourcount::sequence::{OddZeros, recurrence};
/// use tourcount::{Family, Options, Question};
///
/// let options = Options::default();
/// let found = recurrence(&Family::strip(3), &Question::closed(), OddZeros::Skip, &options)?;
/// assert_eq!((found.family().to_string(), found.order()), ("3 x 2n".into(), 21));
/// assert!(found.is_proved());
/// assert_eq!(found.terms(5)[4], 16.into());
///
/// let mut text = Vec::new();
/// tourcount::format::recurrence::write(&mut text, &found, Default::default())?;
/// assert!(text.starts_with(b"a(n) is the number of undirected closed tours on 3 x 2n."));
/// # Ok::<(), tourcount::Error>(())
/// ```
///
/// # Errors
/// If the family is no strip, the modulus is not prime, the work would take over an hour, or as
/// for [`table`].
pub fn recurrence(
    family: &Family,
    question: &Question,
    zeros: OddZeros,
    options: &Options,
) -> Result<Recurrence> {
    within(PATIENCE, family, question, zeros, options)
}

/// The same, unless it is expected to take more than so many seconds.
pub(in crate::sequence) fn within(
    most_seconds: f64,
    family: &Family,
    question: &Question,
    zeros: OddZeros,
    options: &Options,
) -> Result<Recurrence> {
    if *family != family.unshifted() {
        let all = within(most_seconds, &family.unshifted(), question, OddZeros::Keep, options)?;
        return all.picked(family, 1, options);
    }
    let began = Instant::now();
    let modulus = options.modulus.map(prime).transpose()?;
    strip::check(family, question)?;
    let task = StripTask { family, question, options, most_seconds };
    let free_step = zeros == OddZeros::Skip && family.step == 1;
    // The matrix of a band is wrong about its shortest boards, where two moves may be one edge.
    let first = if family.wrap.cols() { strip::first_term(family, question) } else { 1 };
    let by_matrix = by_matrix(task, first, modulus, free_step)?;
    let has_matrix = by_matrix.is_some();
    let Derived { step, function, evidence, growth, report } = match by_matrix {
        Some(derived) => derived,
        None => from_table::derive(task, modulus, free_step)?,
    };
    let mut found = Recurrence {
        family: family.clone().step(step),
        question: question.clone(),
        factor: 1,
        offset: 1,
        modulus,
        function,
        evidence,
        growth,
        report,
    };
    if step != family.step {
        let note = format!(
            "every odd term is 0, so a(n) counts {}; `step=1` keeps the zeros",
            found.family
        );
        found.report.notes.insert(0, note);
    }
    if has_matrix && first > 1 {
        let mut terms = vec![BigInt::ZERO];
        table(family, 1..=first, question, &options.clone().method(Method::Auto), |_, term| {
            terms.push(term.into());
            Ok(())
        })?;
        found = found.beginning(&terms);
    }
    if modulus.is_none()
        && found.order() > 0
        && !growth.is_some_and(Growth::is_settled)
        && let Some(law) = found.function.law(0, step, &options.context)?
    {
        found.growth = Some(Growth::new(law.growth));
    }
    if has_matrix && options.double_check {
        recount(&mut found, options)?;
    }
    found.report.seconds = began.elapsed().as_secs_f64();
    Ok(found)
}

/// The function that the transfer matrix gives, if there is a matrix and the options allow it.
fn by_matrix(
    task: StripTask,
    first: usize,
    modulus: Option<u64>,
    free_step: bool,
) -> Result<Option<Derived>> {
    let StripTask { family, question, options, .. } = task;
    let is_allowed = matches!(options.method, Method::Auto | Method::Recurrence | Method::Matrix);
    if !is_allowed || options.context.needs_dense() {
        return Ok(None);
    }
    let admit = |order, seconds, doubt| task.admit(order, seconds, doubt);
    let derived = strip::lower(family, first..=first, question).and_then(|strip| {
        matrix::function(&strip, modulus, free_step && first == 1, admit, &options.context)
    });
    match derived {
        Err(Error::Unsupported(_)) => Ok(None),
        derived => derived.map(Some),
    }
}

impl Entry {
    /// The entry's [`recurrence`], in its own indexing and from its own offset.
    ///
    /// # Errors
    /// If it does not count boards with fixed rows, has terms by convention or a negative offset,
    /// or as for [`recurrence`].
    pub fn recurrence(&self, options: &Options) -> Result<Recurrence> {
        let Definition { boards, question, n_is_length, factor, conventions } = &self.definition;
        let strip = boards.family().filter(|family| family.height().is_some());
        let Some(family) = strip.filter(|_| conventions.is_empty() && !n_is_length) else {
            return Err(Error::Unsupported(format!(
                "{} does not count boards with fixed rows, or has terms by convention, or a length \
                 that grows; see tourcount oeis `list`",
                self.id
            )));
        };
        let offset = usize::try_from(self.offset).map_err(|_| {
            Error::Unsupported(format!(
                "a generating function has no term before a(0), and {} starts at n = {}; \
                 shift the n in its row",
                self.id, self.offset
            ))
        })?;
        let all = recurrence(&family.unshifted(), question, OddZeros::Keep, options)?;
        Ok(all.picked(&family, offset, options)?.times(*factor))
    }
}

fn prime(modulus: Modulus) -> Result<u64> {
    let modulus = modulus.get();
    Modular::new(modulus).prime().ok_or_else(|| {
        Error::Invalid(format!(
            "a recurrence needs a prime modulus, such as 1000000007, and {modulus} is none"
        ))
    })
}

/// Compares the first terms with those of a general sweep, which shares no code with the matrix.
fn recount(found: &mut Recurrence, options: &Options) -> Result<()> {
    let ours = found.terms(RECOUNTED.div_ceil(found.family.step));
    let mut options = options.clone().method(Method::Dense);
    options.double_check = false;
    if estimate_table(&found.family, 1..=ours.len(), &found.question, &options).is_err() {
        options.method = Method::Sparse;
    }
    let method = options.method;
    table(&found.family, 1..=ours.len(), &found.question, &options, |n, count| {
        let ours = &ours[n - 1];
        if *ours == BigInt::from(count.clone()) {
            return Ok(());
        }
        Err(Error::CheckFailed(format!(
            "term {n} is {ours} by the recurrence, but {count} by the {method} sweep"
        )))
    })?;
    let check = format!("the {method} sweep gives the same first {} terms", ours.len());
    found.report.checks.push(check);
    Ok(())
}
