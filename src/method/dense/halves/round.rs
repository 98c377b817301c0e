//! One round of a batch: lanes of exact counts in narrow words, between two packed states.
//!
//! A result that may have [overflowed](crate::method::dense::kernel::narrow) is not
//! stored, and stays wanted for a round in wider words.
//!
//! An audited round also follows the sum of each block, whatever its matchings. A node's sum is that
//! of its sources, less the counts that its joins drop, and each result must have the sum foretold.

use super::filing::Filing;
use super::rows::LaneRows;
use super::weigh::{KeptCounts, Weigher};
use crate::arith::weight::Word;
use crate::base::members;
use crate::method::dense::kernel::lanes::JobSet;
use crate::method::dense::kernel::loops::{self, prefetch, vectorised};
use crate::method::dense::kernel::narrow::{Narrow, Narrow16, Narrow32, Narrow64, Residue64};
use crate::method::dense::kernel::packing::RUN;
use crate::method::dense::kernel::tiles::{TILE, TileTerm, Tiler, Zeros};
use crate::method::dense::schedule::plan::NodeRole;
use crate::method::dense::schedule::potential::Potential;
use crate::method::dense::stage::program::{Lanes, Program};
use crate::method::dense::state::matching::size;
use crate::method::dense::state::mirror::{Reversal, Reversals};
use crate::method::dense::state::pattern::Pattern;
use crate::method::dense::store::packed::{Open, PackedDraft, PackedWriter, Record};
use crate::method::dense::store::pager::Pager;
use crate::{Error, Result};
use pulp::Arch;
use std::ops::Range;

/// Blocks lie anywhere in memory, so each is asked for this many inputs before its turn.
const AHEAD: usize = 12;
/// A packed block is asked for as if it had a line of cache, and then one digit for so many counts.
const LINE_DIGITS: usize = 32;
const COUNTS_PER_DIGIT: usize = 4;

/// A block that a job reads.
#[derive(Clone, Copy)]
pub(super) struct RoundInput {
    pub node: u32,
    pub job: u8,
    pub record: Record,
}

/// On the way back, what the results of a round are weighed with.
pub(super) struct Weighing<'a, 'p> {
    pub counts: &'a KeptCounts<'p>,
    pub weigher: &'a mut Weigher,
    /// The slots that tell the jobs of the next stage apart.
    pub next: Pattern,
}

/// What one round works with, whatever its word.
pub(super) struct HalfRound<'a, 'p> {
    pub program: &'a Program<'a>,
    /// The job in the first lane.
    pub first: usize,
    pub open: &'a Open<'p>,
    /// Those that are live and have a lane, in the order of their nodes.
    pub inputs: &'a [RoundInput],
    pub passive: &'a [[Pattern; 2]],
    /// What gives the score of a result, with the base of its job.
    pub potential: &'a Potential,
    pub bases: &'a [i32],
    pub most_score: i64,
    /// The results that are still wanted.
    pub kept: &'a mut [[JobSet; 2]],
    /// Where the runs of the mirror end.
    pub run_ends: &'a [usize],
    pub reversals: &'a mut Reversals,
    pub rows: &'a mut LaneRows,
    pub drafts: &'a mut [PackedDraft],
    pub filing: &'a Filing,
    pub writer: &'a mut PackedWriter<'p>,
    pub pager: &'a Pager<'p>,
    pub counts: &'a mut u64,
    pub prime: Option<u64>,
    pub weighing: Option<Weighing<'a, 'p>>,
}

