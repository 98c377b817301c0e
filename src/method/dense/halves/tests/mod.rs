//! The halves on every cut, and with every fast path switched on and off. They share their
//! transitions with the whole sweep, so their twin is the sparse sweep, which shares none.

mod long_runs;
mod scores;

use super::cut::Cut;
use super::cut::boundaries::{middle_numbers, round_quantiles};
use super::cut::search::{candidates, for_slices};
use super::forecast::HalfSetup;
use super::setup::{Halves, Portion, to_confirm};
use crate::base::Context;
use crate::method::dense::facts::Slice;
use crate::method::dense::tests::long_runs::{on_disk, saving};
use crate::method::dense::tests::{any_tuning, eager, strip};
use crate::method::dense::tuning::{FlippedBit, Tuning};
use crate::method::{Mode, Report, Role, Setup, sparse};
use crate::problem::{Edge, Problem};
use crate::{Error, Result};
use num_bigint::BigUint;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub(super) fn board(rows: usize, cols: usize, open: bool) -> Problem {
    Problem { readouts: vec![rows * cols], ..strip(rows, cols, open) }
}

/// The same without one cell.
fn with_hole(mut problem: Problem, hole: usize) -> Problem {
    let closed_up = |vertex: usize| vertex - usize::from(vertex > hole);
    problem.edges.retain(|edge| edge.u != hole && edge.v != hole);
    for edge in &mut problem.edges {
        *edge = Edge { u: closed_up(edge.u), v: closed_up(edge.v), ..*edge };
    }
    for end in problem.columns.iter_mut().chain(&mut problem.readouts).chain([&mut problem.cells]) {
        *end = closed_up(*end);
    }
    problem
}

/// Each of some boards in turn, at times with a hole or a forced edge.
pub(super) fn any_problem(
    boards: &[(usize, usize, bool)],
    round: usize,
    random: &mut impl Rng,
) -> Problem {
    let (rows, cols, open) = boards[round % boards.len()];
    let mut problem = board(rows, cols, open);
    match round % 5 {
        0 if open => problem = with_hole(problem, random.random_range(0..rows * cols)),
        1 => {
            let edge = random.random_range(0..problem.edges.len());
            problem.edges[edge].forced = true;
        }
        _ => {}
    }
    problem
}

/// As often as not the cheapest cut, and else any whose middle is little more than two columns.
pub(super) fn any_cut(problem: &Problem, tuning: Tuning, random: &mut impl Rng) -> Cut {
    let rows = problem.columns[0].max(problem.columns[1] - problem.columns[0]);
    let mut cuts = candidates(problem, tuning.other_order).unwrap();
    cuts.retain(|cut| cut.middle.len() <= 2 * rows + 3);
    cuts.swap_remove(if random.random() { 0 } else { random.random_range(0..cuts.len()) })
}

/// The rounds with tours that had one sweep, two sweeps, the mirror and shared edges.
#[derive(Default)]
pub(super) struct KindsTried([usize; 4]);

impl KindsTried {
    pub fn note(&mut self, cut: &Cut, tuning: Tuning, tours: &BigUint) {
        let mirrored = cut.mirror.is_some() && tuning.mirror_saving > 0.0;
        let kinds = [cut.swap.is_some(), cut.swap.is_none(), mirrored, cut.shift > 0];
        for (rounds, kind) in self.0.iter_mut().zip(kinds) {
            *rounds += usize::from(kind && tours.bits() > 0);
        }
    }

    pub fn assert_each(&self, least: usize) {
        assert!(self.0.iter().all(|&rounds| rounds >= least), "{:?}", self.0);
    }
}

pub(super) fn any_half_tuning(round: usize, random: &mut ChaCha8Rng) -> Tuning {
    Tuning {
        most_lanes: 1 << random.random_range(0..5),
        skip_zeros: random.random(),
        spare_bits: *[0, 20, 40].choose(random).unwrap(),
        least_slices: *[1, 2, 9].choose(random).unwrap(),
        group_bytes: *[0.0, 1e9].choose(random).unwrap(),
        always_guard: round.is_multiple_of(7),
        ..any_tuning(random)
    }
}

fn sparsely(problem: &Problem) -> BigUint {
    let context = Context::default();
    sparse::prepare(problem, Mode::default(), &context).unwrap().answer(&context).unwrap().0
}

fn by_halves(problem: &Problem, tuning: Tuning, context: &Context) -> Result<(BigUint, Report)> {
    Halves::new(problem, Mode::default(), tuning, context)?.answer(context)
}

