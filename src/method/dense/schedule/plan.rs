//! What a stage does to the blocks of one job, as a straight-line program.
//!
//! A plan knows the passive cells only by their weight and by whether their ends are none, odd or
//! even in number, so a few dozen plans serve every job of a shape. Each node is one block in
//! scratch: gathered from the store, or the sum of operations on earlier nodes.

use super::shape::Shape;
use crate::base::members;
use crate::method::dense::kernel::tiles::TILE;
use crate::method::dense::state::matching::size;
use crate::method::dense::state::pattern::{Effect, MOST_SLOTS, Pattern, Step};
use hashbrown::HashMap;
use std::ops::Range;

/// The ends among the passive cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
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
pub(crate) struct Source {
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
pub(crate) enum Role {
    Input,
    Inner,
    /// The active part of its key after the stage, and the mirror image of that.
    Output(Pattern, Pattern),
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub role: Role,
    /// The ends among its active cells.
    pub ends: u8,
    /// Its place among the blocks of its size in scratch. Places are reused.
    pub place: u32,
    /// Its summands in [`Plan::sources`].
    pub sources: Range<u32>,
}

#[derive(Default)]
pub(crate) struct Plan {
    pub nodes: Vec<Node>,
    sources: Vec<Source>,
    /// The node of each active pattern before the stage that leads anywhere.
    pub inputs: HashMap<Pattern, u32>,
    /// The places in scratch, by the number of active ends.
    pub places: Vec<u32>,
}

/// A node while the plan is being made.
struct Draft {
    /// The steps taken.
    level: usize,
    pattern: Pattern,
    sources: Vec<Source>,
}

impl Plan {
    /// The plan for the jobs whose passive cells have this weight and these ends.
    pub fn new(shape: &Shape, weight: i32, ends: Ends, matchings: bool) -> Self {
        let drafts = draft(shape, weight, ends, matchings);
        let mut uses = vec![0u32; drafts.len()];
        let mut computed = Vec::new();
        for (index, node) in drafts.iter().enumerate().rev() {
            if node.level == shape.steps.len() || node.level > 0 && uses[index] > 0 {
                computed.push(index);
                node.sources.iter().for_each(|source| uses[source.node as usize] += 1);
            }
        }
        let touched: Vec<Pattern> = shape.steps.iter().map(Step::touched).collect();
        computed.sort_by_cached_key(|&index| nearness(&touched, &drafts[index]));

        let mut plan = Self { places: vec![0; MOST_SLOTS + 1], ..Self::default() };
        let mut vacant = vec![Vec::new(); MOST_SLOTS + 1];
        let mut numbers = vec![None; drafts.len()];
        for index in computed {
            let node = &drafts[index];
            let first = plan.sources.len() as u32;
            for source in &node.sources {
                let number = *numbers[source.node as usize].get_or_insert_with(|| {
                    let pattern = drafts[source.node as usize].pattern;
                    plan.inputs.insert(pattern.pick(&shape.slots_before), plan.nodes.len() as u32);
                    plan.push(Role::Input, pattern, 0..0, &mut vacant)
                });
                let in_place = source.effect == Effect::Keep
                    && uses[source.node as usize] == 1
                    && node.sources[0].score == 0;
                plan.sources.push(Source { node: number, in_place, ..*source });
            }
            let after = node.pattern.pick(&shape.slots_after);
            let image = shape.mirror.as_ref().map_or(after, |[_, images]| after.spread(images));
            let role = if node.level == shape.steps.len() {
                Role::Output(after, image)
            } else {
                Role::Inner
            };
            let number =
                plan.push(role, node.pattern, first..plan.sources.len() as u32, &mut vacant);
            numbers[index] = Some(number);
            let mut vacate = |node: &Node| vacant[usize::from(node.ends)].push(node.place);
            for (draft, source) in node.sources.iter().zip(&plan.sources[first as usize..]) {
                uses[draft.node as usize] -= 1;
                if uses[draft.node as usize] == 0 && !source.in_place {
                    vacate(&plan.nodes[source.node as usize]);
                }
            }
            if role != Role::Inner {
                vacate(&plan.nodes[number as usize]);
            }
        }
        plan.nodes.shrink_to_fit();
        plan.sources.shrink_to_fit();
        plan
    }