impl HalfRound<'_, '_> {
    /// Runs it in words of so many bytes and in so many lanes. Returns the additions made.
    pub fn run(
        self,
        word_bytes: usize,
        lanes: usize,
        tiler: &mut Tiler,
        scratch: &mut [u8],
    ) -> Result<u64> {
        match (word_bytes, self.prime, lanes) {
            (2, _, 1) => self.run_in::<_, 1>(Narrow16, tiler, scratch),
            (2, _, 2) => self.run_in::<_, 2>(Narrow16, tiler, scratch),
            (2, _, 4) => self.run_in::<_, 4>(Narrow16, tiler, scratch),
            (2, _, 8) => self.run_in::<_, 8>(Narrow16, tiler, scratch),
            (2, _, _) => self.run_in::<_, 16>(Narrow16, tiler, scratch),
            (4, _, 1) => self.run_in::<_, 1>(Narrow32, tiler, scratch),
            (4, _, 2) => self.run_in::<_, 2>(Narrow32, tiler, scratch),
            (4, _, 4) => self.run_in::<_, 4>(Narrow32, tiler, scratch),
            (4, _, _) => self.run_in::<_, 8>(Narrow32, tiler, scratch),
            (_, None, 1) => self.run_in::<_, 1>(Narrow64, tiler, scratch),
            (_, None, 2) => self.run_in::<_, 2>(Narrow64, tiler, scratch),
            (_, None, _) => self.run_in::<_, 4>(Narrow64, tiler, scratch),
            (_, Some(prime), 1) => self.run_in::<_, 1>(Residue64(prime), tiler, scratch),
            (_, Some(prime), 2) => self.run_in::<_, 2>(Residue64(prime), tiler, scratch),
            (_, Some(prime), _) => self.run_in::<_, 4>(Residue64(prime), tiler, scratch),
        }
    }

    #[inline(never)]
    fn run_in<A: Narrow, const L: usize>(
        self,
        weight: A,
        tiler: &mut Tiler,
        scratch: &mut [u8],
    ) -> Result<u64> {
        let program = self.program;
        let audited_places = program.plan.places.iter().filter(|_| program.audit_at.is_some());
        let mut lanes = PackedLanes::<A, L> {
            round: self,
            weight,
            arch: program.setup.tuning.arch,
            scratch: bytemuck::cast_slice_mut(scratch).as_chunks_mut().0,
            sums: audited_places.map(|&places| vec![[0; L]; places as usize]).collect(),
            doubtful: false,
            outcome: Ok(()),
        };
        let additions = program.follow(tiler, &mut lanes);
        lanes.outcome.and(additions)
    }

    /// Stores the drafts of those of some jobs whose counts have at most so many bits, as one `side`
    /// of a node whose keys have these `active` parts. A block of zeros is done with, and left out.
    fn put(
        &mut self,
        jobs: JobSet,
        node: usize,
        side: usize,
        active: [Pattern; 2],
        bits: u32,
    ) -> Result<()> {
        for job in members(jobs) {
            let draft = &mut self.drafts[job - self.first];
            if draft.widest > bits {
                continue;
            }
            self.kept[node][side] ^= 1 << job;
            let keys = [0, 1].map(|side| self.passive[job][side] | active[side]);
            let score = self.potential.score(keys[0], self.bases[job]);
            if draft.widest > 0 && i64::from(score) <= self.most_score {
                let key = keys[side];
                *self.counts += size(key.ends() / 2) as u64;
                self.writer.put(self.filing.bucket(key), key, score, draft)?;
            }
        }
        Ok(())
    }
}

struct PackedLanes<'a, 'p, 's, A: Narrow, const L: usize> {
    round: HalfRound<'a, 'p>,
    weight: A,
    arch: Arch,
    scratch: &'s mut [[A::Word; L]],
    /// In an audited round, the sums of the block in each place.
    sums: Vec<Vec<[u64; L]>>,
    /// Whether a dropped count may have overflowed, so that the sums are not known.
    doubtful: bool,
    outcome: Result<()>,
}

/// Each lane's sum modulo 2^64, and whether any word may have overflowed.
fn totals<A: Narrow, const L: usize>(arch: Arch, vectors: &[[A::Word; L]]) -> ([u64; L], bool) {
    let mut sums = [0u64; L];
    let mut bits = 0;
    vectorised(
        arch,
        #[inline(always)]
        |_| {
            for tile in vectors.chunks(TILE) {
                let words = tile.as_flattened().iter();
                bits |= words.fold(A::Word::truncate(0), |bits, &word| bits | word).into();
                // The sum of a tile of short words fits 32 bits.
                let mut short = [0u32; L];
                let mut long = sums;
                for vector in tile {
                    for lane in 0..L {
                        match size_of::<A::Word>() {
                            2 => short[lane] = short[lane].wrapping_add(vector[lane].into() as u32),
                            _ => long[lane] = long[lane].wrapping_add(vector[lane].into()),
                        }
                    }
                }
                sums = std::array::from_fn(|lane| long[lane].wrapping_add(short[lane].into()));
            }
        },
    );
    (sums, bits >> A::BITS > 0)
}

