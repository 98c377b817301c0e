//! What is asked of a count, a table or an entry alike: its cost, and a share of its work.

use super::counting::{CountTask, TableTask};
use super::fields::Request;
use super::rules::{ENTRY, SPAN};
use super::values::{OnNote, invalid};
use crate::format::count as written;
use crate::format::tour::Style;
use crate::format::{Note, published};
use crate::sequence::oeis::Entry;
use crate::{Estimate, Options, Report, Result, Share};
use std::io::Write;

/// Work that can be priced.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant)] // Only one is held at a time.
pub enum AnyTask {
    /// One count.
    Count(CountTask),
    /// A table of one width.
    Table(TableTask),
    /// The terms of an entry of the OEIS, up to this n.
    Entry(Entry, u64),
}

type Tasks<'a> = Box<dyn ExactSizeIterator<Item = Result<AnyTask>> + 'a>;

/// An answer together with what was asked. It writes itself in either style.
pub type Titled = Box<dyn Fn(&mut dyn Write, Style) -> Result<()> + Send + Sync>;

impl Request {
    /// The terms of `oeis`, or else a table for each width if any terms are named, or else the
    /// [counts](Self::counts).
    pub fn tasks<'a>(&'a self, on_note: OnNote<'a>) -> Result<Tasks<'a>> {
        if self.oeis.is_some() {
            let purpose = "an entry, which says what is counted; give only `to` or `terms`";
            self.admit(purpose, &[ENTRY, &["to", "terms"]])?;
            let entry = self.entry(on_note)?;
            let last = self.last_term(&entry, on_note)?;
            Ok(Box::new(std::iter::once(Ok(AnyTask::Entry(entry, last)))))
        } else if self.has_any(&["terms", "catalogue"]) {
            invalid("`terms` and `catalogue` need an OEIS entry, such as A193055")
        } else if self.has_any(SPAN) {
            let table = move |family| self.table_of(vec![family], on_note).map(AnyTask::Table);
            Ok(Box::new(self.table_families(on_note)?.into_iter().map(table)))
        } else {
            Ok(Box::new(self.counts(on_note)?.map(|task| task.map(AnyTask::Count))))
        }
    }

    /// The only one of the [`tasks`](Self::tasks).
    pub fn task(&self, on_note: OnNote) -> Result<AnyTask> {
        match <[_; 1]>::try_from(Vec::from_iter(self.tasks(on_note)?.take(2))) {
            Ok([only]) => only,
            Err(_) => invalid("give one graph, or one number of rows"),
        }
    }

    /// The last n of an entry that is asked about: by default the first that is not published.
    fn last_term(&self, entry: &Entry, on_note: OnNote) -> Result<u64> {
        let id = entry.id();
        if let Some(to) = self.to {
            return Ok(to as u64);
        }
        let last = if let Some(terms) = self.terms {
            entry.offset().saturating_add_unsigned(terms) - 1
        } else if let Some(stored) = published::built_in().last_term(id) {
            let note = format!("our copy of {id} ends at a({stored}); this is for one more term");
            on_note(&Note::remark(note));
            stored + 1
        } else {
            return invalid(format!("say how far {id} is to go, as in `to=12`"));
        };
        Ok(last.try_into().unwrap_or(0))
    }
}

impl AnyTask {
    /// What it would cost, and what it needs if it does not fit.
    pub fn estimate(&self, options: &Options) -> Result<Titled> {
        let (title, question) = match self {
            Self::Count(task) => (task.subject.to_string(), task.question.clone()),
            Self::Table(TableTask { columns, terms, .. }) => {
                let (family, question) = &columns[0];
                (format!("{family}, n = {} to {}", terms.start(), terms.end()), question.clone())
            }
            Self::Entry(entry, last) => {
                let boards = entry.boards();
                let title = format!("{boards}, n = {} to {last} ({})", entry.offset(), entry.id());
                (title, entry.question().clone())
            }
        };
        let advice = crate::advise(options, &|options| self.cost(options))?;
        let options = options.clone();
        Ok(Box::new(move |out, style| match style {
            Style::Text => written::write_advice(out, &title, &question, &options, &advice),
            Style::Json => written::write_advice_json(out, &title, &question, &options, &advice),
        }))
    }

    fn cost(&self, options: &Options) -> Result<Estimate> {
        match self {
            Self::Count(CountTask { subject, question, statistic }) => match statistic {
                Some(by) => crate::estimate_distribution(subject, question, by, options),
                None => crate::estimate(subject, question, options),
            },
            Self::Table(TableTask { columns, terms, statistic }) => {
                let (family, question) = &columns[0];
                let terms = terms.clone();
                match statistic {
                    Some(by) => {
                        crate::estimate_distribution_table(family, terms, question, by, options)
                    }
                    None => crate::estimate_table(family, terms, question, options),
                }
            }
            Self::Entry(entry, last) => entry.estimate(*last, options),
        }
    }

    /// An approximate count.
    pub fn approximate(self, options: &Options) -> Result<Titled> {
        let Self::Count(CountTask { subject, question, statistic: None }) = self else {
            return invalid(
                "`tours` approximates one count, and no table or distribution; name only a board \
                 or graph",
            );
        };
        let title = subject.to_string();
        let about = crate::approximate(subject, &question, options)?;
        Ok(Box::new(move |out, style| match style {
            Style::Text => written::write_approximation(out, &title, &question, &about),
            Style::Json => written::write_approximation_json(out, &title, &question, &about),
        }))
    }

    /// Does share i of n of the work, where `pass` is (i, n).
    pub fn share(&self, pass: (usize, usize), options: &Options) -> Result<(Share, Report)> {
        match self {
            Self::Count(CountTask { subject, question, statistic: None }) => {
                crate::share(subject, question, pass, options)
            }
            Self::Table(TableTask { columns, terms, statistic: None }) => {
                let (family, question) = &columns[0];
                crate::share_table(family, terms.clone(), question, pass, options)
            }
            _ => invalid(
                "`pass` shares plain counts; it does not go with `by`, `weights` or an entry",
            ),
        }
    }
}
