//! The middle of a strip: one period of stages is recorded, and the rest are played from the record.
//!
//! Once the same keys come round again, every later period routes, tiles and files them in the same
//! way. So each batch leaves a [`Track`], and the tracks of a stage make a *tape*. While tapes play,
//! the state is one array in which the tracks' results lie end to end. A stage reads that array and
//! fills a second, so no block is ever looked up, allocated or shared between threads.

use super::batch::{Stage, Tally};
use super::cpu::{Worker, dispatch};
use super::play::Play;
use super::track::{PIECE, Track};
use crate::Result;
use crate::arith::weight::sum;
use crate::base::Context;
use crate::method::dense::setup::Setup;
use crate::method::dense::state::matching::size;
use crate::method::dense::state::pattern::Pattern;
use crate::method::dense::store::blocks::{Pool, Spares, reserve};
use crate::method::dense::store::jobs::Jobs;
use hashbrown::HashMap;
use memmap2::MmapMut;
use std::io::{self, Write};
use std::ops::Range;
use std::sync::Mutex;

/// A stage with fewer blocks is played by one thread.
const FEW_BLOCKS: u64 = 1000;

/// One stage, as it was recorded.
pub(crate) struct Tape {
    /// Largest first.
    tracks: Vec<Track>,
    /// What the stage does, apart from the sums of its words.
    tally: Tally,
    /// The blocks before it that lead nowhere. Only the checksum reads them.
    unread: Vec<Range<usize>>,
    /// Where the count of a readout lies after it.
    goal: Option<usize>,
}

impl Tape {
    pub fn new(mut tracks: Vec<Track>, tally: Tally) -> Self {
        tracks.sort_by_key(|track| track.class);
        let keys = tracks.iter().flat_map(|track| &track.keys);
        let tally = Tally { written: keys.fold(0, |sum, key| sum.wrapping_add(key.0)), ..tally };
        Self { tracks, tally, unread: Vec::new(), goal: None }
    }

    pub fn bytes(&self) -> usize {
        self.tracks.iter().map(Track::bytes).sum()
    }

    /// The length of the state after it.
    pub fn words(&self) -> usize {
        PIECE + self.tracks.iter().map(|track| track.words).sum::<usize>()
    }

    /// The key and the words of each block after it.
    pub fn blocks<'a>(&'a self, setup: &'a Setup) -> impl Iterator<Item = (Pattern, Range<usize>)> {
        let mut end = PIECE;
        self.tracks.iter().flat_map(move |track| {
            let mut start = end + PIECE;
            end += track.words;
            track.keys.iter().map(move |&key| {
                let length = size(setup.pairs(key.ends()));
                start += length;
                (key, start - length..start)
            })
        })
    }

    /// Tells the tracks where their blocks lie after the `previous` tape, unless that is too far.
    fn link(&mut self, mut previous: HashMap<Pattern, Range<usize>>) -> Option<()> {
        for track in &mut self.tracks {
            let source = |key: Option<Pattern>| match key {
                Some(key) => u32::try_from(previous.remove(&key)?.start).ok(),
                None => Some(0),
            };
            track.sources =
                std::mem::take(&mut track.wanted).into_iter().map(source).collect::<Option<_>>()?;
        }
        self.unread = previous.into_values().collect();
        self.unread.sort_unstable_by_key(|words| words.start);
        Some(())
    }
}

/// The tapes of one period, and the state while they play.
pub(crate) struct Replay<'a> {
    setup: &'a Setup<'a>,
    /// The next to be played comes first, so the last describes the state.
    pub tapes: Vec<Tape>,
    word_bytes: usize,
    pub state: MmapMut,
    spare: MmapMut,
}

impl<'a> Replay<'a> {
    /// The bytes of each of the two arrays.
    pub fn array_bytes(tapes: &[Tape], word_bytes: usize) -> usize {
        tapes.iter().map(Tape::words).max().unwrap_or(0) * word_bytes
    }

    /// Joins the tapes of the stages just run into a loop, if they end with the very `keys` that
    /// they began with, and copies their results from the pool.
    pub fn new(
        setup: &'a Setup,
        (keys, mut tapes): (Vec<Pattern>, Vec<Tape>),
        results: &Jobs,
        pool: &Pool,
    ) -> Option<Self> {
        let word_bytes = pool.word_bytes();
        let array = || reserve(Self::array_bytes(&tapes, word_bytes), &pool.budget).ok();
        let (mut state, spare) = (array()?, array()?);
        for i in 0..tapes.len() {
            let before = (i + tapes.len() - 1) % tapes.len();
            let mut blocks = HashMap::with_capacity(tapes[before].tally.blocks as usize);
            blocks.extend(tapes[before].blocks(setup));
            if i == 0 {
                if keys.len() != blocks.len() || !keys.iter().all(|key| blocks.contains_key(key)) {
                    return None;
                }
                for (key, block) in results.entries() {
                    let words = pool.read(block, 0);
                    state[blocks[key].start * word_bytes..][..words.len()].copy_from_slice(words);
                }
            }
            tapes[before].goal = blocks.get(&setup.schedule.goal()).map(|words| words.start);
            tapes[i].tally.read = tapes[before].tally.written;
            tapes[i].link(blocks)?;
        }
        Some(Self { setup, tapes, word_bytes, state, spare })
    }

