//! One thread's share of a stage: gather a batch into scratch, follow its plan, scatter the results.

use super::batch::{Batch, Round, Stage, StageTotals};
use super::dispatch::{self, Kernel, LaneWork};
use super::gather::{Blanks, BlockMover};
use super::placement::Placement;
use super::program::{Lanes, Program};
use super::route::Route;
use super::scratch::Scratch;
use super::track::{Recorder, Track};
use crate::arith::powers::Factor;
use crate::arith::weight::Word;
use crate::{Cancel, Result};

use crate::method::dense::kernel::lanes::JobSet;
use crate::method::dense::kernel::tiles::{TileTerm, Tiler, Zeros};
use crate::method::dense::store::blocks::Spares;
use crate::method::dense::store::jobs::Jobs;
use pulp::Arch;
use std::ops::Range;

#[derive(Default)]
pub(crate) struct Worker {
    pub(super) scratch: Scratch,
    /// Those of its batches, if the stage is recorded.
    pub(super) tracks: Vec<Track>,
    route: Route,
    placement: Placement,
    tiler: Tiler,
    spares: Spares,
    blanks: Box<Blanks>,
    results: Jobs,
    totals: StageTotals,
}

impl Worker {
    /// One that leaves a batch half done once this switch is thrown.
    pub fn heeding(cancel: Cancel) -> Self {
        let mut worker = Self::default();
        worker.tiler.cancel = cancel;
        worker
    }

    pub fn run(&mut self, stage: &Stage, mut batch: Batch) -> Result<()> {
        let Self { route, placement, tiler, spares, blanks, totals, .. } = self;
        let counts_before = totals.counts;
        placement.find(stage, &mut batch, route, spares, totals)?;
        if !placement.transfers.is_empty() {
            let Batch { class, plan, ref layout, lanes, .. } = batch;
            let scratch = stage.room(&mut self.scratch, layout[layout.len() - 1], lanes)?;
            // From the top limb down, so that a limb is overwritten only after its carry was read.
            let limbs = |job: usize| (0..stage.pool.planes()).rev().map(move |plane| (job, plane));
            for limbs in Vec::from_iter((0..batch.jobs.len()).flat_map(limbs)).chunks(lanes) {
                let round = &Round::new(stage, limbs);
                let program = Program {
                    setup: stage.setup,
                    plan,
                    class,
                    layout,
                    live: &route.live,
                    jobs: round.jobs,
                    audit_at: None,
                };
                if stage.recorded {
                    let mut recorder = Recorder::new(&batch, placement);
                    program.follow(tiler, &mut recorder)?;
                    self.tracks.push(recorder.finish());
                }
                let mover = BlockMover { round, placement, blanks, totals, transferred: 0 };
                totals.additions +=
                    dispatch::dispatch(RoundWork { program, tiler, mover, scratch }, stage, lanes)?;
            }
        }
        placement.deliver(stage, &mut self.results, spares, totals);
        stage.pool.give_back(spares);
        if let Some(gauge) = stage.gauge {
            gauge.did((totals.counts - counts_before) as f64);
        }
        Ok(())
    }

    /// Hands over what this thread made in the stage.
    pub fn finish(&mut self) -> (Jobs, StageTotals) {
        (std::mem::take(&mut self.results), std::mem::take(&mut self.totals))
    }
}

/// All that one round works with.
struct RoundWork<'a> {
    program: Program<'a>,
    tiler: &'a mut Tiler,
    mover: BlockMover<'a>,
    scratch: &'a mut [u8],
}

impl LaneWork for RoundWork<'_> {
    /// The additions made.
    type Output = Result<u64>;

    fn run<W: Word, const L: usize>(self, _: Arch, kernel: Kernel<W, L>) -> Result<u64> {
        let Self { program, tiler, mover, scratch } = self;
        let filled = filled_lanes(mover.round);
        let scratch = bytemuck::cast_slice_mut(scratch).as_chunks_mut().0;
        program.follow(tiler, &mut PoolLanes { mover, scratch, kernel, filled })
    }
}

/// The number of lanes that each set of the first four jobs fills, and each set of the last four.
fn filled_lanes(round: &Round) -> [[usize; 16]; 2] {
    let mut filled = [[0; 16]; 2];
    for (sums, lanes) in filled.iter_mut().zip(round.lanes.chunks(4)) {
        for jobs in 1..16_usize {
            sums[jobs] = lanes[jobs.trailing_zeros() as usize].len() + sums[jobs & (jobs - 1)];
        }
    }
    filled
}

/// Lanes whose blocks lie in the pool.
struct PoolLanes<'a, W, const L: usize> {
    mover: BlockMover<'a>,
    scratch: &'a mut [[W; L]],
    kernel: Kernel<'a, W, L>,
    filled: [[usize; 16]; 2],
}

impl<W: Word, const L: usize> Lanes for PoolLanes<'_, W, L> {
    fn gather(&mut self, node: usize, block: Range<usize>, _: &mut Zeros) {
        self.mover.gather(node, &mut self.scratch[block]);
    }

    fn run(&mut self, terms: &[TileTerm]) {
        (self.kernel)(self.scratch, terms);
    }

    fn scatter(&mut self, node: usize, block: Range<usize>, _: &Zeros) {
        self.mover.scatter(node, &self.scratch[block]);
    }

    fn scale(&mut self, block: Range<usize>, by: Factor) {
        by.scale(self.scratch[block].as_flattened_mut());
    }

    fn filled(&self, jobs: JobSet) -> usize {
        self.filled[0][usize::from(jobs & 15)] + self.filled[1][usize::from(jobs >> 4 & 15)]
    }
}
