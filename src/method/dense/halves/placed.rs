//! How the state of both halves is shared between memory and disk, and what that costs.

use super::legs::{Legs, Needs};
use crate::method::dense::cost::DISK_SECONDS;

/// The share of a state on disk that lies in the buckets that are open.
const FETCHED: f64 = 0.35;
/// A peak may be so many times its forecast.
const MISJUDGED: f64 = 1.25;

/// With a disk, the bytes of pages in memory beyond which each kind of state goes there. What is
/// read least often goes first: the base, then the held state, and last what passes between stages.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowances {
    pub passing: f64,
    pub held: f64,
    pub base: f64,
}

/// The needs of both halves, shared between memory and disk.
pub(super) struct Placed {
    pub legs: Vec<Legs>,
    pub allowances: [Allowances; 2],
    /// The bytes of pages and giants in memory, and of pages on disk.
    pub memory: f64,
    pub spilt: f64,
    /// Those that have to be in memory however large the disk is.
    pub fetched: f64,
    pub seconds: f64,
}

impl Placed {
    pub fn new(
        left: Needs,
        right: Option<Needs>,
        slices: usize,
        room: f64,
        disk: f64,
        threads: f64,
    ) -> Self {
        let legs = [left].iter().chain(&right).map(|needs| needs.legs).collect();
        let (right, kept) = (right.unwrap_or_default(), slices > 1);
        let [left_base, right_base] = [left, right].map(|it| if kept { it.base } else { 0.0 });
        // In the largest groups and in the others. The right half goes first, and then waits.
        let peaks = |left: Needs, right: Needs| {
            let moments = [
                (0.0, [right.trunk.largest, 0.0]),
                (left_base, right.filling(kept)),
                (right_base + right.held, [left.trunk.largest, 0.0]),
                (right_base + right.held, left.filling(kept)),
                (right_base + left_base, left.emptying(right.held)),
            ];
            [0, 1].map(|i| most(moments.map(|(waiting, peaks)| waiting + peaks[i])))
        };
        let with_giants = peaks(left.with_giants(), right.with_giants());
        let (memory, seconds) = (most(with_giants), (left.seconds + right.seconds) / threads);

        let (inside, trunks) =
            (|| left.inside.iter().chain(&right.inside), [left.trunk, right.trunk]);
        let (trunk, others) =
            (most(trunks.map(|leg| leg.largest)), most(inside().map(|leg| leg.others)));
        let fetched = most(inside().map(|leg| FETCHED * leg.largest + leg.giant))
            .max(most(trunks.map(|leg| FETCHED * leg.largest / 3.0 + leg.giant)));
        let heavy = (0.95 * room - fetched).max(0.0);
        let is_grouped = inside().any(|leg| leg.others > 0.0);
        let passing = if is_grouped { heavy.max(0.95 * room - FETCHED * others) } else { heavy };
        let [in_largest, in_others] = peaks(left, right);
        let spilt = (in_largest - heavy).max(in_others - passing).max(1.0);
        if memory <= room || spilt > disk {
            let allowances = [Allowances { passing: f64::MAX, held: f64::MAX, base: f64::MAX }; 2];
            // If a largest group outgrows the room, smaller slices are no help and the work is lost.
            let risk = (MISJUDGED * with_giants[0] / room - 1.0).clamp(0.0, MISJUDGED - 1.0);
            let seconds = seconds * (1.0 + risk / (MISJUDGED - 1.0));
            return Self { legs, allowances, memory, spilt: 0.0, fetched, seconds };
        }
        let (bases, held) = (left_base + right_base, left.held + right.held);
        let base = (bases - spilt).max(0.0).min(heavy);
        let allowances = [heavy, passing].map(|passing| Allowances {
            passing,
            held: (passing - others).max(0.0),
            base,
        });
        // The base is only read. All else is written too, and what passes, once for each stage.
        let each_slice = (bases - base) / 2.0
            + (held - allowances[1].held).max(0.0)
            + 3.0 * inside().map(|leg| (leg.largest - heavy).max(0.0)).sum::<f64>();
        let moved = 2.0 * (trunk - heavy).max(0.0) + slices as f64 * each_slice;
        let seconds = seconds + DISK_SECONDS * moved;
        Self {
            legs,
            allowances,
            memory: (0.97 * room).max(fetched / 0.95),
            spilt,
            fetched,
            seconds,
        }
    }
}

pub(super) fn most(bytes: impl IntoIterator<Item = f64>) -> f64 {
    bytes.into_iter().fold(0.0, f64::max)
}
