//! What is refused, what is tried, and what is within reach.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use std::sync::{Arc, Mutex};
use tourcount::{
    Board, Cell, Error, Family, Graph, Method, Options, Question, Subject, Symmetry, advise, count,
    estimate, estimate_table,
};

fn board(text: &str, piece: &str) -> Board {
    text.parse::<Board>().unwrap().with_piece(piece.parse().unwrap())
}

#[test]
fn a_doubtful_sweep_is_tried_up_to_thirty_times_the_budget() {
    let kings = board("9x9", "king");
    let closed = Question::closed();
    let options = Options::default().method(Method::Sparse).threads(1);
    // With so little memory nothing is rehearsed, and so the forecast stays the same.
    let needed = estimate(&kings, &closed, &options.clone().memory(1)).unwrap().memory_bytes;
    for (times, tried) in [(29, true), (31, false)] {
        let refusal = count(&kings, &closed, &options.clone().memory(needed / times)).unwrap_err();
        assert!(matches!(refusal, Error::OutOfMemory { .. }));
        assert_eq!(refusal.to_string().contains("stopped after"), tried, "{refusal}");
    }
}

#[test]
fn a_list_of_moves_beyond_the_budget_is_not_made() {
    let options = Options::default().memory(6_500_000).method(Method::Dense);
    let subjects: [Subject; 2] =
        [Graph::hypercube(15).unwrap().into(), board("3x90000", "knight").into()];
    for subject in subjects {
        let refusal = count(subject, &Question::closed(), &options).unwrap_err().to_string();
        assert!(refusal.starts_with("listing the moves"), "{refusal}");
    }
}

#[test]
fn a_long_board_is_judged_by_its_sections() {
    // There is no room to list its moves, so nothing else could give a time.
    let options = Options::default().memory(300_000_000);
    let cost = estimate(board("7x500000", "knight"), &Question::closed(), &options).unwrap();
    assert!(cost.seconds > 3e7, "{cost:?}");
}

#[test]
fn threads_beyond_the_cores_are_supposed_but_not_started() {
    let cores = std::thread::available_parallelism().unwrap().get();
    assert!(Options::default().threads(1024).thread_count() <= 4.max(2 * cores));
    let seconds = |threads| {
        let options = Options::default().method(Method::Dense).threads(threads).memory(u64::MAX);
        estimate(board("7x8", "knight"), &Question::closed(), &options).unwrap().seconds
    };
    assert!(seconds(1024) < seconds(512));
}

/// A cubic tree of this depth, with a ring through its leaves, has three tours.
#[test]
fn a_halin_graph_is_swept_along_its_separators() {
    let depth = 8;
    let mut edges = vec![(0, 1), (0, 2), (0, 3)];
    let mut leaves = vec![1, 2, 3];
    for _ in 1..depth {
        let mut child = |parent| {
            edges.push((parent, edges.len() + 1));
            edges.len()
        };
        leaves = leaves.into_iter().flat_map(|leaf| [child(leaf), child(leaf)]).collect();
    }
    let mut names = Vec::from_iter(0..=edges.len());
    names.shuffle(&mut rand_chacha::ChaCha8Rng::seed_from_u64(1));
    edges.extend(leaves.iter().copied().zip(leaves.iter().copied().cycle().skip(1)));
    let halin = Graph::new(names.len(), edges.iter().map(|&(u, v)| (names[u], names[v]))).unwrap();
    let options = Options::default().method(Method::Sparse).memory(50_000_000);
    assert_eq!(count(halin, &Question::closed(), &options).unwrap().value, 3u8.into());
}

#[test]
fn progress_is_whole_only_at_the_last_column() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = seen.clone();
    let options = Options::default().on_progress(move |now| log.lock().unwrap().push(now.clone()));
    let corner = Question::open().start(Cell::new(0, 0));
    count(board("9x9", "wazir"), &corner, &options.method(Method::Sparse)).unwrap();
    let seen = seen.lock().unwrap();
    assert!(
        seen.len() > 2 && seen.iter().all(|now| now.fraction < 1.0 || now.column == now.columns)
    );
}

#[test]
fn a_time_limit_stops_a_count() {
    let options = Options::default().timeout(std::time::Duration::ZERO);
    let stopped = count(board("6x6", "knight"), &Question::closed(), &options);
    assert!(matches!(stopped, Err(Error::Limit(why)) if why.contains("`timeout`")));
}

#[test]
fn a_start_does_not_make_a_symmetric_tour_directed() {
    let question = Question::open().start(Cell::new(0, 0)).symmetry(Symmetry::HalfTurn);
    let counts = [question.clone(), question.directed()].map(|question| {
        count(board("5x5", "knight"), &question, &Options::default()).unwrap().to_string()
    });
    assert_eq!(counts, ["16", "0"]);
}

#[test]
fn one_vertex_is_singular_and_the_shares_that_said_otherwise_still_combine() {
    let written = r#"{"format":"tourcount share","format_version":1,"version":"0.1.0","title":"undirected open tours on a graph of 1 vertices","first":null,"share":1,"shares":2,"bounds":["1"],"residues":{"2147483647":[1]},"hash":"49b0b49c28afa511c5837844a3ea9c62"}"#;
    let point = Subject::from(Graph::complete(1).unwrap());
    let open = Question::open();
    assert_eq!(point.to_string(), "a graph of 1 vertex");
    let old = tourcount::format::share::parse("old", written).unwrap();
    let (new, _) = tourcount::share(&point, &open, (2, 2), &Options::default()).unwrap();
    assert_eq!(tourcount::combine(&[old, new]).unwrap().counts, [1u8.into()]);
}

