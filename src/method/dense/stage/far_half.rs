//! The state of a replay, turned from left to right to serve as the far half of a longer board.
//!
//! It is made only a few times in a sweep, so it has no plans and no lanes. But it takes the edges
//! inside the frontier in stages, as a sweep would, so that each job fits the cache.

use super::replay::{Replay, Tape};
use crate::Result;
use crate::arith::weight::{Weight, Word};
use crate::base::{Account, Budget, Context};
use crate::method::dense::kernel::loops;
use crate::method::dense::kernel::pairing::{Orders, Pairing, length};
use crate::method::dense::kernel::tiles::Tiler;
use crate::method::dense::schedule::shortcut::Shortcut;
use crate::method::dense::setup::Setup;
use crate::method::dense::state::matching::{Matching, size};
use crate::method::dense::state::mirror::{Reversal, Reversals};
use crate::method::dense::state::operation::{Operation, Term};
use crate::method::dense::state::pattern::{Effect, Pattern, Step};
use hashbrown::HashMap;
use rayon::prelude::*;
use std::ops::Range;

/// The bytes that it takes to find a block, and to list it for the next stage.
const INDEX_BYTES: usize = 64;

/// A key and some counts. If they are those of its mirror image, the number of that table.
type Input<'a, W> = (Pattern, &'a [W], Option<u32>);

/// The blocks of one passive pattern.
struct Job<'a, W> {
    counts: Vec<[W; 1]>,
    starts: HashMap<Pattern, usize>,
    _claim: Account<'a>,
}

impl<W> Job<'_, W> {
    fn block(&self, key: Pattern) -> &[[W; 1]] {
        self.starts.get(&key).map_or(&[], |&start| &self.counts[start..][..size(key.ends() / 2)])
    }

    fn inputs(&self) -> impl Iterator<Item = Input<'_, W>> {
        self.starts.keys().map(|&key| (key, self.block(key).as_flattened(), None))
    }
}

/// Every block that has ends, mirror images too, with the edges inside the frontier decided.
pub(super) struct FarHalf<'a, A: Weight> {
    setup: &'a Setup<'a>,
    shortcut: &'a Shortcut,
    weight: A,
    /// Its frontier is the one after this stage.
    stage: usize,
    /// The slots that tell its jobs apart.
    passive: Pattern,
    jobs: HashMap<Pattern, Job<'a, A::Word>>,
}

impl<'a, A: Weight> FarHalf<'a, A> {
    /// From the state that a replay has after this stage.
    pub fn new(
        (setup, shortcut): (&'a Setup, &'a Shortcut),
        (replay, stage): (&Replay, usize),
        weight: A,
        budget: &'a Budget,
        context: &Context,
    ) -> Result<Self> {
        let (passive, jobs) = Default::default();
        let mut half = Self { setup, shortcut, weight, stage, passive, jobs };
        let mirror = setup.schedule.shape(stage).mirror.as_ref();
        let runs = mirror.map(|[_, images]| Reversal::run_ends(images)).unwrap_or_default();
        let (state, mut reversals) = (bytemuck::cast_slice(&replay.state), Reversals::default());
        let mut unfolded = Vec::new();
        // Without ends, the half would be a cycle by itself.
        for (key, words) in replay.last().blocks(setup).filter(|(key, _)| key.ends() > 0) {
            unfolded.push((key, &state[words.clone()], None));
            if let Some(image) = spared_image(setup, stage, key) {
                let reversal = Reversal::of(image, &runs);
                let table = reversals.number(reversal, &setup.mirror_tables, budget)?;
                unfolded.push((image, &state[words], Some(table)));
            }
        }
        for steps in Shortcut::inner_stages(&setup.schedule, stage) {
            let active = steps.iter().fold(Pattern::default(), |all, step| all | step.touched());
            let passive = Pattern(!active.0);
            let mut inputs: Vec<Input<_>> = std::mem::take(&mut unfolded);
            inputs.extend(half.jobs.values().flat_map(Job::inputs));
            inputs.par_sort_unstable_by_key(|input| input.0 & passive);
            let run = |inputs: &[Input<_>]| {
                context.proceed()?;
                Ok((inputs[0].0 & passive, half.job(inputs, &reversals, &steps, budget)?))
            };
            let jobs = inputs.par_chunk_by(|a, b| a.0 & passive == b.0 & passive).map(run);
            let jobs = jobs.collect::<Result<Vec<_>>>()?;
            (half.passive, half.jobs) = (passive, jobs.into_iter().collect());
        }
        Ok(half)
    }

