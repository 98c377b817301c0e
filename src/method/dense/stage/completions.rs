//! The *completions* of the near states by one far half: the ways to finish a tour from each state in so
//! many more columns. Their scalar product with a near state is the count of a board.
//!
//! They take the place of the far half, block for block, and are filed as the near state is. So a
//! product goes through the two bucket by bucket. For a replay they are laid out as its array is.

use super::couples::{AHEAD, Couple, Survey, complete, limb_step, prefetch_block};
use super::far_half::{Claim, map_tasks};
use super::replay::{Replay, in_bytes};
use super::sweep::{Sweep, state_changed};
use crate::Result;
use crate::arith::modular::Modular;
use crate::arith::weight::{WeightKind, Word, dot, sum};
use crate::method::dense::kernel::loops::vectorised;
use crate::method::dense::kernel::products::{ProductSum, limb_bits};
use crate::method::dense::state::matching::size;
use crate::method::dense::state::pattern::Pattern;
use crate::method::dense::store::blocks::{Block, Pool, reserve};
use crate::method::dense::store::jobs::{Bucket, Jobs, KeyedBlock};
use hashbrown::HashMap;
use memmap2::MmapMut;
use num_bigint::BigUint;

/// A thread multiplies this many bytes of an array at a time.
const LOT_BYTES: usize = 1 << 16;
/// Up to this many bytes, waking a second thread would take longer than it saves.
const FEW_BYTES: usize = 1 << 21;
/// A thread surveys this many blocks at a time.
const LOT_BLOCKS: usize = 1 << 10;

pub(super) struct Completions {
    /// Exact completions have the [limbs of a pairing](limb_bits), and residues have one word.
    pool: Pool,
    blocks: Jobs,
    /// The sum of all the keys and words, modulo 2^64.
    checksum: u64,
    /// For each stage of a replay's period that has asked for one.
    arrays: HashMap<usize, CompletionArray>,
    _lists: Claim,
}

impl Completions {
    /// From the couples of a far half in this pool, each with the key of its near block. The words of
    /// their far blocks must add up to `checksum`.
    pub fn new(
        sweep: &mut Sweep,
        mut pool: Pool,
        mut couples: Vec<Couple<Block, Pattern>>,
        checksum: u64,
        passive: Pattern,
    ) -> Result<Self> {
        let weight_kind = sweep.weight_kind;
        if sweep.has_limbs() {
            for _ in pool.planes()..most_limbs(sweep, &pool, &couples)? {
                pool.add_plane()?;
            }
        }
        let store = |written: &mut u64, couple: &mut Couple<Block, Pattern>, limbs: &[u64]| {
            let block = &mut couple.far;
            match (weight_kind, pool.word_bytes()) {
                (WeightKind::Modulo(modulus), 4) => {
                    store_residues::<u32>(&pool, block, limbs, modulus)
                }
                (WeightKind::Modulo(modulus), _) => {
                    store_residues::<u64>(&pool, block, limbs, modulus)
                }
                _ => store_limbs(&pool, block, limbs),
            }
            *written = written.wrapping_add(pool.sum(block)).wrapping_add(couple.near.0);
        };
        let (written, read) = complete(sweep, &pool, &mut couples, &|_| {}, &store)?;
        if read != checksum {
            return Err(state_changed(sweep.columns()));
        }
        // A list may have half as much again to spare.
        let lists = Claim::new(&pool.budget, couples.len() * size_of::<KeyedBlock>() * 3 / 2)?;
        let mut blocks = Jobs::default();
        for couple in couples {
            blocks.insert(passive, (couple.near, couple.far));
        }
        let checksum = written.into_iter().fold(0, u64::wrapping_add);
        Ok(Self { pool, blocks, checksum, arrays: HashMap::new(), _lists: lists })
    }

