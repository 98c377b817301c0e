//! Readouts from two halves of a strip, against those of its whole sweep.

use super::long_runs::saving;
use super::*;
use crate::method::dense::arrangement::Pass;
use crate::method::dense::stage::sweep::Sweep;

/// A strip whose columns all have the same edges, each as two rows and the columns between them.
fn periodic(rows: usize, cols: usize, moves: &[(usize, usize, usize)], open: bool) -> Problem {
    let mut problem = strip(rows, cols, open);
    let cells = rows * cols;
    problem.edges.retain(|edge| edge.v == cells);
    for start in 0..cols {
        for &(from, to, span) in moves {
            let [u, v] = [start * rows + from, (start + span) * rows + to];
            problem.edges.extend((v < cells && u != v).then(|| Edge::new(u, v)));
        }
    }
    problem
}

/// One board of the knight's strip.
fn board(rows: usize, cols: usize, open: bool) -> Problem {
    Problem { readouts: vec![rows * cols], ..strip(rows, cols, open) }
}

/// A tuning that stops as early as it can.
fn hasty(tuning: Tuning) -> Tuning {
    Tuning { meeting_price: 0.0, ..tuning }
}

fn was_paired(report: &Report) -> bool {
    report.checks.iter().any(|check| check.contains("pairing"))
}

fn by_whole_sweep(problem: &Problem, tuning: Tuning) -> Vec<BigUint> {
    let tuning = Tuning { meeting_price: f64::INFINITY, ..tuning };
    let (counts, report) = counted(&prepared(problem, None, tuning), &Context::default()).unwrap();
    assert!(!was_paired(&report));
    counts
}

/// Compares every readout, and says whether the sweep stopped early and found tours.
fn check(problem: &Problem, scheme: Scheme, tuning: Tuning, context: &Context) -> bool {
    let modulus = if let Scheme::Modulus(modulus) = scheme { Some(modulus) } else { None };
    let mut short = prepared(problem, modulus, tuning);
    short.arrangements.retain(|it| it.scheme == scheme);
    let (counts, report) = counted(&short, context).unwrap();
    let exact = by_whole_sweep(problem, tuning);
    let expected = Vec::from_iter(exact.iter().map(|it| short.setup.mode.reduce(it.clone())));
    assert_eq!(counts, expected, "{scheme:?}: {tuning:?}");
    was_paired(&report) && exact.last().is_some_and(|count| count.bits() > 0)
}

const SCHEMES: [Scheme; 9] = [
    Scheme::Limbs,
    Scheme::Modulus(1_000_000_007),
    Scheme::Modulus(1 << 32),
    Scheme::Limbs,
    Scheme::Modulus(1 << 64),
    Scheme::Modulus(u64::MAX as u128),
    Scheme::Residues { bits: 31 },
    Scheme::Modulus(1_000_000_000_000),
    Scheme::Limbs,
];

#[test]
fn a_knights_table_or_board_is_the_same_from_half_the_sweep() {
    let mut random = ChaCha8Rng::seed_from_u64(7);
    let strips = [(3, 70, true), (4, 40, true), (3, 70, false), (5, 24, false)];
    for round in 0..36 {
        let (rows, cols, open) = strips[round % strips.len()];
        let cols = cols + usize::from(open && random.random());
        let mut problem = strip(rows, cols, open);
        let chance = *[1.0, 0.3, 0.0].choose(&mut random).unwrap();
        problem.readouts.retain(|&cells| cells == cols * rows || random.random_bool(chance));
        let meeting_price = *[0.0, 0.01].choose(&mut random).unwrap();
        let tuning = Tuning { meeting_price, ..any_tuning(&mut random) };
        let scheme = SCHEMES[round % SCHEMES.len()];
        assert!(check(&problem, scheme, tuning, &Context::default()), "round {round}: {tuning:?}");
    }
}

#[test]
fn the_mirror_is_unfolded_in_the_long_blocks_of_width_6() {
    let tuning = hasty(Tuning { least_growth: 1 << 30, ..eager() });
    for problem in [strip(6, 15, false), board(6, 16, false), board(5, 12, true)] {
        assert!(check(&problem, Scheme::Limbs, tuning, &Context::default().with_threads(3)));
    }
}

#[test]
fn a_random_strip_takes_the_shortcut_only_if_it_reads_the_same_backwards() {
    let mut random = ChaCha8Rng::seed_from_u64(8);
    let mut taken = [0; 2];
    for round in 0..120 {
        let (rows, reach) = *[(2, 3), (3, 2), (4, 1), (2, 2)].choose(&mut random).unwrap();
        let mut moves = Vec::from_iter((0..rows).map(|row| (row, row, reach)));
        for _ in 0..rows + 1 {
            let [from, to] = [0; 2].map(|_| random.random_range(0..rows));
            let span = random.random_range(0..=reach);
            moves.push((from, to, span));
            moves.extend((round % 3 > 0).then_some((to, from, span)));
        }
        let times = |it| moves.iter().filter(|&&other| other == it).count();
        let is_reversible = (moves.iter()).all(|&(from, to, span)| {
            span == 0 || times((from, to, span)) == times((to, from, span))
        });
        let cols = random.random_range(20..30);
        let mut problem = periodic(rows, cols, &moves, round % 2 == 0);
        if random.random() {
            problem.readouts = vec![problem.cells];
        }
        let tuning = hasty(any_tuning(&mut random));
        let scheme = *SCHEMES.choose(&mut random).unwrap();
        let is_short = check(&problem, scheme, tuning, &Context::default().with_threads(1));
        taken[usize::from(is_reversible)] += usize::from(is_short);
    }
    assert!(taken[0] == 0 && taken[1] > 40, "{taken:?}");
}

