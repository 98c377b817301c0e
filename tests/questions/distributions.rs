//! Distributions, against listing everything and looking at each.

use super::naive::{self, Moves, moves_of};
use crate::common::{answer, run, run_with};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::{BTreeMap, BTreeSet};
use tourcount::{
    BigUint, Board, Cell, Error, Family, Graph, Method, Modulus, Options, Place, Question,
    Statistic, Symmetry, Weights, Wrap, distribution, distribution_table, format,
};

type Counts = BTreeMap<i64, BigUint>;
type Move = (naive::Cell, naive::Cell);

fn cell((row, col): naive::Cell) -> Cell {
    Cell::new(row as usize, col as usize)
}

fn tally<'a>(sets: impl IntoIterator<Item = &'a Moves>, value: &dyn Fn(&Moves) -> i64) -> Counts {
    let mut counts = Counts::new();
    for set in sets {
        *counts.entry(value(set)).or_default() += 1u8;
    }
    counts
}

/// The number of connected parts.
fn parts(moves: &Moves) -> i64 {
    let mut parts: Vec<BTreeSet<naive::Cell>> = Vec::new();
    for &(a, b) in moves {
        let met = parts.extract_if(.., |part| part.contains(&a) || part.contains(&b));
        let joined = met.flatten().chain([a, b]).collect();
        parts.push(joined);
    }
    parts.len() as i64
}

fn steep(moves: &Moves) -> i64 {
    moves.iter().filter(|(a, b)| (a.0 - b.0).abs() > (a.1 - b.1).abs()).count() as i64
}

/// A small flat board, as we see it and as the library does.
fn boards(
    size @ (rows, cols): (i32, i32),
    piece: &str,
    holes: &[naive::Cell],
) -> (naive::Board, Board) {
    let cells = (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));
    let leap = |text: &str| (text[..1].parse().unwrap(), text[2..].parse().unwrap());
    let plain = naive::Board {
        size,
        cells: cells.filter(|cell| !holes.contains(cell)).collect(),
        leaps: piece.split('+').map(leap).collect(),
        wrap: (false, false),
    };
    let board =
        Board::new(rows as usize, cols as usize).unwrap().with_piece(piece.parse().unwrap());
    (plain, board.with_holes(holes.iter().copied().map(cell)).unwrap())
}

fn any_weights(
    plain: &naive::Board,
    most: i64,
    random: &mut impl Rng,
) -> (Statistic, BTreeMap<Move, i64>) {
    let mut weights = Weights::default();
    let mut by_move = BTreeMap::new();
    for (a, b) in plain.cells.iter().flat_map(|&a| plain.cells.iter().map(move |&b| (a, b))) {
        if a < b && plain.adjacent(a, b) && random.random_bool(0.4) {
            let weight = random.random_range(-most..=most);
            weights.add(cell(b), cell(a), weight).unwrap();
            by_move.extend([((a, b), weight), ((b, a), weight)]);
        }
    }
    (Statistic::Weight(weights), by_move)
}

fn on_one_thread() -> Options {
    Options::default().threads(1)
}

