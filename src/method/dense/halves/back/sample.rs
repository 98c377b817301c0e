//! Uniformly random tours, from the two halves.
//!
//! The tours are numbered by their pattern in the middle, then by the left half's matching, and then
//! by the right half's. From those two states, each half is walked back.

use super::setup::{BackRun, CutProblem, or_leanest};
use crate::base::{Account, Context};
use crate::method::dense::halves::limits::{
    decline_unless_promising, decline_unless_short, too_long,
};
use crate::method::dense::kernel::pairing::is_one_cycle;
use crate::method::dense::stage::queue::share_out;
use crate::method::dense::stage::stepwise::{
    Arithmetic, BlockWalk, Completer, KeptState, Middle, Stepwise, StoredBlock, WordBuffer,
    block_length, no_way_back,
};
use crate::method::dense::state::matching::{self, Matching, renumber, unrank};
use crate::method::dense::state::mirror::Tables;
use crate::method::dense::state::pattern::Pattern;
use crate::method::dense::tuning::Tuning;
use crate::method::{BoxedSetup, Draw, Emit, Mode, Sample, Setup};
use crate::problem::Problem;
use crate::{Estimate, Report, Result};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The forecast bits of a half's largest count, beyond which its completions may outgrow a word.
const MOST_BITS: f32 = 36.0;
/// The share of the largest state that the jobs of a stage hold between them.
const JOB_SHARE: f64 = 0.5;
/// The blocks may take this share more than their forecast, up to so many bytes. They were measured
/// at up to 1.5 times a forecast below 100 MB, and at up to 0.8 times a larger one.
const SLACK: f64 = 0.6;
const MOST_SLACK_BYTES: f64 = 2e8;
/// The time with the numbering of the tours, over that of the sweeps alone.
const NUMBERING_COST: f64 = 1.5;
/// What a tour takes while it is drawn: two lists of its edges, and its seed and its two walks.
const VERTEX_BYTES: usize = 16;
const TOUR_BYTES: usize = 400;
/// A thread takes up to this many patterns at a time, or tours with one pattern.
const LOT: usize = 64;

pub(super) struct HalvesSampler<'p> {
    problem: CutProblem<'p>,
    draw: &'p Draw,
    /// The forecast for one core.
    seconds: f64,
    estimate: Estimate,
}

pub(crate) fn prepare_sample<'p>(
    problem: &'p Problem,
    draw: &'p Draw,
    mode: Mode,
    context: &Context,
) -> Result<BoxedSetup<'p, Sample>> {
    decline_unless_promising(problem, &mode)?;
    decline_unless_short(problem)?;
    let problem = CutProblem::new(problem, Tuning::new(&Mode::default()), context)?;
    if problem.halves.iter().flat_map(|half| &half.setup.bits).any(|&bits| bits > MOST_BITS) {
        return Err(too_long());
    }
    Ok(Box::new(HalvesSampler::new(problem, draw, context)))
}

/// What all the tours take. A claim must be small enough to be rounded up.
fn tour_bytes(problem: &CutProblem, draw: &Draw) -> usize {
    let each = VERTEX_BYTES * problem.problem.vertices() + TOUR_BYTES;
    draw.samples.saturating_mul(each).min(usize::MAX / 4)
}

impl<'p> HalvesSampler<'p> {
    pub fn new(problem: CutProblem<'p>, draw: &'p Draw, context: &Context) -> Self {
        let loads = || problem.loads.iter().flatten();
        let kept_bytes: f64 = loads().map(|load| load.bytes).sum();
        let largest_bytes = loads().map(|load| load.bytes).fold(0.0, f64::max);
        let seconds = NUMBERING_COST * loads().map(|load| load.seconds).sum::<f64>();
        let block_bytes = kept_bytes + JOB_SHARE * largest_bytes;
        let tour_bytes = tour_bytes(&problem, draw) as f64;
        let safe_bytes = block_bytes + (SLACK * block_bytes).min(MOST_SLACK_BYTES) + tour_bytes;
        let estimate = problem.estimate(block_bytes + tour_bytes, safe_bytes, seconds, context);
        Self { problem, draw, seconds, estimate }
    }

