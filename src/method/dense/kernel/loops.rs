//! The inner loops. An element of scratch is a vector of `L` lanes, one for each job or limb, so a
//! table look-up moves a whole vector and no gather instruction is needed.
//!
//! The loops are plain Rust, compiled once for each instruction set and chosen at run time.

use super::tiles::{TILE_PAIRS, TileLoop, TileTerm};
use crate::arith::weight::{Weight, Word};
use crate::method::dense::state::matching::size;
use pulp::Arch;

/// Runs `body`, which must be `#[inline(always)]`, compiled for the instruction set given. It is told
/// that set in a way that the compiler can see. NEON needs no choice, since every AArch64 has it.
#[inline]
pub(crate) fn vectorised(arch: Arch, mut body: impl FnMut(Arch)) {
    #[cfg(target_arch = "x86_64")]
    if let Arch::V3(simd) = arch {
        // Handing pulp the closure itself would call it through a shim that is not inlined.
        struct Avx2Call<F>(F, pulp::x86::V3);
        impl<F: FnMut(Arch)> pulp::NullaryFnOnce for Avx2Call<F> {
            type Output = ();
            #[inline(always)]
            fn call(mut self) {
                self.0(Arch::V3(self.1));
            }
        }
        return simd.vectorize(Avx2Call(body, simd));
    }
    let _ = arch;
    body(Arch::Scalar);
}

/// Carries out the tile terms, in order.
pub(crate) fn run<A: Weight, const L: usize>(
    arch: Arch,
    weight: A,
    scratch: &mut [[A::Word; L]],
    tile_terms: &[TileTerm],
) {
    vectorised(
        arch,
        #[inline(always)]
        move |_| {
            for tile_term in tile_terms {
                let tile = tile_term.tile..tile_term.tile + size(tile_term.pairs());
                if tile_term.form() == TileLoop::Clear {
                    scratch[tile].fill([A::Word::truncate(0); L]);
                    continue;
                }
                let source = tile_term.source..tile_term.source + tile_term.reach();
                let [tile, source] =
                    scratch.get_disjoint_mut([tile, source]).expect("blocks do not overlap");
                if tile_term.first {
                    apply::<A, L, true>(weight, tile_term, tile, source);
                } else {
                    apply::<A, L, false>(weight, tile_term, tile, source);
                }
            }
        },
    );
}

/// `tile` and `source` have the lengths that the tile term states.
#[inline(always)]
fn apply<A: Weight, const L: usize, const FIRST: bool>(
    weight: A,
    tile_term: &TileTerm,
    tile: &mut [[A::Word; L]],
    source: &[[A::Word; L]],
) {
    let table = tile_term.table();
    // SAFETY: `TileTerm::new` checked that a table of sources stays below `reach`, the length of
    // `source`. Checking each look-up again would slow the sweep by a fifth.
    let fetch = |entry: u16| unsafe { *source.get_unchecked(usize::from(entry)) };
    macro_rules! sum_of {
        ($terms:literal) => {
            for (count, entries) in tile.iter_mut().zip(table.as_chunks::<$terms>().0) {
                let mut sum = fetch(entries[0]);
                for &entry in &entries[1..] {
                    sum = weight.add_lanes(sum, fetch(entry));
                }
                *count = if FIRST { sum } else { weight.add_lanes(*count, sum) };
            }
        };
    }
    macro_rules! spread_to {
        ($terms:literal) => {
            for (&value, entries) in source.iter().zip(table.as_chunks::<$terms>().0) {
                for &entry in entries {
                    let count = &mut tile[usize::from(entry)];
                    *count = weight.add_lanes(*count, value);
                }
            }
        };
    }
    match (tile_term.form(), tile_term.pairs()) {
        (TileLoop::Copy, _) => {
            // Word by word: given vectors, the compiler would transpose them to add them.
            for (count, &value) in tile.as_flattened_mut().iter_mut().zip(source.as_flattened()) {
                *count = if FIRST { value } else { weight.add(*count, value) };
            }
        }
        (TileLoop::Push, _) => spread_to!(1),
        (TileLoop::Spread, 2) => spread_to!(2),
        (TileLoop::Spread, 3) => spread_to!(4),
        (TileLoop::Spread, 4) => spread_to!(6),
        (TileLoop::Spread, TILE_PAIRS) => spread_to!(8),
        (TileLoop::Pull, _) => sum_of!(1),
        (TileLoop::Sum, 1) => sum_of!(2),
        (TileLoop::Sum, 2) => sum_of!(4),
        (TileLoop::Sum, 3) => sum_of!(6),
        (TileLoop::Sum, 4) => sum_of!(8),
        (TileLoop::Sum, TILE_PAIRS) => sum_of!(10),
        _ => unreachable!("no such tile term is made"),
    }
}

/// Asks for the start of a block to be brought into the cache. The processor guesses the rest.
#[inline(always)]
pub(crate) fn prefetch<W>(words: &[W]) {
    const LINE_BYTES: usize = 64;
    const LINES: usize = 16;
    for line in words.chunks(LINE_BYTES / size_of::<W>()).take(LINES) {
        prefetch_line(line, 0);
    }
}

/// Asks for the line of cache that holds one word, which need not exist.
#[inline(always)]
pub(crate) fn prefetch_line<W>(words: &[W], word: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch changes nothing, and every x86-64 processor has the instruction.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(words.as_ptr().wrapping_add(word).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (words, word);
}
