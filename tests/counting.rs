//! `count`, `table`, `estimate` and `completions`, by the library and as a script sees them.

use crate::common::{self, answer, run, run_with, strips, written};
use serde_json::Value;
use std::fs;
use tourcount::format::table::TableFormat::{self, Bfile, Csv, Data, Json, Latex, Markdown};
use tourcount::{Board, Cell, Error, Family, Grid, Method, Options, Question, count, format};

/// The lines of a b-file, less its comments.
fn terms(bfile: &str) -> Vec<&str> {
    bfile.lines().filter(|line| !line.starts_with('#')).collect()
}

fn json(line: &str) -> Value {
    serde_json::from_str(&answer(&format!("{line} --format json"))).unwrap()
}

fn text(grid: &Grid, format: TableFormat) -> String {
    written(grid, format, &Options::default()).unwrap().0
}

/// The command prints no result, and one line that has these words.
fn assert_refused(line: &str, status: i32, words: &str) {
    let ran = run(line);
    assert_eq!((ran.status, ran.stdout.as_str()), (status, ""), "{line}: {}", ran.stderr);
    assert!(
        ran.stderr.lines().count() == 1 && ran.stderr.contains(words),
        "{line}: {}",
        ran.stderr
    );
}

#[test]
fn counts() {
    for (line, count) in [
        ("6x6", "9862"),
        ("6X5", "8"),
        ("10×3", "16"),
        ("5*5 --open --directed", "1728"),
        ("5x5 --start a1", "304"),
        ("5x5 --end 1,1 --directed", "304"),
        ("1x1 --open --directed", "1"),
        ("1x1", "0"),
        ("2x9 --open --method sparse", "0"),
        ("6x6 --mod 1000", "862"),
        ("6x6 --distinct --mod 2^64", "1245"),
        ("6x6 --distinct --mod 4", "1"),
        ("4x4 --piece 0,1", "6"),
        ("3x3 --piece wazir --wrap both", "48"),
        ("3x3 --cycle-length all", "1"),
        ("--graph dodecahedron", "30"),
        ("--graph complete:5 --start 0 --end 4", "6"),
    ] {
        assert_eq!(answer(&format!("count {line}")), count, "{line}");
    }
    assert_eq!(run_with(&["count", "5 x 6"], b"").stdout, "8\n");
}

#[test]
fn a_named_method_runs_and_json_says_so() {
    let board = Board::new(3, 4).unwrap();
    let question = Question::open();
    for (method, name) in [
        (Method::Dense, "dense"),
        (Method::Sparse, "sparse"),
        (Method::Bitmask, "bitmask"),
        (Method::Backtrack, "backtrack"),
        (Method::Recurrence, "recurrence"),
    ] {
        let options = Options::default().method(method);
        let mut line = Vec::new();
        let tours = count(&board, &question, &options).unwrap();
        format::count::write_json(&mut line, &board, &question, &options, &tours).unwrap();
        let result: Value = serde_json::from_slice(&line).unwrap();
        assert_eq!((&result["count"], &result["method"]), (&"8".into(), &name.into()));
        assert_eq!(result["question"], "undirected open tours");
        assert_eq!(result["version"], env!("CARGO_PKG_VERSION"));
    }
    assert_eq!(json("count 5x5 --method sparse")["method"], "sparse");
}

#[test]
fn an_approximate_count_says_that_it_is_one() {
    let text = answer("estimate 3x4 --open --tours");
    assert!(text.starts_with("undirected open tours on 3x4\napproximately:  8\nstandard error: "));
    let about = json("estimate 3x4 --open --directed --tours");
    assert!(about["approximately"] == "16" && about["count"].is_null(), "{about}");
    assert!(about["relative_error"].as_f64().unwrap() <= 0.01);
    assert_refused("estimate 6 --to 8 --tours", 2, "--tours");
    assert_refused("estimate 6x6 --tours --mod 7", 2, "drop --mod");
}