    fn tours(
        &self,
        sweep: &Stepwise,
        run: &BackRun,
        random: &mut ChaCha8Rng,
    ) -> Result<Vec<Vec<usize>>> {
        let problem = &self.problem;
        let mut account = sweep.budget.account();
        account.add(tour_bytes(problem, self.draw))?;
        let mut states = Vec::new();
        for (half, loads) in problem.loads.iter().enumerate() {
            let mut kept = vec![sweep.start()?];
            for stage in 0..loads.len() {
                kept.push(problem.forth(sweep, half, stage, &kept[stage], run)?);
            }
            states.push(kept);
        }
        // One half may serve as both.
        let halves = [0, states.len() - 1];
        let [left, right] = halves.map(|half| &states[half][states[half].len() - 1]);
        let crossing = Crossing { sweep, left, middle: problem.middle(0, right) };
        let patterns = crossing.number_patterns(&mut account)?;
        if !sweep.arithmetic.is_exact() {
            return Err(too_long());
        }
        let Some(&(_, all_tours)) = patterns.last() else { return Ok(Vec::new()) };
        let choose = |turn: usize| {
            let number = random.random_range(0..all_tours);
            let (pattern, _) = patterns[patterns.partition_point(|&(_, end)| end <= number)];
            (pattern, turn, random.random())
        };
        let both_walks = crossing.walks((0..self.draw.samples).map(choose).collect())?;

        let mut tours = vec![Vec::new(); self.draw.samples];
        let swaps = [None, problem.cut.swap.as_ref()];
        for ((half, swap), mut walks) in halves.into_iter().zip(swaps).zip(both_walks) {
            let schedule = problem.schedule(half);
            for stage in (0..schedule.stages.len()).rev() {
                sweep.walk_back(&mut walks, schedule, stage, &states[half][stage], u64::BITS)?;
            }
            let edges = 0..schedule.adjacency.problem.edges.len();
            let names: Vec<usize> = edges.map(|edge| problem.edge(half, edge, &[swap])).collect();
            for (tour, walk) in tours.iter_mut().zip(walks) {
                tour.extend(walk.edges.into_iter().map(|edge| names[edge]));
            }
        }
        Ok(tours)
    }
}

impl Setup<Sample> for HalvesSampler<'_> {
    fn estimate(&self) -> Estimate {
        self.estimate.clone()
    }

    fn run(&self, context: &Context, each: Emit<Sample>) -> Result<Report> {
        let prime = Arithmetic::primes().next().expect("there are primes");
        let (sample, report) = or_leanest(context, |context, _| {
            let run = BackRun::new("keeping the states of the halves", self.seconds, context)?;
            let arithmetic = Arithmetic::lazy(&[prime], self.problem.tuning.arch);
            let tables = Tables::default();
            let sweep = Stepwise::new(arithmetic, &tables, &run.budget, context);
            let mut random = self.draw.random.clone();
            let sets = self.tours(&sweep, &run, &mut random)?;
            Ok((Sample { sets, random }, run.report(1, sweep.additions.into_inner())))
        })?;
        each(0, sample).map(|_| report)
    }

    /// The halves keep a small part of the whole sweep's states.
    fn is_unbeatable(&self) -> bool {
        true
    }
}

/// A tour that is to be drawn: its pattern in the middle, its turn, and its seed.
type PlannedTour = (Pattern, usize, [u8; 32]);

/// The last states of the two halves.
struct Crossing<'a> {
    sweep: &'a Stepwise<'a>,
    left: &'a KeptState<'a>,
    middle: Middle<'a>,
}

