//! Lines of numbers: a grid of move numbers, or a list of `ROW,COL` pairs.

use super::lines::{Body, tokens};
use super::{Note, Written, refuse_several};
use crate::tour::Fault;
use crate::{Board, Cell, Error, Result};
use std::collections::HashSet;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Entry {
    Move(u32),
    Hole,
    Unvisited,
}

/// `12`, or `12.0` and `1.2e+01` as numerical programs write it.
pub(super) fn number(token: &str) -> Option<u32> {
    token.parse().ok().or_else(|| {
        let value: f64 = token.parse().ok()?;
        // "1.000" may be a thousand.
        (f64::from(value as u32) == value && !token.ends_with(".000")).then_some(value as u32)
    })
}

pub(super) fn entry(token: &str) -> Option<Entry> {
    match token {
        "#" => Some(Entry::Hole),
        "." => Some(Entry::Unvisited),
        _ => number(token).map(Entry::Move),
    }
}

/// The cells, if the numbers are pairs of a row and a column. In a grid no number is repeated.
pub(super) fn pairs(body: &Body, note: Note) -> Result<Option<Vec<[u32; 2]>>> {
    let is_pair = |word: &str| tokens(word).count() == 2;
    let in_pairs = |line: &str| {
        let mut bracketed = line.split([')', ']']).filter(|part| tokens(part).next().is_some());
        line.split_whitespace().all(is_pair) || bracketed.all(is_pair)
    };
    if !body.lines().all(|(_, line)| in_pairs(line.trim())) {
        return Ok(None);
    }
    let numbers = body.lines().flat_map(|(_, line)| tokens(line)).map(number);
    let Some(numbers) = numbers.collect::<Option<Vec<u32>>>() else { return Ok(None) };
    let mut seen = HashSet::new();
    if numbers.iter().all(|number| seen.insert(number)) {
        return Ok(None);
    }
    let origin = u32::from(!numbers.contains(&0));
    if origin == 0 {
        note("there is a 0, so rows and columns are taken to count from 0".into());
    }
    let cells: Vec<[u32; 2]> =
        numbers.chunks_exact(2).map(|pair| [pair[0] - origin, pair[1] - origin]).collect();
    refuse_several(&cells, body.lines().count())?;
    Ok(Some(cells))
}

pub(super) fn read(body: &Body, note: Note) -> Result<Written> {
    let mut rows: Vec<(usize, Vec<Entry>)> = body
        .lines()
        .map(|(number, line)| (number, tokens(line).filter_map(entry).collect()))
        .collect();
    if matches!(&rows[..], [(_, year), (_, row), ..] if year.len() == 1 && row.len() > 2) {
        note(format!("line {} is taken for a title", rows.remove(0).0));
    }
    let (first_line, width) = (rows[0].0, rows[0].1.len());
    if let Some((line, row)) = rows.iter().find(|(_, row)| row.len() != width) {
        return Err(Error::Invalid(format!(
            "line {line} has {} entries and line {first_line} has {width}; \
             give every row in full, with # for a hole",
            row.len()
        )));
    }
    let mut rows: Vec<Vec<Entry>> = rows.into_iter().map(|(_, row)| row).collect();
    if has_rank_labels(&rows) {
        note("the first column is taken for the numbers of the rows".into());
        rows.iter_mut().for_each(|row| _ = row.remove(0));
    }
    let entries = || {
        let rows = rows.iter().enumerate();
        rows.flat_map(|(i, row)| {
            row.iter().enumerate().map(move |(j, &entry)| (Cell::new(i, j), entry))
        })
    };
    let holes = entries().filter(|&(_, entry)| entry == Entry::Hole).map(|(cell, _)| cell);
    let board = Board::new(rows.len(), rows[0].len())?.with_holes(holes)?;
    let origin = u32::from(entries().all(|(_, entry)| entry != Entry::Move(0)));
    if origin == 0 {
        note("the moves are numbered from 0; what follows numbers them from 1".into());
    }
    let moves = || {
        entries().filter_map(|(cell, entry)| {
            if let Entry::Move(number) = entry { Some((cell, number)) } else { None }
        })
    };
    let cells = in_order(moves(), moves().count(), origin);
    Ok(Written { board: Some(board), cells, ..Written::cells(Vec::new()) })
}

/// Whether the first column counts the rows, up or down, and the rest needs none of its numbers.
fn has_rank_labels(rows: &[Vec<Entry>]) -> bool {
    let (height, width) = (rows.len() as u32, rows[0].len() as u32);
    let labels = || rows.iter().map(|row| row[0]);
    let counts = labels().eq((1..=height).map(Entry::Move))
        || labels().eq((1..=height).rev().map(Entry::Move));
    counts
        && height > 1
        && width > 1
        && rows.iter().flatten().filter(|&&entry| entry == Entry::Move(1)).count() > 1
}

/// The cells by their numbers, which must run from `origin` without a gap or a repeat.
fn in_order(
    moves: impl Iterator<Item = (Cell, u32)>,
    count: usize,
    origin: u32,
) -> Result<Vec<[u32; 2]>, Fault> {
    const NONE: [u32; 2] = [u32::MAX; 2];
    let mut cells = vec![NONE; count];
    let mut misfit = None;
    for (cell, number) in moves {
        match cells.get_mut((number - origin) as usize) {
            Some(slot) if *slot == NONE => *slot = [cell.row as u32, cell.col as u32],
            Some(&mut [row, col]) => {
                let other = Cell::new(row as usize, col as usize);
                misfit.get_or_insert(format!(
                    "the number {number} is repeated, at {other} and {cell}"
                ));
            }
            None => {
                _ = misfit.get_or_insert(format!(
                    "the number {number} at {cell} is too large for {count} moves"
                ))
            }
        }
    }
    match misfit.zip(cells.iter().position(|&cell| cell == NONE)) {
        Some((misfit, missing)) => {
            Err(Fault(format!("{misfit}, and {} is missing", missing + origin as usize)))
        }
        None => Ok(cells),
    }
}
