//! The values of options: numbers, sizes and names.

use bytesize::ByteSize;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use std::fmt::Display;
use std::time::Duration;
use tourcount::Modulus;
use tourcount::format::excerpt;
use tourcount::request::{Choices, Length, choose};

pub(crate) fn positive(text: &str) -> Result<usize, String> {
    let number = text.parse().ok().filter(|&number| number > 0);
    number.ok_or_else(|| format!("write one whole number from 1, not {}", excerpt(text)))
}

pub(super) fn length(text: &str) -> Result<Length, &'static str> {
    Length::read(text).ok_or("write a number of cells, a range such as 4..10, or all")
}

pub(super) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().trim_end_matches('s').parse().ok();
    let duration = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or("write a number of seconds from 0 up, such as 30 or 0.5")
}

/// Reads a size such as `8G`, `1.5 GB` or `512MiB`. Only the units with an `i` are powers of 1024.
pub(crate) fn size(text: &str) -> Result<u64, &'static str> {
    let text = text.trim();
    // `ByteSize` takes no sign, and no decimal point without a unit.
    let unit = if text.ends_with(['b', 'B']) { "" } else { "B" };
    let size = format!("{}{unit}", text.strip_prefix('+').unwrap_or(text)).parse::<ByteSize>().ok();
    let bytes = size.map(|size| size.as_u64()).filter(|&bytes| bytes > 0);
    bytes.ok_or("write a size above 0, such as 500M or 8G")
}

/// Reads a modulus: a number, or a power such as `2^64`.
pub(super) fn modulus(text: &str) -> Result<Modulus, &'static str> {
    let (base, power) = text.split_once('^').unwrap_or((text, "1"));
    let value = || base.trim().parse::<u128>().ok()?.checked_pow(power.trim().parse().ok()?);
    value().and_then(|m| Modulus::new(m).ok()).ok_or("a modulus is a whole number from 2 to 2^64")
}

/// Accepts each of these values by the name that it prints as.
pub(crate) fn one_of<T>(values: &'static [T]) -> impl TypedValueParser<Value = T>
where
    T: Copy + Display + Send + Sync,
{
    // clap keeps the names for the life of the program.
    let choices = values.iter().map(|&value| (&*value.to_string().leak(), value, ""));
    named(Vec::from_iter(choices).leak())
}

/// Accepts each of these values by its name.
pub(crate) fn named<T: Copy + Send + Sync>(
    choices: Choices<T>,
) -> impl TypedValueParser<Value = T> {
    names(choices).try_map(|name| choose(choices, "it", &name))
}

/// Accepts their names, and leaves them names.
pub(super) fn names<T>(choices: Choices<T>) -> PossibleValuesParser {
    PossibleValuesParser::new(choices.iter().map(|&(name, _, help)| match help {
        "" => PossibleValue::new(name),
        _ => PossibleValue::new(name).help(help),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes() {
        for (power, prefix) in ["", "k", "M", "g", "T", "p"].into_iter().enumerate() {
            let units = [("", 1e3), ("b", 1e3), ("B", 1e3), ("i", 1024.0), ("iB", 1024f64)];
            for (unit, base) in &units[..if power == 0 { 3 } else { 5 }] {
                for number in ["8", " 08 ", "+8", "8.", "1.5", "1.001 ", "700", "99999999"] {
                    let bytes = number.trim().parse::<f64>().unwrap() * base.powi(power as i32);
                    let text = format!("{number}{prefix}{unit}");
                    assert_eq!(size(&text), Ok(bytes as u64), "{text}");
                }
            }
        }
        assert_eq!(size(".5G"), Ok(500_000_000));
        for text in ["", "0", "-1G", "G", "8X", "nan", "inf", "1e9", "8 G G"] {
            assert!(size(text).is_err(), "{text}");
        }
    }
}
