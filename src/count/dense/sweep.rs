//! One pass over the board, in one number system.
//!
//! Invariant: at a boundary, the count of rank r in the block with key p is the number of ways to
//! choose edges at the finished cells so that each has degree 2, the frontier has the degrees p,
//! and the edges form disjoint paths whose ends are matched as r says. If p has no ends they form
//! one cycle instead. Blocks that cannot serve a readout may be missing.

use super::blocks::{Pool, Spares};
use super::cost::Arrangement;
use super::course::Course;
use super::jobs::Jobs;
use super::meter::Meter;
use super::pattern::Pattern;
use super::ring::Ring;
use super::stage::Task;
use super::store::{Memory, Store, disk::Disk};
use super::worker::{Tally, Worker};
use crate::{Error, Options, Result};
use num_bigint::BigUint;
use std::sync::Arc;

/// The bytes that it takes to file a block before a stage and after it, with room to spare.
pub(super) const ENTRY_BYTES: usize = 48;

/// The pool is compacted once pruning has left less than one part in this many.
pub(super) const SHRUNK: usize = 8;

/// Where a sweep stands, apart from its blocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Position {
    /// The stages done.
    pub boundary: usize,
    /// The sum of all the keys and words, modulo 2^64.
    pub checksum: u64,
    /// Whether some top limb has grown into its spare bits, so that the next stage needs another.
    pub carry: bool,
}

pub(super) struct Sweep<'a> {
    pub course: &'a Course<'a>,
    pub ring: Ring,
    pub pool: Pool,
    pub store: Box<dyn Store + 'a>,
    pub position: Position,
    /// The most counts held so far.
    pub most_counts: u64,
    pub additions: u64,
    options: &'a Options,
    workers: Vec<Worker>,
    scratch_bytes: usize,
    /// The claims for the plans and for the lists of blocks.
    claimed: [usize; 2],
}

impl<'a> Sweep<'a> {
    /// A sweep without blocks, to be [begun](Self::begin) or restored.
    pub fn new(
        course: &'a Course,
        ring: Ring,
        arrangement: &Arrangement,
        options: &'a Options,
    ) -> Result<Self> {
        let store: Box<dyn Store> = match (&options.venue.spill, arrangement.share_bytes) {
            (Some(folder), Some(share_bytes)) => Box::new(Disk::new(
                course,
                folder,
                share_bytes,
                matches!(ring, Ring::Limbs { .. }),
                options,
            )),
            #[cfg(feature = "mpi")]
            _ if options.venue.team().ranks > 1 => {
                Box::new(super::store::cluster::Cluster::new(course, options.venue.team()))
            }
            _ => Box::new(Memory::default()),
        };
        let meter = Arc::new(Meter::new(options.memory_budget()));
        meter.claim(arrangement.fixed_bytes + course.mirror_tables.bytes())?;
        let words =
            arrangement.most_words.min(options.memory_budget() as f64 / ring.word_bytes() as f64);
        Ok(Self {
            course,
            ring,
            pool: Pool::new(ring.word_bytes(), words as usize, meter)?,
            store,
            position: Position::default(),
            most_counts: 0,
            additions: 0,
            options,
            workers: (0..options.thread_count()).map(|_| Worker::default()).collect(),
            scratch_bytes: arrangement.scratch_bytes,
            claimed: [0; 2],
        })
    }

    /// Starts from the one way to do nothing. Of several processes, only the leader supplies it.
    pub fn begin(&mut self) -> Result<()> {
        let mut jobs = Jobs::default();
        if self.options.venue.team().leads() {
            let mut spares = Spares::default();
            let mut block = self.pool.take(0, &mut spares)?;
            self.pool.give_back(&mut spares);
            match self.ring.word_bytes() {
                4 => self.pool.write::<u32>(&mut block, 0)[0] = 1,
                _ => self.pool.write::<u64>(&mut block, 0)[0] = 1,
            }
            jobs.insert(Pattern::default(), (Pattern::default(), block));
        }
        self.position = Position { boundary: 0, checksum: 1, carry: false };
        self.store.open(0, &self.pool)?;
        self.store.put(jobs, &self.pool)
    }

    /// Runs the next stage, and shows `inspect` its results before the store takes them. Returns
    /// the readout that can be taken after it, if there is one.
    pub fn advance(
        &mut self,
        inspect: &mut dyn FnMut(&Jobs, &Pool) -> Result<()>,
    ) -> Result<Option<(usize, BigUint)>> {
        let (schedule, stage) = (&self.course.schedule, self.position.boundary);
        if self.position.carry {
            self.pool.add_plane()?;
        }
        let (readout, team) = (schedule.readout_after(stage), self.options.venue.team());
        // A stage that can be saved, or that other ranks wait for, is not abandoned half done.
        let interruptible = self.options.venue.checkpoint.is_none() && team.ranks == 1;
        let (mut tally, mut limbs) = (Tally::default(), vec![0; self.pool.planes()]);
        self.store.open(stage + 1, &self.pool)?;
        while let Some(jobs) = self.store.take(&self.pool)? {
            let pool = &self.pool;
            let task = Task {
                course: self.course,
                stage,
                ring: self.ring,
                pool,
                scratch_bytes: self.scratch_bytes,
            };
            let (mut results, own) =
                task.run(jobs, &mut self.workers, self.options, interruptible)?;
            tally.add(own);
            pool.meter.raise(&mut self.claimed[1], own.blocks as usize * ENTRY_BYTES)?;
            if let Some(block) =
                readout.and_then(|_| results.find(schedule.passive(stage + 1), schedule.goal()))
            {
                limbs
                    .iter_mut()
                    .enumerate()
                    .for_each(|(plane, limb)| *limb = pool.word(block, plane, 0));
            }
            inspect(&results, pool)?;
            // Otherwise a further limb would cost as much as it did before the pruning.
            let shrunk =
                self.course.sieve(stage).prunes() && own.counts as usize * SHRUNK < pool.touched();
            if shrunk && matches!(self.ring, Ring::Limbs { .. }) {
                // With no room for the copy, the blocks stay where they are.
                let _ = self.pool.compact(&mut results);
            }
            self.store.put(results, &self.pool)?;
        }
        if schedule.is_first_of_shape(stage) {
            self.pool.meter.raise(&mut self.claimed[0], self.course.bytes())?;
        }

        let carry = matches!(self.ring, Ring::Limbs { bits } if tally.top_bits >> bits != 0);
        let mut totals = [tally.read, tally.written, carry.into(), tally.counts, tally.additions];
        team.total(&mut totals);
        team.total(&mut limbs);
        let [read, written, carries, counts, additions] = totals;
        if read != self.position.checksum {
            return Err(Error::CheckFailed(format!(
                "the state changed between two stages, after column {}: memory or disk is faulty; test the machine and count again",
                schedule.stages[stage].columns
            )));
        }
        self.position = Position { boundary: stage + 1, checksum: written, carry: carries > 0 };
        self.most_counts = self.most_counts.max(counts);
        self.additions = self.additions.saturating_add(additions);
        Ok(readout.map(|readout| (readout, self.ring.value(&limbs))))
    }
}