#[test]
fn any_cut_agrees_with_the_sparse_sweep_in_any_slices_and_words() {
    let mut random = ChaCha8Rng::seed_from_u64(12);
    let mut tried = KindsTried::default();
    let mut sliced = 0;
    for round in 0..120 {
        let boards = [
            (3, 7, true),
            (3, 12, false),
            (4, 5, true),
            (4, 6, true),
            (5, 5, true),
            (5, 6, false),
            (5, 8, false),
            (3, 13, true),
        ];
        let problem = any_problem(&boards, round, &mut random);
        let tuning = any_half_tuning(round, &mut random);
        let context = Context::default().with_threads(1 + round % 3);
        let cut = any_cut(&problem, tuning, &mut random);
        let halves =
            Halves::with_cut(&problem, Mode::default(), tuning, &cut, 0..cut.end(), &context);
        let mut halves = halves.unwrap();
        // In small pages, many records straddle two.
        halves.slicing.page_bytes = *[64, 4096].choose(&mut random).unwrap();
        let (found, report) = halves.answer(&context).unwrap();
        assert_eq!(found, sparsely(&problem), "round {round}: {tuning:?}");
        tried.note(&cut, tuning, &found);
        sliced += usize::from(found.bits() > 0 && report.slices > 4);
    }
    tried.assert_each(8);
    assert!(sliced >= 8, "{sliced}");
}

#[test]
fn unless_they_are_named_the_halves_decline_where_they_cannot_pay() {
    let accepts = |role, rows, cols| {
        let mode = Mode { role, ..Mode::default() };
        match super::limits::decline_unless_promising(&board(rows, cols, false), &mode) {
            Err(Error::Unsupported(_)) => false,
            outcome => outcome.map(|()| true).unwrap(),
        }
    };
    let roles = [Role::Named, Role::Alternative, Role::Candidate];
    assert_eq!(roles.map(|role| accepts(role, 7, 16)), [true, true, true]);
    assert_eq!(roles.map(|role| accepts(role, 6, 16)), [true, true, false]);
    assert_eq!(roles.map(|role| accepts(role, 7, 17)), [true, false, false]);
}

#[test]
fn large_blocks_agree_with_and_without_the_mirror_and_zero_tiles() {
    // The counts are published ones, for comparison.
    for (problem, tours) in [(board(6, 8, false), 55_488_142u64), (board(6, 6, true), 3_318_960)] {
        for (mirror_saving, skip_zeros) in [(0.0, false), (1.0, true)] {
            let tuning = Tuning { mirror_saving, skip_zeros, group_bytes: 0.0, ..eager() };
            assert_eq!(by_halves(&problem, tuning, &Context::default()).unwrap().0, tours.into());
        }
    }
}

#[test]
fn counts_that_overflow_one_word_go_on_in_the_next() {
    // The halves of 3 x 64 pass 2^15 and then 2^30, with no bit to spare.
    let problem = board(3, 64, true);
    let tours = sparsely(&problem);
    for always_guard in [false, true] {
        let tuning = Tuning { spare_bits: 0, always_guard, prune: false, ..eager() };
        assert_eq!(by_halves(&problem, tuning, &Context::default()).unwrap().0, tours);
    }
    assert!(tours.bits() > 100);
    let outcome = by_halves(&board(3, 130, true), eager(), &Context::default());
    assert!(matches!(outcome, Err(Error::Overflow(why)) if why.contains("61 bits")));
}

#[test]
fn a_smaller_budget_takes_more_slices() {
    let problem = board(8, 8, false);
    let estimate = |memory| {
        let mut context = Context::default().with_threads(2);
        context.memory = Some(memory);
        super::prepare(&problem, Mode::default(), &context).unwrap().estimate()
    };
    let [roomy, tight] = [4_000_000_000, 50_000_000].map(estimate);
    assert!(roomy.fits && roomy.slices == 1, "{roomy:?}");
    assert!(tight.fits && tight.slices > 4, "{tight:?}");
}

#[test]
fn the_other_order_holds_no_more_where_a_column_is_swept_as_two() {
    for (rows, cols) in [(8, 8), (10, 10)] {
        let cuts = candidates(&board(rows, cols, false), false).unwrap();
        let [usual, other] = [false, true].map(|other_order| {
            let tuning = Tuning::new(&Mode { other_order, ..Mode::default() });
            let halves = HalfSetup::all(for_slices(&cuts), rows, tuning, &Context::default());
            HalfSetup::most_counts(&halves.unwrap())
        });
        assert!(other < 1.3 * usual, "{rows} x {cols}: {other:e} against {usual:e}");
    }
}

