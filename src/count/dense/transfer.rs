//! Between the store, where each limb of each job is a row of words, and scratch, where they are
//! the lanes of one vector. Blocks pass a stretch at a time through a buffer in the nearest cache.

use super::kernel::{prefetch, vectorised};
use super::ring::{Ring, Word};
use super::route::Route;
use super::stage::MOST_LANES;
use super::transpose::{into_lanes, into_rows};
use super::worker::{Round, Tally};
use std::ops::Range;

/// The counts in a stretch: a tile of 4 pairs is one, and a larger block a whole number.
const STRETCH: usize = 105;
/// Blocks lie anywhere in memory, so each is asked for this many transfers before its turn.
const AHEAD: usize = 8;

/// Room for a stretch of every lane.
pub(super) struct Buffer([u64; STRETCH * MOST_LANES]);

impl Default for Buffer {
    fn default() -> Self {
        Self([0; _])
    }
}

impl Buffer {
    #[inline(always)]
    fn rows<W: Word, const L: usize>(&mut self) -> &mut [[W; STRETCH]; L] {
        let rows = bytemuck::cast_slice_mut(&mut self.0[..]).as_chunks_mut().0;
        rows.first_chunk_mut().expect("there is a row for every lane")
    }
}

/// What a round's transfers work with.
pub(super) struct Porter<'a> {
    pub round: &'a Round<'a>,
    pub route: &'a mut Route,
    pub buffer: &'a mut Buffer,
    pub tally: &'a mut Tally,
}

impl Porter<'_> {
    /// Fills a node from the blocks of some of the route's transfers. Other lanes become 0.
    pub fn gather<W: Word, const L: usize>(
        &mut self,
        transfers: Range<usize>,
        node: &mut [[W; L]],
    ) {
        let Self { round, route, buffer, tally } = self;
        let (pool, arch) = (round.task.pool, round.task.course.tuning.arch);
        let carrying = match round.task.ring {
            Ring::Limbs { bits } if pool.planes() > 1 => Some(bits),
            _ => None,
        };
        vectorised(
            arch,
            #[inline(always)]
            || {
                for ahead in
                    route.transfers.iter().skip(transfers.start + AHEAD).take(transfers.len())
                {
                    for lane in round.lanes[usize::from(ahead.job)].clone() {
                        prefetch(
                            pool.read::<W>(&route.blocks[ahead.block as usize], round.planes[lane]),
                        );
                    }
                }
                let (rows, mut sum) = (buffer.rows::<W, L>(), 0u64);
                if transfers.len() < round.batch.jobs.len() {
                    for row in &mut *rows {
                        row[..node.len().min(STRETCH)].fill(W::zeroed());
                    }
                }
                for (stretch, vectors) in node.chunks_mut(STRETCH).enumerate() {
                    for transfer in &route.transfers[transfers.clone()] {
                        let block = &route.blocks[transfer.block as usize];
                        for lane in round.lanes[usize::from(transfer.job)].clone() {
                            let (plane, row) = (round.planes[lane], &mut rows[lane]);
                            let (words, later) = pool.read::<W>(block, plane)[stretch * STRETCH..]
                                .split_at(vectors.len());
                            prefetch(later);
                            sum = sum.wrapping_add(copy(row, words).sum);
                            if let Some(bits) = carrying {
                                let below = plane
                                    .checked_sub(1)
                                    .map(|below| &pool.read(block, below)[stretch * STRETCH..]);
                                carry(&mut row[..words.len()], below, bits);
                            }
                        }
                    }
                    into_lanes(arch, rows, vectors);
                }
                tally.read = tally.read.wrapping_add(sum);
            },
        );
    }

    /// Stores a node in the blocks of some of the route's transfers.
    pub fn scatter<W: Word, const L: usize>(&mut self, transfers: Range<usize>, node: &[[W; L]]) {
        let Self { round, route, buffer, tally } = self;
        let (pool, arch) = (round.task.pool, round.task.course.tuning.arch);
        vectorised(
            arch,
            #[inline(always)]
            || {
                let (rows, transfers) =
                    (buffer.rows::<W, L>(), &route.transfers[transfers.clone()]);
                for (stretch, vectors) in node.chunks(STRETCH).enumerate() {
                    into_rows(arch, vectors, rows);
                    for transfer in transfers {
                        let block = &mut route.blocks[transfer.block as usize];
                        for lane in round.lanes[usize::from(transfer.job)].clone() {
                            let mut turned;
                            let mut row = &rows[lane][..vectors.len()];
                            if let Some(table) = transfer.reversal {
                                turned = [W::zeroed(); STRETCH];
                                for (word, &x) in turned
                                    .iter_mut()
                                    .zip(&route.reversals.table(table)[stretch * STRETCH..])
                                {
                                    *word = node[x as usize][lane % L];
                                }
                                row = &turned[..vectors.len()];
                            }
                            let plane = round.planes[lane];
                            let (words, later) = pool.write(block, plane)[stretch * STRETCH..]
                                .split_at_mut(row.len());
                            prefetch(later);
                            let copied = copy(words, row);
                            tally.written = tally.written.wrapping_add(copied.sum);
                            tally.top_bits |=
                                if plane + 1 == pool.planes() { copied.bits } else { 0 };
                        }
                    }
                }
            },
        );
    }
}

/// The sum of some words, and the bits set in any of them.
#[derive(Default)]
struct Copied {
    sum: u64,
    bits: u64,
}

#[inline(always)]
fn copy<W: Word>(to: &mut [W], from: &[W]) -> Copied {
    let mut copied = Copied::default();
    for (to, &word) in to.iter_mut().zip(from) {
        *to = word;
        copied.sum = copied.sum.wrapping_add(word.into());
        copied.bits |= word.into();
    }
    copied
}

/// Keeps the low bits of each limb, and adds the high bits of the limb below it.
#[inline(always)]
fn carry<W: Word>(limbs: &mut [W], below: Option<&[W]>, bits: u32) {
    for limb in &mut *limbs {
        *limb = W::truncate((*limb).into() & ((1 << bits) - 1));
    }
    for (limb, &lower) in limbs.iter_mut().zip(below.unwrap_or_default()) {
        *limb = W::truncate((*limb).into().wrapping_add(lower.into() >> bits));
    }
}
