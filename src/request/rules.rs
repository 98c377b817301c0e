//! Which fields of a request go together.

use super::fields::Request;
use super::values::invalid;
use crate::Result;

/// The names of some fields.
type Fields = &'static [&'static str];

/// Those that boards and families share.
pub(super) const BOARDS: Fields = &["board", "product", "strip", "graph_format", "piece", "wrap"];
/// Those that name one board or graph, and no family.
pub(super) const SINGLE: Fields = &["shape", "graph", "digraph", "columns"];
pub(super) const SPAN: Fields = &["square", "step", "from", "to"];
pub(super) const KIND: Fields = &["covers", "cycle_length", "path_length", "open"];
pub(super) const CONDITIONS: Fields =
    &["directed", "distinct", "symmetry", "start", "end", "with", "without"];
pub(super) const STATISTIC: Fields = &["by", "weights", "least", "most"];
pub(super) const ENTRY: Fields = &["oeis", "catalogue"];

/// At most one of each group may be given.
const ALTERNATIVES: &[Fields] = &[
    &["board", "shape", "graph", "product", "strip", "square", "oeis"],
    &["graph", "product", "strip", "piece"],
    &["graph", "product", "strip", "wrap"],
    &["to", "terms"],
    &["least", "most"],
    KIND,
];

/// Each of these has a meaning only beside one of the others.
const NEEDS: &[(&str, Fields)] = &[
    ("least", &["by", "weights"]),
    ("most", &["by", "weights"]),
    ("digraph", &["graph"]),
    ("graph_format", &["graph", "product"]),
    ("columns", &["product", "strip"]),
];

/// A field as a message names it. Both front ends take the board without its name.
fn spelt(field: &str) -> String {
    if field == "board" { "naming a board or its rows".into() } else { format!("`{field}`") }
}

impl Request {
    /// Whether any of these fields is given.
    pub(super) fn has_any(&self, fields: &[&str]) -> bool {
        self.given().iter().any(|field| fields.contains(field))
    }

    /// Refuses fields that clash, and those that are not `useful` for a `purpose` such as "a table".
    pub(super) fn admit(&self, purpose: &str, useful: &[Fields]) -> Result<()> {
        let given = self.given();
        let is_useful = |field| useful.iter().any(|group| group.contains(field));
        if let Some(field) = given.iter().find(|field| !is_useful(field)) {
            return invalid(format!("{} does not go with {purpose}", spelt(field)));
        }
        for group in ALTERNATIVES {
            let mut among = group.iter().filter(|field| given.contains(field));
            if let Some(first) = among.next()
                && let Some(second) = among.next()
            {
                let [first, second] = [first, second].map(|field| spelt(field));
                return invalid(format!("{second} does not go with {first}; drop one of them"));
            }
        }
        for (field, needed) in NEEDS {
            if given.contains(field) && !needed.iter().any(|other| given.contains(other)) {
                let needed = Vec::from_iter(needed.iter().map(|other| spelt(other)));
                return invalid(format!("{} needs {}", spelt(field), needed.join(" or ")));
            }
        }
        Ok(())
    }
}
