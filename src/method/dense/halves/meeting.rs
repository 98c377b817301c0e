//! Where the halves meet: each block is paired with its partner's.
//!
//! The terms for a pattern and for its images are equal, so one of them is computed and multiplied.

use super::couple::{Couple, Coupler, word_bytes};
use super::cut::Cut;
use super::cut::numbers::{PatternNumbers, View, views};
use super::cut::scoring::Scoring;
use super::forecast::HalfSetup;
use super::tally::ScoreSums;
use super::worker::{HalfWorker, Shared};
use crate::Result;
use crate::method::dense::gauge::apportion;
use crate::method::dense::kernel::lanes::MOST_LANES;
use crate::method::dense::kernel::pairing::length;
use crate::method::dense::stage::queue::share_out;
use crate::method::dense::state::ends::EndOrder;
use crate::method::dense::state::matching::size;
use crate::method::dense::state::pattern::Pattern;
use crate::method::dense::store::packed::{Open, PackedBucket, Record};
use crate::method::dense::tuning::Tuning;
use hashbrown::HashMap;
use num_bigint::BigUint;
use std::ops::Range;
use std::sync::Arc;

/// Small blocks go to a thread about this many counts at a time.
const LOT: usize = 1 << 16;

/// Which terms of the sum are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Terms {
    /// One of those that are equal, for the count.
    Distinct,
    /// One for each block of this half, for its completions. It then plays the right half.
    EachOf(usize),
}

pub(super) struct MiddleSum<'s, 'a> {
    shared: &'s Shared<'a>,
    terms: Terms,
    tuning: Tuning,
    scoring: &'a Scoring,
    /// The numbers of a left key as it is and in the mirror, and then as a right key if it is one too.
    left: PatternNumbers,
    /// The numbers of a right key as it is and in the mirror.
    right: PatternNumbers,
    /// For those two, the left slot of each right slot.
    slots: [Vec<u8>; 2],
}

/// Some terms, and the open buckets of the two halves; one if they are the same.
type Couples<'p> = (Arc<Vec<Open<'p>>>, Vec<Couple>);

/// Takes a worker, the open buckets of the left half and the right, and some couples in them.
type LotWork<'w, 'p, W> = &'w (dyn Fn(&mut W, [&Open<'p>; 2], &[Couple]) -> Result<()> + Sync);

impl<'s, 'a> MiddleSum<'s, 'a> {
    pub fn new(shared: &'s Shared<'a>, cut: &'a Cut, halves: &[HalfSetup], terms: Terms) -> Self {
        let last = halves.len() - 1;
        let both = if let Terms::EachOf(half) = terms { [last - half, half] } else { [0, last] };
        let setups = both.map(|half| &halves[half].setup);
        let [left, right] = setups.map(|setup| setup.schedule.frontier(setup.stages()));
        let [left_views, right_views] =
            both.map(|half| views(cut, half, setups[0].schedule.mirrored));
        let [.., own, turned] = &right_views;
        let slots = |view: &View| {
            let slot = |&cell: &usize| {
                let slot = left.iter().position(|&it| left_views[0].names[it] == view.names[cell]);
                slot.expect("both halves end in the middle") as u8
            };
            right.iter().map(slot).collect()
        };
        Self {
            shared,
            terms,
            tuning: setups[0].tuning,
            scoring: &cut.scoring,
            left: PatternNumbers::new(&left, &cut.middle, left_views.each_ref()),
            right: PatternNumbers::new(&right, &cut.middle, [own, turned, own, turned]),
            slots: [own, turned].map(slots),
        }
    }

    /// The sum over some buckets, each given for both halves or for the one that serves as both.
    pub fn run(
        &self,
        buckets: Vec<Vec<PackedBucket<'a>>>,
        workers: &mut [HalfWorker],
    ) -> Result<BigUint> {
        let mut workers: Vec<_> =
            workers.iter_mut().map(|worker| (worker, ScoreSums::new(self.scoring))).collect();
        self.each_lot(buckets, &mut workers, &|(worker, sums), opened, couples| {
            let arch = self.tuning.arch;
            Coupler { shared: self.shared, arch, opened, worker, sums }.add(couples)?;
            #[cfg(test)]
            if self.tuning.fault == Some(crate::method::dense::tuning::FlippedBit::Pairing)
                && !self.tuning.other_order
            {
                sums.add(0, 1 << 100, 1);
            }
            Ok(())
        })?;
        Ok(workers.iter().map(|(_, sums)| sums.packed()).sum())
    }

