//! Published values: entries of the OEIS, and the tables in D. E. Knuth, The Art of Computer
//! Programming, Pre-Fascicle 8A (F8A), answers 134 to 139.

use tourcount::Symmetry::{Any, FlipCols, FlipRows, HalfTurn, QuarterTurn};
use tourcount::{
    BigUint, Board, Cell, Family, Graph, Options, Question, Subject, Wrap, count, table,
};

/// The terms of an entry, up to n = `last`.
fn entry(id: &str, last: usize) -> Vec<(usize, BigUint)> {
    let file = format!("{}/data/oeis/{id}.txt", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(file).unwrap();
    let pairs =
        text.lines().filter(|line| !line.starts_with('#')).filter_map(|l| l.split_once(' '));
    let terms = pairs.map(|(n, value)| (n.parse().unwrap(), value.parse().unwrap()));
    let terms: Vec<_> = terms.take_while(|&(n, _)| n <= last).collect();
    assert!(!terms.is_empty(), "{id} has no term up to {last}");
    terms
}

fn value(subject: impl Into<Subject>, question: &Question) -> BigUint {
    count(subject, question, &Options::default()).unwrap().value
}

fn assert_count(board: &str, question: Question, published: u64) {
    let board: Board = board.parse().unwrap();
    assert_eq!(value(&board, &question), published.into(), "{question} on {board}");
}

fn assert_table(id: &str, last: usize, family: Family, question: Question) {
    let published = entry(id, last);
    let terms = published[0].0..=published[published.len() - 1].0;
    let mut counted = Vec::new();
    table(&family, terms, &question, &Options::default(), |n, value| {
        counted.push((n, value));
        Ok(())
    })
    .unwrap();
    assert_eq!(counted, published, "{id}");
}

fn assert_boards(id: &str, last: usize, board: impl Fn(usize) -> Board, question: Question) {
    for (n, published) in entry(id, last) {
        assert_eq!(value(board(n), &question), published, "{id}({n})");
    }
}

fn strips_by_symmetry(last: usize) {
    let closed = Question::closed;
    let open = Question::open;
    let three = || Family::strip(3);
    assert_table("A169765", last, three(), closed().symmetry(FlipCols));
    assert_table("A169768", last, three(), closed().symmetry(Any).distinct());
    assert_table("A169769", last, three(), closed().distinct());
    assert_table("A169776", last, three(), open().symmetry(Any).distinct());
    assert_table("A169777", last, three(), open().distinct());
    assert_table("A328341", last / 2, Family::strip(4), open().distinct());
    let odd = |n| Board::new(4, 2 * n - 1).unwrap();
    assert_boards("A328340", last / 3, odd, open().symmetry(Any).distinct());
    for ((n, one), (_, other)) in entry("A169766", last).into_iter().zip(entry("A169767", last)) {
        assert_eq!(value(Board::new(3, n).unwrap(), &closed().symmetry(HalfTurn)), one + other);
    }
}

#[test]
fn short_strips_by_symmetry() {
    strips_by_symmetry(22);
}

#[test]
#[ignore = "slow: ten seconds"]
fn slow_long_strips_by_symmetry() {
    strips_by_symmetry(100);
}

/// Each row is a board, its tours with a mirror, and its Eulerian and Bergholtian tours.
fn assert_symmetric(rows: &[(&str, u64, u64, u64)]) {
    for &(board, mirror, eulerian, bergholtian) in rows {
        assert_count(board, Question::closed().symmetry(FlipRows), mirror);
        assert_count(board, Question::closed().symmetry(HalfTurn), eulerian + bergholtian);
        assert_count(board, Question::closed().symmetry(HalfTurn).directed(), 2 * eulerian);
    }
}

#[test]
fn knuths_narrow_symmetric_tours() {
    assert_symmetric(&[
        ("6x5", 4, 0, 0),
        ("6x7", 530, 526, 38),
        ("6x9", 20582, 22210, 3724),
        ("8x5", 0, 0, 22),
        ("10x5", 2266, 1212, 494),
        ("12x5", 0, 0, 8858),
        ("14x5", 722396, 498926, 123028),
        ("16x5", 0, 0, 3145086),
        ("18x5", 238539296, 167812624, 47966908),
    ]);
}

#[test]
#[ignore = "slow: minutes, and several GB"]
fn slow_knuths_wide_symmetric_tours() {
    assert_symmetric(&[
        ("6x11", 994660, 1477090, 363594),
        ("6x13", 45129332, 100121632, 19156740),
        ("6x15", 2082753196, 6606415888, 1265006728),
        ("8x7", 0, 0, 21968),
        ("8x9", 0, 0, 17072474),
        ("8x11", 0, 0, 8868635684),
        ("10x7", 18480426, 16330492, 3346312),
        ("10x9", 56275825112, 49470226538, 19308979910),
        ("12x7", 0, 0, 452675596),
        ("14x7", 539780910056, 529843978930, 101557666784),
    ]);
}

/// The 6x6 figures are from G. P. Jelliss, Knight's Tour Notes, and 10x10 is T. W. Marlow's.
#[test]
fn squares_by_symmetry() {
    let closed = Question::closed;
    let open = Question::open;
    assert_count("6x6", closed().distinct(), 1245);
    assert_count("6x6", closed().symmetry(QuarterTurn).distinct(), 5);
    assert_count("6x6", closed().symmetry(HalfTurn).distinct(), 5 + 17);
    assert_count("6x6", closed().symmetry(HalfTurn), 78);
    assert_count("10x10", closed().symmetry(QuarterTurn), 831804);
    assert_count("5x5", open().directed().distinct(), 216);
    assert_count("5x5", open().distinct(), 112);
    assert_count("5x5", open().symmetry(Any).distinct(), 8);
    let giraffe = Board::new(10, 10).unwrap().with_piece("giraffe".parse().unwrap());
    assert_eq!(value(&giraffe, &closed().symmetry(QuarterTurn)), 100u8.into());
}

/// B. D. McKay, report TR-CS-97-03.
#[test]
#[ignore = "slow: ten seconds, and 3 GB"]
fn slow_the_chessboard_by_symmetry() {
    assert_count("8x8", Question::closed().symmetry(HalfTurn), 2432932);
    assert_count("8x8", Question::closed().distinct(), 1658420855433);
    assert_count("8x8", Question::covers().directed(), 2849759680u64.pow(2));
}

/// The first `cells` cells of a strip, column by column.
fn ragged(rows: usize, cells: usize) -> Board {
    let cols = cells.div_ceil(rows);
    let holes = (cells..rows * cols).map(|cell| Cell::new(cell % rows, cell / rows));
    Board::new(rows, cols).unwrap().with_holes(holes).unwrap()
}

fn ragged_boards(cells: usize) {
    for (id, rows) in
        [("A383660", 3), ("A383661", 5), ("A383662", 6), ("A383663", 7), ("A383664", 8)]
    {
        assert_boards(id, cells / 2, |n| ragged(rows, 2 * n), Question::closed());
    }
    assert_boards("A389758", cells - 4, |n| ragged(8, n), Question::open());
}

#[test]
fn small_shapes() {
    ragged_boards(38);
}

#[test]
#[ignore = "slow: a minute, and 3 GB"]
fn slow_large_shapes() {
    ragged_boards(66);
}

#[test]
fn short_cycles() {
    let square = |side| Board::new(side, side).unwrap();
    assert_boards("A163433", 20, |n| square(n + 2), Question::cycles_of_length(4));
    assert_table("A289181", 20, Family::squares(), Question::cycles_of_length(6));
    assert_table("A234623", 5, Family::squares(), Question::cycles());
}

#[test]
fn other_pieces_and_graphs() {
    let squares = |piece: &str| Family::squares().with_piece(piece.parse().unwrap());
    assert_table("A003763", 4, squares("wazir").step(2), Question::closed());
    assert_table("A096969", 7, squares("wazir"), Question::open().directed());
    assert_table("A158651", 5, squares("king"), Question::open().directed());
    assert_table("A222199", 5, squares("wazir").with_wrap(Wrap::Both), Question::closed());
    assert_eq!(value(Graph::dodecahedron(), &Question::open()), 1620u32.into());
    assert_eq!(value(Graph::petersen(), &Question::open().start_vertex(3)), 24u32.into());
}

#[test]
fn triangular_grids() {
    // For comparison: the beginnings of A112676 and A112675.
    let cycles = crate::common::answer("table triangle:n --from 2 --to 7 --format data");
    assert_eq!(cycles, "1, 1, 3, 26, 474, 17214");
    assert_eq!(crate::common::answer("count --graph triangle:4 --open --directed"), "228");
    assert_eq!(crate::common::run("count --graph triangle:0").status, 2);
    assert_eq!(crate::common::run("count --graph triangle:99999999999").status, 3);
}
