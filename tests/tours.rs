//! Finding, listing, sampling, judging and drawing tours. The binary is run for what only it does:
//! its options, files and exit statuses.

use crate::common::{Ran, answer, run, run_with};
use std::collections::{HashMap, HashSet};
use tourcount::format::tour::{Format, Reader, Style, Writer, write_verdict};
use tourcount::format::{graph, shape};
use tourcount::tour::{Fault, Strategy, Tour, Tours, icosian};
use tourcount::{
    Board, Cell, Error, Graph, Options, Place, Question, Subject, Symmetry, Wrap, count,
};

const SEMIMAGIC: &str = "tests/fixtures/tours/semimagic.txt";

fn fails(line: &str, status: i32, message: &str) {
    let ran = run(line);
    assert_eq!((ran.status, ran.stdout.as_str()), (status, ""), "{line}: {}", ran.stderr);
    assert!(ran.stderr.contains(message), "{line}: {}", ran.stderr);
}

fn inspect(options: &str, input: &str) -> Ran {
    let args: Vec<_> = ["inspect", "-"].into_iter().chain(options.split_whitespace()).collect();
    run_with(&args, input.as_bytes())
}

fn board(size: &str) -> Board {
    size.parse().unwrap()
}

fn board_for(piece: &str, size: &str) -> Board {
    board(size).with_piece(piece.parse().unwrap())
}

fn ring() -> Board {
    shape::open("tests/fixtures/tours/ring.txt").unwrap().0
}

/// A cell counted from 1, as it prints.
fn at(row: usize, col: usize) -> Cell {
    Cell::new(row - 1, col - 1)
}

fn closed(subject: impl Into<Subject>) -> Tours {
    Tours::new(subject, &Question::closed()).unwrap()
}

fn asked(size: &str, question: Question) -> Tours {
    Tours::new(board(size), &question).unwrap()
}

fn found(tours: &Tours) -> Tour {
    tours.find(&Options::default()).unwrap().unwrap()
}

fn listed(tours: &Tours) -> Vec<Tour> {
    tours.list(&Options::default()).unwrap().map_or(Vec::new(), |all| all.into_vec().unwrap())
}

fn sampled(tours: &Tours, count: usize, seed: u64, options: &Options) -> Vec<Vec<usize>> {
    let drawn = tours.sample(count, seed, options).unwrap().unwrap().into_vec().unwrap();
    drawn.iter().map(Tour::vertices).collect()
}

/// The text, and the notes on it.
fn written(tours: &[Tour], format: Format, numbers: bool) -> (String, Vec<String>) {
    let mut text = Vec::new();
    let mut writer = Writer::new(&mut text, format).numbers(numbers);
    for tour in tours {
        writer.write(tour).unwrap();
    }
    let notes = writer.finish().unwrap();
    (String::from_utf8(text).unwrap(), notes)
}

fn read(reader: &Reader, text: &str) -> Result<Tour, Fault> {
    reader.read(text, &Options::default(), drop).unwrap()
}

fn report(verdict: &Result<Tour, Fault>, style: Style) -> String {
    let mut text = Vec::new();
    write_verdict(&mut text, verdict, style).unwrap();
    String::from_utf8(text).unwrap()
}

/// Checks a tour without the library's own validator, and gives its cells.
fn knights_tour(tour: &Tour, (rows, cols): (usize, usize)) -> Vec<Cell> {
    let cells = tour.cells().unwrap();
    let board: HashSet<_> = (1..=rows).flat_map(|r| (1..=cols).map(move |c| at(r, c))).collect();
    assert_eq!((cells.len(), cells.iter().copied().collect()), (board.len(), board));
    assert!(cells.windows(2).all(|pair| is_move(pair[0], pair[1])));
    cells
}

fn is_move(a: Cell, b: Cell) -> bool {
    a.row().abs_diff(b.row()) * a.col().abs_diff(b.col()) == 2
}

