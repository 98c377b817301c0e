//! `tourcount check`.

use super::{Format, findings, seconds};
use crate::cli::args::{How, What, Where};
use crate::cli::console::unwritten;
use crate::cli::{Console, Status};
use crate::format::terms::{self, Terms, Wanted};
use crate::format::text;
use crate::sequence::check::{Claim, Claims, Tally, check};
use crate::sequence::oeis::{Entry, lookup};
use crate::sequence::series::{Boards, Series};
use crate::{Error, Family, Result};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

const FILE: &str = "The file";

#[derive(clap::Args)]
#[command(mut_arg("board", |board| board.long("board").value_name("BOARD").help_heading("The board")))]
pub(in crate::cli) struct Args {
    /// A b-file, a data line, an OEIS entry, a pasted list or a table; - for standard input
    #[arg(required_unless_present = "value", conflicts_with_all = ["value", "board", "shape", "graph"])]
    file: Option<PathBuf>,
    /// In place of a file: one number, claimed for --board, --shape or --graph
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["oeis", "rows", "square", "step", "offset", "column", "from", "to"])]
    value: Option<String>,
    /// The terms are this entry's
    #[arg(long, value_name = "ENTRY", conflicts_with_all = ["rows", "square"], help_heading = FILE)]
    oeis: Option<String>,
    /// Term n is the board with these rows and n columns; 3..6 for a grid of widths
    #[arg(long, value_name = "ROWS", value_parser = widths, conflicts_with = "square", help_heading = FILE)]
    rows: Option<RangeInclusive<usize>>,
    /// Term n is the square of side n
    #[arg(long, help_heading = FILE)]
    square: bool,
    /// Term n has S times n columns [default: 1]
    #[arg(long, value_name = "S", help_heading = FILE)]
    step: Option<std::num::NonZeroUsize>,
    /// The n of the first term, if the file does not number them
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = FILE)]
    offset: Option<i32>,
    /// The column of a table that holds the terms: its heading, or its place from 1
    #[arg(long, value_name = "NAME", help_heading = FILE)]
    column: Option<String>,
    /// Check only the terms from this n
    #[arg(long, value_name = "N", help_heading = FILE)]
    from: Option<i64>,
    /// Check only the terms up to this n
    #[arg(long, value_name = "N", help_heading = FILE)]
    to: Option<i64>,
    /// Leave a term unchecked if its sweep should take longer
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "3600")]
    max_seconds: f64,
    /// How to print the findings
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Write to this file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    place: Where,
    #[command(flatten)]
    what: What,
    #[command(flatten)]
    how: How,
}

