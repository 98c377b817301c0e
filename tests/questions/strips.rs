//! Families of boards and graphs: each table against its terms, counted one by one.

use num_bigint::BigInt;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use tourcount::format::graph::read_lattice;
use tourcount::format::table::{TableFormat, write};
use tourcount::sequence::{About, Claims, OddZeros, Patience, Published, check, recurrence};
use tourcount::{
    BigUint, Cell, Family, Grid, Method, Options, Piece, Question, Wrap, count, table,
};
use tourcount::{Error, Graph, Lattice, Place, Statistic, Weights, distribution_table};

fn family(boards: &str, piece: &str) -> Family {
    boards.parse::<Family>().unwrap().with_piece(piece.parse().unwrap())
}

fn terms(
    family: &Family,
    range: RangeInclusive<usize>,
    question: &Question,
    method: Method,
) -> tourcount::Result<Vec<BigUint>> {
    let mut terms = Vec::new();
    let first = *range.start();
    table(family, range, question, &Options::default().method(method), |n, count| {
        assert_eq!(n, first + terms.len());
        terms.push(count);
        Ok(())
    })?;
    Ok(terms)
}

#[test]
fn a_table_in_the_catalogues_notation_counts_the_boards_that_it_names() {
    let backtrack = Options::default().method(Method::Backtrack);
    for (boards, range) in [
        ("3x(2n+1)", 0..=3),
        ("1x(n+1)", 0..=3),
        ("2x(4n-2)", 1..=3),
        ("2x(3n+5)", 0..=2),
        ("(n+1)x(n+1)", 0..=3),
        ("antidiagonals", 1..=16),
        ("ragged:3,n", 1..=11),
    ] {
        let family = family(boards, "wazir");
        for question in
            [Question::closed(), Question::open(), Question::open().end(Cell::new(0, 2))]
        {
            let alone = |n| count(family.subject(n).unwrap(), &question, &backtrack);
            let alone = range.clone().map(|n| alone(n).map_or(BigUint::ZERO, |count| count.value));
            let together = terms(&family, range.clone(), &question, Method::Auto).unwrap();
            assert_eq!(together, Vec::from_iter(alone), "{question} on {family}");
        }
    }
    let empty = terms(&Family::strip(3), 0..=3, &Question::open(), Method::Auto).unwrap_err();
    assert!(empty.to_string().contains("begin at n = 1"), "{empty}");
}

#[test]
fn a_shifted_strip_has_a_proved_recurrence() {
    for boards in ["4x(2n+1)", "3x(3n-7)", "3x(n+2)", "3x(2n+1)"] {
        let family = family(boards, "wazir");
        let question = Question::closed();
        let found = recurrence(&family, &question, OddZeros::Skip, &Options::default()).unwrap();
        let counted = terms(&family, found.offset()..=70, &question, Method::Auto).unwrap();
        assert!(found.is_proved());
        let counted = Vec::from_iter(counted.into_iter().map(BigInt::from));
        assert_eq!(found.terms(70)[found.offset() - 1..], counted, "{family}");
    }
}

#[test]
fn check_reads_back_which_boards_a_table_has() {
    let options = Options::default();
    for boards in
        ["3x(2n+1)", "(n+1)x(n+1)", "nx(n+1)", "antidiagonals", "triangle-by-rows", "ragged:3,2n"]
    {
        let family = family(boards, "wazir");
        let grid = Grid::new([(family.clone(), Question::open())], 1..=4).unwrap();
        for format in [TableFormat::Bfile, TableFormat::Json] {
            let mut text = Vec::new();
            write(&mut text, None, &grid, format, &options).unwrap();
            let (read, _) = tourcount::format::terms::read(&text, &About::default()).unwrap();
            let claims = Claims::new(read, &About::default()).unwrap();
            assert!(claims.notes().concat().ends_with(&family.to_string()), "{family}");
            let checked = check(claims, &Published::default(), Patience::default(), &options);
            assert_eq!(checked.unwrap().tally().agree, 4, "{family}");
        }
    }
}