#[test]
fn find_honours_the_question_by_every_method() {
    use Strategy::{Auto, Backtrack, Construct, Warnsdorff};
    for (size @ (rows, cols), is_closed, prefix, method) in [
        ((300, 301), true, &[][..], Construct),
        ((8, 8), true, &[at(5, 5)], Auto),
        ((8, 8), false, &[], Auto),
        ((99, 99), false, &[at(50, 36)], Auto),
        ((4, 100), false, &[at(4, 51)], Auto),
        ((8, 8), true, &[], Warnsdorff),
        ((6, 7), true, &[at(3, 3)], Backtrack),
        ((30, 30), true, &[at(5, 5), at(7, 6), at(9, 7)], Auto),
    ] {
        let question = if is_closed { Question::closed() } else { Question::open() };
        let tours = asked(&format!("{rows}x{cols}"), question).prefix(prefix.to_vec()).unwrap();
        let tour = tours.find_by(method, &Options::default()).unwrap().unwrap();
        let cells = knights_tour(&tour, size);
        assert!(cells.starts_with(prefix), "{size:?}");
        assert!(!prefix.is_empty() || cells[0] == at(1, 1), "{size:?}");
        assert_eq!(is_move(cells[0], cells[cells.len() - 1]), is_closed, "{size:?} {method:?}");
    }
    assert_eq!(found(&asked("7x7", Question::open().end(at(4, 4)))).labels()[48], "4,4");
    let cells = found(&asked("3x40", Question::open().start(at(1, 1)).end(at(2, 21)))).labels();
    assert_eq!([&cells[0], &cells[119]], ["1,1", "2,21"]);
    let symmetric = found(&asked("10x10", Question::closed().symmetry(Symmetry::QuarterTurn)));
    assert_eq!(symmetric.inspect().unwrap().symmetries, ["half-turn", "quarter-turn"]);
}

#[test]
fn the_options_of_find_list_and_sample_reach_the_library() {
    let moves = |tours: &[Tour]| written(tours, Format::Moves, false).0.trim_end().to_owned();
    let from_e4 = closed(board("8x8")).prefix([at(5, 5), at(7, 6)]).unwrap();
    assert_eq!(
        answer("find 8x8 --start e4 --prefix e4 7,6 --format moves"),
        moves(&[found(&from_e4)])
    );
    let to_the_centre = asked("7x7", Question::open().end(at(4, 4)));
    assert_eq!(answer("find 7x7 --end 4,4 --format moves"), moves(&[found(&to_the_centre)]));
    assert_eq!(answer("find 1x1 --open"), "1");
    assert_eq!(answer("list 3x10 --limit 3"), moves(&listed(&closed(board("3x10")))[..3]));
    let fresh = run("sample 5x6 --count 5");
    let noted: Vec<_> = fresh.stderr.split(' ').skip(1).take(2).collect();
    assert_eq!(
        answer(&format!("sample 5x6 --count 5 {}", noted.join(" "))),
        fresh.stdout.trim_end()
    );
}

#[test]
fn find_tells_no_tour_from_an_open_question() {
    for (tours, reason) in [
        (closed(board("7x7")), "number of cells is odd"),
        (closed(board("4x1000000")), "outer"),
        (asked("9x9", Question::open().start(at(1, 2))), "1,2 has the other"),
        (asked("8x8", Question::open().start(at(8, 1)).end(at(1, 8))), "differ in colour"),
        (asked("3x7", Question::open().start(at(2, 4))), "complete search"),
        (asked("12x12", Question::closed().symmetry(Symmetry::QuarterTurn)), "rotation"),
        (closed(board_for("camel", "8x8")), "no moves lead"),
        (closed(Graph::petersen()), "complete search"),
    ] {
        let none = tours.find(&Options::default()).unwrap().unwrap_err();
        assert!(none.reason().contains(reason), "{none}");
    }
    fails("find 7x7", 1, "7x7 has no closed tour: every move");
    fails("list 7x7", 1, "--open asks for");
    fails("find --graph petersen --method warnsdorff", 3, "stuck at");
    fails("find 10x10 --piece giraffe --timeout 0", 3, "question is open");
    fails("find 100000x100000", 3, "smaller board");
}

