//! The mathematics: what a state is, and what a step does to it.

pub(super) mod ends;
pub(super) mod frontier;
pub(super) mod matching;
pub(super) mod mirror;
pub(super) mod operation;
pub(super) mod pattern;