impl Crossing<'_> {
    /// Hands `work` each lot, and returns what it finds in no particular order.
    fn each_lot<L: Send, T: Send>(
        &self,
        lots: Vec<L>,
        work: impl Fn(&mut Completer, &mut WordBuffer, L, &mut Vec<T>) -> Result<()> + Sync,
    ) -> Result<Vec<T>> {
        let Stepwise { context, budget, .. } = self.sweep;
        let worker = |_| (Completer::new(self.sweep), WordBuffer::new(budget), Vec::new());
        let mut workers: Vec<_> = (0..context.thread_count()).map(worker).collect();
        share_out(context, &mut workers, lots, &|lot| Ok(vec![lot]), &|worker, lot| {
            context.proceed()?;
            work(&mut worker.0, &mut worker.1, lot, &mut worker.2)
        })?;
        Ok(workers.into_iter().flat_map(|(.., found)| found).collect())
    }

    /// The patterns that some tour has, each with the number of tours up to its last. They ascend,
    /// except that a pattern's mirror image follows it at once.
    fn number_patterns(&self, account: &mut Account) -> Result<Vec<(Pattern, u128)>> {
        let left = self.left;
        let is_spare = |key| left.image(key) < key && left.held(left.image(key)).is_some();
        let keys: Vec<Pattern> = left.held_keys().filter(|&key| !is_spare(key)).collect();
        // There is one such entry for each key in what the threads find, and two in the result.
        account.add(keys.len() * 4 * size_of::<(Pattern, u128)>())?;
        let mut found =
            self.each_lot(keys.chunks(LOT).collect(), |completer, words, keys, found| {
                for &key in keys {
                    let counts = left.held(key).expect("it was listed");
                    let tours =
                        completer.tours(&self.middle, key, counts, words.get(counts.length())?)?;
                    if let Some(tours @ 1..) = tours {
                        found.push((key.min(left.image(key)), tours));
                    }
                }
                Ok(())
            })?;
        found.sort_unstable();
        let mut patterns = Vec::new();
        let mut sum = 0;
        for (key, tours) in found {
            let image = Some(left.image(key)).filter(|&image| image != key);
            for key in [key].into_iter().chain(image) {
                sum = self.sweep.arithmetic.add(sum, tours);
                patterns.push((key, sum));
            }
        }
        Ok(patterns)
    }

    /// The walks that begin in the left half and in the right, each in the order of their turns.
    fn walks(&self, mut tours: Vec<PlannedTour>) -> Result<[Vec<BlockWalk>; 2]> {
        // Tours with one pattern are drawn together, since they need the same completions.
        tours.sort_unstable();
        let lots = tours.chunk_by(|a, b| a.0 == b.0).flat_map(|alike| alike.chunks(LOT)).collect();
        let mut walks = self.each_lot(lots, |completer, words, tours, walks| {
            self.cross(completer, words, tours, walks)
        })?;
        walks.sort_unstable_by_key(|&(turn, _)| turn);
        let (left, right) = walks.into_iter().map(|(_, [left, right])| (left, right)).unzip();
        Ok([left, right])
    }

    /// Chooses the matchings of some tours with one pattern. Adds their turns and walks to a list.
    fn cross(
        &self,
        completer: &mut Completer,
        words: &mut WordBuffer,
        tours: &[PlannedTour],
        walks: &mut Vec<(usize, [BlockWalk; 2])>,
    ) -> Result<()> {
        let key = tours[0].0;
        let pairs = key.ends() / 2;
        let (partner, order) = self.middle.partner(key);
        let (completions, counts) =
            words.get(3 * block_length(key))?.split_at_mut(block_length(key));
        let (left, right) = counts.split_at_mut(block_length(key));
        self.left.unpack(key, self.sweep, &mut completer.reversals, left)?;
        self.middle.other.unpack(partner, self.sweep, &mut completer.reversals, right)?;
        let total = completer.tours(&self.middle, key, StoredBlock::of(left), completions)?;
        let total = total.ok_or_else(no_way_back)?;
        for &(_, turn, seed) in tours {
            let mut random = ChaCha8Rng::from_seed(seed);
            let weights =
                left.iter().zip(&*completions).map(|(&a, &b)| u128::from(a) * u128::from(b));
            let x = pick(weights, random.random_range(0..total))?;
            let seen = renumber(&unrank(pairs, x), 2 * pairs, |end| order[end].into());
            let y = closing(pairs, &seen, right, random.random_range(0..completions[x]))?;
            let left_walk = BlockWalk::new(key, x, random.random_range(0..left[x]).into());
            let right_walk = BlockWalk::new(partner, y, random.random_range(0..right[y]).into());
            walks.push((turn, [left_walk, right_walk]));
        }
        words.shrink();
        completer.words.shrink();
        Ok(())
    }
}

/// The place of the weight that a number falls in, when they are laid end to end.
fn pick(weights: impl Iterator<Item = u128>, mut number: u128) -> Result<usize> {
    for (place, weight) in weights.enumerate() {
        if number < weight {
            return Ok(place);
        }
        number -= weight;
    }
    Err(no_way_back())
}

/// The same among the `counts` of those matchings that make one cycle with `x`.
fn closing(pairs: usize, x: &Matching, counts: &[u64], number: u64) -> Result<usize> {
    let mut weights = Vec::with_capacity(counts.len());
    matching::for_each(pairs, &mut |y| {
        let count = counts[weights.len()];
        weights.push(if count > 0 && is_one_cycle(pairs, x, y) { count } else { 0 });
    });
    pick(weights.into_iter().map(u128::from), number.into())
}
