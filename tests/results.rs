//! The tables in `data/results` against the published values, their transposes and fresh counts.

mod common;

use std::collections::BTreeMap;

/// A file under `data/`, whether its tours are open, its rows, and its columns for each n.
type Table = (&'static str, bool, usize, usize);

const RESULTS: &[Table] = &[
    ("results/closed-7x2n.txt", false, 7, 2),
    ("results/closed-8xn.txt", false, 8, 1),
    ("results/closed-9x2n.txt", false, 9, 2),
    ("results/open-6xn.txt", true, 6, 1),
    ("results/open-7xn.txt", true, 7, 1),
    ("results/open-8xn.txt", true, 8, 1),
];

const PUBLISHED: &[Table] = &[
    ("oeis/A175881.txt", false, 6, 1),
    ("oeis/A193054.txt", false, 7, 2),
    ("oeis/A193055.txt", false, 8, 1),
    ("oeis/A169696.txt", true, 3, 1),
    ("oeis/A079137.txt", true, 4, 1),
    ("oeis/A083386.txt", true, 5, 1),
    ("oeis/A306281.txt", true, 6, 1),
    ("oeis/A306283.txt", true, 7, 1),
];

fn rows(file: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(format!("data/{file}")).unwrap();
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| line.split_whitespace().map(String::from).collect()).collect()
}

#[test]
fn every_board_has_one_count_wherever_it_appears() {
    let mut counts = BTreeMap::new();
    for row in rows("literature.txt").into_iter().filter(|row| row.len() == 3 && row[1] == "8x32") {
        counts.insert((row[2] == "open", 8, 32), row[0].clone());
    }
    assert_eq!(counts.len(), 2);
    for table @ (file, open, width, step) in PUBLISHED.iter().chain(RESULTS).copied() {
        let mut met = 0;
        for row in rows(file) {
            let length = step * row[0].parse::<usize>().unwrap();
            let board = (open, width.min(length), width.max(length));
            if let Some(earlier) = counts.insert(board, row[1].clone()) {
                assert_eq!(earlier, row[1], "{file}: {width} x {length}");
                met += 1;
            }
        }
        assert!(met >= 2 || !RESULTS.contains(&table), "{file} was compared only {met} times");
    }
}

#[test]
fn the_narrower_tables_can_be_counted_again() {
    for (file, question) in
        [("open-6xn", "6 --open --to 40"), ("closed-7x2n", "7 --step 2 --to 25")]
    {
        let line = format!("check data/results/{file}.txt --rows {question} --mod 999999937");
        assert!(common::answer(&line).contains("terms agree"), "{file}");
    }
}
