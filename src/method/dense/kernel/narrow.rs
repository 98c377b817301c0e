//! Exact counts in a word that may be too narrow for them.
//!
//! A sum that overflows sticks at a ceiling, and so does every sum that it enters. So a result of at
//! most [`Narrow::BITS`] bits, which is below the ceiling, is right.

use crate::arith::weight::Weight;

pub(crate) trait Narrow: Weight {
    const BITS: u32;
}

#[derive(Clone, Copy)]
pub(crate) struct Narrow16;

#[derive(Clone, Copy)]
pub(crate) struct Narrow32;

#[derive(Clone, Copy)]
pub(crate) struct Narrow64;

/// In place of [`Narrow64`], residues modulo a number p of fewer bits, which never overflow. A
/// multiple of p other than 0 is written as p. So 0 still means that a state cannot be reached.
#[derive(Clone, Copy)]
pub(crate) struct Residue64(pub u64);

impl Narrow for Narrow16 {
    const BITS: u32 = 15;
}

impl Narrow for Narrow32 {
    const BITS: u32 = 30;
}

impl Narrow for Narrow64 {
    const BITS: u32 = 61;
}

impl Narrow for Residue64 {
    const BITS: u32 = Narrow64::BITS;
}

/// The bytes of the narrowest word for counts of so many bits, or else of the widest.
pub(crate) fn word_bytes(bits: u32) -> usize {
    match bits {
        0..=Narrow16::BITS => 2,
        _ if bits <= Narrow32::BITS => 4,
        _ => 8,
    }
}

impl Weight for Narrow16 {
    type Word = u16;

    #[inline(always)]
    fn add(self, a: u16, b: u16) -> u16 {
        a.saturating_add(b)
    }

    /// The compiler would take a short vector for one integer, and add its lanes one by one.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn add_lanes<const L: usize>(self, mut a: [u16; L], b: [u16; L]) -> [u16; L] {
        if L == 1 || L > 8 {
            for lane in 0..L {
                a[lane] = self.add(a[lane], b[lane]);
            }
            return a;
        }
        let register = |lanes: &[u16]| {
            let mut bytes = [0; 16];
            bytes[..2 * L].copy_from_slice(bytemuck::cast_slice(lanes));
            bytemuck::cast(u128::from_ne_bytes(bytes))
        };
        // SAFETY: every x86-64 processor has the instruction.
        let sum: [u16; 8] = bytemuck::cast(unsafe {
            std::arch::x86_64::_mm_adds_epu16(register(&a), register(&b))
        });
        a.copy_from_slice(&sum[..L]);
        a
    }
}

impl Weight for Narrow32 {
    type Word = u32;

    #[inline(always)]
    fn add(self, a: u32, b: u32) -> u32 {
        a.wrapping_add(b).min(u32::MAX >> 1)
    }
}

impl Weight for Narrow64 {
    type Word = u64;

    #[inline(always)]
    fn add(self, a: u64, b: u64) -> u64 {
        (a.wrapping_add(b) as i64).min(i64::MAX >> 1) as u64
    }
}

impl Weight for Residue64 {
    type Word = u64;

    #[inline(always)]
    fn add(self, a: u64, b: u64) -> u64 {
        let sum = a.wrapping_add(b);
        // Vectors compare signed words more quickly.
        sum.wrapping_sub(if sum as i64 > self.0 as i64 { self.0 } else { 0 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arith::weight::Word;

    fn check<A: Narrow, const L: usize>(weight: A) {
        let largest = (1u64 << A::BITS) - 1;
        let one = [A::Word::truncate(largest); L];
        let mut sum = weight.add_lanes([A::Word::truncate(0); L], one);
        assert!(sum.iter().all(|&word| word.into() == largest));
        for times in 2..=20 {
            sum = weight.add_lanes(sum, if times < 10 { one } else { sum });
            assert!(sum.iter().all(|&word| word.into() > largest));
        }
    }

    #[test]
    fn a_sum_that_overflows_never_comes_back() {
        check::<_, 1>(Narrow16);
        check::<_, 4>(Narrow16);
        check::<_, 16>(Narrow16);
        check::<_, 8>(Narrow32);
        check::<_, 2>(Narrow64);
    }

    #[test]
    fn a_residue_is_zero_only_if_nothing_was_added() {
        let sums = [(0, 0), (3, 4), (7, 7), (7, 1), (6, 5)].map(|(a, b)| Residue64(7).add(a, b));
        assert_eq!(sums, [0, 7, 7, 1, 4]);
    }
}