#[test]
fn json_keeps_the_order_of_its_keys() {
    for (line, keys) in [
        (
            "count 3x4",
            "count method subject question modulus version checks notes warnings seconds memory_bytes",
        ),
        (
            "table 3 --to 1",
            "n count rows cols method subject question modulus version checks notes warnings seconds memory_bytes",
        ),
        (
            "estimate 3x4",
            "method memory_bytes seconds fits passes states disk_bytes ranks traffic_bytes_per_column available_bytes available_disk_bytes remedies subject question modulus version",
        ),
    ] {
        let object = json(&format!("{line} --mod 7"));
        assert!(object.as_object().unwrap().keys().eq(keys.split(' ')), "{object}");
    }
}

#[test]
fn imagined_ranks_do_not_count() {
    let outcome =
        count(Board::new(5, 6).unwrap(), &Question::closed(), &Options::default().ranks(2));
    assert!(matches!(outcome, Err(Error::Invalid(why)) if why.contains("for estimates")));
}

#[test]
fn colours_answer_at_once() {
    for board in
        ["99x99", "99999999x99999999 --distinct", "99x99 --start 1,2", "50x50 --cycle-length 7"]
    {
        let ran = run(&format!("count {board}"));
        assert_eq!(ran.stdout, "0\n", "{board}: {}", ran.stderr);
        assert!(ran.stderr.contains("colour"), "{board}: {}", ran.stderr);
    }
    assert_eq!(run("count 99x99 --quiet").stderr, "");
}

#[test]
fn bad_input_gets_one_line() {
    for (line, words) in [
        ("count", "name a board"),
        ("count 0x5", "at least 1"),
        ("count 8x", "ROWSxCOLS"),
        ("count -3x4", "negative"),
        ("count 6x6 --threads 0", "threads"),
        ("count 6x6 --mod 1", "2 to 2^64"),
        ("count 6x6 --mod 18446744073709551617", "2 to 2^64"),
        ("count 6x6 --memory lots", "8G"),
        ("count 6x6 --opne", "--open"),
        ("count 6x6 --piece 0,0", "no leap"),
        ("count 6x6 --piece pawn", "no piece"),
        ("count 6x6 --start 7,1", "not a cell"),
        ("count 6x6 --start a1 --end 6,1", "the same"),
        ("count 6x6 --path-length 4 --distinct", "--distinct"),
        ("count 6x6 --with a1:b2", "--with"),
        ("count 6x6 --with a1:b3 --without b3:a1", "--without"),
        ("count 6x6 --covers --open", "--covers"),
        ("count 6x6 --covers --start a1", "--covers"),
        ("count 6x6 --cycle-length 4 --symmetry any", "--cycle-length"),
        ("count 5x6 --symmetry quarter-turn", "quarter-turn"),
        ("count --graph petersen --distinct", "--graph"),
        ("count --graph petersen --piece king", "--piece"),
        ("count --graph petersen --method recurrence", "recurrence"),
        ("table 3 --from 5 --to 4", "above"),
        ("table 3", "--to"),
        ("table 0 --to 4", "rows"),
        ("table 6..3 --to 4", "rising"),
        ("table 3 --square --to 4", "--square"),
        ("table 3 --to 4 --start 4,1", "not a cell"),
        ("table 6 --to 6 --symmetry quarter-turn", "quarter-turn"),
        ("table 3..4 --to 4 --format bfile", "one width"),
        ("count 6x6 --digraph", "--digraph needs --graph"),
        ("count 6x6 --graph petersen", "--graph does not go with naming a board"),
        ("count 6x6 --format csv", "with --by"),
        ("estimate 3 --to 4 --digraph", "--digraph does not go with a table"),
        ("estimate A070030 --product petersen", "--product does not go with an entry"),
        ("check --value 8 --board 5x6 --step 2", "--step does not go with --value"),
        ("table nx2x2 --to 3 --weights -", "change their names"),
    ] {
        assert_refused(line, 2, words);
    }
}

