//! A state of [packed](crate::method::dense::kernel::packing) blocks.
//!
//! The blocks are filed in buckets that each hold whole jobs. A bucket is one stream of records for
//! each thread that wrote it, so there is no index until it is opened, and its memory is free again
//! as soon as its jobs have run. A record is the key, the length, two sizes in bits, the score and
//! the runs.

use super::pager::{Pager, Rank};
use super::pages::{OpenStream, PageReader, PageStream};
use crate::arith::weight::Word;
use crate::base::Budget;
use crate::method::dense::kernel::packing::{self, PackingRow, ROOM, SLACK};
use crate::method::dense::state::pattern::Pattern;
use crate::{Error, Result};
use pulp::Arch;
use std::sync::Arc;

/// The digits of a record before its runs: four for the key, two for its length, one for the
/// bits of its largest count and of its sum, and one for its score.
const HEAD: usize = 8;

/// A block that is being packed.
#[derive(Default)]
pub(crate) struct PackedDraft {
    /// Its record is the first `length` of these.
    digits: Vec<u16>,
    length: usize,
    /// The width of its largest count.
    pub widest: u32,
    /// More than the sum of its counts.
    total: u128,
}

impl PackedDraft {
    #[inline]
    pub fn begin(&mut self) {
        self.length = HEAD;
        self.widest = 0;
        self.total = 0;
    }

    /// Room for one more run and its width.
    #[inline]
    fn room(&mut self) -> &mut [u16] {
        if self.digits.len() <= self.length + ROOM {
            self.digits.resize(self.length * 5 / 4 + 2 * ROOM, 0);
        }
        &mut self.digits[self.length..]
    }

    /// Appends a run.
    #[inline]
    pub fn push<W: Word>(&mut self, arch: Arch, row: &mut PackingRow<W>, counts: usize) {
        let room = self.room();
        let width = packing::pack(arch, row, counts, &mut room[1..]);
        room[0] = width as u16;
        self.length += 1 + packing::length(width, counts);
        self.widest = self.widest.max(width);
        self.total += ((1 << width) - 1) * counts as u128;
    }

    pub fn push_zeros(&mut self) {
        self.room()[0] = 0;
        self.length += 1;
    }

    pub fn bytes(&self) -> usize {
        2 * self.digits.capacity()
    }
}

/// One thread's part of a state that is being written.
pub(crate) struct PackedWriter<'a> {
    /// For each bucket, its stream and the most ends in any of its keys.
    streams: Vec<(PageStream<'a>, usize)>,
}

impl<'a> PackedWriter<'a> {
    pub fn new(pager: &'a Pager, buckets: usize, rank: Rank) -> Self {
        Self { streams: (0..buckets).map(|_| (PageStream::new(pager, rank), 0)).collect() }
    }

    pub fn bytes(&self) -> usize {
        self.streams.iter().map(|(stream, _)| 2 * stream.length).sum()
    }

    #[inline]
    pub fn put(
        &mut self,
        bucket: usize,
        key: Pattern,
        score: i16,
        draft: &mut PackedDraft,
    ) -> Result<()> {
        let too_long = "a block is beyond the limit of 8 GB; count a narrower board";
        let length = u32::try_from(draft.length).map_err(|_| Error::Limit(too_long.into()))?;
        let total_bits = u128::BITS - draft.total.leading_zeros();
        let head = &mut draft.digits[..HEAD];
        head[..4].copy_from_slice(&bytemuck::cast::<_, [u16; 4]>(key.0));
        head[4..6].copy_from_slice(&bytemuck::cast::<_, [u16; 2]>(length));
        head[6] = u16::from_le_bytes([draft.widest as u8, total_bits as u8]);
        head[7] = score as u16;
        let (stream, ends) = &mut self.streams[bucket];
        *ends = key.ends().max(*ends);
        stream.write(&draft.digits[..draft.length])
    }

