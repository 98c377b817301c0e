//! Uniformly random tours, by walking back through the counts of a sweep.
//!
//! A count is the sum of the counts before the stage that lead to it, one for each way through the
//! stage. So the ways into a state are numbered by their way through the last stage, and then by the
//! rest, and a random number leads from the last stage to the first along one of them.

use super::blocks::block_length;
use super::kept::{KeptState, Stepwise};
use crate::arith::limbs;
use crate::method::dense::schedule::shape::StageShape;
use crate::method::dense::schedule::stages::Schedule;
use crate::method::dense::state::matching::{self, Matching, link};
use crate::method::dense::state::mirror::Reversals;
use crate::method::dense::state::pattern::{Choice, Decides, Effect, MOST_SLOTS, Pattern, Step};
use crate::{Error, Result};
use num_bigint::BigUint;
use rayon::prelude::*;

/// A pattern and a matching, both by slot.
#[derive(Clone, Copy)]
struct SlotState {
    pattern: Pattern,
    mates: Matching,
}

impl SlotState {
    /// The state with this rank in the block of `key`.
    fn new(key: Pattern, rank: usize) -> Self {
        let mut state = Self { pattern: key, mates: Matching::default() };
        let slots: Vec<usize> = state.ends().collect();
        for (&slot, mate) in slots.iter().zip(matching::unrank(key.ends() / 2, rank)) {
            state.mates[slot] = slots[usize::from(mate)] as u8;
        }
        state
    }

    /// Its place in its block.
    fn rank(&self) -> usize {
        let mut matching = Matching::default();
        for (end, slot) in self.ends().enumerate() {
            matching[end] = self.pattern.ends_below(self.mates[slot].into()) as u8;
        }
        matching::rank(self.pattern.ends() / 2, &matching)
    }

    fn ends(&self) -> impl Iterator<Item = usize> + use<> {
        let pattern = self.pattern;
        (0..MOST_SLOTS).filter(move |&slot| pattern.degree(slot) == 1)
    }

    /// The same state under another pattern with as many ends, which keep their order.
    fn moved_to(&self, pattern: Pattern) -> Self {
        let mut moved = Self { pattern, mates: Matching::default() };
        let mut slots = Matching::default();
        for (from, to) in self.ends().zip(moved.ends()) {
            slots[from] = to as u8;
        }
        for from in self.ends() {
            moved.mates[usize::from(slots[from])] = slots[usize::from(self.mates[from])];
        }
        moved
    }

    /// Offers `accept` each state that `step` takes to this one, with the choices taken, until it
    /// accepts one.
    fn find_origin(&self, step: &Step, accept: &mut dyn FnMut(Self, u64) -> bool) -> bool {
        let mut found = false;
        for edges in 0..=2 {
            let unfinished = match step.decides {
                Decides::Cell | Decides::OptionalCell => {
                    self.pattern.with(step.slot.into(), 2 - edges)
                }
                Decides::Edge | Decides::SharedEdge => self.pattern,
            };
            step.selections(edges, |taken, chosen| {
                let Some(pattern) = without(unfinished, chosen).filter(|_| !found) else { return };
                step.transitions(pattern, |transition| {
                    if !found
                        && transition.taken == taken
                        && step.keeps_one_tour(transition.effect, pattern.ends() > 0)
                    {
                        found = self.undo(transition.effect, &mut |mates| {
                            accept(Self { pattern, mates }, taken)
                        });
                    }
                });
            });
        }
        found
    }

    /// Offers `accept` each matching that `effect` takes to this one.
    fn undo(&self, effect: Effect, accept: &mut dyn FnMut(Matching) -> bool) -> bool {
        let mate = |slot: usize| usize::from(self.mates[slot]);
        let mut with = |pairs: &[(u8, usize)]| {
            let mut mates = self.mates;
            for &(a, b) in pairs {
                link(&mut mates, a.into(), b);
            }
            accept(mates)
        };
        match effect {
            Effect::Keep | Effect::Loop => with(&[]),
            Effect::Move(from, to) => with(&[(from, mate(to.into()))]),
            Effect::Insert(a, b) => mate(a.into()) == usize::from(b) && with(&[]),
            Effect::Join(a, b) if self.pattern.ends() == 0 => with(&[(a, b.into())]),
            Effect::Join(a, b) => self.ends().any(|end| with(&[(a, end), (b, mate(end))])),
        }
    }
}

