//! Tours as text and as pictures.

mod picture;
pub(crate) mod read;
pub(crate) mod report;
mod svg;
mod text;
mod tikz;

use crate::tour::{Ground, Tour};
use crate::{Error, Result};
use std::io::Write;

/// How tours are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// The board, with each cell's move number
    Grid,
    /// The cells in order, one tour per line
    Moves,
    /// One object per tour and line
    Json,
    /// A picture; several tours make a sheet
    Svg,
    /// The same picture for LaTeX
    Tikz,
}

impl Format {
    pub fn is_picture(self) -> bool {
        matches!(self, Self::Svg | Self::Tikz)
    }
}

/// A format and the details of a picture.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    pub format: Format,
    /// Whether a picture shows the move numbers.
    pub numbers: bool,
    /// How many of a tour's first sites the user gave; a picture sets their moves apart.
    pub given: usize,
}

/// Writes tours one by one. Text goes out at once; a sheet waits for [`finish`](Self::finish).
pub(crate) struct Writer<'o, 'g> {
    out: &'o mut dyn Write,
    style: Style,
    sheet: Vec<Tour<'g>>,
    written: u64,
}

impl<'o, 'g> Writer<'o, 'g> {
    /// The most tours on one sheet.
    const MAX_SHEET: usize = 2000;
    /// The most sites on a sheet of several tours.
    const MAX_SHEET_SITES: usize = 20_000_000;

    pub fn new(out: &'o mut dyn Write, style: Style) -> Self {
        Self { out, style, sheet: Vec::new(), written: 0 }
    }

    pub fn write(&mut self, tour: Tour<'g>) -> Result<()> {
        self.written += 1;
        let written = match (self.style.format, tour.ground().board()) {
            (Format::Svg | Format::Tikz, _) => return self.keep(tour),
            (Format::Grid, Some(board)) => {
                let gap: &[u8] = if self.written > 1 { b"\n" } else { b"" };
                self.out.write_all(gap).and_then(|()| text::grid(self.out, &tour, board))
            }
            (Format::Grid | Format::Moves, _) => text::moves(self.out, &tour),
            (Format::Json, _) => text::json(self.out, &tour, &[]),
        };
        written.map_err(unwritten)
    }

    /// Fails if this many tours do not fit on a sheet.
    pub fn check_sheet(ground: &Ground, tours: usize) -> Result<()> {
        let most = (Self::MAX_SHEET_SITES / ground.span()).clamp(1, Self::MAX_SHEET);
        if tours > most {
            return Err(Error::Limit(format!(
                "a sheet holds at most {most} of these tours; ask for fewer, or for --format moves"
            )));
        }
        Ok(())
    }

    fn keep(&mut self, tour: Tour<'g>) -> Result<()> {
        Self::check_sheet(tour.ground(), self.sheet.len() + 1)?;
        self.sheet.push(tour);
        Ok(())
    }

    /// Draws the sheet, if there is one.
    pub fn finish(self) -> Result<()> {
        match self.style.format {
            Format::Svg => picture::draw(&mut svg::Svg::new(self.out), &self.sheet, self.style),
            Format::Tikz => picture::draw(&mut tikz::Tikz::new(self.out), &self.sheet, self.style),
            _ => Ok(()),
        }
        .map_err(unwritten)
    }
}

fn unwritten(source: std::io::Error) -> Error {
    Error::io("cannot write the tours")(source)
}
