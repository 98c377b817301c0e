//! Lengths that settle a question: more than there are cells, an odd cycle between two colours, and
//! all the cells, which is a tour. And ranges of lengths.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use tourcount::tour::Tours;
use tourcount::{
    BigUint, Board, Cell, Family, Graph, Method, Options, Place, Question, Statistic, Subject,
    approximate, count, distribution, distribution_table, estimate, estimate_distribution,
    estimate_table, heat, table,
};

fn board(size: &str, piece: &str) -> Subject {
    size.parse::<Board>().unwrap().with_piece(piece.parse().unwrap()).into()
}

/// The complete bipartite graph on 20 + 20 vertices, as a graph and with both arcs for each edge.
fn bipartite() -> [Subject; 2] {
    let edges = || (0..20).flat_map(|u| (20..40).map(move |v| (u, v)));
    let arcs = edges().flat_map(|(u, v)| [(u, v), (v, u)]);
    [Graph::new(40, edges()).unwrap().into(), Graph::from_arcs(40, arcs).unwrap().into()]
}

fn terms(
    family: &Family,
    range: RangeInclusive<usize>,
    question: &Question,
    method: Method,
) -> Vec<BigUint> {
    let mut terms = Vec::new();
    table(family, range, question, &Options::default().method(method), |_, term| {
        terms.push(term);
        Ok(())
    })
    .unwrap();
    terms
}

#[test]
fn an_impossible_length_is_settled_without_a_method() {
    let mut cases = vec![
        (board("8x8", "knight"), Question::paths_of_length(65)),
        (board("8x8", "king"), Question::cycles_of_length(usize::MAX)),
        (board("8x8", "knight"), Question::cycles_of_length(63)),
        (board("7x7", "knight"), Question::cycles_of_length(49)),
        (board("101x100", "1,3"), Question::cycles_of_length(99)),
        (board("101x100", "2,4"), Question::cycles_of_length(99)),
    ];
    for graph in bipartite() {
        cases.push((graph.clone(), Question::paths_of_length(41)));
        cases.push((graph.clone(), Question::cycles_of_length(42)));
        cases.push((graph, Question::cycles_of_length(39)));
    }
    let options = &Options::default();
    for (subject, question) in &cases {
        let on = || subject.clone();
        let by = &Statistic::Length;
        assert_eq!(estimate(on(), question, options).unwrap().method, Method::Auto, "{question}");
        assert_eq!(
            estimate_distribution(on(), question, by, options).unwrap().method,
            Method::Auto
        );
        assert_eq!(count(on(), question, options).unwrap().value, BigUint::ZERO);
        assert_eq!(approximate(on(), question, options).unwrap().value(), 0.0);
        assert!(distribution(on(), question, by, options).unwrap().counts.is_empty());
        let heat = heat(on(), question, options).unwrap();
        assert!(heat.moves().len() > 0 && heat.moves().all(|(.., tours)| *tours == BigUint::ZERO));
    }
    let [graph, digraph] = bipartite();
    for (subject, length) in [(board("8x8", "knight"), 65), (graph, 41), (digraph, 41)] {
        let paths = Tours::new(subject, &Question::paths_of_length(length)).unwrap();
        assert!(paths.find(options).unwrap().unwrap_err().reason().contains("too few"));
        assert!(paths.list(options).unwrap().is_err());
        assert!(paths.sample(1, 0, options).unwrap().is_err());
    }
}

/// A named method heeds no obstacle.
#[test]
fn the_obstacles_agree_with_a_search() {
    let search = Options::default().method(Method::Backtrack);
    for piece in ["1,1", "0,2", "1,3", "2,2+0,2", "1,1+0,1", "1,1+1,2", "0,1+0,2"] {
        for (size, length) in [("4x5", 3), ("4x5", 4), ("4x5", 5), ("2x3", 7)] {
            let cycles = Question::cycles_of_length(length);
            let by = |options| count(board(size, piece), &cycles, options).unwrap().value;
            assert_eq!(by(&Options::default()), by(&search), "{cycles} for {piece}");
        }
    }
}