#[test]
fn distributions_agree_with_enumeration() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut spread = 0;
    let shapes: [(_, _, &[_]); 7] = [
        ((3, 3), "0,1+1,1", &[(1, 1)]),
        ((2, 4), "0,1+1,1", &[]),
        ((3, 4), "0,1", &[]),
        ((4, 3), "1,2", &[]),
        ((3, 3), "0,1+1,2", &[(0, 0)]),
        ((4, 2), "0,1+1,2", &[]),
        ((1, 2), "0,1", &[]),
    ];
    for ((size, piece, holes), directed) in shapes.iter().flat_map(|&it| [(it, false), (it, true)])
    {
        let (plain, board) = boards(size, piece, holes);
        let walks = plain.walks(1 << 16).unwrap();
        let cells = plain.cells.len();
        let paths = |directed, keep: &dyn Fn(&[naive::Cell]) -> bool| -> BTreeSet<Moves> {
            let kept = walks.iter().filter(|walk| walk.len() > 1 && keep(walk));
            kept.map(|walk| moves_of(walk, directed)).collect()
        };
        let cycles = plain.cycles(&walks, directed);
        let start = *plain.cells.choose(&mut random).unwrap();
        let closed = cycles.iter().filter(|cycle| cycle.len() == cells).cloned().collect();
        let [(a, b), (c, d)] = [(); 2].map(|()| {
            let short = walks.iter().filter(|walk| walk.len() == 2).collect::<Vec<_>>();
            short.choose(&mut random).map(|walk| (walk[0], walk[1])).unwrap()
        });
        let uses = |walk: &[_], a, b| walk.windows(2).any(|pair| pair == [a, b] || pair == [b, a]);
        let mut asked = vec![
            (Question::closed(), closed, None),
            (Question::open(), paths(directed, &|walk| walk.len() == cells), None),
            (
                Question::open().start(cell(start)),
                paths(true, &|walk| walk.len() == cells && walk[0] == start),
                None,
            ),
            (Question::covers(), plain.covers(directed), Some(Statistic::Cycles)),
            (Question::cycles(), cycles, Some(Statistic::Length)),
            (Question::paths(), paths(directed, &|_| true), Some(Statistic::Length)),
            (
                Question::paths().start(cell(start)),
                paths(true, &|walk| walk[0] == start),
                Some(Statistic::Length),
            ),
            (
                Question::paths_of_length(4),
                paths(directed, &|walk| walk.len() == 4),
                Some(Statistic::Length),
            ),
        ];
        if !directed && !uses(&[a, b], c, d) {
            asked.push((
                Question::paths().with_move(cell(a), cell(b)).without_move(cell(c), cell(d)),
                paths(false, &|walk| uses(walk, a, b) && !uses(walk, c, d)),
                Some(Statistic::Length),
            ));
        }
        for (number, (question, sets, own)) in asked.into_iter().enumerate() {
            let question = if directed { question.directed() } else { question };
            let (by_weight, weights) =
                any_weights(&plain, if number < 4 { 2 } else { Weights::MOST }, &mut random);
            let value = |statistic: &Statistic, moves: &Moves| match statistic {
                Statistic::Steep => steep(moves),
                Statistic::Cycles => parts(moves),
                Statistic::Length => {
                    BTreeSet::from_iter(moves.iter().flat_map(|&(a, b)| [a, b])).len() as i64
                }
                _ => moves.iter().filter_map(|step| weights.get(step)).sum(),
            };
            for statistic in [Statistic::Steep, by_weight].into_iter().chain(own) {
                let expected = tally(&sets, &|moves| value(&statistic, moves));
                let suits_dense =
                    number < 4 - usize::from(directed) && statistic != Statistic::Cycles;
                let dense = suits_dense.then_some(Method::Dense);
                for method in [Method::Auto, Method::Sparse].into_iter().chain(dense) {
                    let options = on_one_thread().method(method);
                    let found = distribution(&board, &question, &statistic, &options).unwrap();
                    assert_eq!(
                        found.counts, expected,
                        "{question} on {board}, {statistic}, {method}"
                    );
                }
                spread += usize::from(expected.len() > 1);
            }
        }
    }
    assert!(spread > 150, "only {spread} distributions had two values");
}

