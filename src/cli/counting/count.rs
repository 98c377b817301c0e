//! `tourcount count`.

use super::pass::PassFlag;
use crate::cli::args::{HowFlags, OutputFlags, Statistics, Timeout, What, Where, formats, request};
use crate::cli::{Console, Status};
use std::io::Write;
use tourcount::format::distribution::Writer;
use tourcount::format::tour::Style;
use tourcount::format::{self, unwritten};
use tourcount::request::CountTask;
use tourcount::request::formats::{DISTRIBUTIONS, STYLES};
use tourcount::{Error, Method, Options, Report, Result, count, distribution};

/// In a stream of graphs, a count that took this many seconds is printed without delay. Beside it,
/// one more write costs nothing.
const SLOW: f64 = 0.01;

/// Count the tours, cycles or paths of a board or graph
#[derive(clap::Args)]
#[command(mut_arg("format", formats(DISTRIBUTIONS)))]
#[command(mut_arg("format", |arg| arg.help("json adds the question, the method, the checks passed and the cost; csv is for --by [default: text, unless --output ends in .json or .csv]")))]
#[command(after_help = "Examples:
  tourcount count 6x6                         closed knight's tours
  tourcount count 5x5 --open --directed       open ones, in each direction
  tourcount count 8x8 --piece wazir           Hamiltonian cycles of the grid graph
  tourcount count --graph dodecahedron        those of another graph
  tourcount count 6x6 --by turns              a count for each number of turns
  tourcount count 8x8 --by turns --least      the fewest turns, and how many tours have them")]
pub(crate) struct Args {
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
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    passes: PassFlag,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let request = request(&[&self.place, &self.what, &self.statistics]);
        if let Some(pass) = self.passes.pass {
            return super::pass::save(&request, pass, &self.output, &self.how, console);
        }
        let options = self.timeout.start(self.how.options(console)?);
        let on_note = console.listener();
        let mut tasks = request.counts(&on_note)?;
        let is_stream = tasks.len() > 1;
        let Some(first) = tasks.next().transpose()? else { return Ok(Status::Done) };
        let statistic = first.statistic.clone();
        let tasks = std::iter::once(Ok(first)).chain(tasks);
        let mut total = Report::default();
        let mut absorb = |mut report: Report| {
            // Why one graph counts 0 is no remark on a stream of them.
            if is_stream && report.method == Method::Auto {
                report.notes.clear();
            }
            total.absorb(report);
        };
        if let Some(statistic) = &statistic {
            let format = self.output.get().format_among(DISTRIBUTIONS)?;
            console.output(self.output.file(), |out| {
                let mut writer = Writer::new(out, format, statistic, &options);
                for (n, task) in (1..).zip(tasks) {
                    absorb(distribute(task?, is_stream.then_some(n), &options, &mut writer)?);
                }
                Ok(())
            })?;
        } else {
            if self.output.format.as_deref() == Some("csv") {
                let why = "--format csv is for a count with --by; use text or json";
                return Err(Error::Invalid(why.into()));
            }
            let style = self.output.get().format_among(STYLES)?;
            console.output(self.output.file(), |out| {
                for task in tasks {
                    absorb(answer(task?, style, &options, out)?);
                }
                Ok(())
            })?;
        }
        self.how.tell(&total, console);
        Ok(Status::Done)
    }
}

fn answer(task: CountTask, style: Style, options: &Options, out: &mut dyn Write) -> Result<Report> {
    let title = (style == Style::Json).then(|| task.subject.to_string());
    let count = count(task.subject, &task.question, options)?;
    match title {
        None => out.write_all(format!("{count}\n").as_bytes()).map_err(unwritten)?,
        Some(title) => format::count::write_json(out, &title, &task.question, options, &count)?,
    }
    if count.report.seconds > SLOW {
        out.flush().map_err(unwritten)?;
    }
    Ok(count.report)
}

/// In a stream of graphs, `n` is the number of this one.
fn distribute(
    task: CountTask,
    n: Option<usize>,
    options: &Options,
    writer: &mut Writer,
) -> Result<Report> {
    let statistic = task.statistic.as_ref().expect("every task of a request has one, or none has");
    let found = distribution(&task.subject, &task.question, statistic, options)?;
    writer.write(n, &task.subject, &task.question, &found.counts, Some(&found.report))?;
    Ok(found.report)
}
