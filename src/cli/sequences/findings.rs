//! The findings of `check`, for people and as JSON.

use crate::Options;
use crate::cli::Status;
use crate::sequence::check::{Checked, Finding, Tally, Verdict};
use serde_json::{Value, json};
use std::io::{Result, Write};

/// The most wrong terms of one list that the text shows.
const MOST_SHOWN: usize = 25;

pub(super) fn status(tally: Tally) -> Status {
    match tally {
        Tally { wrong: 1.., .. } => Status::Failed,
        Tally { not_checked: 1.., .. } => Status::Undecided,
        _ => Status::Done,
    }
}

/// Such as `11 of 12 terms agree, 1 wrong`.
pub(super) fn summary(tally: Tally, plural: &str, options: &Options) -> String {
    let modulo = options.modulus.map_or(String::new(), |m| format!(" modulo {}", m.get()));
    let others = [
        (tally.conventional, "fixed by convention"),
        (tally.wrong, "wrong"),
        (tally.not_checked, "not checked"),
    ];
    let others = others.iter().filter(|other| other.0 > 0).map(|(n, what)| format!(", {n} {what}"));
    format!(
        "{} of {} {plural} agree{modulo}{}",
        tally.agree,
        tally.total(),
        others.collect::<String>()
    )
}

fn tally_of(checked: &Checked) -> Tally {
    Tally::of(checked.findings.iter().map(|finding| &finding.verdict))
}

fn board(checked: &Checked, finding: &Finding) -> Option<String> {
    checked.series.boards.subject(finding.claim.n).ok().map(|subject| subject.to_string())
}

/// The claim in words: a file's by its line, n and board, and a lone value by its board.
fn label(checked: &Checked, finding: &Finding) -> String {
    let (n, board) = (finding.claim.n, board(checked, finding));
    match (finding.claim.line, board) {
        (Some(line), Some(board)) => format!("line {line}, n = {n} ({board})"),
        (Some(line), None) => format!("line {line}, n = {n}"),
        (None, board) => board.unwrap_or_default(),
    }
}

/// What was checked, in words.
fn heading(checked: &Checked) -> String {
    match &checked.findings[..] {
        [only] if only.claim.line.is_none() => {
            format!("{} on {}", checked.series.question, label(checked, only))
        }
        findings => format!("{}, {}", checked.series, span(findings)),
    }
}

fn span(findings: &[Finding]) -> String {
    match findings {
        [first, .., last] => format!("n = {}..{}", first.claim.n, last.claim.n),
        _ => findings.iter().map(|only| format!("n = {}", only.claim.n)).collect(),
    }
}

pub(super) fn write_text(
    out: &mut dyn Write,
    checked: &Checked,
    title: &str,
    options: &Options,
) -> Result<()> {
    let tally = tally_of(checked);
    writeln!(out, "{title}{}", heading(checked))?;
    for finding in checked.findings.iter().filter(|f| f.verdict.is_wrong()).take(MOST_SHOWN) {
        let computed = match &finding.verdict {
            Verdict::Differs(value) => format!("computed {value}"),
            _ => "which is impossible, though the count is beyond reach".into(),
        };
        writeln!(
            out,
            "mismatch: {}: claimed {}, {computed}",
            label(checked, finding),
            finding.claim.value
        )?;
        for cause in &finding.causes {
            let lead = if cause.yields_the_claim() { "likely cause: " } else { "" };
            writeln!(out, "  {lead}{cause}")?;
        }
    }
    if tally.wrong > MOST_SHOWN {
        writeln!(
            out,
            "and {} more mismatches; --format json gives them all",
            tally.wrong - MOST_SHOWN
        )?;
    }
    if let Some(misreading) = &checked.misreading {
        writeln!(out, "likely cause: {misreading}")?;
    }
    for run in checked.findings.chunk_by(|a, b| a.verdict == b.verdict) {
        match &run[0].verdict {
            Verdict::NotChecked(why) if run[0].claim.line.is_none() => {
                writeln!(out, "not checked: {why}")?
            }
            Verdict::NotChecked(why) => writeln!(out, "not checked: {}: {why}", span(run))?,
            _ => {}
        }
    }
    writeln!(out, "{}", summary(tally, "terms", options))
}

pub(super) fn as_json(checked: &Checked, options: &Options) -> Value {
    let tally = tally_of(checked);
    let mut wrong = Vec::new();
    let mut unchecked = Vec::new();
    for finding in &checked.findings {
        let mut term = json!({
            "n": finding.claim.n,
            "board": board(checked, finding),
            "line": finding.claim.line,
            "claimed": finding.claim.value.to_string(),
        });
        match &finding.verdict {
            Verdict::Agrees | Verdict::Conventional => continue,
            Verdict::Differs(value) => term["computed"] = value.to_string().into(),
            Verdict::Impossible(why) | Verdict::NotChecked(why) => {
                term["reason"] = why.as_str().into()
            }
        }
        if finding.verdict.is_wrong() {
            term["causes"] = finding.causes.iter().map(ToString::to_string).collect();
            wrong.push(term);
        } else {
            unchecked.push(term);
        }
    }
    json!({
        "what": heading(checked),
        "modulus": options.modulus.map(|modulus| modulus.get().to_string()),
        "terms": tally.total(),
        "agree": tally.agree,
        "conventional": tally.conventional,
        "wrong": wrong,
        "not_checked": unchecked,
        "cause": checked.misreading,
    })
}
