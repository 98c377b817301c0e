//! The files of a folder laid out like `data/`, and the references that they make.

use super::{extremes, generating};
use crate::base::excerpt;
use crate::format::{terms, text};
use crate::sequence::definition::{Case, Definition};
use crate::sequence::published::{Reference, StoredValue};
use crate::sequence::{About, Published, notation, oeis};
use crate::{Error, Result};
use num_bigint::BigInt;
use std::collections::BTreeMap;
use std::path::Path;

/// The terms in one file of `oeis/`.
struct ListedTerms {
    source: String,
    terms: BTreeMap<i64, BigInt>,
}

pub(super) struct Files {
    /// The text of each file in `oeis/`, by its name less `.txt`: `A070030` or `A070030.gf`.
    oeis: BTreeMap<String, String>,
    /// The same for the tables in `results/`, whose names say what they count: `closed-7x2n`.
    results: BTreeMap<String, String>,
    literature: String,
    sums: String,
    extremes: String,
}

impl Files {
    pub fn built_in() -> Self {
        let by_name = |files: &[(&str, &str)]| {
            files.iter().map(|&(name, text)| (name.into(), text.into())).collect()
        };
        Self {
            oeis: by_name(include!(concat!(env!("OUT_DIR"), "/oeis.rs"))),
            results: by_name(include!(concat!(env!("OUT_DIR"), "/results.rs"))),
            literature: include_str!("../../../data/literature.txt").into(),
            sums: include_str!("../../../data/sums.txt").into(),
            extremes: include_str!("../../../data/extremes.txt").into(),
        }
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let optional = |name| match folder.join(name) {
            path if path.exists() => text::read(&path, terms::MAX_BYTES),
            _ => Ok(String::new()),
        };
        let mut oeis = BTreeMap::new();
        let terms_folder = folder.join("oeis");
        let unreadable = || Error::io(format!("cannot read {}", terms_folder.display()));
        if terms_folder.exists() {
            for file in terms_folder.read_dir().map_err(unreadable())? {
                let path = file.map_err(unreadable())?.path();
                let name = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".txt"));
                if let Some(name) = name.filter(|name| name.starts_with('A')) {
                    oeis.insert(name.into(), text::read(&path, terms::MAX_BYTES)?);
                }
            }
        }
        let literature = optional("literature.txt")?;
        let sums = optional("sums.txt")?;
        let extremes = optional("extremes.txt")?;
        if oeis.is_empty() && literature.is_empty() && extremes.is_empty() {
            return Err(Error::Invalid(format!(
                "{} has no oeis/Annnnnn.txt and no literature.txt; name a folder laid out like data/",
                folder.display()
            )));
        }
        Ok(Self { oeis, results: BTreeMap::new(), literature, sums, extremes })
    }

    pub fn parse(&self) -> Result<Published> {
        let results = self.results.iter().map(|(name, text)| result(name, text));
        let optimum = |(line, words): (_, Vec<_>)| {
            extremes::row(&words).map_err(in_file("extremes.txt", line))
        };
        Ok(Published {
            references: self.references()?,
            results: results.collect::<Result<_>>()?,
            optima: notation::rows(&self.extremes).map(optimum).collect::<Result<_>>()?,
            source_of_optima: source(&self.extremes).unwrap_or("extremes.txt").into(),
        })
    }

    /// The terms of the file with this name, if there is one.
    fn listing(&self, name: &str) -> Result<Option<ListedTerms>> {
        let Some(text) = self.oeis.get(name) else { return Ok(None) };
        let id = name.trim_end_matches(".gf");
        let terms = if id == name { listed(text) } else { generating::expand(id, text) };
        let terms = terms.map_err(|why| Error::Invalid(format!("oeis/{name}.txt: {why}")))?;
        Ok(Some(ListedTerms { source: source(text).unwrap_or(id).into(), terms }))
    }

    /// Every published reference. One that the catalogue lacks has only void cases.
    fn references(&self) -> Result<Vec<Reference>> {
        let mut references = Vec::new();
        for entry in oeis::catalogue() {
            references.extend(self.of_entry(&entry.id, &entry.definition)?);
        }
        for (line, words) in notation::rows(&self.sums) {
            let definition =
                notation::definition(&words[1..]).map_err(in_file("sums.txt", line))?;
            references.extend(self.of_entry(words[0], &definition)?);
        }
        for name in self.oeis.keys() {
            let is_known =
                references.iter().any(|known| known.name.split('+').any(|part| part == name));
            if !is_known && let Some(ListedTerms { source, terms }) = self.listing(name)? {
                let case = Case::Void("the catalogue has no such entry".into());
                let items =
                    terms.into_iter().map(|(n, value)| term(n, case.clone(), value)).collect();
                references.push(Reference {
                    name: name.clone(),
                    what: "unknown".into(),
                    source,
                    items,
                });
            }
        }
        references.extend(self.of_literature()?);
        Ok(references)
    }

    /// The references of an entry, or of a sum of entries: the listed terms and the generating function.
    fn of_entry(&self, ids: &str, definition: &Definition) -> Result<Vec<Reference>> {
        let mut references = Vec::new();
        for (suffix, kind) in [("", ""), (".gf", "the recurrence for ")] {
            let names: Vec<String> = ids.split('+').map(|id| format!("{id}{suffix}")).collect();
            let parts = names.iter().map(|name| self.listing(name));
            let Some(parts) = parts.collect::<Result<Option<Vec<_>>>>()? else { continue };
            let mut sums: BTreeMap<i64, (usize, BigInt)> = BTreeMap::new();
            for (&n, value) in parts.iter().flat_map(|part| &part.terms) {
                let (addends, sum) = sums.entry(n).or_default();
                *addends += 1;
                *sum += value;
            }
            // A sum is published only as far as all of its parts are.
            let whole = sums.into_iter().filter(|(_, (addends, _))| *addends == parts.len());
            references.push(Reference {
                name: names.join("+"),
                what: format!("{kind}{definition}"),
                source: parts
                    .iter()
                    .map(|part| part.source.as_str())
                    .collect::<Vec<_>>()
                    .join(", "),
                items: whole.map(|(n, (_, sum))| term(n, definition.case(n), sum)).collect(),
            });
        }
        Ok(references)
    }

    fn of_literature(&self) -> Result<Vec<Reference>> {
        let mut references: Vec<Reference> = Vec::new();
        for (line, words) in notation::rows(&self.literature) {
            let at_line = in_file("literature.txt", line);
            let name = words[0].strip_prefix('[').and_then(|name| name.strip_suffix(']'));
            match (name, references.last_mut()) {
                (Some(name), _) => {
                    let source = words[1..].join(" ");
                    references.push(Reference {
                        name: name.into(),
                        what: String::new(),
                        source,
                        items: Vec::new(),
                    });
                }
                (None, Some(reference)) => add_value(reference, &words).map_err(at_line)?,
                (None, None) => {
                    return Err(at_line(Error::Invalid(format!(
                        "{} comes before any [name]",
                        excerpt(words[0])
                    ))));
                }
            }
        }
        Ok(references)
    }
}

