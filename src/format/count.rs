//! A count, an estimate and an approximation, each with what was asked.
//! docs/counting.md lists the keys of the JSON. A writer fails only if its output does.
//!
//! ```
//! use tourcount::{Board, Options, Question, count, estimate, format};
//!
//! let board = Board::new(5, 6)?;
//! let question = Question::closed();
//! let options = Options::default();
//! let cost = estimate(&board, &question, &options)?;
//! let mut text = Vec::new();
//! format::count::write_estimate(&mut text, &board, &question, &options, &cost)?;
//! assert!(text.starts_with(b"undirected closed tours on 5x6\nmethod: "));
//!
//! let tours = count(&board, &question, &options)?;
//! let mut json = Vec::new();
//! format::count::write_json(&mut json, &board, &question, &options, &tours)?;
//! assert!(json.starts_with(br#"{"count":"8","#));
//! # Ok::<(), tourcount::Error>(())
//! ```

use super::json::{Text, without_nulls, write_answer};
use super::unwritten;
use crate::base::Team;
use crate::base::units::{bytes, duration, rough_bytes};
use crate::{Advice, Approximation, Count, Estimate, Options, Question, Result};
use serde_json::json;
use std::fmt::Display;
use std::io::Write;
use std::num::NonZero;

/// Writes a count as one line of JSON, with its provenance.
pub fn write_json(
    out: &mut dyn Write,
    subject: &dyn Display,
    question: &Question,
    options: &Options,
    count: &Count,
) -> Result<()> {
    let answer = json!({ "count": Text(&count.value), "method": count.report.method.as_used() });
    write_answer(out, answer, (subject, question), options, Some(&count.report))
}

/// Writes an estimate for people to read.
pub fn write_estimate(
    out: &mut dyn Write,
    subject: &dyn Display,
    question: &Question,
    options: &Options,
    cost: &Estimate,
) -> Result<()> {
    write_advice(out, subject, question, options, &Advice::from(cost.clone()))
}

/// Writes an estimate and its remedies for people to read.
pub fn write_advice(
    out: &mut dyn Write,
    subject: &dyn Display,
    question: &Question,
    options: &Options,
    Advice { cost, remedies }: &Advice,
) -> Result<()> {
    let budget = bytes(options.memory_budget());
    let mut lines = vec![
        format!("{question} on {subject}"),
        format!("method: {}", cost.method.as_used()),
        format!("passes: {}", cost.passes),
        format!("memory: {} of {budget} available", rough_bytes(cost.memory_bytes)),
        format!("disk:   {}{}", rough_bytes(cost.disk_bytes), available_disk(options)),
        format!("time:   about {}", duration(cost.seconds)),
        format!("fits:   {}", if cost.fits { "yes" } else { "no" }),
    ];
    if cost.slices > 0 {
        lines.insert(3, format!("slices: {}", cost.slices));
    }
    if let Some(Team { ranks, .. }) = options.context.team {
        let traffic = rough_bytes(cost.traffic_bytes);
        lines.push(format!(
            "ranks:  {ranks}, each with that memory; they exchange {traffic} a column"
        ));
    }
    for (remedy, word) in remedies.iter().zip(["needs:", "or:"]) {
        let mut room = format!("{} of memory", rough_bytes(remedy.memory_bytes));
        if remedy.memory_bytes == options.memory_budget() {
            room = "this memory".into();
        }
        if remedy.disk_bytes > 0 {
            room += &format!(" and {} of disk", rough_bytes(remedy.disk_bytes));
        }
        let method = remedy.method.as_used();
        let time = duration(remedy.seconds);
        lines.push(format!("{word:7} {room}, and then about {time} by the {method} method"));
    }
    writeln!(out, "{}", lines.join("\n")).map_err(unwritten)
}

/// What there is to spill to, as it follows the figure for the disk.
fn available_disk(options: &Options) -> String {
    let context = options.supposed().context;
    if !context.may_spill() {
        return String::new();
    }
    let missing = context.spill.as_ref().filter(|it| context.disk.is_none() && !it.exists());
    let place = missing.map(|folder| format!(" here, where {} would be made", folder.display()));
    format!(" of {} available{}", bytes(context.disk_budget()), place.unwrap_or_default())
}

/// Writes an estimate as one line of JSON.
pub fn write_estimate_json(
    out: &mut dyn Write,
    subject: &dyn Display,
    question: &Question,
    options: &Options,
    cost: &Estimate,
) -> Result<()> {
    write_advice_json(out, subject, question, options, &Advice::from(cost.clone()))
}

/// Writes an estimate and its remedies as one line of JSON.
pub fn write_advice_json(
    out: &mut dyn Write,
    subject: &dyn Display,
    question: &Question,
    options: &Options,
    Advice { cost, remedies }: &Advice,
) -> Result<()> {
    // JSON has no infinity.
    let remedy = |cost: &Estimate| {
        json!({
            "method": cost.method.as_used(),
            "memory_bytes": cost.memory_bytes,
            "disk_bytes": cost.disk_bytes,
            "seconds": cost.seconds.min(f64::MAX),
        })
    };
    let answer = without_nulls(json!({
        "method": cost.method.as_used(),
        "memory_bytes": cost.memory_bytes,
        "seconds": cost.seconds.min(f64::MAX),
        "fits": cost.fits,
        "passes": cost.passes,
        "slices": NonZero::new(cost.slices),
        "states": cost.states.min(f64::MAX),
        "disk_bytes": cost.disk_bytes,
        "ranks": options.context.team().ranks,
        "traffic_bytes_per_column": cost.traffic_bytes,
        "available_bytes": options.memory_budget(),
        "available_disk_bytes": options.supposed().context.disk_budget(),
        "remedies": Vec::from_iter(remedies.iter().map(remedy)),
    }));
    write_answer(out, answer, (subject, question), options, None)
}

/// Writes an approximate count for people to read.
pub fn write_approximation(
    out: &mut dyn Write,
    subject: &dyn Display,
    question: &Question,
    about: &Approximation,
) -> Result<()> {
    let percent = 100.0 * about.relative_error;
    let lines = format!("approximately:  {about}\nstandard error: {percent:.2}%");
    writeln!(out, "{question} on {subject}\n{lines}").map_err(unwritten)
}

/// Writes an approximate count as one line of JSON.
pub fn write_approximation_json(
    out: &mut dyn Write,
    subject: &dyn Display,
    question: &Question,
    about: &Approximation,
) -> Result<()> {
    let answer = json!({
        "approximately": Text(about),
        "log10": about.log10,
        "relative_error": about.relative_error,
        "method": "sampling",
    });
    write_answer(out, answer, (subject, question), &Options::default(), None)
}
