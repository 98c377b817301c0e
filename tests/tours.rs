//! `find`, `list`, `sample`, `inspect` and `icosian`, as a script sees them.

mod common;

use common::{Ran, answer, run, run_with};
use std::collections::{HashMap, HashSet};

const RING: &str = "--shape tests/fixtures/tours/ring.txt";

fn fails(line: &str, status: i32, message: &str) {
    let ran = run(line);
    assert_eq!((ran.status, ran.stdout.as_str()), (status, ""), "{line}: {}", ran.stderr);
    assert!(ran.stderr.contains(message), "{line}: {}", ran.stderr);
}

fn inspect(options: &str, input: &str) -> Ran {
    let args: Vec<_> = ["inspect", "-"].into_iter().chain(options.split_whitespace()).collect();
    run_with(&args, input.as_bytes())
}

/// Checks a line of moves without the program's own validator, and gives its cells.
fn knights_tour(line: &str, (rows, cols): (i64, i64)) -> Vec<(i64, i64)> {
    let cell =
        |word: &str| word.split_once(',').map(|(r, c)| (r.parse().unwrap(), c.parse().unwrap()));
    let cells: Vec<(i64, i64)> = line.split(' ').map(|word| cell(word).unwrap()).collect();
    let board: HashSet<_> = (1..=rows).flat_map(|r| (1..=cols).map(move |c| (r, c))).collect();
    assert_eq!((cells.len(), cells.iter().copied().collect()), (board.len(), board));
    assert!(cells.windows(2).all(|pair| is_move(pair[0], pair[1])));
    cells
}

fn is_move(a: (i64, i64), b: (i64, i64)) -> bool {
    ((a.0 - b.0) * (a.1 - b.1)).abs() == 2
}

#[test]
fn find_honours_its_options_by_every_method() {
    for (options, size, first, closed) in [
        ("300x301 --method construct", (300, 301), (1, 1), true),
        ("8x8 --start e4", (8, 8), (5, 5), true),
        ("8x8 --open", (8, 8), (1, 1), false),
        ("99x99 --open --start 50,36", (99, 99), (50, 36), false),
        ("4x100 --open --start 4,51", (4, 100), (4, 51), false),
        ("8x8 --method warnsdorff", (8, 8), (1, 1), true),
        ("6x7 --method backtrack --start 3,3", (6, 7), (3, 3), true),
        ("30x30 --prefix 5,5 7,6 9,7", (30, 30), (5, 5), true),
    ] {
        let cells = knights_tour(&answer(&format!("find {options} --format moves")), size);
        assert_eq!(
            (cells[0], is_move(cells[0], cells[cells.len() - 1])),
            (first, closed),
            "{options}"
        );
    }
    assert!(answer("find 7x7 --end 4,4 --format moves").ends_with(" 4,4"));
    let tour = answer("find 3x40 --start 1,1 --end 2,21 --format moves");
    assert!(tour.starts_with("1,1 ") && tour.ends_with(" 2,21"));
    assert_eq!(answer("find 1x1 --open"), "1");
    let symmetric = inspect("", &answer("find 10x10 --symmetry quarter-turn"));
    assert!(symmetric.stdout.contains("symmetries: half-turn, quarter-turn\n"));
}

#[test]
fn find_tells_no_tour_from_an_open_question() {
    fails("find 7x7", 1, "number of cells is odd");
    fails("find 4x1000000", 1, "outer");
    fails("find 9x9 --open --start 1,2", 1, "1,2 has the other");
    fails("find 8x8 --start a1 --end h8", 1, "differ in colour");
    fails("find 3x7 --open --start 2,4", 1, "complete search");
    fails("find 12x12 --symmetry quarter-turn", 1, "rotation");
    fails("find 8x8 --piece camel", 1, "no moves lead");
    fails("find --graph petersen", 1, "complete search");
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
    fails("list 6x6 --covers", 2, "--covers");
    fails("list 6x6 --distinct --prefix a1", 2, "--distinct");
    fails("list 6x6 --format svg", 3, "at most 2000");
    fails("sample 6x6 --mod 7", 2, "--mod");
}

