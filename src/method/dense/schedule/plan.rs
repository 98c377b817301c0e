//! What a stage does to the blocks of one job, as a straight-line program.
//!
//! Each *node* is one block in scratch: the counts of one active pattern after some of the steps. It
//! is an input, gathered from the store, or the sum of operations on nodes of the step before.
//!
//! A plan knows the passive cells only by their weight and by whether their ends are none, odd or
//! even in number, so a few dozen plans serve every job of a shape. It is made in three passes:
//!
//! 1. follow every pattern through the steps, and drop those that reach no output;
//! 2. put the rest in an order that keeps the work in the cache, with each sum after its sources;
//! 3. give each a place in scratch, which is vacated once its last reader has been added up.

use super::shape::StageShape;
use crate::base::members;
use crate::method::dense::kernel::tiles::TILE;
use crate::method::dense::state::matching::size;
use crate::method::dense::state::pattern::{Effect, MOST_SLOTS, Pattern, Step};
use hashbrown::HashMap;
use std::ops::Range;

/// The ends among the passive cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ends {
    None,
    Odd,
    Even,
}

impl Ends {
    pub fn of(ends: usize) -> Self {
        match ends {
            0 => Self::None,
            _ if ends % 2 == 1 => Self::Odd,
            _ => Self::Even,
        }
    }
}

/// One summand of a node.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Summand {
    pub node: u32,
    pub effect: Effect,
    /// The number of active ends below each of the effect's two slots.
    pub ranks: [u8; 2],
    /// It is kept as it is and feeds nothing later, so the sum is made on top of it.
    pub in_place: bool,
    /// The score of the edges that it takes. Equal scores lie together, and 0 comes last.
    pub score: i16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NodeRole {
    Input,
    Inner,
    /// The active part of its key after the stage, and the mirror image of that.
    Output(Pattern, Pattern),
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub role: NodeRole,
    /// The ends among its active cells.
    pub ends: u8,
    /// Its place in scratch, among the blocks with as many ends.
    pub place: u32,
    /// Its summands in [`Plan::sources`].
    pub sources: Range<u32>,
}

#[derive(Default)]
pub(crate) struct Plan {
    pub nodes: Vec<Node>,
    sources: Vec<Summand>,
    /// The node of each active pattern before the stage that leads anywhere.
    pub inputs: HashMap<Pattern, u32>,
    /// The number of places in scratch, by the number of active ends.
    pub places: Vec<u32>,
    /// Whether each summand stands for the transpose of its effect.
    pub is_transposed: bool,
}

/// A node while the plan is being made. Its summands speak of other drafts.
struct DraftNode {
    steps_taken: usize,
    pattern: Pattern,
    sources: Vec<Summand>,
}

