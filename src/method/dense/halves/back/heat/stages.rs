//! The three things that a pass does to a state: a stage forth, the middle, and a stage back.

use super::middle::MiddleCompleter;
use super::plan::{BACK_COST, HeatPlan};
use crate::Result;
use crate::method::dense::halves::back::setup::{BackRun, CutProblem};
use crate::method::dense::halves::filing::{Filing, Grouping};
use crate::method::dense::halves::forecast::HalfSetup;
use crate::method::dense::halves::meeting::{MiddleSum, Terms};
use crate::method::dense::halves::run::{Buckets, packed_length};
use crate::method::dense::halves::stage::HalfStage;
use crate::method::dense::halves::weigh::{DegreeSums, KeptCounts};
use crate::method::dense::halves::worker::{HalfWorker, Shared};
use crate::method::dense::setup::SweepSetup;
use crate::method::dense::store::packed::PackedWriter;
use crate::method::dense::store::pager::{Pager, Rank};
use std::cell::{Cell, RefCell};
use std::sync::Mutex;

pub(super) struct StageRunner<'a> {
    pub problem: &'a CutProblem<'a>,
    reversed: &'a [SweepSetup<'static>],
    pub plan: &'a HeatPlan,
    run: &'a BackRun<'a>,
    shared: Shared<'a>,
    workers: RefCell<Vec<HalfWorker>>,
    /// The bytes claimed for the plans of the stages.
    plan_bytes: Cell<usize>,
}

/// A stage of a half, and the share of its state that is on its way through it.
#[derive(Clone, Copy)]
pub(super) struct StagePart {
    pub half: usize,
    pub stage: usize,
    pub share: f64,
}

/// The completions at a boundary, while one or more groups add to them.
pub(super) struct Completing<'a> {
    filing: Filing,
    writers: Vec<PackedWriter<'a>>,
}

impl<'a> Completing<'a> {
    pub fn finish(self) -> Buckets<'a> {
        PackedWriter::finish(self.writers)
    }
}