#[test]
fn list_prints_as_many_different_lines_as_count_counts() {
    let boards = [
        "1x1",
        "1x3 --piece wazir",
        "3x4",
        "5x5",
        "5x6",
        "3x10",
        "4x4 --piece wazir",
        "3x3 --piece king",
        "3x4 --wrap cols",
        RING,
    ];
    let symmetries = [
        "",
        "--symmetry any",
        "--symmetry half-turn",
        "--symmetry quarter-turn",
        "--symmetry flip-rows",
    ];
    let ends = [
        "--start 1,1",
        "--end 1,1 --directed",
        "--start 1,1 --end 3,2",
        "--start 1,1 --symmetry any",
    ];
    let mut questions = Vec::new();
    for board in boards {
        questions.extend(ends.map(|ends| format!("{board} {ends}")));
        for kind in ["", "--directed", "--open", "--open --directed"] {
            for classes in ["", "--distinct"] {
                questions.extend(
                    symmetries.map(|symmetry| format!("{board} {kind} {classes} {symmetry}")),
                );
            }
        }
    }
    for graph in ["dodecahedron", "petersen", "complete:2", "complete:5", "hypercube:3"] {
        let kinds =
            ["", "--directed", "--open", "--open --directed", "--start 1", "--start 1 --end 0"];
        questions.extend(kinds.map(|kind| format!("--graph {graph} {kind}")));
    }
    for question in questions {
        let (counted, listed) =
            (run(&format!("count {question}")), run(&format!("list {question}")));
        if counted.status != 0 {
            assert_eq!((counted.status, listed.status), (2, 2), "{question}: {}", counted.stderr);
            continue;
        }
        let count: usize = counted.stdout.trim().parse().unwrap();
        let different: HashSet<_> = listed.stdout.lines().collect();
        assert_eq!((listed.stdout.lines().count(), different.len()), (count, count), "{question}");
        assert_eq!(listed.status, i32::from(count == 0), "{question}");
    }
}

#[test]
fn list_gives_the_published_numbers_on_6x6() {
    let all = answer("list 6x6");
    assert_eq!(
        all.lines().map(|line| knights_tour(line, (6, 6))).collect::<HashSet<_>>().len(),
        9862
    );
    assert_eq!(answer("list 6x6 --distinct").lines().count(), 1245);
    assert_eq!(answer("list 6x6 --distinct --symmetry quarter-turn").lines().count(), 5);
    let beginning = answer("list 6x6 --directed")
        .lines()
        .filter(|line| line.starts_with("1,1 2,3 3,5 "))
        .count();
    assert_eq!(answer("list 6x6 --prefix 1,1 2,3 3,5").lines().count(), beginning);
    assert_eq!(answer("list 50x50 --distinct --limit 3").lines().count(), 3);
}

