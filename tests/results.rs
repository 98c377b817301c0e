//! The tables in `data/results` against the published values, their transposes and fresh counts.

use std::collections::BTreeMap;
use std::ops::Range;
use tourcount::format::terms;
use tourcount::sequence::oeis::lookup;
use tourcount::sequence::{About, Claims, Grade, Patience, Published, check};
use tourcount::{Modulus, Options, Question};

/// A file under `data/`, whether its tours are open, its rows, and its columns for each n.
type Table = (&'static str, bool, usize, usize);

const RESULTS: &[Table] = &[
    ("results/closed-5x2n.txt", false, 5, 2),
    ("results/closed-6xn.txt", false, 6, 1),
    ("results/closed-7x2n.txt", false, 7, 2),
    ("results/closed-8xn.txt", false, 8, 1),
    ("results/closed-9x2n.txt", false, 9, 2),
    ("results/open-6xn.txt", true, 6, 1),
    ("results/open-7xn.txt", true, 7, 1),
    ("results/open-8xn.txt", true, 8, 1),
    ("results/open-9xn.txt", true, 9, 1),
];

const PUBLISHED: &[Table] = &[
    ("oeis/A175855.txt", false, 5, 2),
    ("oeis/A175881.txt", false, 6, 1),
    ("oeis/A193054.txt", false, 7, 2),
    ("oeis/A193055.txt", false, 8, 1),
    ("oeis/A169696.txt", true, 3, 1),
    ("oeis/A079137.txt", true, 4, 1),
    ("oeis/A083386.txt", true, 5, 1),
    ("oeis/A306281.txt", true, 6, 1),
    ("oeis/A306283.txt", true, 7, 1),
    ("oeis/A391009.txt", true, 9, 1),
];

fn rows(file: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(format!("data/{file}")).unwrap();
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| line.split_whitespace().map(String::from).collect()).collect()
}

#[test]
fn every_board_has_one_count_wherever_it_appears() {
    let mut counts = BTreeMap::new();
    let mut in_print = BTreeMap::new();
    for row in rows("literature.txt").into_iter().filter(|row| row.len() == 3) {
        if let Some((width, length)) = row[1].split_once('x') {
            let board = (row[2] == "open", width.parse().unwrap(), length.parse().unwrap());
            in_print.insert(board, row[0].clone());
        }
    }
    assert_eq!(Vec::from_iter(in_print.keys()), [&(false, 8, 32), &(false, 9, 10), &(true, 8, 32)]);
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
    for (board, value) in in_print {
        assert_eq!(counts.get(&board), Some(&value), "{board:?}");
    }
}

#[test]
fn the_narrower_tables_can_be_counted_again() {
    count_again([9, 397, 20, 3]);
}

#[test]
#[ignore = "slow: about five seconds"]
fn slow_the_narrower_tables_can_be_counted_much_further() {
    count_again([40, 397, 554, 25]);
}

/// Counts the first so many terms of four tables.
fn count_again(terms: [usize; 4]) {
    let options = Options::default().modulus(Modulus::new(999_999_937).unwrap());
    for (file, count) in
        ["open-6xn", "closed-5x2n", "closed-6xn", "closed-7x2n"].into_iter().zip(terms)
    {
        let &(_, open, rows, step) = RESULTS.iter().find(|table| table.0.contains(file)).unwrap();
        let question = if open { Question::open() } else { Question::closed() };
        let about =
            About::default().rows(rows..=rows).step(step).question(question).to(count as i64);
        let (terms, _) = terms::load(format!("data/results/{file}.txt"), &about).unwrap();
        let claims = Claims::new(terms, &about).unwrap();
        let checked = check(claims, &Published::default(), Patience::default(), &options).unwrap();
        assert_eq!((checked.tally().grade(), checked.tally().agree), (Grade::Ok, count), "{file}");
    }
}

/// The end and the sum of the slice that begins at each number.
type Slices = BTreeMap<u64, (u64, u128)>;

/// The slices of each count in a ledger under `data/results`, in the order in which they were begun.
fn counts_in(folder: &str) -> Vec<Slices> {
    let ledger =
        std::fs::read_to_string(format!("data/results/{folder}/tourcount.ledger")).unwrap();
    let json = &ledger[ledger.find('{').unwrap()..=ledger.rfind('}').unwrap()];
    let ledger: serde_json::Value = serde_json::from_str(json).unwrap();
    let entry = |slice: &serde_json::Value| {
        let [from, to] = ["from", "to"].map(|key| slice[key].as_u64().unwrap());
        (from, (to, slice["sum"].as_str().unwrap().parse().unwrap()))
    };
    let counts = ledger["slices"].as_array().unwrap().chunk_by(|a, b| a["cut"] == b["cut"]);
    counts.map(|slices| slices.iter().map(entry).collect()).collect()
}

/// The sum of the slices that make up some numbers, with no gap or overlap.
fn sum(slices: &Slices, numbers: Range<u64>) -> u128 {
    let mut reached = numbers.start;
    let mut total = 0;
    for (&from, &(to, part)) in slices.range(numbers.clone()) {
        assert_eq!(from, reached);
        reached = to;
        total += part;
    }
    assert_eq!(reached, numbers.end);
    total
}

