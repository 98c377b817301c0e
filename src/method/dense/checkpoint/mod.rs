//! Checkpoints: a folder with a [ledger] of the counts found, and snapshots of the state.
//!
//! A snapshot's files are written under new names and made durable; then the ledger is replaced by
//! a rename; only then is anything deleted. So whenever a run dies, the ledger names whole files.
//! Nothing stored depends on threads, lanes, ranks or memory.

mod folder;
mod ledger;
mod notices;
mod saver;

pub(super) use folder::Folder;
pub(super) use notices::{say_saved, say_unsaved};
pub(super) use saver::{Saver, USUAL_INTERVAL};
