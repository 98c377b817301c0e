//! Sequences of counts: recurrences, the OEIS catalogue and checks of published terms.

pub(crate) mod check;
mod notation;
pub(crate) mod oeis;
pub(crate) mod recount;
pub(crate) mod recurrence;
pub(crate) mod series;
pub(crate) mod verify;
