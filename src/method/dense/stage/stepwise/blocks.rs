//! Blocks laid end to end, each in the narrowest words that hold it, and charged to the budget.

use crate::Result;
use crate::arith::weight::Word;
use crate::base::{Account, Budget};
use crate::method::dense::state::matching::size;
use crate::method::dense::state::pattern::Pattern;
use bytemuck::{cast_slice, cast_slice_mut};
use hashbrown::HashMap;
use std::ops::Range;

/// The bytes that it takes to find a block: 17, in a table that may be less than half full.
const INDEX_BYTES: usize = 40;
/// What a list takes however few its blocks are, with its place in a state, and what a chunk does.
const LIST_BYTES: usize = 2 * size_of::<BlockMap>();
const CHUNK_BYTES: usize = 2 * size_of::<Vec<u64>>();
/// A further chunk has room for an eighth of the words so far, within these bounds. So little is
/// left empty, the chunks are few, and a place in one has 32 bits.
const CHUNK_WORDS: Range<usize> = 64..1 << 30;

/// The counts of a pattern.
pub(crate) fn block_length(key: Pattern) -> usize {
    size(key.ends() / 2)
}

/// The counts of one pattern. If they have limbs, each limb's follow the last's.
#[derive(Clone, Copy)]
pub(crate) struct StoredBlock<'a> {
    bytes: &'a [u8],
    word_bytes: u8,
}

/// Evaluates an expression with a block's words, whichever they are.
macro_rules! with_words {
    ($block:expr, $words:ident => $body:expr) => {
        with_words!($block, $words => $body, u8, u16, u32, u64)
    };
    ($block:expr, $words:ident => $body:expr, $($word:ty),*) => {
        match usize::from($block.word_bytes) {
            $(bytes if bytes == size_of::<$word>() => {
                let $words: &[$word] = cast_slice($block.bytes);
                $body
            })*
            _ => unreachable!("there is no such word"),
        }
    };
}

#[inline(always)]
fn wide(word: impl Word) -> u64 {
    word.into()
}

impl<'a> StoredBlock<'a> {
    pub fn of(words: &'a [u64]) -> Self {
        Self { bytes: cast_slice(words), word_bytes: 8 }
    }

    pub fn length(self) -> usize {
        self.bytes.len() >> self.word_bytes.ilog2()
    }

    /// The words of 8 bytes that it takes.
    #[inline]
    pub fn stored_words(self) -> usize {
        self.bytes.len().div_ceil(8)
    }

    pub fn get(self, place: usize) -> u64 {
        with_words!(self, own => wide(own[place]))
    }

    /// Copies its counts, in the order of a table of ranks if there is one.
    pub fn unpack(self, ranks: Option<&[u32]>, words: &mut [u64]) {
        with_words!(self, own => match ranks {
            None => {
                for (word, &count) in words.iter_mut().zip(own) {
                    *word = wide(count);
                }
            }
            Some(ranks) => {
                for (word, &rank) in words.iter_mut().zip(ranks) {
                    *word = wide(own[rank as usize]);
                }
            }
        });
    }

    /// So many of its words, from `start` on.
    pub fn part(self, start: usize, length: usize) -> Self {
        let word_bytes = usize::from(self.word_bytes);
        Self { bytes: &self.bytes[start * word_bytes..][..length * word_bytes], ..self }
    }

    pub fn is_zero(self) -> bool {
        // Each piece is tested with a few vector instructions, and most blocks fail at the first.
        self.bytes.chunks(64).all(|piece| piece.iter().fold(0, |bits, byte| bits | byte) == 0)
    }

    /// Its scalar product with some words, which must not overflow.
    pub fn dot(self, words: &[u64]) -> u128 {
        let product = |(count, &word): (u64, &u64)| u128::from(count) * u128::from(word);
        with_words!(self, own => own.iter().copied().map(wide).zip(words).map(product).sum())
    }
}

/// Where a block lies.
#[derive(Clone, Copy)]
struct BlockPlace {
    chunk: u16,
    /// In units of 8 bytes.
    start: u32,
    word_bytes: u8,
}

/// Some blocks, in the order in which they were made.
pub(crate) struct BlockList<'a> {
    /// They never move once they are written.
    chunks: Vec<Vec<u64>>,
    places: Vec<(Pattern, BlockPlace)>,
    /// The words in all the chunks.
    words: usize,
    /// The words that are about to come, if that is known. The next chunk has room for them.
    pub coming: usize,
    /// The words of each count. It may change only while there is no block.
    pub limbs: usize,
    account: Account<'a>,
}

