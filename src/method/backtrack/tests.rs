use super::cycles::CycleSearch;
use super::explore::{Found, explore};
use super::tree::Cursor;
use crate::base::Context;
use crate::count::lower;
use crate::problem::Problem;
use crate::{Board, Cell, Method, Options, Question, Wrap, count, estimate};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::sync::{Arc, Mutex};

fn search(search: &CycleSearch, lots: usize, threads: usize) -> Found {
    let cursors = &mut vec![Cursor::new(search.tree()); threads];
    explore(cursors, lots, &Context::default().with_threads(threads), &|_| ()).unwrap()
}

/// Paths or cycles on a small board, with or without given ends and moves.
fn arbitrary(random: &mut ChaCha8Rng) -> Option<Problem> {
    let rows = random.random_range(2..6);
    let cols = if random.random() { rows } else { random.random_range(2..6) };
    let piece = ["knight", "wazir", "1,1", "0,1+2,2"].choose(random)?.parse().ok()?;
    let wrap = *[Wrap::None, Wrap::None, Wrap::Rows, Wrap::Both, Wrap::Mobius].choose(random)?;
    let board = Board::new(rows, cols).ok()?.with_piece(piece).with_wrap(wrap);
    let most = random.random_range(1..8);
    let least = if random.random() { most } else { random.random_range(1..=most) };
    let [a, b] =
        [(); 2].map(|()| Cell::new(random.random_range(0..rows), random.random_range(0..cols)));
    let paths = Question::paths_of_lengths(least..=most);
    let question = match random.random_range(0..5) {
        0 => Question::cycles_of_lengths(least..=most),
        1 => paths.start(a),
        2 => paths.start(a).end(b),
        _ => paths,
    };
    let mut problem = lower::problem(&board.into(), &question).ok()?.problem;
    if random.random_bool(0.2) && !problem.edges.is_empty() {
        let edge = random.random_range(0..problem.edges.len());
        problem.edges[edge].forced = true;
    }
    Some(problem)
}

#[test]
fn symmetries_tails_and_lots_change_no_count() {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    let mut quicker = 0;
    for _ in 0..400 {
        let Some(problem) = arbitrary(random) else { continue };
        let plain = search(&CycleSearch::plain(&problem), 1, 1);
        let lots = random.random_range(1..200);
        let quick = search(&CycleSearch::new(&problem), lots, random.random_range(1..3));
        assert_eq!(quick.count, plain.count, "{problem:?}");
        quicker += usize::from(plain.count > 0 && 4 * quick.nodes < plain.nodes);
    }
    assert!(quicker > 50, "{quicker}");
}

#[test]
fn a_path_to_a_given_end_never_strays() {
    // The shortest paths across a square are the C(18, 9) orders of the steps down and across.
    let board = Board::new(10, 10).unwrap().with_piece("wazir".parse().unwrap());
    let across = Question::paths_of_length(19).start(Cell::new(0, 0)).end(Cell::new(9, 9));
    let paths = count(board, &across, &Options::default().method(Method::Backtrack)).unwrap();
    assert_eq!(paths.value, 48620u32.into());
    assert!(paths.report.additions < 48620);
}

#[test]
fn the_share_that_is_reported_grows_evenly() {
    let shares = Arc::new(Mutex::new(Vec::new()));
    let seen = shares.clone();
    let options = Options::default().method(Method::Backtrack).threads(2);
    let options = options.on_progress(move |now| seen.lock().unwrap().push(now.fraction));
    count(Board::new(6, 6).unwrap(), &Question::closed(), &options).unwrap();
    let shares = shares.lock().unwrap();
    assert!(shares.len() > 10 && shares[shares.len() - 1] > 0.99, "{shares:?}");
    assert!(shares.windows(2).all(|pair| (0.0..0.1).contains(&(pair[1] - pair[0]))));
}

#[test]
fn the_forecast_finds_the_one_class_of_a_torus() {
    let seconds = |wrap| {
        let board = Board::new(40, 40).unwrap().with_piece("wazir".parse().unwrap());
        let options = Options::default().method(Method::Backtrack).threads(1);
        estimate(board.with_wrap(wrap), &Question::paths_of_length(18), &options).unwrap().seconds
    };
    // The flat square has 210 classes of cells, and fewer paths from those near its edge.
    let classes = seconds(Wrap::None) / seconds(Wrap::Both);
    assert!((80.0..300.0).contains(&classes), "{classes}");
}
