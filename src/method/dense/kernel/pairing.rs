//! The pairing of two blocks: the sum of `A[x]·B[y]` over the matchings x, y whose union is one cycle.
//!
//! B is 2k − 1 smaller blocks, one for each partner a of its last end z, and so
//!
//! ```text
//! pair(A, B) = Σ_a pair(join(A, a, z), B_a).
//! ```
//!
//! A join takes any two ends of A, so the two blocks may list their ends in different orders. B is
//! read once, from first to last. Each count of A enters a joined block at most once, so no word
//! exceeds the sum of A.

use super::loops::{self, vectorised};
use super::tiles::{TILE, TILE_PAIRS, Tiler};
use crate::arith::weight::{Weight, Word};
use crate::method::dense::state::matching::{self, Matching, rank, renumber, size};
use crate::method::dense::state::operation::{BlockTerm, Operation};
use hashbrown::HashMap;
use pulp::Arch;
use std::sync::LazyLock;

/// Blocks of this many pairs or fewer are paired by fixed tables.
const SMALL_PAIRS: usize = 4;
const SMALL: usize = size(SMALL_PAIRS);
/// A part of such a block has this many counts. Each is the sum of so many in a join, and makes one
/// cycle with so many of another part.
const PART: usize = size(SMALL_PAIRS - 1);
const JOINED: usize = 2 * (SMALL_PAIRS - 1);
const MATES: usize = 8;
/// Indices are taken modulo this, which changes none of them and spares a check.
const REACH: usize = SMALL.next_power_of_two();

/// Whether the union of two matchings of so many pairs, at least one, is a single cycle.
pub(crate) fn is_one_cycle(pairs: usize, x: &Matching, y: &Matching) -> bool {
    let next = |&end: &u8| Some(y[usize::from(x[usize::from(end)])]).filter(|&end| end != 0);
    std::iter::successors(Some(0), next).count() == pairs
}

struct SmallTables {
    /// For up to 3 pairs, and each matching, the 1, 2 or 8 that make one cycle with it.
    mates: [Vec<u8>; SMALL_PAIRS],
    /// The joins of the last of 8 ends with each other one.
    joins: Vec<u8>,
}

static TABLES: LazyLock<SmallTables> = LazyLock::new(|| {
    let mates = |pairs: usize| {
        let mut all = Vec::new();
        matching::for_each(pairs, &mut |matching| all.push(*matching));
        let mut mates = Vec::new();
        for y in all.iter().filter(|_| pairs > 0) {
            let closing = (0..).zip(&all).filter(|(_, x)| is_one_cycle(pairs, x, y));
            mates.extend(closing.map(|(rank, _): (u8, _)| rank));
        }
        mates
    };
    let last = 2 * SMALL_PAIRS as u8 - 1;
    let joins = (0..last).flat_map(|end| Operation::Join(end, last).table(SMALL_PAIRS - 1));
    SmallTables { mates: std::array::from_fn(mates), joins: joins.map(|it| it as u8).collect() }
});

/// For each order of a small block's ends, the rank in B of each matching of A.
#[derive(Default)]
pub(crate) struct Orders(HashMap<[u8; 2 * SMALL_PAIRS], Box<[u8]>>);

impl Orders {
    fn get(&mut self, pairs: usize, order: &Matching) -> &[u8] {
        let key = std::array::from_fn(|end| if end < 2 * pairs { order[end] } else { u8::MAX });
        self.0.entry(key).or_insert_with(|| {
            let mut ranks = Vec::new();
            let place = |end: usize| {
                key.iter().position(|&other| usize::from(other) == end).expect("it is an order")
            };
            matching::for_each(pairs, &mut |matching| {
                ranks.push(rank(pairs, &renumber(matching, 2 * pairs, place)) as u8)
            });
            ranks.into()
        })
    }
}

/// Fills in the next tile of B, or all of a smaller B, and says whether it is not zero.
type NextTile<'a, W, const L: usize> = &'a mut dyn FnMut(&mut [[W; L]]) -> bool;

/// Pairs the blocks in each lane.
pub(crate) struct Pairing<'a, A: Weight, const L: usize> {
    pub arch: Arch,
    pub weight: A,
    pub tiler: &'a mut Tiler,
    pub orders: &'a mut Orders,
    /// [`length`] vectors, which begin with A.
    pub scratch: &'a mut [[A::Word; L]],
    /// The results so far.
    pub sums: [u128; L],
}

/// The vectors of scratch for blocks of so many pairs: A, its joins, and a tile of B.
pub(crate) fn length(pairs: usize) -> usize {
    (SMALL_PAIRS.min(pairs)..=pairs).map(size).sum::<usize>() + TILE + REACH
}