/// Every Hamiltonian path of a graph, once from each end.
fn paths(size: usize, joins: &dyn Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
    let mut paths = Vec::from_iter((0..size).map(|v| vec![v]));
    for _ in 1..size {
        let longer = |path: Vec<usize>| {
            let next = (0..size).filter(|v| !path.contains(v) && joins(path[path.len() - 1], *v));
            Vec::from_iter(next.map(|v| [&path[..], &[v]].concat()))
        };
        paths = paths.into_iter().flat_map(longer).collect();
    }
    paths
}

/// The closed tours and the open ones.
fn tours(size: usize, joins: &dyn Fn(usize, usize) -> bool) -> [(Question, BigUint); 2] {
    let paths = paths(size, joins);
    let closes = |path: &&Vec<usize>| size > 2 && path[0] == 0 && joins(path[size - 1], 0);
    let closed = paths.iter().filter(closes).count() / 2;
    let open = paths.len().div_ceil(2);
    [(Question::closed(), closed.into()), (Question::open(), open.into())]
}

/// Whether a piece goes so many cells one way, and so many at a right angle.
fn leaps(piece: &str, a: usize, b: usize) -> bool {
    let short = a.min(b);
    let long = a.max(b);
    long > 0
        && piece.split('+').any(|piece| match piece {
            "knight" => (short, long) == (1, 2),
            "wazir" => (short, long) == (0, 1),
            "king" => long == 1,
            "rook" => short == 0,
            "bishop" => short == long,
            _ => short == 0 || short == long,
        })
}

/// Whether the piece reaches some copy of a cell, when the plane is tiled with copies of the board.
fn joins(piece: &str, wrap: Wrap, [rows, cols]: [usize; 2], from: usize, to: usize) -> bool {
    let laps = |wraps: bool| if wraps { 0..=12 } else { 6..=6 };
    let down = laps(matches!(wrap, Wrap::Rows | Wrap::Both));
    let along = || laps(!matches!(wrap, Wrap::None | Wrap::Rows));
    let reaches = |(i, j): (usize, usize)| {
        let is_twisted = wrap == Wrap::Mobius && j % 2 == 1;
        let row = i * rows + if is_twisted { rows - 1 - to % rows } else { to % rows };
        let col = j * cols + to / rows;
        leaps(piece, row.abs_diff(6 * rows + from % rows), col.abs_diff(6 * cols + from / rows))
    };
    from != to && down.flat_map(|i| along().map(move |j| (i, j))).any(reaches)
}

#[test]
fn rooks_queens_and_mobius_bands_have_the_moves_of_their_definitions() {
    for piece in ["knight", "king", "rook", "queen", "bishop+knight"] {
        for &wrap in [Wrap::None].iter().chain(Wrap::JOINED) {
            for size @ [rows, cols] in [[1, 4], [2, 1], [2, 5], [3, 2], [4, 3], [5, 4], [4, 4]] {
                let board =
                    family(&format!("{rows}xn"), piece).with_wrap(wrap).board(cols).unwrap();
                let pairs = (0..rows * cols).flat_map(|u| (u..rows * cols).map(move |v| (u, v)));
                let moves = pairs.filter(|&(u, v)| joins(piece, wrap, size, u, v));
                assert!(board.graph().unwrap().edges().eq(moves), "{board}");
            }
        }
    }
    let piece = |name: &str| name.parse::<Piece>().unwrap().to_string();
    assert_eq!([piece("Rook+bishop+king"), piece("1,2+rook+0,5")], ["queen", "rook+knight"]);
}

