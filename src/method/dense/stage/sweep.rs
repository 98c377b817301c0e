//! One pass over the board, in one number system.
//!
//! Invariant: at a boundary, the count of rank r in the block with key p is the number of ways to
//! choose edges at the finished cells so that each has degree 2, the frontier has the degrees p,
//! and the edges form disjoint paths whose ends are matched as r says. If p has no ends they form
//! one cycle instead. Blocks that cannot serve a readout may be missing.
//!
//! The blocks lie in the store, except in the middle of a long strip, where a [`Replay`] may take
//! them over and hands them back before the far edge. Either way each stage sums all that it reads
//! and all that it writes, so a bit that flips between two stages is noticed.

use super::batch::{Stage, StageTotals};
use super::cpu::Worker;
use super::recording::Recording;
use super::replay::{Replay, Tape};
use crate::arith::weight::WeightKind;
use crate::base::{Budget, Context};
use crate::method::dense::arrangement::Arrangement;
use crate::method::dense::cost::{ENTRY_BYTES, SHRUNK};
use crate::method::dense::gauge::Gauge;
use crate::method::dense::setup::SweepSetup;
use crate::method::dense::state::pattern::Pattern;
use crate::method::dense::store::blocks::{Pool, Spares};
use crate::method::dense::store::jobs::Jobs;
use crate::method::dense::store::{Memory, Store, disk::Disk};
use crate::{Cancel, Error, Result};
use num_bigint::BigUint;
use std::io::{self, Write};
use std::sync::Arc;

/// The way out when the sweep does not fit.
const ADVICE: &str = "raise `memory`, or keep the state on disk with `spill=DIR`";

/// Where a sweep stands, apart from its blocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Position {
    /// The stages done.
    pub boundary: usize,
    /// The sum of all the keys and words, modulo 2^64.
    pub checksum: u64,
    /// Whether some top limb has grown into its spare bits, so that the next stage needs another.
    pub carry: bool,
}

pub(crate) struct Sweep<'a> {
    pub setup: &'a SweepSetup<'a>,
    pub weight_kind: WeightKind,
    pub pool: Pool,
    pub store: Box<dyn Store + 'a>,
    pub position: Position,
    /// The most counts held so far.
    pub most_counts: u64,
    pub additions: u64,
    /// It is told the counts that a stage makes, as they are made.
    gauge: Option<&'a Gauge<'a>>,
    pub(super) context: &'a Context,
    workers: Vec<Worker>,
    scratch_bytes: usize,
    /// What is claimed from the budget for the plans, for the lists of blocks, and for a replay.
    plan_bytes: usize,
    list_bytes: usize,
    replay_bytes: usize,
    /// Present for as long as a replay may yet begin.
    recording: Option<Recording<'a>>,
    /// While it is present it holds the state, and the store and the pool are empty.
    pub replay: Option<Replay<'a>>,
}

/// A stage that can be saved, or that other ranks wait for, is not abandoned half done.
fn is_interruptible(context: &Context) -> bool {
    context.checkpoint.is_none() && context.team().ranks == 1
}

/// The error for a checksum that does not hold.
pub(super) fn state_changed(column: usize) -> Error {
    Error::CheckFailed(format!(
        "the state changed between two stages, after column {column}: memory or disk is faulty; \
         test the machine and count again"
    ))
}

impl<'a> Sweep<'a> {
    /// A sweep without blocks, to be [begun](Self::begin) or restored.
    pub fn new(
        setup: &'a SweepSetup,
        weight_kind: WeightKind,
        arrangement: &Arrangement,
        context: &'a Context,
    ) -> Result<Self> {
        context.team().ensure_real()?;
        let limbs = matches!(weight_kind, WeightKind::Limbs { .. });
        let store: Box<dyn Store> = match (&context.spill, arrangement.partition_bytes) {
            (Some(folder), Some(bytes)) => {
                Box::new(Disk::new(setup, folder, bytes, limbs, context))
            }
            #[cfg(feature = "mpi")]
            _ if context.team().ranks > 1 => {
                Box::new(crate::method::dense::store::cluster::Cluster::new(setup, context.team()))
            }
            _ => Box::new(Memory::default()),
        };
        let budget = Arc::new(Budget::new(context.memory_budget(), "the dense sweep", ADVICE));
        budget.claim(arrangement.fixed_bytes + setup.mirror_tables.bytes())?;
        let word_bytes = weight_kind.word_bytes();
        let words = arrangement.most_words.min(context.memory_budget() as f64 / word_bytes as f64);
        let tape_bytes = arrangement.tape_bytes.filter(|_| !limbs);
        let cancel = if is_interruptible(context) { &context.cancel } else { &Cancel::default() };
        Ok(Self {
            setup,
            weight_kind,
            pool: Pool::new(word_bytes, words as usize, budget)?,
            store,
            position: Position::default(),
            most_counts: 0,
            additions: 0,
            gauge: None,
            context,
            workers: (0..context.thread_count()).map(|_| Worker::heeding(cancel.clone())).collect(),
            scratch_bytes: arrangement.scratch_bytes,
            plan_bytes: 0,
            list_bytes: 0,
            replay_bytes: 0,
            recording: tape_bytes.map(|bytes| Recording::new(setup, bytes)),
            replay: None,
        })
    }