#[test]
fn what_cannot_fit_is_refused() {
    for line in ["count 2000x2000", "count 2000x2000 --symmetry half-turn", "count 64x64 --open"] {
        assert_refused(line, 3, "smaller count");
    }
    assert_refused("count 12x12", 3, "available");
    for line in ["count 6x8", "table 6 --to 14", "table --square --to 6"] {
        assert_refused(&format!("{line} --memory 1k"), 3, "1.00 kB is available");
    }
    assert_refused("count 3x100000000000", 3, "limit");
    assert_eq!(json("estimate 6x8 --memory 1k")["fits"], false);
    assert_eq!(json("estimate 6 --to 10")["fits"], true);
}

#[test]
fn tables_in_every_format() {
    let closed = |rows, terms| strips(rows, terms, Question::closed());
    assert_eq!(terms(&text(&closed(3..=3, 10..=13), Bfile)), ["10 16", "11 0", "12 176", "13 0"]);
    assert_eq!(terms(&text(&closed(12..=12, 3..=3), Bfile)), ["3 176"]);
    let even = |terms| Grid::new([(Family::strip(3).step(2), Question::closed())], terms).unwrap();
    assert_eq!(text(&even(5..=6), Csv), "n,count\n5,16\n6,176");
    assert_eq!(text(&closed(5..=6, 5..=6), Csv), "n,5xn,6xn\n5,0,8\n6,8,9862");
    assert_eq!(
        text(&closed(5..=6, 6..=6), Markdown),
        "|  n | 5xn |  6xn |\n| -: | --: | ---: |\n|  6 |   8 | 9862 |"
    );
    assert_eq!(
        text(&even(5..=6), Latex),
        "\\begin{tabular}{rr}\n$n$ & count \\\\\n\\hline\n  5 &    16 \\\\\n6 & 176 \\\\\n\\end{tabular}"
    );
    assert!(text(&closed(3..=4, 1..=1), Latex).contains(r"$n$ & $3 \times n$ & $4 \times n$ \\"));
    let term: Value = serde_json::from_str(&text(&even(6..=6), Json)).unwrap();
    assert_eq!((&term["n"], &term["cols"], &term["count"]), (&6.into(), &12.into(), &"176".into()));
    let mixed = [Question::open(), Question::closed()].map(|question| (Family::strip(3), question));
    assert!(Grid::new(mixed, 1..=2).is_err() && Grid::new([], 1..=2).is_err());
}

#[test]
fn the_options_of_a_table_pick_its_boards() {
    assert_eq!(terms(&answer("table --square --step 2 --to 3")), ["1 0", "2 0", "3 9862"]);
    assert_eq!(answer("table 3,5 --from 6 --to 6 --format csv"), "n,3xn,5xn\n6,0,8");
    assert_eq!(answer("table --square --to 5 --start a1 --format data"), "1, 0, 0, 0, 304");
    assert_eq!(answer("table 3 --step 2 --from 5 --to 6 --format csv"), "n,count\n5,16\n6,176");
    assert_eq!(
        answer("table 3..4 --to 2"),
        text(&strips(3..=4, 1..=2, Question::closed()), Markdown)
    );
}

