//! How the state of both halves is shared between memory and disk, and what that costs.
//!
//! **The peak** is the most that is held at any moment of a slice, which [`peak`] lists. If it fits
//! in the room, everything stays in memory.
//!
//! **With a disk**, only the open buckets and a huge job's scratch have to be in memory. What is left
//! of the room holds pages, and the [pager](crate::method::dense::store::pager) spills whatever the
//! peak has beyond it. The time grows by the bytes that go to disk and come back.

use super::filing::BUCKETS;
use super::segments::{ByGroup, HalfNeeds, Segments, most};
use crate::method::dense::cost::{DISK_SECONDS, LEAN};
use crate::method::dense::store::blocks::{CAN_SHED, system_page_bytes};

/// The share of a group on disk that lies in the buckets that are open.
const FETCHED: f64 = 0.35;
/// On the way to the base, that share is taken to be so many times smaller.
const FETCHED_LESS: f64 = 3.0;
/// With a disk, the share of the room that is planned for, and the share that is forecast to fill.
const PLANNED: f64 = 0.95;
const FILLED: f64 = 0.97;
/// A peak may be so many times its forecast.
const MISJUDGED: f64 = 1.25;
/// The stages in which a state that does not fit goes through the disk: inside a segment, and on the
/// way to the base, where only the last few states are large.
const SEGMENT_TRIPS: f64 = 3.0;
const BASE_TRIPS: f64 = 2.0;
/// The share of the memory that scratch for more lanes may take.
const SCRATCH_SHARE: f64 = 0.1;
/// A job with no more scratch than this is not huge, however small the others are.
const LEAST_HUGE_BYTES: f64 = 1e6;
/// What the threads hold, over their scratch.
const WORKER_COST: f64 = 1.05;
/// A page has a power of two bytes, up to so many: the most with which the open pages take no more
/// than one part in so many of the memory.
const MOST_PAGE_BYTES: usize = 1 << 19;
const OPEN_PAGE_PARTS: f64 = 12.0;

/// All jobs but the huge ones fit in each thread's own scratch, or else in one that they share.
#[derive(Clone, Copy)]
pub(super) struct ScratchPlan {
    pub own_bytes: f64,
    shared_bytes: f64,
    /// A job that needs more is huge.
    pub huge_bytes: f64,
    /// What the threads hold all the time.
    pub held_bytes: f64,
}

impl ScratchPlan {
    /// For jobs whose scratch has up to so many bytes in one lane.
    pub fn new(largest_job: f64, threads: usize, budget: f64) -> Self {
        let huge_bytes = (LEAN * largest_job).max(LEAST_HUGE_BYTES);
        let own_bytes = huge_bytes.min(SCRATCH_SHARE * budget / threads as f64);
        // Where pages cannot make way for a huge job, its scratch is always set aside.
        let shared_bytes = if !CAN_SHED {
            largest_job.max(huge_bytes)
        } else if own_bytes < huge_bytes {
            huge_bytes
        } else {
            0.0
        };
        let held_bytes = WORKER_COST * (threads as f64 * own_bytes + shared_bytes);
        Self { own_bytes, shared_bytes, huge_bytes, held_bytes }
    }

    /// What a job with so many bytes of scratch adds to that while it runs.
    pub fn added(&self, bytes: f64) -> f64 {
        if bytes > self.huge_bytes { bytes - self.shared_bytes } else { 0.0 }
    }
}

/// The size of a page, for a state of so many `bytes`. Each thread has a page open in each bucket:
/// those of every group, and of the states before and after a stage.
pub(super) fn page_bytes(bytes: f64, groups: usize, threads: usize) -> usize {
    let open_pages = threads * BUCKETS * (groups + 2);
    let fitting = (bytes / OPEN_PAGE_PARTS) as usize / open_pages;
    1 << fitting.min(MOST_PAGE_BYTES).max(system_page_bytes()).ilog2()
}

/// What a count may use.
#[derive(Clone, Copy)]
pub(super) struct Resources {
    /// The bytes of memory for pages and huge jobs, and the bytes of disk.
    pub room: f64,
    pub disk: f64,
    /// How many times quicker its threads are than one.
    pub speedup: f64,
}

/// The needs of both halves, shared between memory and disk.
pub(super) struct MemoryPlan {
    pub segments: Vec<Segments>,
    /// The bytes of pages and huge jobs in memory, and of pages on disk.
    pub memory_bytes: f64,
    pub disk_bytes: f64,
    /// The room that it needs however large the disk is.
    pub least_room: f64,
    pub seconds: f64,
}

/// The bytes of a half's base that wait for a further slice.
fn waiting_base(half: &HalfNeeds, slices: usize) -> f64 {
    if slices > 1 { half.base_bytes } else { 0.0 }
}