impl Plan {
    /// The plan for the jobs whose passive cells have this weight and these ends.
    pub fn new(shape: &StageShape, weight: i32, ends: Ends, matchings: bool) -> Self {
        let is_transposed = shape.is_reversed;
        let drafts = if is_transposed {
            transposed(draft(&shape.reversed(), weight, ends, matchings), shape.steps.len())
        } else {
            draft(shape, weight, ends, matchings)
        };
        let is_output = |draft: &DraftNode| draft.steps_taken == shape.steps.len();
        // How many of the sums that are still to be made read each draft.
        let mut readers = vec![0u32; drafts.len()];
        let touched = Vec::from_iter(shape.steps.iter().map(Step::touched));
        let mut sums = Vec::new();
        for (index, draft) in drafts.iter().enumerate().rev() {
            if is_output(draft) || draft.steps_taken > 0 && readers[index] > 0 {
                sums.push((cache_order(&touched, draft, is_transposed), index));
                for source in &draft.sources {
                    readers[source.node as usize] += 1;
                }
            }
        }
        sums.sort_unstable();

        let mut plan = Self { places: vec![0; MOST_SLOTS + 1], is_transposed, ..Self::default() };
        let mut vacant = vec![Vec::new(); MOST_SLOTS + 1];
        let mut node_of = vec![None; drafts.len()];
        for (_, index) in sums {
            let sum = &drafts[index];
            let first = plan.sources.len();
            for source in &sum.sources {
                let draft = source.node as usize;
                // An input is gathered only when the first sum needs it.
                let node = *node_of[draft].get_or_insert_with(|| {
                    let active = drafts[draft].pattern.pick(&shape.slots_before);
                    plan.inputs.insert(active, plan.nodes.len() as u32);
                    plan.push(NodeRole::Input, active, 0..0, &mut vacant)
                });
                let is_unscored = sum.sources[0].score == 0;
                let is_kept = source.effect == Effect::Keep && readers[draft] == 1;
                let is_placed = plan.sources[first..].iter().any(|other| other.in_place);
                let in_place = is_kept && is_unscored && !is_placed;
                plan.sources.push(Summand { node, in_place, ..*source });
            }
            let after = sum.pattern.pick(&shape.slots_after);
            let role = if is_output(sum) {
                NodeRole::Output(after, shape.image(after))
            } else {
                NodeRole::Inner
            };
            let sources = first as u32..plan.sources.len() as u32;
            let node = plan.push(role, sum.pattern, sources, &mut vacant);
            node_of[index] = Some(node);

            let mut vacate = |node: u32| {
                let Node { ends, place, .. } = plan.nodes[node as usize];
                vacant[usize::from(ends)].push(place);
            };
            for (drafted, source) in sum.sources.iter().zip(&plan.sources[first..]) {
                readers[drafted.node as usize] -= 1;
                if readers[drafted.node as usize] == 0 && !source.in_place {
                    vacate(source.node);
                }
            }
            // An output is scattered at once.
            if is_output(sum) {
                vacate(node);
            }
        }
        plan.nodes.shrink_to_fit();
        plan.sources.shrink_to_fit();
        plan
    }

    /// Adds a node: on top of a source if one allows it, else in a vacant place, else in a further one.
    fn push(
        &mut self,
        role: NodeRole,
        pattern: Pattern,
        sources: Range<u32>,
        vacant: &mut [Vec<u32>],
    ) -> u32 {
        let ends = pattern.ends();
        let mut node = Node { role, ends: ends as u8, place: self.places[ends], sources };
        if let Some(source) = self.sources(&node).iter().find(|source| source.in_place) {
            node.place = self.nodes[source.node as usize].place;
        } else if let Some(place) = vacant[ends].pop() {
            node.place = place;
        } else {
            self.places[ends] += 1;
        }
        self.nodes.push(node);
        self.nodes.len() as u32 - 1
    }

    #[inline]
    pub fn sources(&self, node: &Node) -> &[Summand] {
        &self.sources[node.sources.start as usize..node.sources.end as usize]
    }

    /// Where the blocks with each number of active ends begin in scratch, and last its length.
    pub fn layout(&self, pairs: impl Fn(usize) -> usize) -> Vec<usize> {
        let mut starts = Vec::new();
        let mut end = 0usize;
        for (ends, &places) in self.places.iter().enumerate() {
            let block = if places == 0 { 1 } else { size(pairs(ends)) };
            // Whole tiles lie on a grid, so that each can be marked as zero.
            starts.push(if block >= TILE { end.div_ceil(TILE).saturating_mul(TILE) } else { end });
            end = starts[ends].saturating_add(block.saturating_mul(places as usize));
        }
        starts.push(end);
        starts
    }

    /// A bound on every count made from inputs that are at most 1, with up to this many passive ends.
    /// A join adds up one count for each end that is left, and any other operation moves one count.
    pub fn growth(&self, passive_ends: usize, matchings: bool) -> u128 {
        let mut bounds: Vec<u128> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let ends = (passive_ends + usize::from(node.ends)).max(1) as u128;
            let bound = |source: &Summand| match source.effect {
                Effect::Join(..) if matchings => ends * bounds[source.node as usize],
                _ => bounds[source.node as usize],
            };
            bounds.push(self.sources(node).iter().map(bound).sum::<u128>().max(1));
        }
        bounds.into_iter().max().unwrap_or(1)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.nodes) + size_of_val(&*self.sources) + self.inputs.allocation_size()
    }
}

