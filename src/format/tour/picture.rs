//! What a picture of tours shows.
//!
//! Each tour lies on an opaque board or card, and nothing is drawn outside those, so a picture
//! reads the same on a light page and a dark one.

use super::canvas::{Border, CHUNK, Canvas, Ink, MARGIN, Point, square_ink};
use crate::base::units::counted;
use crate::tour::{Site, Tour};
use crate::{Board, Cell, Graph, Subject};
use std::io::Result;

/// The widths of a graph's edges, of the tour, of its moves that the user gave, and of those that count.
const EDGE_WIDTH: f64 = 0.02;
const TOUR_WIDTH: f64 = 0.075;
const GIVEN_WIDTH: f64 = 0.13;
const COUNTED_WIDTH: f64 = 0.22;
/// The radii of the marks on the first cell, on the last and on the others.
const START_RADIUS: f64 = 0.17;
const END_RADIUS: f64 = 0.15;
const DOT_RADIUS: f64 = 0.07;
/// The radii of the marks on a cell and on a crossing that a statistic counts.
const COUNTED_RADIUS: f64 = 0.2;
const COUNTED_BADGE_RADIUS: f64 = 0.38;
const CROSSING_RADIUS: f64 = 0.045;
/// The space between two tours.
const GAP: f64 = 0.6;
/// A larger board is drawn plain, since its squares would be too small to see.
const MAX_CHECKERED: usize = 40_000;

/// A disc with text in it. The text has its usual height, unless it would be wider than `room`.
struct Badge {
    radius: f64,
    height: f64,
    room: f64,
}

const ON_CELL: Badge = Badge { radius: 0.29, height: 0.34, room: 0.8 };
const ON_VERTEX: Badge = Badge { radius: 0.31, height: 0.36, room: 0.85 };

/// Draws the tours, which share one board or graph, in rows.
pub(super) fn draw(canvas: &mut dyn Canvas, tours: &[Tour], numbers: bool) -> Result<()> {
    let Some(first) = tours.first() else { return Ok(()) };
    let subject = first.subject();
    let what = if tours.len() == 1 { "A tour".into() } else { format!("{} tours", tours.len()) };
    let on = match subject {
        Subject::Board(board) => format!("the {}x{} board", board.rows(), board.cols()),
        Subject::Graph(graph) => format!("a graph of {}", counted(graph.vertex_count(), "vertex")),
    };
    let size @ (width, height) = Border::size_for(subject);
    let across = per_row(tours.len(), width / height);
    let extent = |count: usize, side: f64| count as f64 * (side + GAP) - GAP + 2.0 * MARGIN;
    let sheet = (extent(across, width), extent(tours.len().div_ceil(across), height));
    let span = first.numbered().span();
    let is_plain = span > MAX_CHECKERED || span * tours.len() > canvas.most_squares();
    canvas.begin(sheet, &format!("{what} on {on}"))?;
    for (index, tour) in tours.iter().enumerate() {
        let place = |steps: usize, side: f64| MARGIN + steps as f64 * (side + GAP);
        let corner = (place(index % across, width), place(index / across, height));
        canvas.fill(&[(corner, size)], Ink::Paper)?;
        let border = Border { corner, size };
        let mut picture = TourPicture { canvas, tour, numbers, is_plain, border };
        match subject {
            Subject::Board(board) => picture.board(board)?,
            Subject::Graph(graph) => picture.graph(graph)?,
        }
    }
    canvas.end()
}

/// How many tours go in a row: all of a few squarish ones, or enough to make the sheet squarish.
fn per_row(tours: usize, aspect: f64) -> usize {
    const FEW: f64 = 5.0;
    let squarish = (tours as f64 / aspect).sqrt().ceil() as usize;
    if tours as f64 * aspect <= FEW { tours } else { squarish.clamp(1, tours) }
}

/// One tour's part of the sheet.
struct TourPicture<'a> {
    canvas: &'a mut dyn Canvas,
    tour: &'a Tour,
    /// Whether the move numbers are shown.
    numbers: bool,
    /// Whether a board goes without its squares and dots.
    is_plain: bool,
    border: Border,
}

