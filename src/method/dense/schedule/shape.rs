//! What a stage looks like from inside.

use crate::method::dense::state::frontier::{Frontier, PatternCensus, PerBlockSize, counts};
use crate::method::dense::state::pattern::{Pattern, Step};

/// The bytes of a node of a plan, with its summands.
const NODE_BYTES: f64 = 90.0;

/// All that a stage's plans depend on. Its steps speak of *stage slots*: the cells of both
/// frontiers, and any that the stage both meets and finishes, in frontier order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StageShape {
    pub before: Frontier,
    pub after: Frontier,
    /// The stage slot of each slot of the frontier before.
    pub slots_before: Vec<u8>,
    /// The stage slot of each slot of the frontier after.
    pub slots_after: Vec<u8>,
    pub steps: Vec<Step>,
    /// The stage slots that the steps touch, the apex and the tag.
    pub active: Pattern,
    /// Whether cells may be skipped, so that the cycle may begin and close at any step.
    pub skips: bool,
    /// If the sweep is mirrored, the image of each slot of the frontier before and after.
    pub mirror: Option<[Vec<u8>; 2]>,
    /// Whether it is another stage [taken backwards](Self::reversed).
    pub is_reversed: bool,
}

impl StageShape {
    /// The stage whose linear map is the transpose of this one's. It takes the completions after
    /// this stage to those before it.
    pub fn reversed(&self) -> Self {
        let Self { before, after, slots_before, slots_after, steps, mirror, .. } = self.clone();
        Self {
            before: after,
            after: before,
            slots_before: slots_after,
            slots_after: slots_before,
            steps: steps.into_iter().rev().collect(),
            mirror: mirror.map(|[before, after]| [after, before]),
            is_reversed: !self.is_reversed,
            ..*self
        }
    }

    /// The passive slots of the frontier before.
    pub fn passive(&self) -> Pattern {
        Pattern::mask(0..self.slots_before.len()).except(self.active.pick(&self.slots_before))
    }

    /// The passive slots of the frontier after.
    pub fn passive_after(&self) -> Pattern {
        Pattern::mask(0..self.slots_after.len()).except(self.active.pick(&self.slots_after))
    }

    /// If the sweep is mirrored, the image of each slot of the frontier after.
    pub fn images_after(&self) -> Option<&[u8]> {
        self.mirror.as_ref().map(|[_, images]| &images[..])
    }

    /// The mirror image of a pattern after the stage; without a mirror, the pattern itself.
    pub fn image(&self, after: Pattern) -> Pattern {
        self.images_after().map_or(after, |images| after.spread(images))
    }

    /// The active part of the frontier before, and after.
    pub fn active_sides(&self) -> [Frontier; 2] {
        [
            self.before.part(self.active.pick(&self.slots_before)),
            self.after.part(self.active.pick(&self.slots_after)),
        ]
    }

    /// The counts in the largest job, whose passive cells are all ends, before or after the stage.
    pub fn largest_job(&self, matchings: bool) -> f64 {
        let job = self.passive().all_ends();
        let size = |side: Frontier| {
            counts(&PatternCensus::new(&side).blocks(self.before.weigh(job), job.ends()), matchings)
        };
        self.active_sides().map(size).into_iter().fold(1.0, f64::max)
    }

    /// The blocks before the stage in jobs that are their own mirror images.
    pub fn symmetric_blocks(&self) -> PerBlockSize {
        let mut blocks = PerBlockSize::default();
        let Some([images, _]) = &self.mirror else { return blocks };
        let lower = Pattern::mask((0..images.len()).filter(|&slot| slot <= images[slot].into()));
        let [active, _] = self.active_sides();
        let census = PatternCensus::new(&active);
        self.before.part(self.passive() & lower).for_each(0, &mut |half, _| {
            let job = half | half.spread(images);
            for (sum, more) in
                blocks.iter_mut().zip(census.blocks(self.before.weigh(job), job.ends()))
            {
                *sum += more;
            }
        });
        blocks
    }

    /// Roughly the bytes of its plans, which between them have each active pattern at each step.
    pub fn plan_bytes(&self) -> f64 {
        let patterns =
            |side: Frontier| side.slots.iter().map(|slot| f64::from(slot.cap + 1)).product::<f64>();
        let mean = self.active_sides().map(patterns).iter().sum::<f64>() / 2.0;
        // A free apex lets a pattern keep the balance with several weights, each of which has a plan.
        let copies = if self.before.apex { 2.0 } else { 1.0 };
        NODE_BYTES * mean * (self.steps.len() + 1) as f64 * copies
    }
}
