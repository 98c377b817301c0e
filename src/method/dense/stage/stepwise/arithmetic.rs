//! The weights of the plain sweep. Every count is one word while it is worked on, or one in each of
//! several *lanes*, which have their own primes. Where blocks are small, finding them takes longer
//! than adding them, and the lanes share that work.

use super::blocks::{Residues, StoredBlock};
use crate::arith::modular::Modular;
use crate::arith::primes::primes_below;
use crate::arith::weight::{Modulo63, Modulo64, Plain64, Weight};
use crate::method::dense::kernel::loops;
use crate::method::dense::kernel::pairing::{Orders, Pairing};
use crate::method::dense::kernel::tiles::{TileLoop, TileTerm, Tiler};
use crate::method::dense::state::matching::{Matching, size};
use pulp::Arch;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A folded count is at most a little above 2^55.
const FOLDED_BITS: u32 = 55;
const UNIT: u64 = 1 << FOLDED_BITS;
/// So many products of two folded counts have a sum below 2^127.
const PRODUCTS: usize = 1 << (126 - 2 * (FOLDED_BITS + 1));
/// So many folded counts, a few less than 2^(64 − 55), can be added in one word.
pub(crate) const MOST_SUMMANDS: usize = 500;
/// Plain words are the residues modulo this.
const PLAIN: u128 = 1 << 64;

/// Residues modulo a number up to 2^64, or modulo several primes.
pub(crate) struct Arithmetic {
    arch: Arch,
    /// That of each lane.
    pub rings: Vec<Modular>,
    /// Counts are added as plain words, and only those that outgrow [`FOLDED_BITS`] are folded into
    /// smaller ones with the same residue. A count that is not 0 never becomes 0. So a zero is a
    /// state that cannot be reached, and may be skipped both forth and back.
    pub is_lazy: bool,
    has_folded: AtomicBool,
}

/// Evaluates an expression with the [`Weight`] that adds words modulo a number.
macro_rules! with_weight {
    ($modulus:expr, $weight:ident => $body:expr) => {{
        let modulus: u128 = $modulus;
        if modulus.is_power_of_two() {
            let $weight = Plain64;
            $body
        } else if modulus < 1 << 63 {
            let $weight = Modulo63(modulus as u64);
            $body
        } else {
            let $weight = Modulo64(modulus as u64);
            $body
        }
    }};
}

/// Evaluates an expression with a constant for the number of lanes.
macro_rules! with_lanes {
    ($lanes:expr, $constant:ident => $body:expr) => {
        with_lanes!($lanes, $constant => $body, 1, 2, 4, 8)
    };
    ($lanes:expr, $constant:ident => $body:expr, $($number:literal),*) => {
        match $lanes {
            $($number => {
                const $constant: usize = $number;
                $body
            })*
            _ => unreachable!("the lanes are a power of two"),
        }
    };
}

impl Arithmetic {
    pub fn modulo(modulus: u128, arch: Arch) -> Self {
        Self { arch, rings: vec![Modular::new(modulus)], is_lazy: false, has_folded: false.into() }
    }

    /// The primes that can be [lazy](Self::lazy).
    pub fn primes() -> impl Iterator<Item = u64> {
        primes_below(UNIT)
    }

    /// With a lane for each prime.
    pub fn lazy(primes: &[u64], arch: Arch) -> Self {
        let rings = primes.iter().map(|&prime| Modular::new(prime)).collect();
        Self { arch, rings, is_lazy: true, has_folded: false.into() }
    }

    #[inline]
    pub fn lanes(&self) -> usize {
        self.rings.len()
    }

    /// The same for one of its lanes alone.
    pub fn lane(&self, lane: usize) -> Self {
        Self { rings: vec![self.rings[lane]], has_folded: false.into(), ..*self }
    }

    /// That of the only lane.
    fn ring(&self) -> Modular {
        self.rings[0]
    }

    /// Whether every number so far has been the count itself, and not only its residue.
    pub fn is_exact(&self) -> bool {
        self.is_lazy && !self.has_folded.load(Relaxed)
    }

    fn note_folding(&self) {
        // Reading first spares the threads many writes to one line of cache.
        if self.is_exact() {
            self.has_folded.store(true, Relaxed);
        }
    }

    /// Carries out tile terms.
    pub fn run(&self, words: &mut [u64], terms: &[TileTerm]) {
        let arch = self.arch;
        if self.is_lazy {
            with_lanes!(self.lanes(), L => loops::run::<_, L>(arch, Plain64, words.as_chunks_mut().0, terms));
        } else {
            with_weight!(self.ring().modulus(), weight => loops::run::<_, 1>(arch, weight, words.as_chunks_mut().0, terms));
        }
    }

