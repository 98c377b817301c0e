//! Rows of words into vectors of lanes, and back.
//!
//! Compilers do not find the shuffles for this, so with AVX2 they are spelt out, for square tiles of
//! one register to a side. What is left over, and every other processor, takes the plain loop.

use super::ring::Word;
use pulp::Arch;

/// Sets `vectors[x][lane] = rows[lane][x]`.
#[inline(always)]
pub(super) fn into_lanes<W: Word, const L: usize, const N: usize>(
    arch: Arch,
    rows: &[[W; N]; L],
    vectors: &mut [[W; L]],
) {
    let done = tiles::<W, L>(
        arch,
        vectors.len().min(N),
        #[inline(always)]
        |x, lane, register| register.copy_from_slice(&rows[lane][x..][..register.len()]),
        #[inline(always)]
        |x, lane, register| vectors[x][lane..][..register.len()].copy_from_slice(register),
        false,
    );
    for (x, vector) in vectors.iter_mut().enumerate().take(N).skip(done) {
        for lane in 0..L {
            vector[lane] = rows[lane][x];
        }
    }
}

/// Sets `rows[lane][x] = vectors[x][lane]`.
#[inline(always)]
pub(super) fn into_rows<W: Word, const L: usize, const N: usize>(
    arch: Arch,
    vectors: &[[W; L]],
    rows: &mut [[W; N]; L],
) {
    let done = tiles::<W, L>(
        arch,
        vectors.len().min(N),
        #[inline(always)]
        |x, lane, register| register.copy_from_slice(&vectors[x][lane..][..register.len()]),
        #[inline(always)]
        |x, lane, register| rows[lane][x..][..register.len()].copy_from_slice(register),
        true,
    );
    for (x, vector) in vectors.iter().enumerate().take(N).skip(done) {
        for lane in 0..L {
            rows[lane][x] = vector[lane];
        }
    }
}

/// Transposes the whole tiles among `length` counts, and returns how many counts those are. The
/// registers are read along the lanes and written along the counts if `from_lanes`, else conversely.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused))]
fn tiles<W: Word, const L: usize>(
    arch: Arch,
    length: usize,
    mut load: impl FnMut(usize, usize, &mut [W]),
    mut store: impl FnMut(usize, usize, &[W]),
    from_lanes: bool,
) -> usize {
    let side = 32 / size_of::<W>();
    #[cfg(target_arch = "x86_64")]
    if let (Arch::V3(simd), 0) = (arch, L % side) {
        for x in (0..length / side).map(|tile| tile * side) {
            for lane in (0..L / side).map(|tile| tile * side) {
                let (mut tile, step) = ([[0u64; 4]; 8], usize::from(from_lanes));
                for (i, register) in tile[..side].iter_mut().enumerate() {
                    load(x + i * step, lane + i * (1 - step), bytemuck::cast_slice_mut(register));
                }
                for (i, register) in transposed(simd, tile, side)[..side].iter().enumerate() {
                    store(x + i * (1 - step), lane + i * step, bytemuck::cast_slice(register));
                }
            }
        }
        return length / side * side;
    }
    0
}

/// The transpose of the first `side` registers, which have 4 or 8 words each.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn transposed(simd: pulp::x86::V3, tile: [[u64; 4]; 8], side: usize) -> [[u64; 4]; 8] {
    let (avx, mut r) = (simd.avx2, pulp::cast::<_, [std::arch::x86_64::__m256i; 8]>(tile));
    if side == 8 {
        for i in [0, 4] {
            let [a, b, c, d] = [r[i], r[i + 1], r[i + 2], r[i + 3]];
            (r[i], r[i + 1]) = (avx._mm256_unpacklo_epi32(a, b), avx._mm256_unpacklo_epi32(c, d));
            (r[i + 2], r[i + 3]) =
                (avx._mm256_unpackhi_epi32(a, b), avx._mm256_unpackhi_epi32(c, d));
        }
    }
    for i in (0..side / 2).map(|pair| 2 * pair) {
        (r[i], r[i + 1]) =
            (avx._mm256_unpacklo_epi64(r[i], r[i + 1]), avx._mm256_unpackhi_epi64(r[i], r[i + 1]));
    }
    for i in 0..side / 2 {
        let (a, b) = (r[i], r[i + side / 2]);
        (r[i], r[i + side / 2]) = (
            avx._mm256_permute2x128_si256::<0x20>(a, b),
            avx._mm256_permute2x128_si256::<0x31>(a, b),
        );
    }
    pulp::cast(r)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check<W: Word + PartialEq, const L: usize>(arch: Arch, length: usize) {
        let rows: [[W; 21]; L] = std::array::from_fn(|lane| {
            std::array::from_fn(|x| W::truncate((100 * lane + x) as u64))
        });
        let (mut vectors, mut back) = (vec![[W::zeroed(); L]; length], [[W::zeroed(); 21]; L]);
        into_lanes(arch, &rows, &mut vectors);
        into_rows(arch, &vectors, &mut back);
        for (x, lane) in (0..length).flat_map(|x| (0..L).map(move |lane| (x, lane))) {
            assert!(vectors[x][lane] == rows[lane][x] && back[lane][x] == rows[lane][x]);
        }
    }

    #[test]
    fn tiles_and_plain_loops_transpose_alike() {
        for (arch, length) in
            [Arch::new(), Arch::Scalar].into_iter().flat_map(|arch| [1, 15, 21].map(|n| (arch, n)))
        {
            check::<u64, 4>(arch, length);
            check::<u64, 8>(arch, length);
            check::<u32, 4>(arch, length);
            check::<u32, 8>(arch, length);
        }
    }
}
