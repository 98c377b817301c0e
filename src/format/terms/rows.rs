//! Splits lines into cells, and tells a b-file, a data line and a table apart.

use super::number::{index, is_digits, looks_numeric, spelling};
use super::{Text, Wanted};

/// What stands between the cells of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Separator {
    Char(char),
    Spaces,
    /// Each line is one cell.
    None,
}

/// A line and its cells, trimmed and unquoted.
pub(super) struct Row<'a> {
    pub source: Text<'a>,
    pub cells: Vec<String>,
}

impl Row<'_> {
    /// The cell in a column; empty if the row is shorter.
    pub fn cell(&self, column: usize) -> Text<'_> {
        Text { line: self.source.line, text: self.cells.get(column).map_or("", String::as_str) }
    }

    /// The cells that are not empty.
    pub fn filled(&self) -> impl Iterator<Item = Text<'_>> {
        (0..self.cells.len()).map(|column| self.cell(column)).filter(|cell| !cell.text.is_empty())
    }
}

/// The rows of a file, without those that are empty or only a rule.
pub(super) struct Rows<'a> {
    pub separator: Separator,
    pub rows: Vec<Row<'a>>,
}

pub(super) enum Layout {
    BFile,
    DataLine,
    Sheet,
}

/// Whether a line is a title or a header. A number, even a mistyped one, has few letters.
pub(super) fn is_prose(text: &str) -> bool {
    let mut words = text.split(|c: char| c.is_whitespace() || ",;|&".contains(c));
    let first = words.find(|word| !word.is_empty()).unwrap_or("");
    !looks_numeric(first)
        || text.chars().filter(|c| c.is_alphabetic() && !"eE".contains(*c)).count() > 1
}

pub(super) fn split<'a>(lines: &[Text<'a>]) -> Rows<'a> {
    let separator = separator(lines);
    let rows = lines.iter().map(|&source| Row { source, cells: cells(source.text, separator) });
    let has_content =
        |row: &Row| row.filled().any(|cell| cell.text.contains(|c| !"-:=+".contains(c)));
    Rows { separator, rows: rows.filter(has_content).collect() }
}

/// The separator that most rows of data have. A title may have any.
fn separator(lines: &[Text]) -> Separator {
    let texts = || lines.iter().map(|line| line.text);
    let mut data: Vec<&str> = texts().filter(|text| !is_prose(text)).collect();
    if data.len() * 2 < lines.len() {
        // There may be a column of text.
        data = texts().filter(|text| text.contains(|c: char| c.is_ascii_digit())).collect();
    }
    // The lines 176, 1,536 and 1,448,416 are three terms.
    let is_one_number = |text: &&str| !text.contains('\t') && spelling(text).is_some();
    if data.iter().all(is_one_number) && data.iter().any(|text| is_digits(text.trim())) {
        return Separator::None;
    }
    let separates = |text: &str, mark: char| {
        // In "7 1,536" the comma marks thousands.
        let words = text.trim_start().split_once(' ');
        let is_spaced =
            words.is_some_and(|(n, rest)| n.parse::<i64>().is_ok() && looks_numeric(rest));
        text.split('"').step_by(2).any(|unquoted| unquoted.contains(mark))
            && !(mark == ',' && is_spaced)
    };
    let is_common = |&mark: &char| {
        let lines_with = data.iter().filter(|text| separates(text, mark)).count();
        lines_with > 0 && 2 * lines_with >= data.len()
    };
    ['\t', ';', '|', '&', ',']
        .into_iter()
        .find(is_common)
        .map_or(Separator::Spaces, Separator::Char)
}

fn cells(text: &str, separator: Separator) -> Vec<String> {
    let mut is_quoted = false;
    let ends_cell = |c: char| {
        is_quoted ^= c == '"';
        match separator {
            Separator::Char(mark) => !is_quoted && c == mark,
            Separator::Spaces => !is_quoted && c.is_ascii_whitespace(),
            Separator::None => false,
        }
    };
    let cells =
        text.split(ends_cell).filter(|cell| separator != Separator::Spaces || !cell.is_empty());
    let markup: &[(&str, &str)] = match separator {
        Separator::Char('&') => {
            &[("\\\\", ""), ("\\hline", ""), ("\\,", " "), ("{,}", ","), ("$", "")]
        }
        Separator::Char('|') => &[("*", ""), ("`", "")],
        _ => &[],
    };
    let clean = |cell: &str| {
        let bare =
            markup.iter().fold(cell.replace('"', ""), |cell, (from, to)| cell.replace(from, to));
        bare.trim().to_owned()
    };
    cells.map(clean).collect()
}

impl Rows<'_> {
    /// How many rows come before the first that is plainly numbers.
    pub fn titles(&self) -> usize {
        self.rows.iter().take_while(|row| is_prose(row.source.text)).count()
    }

    pub fn layout(&self, wanted: &Wanted) -> Layout {
        let (titles, body) = self.rows.split_at(self.titles());
        let most = |count: usize| 2 * count >= body.len();
        if body.is_empty() || wanted.column.is_some() || wanted.is_grid() {
            return Layout::Sheet;
        }
        if body.iter().all(|row| row.filled().count() == 1) {
            return Layout::Sheet;
        }
        let width = body[0].cells.len();
        let has_header = titles.last().is_some_and(|header| header.cells.len() == width);
        let pairs = body.iter().filter(|row| row.cells.len() == 2).count();
        let firsts: Vec<_> = body.iter().map(|row| index(row.filled().next()?).ok()).collect();
        let steps = firsts.windows(2).filter_map(|pair| Some(pair[1]? - pair[0]?));
        let counted_steps = steps.filter(|step| (1..=2).contains(&step.abs())).count();
        let is_numbered = body.len() > 1 && most(counted_steps + 1) && counted_steps > 0;
        let has_two_words = |row: &Row| row.source.text.split_ascii_whitespace().count() == 2;
        match self.separator {
            Separator::Spaces if has_header && width > 2 && is_numbered => Layout::Sheet,
            Separator::Spaces if most(pairs) || is_numbered => Layout::BFile,
            Separator::Char('\t') if titles.is_empty() && body.iter().all(has_two_words) => {
                Layout::BFile
            }
            Separator::Spaces => Layout::DataLine,
            _ if has_header || is_numbered || body.len() > 1 && most(pairs) => Layout::Sheet,
            _ => Layout::DataLine,
        }
    }
}
