//! The dense sweep's operations on one block, beside a plain sum of two such blocks.
//!
//! The kernel is private to the library, so its sources are compiled here once more.

// Only a part of each module is timed, and its tests are left out.
#![allow(dead_code, unused_imports)]

#[path = "../src/arith"]
mod arith {
    pub mod limbs;
    pub mod weight;
}
#[path = "../src/method"]
mod method {
    pub mod dense {
        pub mod state {
            pub mod matching;
            pub mod operation;
            pub mod pattern;
        }
        pub mod kernel {
            pub mod loops;
            pub mod tiles;
        }
    }
}

use arith::weight::{Modulo31, Modulo63, Plain64, Weight, Word};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use method::dense::kernel::{loops, tiles};
use method::dense::state::matching::size;
use method::dense::state::operation::{BlockTerm, Operation};
use pulp::Arch;
// The kernel looks for these at the root of its crate.
use tourcount::{Cancel, Error, Result};

/// Times each operation into a block of 4 pairs, which fits the nearest cache, and of 6.
fn operations<A: Weight, const L: usize>(
    criterion: &mut Criterion,
    name: &str,
    arch: Arch,
    weight: A,
) {
    for pairs in [4, 6] {
        let mut group = criterion.benchmark_group(format!("{name}, {pairs} pairs"));
        // Mapped like the sweep's own, so that no vector straddles two cache lines.
        let bytes = size_of::<[A::Word; L]>() * (size(pairs) + size(pairs + 1));
        let mut map = memmap2::MmapMut::map_anon(bytes).expect("it is a few megabytes");
        let scratch: &mut [[A::Word; L]] = bytemuck::cast_slice_mut(&mut map);
        scratch.fill([A::Word::truncate(1); L]);
        let mut tiler = tiles::Tiler::default();
        for (label, operation, additions) in [
            ("plain sum", Operation::Copy, size(pairs)),
            ("move", Operation::Move(0, 5), size(pairs)),
            ("insert", Operation::Insert(2, 5), size(pairs - 1)),
            ("join", Operation::Join(0, 5), 2 * pairs * size(pairs)),
        ] {
            group.throughput(Throughput::Elements((L * additions) as u64));
            group.bench_function(label, |bencher| {
                bencher.iter(|| {
                    let mut run =
                        |terms: &[tiles::TileTerm]| loops::run(arch, weight, scratch, terms);
                    tiler.terms.push(BlockTerm { operation, source: size(pairs) });
                    tiler.add(pairs, 0, false, &mut run);
                    tiler.flush(&mut run);
                });
            });
        }
    }
}

fn kernels(criterion: &mut Criterion) {
    operations::<_, 4>(criterion, "limbs", Arch::new(), Plain64);
    operations::<_, 4>(criterion, "limbs, portable", Arch::Scalar, Plain64);
    operations::<_, 4>(criterion, "63-bit residues", Arch::new(), Modulo63((1 << 63) - 25));
    operations::<_, 8>(criterion, "31-bit residues", Arch::new(), Modulo31((1 << 31) - 1));
}

criterion_group!(benches, kernels);
criterion_main!(benches);