    /// Their scalar product with the sweep's state, or a number with the same residue.
    pub fn times(&mut self, sweep: &Sweep) -> Result<BigUint> {
        let Some(replay) = &sweep.replay else { return self.times_store(sweep) };
        let phase = sweep.position.boundary % replay.tapes.len();
        if !self.arrays.contains_key(&phase) {
            let array = self.laid_out(sweep, replay)?;
            self.arrays.insert(phase, array);
        }
        match self.pool.word_bytes() {
            4 => self.arrays[&phase].times::<u32>(sweep, &replay.state),
            _ => self.arrays[&phase].times::<u64>(sweep, &replay.state),
        }
    }

    fn times_store(&self, sweep: &Sweep) -> Result<BigUint> {
        let state = sweep.store.in_pool().expect("a shortcut keeps its state in memory");
        let Sweep { pool, weight_kind, context, setup, .. } = sweep;
        let none = Bucket::default();
        let product = |index: usize| {
            context.proceed()?;
            let [ways, counts] =
                [&self.blocks, state].map(|it| it.buckets.get(index).unwrap_or(&none));
            let factors = Factors { pools: [&self.pool, pool], step: limb_step(*weight_kind) };
            let mut product = BucketProduct::default();
            vectorised(
                setup.tuning.arch,
                #[inline(always)]
                |_| match pool.word_bytes() {
                    4 => product = factors.multiply::<u32>(ways, counts),
                    _ => product = factors.multiply::<u64>(ways, counts),
                },
            );
            Ok(product)
        };
        let buckets = 0..state.buckets.len().max(self.blocks.buckets.len());
        let mut count = BigUint::ZERO;
        let mut read = [0u64; 2];
        for product in map_tasks(sweep, state.blocks(), buckets, product)? {
            let product: Result<BucketProduct> = product;
            let BucketProduct { sum, read: [ways, counts] } = product?;
            count += sum.value();
            read = [read[0].wrapping_add(ways), read[1].wrapping_add(counts)];
        }
        if read != [self.checksum, sweep.position.checksum] {
            return Err(state_changed(sweep.columns()));
        }
        Ok(count)
    }

    /// Each in the place of its count in the replay's array, which has 0 for the others.
    fn laid_out(&self, sweep: &Sweep, replay: &Replay) -> Result<CompletionArray> {
        let pool = &self.pool;
        let bytes = replay.last().words() * pool.word_bytes();
        let claim = Claim::new(&pool.budget, bytes)?;
        let mut words = reserve(bytes, &pool.budget)?;
        let mut waiting: HashMap<_, _> =
            self.blocks.entries().map(|(key, it)| (*key, it)).collect();
        // What is left of the checksum once all but the words of the array are taken out.
        let mut checksum = waiting.keys().fold(self.checksum, |sum, key| sum.wrapping_sub(key.0));
        for (key, place) in replay.last().blocks(sweep.setup) {
            if let Some(block) = waiting.remove(&key) {
                words[in_bytes(&place, pool.word_bytes())].copy_from_slice(pool.read(block, 0));
            }
        }
        for block in waiting.into_values() {
            checksum = checksum.wrapping_sub(pool.sum(block));
        }
        Ok(CompletionArray { words, checksum, _claim: claim })
    }
}

/// The most limbs that the completions of any couple have.
fn most_limbs(sweep: &Sweep, pool: &Pool, couples: &[Couple<Block, Pattern>]) -> Result<usize> {
    let step = limb_step(sweep.weight_kind);
    let limbs = |couple: &Couple<Block, Pattern>| {
        Survey::of::<u64>(pool, &couple.far, step).limbs(couple.far.pairs(), couple.doublings)
    };
    let most = |lot: &[Couple<Block, Pattern>]| lot.iter().map(limbs).max();
    let lots = map_tasks(sweep, couples.len(), couples.chunks(LOT_BLOCKS), most)?;
    Ok(lots.into_iter().flatten().max().unwrap_or(0))
}

fn store_limbs(pool: &Pool, block: &mut Block, limbs: &[u64]) {
    let mut rows = limbs.chunks_exact(size(block.pairs()));
    for plane in pool.write_all(block, 0..pool.planes()) {
        match rows.next() {
            Some(row) => plane.copy_from_slice(row),
            None => plane.fill(0),
        }
    }
}

