//! What our own writers say about their terms, read back: `directed open tours on 3 x 2n (king),
//! modulo 7` above a b-file, `3x2n` above a column, and the same words in JSON.
//!
//! Words count only if they are just what we would write for the thing that they seem to name, so
//! somebody else's comment cannot change what is checked.

use super::snippet::{Snippet, lines};
use crate::board::variant;
use crate::count::ends::End;
use crate::sequence::Terms;
use crate::sequence::description::Description;
use crate::sequence::notation::named;
use crate::sequence::oeis::{Catalogue, a_number};
use crate::{
    Board, Error, Family, Modulus, Piece, Place, Question, Region, Result, Symmetry, Wrap,
};
use num_traits::Signed;

/// Takes what the comments say about a file of one sequence, and holds any terms to their modulus.
pub(super) fn apply(text: &str, catalogue: &Catalogue, terms: &mut Terms) -> Result<()> {
    let mut headings = lines(text).filter_map(|line| {
        let comment = line.text.trim_start_matches([' ', '\t', '"']).strip_prefix('#')?;
        // A spreadsheet quotes the line and pads it with empty cells.
        let words = comment.trim_end_matches([' ', '\t', '"', ',', ';']).split_whitespace();
        let words = words.collect::<Vec<_>>().join(" ");
        Some((line, heading(&words, catalogue)?, words))
    });
    if let Some((first, heading, words)) = headings.next()
        && let [list] = &mut terms.lists[..]
    {
        if let Some((other, ..)) = headings.find(|(.., others)| *others != words) {
            return Err(another_table(other, first.line));
        }
        list.stated = heading.stated.or(&list.stated);
        terms.entry = terms.entry.take().or(heading.entry);
        terms.modulus = terms.modulus.or(heading.modulus);
    }
    let Some(modulus) = terms.modulus.map(Modulus::get) else { return Ok(()) };
    let mut all = terms.lists.iter().flat_map(|list| &list.terms);
    match all.find(|term| term.value.is_negative() || term.value >= modulus.into()) {
        Some(term) => Err(Error::Invalid(format!(
            "line {}: the file says that it is modulo {modulus}, but this term is not reduced; \
             correct the term, or remove the modulus from the file",
            term.line.unwrap_or_default()
        ))),
        None => Ok(()),
    }
}

/// Refuses a file in which two tables have run together.
pub(super) fn another_table(at: Snippet, first_line: usize) -> Error {
    at.stop(format_args!("counts something other than line {first_line}; give one table at a time"))
}

pub(super) struct Heading {
    pub stated: Description,
    entry: Option<String>,
    modulus: Option<Modulus>,
}

/// Reads a whole heading, of `table` or of `oeis`.
pub(super) fn heading(text: &str, catalogue: &Catalogue) -> Option<Heading> {
    let (text, modulus) = match text.rsplit_once(", modulo ") {
        Some((text, number)) => (text, Some(modulus(number)?)),
        None => (text, None),
    };
    // The words after an entry that is not in the catalogue may still be those of a table.
    let (id, text) =
        text.split_once(": ").filter(|(id, _)| a_number(id).is_ok()).unwrap_or(("", text));
    if let Some(entry) = catalogue.lookup(id).ok().filter(|entry| entry.what() == text) {
        let stated = Description::of_entry(&entry.definition);
        return Some(Heading { stated, entry: Some(entry.id.clone()), modulus });
    }
    let (counted, name) = text.split_once(" on ")?;
    let stated = Description { question: Some(question(counted)?), ..boards(name)? };
    Some(Heading { stated, entry: None, modulus })
}

/// Reads the name of a family, or that of a product or a lattice which the name does not define.
pub(super) fn boards(name: &str) -> Option<Description> {
    if let Some(family) = family(name) {
        return Some(Description {
            question: None,
            ..Description::of(&family, &Question::default())
        });
    }
    let (before, rest) = name.split_once('_')?;
    let (step, after) = rest.split_once("n (")?;
    let is_ours = match before {
        "G x P" => after.starts_with("G has "),
        "L" => after.starts_with("a lattice with "),
        _ => false,
    };
    let step = if step.is_empty() { 1 } else { step.parse().ok()? };
    let title = Some(format!("{before}_n ({after}"));
    is_ours.then(|| Description { title, step: Some(step), ..Description::default() })
}

