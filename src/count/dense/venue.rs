//! Where a long run keeps its state: a checkpoint, a disk, a cluster.

use super::checkpoint::Folder;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// The options that only the dense method serves.
#[derive(Clone, Default)]
pub(crate) struct Venue {
    pub checkpoint: Option<PathBuf>,
    /// The most work that a crash may lose; five minutes if not given.
    pub checkpoint_every: Option<Duration>,
    pub spill: Option<PathBuf>,
    /// The processes that share the sweep.
    pub team: Option<Team>,
    /// Whether the count is one of so many passes that none should keep a state once it is over.
    pub one_of_many: bool,
    /// What is being counted, for a checkpoint to name.
    pub question: String,
    /// The checkpoint, opened by the first sweep and locked for as long as the options last.
    pub(super) folder: Arc<Mutex<Option<Folder>>>,
}

impl Venue {
    /// Whether no other method would do as asked.
    pub fn needs_dense(&self) -> bool {
        self.checkpoint.is_some() || self.team.is_some()
    }

    pub fn with_checkpoint(self, folder: Option<PathBuf>) -> Self {
        Self { checkpoint: folder, folder: Arc::default(), ..self }
    }

    pub(super) fn team(&self) -> Team {
        self.team.unwrap_or(Team { rank: 0, ranks: 1 })
    }
}

/// This process, among those of `mpirun`. An estimate may imagine any team.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Team {
    pub rank: usize,
    pub ranks: usize,
}

impl Team {
    pub fn leads(self) -> bool {
        self.rank == 0
    }

    /// Replaces each word by its sum over the team, modulo 2^64. Every rank must call it.
    pub(super) fn total(self, words: &mut [u64]) {
        #[cfg(feature = "mpi")]
        if self.ranks > 1 {
            super::store::cluster::total(words);
        }
        #[cfg(not(feature = "mpi"))]
        assert_eq!(self.ranks, 1, "nobody can add to {words:?}");
    }

    /// Whether any rank says so. Every rank must call it, so it is also a barrier.
    pub(super) fn any(self, mine: bool) -> bool {
        let mut votes = [mine.into()];
        self.total(&mut votes);
        votes[0] > 0
    }
}
