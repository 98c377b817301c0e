//! From a question to problems, which are all that a method sees.
//!
//! [`whole`] poses the question on all of a board or graph. A question about symmetry is a
//! [`burnside`] sum of problems on [`fold`]ed boards. An [`obstacle`] leaves nothing to count.
//! Paths between two [`sets`] of places are a sum too.
//! A family of boards that begin each other is a [`strip`], and so is a [`band`] once it is flat.

mod band;
pub(super) mod burnside;
pub(super) mod fold;
pub(crate) mod obstacle;
pub(super) mod sets;
pub(crate) mod strip;
mod whole;

pub(crate) use whole::{Lowered, problem};
