//! The lengths of the cycles or paths that are counted.

use crate::base::units::counted;
use serde::{Deserialize, Serialize};

/// From `least` to `most`, both included. No bound at all is `usize::MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub(crate) struct Lengths {
    pub least: usize,
    pub most: usize,
}

impl Lengths {
    pub const ANY: Self = Self { least: 0, most: usize::MAX };

    pub const fn exactly(length: usize) -> Self {
        Self { least: length, most: length }
    }

    /// The length, if there is just one.
    pub fn only(self) -> Option<usize> {
        (self.least == self.most).then_some(self.least)
    }

    /// The greatest, if there is a bound.
    pub fn longest(self) -> Option<usize> {
        (self.most < usize::MAX).then_some(self.most)
    }

    pub fn contains(self, length: usize) -> bool {
        (self.least..=self.most).contains(&length)
    }

    /// In words, such as `2 to 5 cells`.
    pub fn counted(self, noun: &str) -> String {
        match (self.only(), self.longest()) {
            (Some(length), _) => counted(length, noun),
            (None, Some(most)) => format!("{} to {}", self.least, counted(most, noun)),
            (None, None) => format!("{} or more", counted(self.least, noun)),
        }
    }

    /// The same in another measure, which must rise with this one.
    pub fn map(self, image: impl Fn(usize) -> usize) -> Self {
        Self { least: image(self.least), most: self.longest().map_or(usize::MAX, image) }
    }
}

/// A share holds one number, or two.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored {
    One(usize),
    Range(usize, usize),
}

impl From<Stored> for Lengths {
    fn from(stored: Stored) -> Self {
        match stored {
            Stored::One(length) => Self::exactly(length),
            Stored::Range(least, most) => Self { least, most },
        }
    }
}

impl From<Lengths> for Stored {
    fn from(lengths: Lengths) -> Self {
        lengths.only().map_or(Self::Range(lengths.least, lengths.most), Self::One)
    }
}
