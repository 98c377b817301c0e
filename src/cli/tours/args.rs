//! The options that the commands on tours share.

use crate::cli::args::{Fill, LONG_RUNS, OutputFlags, formats};
use crate::cli::{Console, Status};
use std::io::Write;
use std::ops::ControlFlow;
use tourcount::format::tour::{Format, Writer};
use tourcount::request::Request;
use tourcount::request::formats::TOURS;
use tourcount::tour::{NoTour, Stream, Tours};
use tourcount::{Error, Result, Subject};

// `--format`, `--output` and `--numbers`. A doc comment would replace the command's own in `--help`.
#[derive(clap::Args, Clone, Debug)]
#[command(mut_arg("format", formats(TOURS)))]
#[command(mut_arg("format", |arg| arg.help("How to write a tour [default: by the ending of --output (.svg, .tex, .json or .tour); else a grid for one tour and moves for many]")))]
pub(super) struct Show {
    #[command(flatten)]
    pub output: OutputFlags,
    /// Show the move numbers in a picture
    #[arg(long)]
    pub numbers: bool,
}

impl Show {
    /// The format, `usual` being the command's own default. Ask before a long search, so that a
    /// mistake in the options does not waste it.
    pub fn choose(&self, on_graph: bool, usual: Format) -> Result<Format> {
        let invalid = |why: &str| Err(Error::Invalid(why.into()));
        let asked = self.output.get().asked_among(TOURS)?;
        if on_graph && asked == Some(Format::Grid) {
            return invalid("--format grid needs a board; for a graph use --format moves");
        }
        let format = asked.unwrap_or(usual);
        if self.numbers && !format.is_picture() {
            return invalid("--numbers is for pictures; add --format svg or --format tikz");
        }
        Ok(format)
    }

    /// The format for `count` of these tours.
    pub fn choose_for(&self, tours: &Tours, count: usize, usual: Format) -> Result<Format> {
        let format = self.choose(matches!(tours.subject(), Subject::Graph(_)), usual)?;
        format.check(tours.subject(), tours.are_closed(), count)?;
        Ok(format)
    }

    /// Opens the output, and lets `produce` write tours to it.
    pub fn write<T>(
        &self,
        console: &Console,
        format: Format,
        produce: impl FnOnce(&mut Writer<&mut dyn Write>) -> Result<T>,
    ) -> Result<T> {
        console.output(self.output.file(), |out| {
            let mut writer = Writer::new(out, format).numbers(self.numbers);
            let value = produce(&mut writer)?;
            console.notes(&writer.finish()?);
            Ok(value)
        })
    }

    /// Writes a stream of tours, or says why there are none.
    pub fn stream(
        &self,
        console: &Console,
        format: Format,
        tours: Result<Stream, NoTour>,
    ) -> Result<Status> {
        match tours {
            Ok(tours) => self.write(console, format, |writer| {
                tours.visit(|tour| writer.write(&tour).map(ControlFlow::Continue))?;
                Ok(Status::Done)
            }),
            Err(none) => Ok(impossible(console, &none)),
        }
    }
}

// `--prefix`.
#[derive(clap::Args, Clone, Debug)]
pub(super) struct Prefix {
    /// Only tours that begin with this path
    #[arg(long, value_name = "CELL", num_args = 1..)]
    prefix: Vec<String>,
}

impl Fill for Prefix {
    fn fill(&self, request: &mut Request) {
        request.prefix = self.prefix.iter().map(|text| text.as_str().into()).collect();
    }
}

/// The help on `--by` for single tours.
pub(super) fn by_help(option: clap::Arg) -> clap::Arg {
    option.help("With --least or --most, only the best tours by turns, crossings, angle=37,53 (in degrees), acute, obtuse, steep (moves), length or weight")
}

/// Keeps out of `--help` the shared options that mean nothing for single tours.
pub(super) fn hide_all_but_tours(option: clap::Arg) -> clap::Arg {
    let hidden = ["covers", "cycle_length", "modulus", "double_check", "stats"];
    if hidden.contains(&option.get_id().as_str()) || option.get_help_heading() == Some(LONG_RUNS) {
        option.hide(true)
    } else {
        option
    }
}

/// Says why there is no tour.
pub(super) fn impossible(console: &Console, none: &NoTour) -> Status {
    console.say(none);
    console.notes(none.advice().as_slice());
    Status::Failed
}