impl<A: Weight, const L: usize> Pairing<'_, A, L> {
    /// Pairs the block at `start` with the next counts of B, whose end i is its end `order[i]`. B's
    /// counts and the sum of A must fit a word, and 128 times their product two words of 4 bytes.
    pub fn pair(
        &mut self,
        pairs: usize,
        start: usize,
        order: &Matching,
        next_tile: NextTile<A::Word, L>,
    ) {
        if pairs > TILE_PAIRS {
            for partner in 0..2 * pairs - 1 {
                let order = self.join(pairs, start, order, partner);
                if self.tiler.cancel.is_cancelled() {
                    return;
                }
                self.pair(pairs - 1, start + size(pairs), &order, next_tile);
            }
            return;
        }
        let tile = self.scratch.len() - TILE - REACH;
        if !next_tile(&mut self.scratch[tile..tile + size(pairs)]) {
            return;
        }
        if pairs <= SMALL_PAIRS {
            return self.pair_small(pairs, start, tile, order);
        }
        for partner in 0..2 * pairs - 1 {
            let order = self.join(pairs, start, order, partner);
            self.pair_small(pairs - 1, start + size(pairs), tile + partner * SMALL, &order);
        }
    }

    /// Sets each of the `completions` to what A would multiply that count of B by: the sum of its
    /// counts that make one cycle with that matching. Where so many from some start on are not
    /// needed, they may be set to 0.
    pub fn completions(
        &mut self,
        pairs: usize,
        order: &Matching,
        is_needed: &dyn Fn(usize, usize) -> bool,
        completions: &mut [[A::Word; L]],
    ) {
        self.complete(pairs, 0, order, is_needed, 0, completions);
    }

    /// The same by the block at `start`, for the part of B from `first` on.
    fn complete(
        &mut self,
        pairs: usize,
        start: usize,
        order: &Matching,
        is_needed: &dyn Fn(usize, usize) -> bool,
        first: usize,
        completions: &mut [[A::Word; L]],
    ) {
        if pairs <= SMALL_PAIRS {
            let a = self.scratch[start..].first_chunk().expect("there is room");
            let ranks = self.orders.get(pairs, order);
            let weight = self.weight;
            return vectorised(
                self.arch,
                #[inline(always)]
                |_| {
                    small_factors(
                        weight,
                        pairs,
                        a,
                        ranks,
                        #[inline(always)]
                        |rank, factor| completions[rank] = factor,
                    )
                },
            );
        }
        for (partner, part) in completions.chunks_mut(size(pairs - 1)).enumerate() {
            let first = first + partner * part.len();
            if is_needed(first, part.len()) {
                let order = self.join(pairs, start, order, partner);
                self.complete(pairs - 1, start + size(pairs), &order, is_needed, first, part);
            } else {
                part.fill([A::Word::truncate(0); L]);
            }
        }
    }

    /// Joins the ends of A that are B's last and its `partner`, into the block that follows A.
    /// Returns the order of the ends that are left.
    fn join(&mut self, pairs: usize, start: usize, order: &Matching, partner: usize) -> Matching {
        let [a, z] = [partner, 2 * pairs - 1].map(|end| order[end]);
        let Self { arch, weight, scratch, .. } = self;
        let mut kernel = |terms: &_| loops::run(*arch, *weight, scratch, terms);
        let operation = Operation::Join(a.min(z), a.max(z));
        self.tiler.terms.push(BlockTerm { operation, source: start });
        self.tiler.add(pairs - 1, start + size(pairs), true, &mut kernel);
        self.tiler.flush(&mut kernel);
        let mut rest = *order;
        rest.copy_within(partner + 1.., partner);
        rest.map(|end| end - u8::from(end > a.max(z)) - u8::from(end > a.min(z)))
    }

    fn pair_small(&mut self, pairs: usize, a: usize, b: usize, order: &Matching) {
        let weight = self.weight;
        let ranks = self.orders.get(pairs, order);
        let sums = &mut self.sums;
        let [a, b] = [a, b]
            .map(|start| self.scratch[start..].first_chunk::<REACH>().expect("there is room"));
        vectorised(
            self.arch,
            #[inline(always)]
            |_| {
                let mut products = Products { narrow: [0; L], wide: *sums };
                small_factors(
                    weight,
                    pairs,
                    a,
                    ranks,
                    #[inline(always)]
                    |rank, factor| products.add(factor, b[rank]),
                );
                *sums = std::array::from_fn(|lane| {
                    products.wide[lane] + u128::from(products.narrow[lane])
                });
            },
        );
    }
}