#[test]
fn sample_passes_a_chi_squared_test_against_list() {
    let questions = [
        "5x6",
        "3x10 --directed",
        "3x12 --distinct",
        "3x7 --open --directed",
        "5x5 --open --distinct",
        "5x5 --start 3,3",
        "5x5 --end 1,3",
        "6x6 --symmetry half-turn",
        "4x4 --piece wazir --open",
        "--graph dodecahedron",
    ];
    for question in questions {
        let list = answer(&format!("list {question}"));
        let mut drawn: HashMap<&str, f64> = list.lines().map(|line| (line, 0.0)).collect();
        let sample = answer(&format!("sample {question} --seed 1 --count {}", 50 * drawn.len()));
        assert_eq!(sample.lines().count(), 50 * drawn.len(), "{question}");
        sample.lines().for_each(|line| *drawn.get_mut(line).expect(question) += 1.0);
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
    let draw = |options: &str| answer(&format!("sample 6x6 --count 5 {options}"));
    assert_eq!(draw("--seed 1 --threads 1"), draw("--seed 1 --threads 3"));
    assert_ne!(draw("--seed 1"), draw("--seed 2"));
    let fresh = run("sample 6x6 --count 5");
    let noted: Vec<_> = fresh.stderr.split(' ').skip(1).take(2).collect();
    assert_eq!(draw(&noted.join(" ")), fresh.stdout.trim_end());
    assert_eq!(answer("sample 1x1 --open --count 2"), "1,1\n1,1");
    fails("sample 4x9 --seed 1", 1, "no closed tour");
    fails("sample --graph petersen --seed 1", 1, "no closed tour");
}

#[test]
fn inspect_reports_on_a_semimagic_tour() {
    let sums = ["260"; 8].join(" ");
    let report = answer("inspect tests/fixtures/tours/semimagic.txt");
    let expected = format!(
        "tour: open, on 8x8\nsymmetries: none\ncrossings: 98\nrow sums: {sums}\n\
         column sums: {sums}\ndiagonal sums: 282 210\nsums: semimagic"
    );
    assert_eq!(report, expected);
    let json = answer("inspect tests/fixtures/tours/semimagic.txt --format json");
    assert_eq!(inspect("", &json).stdout.trim_end(), expected);
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!((&json["semimagic"], &json["diagonal_sums"][1]), (&true.into(), &210.into()));
}

#[test]
fn inspect_reads_what_find_writes() {
    for (place, hint) in [
        ("5x6", ""),
        (RING, RING),
        ("4x4 --wrap both", "--wrap both"),
        ("--graph hypercube:3", "--graph hypercube:3"),
    ] {
        for format in ["", "--format moves", "--format json"] {
            let ran = inspect(hint, &answer(&format!("find {place} {format}")));
            assert!(ran.stdout.starts_with("tour: closed"), "{place} {format}: {}", ran.stderr);
        }
    }
    assert_eq!(inspect("", &answer(&format!("find {RING}"))).status, 0);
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
        let ran = inspect("", input);
        assert_eq!(ran.status, 1, "{input}");
        assert!(
            ran.stdout.starts_with("not a tour: ") && ran.stdout.contains(fault),
            "{}",
            ran.stdout
        );
    }
    assert_eq!(inspect("", "1 2\n3").status, 2);
}

#[test]
fn icosian_completes_every_start() {
    let completions = "0 1 2 3 4 13 12 11 10 9 8 7 6 15 16 17 18 19 14 5\n\
                       0 1 2 3 4 13 14 19 15 16 17 18 12 11 10 9 8 7 6 5";
    assert_eq!(answer("icosian 0 1 2 3 4"), completions);
    assert_eq!(answer("list --graph dodecahedron --prefix 0 1 2 3 4"), completions);
    // 30 cycles in two directions, shared evenly among the edges that leave a vertex.
    assert_eq!(["icosian 7", "icosian 7 1"].map(|line| answer(line).lines().count()), [60, 20]);
    let whole = completions.lines().next().unwrap();
    assert_eq!(answer(&format!("icosian {whole}")), whole);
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
    let numbered = drawn("inspect tests/fixtures/tours/semimagic.txt --numbers", "a.svg").unwrap();
    assert_eq!(numbered.matches("<text").count(), 64);
    assert!(drawn("icosian 0 1 2", "b.tex").unwrap().ends_with("\\end{tikzpicture}\n"));
    assert_eq!(drawn("list 5x5", "c.svg"), None);
    assert_eq!(drawn("find 6x6", "d.png"), None);
}

#[test]
fn names_of_vertices_stay_text() {
    let draw = |format| {
        let edges = b"<b>\tx & y\nx & y\t50%_\n50%_\t<b>\n";
        run_with(&["find", "--graph", "-", "--graph-format", "edges", "--format", format], edges)
            .stdout
    };
    assert!(draw("svg").contains(">&lt;b&gt;<") && draw("svg").contains(">x &amp; y<"));
    assert!(draw("tikz").contains(r"{50\%\_}") && draw("tikz").contains(r"{x \& y}"));
    assert!(draw("moves").contains("\"x & y\""));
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
