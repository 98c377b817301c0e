//! `tourcount estimate`.

use crate::cli::args::values::size;
use crate::cli::args::{Entries, HowFlags, LONG_RUNS, OutputFlags, Span, Statistics, What, Where};
use crate::cli::args::{formats, request};
use crate::cli::{Console, Status};
use tourcount::Result;
use tourcount::request::formats::STYLES;

/// Say what a count or a table would cost, or roughly how many tours there are
#[derive(clap::Args)]
#[command(mut_arg("format", formats(STYLES)))]
#[command(mut_arg("board", |arg| arg.help("A board such as 9x10, an OEIS entry such as A193055, or with --to a table's rows")))]
#[command(after_help = "Examples:
  tourcount estimate 9x10
  tourcount estimate 9 --to 14
  tourcount estimate 10x10 --threads 16 --memory 32G --disk 1T
  tourcount estimate A193055 --to 100
  tourcount estimate 10x10 --tours")]
pub(crate) struct Args {
    /// In place of the cost, an approximate number of tours and its standard error, by sampling
    #[arg(long)]
    #[arg(conflicts_with_all = ["ranks", "method", "double_check", "checkpoint", "spill", "disk", "mpi"])]
    tours: bool,
    #[command(flatten)]
    span: Span,
    /// In place of --to: the number of terms of an OEIS entry
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    terms: Option<u64>,
    #[command(flatten)]
    entries: Entries,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    place: Where,
    #[command(flatten)]
    what: What,
    #[command(flatten)]
    statistics: Statistics,
    #[command(flatten)]
    how: HowFlags,
    /// For a machine with this much disk to spill to, such as 4T [default: what --spill has free]
    #[arg(long, value_name = "SIZE", value_parser = size, help_heading = LONG_RUNS)]
    #[arg(conflicts_with_all = ["ranks", "mpi"])]
    disk: Option<u64>,
    /// For this many MPI ranks, each with the --memory and --threads given
    #[arg(long, value_name = "N", conflicts_with = "mpi", help_heading = LONG_RUNS)]
    ranks: Option<usize>,
}

fn is_entry(name: &str) -> bool {
    name.strip_prefix(['A', 'a']).is_some_and(|digits| digits.parse::<u64>().is_ok())
}

impl Args {
    pub fn run(mut self, console: &Console) -> Result<Status> {
        let mut request =
            request(&[&self.span, &self.entries, &self.place, &self.what, &self.statistics]);
        request.oeis = request.board.take_if(|name| is_entry(name));
        request.terms = self.terms;
        self.how.ranks = self.ranks;
        let style = self.output.get().format_among(STYLES)?;
        let mut options = self.how.options(console)?;
        if let Some(bytes) = self.disk {
            options = options.disk(bytes);
        }
        console.output(self.output.file(), |out| {
            for task in request.tasks(&console.listener())? {
                let write =
                    if self.tours { task?.approximate(&options) } else { task?.estimate(&options) };
                write?(out, style)?;
            }
            Ok(Status::Done)
        })
    }
}