#[test]
fn both_counts_of_open_9x10_and_9x11_add_up_to_the_stored_terms() {
    for (columns, digits, shared_edges) in [(10, 12, 2), (11, 9, 4)] {
        let counts = counts_in(&format!("open-9x{columns}"));
        let totals = Vec::from_iter(counts.iter().map(|slices| sum(slices, 0..3u64.pow(digits))));
        let stored: u128 = rows("results/open-9xn.txt")[columns - 1][1].parse().unwrap();
        // Each edge that the halves share multiplies the sums by 4.
        assert_eq!(totals, [stored * 4u128.pow(shared_edges); 2]);
    }
}

#[test]
fn the_closed_squares_extend_the_published_ones_by_the_sum_of_either_count() {
    let ours = rows("results/closed-2nx2n.txt");
    let published = rows("oeis/A001230.txt");
    assert_eq!((ours.len(), &ours[..4]), (5, &published[..]));

    let counts = counts_in("closed-10x10");
    let [first, reordered, second] = &counts[..] else { panic!("{counts:?}") };
    for slices in [first, second] {
        assert_eq!(sum(slices, 0..3u64.pow(12)).to_string(), ours[4][1]);
    }
    for (_, part) in first.values() {
        assert!(second.values().all(|(_, other)| other != part), "both have the sum {part}");
    }
    let twice = Vec::from_iter(first.iter().filter(|(from, _)| reordered.contains_key(*from)));
    assert_eq!(twice.len(), 2);
    for (&from, &(to, once)) in twice {
        assert_eq!(sum(reordered, from..to), once, "the slice from {from}");
    }
}

#[test]
fn the_open_squares_are_half_of_the_published_directed_ones() {
    let ours = rows("results/open-nxn.txt");
    let published = rows("oeis/A165134.txt");
    assert_eq!((ours.len(), published.len()), (9, 8));
    for (ours, published) in ours.iter().zip(&published).skip(1) {
        assert_eq!((2 * ours[1].parse::<u128>().unwrap()).to_string(), published[1]);
    }
}

#[test]
fn each_b_file_is_strict_extends_its_entry_and_is_in_the_manual() {
    let page = std::fs::read_to_string("docs/results.md").unwrap();
    let ends = rows("b-files.txt");
    let mut files = 0;
    for file in std::fs::read_dir("data/results/oeis").unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap();
        let id = format!("A{}", &name[1..7]);
        let text = std::fs::read_to_string(format!("data/results/oeis/{name}")).unwrap();
        assert!(text.starts_with(&format!("# {id}: {}\n", lookup(&id).unwrap().what())), "{name}");
        assert!(text.is_ascii() && text.contains("\n# Check: "), "{name}");
        assert_eq!(terms::read(text.as_bytes(), &About::default()).unwrap().1, [], "{name}");

        let ours = rows(&format!("results/oeis/{name}"));
        assert!(ours.starts_with(&rows(&format!("oeis/{id}.txt"))), "{name}");
        let indices = Vec::from_iter(ours.iter().map(|row| row[0].parse::<u32>().unwrap()));
        assert!(indices.windows(2).all(|pair| pair[1] == pair[0] + 1), "{name}");
        let last = indices[indices.len() - 1];
        let known = ends.iter().rfind(|row| row.first() == Some(&id)).unwrap();
        let known: u32 = known[1].parse().unwrap();
        assert!(known < last, "{name}");

        let row = page.lines().find(|line| line.contains(&format!("/{name})"))).expect(&name);
        assert!(
            row.contains(&format!("| {known}, ")) && row.contains(&format!("| {last} |")),
            "{row}"
        );
        files += 1;
    }
    assert_eq!(page.matches("../data/results/oeis/b").count(), files);
}

/// The manual's tests run the page's commands, so its table is held against the lines that they print.
#[test]
fn the_errata_show_the_table_that_their_commands_give() {
    let lines = Vec::from_iter(include_str!("../docs/errata.md").lines());
    let printed = lines.windows(2).filter(|pair| pair[0].starts_with("$ tourcount table"));
    let rows = lines.iter().map(|line| Vec::from_iter(line.split('|').map(str::trim)));
    let rows = Vec::from_iter(rows.filter(|row| row.len() == 6 && row[1].parse::<u8>().is_ok()));
    let shown = [2, 3, 4].map(|column| {
        let counts =
            rows.iter().map(|row| row[column].split(' ').next().unwrap().trim_matches('*'));
        Vec::from_iter(counts).join(", ")
    });
    assert_eq!(Vec::from_iter(printed.map(|pair| pair[1])), shown);
    assert!(rows.iter().map(|row| row[1].parse::<u8>().unwrap()).eq(4..=13));
}

#[test]
fn each_stored_tour_has_the_fewest_turns_that_are_stored() {
    let fewest = rows("results/turns/fewest.txt");
    let tours = std::fs::read_to_string("data/results/turns/tours.jsonl").unwrap();
    assert_eq!(tours.lines().count(), fewest.len());
    for (row, tour) in fewest.iter().zip(tours.lines()) {
        let [board, turns, count] = &row[..] else { panic!("{row:?}") };
        let facts = crate::common::run_with(&["inspect", "-"], tour.as_bytes()).stdout;
        assert!(facts.starts_with(&format!("tour: closed, on {board}\n")), "{facts}");
        assert!(facts.contains(&format!("\nturns: {turns}\n")), "{facts}");
        // The larger boards take seconds or minutes.
        if turns.parse::<u32>().unwrap() < 50 {
            let again = crate::common::answer(&format!("count {board} --by turns --least"));
            assert_eq!(again.trim(), format!("{turns} {count}"));
        }
    }
}
