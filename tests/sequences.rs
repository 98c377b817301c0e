//! `oeis`, `check` and `verify`, as a script would run them.

mod common;

use common::{Ran, answer, run, run_with};
use std::fs;

/// The lines of a b-file that are terms.
fn terms(bfile: &str) -> Vec<&str> {
    bfile.lines().filter(|line| !line.starts_with('#')).collect()
}

fn published(id: &str) -> String {
    fs::read_to_string(format!("{}/data/oeis/{id}.txt", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn check(options: &str, file: impl AsRef<[u8]>) -> Ran {
    let args: Vec<&str> = ["check", "-"].into_iter().chain(options.split_whitespace()).collect();
    run_with(&args, file.as_ref())
}

#[track_caller]
fn expect(ran: Ran, status: i32, phrases: &[&str]) {
    let said = format!("{}{}", ran.stdout, ran.stderr);
    assert_eq!(ran.status, status, "{said}");
    for phrase in phrases {
        assert!(said.contains(phrase), "no {phrase:?} in:\n{said}");
    }
}

#[test]
fn an_entry_has_its_own_offset_index_and_conventions() {
    let entries = [
        ("A070030", 23),
        ("A158074", 8),
        ("A079312", 8),
        ("A165134", 5),
        ("A308131", 5),
        ("A391009", 4),
        ("A392000", 61),
        ("A390833", 45),
        ("A169769", 12),
        ("A328340", 5),
        ("A163433", 6),
        ("A383660", 6),
        ("A140521", 4),
        ("A222199", 3),
        ("A003042", 4),
    ];
    for (id, count) in entries {
        let bfile = answer(&format!("oeis {id} --terms {count}"));
        assert_eq!(terms(&bfile), terms(&published(id))[..count], "{id}");
    }
    assert_eq!(terms(&answer("oeis a169769 --to 10")), terms(&published("A169769"))[..7]);
}

#[test]
fn a_b_file_stops_before_the_first_term_that_is_too_long() {
    let ran = run("oeis 70030 --terms 1000000 --max-digits 40");
    let longer = answer("oeis 70030 --terms 60");
    let short =
        terms(&longer).into_iter().take_while(|line| line.split(' ').nth(1).unwrap().len() <= 40);
    assert_eq!(terms(&ran.stdout), short.collect::<Vec<_>>());
    expect(ran, 0, &["over 40 digits"]);
}

#[test]
fn our_b_file_is_strict() {
    let ran = check("--oeis A070030", run("oeis A070030 --terms 30").stdout);
    assert_eq!(ran.stderr, "");
    expect(ran, 0, &["30 of 30 terms agree"]);
}

#[test]
fn oeis_refuses_before_it_prints() {
    let refusals = [
        ("oeis A000045", 2, "--list"),
        ("oeis A169769 --to 3", 2, "starts at n = 4"),
        ("oeis A070030 --terms 0", 2, "--terms"),
        ("oeis A070030 --terms 99999999999", 3, "limit"),
        ("oeis A001230 --terms 8 --memory 100M", 3, "--to 3 is within reach"),
    ];
    for (line, status, phrase) in refusals {
        let ran = run(line);
        assert_eq!(ran.stdout, "", "{line}");
        expect(ran, status, &[phrase]);
    }
    assert!(
        answer("oeis --list")
            .contains("A079312  n >= 1   4 times the undirected open tours on 4 x n")
    );
}

#[test]
fn check_reads_files_as_they_are_saved() {
    let sheet = "Tours, 3 × 2n;\r\n;\r\nn;tours\r\n5;16\r\n7;1.536\r\n10;1.448.416\r\n";
    let utf16: Vec<u8> =
        format!("\u{FEFF}{sheet}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    expect(check("--oeis A070030", sheet), 0, &["3 of 3 terms agree"]);
    expect(check("--rows 3 --step 2", utf16), 0, &["3 of 3 terms agree"]);
    expect(check("", "%S A070030 0,0,0,0,16\n%O A070030 1,5\n"), 0, &["A070030", "5 of 5"]);
    expect(check("--oeis A169769", "0, 0, 0, 0, 0, 0, 6"), 0, &["n = 4, the offset of A169769"]);
    expect(check("--rows 3 --open --offset 7", "[52, 396]"), 0, &["n = 7, from --offset"]);
    expect(check("--rows 3 --open", "[52, 396]"), 2, &["--offset"]);
    expect(check("--oeis A070030", "n,a\n15,1.26169E+11\n"), 2, &["line 2", "digits were lost"]);
    expect(check("--oeis A070030 --open", "1 0\n"), 2, &["already says"]);
    expect(check("--rows 3 --start 1,4", "3 0\n4 2\n"), 0, &["1 of 2 terms agree, 1 fixed"]);
    expect(check("--oeis A070030 --to 5", "5 16\n6 1\n"), 0, &["1 of 1"]);
}

#[test]
fn check_reads_whatever_table_writes() {
    let formats = ["bfile", "data", "csv", "json", "markdown"];
    for (rows, lists, formats) in [("3", 1, &formats[..]), ("3..4", 2, &formats[2..])] {
        for format in formats {
            for (from, to) in [(1, 9), (3, 4), (7, 7)] {
                let table = answer(&format!(
                    "table {rows} --open --from {from} --to {to} --format {format}"
                ));
                let ran = check(&format!("--rows {rows} --open --offset {from}"), &table);
                let all = format!("{0} of {0} terms agree", to - from + 1);
                assert_eq!(
                    ran.stdout.matches(&all).count(),
                    lists,
                    "{table}\n{}{}",
                    ran.stdout,
                    ran.stderr
                );
            }
        }
    }
}

#[test]
fn check_names_what_a_list_counts_instead() {
    let mathworld = "16, 0, 164, 1488, 12756";
    let open = "open tours are given as closed";
    expect(check("--rows 4 --offset 3", mathworld), 1, &[open, "--directed", "1 of 5 terms agree"]);
    expect(check("--rows 4 --offset 1", mathworld), 1, &[open, "--directed", "belongs to n+2"]);
    expect(check("--oeis A070030", "16, 176, 1536, 15424"), 1, &["belongs to n+4"]);
    expect(check("--oeis A070030", "0 0\n1 0\n2 0\n3 0\n4 16\n5 176\n"), 1, &["belongs to n+1"]);
    expect(check("--rows 3", "5 16\n6 176\n7 1536\n"), 1, &["n against 2n", "3 x 2n"]);
    expect(check("--oeis A070030", "10 16\n11 0\n12 176\n"), 1, &["n against 2n"]);
    expect(
        check("--oeis A070030", "5 32\n6 352\n"),
        1,
        &["claimed 352, computed 176", "factor of 2"],
    );
    let one_slip = check("--oeis A070030", "5 16\n6 176\n7 176\n8 15424\n");
    assert!(!one_slip.stdout.contains("cause"), "{}", one_slip.stdout);
}

#[test]
fn check_judges_one_value() {
    expect(run("check --board 6x6 --value 9,862"), 0, &["1 of 1"]);
    expect(run("check --board 6x6 --value 355032"), 1, &["marked start"]);
    expect(run("check --board 6x6 --value 9826"), 1, &["swapped"]);
    expect(run("check --board 4x5 --value 82"), 1, &["open tours are given as closed"]);
    expect(run("check --board 5x5 --start 1,1 --value 304"), 0, &["1 of 1"]);
    expect(run("check --board 6x6 --distinct --value 1245"), 0, &["1 of 1"]);
    expect(run("check --graph dodecahedron --value 60"), 1, &["factor of 2"]);
    expect(run("check --board 6x6 --value 9862 --mod 100"), 0, &["agree modulo 100"]);
    let kraitchik = run("check --board 3x8 --open --value 376");
    assert!(!kraitchik.stdout.contains("cause"), "{}", kraitchik.stdout);
    expect(kraitchik, 1, &["claimed 376, computed 396"]);
}

#[test]
fn a_term_beyond_reach_is_never_called_right() {
    let squares = "--oeis A001230 --max-seconds 0.01";
    expect(check(squares, "2 0\n7 4\n"), 2, &["gap"]);
    expect(check(squares, "n,a\n2,0\n7,4\n"), 3, &["not checked: n = 7", "1 of 2"]);
    expect(check(squares, "n,a\n2,4\n7,4\n"), 1, &["not checked: n = 7"]);
    expect(run("check --board 16x16 --max-seconds 0.01 --value 4294"), 1, &["divisible by 4"]);
    expect(
        check("--oeis A308131", "1 0\n2 0\n"),
        0,
        &["1 of 2 terms agree, 1 fixed by convention"],
    );
}

#[test]
fn check_speaks_json() {
    let ran = check("--oeis A070030 --format json", "6 176\n7 1563\n");
    let found: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!((&found["agree"], &found["wrong"][0]["computed"]), (&1.into(), &"1536".into()));
}

#[test]
fn one_wrong_digit_in_the_data_fails_verify() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("oeis")).unwrap();
    let verify_with = |file: &str, text: &str| {
        fs::write(folder.path().join(file), text).unwrap();
        run_with(&["verify", "--full", "A070030", "--data", folder.path().to_str().unwrap()], b"")
    };
    let (listed, function) = (published("A070030"), published("A070030.gf"));
    expect(verify_with("oeis/A070030.txt", &listed), 0, &["23 of 23", "N. D. Elkies"]);
    expect(verify_with("oeis/A070030.gf.txt", &function), 0, &["500 of 500"]);
    expect(
        verify_with("oeis/A070030.gf.txt", &function.replace("-131072", "-131073")),
        1,
        &["FAILED  A070030.gf"],
    );
    let wrong = listed.replace("126169362176", "126169362177");
    expect(
        verify_with("oeis/A070030.txt", &wrong),
        1,
        &["a(15): expected 126169362177, computed 126169362176"],
    );
}

#[test]
fn verify_never_passes_what_it_left_out() {
    expect(run("verify --full open-8x32 --memory 100M"), 3, &["skipped open-8x32", "not checked"]);
    expect(run("verify --full 1230 --memory 100M"), 0, &["partly  A001230", "not checked: a(4)"]);
    expect(run("verify nonsense"), 2, &["no check is named"]);
}

#[test]
fn the_quick_verification_passes_from_any_folder() {
    let folder = tempfile::tempdir().unwrap();
    let mut verify = common::binary();
    let output = verify
        .args(["verify", "--max-seconds", "0.005"])
        .current_dir(folder.path())
        .output()
        .unwrap();
    let rows = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{rows}");
    for row in ["ok      dense", "ok      sparse", "ok      bitmask", "A070030", "closed-8x32"] {
        assert!(rows.contains(row), "no {row:?} in:\n{rows}");
    }
    assert!(!rows.contains("unknown"), "a file in data/oeis has no row in the catalogue:\n{rows}");
}

#[test]
#[ignore = "slow: sweeps boards of 8 rows"]
fn slow_published_errors_on_eight_rows_are_explained() {
    expect(run("check --board 8x11 --value 2085986745706526487660"), 1, &["multiple of 2^64"]);
    expect(
        run("check --board 8x8 --value 33439123484294"),
        1,
        &["13267364410532", "divisible by 4"],
    );
}
