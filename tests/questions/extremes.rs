//! Turns, angles and crossings, and the best tours, against listing every tour and inspecting it.

use crate::common::{answer, run, run_with};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::{BTreeMap, BTreeSet};
use tourcount::tour::{Inspection, Tour, Tours};
use tourcount::{
    BigUint, Board, Cell, Extreme, Family, Options, Question, Statistic, Symmetry, Weights,
    distribution, distribution_table,
};

type Counts = BTreeMap<i64, BigUint>;

const EXTREMES: [Extreme; 2] = [Extreme::Least, Extreme::Most];

/// The value of a statistic, from what `inspect` tells.
fn value(statistic: &Statistic, facts: &Inspection) -> i64 {
    let angles = |wanted: &dyn Fn(u32) -> bool| {
        let angles = facts.angles.as_ref().unwrap().iter();
        angles.filter(|&(&angle, _)| wanted(angle)).map(|(_, cells)| cells).sum()
    };
    let value = match statistic {
        Statistic::Turns => facts.turns.unwrap(),
        Statistic::Crossings => facts.crossings.unwrap(),
        Statistic::Acute => angles(&|angle| angle < 90),
        Statistic::Obtuse => angles(&|angle| angle > 90),
        Statistic::Angle(wanted) => angles(&|angle| wanted.contains(&angle)),
        other => panic!("{other} is not inspected"),
    };
    value as i64
}

fn listed(tours: &Tours) -> Vec<Tour> {
    tours.list(&Options::default()).unwrap().map_or(Vec::new(), |all| all.into_vec().unwrap())
}

/// What tells tours apart, however they are written.
fn moves(tour: &Tour, directed: bool) -> BTreeSet<[Cell; 2]> {
    let cells = tour.cells().unwrap();
    let next = cells.iter().skip(1).chain(cells.first().filter(|_| tour.is_closed()));
    let moves = cells.iter().zip(next);
    moves.map(|(&a, &b)| if directed { [a, b] } else { [a.min(b), a.max(b)] }).collect()
}

/// Compares the distribution, both its ends and their tours. Gives the number of values.
fn compare(board: &Board, question: &Question, directed: bool, statistic: &Statistic) -> usize {
    let options = &Options::default().threads(1);
    let asked = format!("{question} on {board} by {statistic}");
    let tours = Tours::new(board, question).unwrap();
    let mut by_value = BTreeMap::<i64, Vec<_>>::new();
    for tour in listed(&tours) {
        let value = value(statistic, &tour.inspect().unwrap());
        by_value.entry(value).or_default().push(moves(&tour, directed));
    }
    let expected =
        Counts::from_iter(by_value.iter().map(|(&value, all)| (value, all.len().into())));
    assert_eq!(
        distribution(board, question, statistic, options).unwrap().counts,
        expected,
        "{asked}"
    );
    for (extreme, end) in EXTREMES.into_iter().zip([by_value.iter().next(), by_value.iter().last()])
    {
        let only = distribution(board, question, &statistic.clone().only(extreme), options);
        let expected = Counts::from_iter(end.map(|(&value, all)| (value, all.len().into())));
        assert_eq!(only.unwrap().counts, expected, "{extreme} of {asked}");

        let best = tours.clone().best(statistic.clone(), extreme).unwrap();
        let mut found = Vec::from_iter(listed(&best).iter().map(|tour| moves(tour, directed)));
        let mut expected = end.map_or(Vec::new(), |(_, all)| all.clone());
        found.sort();
        expected.sort();
        assert_eq!(found, expected, "{extreme} of {asked}");
        let first = best.find(options).unwrap().ok();
        assert_eq!(first.and_then(|tour| tour.value()), end.map(|(&value, _)| value), "{asked}");
    }
    by_value.len()
}

fn board(size: &str, piece: &str) -> Board {
    size.parse::<Board>().unwrap().with_piece(piece.parse().unwrap())
}

/// Those of its rectangle: column by column, as the vertices of its graph are.
fn cells_of(board: &Board) -> Vec<Cell> {
    let all =
        (0..board.cols()).flat_map(|col| (0..board.rows()).map(move |row| Cell::new(row, col)));
    all.collect()
}

