//! Taking a [shortcut](crate::method::dense::schedule::shortcut) during a replay.
//!
//! The *completions* of a state are the ways to finish a tour from it in so many more columns. They
//! are laid out as the replay lays out its counts, so a readout is the product of two arrays.

use super::cpu::{InLanes, dispatch};
use super::far_half::FarHalf;
use super::replay::Replay;
use super::sweep::Sweep;
use crate::arith::weight::{Weight, WeightKind, Word, dot, sum};
use crate::base::{Budget, Context};
use crate::method::dense::kernel::loops::vectorised;
use crate::method::dense::schedule::shortcut::{Meeting, Shortcut};
use crate::method::dense::setup::Setup;
use crate::method::dense::store::blocks::reserve;
use crate::{Error, Result};
use memmap2::MmapMut;
use num_bigint::BigUint;
use pulp::Arch;
use rayon::prelude::*;

/// A thread multiplies this many bytes at a time.
const LOT: usize = 1 << 16;
/// Up to this many bytes, waking a second thread would take longer than it saves.
const FEW: usize = 1 << 21;

/// The completions after one stage of the period.
struct Array {
    words: MmapMut,
    checksum: u64,
}

pub(crate) struct Completions<'a> {
    shortcut: &'a Shortcut,
    /// The meetings that have begun, with an array for each stage of the period that has any ways.
    begun: Vec<(Meeting, Vec<Option<Array>>)>,
}

impl<'a> Completions<'a> {
    pub fn new(shortcut: &'a Shortcut) -> Self {
        Self { shortcut, begun: Vec::new() }
    }

    /// The later readouts that the state of a sweep gives. If there is no replay or no room, there
    /// are none, and the sweep has to reach them by itself.
    pub fn readouts(&mut self, sweep: &Sweep, context: &Context) -> Result<Vec<(usize, BigUint)>> {
        let (schedule, stage) = (&sweep.setup.schedule, sweep.position.boundary - 1);
        let (Some(replay), WeightKind::Modulo(modulus), true) =
            (&sweep.replay, sweep.weight_kind, schedule.ends_column(stage))
        else {
            return Ok(Vec::new());
        };
        let (shortcut, columns) = (self.shortcut, schedule.stages[stage].columns);
        for &meeting in shortcut.meetings.iter().filter(|meeting| meeting.far == columns) {
            let (setup, budget) = (sweep.setup, &sweep.pool.budget);
            let making = Making { shortcut, setup, now: stage, budget, replay, context };
            match dispatch(making, sweep.weight_kind, 1) {
                Err(Error::OutOfMemory { .. }) => {}
                arrays => self.begun.push((meeting, arrays?)),
            }
        }
        let (arch, mut readouts) = (sweep.setup.tuning.arch, Vec::new());
        for (Meeting { far, longest }, arrays) in &self.begun {
            let board = columns + shortcut.reach + far;
            let place = schedule.adjacency.problem.readouts.binary_search(&(board * shortcut.rows));
            let Some(place) = place.ok().filter(|_| board <= *longest) else { continue };
            let count = match (&arrays[stage % arrays.len()], sweep.pool.word_bytes()) {
                (None, _) => BigUint::ZERO,
                (Some(array), 4) => array.times::<u32>(arch, &replay.state, context)?,
                (Some(array), _) => array.times::<u64>(arch, &replay.state, context)?,
            };
            readouts.push((place, count % modulus));
        }
        Ok(readouts)
    }
}

impl Array {
    fn times<W: Word>(&self, arch: Arch, state: &[u8], context: &Context) -> Result<BigUint> {
        let product = |(ways, counts): (&[u8], &[u8])| {
            let (ways, mut sums) = (bytemuck::cast_slice::<_, W>(ways), Default::default());
            vectorised(
                arch,
                #[inline(always)]
                |_| sums = (dot(ways, bytemuck::cast_slice(counts)), sum(ways)),
            );
            sums
        };
        let add = |a: (BigUint, u64), b: (BigUint, u64)| (a.0 + b.0, a.1.wrapping_add(b.1));
        let (count, checksum) = match self.words.len() > FEW {
            true => context.pool()?.install(|| {
                let lots = self.words.par_chunks(LOT).zip(state.par_chunks(LOT));
                lots.map(product).reduce(Default::default, add)
            }),
            false => self
                .words
                .chunks(LOT)
                .zip(state.chunks(LOT))
                .map(product)
                .fold(Default::default(), add),
        };
        let changed = "the state changed between two stages: memory is faulty; test the machine and count again";
        (checksum == self.checksum)
            .then_some(count)
            .ok_or_else(|| Error::CheckFailed(changed.into()))
    }
}

/// Makes the completions by the state that a sweep has now.
struct Making<'a> {
    shortcut: &'a Shortcut,
    setup: &'a Setup<'a>,
    /// The stage that was played last.
    now: usize,
    budget: &'a Budget,
    replay: &'a Replay<'a>,
    context: &'a Context,
}

impl InLanes for Making<'_> {
    type Output = Result<Vec<Option<Array>>>;

    fn in_lanes<A: Weight, const L: usize>(self, weight: A) -> Self::Output {
        self.context.pool()?.install(|| self.make(weight))
    }
}

impl Making<'_> {
    fn make<A: Weight>(&self, weight: A) -> Result<Vec<Option<Array>>> {
        let &Self { shortcut, setup, now, budget, replay, context } = self;
        let period = replay.tapes.len();
        let half = FarHalf::new((setup, shortcut), (replay, now), weight, budget, context)?;
        let mut arrays = Vec::from_iter((0..period).map(|_| None));
        // The tapes lie in the order in which they were last played.
        for (stage, tape) in (now + 1 - period..).zip(&replay.tapes) {
            if setup.schedule.ends_column(stage) {
                let bytes = tape.words() * size_of::<A::Word>();
                budget.claim(bytes)?;
                let mut words = reserve(bytes, budget)?;
                let ways = bytemuck::cast_slice_mut(&mut words).as_chunks_mut().0;
                match half.complete(stage, tape, ways) {
                    true => {
                        let checksum = sum::<A::Word>(bytemuck::cast_slice(&words));
                        arrays[stage % period] = Some(Array { words, checksum });
                    }
                    false => budget.release(bytes),
                }
            }
        }
        Ok(arrays)
    }
}
