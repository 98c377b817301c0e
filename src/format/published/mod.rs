//! Published counts, for [`verify`](crate::sequence::verify()) to recompute and for
//! [`check`](crate::sequence::check()) to compare with.

mod extremes;
mod files;
mod generating;

use crate::Result;
use crate::sequence::Published;
use files::Files;
use std::path::Path;
use std::sync::LazyLock;

/// The values that come with the crate.
pub fn built_in() -> &'static Published {
    static VALUES: LazyLock<Published> =
        LazyLock::new(|| Files::built_in().parse().expect("the tests read the files in data/"));
    &VALUES
}

/// Reads whichever of `oeis/Annnnnn.txt`, `literature.txt`, `extremes.txt` and `sums.txt` a folder has, in the
/// layout of the project's `data/`.
///
/// # Errors
/// If the folder has no values, or a file cannot be read or is malformed.
pub fn load(folder: impl AsRef<Path>) -> Result<Published> {
    Files::read(folder.as_ref())?.parse()
}