    /// Takes the blocks of one job through some steps, each of which decides an edge.
    fn job(
        &self,
        inputs: &[Input<A::Word>],
        reversals: &Reversals,
        steps: &[Step],
        budget: &'a Budget,
    ) -> Result<Job<'a, A::Word>> {
        let (mut starts, mut end, mut sums) = (HashMap::new(), 0, Vec::new());
        let mut start_of = |key: Pattern, blocks: &mut Vec<_>| {
            *starts.entry(key).or_insert_with(|| {
                let start = end;
                end += size(key.ends() / 2);
                blocks.push((key, start));
                start
            })
        };
        let mut blocks = Vec::new();
        inputs.iter().for_each(|input| _ = start_of(input.0, &mut blocks));
        for step in steps {
            // A block that an insertion adds to is the source of a join, so insertions come last.
            let mut insertions = Vec::new();
            for block in 0..blocks.len() {
                let (from, source) = blocks[block];
                step.transitions(from, |transition| {
                    let (effect, to) = (transition.effect, transition.to);
                    if effect != Effect::Keep && to.ends() > 0 {
                        let operation = Operation::of(effect, transition.positions(from));
                        let is_last = matches!(effect, Effect::Insert(..));
                        let sum = (Term { operation, source }, to, start_of(to, &mut blocks));
                        if is_last { &mut insertions } else { &mut sums }.push(sum);
                    }
                });
            }
            sums.append(&mut insertions);
        }

        let (mut claim, mut counts) = (budget.account(), Vec::new());
        let bytes = end * size_of::<A::Word>() + blocks.len() * INDEX_BYTES;
        let room = claim.hold(bytes as u64).and_then(|()| claim.reserve(&mut counts, end));
        room.map_err(|_| budget.exhausted(bytes))?;
        for &(_, words, table) in inputs {
            match table.map(|table| reversals.table(table)) {
                Some(ranks) => counts.extend(ranks.iter().map(|&rank| [words[rank as usize]])),
                None => counts.extend(words.as_chunks::<1>().0),
            }
        }
        counts.resize(end, [A::Word::truncate(0)]);
        let (arch, mut tiler) = (self.setup.tuning.arch, Tiler::default());
        let mut kernel = |terms: &_| loops::run(arch, self.weight, &mut counts, terms);
        for (term, to, start) in sums {
            tiler.terms.push(term);
            tiler.add(to.ends() / 2, start, false, &mut kernel);
        }
        tiler.flush(&mut kernel);
        Ok(Job { counts, starts, _claim: claim })
    }

    /// Sets each word of the state after a stage, whose tape this is, to the number of ways in which
    /// this half completes it. Leaves the others at 0, and says whether there were any ways.
    pub fn complete(&self, stage: usize, tape: &Tape, mut words: &mut [[A::Word; 1]]) -> bool {
        let (mut blocks, mut passed) = (Vec::new(), 0);
        for (key, Range { start, end }) in tape.blocks(self.setup) {
            let part = words.split_off_mut(..end - passed).expect("the array has room");
            blocks.push((key, &mut part[start - passed..]));
            passed = end;
        }
        let slots = self.shortcut.slots_met(&self.setup.schedule, stage, self.stage);
        let (arch, weight) = (self.setup.tuning.arch, self.weight);
        let each = |tools: &mut (Tiler, Orders, Vec<_>), (key, ways): (Pattern, &mut [_])| {
            let lacking = |far: Pattern, (own, &slot)| far.with(slot, 2 - key.degree(own));
            let far = slots.iter().enumerate().fold(Pattern::default(), lacking);
            let block = self.jobs.get(&(far & self.passive)).map_or(&[][..], |job| job.block(far));
            if block.is_empty() {
                return false;
            }
            let (pairs, mut order) = (far.ends() / 2, Matching::default());
            let ends = slots.iter().filter(|&&slot| far.degree(slot) == 1);
            order.iter_mut().zip(ends).for_each(|(end, &slot)| *end = far.ends_below(slot) as u8);
            let (tiler, orders, scratch) = tools;
            scratch.resize(length(pairs).max(scratch.len()), [A::Word::truncate(0)]);
            scratch[..block.len()].copy_from_slice(block);
            let mut pairing = Pairing { arch, weight, tiler, orders, scratch, sums: [0] };
            pairing.factors(pairs, 0, &order, ways);
            if spared_image(self.setup, stage, key).is_some() {
                ways.iter_mut().for_each(|ways| *ways = weight.add_lanes(*ways, *ways));
            }
            true
        };
        // Each lot makes its own tables of orders.
        let lots = blocks.into_par_iter().with_min_len(2000);
        lots.map_init(Default::default, each).reduce(|| false, |a, b| a | b)
    }
}

/// The image of a key after a stage, if the mirror holds one block for the two.
fn spared_image(setup: &Setup, stage: usize, key: Pattern) -> Option<Pattern> {
    let [_, images] = setup.schedule.shape(stage).mirror.as_ref()?;
    let image = key.spread(images);
    let passive = setup.schedule.passive(stage + 1);
    (image & passive != key & passive).then_some(image)
}