#[test]
fn what_has_no_meaning_is_refused_by_name() {
    fails("find 8x8 --method construct --piece king", 2, "--method construct");
    fails("find 8x8 --method construct --start a1 --end a8", 2, "--method construct");
    fails("find 6x6 --method warnsdorff --symmetry any", 2, "--symmetry");
    fails("find 6x8 --symmetry quarter-turn", 2, "--symmetry");
    fails("find 8x8 --prefix a1 a2", 2, "illegal");
    fails("find 8x8 --start a2 --prefix a1 b3", 2, "--start");
    fails("find 8x8 --numbers", 2, "--numbers");
    fails("find 8x8 --timeout -1", 2, "seconds");
    fails("find --graph dodecahedron --format grid", 2, "--format grid");
    fails("find 8x8 --open --format tsplib", 2, "only closed tours");
    fails("list 6x6 --covers", 2, "--covers");
    fails("list 6x6 --distinct --prefix a1", 2, "--distinct");
    fails("list 6x6 --format svg", 3, "at most 2000");
    fails("sample 6x6 --mod 7", 2, "--mod");
}

#[test]
fn list_gives_as_many_different_tours_as_count_counts() {
    let open = Question::open;
    let corner = at(1, 1);
    let kinds = [Question::closed(), Question::closed().directed(), open(), open().directed()];
    let mut on_boards = vec![
        open().start(corner),
        open().end(corner).directed(),
        open().start(corner).end(at(3, 2)),
        open().start(corner).symmetry(Symmetry::Any),
    ];
    for kind in kinds.iter().flat_map(|kind| [kind.clone(), kind.clone().distinct()]) {
        use Symmetry::{Any, FlipRows, HalfTurn, QuarterTurn};
        on_boards.extend([Any, HalfTurn, QuarterTurn, FlipRows].map(|s| kind.clone().symmetry(s)));
        on_boards.push(kind);
    }
    let on_graphs =
        [&kinds[..], &[open().start_vertex(1), open().start_vertex(1).end_vertex(0)]].concat();
    let boards = ["1x1", "3x4", "5x5", "5x6", "3x10"].map(board).into_iter().chain([
        board_for("wazir", "1x3"),
        board_for("wazir", "4x4"),
        board_for("king", "3x3"),
        board("3x4").with_wrap(Wrap::Cols),
        ring(),
    ]);
    let graphs = ["dodecahedron", "petersen", "complete:2", "complete:5", "hypercube:3"]
        .map(|name| (graph::open(name, None).unwrap().single().unwrap().into(), &on_graphs));
    let options = Options::default();
    for (subject, questions) in boards.map(|board| (Subject::from(board), &on_boards)).chain(graphs)
    {
        for question in questions {
            let (tours, counted) =
                match (Tours::new(&subject, question), count(&subject, question, &options)) {
                    (Err(Error::Invalid(_)), Err(Error::Invalid(_))) => continue,
                    (tours, counted) => {
                        (tours.unwrap(), usize::try_from(counted.unwrap().value).unwrap())
                    }
                };
            let listed = tours.list(&options).unwrap().map(|all| all.into_vec().unwrap());
            assert_eq!(listed.is_err(), counted == 0, "{question} on {subject}");
            let listed = listed.unwrap_or_default();
            let different: HashSet<_> = listed.iter().map(Tour::vertices).collect();
            assert_eq!(
                (listed.len(), different.len()),
                (counted, counted),
                "{question} on {subject}"
            );
        }
    }
}

#[test]
fn list_gives_the_published_numbers_on_6x6() {
    let all = closed(board("6x6"));
    let classes = Question::closed().distinct();
    let different: HashSet<_> =
        listed(&all).iter().map(|tour| knights_tour(tour, (6, 6))).collect();
    assert_eq!(different.len(), 9862);
    assert_eq!(listed(&asked("6x6", classes.clone())).len(), 1245);
    assert_eq!(listed(&asked("6x6", classes.clone().symmetry(Symmetry::QuarterTurn))).len(), 5);
    let prefix = [at(1, 1), at(2, 3), at(3, 5)];
    let mut beginning = listed(&asked("6x6", Question::closed().directed()));
    beginning.retain(|tour| tour.cells().unwrap().starts_with(&prefix));
    assert_eq!(listed(&all.prefix(prefix).unwrap()).len(), beginning.len());
    let endless = asked("50x50", classes).list(&Options::default()).unwrap().unwrap();
    assert_eq!(endless.limit(3).into_vec().unwrap().len(), 3);
}