fn widths(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match (first.parse(), last.parse()) {
        (Ok(first @ 1..), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err("write a number of rows such as 3, or a range such as 3..6"),
    }
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let options = self.how.options(console)?;
        let (lists, entry) = match &self.file {
            Some(file) => self.claims_in(file, console)?,
            None => {
                let value = terms::value(self.value.as_deref().unwrap_or_default())?;
                let subject = self.place.subject(console)?;
                let question = self.what.question(&subject)?;
                (vec![Claims::single(subject, question, value)], None)
            }
        };
        let title = entry.map_or(String::new(), |entry| format!("{}: ", entry.id));
        console.output(self.output.as_deref(), |out| {
            let (all, report) = check(lists, &options, self.max_seconds)?;
            self.how.tell(&report, console);
            for checked in &all {
                match self.format {
                    Format::Text => findings::write_text(out, checked, &title, &options),
                    Format::Json => writeln!(out, "{}", findings::as_json(checked, &options)),
                }
                .map_err(unwritten)?;
            }
            let findings = all.iter().flat_map(|checked| &checked.findings);
            Ok(findings::status(Tally::of(findings.map(|finding| &finding.verdict))))
        })
    }

    /// What a file claims, and the entry that it is held against, if any.
    fn claims_in(
        &self,
        file: &Path,
        console: &Console,
    ) -> Result<(Vec<Claims>, Option<&'static Entry>)> {
        let named = self.oeis.as_deref().map(lookup).transpose()?;
        let wanted = Wanted {
            column: self.column.as_deref(),
            widths: self.rows.clone(),
            entry: named.map(|entry| entry.id.as_str()),
        };
        let mut terms = terms::read(&text::read_bytes(file, terms::MAX_BYTES)?, &wanted)?;
        terms.notes.iter().for_each(|note| console.note(note));
        let entry = self.entry(named, &terms, console)?;
        self.number(&mut terms, entry, console)?;

        if let Some(rows) = self.rows.clone().filter(|_| terms.lists[0].width.is_some()) {
            let has = |width| terms.lists.iter().any(|list| list.width == Some(width));
            if let Some(width) = rows.into_iter().find(|&width| !has(width)) {
                console.note(format_args!("the file has no terms for {width} rows"));
            }
        }
        let range = self.from.unwrap_or(i64::MIN)..=self.to.unwrap_or(i64::MAX);
        let mut lists = Vec::new();
        for list in terms.lists {
            let series = match entry {
                Some(entry) => entry.series.clone(),
                None => self.series(list.width, terms.format)?,
            };
            let within = list.terms.into_iter().filter(|term| range.contains(&term.n));
            let claims =
                within.map(|term| Claim { n: term.n, value: term.value, line: Some(term.line) });
            lists.push(Claims { series, terms: claims.collect() });
        }
        lists.retain(|list| !list.terms.is_empty());
        let Some(first) = lists.first().map(|list| list.terms[0].n) else {
            return Err(Error::Invalid("no term of the file lies between --from and --to".into()));
        };
        if let Some(Entry { id, offset, .. }) = entry.filter(|entry| first < entry.offset) {
            console.note(format_args!("the file starts at n = {first}, but {id} at n = {offset}"));
        }
        Ok((lists, entry))
    }

    /// The entry that `--oeis` names, or else that the file does if no boards are given.
    fn entry(
        &self,
        named: Option<&'static Entry>,
        terms: &Terms,
        console: &Console,
    ) -> Result<Option<&'static Entry>> {
        let entry = match (named, &terms.entry) {
            (Some(named), Some(id)) if named.id != *id => {
                console.note(format_args!("the file says that it is {id}, not {}", named.id));
                named
            }
            (Some(named), _) => named,
            (None, _) if self.rows.is_some() || self.square => return Ok(None),
            (None, Some(id)) => lookup(id)?,
            (None, None) => {
                return Err(Error::Invalid(
                    "say what the terms count, with --oeis ENTRY, --rows ROWS or --square".into(),
                ));
            }
        };
        let moves = &self.place.moves;
        if self.what != What::default()
            || self.step.is_some()
            || moves.piece.is_some()
            || moves.wrap.is_some()
        {
            return Err(Error::Invalid(format!(
                "{} already says what is counted, and on which boards; to choose that, use --rows or --square",
                entry.id
            )));
        }
        Ok(Some(entry))
    }

    /// Gives each term its n, and says where that came from.
    fn number(&self, terms: &mut Terms, entry: Option<&Entry>, console: &Console) -> Result<()> {
        let format = terms.format;
        if terms.numbered {
            let first = terms.lists.iter().map(|list| list.terms[0].n).min().unwrap_or_default();
            return match self.offset {
                Some(offset) if i64::from(offset) != first => Err(Error::Invalid(format!(
                    "the file numbers its own terms, from n = {first}; drop --offset {offset}"
                ))),
                _ => Ok(()),
            };
        }
        let (offset, origin) = match (self.offset, entry) {
            (Some(offset), _) => (offset.into(), "from --offset".into()),
            (None, Some(entry)) => (entry.offset, format!("the offset of {}", entry.id)),
            (None, None) => {
                return Err(Error::Invalid(format!(
                    "the file is {format} with no n; give the first term's n, as in --offset 1"
                )));
            }
        };
        console.note(format_args!(
            "the file is {format} with no n; its first term is n = {offset}, {origin}"
        ));
        terms.number_from(offset);
        Ok(())
    }

    /// The series of one list: a grid's column has its own `width`.
    fn series(&self, width: Option<usize>, format: &str) -> Result<Series> {
        let family = match (&self.rows, width) {
            (None, _) => Family::squares(),
            (Some(_), Some(width)) => Family::strip(width),
            (Some(rows), None) if rows.start() == rows.end() => Family::strip(*rows.start()),
            (Some(_), None) => {
                return Err(Error::Invalid(format!(
                    "the file is {format} with one sequence, not a grid; give --rows one width"
                )));
            }
        };
        let family = self.place.moves.on_family(family.step(self.step.map_or(1, usize::from)));
        Ok(Series::new(Boards::of(&family), self.what.question_for(&family)?))
    }
}
