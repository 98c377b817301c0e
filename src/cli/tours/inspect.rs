//! `inspect`: judge a tour that the user brings.

use super::args::Show;
use crate::cli::args::Where;
use crate::cli::console::unwritten;
use crate::cli::{Console, Status};
use crate::format::text;
use crate::format::tour::{Format, read, report};
use crate::tour::{Extent, Fault, Ground, Site, Tour};
use crate::{Error, Result, Subject};
use std::path::PathBuf;

/// Judge a tour that you bring, report on it, and draw it with --output
///
/// The file holds a grid of move numbers, chess squares, ROW,COL pairs or tourcount's JSON.
/// The board is taken from the file unless you name one.
#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The file, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    show: Show,
    #[command(flatten)]
    place: Where,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status> {
        let Where { board, shape, graph, graph_format, moves } = &self.place;
        let is_named =
            board.is_some() || shape.is_some() || graph.is_some() || graph_format.is_some();
        let named = is_named.then(|| self.place.subject(console)).transpose()?;
        let text = text::read(&self.file, read::MAX_BYTES)?;
        if let Some(subject @ Subject::Graph(graph)) = &named {
            let (sites, closed) = read::on_graph(&text, graph)?;
            let ground = Ground::new(subject)?;
            return self.tell(console, &ground, judge(&ground, sites, closed));
        }
        let mut written = read::on_board(&text, &mut |note| console.note(note))?;
        drop(text);
        let board = match (named, written.board.take()) {
            (Some(Subject::Board(named)), Some(shown))
                if (named.rows(), named.cols()) != (shown.rows(), shown.cols()) =>
            {
                return Err(Error::Invalid(format!(
                    "the file shows {shown}, not {named}; name the right board or none"
                )));
            }
            (Some(Subject::Board(named)), _) => named,
            (_, Some(shown)) => moves.on_board(shown),
            (_, None) => moves.on_board(written.bounding_board()?),
        };
        let subject = Subject::from(&board);
        let ground = Ground::new(&subject)?;
        let ground = if written.is_chess() { ground.with_chess_names() } else { ground };
        let closed = written.claims_closed;
        let verdict =
            written.sites(&ground, &board).and_then(|sites| judge(&ground, sites, closed));
        self.tell(console, &ground, verdict)
    }

    /// Prints the verdict, and the tour itself in a file or in place of the verdict.
    fn tell(
        &self,
        console: &Console,
        ground: &Ground,
        verdict: Result<Tour, Fault>,
    ) -> Result<Status> {
        let style = self.show.style(ground, Format::Svg)?;
        let to_file = self.show.output.as_ref().is_some_and(|name| name != "-");
        let on_screen = !to_file && (self.show.format.is_some() || self.show.output.is_some());
        let print =
            |text: String| console.output(None, |out| writeln!(out, "{text}").map_err(unwritten));
        let tour = match verdict {
            Ok(tour) => tour,
            Err(fault) => {
                match style.format {
                    Format::Json if on_screen => print(report::json_fault(&fault))?,
                    _ if on_screen => console.say(format_args!("not a tour: {fault}")),
                    _ => print(format!("not a tour: {fault}"))?,
                }
                return Ok(Status::Failed);
            }
        };
        if !on_screen {
            print(report::lines(&tour))?;
        }
        if style.format == Format::Json {
            console.output(self.show.output.as_deref(), |out| {
                report::json(out, &tour).map_err(unwritten)
            })?;
        } else if on_screen || to_file {
            self.show.one(console, style, tour)?;
        }
        Ok(Status::Done)
    }
}

/// A tour is closed if it can be. It has to be if it says so, or ends by returning to its start.
fn judge<'g>(
    ground: &'g Ground,
    mut sites: Vec<Site>,
    claims_closed: bool,
) -> Result<Tour<'g>, Fault> {
    let returns = sites.len() == ground.size() + 1 && sites.first() == sites.last();
    sites.truncate(sites.len() - usize::from(returns));
    let closable = matches!(sites[..], [first, _, .., last] if ground.joins(last, first));
    let closed = claims_closed || returns || closable;
    Tour::judge(ground, sites, if closed { Extent::Closed } else { Extent::Open })
}
