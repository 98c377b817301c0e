//! Pages of one size, which stay in memory until the budget is reached and then go to disk.
//!
//! A page that is neither being written nor read *waits*. When memory is wanted and the budget has
//! none, a spare page is used, or else a waiting page of the lowest [`Rank`] is evicted. So no
//! forecast decides what goes to disk, and a count runs out of memory only if the disk is full, or
//! if what is in use at one moment does not fit.
//!
//! Invariant: a page that has an id is lent to a reader, or waits in memory, or has a copy on disk.

use super::blocks::{Block, Pool, Spares};
use super::disk::failed;
use crate::base::{Budget, Context, free_space, units};
use crate::{Error, Result};
use hashbrown::HashMap;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

/// A page is a block of one count, and so of no pairs, in a pool whose word is as long as a page.
const PAIRS: usize = 0;
/// One part in so many of the free disk is left free.
const DISK_RESERVE: u64 = 50;

/// The kinds of state, in the order in which they leave memory: first what is read least often.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Rank {
    /// It is written once, and read for each slice.
    Base,
    /// It is written and read for each slice.
    Held,
    /// It lives from one stage to the next.
    Passing,
}

/// The least is evicted first. Within a rank that is the newest, which will be read last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PageId(Rank, Reverse<u64>);

pub(crate) struct Pager<'a> {
    pub pool: Pool,
    pub context: &'a Context,
    table: Mutex<Table>,
}

struct Table {
    /// The pages that have been given an id so far.
    made: u64,
    waiting: BTreeMap<PageId, Block>,
    spill: Option<Spill>,
}

/// A file without a name, cut into pages. It is made when the first page is evicted.
struct Spill {
    folder: PathBuf,
    file: Option<File>,
    /// Where each page that has a copy begins, and the places that are free again.
    places: HashMap<PageId, u64>,
    vacant: Vec<u64>,
    end: u64,
    /// It stops short of filling the disk.
    limit: u64,
    /// Why it can grow no further, once it has tried.
    full: Option<io::Error>,
}

/// A spill folder that took less than was wanted.
pub(crate) struct FullDisk {
    /// What it did take.
    pub bytes: u64,
    /// The folder, those bytes and the reason, in words.
    pub news: String,
}

impl Spill {
    fn new(folder: &Path) -> Self {
        let limit = free_space(folder).map_or(u64::MAX, |free| free - free / DISK_RESERVE);
        let places = HashMap::new();
        Self {
            folder: folder.into(),
            file: None,
            places,
            vacant: Vec::new(),
            end: 0,
            limit,
            full: None,
        }
    }

    /// Sees to it that a page has a copy, and says whether there was room.
    fn store(&mut self, page: PageId, bytes: &[u8]) -> bool {
        if self.places.contains_key(&page) {
            return true;
        }
        let grows = self.full.is_none().then_some(self.end);
        let Some(at) = self.vacant.pop().or(grows) else { return false };
        if let Err(why) = self.write(at, bytes) {
            self.full = Some(why);
            return false;
        }
        self.end = self.end.max(at + bytes.len() as u64);
        self.places.insert(page, at);
        true
    }

    fn write(&mut self, at: u64, bytes: &[u8]) -> io::Result<()> {
        if at + bytes.len() as u64 > self.limit {
            return Err(io::ErrorKind::StorageFull.into());
        }
        let file = match &mut self.file {
            Some(file) => file,
            none => {
                std::fs::create_dir_all(&self.folder)?;
                none.insert(tempfile::tempfile_in(&self.folder)?)
            }
        };
        file.seek(SeekFrom::Start(at))?;
        file.write_all(bytes)
    }

    fn read(&mut self, page: PageId, bytes: &mut [u8]) -> io::Result<()> {
        let file = self.file.as_mut().expect("the page was written");
        file.seek(SeekFrom::Start(self.places[&page]))?;
        file.read_exact(bytes)
    }
}