#[test]
fn a_second_order_that_does_not_fit_costs_neither_the_count_nor_an_earlier_check() {
    let problem = board(5, 8, false);
    let tours = sparsely(&problem);
    let folder = tempfile::tempdir().unwrap();
    let mut context = saving(folder.path(), |_| false);
    let halves = |always_guard| {
        let tuning = Tuning { least_slices: 4, always_guard, ..eager() };
        Halves::new(&problem, Mode::default(), tuning, &context).unwrap()
    };
    let [unguarded, guarded] = [false, true].map(halves);
    unguarded.answer(&context).unwrap();
    context.memory = Some(1000);
    let (found, report) = guarded.answer(&context).unwrap();
    assert_eq!(found, tours);
    assert!(report.warnings.concat().contains("second order"), "{report:?}");
    let is_confirmed = |report: &Report| report.checks.iter().any(|check| check.contains("again"));
    assert!(!is_confirmed(&report), "{report:?}");
    for memory in [None, Some(1000)] {
        context.memory = memory;
        let (found, report) = guarded.answer(&context).unwrap();
        assert!(found == tours && is_confirmed(&report), "{report:?}");
    }
}

/// On this cut the leading digit cannot be 0, since its cell has only one move to the right.
fn lopsided(problem: &Problem) -> Cut {
    let is_lopsided = |cut: &Cut| {
        let half = &cut.halves[0];
        !half.degrees(half.names.iter().position(|&it| it == cut.middle[0]).unwrap()).contains(&0)
    };
    candidates(problem, false).unwrap().into_iter().find(is_lopsided).unwrap()
}

#[test]
fn no_slice_is_spent_on_degrees_that_no_tour_has() {
    for problem in [board(5, 6, true), board(7, 8, true), board(9, 10, true)] {
        let cut = lopsided(&problem);
        let numbers = middle_numbers(&cut);
        assert!(numbers.len() > 50 && numbers[0] >= cut.end() / 3, "{numbers:?}");
    }
}

/// docs/results.md names these, and says that the stored slices add up with no further count.
#[test]
fn some_shares_of_10x10_are_slices_of_our_count() {
    let cuts = candidates(&board(10, 10, false), false).unwrap();
    let numbers = middle_numbers(for_slices(&cuts));
    let [quarters, sixteenths] = [4, 16].map(|shares| round_quantiles(&numbers, shares));
    assert_eq!(quarters[..2], [177_147, 236_196]);
    assert_eq!([0, 13, 14].map(|point| sixteenths[point]), [59_049, 265_599, 275_562]);
    assert!((209_952..236_196).contains(&numbers[numbers.len() / 2]));
}

/// The values are stored for comparison. Checkpoints and shares depend on them.
#[test]
fn the_cuts_keep_their_hashes_and_their_order() {
    let hash = |problem: Problem| {
        let cuts = candidates(&problem, false).unwrap();
        cuts.iter().fold(0u128, |hash, cut| hash.rotate_left(1) ^ cut.digest())
    };
    assert_eq!(hash(board(8, 8, true)), 0x697b71c523c99ee432778ad9e2715746);
    assert_eq!(hash(board(9, 9, true)), 0x73df3c84c20d4afb2fd006f671ffb546);
    assert_eq!(hash(board(10, 10, false)), 0x1684738b829a06ed33765752d3dd84dc);
}

#[test]
fn the_slice_that_is_counted_twice_has_tours() {
    let slice = |numbers, sum: u8| Slice { cut: 0, numbers, sum: sum.into() };
    let slices = [slice(0..3, 0), slice(3..6, 7), slice(6..9, 5)];
    let starts = [1, 4, 8].map(|sample| to_confirm(&slices, sample).unwrap().numbers.start);
    assert_eq!(starts, [3, 3, 6]);
    assert_eq!(to_confirm(&slices[..1], 1).unwrap().numbers, 0..3);
}

#[test]
fn a_state_that_outgrows_its_forecast_costs_only_time() {
    let problem = board(6, 6, true);
    let mut context = Context::default().with_threads(1);
    let tuning = Tuning { least_slices: 2, group_bytes: 0.0, ..eager() };
    let halves = Halves::new(&problem, Mode::default(), tuning, &context).unwrap();
    let (tours, ample) = halves.answer(&context).unwrap();
    // The published count, for comparison.
    assert_eq!(tours, 3_318_960u32.into());
    let mut recovered = 0;
    for lack in [300_000, 600_000, 900_000] {
        context.memory = Some(ample.memory_bytes - lack);
        match halves.answer(&context) {
            Ok((found, report)) => {
                assert_eq!(found, tours);
                recovered += report.notes.iter().filter(|note| note.contains("outgrew")).count();
            }
            Err(error) => assert!(matches!(error, Error::OutOfMemory { .. }), "{error}"),
        }
    }
    assert!(recovered >= 1, "{recovered}");
}

