//! CSV and Markdown: a row for each n, and a column for each sequence.
//!
//! Every cell is a number or a heading of ours, such as `3xn`, so nothing needs quoting.

use std::io::{Result, Write};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sheet {
    Csv,
    Markdown,
}

impl Sheet {
    /// Writes a whole table, the header first, with Markdown's columns lined up.
    pub fn write(self, out: &mut dyn Write, rows: &[Vec<String>]) -> Result<()> {
        let Some((header, body)) = rows.split_first() else { return Ok(()) };
        let widest = |column: usize| rows.iter().map(|row| row[column].len()).fold(2, usize::max);
        let widths: Vec<_> = (0..header.len()).map(widest).collect();
        self.padded_row(out, header, &widths)?;
        if self == Self::Markdown {
            let rules: Vec<_> = widths.iter().map(|width| "-".repeat(width - 1) + ":").collect();
            self.padded_row(out, &rules, &widths)?;
        }
        body.iter().try_for_each(|row| self.padded_row(out, row, &widths))
    }

    /// Adds a row to a table that is already written.
    pub fn row(self, out: &mut dyn Write, cells: &[String]) -> Result<()> {
        self.padded_row(out, cells, &vec![0; cells.len()])
    }

    fn padded_row(self, out: &mut dyn Write, cells: &[String], widths: &[usize]) -> Result<()> {
        let line = match self {
            Self::Csv => cells.join(",") + "\n",
            Self::Markdown => {
                let pad = |(cell, width): (&String, &usize)| {
                    " ".repeat(width.saturating_sub(cell.len())) + cell
                };
                format!(
                    "| {} |\n",
                    cells.iter().zip(widths).map(pad).collect::<Vec<_>>().join(" | ")
                )
            }
        };
        out.write_all(line.as_bytes())?;
        out.flush()
    }
}
