//! The verdict of `inspect`, for people and as JSON.

use super::text;
use crate::tour::{Facts, Fault, Tour};
use serde_json::json;
use std::io::{Result, Write};

/// One fact per line.
pub(crate) fn lines(tour: &Tour) -> String {
    let ground = tour.ground();
    let kind = if tour.is_closed() { "closed" } else { "open" };
    let mut lines = vec![format!("tour: {kind}, on {}", ground.subject())];
    if let Some(facts) = Facts::of(tour) {
        let listed = |sums: &[u64]| sums.iter().map(u64::to_string).collect::<Vec<_>>().join(" ");
        let symmetries = Some(facts.symmetries.join(", ")).filter(|names| !names.is_empty());
        lines.push(format!("symmetries: {}", symmetries.as_deref().unwrap_or("none")));
        lines.extend(facts.crossings.map(|count| format!("crossings: {count}")));
        lines.push(format!("row sums: {}", listed(&facts.row_sums)));
        lines.push(format!("column sums: {}", listed(&facts.column_sums)));
        lines.extend(facts.diagonal_sums.map(|sums| format!("diagonal sums: {}", listed(&sums))));
        lines.extend(facts.magic().map(|word| format!("sums: {word}")));
    }
    lines.join("\n")
}

/// The tour's own object, with the facts as further keys.
pub(crate) fn json(out: &mut dyn Write, tour: &Tour) -> Result<()> {
    let mut keys = vec![("tour", json!(true))];
    if let Some(facts) = Facts::of(tour) {
        keys.extend([
            ("symmetries", json!(facts.symmetries)),
            ("crossings", json!(facts.crossings)),
            ("row_sums", json!(facts.row_sums)),
            ("column_sums", json!(facts.column_sums)),
            ("diagonal_sums", json!(facts.diagonal_sums)),
            ("semimagic", json!(facts.magic().is_some())),
            ("magic", json!(facts.magic() == Some("magic"))),
        ]);
    }
    text::json(out, tour, &keys)
}

pub(crate) fn json_fault(fault: &Fault) -> String {
    format!("{{\"tour\": false, \"fault\": {}}}", json!(fault.0))
}