impl<'a> Pager<'a> {
    /// It holds no more than `most_bytes` of pages in memory, however much the budget has.
    pub fn new(
        page_bytes: usize,
        most_bytes: usize,
        budget: Arc<Budget>,
        context: &'a Context,
    ) -> Result<Self> {
        let pool = Pool::new(page_bytes, most_bytes / page_bytes, budget)?;
        let spill = context.spill.as_deref().map(Spill::new);
        let table = Mutex::new(Table { made: 0, waiting: BTreeMap::new(), spill });
        Ok(Self { pool, context, table })
    }

    fn table(&self) -> MutexGuard<'_, Table> {
        self.table.lock().expect("no thread panicked")
    }

    pub fn budget(&self) -> &Budget {
        &self.pool.budget
    }

    /// Gives about so many bytes of spare pages back to the system and the budget, if there are any.
    pub fn shed(&self, bytes: usize) {
        self.pool.shed(PAIRS, bytes);
    }

    /// Makes a `claim` on the budget, for which pages give way as far as they can.
    pub fn make_room<T>(&self, mut claim: impl FnMut(&Budget) -> Result<T>) -> Result<T> {
        // While this holds the table, no other thread can fill the room with pages again.
        let mut table = None;
        loop {
            let refusal = match claim(self.budget()) {
                Err(refusal @ Error::OutOfMemory { .. }) => refusal,
                outcome => return outcome,
            };
            self.context.proceed()?;
            let table = table.get_or_insert_with(|| self.table());
            let shed = || self.pool.shed(PAIRS, 1) > 0;
            if !(shed() || self.evict(table) && shed()) {
                return Err(refusal);
            }
        }
    }

    /// Turns a waiting page into a spare one, and says whether there was one that could go.
    fn evict(&self, Table { waiting, spill, .. }: &mut Table) -> bool {
        let Some(spill) = spill else { return false };
        let Some((&first, block)) = waiting.first_key_value() else { return false };
        // On a full disk, only a page that has a copy already can go.
        let page = if spill.store(first, self.pool.read(block, 0)) {
            Some(first)
        } else {
            waiting.keys().copied().find(|page| spill.places.contains_key(page))
        };
        self.give_back(page.and_then(|page| waiting.remove(&page)));
        page.is_some()
    }

    fn give_back(&self, blocks: impl IntoIterator<Item = Block>) {
        let mut spares = Spares::default();
        for block in blocks {
            spares.push(block);
        }
        self.pool.give_back(&mut spares);
    }

    /// A page to be written.
    pub fn blank(&self) -> Result<Block> {
        self.take(&mut self.table())
    }

    fn take(&self, table: &mut Table) -> Result<Block> {
        let mut spares = Spares::default();
        let mut block = self.pool.take(PAIRS, &mut spares);
        while block.is_err() && self.evict(table) {
            block = self.pool.take(PAIRS, &mut spares);
        }
        self.pool.give_back(&mut spares);
        block
    }

    /// Lets a page that has been written wait.
    pub fn keep(&self, rank: Rank, block: Block) -> PageId {
        let mut table = self.table();
        table.made += 1;
        let page = PageId(rank, Reverse(table.made));
        table.waiting.insert(page, block);
        page
    }

    /// Hands a reader those of some pages that are in memory. It may [load](Self::load) the others.
    pub fn lend(&self, pages: &[PageId]) -> Vec<Option<Block>> {
        let mut table = self.table();
        pages.iter().map(|page| table.waiting.remove(page)).collect()
    }

    /// Reads a page that was evicted. Its copy stays, so it can be evicted again at no cost.
    pub fn load(&self, page: PageId) -> Result<Block> {
        let mut table = self.table();
        let mut block = self.take(&mut table)?;
        let spill = table.spill.as_mut().expect("only a spill takes pages out of memory");
        match spill.read(page, self.pool.write(&mut block, 0)) {
            Ok(()) => Ok(block),
            Err(why) => {
                self.give_back([block]);
                Err(failed(&spill.folder)(why))
            }
        }
    }

    /// Lets the pages that were lent or loaded wait again.
    pub fn take_back(&self, pages: &[PageId], blocks: Vec<Option<Block>>) {
        let lent = pages.iter().zip(blocks).filter_map(|(&page, block)| Some((page, block?)));
        self.table().waiting.extend(lent);
    }

    /// Frees some pages that wait, and one that was never finished.
    pub fn forget(&self, pages: &[PageId], unfinished: Option<Block>) {
        if pages.is_empty() && unfinished.is_none() {
            return;
        }
        let Table { waiting, spill, .. } = &mut *self.table();
        self.give_back(pages.iter().filter_map(|page| waiting.remove(page)).chain(unfinished));
        if let Some(Spill { places, vacant, .. }) = spill {
            vacant.extend(pages.iter().filter_map(|page| places.remove(page)));
        }
    }

    pub fn full_disk(&self) -> Option<FullDisk> {
        let table = self.table();
        let Spill { folder, end, full, .. } = table.spill.as_ref()?;
        let why = full.as_ref()?;
        let news = format!("{} took only {} ({why})", folder.display(), units::bytes(*end));
        Some(FullDisk { bytes: *end, news })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAGE: usize = 1 << 16;

    /// A pager with room for three pages.
    fn small(context: &Context) -> Pager<'_> {
        let budget = Arc::new(Budget::new(3 * PAGE as u64, "", ""));
        Pager::new(PAGE, 10 * PAGE, budget, context).unwrap()
    }

    fn page_of(pager: &Pager, rank: Rank, byte: u8) -> Result<PageId> {
        let mut block = pager.blank()?;
        pager.pool.write::<u8>(&mut block, 0).fill(byte);
        Ok(pager.keep(rank, block))
    }

    #[test]
    fn the_lowest_rank_goes_to_disk_first_and_comes_back_the_same() {
        let folder = tempfile::tempdir_in(env!("OUT_DIR")).unwrap();
        let mut context = Context::default();
        context.spill = Some(folder.path().into());
        let pager = small(&context);
        let ranks = [Rank::Passing, Rank::Base, Rank::Held, Rank::Passing, Rank::Passing];
        let write = |(rank, byte)| page_of(&pager, rank, byte).unwrap();
        let pages = Vec::from_iter(ranks.into_iter().zip(0..).map(write));
        let blocks = pager.lend(&pages);
        assert!(blocks.iter().map(Option::is_some).eq([true, false, false, true, true]));
        assert!(matches!(pager.load(pages[1]), Err(Error::OutOfMemory { .. })));
        pager.take_back(&pages, blocks);
        assert_eq!(pager.pool.read::<u8>(&pager.load(pages[2]).unwrap(), 0), [2; PAGE]);
        if crate::method::dense::store::blocks::CAN_SHED {
            pager.make_room(|budget| budget.claim(2 * PAGE)).unwrap();
            assert!(pager.make_room(|budget| budget.claim(1)).is_err());
        }
        assert!(pager.full_disk().is_none());
    }

    #[test]
    fn a_disk_that_takes_nothing_loses_no_page() {
        let file = tempfile::NamedTempFile::new_in(env!("OUT_DIR")).unwrap();
        let mut context = Context::default();
        context.spill = Some(file.path().into());
        let pager = small(&context);
        let pages = [0, 1, 2].map(|byte| page_of(&pager, Rank::Held, byte).unwrap());
        assert!(matches!(page_of(&pager, Rank::Held, 3), Err(Error::OutOfMemory { .. })));
        assert!(pager.lend(&pages).iter().all(Option::is_some));
        assert!(matches!(pager.full_disk(), Some(FullDisk { bytes: 0, .. })));
    }
}