    /// Carries out tile terms against their direction: each tile is added to its source.
    pub fn run_back(&self, words: &mut [u64], terms: &[TileTerm]) {
        let arch = self.arch;
        if self.is_lazy {
            with_lanes!(self.lanes(), L => run_transposed::<L>(arch, Plain64, words, terms));
        } else {
            with_weight!(self.ring().modulus(), weight => run_transposed::<1>(arch, weight, words, terms));
        }
    }

    /// The [completions](Pairing::completions) by the block with which `scratch` begins. There must
    /// be one lane.
    pub fn complete(
        &self,
        (tiler, orders): (&mut Tiler, &mut Orders),
        scratch: &mut [u64],
        pairs: usize,
        order: &Matching,
        is_needed: &dyn Fn(usize, usize) -> bool,
        out: &mut [u64],
    ) {
        // No word of a pairing exceeds the sum of its block, and plain words add the quickest.
        let block = &mut scratch[..size(pairs)];
        let mut modulus = PLAIN;
        if block.iter().map(|&count| u128::from(count)).sum::<u128>() >= PLAIN {
            self.note_folding();
            self.reduce(block);
            modulus = self.ring().modulus();
        }
        let scratch = scratch.as_chunks_mut::<1>().0;
        with_weight!(modulus, weight => {
            Pairing { arch: self.arch, weight, tiler, orders, scratch, sums: [0] }
                .completions(pairs, order, is_needed, out.as_chunks_mut().0)
        });
        self.fold(out);
    }

    /// Makes the words short enough to add. Returns a word that none of them exceeds, which is 0 if
    /// they all are.
    pub fn fold(&self, words: &mut [u64]) -> u64 {
        if !self.is_lazy {
            return self.reduce(words);
        }
        let bits = with_lanes!(self.lanes(), L => self.fold_lanes::<L>(words));
        if bits >> FOLDED_BITS == 0 {
            return bits;
        }
        self.note_folding();
        u64::MAX
    }

    /// Folds the words if any is too long, and gives all the bits that they had.
    fn fold_lanes<const L: usize>(&self, words: &mut [u64]) -> u64 {
        let mut unit_residues = [0; L];
        for (residue, ring) in unit_residues.iter_mut().zip(&self.rings) {
            *residue = (u128::from(UNIT) - ring.modulus()) as u32;
        }
        let mut bits = 0;
        loops::vectorised(
            self.arch,
            #[inline(always)]
            |_| {
                let mut all = 0;
                for &word in &*words {
                    all |= word;
                }
                bits = all;
                if all < UNIT {
                    return;
                }
                for count in words.as_chunks_mut::<L>().0 {
                    for lane in 0..L {
                        let carried = (count[lane] / UNIT).wrapping_mul(unit_residues[lane].into());
                        count[lane] = (count[lane] % UNIT).wrapping_add(carried);
                    }
                }
            },
        );
        bits
    }

    /// The same, with each word made its least residue.
    fn reduce(&self, words: &mut [u64]) -> u64 {
        let largest_residue = (self.ring().modulus() - 1) as u64;
        if self.ring().modulus().is_power_of_two() {
            for word in words {
                *word &= largest_residue;
            }
            return largest_residue;
        }
        let largest = words.iter().copied().max().unwrap_or(0);
        if largest > largest_residue {
            let residue = self.ring().multiplier(1);
            for word in words {
                *word = residue(*word);
            }
        }
        largest.min(largest_residue)
    }

    /// The scalar product of a block and some folded words, or else its residue. It is below 2^127.
    /// There must be one lane.
    pub fn dot(&self, block: StoredBlock, words: &[u64]) -> u128 {
        let lot = if self.is_lazy { PRODUCTS } else { 1 };
        let mut sum = 0;
        for (index, words) in words.chunks(lot).enumerate() {
            let [products] = block.part(index * lot, words.len()).dot(words);
            let products = if self.is_lazy { products } else { self.residue(products).into() };
            sum = self.add(sum, products);
        }
        sum
    }

