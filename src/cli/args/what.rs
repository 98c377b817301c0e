//! What is counted.

use super::Fill;
use super::values::{length, one_of};
use std::path::PathBuf;
use tourcount::request::{Length, MoveName, PlaceName, Request, Source, WeightSource};
use tourcount::{Statistic, Symmetry};

const HEADING: &str = "Which tours";

// The options that `find` takes too.
#[derive(clap::Args, Clone, Debug)]
pub(crate) struct Conditions {
    /// Open tours (all Hamiltonian paths, closable or not) in place of closed ones (Hamiltonian cycles)
    #[arg(long, help_heading = HEADING)]
    open: bool,
    /// Open tours from this vertex or cell: ROW,COL from 1 at the top left or from -1 at the bottom right, or a chess square. To count from any of several, repeat it, or write ROW,* or *,COL
    #[arg(long, value_name = "CELL", allow_hyphen_values = true, help_heading = HEADING)]
    start: Vec<String>,
    /// Open tours to this vertex or cell, or to any of several
    #[arg(long, value_name = "CELL", allow_hyphen_values = true, help_heading = HEADING)]
    end: Vec<String>,
    /// Only tours that use the move between two cells or vertices, such as a1:b3; may be repeated
    #[arg(long, value_name = "A:B", allow_hyphen_values = true, help_heading = HEADING)]
    with: Vec<String>,
    /// Only tours that avoid that move; may be repeated
    #[arg(long, value_name = "A:B", allow_hyphen_values = true, help_heading = HEADING)]
    without: Vec<String>,
    /// Only the tours that this symmetry maps to themselves
    #[arg(long, value_name = "S", value_parser = one_of(Symmetry::ALL), help_heading = HEADING)]
    symmetry: Option<Symmetry>,
    /// Simple paths (self-avoiding walks) of K cells, of A..B cells, or of 2 and more with "all"
    #[arg(long, value_name = "K", value_parser = length, help_heading = HEADING)]
    path_length: Option<Length>,
}

impl Fill for Conditions {
    fn fill(&self, request: &mut Request) {
        request.open = self.open;
        let any_of = |names: &[String]| {
            PlaceName::any_of(names.iter().cloned().map(PlaceName::Written).collect())
        };
        request.start = any_of(&self.start);
        request.end = any_of(&self.end);
        request.with = self.with.iter().cloned().map(MoveName::Written).collect();
        request.without = self.without.iter().cloned().map(MoveName::Written).collect();
        request.symmetry = self.symmetry;
        request.path_length = self.path_length;
    }
}

#[derive(clap::Args, Clone, Debug)]
pub(crate) struct What {
    #[command(flatten)]
    conditions: Conditions,
    /// Simple cycles (self-avoiding polygons) of K cells, of A..B cells, or of any length with "all"
    #[arg(long, value_name = "K", value_parser = length, help_heading = HEADING)]
    cycle_length: Option<Length>,
    /// Sets of disjoint cycles that cover the board (2-factors)
    #[arg(long, help_heading = HEADING)]
    covers: bool,
    /// Count each direction
    #[arg(long, help_heading = HEADING)]
    directed: bool,
    /// One tour per class under the board's turns and mirrors that keep the given cells and moves
    #[arg(long, help_heading = HEADING)]
    distinct: bool,
}

impl Fill for What {
    fn fill(&self, request: &mut Request) {
        self.conditions.fill(request);
        request.cycle_length = self.cycle_length;
        request.covers = self.covers;
        request.directed = self.directed;
        request.distinct = self.distinct;
    }
}

// `--by`, `--weights`, `--least` and `--most`.
#[derive(clap::Args, Clone, Debug)]
pub(crate) struct Statistics {
    /// Tell the tours apart by turns, crossings, angle=37,53 (in degrees), acute, obtuse, steep (moves), length, weight, or the cycles of a cover
    #[arg(long, value_name = "STATISTIC", help_heading = HEADING)]
    by: Option<Statistic>,
    /// Rows of two cells or vertices and an integer; other moves weigh 0. It implies --by weight
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    weights: Option<PathBuf>,
    /// Only the least value of the statistic, which is proved
    #[arg(long, help_heading = HEADING)]
    least: bool,
    /// Only the greatest value
    #[arg(long, help_heading = HEADING)]
    most: bool,
}

impl Fill for Statistics {
    fn fill(&self, request: &mut Request) {
        request.by = self.by.clone();
        request.least = self.least;
        request.most = self.most;
        request.weights = self.weights.clone().map(Source::File).map(WeightSource::Read);
    }
}
