//! The published least and greatest values of statistics. data/extremes.txt explains its rows.

use crate::base::excerpt;
use crate::format::terms;
use crate::sequence::notation;
use crate::sequence::published::StoredOptimum;
use crate::{Error, Extreme, Result};

pub(super) fn row(words: &[&str]) -> Result<StoredOptimum> {
    let [value, count, seconds, extreme, statistic, counted @ ..] = words else {
        let why = "a row has a value, a count, seconds, least or most, a statistic and a board";
        return Err(Error::Invalid(why.into()));
    };
    let unknown = |word: &str| Error::Invalid(format!("{} is not understood", excerpt(word)));
    let definition = notation::definition(counted)?;
    let extremes = [Extreme::Least, Extreme::Most];
    Ok(StoredOptimum {
        label: words[3..].join(" "),
        subject: definition.boards.subject(1)?,
        question: definition.question,
        statistic: statistic.parse()?,
        extreme: notation::named(&extremes, extreme).ok_or_else(|| unknown(extreme))?,
        value: terms::value(value)?,
        count: (*count != "-").then(|| terms::value(count)).transpose()?,
        seconds: seconds.parse().map_err(|_| unknown(seconds))?,
    })
}
