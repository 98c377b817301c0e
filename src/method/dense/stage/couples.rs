//! Finds the completions by each block of a far half, whatever is then done with them.
//!
//! A far block and the near pattern that it completes are a *couple*. The
//! [limbs](crate::method::dense::kernel::products) of couples whose ends meet in the same order run
//! side by side in the lanes of a vector.

use super::batch::Stage;
use super::queue::share_out;
use super::scratch::Scratch;
use super::sweep::Sweep;
use crate::Result;
use crate::arith::weight::{Plain64, WeightKind, Word};
use crate::method::dense::cost::FEW_BLOCKS;
use crate::method::dense::kernel::lanes::VECTOR_BYTES;
use crate::method::dense::kernel::loops::{prefetch, vectorised};
use crate::method::dense::kernel::pairing::{Orders, Pairing, length};
use crate::method::dense::kernel::products::{add_to_limbs, limb_bits};
use crate::method::dense::kernel::tiles::Tiler;
use crate::method::dense::kernel::transpose::{into_lanes, into_rows};
use crate::method::dense::state::ends::EndOrder;
use crate::method::dense::state::matching::{Matching, size};
use crate::method::dense::store::blocks::{Block, Pool};
use pulp::Arch;
use rayon::prelude::*;
use std::borrow::Borrow;

const LANES: usize = VECTOR_BYTES / size_of::<u64>();
/// A batch has about this many words, which stay in the cache until they are used.
const BATCH_WORDS: usize = 1 << 13;
/// Blocks lie anywhere in memory, so each is asked for this many couples before its turn.
pub(super) const AHEAD: usize = 4;
/// A couple stands for its mirror image, and perhaps both for their images from left to right.
const MOST_DOUBLINGS: usize = 2;

pub(super) struct Couple<Far, Near> {
    pub far: Far,
    pub near: Near,
    pub order: EndOrder,
    /// It stands for 2^this terms of the pairing, so its completions are multiplied by that.
    pub doublings: u8,
}

/// What one reading of a block finds.
pub(super) struct Survey {
    /// The sum of its words, modulo 2^64.
    pub sum: u64,
    /// Its planes, short of those at the top that are 0.
    pub planes: usize,
    /// One more than the highest power of 2 that a bit of it stands for.
    pub bits: usize,
}

impl Survey {
    /// Each limb stands for 2^`step` times the last.
    #[inline(always)]
    pub fn of<W: Word>(pool: &Pool, block: &Block, step: usize) -> Self {
        let mut survey = Self { sum: 0, planes: 0, bits: 0 };
        for plane in 0..pool.planes() {
            let mut set = 0;
            for &word in pool.read::<W>(block, plane) {
                survey.sum = survey.sum.wrapping_add(word.into());
                set |= word.into();
            }
            if set != 0 {
                survey.planes = plane + 1;
                survey.bits = survey.bits.max(plane * step + set.ilog2() as usize + 1);
            }
        }
        survey
    }

    /// The limbs of the completions by a block of so many pairs.
    pub fn limbs(&self, pairs: usize, doublings: u8) -> usize {
        (self.bits + usize::from(doublings)).div_ceil(limb_bits(pairs))
    }
}

/// The bits from one limb of the sweep's counts to the next. A residue has only one limb.
pub(super) fn limb_step(weight_kind: WeightKind) -> usize {
    if let WeightKind::Limbs { bits } = weight_kind { bits as usize } else { 0 }
}

#[inline(always)]
pub(super) fn prefetch_block(pool: &Pool, block: &Block) {
    for plane in 0..pool.planes() {
        prefetch(pool.read::<u8>(block, plane));
    }
}

/// Takes the completions of a couple, limb after limb, into a thread's own result.
type Take<'t, Far, Near, Out> = &'t (dyn Fn(&mut Out, &mut Couple<Far, Near>, &[u64]) + Sync);

