//! Counts and tables.

use super::family::of_one_width;
use super::fields::Request;
use super::formats::{DISTRIBUTIONS, TABLES};
use super::output::Output;
use super::question::Scope;
use super::rules::{BOARDS, CONDITIONS, KIND, SINGLE, SPAN, STATISTIC};
use super::values::{OnNote, invalid};
use crate::format::table::TableFormat;
use crate::format::{self, distribution::Writer};
use crate::{BigUint, Family, Grid, GridReport, Options, Place, Question, Result, Statistic};
use crate::{Report, Subject, distribution_table};
use std::collections::BTreeMap;
use std::io::Write;
use std::ops::{ControlFlow, RangeInclusive};

/// What is to be counted on one board or graph.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CountTask {
    /// Where.
    pub subject: Subject,
    /// What.
    pub question: Question,
    /// What divides the count, if it is a distribution.
    pub statistic: Option<Statistic>,
}

/// What is to be counted on the terms of one family or several.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TableTask {
    /// Each family, with the question on its terms. A distribution has only one.
    pub columns: Vec<(Family, Question)>,
    /// The values of n.
    pub terms: RangeInclusive<usize>,
    /// What divides the counts, if they are distributions.
    pub statistic: Option<Statistic>,
}

/// One entry of a table.
#[derive(Clone, Debug)]
pub enum TermValue {
    /// A count.
    Count(BigUint),
    /// The count for each value of the statistic.
    Distribution(BTreeMap<i64, BigUint>),
}

impl Request {
    /// The count on the one board or graph.
    pub fn count(&self, on_note: OnNote) -> Result<CountTask> {
        self.admit("a count", &[BOARDS, SINGLE, KIND, CONDITIONS, STATISTIC])?;
        let subject = self.one_subject(on_note)?;
        let question = self.question_on(&subject)?;
        Ok(CountTask { statistic: self.statistic(&subject, on_note)?, subject, question })
    }

    /// The count on the board, or on each graph of the file.
    pub fn counts<'a>(
        &'a self,
        on_note: OnNote<'a>,
    ) -> Result<impl ExactSizeIterator<Item = Result<CountTask>> + 'a> {
        self.admit("a count", &[BOARDS, SINGLE, KIND, CONDITIONS, STATISTIC])?;
        // The weights are read anew only for a graph whose vertices have other labels.
        let mut last: Option<(Vec<String>, Option<Statistic>)> = None;
        Ok(self.all_subjects(on_note)?.map(move |subject| {
            let question = self.question_on(&subject)?;
            let labels = match &subject {
                Subject::Graph(graph) if self.weights.is_some() => {
                    (0..graph.vertex_count()).map(|vertex| graph.label(vertex)).collect()
                }
                _ => Vec::new(),
            };
            let statistic = match &last {
                Some((earlier, statistic)) if labels.starts_with(earlier) => statistic.clone(),
                _ => {
                    let statistic = self.statistic(&subject, on_note)?;
                    last = Some((labels, statistic.clone()));
                    statistic
                }
            };
            Ok(CountTask { subject, question, statistic })
        }))
    }

    /// The table.
    pub fn table(&self, on_note: OnNote) -> Result<TableTask> {
        let mut families = self.table_families(on_note)?;
        if self.has_any(STATISTIC) {
            families = vec![of_one_width(families, "a table with `by`")?];
        }
        self.table_of(families, on_note)
    }

    pub(super) fn table_families(&self, on_note: OnNote) -> Result<Vec<Family>> {
        self.admit("a table", &[BOARDS, SPAN, KIND, CONDITIONS, STATISTIC])?;
        self.families(on_note)
    }

    pub(super) fn table_of(&self, families: Vec<Family>, on_note: OnNote) -> Result<TableTask> {
        let mut columns = Vec::new();
        for family in families {
            let question = self.question(Scope::Terms(&family))?;
            columns.push((family, question));
        }
        let terms = self.span()?;
        if !self.has_any(STATISTIC) {
            return Ok(TableTask { columns, terms, statistic: None });
        }
        let family = &columns[0].0;
        if self.weights.is_some() && family.renames_its_cells() {
            return invalid(format!(
                "the cells of {family} change their names with n, so `weights` cannot name them; \
                 let only the last side grow"
            ));
        }
        let statistic = self.statistic(&family.subject(*terms.end())?, on_note)?;
        Ok(TableTask { columns, terms, statistic })
    }

    /// The board or graph whose moves `weights` names, and those moves. In a table it is the last
    /// term. This is for a front end that computes the weights.
    ///
    /// # Errors
    /// Also if an earlier term of the table may have a move that the last one lacks.
    pub fn moves(&self, on_note: OnNote) -> Result<(Subject, Vec<[Place; 2]>)> {
        let subject = if self.has_any(SPAN) {
            let family = of_one_width(self.table_families(on_note)?, "a table with `weights`")?;
            if !family.keeps_its_moves() {
                return invalid(format!(
                    "the terms of {family} have moves that the last one lacks, so `weights` \
                     cannot be a function here; count each term by itself"
                ));
            }
            family.subject(*self.span()?.end())?
        } else {
            self.one_subject(on_note)?
        };
        let moves = subject.moves()?;
        Ok((subject, moves))
    }
}

impl TableTask {
    /// Hands `each` the place of a family among the columns, n and the entry, as each is certain.
    pub fn count(
        &self,
        options: &Options,
        each: &mut dyn FnMut(usize, usize, TermValue) -> Result<()>,
    ) -> Result<GridReport> {
        let Some(statistic) = &self.statistic else {
            return self.grid()?.count(options, |entry| {
                each(entry.column, entry.n, TermValue::Count(entry.value))?;
                Ok(ControlFlow::Continue(()))
            });
        };
        let (family, question) = &self.columns[0];
        let each = |n, counts| each(0, n, TermValue::Distribution(counts));
        distribution_table(family, self.terms.clone(), question, statistic, options, each)
            .map(whole)
    }

    /// Counts it, and writes it in the format that `output` asks for. A `plot` gets a picture of it.
    pub fn write(
        &self,
        out: &mut dyn Write,
        plot: Option<&mut dyn Write>,
        output: &Output,
        options: &Options,
    ) -> Result<GridReport> {
        if plot.is_some() && options.asked_modulus().is_some() {
            return invalid("residues have no size to plot; drop `modulus`");
        }
        let Some(statistic) = &self.statistic else {
            let is_grid = self.columns.len() > 1;
            let usual = if is_grid { TableFormat::Markdown } else { TableFormat::Bfile };
            let format = output.asked_among(TABLES)?.unwrap_or(usual);
            return format::table::write(out, plot, &self.grid()?, format, options);
        };
        if plot.is_some() {
            return invalid("a table with `by` has no plot; drop one or the other");
        }
        let (family, question) = &self.columns[0];
        let Ok(format) = output.format_among(DISTRIBUTIONS) else {
            return invalid(
                "with `by` a table has three columns; drop `format`, or ask for csv or json",
            );
        };
        let mut writer = Writer::new(out, format, statistic, options);
        let each = |n, counts| writer.write(Some(n), &family.subject(n)?, question, &counts, None);
        distribution_table(family, self.terms.clone(), question, statistic, options, each)
            .map(whole)
    }

    fn grid(&self) -> Result<Grid> {
        Grid::new(self.columns.clone(), self.terms.clone())
    }
}

/// The report on a table without gaps.
fn whole(report: Report) -> GridReport {
    GridReport { report, ..GridReport::default() }
}
