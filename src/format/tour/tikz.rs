//! Pictures in TikZ: one `tikzpicture` to `\input`, which needs only `\usepackage{tikz}`.

use super::canvas::{Canvas, Ink, Point, RIM, rounded};
use std::io::{Result, Write};

/// The side of a cell in TeX points, unless the picture would then outgrow [`MAX_SIZE`].
const CELL: f64 = 20.0;
/// The width and height that fit on a page of the `article` class.
const MAX_SIZE: Point = (340.0, 520.0);

/// The words of memory that pdflatex has left once it has loaded TikZ, and roughly how many it
/// keeps for each part of a picture. They were measured with TeX Live's default of five million.
const MEMORY: usize = 2_900_000;
const RECTANGLE: usize = 80;
const POINT: usize = 25;
const LINE: usize = 120;
const DISC: usize = 265;
const TEXT: usize = 500;

/// The names of the Greek letters from α, and of the capitals that differ from Latin ones.
const GREEK: &str = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi o pi \
                     rho varsigma sigma tau upsilon phi chi psi omega";
const GREEK_CAPITALS: &str = "A B Gamma Delta E Z H Theta I K Lambda M N Xi O Pi \
                              P Sigma Sigma T Upsilon Phi X Psi Omega";
/// What pdflatex's default font encoding lacks of the two blocks of Latin letters after ASCII.
const LACKING: &str = "«»ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ";

pub(super) struct Tikz<'o> {
    out: &'o mut dyn Write,
    notes: &'o mut Vec<String>,
    cell: f64,
    /// The words of TeX's memory that the picture takes so far.
    words: usize,
    /// The first character that pdflatex cannot set.
    foreign: Option<char>,
}

impl<'o> Tikz<'o> {
    pub fn new(out: &'o mut dyn Write, notes: &'o mut Vec<String>) -> Self {
        Self { out, notes, cell: CELL, words: 0, foreign: None }
    }

    fn points(&self, length: f64) -> f64 {
        rounded(length * self.cell)
    }

    fn at(&self, (x, y): Point) -> String {
        format!("({},{})", self.points(x), self.points(y))
    }
}

/// A Greek letter as mathematics, which every engine can set.
fn greek(letter: char) -> Option<String> {
    let (names, first) = if letter.is_uppercase() { (GREEK_CAPITALS, 'Α') } else { (GREEK, 'α') };
    let name = names.split(' ').nth((letter as usize).checked_sub(first as usize)?)?;
    Some(if name.len() == 1 { name.into() } else { format!(r"\ensuremath{{\{name}}}") })
}

/// Whether pdflatex sets a character with no further package.
fn is_native(c: char) -> bool {
    (c <= 'ſ' && !LACKING.contains(c)) || "ȘșȚț–—‘’“”…".contains(c)
}

/// Keeps text as text inside LaTeX. Any other script is left to the engines that read Unicode,
/// and pdflatex gets the numbers of its characters.
fn escape(text: &str, foreign: &mut Option<char>) -> String {
    let escaped = |c: char| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => r"\textbackslash{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '<' => r"\textless{}".into(),
        '>' => r"\textgreater{}".into(),
        '|' => r"\textbar{}".into(),
        _ if is_native(c) => c.into(),
        _ => greek(c).unwrap_or_else(|| {
            foreign.get_or_insert(c);
            format!(r"\ifdefined\Umathcode{{{c}}}\else{{[{:04X}]}}\fi{{}}", u32::from(c))
        }),
    };
    text.chars().filter(|c| !c.is_control()).map(escaped).collect()
}

impl Canvas for Tikz<'_> {
    fn most_squares(&self) -> usize {
        MEMORY / (DISC + RECTANGLE / 2 + POINT)
    }

    fn begin(&mut self, (width, height): Point, title: &str) -> Result<()> {
        self.cell = CELL.min(MAX_SIZE.0 / width).min(MAX_SIZE.1 / height);
        writeln!(self.out, r"% {title}. Needs \usepackage{{tikz}}.")?;
        writeln!(
            self.out,
            r"\begin{{tikzpicture}}[x=1pt, y=-1pt, line cap=round, line join=round]"
        )?;
        for ink in [Ink::Paper, Ink::Shade, Ink::Rule, Ink::Tour, Ink::Accent, Ink::Mark] {
            writeln!(self.out, r"\definecolor{{tour{ink:?}}}{{HTML}}{{{ink}}}")?;
        }
        Ok(())
    }

    fn fill(&mut self, rectangles: &[(Point, Point)], ink: Ink) -> Result<()> {
        self.words += LINE + RECTANGLE * rectangles.len();
        write!(self.out, r"\fill[tour{ink:?}]")?;
        for &(corner, size) in rectangles {
            write!(self.out, " {} rectangle +{}", self.at(corner), self.at(size))?;
        }
        writeln!(self.out, ";")
    }

    fn line(&mut self, points: &[Point], ink: Ink, width: f64) -> Result<()> {
        self.words += LINE + POINT * points.len();
        let path = points.iter().map(|&point| self.at(point)).collect::<Vec<_>>().join(" -- ");
        writeln!(self.out, r"\draw[tour{ink:?}, line width={}pt] {path};", self.points(width))
    }

    fn disc(&mut self, centre: Point, radius: f64, fill: Ink, rim: Ink) -> Result<()> {
        self.words += DISC;
        let centre = self.at(centre);
        let [radius, width] = [radius, RIM].map(|length| self.points(length));
        writeln!(
            self.out,
            r"\filldraw[fill=tour{fill:?}, draw=tour{rim:?}, line width={width}pt] {centre} circle[radius={radius}pt];"
        )
    }

    fn text(&mut self, centre: Point, height: f64, ink: Ink, text: &str) -> Result<()> {
        let centre = self.at(centre);
        // The font has 10 points.
        let scale = self.points(height / 10.0);
        let text = escape(text, &mut self.foreign);
        self.words += TEXT;
        writeln!(
            self.out,
            r"\node[text=tour{ink:?}, scale={scale}, inner sep=0, font=\fontsize{{10}}{{10}}\sffamily] at {centre} {{{text}}};"
        )
    }

    fn end(&mut self) -> Result<()> {
        if self.words > MEMORY {
            let why = "this picture is likely to exceed the memory of pdflatex; use lualatex, or \
                       write `format=svg` and convert that";
            self.notes.push(why.into());
        }
        if let Some(c) = self.foreign {
            self.notes.push(format!(
                "pdflatex cannot set {c:?} and shows its number; use lualatex or xelatex with a \
                 font that has it, or show the move `numbers`"
            ));
        }
        writeln!(self.out, r"\end{{tikzpicture}}")
    }
}
