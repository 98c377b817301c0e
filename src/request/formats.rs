//! The names by which a user asks for the formats of each kind of result, and for other choices.

use super::output::Choices;
use crate::format::distribution::DistributionFormat;
use crate::format::graph::Export;
use crate::format::recurrence::RecurrenceFormat;
use crate::format::table::TableFormat;
use crate::format::tour::{Format, Style};
use crate::format::{growth, heat};
use crate::sequence::GrowthLaw;
use crate::tour::Strategy;
use crate::{Heat, Options, Result};
use std::io::Write;

/// Those of most results.
pub const STYLES: Choices<Style> = &[("text", Style::Text, ""), ("json", Style::Json, "")];

/// Those of a distribution, or of a table of them.
pub const DISTRIBUTIONS: Choices<DistributionFormat> = &[
    ("text", DistributionFormat::Text, ""),
    ("json", DistributionFormat::Json, ""),
    ("csv", DistributionFormat::Csv, ""),
];

/// Those of a table of counts.
pub const TABLES: Choices<TableFormat> = &[
    ("bfile", TableFormat::Bfile, ""),
    ("data", TableFormat::Data, ""),
    ("csv", TableFormat::Csv, ""),
    ("json", TableFormat::Json, ""),
    ("markdown", TableFormat::Markdown, ""),
    ("latex", TableFormat::Latex, ""),
];

/// Those of a recurrence.
pub const RECURRENCES: Choices<RecurrenceFormat> = &[
    ("text", RecurrenceFormat::Text, "A summary, the recurrence and the generating function"),
    ("json", RecurrenceFormat::Json, "One object, with the coefficients as strings"),
    ("oeis", RecurrenceFormat::Oeis, "Formula lines for an OEIS entry"),
    ("latex", RecurrenceFormat::Latex, "Displayed formulas; they need amsmath"),
    ("pari", RecurrenceFormat::Pari, "PARI/GP code that defines gf and a(n)"),
    ("sage", RecurrenceFormat::Sage, "Sage code that defines gf and a(n)"),
    ("mathematica", RecurrenceFormat::Mathematica, "Mathematica code that defines gf and a[n]"),
    ("gf", RecurrenceFormat::Gf, "The coefficients of the generating function"),
];

type GrowthWriter = fn(&mut dyn Write, &GrowthLaw) -> Result<()>;
type HeatWriter = fn(&mut dyn Write, &Heat, &Options) -> Result<()>;

/// Those of a law of growth, each as its writer.
pub const GROWTH: Choices<GrowthWriter> = &[
    ("text", growth::text, ""),
    ("json", growth::json, ""),
    ("latex", growth::latex, "Displayed formulas; they need amsmath"),
];

/// Those of a heat map, each as its writer. That takes the options with which it was found.
pub const HEAT: Choices<HeatWriter> = &[
    ("grid", |out, found, _| heat::write_grid(out, found), ""),
    ("text", |out, found, _| heat::write_grid(out, found), ""),
    ("json", heat::write_json, ""),
    ("svg", |out, found, _| heat::write_svg(out, found), ""),
];

/// Those of the terms of an entry of the OEIS.
pub const ENTRIES: Choices<EntryFormat> = &[
    ("bfile", EntryFormat::Bfile, "A line for each term"),
    ("data", EntryFormat::Data, "The data line, until it is full"),
    ("submission", EntryFormat::Submission, "The new terms, and the lines that an edit adds"),
];

/// Those of tours.
pub const TOURS: Choices<Format> = &[
    ("grid", Format::Grid, "The board, with each cell's move number"),
    ("moves", Format::Moves, "The cells in order, one tour per line"),
    ("json", Format::Json, "One object per tour and line"),
    ("svg", Format::Svg, "A picture; several tours make a sheet"),
    ("tikz", Format::Tikz, "The same picture for LaTeX"),
    ("tsplib", Format::Tsplib, "TSPLIB's file of closed tours, as LKH reads it"),
];

/// Those of a graph.
pub const EXPORTS: Choices<Export> = &[
    ("graph6", Export::Graph6, "One line for nauty; vertices count from 0"),
    ("sparse6", Export::Sparse6, "The same, but shorter for large sparse graphs"),
    ("dimacs", Export::Dimacs, "\"p edge\" and \"e\" lines; vertices count from 1"),
    ("dot", Export::Dot, "For Graphviz, with the names of the cells or vertices"),
    ("edges", Export::Edges, "Two vertices on each line, counted from 0"),
];

/// The ways to look for one tour.
pub const STRATEGIES: Choices<Strategy> = &[
    ("auto", Strategy::Auto, "Whatever works: it finds a tour or shows that there is none"),
    (
        "construct",
        Strategy::Construct,
        "Join the tours of small boards; knights on rectangles only",
    ),
    (
        "warnsdorff",
        Strategy::Warnsdorff,
        "Go to the cell with the fewest onward moves; it may fail",
    ),
    ("backtrack", Strategy::Backtrack, "A complete search, for small cases"),
];

/// How the terms of an entry are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryFormat {
    /// A line for each.
    Bfile,
    /// The entry's data line.
    Data,
    /// The text of an edit.
    Submission,
}
