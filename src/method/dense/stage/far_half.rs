//! A state of the sweep that has gone on to decide the edges inside its frontier, so that it can serve
//! as the [far half](crate::method::dense::schedule::strip) of a longer board.

use super::batch::Stage;
use super::sweep::{Sweep, state_changed};
use crate::Result;
use crate::arith::weight::WeightKind;
use crate::base::Budget;
use crate::method::dense::cost::{ENTRY_BYTES, FEW_BLOCKS};
use crate::method::dense::setup::SweepSetup;
use crate::method::dense::store::blocks::{Pool, Spares};
use crate::method::dense::store::jobs::{Bucket, Jobs};
use std::sync::Arc;

/// Some bytes of the budget, which are given back when this is dropped.
pub(super) struct Claim {
    budget: Arc<Budget>,
    bytes: usize,
}

impl Claim {
    pub fn new(budget: &Arc<Budget>, bytes: usize) -> Result<Self> {
        budget.claim(bytes)?;
        Ok(Self { budget: budget.clone(), bytes })
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.budget.release(self.bytes);
    }
}

/// The `work` on each task, in order. Threads share the tasks unless a state has only a few `blocks`.
pub(super) fn map_tasks<T: Send, R: Send>(
    sweep: &Sweep,
    blocks: usize,
    tasks: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> Result<Vec<R>> {
    if blocks < FEW_BLOCKS {
        Ok(tasks.into_iter().map(work).collect())
    } else {
        sweep.context.map_in_parallel(tasks, work)
    }
}

/// Of a pattern and its mirror image, it holds one.
pub(super) struct FarHalf {
    pub pool: Pool,
    pub blocks: Jobs,
    /// The sum of all its keys and words, modulo 2^64.
    pub checksum: u64,
}

impl FarHalf {
    /// From a copy of the sweep's state, by the stages of `inner`.
    pub fn copying(sweep: &mut Sweep, inner: &SweepSetup) -> Result<Self> {
        let pool = sweep.pool.empty_twin()?;
        let blocks = match &sweep.replay {
            Some(replay) => replay.copy_to(&pool, sweep.position.boundary)?,
            None => copy(sweep, &pool)?,
        };
        let _lists = Claim::new(&pool.budget, blocks.blocks() * ENTRY_BYTES)?;
        Self { pool, blocks, checksum: sweep.position.checksum }.through(inner, sweep)
    }

    /// From the state itself, which the sweep must hold in its store, and is left without.
    pub fn taking(sweep: &mut Sweep, inner: &SweepSetup) -> Result<Self> {
        sweep.store.open(sweep.position.boundary, &sweep.pool)?;
        let blocks = sweep.store.take(&sweep.pool)?.unwrap_or_default();
        let empty = sweep.pool.empty_twin()?;
        let pool = std::mem::replace(&mut sweep.pool, empty);
        Self { pool, blocks, checksum: sweep.position.checksum }.through(inner, sweep)
    }

    /// Runs some stages, on the sweep's workers.
    fn through(self, inner: &SweepSetup, sweep: &mut Sweep) -> Result<Self> {
        let Self { mut pool, mut blocks, mut checksum } = self;
        let context = sweep.context;
        let mut carry = sweep.position.carry;
        for index in 0..inner.stages() {
            if carry {
                pool.add_plane()?;
            }
            let (usual, workers) = sweep.next_stage(false);
            let stage = Stage { setup: inner, index, pool: &pool, interruptible: true, ..usual };
            let (results, totals) = stage.run(blocks, workers, context)?;
            if totals.read != checksum {
                return Err(state_changed(sweep.columns()));
            }
            blocks = results;
            checksum = totals.written;
            carry = matches!(sweep.weight_kind, WeightKind::Limbs { bits } if totals.top_bits >> bits != 0);
            sweep.additions = sweep.additions.saturating_add(totals.additions);
        }
        Ok(Self { pool, blocks, checksum })
    }
}

/// The blocks in the sweep's store, copied to a twin of its pool.
fn copy(sweep: &Sweep, twin: &Pool) -> Result<Jobs> {
    let jobs = sweep.store.in_pool().expect("a shortcut keeps its state in memory");
    let Sweep { pool, context, .. } = sweep;
    let copy_bucket = |bucket: &Bucket| -> Result<Bucket> {
        context.proceed()?;
        let mut spares = Spares::default();
        let copies = bucket
            .entries()
            .map(|(key, block)| Ok((*key, pool.copy_to(twin, block, &mut spares)?)));
        let copies = copies.collect();
        twin.give_back(&mut spares);
        copies
    };
    let buckets = map_tasks(sweep, jobs.blocks(), &jobs.buckets, copy_bucket)?;
    Ok(Jobs { buckets: buckets.into_iter().collect::<Result<_>>()? })
}
