//! Recurrences and generating functions, for people and for algebra systems.

mod code;
mod formula;
mod prose;

use crate::sequence::recurrence::{Evidence, Recurrence};
use num_bigint::BigInt;
use serde_json::json;
use std::io::{Result, Write};

/// More initial terms than this are left to the generating function: they would fill megabytes.
const LISTED: usize = 1000;

/// How a recurrence is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// A summary, the recurrence and the generating function
    #[default]
    Text,
    /// One object, with the coefficients as strings
    Json,
    /// Formula lines for an OEIS entry
    Oeis,
    /// Displayed formulas; they need amsmath
    Latex,
    /// PARI/GP code that defines gf and a(n)
    Pari,
    /// Sage code that defines gf and a(n)
    Sage,
    /// Mathematica code that defines gf and a[n]
    Mathematica,
    /// The generating function's coefficients, as in the files of data/
    Gf,
}

pub(crate) fn write(out: &mut dyn Write, found: &Recurrence, format: Format) -> Result<()> {
    match format {
        Format::Text => prose::text(out, found),
        Format::Json => json(out, found),
        Format::Oeis => prose::oeis(out, found),
        Format::Latex => prose::latex(out, found),
        Format::Pari => code::pari(out, found),
        Format::Sage => code::sage(out, found),
        Format::Mathematica => code::mathematica(out, found),
        Format::Gf => coefficients(out, found),
    }
}

/// What the terms are, as a sentence.
fn definition(found: &Recurrence) -> String {
    let times = if found.factor == 1 { String::new() } else { format!("{} times ", found.factor) };
    let modulo = found.modulus.map(|prime| format!(", modulo {prime}")).unwrap_or_default();
    format!("a(n) is {times}the number of {} on {}{modulo}.", found.question, found.family)
}

/// `proved` or `checked`, and on what grounds.
fn status(found: &Recurrence) -> (&'static str, String) {
    let exactly =
        found.modulus.map_or("over the integers".into(), |prime| format!("modulo {prime}"));
    match found.evidence {
        Evidence::Proved { states: 0, .. } => {
            ("proved", "no state of the transfer matrix leads to a tour".into())
        }
        Evidence::Proved { terms, states } => (
            "proved",
            format!(
                "it gives {terms} terms {exactly}, enough for a transfer matrix of {states} states"
            ),
        ),
        Evidence::Checked { further, primes: 0 } => {
            ("checked", format!("it predicts {further} further terms {exactly}"))
        }
        Evidence::Checked { further, primes } => (
            "checked",
            format!(
                "it predicts {further} further terms modulo {primes} primes not used to find it"
            ),
        ),
    }
}

/// The lines that open a file: what is counted, and how sure we are.
fn heading(out: &mut dyn Write, found: &Recurrence, open: &str, close: &str) -> Result<()> {
    let (order, from, (status, grounds)) =
        (found.function.order(), found.valid_from(), status(found));
    writeln!(out, "{open} {}{close}", definition(found))?;
    writeln!(out, "{open} Its recurrence has order {order} and holds for n >= {from}.{close}")?;
    writeln!(out, "{open} It is {status}: {grounds}.{close}")
}

/// The coefficients of a polynomial, of which there is at least one.
fn strings(polynomial: &[BigInt]) -> Vec<String> {
    if polynomial.is_empty() {
        vec!["0".into()]
    } else {
        polynomial.iter().map(BigInt::to_string).collect()
    }
}

fn json(out: &mut dyn Write, found: &Recurrence) -> Result<()> {
    let (status, grounds) = status(found);
    let mut object = json!({
        "step": found.family.step,
        "order": found.function.order(),
        "valid_from": found.valid_from(),
        "status": status,
        "growth": found.growth.map(|growth| growth.factor()),
        "numerator": strings(&found.function.numerator),
        "denominator": strings(&found.function.denominator),
        "definition": definition(found),
        "evidence": grounds,
    });
    if let Some(prime) = found.modulus {
        object["modulus"] = prime.to_string().into();
    }
    writeln!(out, "{object}")
}

fn coefficients(out: &mut dyn Write, found: &Recurrence) -> Result<()> {
    heading(out, found, "#", "")?;
    writeln!(out, "# The sum of a(n) x^n is numerator/denominator, in ascending powers from x^0.")?;
    writeln!(out, "numerator: {}", strings(&found.function.numerator).join(" "))?;
    writeln!(out, "denominator: {}", strings(&found.function.denominator).join(" "))
}
