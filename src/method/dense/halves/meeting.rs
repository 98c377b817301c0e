//! Where the halves meet: each block is paired with its partner's.
//!
//! The terms for a pattern and for its images are equal, so one of them is computed and multiplied.

use super::cut::Cut;
use super::cut::numbers::{PatternNumbers, View, views};
use super::forecast::HalfSetup;
use super::limits::too_long;
use super::worker::{HalfWorker, Shared};
use crate::Result;
use crate::arith::weight::{Plain32, Plain64, Weight};
use crate::method::dense::gauge::apportion;
use crate::method::dense::kernel::lanes::MOST_LANES;
use crate::method::dense::kernel::pairing::{Pairing, length};
use crate::method::dense::kernel::tiles::TILE;
use crate::method::dense::stage::queue::share_out;
use crate::method::dense::state::matching::{Matching, size};
use crate::method::dense::state::pattern::Pattern;
use crate::method::dense::store::packed::{Open, PackedBucket, Record};
use crate::method::dense::tuning::Tuning;
use hashbrown::HashMap;
use num_bigint::BigUint;
use std::sync::Arc;

/// Small blocks go to a thread about this many counts at a time.
const LOT: usize = 1 << 16;
/// The bits that an end takes in a [`Couple`]'s order.
const END_BITS: usize = 5;
/// The pairing adds fewer than 2^7 products in a word of 8 bytes.
const PRODUCT_BITS: u8 = 7;

pub(super) struct MiddleSum<'a> {
    shared: &'a Shared<'a>,
    tuning: Tuning,
    /// The numbers of a left key as it is and in the mirror, and then as a right key if it is one too.
    left: PatternNumbers,
    /// The numbers of a right key as it is and in the mirror.
    right: PatternNumbers,
    /// For those two, the left slot of each right slot.
    slots: [Vec<usize>; 2],
}

/// One term of the sum.
struct Couple {
    /// Which end of the left block each end of the right one is. A leading 1 marks its length.
    order: u128,
    pairs: u8,
    word_bytes: u8,
    /// The patterns that it stands for.
    times: u8,
    /// Its places among the records of the two halves.
    records: [u32; 2],
}

impl Couple {
    fn additions(&self) -> usize {
        let pairs = usize::from(self.pairs);
        size(pairs) * (pairs * (pairs - 1) + 1)
    }
}

/// Some terms, and the open buckets of the two halves; one if they are the same.
type Couples<'p> = (Arc<Vec<Open<'p>>>, Vec<Couple>);

impl<'a> MiddleSum<'a> {
    pub fn new(shared: &'a Shared<'a>, cut: &Cut, halves: &[HalfSetup]) -> Self {
        let both = [0, halves.len() - 1];
        let setups = both.map(|half| &halves[half].setup);
        let [left, right] = setups.map(|setup| setup.schedule.frontier(setup.stages()));
        let [left_views, right_views] =
            both.map(|half| views(cut, half, setups[0].schedule.mirrored));
        let [.., own, turned] = &right_views;
        let slots = |view: &View| {
            let slot = |&cell: &usize| {
                let slot = left.iter().position(|&it| left_views[0].names[it] == view.names[cell]);
                slot.expect("both halves end in the middle")
            };
            right.iter().map(slot).collect()
        };
        Self {
            shared,
            tuning: setups[0].tuning,
            left: PatternNumbers::new(&left, &cut.middle, left_views.each_ref()),
            right: PatternNumbers::new(&right, &cut.middle, [own, turned, own, turned]),
            slots: [own, turned].map(slots),
        }
    }

