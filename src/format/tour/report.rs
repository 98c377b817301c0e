//! The verdict on a tour and the census of the Icosian game, for people and as JSON.

use super::json;
use crate::Result;
use crate::format::json::{Text, counts_by_key};
use crate::format::unwritten;
use crate::tour::icosian::{self, Census};
use crate::tour::{Fault, Tour};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::{self, Write};

/// How a report is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Style {
    /// One fact per line.
    #[default]
    Text,
    /// One object on one line.
    Json,
}

/// Writes what [`Tour::inspect`] says of a tour, or why there is none. JSON holds the tour too.
pub fn write_verdict(
    out: &mut dyn Write,
    verdict: &Result<Tour, Fault>,
    style: Style,
) -> Result<()> {
    let written = match (verdict, style) {
        (Ok(tour), Style::Text) => lines(out, tour),
        (Ok(tour), Style::Json) => json::tour(out, &[], tour, &facts(tour)),
        (Err(fault), Style::Text) => writeln!(out, "not a tour: {fault}"),
        (Err(fault), Style::Json) => {
            json::spaced(out, &json!({ "tour": false, "fault": Text(fault) }))
        }
    };
    written.map_err(unwritten)
}

fn facts(tour: &Tour) -> Vec<(&'static str, Value)> {
    let mut keys = vec![("tour", json!(true))];
    if let Some(facts) = tour.inspect() {
        keys.extend([
            ("symmetries", json!(facts.symmetries)),
            ("crossings", json!(facts.crossings)),
            ("turns", json!(facts.turns)),
            ("angles", json!(facts.angles)),
            ("row_sums", json!(facts.row_sums)),
            ("column_sums", json!(facts.column_sums)),
            ("diagonal_sums", json!(facts.diagonal_sums)),
            ("semimagic", json!(facts.is_semimagic())),
            ("magic", json!(facts.is_magic())),
        ]);
    }
    keys
}

/// As in `12 of 37°, 8 of 53°`.
fn degrees(angles: &BTreeMap<u32, u64>) -> String {
    Vec::from_iter(angles.iter().map(|(angle, cells)| format!("{cells} of {angle}°"))).join(", ")
}

fn lines(out: &mut dyn Write, tour: &Tour) -> io::Result<()> {
    let kind = if tour.is_closed() { "closed" } else { "open" };
    writeln!(out, "tour: {kind}, on {}", tour.subject())?;
    let Some(facts) = tour.inspect() else { return Ok(()) };
    let listed = |sums: &[u64]| sums.iter().map(u64::to_string).collect::<Vec<_>>().join(" ");
    let symmetries = Some(facts.symmetries.join(", ")).filter(|names| !names.is_empty());
    let magic = if facts.is_magic() { "magic" } else { "semimagic" };
    let lines = [
        ("symmetries", symmetries.or(Some("none".into()))),
        ("crossings", facts.crossings.map(|count| count.to_string())),
        ("turns", facts.turns.map(|count| count.to_string())),
        ("angles", facts.angles.as_ref().filter(|angles| !angles.is_empty()).map(degrees)),
        ("row sums", Some(listed(&facts.row_sums))),
        ("column sums", Some(listed(&facts.column_sums))),
        ("diagonal sums", facts.diagonal_sums.map(|sums| listed(&sums))),
        ("sums", facts.is_semimagic().then(|| magic.into())),
    ];
    for (name, value) in lines.into_iter().filter_map(|(name, value)| Some((name, value?))) {
        writeln!(out, "{name}: {value}")?;
    }
    Ok(())
}

/// Writes how many starts of the Icosian game have each number of completions.
pub fn write_census(out: &mut dyn Write, census: &Census, style: Style) -> Result<()> {
    let starts: usize = census.values().sum();
    let completable = starts - census.get(&0).unwrap_or(&0);
    if style == Style::Json {
        let object = json!({
            "starts": Text(starts),
            "completable": Text(completable),
            "by_completions": counts_by_key(census),
        });
        return json::spaced(out, &object).map_err(unwritten);
    }
    let length = icosian::START;
    let mut text = format!(
        "{completable} of the {starts} directed starts of {length} vertices can be completed\n"
    );
    text.extend(census.iter().map(|(ways, n)| format!("{n} in {ways} ways\n")));
    out.write_all(text.as_bytes()).map_err(unwritten)
}