#[test]
fn statistics_of_pairs_agree_with_inspecting_every_tour() {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    let shapes = [
        ("3x7", "knight", vec![37, 53]),
        ("5x4", "knight", vec![90, 127, 143]),
        ("3x3", "king", vec![45]),
        ("2x5", "king", vec![135, 180]),
        ("4x4", "wazir", vec![90]),
        ("3x3", "wazir+knight", vec![27, 63]),
        ("2x3", "queen", vec![0, 45]),
        ("4x3", "0,1+1,3", vec![18, 72]),
    ];
    let mut spread = 0;
    for (size, piece, angles) in shapes.iter().cycle().take(96) {
        let mut board = board(size, piece);
        let [hole, start, end] = cells_of(&board).choose_multiple_array(random).unwrap();
        if random.random_bool(0.2) {
            board = board.with_holes([hole]).unwrap();
        }
        let questions = [
            (Question::closed(), false),
            (Question::closed().directed(), true),
            (Question::open(), false),
            (Question::open().directed(), true),
            (Question::open().start(start), true),
            (Question::open().distinct(), false),
            (Question::closed().distinct(), false),
            (Question::open().symmetry(Symmetry::Any), false),
            (Question::paths_of_length(5), false),
            (Question::paths().start(start).end(end), true),
        ];
        let (question, directed) = questions.choose(random).unwrap();
        let statistics = [
            Statistic::Turns,
            Statistic::Crossings,
            Statistic::Acute,
            Statistic::Obtuse,
            Statistic::Angle(angles.clone()),
        ];
        spread += usize::from(
            compare(&board, question, *directed, statistics.choose(random).unwrap()) > 1,
        );
    }
    assert!(spread > 30, "{spread}");
}

#[test]
fn the_best_symmetric_tours_agree_with_inspecting_them_all() {
    let mut spread = 0;
    for board in [board("2x2", "king"), board("3x3", "king"), board("4x4", "wazir")] {
        let symmetries =
            Symmetry::ALL.iter().map(|&symmetry| Question::closed().symmetry(symmetry));
        let open = Symmetry::ALL.iter().map(|&symmetry| Question::open().symmetry(symmetry));
        for question in symmetries.chain(open).filter(|it| it.check(&(&board).into()).is_ok()) {
            for statistic in [Statistic::Turns, Statistic::Crossings] {
                spread += usize::from(compare(&board, &question, false, &statistic) > 1);
                compare(&board, &question.clone().distinct(), false, &statistic);
                compare(&board, &question.clone().directed(), true, &statistic);
            }
        }
    }
    assert!(spread > 10, "{spread}");
}

#[test]
fn a_bound_is_used_on_a_chessboard_of_six() {
    let board = &board("6x6", "knight");
    assert_eq!(compare(board, &Question::closed(), false, &Statistic::Turns), 5);
    assert_eq!(compare(board, &Question::closed().distinct(), false, &Statistic::Crossings), 15);
}

#[test]
fn a_table_of_best_values_is_those_of_its_boards() {
    let options = &Options::default();
    let families = [
        (Family::strip(3), Question::open()),
        (Family::strip(3).with_piece("king".parse().unwrap()), Question::cycles()),
        (Family::strip(4).with_piece("wazir".parse().unwrap()), Question::covers()),
    ];
    for (family, question) in &families {
        for statistic in [Statistic::Turns, Statistic::Crossings, Statistic::Steep] {
            let mut expected = Vec::new();
            distribution_table(family, 1..=9, question, &statistic, options, |n, counts| {
                assert_eq!(
                    counts,
                    distribution(family.board(n)?, question, &statistic, options)?.counts
                );
                expected.push(Counts::from_iter(counts.into_iter().next_back()));
                Ok(())
            })
            .unwrap();
            let mut found = Vec::new();
            let most = statistic.only(Extreme::Most);
            distribution_table(family, 1..=9, question, &most, options, |_, counts| {
                found.push(counts);
                Ok(())
            })
            .unwrap();
            assert_eq!(found, expected, "{question} by {most}");
        }
    }
}

#[test]
fn the_best_of_any_statistic_is_an_end_of_its_distribution() {
    for asked in [
        "5x6 --covers --by cycles",
        "4x4 --piece king --covers --directed --by steep",
        "5x5 --path-length all --by length",
        "5x5 --cycle-length all --by length",
        "6x6 --by steep",
        "5x8 --by steep --distinct",
        "4x5 --wrap both --piece wazir --by steep",
        "4x4 --path-length all --by length",
        "--graph petersen --path-length all --by length",
    ] {
        let all = answer(&format!("count {asked}"));
        let ends = [all.lines().next().unwrap(), all.lines().last().unwrap()];
        for (extreme, line) in EXTREMES.into_iter().zip(ends) {
            let only = answer(&format!("count {asked} --{extreme} --method sparse --double-check"));
            assert_eq!(only.trim(), line, "{asked}");
        }
    }
}

#[test]
fn the_cheapest_tour_is_found_among_large_weights() {
    let random = &mut ChaCha8Rng::seed_from_u64(2);
    let board = board("6x6", "knight");
    let graph = board.graph().unwrap();
    let cells = cells_of(&board);
    let mut weights = Weights::default();
    for (u, v) in graph.edges() {
        weights
            .add(cells[u], cells[v], random.random_range(-Weights::MOST..=Weights::MOST))
            .unwrap();
    }
    let statistic = Statistic::Weight(weights);
    let options = &Options::default();
    let all = distribution(&board, &Question::closed(), &statistic, options).unwrap().counts;
    let cheapest = Tours::new(&board, &Question::closed()).unwrap().best(statistic, Extreme::Least);
    let tour = cheapest.unwrap().find(options).unwrap().unwrap();
    assert_eq!(tour.value(), all.into_keys().next());
}