impl TourPicture<'_> {
    fn board(&mut self, board: &Board) -> Result<()> {
        let Self { tour, border, .. } = *self;
        let numbered = tour.numbered();
        // A huge board with holes keeps its squares.
        let has_squares = !self.is_plain || board.has_holes() && numbered.span() > MAX_CHECKERED;
        for (ink, is_drawn) in [(Ink::Shade, has_squares), (Ink::Rule, board.has_holes())] {
            if is_drawn {
                let cells = (0..numbered.span() as Site).map(|site| numbered.cell(site));
                let cells = Vec::from_iter(cells.filter(|&cell| square_ink(board, cell) == ink));
                border.fill_squares(self.canvas, &cells, ink)?;
            }
        }
        border.outline(self.canvas)?;
        let centre = |site: Site| border.centre(numbered.cell(site));
        self.moves(&centre)?;
        self.marks(&centre)?;
        let sites = tour.sites();
        let digits = sites.len().to_string().len();
        for (at, &site) in sites.iter().enumerate() {
            if self.numbers {
                self.badge(&ON_CELL, centre(site), at, &(at + 1).to_string(), digits)?;
            } else if at == 0 {
                self.canvas.disc(centre(site), START_RADIUS, Ink::Accent, Ink::Accent)?;
            } else if at + 1 == sites.len() && !tour.is_closed() {
                self.canvas.disc(centre(site), END_RADIUS, Ink::Paper, Ink::Tour)?;
            } else if !self.is_plain {
                self.canvas.disc(centre(site), DOT_RADIUS, self.ink(at), self.ink(at))?;
            }
        }
        Ok(())
    }

    fn graph(&mut self, graph: &Graph) -> Result<()> {
        let points = self.border.layout(graph);
        self.border.outline(self.canvas)?;
        for (u, v) in graph.edges() {
            self.canvas.line(&[points[u], points[v]], Ink::Rule, EDGE_WIDTH)?;
        }
        self.moves(&|site| points[site as usize])?;
        for (at, vertex) in self.tour.sites().iter().map(|&site| site as usize).enumerate() {
            let name = if self.numbers { (at + 1).to_string() } else { graph.label(vertex) };
            self.badge(&ON_VERTEX, points[vertex], at, &name, name.chars().count())?;
        }
        Ok(())
    }

    /// Marks the cells and the crossings that a statistic counts.
    fn marks(&mut self, centre: &dyn Fn(Site) -> Point) -> Result<()> {
        let Some(marks) = self.tour.marks() else { return Ok(()) };
        let radius = if self.numbers { COUNTED_BADGE_RADIUS } else { COUNTED_RADIUS };
        for &site in &marks.cells {
            self.canvas.disc(centre(site), radius, Ink::Mark, Ink::Tour)?;
        }
        let (x, y) = self.border.centre(Cell::new(0, 0));
        for &[row, col] in &marks.points {
            self.canvas.disc((x + col, y + row), CROSSING_RADIUS, Ink::Mark, Ink::Mark)?;
        }
        Ok(())
    }

    /// The colour of the tour as it arrives at its site number `at`.
    fn ink(&self, at: usize) -> Ink {
        if at < self.tour.given().max(1) { Ink::Accent } else { Ink::Tour }
    }

    /// Draws one whose text has the size for so many `letters`. It is solid at the start.
    fn badge(
        &mut self,
        badge: &Badge,
        centre: Point,
        at: usize,
        text: &str,
        letters: usize,
    ) -> Result<()> {
        let (fill, ink) = if at == 0 { (Ink::Accent, Ink::Paper) } else { (Ink::Paper, Ink::Tour) };
        self.canvas.disc(centre, badge.radius, fill, self.ink(at))?;
        self.canvas.text(centre, badge.height.min(badge.room / letters as f64), ink, text)
    }

    /// Draws the moves: under them those that a statistic counts, and over them the given ones.
    fn moves(&mut self, centre: &dyn Fn(Site) -> Point) -> Result<()> {
        for &counted in self.tour.marks().iter().flat_map(|marks| &marks.moves) {
            self.stroke(&mut std::iter::once(counted), centre, Ink::Mark, COUNTED_WIDTH)?;
        }
        let given = self.tour.given().saturating_sub(1);
        self.stroke(&mut self.tour.moves().skip(given), centre, Ink::Tour, TOUR_WIDTH)?;
        self.stroke(&mut self.tour.moves().take(given), centre, Ink::Accent, GIVEN_WIDTH)
    }

    /// Draws consecutive moves. One that crosses a wrapped edge leaves the board and comes back in.
    fn stroke(
        &mut self,
        moves: &mut dyn Iterator<Item = (Site, Site)>,
        centre: &dyn Fn(Site) -> Point,
        ink: Ink,
        width: f64,
    ) -> Result<()> {
        let mut points = Vec::new();
        for (from, to) in moves {
            if points.is_empty() {
                points.push(centre(from));
            }
            if let Some([exit, entry]) = self.exits(from, to) {
                points.push(exit);
                self.canvas.line(&points, ink, width)?;
                points = vec![entry];
            }
            points.push(centre(to));
            if points.len() >= CHUNK {
                self.canvas.line(&std::mem::take(&mut points), ink, width)?;
            }
        }
        if points.is_empty() { Ok(()) } else { self.canvas.line(&points, ink, width) }
    }

    fn exits(&self, from: Site, to: Site) -> Option<[Point; 2]> {
        let numbered = self.tour.numbered();
        let leap = numbered.leap(from, to)?;
        let board = numbered.board()?;
        self.border.exits(board, [from, to].map(|site| numbered.cell(site)), leap)
    }
}
