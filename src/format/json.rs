//! What the JSON that we write has in common. Each result is one object on one line, with its keys
//! in the order of its fields. A count is a string, since many readers round large numbers.

use super::unwritten;
use crate::{Options, Question, Report};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Write};
use std::num::NonZero;
use std::str::FromStr;

/// Writes an object and its line end in one piece.
pub(crate) fn write_line(out: &mut dyn Write, object: &impl Serialize) -> io::Result<()> {
    out.write_all(line(object).as_bytes())
}

/// An object and its line end.
pub(crate) fn line(object: &impl Serialize) -> String {
    serde_json::to_string(object).expect("our objects have strings for keys") + "\n"
}

/// A value that is written as the string that it prints as.
pub(crate) struct Text<T>(pub T);

impl<T: Display> Serialize for Text<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Text<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(serde::de::Error::custom)
    }
}

/// An answer's own keys, then what was asked, and then which checks the run passed and what it cost.
#[derive(Serialize)]
struct AnswerLine<'a, T> {
    #[serde(flatten)]
    answer: T,
    subject: Text<&'a dyn Display>,
    question: Text<&'a Question>,
    #[serde(skip_serializing_if = "Option::is_none")]
    modulus: Option<Text<u128>>,
    version: &'static str,
    #[serde(flatten)]
    provenance: Option<Value>,
}

/// Writes an answer with what was asked, and with its provenance if there is a `report`.
pub(crate) fn write_answer(
    out: &mut dyn Write,
    answer: impl Serialize,
    (subject, question): (&dyn Display, &Question),
    options: &Options,
    report: Option<&Report>,
) -> crate::Result<()> {
    let line = AnswerLine {
        answer,
        subject: Text(subject),
        question: Text(question),
        modulus: options.asked_modulus().map(|modulus| Text(modulus.get())),
        version: env!("CARGO_PKG_VERSION"),
        provenance: report.map(provenance),
    };
    write_line(out, &line).map_err(unwritten)
}

fn provenance(report: &Report) -> Value {
    without_nulls(json!({
        "checks": report.checks,
        "notes": report.notes,
        "warnings": report.warnings,
        "seconds": report.seconds,
        "memory_bytes": report.memory_bytes,
        "slices": NonZero::new(report.slices),
    }))
}

/// An object with a count for each key.
pub(crate) fn counts_by_key(counts: &BTreeMap<impl Display, impl Display>) -> Value {
    counts.iter().map(|(key, count)| (key.to_string(), count.to_string())).collect()
}

/// Leaves out the keys of an object that have no value.
pub(crate) fn without_nulls(mut object: Value) -> Value {
    if let Value::Object(keys) = &mut object {
        keys.retain(|_, value| !value.is_null());
    }
    object
}