/// Every pattern that the steps pass through, step by step, in stage slots.
fn draft(shape: &StageShape, weight: i32, ends: Ends, matchings: bool) -> Vec<DraftNode> {
    let node = |steps_taken, pattern| DraftNode { steps_taken, pattern, sources: Vec::new() };
    let mut drafts = Vec::new();
    let [active, _] = shape.active_sides();
    let has_ends = |pattern: Pattern| ends != Ends::None || pattern.ends() > 0;
    active.for_each(0, &mut |pattern, active_weight| {
        let apex_degree = if active.apex { pattern.degree(0) } else { 0 };
        let all_ends_are_even = (pattern.ends() % 2 == 1) == (ends == Ends::Odd);
        if all_ends_are_even && active.balanced(weight + active_weight, apex_degree) {
            let pattern = pattern.spread(&shape.slots_before);
            drafts.push(node(0, pattern));
            let may_be_tagged = active.tagged || shape.skips && !has_ends(pattern);
            drafts.extend(may_be_tagged.then(|| node(0, pattern | Pattern::TAG)));
        }
    });
    let mut before = 0..drafts.len();
    for (steps_taken, step) in (1..).zip(&shape.steps) {
        let mut after = HashMap::new();
        for source in before.clone() {
            let from = drafts[source].pattern;
            step.transitions(from, |mut transition| {
                if shape.skips {
                    let has_closed = from.is_tagged();
                    if has_closed && transition.effect != Effect::Keep {
                        return;
                    }
                    if has_ends(from) && !has_ends(transition.to) {
                        transition.to = transition.to | Pattern::TAG;
                    }
                } else if matchings && !step.keeps_one_tour(transition.effect, has_ends(from)) {
                    return;
                }
                let to = *after.entry(transition.to).or_insert_with(|| {
                    drafts.push(node(steps_taken, transition.to));
                    drafts.len() - 1
                });
                drafts[to].sources.push(Summand {
                    node: source as u32,
                    effect: transition.effect,
                    ranks: transition.positions(from),
                    in_place: false,
                    score: members(transition.taken).map(|i| step.choices[i].score).sum(),
                });
            });
        }
        before = before.end..drafts.len();
    }
    if shape.steps.iter().flat_map(|step| &step.choices).any(|choice| choice.score != 0) {
        for draft in &mut drafts {
            draft.sources.sort_by_key(|source| (source.score == 0, source.score));
        }
    }
    drafts
}

/// The drafts that lead to an output of so many `steps`, from the last to the first. Each is the sum
/// of those that it was a summand of.
fn transposed(drafts: Vec<DraftNode>, steps: usize) -> Vec<DraftNode> {
    let mut readers: Vec<Vec<Summand>> = vec![Vec::new(); drafts.len()];
    let mut turned = Vec::new();
    for (index, draft) in drafts.into_iter().enumerate().rev() {
        let sources = std::mem::take(&mut readers[index]);
        if sources.is_empty() && draft.steps_taken < steps {
            continue;
        }
        for source in draft.sources {
            readers[source.node as usize].push(Summand { node: turned.len() as u32, ..source });
        }
        let steps_taken = steps - draft.steps_taken;
        turned.push(DraftNode { steps_taken, pattern: draft.pattern, sources });
    }
    turned
}

/// A stage has at most 2^this steps.
const MOST_HALVINGS: usize = 5;

/// A sort key that keeps work in the cache. Each half of a stage leaves some active cells alone,
/// and so falls into smaller jobs of its own; finish one before the next, and likewise within it.
/// So the key names the half that makes the node and its job there, then the quarter, and so on.
fn cache_order(
    touched: &[Pattern],
    node: &DraftNode,
    is_transposed: bool,
) -> ([(usize, Pattern); MOST_HALVINGS], u64) {
    let mut halves = [(0, Pattern::default()); MOST_HALVINGS];
    let mut steps = 0..touched.len();
    let mut depth = 0;
    while steps.len() > 1 {
        let middle = steps.start + steps.len() / 2;
        steps = if node.steps_taken <= middle { steps.start..middle } else { middle..steps.end };
        let job = touched[steps.clone()].iter().fold(node.pattern, |job, &step| job.except(step));
        halves[depth] = (steps.start, job);
        depth += 1;
    }
    // Fuller patterns first, so that a block is added to only after an edge has been added to it.
    // On the way back it is the emptier ones that read it.
    (halves, if is_transposed { node.pattern.0 } else { !node.pattern.0 })
}
