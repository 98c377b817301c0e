//! From packed blocks into the lanes of scratch, and out again.

use crate::arith::weight::Word;
use crate::base::members;
use crate::method::dense::kernel::lanes::{JobSet, VECTOR_BYTES};
use crate::method::dense::kernel::loops::vectorised;
use crate::method::dense::kernel::packing::{PackingRow, RUN};
use crate::method::dense::kernel::transpose::{into_lanes, into_rows};
use crate::method::dense::store::packed::{PackedDraft, Runs};
use pulp::Arch;

/// One run for each lane, on its way between a packed block and scratch.
pub(super) struct LaneRows {
    /// A row of zeros, and then room for a vector of rows.
    words: Box<[PackingRow<u64>; VECTOR_BYTES / 8 + 1]>,
    spare: Vec<u16>,
}

impl Default for LaneRows {
    fn default() -> Self {
        Self { words: Box::new([[0; _]; _]), spare: Vec::new() }
    }
}

impl LaneRows {
    #[inline]
    fn of<W: Word, const L: usize>(&mut self) -> &mut [PackingRow<W>; L] {
        Self::cast(&mut self.words[1..])
    }

    #[inline]
    fn cast<W: Word, const L: usize>(words: &mut [PackingRow<u64>]) -> &mut [PackingRow<W>; L] {
        let words: &mut [W] = bytemuck::cast_slice_mut(words.as_flattened_mut());
        words.as_chunks_mut().0.first_chunk_mut().expect("there is a row for every lane")
    }

    /// Unpacks the next run of one block, which has so many counts, unless they are all 0.
    #[inline]
    pub fn next<W: Word>(&mut self, arch: Arch, runs: &mut Runs, counts: usize) -> Option<&[W]> {
        let [row] = Self::cast::<W, 1>(&mut self.words[1..]);
        runs.next(arch, row, counts, &mut self.spare).then_some(&row[..counts])
    }

    /// Unpacks the next runs of each lane's block into `vectors`, and says whether any is not zero.
    /// Lanes without a block become 0. If `vectors` are `blank` already, zeros are not written.
    #[inline]
    pub fn load<W: Word, const L: usize>(
        &mut self,
        arch: Arch,
        blocks: &mut [Option<Runs>; L],
        vectors: &mut [[W; L]],
        blank: bool,
    ) -> bool {
        let mut any = false;
        for run in vectors.chunks_mut(RUN) {
            any |= self.load_run(arch, blocks, run, blank);
        }
        any
    }

    #[inline]
    fn load_run<W: Word, const L: usize>(
        &mut self,
        arch: Arch,
        blocks: &mut [Option<Runs>; L],
        vectors: &mut [[W; L]],
        blank: bool,
    ) -> bool {
        let (zeros, rows) = self.words.split_at_mut(1);
        let mut parts = [bytemuck::cast_slice(&zeros[0]); L];
        let mut any = false;
        for ((part, row), runs) in parts.iter_mut().zip(Self::cast::<W, L>(rows)).zip(blocks) {
            if let Some(runs) = runs
                && runs.next(arch, row, vectors.len(), &mut self.spare)
            {
                *part = row;
                any = true;
            }
        }
        if any {
            vectorised(
                arch,
                #[inline(always)]
                |arch| into_lanes(arch, parts, vectors),
            );
        } else if !blank {
            vectors.as_flattened_mut().fill(W::zeroed());
        }
        any
    }

    /// Appends a run of so many counts to the draft of each of some `lanes`. Count x is `vector(x)`.
    #[inline]
    pub fn pack<W: Word, const L: usize>(
        &mut self,
        arch: Arch,
        counts: usize,
        vector: impl Fn(usize) -> [W; L],
        lanes: JobSet,
        drafts: &mut [PackedDraft],
    ) {
        let rows = self.of::<W, L>();
        vectorised(
            arch,
            #[inline(always)]
            |arch| into_rows(arch, counts, &vector, rows.each_mut().map(|row| &mut row[..])),
        );
        for lane in members(lanes) {
            drafts[lane].push(arch, &mut rows[lane], counts);
        }
    }
}
