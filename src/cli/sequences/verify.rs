//! `tourcount verify`.

use super::findings::{status, summary};
use super::{Format, seconds};
use crate::Result;
use crate::cli::args::How;
use crate::cli::console::unwritten;
use crate::cli::{Console, Status};
use crate::sequence::check::{Tally, Verdict};
use crate::sequence::recount::Patience;
use crate::sequence::verify::{Data, Finding, Row, verify};
use serde_json::json;
use std::io::Write;
use std::path::PathBuf;

/// What one sweep may take without `--full`, and with it.
const QUICK: Patience = Patience { plain: 1.2, other: 0.05 };
const FULL: Patience = Patience::seconds(3600.0);

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Make only these checks, such as A193055, closed-8x32 or methods
    names: Vec<String>,
    /// Recompute every value that fits in memory, not only the quick ones
    #[arg(long)]
    full: bool,
    /// Leave out a sweep that should take longer [default: about 1 or less; with --full, 3600]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    max_seconds: Option<f64>,
    /// Take the published values from this folder, laid out like the project's data/
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// How to print the rows
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Write to this file; finished rows gather in FILE.partial
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    how: How,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let data = self.data.as_deref().map_or_else(|| Ok(Data::built_in()), Data::read)?;
        let mut options = self.how.options(console)?;
        if !self.full && self.max_seconds.is_none() {
            // The rows come quickly enough to be the progress.
            options = options.on_progress(|_| {});
        }
        let patience =
            self.max_seconds.map_or(if self.full { FULL } else { QUICK }, Patience::seconds);
        let mut tally = Tally::default();
        let report = console.output(self.output.as_deref(), |out| {
            let report = verify(&data, &self.names, &options, patience, &mut |row| {
                row.findings.iter().for_each(|finding| tally.add(&finding.verdict));
                match self.format {
                    Format::Text => write_row(out, &row, self.full),
                    Format::Json => writeln!(out, "{}", as_json(&row)),
                }
                .and_then(|()| out.flush())
                .map_err(unwritten)
            })?;
            if self.format == Format::Text {
                writeln!(out, "{}", summary(tally, "values", &options)).map_err(unwritten)?;
            }
            Ok(report)
        })?;
        self.how.tell(&crate::Report { notes: Vec::new(), ..report }, console);
        if tally.not_checked > 0 && !self.full {
            console.note("tourcount verify --full goes on to the slower values");
        }
        Ok(match status(tally) {
            // Some published values are beyond any one machine.
            Status::Undecided if tally.agree > 0 => Status::Done,
            status => status,
        })
    }
}

fn tally_of(row: &Row) -> Tally {
    Tally::of(row.findings.iter().map(|finding| &finding.verdict))
}

/// Only a check that left nothing out is `ok`.
fn grade(tally: Tally) -> &'static str {
    match status(tally) {
        Status::Done => "ok",
        Status::Failed => "FAILED",
        Status::Undecided if tally.agree > 0 => "partly",
        Status::Undecided => "skipped",
    }
}

fn why_unchecked(finding: &Finding) -> Option<&str> {
    match &finding.verdict {
        Verdict::NotChecked(why) => Some(why),
        _ => None,
    }
}

fn write_row(out: &mut dyn Write, row: &Row, with_reasons: bool) -> std::io::Result<()> {
    let tally = tally_of(row);
    let Row { name, what, source, findings } = row;
    let score = format!("{} of {}", tally.agree, tally.total() - tally.conventional);
    writeln!(out, "{:<7} {name:<20} {score:>10}  {what}  [{source}]", grade(tally))?;
    for Finding { label, expected, verdict } in findings {
        if let Verdict::Differs(computed) = verdict {
            writeln!(out, "        {label}: expected {expected}, computed {computed}")?;
        }
    }
    if with_reasons {
        for run in findings.chunk_by(|a, b| why_unchecked(a) == why_unchecked(b)) {
            let Some(why) = why_unchecked(&run[0]) else { continue };
            let last = run[1..].last().map_or(String::new(), |last| format!(" to {}", last.label));
            writeln!(out, "        not checked: {}{last}: {why}", run[0].label)?;
        }
    }
    Ok(())
}

fn as_json(row: &Row) -> serde_json::Value {
    let tally = tally_of(row);
    let wrong =
        row.findings.iter().filter_map(|Finding { label, expected, verdict }| match verdict {
            Verdict::Differs(computed) => Some(json!({
                "term": label, "expected": expected.to_string(), "computed": computed.to_string(),
            })),
            _ => None,
        });
    let unchecked = row.findings.iter().filter_map(|finding| {
        Some(json!({ "term": finding.label, "reason": why_unchecked(finding)? }))
    });
    json!({
        "name": row.name,
        "status": grade(tally).to_lowercase(),
        "what": row.what,
        "source": row.source,
        "agree": tally.agree,
        "wrong": wrong.collect::<Vec<_>>(),
        "not_checked": unchecked.collect::<Vec<_>>(),
    })
}
