//! Edge lists, as networkx, igraph and spreadsheets write them: two labels on each row.
//!
//! Most of the work is to recognise what only looks like an edge, such as a header or a row of
//! totals. Read as an edge, it would give the count of another graph.

use super::columns::{EdgeColumns, NAME_THEM};
use super::draft::{Direction, Draft, Reading};
use super::labelled::Labelled;
use super::name::GraphFormat;
use super::printed::{TWO_WAY, is_attributes};
use crate::base::units::counted;
use crate::format::input::number::{is_number, natural};
use crate::format::input::{Header, Sheet, SheetRow, Vocabulary};
use crate::{Error, Graph, Result};
use hashbrown::HashSet;

const ADD_HEADER: &str = "put the header \"node1 node2\" above the edges";

/// How many fields a row has before the `{attributes}` that networkx may add.
fn width(row: SheetRow) -> usize {
    let len = row.len();
    len - usize::from(len > 2 && is_attributes(row.field(len - 1)))
}

/// Drops a title or a footer: a row that is not shaped like an edge, has few of the others' labels, and
/// cannot be a label itself.
pub(super) fn trim(
    sheet: &mut Sheet,
    header: Option<(&Header, &EdgeColumns)>,
    reading: &mut Reading,
) {
    let Some(usual_width) = sheet.rows().nth(sheet.len() / 2).map(width) else { return };
    let ends = |row| {
        header.map_or([0, 1], |(_, columns)| columns.ends).map(|end| SheetRow::field(row, end))
    };
    let has_shape = |row| match header {
        Some((header, _)) => !ends(row).contains(&"") && width(row) <= header.names.len(),
        None => width(row) == usual_width,
    };
    // The first may still be a header.
    let labels = || sheet.rows().filter(|&row| has_shape(row)).skip(1).flat_map(ends);
    let takes_any_row = reading.format == Some(GraphFormat::Adjacency);
    let is_aside = |index: usize| {
        let row = sheet.row(index);
        let others = sheet.rows().filter(|other| other.source.line != row.source.line);
        let prose = || Vocabulary::of(others.flat_map(SheetRow::fields)).prose(row.source.text);
        let is_no_label = |words: usize| {
            labels().next().is_some() && labels().all(|label| label.is_empty() || is_number(label))
                || header.is_some() && ends(row) == ["", ""]
                || !takes_any_row
                    && words > 1
                    && labels().all(|label| label.split(' ').count() < words)
        };
        !has_shape(row) && prose().is_some_and(is_no_label)
    };
    let body = sheet.body(&is_aside, &mut reading.notes);
    sheet.keep(body);
}

/// The first row, if it is the only one that is not numeric, or has neither a weight nor a vertex.
pub(super) fn other_header<'t>(
    sheet: &Sheet<'t>,
    reading: &mut Reading,
) -> Result<Option<Header<'t>>> {
    let top = sheet.row(0);
    let is_numeric = |row: SheetRow| row.fields().take(width(row)).all(is_number);
    let mut below = sheet.rows().skip(1);
    let is_weighted_edge = |row: SheetRow| {
        is_number(row.field(2)) && !top.fields().any(|name| row.fields().any(|field| field == name))
    };
    let names_weights =
        top.len() == 3 && !is_number(top.field(2)) && below.clone().all(is_weighted_edge);
    if sheet.len() < 2
        || top.len() < 2
        || is_numeric(top)
        || !names_weights && !below.all(is_numeric)
    {
        return Ok(None);
    }
    if top.fields().take(2).any(is_number) {
        return Err(top.fault(format_args!("header or edge? Delete the row, or {ADD_HEADER}")));
    }
    let what = if reading.is_digraph {
        "arcs from the first column to the second"
    } else {
        "edges with no direction"
    };
    reading.guess(format!("{} taken for a header, and the rows for {what}", top.source));
    Ok(Some(sheet.header_at(0)))
}

pub(super) fn read(
    sheet: &Sheet,
    header: Option<&Header>,
    columns: EdgeColumns,
    reading: &mut Reading,
) -> Result<Graph> {
    let Some(top) = sheet.rows().next() else {
        return Err(Error::Invalid("there is a header but no edge".into()));
    };
    let mut labelled = Labelled::new(Draft::new(direction(sheet, columns.direction, reading)?));
    for row in sheet.rows() {
        match header {
            _ if row.len() < 2 => {
                return Err(row.fault("a row has one field, but an edge is two labels"));
            }
            Some(header) if width(row) > header.names.len() => {
                return Err(row.fault("a row has more fields than the header"));
            }
            Some(_) => {}
            None => check_row(row, width(top))?,
        }
        labelled.add(row.label(columns.ends[0])?, row.label(columns.ends[1])?)?;
    }
    if header.is_none() && sheet.is_of_lines() {
        check_first_row(top, &labelled)?;
    }
    if reading.format.is_none() && sheet.is_of_lines() {
        check_last_row(sheet.row(sheet.len() - 1), &labelled, reading)?;
        if let Some(index) = sheet.second_paragraph() {
            labelled.refuse_second_graph(sheet.row(index), index)?;
        }
    }
    let weights = "the third column is no part of the graph, and is taken for weights";
    match header.map(|header| header.names.len() - 2) {
        Some(others @ 1..) => {
            reading.remark(format!("{} ignored", counted(others, "other column")))
        }
        // Whole numbers could be vertices.
        None if sheet.rows().all(|row| natural(row.field(2)).is_some()) => reading.guess(weights),
        None if width(top) > 2 => reading.remark(weights),
        _ => {}
    }
    labelled.finish(reading)
}

