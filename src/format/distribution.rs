//! Distributions as lines of text, as CSV and as JSON. docs/distributions.md shows each.
//!
//! ```
//! use tourcount::format::distribution::{DistributionFormat, Writer};
//! use tourcount::{Board, Options, Question, Statistic, distribution};
//!
//! let board = Board::new(3, 3)?;
//! let question = Question::cycles();
//! let options = Options::default();
//! let cycles = distribution(&board, &question, &Statistic::Length, &options)?;
//! let mut csv = Vec::new();
//! let mut writer = Writer::new(&mut csv, DistributionFormat::Csv, &Statistic::Length, &options);
//! writer.write(None, &board, &question, &cycles.counts, Some(&cycles.report))?;
//! assert_eq!(csv, b"value,count\n8,1\n");
//! # Ok::<(), tourcount::Error>(())
//! ```

use super::json::{Text, write_answer};
use super::unwritten;
use crate::{BigUint, Extreme, Options, Question, Report, Result, Statistic};
use serde::Serialize;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::Write;

/// How distributions are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DistributionFormat {
    /// Lines of `value count`.
    Text,
    /// The same with commas, under a header.
    Csv,
    /// One object on one line.
    Json,
}

/// Writes one distribution, or several that are numbered.
pub struct Writer<'a> {
    out: &'a mut dyn Write,
    format: DistributionFormat,
    statistic: &'a Statistic,
    options: &'a Options,
    has_begun: bool,
}

#[derive(Serialize)]
struct ValueObject<'a> {
    value: i64,
    count: Text<&'a BigUint>,
}

#[derive(Serialize)]
struct DistributionObject<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    n: Option<usize>,
    count: Text<BigUint>,
    by: Text<&'a Statistic>,
    #[serde(skip_serializing_if = "Option::is_none")]
    only: Option<Text<Extreme>>,
    distribution: Vec<ValueObject<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    method: Option<String>,
}

impl<'a> Writer<'a> {
    /// A writer for what was counted with this statistic and these options.
    pub fn new(
        out: &'a mut dyn Write,
        format: DistributionFormat,
        statistic: &'a Statistic,
        options: &'a Options,
    ) -> Self {
        Self { out, format, statistic, options, has_begun: false }
    }

    /// Writes a distribution and flushes it. If it is one of several, its number `n` begins each line.
    pub fn write(
        &mut self,
        n: Option<usize>,
        subject: &dyn Display,
        question: &Question,
        counts: &BTreeMap<i64, BigUint>,
        report: Option<&Report>,
    ) -> Result<()> {
        if self.format == DistributionFormat::Json {
            let entries =
                counts.iter().map(|(&value, count)| ValueObject { value, count: Text(count) });
            let answer = DistributionObject {
                n,
                count: Text(self.options.reduce(counts.values().sum())),
                by: Text(self.statistic),
                only: self.statistic.extreme().map(Text),
                distribution: entries.collect(),
                method: report.map(|report| report.method.as_used()),
            };
            write_answer(self.out, answer, (subject, question), self.options, report)?;
            return self.out.flush().map_err(unwritten);
        }
        let is_csv = self.format == DistributionFormat::Csv;
        let mut text = String::new();
        if is_csv && !std::mem::replace(&mut self.has_begun, true) {
            text += if n.is_some() { "n,value,count\n" } else { "value,count\n" };
        }
        let between = if is_csv { ',' } else { ' ' };
        let n = n.map(|n| format!("{n}{between}")).unwrap_or_default();
        text.extend(counts.iter().map(|(value, count)| format!("{n}{value}{between}{count}\n")));
        self.out.write_all(text.as_bytes()).and_then(|()| self.out.flush()).map_err(unwritten)
    }
}
