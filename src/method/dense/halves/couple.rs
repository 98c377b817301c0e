//! The terms of the sum in the middle, and how each is computed.

use super::limits::too_long;
use super::tally::ScoreSums;
use super::worker::{HalfWorker, Shared};
use crate::Result;
use crate::arith::weight::{Plain32, Plain64, Weight, Word};
use crate::method::dense::kernel::loops::vectorised;
use crate::method::dense::kernel::packing::RUN;
use crate::method::dense::kernel::pairing::{Pairing, length};
use crate::method::dense::kernel::tiles::TILE;
use crate::method::dense::state::ends::EndOrder;
use crate::method::dense::state::matching::size;
use crate::method::dense::store::packed::{Open, Record, Runs};
use pulp::Arch;
use std::ops::Range;

/// Up to 2^7 products are added in a word of 8 bytes.
const PRODUCT_BITS: u8 = 7;

/// The blocks of a pattern in the left half, one for each score, and those of its partner.
pub(super) struct Couple {
    /// Which end of the left blocks each end of the right ones is.
    pub order: EndOrder,
    pub pairs: u8,
    pub word_bytes: u8,
    /// The patterns that it stands for.
    pub times: u8,
    /// Its places among the records of the two halves.
    pub records: [Range<u32>; 2],
}

impl Couple {
    /// Its records in the open bucket of one half.
    pub fn records_in<'a>(&self, opened: [&'a Open; 2], half: usize) -> &'a [Record] {
        let Range { start, end } = self.records[half];
        &opened[half].records[start as usize..end as usize]
    }

    pub fn additions(&self) -> usize {
        let pairs = usize::from(self.pairs);
        let [lefts, rights] = self.records.each_ref().map(Range::len);
        lefts * size(pairs) * (pairs * pairs - pairs + rights)
    }

    /// Whether it is one block with another, which have ends. Several such run side by side.
    pub fn is_single(&self) -> bool {
        self.pairs > 0 && self.records.iter().all(|records| records.len() == 1)
    }
}

/// One half's block of each of some single couples, in a lane.
pub(super) fn lane_blocks<'a, const L: usize>(
    couples: &[Couple],
    opened: [&'a Open; 2],
    half: usize,
) -> [Option<Runs<'a>>; L] {
    let runs = |couple: &Couple| opened[half].runs(&couple.records_in(opened, half)[0]);
    std::array::from_fn(|lane| couples.get(lane).map(runs))
}

/// The vectors of scratch to complete blocks of so many pairs: those of the pairing, and the result.
pub(super) fn completing_length(pairs: usize) -> usize {
    length(pairs) + size(pairs)
}

/// The narrowest word in which the pairing of these blocks cannot overflow.
pub(super) fn word_bytes(lefts: &[Record], rights: &[Record]) -> Result<u8> {
    let most = |records: &[Record], bits: fn(&Record) -> u8| records.iter().map(bits).max();
    let total = most(lefts, |left| left.total_bits).unwrap_or(0);
    let widest = most(rights, |right| right.widest).unwrap_or(0);
    let right_total = most(rights, |right| right.total_bits).unwrap_or(0);
    match (total, widest) {
        (..=32, ..=32) if total + widest + PRODUCT_BITS <= 64 => Ok(4),
        (..=64, _) if total + right_total <= 128 => Ok(8),
        _ => Err(too_long()),
    }
}

/// One thread at work on the couples of some open buckets.
pub(super) struct Coupler<'a, 'p, 's> {
    pub shared: &'a Shared<'p>,
    pub arch: Arch,
    /// Those of the left half and the right.
    pub opened: [&'a Open<'p>; 2],
    pub worker: &'a mut HalfWorker,
    pub sums: &'a mut ScoreSums<'s>,
}

/// Calls a method in so many lanes, with plain words of 4 bytes or else with a `wide` weight.
macro_rules! in_lanes {
    ($self:ident.$method:ident($($argument:expr),*), $word_bytes:expr, $wide:expr, $lanes:expr) => {
        match ($word_bytes, $lanes) {
            (4, 1) => $self.$method::<_, 1>(Plain32, $($argument),*),
            (4, 2) => $self.$method::<_, 2>(Plain32, $($argument),*),
            (4, 4) => $self.$method::<_, 4>(Plain32, $($argument),*),
            (4, _) => $self.$method::<_, 8>(Plain32, $($argument),*),
            (_, 1) => $self.$method::<_, 1>($wide, $($argument),*),
            (_, 2) => $self.$method::<_, 2>($wide, $($argument),*),
            _ => $self.$method::<_, 4>($wide, $($argument),*),
        }
    };
}
pub(super) use in_lanes;