#[test]
fn sample_passes_a_chi_squared_test_against_list() {
    let questions = [
        closed(board("5x6")),
        asked("3x10", Question::closed().directed()),
        asked("3x12", Question::closed().distinct()),
        asked("3x7", Question::open().directed()),
        asked("5x5", Question::open().distinct()),
        asked("5x5", Question::open().start(at(3, 3))),
        asked("5x5", Question::open().end(at(1, 3))),
        asked("6x6", Question::closed().symmetry(Symmetry::HalfTurn)),
        Tours::new(board_for("wazir", "4x4"), &Question::open()).unwrap(),
        closed(Graph::dodecahedron()),
        closed(Graph::dodecahedron()).prefix([7, 1]).unwrap(),
    ];
    for (question, tours) in questions.iter().enumerate() {
        let mut drawn: HashMap<_, f64> =
            listed(tours).iter().map(|tour| (tour.vertices(), 0.0)).collect();
        let sample = sampled(tours, 50 * drawn.len(), 1, &Options::default());
        assert_eq!(sample.len(), 50 * drawn.len(), "{question}");
        for tour in &sample {
            *drawn.get_mut(tour).expect("it is listed") += 1.0;
        }
        let statistic: f64 = drawn.values().map(|seen| (seen - 50.0).powi(2) / 50.0).sum();
        // Its cube root is nearly normal (Wilson and Hilferty).
        let freedom = drawn.len() as f64 - 1.0;
        let variance = 2.0 / (9.0 * freedom);
        let deviations = ((statistic / freedom).cbrt() - 1.0 + variance) / variance.sqrt();
        assert!(
            deviations.abs() < 4.0,
            "{question}: {statistic} with {freedom} degrees of freedom"
        );
    }
}

#[test]
fn sample_repeats_for_the_same_seed() {
    let tours = closed(board("6x6"));
    let options = Options::default();
    let draw = |seed, threads| sampled(&tours, 5, seed, &options.clone().threads(threads));
    assert_eq!(draw(1, 1), draw(1, 3));
    assert_ne!(draw(1, 1), draw(2, 1));
    // For comparison: some cells of the tour that version 0.1.0 draws from over 2^32.
    let long =
        sampled(&closed(board("3x40")), 1, 1, &options.clone().method(tourcount::Method::Dense));
    assert_eq!(long[0][50..58], [54, 59, 60, 67, 74, 75, 82, 87]);
    assert_eq!(sampled(&asked("1x1", Question::open()), 2, 1, &options), [[0], [0]]);
    for tours in [closed(board("4x9")), closed(Graph::petersen())] {
        let none = tours.sample(1, 1, &options).unwrap().unwrap_err();
        assert!(none.to_string().contains("no closed tour"));
    }
    fails("sample 4x9 --seed 1", 1, "no closed tour");
}

