//! The file that `--pass` writes and `combine` reads: one JSON object, whose last key is a hash of
//! the others. docs/cluster.md describes it.

use crate::count::share::{Share, Whole};
use crate::{Error, Result};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_128;

const FORMAT: &str = "tourcount share";
const VERSION: u64 = 1;

/// The largest file that is read.
pub(crate) const MOST_BYTES: u64 = 1_000_000_000;

fn hash(body: &Value) -> String {
    format!("{:032x}", xxh3_128(body.to_string().as_bytes()))
}

pub(crate) fn write(Share { whole, index, residues }: &Share) -> String {
    let mut body = json!({
        "format": FORMAT,
        "format_version": VERSION,
        "version": env!("CARGO_PKG_VERSION"),
        "title": whole.title,
        "first": whole.first,
        "share": index,
        "shares": whole.shares,
        "bounds": whole.bounds.iter().map(ToString::to_string).collect::<Value>(),
        "residues": residues.iter().map(|(prime, counts)| (prime.to_string(), counts.clone())).collect::<Value>(),
    });
    body["hash"] = hash(&body).into();
    format!("{body}\n")
}

/// Reads the text of the file `name`.
pub(crate) fn read(name: &str, text: &str) -> Result<Share> {
    let refusal = |why: String| Error::Invalid(format!("{name} {why}"));
    let parsed = serde_json::from_str::<Value>(text);
    let mut body = parsed.map_err(|why| {
        refusal(format!("is cut short or is no share ({why}); name the files that --pass wrote"))
    })?;
    if body["format"] != FORMAT {
        return Err(refusal("is no share; name the files that --pass wrote".into()));
    }
    if let Some(version) = body["format_version"].as_u64().filter(|&version| version > VERSION) {
        return Err(refusal(format!(
            "has format version {version}; combine it with a newer tourcount"
        )));
    }
    let stated = body.as_object_mut().and_then(|keys| keys.shift_remove("hash"));
    let share = parse(&body).filter(|_| stated.is_some_and(|stated| stated == hash(&body)));
    share.ok_or_else(|| {
        refusal("is damaged: it does not match its hash; count that share again".into())
    })
}

fn parse(body: &Value) -> Option<Share> {
    let number = |value: &Value| usize::try_from(value.as_u64()?).ok();
    let pass = |(prime, counts): (&String, &Value)| {
        Some((
            prime.parse().ok()?,
            counts.as_array()?.iter().map(Value::as_u64).collect::<Option<_>>()?,
        ))
    };
    let whole = Whole {
        title: body["title"].as_str()?.into(),
        first: if body["first"].is_null() { None } else { Some(number(&body["first"])?) },
        bounds: body["bounds"]
            .as_array()?
            .iter()
            .map(|bound| bound.as_str()?.parse().ok())
            .collect::<Option<_>>()?,
        shares: number(&body["shares"])?,
    };
    whole.first.unwrap_or(0).checked_add(whole.bounds.len())?;
    let index = number(&body["share"]).filter(|index| (1..=whole.shares).contains(index))?;
    Some(Share {
        whole,
        index,
        residues: body["residues"].as_object()?.iter().map(pass).collect::<Option<_>>()?,
    })
}
