//! `tourcount oeis`.

use crate::cli::args::How;
use crate::cli::console::unwritten;
use crate::cli::{Console, Status};
use crate::format::table::bfile;
use crate::sequence::oeis::extend::{Ending, Extent, MAX_TERMS};
use crate::sequence::oeis::{Entry, catalogue, lookup};
use crate::{Error, Result};
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The entry, such as A070030, a70030 or 70030
    #[arg(required_unless_present = "list")]
    entry: Option<String>,
    /// Name the entries that can be computed
    #[arg(long, conflicts_with_all = ["entry", "terms", "to"])]
    list: bool,
    /// The number of terms [default: as many as take a few seconds]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    terms: Option<u64>,
    /// The last n
    #[arg(long, value_name = "N", conflicts_with = "terms")]
    to: Option<u64>,
    /// Stop before the first term with more digits than this
    #[arg(long, value_name = "D", default_value_t = 1000)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    max_digits: u32,
    /// Write to this file; finished terms gather in FILE.partial
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    how: How,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let Some(id) = &self.entry else {
            console.output(self.output.as_deref(), |out| list(out).map_err(unwritten))?;
            return Ok(Status::Done);
        };
        let entry = lookup(id)?;
        let extent = Extent { terms: self.term_count(entry)?, max_digits: self.max_digits };
        let options = self.how.options(console)?;
        let modulo = options.modulus.map_or(String::new(), |m| format!(", modulo {}", m.get()));
        let (ending, report) = console.output(self.output.as_deref(), |out| {
            entry.extend(extent, &options, &mut |n, value| {
                // The heading waits for the first term, so that a refusal prints nothing.
                if n == entry.offset {
                    let heading = format!("{}: {}{modulo}", entry.id, entry.series);
                    bfile::comment(out, &heading).map_err(unwritten)?;
                }
                bfile::term(out, n, value).map_err(unwritten)
            })
        })?;
        self.how.tell(&report, console);
        match ending {
            Ending::Complete => {}
            Ending::TooLong(n) => console.note(format_args!(
                "stopped before a({n}), which has over {} digits (the OEIS discourages over 1000); \
                 raise --max-digits for more",
                self.max_digits
            )),
            Ending::TooSlow(n) => console.note(format_args!(
                "stopped before a({n}) to be quick; ask for more with --terms or --to"
            )),
        }
        Ok(Status::Done)
    }

    fn term_count(&self, entry: &Entry) -> Result<Option<usize>> {
        let from_to = self.to.map(|to| i128::from(to) - i128::from(entry.offset) + 1);
        let Some(terms) = self.terms.map(i128::from).or(from_to) else { return Ok(None) };
        match usize::try_from(terms) {
            Ok(terms @ 1..=MAX_TERMS) => Ok(Some(terms)),
            _ if terms < 1 => Err(Error::Invalid(format!(
                "{} starts at n = {}; --to must be at least that",
                entry.id, entry.offset
            ))),
            _ => Err(Error::Limit(format!(
                "{terms} terms are beyond the limit of {MAX_TERMS}; ask for fewer"
            ))),
        }
    }
}

fn list(out: &mut dyn Write) -> std::io::Result<()> {
    let mut entries = catalogue().iter();
    entries.try_for_each(|entry| {
        writeln!(out, "{}  n >= {:<2}  {}", entry.id, entry.offset, entry.series)
    })
}