#[test]
fn one_missing_or_forced_edge_rules_the_shortcut_out() {
    let mut missing = strip(3, 90, true);
    let mut forced = strip(3, 90, true);
    missing.edges.retain(|edge| (edge.u, edge.v) != (264, 270));
    forced.edges[0].forced = true;
    for problem in [missing, forced] {
        assert!(!check(&problem, Scheme::Limbs, hasty(eager()), &Context::default()));
    }
}

#[test]
fn without_room_for_the_completions_the_sweep_goes_to_the_end() {
    let problem = strip(4, 40, true);
    let mut context = Context::default().with_threads(1);
    let short = prepared(&problem, None, hasty(eager()));
    let (expected, roomy) = counted(&short, &context).unwrap();
    context.memory = Some(roomy.memory_bytes - 10_000);
    let (counts, tight) = counted(&short, &context).unwrap();
    assert!(counts == expected && was_paired(&roomy) && !was_paired(&tight));
}

#[test]
fn a_long_board_is_paired_by_default_and_swept_whole_for_a_second_opinion() {
    let problem = board(8, 32, false);
    let best = |other_order, memory| {
        let mode = Mode { other_order, ..Mode::default() };
        let mut context = Context::default().with_threads(2);
        context.memory = Some(memory);
        let whole = WholeSweep::new(&problem, mode.clone(), Tuning::new(&mode), &context).unwrap();
        let best = &whole.arrangements[0];
        (best.scheme, best.shortcut.as_ref().map(|shortcut| shortcut.columns))
    };
    assert_eq!(best(false, 20_000_000_000), (Scheme::Limbs, Some(15)));
    assert_eq!(best(true, 20_000_000_000), (Scheme::Limbs, None));
    assert_eq!(best(true, 6_000_000_000), (Scheme::Limbs, Some(15)));
}

#[test]
fn a_short_table_is_swept_whole() {
    let problem = strip(8, 10, false);
    let mode = Mode::default();
    let mut context = Context::default().with_threads(2);
    context.memory = Some(20_000_000_000);
    let whole = WholeSweep::new(&problem, mode.clone(), Tuning::new(&mode), &context).unwrap();
    assert!(whole.arrangements[0].shortcut.is_none());
}

#[test]
fn a_checkpoint_keeps_the_middle_of_a_board_for_a_longer_one() {
    let folder = tempfile::tempdir().unwrap();
    // Counts a board, or a table, and stops once it has swept so many columns.
    let count = |problem: &Problem, stop: usize| {
        let context = saving(folder.path(), move |now| now.column >= stop);
        let whole = WholeSweep::new(problem, Mode::default(), hasty(eager()), &context).unwrap();
        let (counts, report) = counted(&whole, &context)?;
        assert_eq!(counts, by_whole_sweep(problem, eager()));
        Ok((was_paired(&report), report.notes.concat()))
    };
    let resumed = |column| format!("pass 1 resumed from the checkpoint, after column {column}");
    assert!(matches!(count(&board(4, 40, true), 19), Err(Error::Cancelled)));
    assert_eq!(count(&board(4, 40, true), usize::MAX).unwrap(), (true, resumed(19)));
    assert_eq!(count(&board(4, 40, true), usize::MAX).unwrap(), (false, String::new()));
    assert_eq!(count(&board(4, 44, true), usize::MAX).unwrap(), (true, resumed(19)));
    // An odd board would need completions, so it is swept whole, and leaves a state past the middle.
    assert_eq!(count(&board(4, 45, true), usize::MAX).unwrap(), (false, resumed(21)));
    assert_eq!(count(&board(4, 46, true), usize::MAX).unwrap(), (false, resumed(38)));
}

#[test]
fn a_bit_that_flips_in_the_last_state_trips_the_checksum() {
    fn flip(_: Pass, sweep: &mut Sweep) {
        let boundary = sweep.position.boundary;
        if sweep.columns() == 11 {
            sweep.store.open(boundary, &sweep.pool).unwrap();
            let mut jobs = sweep.store.take(&sweep.pool).unwrap().unwrap();
            sweep.pool.write::<u64>(jobs.blocks_mut().next().unwrap(), 0)[0] ^= 1;
            sweep.store.put(jobs, &sweep.pool).unwrap();
        }
    }
    // The first meets its own image, and the second the completions by the state before it.
    for problem in [board(4, 24, true), board(4, 23, true)] {
        let context = Context::default();
        let whole = prepared(&problem, None, hasty(eager()));
        assert_eq!(whole.arrangements[0].shortcut.as_ref().map(|it| it.columns), Some(11));
        let mut each = |_, _| Ok(ControlFlow::Continue(()));
        let mut passes = Passes::new(&whole.setup, &context, None, &mut each);
        passes.fault = flip;
        assert_check_fails(passes.run(&whole.arrangements), "between two stages");
    }
}
