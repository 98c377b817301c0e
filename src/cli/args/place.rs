//! Where the tours are.

use super::Fill;
use super::values::{one_of, positive};
use std::path::PathBuf;
use tourcount::format::graph::GraphFormat;
use tourcount::request::{GraphSource, Request, Source, StripSource};
use tourcount::{Piece, Wrap};

const HEADING: &str = "The board or graph";

fn graph_in(file: &Option<PathBuf>) -> Option<GraphSource> {
    file.clone().map(Source::File).map(GraphSource::Read)
}

// The options that one board and a sequence of them share.
#[derive(clap::Args, Clone, Debug)]
pub(crate) struct BoardFlags {
    /// knight (default), wazir or grid (the grid graph), king, camel, zebra, giraffe, rook, bishop, queen, a leap 1,4 or a sum 1,2+0,1
    #[arg(long, value_name = "P", help_heading = HEADING)]
    piece: Option<Piece>,
    /// Join opposite edges; cols joins the last column to the first, and mobius does so upside down
    #[arg(long, value_name = "EDGES", value_parser = one_of(Wrap::JOINED), help_heading = HEADING)]
    wrap: Option<Wrap>,
    /// In place of a board: the graph G times a path. G is a file or a name, such as complete:4
    #[arg(long, value_name = "G", help_heading = HEADING)]
    product: Option<PathBuf>,
    /// In place of a board: rows "u v k", which join vertex u of each column to vertex v, k columns on
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    strip: Option<PathBuf>,
    /// graph6, sparse6, digraph6, dimacs, pace, tsplib, edges, adjacency, matrix or mtx, if a graph's format is not to be detected
    #[arg(long, value_name = "FORMAT", help_heading = HEADING)]
    graph_format: Option<GraphFormat>,
}

impl Fill for BoardFlags {
    fn fill(&self, request: &mut Request) {
        request.piece = self.piece.clone();
        request.wrap = self.wrap;
        request.product = graph_in(&self.product);
        request.strip = self.strip.clone().map(Source::File).map(StripSource::Read);
        request.graph_format = self.graph_format;
    }
}

// One board or graph.
#[derive(clap::Args, Clone, Debug)]
pub(crate) struct Where {
    /// The board as ROWSxCOLS, such as 8x8, or a box such as 2x3x4
    board: Option<String>,
    /// In place of a board: a picture, one line per row, with . for a cell and # for a hole
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    shape: Option<PathBuf>,
    /// In place of a board: a file, dodecahedron, petersen, complete:N, hypercube:N, triangle:N or square-sum:N
    #[arg(long, value_name = "G", help_heading = HEADING)]
    graph: Option<PathBuf>,
    /// The file's edges are arcs, which a tour follows from the first vertex to the second
    #[arg(long, help_heading = HEADING)]
    digraph: bool,
    #[command(flatten)]
    boards: BoardFlags,
    /// How many columns --product or --strip has
    #[arg(long, value_name = "N", value_parser = positive, help_heading = HEADING)]
    columns: Option<usize>,
}

impl Fill for Where {
    fn fill(&self, request: &mut Request) {
        request.board = self.board.clone();
        request.shape = self.shape.clone().map(Source::File);
        request.graph = graph_in(&self.graph);
        request.digraph = self.digraph;
        request.columns = self.columns;
        self.boards.fill(request);
    }
}

// The terms of a table.
#[derive(clap::Args, Clone, Debug)]
pub(crate) struct Span {
    /// In place of the rows: term n is the square of side S*n
    #[arg(long)]
    square: bool,
    /// The first n; a table begins at 1 without it
    #[arg(long, value_name = "N")]
    from: Option<usize>,
    /// The last n
    #[arg(long, value_name = "N")]
    to: Option<usize>,
    /// Term n is the board with S*n columns [default: 1]
    #[arg(long, value_name = "S", value_parser = positive)]
    step: Option<usize>,
}

impl Fill for Span {
    fn fill(&self, request: &mut Request) {
        request.square = self.square;
        request.from = self.from;
        request.to = self.to;
        request.step = self.step;
    }
}

// `--catalogue`.
#[derive(clap::Args, Clone, Debug)]
pub(crate) struct Entries {
    /// More OEIS entries, in rows such as "A006864 1 4xn closed piece=wazir"
    #[arg(long, value_name = "FILE")]
    catalogue: Option<PathBuf>,
}

impl Fill for Entries {
    fn fill(&self, request: &mut Request) {
        request.catalogue = self.catalogue.clone().map(Source::File);
    }
}
