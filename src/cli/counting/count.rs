//! `tourcount count`.

use super::{Format, with_question};
use crate::cli::Console;
use crate::cli::args::{How, What, Where};
use crate::cli::console::unwritten;
use crate::{Count, Method, Options, Report, Result, Subject, count};
use serde_json::json;
use std::io::Write;
use std::path::PathBuf;

/// In a stream of graphs, a count that took this many seconds is printed without delay.
const SLOW: f64 = 0.01;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tourcount count 8x8
  tourcount count 5x5 --open --directed
  tourcount count --graph dodecahedron")]
pub(in crate::cli) struct Args {
    /// json adds the question, the method, the checks passed and the cost
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Write to this file, which appears only when it is complete
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    place: Where,
    #[command(flatten)]
    what: What,
    #[command(flatten)]
    how: How,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<()> {
        let (subjects, options) = (self.place.subjects(console)?, self.how.options(console)?);
        let stream = subjects.len() > 1;
        let mut total = Report::default();
        console.output(self.output.as_deref(), |out| {
            for subject in subjects {
                let mut report = self.answer(subject, &options, out)?;
                if report.seconds > SLOW {
                    out.flush().map_err(unwritten)?;
                }
                // Why one graph counts 0 is no remark on a stream of them.
                if stream && report.method == Method::Auto {
                    report.notes.clear();
                }
                total.absorb(report);
            }
            Ok(())
        })?;
        self.how.tell(&total, console);
        Ok(())
    }

    fn answer(&self, subject: Subject, options: &Options, out: &mut dyn Write) -> Result<Report> {
        let question = self.what.question(&subject)?;
        let name = matches!(self.format, Format::Json).then(|| subject.to_string());
        let Count { value, report } = count(subject, &question, options)?;
        let line = match name {
            None => format!("{value}\n"),
            Some(name) => {
                let object = json!({
                    "count": value.to_string(),
                    "method": report.method.as_used(),
                    "checks": report.checks,
                    "notes": report.notes,
                    "seconds": report.seconds,
                    "memory_bytes": report.memory_bytes,
                    "subject": name,
                });
                format!("{}\n", with_question(object, &question, options))
            }
        };
        out.write_all(line.as_bytes()).map_err(unwritten)?;
        Ok(report)
    }
}
