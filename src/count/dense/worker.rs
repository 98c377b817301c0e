//! One thread's share of a stage: gather a batch into scratch, follow its plan, scatter the results.

use super::blocks::{Spares, reserve};
use super::jobs::Jobs;
use super::kernel;
use super::matching::size;
use super::operation::{Operation, Term};
use super::pattern::{Effect, MOST_SLOTS};
use super::plan::{Node, Role};
use super::ring::{Adder, Modulo31, Modulo63, Modulo64, Plain32, Plain64, Ring, Word};
use super::route::Route;
use super::stage::{Batch, MOST_LANES, Task};
use super::tiles::{Piece, Tiler};
use super::transfer::{Blanks, Porter};
use crate::Result;
use memmap2::MmapMut;
use std::ops::Range;

/// What a stage did.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    /// The sum of the keys and words that were read, modulo 2^64.
    pub read: u64,
    /// The same for those written. The next stage must read as much, or a bit has flipped.
    pub written: u64,
    /// The bits set in any top limb.
    pub top_bits: u64,
    pub blocks: u64,
    pub counts: u64,
    pub additions: u64,
}

impl Tally {
    pub fn add(&mut self, other: Self) {
        self.read = self.read.wrapping_add(other.read);
        self.written = self.written.wrapping_add(other.written);
        self.top_bits |= other.top_bits;
        self.blocks += other.blocks;
        self.counts += other.counts;
        self.additions += other.additions;
    }
}

#[derive(Default)]
pub(super) struct Worker {
    scratch: Option<MmapMut>,
    scratch_claimed: usize,
    route: Route,
    tiler: Tiler,
    spares: Spares,
    blanks: Box<Blanks>,
    results: Jobs,
    tally: Tally,
}

/// One run of a batch's plan, on some of its limbs.
pub(super) struct Round<'a> {
    pub task: &'a Task<'a>,
    pub batch: &'a Batch<'a>,
    /// The lanes of each job.
    pub lanes: [Range<usize>; MOST_LANES],
    /// The limb in each lane.
    pub planes: [usize; MOST_LANES],
    /// The jobs that have a lane.
    jobs: u8,
}

impl Worker {
    pub fn run(&mut self, task: &Task, mut batch: Batch) -> Result<()> {
        self.route.find(task, &mut batch, &mut self.spares, &mut self.tally)?;
        if !self.route.transfers.is_empty() {
            let mut scratch = self.scratch(task, &batch)?;
            // From the top limb down, so that a limb is overwritten only after its carry was read.
            let limbs = |job: usize| (0..task.pool.planes()).rev().map(move |plane| (job, plane));
            for lanes in
                (0..batch.jobs.len()).flat_map(limbs).collect::<Vec<_>>().chunks(batch.lanes)
            {
                let round = Round::new(task, &batch, lanes);
                match task.ring {
                    Ring::Limbs { .. } => self.in_ring(Plain64, &round, &mut scratch),
                    Ring::Modulo(m) if m.is_power_of_two() && m <= 1 << 32 => {
                        self.in_ring(Plain32, &round, &mut scratch)
                    }
                    Ring::Modulo(m) if m.is_power_of_two() => {
                        self.in_ring(Plain64, &round, &mut scratch)
                    }
                    Ring::Modulo(m) if m < 1 << 31 => {
                        self.in_ring(Modulo31(m as u32), &round, &mut scratch)
                    }
                    Ring::Modulo(m) if m < 1 << 63 => {
                        self.in_ring(Modulo63(m as u64), &round, &mut scratch)
                    }
                    Ring::Modulo(m) => self.in_ring(Modulo64(m as u64), &round, &mut scratch),
                }
            }
            self.scratch = Some(scratch);
        }
        self.route.deliver(task, &mut self.results, &mut self.spares, &mut self.tally);
        task.pool.give_back(&mut self.spares);
        Ok(())
    }

    /// Hands over what this thread made in the stage.
    pub fn finish(&mut self) -> (Jobs, Tally) {
        (std::mem::take(&mut self.results), std::mem::take(&mut self.tally))
    }

    fn scratch(&mut self, task: &Task, batch: &Batch) -> Result<MmapMut> {
        let bytes = batch.layout[batch.layout.len() - 1]
            .saturating_mul(batch.lanes * task.pool.word_bytes());
        task.pool.meter.raise(&mut self.scratch_claimed, bytes)?;
        match self.scratch.take().filter(|scratch| scratch.len() >= bytes) {
            Some(scratch) => Ok(scratch),
            None => reserve(bytes.max(task.scratch_bytes).next_multiple_of(4096), &task.pool.meter),
        }
    }

    fn in_ring<A: Adder>(&mut self, adder: A, round: &Round, scratch: &mut [u8]) {
        match round.batch.lanes {
            1 => self.in_lanes::<A, 1>(adder, round, bytemuck::cast_slice_mut(scratch)),
            2 => self.in_lanes::<A, 2>(adder, round, bytemuck::cast_slice_mut(scratch)),
            8 if const { size_of::<A::Word>() == 4 } => {
                self.in_lanes::<A, 8>(adder, round, bytemuck::cast_slice_mut(scratch))
            }
            _ => self.in_lanes::<A, 4>(adder, round, bytemuck::cast_slice_mut(scratch)),
        }
    }

