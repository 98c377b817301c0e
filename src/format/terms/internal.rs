//! The OEIS internal format: lines such as `%S A070030 0,0,0,0,16,176,` and `%O A070030 1,5`.

use super::{Terms, Text, unnumbered};
use crate::{Error, Result};

/// A line's letter, its A-number and the rest.
pub(super) fn fields(line: Text<'_>) -> Option<(char, &str, Text<'_>)> {
    let mut chars = line.text.trim_start().strip_prefix('%')?.chars();
    let letter = chars.next().filter(char::is_ascii_alphabetic)?;
    let (id, text) = chars.as_str().trim_start().split_at_checked(7)?;
    let is_id = id.strip_prefix('A')?.bytes().all(|byte| byte.is_ascii_digit());
    is_id.then_some((letter, id, Text { text: text.trim(), ..line }))
}

/// Reads the `chosen` entry, or the only one.
pub(super) fn read(lines: &[Text], chosen: Option<&str>) -> Result<Terms> {
    let mut lines: Vec<_> = lines.iter().filter_map(|&line| fields(line)).collect();
    let id = entry(&lines, chosen)?;
    lines.retain(|&(_, other, _)| other == id);
    let lettered = |letter| lines.iter().filter(move |line| line.0 == letter).map(|line| line.2);

    // Old copies keep absolute values in %S and the signed terms in %V.
    let letters = if lettered('V').next().is_some() { ['V', 'W', 'X'] } else { ['S', 'T', 'U'] };
    let mut parts: Vec<Text> = Vec::new();
    for (place, letter) in letters.into_iter().enumerate() {
        for part in lettered(letter) {
            if parts.len() < place {
                let missing = letters[parts.len()];
                return Err(part.stop(format_args!(
                    "is a %{letter} line with no %{missing} line; copy the whole entry"
                )));
            }
            if parts.len() > place {
                return Err(part.stop(format_args!("is a second %{letter} line; keep only one")));
            }
            parts.push(part);
        }
    }
    let cells = parts.iter().flat_map(|&part| {
        let text = part.text.strip_suffix(',').unwrap_or(part.text);
        text.split(',').map(move |text| Text { text, ..part })
    });
    let cells: Vec<Text> = cells.collect();
    let mut terms = Terms::single("the OEIS internal format", false, unnumbered(&cells)?);
    if let Some(last) = parts.last().filter(|last| last.text.ends_with(',')) {
        terms.notes.push(format!("line {} ends in a comma, so a line may be lost", last.line));
    }
    if let Some(line) = lettered('O').next() {
        let offset =
            line.text.split(',').next().and_then(|offset| offset.trim().parse::<i32>().ok());
        terms.number_from(offset.ok_or_else(|| line.stop("is no offset, such as 1,5"))?.into());
    }
    Ok(Terms { entry: Some(id.into()), ..terms })
}

fn entry<'a>(lines: &[(char, &'a str, Text)], chosen: Option<&str>) -> Result<&'a str> {
    let first = lines[0].1;
    let Some(&(_, second, line)) = lines.iter().find(|line| line.1 != first) else {
        return Ok(first);
    };
    lines.iter().map(|line| line.1).find(|&id| Some(id) == chosen).ok_or_else(|| {
        Error::Invalid(format!(
            "line {}: the file holds {second} as well as {first}; choose one of its entries with --oeis",
            line.line
        ))
    })
}