#[test]
fn the_least_memory_that_is_advised_is_enough_to_count() {
    let tours = board("6x20", "knight");
    let closed = &Question::closed();
    let expected = count(&tours, closed, &Options::default()).unwrap().value;
    let cost = |options: &Options| estimate(&tours, closed, options);
    for method in [Method::Auto, Method::Dense] {
        let options = Options::default().method(method).threads(2).memory(1_000_000);
        let least = advise(&options, &cost).unwrap().remedies[0].memory_bytes;
        assert!(!cost(&options.clone().memory(least / 10 * 8)).unwrap().fits);
        assert_eq!(count(&tours, closed, &options.memory(least)).unwrap().value, expected);
    }
}

#[test]
fn a_spilled_sweep_fits_only_a_disk_that_holds_it() {
    let cost = |options: &Options| estimate(board("8x20", "knight"), &Question::closed(), options);
    let options = Options::default().method(Method::Dense).threads(2).memory(500_000_000);
    let remedies = advise(&options, &cost).unwrap().remedies;
    let [in_memory, spilled] = &remedies[..] else { panic!("{remedies:?}") };
    assert!(in_memory.memory_bytes > spilled.memory_bytes && in_memory.disk_bytes == 0);
    assert!(cost(&options.clone().disk(spilled.disk_bytes)).unwrap().fits);
    assert!(!cost(&options.clone().disk(spilled.disk_bytes / 100)).unwrap().fits);
    // The state of these has petabytes, and the folder is on no such disk.
    let wide = Options::default().method(Method::Dense).spill("no/such/folder");
    let wide = wide.memory(2_000_000_000_000);
    assert!(!estimate(board("11x40", "knight"), &Question::closed(), &wide).unwrap().fits);
}

#[test]
#[ignore = "slow: the halves of ten rows take seconds to plan"]
fn slow_auto_fits_wherever_the_halves_do() {
    let options = Options::default().threads(64).memory(512_000_000_000);
    let [auto, halves] = [options.clone(), options.method(Method::Halves)]
        .map(|options| estimate(board("10x12", "knight"), &Question::closed(), &options).unwrap());
    assert!(auto.fits && halves.fits);
    assert_eq!((auto.method, auto.seconds), (Method::Halves, halves.seconds));
}

#[test]
fn many_threads_are_not_supposed_to_scale_perfectly() {
    for method in [Method::Dense, Method::Sparse, Method::Backtrack] {
        let [one, many] = [1, 64].map(|threads| {
            let options = Options::default().method(method).threads(threads);
            estimate(board("7x12", "knight"), &Question::closed(), &options).unwrap().seconds
        });
        assert!((4.0..40.0).contains(&(one / many)), "{method}: {one} s and {many} s");
    }
}

#[test]
fn a_rehearsal_foresees_a_sweep_whose_shards_swell() {
    // Its stages leave few patterns alone. Undivided, its shards took two and a half times as much.
    let grid = board("8x8", "wazir");
    let paths = Question::paths_of_length(40);
    let options = Options::default().method(Method::Sparse).threads(1);
    let forecast = estimate(&grid, &paths, &options).unwrap().memory_bytes;
    let swept = count(&grid, &paths, &options).unwrap();
    let peak = swept.report.memory_bytes;
    assert!((0.6..1.6).contains(&(forecast as f64 / peak as f64)), "{forecast} for {peak}");
    assert!(peak < 3_000_000, "{peak}");
    assert_eq!(swept.value, count(&grid, &paths, &options.method(Method::Matrix)).unwrap().value);
}

#[test]
fn a_sierpinski_graph_is_easy_in_any_labelling() {
    // The small triangle at (x, y) is there if x and y have no bit in common.
    const SIDE: usize = 64;
    let corners = (0..SIDE * SIDE).map(|at| (at / SIDE, at % SIDE)).filter(|(x, y)| x & y == 0);
    let triangles = Vec::from_iter(corners.map(|(x, y)| [(x, y), (x + 1, y), (x, y + 1)]));
    let mut points = triangles.concat();
    points.sort_unstable();
    points.dedup();
    for seed in 0..3 {
        points.shuffle(&mut rand_chacha::ChaCha8Rng::seed_from_u64(seed));
        let label = |point| points.iter().position(|&other| other == point).unwrap();
        let sides = triangles.iter().map(|it| it.map(label));
        let edges = sides.flat_map(|[a, b, c]| [(a, b), (b, c), (a, c)]);
        let graph = Graph::new(points.len(), edges).unwrap();
        let options = Options::default().method(Method::Sparse);
        let states = estimate(graph, &Question::closed(), &options).unwrap().states;
        assert!(states < 1e5, "{states}");
    }
}

#[test]
fn a_table_of_zeros_is_not_forecast_to_be_free() {
    let options = Options::default().method(Method::Recurrence);
    let family = Family::strip(4);
    let closed = Question::closed();
    let cost = estimate_table(&family, 1..=1_000_000_000, &closed, &options).unwrap();
    assert!(cost.seconds > 10.0, "{cost:?}");
}