    pub fn watched_by(self, gauge: &'a Gauge<'a>) -> Self {
        Self { gauge: Some(gauge), ..self }
    }

    /// The columns that are whole.
    pub fn columns(&self) -> usize {
        let last = self.position.boundary.checked_sub(1);
        last.map_or(0, |stage| self.setup.schedule.stages[stage].columns)
    }

    pub fn has_limbs(&self) -> bool {
        matches!(self.weight_kind, WeightKind::Limbs { .. })
    }

    /// Starts from the one way to do nothing. Of several processes, only the leader supplies it.
    pub fn begin(&mut self) -> Result<()> {
        let mut jobs = Jobs::default();
        if self.context.team().leads() {
            let mut spares = Spares::default();
            let mut block = self.pool.take(0, &mut spares)?;
            self.pool.give_back(&mut spares);
            match self.weight_kind.word_bytes() {
                4 => self.pool.write::<u32>(&mut block, 0)[0] = 1,
                _ => self.pool.write::<u64>(&mut block, 0)[0] = 1,
            }
            jobs.insert(Pattern::default(), (Pattern::default(), block));
        }
        self.position = Position { boundary: 0, checksum: 1, carry: false };
        self.store.open(0, &self.pool)?;
        self.store.put(jobs, &self.pool)
    }

    /// Writes the blocks that this process holds, as [records](crate::method::dense::store::record).
    pub fn export(&mut self, out: &mut dyn Write) -> io::Result<()> {
        match &self.replay {
            Some(replay) => replay.export(out),
            None => self.store.export(&self.pool, out),
        }
    }

    /// Runs the next stage, and shows `inspect` its results before the store takes them, unless it is
    /// replayed. Returns the readout that can be taken after it, if there is one.
    pub fn advance(
        &mut self,
        inspect: &mut dyn FnMut(&Jobs, &Pool) -> Result<()>,
    ) -> Result<Option<(usize, BigUint)>> {
        let Self { setup, context, .. } = *self;
        let stage = self.position.boundary;
        if self.position.carry {
            self.pool.add_plane()?;
        }
        if !setup.steady.stages.contains(&stage) {
            self.end_replay()?;
        }
        let readout = setup.schedule.readout_after(stage);
        let (own, mut goal) = match self.replay.take() {
            Some(mut replay) => {
                let (stage, workers) = self.next_stage(false);
                let totals = replay.advance(&stage, workers, context)?;
                (totals, vec![self.replay.insert(replay).goal()])
            }
            None => self.run_from_store(readout.is_some(), inspect)?,
        };

        let carry =
            matches!(self.weight_kind, WeightKind::Limbs { bits } if own.top_bits >> bits != 0);
        let mut totals = [own.read, own.written, carry.into(), own.counts, own.additions];
        context.team().total(&mut totals);
        // One rank at most holds the goal, and the others add 0.
        context.team().total(&mut goal);
        let [read, written, carries, counts, additions] = totals;
        if read != self.position.checksum {
            return Err(state_changed(setup.schedule.stages[stage].columns));
        }
        self.position = Position { boundary: stage + 1, checksum: written, carry: carries > 0 };
        self.most_counts = self.most_counts.max(counts);
        self.additions = self.additions.saturating_add(additions);
        Ok(readout.map(|readout| (readout, self.weight_kind.value(&goal))))
    }

    pub(super) fn next_stage(&mut self, recorded: bool) -> (Stage<'_>, &mut [Worker]) {
        let stage = Stage {
            setup: self.setup,
            index: self.position.boundary,
            weight_kind: self.weight_kind,
            pool: &self.pool,
            scratch_bytes: self.scratch_bytes,
            interruptible: is_interruptible(self.context),
            gauge: self.gauge,
            recorded,
        };
        (stage, &mut self.workers)
    }

