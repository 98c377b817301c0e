//! The OEIS b-file: `#` comments, then one line `n a(n)` per term, all in printable ASCII.

use num_bigint::BigUint;
use std::fmt::Display;
use std::io::{Result, Write};

/// Writes one comment line. Anything but printable ASCII becomes `?`.
pub(crate) fn comment(out: &mut dyn Write, text: &str) -> Result<()> {
    let printable = |c: char| if matches!(c, ' '..='~') { c } else { '?' };
    writeln!(out, "# {}", text.chars().map(printable).collect::<String>())
}

/// Writes one term in one piece and flushes it, so that an interruption leaves whole lines.
pub(crate) fn term(out: &mut dyn Write, n: impl Display, value: &BigUint) -> Result<()> {
    out.write_all(format!("{n} {value}\n").as_bytes())?;
    out.flush()
}
