//! What `table --format json` writes: one object per term, with `n`, `rows` and `count`.

use super::{List, Terms, Text, Wanted, numbered};
use crate::{Error, Result};
use serde_json::Value;
use std::collections::BTreeMap;

pub(super) fn recognises(lines: &[Text]) -> bool {
    let mut marks = lines.iter().flat_map(|line| line.text.chars()).filter(|c| !c.is_whitespace());
    marks.next() == Some('{')
        && marks.next() == Some('"')
        && marks.next().is_some_and(char::is_alphabetic)
}

/// A term as the file spells it.
struct Record {
    line: usize,
    rows: Option<usize>,
    n: String,
    count: String,
}

pub(super) fn read(lines: &[Text], wanted: &Wanted) -> Result<Terms> {
    let records = lines.iter().map(|&line| record(line)).collect::<Result<Vec<_>>>()?;
    let mut by_width: BTreeMap<Option<usize>, Vec<(Text, Text)>> = BTreeMap::new();
    for Record { line, rows, n, count } in &records {
        let width = rows.filter(|_| wanted.widths.is_some());
        let is_wanted =
            wanted.widths.as_ref().zip(width).is_none_or(|(all, one)| all.contains(&one));
        if is_wanted {
            let pair = (Text { line: *line, text: n }, Text { line: *line, text: count });
            by_width.entry(width).or_default().push(pair);
        }
    }
    if by_width.is_empty() || wanted.is_grid() && by_width.contains_key(&None) {
        return Err(Error::Invalid(
            "the file's \"rows\" are not the widths in --rows; correct --rows".into(),
        ));
    }
    let list = |(width, pairs): (_, Vec<_>)| Ok(List { width, terms: numbered(&pairs)? });
    let lists = by_width.into_iter().map(list).collect::<Result<_>>()?;
    Ok(Terms { format: "JSON", lists, numbered: true, entry: None, notes: Vec::new() })
}

fn record(line: Text) -> Result<Record> {
    let object: Value = serde_json::from_str(line.text)
        .map_err(|_| line.stop("is not one whole JSON object; give one term per line"))?;
    let integer =
        |key: &str| match &object[key] {
            Value::String(text) => Ok(text.clone()),
            Value::Number(number) if !number.is_f64() => Ok(number.to_string()),
            _ => Err(line
                .stop(format_args!("needs \"{key}\", as an integer or, if it is long, a string"))),
        };
    let rows = object["rows"].as_u64().and_then(|rows| rows.try_into().ok());
    Ok(Record { line: line.line, rows, n: integer("n")?, count: integer("count")? })
}