fn store_residues<W: Word>(pool: &Pool, block: &mut Block, limbs: &[u64], modulus: u128) {
    let ring = Modular::new(modulus);
    let bits = limb_bits(block.pairs());
    let residues = pool.write::<W>(block, 0);
    residues.fill(W::truncate(0));
    for (limb, row) in limbs.chunks_exact(residues.len()).enumerate() {
        let times_unit = ring.multiplier(((1 << (limb * bits)) % modulus) as u64);
        for (residue, &word) in residues.iter_mut().zip(row) {
            *residue = W::truncate(ring.add((*residue).into(), times_unit(word)));
        }
    }
}

/// The pools of the completions and of the counts, and the bits from one limb of a count to the next.
struct Factors<'a> {
    pools: [&'a Pool; 2],
    step: usize,
}

#[derive(Default)]
struct BucketProduct {
    sum: ProductSum,
    /// For the completions and for the counts, the sum of the keys and words that were read.
    read: [u64; 2],
}

impl Factors<'_> {
    #[inline(always)]
    fn multiply<W: Word>(&self, ways: &Bucket, counts: &Bucket) -> BucketProduct {
        let [ways_pool, counts_pool] = self.pools;
        let mut sum = ProductSum::default();
        let mut read = [0u64; 2];
        let mut waiting: HashMap<_, _> = counts.entries().map(|(key, it)| (*key, it)).collect();
        let couples = Vec::from_iter(ways.entries().map(|(key, it)| (it, waiting.remove(key))));
        for (read, bucket) in read.iter_mut().zip([ways, counts]) {
            *read = bucket.entries().fold(0, |sum, (key, _)| key.0.wrapping_add(sum));
        }
        for (index, &(ways, counts)) in couples.iter().enumerate() {
            if let Some(&(ways, Some(counts))) = couples.get(index + AHEAD) {
                prefetch_block(ways_pool, ways);
                prefetch_block(counts_pool, counts);
            }
            let bits = limb_bits(ways.pairs());
            let of_ways = Survey::of::<W>(ways_pool, ways, bits);
            read[0] = read[0].wrapping_add(of_ways.sum);
            let Some(counts) = counts else { continue };
            let of_counts = Survey::of::<W>(counts_pool, counts, self.step);
            read[1] = read[1].wrapping_add(of_counts.sum);
            for limb in 0..of_ways.planes {
                let row = ways_pool.read::<W>(ways, limb);
                for plane in 0..of_counts.planes {
                    let shift = limb * bits + plane * self.step;
                    sum.add(row, counts_pool.read::<W>(counts, plane), shift);
                }
            }
        }
        for block in waiting.into_values() {
            read[1] = read[1].wrapping_add(counts_pool.sum(block));
        }
        BucketProduct { sum, read }
    }
}

/// The completions after one stage of a replay's period.
struct CompletionArray {
    words: MmapMut,
    /// The sum of the words, modulo 2^64.
    checksum: u64,
    _claim: Claim,
}

impl CompletionArray {
    /// Its scalar product with the replay's state, which the next stage checks.
    fn times<W: Word>(&self, sweep: &Sweep, state: &[u8]) -> Result<BigUint> {
        let arch = sweep.setup.tuning.arch;
        let product = |(ways, counts): (&[u8], &[u8])| {
            let ways: &[W] = bytemuck::cast_slice(ways);
            let mut sums = Default::default();
            vectorised(
                arch,
                #[inline(always)]
                |_| sums = (dot(ways, bytemuck::cast_slice(counts)), sum(ways)),
            );
            sums
        };
        let lots = self.words.chunks(LOT_BYTES).zip(state.chunks(LOT_BYTES));
        let products: Vec<(BigUint, u64)> = if self.words.len() > FEW_BYTES {
            sweep.context.map_in_parallel(lots, product)?
        } else {
            lots.map(product).collect()
        };
        if products.iter().fold(0, |sum, lot| lot.1.wrapping_add(sum)) != self.checksum {
            return Err(state_changed(sweep.columns()));
        }
        Ok(products.into_iter().map(|(count, _)| count).sum())
    }
}