/// The pattern before some edges were taken, if they can have been.
fn without(mut pattern: Pattern, chosen: &[Choice]) -> Option<Pattern> {
    for choice in chosen {
        let slot = choice.slot.into();
        pattern = pattern.with(slot, pattern.degree(slot).checked_sub(1)?);
        if choice.odd {
            pattern.0 ^= Pattern::TAG.0;
        }
    }
    Some(pattern)
}

/// Offers `accept` each way through the first `taken.len()` steps that ends in `state`.
fn find_way(
    shape: &StageShape,
    state: SlotState,
    taken: &mut [u64],
    accept: &mut dyn FnMut(&SlotState) -> bool,
) -> bool {
    let Some((last, earlier)) = taken.split_last_mut() else {
        // A cell that the stage meets for the first time starts bare.
        let on_frontier = state.pattern.pick(&shape.slots_before).spread(&shape.slots_before);
        return on_frontier == state.pattern && accept(&state);
    };
    state.find_origin(&shape.steps[earlier.len()], &mut |origin, choices| {
        *last = choices;
        find_way(shape, origin, earlier, accept)
    })
}

/// A tour that is being drawn, or the part of it in one half.
pub(crate) struct BlockWalk {
    /// The state that it has come back to, and its number among the ways into that state.
    state: SlotState,
    number: BigUint,
    pub edges: Vec<usize>,
}

/// The count of a state with some key.
type CountOf<'a> = &'a mut dyn FnMut(Pattern, &SlotState) -> Result<BigUint>;

impl BlockWalk {
    /// The way with this `number` into the state with this rank in the block of `key`.
    pub fn new(key: Pattern, rank: usize, number: BigUint) -> Self {
        Self { state: SlotState::new(key, rank), number, edges: Vec::new() }
    }

    /// Goes back through a stage whose steps choose among these `edges`.
    fn back(&mut self, shape: &StageShape, edges: &[Vec<usize>], count_of: CountOf) -> Result<()> {
        let end = self.state.moved_to(self.state.pattern.spread(&shape.slots_after));
        let mut taken = vec![0; shape.steps.len()];
        let mut outcome = Ok(());
        let found = find_way(shape, end, &mut taken, &mut |origin| {
            let key = origin.pattern.pick(&shape.slots_before);
            match count_of(key, origin) {
                Ok(count) if count <= self.number => {
                    self.number -= count;
                    return false;
                }
                Ok(_) => self.state = origin.moved_to(key),
                Err(error) => outcome = Err(error),
            }
            true
        });
        for (edges, taken) in edges.iter().zip(taken) {
            let chosen = edges.iter().enumerate().filter(|(choice, _)| taken >> choice & 1 == 1);
            self.edges.extend(chosen.map(|(_, edge)| edge));
        }
        if found { outcome } else { Err(no_way_back()) }
    }
}

impl Stepwise<'_> {
    /// Takes some walks back through a stage that starts from these exact `counts`. If those have
    /// several limbs, each stands for so many bits.
    pub fn walk_back(
        &self,
        walks: &mut [BlockWalk],
        schedule: &Schedule,
        stage: usize,
        counts: &KeptState,
        limb_bits: u32,
    ) -> Result<()> {
        let edges = schedule.edges(stage);
        let back = |reversals: &mut Reversals, walk: &mut BlockWalk| {
            self.context.proceed()?;
            walk.back(schedule.shape(stage), &edges, &mut |key, state| {
                let Some((block, ranks)) = counts.find(key, self, reversals)? else {
                    return Ok(BigUint::ZERO);
                };
                let rank = ranks.map_or_else(|| state.rank(), |ranks| ranks[state.rank()] as usize);
                let places = (rank..block.length()).step_by(block_length(key));
                Ok(limbs::value(places.map(|place| block.get(place)), limb_bits))
            })
        };
        let pool = self.context.pool()?;
        pool.install(|| walks.par_iter_mut().try_for_each_init(Reversals::default, back))
    }
}

pub(crate) fn no_way_back() -> Error {
    let why = "a count is not the sum of those that lead to it; test the machine and draw again";
    Error::CheckFailed(why.into())
}
