//! The middle of a strip: one period of stages is recorded, and the rest are played from the record.
//!
//! Once the same keys come round again, every later period routes, tiles and files them in the same
//! way. So each batch leaves a [`Track`], and the tracks of a stage make a *tape*. A stage reads one
//! array and fills a second, so no block is ever looked up, allocated or shared between threads.
//!
//! Invariant: after a tape has played, the array holds the results of its tracks end to end,
//!
//! ```text
//! | zeros | waste, blocks of track 0 | waste, blocks of track 1 | ...
//! ```
//!
//! The zeros are one [`PIECE`], which a lane without an input reads. Each waste is another, to which
//! a lane without a result writes. So the lanes need no branches.

use super::batch::{Stage, StageTotals};
use super::cpu::Worker;
use super::dispatch::dispatch;
use super::play::Play;
use super::track::{PIECE, Track};
use crate::Result;
use crate::base::Context;
use crate::method::dense::cost::FEW_BLOCKS;
use crate::method::dense::setup::SweepSetup;
use crate::method::dense::state::matching::size;
use crate::method::dense::state::pattern::Pattern;
use crate::method::dense::store::blocks::{Pool, Spares, reserve, sum_of_words};
use crate::method::dense::store::jobs::Jobs;
use hashbrown::HashMap;
use memmap2::MmapMut;
use std::io::{self, Write};
use std::ops::Range;
use std::sync::Mutex;

/// Before a track of more words than this, a thread looks whether it is to stop.
const LONG_TRACK: usize = 1 << 16;

/// One stage, as it was recorded.
pub(crate) struct Tape {
    /// Largest first.
    tracks: Vec<Track>,
    /// What the stage does. The sums that it reads and writes are those of its keys alone.
    totals: StageTotals,
    /// The start and end of each block before it that leads nowhere. Only the checksum reads them.
    unread: Vec<(usize, usize)>,
    /// Where the count of a readout lies after it.
    goal: Option<usize>,
}

impl Tape {
    pub fn new(mut tracks: Vec<Track>, totals: StageTotals) -> Self {
        tracks.sort_by_key(|track| track.class);
        let keys = tracks.iter().flat_map(|track| &track.keys);
        let written = keys.map(|key| key.0).fold(0, u64::wrapping_add);
        Self { tracks, totals: StageTotals { written, ..totals }, unread: Vec::new(), goal: None }
    }

    pub fn bytes(&self) -> usize {
        self.tracks.iter().map(Track::bytes).sum()
    }

    /// The length of the state after it.
    pub fn words(&self) -> usize {
        PIECE + self.tracks.iter().map(|track| track.words).sum::<usize>()
    }

    /// The key and the words of each block after it.
    pub fn blocks<'a>(
        &'a self,
        setup: &'a SweepSetup,
    ) -> impl Iterator<Item = (Pattern, Range<usize>)> {
        let mut next_track = PIECE;
        self.tracks.iter().flat_map(move |track| {
            let mut end = next_track + PIECE;
            next_track += track.words;
            track.keys.iter().map(move |&key| {
                let start = end;
                end += size(setup.pairs(key.ends()));
                (key, start..end)
            })
        })
    }

    /// Tells the tracks where their inputs lie among the blocks `before`. It fails if one is missing
    /// or begins beyond 32 bits.
    fn link(&mut self, mut before: HashMap<Pattern, Range<usize>>) -> Option<()> {
        for track in &mut self.tracks {
            let start = |input: Option<Pattern>| match input {
                Some(key) => u32::try_from(before.remove(&key)?.start).ok(),
                None => Some(0),
            };
            let inputs = std::mem::take(&mut track.inputs);
            track.sources = inputs.into_iter().map(start).collect::<Option<_>>()?;
        }
        self.unread = before.into_values().map(|words| (words.start, words.end)).collect();
        self.unread.sort_unstable();
        Some(())
    }
}

/// The tapes of one period, and the state while they play.
pub(crate) struct Replay<'a> {
    setup: &'a SweepSetup<'a>,
    /// The next to be played comes first, so the last describes the state.
    pub tapes: Vec<Tape>,
    word_bytes: usize,
    pub state: MmapMut,
    /// The array that the next tape fills.
    spare: Option<MmapMut>,
}

pub(super) fn in_bytes(words: &Range<usize>, word_bytes: usize) -> Range<usize> {
    words.start * word_bytes..words.end * word_bytes
}

impl<'a> Replay<'a> {
    /// The bytes of each of the two arrays.
    pub fn array_bytes(tapes: &[Tape], word_bytes: usize) -> usize {
        tapes.iter().map(Tape::words).max().unwrap_or(0) * word_bytes
    }