#[test]
fn shares_add_up_and_do_not_depend_on_threads() {
    let problem = board(5, 7, true);
    let portion = |index, threads| {
        let context = Context::default().with_threads(threads);
        let share = Halves::share(&problem, Mode::default(), index, 5, &context).unwrap();
        share.portion(&context).unwrap().0
    };
    let portions: Vec<Portion> = (1..=5).map(|index| portion(index, 1)).collect();
    assert_eq!(portions[2], portion(3, 3));
    let sum = portions.iter().map(|portion| &portion.sum).sum();
    assert_eq!(Portion::count(sum, portions[0].shift).unwrap(), sparsely(&problem));
}

#[test]
fn a_checkpoint_loses_at_most_one_slice() {
    let problem = board(5, 8, false);
    let tours = sparsely(&problem);
    let folder = tempfile::tempdir().unwrap();
    let tuning = |least_slices| Tuning { least_slices, ..eager() };
    let stopped = by_halves(&problem, tuning(6), &saving(folder.path(), |now| now.pass == 3));
    assert!(matches!(stopped, Err(Error::Cancelled)));
    let (found, report) =
        by_halves(&problem, tuning(2), &saving(folder.path(), |_| false)).unwrap();
    assert_eq!(found, tours);
    assert_eq!(report.notes[0], "the checkpoint held 2 of the slices");
}

#[test]
fn each_fault_trips_its_guard() {
    let problem = board(5, 8, false);
    let faults = [
        (FlippedBit::Page, "between two stages"),
        (FlippedBit::Scratch, "do not add up"),
        (FlippedBit::Pairing, "counted twice"),
    ];
    for (fault, words) in faults {
        let tuning = Tuning { fault: Some(fault), always_guard: true, ..eager() };
        let outcome = by_halves(&problem, tuning, &Context::default());
        assert!(
            matches!(&outcome, Err(Error::CheckFailed(why)) if why.contains(words)),
            "{fault:?}: {outcome:?}"
        );
    }
    assert!(matches!(Portion::count(6u8.into(), 2), Err(Error::CheckFailed(_))));
}

/// Counts a board as 10 × 10 is counted: in slices, with every guard, and on disk where need be. The
/// `tours` are a stored count, for comparison.
fn assert_sliced(problem: &Problem, least_slices: usize, tours: u128) {
    let folder = on_disk();
    let mut context = Context::default();
    context.spill = Some(folder.path().into());
    let usual = Tuning::new(&Mode::default());
    let group_bytes = if problem.cells <= 64 { 0.0 } else { usual.group_bytes };
    let tuning = Tuning { least_slices, group_bytes, always_guard: true, ..usual };
    let (found, report) = by_halves(problem, tuning, &context).unwrap();
    assert_eq!(found, tours.into());
    assert!(2 * report.slices > least_slices, "{report:?}");
}

#[test]
#[ignore = "slow: a minute"]
fn slow_open_7x7_and_closed_8x8_in_many_slices() {
    assert_sliced(&board(7, 7, true), 12, 82_787_609_160);
    assert_sliced(&board(8, 8, false), 12, 13_267_364_410_532);
}

#[test]
#[ignore = "slow: minutes, and gigabytes"]
fn slow_wide_open_8x8_and_closed_9x10_in_many_slices() {
    assert_sliced(&board(8, 8, true), 12, 9_795_914_085_489_952);
    assert_sliced(&board(9, 10, false), 12, 19_381_952_998_732_022_416_892);
}

// Boards of ten rows have the middle of 10 × 10. Their counts are published for their transposes.
// Each takes all the memory that there is, so run them one at a time.

#[test]
#[ignore = "slow: 20 minutes, with 20 GB of memory"]
fn ten_rows_of_seven_columns() {
    assert_sliced(&board(10, 7, false), 4, 1_250_063_279_938_854);
}

#[test]
#[ignore = "slow: over an hour, with 20 GB of memory and 60 GB of disk"]
fn ten_rows_of_eight_columns() {
    assert_sliced(&board(10, 8, false), 4, 4_235_482_818_156_697_040);
}

#[test]
#[ignore = "slow: hours, with 20 GB of memory and 60 GB of disk"]
fn ten_rows_of_nine_columns() {
    assert_sliced(&board(10, 9, false), 4, 19_381_952_998_732_022_416_892);
}

#[test]
fn a_second_opinion_on_ten_rows_is_dealt_otherwise_at_about_the_cost_of_the_first() {
    let problem = board(10, 10, false);
    let [first, second] =
        [false, true].map(|other_order| candidates(&problem, other_order).unwrap());
    let first = for_slices(&first);
    let second = second.iter().find(|cut| cut.slices_well).unwrap();
    assert_ne!(second.digest(), first.digest());
    assert!(second.cost < 1.5 * first.cost, "{} against {}", second.cost, first.cost);
}