    /// The buckets that these writers have filled between them.
    pub fn finish(writers: Vec<Self>) -> Vec<PackedBucket<'a>> {
        let mut buckets = vec![PackedBucket::default(); writers[0].streams.len()];
        for writer in writers {
            for (bucket, (mut stream, ends)) in buckets.iter_mut().zip(writer.streams) {
                stream.seal();
                bucket.ends = bucket.ends.max(ends);
                bucket.streams.extend((stream.length > 0).then(|| Arc::new(stream)));
            }
        }
        buckets
    }
}

/// Some whole jobs. Clones share their pages.
#[derive(Clone, Default)]
pub(crate) struct PackedBucket<'a> {
    pub streams: Vec<Arc<PageStream<'a>>>,
    /// The most ends in any key.
    pub ends: usize,
}

/// A packed block in an open bucket.
#[derive(Clone, Copy)]
pub(crate) struct Record {
    pub key: Pattern,
    /// The score of the partial tours that it counts. A key has a block for each.
    pub score: i16,
    start: usize,
    stream: u16,
    /// The bits of its largest count.
    pub widest: u8,
    /// The sum of its counts has no more bits than this.
    pub total_bits: u8,
}

/// A bucket in memory.
pub(crate) struct Open<'a> {
    streams: Vec<OpenStream<'a>>,
    pub records: Vec<Record>,
    budget: &'a Budget,
    claimed: usize,
}

impl Drop for Open<'_> {
    fn drop(&mut self) {
        self.budget.release(self.claimed);
    }
}

impl<'a> PackedBucket<'a> {
    /// Its digits.
    pub fn length(&self) -> usize {
        self.streams.iter().map(|stream| stream.length).sum()
    }

    /// Brings it into memory, and lists the blocks that are `wanted`.
    pub fn open(self, pager: &'a Pager, wanted: impl Fn(Pattern) -> bool) -> Result<Open<'a>> {
        let streams = self.streams.into_iter().map(PageStream::open).collect::<Result<Vec<_>>>()?;
        let mut records = Vec::new();
        let mut spare = Vec::new();
        for (stream, digits) in (0..).zip(&streams) {
            pager.context.proceed()?;
            let mut position = 0;
            while position < digits.length() {
                let head = digits.read_from(position).take(HEAD, 0, &mut spare);
                let key = Pattern(bytemuck::cast([head[0], head[1], head[2], head[3]]));
                let length: u32 = bytemuck::cast([head[4], head[5]]);
                let [widest, total_bits] = head[6].to_le_bytes();
                if wanted(key) {
                    records.push(Record {
                        key,
                        score: head[7] as i16,
                        start: position + HEAD,
                        stream,
                        widest,
                        total_bits,
                    });
                }
                position += length as usize;
            }
        }
        // Whoever sorts them needs as much again.
        let claimed = 2 * size_of_val(&*records);
        pager.make_room(|budget| budget.claim(claimed))?;
        Ok(Open { streams, records, budget: pager.budget(), claimed })
    }
}

impl Open<'_> {
    #[inline]
    pub fn runs(&self, record: &Record) -> Runs<'_> {
        Runs(self.streams[usize::from(record.stream)].read_from(record.start))
    }
}

/// The runs of one block.
pub(crate) struct Runs<'a>(PageReader<'a>);

impl Runs<'_> {
    /// Unpacks the next run into `row`, unless it is all zeros. Says whether it did.
    #[inline]
    pub fn next<W: Word>(
        &mut self,
        arch: Arch,
        row: &mut PackingRow<W>,
        counts: usize,
        spare: &mut Vec<u16>,
    ) -> bool {
        let width = self.0.take(1, 0, spare)[0].into();
        if width > 0 {
            let packed = self.0.take(packing::length(width, counts), SLACK, spare);
            packing::unpack(arch, packed, width, row, counts);
        }
        width > 0
    }

    /// Passes over the next run, and says whether it is not all zeros.
    pub fn skip(&mut self, counts: usize, spare: &mut Vec<u16>) -> bool {
        let width = self.0.take(1, 0, spare)[0].into();
        self.0.take(packing::length(width, counts), 0, spare);
        width > 0
    }

    /// What is about to be read.
    pub fn ahead(&self) -> &[u16] {
        self.0.rest
    }
}
