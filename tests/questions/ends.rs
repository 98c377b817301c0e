//! Sets of starts and ends, against every walk on small boards and digraphs.

use super::naive::{self, Moves, moves_of};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::{BTreeMap, BTreeSet};
use tourcount::tour::Tours;
use tourcount::{
    BigUint, Board, Cell, Error, Extreme, Family, Graph, Method, Modulus, Options, Question,
    Region, Statistic, Symmetry, count, distribution, heat, table,
};

/// Some regions of a board, and their cells.
fn random_set(board: &naive::Board, random: &mut impl Rng) -> (Vec<Region>, BTreeSet<naive::Cell>) {
    let (rows, cols) = board.size;
    let mut regions = Vec::new();
    let mut cells = BTreeSet::new();
    for _ in 0..random.random_range(1..=3) {
        let &(row, col) = board.cells.choose(random).unwrap();
        let (region, members) = match random.random_range(0..3) {
            0 => (Region::Row((row - rows) as isize), Vec::from_iter((0..cols).map(|c| (row, c)))),
            1 => (Region::Column(col as isize), Vec::from_iter((0..rows).map(|r| (r, col)))),
            _ => (Cell::new(row as usize, col as usize).into(), vec![(row, col)]),
        };
        regions.push(region);
        cells.extend(members);
    }
    (regions, cells)
}

#[test]
fn sets_of_ends_on_small_boards() {
    let wazir = ("wazir", vec![(0, 1)]);
    let king = ("king", vec![(0, 1), (1, 1)]);
    let knight = ("knight", vec![(1, 2)]);
    let boards = [
        ((1, 1), &wazir),
        ((1, 4), &wazir),
        ((2, 2), &wazir),
        ((3, 3), &wazir),
        ((4, 3), &wazir),
        ((2, 3), &king),
        ((3, 4), &knight),
    ];
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut positive = 0;
    for (size @ (rows, cols), (piece, leaps)) in boards {
        let cells = Vec::from_iter((0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))));
        let plain = naive::Board { size, cells, leaps: leaps.clone(), wrap: (false, false) };
        let board = Board::new(rows as usize, cols as usize).unwrap();
        let board = board.with_piece(piece.parse().unwrap());
        let walks = plain.walks(100_000).unwrap();
        for _ in 0..30 {
            positive += usize::from(one_question(&board, &plain, &walks, &mut random));
        }
    }
    assert!(positive > 100, "{positive}");
}

/// Compares the answers to a random question, and says whether it has a tour.
fn one_question(
    board: &Board,
    plain: &naive::Board,
    walks: &[Vec<naive::Cell>],
    random: &mut ChaCha8Rng,
) -> bool {
    let size = plain.cells.len();
    let (mut start, starts) = random_set(plain, random);
    // One cell alone would be no set, and could clash with the end.
    start.push(start[0]);
    let (end, ends) = match random.random_range(0..3) {
        0 => (None, BTreeSet::from_iter(plain.cells.clone())),
        1 => (Some(start.clone()), starts.clone()),
        _ => {
            let (end, ends) = random_set(plain, random);
            (Some(end), ends)
        }
    };
    let directed = random.random();
    let posed = |kind: Question| {
        let question = if directed { kind.directed() } else { kind }.start_in(start.clone());
        end.clone().into_iter().fold(question, Question::end_in)
    };
    // A path of one cell has no moves, so it is known by a loop.
    let paths = |least: usize, most: usize| {
        let suits = |walk: &&Vec<_>| {
            (least..=most).contains(&walk.len())
                && starts.contains(&walk[0])
                && ends.contains(&walk[walk.len() - 1])
        };
        let moves = |walk: &Vec<_>| match walk[..] {
            [cell] => vec![(cell, cell)],
            _ => moves_of(walk, directed),
        };
        BTreeSet::from_iter(walks.iter().filter(suits).map(moves))
    };
    let expect = |question: Question, expected: usize, options: Options| {
        let found = count(board, &question, &options.threads(1)).unwrap().value;
        assert_eq!(found, expected.into(), "{question} on {board}");
    };

    let open = posed(Question::open());
    let tours = paths(size, size);
    for method in [Method::Auto, Method::Sparse, Method::Dense, Method::Bitmask, Method::Backtrack]
    {
        expect(open.clone(), tours.len(), Options::default().method(method));
    }
    let length = random.random_range(1..=size);
    let of_length = paths(length, length).len();
    expect(posed(Question::paths_of_length(length)), of_length, Options::default());
    let all = paths(2, size);
    expect(posed(Question::paths()), all.len(), Options::default());

    let image = |motion, set: &BTreeSet<naive::Cell>| {
        let loops = Vec::from_iter(set.iter().map(|&cell| (cell, cell)));
        plain.moved(motion, &loops, true)
    };
    let sets = |motion| {
        let mut sets = [image(motion, &starts), image(motion, &ends)];
        if !directed {
            sets.sort();
        }
        sets
    };
    let group = Vec::from_iter(plain.symmetries().into_iter().filter(|&m| sets(m) == sets(0)));
    let least = |tour: &Moves| group.iter().map(|&m| plain.moved(m, tour, directed)).min();
    let classes = BTreeSet::from_iter(tours.iter().map(least)).len();
    expect(open.clone().distinct(), classes, Options::default());
    let modulo_four = Options::default().modulus(Modulus::new(4).unwrap());
    expect(open.clone().distinct(), classes % 4, modulo_four);
    let turned = tours.iter().filter(|tour| plain.moved(1, tour, directed) == **tour).count();
    expect(open.symmetry(Symmetry::HalfTurn), turned, Options::default());

    let mut lengths = BTreeMap::<i64, BigUint>::new();
    for path in &all {
        *lengths.entry(path.len() as i64 + 1).or_default() += 1u8;
    }
    let by = |statistic| {
        let options = Options::default().threads(1);
        distribution(board, &posed(Question::paths()), &statistic, &options).unwrap().counts
    };
    assert_eq!(by(Statistic::Length), lengths);
    assert_eq!(
        by(Statistic::Length.only(Extreme::Least)).first_key_value(),
        lengths.first_key_value()
    );
    !tours.is_empty()
}