    /// The sum over some buckets, each given for both halves or for the one that serves as both.
    /// It tells the gauge how many of the left half's digits it has got through.
    pub fn run(
        &self,
        mut buckets: Vec<Vec<PackedBucket<'a>>>,
        workers: &mut [HalfWorker],
    ) -> Result<BigUint> {
        buckets.retain(|halves| halves.iter().all(|bucket| !bucket.streams.is_empty()));
        buckets.sort_by_key(|halves| halves[0].ends);
        let mut workers: Vec<_> =
            workers.iter_mut().map(|worker| (worker, BigUint::ZERO)).collect();
        let open = |halves: Vec<PackedBucket<'a>>| {
            let work = |(_, couples): &Couples| couples.iter().map(Couple::additions).sum();
            Ok(apportion(halves[0].length() as f64, self.batches(halves)?, work))
        };
        let Shared { context, gauge, .. } = self.shared;
        share_out(context, &mut workers, buckets, &open, &|(worker, sum), (digits, batch)| {
            context.proceed()?;
            self.run_batch(batch, worker, sum).map(|()| gauge.did(digits))
        })?;
        Ok(workers.into_iter().map(|(_, sum)| sum).sum())
    }

    /// The lanes for so many terms like this one.
    fn lanes(&self, couples: usize, like: &Couple) -> usize {
        self.shared.lanes(couples, like.word_bytes.into(), length(like.pairs.into()))
    }

    fn batches(&self, halves: Vec<PackedBucket<'a>>) -> Result<Vec<Couples<'a>>> {
        // Without ends, each half would be a cycle by itself.
        let open = |bucket: PackedBucket<'a>| bucket.open(self.shared.pager, |key| key.ends() > 0);
        let opened = Arc::new(halves.into_iter().map(open).collect::<Result<Vec<_>>>()?);
        let mut couples = self.couples(&opened[0].records, &opened[opened.len() - 1].records)?;
        couples.sort_unstable_by_key(|couple| (couple.pairs, couple.word_bytes, couple.order));
        let mut batches = Vec::new();
        let mut batch: Vec<Couple> = Vec::new();
        let mut counts = 0;
        for couple in couples {
            // A full batch goes on until the terms that can run side by side fill a vector.
            let last = batch.iter().rev().take(MOST_LANES);
            let alike = last.take_while(|other| other.order == couple.order).count();
            if counts >= LOT && (alike == 0 || alike >= self.lanes(MOST_LANES, &couple)) {
                batches.push((opened.clone(), std::mem::take(&mut batch)));
                counts = 0;
            }
            counts += size(couple.pairs.into());
            batch.push(couple);
        }
        batches.push((opened, batch));
        Ok(batches)
    }

    /// Of a pattern and its partner, if the left half has both, the lesser stands for the two.
    fn couples(&self, lefts: &[Record], rights: &[Record]) -> Result<Vec<Couple>> {
        let places: HashMap<u64, u32> =
            rights.iter().map(|record| self.right.least(record.key)).zip(0..).collect();
        let mut couples = Vec::new();
        for (left, left_place) in lefts.iter().zip(0..) {
            let [own, turned, partner, partner_turned] = self.left.all(left.key);
            let number = own.min(turned);
            let partner = partner.min(partner_turned);
            let right_place = places.get(&(number as u64)).filter(|_| number <= partner);
            let Some(&right_place) = right_place else { continue };
            let right = &rights[right_place as usize];
            let is_turned = self.right.all(right.key)[0] != own;
            couples.push(Couple {
                order: order(left.key, right.key, &self.slots[usize::from(is_turned)]),
                pairs: (left.key.ends() / 2) as u8,
                word_bytes: word_bytes(left, right)?,
                times: (1 + u8::from(own != turned)) * (1 + u8::from(number != partner)),
                records: [left_place, right_place],
            });
        }
        Ok(couples)
    }

    fn run_batch(
        &self,
        (opened, couples): Couples,
        worker: &mut HalfWorker,
        sum: &mut BigUint,
    ) -> Result<()> {
        for alike in couples.chunk_by(|a, b| (a.order, a.word_bytes) == (b.order, b.word_bytes)) {
            for couples in alike.chunks(self.lanes(alike.len(), &alike[0])) {
                match (couples[0].word_bytes, self.lanes(couples.len(), &couples[0])) {
                    (4, 1) => self.pair::<_, 1>(Plain32, &opened, couples, worker, sum),
                    (4, 2) => self.pair::<_, 2>(Plain32, &opened, couples, worker, sum),
                    (4, 4) => self.pair::<_, 4>(Plain32, &opened, couples, worker, sum),
                    (4, _) => self.pair::<_, 8>(Plain32, &opened, couples, worker, sum),
                    (_, 1) => self.pair::<_, 1>(Plain64, &opened, couples, worker, sum),
                    (_, 2) => self.pair::<_, 2>(Plain64, &opened, couples, worker, sum),
                    _ => self.pair::<_, 4>(Plain64, &opened, couples, worker, sum),
                }?;
            }
        }
        Ok(())
    }

    /// Adds to `sum` some terms with one order, each in a lane.
    fn pair<A: Weight, const L: usize>(
        &self,
        weight: A,
        opened: &[Open],
        couples: &[Couple],
        worker: &mut HalfWorker,
        sum: &mut BigUint,
    ) -> Result<()> {
        let HalfWorker { scratch, tiler, rows, orders, additions, .. } = worker;
        let arch = self.tuning.arch;
        let pairs = usize::from(couples[0].pairs);
        let mut order = Matching::default();
        for (end, place) in order[..2 * pairs].iter_mut().enumerate() {
            *place = ((couples[0].order >> (END_BITS * end)) % (1 << END_BITS)) as u8;
        }
        let [mut left, mut right] = [0, 1].map(|half| {
            let open = &opened[half % opened.len()];
            let runs = |couple: &Couple| open.runs(&open.records[couple.records[half] as usize]);
            std::array::from_fn::<_, L, _>(|lane| couples.get(lane).map(runs))
        });
        let bytes = length(pairs) * size_of::<[A::Word; L]>();
        let terms = self.shared.with_scratch(scratch, bytes, |scratch| {
            let scratch = &mut bytemuck::cast_slice_mut(scratch).as_chunks_mut().0[..length(pairs)];
            for tile in scratch[..size(pairs)].chunks_mut(TILE) {
                tiler.proceed()?;
                rows.load(arch, &mut left, tile, false);
            }
            tiler.zeros.track(0);
            let mut pairing = Pairing { arch, weight, tiler, orders, scratch, sums: [0; L] };
            pairing.pair(pairs, 0, &order, &mut |tile| rows.load(arch, &mut right, tile, false));
            pairing.tiler.proceed().map(|()| pairing.sums)
        })?;
        // A term may fill its 128 bits, so it is added again rather than multiplied.
        for (couple, term) in couples.iter().zip(terms) {
            for _ in 0..couple.times {
                *sum += term;
            }
        }
        #[cfg(test)]
        if self.tuning.fault == Some(crate::method::dense::tuning::FlippedBit::Pairing)
            && !self.tuning.other_order
        {
            *sum += 1u128 << 100;
        }
        *additions += (couples.len() * couples[0].additions()) as u64;
        Ok(())
    }
}

/// The order of a [`Couple`], given the left slot of each right slot.
fn order(left: Pattern, right: Pattern, slots: &[usize]) -> u128 {
    let ends = slots.iter().enumerate().rev().filter(|&(slot, _)| right.degree(slot) == 1);
    ends.fold(1, |order, (_, &slot)| order << END_BITS | left.ends_below(slot) as u128)
}

/// The narrowest word in which [`Pairing`] cannot overflow.
fn word_bytes(left: &Record, right: &Record) -> Result<u8> {
    match (left.total_bits, right.widest) {
        (total @ ..=32, widest @ ..=32) if total + widest + PRODUCT_BITS <= 64 => Ok(4),
        (..=64, _) => Ok(8),
        _ => Err(too_long()),
    }
}
