//! Where a tour crosses the middle: its pattern there, and the matching of each half.

use crate::Result;
use crate::base::Account;
use crate::method::dense::halves::back::setup::CutProblem;
use crate::method::dense::kernel::pairing::is_one_cycle;
use crate::method::dense::stage::queue::share_out;
use crate::method::dense::stage::stepwise::{
    BlockWalk, Completer, KeptState, Middle, Stepwise, StoredBlock, WordBuffer, add_tours,
    block_length, no_way_back,
};
use crate::method::dense::state::matching::{self, Matching, renumber, unrank};
use crate::method::dense::state::pattern::Pattern;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A thread takes up to this many patterns at a time, or tours with one pattern.
const LOT: usize = 64;

/// A tour that is to be drawn: its pattern in the middle, its turn, and its seed.
pub(super) type PlannedTour = (Pattern, usize, [u8; 32]);

/// The last states of the two halves.
pub(super) struct Crossing<'a> {
    sweep: &'a Stepwise<'a>,
    left: &'a KeptState<'a>,
    middle: Middle<'a>,
}

impl<'a> Crossing<'a> {
    /// The `right` state may be the `left` one, if one half serves as both.
    pub fn new(
        problem: &CutProblem,
        sweep: &'a Stepwise<'a>,
        left: &'a KeptState<'a>,
        right: &'a KeptState<'a>,
    ) -> Self {
        let CutProblem { cut, halves, .. } = problem;
        let vertices = |half: usize| -> Vec<usize> {
            let frontier = problem.schedule(half).frontier(halves[half].setup.stages());
            frontier.into_iter().map(|cell| cut.halves[half].names[cell]).collect()
        };
        let rights = vertices(halves.len() - 1);
        let slot = |vertex: usize| {
            let seen = cut.swap.as_ref().map_or(vertex, |swap| swap[vertex]);
            let slot = rights.iter().position(|&other| other == seen);
            slot.expect("both halves end in the middle") as u8
        };
        let slots = vertices(0).into_iter().map(slot).collect();
        Self { sweep, left, middle: Middle { other: right, slots } }
    }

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
    pub fn number_patterns(&self, account: &mut Account) -> Result<Vec<(Pattern, u128)>> {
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
                sum = add_tours(sum, tours)?;
                patterns.push((key, sum));
            }
        }
        Ok(patterns)
    }

    /// The walks that begin in the left half and in the right, each in the order of their turns.
    pub fn walks(&self, mut tours: Vec<PlannedTour>) -> Result<[Vec<BlockWalk>; 2]> {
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