/// What the user or Gephi's column of types says of the direction, or else what the header does.
fn direction(sheet: &Sheet, by_header: Direction, reading: &Reading) -> Result<Direction> {
    let is_undirected =
        |row: &SheetRow| row.fields().skip(2).any(|field| field.eq_ignore_ascii_case("undirected"));
    if let Some(row) = sheet.rows().filter(|_| reading.is_digraph).find(is_undirected) {
        return Err(row.fault(TWO_WAY));
    }
    let is_named = reading.format == Some(GraphFormat::Edges);
    Ok(if is_named || sheet.rows().all(|row| is_undirected(&row)) {
        Direction::Edges
    } else {
        by_header
    })
}

/// Without a header, a row must be two labels and perhaps a weight, like the first.
fn check_row(row: SheetRow, usual_width: usize) -> Result<()> {
    let is_sign = |field: &str| !field.is_empty() && field.chars().all(|c| "-<>=–→↔".contains(c));
    let or_adjacency = "or for an adjacency list or a matrix give `graph_format=adjacency` or `graph_format=matrix`";
    Err(match width(row) {
        _ if row.field(0).ends_with(':') || row.field(1).starts_with(':') => row.fault(format_args!(
            "only some rows have a colon; give each row one, or if these are edges, {ADD_HEADER}"
        )),
        _ if is_attributes(row.field(1)) && !row.field(0).starts_with('{') => row.fault(
            "attributes follow one label, as in a multiline adjacency list; give one edge on each row",
        ),
        own if own != usual_width => {
            row.fault(format_args!("rows differ in width; give one edge on each, {or_adjacency}"))
        }
        3 if is_sign(row.field(1)) => row.fault("write an edge as two labels with no sign between"),
        3 if !is_number(row.field(2)) => row.fault(
            "the third field is no weight; quote labels that hold spaces, or name the columns \
             node1 and node2",
        ),
        4.. => row.fault(format_args!("{NAME_THEM}, {or_adjacency}")),
        _ => return Ok(()),
    })
}

/// Whether an edge has two ends that no other edge has, though there are others.
pub(super) fn is_stray((u, v): (usize, usize), others: &[(usize, usize)]) -> bool {
    let mut ends = others.iter().flat_map(|&(a, b)| [a, b]);
    !others.is_empty() && ends.all(|end| end != u && end != v)
}

/// Stops if the first row, which was read as an edge, may be something else.
fn check_first_row(row: SheetRow, Labelled { names, draft, .. }: &Labelled) -> Result<()> {
    let [(u, v), ref rest @ ..] = draft.edges[..] else { return Ok(()) };
    let are_within = |range: std::ops::Range<usize>| {
        let mut labels = rest.iter().flat_map(|&(a, b)| [names[a], names[b]]);
        labels.all(|label| natural(label).is_some_and(|number| range.contains(&number)))
    };
    let is_both_ways = || {
        let arcs: HashSet<&(usize, usize)> = rest.iter().collect();
        rest.iter().all(|&(a, b)| arcs.contains(&(b, a)))
    };
    let is_total = |edges: usize| edges == rest.len() || edges == rest.len() / 2 && is_both_ways();
    let has_total = !rest.is_empty() && natural(names[v]).is_some_and(is_total);
    let vertices = natural(names[u]).filter(|_| has_total);
    let doubt = if vertices.is_some_and(|n| are_within(0..n) || are_within(1..n.saturating_add(1)))
    {
        "this is an edge, or the totals of vertices and edges"
    } else if row.fields().eq(["0", "1", "2"])
        && rest.iter().all(|&(a, b)| a != u && b != u)
        && !rest.is_empty()
    {
        "this is an edge, or the names that pandas gives to columns"
    } else if is_stray((u, v), rest) {
        "no other row has either label, so this is a header or a stray edge"
    } else {
        return Ok(());
    };
    Err(row.fault(format_args!("{doubt}; delete the row, or if it is an edge, {ADD_HEADER}")))
}

/// Stops if the last row is a stray edge whose labels are unlike the others, so that it may be a footer.
fn check_last_row(
    row: SheetRow,
    Labelled { names, draft, .. }: &Labelled,
    reading: &mut Reading,
) -> Result<()> {
    let [ref rest @ .., (u, v)] = draft.edges[..] else { return Ok(()) };
    if is_number(names[u]) && is_number(names[v]) || !is_stray((u, v), rest) {
        return Ok(());
    }
    // The vertices are numbered as they came, so the stray ones are the last.
    let (others, own) = names.split_at(u);
    let longest = |labels: &[&str]| labels.iter().map(|label| label.split(' ').count()).max();
    if others.iter().all(|label| is_number(label))
        || longest(own) > longest(others)
        || names[u].ends_with(':')
    {
        return Err(row.fault(
            "no other row has either label, so this is a footer or a stray edge; delete the row, or \
             if it is an edge, give `graph_format=edges`",
        ));
    }
    reading.guess(format!(
        "{} is taken for an edge, though no other row has either label",
        row.source
    ));
    Ok(())
}