impl<'a> StageRunner<'a> {
    pub fn new(
        problem: &'a CutProblem,
        reversed: &'a [SweepSetup<'static>],
        plan: &'a HeatPlan,
        run: &'a BackRun<'a>,
        pager: &'a Pager<'a>,
    ) -> Self {
        let context = pager.context;
        let shared = Shared {
            context,
            pager,
            gauge: &run.gauge,
            most_lanes: problem.tuning.most_lanes,
            scratch_bytes: plan.scratch.own_bytes as usize,
            scratch: Mutex::default(),
            huge_bytes: plan.scratch.huge_bytes as usize,
            audited: false,
            is_scored: false,
            most_score: 0,
            prime: None,
        };
        let workers = RefCell::new((0..plan.threads).map(|_| HalfWorker::new(context)).collect());
        Self { problem, reversed, plan, run, shared, workers, plan_bytes: Cell::new(0) }
    }

    pub fn additions(&self) -> u64 {
        self.workers.borrow().iter().map(|worker| worker.additions).sum()
    }

    /// From now on it works modulo this prime.
    pub fn use_prime(&mut self, prime: u64) {
        self.shared.prime = Some(prime);
    }

    /// The counts before the first stage.
    pub fn start(&self) -> Result<Buckets<'a>> {
        self.shared.start(self.problem.tuning.arch)
    }

    /// The counts after a stage, from those before it.
    pub fn forth(
        &self,
        part: StagePart,
        counts: Buckets<'a>,
        grouping: &Grouping,
    ) -> Result<Buckets<'a>> {
        let StagePart { half, stage, share } = part;
        let HalfSetup { setup, seconds, .. } = &self.problem.halves[half];
        let filing =
            Filing::new(&self.problem.cut, half, &setup.schedule, stage + 1, grouping, false);
        let mut writers = self.writers(&filing);
        self.run.begin(share * seconds[stage], packed_length(&counts));
        let forward = self.stage(half, setup, stage, &filing, None);
        forward.run(counts, &mut self.workers.borrow_mut(), &mut writers)?;
        self.end_stage(None)?;
        Ok(PackedWriter::finish(writers))
    }

    /// The completions of the `counts` that the last stage has made.
    pub fn middle(
        &self,
        StagePart { half, stage, share }: StagePart,
        counts: Buckets<'a>,
        other: Option<Buckets<'a>>,
        sums: &mut [DegreeSums],
    ) -> Result<Buckets<'a>> {
        let CutProblem { cut, halves, tuning, .. } = self.problem;
        let shared = &self.shared;
        let Completing { filing, mut writers } = self.completing(half, stage + 1);
        let length = packed_length(other.as_ref().unwrap_or(&counts));
        self.run.begin(share * BACK_COST * halves[half].pairing_seconds, length);
        let mut others = other.into_iter().flatten();
        let both = counts.into_iter().map(|own| others.next().into_iter().chain([own]).collect());
        let mut workers = self.workers.borrow_mut();
        let mut threads = Vec::from_iter(workers.iter_mut().zip(&mut writers));
        let middle = MiddleSum::new(shared, cut, halves, Terms::EachOf(half));
        middle.each_lot(both.collect(), &mut threads, &|(worker, writer), opened, couples| {
            let mut completer = MiddleCompleter {
                shared,
                arch: tuning.arch,
                prime: shared.prime.expect("a pass has a prime"),
                last: halves[half].setup.schedule.shape(stage),
                opened,
                filing: &filing,
                worker,
                writer,
            };
            completer.complete(couples)
        })?;
        drop(workers);
        self.end_stage(Some(&mut sums[stage + 1]))?;
        Ok(PackedWriter::finish(writers))
    }

    /// Adds to `earlier` the completions of the `counts` before a stage, from the `later` ones after it.
    pub fn back(
        &self,
        StagePart { half, stage, share }: StagePart,
        counts: Buckets<'a>,
        later: Buckets<'a>,
        earlier: &mut Completing<'a>,
        sums: &mut [DegreeSums],
    ) -> Result<()> {
        let HalfSetup { setup, seconds, .. } = &self.problem.halves[half];
        let threads = self.plan.threads;
        let counts =
            KeptCounts::open(counts, setup.schedule.passive(stage), self.shared.pager, threads)?;
        self.run.begin(share * BACK_COST * seconds[stage], packed_length(&later));
        let index = setup.stages() - 1 - stage;
        let reversed =
            self.stage(half, &self.reversed[half], index, &earlier.filing, Some(&counts));
        reversed.run(later, &mut self.workers.borrow_mut(), &mut earlier.writers)?;
        self.end_stage(Some(&mut sums[stage]))
    }

    fn stage<'s>(
        &'s self,
        half: usize,
        setup: &'s SweepSetup,
        index: usize,
        filing: &'s Filing,
        counts: Option<&'s KeptCounts<'a>>,
    ) -> HalfStage<'s, 'a> {
        // Without scores, every stage has the same potential.
        let potential = &self.problem.halves[half].potentials[0];
        let shared = &self.shared;
        HalfStage {
            shared,
            setup,
            potential,
            half,
            index,
            before: None,
            after: None,
            filing,
            counts,
        }
    }

    /// Room for the completions at a boundary, which go on through the stage that ends there. At the
    /// start there is no such stage, and only one block.
    pub fn completing(&self, half: usize, boundary: usize) -> Completing<'a> {
        let schedule = &self.reversed[half].schedule;
        let filing = Filing::for_jobs(schedule.shape(schedule.stages.len() - boundary.max(1)));
        Completing { writers: self.writers(&filing), filing }
    }

    /// One for each worker.
    fn writers(&self, filing: &Filing) -> Vec<PackedWriter<'a>> {
        let writer = |_| PackedWriter::new(self.shared.pager, filing.buckets(), Rank::Passing);
        self.workers.borrow().iter().map(writer).collect()
    }

    /// Collects what the workers have stored, and on the way back their `sums`.
    fn end_stage(&self, mut sums: Option<&mut DegreeSums>) -> Result<()> {
        let mut counts = 0;
        for worker in self.workers.borrow_mut().iter_mut() {
            counts += std::mem::take(&mut worker.counts);
            if let Some(sums) = &mut sums {
                sums.merge(&std::mem::take(&mut worker.weigher.sums));
            }
        }
        self.run.end(counts as usize);
        let setups = self.problem.halves.iter().map(|half| &half.setup).chain(self.reversed);
        let bytes = setups.map(SweepSetup::bytes).sum();
        let mut claimed = self.plan_bytes.get();
        self.shared.pager.make_room(|budget| budget.raise(&mut claimed, bytes))?;
        self.plan_bytes.set(claimed);
        Ok(())
    }
}