/// Hands `take` the completions of each couple. It may have a `glance` at the couple some time before.
/// Returns each thread's result, and the sum of the words of the far blocks as they were read.
pub(super) fn complete<Far: Borrow<Block> + Send, Near: Send, Out: Default + Send>(
    sweep: &mut Sweep,
    pool: &Pool,
    couples: &mut [Couple<Far, Near>],
    glance: &(dyn Fn(&Near) + Sync),
    take: Take<Far, Near, Out>,
) -> Result<(Vec<Out>, u64)> {
    let context = sweep.context;
    let (usual, workers) = sweep.next_stage(false);
    let stage = &Stage { pool, ..usual };
    let threads = if couples.len() < FEW_BLOCKS { 1 } else { workers.len() };
    if threads == 1 {
        couples.sort_unstable_by_key(|couple| couple.order);
    } else {
        context.pool()?.install(|| couples.par_sort_unstable_by_key(|couple| couple.order));
    }
    let mut batches = Vec::new();
    for alike in couples.chunk_by_mut(|a, b| a.order == b.order) {
        let pairs = alike[0].far.borrow().pairs();
        let lots = (BATCH_WORDS / (LANES * size(pairs) * pool.planes())).max(1);
        batches.extend(alike.chunks_mut(lots * lanes(stage, pairs)));
    }

    let workers = workers[..threads].iter_mut();
    let mut workers =
        Vec::from_iter(workers.map(|it| (Completer::new(&mut it.scratch), Out::default())));
    let run = |(completer, out): &mut (Completer, Out), batch: &mut [Couple<Far, Near>]| {
        context.proceed()?;
        let blocks = Vec::from_iter(batch.iter().map(|it| (it.far.borrow(), it.doublings)));
        let completions = completer.complete(stage, batch[0].order, &blocks)?;
        for (index, completions) in completions.into_iter().enumerate() {
            if let Some(later) = batch.get(index + AHEAD) {
                glance(&later.near);
            }
            take(out, &mut batch[index], completions);
        }
        Ok(())
    };
    share_out(context, &mut workers, batches, &|batch| Ok(vec![batch]), &run)?;
    let read = workers.iter().map(|(completer, _)| completer.read).fold(0, u64::wrapping_add);
    let additions: u64 = workers.iter().map(|(completer, _)| completer.additions).sum();
    let results = workers.into_iter().map(|(_, out)| out).collect();
    sweep.additions = sweep.additions.saturating_add(additions);
    Ok((results, read))
}

/// The vectors of scratch for a pairing, and for its completions.
fn vectors(pairs: usize) -> usize {
    length(pairs) + size(pairs)
}

/// The most limbs that the completions by a block can have.
fn most_limbs(stage: &Stage, pairs: usize) -> usize {
    let top = (stage.pool.planes() - 1) * limb_step(stage.weight_kind);
    (top + 8 * stage.pool.word_bytes() + MOST_DOUBLINGS).div_ceil(limb_bits(pairs))
}

/// All the lanes, if a thread's scratch has room for as many couples, or else one.
fn lanes(stage: &Stage, pairs: usize) -> usize {
    let bytes = VECTOR_BYTES * (vectors(pairs) + most_limbs(stage, pairs) * size(pairs));
    if bytes <= stage.scratch_bytes && stage.setup.tuning.most_lanes >= LANES { LANES } else { 1 }
}

/// One thread's means of finding completions.
struct Completer<'a> {
    scratch: &'a mut Scratch,
    tiler: Tiler,
    orders: Orders,
    /// The sum of the words that it has read, modulo 2^64.
    read: u64,
    additions: u64,
}

impl<'a> Completer<'a> {
    fn new(scratch: &'a mut Scratch) -> Self {
        Self { scratch, tiler: Tiler::default(), orders: Orders::default(), read: 0, additions: 0 }
    }