#[test]
fn the_best_tours_are_drawn_uniformly() {
    let tours = Tours::new(board("6x6", "knight"), &Question::closed()).unwrap();
    let best = tours.best(Statistic::Turns, Extreme::Least).unwrap();
    let drawn = best.sample(9000, 3, &Options::default()).unwrap().unwrap().into_vec().unwrap();
    let mut times = BTreeMap::new();
    for tour in &drawn {
        *times.entry(moves(tour, false)).or_insert(0) += 1;
    }
    // Each of the 18 is expected 500 times, with a standard deviation of 22.
    assert_eq!(times.len(), 18);
    assert!(times.values().all(|times| (410..590).contains(times)), "{:?}", times.values());
}

#[test]
fn the_commands_give_the_best_or_say_why_not() {
    assert_eq!(answer("count 8x8 --by turns --least").trim(), "45 112");
    assert_eq!(answer("count 8x8 --by turns --least --mod 7").trim(), "45 0");
    assert_eq!(answer("list 8x8 --by obtuse --least --distinct").lines().count(), 1);
    assert_eq!(answer("count 6x6 --path-length all --by length --most").trim(), "36 3318960");
    for (board, cells) in [("30x30", 900), ("4x4", 15)] {
        let longest =
            answer(&format!("find {board} --path-length all --by length --most --format moves"));
        assert_eq!(longest.split_whitespace().count(), cells);
    }
    // Billions of tours are best, and one of them is enough.
    let never_straight = answer("find 8x8 --by angle=180 --least");
    assert!(!run_with(&["inspect", "-"], never_straight.as_bytes()).stdout.contains("180°"));
    let picture = answer("find 6x6 --by angle=90 --most --format svg");
    let most = answer("count 6x6 --by angle=90 --most");
    assert_eq!(picture.matches("F5C518").count().to_string(), most.split(' ').next().unwrap());
    let arcs = b"a b 1\nb c 1\nc a 1\nb a 5\nc b 5\na c 5\n";
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("arcs.txt");
    std::fs::write(&file, arcs).unwrap();
    let file = file.to_str().unwrap();
    let dearest =
        run_with(&["find", "--graph", file, "--digraph", "--weights", file, "--most"], b"");
    assert_eq!(dearest.stdout.trim(), "a c b");
    for (line, status, words) in [
        ("count 6x6 --least", 2, "--least needs --by"),
        ("count 6x6 --by turns --least --most", 2, "does not go with"),
        ("count 6x6 --by angle=45", 2, "they are 37, 53, 90, 127, 143, 180"),
        ("count 6x6 --by bends", 2, "is no statistic"),
        ("count 6x6 --by turns --wrap both", 2, "two routes"),
        ("count 6x6 --by turns --method dense", 2, "no turns, angles or crossings"),
        ("count --graph petersen --by crossings", 2, "needs the rows and columns"),
        ("list 6x6 --by turns", 2, "add --least or --most"),
        ("estimate 8x8 --by turns --least", 2, "no forecast"),
        ("find 5x5 --by turns --least", 1, "has no closed tour"),
        ("count 12x12 --by turns --least --memory 8M", 3, "the least value lies between 7"),
        ("count 8x8 --by crossings --most --timeout 0.5", 3, "timeout"),
    ] {
        let ran = run(line);
        assert!(ran.status == status && ran.stderr.contains(words), "{line}: {}", ran.stderr);
    }
}

#[test]
#[ignore = "slow: proves Knuth's table again"]
fn slow_knuths_extremes_are_confirmed() {
    assert!(answer("verify extremes --max-seconds 5").contains("39 of 50 values agree"));
    // These two are wrong in print.
    assert_eq!(answer("count 8x8 --by angle=37,143 --most").trim(), "39 336");
    assert_eq!(answer("count 8x8 --by angle=53,127 --least").trim(), "4 1960");

    // His counts for one slope are of all four slopes together.
    let board = board("8x8", "knight");
    let cells = cells_of(&board);
    let mut slope = Weights::default();
    for (a, b) in board.graph().unwrap().edges().map(|(u, v)| (cells[u], cells[v])) {
        slope.add(a, b, i64::from(b.row() == a.row() + 1 && b.col() == a.col() + 2)).unwrap();
    }
    for (extreme, value, count) in [(Extreme::Most, 34, 4116u32), (Extreme::Least, 2, 59124)] {
        let only = Statistic::Weight(slope.clone()).only(extreme);
        let found = distribution(&board, &Question::closed(), &only, &Options::default());
        assert_eq!(found.unwrap().counts, Counts::from([(value, (count / 4).into())]));
    }
}