/// Visits the rank of each count of a small B, with the sum of the counts of A that it pairs with.
#[inline(always)]
fn small_factors<A: Weight, const L: usize>(
    weight: A,
    pairs: usize,
    a: &[[A::Word; L]; REACH],
    ranks: &[u8],
    mut visit: impl FnMut(usize, [A::Word; L]),
) {
    let tables = &*TABLES;
    if pairs < SMALL_PAIRS {
        let mates = &tables.mates[pairs];
        for (mates, &rank) in mates.chunks(mates.len() / ranks.len()).zip(ranks) {
            visit(usize::from(rank) % REACH, sum(weight, a, mates));
        }
        return;
    }
    let joins = tables.joins.as_chunks::<{ PART * JOINED }>().0;
    for (joins, ranks) in joins.iter().zip(ranks.as_chunks::<PART>().0) {
        let mut joined = [a[0]; PART.next_power_of_two()];
        for (count, entries) in joined.iter_mut().zip(joins.as_chunks::<JOINED>().0) {
            *count = sum(weight, a, entries);
        }
        let mates = tables.mates[SMALL_PAIRS - 1].as_chunks::<MATES>().0;
        for (mates, &rank) in mates.iter().zip(ranks) {
            visit(usize::from(rank) % REACH, sum(weight, &joined, mates));
        }
    }
}

#[inline(always)]
fn sum<A: Weight, const L: usize, const N: usize>(
    weight: A,
    block: &[[A::Word; L]; N],
    entries: &[u8],
) -> [A::Word; L] {
    let mut sum = block[usize::from(entries[0]) % N];
    for &entry in &entries[1..] {
        sum = weight.add_lanes(sum, block[usize::from(entry) % N]);
    }
    sum
}

/// Sums of products, each in a word twice as long as its factors.
struct Products<const L: usize> {
    narrow: [u64; L],
    wide: [u128; L],
}

impl<const L: usize> Products<L> {
    #[inline(always)]
    fn add<W: Word>(&mut self, a: [W; L], b: [W; L]) {
        for lane in 0..L {
            let a: u64 = a[lane].into();
            let b: u64 = b[lane].into();
            match size_of::<W>() {
                8 => self.wide[lane] += u128::from(a) * u128::from(b),
                _ => self.narrow[lane] = self.narrow[lane].wrapping_add(a * b),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arith::weight::{Plain32, Plain64};
    use rand::seq::SliceRandom;
    use rand::{Rng, SeedableRng};

    /// The definition: every nonzero count of B against every count of A.
    fn plainly(pairs: usize, a: &[u64], b: &[u64], order: &Matching) -> u128 {
        let mut all = Vec::new();
        matching::for_each(pairs, &mut |matching| all.push(*matching));
        let mut sum = 0;
        for (y, &b) in all.iter().zip(b).filter(|(_, b)| **b > 0) {
            let y = renumber(y, 2 * pairs, |end| order[end].into());
            let cycles = all.iter().zip(a).filter(|(x, _)| is_one_cycle(pairs, x, &y));
            sum += cycles.map(|(_, &a)| u128::from(a) * u128::from(b)).sum::<u128>();
        }
        sum
    }

    fn check<A: Weight, const L: usize>(weight: A, bits: u32, pairs: usize, arch: Arch) {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(pairs as u64);
        let mut order: Matching = std::array::from_fn(|end| end as u8);
        order[..2 * pairs].shuffle(&mut random);
        let mut block = |chance: f64| -> [Vec<u64>; L] {
            let mut count =
                |_| u64::from(random.random_bool(chance)) * random.random_range(1..1 << bits);
            std::array::from_fn(|_| (0..size(pairs)).map(&mut count).collect())
        };
        // B has only about ten counts, so that the definition is quick.
        let a = block(1.0);
        let b = block((10.0 / size(pairs) as f64).min(1.0));
        let vector = |block: &[Vec<u64>; L], x: usize| {
            block.each_ref().map(|lane| A::Word::truncate(lane[x]))
        };
        let mut scratch = Vec::from_iter((0..length(pairs)).map(|x| vector(&a, x % size(pairs))));
        let mut read = 0..;
        let next_tile = &mut |tile: &mut [[A::Word; L]]| {
            tile.fill_with(|| vector(&b, read.next().unwrap()));
            tile.as_flattened().iter().any(|&count| count.into() > 0)
        };
        let tiler = &mut Tiler::default();
        let orders = &mut Orders::default();
        let mut pairing =
            Pairing { arch, weight, tiler, orders, scratch: &mut scratch, sums: [0; L] };
        pairing.pair(pairs, 0, &order, next_tile);
        assert_eq!(
            pairing.sums,
            std::array::from_fn(|lane| plainly(pairs, &a[lane], &b[lane], &order))
        );
        assert!(pairing.sums[0] > 0);
        let mut factors = vec![[A::Word::truncate(1); L]; size(pairs)];
        let is_needed = |start, length| b[0][start..][..length].iter().any(|&count| count > 0);
        pairing.completions(pairs, &order, &is_needed, &mut factors);
        let factors = Vec::from_iter(factors.iter().map(|lanes| lanes[0].into()));
        assert_eq!(crate::arith::weight::dot(&factors, &b[0]), pairing.sums[0].into());
    }

    #[test]
    fn the_recursion_agrees_with_the_definition_in_any_order_of_the_ends() {
        for pairs in 1..=7 {
            check::<_, 1>(Plain64, 45, pairs, Arch::Scalar);
            check::<_, 8>(Plain32, 16, pairs.min(6), Arch::new());
        }
    }
}