    /// The completions by some blocks of one size, each doubled so many times.
    fn complete(
        &mut self,
        stage: &Stage,
        order: EndOrder,
        blocks: &[(&Block, u8)],
    ) -> Result<Vec<&[u64]>> {
        let Self { scratch, tiler, orders, read, additions } = self;
        let arch = stage.setup.tuning.arch;
        let pairs = blocks[0].0.pairs();
        let lanes = lanes(stage, pairs);
        let most_rows = (blocks.len() * most_limbs(stage, pairs)).next_multiple_of(lanes);
        let words = lanes * vectors(pairs) + most_rows * size(pairs);
        let bytes =
            scratch.get(words * size_of::<u64>(), stage.scratch_bytes, &stage.pool.budget)?;
        let (vectors, rows) = bytemuck::cast_slice_mut(bytes).split_at_mut(lanes * vectors(pairs));

        let limbs = match stage.pool.word_bytes() {
            4 => cut_into_limbs::<u32>(stage, blocks, rows, read),
            _ => cut_into_limbs::<u64>(stage, blocks, rows, read),
        };
        let filled: usize = limbs.iter().sum();
        let order = order.ends(pairs);
        // The last round may have rows that hold anything, and nobody reads their results.
        for round in rows.chunks_exact_mut(lanes * size(pairs)).take(filled.div_ceil(lanes)) {
            match lanes {
                1 => complete_rows::<1>(arch, (tiler, orders), pairs, &order, vectors, round),
                _ => complete_rows::<LANES>(arch, (tiler, orders), pairs, &order, vectors, round),
            }
        }
        *additions += (filled * size(pairs) * pairs * (pairs - 1)) as u64;
        if let Some(gauge) = stage.gauge {
            gauge.did((blocks.len() * size(pairs)) as f64);
        }
        let mut rows = &*rows;
        let of_block = |limbs| rows.split_off(..limbs * size(pairs)).expect("there was room");
        Ok(limbs.into_iter().map(of_block).collect())
    }
}

/// Fills the first `rows` with the limbs of one block after another, and says how many each has.
fn cut_into_limbs<W: Word>(
    stage: &Stage,
    blocks: &[(&Block, u8)],
    mut rows: &mut [u64],
    read: &mut u64,
) -> Vec<usize> {
    let pool = stage.pool;
    let step = limb_step(stage.weight_kind);
    let pairs = blocks[0].0.pairs();
    let bits = limb_bits(pairs);
    let mut all_limbs = Vec::with_capacity(blocks.len());
    vectorised(
        stage.setup.tuning.arch,
        #[inline(always)]
        |_| {
            for (index, &(block, doublings)) in blocks.iter().enumerate() {
                if let Some((later, _)) = blocks.get(index + AHEAD) {
                    prefetch_block(pool, later);
                }
                let survey = Survey::of::<W>(pool, block, step);
                *read = read.wrapping_add(survey.sum);
                let limbs = survey.limbs(pairs, doublings);
                let own = rows.split_off_mut(..limbs * size(pairs)).expect("there is room");
                own.fill(0);
                for plane in 0..survey.planes {
                    let shift = plane * step + usize::from(doublings);
                    add_to_limbs(own, bits, pool.read::<W>(block, plane), shift);
                }
                all_limbs.push(limbs);
            }
        },
    );
    all_limbs
}

/// Replaces each of `L` rows by its completions.
fn complete_rows<const L: usize>(
    arch: Arch,
    (tiler, orders): (&mut Tiler, &mut Orders),
    pairs: usize,
    order: &Matching,
    vectors: &mut [u64],
    rows: &mut [u64],
) {
    let counts = size(pairs);
    let (scratch, completions) = vectors.as_chunks_mut::<L>().0.split_at_mut(length(pairs));
    let inputs = std::array::from_fn(|lane| &rows[lane * counts..]);
    vectorised(
        arch,
        #[inline(always)]
        |arch| into_lanes(arch, inputs, &mut scratch[..counts]),
    );
    let mut pairing = Pairing { arch, weight: Plain64, tiler, orders, scratch, sums: [0; L] };
    pairing.completions(pairs, order, &|_, _| true, completions);
    vectorised(
        arch,
        #[inline(always)]
        |arch| {
            let mut rows = rows.chunks_exact_mut(counts);
            let outputs = std::array::from_fn(|_| rows.next().expect("each lane has a row"));
            into_rows(arch, counts, |x| completions[x], outputs);
        },
    );
}
