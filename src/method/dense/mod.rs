//! The staged transfer-matrix sweep over plain arrays. docs/internals/dense.md explains it.
//!
//! On a knight's board almost every frontier state is reachable, so no state is stored with its
//! key. Each pattern of degrees owns one dense block of counts, indexed by the rank of the matching
//! of its path ends. From the mathematics up, each module uses only those before it:
//!
//! - [`state`]: what a step does to a pattern and a matching;
//! - [`kernel`]: the loops that do it to whole blocks;
//! - [`schedule`]: which steps, in which order, on which patterns;
//! - [`setup`], [`partition`], [`cost`], [`arrangement`]: all of that together, and its price;
//! - [`store`]: where the blocks wait;
//! - [`gauge`]: how much of the work is done;
//! - [`stage`]: running the jobs of a stage, and the stages of a sweep;
//! - [`facts`], [`checkpoint`], [`passes`]: as many sweeps as make the counts certain;
//! - [`points`]: a distribution, from such sweeps at many points;
//! - [`halves`]: one board from two half sweeps, in far less memory.

mod arrangement;
mod checkpoint;
mod cost;
mod facts;
mod gauge;
pub(crate) mod halves;
mod kernel;

mod partition;
mod passes;
mod points;
mod sample;
mod schedule;
mod setup;
mod stage;
mod state;
mod store;
#[cfg(test)]
mod tests;
mod tuning;

pub(crate) use points::prepare_tally;
pub(crate) use sample::prepare_sample;

use crate::base::Context;
use crate::method::{BoxedSetup, Emit, Mode, Role, Setup};
use crate::problem::Problem;
use crate::{Estimate, Report, Result};
use arrangement::{Arrangement, arrangements};
use checkpoint::{Folder, USUAL_INTERVAL, say_saved, say_unsaved};
use cost::stage_seconds;
use passes::Passes;
use setup::SweepSetup;
use tuning::Tuning;

/// The sweep of the whole problem, and the ways to run it.
struct WholeSweep<'a> {
    setup: SweepSetup<'a>,
    arrangements: Vec<Arrangement>,
}

impl<'a> WholeSweep<'a> {
    fn new(problem: &'a Problem, mode: Mode, tuning: Tuning, context: &Context) -> Result<Self> {
        let setup = SweepSetup::new(problem, mode, tuning, context)?;
        Ok(Self { arrangements: arrangements(&setup, context), setup })
    }

    /// A check that runs beside a count leaves that to the count.
    fn say_what_is_saved(&self, context: &Context) {
        let Estimate { seconds, passes, .. } = self.arrangements[0].estimate;
        if seconds < self.setup.tuning.long_seconds || self.setup.mode.role == Role::Alternative {
            return;
        }
        let Some(checkpoint) = &context.checkpoint else {
            return say_unsaved(seconds, "`checkpoint=DIR`", context);
        };
        // It can save only between two stages.
        let stages = stage_seconds(&self.setup, size_of::<u64>(), true);
        let longest_share = stages.iter().copied().fold(0.0, f64::max) / stages.iter().sum::<f64>();
        let interval = context.checkpoint_every.unwrap_or(USUAL_INTERVAL).as_secs_f64();
        say_saved(checkpoint, interval.max(longest_share * seconds / passes as f64), context);
    }
}

impl Setup for WholeSweep<'_> {
    fn estimate(&self) -> Estimate {
        self.arrangements[0].estimate.clone()
    }

    fn run(&self, context: &Context, each: Emit) -> Result<Report> {
        let SweepSetup { schedule, matchings, mode, .. } = &self.setup;
        let open = |checkpoint| {
            Folder::open(checkpoint, &schedule.adjacency, *matchings, &mode.label, context)
        };
        let mut folder = context.checkpoint.as_ref().map(open).transpose()?;
        self.say_what_is_saved(context);
        Passes::new(&self.setup, context, folder.as_mut(), &mut |place, count| each(place, count))
            .run(&self.arrangements)
    }

    fn is_unbeatable(&self) -> bool {
        self.setup.mode.all_reachable
    }
}

pub(crate) fn prepare<'p>(
    problem: &'p Problem,
    mode: Mode,
    context: &Context,
) -> Result<BoxedSetup<'p>> {
    let tuning = Tuning::new(&mode);
    Ok(Box::new(WholeSweep::new(problem, mode, tuning, context)?))
}