#[test]
fn tables_of_riders_and_of_bands_agree_with_enumeration() {
    for (piece, wrap, rows, last) in [
        ("rook", Wrap::None, 2, 4),
        ("queen", Wrap::Rows, 2, 3),
        ("knight", Wrap::Mobius, 2, 6),
        ("knight", Wrap::Mobius, 3, 3),
        ("knight", Wrap::Mobius, 4, 2),
        ("wazir", Wrap::Mobius, 2, 6),
        ("wazir", Wrap::Mobius, 3, 4),
        ("wazir", Wrap::Mobius, 5, 2),
    ] {
        let family = family(&format!("{rows}xn"), piece).with_wrap(wrap);
        let tables = [Question::closed(), Question::open()]
            .map(|question| terms(&family, 1..=last, &question, Method::Auto).unwrap());
        for cols in 1..=last {
            let edges = Vec::from_iter(family.board(cols).unwrap().graph().unwrap().edges());
            let listed = tours(rows * cols, &|u, v| edges.contains(&(u.min(v), u.max(v))));
            for ((question, expected), table) in listed.iter().zip(&tables) {
                assert_eq!(&table[cols - 1], expected, "{question} on {family}, n = {cols}");
            }
        }
    }
}

#[test]
fn the_symmetries_of_a_mobius_band_are_its_mirrors() {
    for (piece, size @ [rows, cols]) in [("knight", [3, 3]), ("wazir", [2, 5]), ("wazir", [4, 3])] {
        let board =
            family(&format!("{rows}xn"), piece).with_wrap(Wrap::Mobius).board(cols).unwrap();
        let edges = Vec::from_iter(board.graph().unwrap().edges());
        let flips: [&dyn Fn(usize) -> usize; 4] = [
            &|v| v,
            &|v| v - v % rows + rows - 1 - v % rows,
            &|v| (cols - 1 - v / rows) * rows + v % rows,
            &|v| rows * cols - 1 - v,
        ];
        let least = |path: Vec<usize>| {
            let images = flips.map(|flip| Vec::from_iter(path.iter().map(|&v| flip(v))));
            images
                .into_iter()
                .flat_map(|image| [image.iter().rev().copied().collect(), image])
                .min()
        };
        let paths = paths(rows * cols, &|u, v| edges.contains(&(u.min(v), u.max(v))));
        let classes = BTreeSet::from_iter(paths.into_iter().map(least));
        let counted = count(&board, &Question::open().distinct(), &Options::default()).unwrap();
        assert_eq!(counted.value, classes.len().into(), "{size:?}");
    }
}

#[test]
fn a_band_pressed_flat_counts_as_its_boards_do() {
    let place = |text: &str| text.parse::<Place>().unwrap();
    let questions = [
        Question::closed(),
        Question::open().directed(),
        Question::covers().directed(),
        Question::cycles(),
        Question::open().start_at(place("1,1")).end_at(place("-1,-1")),
        Question::covers().without_move(place("1,1"), place("1,2")),
        Question::open().with_move(place("1,1"), place("1,-1")),
    ];
    for (piece, rows) in [("wazir", 1), ("wazir", 2), ("king", 2), ("wazir", 3), ("wazir+0,2", 1)] {
        for wrap in [Wrap::Cols, Wrap::Mobius, Wrap::Both] {
            let family = family(&format!("{rows}xn"), piece).with_wrap(wrap);
            let fits = |question: &&Question| question.check(&family.subject(9).unwrap()).is_ok();
            for question in questions.iter().filter(fits) {
                let [flat, apart] = [Method::Matrix, Method::Sparse]
                    .map(|method| terms(&family, 9..=10, question, method).unwrap());
                assert_eq!(flat, apart, "{question} on {family}");
            }
        }
    }
}

