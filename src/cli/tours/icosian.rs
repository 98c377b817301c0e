//! `icosian`: Hamilton's game on the dodecahedron.

use super::args::{Show, parse_path};
use super::list;
use crate::cli::console::unwritten;
use crate::cli::{Console, Status};
use crate::format::tour::Format;
use crate::tour::{Deadline, Ground, Request, icosian};
use crate::{Error, Graph, Result};
use std::num::NonZeroU64;

/// Play Hamilton's Icosian game: complete a path on the dodecahedron to a cycle
///
/// The outer pentagon is 0 to 4, the middle ring 5 to 14 and the inner pentagon 15 to 19.
/// Outer i joins 5+2i, and 6+2i joins inner 15+i.
#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The first vertices, such as 0 1 2 3 4
    #[arg(value_name = "VERTEX", required_unless_present = "census")]
    start: Vec<String>,
    /// Count the completions of every start of five vertices
    #[arg(long, conflicts_with_all = ["start", "numbers"])]
    census: bool,
    #[command(flatten)]
    show: Show,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let subject = Graph::dodecahedron().into();
        let (ground, deadline) =
            (Ground::new(&subject)?, Deadline::new(None, console.cancel.clone()));
        if self.census {
            return self.census(console, &ground, &deadline);
        }
        let request = Request { closed: true, ..Request::default() };
        let request = request.beginning_with(&ground, parse_path(&self.start, &ground)?)?;
        list::print(console, &ground, &request, &self.show, NonZeroU64::MAX, &deadline)
    }

    fn census(&self, console: &Console, ground: &Ground, deadline: &Deadline) -> Result<Status> {
        let tally = icosian::census(deadline)?;
        let starts: usize = tally.values().sum();
        let completed = starts - tally.get(&0).unwrap_or(&0);
        let text = match self.show.style(ground, Format::Moves)?.format {
            Format::Moves => {
                let head = format!(
                    "{completed} of the {starts} directed starts of {} vertices can be completed",
                    icosian::START
                );
                tally
                    .iter()
                    .fold(head, |text, (ways, starts)| format!("{text}\n{starts} in {ways} ways"))
            }
            Format::Json => {
                let ways: Vec<_> = tally
                    .iter()
                    .map(|(ways, starts)| format!("\"{ways}\": \"{starts}\""))
                    .collect();
                format!(
                    "{{\"starts\": \"{starts}\", \"completable\": \"{completed}\", \"by_completions\": {{{}}}}}",
                    ways.join(", ")
                )
            }
            _ => {
                return Err(Error::Invalid(
                    "--census has no picture; name a start to draw its completions".into(),
                ));
            }
        };
        console.output(self.show.output.as_deref(), |out| {
            writeln!(out, "{text}").map_err(unwritten)
        })?;
        Ok(Status::Done)
    }
}
