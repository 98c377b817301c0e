//! Splits the lines of an edge list into fields.
//!
//! One separator serves the whole file, and it counts only outside quotes and brackets, so the
//! line `(0, 0) (0, 1) {'weight': 2}` that networkx writes is two fields.

use super::line::{Line, lines};
use crate::format::text::names_an_error;
use crate::{Error, Result};
use std::borrow::Cow;

/// The longest line of an edge list, in bytes.
const MAX_LINE: usize = 100_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Separator {
    Mark(char),
    /// Any run of blanks.
    Spaces,
}

impl Separator {
    /// In order of preference.
    pub const ALL: [Self; 4] = [Self::Mark('\t'), Self::Mark(';'), Self::Mark(','), Self::Spaces];

    /// The first separator that every row has.
    pub fn of<'a>(rows: impl Iterator<Item = Line<'a>> + Clone) -> Self {
        let shared = |separator: &Self| rows.clone().all(|row| separator.is_in(row));
        Self::ALL.into_iter().find(shared).unwrap_or(Self::Spaces)
    }

    pub fn is_in(self, row: Line) -> bool {
        exposed(data(row.text)).any(|(_, c)| self.matches(c))
    }

    fn matches(self, c: char) -> bool {
        match self {
            Self::Mark(mark) => c == mark,
            Self::Spaces => c.is_whitespace(),
        }
    }

    /// A row's fields, trimmed and unquoted, less the empty ones at its end.
    pub fn split(self, row: Line<'_>) -> Result<Vec<Cow<'_, str>>> {
        if row.text.len() > MAX_LINE {
            let why = format!("a line of an edge list may have at most {MAX_LINE} bytes");
            return Err(row.blame(Error::Limit(why)));
        }
        let text = data(row.text);
        if text.matches('"').count() % 2 == 1 {
            return Err(row.stop("a quotation mark is not closed on its line"));
        }
        let cuts = exposed(text).filter(|&(_, c)| self.matches(c));
        let mut start = 0;
        let mut fields = Vec::new();
        for (at, c) in cuts.chain([(text.len(), ' ')]) {
            let field = text[start..at].trim();
            start = at + c.len_utf8();
            match self {
                Self::Spaces if field.is_empty() => {}
                Self::Spaces if field.starts_with('#') => break,
                Self::Spaces if field.starts_with([',', ';']) || field.ends_with([',', ';']) => {
                    return Err(row.stop("separators are mixed; use one for the whole file"));
                }
                _ => fields.push(as_seen(unquoted(field))),
            }
        }
        while fields.pop_if(|field| field.is_empty()).is_some() {}
        Ok(fields)
    }
}

/// The lines that are more than a spreadsheet's empty cells, or its hint `sep=;`.
pub(super) fn rows(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let is_filled = |c: char| !c.is_whitespace() && !",;\"".contains(c);
    lines(text).filter(move |line| {
        line.text.contains(is_filled) && line.text.trim_end_matches([',', ';']) != "sep="
    })
}

/// Stops at a spreadsheet's error value, which would pass for a label or a comment.
pub(super) fn check_error_values(text: &str) -> Result<()> {
    match (1..).zip(text.lines()).find(|(_, line)| line.split('#').skip(1).any(names_an_error)) {
        Some((number, text)) => {
            Err(Line { number, text }.stop("a cell holds a spreadsheet's error; mend it"))
        }
        None => Ok(()),
    }
}

/// A line up to its `{attributes}` or its `# comment`. The labels `v_{1}` and `Room #1` survive.
fn data(line: &str) -> &str {
    let ends_data = |&(at, c): &(usize, char)| {
        let after = |marks: &[char]| line[..at].ends_with(marks);
        match c {
            '{' => after(&[' ', '\t', ',', ';']),
            '#' => after(&[' ', '\t']) && !line[at + 1..].starts_with(|c: char| c != ' '),
            _ => false,
        }
    };
    exposed(line).find(ends_data).map_or(line, |(at, _)| line[..at].trim_end())
}

/// The characters that lie outside quotes and brackets, with their places.
fn exposed(line: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut quoted, mut depth) = (false, 0usize);
    line.char_indices().filter(move |&(_, c)| {
        let outside = !quoted && depth == 0;
        match c {
            '"' => quoted = !quoted,
            '(' | '[' | '{' if !quoted => depth += 1,
            ')' | ']' | '}' if !quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        outside
    })
}

fn unquoted(field: &str) -> Cow<'_, str> {
    match field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).map(str::trim) {
        Some(inner) if inner.contains('"') => inner.replace("\"\"", "\"").into(),
        inner => inner.unwrap_or(field).into(),
    }
}

/// A field as it looks: any run of blanks is one space, and invisible characters are gone.
fn as_seen(field: Cow<'_, str>) -> Cow<'_, str> {
    let is_odd = |c: char| c != ' ' && c.is_whitespace();
    let is_invisible =
        |c: char| matches!(c, '\0' | '\u{AD}' | '\u{200B}' | '\u{2060}' | '\u{FEFF}');
    match field.contains(is_odd) || field.contains(is_invisible) || field.contains("  ") {
        true => {
            field.replace(is_invisible, "").split_whitespace().collect::<Vec<_>>().join(" ").into()
        }
        false => field,
    }
}