#[test]
fn a_narrow_band_has_a_proved_recurrence() {
    for (boards, piece) in [("2xn", "wazir"), ("3x2n", "wazir"), ("2xn", "king"), ("2xn", "knight")]
    {
        let family = family(boards, piece).with_wrap(Wrap::Mobius);
        let question = Question::closed();
        let found = recurrence(&family, &question, OddZeros::Skip, &Options::default()).unwrap();
        let counted = terms(&family, 1..=9, &question, Method::Sparse).unwrap();
        assert!(found.is_proved());
        assert_eq!(found.terms(9), Vec::from_iter(counted.into_iter().map(BigInt::from)));
    }
}

#[test]
fn random_lattices_agree_with_enumeration_by_every_method() {
    let mut random = ChaCha8Rng::seed_from_u64(15);
    for round in 0..40 {
        let (rows, reach) = *[(1, 3), (2, 2), (3, 1), (4, 1)].choose(&mut random).unwrap();
        let all =
            (0..rows * rows * (reach + 1)).map(|e| (e % rows, e / rows % rows, e / rows / rows));
        let mut edges = Vec::from_iter(all.filter(|_| random.random_bool(0.3 + 0.4 / rows as f64)));
        // Some are their own mirror images, either way, so that the shortcuts are taken.
        let images = edges.iter().map(|&(u, v, k)| match round % 4 {
            0 => (rows - 1 - u, rows - 1 - v, k),
            1 => (v, u, k),
            2 => (rows - 1 - v, rows - 1 - u, k),
            _ => (u, v, k),
        });
        edges.extend(Vec::from_iter(images));
        let family = Family::of_lattice(Lattice::new(rows, edges.clone()).unwrap());
        let leads = |a: usize, b: usize| {
            a != b
                && a / rows <= b / rows
                && edges.contains(&(a % rows, b % rows, b / rows - a / rows))
        };
        let joins = |a, b| leads(a, b) || leads(b, a);
        let last = 8 / rows;
        let to_far_end = Question::open().end_at(Place::Signed(0, -1));
        let listed = Vec::from_iter((1..=last).map(|n| {
            let ending =
                paths(n * rows, &joins).into_iter().filter(|path| path[0] == (n - 1) * rows);
            [&tours(n * rows, &joins)[..], &[(to_far_end.clone(), ending.count().into())]].concat()
        }));
        for (at, (question, _)) in listed[0].iter().enumerate() {
            let expected = Vec::from_iter(listed.iter().map(|counts| counts[at].1.clone()));
            for method in [Method::Auto, Method::Matrix, Method::Dense, Method::Sparse] {
                let counted = terms(&family, 1..=last, question, method).unwrap();
                assert_eq!(counted, expected, "{question} by {method} on {edges:?}");
            }
        }
        for (question, expected) in &listed[last - 1][..2] {
            let found = recurrence(&family, question, OddZeros::Keep, &Options::default()).unwrap();
            assert!(found.is_proved() && found.terms(last)[last - 1] == expected.clone().into());
            let halves = Options::default().method(Method::Halves);
            match count(family.subject(last).unwrap(), question, &halves) {
                Ok(count) => assert_eq!(&count.value, expected, "{question} on {edges:?}"),
                Err(error) => assert!(matches!(error, Error::Unsupported(_)), "{error}"),
            }
        }
    }
}