#[test]
fn distributions_by_symmetry_agree_with_enumeration() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let mut spread = 0;
    let king = "0,1+1,1";
    for (size, piece) in
        [((2, 2), king), ((3, 3), king), ((2, 5), king), ((4, 4), "0,1"), ((3, 4), "0,1")]
    {
        let (plain, board) = boards(size, piece, &[]);
        let mut walks = plain.walks(1 << 16).unwrap();
        walks.retain(|walk| walk.len() == plain.cells.len());
        let open = walks.iter().map(|walk| moves_of(walk, false)).collect();
        for (question, tours) in
            [(Question::closed(), plain.cycles(&walks, false)), (Question::open(), open)]
        {
            let (by_weight, weights) = any_weights(&plain, 3, &mut random);
            let images = |tour| {
                Vec::from_iter(
                    plain.symmetries().into_iter().map(|motion| plain.moved(motion, tour, false)),
                )
            };
            let symmetric = tours.iter().filter(|&tour| images(tour)[1..].contains(tour));
            let expected =
                tally(symmetric, &|tour| tour.iter().filter_map(|step| weights.get(step)).sum());
            let any = question.clone().symmetry(Symmetry::Any);
            assert_eq!(
                distribution(&board, &any, &by_weight, &on_one_thread()).unwrap().counts,
                expected,
                "{any} on {board}"
            );
            spread += usize::from(expected.len() > 1);

            let classes =
                distribution(&board, &question.distinct(), &Statistic::Steep, &on_one_thread());
            let firsts =
                tours.iter().filter(|&tour| images(tour).iter().all(|image| image >= tour));
            if size.0 == size.1 {
                assert!(matches!(classes, Err(Error::Invalid(_))));
            } else {
                assert_eq!(classes.unwrap().counts, tally(firsts, &steep), "{board}");
            }
        }
    }
    assert!(spread > 6, "only {spread} distributions had two values");
}

#[test]
fn a_table_of_distributions_is_those_of_its_boards() {
    let family = Family::strip(3).with_piece("wazir".parse().unwrap());
    let weighed = |from: &str, to: &str| {
        let mut weights = Weights::default();
        weights.add(from.parse::<Place>().unwrap(), to.parse::<Place>().unwrap(), -3).unwrap();
        Statistic::Weight(weights)
    };
    for (question, statistic, method) in [
        (Question::closed(), Statistic::Steep, Method::Auto),
        (Question::open().directed(), Statistic::Steep, Method::Dense),
        (Question::open(), weighed("2,1", "2,2"), Method::Dense),
        (Question::open(), weighed("2,-1", "2,-2"), Method::Auto),
        (Question::open().end_at(Place::Signed(0, -1)), weighed("2,1", "2,2"), Method::Auto),
        (Question::covers(), Statistic::Cycles, Method::Auto),
        (Question::covers().directed(), Statistic::Cycles, Method::Auto),
        (Question::covers().directed(), Statistic::Steep, Method::Auto),
        (Question::paths(), Statistic::Length, Method::Auto),
    ] {
        let options = on_one_thread().method(method);
        let mut seen = Vec::new();
        distribution_table(&family, 2..=7, &question, &statistic, &options, |n, counts| {
            let alone = distribution(family.board(n)?, &question, &statistic, &on_one_thread())?;
            assert_eq!(counts, alone.counts, "{question}, {statistic}, n = {n}");
            seen.push(n);
            Ok(())
        })
        .unwrap();
        assert_eq!(seen, [2, 3, 4, 5, 6, 7]);
    }
}

#[test]
fn a_distribution_takes_a_modulus_and_a_second_opinion() {
    let board = Board::new(3, 6).unwrap().with_piece("king".parse().unwrap());
    for question in
        [Question::closed().directed(), Question::closed().distinct(), Question::cycles()]
    {
        let by = |options| distribution(&board, &question, &Statistic::Steep, &options).unwrap();
        let mut expected = by(on_one_thread()).counts;
        expected.retain(|_, count| {
            *count %= 4u8;
            count.bits() > 0
        });
        let found = by(on_one_thread().modulus(Modulus::new(4).unwrap()).double_check());
        assert_eq!(found.counts, expected, "{question}");
        assert!(found.report.checks.iter().any(|check| check.starts_with("counted again")));
    }
}

#[test]
fn a_wrapped_move_is_as_steep_as_its_leap() {
    let wazir = |rows, cols| Board::new(rows, cols).unwrap().with_piece("wazir".parse().unwrap());
    let by = |board: Board| {
        distribution(board, &Question::closed(), &Statistic::Steep, &on_one_thread())
    };
    assert_eq!(by(wazir(5, 1).with_wrap(Wrap::Rows)).unwrap().counts, [(5, 1u8.into())].into());
    let ambiguous = by(Board::new(3, 3).unwrap().with_wrap(Wrap::Both));
    assert!(
        matches!(ambiguous, Err(Error::Invalid(why)) if why.contains("a steep leap and another"))
    );
}

