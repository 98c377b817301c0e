//! What the methods are asked. Boards, pieces, ends and symmetries are all gone by this point.

mod adjacency;
mod lengths;
mod multigraph;
mod scores;
mod strip;

pub(crate) use adjacency::{Adjacency, Incidence};
pub(crate) use lengths::Lengths;
pub(crate) use multigraph::{Edge, Pair, Problem, Structure};
pub(crate) use scores::{Scores, palindrome};
pub(crate) use strip::{Spot, Strip};
