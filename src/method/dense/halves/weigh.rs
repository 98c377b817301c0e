//! On the way back: the tours that have each pattern, as the scalar product of its counts and its
//! completions, and the degrees that those tours give each cell.

use super::rows::LaneRows;
use crate::Result;
use crate::arith::weight::Word;
use crate::method::dense::kernel::lanes::VECTOR_BYTES;
use crate::method::dense::kernel::loops::vectorised;
use crate::method::dense::kernel::tiles::TILE;
use crate::method::dense::stage::queue::share_out;
use crate::method::dense::state::pattern::{MOST_SLOTS, Pattern};
use crate::method::dense::store::packed::{Open, PackedBucket, Record, Runs};
use crate::method::dense::store::pager::Pager;
use hashbrown::HashMap;
use pulp::Arch;
use std::ops::Range;

/// The primes lie below 2 to this power. A tile's sum of products is then below 2^128.
pub(super) const PRIME_BITS: u32 = 59;

/// The counts before a stage, opened so that any block can be found.
pub(super) struct KeptCounts<'p> {
    passive: Pattern,
    buckets: Vec<Open<'p>>,
    /// The bucket of each job, and its places among the records there, which ascend by their keys.
    jobs: HashMap<Pattern, (usize, Range<usize>)>,
}

impl<'p> KeptCounts<'p> {
    /// The stage leaves the `passive` slots alone.
    pub fn open(
        mut buckets: Vec<PackedBucket<'p>>,
        passive: Pattern,
        pager: &'p Pager,
        threads: usize,
    ) -> Result<Self> {
        buckets.retain(|bucket| !bucket.streams.is_empty());
        let open = |opened: &mut Vec<Open<'p>>, bucket: PackedBucket<'p>| {
            let mut open = bucket.open(pager, |_| true)?;
            open.records.sort_unstable_by_key(|record| (record.key & passive, record.key));
            opened.push(open);
            Ok(())
        };
        let mut opened = Vec::from_iter((0..threads).map(|_| Vec::new()));
        share_out(pager.context, &mut opened, buckets, &|bucket| Ok(vec![bucket]), &open)?;
        let buckets = Vec::from_iter(opened.into_iter().flatten());
        let mut jobs = HashMap::new();
        for (bucket, open) in buckets.iter().enumerate() {
            let mut start = 0;
            for records in open.records.chunk_by(|a, b| a.key & passive == b.key & passive) {
                jobs.insert(records[0].key & passive, (bucket, start..start + records.len()));
                start += records.len();
            }
        }
        Ok(Self { passive, buckets, jobs })
    }

    /// The record of a key, and the bucket that holds it.
    #[inline]
    pub fn find(&self, key: Pattern) -> Option<(&Open<'p>, &Record)> {
        let (bucket, places) = self.jobs.get(&(key & self.passive))?;
        let open = &self.buckets[*bucket];
        let records = &open.records[places.clone()];
        let place = records.binary_search_by_key(&key, |record| record.key).ok()?;
        Some((open, &records[place]))
    }
}

/// Sums over the tours at one boundary. Each is right modulo the prime.
#[derive(Clone, Copy, Default)]
pub(super) struct DegreeSums {
    pub tours: u128,
    /// For each slot, the sum of its degree so far.
    pub degrees: [u128; MOST_SLOTS],
}

impl DegreeSums {
    /// Adds so many tours that have one pattern.
    #[inline]
    pub fn add(&mut self, mut key: Pattern, tours: u64) {
        self.tours += u128::from(tours);
        while key.0 != 0 {
            let slot = key.0.trailing_zeros() as usize / 2;
            self.degrees[slot] += u128::from(tours * u64::from(key.degree(slot)));
            key = key.with(slot, 0);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.tours += other.tours;
        for (sum, more) in self.degrees.iter_mut().zip(other.degrees) {
            *sum += more;
        }
    }
}

/// What one lane's counts and completions come to.
#[derive(Clone, Copy, Default)]
pub(super) struct Weighed {
    /// The residue of their scalar product.
    pub tours: u64,
    /// The bits that are set in any of the completions.
    pub bits: u64,
}

/// One thread's sums, and its room for a tile of counts.
#[derive(Default)]
pub(super) struct Weigher {
    pub sums: DegreeSums,
    tile: Vec<u64>,
}

impl Weigher {
    /// Multiplies the `completions` in each lane by that lane's `counts`. It sets to 0 those whose
    /// count is 0, since no earlier state that can be reached leads to them.
    pub fn weigh<W: Word, const L: usize>(
        &mut self,
        arch: Arch,
        rows: &mut LaneRows,
        mut counts: [Option<Runs>; L],
        completions: &mut [[W; L]],
        prime: u64,
    ) -> [Weighed; L] {
        self.tile.resize(TILE * VECTOR_BYTES / size_of::<u64>(), 0);
        let room: &mut [[W; L]] = bytemuck::cast_slice_mut(&mut self.tile).as_chunks_mut().0;
        let mut weighed = [Weighed::default(); L];
        for completions in completions.chunks_mut(TILE) {
            let tile = &mut room[..completions.len()];
            if !rows.load(arch, &mut counts, tile, false) {
                completions.as_flattened_mut().fill(W::zeroed());
                continue;
            }
            let (products, bits) = weigh_tile(arch, tile, completions);
            for (lane, weighed) in weighed.iter_mut().enumerate() {
                let sum = products[lane].wrapping_add(weighed.tours.into());
                weighed.tours =
                    if sum < prime.into() { sum } else { sum % u128::from(prime) } as u64;
                weighed.bits |= bits[lane].into();
            }
        }
        weighed
    }
}

/// The same for one tile. It gives each lane's scalar product, and the bits of its completions.
fn weigh_tile<W: Word, const L: usize>(
    arch: Arch,
    counts: &[[W; L]],
    completions: &mut [[W; L]],
) -> ([u128; L], [W; L]) {
    let mut outcome = ([0; L], [W::zeroed(); L]);
    vectorised(
        arch,
        #[inline(always)]
        |_| {
            for (word, &count) in
                completions.as_flattened_mut().iter_mut().zip(counts.as_flattened())
            {
                *word = if count.into() == 0 { W::zeroed() } else { *word };
            }
            // The two halves of the products of short words are added apart, so that nothing carries.
            let mut low = [0u64; L];
            let mut high = [0u64; L];
            let mut long = [0u128; L];
            let mut bits = [W::zeroed(); L];
            for (vector, counts) in completions.iter().zip(counts) {
                for lane in 0..L {
                    bits[lane] = bits[lane] | vector[lane];
                    let factor: u64 = vector[lane].into();
                    let count: u64 = counts[lane].into();
                    if size_of::<W>() == 8 {
                        long[lane] =
                            long[lane].wrapping_add(u128::from(factor) * u128::from(count));
                    } else {
                        let product = factor.wrapping_mul(count);
                        low[lane] = low[lane].wrapping_add(product & 0xffff_ffff);
                        high[lane] = high[lane].wrapping_add(product >> 32);
                    }
                }
            }
            let sum =
                |lane: usize| long[lane] + (u128::from(high[lane]) << 32) + u128::from(low[lane]);
            outcome = (std::array::from_fn(sum), bits);
        },
    );
    outcome
}