/// Whom a file names as its source.
fn source(text: &str) -> Option<&str> {
    text.lines().find_map(|line| line.strip_prefix("# Source:")).map(str::trim)
}

fn listed(text: &str) -> Result<BTreeMap<i64, BigInt>> {
    let (terms, _) = terms::parse(text, &About::default())?;
    let terms = terms.lists.into_iter().flat_map(|list| list.terms);
    Ok(terms.map(|term| (term.n, term.value)).collect())
}

/// One of our own tables.
fn result(name: &str, text: &str) -> Result<Reference> {
    let definition = notation::definition(&name.rsplit('-').collect::<Vec<_>>())?;
    let items = listed(text)?.into_iter().map(|(n, value)| term(n, definition.case(n), value));
    Ok(Reference {
        name: name.into(),
        what: definition.to_string(),
        source: format!("our own table data/results/{name}.txt"),
        items: items.collect(),
    })
}

fn add_value(reference: &mut Reference, words: &[&str]) -> Result<()> {
    let value = words[0].split('+').map(terms::value).sum::<Result<BigInt>>()?;
    let definition = notation::definition(&words[1..])?;
    reference.what = match reference.items.len() {
        0 => definition.to_string(),
        1 => format!("{}, and more", reference.what),
        _ => std::mem::take(&mut reference.what),
    };
    reference.items.push(StoredValue {
        label: words[1..].join(" "),
        n: 1,
        case: definition.case(1),
        value,
    });
    Ok(())
}

fn term(n: i64, case: Case, value: BigInt) -> StoredValue {
    StoredValue { label: format!("a({n})"), n, case, value }
}

fn in_file(file: &str, line: usize) -> impl Fn(Error) -> Error {
    move |why| Error::Invalid(format!("{file}, line {line}: {why}"))
}
