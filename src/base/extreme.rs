//! The two ends of a range of values, and what is known of one while it is sought.

use std::fmt;

/// Which of the values of a statistic is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extreme {
    /// The smallest.
    Least,
    /// The largest.
    Most,
}

impl Extreme {
    /// The factor that makes it the least.
    pub(crate) fn sign(self) -> i64 {
        match self {
            Self::Least => 1,
            Self::Most => -1,
        }
    }
}

/// `least` or `most`.
impl fmt::Display for Extreme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Least => "least",
            Self::Most => "most",
        })
    }
}

/// Between which values an optimum lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bounds {
    /// Which optimum it is.
    pub extreme: Extreme,
    /// No value is better than this.
    pub proved: i64,
    /// The best value that has been found so far.
    pub attained: Option<i64>,
}

/// As in `the least value lies between 75 and 78`.
impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { extreme, proved, attained } = *self;
        let (which, side) = match extreme {
            Extreme::Least => ("least", "at least"),
            Extreme::Most => ("greatest", "at most"),
        };
        write!(f, "the {which} value ")?;
        match attained {
            None => write!(f, "is {side} {proved}"),
            Some(attained) if attained == proved => write!(f, "is {proved}"),
            Some(attained) => {
                write!(f, "lies between {} and {}", proved.min(attained), proved.max(attained))
            }
        }
    }
}