#[test]
fn in_a_box_a_piece_leaps_along_any_two_axes() {
    for sides in [&[2, 3, 4][..], &[4, 1, 3], &[3, 5, 2], &[2, 3, 2, 3]] {
        for piece in ["knight", "king", "queen"] {
            let graph = Graph::of_box(sides, &piece.parse().unwrap()).unwrap();
            let point = |v| Vec::from_iter(graph.label(v).split(',').map(|at| at.parse().unwrap()));
            let is_move = |&(u, v): &(usize, usize)| {
                let apart = point(u).into_iter().zip(point(v)).map(|(a, b)| usize::abs_diff(a, b));
                match Vec::from_iter(apart.filter(|&by| by > 0))[..] {
                    [a] => leaps(piece, a, 0),
                    [a, b] => leaps(piece, a, b),
                    _ => false,
                }
            };
            let size = sides.iter().product();
            let pairs = (0..size).flat_map(|u| (u..size).map(move |v| (u, v)));
            assert!(graph.edges().eq(pairs.filter(is_move)), "{piece} in {sides:?}");
            assert!((0..size).all(|v| graph.vertex_named(&graph.label(v)) == Some(v)));
            assert_eq!(point(size - 1), sides);
            assert_eq!(graph.vertex_named(&vec!["-1"; sides.len()].join(",")), Some(size - 1));
        }
    }
    // A box with a side of 1 is a board, however its cells are named.
    let thin = family("3x1xn", "knight");
    let flat = Family::strip(3);
    let corners = [(thin.place("3,1,-1"), &thin), (flat.place("3,-1"), &flat)];
    let [in_box, on_board] = corners.map(|(corner, family)| {
        terms(family, 1..=9, &Question::open().end_at(corner.unwrap()), Method::Auto).unwrap()
    });
    assert_eq!(in_box, on_board);
}

#[test]
fn distributions_follow_a_band_and_the_far_end_of_a_product() {
    let tally = |family: &Family, last, statistic: &Statistic| {
        let mut all = Vec::new();
        let question = Question::closed();
        distribution_table(
            family,
            1..=last,
            &question,
            statistic,
            &Options::default(),
            |_, counts| {
                all.push(counts);
                Ok(())
            },
        )
        .map(|_| all)
    };
    let band = family("2xn", "wazir").with_wrap(Wrap::Mobius);
    let mut weights = Weights::default();
    weights.add(Cell::new(0, 0), Cell::new(0, 1), 1).unwrap();
    let totals = tally(&band, 8, &Statistic::Weight(weights)).unwrap();
    let totals = Vec::from_iter(totals.iter().map(|counts| counts.values().sum::<BigUint>()));
    assert_eq!(totals, terms(&band, 1..=8, &Question::closed(), Method::Auto).unwrap());

    // The two ends of a product are alike.
    let prisms: Family = "K_3xP_n".parse().unwrap();
    let [near, far] = [["0,1", "1,1"], ["0,-1", "1,-1"]].map(|ends| {
        let [from, to] = ends.map(|end| prisms.place(end).unwrap());
        let mut weights = Weights::default();
        weights.add(from, to, 1).unwrap();
        tally(&prisms, 5, &Statistic::Weight(weights)).unwrap()
    });
    assert_eq!((near[2].len(), &near), (2, &far));
}

#[test]
fn a_lattice_is_read_however_it_is_saved() {
    let edges = |text: &str| {
        let (lattice, _) = read_lattice(text).map_err(|error| error.to_string())?;
        Ok::<_, String>(Vec::from_iter(lattice.graph(3).unwrap().edges()))
    };
    let clean = edges("1 2 0\n1 1 1\n1 2 2").unwrap();
    assert_eq!(clean, [(0, 1), (0, 2), (0, 5), (2, 3), (2, 4), (4, 5)]);
    for text in [
        "\u{FEFF}u,v,k\n1,2,0\n\n1,1,+1\n2,1,-2\n",
        "My strip;;\nK;From;To;note\n0;1;2;rung\n1,0;1;1\n2;1;2;\n;;",
        "# a comment\nleft\tright\thow far\n2\t1\t0\n1\t1\t1.0\n1\t2\t2\n1\t2\t2",
    ] {
        assert_eq!(edges(text), Ok(clean.clone()), "{text}");
    }
    for (text, cause) in [
        ("", "no edge"),
        ("a b\nb c", "`u v k`"),
        ("a b\na a 1\nb b 1", "line 1"),
        ("a b 0\na a 1.5", "line 2"),
        ("a b 0\na a 1 7", "line 2"),
        ("a a 2000000", "at most"),
    ] {
        assert!(edges(text).is_err_and(|why| why.contains(cause)), "{text}");
    }
}
