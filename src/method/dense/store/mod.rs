//! Where the blocks wait between two stages: in memory, on disk or on other machines.
//!
//! A store only hands over whole jobs and takes the results, so one sweep serves all three.

#[allow(unsafe_code)]
pub(super) mod blocks;
#[cfg(feature = "mpi")]
pub(super) mod cluster;
pub(super) mod disk;
pub(super) mod jobs;
mod memory;
pub(super) mod packed;
pub(super) mod pager;
pub(super) mod pages;
pub(super) mod record;

pub(super) use memory::{Memory, Store};