#[test]
fn inspect_reports_on_a_semimagic_tour() {
    let sums = ["260"; 8].join(" ");
    let verdict = Reader::default().read_file(SEMIMAGIC, &Options::default(), drop).unwrap();
    let expected = format!(
        "tour: open, on 8x8\nsymmetries: none\ncrossings: 98\nturns: 62\n\
         angles: 12 of 37°, 6 of 53°, 24 of 90°, 8 of 127°, 12 of 143°\nrow sums: {sums}\n\
         column sums: {sums}\ndiagonal sums: 282 210\nsums: semimagic\n"
    );
    assert_eq!(report(&verdict, Style::Text), expected);
    let json = answer(&format!("inspect {SEMIMAGIC} --format json"));
    assert_eq!(inspect("", &json).stdout, expected);
    assert!(
        json.starts_with(r#"{"closed": false, "tour": true, "symmetries": [], "crossings": 98, "#)
    );
    assert!(
        json.contains(r#""diagonal_sums": [282,210], "semimagic": true, "magic": false, "rows""#)
    );
}

/// Whether the text is a list, and the JSON line of each verdict.
fn verdicts(reader: &Reader, text: impl AsRef<[u8]>, options: &Options) -> (bool, Vec<String>) {
    let verdicts = reader.verdicts(text.as_ref(), options).unwrap();
    let is_list = verdicts.is_list();
    let mut lines = Vec::new();
    let each = |verdict| {
        lines.push(report(&verdict, Style::Json));
        Ok(std::ops::ControlFlow::Continue(()))
    };
    verdicts.visit(drop, each).unwrap();
    (is_list, lines)
}

#[test]
fn a_list_in_any_format_gives_the_verdict_on_each_tour() {
    // The longer lists are over a quarter of this, which is the most that may be held.
    let options = Options::default().memory(20_000);
    let cube = Graph::hypercube(3).unwrap();
    for tours in [closed(board("3x10")), closed(&cube), asked("4x5", Question::open())] {
        let all = listed(&tours);
        let named = Reader::on(tours.subject());
        let each = Vec::from_iter(all.iter().map(|tour| report(&Ok(tour.clone()), Style::Json)));
        let formats = [Format::Moves, Format::Grid, Format::Json, Format::Tsplib];
        for &format in &formats[..3 + usize::from(tours.are_closed())] {
            let (file, ..) = written(&all, format, false);
            assert_eq!(verdicts(&named, &file, &options), (true, each.clone()), "{format:?}");
            let (file, ..) = written(&all[..1], format, false);
            assert_eq!(verdicts(&named, &file, &options), (false, each[..1].to_vec()));
        }
    }
}

#[test]
fn a_list_may_have_titles_and_slips_and_one_tour_may_have_many_lines() {
    let reader = Reader::default();
    let options = Options::default();
    let list = written(&listed(&asked("3x4", Question::open())), Format::Moves, false).0;
    let clean = verdicts(&reader, &list, &options);
    let wide = "\u{FEFF}".encode_utf16().chain(list.encode_utf16()).flat_map(u16::to_le_bytes);
    for saved in [
        format!("\u{FEFF}Tours of 3 by 4\n\n{list}\n# the end").into_bytes(),
        list.replace('\n', "\r\n\r\n").into_bytes(),
        list.replace('\n', "\r").into_bytes(),
        list.replace(' ', "; ").into_bytes(),
        wide.collect(),
    ] {
        assert_eq!(verdicts(&reader, saved, &options), clean);
    }
    let (_, slipped) = verdicts(&reader, list.replacen("2,3", "2,x", 1) + "1,1 2,3", &options);
    assert!(slipped[0].contains("at line 1: ") && slipped[8].contains("at line 9: only 2 of"));
    assert_eq!(slipped[1..8], clean.1[1..]);
    let king = Reader::of("king".parse().unwrap(), Wrap::None);
    assert_eq!(verdicts(&king, &list, &options).1.concat().matches("illegal").count(), 8);
    // The first row is a king's tour of 1x8.
    let rows = "1,1 1,2 1,3 1,4 1,5 1,6 1,7 1,8\n\n2,8 2,7 2,6 2,5 2,4 2,3 2,2 2,1";
    assert!(!verdicts(&king, rows, &options).0);
}

#[test]
fn inspect_gives_a_line_for_each_tour_of_a_list() {
    let list = answer("list 3x3 --piece king --open");
    let mixed = inspect("--piece king", &list);
    let open = inspect("--piece king --open", &list);
    assert_eq!((mixed.status, mixed.stdout.lines().count()), (0, 392));
    assert!(mixed.stderr.contains("144 of the 392 are taken as closed"), "{}", mixed.stderr);
    assert_eq!((open.stdout.matches(r#"{"closed": false"#).count(), &*open.stderr), (392, ""));
    assert_eq!(inspect("--piece king --format moves", &list).stdout.trim_end(), list);
    assert_eq!(inspect("", &list).status, 1);
    assert!(run_with(&["inspect"], answer("find 6x6").as_bytes()).stdout.contains(r#""turns": "#));
}

#[test]
fn the_reader_reads_what_the_writer_writes() {
    let torus = board("4x4").with_wrap(Wrap::Both);
    let cube = Graph::hypercube(3).unwrap();
    for (tours, reader) in [
        (closed(board("5x6")), Reader::default()),
        (closed(ring()), Reader::on(ring())),
        (closed(torus), Reader::of("knight".parse().unwrap(), Wrap::Both)),
        (closed(&cube), Reader::on(&cube)),
    ] {
        let tour = [found(&tours)];
        let named = Reader::on(tours.subject());
        for format in [Format::Grid, Format::Moves, Format::Json, Format::Tsplib] {
            let reader = if format == Format::Tsplib { &named } else { &reader };
            let again = read(reader, &written(&tour, format, false).0).unwrap();
            assert_eq!((again.is_closed(), again.labels()), (true, tour[0].labels()), "{format:?}");
        }
    }
    let grid = written(&[found(&closed(ring()))], Format::Grid, false).0;
    assert_eq!(read(&Reader::default(), &grid).unwrap().subject(), &ring().into());
    assert_eq!(inspect("--wrap both", &answer("find 4x4 --wrap both")).status, 0);
}

#[test]
fn tsplib_numbers_the_vertices_from_one() {
    let square =
        listed(&Tours::new(Graph::hypercube(2).unwrap(), &Question::closed().directed()).unwrap());
    let head = "NAME : tour\nTYPE : TOUR\nDIMENSION : 4\nTOUR_SECTION\n1\n2\n4\n3\n-1\n";
    assert_eq!(written(&square[..1], Format::Tsplib, false).0, format!("{head}EOF\n"));
    assert_eq!(
        written(&square, Format::Tsplib, false).0,
        format!("{head}1\n3\n4\n2\n-1\n-1\nEOF\n")
    );
    let wheel = "inspect tests/fixtures/tours/wheel6.tour --graph tests/fixtures/tours/wheel6.hcp";
    assert_eq!(answer(&format!("{wheel} --format moves")), "1 2 3 4 5 6");
}

#[test]
fn one_file_of_tours_has_one_subject() {
    let mut writer = Writer::new(Vec::new(), Format::Svg);
    writer.write(&found(&closed(board("5x6")))).unwrap();
    writer.write(&found(&closed(board("5x6")))).unwrap();
    assert!(matches!(writer.write(&found(&closed(board("6x5")))), Err(Error::Invalid(_))));
}

#[test]
fn inspect_names_the_first_fault() {
    for (input, fault) in [
        ("1 4 7 10\n12 9 2 6\n3 5 11 8", "from 1,2 to 3,2 (move 4 to 5) is illegal"),
        ("a3 c2 a1 c2 b1", "c2 (2,3) is repeated, at moves 2 and 4"),
        ("a3 c2 a1 b3 d2", "only 5 of the 12 cells"),
        ("a3 c2 a1 b3 d2 b1 c3 d1 b2 d3 c1 a2 a3", "closes"),
        ("{\"closed\": true, \"cells\": [[1, 1]]}", "closes"),
    ] {
        let said = report(&read(&Reader::default(), input), Style::Text);
        assert!(said.starts_with("not a tour: ") && said.contains(fault), "{said}");
    }
    let stray = Tour::new(board("3x4"), [Place::Vertex(0)]).unwrap();
    assert!(report(&stray, Style::Json).starts_with(r#"{"tour": false, "fault": "move 1 lands"#));
    let ran = inspect("", "a3 c2 a1 b3 d2");
    assert!(ran.status == 1 && ran.stdout.starts_with("not a tour: "));
    assert_eq!(inspect("", "1 2\n3").status, 2);
    assert!(inspect("--quiet", "1,4,7\n6,,2\n3,8,5").stderr.contains("taken for a hole"));
}

#[test]
fn icosian_completes_every_start() {
    let complete = |start: &[usize]| {
        let all = icosian::completions(start.to_vec(), &Options::default()).unwrap().unwrap();
        all.into_vec().unwrap().iter().map(Tour::vertices).collect::<Vec<_>>()
    };
    // 30 cycles in two directions, shared evenly among the edges that leave a vertex.
    assert_eq!([complete(&[7]).len(), complete(&[7, 1]).len()], [60, 20]);
    let whole = &complete(&[0, 1, 2, 3, 4])[..1];
    assert_eq!(complete(&whole[0]), whole);

    let completions = "0 1 2 3 4 13 12 11 10 9 8 7 6 15 16 17 18 19 14 5\n\
                       0 1 2 3 4 13 14 19 15 16 17 18 12 11 10 9 8 7 6 5";
    assert_eq!(answer("icosian 0 1 2 3 4"), completions);
    assert_eq!(answer("list --graph dodecahedron --prefix 0 1 2 3 4"), completions);
    assert!(answer("icosian --census").ends_with("\n360 in 2 ways\n120 in 4 ways"));
    fails("icosian 0 1 3", 2, "from 1 to 3");
    fails("icosian 0 1 0", 2, "repeated");
    fails("icosian 0 20", 2, "\"20\"");
    fails("icosian 5 6 7 1 2 3 4", 1, "no closed tour");
}

#[test]
fn a_picture_is_chosen_by_the_name_of_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let drawn = |line: &str, name: &str| {
        let file = folder.path().join(name);
        let args: Vec<_> = line.split(' ').chain(["--output", file.to_str().unwrap()]).collect();
        run_with(&args, b"");
        std::fs::read_to_string(file).ok()
    };
    let numbered = drawn(&format!("inspect {SEMIMAGIC} --numbers"), "a.svg").unwrap();
    assert_eq!(numbered.matches("<text").count(), 64);
    assert!(drawn("icosian 0 1 2", "b.tex").unwrap().ends_with("\\end{tikzpicture}\n"));
    assert!(drawn("find 6x6", "e.tour").unwrap().ends_with("\n-1\nEOF\n"));
    assert_eq!(drawn("list 5x5", "c.svg"), None);
    assert_eq!(drawn("find 6x6", "d.png"), None);
}

/// The tour around a ring of vertices with these names.
fn around(names: &[&str]) -> [Tour; 1] {
    let edge = |at: usize| format!("{}\t{}\n", names[at], names[(at + 1) % names.len()]);
    let edges: String = (0..names.len()).map(edge).collect();
    let ring = graph::read(edges, Some(graph::GraphFormat::Edges)).unwrap().single().unwrap();
    [found(&closed(ring))]
}

#[test]
fn names_of_vertices_stay_text() {
    let draw = |format| written(&around(&["<b>", "x & y", "50%_"]), format, false).0;
    assert!(draw(Format::Svg).contains(">&lt;b&gt;<") && draw(Format::Svg).contains(">x &amp; y<"));
    assert!(draw(Format::Tikz).contains(r"{50\%\_}") && draw(Format::Tikz).contains(r"{x \& y}"));
    assert!(draw(Format::Moves).contains("\"x & y\""));
}

#[test]
fn tikz_says_what_pdflatex_cannot_do() {
    let (greek, notes) = written(&around(&["α", "Ω", "Βé"]), Format::Tikz, false);
    assert!(
        greek.contains(r"{\ensuremath{\alpha}}") && greek.contains(r"\Omega") && notes.is_empty()
    );
    assert!(greek.contains("{Bé}"));
    assert!(written(&around(&["a", "b", "Ж"]), Format::Tikz, false).1[0].contains("'Ж'"));
    let large = [found(&closed(board("100x100")))];
    assert_eq!(written(&large, Format::Tikz, false).1, [""; 0]);
    assert!(written(&large, Format::Tikz, true).1[0].contains("memory of pdflatex"));
}

#[test]
#[ignore = "needs pdflatex with TikZ"]
fn needs_pdflatex_to_set_the_pictures() {
    let letters: String = ('¡'..='ſ').chain('Α'..='ω').chain("Ж漢…".chars()).collect();
    let folder = tempfile::tempdir().unwrap();
    for tour in [around(&["a", "b", &letters]), [found(&closed(board("100x100")))]] {
        let picture = written(&tour, Format::Tikz, false).0;
        let document = format!(
            "\\documentclass{{article}}\\usepackage{{tikz}}\\begin{{document}}\n{picture}\\end{{document}}"
        );
        std::fs::write(folder.path().join("tour.tex"), document).unwrap();
        let mut latex = std::process::Command::new("pdflatex");
        let ran = latex.args(["-halt-on-error", "tour"]).current_dir(&folder).output().unwrap();
        assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stdout));
    }
}

#[test]
fn the_manual_shows_what_its_command_draws() {
    let drawn = answer("list 6x6 --distinct --symmetry quarter-turn --format svg");
    assert!(drawn.lines().eq(include_str!("../docs/images/tours-quarter-turn.svg").lines()));
}

#[test]
#[ignore = "needs rsvg-convert"]
fn needs_rsvg_to_render_the_pictures() {
    let folder = tempfile::tempdir().unwrap();
    for line in [
        "find 8x8 --numbers",
        "list 3x4 --wrap cols --limit 7",
        "icosian 0 1 2 3 4",
        "find 300x300",
    ] {
        let file = folder.path().join("picture.svg");
        std::fs::write(&file, answer(&format!("{line} --format svg"))).unwrap();
        let png = std::process::Command::new("rsvg-convert").arg(&file).output().unwrap();
        assert!(png.status.success() && png.stdout.starts_with(b"\x89PNG"), "{line}");
    }
}