    /// The residues of that product, in any number of lanes.
    pub fn tours(&self, block: StoredBlock, words: &[u64]) -> Residues {
        let mut tours = Residues::default();
        if !self.is_lazy {
            tours[0] = self.residue(self.dot(block, words));
            return tours;
        }
        let lot = PRODUCTS * self.lanes();
        for (index, words) in words.chunks(lot).enumerate() {
            let block = block.part(index * lot, words.len());
            with_lanes!(self.lanes(), L => {
                let products = block.dot::<L>(words);
                for (lane, ring) in self.rings.iter().enumerate() {
                    tours[lane] = ring.add(tours[lane], lazy_residue(products[lane], *ring));
                }
            });
        }
        tours
    }

    /// Adds lane to lane.
    #[inline]
    pub fn add_residues(&self, sums: &mut Residues, more: &[u64]) {
        for ((sum, &more), ring) in sums.iter_mut().zip(more).zip(&self.rings) {
            *sum = ring.add(*sum, more);
        }
    }

    /// The sum of two numbers below 2^127, or else its residue.
    pub fn add(&self, a: u128, b: u128) -> u128 {
        if (a + b) >> 127 == 0 {
            return a + b;
        }
        self.note_folding();
        self.residue(a + b).into()
    }

    fn residue(&self, number: u128) -> u64 {
        let modulus = self.ring().modulus();
        (if number < modulus { number } else { number % modulus }) as u64
    }
}

/// The residue of a number modulo a lazy prime. Folding is quicker than dividing.
#[inline]
fn lazy_residue(mut number: u128, ring: Modular) -> u64 {
    let unit = u128::from(UNIT);
    let unit_residue = u128::from(UNIT - ring.modulus() as u64);
    while number >= unit {
        number = number % unit + (number / unit).wrapping_mul(unit_residue);
    }
    ring.add(number as u64, 0)
}

fn run_transposed<const L: usize>(
    arch: Arch,
    weight: impl Weight<Word = u64>,
    words: &mut [u64],
    terms: &[TileTerm],
) {
    loops::vectorised(
        arch,
        #[inline(always)]
        |_| transposed::<L>(weight, words.as_chunks_mut().0, terms),
    );
}

/// The transpose of [`loops::run`], for terms that add to their tiles.
#[inline(always)]
fn transposed<const L: usize>(
    weight: impl Weight<Word = u64>,
    words: &mut [[u64; L]],
    terms: &[TileTerm],
) {
    let add = |sum: &mut [u64; L], count: [u64; L]| *sum = weight.add_lanes(*sum, count);
    for term in terms {
        let tile = term.tile..term.tile + size(term.pairs());
        let source = term.source..term.source + term.reach();
        let [tile, source] = words.get_disjoint_mut([tile, source]).expect("blocks do not overlap");
        match term.form() {
            TileLoop::Copy => {
                for (sum, &count) in source.as_flattened_mut().iter_mut().zip(tile.as_flattened()) {
                    *sum = weight.add(*sum, count);
                }
            }
            TileLoop::Pull => {
                for (&entry, &count) in term.table().iter().zip(&*tile) {
                    add(&mut source[usize::from(entry)], count);
                }
            }
            TileLoop::Push => {
                for (sum, &entry) in source.iter_mut().zip(term.table()) {
                    add(sum, tile[usize::from(entry)]);
                }
            }
            TileLoop::Sum => {
                for (entries, &count) in term.table().chunks_exact(2 * term.pairs()).zip(&*tile) {
                    for &entry in entries {
                        add(&mut source[usize::from(entry)], count);
                    }
                }
            }
            TileLoop::Clear => unreachable!("a block that is added to is not cleared"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::method::dense::kernel::pairing::{is_one_cycle, length};
    use crate::method::dense::state::matching::unrank;

    #[test]
    fn completions_beyond_a_word_keep_their_residues() {
        let pairs = 6;
        let arithmetic = Arithmetic::lazy(&[Arithmetic::primes().next().unwrap()], Arch::new());
        let counts = Vec::from_iter((0..length(pairs) as u64).map(|rank| (1 << 55) - rank));
        let order = std::array::from_fn(|end| end as u8);
        let tools = (&mut Tiler::default(), &mut Orders::default());
        let mut found = vec![0; size(pairs)];
        arithmetic.complete(tools, &mut counts.clone(), pairs, &order, &|_, _| true, &mut found);
        let x = unrank(pairs, 1234);
        let closing = (0..size(pairs)).filter(|&y| is_one_cycle(pairs, &x, &unrank(pairs, y)));
        let expected: u128 = closing.map(|y| u128::from(counts[y])).sum();
        assert!(expected > PLAIN && !arithmetic.is_exact());
        assert_eq!(found[1234], arithmetic.residue(expected));
    }
}