impl<A: Narrow, const L: usize> PackedLanes<'_, '_, '_, A, L> {
    /// There are none unless the round is audited.
    fn sums_of(&mut self, node: usize) -> Option<&mut [u64; L]> {
        let node = &self.round.program.plan.nodes[node];
        self.sums.get_mut(usize::from(node.ends)).map(|sums| &mut sums[node.place as usize])
    }

    /// Packs the lanes of these jobs into their drafts, in the order of a table if there is one.
    fn pack(&mut self, jobs: JobSet, block: Range<usize>, table: Option<u32>, zeros: &Zeros) {
        let HalfRound { rows, drafts, reversals, first, pager, .. } = &mut self.round;
        let arch = self.arch;
        let node = &self.scratch[block.clone()];
        let lanes = jobs >> *first;
        let table = table.map(|table| reversals.table(table));
        for lane in members(lanes) {
            drafts[lane].begin();
        }
        if zeros.cover(block.start, block.len()) {
            return;
        }
        for (run, vectors) in node.chunks(RUN).enumerate() {
            // The round then fails, and what it has stored is dropped.
            if pager.context.cancel.is_cancelled() {
                return;
            }
            let start = run * RUN;
            let counts = vectors.len();
            if let Some(table) = table {
                let table = &table[start..][..counts];
                rows.pack(arch, counts, |x| node[table[x] as usize], lanes, drafts);
            } else if zeros.cover(block.start + start, counts) {
                for lane in members(lanes) {
                    drafts[lane].push_zeros();
                }
            } else {
                rows.pack(arch, counts, |x| vectors[x], lanes, drafts);
            }
        }
    }

    /// On the way back, weighs an output whose keys have these `active` parts. It leaves out the jobs
    /// that need a wider word, and returns the others.
    fn weighed(&mut self, node: usize, active: [Pattern; 2], block: Range<usize>) -> JobSet {
        let HalfRound { program, first, passive, prime, .. } = self.round;
        let HalfRound { weighing, rows, kept, .. } = &mut self.round;
        let (Some(Weighing { counts, weigher, next }), Some(prime)) = (weighing, prime) else {
            return program.jobs;
        };
        let [own, turned] = kept[node];
        let mut jobs = (own | turned) & program.jobs;
        let mut blocks = [const { None }; L];
        for job in members(jobs) {
            let found = counts.find(passive[job][0] | active[0]);
            let (open, record) = found.expect("a result is wanted only if it has counts");
            if u32::from(record.widest) <= A::BITS {
                blocks[job - first] = Some(open.runs(record));
            } else {
                jobs ^= 1 << job;
            }
        }
        let lanes = weigher.weigh(self.arch, rows, blocks, &mut self.scratch[block], prime);
        for job in members(jobs) {
            let weighed = lanes[job - first];
            if weighed.bits >> A::BITS > 0 {
                jobs ^= 1 << job;
                continue;
            }
            let [key, image] = [0, 1].map(|side| passive[job][side] | active[side]);
            weigher.sums.add(key, weighed.tours);
            // The image is a result too only if this job and the next are their own images.
            if passive[job][0] != passive[job][1] || key & *next != image & *next {
                weigher.sums.add(image, weighed.tours);
            }
        }
        jobs
    }

    /// The jobs whose sums are as foretold. A sum that is known and differs is a fault.
    fn verified(&mut self, node: usize, block: Range<usize>) -> Result<JobSet> {
        let HalfRound { first, program, .. } = self.round;
        let Some(&mut foretold) = self.sums_of(node) else { return Ok(program.jobs) };
        let (sums, saturated) = totals::<A, L>(self.arch, &self.scratch[block]);
        let [own, turned] = self.round.kept[node];
        let wanted = members((own | turned) & program.jobs);
        let wrong = wanted.filter(|job| sums[job - first] != foretold[job - first]);
        let wrong = wrong.fold(0, |jobs: JobSet, job| jobs | 1 << job);
        if wrong != 0 && !saturated && !self.doubtful {
            let why = "the counts of a job do not add up, so a bit has flipped";
            return Err(Error::CheckFailed(format!("{why}; test the machine and count again")));
        }
        Ok(program.jobs ^ wrong)
    }

    /// Stores an output for each job that keeps it, as it is (side 0) or turned over (side 1).
    fn store(&mut self, node: usize, block: Range<usize>, zeros: &Zeros) -> Result<()> {
        let HalfRound { program, passive, run_ends, pager, .. } = self.round;
        let NodeRole::Output(active, image) = program.plan.nodes[node].role else { return Ok(()) };
        let sides = [active, image];
        let sound = self.verified(node, block.clone())? & self.weighed(node, sides, block.clone());
        for (side, active) in sides.into_iter().enumerate() {
            let is_turned = side == 1 && block.len() > 1;
            let reversal =
                |job: usize| is_turned.then(|| Reversal::of(passive[job][1] | active, run_ends));
            // The jobs that need the same table are packed together.
            let mut waiting = self.round.kept[node][side] & sound;
            while let Some(turn) = members(waiting).next().map(reversal) {
                let alike = members(waiting).filter(|&job| reversal(job) == turn);
                let jobs = alike.fold(0, |jobs, job| jobs | 1 << job);
                waiting ^= jobs;
                let tables = &program.setup.mirror_tables;
                let number = |turn| {
                    pager.make_room(|budget| self.round.reversals.number(turn, tables, budget))
                };
                let table = turn.map(number).transpose()?;
                self.pack(jobs, block.clone(), table, zeros);
                self.round.put(jobs, node, side, sides, A::BITS)?;
            }
        }
        Ok(())
    }
}