#[test]
fn a_grid_gives_the_cells_that_fit() {
    let options = Options::default().method(Method::Bitmask).threads(1).memory(1_000_000);
    for question in [Question::open(), Question::open().start(Cell::new(0, 1))] {
        let families =
            [4, 1, 2, 3].map(|rows| Family::strip(rows).with_piece("king".parse().unwrap()));
        let grid =
            Grid::new(families.clone().map(|family| (family, question.clone())), 1..=10).unwrap();
        let (csv, done) = written(&grid, Csv, &options).unwrap();
        assert!(done.gaps.iter().map(|gap| gap.family.rows()).eq([4, 2, 3].map(Some)), "{done:?}");
        assert_eq!(csv.lines().count(), 11);
        for (n, row) in (1..).zip(csv.lines().skip(1)).skip(1) {
            let alone = families.each_ref().map(|family| {
                let outcome = count(family.board(n).unwrap(), &question, &options);
                outcome.map_or(String::new(), |count| count.to_string())
            });
            assert_eq!(row, format!("{n},{}", alone.join(",")));
        }
    }
    let tight = "--open --piece king --method bitmask --memory 1M --threads 1 --quiet";
    let ran = run(&format!("table 1..4 --to 6 --format json {tight}"));
    assert_eq!(ran.status, 3);
    assert!(ran.stderr.contains("4 x n (king) is left blank from n = 4"), "{}", ran.stderr);
    let last: Value = serde_json::from_str(ran.stdout.lines().last().unwrap()).unwrap();
    assert!(last["subject"] == "4x3 (king)" && last["checks"].is_array(), "{last}");
    let wider = run(&format!("table 8..9 --to 2 --format csv {tight}"));
    assert!(
        wider.stdout.ends_with("\n1,1,1\n") && wider.stderr.contains("already 8 x n"),
        "{}",
        wider.stderr
    );
    assert_refused(&format!("table 4..5 --from 5 --to 6 {tight}"), 3, "available");
}

#[test]
fn the_name_of_a_file_never_gets_another_format() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(name).display().to_string();
    for (line, name, start) in [
        ("table 3..4 --to 2", "t.tex", r"\begin{tabular}{rrr}"),
        ("table 3 --to 2", "t.CSV", "n,count"),
        ("table 3 --to 2", "t.out", "# undirected"),
        ("table 3 --to 2 --format csv", "t.xls", "n,count"),
        ("count 3x4", "c.json", r#"{"count":"0""#),
        ("info 3x3", "g.dot", "graph"),
        ("info 3x3", "g.json", "{"),
        ("check --board 3x4 --value 0", "v.json", "{"),
        ("recurrence 2 --piece wazir", "r.json", "{"),
        ("estimate 3x4", "e.jsonl", r#"{"method""#),
    ] {
        answer(&format!("{line} -o {}", file(name)));
        assert!(fs::read_to_string(file(name)).unwrap().starts_with(start), "{name}");
    }
    for (line, name, words) in [
        ("table 3 --to 2 -o", "t.xlsx", "does not write .xlsx"),
        ("table 3 --to 2 --plot", "t.png", "SVG"),
        ("oeis A070030 -o", "b.csv", "does not write .csv"),
        ("find 5x6 -o", "t.html", "does not write .html"),
        ("info 3x3 --laceable -o", "i.dot", "does not write .dot"),
        ("recurrence 3 -o", "r.pdf", "does not write .pdf"),
        ("count 3x4 -o", "c.tex", "does not write .tex"),
    ] {
        assert_refused(&format!("{line} {}", file(name)), 2, words);
    }
}

#[test]
fn a_data_line_ends_on_a_whole_term() {
    let question = Question::closed();
    let options = Options::default();
    let grid = Grid::new([(Family::strip(3).step(2), question.clone())], 1..=100).unwrap();
    let (line, done) = written(&grid, Data, &options).unwrap();
    assert!(line.len() <= 260 && done.report.notes.concat().contains("n = 23"), "{line}: {done:?}");
    let last = count(Board::new(3, 46).unwrap(), &question, &options).unwrap();
    assert!(line.ends_with(&format!(", {last}")));
}

#[test]
fn four_rows_come_with_a_warning() {
    let table =
        |terms, question| written(&strips(4..=4, terms, question), Data, &Options::default());
    let (line, done) = table(1..=12, Question::closed()).unwrap();
    let notes = done.report.notes.concat();
    assert_eq!(line, ["0"; 12].join(", "));
    assert!(notes.contains("16, 0, 164, 1488, 12756") && notes.contains("directed open"));
    assert!(table(1..=6, Question::open()).unwrap().1.report.notes.is_empty());
    assert!(run("table 4 --to 2").stderr.contains("add --open --directed"));
}

#[test]
fn a_double_check_says_how() {
    for line in ["count 6x6", "count 5x5", "count 6x6 --distinct --mod 7", "table 3 --to 40 --open"]
    {
        let ran = run(&format!("{line} --double-check --stats"));
        assert_eq!(ran.stdout.trim_end(), answer(line));
        assert!(ran.stderr.contains("counted again by the"), "{line}: {}", ran.stderr);
        assert!(ran.stderr.contains("peak memory"), "{line}: {}", ran.stderr);
    }
}

#[test]
fn pictures_as_people_type_them() {
    let count = |picture: &str| run_with(&["count", "--shape", "-"], picture.as_bytes());
    for ring in
        ["...\n.#.\n...", "\u{FEFF}\r\n. . .\r\n. # .\r\n. . . \r\n\r\n", "#...\n#.#.\n#...#\n"]
    {
        assert_eq!(count(ring).stdout, "1\n", "{ring:?}");
    }
    for (picture, words) in [
        ("...\n.x.\n", "line 2, column 2"),
        ("...\n. .\n...\n", "line 2, column 3"),
        ("...\n\n...\n", "line 2"),
        ("##\n", "no cell"),
        ("", "no cell"),
    ] {
        let ran = count(picture);
        assert!(ran.status == 2 && ran.stderr.contains(words), "{picture:?}: {}", ran.stderr);
    }
}

#[test]
fn a_stream_of_graphs_gives_a_count_each() {
    let ran = run_with(&["count", "--graph", "-"], b"Bw\nA_\nC~\n");
    assert_eq!((ran.stdout.as_str(), ran.stderr.contains("because")), ("1\n0\n3\n", false));
}

#[test]
fn files_appear_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let [file, partial, plot] =
        ["b.txt", "b.txt.partial", "plot.svg"].map(|f| folder.path().join(f));
    let table = |boards: &str| {
        let files = format!("--output {} --plot {}", file.display(), plot.display());
        run(&format!("table {boards} --from 12 --to 14 {files}")).status
    };
    fs::write(&partial, "the work of an earlier run").unwrap();
    assert_eq!(table("6 --memory 1k"), 3);
    assert_eq!(fs::read_to_string(&partial).unwrap(), "the work of an earlier run");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

    // The old file goes only when the new results are as long.
    assert_eq!(table("3"), 0);
    assert_eq!(fs::read_to_string(&partial).unwrap(), "the work of an earlier run");
    fs::write(&partial, "# an earlier run\n12 176\n13 0\n").unwrap();
    assert_eq!(table("3"), 0);
    assert_eq!(terms(&fs::read_to_string(&file).unwrap()), ["12 176", "13 0", "14 1536"]);
    // The growth per column is the square root of 1536/176.
    assert!(fs::read_to_string(&plot).unwrap().contains(">2.95420<") && !partial.exists());
    assert_refused(
        &format!("count 3x4 --output {}", file.join("below").display()),
        3,
        "cannot write",
    );
}

