//! The sparse sweep, the bitmask method and backtracking, against each other and a plain listing.

use super::arbitrary::{self, Run, counts, on_board};
use crate::count::problem::Structure;
use crate::count::{backtrack, bitmask};
use crate::{Board, Modulus, Options};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const METHODS: [(&str, Run); 3] =
    [("sparse", super::run), ("bitmask", bitmask::run), ("backtrack", backtrack::run)];

#[test]
fn the_methods_agree_with_a_listing_of_edge_sets() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let mut positive = [0; 6];
    for round in 0..400 {
        for (kind, structure) in arbitrary::structures(&mut random).into_iter().enumerate() {
            let most = if round % 40 == 0 { 12 } else { 8 };
            let problem = arbitrary::problem(&mut random, most, structure);
            let mut options = Options::default();
            options.other_order = random.random();
            if random.random_bool(0.2) {
                options = options.modulus(Modulus::new(random.random_range(2..9)).unwrap());
            }
            let expected = arbitrary::enumerate(&problem);
            positive[kind] += usize::from(expected.iter().any(|count| count.bits() > 0));
            let expected: Vec<_> =
                expected.into_iter().map(|count| options.reduce(count)).collect();
            for (name, run) in METHODS {
                assert_eq!(
                    counts(run, &problem, &options).unwrap(),
                    expected,
                    "{name} {problem:?}"
                );
            }
        }
    }
    assert!(positive.iter().all(|&cases| cases > 50), "too many zeros: {positive:?}");
}

#[test]
fn six_by_six_has_9862_closed_tours() {
    let problem = on_board(&Board::new(6, 6).unwrap(), Structure::Tour);
    for run in [super::run, backtrack::run] {
        assert_eq!(counts(run, &problem, &Options::default()).unwrap(), [9862u32.into()]);
    }
}