/// The most bytes of both halves together. The right half goes first, and then waits.
fn peak(left: &HalfNeeds, right: &HalfNeeds, slices: usize) -> ByGroup<f64> {
    let left_base = waiting_base(left, slices);
    let right_base = waiting_base(right, slices);
    // What waits, and what is under way.
    let moments = [
        (0.0, right.to_base.bytes),
        (left_base, right.filling(slices > 1)),
        (right_base + right.held_bytes, left.to_base.bytes),
        (right_base + right.held_bytes, left.filling(slices > 1)),
        (right_base + left_base, left.emptying(right.held_bytes)),
    ];
    ByGroup {
        largest: most(moments.map(|(waiting, bytes)| waiting + bytes.largest)),
        others: most(moments.map(|(waiting, bytes)| waiting + bytes.others)),
    }
}

impl MemoryPlan {
    /// If one half serves as both, there is no `right`.
    pub fn new(left: &HalfNeeds, right: Option<&HalfNeeds>, slices: usize, has: Resources) -> Self {
        let segments = [left].into_iter().chain(right).map(|half| half.segments).collect();
        let right = &right.copied().unwrap_or_default();
        let spilling = Self::spilling(segments, left, right, slices, has);
        let peak = peak(&left.with_huge_jobs(), &right.with_huge_jobs(), slices);
        let memory_bytes = peak.largest.max(peak.others);
        if memory_bytes > has.room && has.disk > 0.0 && spilling.memory_bytes < memory_bytes {
            return spilling;
        }
        // If a largest group outgrows the room, smaller slices are no help and the work is lost.
        // That chance is taken to rise evenly, from 0 where it may just happen to 1 in a full room.
        let margin = MISJUDGED - 1.0;
        let risk = (MISJUDGED * peak.largest / has.room - 1.0).clamp(0.0, margin) / margin;
        Self {
            memory_bytes,
            disk_bytes: 0.0,
            seconds: (left.seconds + right.seconds) / has.speedup * (1.0 + risk),
            ..spilling
        }
    }

    /// The plan that fills the room, and keeps the rest on disk. It takes more room if it must.
    fn spilling(
        segments: Vec<Segments>,
        left: &HalfNeeds,
        right: &HalfNeeds,
        slices: usize,
        has: Resources,
    ) -> Self {
        let to_bases = [left.to_base, right.to_base];
        let in_slices = [left.to_held, left.to_pairing, right.to_held, right.to_pairing];

        // What has to be in memory, and what that leaves for the pages that pass between stages.
        let fetched_in_slices = in_slices.map(|it| FETCHED * it.bytes.largest + it.huge_bytes);
        let fetched_to_bases =
            to_bases.map(|it| FETCHED * it.bytes.largest / FETCHED_LESS + it.huge_bytes);
        let fetched = most(fetched_in_slices).max(most(fetched_to_bases));
        let other_group = most(in_slices.map(|it| it.bytes.others));
        let fetched_of_others =
            if other_group > 0.0 { fetched.min(FETCHED * other_group) } else { fetched };
        let in_largest = (PLANNED * has.room - fetched).max(0.0);
        let in_others = (PLANNED * has.room - fetched_of_others).max(0.0);

        // The excess comes out of the bases first. The held state leaves room for a group to pass.
        let peak = peak(left, right, slices);
        let disk_bytes = (peak.largest - in_largest).max(peak.others - in_others).max(1.0);
        let bases = waiting_base(left, slices) + waiting_base(right, slices);
        let base = (bases - disk_bytes).max(0.0).min(in_largest);
        let held = (in_others - other_group).max(0.0);
        let with_full_disk =
            (fetched + peak.largest).max(fetched_of_others + peak.others) - has.disk;

        // Bytes that go there and back. A slice only reads the base, which is half of that.
        let excess = |bytes: f64| (bytes - in_largest).max(0.0);
        let base_traffic = (bases - base) / 2.0;
        let held_traffic = (left.held_bytes + right.held_bytes - held).max(0.0);
        let passing_traffic =
            SEGMENT_TRIPS * in_slices.iter().map(|it| excess(it.bytes.largest)).sum::<f64>();
        let traffic = BASE_TRIPS * excess(most(to_bases.map(|it| it.bytes.largest)))
            + slices as f64 * (base_traffic + held_traffic + passing_traffic);
        Self {
            segments,
            memory_bytes: (FILLED * has.room).max(fetched.max(with_full_disk) / PLANNED),
            disk_bytes: disk_bytes.min(has.disk),
            least_room: fetched / PLANNED,
            seconds: (left.seconds + right.seconds) / has.speedup + DISK_SECONDS * traffic,
        }
    }
}