#[test]
fn weights_are_read_as_people_write_them() {
    let board = Board::new(4, 4).unwrap().into();
    let counts = |text: &str| {
        let by = Statistic::Weight(format::weights::parse(text, &board)?.0);
        distribution(&board, &Question::cycles(), &by, &on_one_thread()).map(|found| found.counts)
    };
    let clean = counts("a4 c3 -2\na3 b1 7").unwrap();
    assert_eq!(Vec::from_iter(clean.keys().copied()), [-2, 0, 5, 7]);
    for text in [
        "1,1 2,3 -2\n2,1 4,2 +7\n",
        "My weights\n\nfrom;to;weight\n;;\n1,1;2,3;−2;\n2,1;4,2;7,0;\n",
        "# r,c,r,c,w\n1,1,2,3,-2\n2,1,4,2,7\n2,3,1,1,-2\n",
        "A,B,Weight\n\"1,1\",\"2,3\",-2.0\n(2, 1),(4, 2),7\n",
        "A4\tC3\t-2\n2 1 -1 2 7",
    ] {
        assert_eq!(counts(text).unwrap(), clean, "{text}");
    }
    for (text, cause) in [
        ("", "no weight"),
        ("a4 c3", "line 1"),
        ("a4 c3 1.5", "no integer"),
        ("a4 c3 1.000", "no integer"),
        ("a4 c3 1\na4 b4 1", "no move"),
        ("aa cc 1\na4 c3 1", "no cell"),
        ("a4 c3 1\nc3 a4 2", "keep one"),
        ("a4 c3 1000000001", "limit"),
        ("a1:b3 5\na4 c3 1", "line 1"),
    ] {
        assert!(counts(text).is_err_and(|error| error.to_string().contains(cause)), "{text}");
    }
    let mut beside = Weights::default();
    beside.add(0, 9, 1).unwrap();
    let by = Statistic::Weight(beside);
    assert!(distribution(Graph::petersen(), &Question::open(), &by, &on_one_thread()).is_err());
}

#[test]
fn the_commands_print_distributions_or_say_why_not() {
    assert_eq!(answer("count 3x3 --path-length 3 --by length").trim(), "3 8");
    let csv = answer("table 3 --to 4 --covers --by cycles --format csv");
    assert_eq!(csv.trim(), "n,value,count\n4,2,1");
    let json = answer("count 3x3 --cycle-length all --by steep --format json");
    let start = r#"{"count":"1","by":"steep","distribution":[{"value":4,"count":"1"}],"#;
    assert!(json.starts_with(start), "{json}");
    let weighed = run_with(&["count", "--graph", "complete:4", "--weights", "-"], b"1 2 -5\n");
    assert_eq!(weighed.stdout, "-5 2\n0 1\n");
    for (line, way_out) in [
        ("count 6x6 --by cycles", "--covers"),
        ("count 6x6 --by length", "--path-length all"),
        ("count 6x6 --by weight", "--weights"),
        ("count --graph petersen --by steep", "--by weight"),
        ("count 6x6 --by steep --method bitmask", "halves or sparse"),
        ("count 6x6 --by steep --method backtrack", "--by length"),
        ("count 6x6 --by steep --checkpoint unused", "--checkpoint"),
        ("count 6x6 --format csv", "--by"),
        ("count 12x12 --by steep", "--memory"),
        ("count 3x1000000 --by steep", "limit"),
        ("table 3..4 --to 9 --by steep", "one number of rows"),
        ("table 3 --to 9 --by steep --format latex", "csv or json"),
    ] {
        let ran = run(line);
        assert!(ran.stdout.is_empty() && ran.stderr.contains(way_out), "{line}: {}", ran.stderr);
    }
}