    /// Runs the jobs of the next stage. Returns what they did, and the limbs of the goal if that is
    /// to be read.
    fn run_from_store(
        &mut self,
        reads_goal: bool,
        inspect: &mut dyn FnMut(&Jobs, &Pool) -> Result<()>,
    ) -> Result<(StageTotals, Vec<u64>)> {
        let Self { setup, context, .. } = *self;
        let schedule = &setup.schedule;
        let index = self.position.boundary;
        let mut totals = StageTotals::default();
        let mut goal = vec![0; self.pool.planes()];
        self.store.open(index + 1, &self.pool)?;
        while let Some(jobs) = self.store.take(&self.pool)? {
            let tape_bytes = self.recording.as_mut().and_then(|it| it.wants(index, &jobs));
            let recorded = tape_bytes.is_some_and(|bytes| self.claim_for_replay(bytes));
            let (stage, workers) = self.next_stage(recorded);
            let (mut results, own) = stage.run(jobs, workers, context)?;
            totals.add(own);
            self.pool.budget.raise(&mut self.list_bytes, own.blocks as usize * ENTRY_BYTES)?;
            if reads_goal
                && let Some(block) = results.find(schedule.passive(index + 1), schedule.goal())
            {
                goal = (0..goal.len()).map(|plane| self.pool.limb_sum(block, plane)).collect();
            }
            inspect(&results, &self.pool)?;
            // Otherwise a further limb would cost as much as it did before the pruning.
            let has_shrunk = own.counts as usize * SHRUNK < self.pool.touched();
            if self.has_limbs() && setup.sieve(index).prunes() && has_shrunk {
                // With no room for the copy, the blocks stay where they are.
                let _ = self.pool.compact(results.blocks_mut().collect());
            }
            if recorded {
                self.keep_tape(own, &results)?;
            }
            if self.replay.is_none() {
                self.store.put(results, &self.pool)?;
            }
        }
        if schedule.is_first_of_shape(index) {
            self.pool.budget.raise(&mut self.plan_bytes, setup.bytes())?;
        }
        Ok((totals, goal))
    }

    /// Raises the claim for a replay to so many bytes, or else gives the replay up.
    fn claim_for_replay(&mut self, bytes: usize) -> bool {
        let granted = self.pool.budget.raise(&mut self.replay_bytes, bytes).is_ok();
        if !granted {
            self.give_up_replay();
        }
        granted
    }

    fn give_up_replay(&mut self) {
        self.recording = None;
        self.pool.budget.release(std::mem::take(&mut self.replay_bytes));
    }

    /// Keeps the tape of the stage just run. If it is the last of the period, a replay takes over a
    /// copy of its `results`.
    fn keep_tape(&mut self, totals: StageTotals, results: &Jobs) -> Result<()> {
        let tracks = self.workers.iter_mut().flat_map(|worker| std::mem::take(&mut worker.tracks));
        let recording = self.recording.as_mut().expect("the stage was recorded");
        recording.tapes.push(Tape::new(tracks.collect(), totals));
        let tape_bytes: usize = recording.tapes.iter().map(Tape::bytes).sum();
        let array_bytes = Replay::array_bytes(&recording.tapes, self.pool.word_bytes());
        // The second of its two arrays is first touched once the pool has been given back.
        let beyond_pool = array_bytes.saturating_sub(self.pool.touched() * self.pool.word_bytes());
        self.claim_for_replay(tape_bytes + array_bytes + beyond_pool);
        let Some(whole) = self.recording.take_if(|it| it.is_whole()) else { return Ok(()) };
        self.replay = Replay::new(self.setup, &whole.keys, whole.tapes, results, &self.pool);
        if self.replay.is_none() {
            self.give_up_replay();
            return Ok(());
        }
        // No block is in use any more, so this gives all of the pool's memory back.
        self.pool.compact(Vec::new())?;
        self.pool.budget.raise(&mut self.replay_bytes, tape_bytes + 2 * array_bytes)
    }

    /// Hands the state back to the store, if a replay holds it.
    pub(super) fn end_replay(&mut self) -> Result<()> {
        let Some(mut replay) = self.replay.take() else { return Ok(()) };
        // One of the two arrays makes way for the pool.
        self.pool.budget.release(replay.state.len());
        self.replay_bytes -= replay.state.len();
        replay.stop();
        let jobs = replay.copy_to(&self.pool, self.position.boundary)?;
        drop(replay);
        self.give_up_replay();
        self.store.put(jobs, &self.pool)
    }
}