    /// Joins the tapes of the stages just run into a loop, if they end with the very `keys` that
    /// they began with, and copies their `results` from the pool.
    pub fn new(
        setup: &'a SweepSetup,
        keys: &[Pattern],
        mut tapes: Vec<Tape>,
        results: &Jobs,
        pool: &Pool,
    ) -> Option<Self> {
        let word_bytes = pool.word_bytes();
        let mut state = reserve(Self::array_bytes(&tapes, word_bytes), &pool.budget).ok()?;
        let spare = Some(reserve(state.len(), &pool.budget).ok()?);
        for next in 0..tapes.len() {
            let previous = (next + tapes.len() - 1) % tapes.len();
            let mut between = HashMap::with_capacity(tapes[previous].totals.blocks as usize);
            between.extend(tapes[previous].blocks(setup));
            if next == 0 {
                if keys.len() != between.len() || !keys.iter().all(|key| between.contains_key(key))
                {
                    return None;
                }
                for (key, block) in results.entries() {
                    state[in_bytes(&between[key], word_bytes)].copy_from_slice(pool.read(block, 0));
                }
            }
            tapes[previous].goal = between.get(&setup.schedule.goal()).map(|words| words.start);
            tapes[next].totals.read = tapes[previous].totals.written;
            tapes[next].link(between)?;
        }
        Some(Self { setup, tapes, word_bytes, state, spare })
    }

    pub fn last(&self) -> &Tape {
        self.tapes.last().expect("a period has a stage")
    }

    /// Frees all but the state and the tape that describes it. No tape can be played afterwards.
    pub fn stop(&mut self) {
        self.tapes.drain(..self.tapes.len() - 1);
        self.spare = None;
    }

    /// Copies the state to a pool, for the jobs at a boundary.
    pub fn copy_to(&self, pool: &Pool, boundary: usize) -> Result<Jobs> {
        let Self { setup, word_bytes, ref state, .. } = *self;
        let passive = setup.schedule.passive(boundary);
        let mut jobs = Jobs::default();
        let mut spares = Spares::default();
        for (key, words) in self.last().blocks(setup) {
            let mut block = pool.take(setup.pairs(key.ends()), &mut spares)?;
            pool.write(&mut block, 0).copy_from_slice(&state[in_bytes(&words, word_bytes)]);
            jobs.insert(passive, (key, block));
        }
        pool.give_back(&mut spares);
        Ok(jobs)
    }

    /// Writes the state as a store would.
    pub fn export(&self, out: &mut dyn Write) -> io::Result<()> {
        for (key, words) in self.last().blocks(self.setup) {
            out.write_all(bytemuck::bytes_of(&key.0))?;
            out.write_all(&self.state[in_bytes(&words, self.word_bytes)])?;
        }
        Ok(())
    }

    fn sum(&self, words: Range<usize>) -> u64 {
        sum_of_words(&self.state[in_bytes(&words, self.word_bytes)], self.word_bytes)
    }

    /// The word of a readout, if one can be taken now.
    pub fn goal(&self) -> u64 {
        self.last().goal.map_or(0, |start| self.sum(start..start + 1))
    }

    /// Plays the next tape.
    pub fn advance(
        &mut self,
        stage: &Stage,
        workers: &mut [Worker],
        context: &Context,
    ) -> Result<StageTotals> {
        let tape = &self.tapes[0];
        let mut totals = tape.totals;
        for &(start, end) in &tape.unread {
            totals.read = totals.read.wrapping_add(self.sum(start..end));
        }
        let before = &self.state[..];
        let spare = self.spare.as_mut().expect("the replay has not stopped");
        let mut unfilled = &mut spare[PIECE * self.word_bytes..];
        let mut waiting = tape.tracks.iter().map(|track| {
            let after = unfilled.split_off_mut(..track.words * self.word_bytes);
            (track, after.expect("the array has room"))
        });
        // As in any stage, the largest goes to the first worker, so only one needs scratch for it.
        let largest = waiting.next();
        let waiting = Mutex::new(waiting);
        let play = |worker: &mut Worker, mut first| -> Result<StageTotals> {
            let mut own = StageTotals::default();
            let next = || waiting.lock().expect("no thread panicked").next();
            while let Some((track, after)) = Option::take(&mut first).or_else(next) {
                if stage.interruptible && track.words > LONG_TRACK {
                    context.proceed()?;
                }
                let scratch = stage.room(&mut worker.scratch, track.scratch, track.lanes)?;
                own.add(dispatch(Play { track, before, after, scratch }, stage, track.lanes));
            }
            Ok(own)
        };
        let (first, others) = workers.split_first_mut().expect("there is a worker");
        if others.is_empty() || totals.blocks < FEW_BLOCKS as u64 {
            totals.add(play(first, largest)?);
        } else {
            let mut outcomes = Vec::from_iter(others.iter().map(|_| Ok(StageTotals::default())));
            // A stage may take less time than it takes to wake a thread, so this one does not sleep.
            totals.add(context.pool()?.in_place_scope(|scope| {
                for (worker, outcome) in others.iter_mut().zip(&mut outcomes) {
                    scope.spawn(|_| *outcome = play(worker, None));
                }
                play(first, largest)
            })?);
            for outcome in outcomes {
                totals.add(outcome?);
            }
        }
        std::mem::swap(&mut self.state, spare);
        self.tapes.rotate_left(1);
        Ok(totals)
    }
}
