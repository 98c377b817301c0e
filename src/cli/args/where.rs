//! Where the tours are: a board, a shape or a graph.

use super::values::one_of;
use crate::cli::Console;
use crate::format::graph::{self, GraphFormat};
use crate::format::text;
use crate::{Board, Error, Family, Piece, Result, Subject, Wrap};
use std::path::{Path, PathBuf};

/// The largest picture of a shape, in bytes.
const PICTURE_LIMIT: u64 = 4_000_000;

// `--piece` and `--wrap`.
#[derive(clap::Args, Clone, Debug, Default)]
pub(in crate::cli) struct Moves {
    /// knight (default), king, wazir, camel, zebra, giraffe, a leap 1,4 or a sum 1,2+0,1
    #[arg(long, value_name = "P", help_heading = "The board")]
    pub piece: Option<Piece>,
    /// Join opposite edges; cols joins the last column to the first
    #[arg(long, value_name = "EDGES", help_heading = "The board")]
    #[arg(value_parser = one_of(&[Wrap::Rows, Wrap::Cols, Wrap::Both]))]
    pub wrap: Option<Wrap>,
}

impl Moves {
    pub fn on_board(&self, board: Board) -> Board {
        board.with_piece(self.piece()).with_wrap(self.wrap.unwrap_or_default())
    }

    pub fn on_family(&self, family: Family) -> Family {
        family.with_piece(self.piece()).with_wrap(self.wrap.unwrap_or_default())
    }

    fn piece(&self) -> Piece {
        self.piece.clone().unwrap_or_else(Piece::knight)
    }
}

// A BOARD, `--shape FILE` or `--graph G` (with `--graph-format`), and the `Moves`.
#[derive(clap::Args, Clone, Debug, Default)]
pub(in crate::cli) struct Where {
    /// The board as ROWSxCOLS, such as 8x8
    #[arg(conflicts_with_all = ["shape", "graph"])]
    pub board: Option<String>,
    /// In place of a board: a picture, one line per row, with . for a cell and # for a hole
    #[arg(long, value_name = "FILE", conflicts_with = "graph", help_heading = "The board")]
    pub shape: Option<PathBuf>,
    /// In place of a board: a file, dodecahedron, petersen, complete:N or hypercube:N
    #[arg(long, value_name = "G", conflicts_with_all = ["piece", "wrap"], help_heading = "The board")]
    pub graph: Option<String>,
    /// The format of the graph file, if it is not to be detected
    #[arg(long, value_name = "FORMAT", help_heading = "The board")]
    pub graph_format: Option<GraphFormat>,
    #[command(flatten)]
    pub moves: Moves,
}

impl Where {
    /// The one board or graph; a file of several graphs is refused.
    pub fn subject(&self, console: &Console) -> Result<Subject> {
        let mut subjects = self.subjects(console)?;
        let size = subjects.len();
        subjects.next().filter(|_| size == 1).ok_or_else(|| {
            Error::Invalid(format!("the file holds {size} graphs; give this command one"))
        })
    }

    /// The board, or every graph of the file, each built when it is asked for.
    pub fn subjects(
        &self,
        console: &Console,
    ) -> Result<Box<dyn ExactSizeIterator<Item = Subject>>> {
        if let Some(spec) = &self.graph {
            let graphs = graph::stream(spec, self.graph_format, &mut |note| console.note(note))?;
            return Ok(Box::new(graphs.map(Subject::Graph)));
        }
        let invalid = |why: &str| Err(Error::Invalid(why.into()));
        let board = match (&self.board, &self.shape) {
            _ if self.graph_format.is_some() => invalid("--graph-format needs --graph FILE"),
            (Some(text), _) => text.parse(),
            (None, Some(file)) => read_shape(file),
            (None, None) => invalid("name a board such as 8x8, or give --shape FILE or --graph G"),
        };
        Ok(Box::new(std::iter::once(self.moves.on_board(board?).into())))
    }
}

fn read_shape(file: &Path) -> Result<Board> {
    Board::from_picture(&text::read(file, PICTURE_LIMIT)?).map_err(|error| match error {
        Error::Invalid(why) if file != "-" => Error::Invalid(format!("{}: {why}", file.display())),
        other => other,
    })
}
