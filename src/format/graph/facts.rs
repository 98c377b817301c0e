//! What `info` says about a graph, as lines of text or as JSON.

use crate::graph::profile::Profile;
use crate::tour::existence::Verdict;
use crate::tour::laceable::Lacing;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{Result, Write};

/// How the facts are written.
#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(crate) enum Format {
    #[default]
    Text,
    Json,
}

pub(crate) struct Facts {
    /// The board's name, if the vertices are cells.
    pub board: Option<String>,
    pub profile: Profile,
    pub closed: Verdict,
    pub open: Verdict,
    pub lacing: Option<Lacing>,
}

impl Facts {
    /// Writes them after those of `earlier` other graphs.
    pub fn write(&self, format: Format, earlier: usize, out: &mut dyn Write) -> Result<()> {
        match format {
            Format::Text if earlier > 0 => writeln!(out).and_then(|()| self.text(out)),
            Format::Text => self.text(out),
            Format::Json => writeln!(out, "{}", self.json()),
        }
    }

    /// The words for one vertex and for several.
    fn nouns(&self) -> (&'static str, &'static str) {
        if self.board.is_some() { ("cell", "cells") } else { ("vertex", "vertices") }
    }

    fn text(&self, out: &mut dyn Write) -> Result<()> {
        let (profile, (one, many)) = (&self.profile, self.nouns());
        let vertices = |count: u128| format!("{count} {}", if count == 1 { one } else { many });
        let degrees = profile
            .degrees
            .iter()
            .map(|(degree, &count)| format!("{degree} ({})", vertices(count)));
        let sizes = profile
            .components
            .iter()
            .rev()
            .map(|(&size, count)| format!("{count} of {}", vertices(size)));
        if let Some(board) = &self.board {
            writeln!(out, "board: {board}")?;
        }
        writeln!(out, "{many}: {}", profile.vertices())?;
        writeln!(out, "edges: {}", profile.edges())?;
        writeln!(out, "degrees: {}", degrees.collect::<Vec<_>>().join(", "))?;
        match profile.components.values().sum() {
            1_u128 => writeln!(out, "components: 1")?,
            count => {
                writeln!(out, "components: {count} ({})", sizes.collect::<Vec<_>>().join(", "))?
            }
        }
        match profile.girth {
            Some(girth) => writeln!(out, "girth: {girth}")?,
            None => writeln!(out, "girth: none (there is no cycle)")?,
        }
        writeln!(
            out,
            "bipartite: {}",
            if profile.bipartite { "yes (and so perfect)" } else { "no" }
        )?;
        for (kind, Verdict { exists, why }) in [("closed", &self.closed), ("open", &self.open)] {
            writeln!(out, "{kind} tour: {} ({why})", word(*exists))?;
        }
        match &self.lacing {
            Some(lacing) => {
                writeln!(out, "laceable: {} ({})", word(lacing.answer()), grounds(lacing))
            }
            None => Ok(()),
        }
    }

    fn json(&self) -> Value {
        let profile = &self.profile;
        let mut object = self.board.as_ref().map_or(json!({}), |board| json!({ "board": board }));
        object[self.nouns().1] = count(profile.vertices());
        object["edges"] = count(profile.edges());
        object["degrees"] = tally(&profile.degrees);
        object["components"] = count(profile.components.values().sum::<u128>());
        object["component_sizes"] = tally(&profile.components);
        object["girth"] = json!(profile.girth);
        object["bipartite"] = json!(profile.bipartite);
        for (key, verdict) in [("closed_tour", &self.closed), ("open_tour", &self.open)] {
            object[key] = json!(verdict.exists);
            object[format!("{key}_reason")] = json!(verdict.why);
        }
        if let Some(lacing) = &self.lacing {
            object["laceable"] = json!(lacing.answer());
            object["pairs"] = count(lacing.pairs);
            object["failing_pairs"] = count(lacing.failing);
            object["undecided_pairs"] = count(lacing.undecided);
            object["failing_pair"] = json!(lacing.witness);
        }
        object
    }
}

fn word(answer: Option<bool>) -> &'static str {
    answer.map_or("unknown", |yes| if yes { "yes" } else { "no" })
}

fn grounds(Lacing { pairs, failing, undecided, witness }: &Lacing) -> String {
    let shown = |name: &String| name.replace(char::is_control, "\u{FFFD}");
    let settled = match witness.as_ref().map(|pair| pair.each_ref().map(shown)) {
        Some([a, b]) => format!(
            "no tour joins {a} and {b}; {failing} of the {pairs} pairs of opposite colour fail"
        ),
        None => {
            format!("a tour joins {} of the {pairs} pairs of opposite colour", pairs - undecided)
        }
    };
    if *undecided > 0 { format!("{settled}, with {undecided} undecided") } else { settled }
}

/// A count is a string, so that no reader rounds it.
fn count(number: impl Display) -> Value {
    number.to_string().into()
}

fn tally(counts: &BTreeMap<impl Display, u128>) -> Value {
    counts
        .iter()
        .map(|(key, number)| (key.to_string(), count(number)))
        .collect::<Map<_, _>>()
        .into()
}
