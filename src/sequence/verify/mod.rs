//! Recomputes the published values, and compares the methods with each other.
//!
//! All the values go to [`recount`] together, so that entries which need the same sweep share it.

mod extremes;
mod measures;
mod methods;
mod row;

pub use row::{Comparison, Row, Verified};

use super::definition::Case;
use super::oeis::a_number;
use super::published::{Published, Reference};
use super::recount::{self, Patience};
use super::verdict::Tally;
use crate::base::excerpt;
use crate::{Error, Options, Report, Result};
use std::ops::ControlFlow;

/// Makes the checks with these `names`, or all of them if there is none, and hands `each` the rows
/// as they are finished. A value whose sweep would exceed the `patience` is not checked.
///
/// A name is a row's own, an A-number, or `methods` for the rows that compare the methods.
///
/// ```
/// use std::ops::ControlFlow;
/// use tourcount::sequence::{Grade, Patience, verify};
/// use tourcount::{Options, format::published};
///
/// let values = published::built_in();
/// let verified = verify(values, &["petersen"], Patience::default(), &Options::default(), |row| {
///     println!("{}: {} values agree", row.name(), row.tally().agree);
///     Ok(ControlFlow::Continue(()))
/// })?;
/// assert_eq!(verified.tally().grade(), Grade::Ok);
/// # Ok::<(), tourcount::Error>(())
/// ```
///
/// # Errors
/// If a name picks no check, a double check fails or the count is cancelled, or whatever `each`
/// returns. A value that differs is a finding and no error.
pub fn verify(
    published: &Published,
    names: &[&str],
    patience: Patience,
    options: &Options,
    mut each: impl FnMut(Row) -> Result<ControlFlow<()>>,
) -> Result<Verified> {
    let references = published.references.iter().map(|reference| reference.name.as_str());
    let checks = references.chain(methods::RIVALS.map(|(name, _)| name)).chain([extremes::NAME]);
    if let Some(name) = names.iter().find(|name| !checks.clone().any(|check| picks(name, check))) {
        return Err(Error::Invalid(format!(
            "no check is named {}; the names are in the second column of tourcount verify",
            excerpt(name)
        )));
    }
    let is_wanted = |check: &str| names.is_empty() || names.iter().any(|name| picks(name, check));
    let mut tally = Tally::default();
    let report = rows(published, &is_wanted, patience, options, &mut |row| {
        for value in &row.values {
            tally.add(&value.verdict);
        }
        each(row)
    })?;
    // A remark on one count is none on them all.
    let report = Report { notes: Vec::new(), ..report };
    Ok(Verified { tally, modulus: options.modulus, report })
}

/// Whether the user's `name` picks a check. An A-number picks every check that it takes part in.
fn picks(name: &str, check: &str) -> bool {
    let name = a_number(name).unwrap_or_else(|_| name.into());
    let mut parts = check.split('+').flat_map(|part| [part, part.trim_end_matches(".gf")]);
    check.eq_ignore_ascii_case(&name)
        || parts.any(|part| part.eq_ignore_ascii_case(&name))
        || name == "methods" && methods::RIVALS.iter().any(|&(rival, _)| rival == check)
}

/// The rows of the methods, of the extremes and of the measures, and then those of the counts.
fn rows(
    published: &Published,
    is_wanted: &dyn Fn(&str) -> bool,
    patience: Patience,
    options: &Options,
    each: &mut dyn FnMut(Row) -> Result<ControlFlow<()>>,
) -> Result<Report> {
    for (name, method) in methods::RIVALS.into_iter().filter(|(name, _)| is_wanted(name)) {
        if each(methods::compare(name, method, options)?)?.is_break() {
            return Ok(Report::default());
        }
    }
    let has_optima = !published.optima.is_empty() && is_wanted(extremes::NAME);
    if has_optima && each(extremes::compare(published, options, patience.plain)?)?.is_break() {
        return Ok(Report::default());
    }
    let mut counts = Vec::new();
    for reference in
        published.references.iter().filter(|r| is_wanted(&r.name) && !r.items.is_empty())
    {
        if reference.name != measures::UNCROSSED {
            counts.push(reference);
        } else if each(measures::compare(reference, options, patience.other)?)?.is_break() {
            return Ok(Report::default());
        }
    }
    let items = counts.iter().flat_map(|reference| &reference.items);
    let cases: Vec<Case> = items.map(|item| item.case.clone()).collect();
    let mut current = 0;
    let mut values = Vec::new();
    recount::recount(&cases, options, patience, &mut |_, outcome| {
        let Reference { name, what, source, items } = counts[current];
        let item = &items[values.len()];
        values.push(Comparison::new(item.label.clone(), &item.value, outcome, options));
        if values.len() < items.len() {
            return Ok(ControlFlow::Continue(()));
        }
        current += 1;
        let values = std::mem::take(&mut values);
        each(Row { name: name.clone(), what: what.clone(), source: source.clone(), values })
    })
}