    fn push(
        &mut self,
        role: Role,
        pattern: Pattern,
        sources: Range<u32>,
        vacant: &mut [Vec<u32>],
    ) -> u32 {
        let ends = pattern.ends();
        let mut node = Node { role, ends: ends as u8, place: 0, sources };
        let kept = self.sources(&node).iter().find(|source| source.in_place);
        let reused = kept
            .map(|source| self.nodes[source.node as usize].place)
            .or_else(|| vacant[ends].pop());
        node.place = reused.unwrap_or_else(|| {
            self.places[ends] += 1;
            self.places[ends] - 1
        });
        self.nodes.push(node);
        self.nodes.len() as u32 - 1
    }

    #[inline]
    pub fn sources(&self, node: &Node) -> &[Source] {
        &self.sources[node.sources.start as usize..node.sources.end as usize]
    }

    /// Where the blocks with each number of active ends begin in scratch, and last its length.
    pub fn layout(&self, pairs: impl Fn(usize) -> usize) -> Vec<usize> {
        let (mut starts, mut end) = (Vec::new(), 0usize);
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
    pub fn growth(&self, passive_ends: usize, matchings: bool) -> u128 {
        let mut bounds: Vec<u128> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let joined =
                if matchings { (passive_ends + usize::from(node.ends)).max(1) as u128 } else { 1 };
            let sum = self.sources(node).iter().map(|source| {
                bounds[source.node as usize]
                    * if matches!(source.effect, Effect::Join(..)) { joined } else { 1 }
            });
            bounds.push(sum.sum::<u128>().max(1));
        }
        bounds.into_iter().max().unwrap_or(1)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.nodes) + size_of_val(&*self.sources) + self.inputs.allocation_size()
    }
}

/// Every pattern that the steps pass through, level by level.
fn draft(shape: &Shape, weight: i32, ends: Ends, matchings: bool) -> Vec<Draft> {
    let mut drafts = Vec::new();
    let [active, _] = shape.active_sides();
    active.for_each(0, &mut |pattern, own| {
        let apex = if active.apex { pattern.degree(0) } else { 0 };
        if active.balanced(weight + own, apex) && (pattern.ends() % 2 == 1) == (ends == Ends::Odd) {
            for tag in [Pattern::default()].into_iter().chain(active.tagged.then_some(Pattern::TAG))
            {
                drafts.push(Draft {
                    level: 0,
                    pattern: pattern.spread(&shape.slots_before) | tag,
                    sources: Vec::new(),
                });
            }
        }
    });
    let mut level_start = 0;
    for (level, step) in shape.steps.iter().enumerate() {
        let mut numbers = HashMap::new();
        for node in std::mem::replace(&mut level_start, drafts.len())..drafts.len() {
            let from = drafts[node].pattern;
            step.transitions(from, |transition| {
                let (to, effect) = (transition.to, transition.effect);
                if matchings && !step.keeps_one_tour(effect, ends != Ends::None || from.ends() > 0)
                {
                    return;
                }
                let number = *numbers.entry(to).or_insert_with(|| {
                    drafts.push(Draft { level: level + 1, pattern: to, sources: Vec::new() });
                    drafts.len() - 1
                });
                drafts[number].sources.push(Source {
                    node: node as u32,
                    effect,
                    ranks: transition.positions(from),
                    in_place: false,
                    score: members(transition.taken).map(|i| step.choices[i].score).sum(),
                });
            });
        }
    }
    if shape.steps.iter().flat_map(|step| &step.choices).any(|choice| choice.score != 0) {
        let order = |source: &Source| (source.score == 0, source.score);
        drafts.iter_mut().for_each(|node| node.sources.sort_by_key(order));
    }
    drafts
}

/// A sort key that keeps work in the cache. Each half of a stage leaves some active cells alone,
/// and so falls into smaller jobs of its own; finish one before the next, and likewise within it.
fn nearness(touched: &[Pattern], node: &Draft) -> [u64; 11] {
    let mut key = [0; 11];
    let (mut steps, mut depth) = (0..touched.len(), 0);
    while steps.len() > 1 {
        let middle = steps.start + steps.len() / 2;
        steps = if node.level <= middle { steps.start..middle } else { middle..steps.end };
        let mask =
            touched[steps.clone()].iter().fold(Pattern::default(), |mask, &step| mask | step);
        key[depth..depth + 2].copy_from_slice(&[steps.start as u64, node.pattern.except(mask).0]);
        depth += 2;
    }
    // Fuller patterns first, so that a block is added to only after an edge has been added to it.
    key[depth] = !node.pattern.0;
    key
}