    /// Has the workers do some `work` on all the couples in such buckets. It tells the gauge how many
    /// of the left half's digits it has got through.
    pub fn each_lot<W: Send>(
        &self,
        mut buckets: Vec<Vec<PackedBucket<'a>>>,
        workers: &mut [W],
        work: LotWork<'_, 'a, W>,
    ) -> Result<()> {
        buckets.retain(|halves| halves.iter().all(|bucket| !bucket.streams.is_empty()));
        buckets.sort_by_key(|halves| halves[0].ends);
        let open = |halves: Vec<PackedBucket<'a>>| {
            let work = |(_, couples): &Couples| couples.iter().map(Couple::additions).sum();
            Ok(apportion(halves[0].length() as f64, self.batches(halves)?, work))
        };
        let Shared { context, gauge, .. } = self.shared;
        share_out(context, workers, buckets, &open, &|worker, (digits, (opened, couples))| {
            context.proceed()?;
            work(worker, [&opened[0], &opened[opened.len() - 1]], &couples)?;
            gauge.did(digits);
            Ok(())
        })
    }

    fn batches(&self, halves: Vec<PackedBucket<'a>>) -> Result<Vec<Couples<'a>>> {
        let open = |bucket: PackedBucket<'a>| {
            let mut open = bucket.open(self.shared.pager, |_| true)?;
            if self.shared.is_scored {
                open.records.sort_unstable_by_key(|record| (record.key, record.score));
            }
            Ok(open)
        };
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
            let words = length(couple.pairs.into());
            let lanes = self.shared.lanes(MOST_LANES, couple.word_bytes.into(), words);
            if counts >= LOT && (alike == 0 || alike >= lanes || !couple.is_single()) {
                batches.push((opened.clone(), std::mem::take(&mut batch)));
                counts = 0;
            }
            counts += couple.records[0].len() * size(couple.pairs.into());
            batch.push(couple);
        }
        batches.push((opened, batch));
        Ok(batches)
    }

    /// Of a pattern and its partner, if the left half has both, the lesser stands for the two in a count.
    ///
    /// Without ends, one half must have closed the cycle and the other not have begun it. So they have
    /// different tags, which never happens to a tour.
    fn couples(&self, lefts: &[Record], rights: &[Record]) -> Result<Vec<Couple>> {
        let number = |left: Pattern| {
            let [own, turned, ..] = self.left.all(left);
            (own.min(turned) as u64, left.ends() == 0 && !left.is_tagged())
        };
        let places: HashMap<(u64, bool), Range<u32>> =
            by_key(lefts).map(|(key, records)| (number(key), records)).collect();
        let mut couples = Vec::new();
        for (right, right_places) in by_key(rights) {
            let wanted = (self.right.least(right), right.is_tagged());
            let Some(left_places) = places.get(&wanted).cloned() else { continue };
            let left = lefts[left_places.start as usize].key;
            let [own, turned, partner, partner_turned] = self.left.all(left);
            let number = own.min(turned);
            let partner = partner.min(partner_turned);
            if self.terms == Terms::Distinct && number > partner {
                continue;
            }
            let lefts = &lefts[left_places.start as usize..left_places.end as usize];
            let rights = &rights[right_places.start as usize..right_places.end as usize];
            let is_turned = self.right.all(right)[0] != own;
            let word_bytes = match self.terms {
                Terms::Distinct => word_bytes(lefts, rights)?,
                // No completion exceeds the sum of the left block.
                Terms::EachOf(_) if lefts[0].total_bits.max(rights[0].widest) <= 32 => 4,
                Terms::EachOf(_) => 8,
            };
            couples.push(Couple {
                order: EndOrder::new(left, &self.slots[usize::from(is_turned)]),
                pairs: (left.ends() / 2) as u8,
                word_bytes,
                times: (1 + u8::from(own != turned)) * (1 + u8::from(number != partner)),
                records: [left_places, right_places],
            });
        }
        Ok(couples)
    }
}

/// Each key, with the places of its records, which lie together.
fn by_key(records: &[Record]) -> impl Iterator<Item = (Pattern, Range<u32>)> {
    let mut end = 0;
    records.chunk_by(|a, b| a.key == b.key).map(move |alike| {
        let start = end;
        end += alike.len() as u32;
        (alike[0].key, start..end)
    })
}
