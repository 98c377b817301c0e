//! Pictures in TikZ: one `tikzpicture` to `\input`, which needs only `\usepackage{tikz}`.

use super::picture::{Canvas, Ink, Point, RIM, rounded};
use std::io::{Result, Write};

/// The side of a cell in TeX points, unless the picture would then outgrow [`MAX_SIZE`].
const CELL: f64 = 20.0;
/// The width and height that fit on a page of the `article` class.
const MAX_SIZE: Point = (340.0, 520.0);

pub(super) struct Tikz<'o> {
    out: &'o mut dyn Write,
    cell: f64,
}

impl<'o> Tikz<'o> {
    pub fn new(out: &'o mut dyn Write) -> Self {
        Self { out, cell: CELL }
    }

    fn points(&self, length: f64) -> f64 {
        rounded(length * self.cell)
    }

    fn at(&self, (x, y): Point) -> String {
        format!("({},{})", self.points(x), self.points(y))
    }
}

/// Keeps text as text inside LaTeX.
fn escape(text: &str) -> String {
    let escaped = |c: char| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => r"\textbackslash{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '<' => r"\textless{}".into(),
        '>' => r"\textgreater{}".into(),
        '|' => r"\textbar{}".into(),
        _ => c.into(),
    };
    text.chars().filter(|c| !c.is_control()).map(escaped).collect()
}

impl Canvas for Tikz<'_> {
    fn begin(&mut self, (width, height): Point, title: &str) -> Result<()> {
        self.cell = CELL.min(MAX_SIZE.0 / width).min(MAX_SIZE.1 / height);
        writeln!(self.out, r"% {title}. Needs \usepackage{{tikz}}.")?;
        writeln!(
            self.out,
            r"\begin{{tikzpicture}}[x=1pt, y=-1pt, line cap=round, line join=round]"
        )?;
        for ink in Ink::ALL {
            writeln!(self.out, r"\definecolor{{tour{ink:?}}}{{HTML}}{{{}}}", ink.hex())?;
        }
        Ok(())
    }

    fn fill(&mut self, rectangles: &[(Point, Point)], ink: Ink) -> Result<()> {
        write!(self.out, r"\fill[tour{ink:?}]")?;
        for &(corner, size) in rectangles {
            write!(self.out, " {} rectangle +{}", self.at(corner), self.at(size))?;
        }
        writeln!(self.out, ";")
    }

    fn line(&mut self, points: &[Point], ink: Ink, width: f64) -> Result<()> {
        let path = points.iter().map(|&point| self.at(point)).collect::<Vec<_>>().join(" -- ");
        writeln!(self.out, r"\draw[tour{ink:?}, line width={}pt] {path};", self.points(width))
    }

    fn disc(&mut self, centre: Point, radius: f64, fill: Ink, rim: Ink) -> Result<()> {
        let (centre, radius, width) = (self.at(centre), self.points(radius), self.points(RIM));
        writeln!(
            self.out,
            r"\filldraw[fill=tour{fill:?}, draw=tour{rim:?}, line width={width}pt] {centre} circle[radius={radius}pt];"
        )
    }

    fn text(&mut self, centre: Point, height: f64, ink: Ink, text: &str) -> Result<()> {
        let (centre, scale, text) = (self.at(centre), self.points(height / 10.0), escape(text));
        writeln!(
            self.out,
            r"\node[text=tour{ink:?}, scale={scale}, inner sep=0, font=\fontsize{{10}}{{10}}\sffamily] at {centre} {{{text}}};"
        )
    }

    fn end(&mut self) -> Result<()> {
        writeln!(self.out, r"\end{{tikzpicture}}")
    }
}