/// Reads the title of one count on a full rectangle, such as `undirected open tours on 9x9`.
pub(in crate::format) fn single(title: &str) -> Option<(Board, Question)> {
    let (counted, name) = title.split_once(" on ")?;
    let (piece, wrap) = moves(name)?;
    let board = name.split(" (").next()?.parse::<Board>().ok()?.with_piece(piece).with_wrap(wrap);
    (board.to_string() == name).then_some((board, question(counted)?))
}

pub(super) fn modulus(text: &str) -> Option<Modulus> {
    Modulus::new(text.parse().ok()?).ok()
}

/// Reads the heading of a column, such as `3xn` or `3x2n`, which is silent on piece and question.
pub(super) fn column(text: &str) -> Option<Description> {
    let family = text.parse::<Family>().ok().filter(|_| text.contains(['x', 'X', '×']))?;
    (family.rows().is_some() || family.is_squares()).then(|| Description::of_boards(&family))
}

/// Reads a family as it prints, such as `3 x 2n` or `n x n (king, wrap rows)`.
pub(super) fn family(text: &str) -> Option<Family> {
    let (piece, wrap) = moves(text).unwrap_or((Piece::knight(), Wrap::None));
    let boards = text.strip_suffix(&variant(&piece, wrap))?;
    let notation = match boards.split(' ').collect::<Vec<_>>()[..] {
        [.., "by", "rows"] => "triangle-by-rows".into(),
        [.., "by", last] => last.into(),
        ["the", "first", cells, "cells", "of", rows, "rows"] => format!("ragged:{rows},{cells}"),
        ["the", "triangle", "of", "side", side] => format!("triangle:{side}"),
        ["the", "square", "sums", "of", "1", "to", last] => format!("square-sum:{last}"),
        ["the", cube] => format!("hypercube:{}", cube.strip_suffix("-cube")?),
        _ => boards.into(),
    };
    let family = notation.parse::<Family>().ok()?.with_piece(piece).with_wrap(wrap);
    (family.to_string() == text).then_some(family)
}

/// Reads the piece and the wrap from the name of a board or family.
pub(super) fn moves(name: &str) -> Option<(Piece, Wrap)> {
    let Some((_, words)) = name.rsplit_once(" (") else {
        return Some((Piece::knight(), Wrap::None));
    };
    let words = words.strip_suffix(')')?;
    let (piece, wrap) = words.split_once(", wrap ").unwrap_or((words, "none"));
    let piece: Piece = piece.trim_start_matches("piece ").parse().ok()?;
    let wrap = named(Wrap::JOINED, wrap).unwrap_or_default();
    name.ends_with(&variant(&piece, wrap)).then_some((piece, wrap))
}

/// Reads a question as it prints.
pub(super) fn question(text: &str) -> Option<Question> {
    let word_after = |lead| text.split_once(lead).and_then(|(_, rest)| rest.split(' ').next());
    let place = |text: &str| {
        let (cell, remark) = text.split_once(' ').unwrap_or((text, ""));
        match cell.parse().ok()? {
            Place::Cell(cell) if remark.starts_with('(') => Some(Place::Square(cell)),
            place => Some(place),
        }
    };
    let region =
        |text: &str| Region::line(text.split(' ').next()?).or(place(text).map(Region::Place));
    let end_after = |lead| {
        let names = text.split_once(lead)?.1.split(" to ").next()?;
        names.split(" or ").map(region).collect::<Option<_>>().map(End::among)
    };
    let moves_after = |lead| -> Option<_> {
        let ends = text.split(lead).skip(1).map(|rest| rest.split_once(':'));
        ends.map(|ends| Some([place(ends?.0)?, place(ends?.1)?])).collect()
    };
    let kind = match word_after("directed ")? {
        "closed" => Question::closed(),
        "open" => Question::open(),
        "cycle" => Question::covers(),
        _ => match (word_after("simple ")?, word_after(" of length "), word_after("paths of ")) {
            (_, Some(length), _) => Question::cycles_of_length(length.parse().ok()?),
            (.., Some(length)) => Question::paths_of_length(length.parse().ok()?),
            ("paths", ..) => Question::paths(),
            _ => Question::cycles(),
        },
    };
    let question = Question {
        directed: !text.contains("undirected"),
        distinct: text.starts_with("symmetry classes"),
        start: end_after(" from ").unwrap_or_default(),
        end: end_after(" to ").unwrap_or_default(),
        symmetry: word_after(" with ").and_then(|name| named(Symmetry::ALL, name)),
        with: moves_after(" using ")?,
        without: moves_after(" avoiding ")?,
        ..kind
    };
    (question.to_string() == text).then_some(question)
}
