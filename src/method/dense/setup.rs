//! Everything about a sweep that does not depend on the numbers: its schedule, its plans, where it
//! is pruned, and how large its state will be.

use super::schedule::bits;
use super::schedule::class::Class;
use super::schedule::plan::{Ends, Plan};
use super::schedule::prune::{Sieve, Thinning};
use super::schedule::shape::StageShape;
use super::schedule::stages::Schedule;
use super::schedule::steady::Steady;
use super::schedule::strip::InnerStages;
use super::state::frontier::{PatternCensus, PerBlockSize, counts};
use super::state::mirror;
use super::state::pattern::Pattern;
use super::tuning::Tuning;
use crate::arith::powers::Powers;
use crate::arith::weight::WeightKind;
use crate::base::Context;
use crate::method::Mode;
use crate::problem::{Problem, Structure};
use crate::{Error, Result};
use hashbrown::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// What [`SweepSetup::limbs`] gives on the boards that fill a memory.
const USUAL_LIMB_BITS: f32 = 48.0;
/// Threads are started for the sieves of a state of more counts than this, and for the plans of one
/// of more blocks than this. A small board is counted without any.
const THREADED_SIEVE_COUNTS: f64 = 1e7;
const THREADED_PLAN_BLOCKS: f64 = 2e4;
/// The keys take about a period to settle, another to show it, and a third to be recorded.
const PERIODS_BEFORE_REPLAY: usize = 3;

pub(crate) struct SweepSetup<'a> {
    pub schedule: Schedule<'a>,
    /// Whether blocks hold a count for each matching. Covers need only one for each pattern.
    pub matchings: bool,
    pub mode: Mode,
    pub tuning: Tuning,
    /// In a pass modulo a prime, what an edge of each score multiplies a count by; else 1.
    pub powers: Option<Powers>,
    /// Whether its [reverse](Self::reversed) follows its last stage.
    pub goes_back: bool,
    pub mirror_tables: Arc<mirror::Tables>,
    /// About how many bits the largest count has after each stage.
    pub bits: Vec<f32>,
    /// The stages that repeat, and prune nothing.
    pub steady: Steady,
    /// One for each of the schedule's shapes.
    shapes: Vec<ShapeSetup>,
    /// The stages near either edge of the board, after which some admitted blocks are missing.
    thinned: HashMap<usize, Thinning>,
}

/// What all the stages of one shape have in common.
struct ShapeSetup {
    /// The blocks that the frontier after the stage admits.
    admitted: PerBlockSize,
    /// Its [`StageShape::symmetric_blocks`].
    symmetric: PerBlockSize,
    /// The weights that the passive cells can have.
    weights: Range<i32>,
    /// By that weight and then by [`Ends`], each made when it is first needed.
    plans: Vec<[OnceLock<Plan>; 3]>,
}

impl ShapeSetup {
    fn new(shape: &StageShape) -> Self {
        let passive = shape.before.part(shape.passive());
        let most_degrees = |colour: i8| -> i32 {
            let slots = passive.slots.iter().filter(|slot| slot.colour == colour);
            slots.map(|slot| i32::from(slot.cap)).sum()
        };
        let weights = -most_degrees(-1)..most_degrees(1) + 1;
        Self {
            admitted: PatternCensus::new(&shape.after).blocks(0, 0),
            symmetric: shape.symmetric_blocks(),
            plans: weights.clone().map(|_| Default::default()).collect(),
            weights,
        }
    }
}

impl<'a> SweepSetup<'a> {
    pub fn new(
        problem: &'a Problem,
        mode: Mode,
        tuning: Tuning,
        context: &Context,
    ) -> Result<Self> {
        let matchings = matches!(problem.structure, Structure::Tour | Structure::OddTour);
        if !matchings && problem.structure != Structure::Covers {
            let why = "the dense method counts only tours and undirected covers";
            return Err(Error::Unsupported(format!("{why}; try `method=sparse`")));
        }
        Self::of(Schedule::new(problem, &tuning)?, matchings, mode, tuning, context)
    }