#[test]
fn every_cell_costs_what_the_tours_cost() {
    let options = &Options::default().memory(8_000_000_000);
    let cube = Subject::from(Graph::hypercube(4).unwrap());
    let arcs = (0..12).flat_map(|v| [1, 2, 5].map(|step| (v, (v + step) % 12)));
    let digraph = Graph::from_arcs(12, arcs).unwrap().into();
    for (subject, cells) in [(board("8x8", "knight"), 64), (cube, 16), (digraph, 12)] {
        for (question, tours) in [
            (Question::cycles_of_length(cells), Question::closed()),
            (Question::paths_of_length(cells), Question::open()),
        ] {
            let cost = |question| {
                let cost = estimate(subject.clone(), question, options).unwrap();
                (cost.method, cost.seconds, cost.memory_bytes)
            };
            assert_eq!(cost(&question), cost(&tours), "{question} on {subject}");
        }
    }
}

/// The halves and the dense sweep take only tours.
#[test]
fn every_cell_gives_what_the_tours_give() {
    let by = |method| Options::default().method(method);
    let on = || board("5x6", "knight");
    let cycles = &Question::cycles_of_length(30);
    assert_eq!(count(on(), cycles, &by(Method::Halves)).unwrap().value, 8u8.into());
    assert_eq!(heat(on(), cycles, &by(Method::Halves)).unwrap().count(), &8u8.into());
    let paths = &Question::paths_of_length(30);
    let lengths = distribution(on(), paths, &Statistic::Length, &by(Method::Dense)).unwrap();
    assert_eq!(lengths.counts, BTreeMap::from([(30, 18784u32.into())]));

    let paths = Tours::new(on(), paths).unwrap();
    let drawn = paths.sample(1, 0, &by(Method::Dense)).unwrap().unwrap().into_vec().unwrap();
    assert_eq!(drawn[0].vertices().len(), 30);
    // A plain search for a path would not end here.
    let none = Tours::new(
        board("4x50", "knight"),
        &Question::paths_of_length(200).start(tourcount::Cell::new(1, 0)),
    );
    assert!(none.unwrap().find(&Options::default()).unwrap().is_err());
}

#[test]
fn a_table_is_as_quick_up_to_the_term_that_has_that_length() {
    let options = &Options::default().memory(8_000_000_000);
    let eight = &Family::strip(8);
    let cost =
        |family, last, question| estimate_table(family, 1..=last, &question, options).unwrap();
    let tours = estimate(board("8x8", "knight"), &Question::closed(), options).unwrap();
    assert_eq!(cost(eight, 8, Question::cycles_of_length(64)).seconds, tours.seconds);
    assert_eq!(cost(eight, 8, Question::paths_of_length(65)).seconds, 0.0);
    let boxes = &"4x4xn".parse::<Family>().unwrap();
    assert_eq!(cost(boxes, 9, Question::cycles_of_length(99)).seconds, 0.0);
    assert_eq!(
        terms(boxes, 1..=9, &Question::cycles_of_length(99), Method::Auto),
        [BigUint::ZERO; 9]
    );

    let kings = &Family::strip(2).with_piece("king".parse().unwrap());
    for length in 9..=11 {
        for question in [Question::cycles_of_length(length), Question::paths_of_length(length)] {
            let on = |n| board(&format!("2x{n}"), "king");
            let all = if question == Question::cycles_of_length(length) {
                Question::cycles()
            } else {
                Question::paths()
            };
            let by_length =
                |n| distribution(on(n), &all, &Statistic::Length, options).unwrap().counts;
            let expected =
                (1..=5).map(|n| by_length(n).remove(&(length as i64)).unwrap_or_default());
            let expected: Vec<_> = expected.collect();
            assert_eq!(terms(kings, 1..=5, &question, Method::Auto), expected, "{question}");

            let mut totals = Vec::new();
            distribution_table(kings, 1..=5, &question, &Statistic::Steep, options, |_, counts| {
                totals.push(counts.into_values().sum::<BigUint>());
                Ok(())
            })
            .unwrap();
            assert_eq!(totals, expected, "{question}");
        }
    }
}

/// Seeded questions on small boards and a digraph, as functions of their lengths.
fn ranged(
    random: &mut ChaCha8Rng,
) -> (Subject, impl Fn(RangeInclusive<usize>) -> Question + use<>) {
    let arcs = (0..9).flat_map(|u| [1, 3, 7, 8].map(|step| (u, (u + step) % 9)));
    let subjects = [
        board("4x4", "knight"),
        board("3x5", "wazir"),
        board("3x3", "king"),
        Graph::from_arcs(9, arcs).unwrap().into(),
    ];
    let subject = subjects.choose(random).unwrap().clone();
    let is_digraph = matches!(subject, Subject::Graph(_));
    let place = |k| if is_digraph { Place::Vertex(k) } else { Cell::new(k / 3, k % 3).into() };
    let start = place(0);
    let end = place(random.random_range(1..9));
    let shape = random.random_range(0..5);
    let is_directed = random.random();
    let question = move |lengths| {
        let question = match shape {
            0 | 1 => Question::cycles_of_lengths(lengths),
            2 => Question::paths_of_lengths(lengths),
            3 => Question::paths_of_lengths(lengths).start_at(start),
            _ => Question::paths_of_lengths(lengths).start_at(start).end_at(end),
        };
        if is_directed { question.directed() } else { question }
    };
    (subject, question)
}

