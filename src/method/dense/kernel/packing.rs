//! Counts in as few bits as they need.
//!
//! A block is cut into *runs*, three to a tile, and each run is packed to the *width* of its largest
//! count. The counts are cut into 16-bit digits. Sixteen neighbouring counts lie side by side in a
//! vector, and the same digit of successive vectors is laid end to end, so that shifts do all the work.
//! Counts that nearly fill a word of 8 bytes are only copied.

use super::loops::vectorised;
use super::tiles::TILE;
use crate::arith::weight::Word;
use pulp::Arch;

/// The counts in a run. A block of fewer is one run.
pub(crate) const RUN: usize = TILE / 3;
/// Unpacking may look at this many digits beyond a run.
pub(crate) const SLACK: usize = 2 * SIDE;
/// The digits in a vector.
const SIDE: usize = 16;
const VECTORS: usize = RUN.div_ceil(SIDE);

/// A run that is wider than this is kept in whole words, since packing would save an eighth at most.
const WIDEST_PACKED: u32 = 56;
const WORD_DIGITS: usize = 4;

/// A run, with room to fill its last vector.
pub(crate) type PackingRow<W> = [W; VECTORS * SIDE];

/// The digits that so many counts fill with `bits` each, up to 16.
#[inline(always)]
fn filled(bits: u32, counts: usize) -> usize {
    if counts <= SIDE {
        counts
    } else {
        (counts.div_ceil(SIDE) * bits as usize).div_ceil(16) * SIDE
    }
}

/// The digits of a packed run.
#[inline(always)]
pub(crate) fn length(width: u32, counts: usize) -> usize {
    if width > WIDEST_PACKED {
        return WORD_DIGITS * counts;
    }
    let rest = if width.is_multiple_of(16) { 0 } else { filled(width % 16, counts) };
    width as usize / 16 * filled(16, counts) + rest
}

/// Packing a run may write this many digits.
pub(crate) const ROOM: usize = WORD_DIGITS * VECTORS * SIDE + SLACK;

/// Packs the first `counts` words of a row, and returns their width.
pub(crate) fn pack<W: Word>(
    arch: Arch,
    row: &mut PackingRow<W>,
    counts: usize,
    mut out: &mut [u16],
) -> u32 {
    let length = counts.next_multiple_of(SIDE);
    let mut width = 0;
    vectorised(
        arch,
        #[inline(always)]
        |arch| {
            row[counts..length].fill(W::zeroed());
            let row = &row[..length];
            let any: u64 = row.iter().fold(W::zeroed(), |any, &word| any | word).into();
            width = u64::BITS - any.leading_zeros();
            if size_of::<W>() == 2 {
                return pack_digits(arch, bytemuck::cast_slice(row), width, out);
            }
            if width > WIDEST_PACKED {
                let words = bytemuck::cast_slice(&row[..counts]);
                return out[..words.len()].copy_from_slice(words);
            }
            let mut digits: PackingRow<u16> = [0; _];
            for low in (0..width.div_ceil(16)).map(|digit| 16 * digit) {
                for (digit, &word) in digits.iter_mut().zip(row) {
                    *digit = (word >> low).into() as u16;
                }
                pack_digits(arch, &digits[..length], (width - low).min(16), out);
                out = &mut std::mem::take(&mut out)[filled(16, counts)..];
            }
        },
    );
    width
}

#[inline(always)]
fn pack_digits(arch: Arch, digits: &[u16], bits: u32, out: &mut [u16]) {
    let out = out.as_chunks_mut().0;
    // The vector of `out` that is being filled, and the bits so far in each lane of all of them.
    let mut open = [0; SIDE];
    let mut bit = 0;
    for &vector in digits.as_chunks().0 {
        let full = funnel(arch, [open, vector], [0, bit % 16], !0);
        out[bit as usize / 16] = full;
        // If the vector is full now, what did not fit begins the next.
        open = if bit % 16 + bits < 16 {
            full
        } else {
            funnel(arch, [vector, vector], [16 - bit % 16, 16], !0)
        };
        bit += bits;
    }
    out[bit as usize / 16] = open;
}