    /// The same sweep without its matchings. It counts covers, exactly, which bound the tours.
    pub fn for_covers(&self, context: &Context) -> Result<SweepSetup<'_>> {
        let schedule = Schedule::new(self.problem(), &self.tuning)?;
        let exact = Mode { modulus: None, ..self.mode.clone() };
        SweepSetup::of(schedule, false, exact, self.tuning, context)
    }

    pub fn of(
        schedule: Schedule<'a>,
        matchings: bool,
        mode: Mode,
        tuning: Tuning,
        context: &Context,
    ) -> Result<Self> {
        let shapes = Vec::from_iter(schedule.shapes.iter().map(ShapeSetup::new));
        let size = |stage: usize| counts(&shapes[schedule.stages[stage].shape].admitted, matchings);
        let stages = schedule.stages.len();
        let near_edges = Vec::from_iter((0..stages).filter(|&stage| {
            size(stage) >= tuning.worthwhile && Thinning::applies(&schedule, stage, tuning.prune)
        }));
        let is_large = near_edges.iter().any(|&stage| size(stage) > THREADED_SIEVE_COUNTS);
        let thin =
            |stage| (stage, Thinning::new(&schedule, stage, size(stage), matchings, tuning.prune));
        let thinned = map_tasks(context, is_large, near_edges, thin)?;
        let first_pruned = thinned.iter().find(|(_, thinning)| thinning.sieve.prunes());
        Ok(Self {
            steady: Steady::of(&schedule, first_pruned.map_or(stages, |&(stage, _)| stage)),
            bits: bits::after_stages(&schedule, matchings),
            schedule,
            matchings,
            mode,
            tuning,
            powers: None,
            goes_back: false,
            mirror_tables: Arc::default(),
            shapes,
            thinned: thinned.into_iter().collect(),
        })
    }

    /// The setup that runs the stages by which one of this sweep's states becomes a far half.
    pub fn for_far_half(&self, inner: InnerStages) -> Self {
        let slots = inner.shapes[0].after.slots.len();
        let thinned = inner.least_degrees.iter().map(|&it| Thinning::to_least_degrees(it, slots));
        let numbers = 0..inner.shapes.len();
        Self { thinned: thinned.enumerate().collect(), ..self.branch(inner.shapes, numbers) }
    }

    /// The setup that runs this sweep's stages [backwards](StageShape::reversed), the last first.
    pub fn reversed(&self) -> Self {
        let Schedule { shapes, stages, .. } = &self.schedule;
        let numbers = stages.iter().rev().map(|stage| stage.shape);
        self.branch(shapes.iter().map(StageShape::reversed).collect(), numbers)
    }

    /// That of a [branch](Schedule::branch), which prunes nothing.
    fn branch(&self, shapes: Vec<StageShape>, numbers: impl Iterator<Item = usize>) -> Self {
        Self {
            thinned: HashMap::new(),
            shapes: shapes.iter().map(ShapeSetup::new).collect(),
            schedule: self.schedule.branch(shapes, numbers),
            matchings: self.matchings,
            mode: self.mode.clone(),
            tuning: self.tuning,
            powers: None,
            goes_back: false,
            mirror_tables: self.mirror_tables.clone(),
            bits: Vec::new(),
            steady: Steady::default(),
        }
    }

    pub fn problem(&self) -> &Problem {
        &self.schedule.adjacency.problem
    }

    pub fn stages(&self) -> usize {
        self.schedule.stages.len()
    }

    pub fn columns(&self) -> usize {
        self.schedule.stages.last().map_or(0, |stage| stage.columns)
    }

    /// About how many limbs a stage works on.
    pub fn likely_planes(&self, stage: usize) -> usize {
        planes_for(stage.checked_sub(1).map_or(0.0, |before| self.bits[before]))
    }

    /// About how many bits the number of covers has, which bounds the count.
    pub fn cover_bits(&self) -> f64 {
        bits::of_covers(&self.schedule.adjacency)
    }

    /// The pairs of a block whose pattern has this many ends.
    #[inline]
    pub fn pairs(&self, ends: usize) -> usize {
        if self.matchings { ends / 2 } else { 0 }
    }

    /// The blocks that the frontier after a stage admits: a bound on those that exist.
    pub fn admitted(&self, stage: usize) -> &PerBlockSize {
        &self.shapes[self.schedule.stages[stage].shape].admitted
    }

    /// The blocks expected after a stage.
    pub fn expected(&self, stage: usize) -> PerBlockSize {
        let next = self.schedule.stages.get(stage + 1).filter(|_| self.schedule.mirrored);
        let thinning = self.thinned.get(&stage);
        std::array::from_fn(|pairs| {
            let mut blocks = self.admitted(stage)[pairs];
            if let Some(next) = next {
                // The mirror halves all but the jobs that are their own images.
                blocks = (blocks + self.shapes[next.shape].symmetric[pairs]) / 2.0;
            }
            blocks * thinning.map_or(1.0, |thinning| thinning.surviving[pairs])
        })
    }

    /// The counts expected after a stage.
    pub fn expected_counts(&self, stage: usize) -> f64 {
        counts(&self.expected(stage), self.matchings)
    }

    /// The stages that a replay is expected to play.
    pub fn replayed(&self) -> Range<usize> {
        let Steady { stages, period } = &self.steady;
        let stages = stages.start + PERIODS_BEFORE_REPLAY * period..stages.end;
        if stages.len() >= period.saturating_mul(self.tuning.least_plays) { stages } else { 0..0 }
    }

    /// The slots that tell apart the jobs that follow a stage, if any do.
    pub fn passive_after(&self, stage: usize) -> Option<Pattern> {
        if stage + 1 < self.stages() {
            return Some(self.schedule.passive(stage + 1));
        }
        self.goes_back.then(|| self.schedule.shape(stage).passive_after())
    }

    pub fn sieve(&self, stage: usize) -> &Sieve {
        self.thinned.get(&stage).map_or(Sieve::NONE, |thinning| &thinning.sieve)
    }

    /// The plan for the jobs of a shape whose passive cells have this weight and these ends.
    fn plan(&self, shape: usize, weight: i32, ends: Ends) -> &Plan {
        let ShapeSetup { weights, plans, .. } = &self.shapes[shape];
        let plan = &plans[(weight - weights.start) as usize][ends as usize];
        plan.get_or_init(|| Plan::new(&self.schedule.shapes[shape], weight, ends, self.matchings))
    }

    /// The plan for the jobs of a class at a stage, and its layout in scratch.
    pub fn plan_for(&self, stage: usize, class: Class) -> (&Plan, Vec<usize>) {
        let ends = class.ends.0;
        let plan = self.plan(self.schedule.stages[stage].shape, class.weight, Ends::of(ends));
        (plan, plan.layout(|active| self.pairs(ends + active)))
    }

    /// The widest limbs that no stage can overflow. It makes nearly all the plans.
    pub fn limbs(&self, context: &Context) -> Result<WeightKind> {
        // A count grows most where its job has the most passive ends, odd or even in number. A job
        // with no passive ends does a part of what one with an even number does.
        let mut worst_jobs = Vec::new();
        for (shape, ShapeSetup { weights, .. }) in self.shapes.iter().enumerate() {
            let passive = self.schedule.shapes[shape].passive().slots();
            for ends in passive.saturating_sub(1)..=passive {
                worst_jobs.extend(weights.clone().map(|weight| (shape, weight, ends)));
            }
        }
        let mut blocks = self.shapes.iter().map(|shape| shape.admitted.iter().sum::<f64>());
        let is_large = blocks.any(|blocks| blocks > THREADED_PLAN_BLOCKS);
        let growths = map_tasks(context, is_large, worst_jobs, |(shape, weight, ends)| {
            let parity = if ends % 2 == 1 { Ends::Odd } else { Ends::Even };
            self.plan(shape, weight, parity).growth(ends, self.matchings)
        })?;
        let growth = growths.into_iter().fold(self.tuning.least_growth, u128::max);
        let why = "the cells have too many neighbours for the dense method; try `method=sparse`";
        WeightKind::limbs(growth).ok_or_else(|| Error::Limit(why.into()))
    }

    /// Roughly the bytes of all its plans and of the mirror's tables.
    pub fn table_bytes(&self) -> f64 {
        let shapes = &self.schedule.shapes;
        let mirrors = shapes.iter().filter_map(StageShape::images_after);
        let largest_block = |shape: &ShapeSetup| shape.admitted.iter().rposition(|&it| it > 0.0);
        let most_pairs = self.shapes.iter().filter_map(largest_block).max().unwrap_or(0);
        // A job that is its own image needs no table, and the largest blocks lie in that job.
        let turned_pairs = self.pairs(2 * most_pairs).saturating_sub(1);
        mirror::table_bytes(mirrors, turned_pairs)
            + shapes.iter().map(StageShape::plan_bytes).sum::<f64>()
    }

    /// The bytes held by the plans made so far, and by the sieves.
    pub fn bytes(&self) -> usize {
        let plans = self.shapes.iter().flat_map(|shape| shape.plans.as_flattened());
        let sieves = self.thinned.values().map(|thinning| thinning.sieve.bytes());
        plans.filter_map(OnceLock::get).map(Plan::bytes).chain(sieves).sum()
    }
}

/// About how many limbs a count of so many bits has.
pub(crate) fn planes_for(bits: f32) -> usize {
    (bits / USUAL_LIMB_BITS).ceil().max(1.0) as usize
}

/// The `work` on each task, in order. Threads are started only if it `is_large`.
fn map_tasks<T: Send, R: Send>(
    context: &Context,
    is_large: bool,
    tasks: Vec<T>,
    work: impl Fn(T) -> R + Sync,
) -> Result<Vec<R>> {
    if is_large {
        context.map_in_parallel(tasks, work)
    } else {
        Ok(tasks.into_iter().map(work).collect())
    }
}
