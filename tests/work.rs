//! The work that each method does on a few questions, so that a loss of speed shows without a clock.
//!
//! The figures are stored for comparison. They are counts of operations, and so the same on every
//! machine. If a change lowers one, store the lower figure. If it raises one, time it with
//! `benches/compare.py` before you accept that.

use crate::common::run;

/// A command, the most states that it holds at once, and the additions that it makes.
const STORED: [(&str, u64, u64); 17] = [
    // These two also hold the choice of the method.
    ("count 6x8", 211_056, 5_165_249),
    ("count 8x8 --piece king", 21_930, 1_235_283),
    ("count 5x9 --open --method dense", 66_505, 3_322_850),
    ("table 5 --to 300 --mod 1000000007 --method dense", 15_902, 20_065_141),
    ("count 6x8 --symmetry half-turn --method dense", 95_604, 773_244),
    ("count 6x6 --by steep --method dense", 75_207, 11_361_312),
    ("count 6x8 --method halves", 275_472, 4_528_944),
    ("count 5x8 --open --method halves", 77_783, 1_627_431),
    ("heat 6x8 --method halves", 266_263, 7_733_855),
    ("count 5x12 --method sparse", 19_785, 594_360),
    ("count 10x10 --piece wazir --method sparse", 2_097, 84_566),
    ("count 5x6 --path-length all --method sparse", 18_733, 384_468),
    ("count 6x6 --by steep --method sparse", 2_676, 20_475),
    ("table 3 --to 100 --method matrix", 77, 53_800),
    ("count 3x100000 --mod 1000000007 --method recurrence", 77, 16_271),
    ("count 4x4 --piece king --method bitmask", 102_960, 245_760),
    ("count 6x6 --method backtrack", 1, 22_546),
];

/// Both are given, so that the machine's own never count. No figure may depend on them.
const THREADS_AND_MEMORY: [&str; 2] = ["--threads 1 --memory 500M", "--threads 3 --memory 2G"];

/// The number after `name: ` in what `--stats` prints.
fn figure(stats: &str, name: &str) -> u64 {
    let (_, rest) = stats.split_once(&format!("{name}: ")).unwrap_or_else(|| panic!("{stats}"));
    rest.split(',').next().unwrap().parse().unwrap()
}

#[test]
fn each_method_does_the_stored_amount_of_work() {
    let mut changes = Vec::new();
    for (command, states, additions) in STORED {
        for resources in THREADS_AND_MEMORY {
            let stats = run(&format!("{command} {resources} --stats")).stderr;
            let found = (figure(&stats, "states"), figure(&stats, "additions"));
            if found != (states, additions) {
                changes.push(format!("{command} {resources}: {found:?}"));
            }
        }
    }
    assert!(changes.is_empty(), "other states and additions than are stored: {changes:#?}");
}