#[test]
fn sets_of_ends_on_a_graph_and_a_digraph() {
    let ring = || (0..5).map(|vertex| (vertex, (vertex + 1) % 5));
    let question = Question::open().start_in([0, 1, 2]).end_in([1, 2, 4]);
    let on = |graph: Graph, question| count(graph, question, &Options::default()).unwrap().value;
    // A tour of a ring leaves out one edge, and begins and ends there: 0 1, 1 2 or 4 0.
    assert_eq!(on(Graph::new(5, ring()).unwrap(), &question), 3u8.into());
    let directed = question.clone().directed();
    assert_eq!(on(Graph::new(5, ring()).unwrap(), &directed), 4u8.into());
    // Along the arcs it leads from 0 to 4, or from 2 to 1.
    assert_eq!(on(Graph::from_arcs(5, ring()).unwrap(), &question), 2u8.into());
}

#[test]
fn published_tables_with_sets_of_ends() {
    let terms = |family: Family, question: Question| {
        let mut terms = Vec::new();
        let family = family.with_piece("wazir".parse().unwrap());
        let each = |_, term: BigUint| {
            terms.push(term.to_string());
            Ok(())
        };
        table(&family, 1..=5, &question, &Options::default(), each).unwrap();
        terms.join(" ")
    };
    // A333575 and A363577.
    let across = Question::open().start_in([Region::Row(0)]).end_in([Region::Row(-1)]);
    assert_eq!(terms(Family::strip(3), across), "1 2 8 14 38");
    let corners = ["1,1", "1,-1", "-1,1", "-1,-1"].map(|cell| cell.parse::<Region>().unwrap());
    let from_a_corner = Question::open().start_in(corners).distinct();
    assert_eq!(terms(Family::squares(), from_a_corner), "1 1 3 23 347");
}

#[test]
fn what_takes_no_sets_says_so() {
    let board = Board::new(5, 5).unwrap();
    let options = Options::default();
    let from_the_top = Question::open().start_in([Region::Row(0)]);
    assert!(matches!(heat(&board, &from_the_top, &options), Err(Error::Unsupported(_))));
    assert!(matches!(Tours::new(&board, &from_the_top), Err(Error::Invalid(_))));
    for set in [vec![], vec![Region::Row(5)], vec![Region::Row(0), Cell::new(9, 9).into()]] {
        let outcome = count(&board, &Question::open().start_in(set), &options);
        assert!(matches!(outcome, Err(Error::Invalid(_))));
    }
    assert!(count(Graph::petersen(), &from_the_top, &options).is_err());
}