    fn in_lanes<A: Adder, const L: usize>(
        &mut self,
        adder: A,
        round: &Round,
        words: &mut [A::Word],
    ) {
        let arch = round.task.course.tuning.arch;
        let kernel = |scratch: &mut [[A::Word; L]], pieces: &[Piece]| {
            kernel::run(arch, adder, scratch, pieces)
        };
        self.follow(round, words.as_chunks_mut().0, &kernel);
    }

    #[expect(clippy::type_complexity, reason = "the kernel")]
    fn follow<W: Word, const L: usize>(
        &mut self,
        round: &Round,
        scratch: &mut [[W; L]],
        kernel: &dyn Fn(&mut [[W; L]], &[Piece]),
    ) {
        let batch = round.batch;
        let below: [u8; MOST_SLOTS] =
            std::array::from_fn(|slot| batch.class.places.ends_below(slot) as u8);
        let pairs =
            |node: &Node| round.task.course.pairs(batch.class.ends.0 + usize::from(node.ends));
        let start = |node: &Node| {
            batch.layout[usize::from(node.ends)] + node.place as usize * size(pairs(node))
        };
        // The lanes of each set of the first four jobs, and of the last four.
        let halves = [0, 4].map(|first| {
            (0..4).fold([0; 16], |sums: [usize; 16], job| {
                std::array::from_fn(|jobs| {
                    sums[jobs] + (jobs >> job & 1) * round.lanes[first + job].len()
                })
            })
        });
        let lanes_of =
            |jobs: u8| halves[0][usize::from(jobs & 15)] + halves[1][usize::from(jobs >> 4)];
        let mut transferred = 0;
        for (index, node) in batch.plan.nodes.iter().enumerate() {
            let own = self.route.transfers[transferred..]
                .iter()
                .take_while(|transfer| transfer.node as usize == index);
            let transfers = transferred..transferred + own.count();
            transferred = transfers.end;
            let live = self.route.live[index] & round.jobs;
            if live == 0 {
                continue;
            }
            let block = start(node)..start(node) + size(pairs(node));
            if node.role == Role::Input {
                self.tiler.flush(&mut |pieces| kernel(scratch, pieces));
                self.porter(round).gather(transfers, &mut scratch[block]);
                continue;
            }
            let mut empty = true;
            for source in batch.plan.sources(node) {
                let jobs = self.route.live[source.node as usize] & live;
                let place = |i: usize, slot: u8| source.ranks[i] + below[usize::from(slot)];
                let sorted =
                    |a: u8, b: u8| (place(0, a).min(place(1, b)), place(0, a).max(place(1, b)));
                let operation = match source.effect {
                    _ if jobs == 0 => continue,
                    Effect::Keep => {
                        empty = false;
                        continue;
                    }
                    // Without ends there is nothing to rearrange: a tour has closed, or these are covers.
                    _ if pairs(node) == 0 => Operation::Copy,
                    Effect::Loop => Operation::Copy,
                    Effect::Move(a, b) => Operation::moving(place(0, a), place(1, b)),
                    Effect::Insert(a, b) => Operation::Insert(sorted(a, b).0, sorted(a, b).1),
                    Effect::Join(a, b) => Operation::Join(sorted(a, b).0, sorted(a, b).1),
                };
                let from = &batch.plan.nodes[source.node as usize];
                self.tally.additions += (size(pairs(from)) * lanes_of(jobs)) as u64;
                self.tiler.terms.push(Term { operation, source: start(from) });
            }
            self.tiler.add(pairs(node), block.start, empty, &mut |pieces| kernel(scratch, pieces));
            if !transfers.is_empty() {
                self.tiler.flush(&mut |pieces| kernel(scratch, pieces));
                self.porter(round).scatter(transfers, &scratch[block]);
            }
        }
        self.tiler.flush(&mut |pieces| kernel(scratch, pieces));
    }

    fn porter<'a>(&'a mut self, round: &'a Round) -> Porter<'a> {
        Porter { round, route: &mut self.route, blanks: &mut self.blanks, tally: &mut self.tally }
    }
}

impl<'a> Round<'a> {
    /// The round with these (job, limb) in its lanes.
    fn new(task: &'a Task, batch: &'a Batch, lanes: &[(usize, usize)]) -> Self {
        let of = |job: usize| {
            lanes.partition_point(|lane| lane.0 < job)..lanes.partition_point(|lane| lane.0 <= job)
        };
        Self {
            task,
            batch,
            lanes: std::array::from_fn(of),
            planes: std::array::from_fn(|lane| lanes.get(lane).map_or(0, |lane| lane.1)),
            jobs: lanes.iter().fold(0, |jobs, lane| jobs | 1 << lane.0),
        }
    }
}
