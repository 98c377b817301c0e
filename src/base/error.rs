//! Everything that can go wrong, sorted by what the caller can do about it.

use crate::base::units::bytes;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no answer. Each message is one line that names the cause and the way out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is malformed, or the question has no meaning.
    #[error("{0}")]
    Invalid(String),
    /// The question has a meaning, but the chosen method does not answer it.
    #[error("{0}")]
    Unsupported(String),
    /// The question is beyond a stated limit on size, disk or time.
    #[error("{0}")]
    Limit(String),
    /// A method's counts have outgrown its words, so another method may take over. If none does,
    /// the caller gets a [`Limit`](Self::Limit) with this message.
    #[doc(hidden)]
    #[error("{0}")]
    Overflow(String),
    /// The count does not fit in the memory allowed.
    #[error("{what} needs {}; {advice}", shortage(*needed, *available))]
    #[non_exhaustive]
    OutOfMemory {
        /// What was being done, and how far it got.
        what: String,
        /// The bytes needed. It is one more than `available` if nothing more is known.
        needed: u64,
        /// The bytes allowed.
        available: u64,
        /// The way out.
        advice: String,
    },
    /// Two computations of one number differ, so neither is reported.
    #[error("{0}")]
    CheckFailed(String),
    /// Reading or writing failed.
    #[error("{what}: {source}")]
    #[non_exhaustive]
    Io {
        /// What was being read or written.
        what: String,
        /// The operating system's reason.
        source: std::io::Error,
    },
    /// The caller asked to stop.
    #[error("interrupted")]
    Cancelled,
}

/// The need is rounded up to three figures, so that it is enough as it is printed.
fn shortage(needed: u64, available: u64) -> String {
    if needed == available.saturating_add(1) {
        return format!("more than the {} of memory that is available", bytes(available));
    }
    let unit = 10u64.pow(needed.max(100).ilog10() - 2);
    let needed = needed.div_ceil(unit).saturating_mul(unit);
    format!("about {} of memory and {} is available", bytes(needed), bytes(available))
}

impl Error {
    /// The same once no other method can take over.
    pub(crate) fn without_fallback(self) -> Self {
        if let Self::Overflow(why) = self { Self::Limit(why) } else { self }
    }

    /// For `map_err`: labels an I/O failure, as in "cannot read tours.txt".
    pub fn io(what: impl Into<String>) -> impl FnOnce(std::io::Error) -> Self {
        |source| Self::Io { what: what.into(), source }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_names_enough_memory_or_no_figure() {
        assert_eq!(
            shortage(33_010_000, 20_000_000),
            "about 33.1 MB of memory and 20.0 MB is available"
        );
        assert_eq!(shortage(501, 500), "more than the 500 B of memory that is available");
    }
}
