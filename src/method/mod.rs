//! The methods, and what they have in common: a [contract], the kinds of [answer], and a table of
//! their [abilities]. Only the dense sweep and the halves share transitions, so the methods check
//! each other.

mod abilities;
mod answer;
pub(crate) mod backtrack;
pub(crate) mod bitmask;
mod contract;
pub(crate) mod dense;
pub(crate) mod matrix;
mod name;
pub(crate) mod particles;
mod report;
pub(crate) mod sparse;
pub(crate) mod worm;

#[cfg(test)]
pub(crate) use abilities::Prepare;
pub(crate) use abilities::{Abilities, AnswerKind, Goal, METHODS, PlainCount};
pub(crate) use answer::{Answer, Best, Bound, By, Draw, EdgeTotals, Histogram, Sample};
pub(crate) use contract::{BoxedSetup, Emit, Label, Mode, Role, Setup, only_answer};
pub use name::Method;
pub use report::{Approximation, Count, Estimate, Report};