impl<'a> BlockList<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self {
            chunks: Vec::new(),
            places: Vec::new(),
            words: 0,
            coming: 0,
            limbs: 1,
            account: budget.account(),
        }
    }

    /// Keeps some counts, none of which has more bits than `bound`.
    pub fn push(&mut self, key: Pattern, counts: &[u64], bound: u64) -> Result<()> {
        fn narrow<W: Word>(counts: &[u64], room: &mut [u64]) {
            for (word, &count) in cast_slice_mut(room).iter_mut().zip(counts) {
                *word = W::truncate(count);
            }
        }
        let word_bytes = ((bound | 1).ilog2() as usize / 8 + 1).next_power_of_two();
        let length = (counts.len() * word_bytes).div_ceil(8);
        let chunk = self.chunk_with_room(length)?;
        let start = chunk.len();
        if word_bytes == 8 {
            chunk.extend_from_slice(counts);
        } else {
            chunk.resize(start + length, 0);
            match word_bytes {
                1 => narrow::<u8>(counts, &mut chunk[start..]),
                2 => narrow::<u16>(counts, &mut chunk[start..]),
                _ => narrow::<u32>(counts, &mut chunk[start..]),
            }
        }
        let chunk = u16::try_from(self.chunks.len() - 1).expect("the chunks grow geometrically");
        let start = u32::try_from(start).expect("a chunk is short, or holds one block");
        let place = BlockPlace { chunk, start, word_bytes: word_bytes as u8 };
        self.places.push((key, place));
        Ok(())
    }

    fn chunk_with_room(&mut self, words: usize) -> Result<&mut Vec<u64>> {
        self.account.add(8 * words + INDEX_BYTES)?;
        if self.chunks.last().is_none_or(|chunk| chunk.len() + words > chunk.capacity()) {
            self.close_chunk();
            self.account.add(CHUNK_BYTES + if self.chunks.is_empty() { LIST_BYTES } else { 0 })?;
            let wanted = std::mem::take(&mut self.coming).max(self.words / 8);
            let capacity = words.max(wanted.clamp(CHUNK_WORDS.start, CHUNK_WORDS.end));
            let mut chunk = Vec::new();
            let reserved = self.account.reserve(&mut chunk, capacity);
            reserved.map_err(|_| self.account.budget.exhausted())?;
            self.chunks.push(chunk);
        }
        self.words += words;
        Ok(self.chunks.last_mut().expect("one was begun"))
    }

    fn close_chunk(&mut self) {
        if let Some(chunk) = self.chunks.last_mut() {
            chunk.shrink_to_fit();
        }
    }

    fn at(&self, key: Pattern, place: BlockPlace) -> StoredBlock<'_> {
        let BlockPlace { chunk, start, word_bytes } = place;
        let rest: &[u8] = cast_slice(&self.chunks[usize::from(chunk)][start as usize..]);
        let length = block_length(key) * self.limbs * usize::from(word_bytes);
        StoredBlock { bytes: &rest[..length], word_bytes }
    }

    pub fn blocks(&self) -> Vec<(Pattern, StoredBlock<'_>)> {
        self.places.iter().map(|&(key, place)| (key, self.at(key, place))).collect()
    }

    /// The same blocks, to be found by their keys once those have been `renamed`.
    pub fn indexed(mut self, renamed: &dyn Fn(Pattern) -> Pattern) -> BlockMap<'a> {
        self.close_chunk();
        self.account.trim();
        let places = std::mem::take(&mut self.places).into_iter();
        BlockMap { index: places.map(|(key, place)| (renamed(key), place)).collect(), list: self }
    }
}

/// Some blocks, by their keys.
pub(crate) struct BlockMap<'a> {
    index: HashMap<Pattern, BlockPlace>,
    list: BlockList<'a>,
}

impl BlockMap<'_> {
    pub fn get(&self, key: Pattern) -> Option<StoredBlock<'_>> {
        self.index.get(&key).map(|&place| self.list.at(key, place))
    }

    pub fn keys(&self) -> impl Iterator<Item = Pattern> {
        self.index.keys().copied()
    }

    pub fn handles(&self) -> impl Iterator<Item = BlockHandle<'_>> {
        self.index.iter().map(|(&key, &place)| BlockHandle {
            key,
            list: &self.list,
            place,
            is_image: false,
        })
    }
}

/// A block that needs no looking up, which would miss the cache. It is smaller than a [`StoredBlock`].
#[derive(Clone, Copy)]
pub(crate) struct BlockHandle<'a> {
    pub key: Pattern,
    list: &'a BlockList<'a>,
    place: BlockPlace,
    /// Whether the block is that of the key's mirror image.
    pub is_image: bool,
}

impl<'a> BlockHandle<'a> {
    /// The same block for the mirror image of its key.
    pub fn for_image(self, key: Pattern) -> Self {
        Self { key, is_image: true, ..self }
    }

    pub fn block(self) -> StoredBlock<'a> {
        self.list.at(self.key, self.place)
    }
}

/// A thread's room for blocks in whole words.
pub(crate) struct WordBuffer<'a> {
    words: Vec<u64>,
    account: Account<'a>,
}

impl<'a> WordBuffer<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { words: Vec::new(), account: budget.account() }
    }

    /// So many words, which hold whatever was left in them.
    pub fn get(&mut self, length: usize) -> Result<&mut [u64]> {
        if length > self.words.len() {
            let more_bytes = 8 * (length - self.words.len());
            self.account.add(more_bytes)?;
            let reserved = self.account.reserve(&mut self.words, length);
            reserved.map_err(|_| self.account.budget.exhausted())?;
            self.words.resize(length, 0);
        }
        Ok(&mut self.words[..length])
    }

    /// Gives its memory back, unless that is so little that the next job may as well have it.
    pub fn shrink(&mut self) {
        const FEW_WORDS: usize = 1 << 13;
        if self.words.len() > FEW_WORDS {
            *self = Self::new(self.account.budget);
        }
    }
}