impl<A: Narrow, const L: usize> Lanes for PackedLanes<'_, '_, '_, A, L> {
    fn gather(&mut self, node: usize, block: Range<usize>, zeros: &mut Zeros) {
        let HalfRound { open, inputs, rows, first, pager, .. } = &mut self.round;
        let own = inputs.iter().take_while(|input| input.node as usize == node).count();
        let mut blocks = [const { None }; L];
        for input in &inputs[..own] {
            blocks[usize::from(input.job) - *first] = Some(open.runs(&input.record));
        }
        let likely_digits = LINE_DIGITS + block.len() / COUNTS_PER_DIGIT;
        for input in inputs.iter().skip(AHEAD).take(own) {
            let runs = open.runs(&input.record);
            prefetch(&runs.ahead()[..runs.ahead().len().min(likely_digits)]);
        }
        *inputs = &inputs[own..];
        let tiles = self.scratch[block.clone()].chunks_mut(TILE);
        for (tile, start) in tiles.zip(block.clone().step_by(TILE)) {
            if pager.context.cancel.is_cancelled() {
                return;
            }
            let blank = zeros.cover(start, tile.len());
            let any = rows.load(self.arch, &mut blocks, tile, blank);
            zeros.set(start, !any && tile.len() == TILE);
        }
        if !self.sums.is_empty() {
            let (sums, _) = totals::<A, L>(self.arch, &self.scratch[block.clone()]);
            *self.sums_of(node).expect("the round is audited") = sums;
        }
        #[cfg(test)]
        if self.round.program.setup.tuning.fault
            == Some(crate::method::dense::tuning::FlippedBit::Scratch)
        {
            self.scratch[block.start][0] = self.scratch[block.start][0] | A::Word::truncate(4);
        }
    }

    fn run(&mut self, terms: &[TileTerm]) {
        loops::run(self.arch, self.weight, self.scratch, terms);
    }

    fn scatter(&mut self, node: usize, block: Range<usize>, zeros: &Zeros) {
        if self.outcome.is_ok() {
            self.outcome = self.store(node, block, zeros);
        }
    }

    fn filled(&self, jobs: JobSet) -> usize {
        jobs.count_ones() as usize
    }

    fn audit(&mut self, node: usize, dropped: Option<Range<usize>>) {
        let dropped = &self.scratch[dropped.unwrap_or_default()];
        let (dropped, saturated) = totals::<A, L>(self.arch, dropped);
        let Program { plan, live, jobs, .. } = self.round.program;
        let mut sums = dropped.map(u64::wrapping_neg);
        for source in plan.sources(&plan.nodes[node]).iter().map(|source| source.node as usize) {
            if live[source] & live[node] & jobs != 0 {
                let more = self.sums_of(source).expect("the round is audited");
                sums = std::array::from_fn(|lane| sums[lane].wrapping_add(more[lane]));
            }
        }
        *self.sums_of(node).expect("the round is audited") = sums;
        self.doubtful |= saturated;
    }
}
