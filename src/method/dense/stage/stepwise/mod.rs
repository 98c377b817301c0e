//! The plain sweep over blocks, whose states serve to draw tours.
//!
//! A count needs each state once, and the fast executors make it with plans and lanes. A sample
//! needs any count of any state again. So this sweep keeps each block as a plain row of exact
//! counts, and takes one job and one step at a time.
//!
//! - how counts are kept: [`blocks`], [`kept`];
//! - one step, and one stage: [`step`], [`sweep`];
//! - where the way back begins: [`middle`];
//! - the way back along one tour: [`walk`].

mod blocks;
mod kept;
mod middle;
mod step;
mod sweep;
mod walk;

pub(crate) use blocks::{BlockList, StoredBlock, WordBuffer, block_length};
pub(crate) use kept::{KeptState, MOST_SUMMANDS, Stepwise};
pub(crate) use middle::{Completer, Middle, add_tours};
pub(crate) use walk::{BlockWalk, no_way_back};
