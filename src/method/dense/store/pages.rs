//! Streams of 16-bit digits, in the pages of a [`Pager`].
//!
//! A page gets a checksum when it is full, which is tested whenever its stream is opened for
//! reading. A stream gives its pages back when it is dropped.

use super::blocks::Block;
use super::pager::{PageId, Pager, Rank};
use crate::arith::weight::sum;
use crate::{Error, Result};
use std::sync::Arc;

/// The sum of some digits, taken four to a word, modulo 2^64.
fn checksum(digits: &[u16]) -> u64 {
    let (words, rest) = digits.as_chunks::<4>();
    words.iter().fold(sum(rest), |sum, &word| sum.wrapping_add(bytemuck::cast(word)))
}

pub(crate) struct PageStream<'a> {
    pager: &'a Pager<'a>,
    rank: Rank,
    /// The pages that are sealed, and their checksums.
    pages: Vec<PageId>,
    checksums: Vec<u64>,
    /// The page that is being written, and the digits in it.
    open: Option<(Block, usize)>,
    pub length: usize,
}

impl Drop for PageStream<'_> {
    fn drop(&mut self) {
        self.pager.forget(&self.pages, self.open.take().map(|(block, _)| block));
    }
}

impl<'a> PageStream<'a> {
    pub fn new(pager: &'a Pager, rank: Rank) -> Self {
        Self { pager, rank, pages: Vec::new(), checksums: Vec::new(), open: None, length: 0 }
    }

    #[inline]
    pub fn write(&mut self, mut digits: &[u16]) -> Result<()> {
        self.length += digits.len();
        while !digits.is_empty() {
            let (block, filled) = match &mut self.open {
                Some(open) => open,
                none => none.insert((self.pager.blank()?, 0)),
            };
            let room = &mut self.pager.pool.write::<u16>(block, 0)[*filled..];
            let (piece, rest) = digits.split_at(room.len().min(digits.len()));
            room[..piece.len()].copy_from_slice(piece);
            *filled += piece.len();
            digits = rest;
            if piece.len() == room.len() {
                self.seal();
            }
        }
        Ok(())
    }

    /// Closes the open page. Nothing may be written after one that is not full.
    pub fn seal(&mut self) {
        let Some((block, filled)) = self.open.take() else { return };
        self.checksums.push(checksum(&self.pager.pool.read(&block, 0)[..filled]));
        self.pages.push(self.pager.keep(self.rank, block));
    }

    /// Brings a sealed stream into memory, and tests its checksums. It has one reader at a time.
    pub fn open(self: Arc<Self>) -> Result<OpenStream<'a>> {
        let pager = self.pager;
        let page_digits = pager.pool.word_bytes() / 2;
        let mut open =
            OpenStream { blocks: pager.lend(&self.pages), page_digits, pager, stream: self };
        for number in 0..open.blocks.len() {
            pager.context.proceed()?;
            if open.blocks[number].is_none() {
                open.blocks[number] = Some(pager.load(open.stream.pages[number])?);
            }
            let digits = page_digits.min(open.length() - number * page_digits);
            if checksum(&open.page(number)[..digits]) != open.stream.checksums[number] {
                let why = "the state changed between two stages: memory or disk is faulty";
                return Err(Error::CheckFailed(format!("{why}; test the machine and count again")));
            }
        }
        Ok(open)
    }

    /// Does a faulty machine's work on a sealed stream.
    #[cfg(test)]
    pub fn flip_a_bit(&self) {
        let mut blocks = self.pager.lend(&self.pages);
        if let Some(Some(block)) = blocks.first_mut() {
            self.pager.pool.write::<u16>(block, 0)[0] ^= 1;
        }
        self.pager.take_back(&self.pages, blocks);
    }
}

/// A stream that is being read, and so stays in memory.
pub(crate) struct OpenStream<'a> {
    pager: &'a Pager<'a>,
    stream: Arc<PageStream<'a>>,
    /// Each page is missing only until it has been loaded.
    blocks: Vec<Option<Block>>,
    page_digits: usize,
}

impl Drop for OpenStream<'_> {
    fn drop(&mut self) {
        self.pager.take_back(&self.stream.pages, std::mem::take(&mut self.blocks));
    }
}

impl OpenStream<'_> {
    pub fn length(&self) -> usize {
        self.stream.length
    }

    /// Nothing, past the last page.
    #[inline]
    fn page(&self, number: usize) -> &[u16] {
        let block = self.blocks.get(number).and_then(Option::as_ref);
        block.map_or(&[], |block| self.pager.pool.read(block, 0))
    }

    #[inline]
    pub fn read_from(&self, position: usize) -> PageReader<'_> {
        let page = position / self.page_digits;
        let rest = self.page(page).get(position % self.page_digits..).unwrap_or_default();
        PageReader { stream: self, page, rest }
    }
}

pub(crate) struct PageReader<'a> {
    stream: &'a OpenStream<'a>,
    page: usize,
    /// What is left of that page.
    pub rest: &'a [u16],
}

impl<'a> PageReader<'a> {
    /// The next so many digits, and then at least `slack` more that mean nothing. Where they
    /// straddle pages they are put together in `spare`.
    #[inline(always)]
    pub fn take<'b>(&mut self, digits: usize, slack: usize, spare: &'b mut Vec<u16>) -> &'b [u16]
    where
        'a: 'b,
    {
        let rest = self.rest;
        if rest.len() < digits + slack {
            self.straddle(digits, slack, spare);
            return spare;
        }
        self.rest = &rest[digits..];
        rest
    }

    #[cold]
    fn straddle(&mut self, digits: usize, slack: usize, spare: &mut Vec<u16>) {
        spare.clear();
        while spare.len() < digits {
            if self.rest.is_empty() {
                self.page += 1;
                self.rest = self.stream.page(self.page);
                assert!(!self.rest.is_empty(), "a record ends within its stream");
            }
            let (piece, rest) = self.rest.split_at(self.rest.len().min(digits - spare.len()));
            spare.extend_from_slice(piece);
            self.rest = rest;
        }
        spare.resize(digits + slack, 0);
    }
}
