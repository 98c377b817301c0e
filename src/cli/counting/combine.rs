//! `tourcount combine`.

use crate::cli::args::{Limits, OutputFlags, formats};
use crate::cli::{Console, Status};
use std::path::PathBuf;
use tourcount::format::share;
use tourcount::format::tour::Style;
use tourcount::request::formats::STYLES;
use tourcount::{Result, combine_with};

/// Merge the shares that --pass wrote
#[derive(clap::Args)]
#[command(mut_arg("format", formats(STYLES)))]
#[command(after_help = "Example:
  tourcount table 6 --to 40 --pass 1/2 --output 1.share
  tourcount table 6 --to 40 --pass 2/2 --output 2.share
  tourcount combine 1.share 2.share")]
pub(crate) struct Args {
    /// The files that --pass wrote, one for each share
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let write = match self.output.get().format_among(STYLES)? {
            Style::Json => share::write_counts_json,
            _ => share::write_counts,
        };
        let shares = self.files.iter().map(|file| share::read(file)).collect::<Result<Vec<_>>>()?;
        let combined = combine_with(&shares, &self.limits.options(console)?)?;
        console.warnings(&combined.notes);
        console.output(self.output.file(), |out| write(out, &combined))?;
        Ok(Status::Done)
    }
}
