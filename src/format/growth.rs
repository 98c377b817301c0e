//! Laws of growth, as text, LaTeX and JSON. [`growth`](crate::sequence::growth()) has an example.

use super::json::{Text, write_line};
use super::unwritten;
use crate::Result;
use crate::sequence::{Digits, Grounds, GrowthLaw};
use serde::Serialize;
use std::io::Write;

/// Writes the law as a formula, with the grounds for it.
///
/// # Errors
/// If `out` fails.
pub fn text(out: &mut dyn Write, law: &GrowthLaw) -> Result<()> {
    let even = formula(law.coefficients(), law.growth());
    let formulas = match law.odd_coefficients() {
        Some(odd) => format!("even n: {even}\nodd n: {}", formula(odd, law.growth())),
        None => even,
    };
    let lines =
        [definition(law), format!("growth per column: {}", law.growth()), formulas, status(law)];
    writeln!(out, "{}", lines.join("\n")).map_err(unwritten)
}

/// Writes the law as a display for a document that loads `amsmath`, with the rest as comments.
///
/// # Errors
/// If `out` fails.
pub fn latex(out: &mut dyn Write, law: &GrowthLaw) -> Result<()> {
    let even = latex_formula(law.coefficients(), law.growth());
    let formulas = match law.odd_coefficients() {
        Some(odd) => {
            let odd = latex_formula(odd, law.growth());
            format!("{even} && \\text{{for even $n$}}, \\\\\n{odd} && \\text{{for odd $n$}}")
        }
        None => even,
    };
    writeln!(out, "% {}\n% {}", definition(law), status(law))
        .and_then(|()| writeln!(out, "\\begin{{align*}}\n{formulas}.\n\\end{{align*}}"))
        .map_err(unwritten)
}

/// Writes the law as one object, with its numbers as strings.
///
/// # Errors
/// If `out` fails.
pub fn json(out: &mut dyn Write, law: &GrowthLaw) -> Result<()> {
    #[derive(Serialize)]
    struct LawObject<'a> {
        growth: Text<&'a Digits>,
        coefficients: Vec<Text<&'a Digits>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        odd_coefficients: Option<Vec<Text<&'a Digits>>>,
        columns: usize,
        definition: String,
        evidence: String,
    }
    let object = LawObject {
        growth: Text(law.growth()),
        coefficients: law.coefficients().iter().map(Text).collect(),
        odd_coefficients: law.odd_coefficients().map(|odd| odd.iter().map(Text).collect()),
        columns: law.columns(),
        definition: definition(law),
        evidence: evidence(law),
    };
    write_line(out, &object).map_err(unwritten)
}

fn definition(law: &GrowthLaw) -> String {
    let only = match law.family.step {
        1 => String::new(),
        step => format!(", where n is a multiple of {step}"),
    };
    format!("a(n) is the number of {} on {}{only}.", law.question, law.family.clone().step(1))
}

/// The polynomial before the power, in brackets if it is a sum, unless it is 0.
fn factor(coefficients: &[Digits], summand: fn(usize, &Digits) -> String) -> Option<String> {
    let nonzero = coefficients.iter().enumerate().filter(|(_, digits)| digits.value() != 0.0);
    match &Vec::from_iter(nonzero.map(|(power, digits)| summand(power, digits)))[..] {
        [] => None,
        [only] => Some(only.clone()),
        all => Some(format!("({})", all.join(" + ").replace("+ -", "- "))),
    }
}

fn formula(coefficients: &[Digits], growth: &Digits) -> String {
    let summand = |power, coefficient: &Digits| match power {
        0 => coefficient.to_string(),
        1 => format!("{coefficient}*n"),
        _ => format!("{coefficient}*n^{power}"),
    };
    match factor(coefficients, summand) {
        Some(factor) => format!("a(n) ~ {factor} * {growth}^n"),
        None if growth.value() == 0.0 => "a(n) = 0 in the end".into(),
        None => "a(n) is 0, or grows more slowly".into(),
    }
}

fn latex_formula(coefficients: &[Digits], growth: &Digits) -> String {
    let summand = |power, coefficient: &Digits| match power {
        0 => latex_number(coefficient),
        1 => format!("{}\\,n", latex_number(coefficient)),
        _ => format!("{}\\,n^{{{power}}}", latex_number(coefficient)),
    };
    let base = latex_number(growth);
    let power = if base.contains(' ') { format!("({base})^n") } else { format!("{base}^n") };
    match factor(coefficients, summand) {
        Some(factor) => format!("a(n) &\\sim {factor} \\cdot {power}"),
        None if growth.value() == 0.0 => "a(n) &= 0 \\text{ in the end}".into(),
        None => format!("a(n) &= o({power})"),
    }
}

fn latex_number(digits: &Digits) -> String {
    let text = digits.to_string();
    match text.split_once('e') {
        Some((mantissa, "0")) => mantissa.into(),
        Some((mantissa, exponent)) => format!("{mantissa} \\cdot 10^{{{exponent}}}"),
        None => text,
    }
}

fn status(law: &GrowthLaw) -> String {
    let status = match law.grounds {
        Grounds::Fit { .. } => "extrapolated",
        Grounds::Recurrence { .. } => "derived",
    };
    format!("status: {status}; {}", evidence(law))
}

fn evidence(law: &GrowthLaw) -> String {
    let powers = match law.grounds {
        Grounds::Fit { powers } => powers,
        Grounds::Recurrence { order, is_proved } => {
            let status = if is_proved { "proved" } else { "checked" };
            return format!("it follows from a recurrence of order {order}, which is {status}");
        }
    };
    let columns = law.columns();
    if law.growth().value() == 0.0 {
        return format!("the later half of the counts up to n = {columns} are all 0");
    }
    let beside = match powers {
        0 => String::new(),
        1 => ", with one fading power beside the law,".into(),
        _ => format!(", with {powers} fading powers beside the law,"),
    };
    format!("fits to four windows of the counts up to n = {columns}{beside} agree to these digits")
}
