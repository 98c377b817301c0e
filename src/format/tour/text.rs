//! Tours as text: a grid of move numbers, a line of moves, or JSON.

use crate::tour::{Site, Tour};
use crate::{Board, Cell};
use std::io::{Result, Write};

/// Appends a number, padded on the left to `width`. A large grid spends its time here.
fn push_number(text: &mut Vec<u8>, mut number: usize, width: usize) {
    let mut digits = [b' '; 20];
    let mut at = digits.len();
    loop {
        at -= 1;
        digits[at] = b'0' + (number % 10) as u8;
        number /= 10;
        if number == 0 {
            break;
        }
    }
    text.extend_from_slice(&digits[at.min(digits.len() - width)..]);
}

/// Passes on what has gathered once it is worth a call, so that no line is held whole.
fn drain(out: &mut dyn Write, text: &mut Vec<u8>) -> Result<()> {
    if text.len() >= 1 << 16 {
        out.write_all(text)?;
        text.clear();
    }
    Ok(())
}

/// Each cell's move number from 1, with `#` for a hole and `.` for a cell that is not visited.
pub(super) fn grid(out: &mut dyn Write, tour: &Tour, board: &Board) -> Result<()> {
    let (numbers, width) = (tour.numbers(), tour.sites().len().to_string().len());
    let mut text = Vec::new();
    for row in 0..board.rows() {
        for cell in (0..board.cols()).map(|col| Cell { row, col }) {
            match numbers[tour.ground().site(cell) as usize] {
                0 => write!(text, "{:>width$}", if board.contains(cell) { '.' } else { '#' })?,
                number => push_number(&mut text, number as usize, width),
            }
            text.push(if cell.col + 1 < board.cols() { b' ' } else { b'\n' });
            drain(out, &mut text)?;
        }
    }
    out.write_all(&text)
}

/// One line: `1,1 2,3 ...`, or the names of the vertices, quoted if they hold a space.
pub(super) fn moves(out: &mut dyn Write, tour: &Tour) -> Result<()> {
    let ground = tour.ground();
    join(out, tour, " ", |text, site| match ground.board() {
        Some(_) => push_cell(text, ground.cell(site), ","),
        None => {
            let name = ground.name(site);
            let plain = !name.is_empty() && !name.contains(|c: char| c.is_whitespace() || c == '"');
            text.extend(if plain { name } else { quoted(name) }.bytes());
        }
    })?;
    writeln!(out)
}

/// One line: `{"closed": true, "rows": 6, "cols": 6, "cells": [[1, 1], ...]}`.
pub(super) fn json(
    out: &mut dyn Write,
    tour: &Tour,
    more_keys: &[(&str, serde_json::Value)],
) -> Result<()> {
    let ground = tour.ground();
    write!(out, "{{\"closed\": {}, ", tour.is_closed())?;
    for (key, value) in more_keys {
        write!(out, "\"{key}\": {value}, ")?;
    }
    if let Some(board) = ground.board() {
        write!(out, "\"rows\": {}, \"cols\": {}, \"cells\": [", board.rows(), board.cols())?;
        join(out, tour, ", ", |text, site| {
            text.push(b'[');
            push_cell(text, ground.cell(site), ", ");
            text.push(b']');
        })?;
    } else {
        write!(out, "\"vertices\": [")?;
        join(out, tour, ", ", |text, site| text.extend(quoted(ground.name(site)).bytes()))?;
    }
    writeln!(out, "]}}")
}

fn quoted(name: String) -> String {
    serde_json::Value::String(name).to_string()
}

fn push_cell(text: &mut Vec<u8>, cell: Cell, comma: &str) {
    push_number(text, cell.row + 1, 0);
    text.extend_from_slice(comma.as_bytes());
    push_number(text, cell.col + 1, 0);
}

fn join(
    out: &mut dyn Write,
    tour: &Tour,
    separator: &str,
    push: impl Fn(&mut Vec<u8>, Site),
) -> Result<()> {
    let mut text = Vec::with_capacity(1024);
    for (at, &site) in tour.sites().iter().enumerate() {
        if at > 0 {
            text.extend_from_slice(separator.as_bytes());
        }
        push(&mut text, site);
        drain(out, &mut text)?;
    }
    out.write_all(&text)
}