impl Coupler<'_, '_, '_> {
    /// Adds the terms of some couples, of which those that can run side by side lie together.
    pub fn add(&mut self, couples: &[Couple]) -> Result<()> {
        let kind = |couple: &Couple| (couple.order, couple.word_bytes, couple.is_single());
        for alike in couples.chunk_by(|a, b| kind(a) == kind(b)) {
            if alike[0].is_single() {
                self.add_singles(alike)?;
            } else {
                alike.iter().try_for_each(|couple| self.add_scores(couple))?;
            }
        }
        self.worker.additions += couples.iter().map(Couple::additions).sum::<usize>() as u64;
        Ok(())
    }

    fn add_singles(&mut self, alike: &[Couple]) -> Result<()> {
        let Couple { pairs, word_bytes, .. } = alike[0];
        let shared = self.shared;
        let lanes = |couples| shared.lanes(couples, word_bytes.into(), length(pairs.into()));
        for couples in alike.chunks(lanes(alike.len())) {
            in_lanes!(self.pair(couples), word_bytes, Plain64, lanes(couples.len()))?;
        }
        Ok(())
    }

    fn add_scores(&mut self, couple: &Couple) -> Result<()> {
        let words = completing_length(couple.pairs.into());
        let shared = self.shared;
        let lanes = |blocks| shared.lanes(blocks, couple.word_bytes.into(), words);
        let lefts = couple.records_in(self.opened, 0);
        for lefts in lefts.chunks(lanes(lefts.len())) {
            in_lanes!(
                self.multiply(couple, lefts),
                couple.word_bytes,
                Plain64,
                lanes(lefts.len())
            )?;
        }
        Ok(())
    }

    /// Pairs some single couples with one order, each in a lane.
    fn pair<A: Weight, const L: usize>(&mut self, weight: A, couples: &[Couple]) -> Result<()> {
        let arch = self.arch;
        let pairs = usize::from(couples[0].pairs);
        let [mut left, mut right] = [0, 1].map(|half| lane_blocks::<L>(couples, self.opened, half));
        let HalfWorker { scratch, tiler, rows, orders, .. } = self.worker;
        let bytes = length(pairs) * size_of::<[A::Word; L]>();
        let terms = self.shared.with_scratch(scratch, bytes, |scratch| {
            let scratch = &mut bytemuck::cast_slice_mut(scratch).as_chunks_mut().0[..length(pairs)];
            for tile in scratch[..size(pairs)].chunks_mut(TILE) {
                tiler.proceed()?;
                rows.load(arch, &mut left, tile, false);
            }
            tiler.zeros.track(0);
            let mut pairing = Pairing { arch, weight, tiler, orders, scratch, sums: [0; L] };
            let order = couples[0].order.ends(pairs);
            pairing.pair(pairs, 0, &order, &mut |tile| rows.load(arch, &mut right, tile, false));
            pairing.tiler.proceed().map(|()| pairing.sums)
        })?;
        for (couple, term) in couples.iter().zip(terms) {
            let [left, right] =
                [0, 1].map(|half| i32::from(couple.records_in(self.opened, half)[0].score));
            self.sums.add(left + right, term, couple.times);
        }
        Ok(())
    }

    /// Finds the completions that some left blocks of a couple give, each in a lane, and multiplies
    /// them by each of its right blocks.
    fn multiply<A: Weight, const L: usize>(
        &mut self,
        weight: A,
        couple: &Couple,
        lefts: &[Record],
    ) -> Result<()> {
        let arch = self.arch;
        let pairs = usize::from(couple.pairs);
        let rights = couple.records_in(self.opened, 1);
        let Self { opened, sums, .. } = self;
        let HalfWorker { scratch, tiler, rows, orders, .. } = self.worker;
        let mut left = std::array::from_fn(|lane| lefts.get(lane).map(|it| opened[0].runs(it)));
        let bytes = completing_length(pairs) * size_of::<[A::Word; L]>();
        self.shared.with_scratch(scratch, bytes, |scratch| {
            let scratch: &mut [[A::Word; L]] = bytemuck::cast_slice_mut(scratch).as_chunks_mut().0;
            let (scratch, completions) = scratch.split_at_mut(length(pairs));
            let completions = &mut completions[..size(pairs)];
            rows.load(arch, &mut left, &mut scratch[..size(pairs)], false);
            if pairs == 0 {
                completions[0] = scratch[0];
            } else {
                tiler.zeros.track(0);
                let mut pairing = Pairing { arch, weight, tiler, orders, scratch, sums: [0; L] };
                pairing.completions(pairs, &couple.order.ends(pairs), &|_, _| true, completions);
            }
            for right in rights {
                tiler.proceed()?;
                let mut runs = opened[1].runs(right);
                let mut terms = [0; L];
                for completions in completions.chunks(RUN) {
                    if let Some(counts) = rows.next(arch, &mut runs, completions.len()) {
                        add_products(arch, completions, counts, &mut terms);
                    }
                }
                for (left, term) in lefts.iter().zip(terms) {
                    sums.add(i32::from(left.score) + i32::from(right.score), term, couple.times);
                }
            }
            Ok(())
        })
    }
}

/// Adds to each lane's term the products of its factors with some counts.
fn add_products<W: Word, const L: usize>(
    arch: Arch,
    factors: &[[W; L]],
    counts: &[W],
    terms: &mut [u128; L],
) {
    const AT_ONCE: usize = 1 << PRODUCT_BITS;
    vectorised(
        arch,
        #[inline(always)]
        |_| {
            for (factors, counts) in factors.chunks(AT_ONCE).zip(counts.chunks(AT_ONCE)) {
                let mut short = [0u64; L];
                for (factor, &count) in factors.iter().zip(counts) {
                    let count: u64 = count.into();
                    for lane in 0..L {
                        let factor: u64 = factor[lane].into();
                        match size_of::<W>() {
                            8 => terms[lane] += u128::from(factor) * u128::from(count),
                            _ => short[lane] = short[lane].wrapping_add(factor * count),
                        }
                    }
                }
                for lane in 0..L {
                    terms[lane] += u128::from(short[lane]);
                }
            }
        },
    );
}
