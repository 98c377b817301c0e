//! Blocks with their keys, on their way to the jobs of a stage.
//!
//! They are filed as they come in buckets, by a hash of the passive part of the key. A bucket fits
//! the cache and holds whole jobs, so sorting each one brings every job's blocks together.

use super::blocks::Block;
use crate::method::dense::partition::Partition;
use crate::method::dense::state::pattern::Pattern;

/// A power of two, so that the top bits of a hash choose one.
const BUCKETS: usize = 128;

/// A block and its key.
pub(crate) type KeyedBlock = (Pattern, Block);

/// A job: the pattern of the passive cells, and the entries, to be taken out.
pub(crate) type Job<'a> = (Pattern, &'a mut [Option<KeyedBlock>]);

/// The entries of some whole jobs.
#[derive(Default)]
pub(crate) struct Bucket(Vec<Option<KeyedBlock>>);

impl FromIterator<KeyedBlock> for Bucket {
    fn from_iter<I: IntoIterator<Item = KeyedBlock>>(entries: I) -> Self {
        Self(entries.into_iter().map(Some).collect())
    }
}

impl Bucket {
    pub fn entries(&self) -> impl Iterator<Item = &KeyedBlock> {
        self.0.iter().flatten()
    }

    pub fn into_entries(self) -> impl Iterator<Item = KeyedBlock> {
        self.0.into_iter().flatten()
    }

    pub fn jobs(&mut self, passive: Pattern) -> impl Iterator<Item = Job<'_>> {
        let job = move |entry: &Option<KeyedBlock>| {
            entry.as_ref().map_or(passive, |entry| entry.0 & passive)
        };
        self.0.sort_unstable_by_key(job);
        self.0
            .chunk_by_mut(move |a, b| job(a) == job(b))
            .map(move |entries| (job(&entries[0]), entries))
    }
}

/// Every entry of one collection must be filed under the same passive slots.
#[derive(Default)]
pub(crate) struct Jobs {
    pub buckets: Vec<Bucket>,
}

/// Multiplying by a large odd number mixes every slot into the top bits.
fn bucket(job: Pattern) -> usize {
    (job.0.wrapping_mul(0xD6E8_FEB8_6659_FD93) >> (64 - BUCKETS.ilog2())) as usize
}

impl Jobs {
    #[inline]
    pub fn insert(&mut self, passive: Pattern, entry: KeyedBlock) {
        if self.buckets.is_empty() {
            self.buckets.resize_with(BUCKETS, Bucket::default);
        }
        let entries = &mut self.buckets[bucket(entry.0 & passive)].0;
        if entries.len() == entries.capacity() {
            // Doubling would waste more memory than this wastes time.
            entries.reserve_exact(8 + entries.len() / 2);
        }
        entries.push(Some(entry));
    }

    pub fn merge(&mut self, other: Self) {
        if self.buckets.is_empty() {
            return *self = other;
        }
        for (own, Bucket(mut more)) in self.buckets.iter_mut().zip(other.buckets) {
            own.0.reserve_exact(more.len());
            own.0.append(&mut more);
        }
    }

    pub fn find(&self, passive: Pattern, key: Pattern) -> Option<&Block> {
        let entries = &self.buckets.get(bucket(key & passive))?.0;
        entries.iter().flatten().find(|entry| entry.0 == key).map(|entry| &entry.1)
    }

    pub fn entries(&self) -> impl Iterator<Item = &KeyedBlock> {
        self.buckets.iter().flat_map(Bucket::entries)
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        self.buckets.iter_mut().flat_map(|bucket| &mut bucket.0).flatten().map(|entry| &mut entry.1)
    }

    /// The entries of each part.
    pub fn split(self, partition: &Partition) -> Vec<Vec<KeyedBlock>> {
        let mut parts: Vec<Vec<KeyedBlock>> = (0..partition.parts).map(|_| Vec::new()).collect();
        for entry in self.buckets.into_iter().flat_map(Bucket::into_entries) {
            parts[partition.owner(entry.0)].push(entry);
        }
        parts
    }

    pub fn blocks(&self) -> usize {
        self.buckets.iter().map(|bucket| bucket.0.len()).sum()
    }
}