    pub fn last(&self) -> &Tape {
        self.tapes.last().expect("a period has a stage")
    }

    fn bytes(&self, words: Range<usize>) -> Range<usize> {
        words.start * self.word_bytes..words.end * self.word_bytes
    }

    /// Copies the state back to the pool, for the jobs at a boundary.
    pub fn unload(self, boundary: usize, pool: &Pool) -> Result<Jobs> {
        let Self { setup, mut tapes, word_bytes, state, spare } = self;
        let last = tapes.pop().expect("a period has a stage");
        drop((tapes, spare));
        let (mut jobs, mut spares) = (Jobs::default(), Spares::default());
        let passive = setup.schedule.passive(boundary);
        for (key, words) in last.blocks(setup) {
            let mut block = pool.take(setup.pairs(key.ends()), &mut spares)?;
            let bytes = words.start * word_bytes..words.end * word_bytes;
            pool.write(&mut block, 0).copy_from_slice(&state[bytes]);
            jobs.insert(passive, (key, block));
        }
        pool.give_back(&mut spares);
        Ok(jobs)
    }

    /// Writes the state as a store would.
    pub fn export(&self, out: &mut dyn Write) -> io::Result<()> {
        self.last().blocks(self.setup).try_for_each(|(key, words)| {
            out.write_all(bytemuck::bytes_of(&key.0))?;
            out.write_all(&self.state[self.bytes(words)])
        })
    }

    /// The sum of some words of the state.
    fn sum(&self, words: Range<usize>) -> u64 {
        let bytes = &self.state[self.bytes(words)];
        match self.word_bytes {
            4 => sum::<u32>(bytemuck::cast_slice(bytes)),
            _ => sum::<u64>(bytemuck::cast_slice(bytes)),
        }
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
    ) -> Result<Tally> {
        let (tape, word_bytes) = (&self.tapes[0], self.word_bytes);
        let mut tally = tape.tally;
        for words in &tape.unread {
            tally.read = tally.read.wrapping_add(self.sum(words.clone()));
        }
        let (before, mut rest) = (&self.state[..], &mut self.spare[PIECE * word_bytes..]);
        let mut parts = tape.tracks.iter().map(|track| {
            (track, rest.split_off_mut(..track.words * word_bytes).expect("the array has room"))
        });
        // As in any stage, the largest goes to the first worker.
        let largest = parts.next();
        let (queue, outcome) = (Mutex::new(parts), Mutex::new(Ok(tally)));
        let work = |worker: &mut Worker, first: Option<(&Track, &mut [u8])>| {
            let (mut own, mut first) = (Tally::default(), first);
            let mut play = || -> Result<()> {
                let next = || queue.lock().expect("no thread panicked").next();
                while let Some((track, after)) =
                    first.take().or_else(|| next().map(|(track, after)| (track, &mut *after)))
                {
                    if stage.interruptible && track.words > 1 << 16 {
                        context.proceed()?;
                    }
                    let scratch = stage.room(&mut worker.scratch, track.scratch, track.lanes)?;
                    let play =
                        Play { arch: stage.setup.tuning.arch, track, before, after, scratch };
                    own.add(dispatch(play, stage.weight_kind, track.lanes));
                }
                Ok(())
            };
            match (play(), &mut *outcome.lock().expect("no thread panicked")) {
                (Ok(()), Ok(tally)) => tally.add(own),
                (Err(error), outcome) => *outcome = Err(error),
                (Ok(()), Err(_)) => {}
            }
        };
        let (first, others) = workers.split_first_mut().expect("there is a worker");
        if others.is_empty() || tally.blocks < FEW_BLOCKS {
            work(first, largest);
        } else {
            // A stage may take less time than it takes to wake a thread, so this one does not sleep.
            context.pool()?.in_place_scope(|scope| {
                others.iter_mut().for_each(|worker| scope.spawn(|_| work(worker, None)));
                work(first, largest);
            });
        }
        let tally = outcome.into_inner().expect("no thread panicked")?;
        std::mem::swap(&mut self.state, &mut self.spare);
        self.tapes.rotate_left(1);
        Ok(tally)
    }
}