/// Unpacks a run whose width is positive and fits the word. `packed` goes on for [`SLACK`] beyond it.
pub(crate) fn unpack<W: Word>(
    arch: Arch,
    mut packed: &[u16],
    width: u32,
    row: &mut PackingRow<W>,
    counts: usize,
) {
    if size_of::<W>() == 8 && width > WIDEST_PACKED {
        let words = bytemuck::cast_slice_mut(&mut row[..counts]);
        return words.copy_from_slice(&packed[..words.len()]);
    }
    let row = &mut row[..counts.next_multiple_of(SIDE)];
    vectorised(
        arch,
        #[inline(always)]
        |arch| {
            if size_of::<W>() == 2 {
                return unpack_digits(arch, packed, width, bytemuck::cast_slice_mut(row));
            }
            let mut digits: PackingRow<u16> = [0; _];
            unpack_digits(arch, packed, width.min(16), &mut digits[..row.len()]);
            for (word, &digit) in row.iter_mut().zip(&digits) {
                *word = W::truncate(digit.into());
            }
            for low in (1..width.div_ceil(16)).map(|digit| 16 * digit) {
                packed = &packed[filled(16, counts)..];
                unpack_digits(arch, packed, (width - low).min(16), &mut digits[..row.len()]);
                for (word, &digit) in row.iter_mut().zip(&digits) {
                    *word = *word | W::truncate(digit.into()) << low;
                }
            }
        },
    );
}

#[inline(always)]
fn unpack_digits(arch: Arch, packed: &[u16], bits: u32, digits: &mut [u16]) {
    let packed = packed.as_chunks().0;
    for (vector, i) in digits.as_chunks_mut().0.iter_mut().zip(0..) {
        let at = (i * bits) as usize / 16;
        let shift = i * bits % 16;
        let mask = u16::MAX >> (16 - bits);
        *vector = funnel(arch, [packed[at], packed[at + 1]], [shift, 16 - shift], mask);
    }
}

/// `(a >> down | b << up) & mask` in each lane, for shifts up to 16.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused))]
fn funnel(arch: Arch, [a, b]: [[u16; SIDE]; 2], [down, up]: [u32; 2], mask: u16) -> [u16; SIDE] {
    #[cfg(target_arch = "x86_64")]
    if let Arch::V3(pulp::x86::V3 { avx2, sse2, .. }) = arch {
        let [down, up] = [sse2._mm_cvtsi32_si128(down as i32), sse2._mm_cvtsi32_si128(up as i32)];
        let both = avx2._mm256_or_si256(
            avx2._mm256_srl_epi16(pulp::cast(a), down),
            avx2._mm256_sll_epi16(pulp::cast(b), up),
        );
        return pulp::cast(avx2._mm256_and_si256(both, pulp::cast([mask; SIDE])));
    }
    std::array::from_fn(|lane| (a[lane].unbounded_shr(down) | b[lane].unbounded_shl(up)) & mask)
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{Rng, SeedableRng};

    #[test]
    fn every_width_comes_back_in_any_word_that_holds_it() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let runs = |width| [1, 3, 15, 105, RUN].map(|counts| (width, counts));
        for (width, counts) in (1..=64).flat_map(runs) {
            let mut row: PackingRow<u64> =
                std::array::from_fn(|_| random.random::<u64>() >> (64 - width));
            row[random.random_range(0..counts)] |= 1 << (width - 1);
            let arch = [Arch::new(), Arch::Scalar][width as usize % 2];
            let mut packed = [!0; ROOM];
            assert_eq!(pack(arch, &mut row, counts, &mut packed), width);
            packed[length(width, counts)..].fill(!0);
            let mut wide = [!0u64; _];
            unpack(arch, &packed, width, &mut wide, counts);
            assert_eq!(wide[..counts], row[..counts]);
            if width <= 16 {
                let mut narrow = [!0u16; _];
                unpack(arch, &packed, width, &mut narrow, counts);
                assert_eq!(narrow.map(u64::from)[..counts], row[..counts]);
            }
        }
    }
}