#[test]
fn a_range_of_lengths_is_the_sum_of_each() {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    let by = |method| Options::default().method(method);
    let mut several = 0;
    for _ in 0..60 {
        let (subject, question) = ranged(random);
        let least = random.random_range(1..7);
        let most =
            if random.random_bool(0.2) { usize::MAX } else { least + random.random_range(1..6) };
        let of_length =
            |k| count(subject.clone(), &question(k..=k), &by(Method::Bitmask)).unwrap().value;
        let mut each =
            BTreeMap::from_iter((least..=most.min(16)).map(|k| (k as i64, of_length(k))));
        each.retain(|_, count| count.bits() > 0);
        several += usize::from(each.len() > 1);
        let question = question(least..=most);
        for method in [Method::Auto, Method::Sparse, Method::Backtrack, Method::Bitmask] {
            let all = count(subject.clone(), &question, &by(method)).unwrap().value;
            assert_eq!(all, each.values().sum(), "{question} on {subject} by {method}");
        }
        let may_search = matches!(subject, Subject::Board(_)) && most < 9;
        for method in [Method::Sparse, if may_search { Method::Backtrack } else { Method::Auto }] {
            let found = distribution(subject.clone(), &question, &Statistic::Length, &by(method));
            assert_eq!(found.unwrap().counts, each, "{question} on {subject} by {method}");
        }
    }
    assert!(several > 30, "{several}");
}

#[test]
fn a_table_takes_a_range_of_lengths() {
    let family = &Family::strip(3);
    for ask in [Question::cycles_of_lengths, Question::paths_of_lengths] {
        let each = [4, 5, 6].map(|k| terms(family, 2..=7, &ask(k..=k), Method::Backtrack));
        let sums =
            Vec::from_iter((0..6).map(|n| each.iter().map(|terms| &terms[n]).sum::<BigUint>()));
        for method in [Method::Matrix, Method::Sparse, Method::Backtrack] {
            assert_eq!(terms(family, 2..=7, &ask(4..=6), method), sums, "{method}");
        }
    }
    // Paths of one cell and of two are the cells and the moves.
    let short = terms(family, 3..=5, &Question::paths_of_lengths(1..=2), Method::Auto);
    assert_eq!(short, [9 + 8, 12 + 14, 15 + 20u8].map(BigUint::from));
}

#[test]
fn a_range_from_one_cell_has_the_path_that_ends_where_it_starts() {
    let corner = tourcount::Cell::new(0, 0);
    let question = Question::paths_of_lengths(1..=3).start(corner).end(corner);
    assert_eq!(
        terms(&Family::strip(4), 1..=3, &question, Method::Auto),
        [1u8; 3].map(BigUint::from)
    );
    let counted = count(board("4x4", "wazir"), &question, &Options::default()).unwrap();
    assert_eq!(counted.value, 1u8.into());
}

#[test]
fn a_bound_on_the_length_keeps_a_wide_sweep_small() {
    // The shortest paths across a square are the C(38, 19) orders of the steps down and across.
    let across = Question::paths_of_lengths(2..=39).start(Cell::new(0, 0)).end(Cell::new(19, 19));
    let paths = count(board("20x20", "wazir"), &across, &Options::default()).unwrap();
    assert_eq!(paths.value, 35_345_263_800u64.into());
    assert!(paths.report.additions < 1_000_000, "{}", paths.report.additions);
}

#[test]
fn a_range_with_no_meaning_is_refused_with_the_way_out() {
    for (line, way_out) in [
        ("count 5x5 --path-length 6..4", "smaller number first"),
        ("count 5x5 --cycle-length 0..4", "begin it at 1"),
        ("count 5x5 --path-length 2-4", "4..10"),
        ("heat 5x5 --path-length 1..4", "at 2"),
    ] {
        let message = crate::common::run(line).stderr;
        assert!(message.contains(way_out), "{line}: {message}");
    }
}
