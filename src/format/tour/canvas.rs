//! What the pictures of tours and of heat share, whatever language they are written in.
//!
//! Lengths are in cells, and y runs downwards.

use crate::{Board, Cell, Graph, Subject};
use std::f64::consts::TAU;
use std::fmt;
use std::io::Result;

pub(crate) type Point = (f64, f64);

/// A colour, by the part that it plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ink {
    Paper,
    Shade,
    Rule,
    Tour,
    /// The start, and the moves that the user gave. It differs from `Tour` in grey print too.
    Accent,
    /// What a statistic counts. It is light, so it shows on `Tour` and beside `Accent`.
    Mark,
    /// So many per cent of `Tour` on white. Only SVG has these.
    Tint(u8),
}

/// As six hexadecimal digits.
impl fmt::Display for Ink {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (colour, strength): (u32, u8) = match *self {
            Self::Paper => (0xFCFAF5, 100),
            Self::Shade => (0xE4DED0, 100),
            Self::Rule => (0x9A9486, 100),
            Self::Tour => (0x1B3A66, 100),
            Self::Accent => (0xCC4E0A, 100),
            Self::Mark => (0xF5C518, 100),
            Self::Tint(strength) => (0x1B3A66, strength),
        };
        let mix = |shift: u32| 255 - (255 - (colour >> shift & 255)) * u32::from(strength) / 100;
        write!(f, "{:02X}{:02X}{:02X}", mix(16), mix(8), mix(0))
    }
}

/// A language for pictures.
pub(crate) trait Canvas {
    /// How many squares, each with its dot, the readers of the language can take.
    fn most_squares(&self) -> usize {
        usize::MAX
    }
    fn begin(&mut self, size: Point, title: &str) -> Result<()>;
    /// Fills rectangles, each given by its top left corner and its size.
    fn fill(&mut self, rectangles: &[(Point, Point)], ink: Ink) -> Result<()>;
    fn line(&mut self, points: &[Point], ink: Ink, width: f64) -> Result<()>;
    fn disc(&mut self, centre: Point, radius: f64, fill: Ink, rim: Ink) -> Result<()>;
    fn text(&mut self, centre: Point, height: f64, ink: Ink, text: &str) -> Result<()>;
    fn end(&mut self) -> Result<()>;
}

/// A length as both languages write it: to a thousandth, and with no needless zeros.
pub(super) fn rounded(length: f64) -> f64 {
    // Adding 0 turns −0 into 0.
    (length * 1000.0).round() / 1000.0 + 0.0
}

/// The width of the rim of a disc.
pub(crate) const RIM: f64 = 0.04;
/// The blank edge of a sheet.
pub(crate) const MARGIN: f64 = 0.1;
/// Longer lines and lists are cut up, since readers of both languages limit an element's size.
pub(crate) const CHUNK: usize = 500;

/// The rectangle in which a board or graph is drawn.
#[derive(Clone, Copy)]
pub(crate) struct Border {
    pub corner: Point,
    pub size: Point,
}

impl Border {
    pub fn size_for(subject: &Subject) -> Point {
        /// From the centres of a graph's vertices to the border.
        const CLEARANCE: f64 = 0.8;
        match subject {
            Subject::Board(board) => (board.cols() as f64, board.rows() as f64),
            Subject::Graph(graph) => {
                let side = 2.0 * (radius(graph) + CLEARANCE);
                (side, side)
            }
        }
    }

    pub fn outline(self, canvas: &mut dyn Canvas) -> Result<()> {
        let Self { corner: (x, y), size: (width, height) } = self;
        let corners = [(x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y)];
        canvas.line(&corners, Ink::Rule, RIM)
    }

    pub fn middle(self) -> Point {
        (self.corner.0 + self.size.0 / 2.0, self.corner.1 + self.size.1 / 2.0)
    }

    pub fn centre(self, cell: Cell) -> Point {
        (self.corner.0 + cell.col as f64 + 0.5, self.corner.1 + cell.row as f64 + 0.5)
    }

    pub fn fill_squares(self, canvas: &mut dyn Canvas, cells: &[Cell], ink: Ink) -> Result<()> {
        for chunk in cells.chunks(CHUNK) {
            let centres = chunk.iter().map(|&cell| self.centre(cell));
            canvas.fill(
                &Vec::from_iter(centres.map(|(x, y)| ((x - 0.5, y - 0.5), (1.0, 1.0)))),
                ink,
            )?;
        }
        Ok(())
    }

    /// If a leap crosses a wrapped edge, where it leaves the board and where it comes back in.
    pub fn exits(self, board: &Board, ends: [Cell; 2], leap: Offset) -> Option<[Point; 2]> {
        let [from, to] = ends;
        let (down, right) = Some(leap).filter(|&leap| leap != direct_leap(from, to))?;
        let back = if board.is_twisted(from, right) { down } else { -down };
        Some([self.exit(from, (down, right)), self.exit(to, (back, -right))])
    }

    /// Where a ray from a cell meets the border.
    fn exit(self, cell: Cell, (down, right): Offset) -> Point {
        let (dx, dy) = (right as f64, down as f64);
        let Self { corner, size } = self;
        let (x, y) = self.centre(cell);
        let reach = |at: f64, by: f64, low: f64, side: f64| {
            let room = if by < 0.0 { at - low } else { low + side - at };
            room / by.abs()
        };
        let share = reach(x, dx, corner.0, size.0).min(reach(y, dy, corner.1, size.1));
        (x + share * dx, y + share * dy)
    }

    /// Where the vertices lie: the dodecahedron flat, and any other graph on a circle.
    pub fn layout(self, graph: &Graph) -> Vec<Point> {
        let n = graph.vertex_count();
        let is_flat = n == 20 && graph.edges().eq(Graph::dodecahedron().edges());
        // A share of the radius, and a share of a turn. The dodecahedron is an outer pentagon, a
        // zigzag of ten and an inner pentagon.
        let polar = |vertex: usize| match vertex {
            _ if !is_flat => (1.0, vertex as f64 / n as f64),
            0..5 => (1.0, vertex as f64 / 5.0),
            5..15 => ([0.55, 0.68][vertex % 2], (vertex - 5) as f64 / 10.0),
            _ => (0.27, (vertex as f64 - 14.5) / 5.0),
        };
        let radius = radius(graph);
        // A pentagon on its base reaches further up than down.
        let lift = if is_flat { 0.095 * radius } else { 0.0 };
        let (x, y) = self.middle();
        let point = |(reach, turn): Point| {
            let (sin, cos) = (turn * TAU).sin_cos();
            (x + radius * reach * sin, y + (lift - radius * reach * cos))
        };
        (0..n).map(polar).map(point).collect()
    }
}

/// So many cells down, and so many to the right.
type Offset = (isize, isize);

pub(crate) fn direct_leap(from: Cell, to: Cell) -> Offset {
    (to.row as isize - from.row as isize, to.col as isize - from.col as isize)
}

/// That of a circle with room for every vertex.
fn radius(graph: &Graph) -> f64 {
    const SPACING: f64 = 1.25;
    const LEAST: f64 = 1.5;
    (graph.vertex_count() as f64 * SPACING / TAU).max(LEAST)
}

/// A hole is grey and, as in chess, the bottom left square is dark.
pub(crate) fn square_ink(board: &Board, cell: Cell) -> Ink {
    if !board.contains(cell) {
        Ink::Rule
    } else if (board.rows() - cell.row + cell.col) % 2 == 1 {
        Ink::Shade
    } else {
        Ink::Paper
    }
}