/// Starts a table that would run for a long time, and reads its first lines.
fn long_table() -> (std::process::Child, impl Iterator<Item = String>) {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;
    let mut command = common::binary();
    command.args(["table", "3", "--to", "3000", "--distinct", "--open", "--quiet"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.nth(5).unwrap(), "4 3");
    (child, lines)
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let (mut child, lines) = long_table();
    drop(lines);
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[cfg(unix)]
#[test]
fn an_interruption_leaves_whole_terms() {
    common::heed_interrupts();
    for signal in ["INT", "TERM"] {
        let (mut child, lines) = long_table();
        common::signal(&child, signal);
        let last = lines.last().unwrap_or("4 3".into());
        assert_eq!(child.wait().unwrap().code(), Some(130));
        let (n, count) = last.split_once(' ').unwrap();
        assert_eq!(answer(&format!("count 3x{n} --distinct --open")), count);
    }
}

#[test]
fn the_help_tells_of_more_than_knights() {
    assert!(answer("-h").contains("Hamiltonian cycles and paths"));
    for line in ["-h", "--help", "count --help"] {
        assert!(answer(line).contains("grid graph"), "{line}");
    }
}

#[test]
fn completions_know_the_options() {
    assert!(answer("completions bash").contains("--cycle-length"));
}
