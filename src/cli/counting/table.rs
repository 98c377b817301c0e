//! `tourcount table`.

use super::pass::{self, PassFlag};
use crate::cli::args::{BoardFlags, HowFlags, OutputFlags, Span, Statistics, Timeout, What};
use crate::cli::args::{formats, is_taken, request};
use crate::cli::{Console, Status};
use std::io::Write;
use std::path::{Path, PathBuf};
use tourcount::format::unwritten;
use tourcount::request::Output;
use tourcount::request::formats::TABLES;
use tourcount::{Error, Result};

/// Count on boards or graphs of growing length, all in one go
#[derive(clap::Args)]
#[command(mut_arg("format", formats(TABLES)))]
#[command(mut_arg("format", |arg| arg.help("The default is bfile, or markdown for several widths, unless --output ends in .csv, .json, .md or .tex")))]
#[command(after_help = "Examples:
  tourcount table 3 --to 12
  tourcount table 3..6 --to 12 --open --format csv
  tourcount table '4x(2n+1)' --from 0 --to 9 --open
  tourcount table --product complete:4 --to 4
  tourcount table --square --to 8 --piece wazir")]
pub(crate) struct Args {
    /// The rows of each board; several widths, such as 3..6 or 3,5; or the boards, such as
    /// 4x(2n+1), (n+1)x(n+1), 2x3xn, antidiagonals, triangle-by-rows or ragged:5,n
    rows: Option<String>,
    #[command(flatten)]
    span: Span,
    #[command(flatten)]
    output: OutputFlags,
    /// Also draw the size and the growth of the terms, as SVG
    #[arg(long, value_name = "FILE", conflicts_with = "pass")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    boards: BoardFlags,
    #[command(flatten)]
    what: What,
    #[command(flatten)]
    statistics: Statistics,
    #[command(flatten)]
    how: HowFlags,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    passes: PassFlag,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let mut request = request(&[&self.span, &self.boards, &self.what, &self.statistics]);
        request.board = self.rows.clone();
        if let Some(pass) = self.passes.pass.filter(|_| request.to.is_some()) {
            return pass::save(&request, pass, &self.output, &self.how, console);
        }
        let options = self.timeout.start(self.how.options(console)?);
        let table = request.table(&console.listener())?;
        let output = self.output.get();
        let write = |plot: Option<&mut dyn Write>| {
            console.output(self.output.file(), |out| table.write(out, plot, &output, &options))
        };
        let done = match self.plot.as_deref() {
            None => write(None)?,
            // The table is finished first, so that a plot that cannot be written spares it.
            Some(file) => console.output(Some(self.checked_plot(file)?), |out| {
                let mut svg = Vec::new();
                let done = write(Some(&mut svg))?;
                out.write_all(&svg).map_err(unwritten)?;
                Ok(done)
            })?,
        };
        self.how.tell(&done.report, console);
        for gap in &done.gaps {
            console.say(gap);
        }
        Ok(if done.gaps.is_empty() { Status::Done } else { Status::Undecided })
    }

    fn checked_plot<'a>(&self, file: &'a Path) -> Result<&'a Path> {
        let plot = Output { format: None, file: Some(file.into()) };
        if is_taken(file, &self.output) {
            Err(Error::Invalid("--plot needs a file of its own".into()))
        } else if plot.asked_among(&[("svg", (), "")]).is_err() {
            Err(Error::Invalid("--plot writes SVG; end the name in .svg".into()))
        } else {
            Ok(file)
        }
    }
}
