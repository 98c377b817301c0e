//! The plain sweep over blocks, which goes forth and back.
//!
//! A count needs each state once, and the fast executors make it with plans and lanes. Heat maps
//! and samples need any block of a state again, and the way back needs the steps inside a stage too.
//! So this sweep takes one job at a time, and one step at a time.
//!
//! - how counts are added and kept: [`arithmetic`], [`blocks`], [`kept`];
//! - one step, and one stage: [`step`], [`sweep`];
//! - where the way back begins: [`middle`];
//! - the way back along one tour: [`walk`].

mod arithmetic;
mod blocks;
mod kept;
mod middle;
mod step;
mod sweep;
mod walk;

pub(crate) use arithmetic::{Arithmetic, MOST_SUMMANDS};
pub(crate) use blocks::{BlockList, MOST_LANES, Residues, StoredBlock, WordBuffer, block_length};
pub(crate) use kept::{KeptState, Stepwise};
pub(crate) use middle::{Completer, Middle};
pub(crate) use sweep::AfterStage;
pub(crate) use walk::{BlockWalk, no_way_back};
