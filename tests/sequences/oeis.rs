//! Extending an entry.

use super::{check, data_file, entry, expect, says};
use std::ops::ControlFlow;
use tourcount::format::oeis::{Submission, read_catalogue, write_bfile, write_data, write_entries};
use tourcount::format::published;
use tourcount::sequence::oeis::{Ending, Entry, Extent, catalogue, lookup};
use tourcount::sequence::{About, BigInt, Grade};
use tourcount::{Error, Options, format};

/// The lines of a b-file that are terms.
fn terms(bfile: &str) -> Vec<&str> {
    bfile.lines().filter(|line| !line.starts_with('#')).collect()
}

/// The file, why it ends, and the notes.
fn bfile(id: &str, extent: Extent) -> (String, Ending, String) {
    let mut file = Vec::new();
    let (ending, report) =
        write_bfile(&mut file, lookup(id).unwrap(), extent, &Options::default()).unwrap();
    (String::from_utf8(file).unwrap(), ending, report.notes.join("\n"))
}

fn first(terms: u64) -> Extent {
    Extent::default().terms(terms)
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
        ("A033996", 5),
        ("A289204", 4),
        ("A212715", 4),
        ("A014523", 23),
        ("A169767", 15),
        ("A003771", 22),
    ];
    for (id, count) in entries {
        let (file, ending, _) = bfile(id, first(count as u64));
        assert_eq!(terms(&file), terms(&data_file(id))[..count], "{id}");
        assert_eq!(ending, Ending::Complete);
    }
    let (file, ..) = bfile("a169769", Extent::default().to(10));
    assert_eq!(terms(&file), terms(&data_file("A169769"))[..7]);
}

#[test]
fn every_entry_begins_with_its_published_terms() {
    // Terms below a million are quick, and four that are not 0 pin the definition.
    const LONGEST: usize = 6;
    const ENOUGH: usize = 4;
    for entry in catalogue() {
        let published = data_file(entry.id());
        let mut expected = Vec::new();
        let mut telling = 0;
        for line in terms(&published) {
            let (_, value) = line.split_once(' ').unwrap();
            if telling == ENOUGH || telling > 0 && value.len() > LONGEST {
                break;
            }
            telling += usize::from(value != "0");
            expected.push(line);
        }
        let (file, ..) = bfile(entry.id(), first(expected.len() as u64));
        assert_eq!(terms(&file), expected, "{}", entry.id());
    }
}

#[test]
fn n_may_be_a_length() {
    let (own, _) = read_catalogue("A1 3 3x3 cycle-length=n piece=wazir").unwrap();
    let mut line = Vec::new();
    write_data(&mut line, own.lookup("A1").unwrap(), first(8), &Options::default()).unwrap();
    // The four squares, the four dominoes, and the four L's and the border.
    assert_eq!(String::from_utf8(line).unwrap().trim(), "0, 4, 0, 4, 0, 5, 0, 0");

    expect(check(entry("A186441"), "1 64\n2 336\n3 1672\n"), Grade::Ok, &["of n cells each"]);
    expect(check(entry("A186441"), "3 1673\n"), Grade::Failed, &["1672"]);
    assert!(read_catalogue("A1 0 3x3 path-length=n").is_err());
}

#[test]
fn a_b_file_stops_before_the_first_term_that_is_too_long() {
    let (file, _, notes) = bfile("70030", first(1_000_000).max_digits(40));
    let (longer, ..) = bfile("70030", first(60));
    let short =
        terms(&longer).into_iter().take_while(|line| line.split(' ').nth(1).unwrap().len() <= 40);
    assert_eq!(terms(&file), short.collect::<Vec<_>>());
    says(&notes, &["over 40 digits"]);
}

#[test]
fn a_b_file_stops_before_the_first_line_of_over_1000_characters() {
    let (file, ending, notes) = bfile("A070030", first(2000));
    let (longer, ..) = bfile("A070030", first(2000).max_digits(1000));
    let (short, long): (Vec<_>, Vec<_>) = longer.lines().partition(|line| line.len() <= 1000);
    assert_eq!(file.lines().collect::<Vec<_>>(), short);
    assert!(!long.is_empty());
    assert_eq!(ending, Ending::TooLong(short.len() as i64));
    says(&notes, &["1000 characters"]);
}

#[test]
fn the_caller_may_stop_early() {
    for id in ["A070030", "A392000"] {
        let mut heard = Vec::new();
        let ended = lookup(id).unwrap().extend(first(20), &Options::default(), |n, _| {
            heard.push(n);
            Ok(if n < 6 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        });
        assert_eq!(ended.unwrap().0, Ending::Stopped);
        assert_eq!(heard, [1, 2, 3, 4, 5, 6]);
    }
}

#[test]
fn our_b_file_is_strict() {
    let (file, ..) = bfile("A070030", first(30));
    assert_eq!(format::terms::read(file.as_bytes(), &About::default()).unwrap().1, []);
    assert!(super::claims(&entry("A070030"), &file).unwrap().notes().is_empty());
    expect(check(entry("A070030"), file), Grade::Ok, &["30 of 30 terms agree"]);
}

#[test]
fn a_refusal_comes_before_any_output() {
    let refusals = [
        ("A169769", Extent::default().to(3), false, "starts at n = 4"),
        ("A070030", first(0), false, "`terms`"),
        ("A070030", first(99_999_999_999), true, "limit"),
        ("A001230", first(4), true, "`to=3` is within reach"),
    ];
    for (id, extent, is_limit, phrase) in refusals {
        let mut file = Vec::new();
        let options = Options::default().memory(15_000_000);
        let why = write_bfile(&mut file, lookup(id).unwrap(), extent, &options).unwrap_err();
        assert!(file.is_empty());
        assert_eq!(matches!(why, Error::Limit(_)), is_limit, "{why}");
        says(&why.to_string(), &[phrase]);
    }
}

#[test]
fn the_catalogue_says_what_each_entry_counts() {
    let mut list = Vec::new();
    write_entries(&mut list, &Default::default()).unwrap();
    let line = "A079312  n >= 1   4 times the undirected open tours on 4 x n";
    says(&String::from_utf8(list).unwrap(), &[line]);
}

#[test]
fn a_users_rows_are_read_however_they_are_saved() {
    let what = "undirected open tours from 1,1 to 4,-1 on 4 x (2n+1) (wazir)";
    for file in [
        "A999999 0 4x(2n+1) open piece=wazir start=1,1 end=-1,-1",
        "My sequences\n\n # a remark\na999999\t0\t4X(2N+1)\tPiece=Wazir start=1,1  end=-1,-1 # mine\n",
        "entry,offset,boards,words\n,,,\nA999999,0,4x(2n+1),\"piece=wazir start=1,1 end=-1,-1\",,",
        "\"A999999\";0;4x(2n+1);open;piece=wazir;start=1,1;end=-1,-1",
    ] {
        let (catalogue, _) = read_catalogue(file).unwrap();
        let entry = catalogue.lookup("999999").unwrap();
        assert_eq!((entry.offset(), &*entry.what()), (0, what), "{file}");
    }
    for (file, phrase) in [
        ("# nothing", "there is no row"),
        ("A1 3xn closed", "line 1: \"3xn\" is no offset"),
        ("mine 1 3xn", "no OEIS number"),
        ("A1 1 3xn clsoed", "\"clsoed\" is not understood"),
        ("A1 1 3xn closed open", "\"open\" does not go with \"closed\""),
        ("A1 0 3xn", "as in a(0)=0"),
        ("A1 1 3xn closed start=1,1", "a closed tour has no ends"),
        ("A1 1 3xn start=4,1", "4,1"),
        ("A1 1 3xn\nA1 1 4xn", "line 2: A000001 is on line 1 too"),
    ] {
        says(&read_catalogue(file).unwrap_err().to_string(), &[phrase]);
    }
}

#[test]
fn a_row_about_graphs_is_built_only_when_it_is_used() {
    // The box is too large to build, and a hypercube has no cell a1.
    let rows = "A1 1 3xn\nA2 1 9000x9000xn\nA3 1 hypercube:n start=a1\nA4 1 K_3xP_n";
    let (catalogue, _) = read_catalogue(rows).unwrap();
    assert_eq!(catalogue.lookup("A1").unwrap().boards(), "3 x n");
    assert_eq!(catalogue.lookup("A4").unwrap().boards(), "K_3 x P_n");
    says(&catalogue.lookup("A2").unwrap_err().to_string(), &["line 2 of the catalogue"]);
    says(&catalogue.lookup("A3").unwrap_err().to_string(), &["line 3 of the catalogue"]);
    assert!(catalogue.list().is_err());
}

#[test]
fn a_row_says_whatever_a_table_can() {
    let folder = tempfile::tempdir().unwrap();
    let [rows, ladder] = ["rows.txt", "Ladder.txt"].map(|name| folder.path().join(name));
    std::fs::write(&ladder, "A b 0\nA A 1\nb b 1\nA b 1\n").unwrap();
    for (row, table) in [
        (
            "2x2xn piece=wazir start=1,1,1 end=2,2,-1",
            "2x2xn --piece wazir --start 1,1,1 --end=2,2,-1",
        ),
        ("2xn wrap=mobius open", "2 --wrap mobius --open"),
        ("2xn piece=rook with=1,1:1,-1", "2 --piece rook --with 1,1:1,-1"),
        (
            "2xn piece=queen path-length=3 without=a1:b2",
            "2 --piece queen --path-length 3 --without a1:b2",
        ),
        ("product:complete:3 covers", "--product complete:3 --covers"),
        ("strip:Ladder.txt start=A,1", &format!("--strip {} --start A,1", ladder.display())),
    ] {
        std::fs::write(&rows, format!("A1 1 {row}")).unwrap();
        let (catalogue, _) = format::oeis::load_catalogue(&rows).unwrap();
        let mut line = Vec::new();
        write_data(&mut line, catalogue.lookup("A1").unwrap(), first(5), &Options::default())
            .unwrap();
        let expected = crate::common::answer(&format!("table {table} --to 5 --format data"));
        assert_eq!(String::from_utf8(line).unwrap().trim_end(), expected, "{row}");
        assert_ne!(expected, "0, 0, 0, 0, 0");
    }
}

#[test]
fn a_users_entry_is_extended_and_checked() {
    let (catalogue, notes) = read_catalogue("A70030 1 3xn open times=3\nA1 1 3xn open").unwrap();
    assert!(notes[0].is_guess() && notes[0].to_string().contains("replaces A070030"));
    let options = Options::default().modulus(tourcount::Modulus::new(100).unwrap());
    let file = |id| {
        let mut file = Vec::new();
        write_bfile(&mut file, catalogue.lookup(id).unwrap(), first(7), &options).unwrap();
        String::from_utf8(file).unwrap()
    };
    assert!(file("A70030").ends_with("\n7 56\n"));
    let about = About::default().catalogue(catalogue.clone());
    expect(check(about, file("A70030")), Grade::Ok, &["3 times", "modulo 100"]);
    expect(check(About::default(), file("A1")), Grade::Ok, &["open tours on 3 x n", "modulo 100"]);
}

#[test]
fn a_data_line_is_the_entrys_own() {
    let mut line = Vec::new();
    write_data(&mut line, lookup("A070030").unwrap(), first(1_000_000), &Options::default())
        .unwrap();
    let published = data_file("A070030");
    let values = terms(&published).into_iter().map(|term| term.split_once(' ').unwrap().1);
    assert_eq!(String::from_utf8(line).unwrap(), Vec::from_iter(values).join(", ") + "\n");
}

#[test]
fn a_submission_credits_only_what_is_new() {
    let options = Options::default().command("tourcount oeis A1");
    let written = |submission: Submission, last| {
        let mut text = Vec::new();
        let mut file = Vec::new();
        submission.write(&mut text, Some(&mut file), Extent::default().to(last), &options)?;
        Ok::<_, Error>([text, file].map(|bytes| String::from_utf8(bytes).unwrap()))
    };
    let (own, _) = read_catalogue("A1 1 3x2n\nA175881 1 3xn").unwrap();
    let [text, _] = written(Submission::new(own.lookup("A1").unwrap()).known(4), 6).unwrap();
    let expected = format!(
        "NEW TERMS\na(5) = 16\na(6) = 176\n\nDATA\n0, 0, 0, 0, 16, 176\n\nLINKS\n\
         Your Name, <a href=\"/A000001/b000001.txt\">Table of n, a(n) for n = 1..6</a>\n\nPROG\n\
         (Shell) tourcount oeis A1 # tourcount {}, up to a(6). ~~~~\n\nEXTENSIONS\na(5)-a(6) from ~~~~\n",
        env!("CARGO_PKG_VERSION")
    );
    assert_eq!(text, expected);

    let published = Submission::new(lookup("A070030").unwrap());
    for submission in [published.clone(), published.clone().known(24)] {
        let [text, file] = written(submission, 25).unwrap();
        assert_eq!(text, "No term is new: A070030 or its b-file reaches a(1000).\n");
        assert_eq!(terms(&file), terms(&bfile("A070030", first(25)).0));
    }
    let [text, _] = written(published.clone(), 1001).unwrap();
    says(&text, &["NEW TERMS\na(1001) = ", "1..1001</a> (terms 1..1000 from Alois P. Heinz)\n"]);
    assert!(!text.contains("EXTENSIONS"), "{text}");
    let [text, _] = written(published.known(1003), 1004).unwrap();
    says(&text, &["NEW TERMS\na(1004) = ", "P. Heinz, terms 1001..1003 from Their Name)"]);
    let [text, _] = written(Submission::new(lookup("A006864").unwrap()), 40).unwrap();
    says(&text, &["NEW TERMS\na(32) = ", "1..40</a>\n"]);
    let wrong = written(Submission::new(own.lookup("A175881").unwrap()), 30);
    assert!(matches!(wrong, Err(Error::CheckFailed(why)) if why.contains("a(5) is 0")));
}

#[test]
fn a_submission_claims_nothing_unless_it_knows_where_the_entry_ends() {
    let record = include_str!("../../data/b-files.txt");
    let mut recorded = 0;
    let mut unknown = 0;
    for entry in catalogue() {
        let ends = record.lines().filter(|line| line.starts_with(entry.id()));
        let ends = ends.map(|line| line.split_whitespace().nth(1).unwrap().parse::<i64>().unwrap());
        let ends = Vec::from_iter(ends);
        let mut text = Vec::new();
        let outcome = Submission::new(entry).write(&mut text, None, first(1), &Options::default());
        let text = String::from_utf8(text).unwrap();
        if let Some(&last) = ends.last() {
            outcome.unwrap();
            assert!(ends.is_sorted() && Some(last) >= published::built_in().last_term(entry.id()));
            says(&text, &["No term is new", &format!("a({last})")]);
            recorded += 1;
        } else {
            says(&outcome.unwrap_err().to_string(), &["do not know how far", "`known`"]);
            assert_eq!(text, "");
            unknown += 1;
        }
    }
    assert!(recorded > 30 && unknown > 0);
}

/// Expands the entry's generating function, and compares it with our copy of the entry.
fn expands_to_its_terms(entry: &Entry, options: &Options) -> tourcount::Result<()> {
    let found = entry.recurrence(options)?;
    assert_eq!(found.offset() as i64, entry.offset());
    for n in 0..found.offset() {
        assert_eq!(found.term(n, options)?, 0.into(), "{}", entry.id());
    }
    for line in terms(&data_file(entry.id())) {
        let (n, value) = line.split_once(' ').unwrap();
        let value: BigInt = value.parse().unwrap();
        let expected = found.modulus().map_or(value.clone(), |prime| value % prime);
        assert_eq!(found.term(n.parse().unwrap(), options)?, expected, "{} {n}", entry.id());
    }
    Ok(())
}

/// The strips whose recurrences take seconds modulo a prime, and those that take minutes.
const DEAR: [&str; 6] = ["A175855", "A169765", "A169767", "A169768", "A169769", "A169776"];
const DEAREST: [&str; 4] = ["A175881", "A083386", "A169777", "A328340"];
/// Those whose recurrences are refused.
const BEYOND_REACH: [&str; 8] =
    ["A193054", "A193055", "A391999", "A306281", "A306283", "A389760", "A391009", "A328341"];

#[test]
fn every_entrys_function_expands_to_its_terms_from_its_offset() {
    let is_quick =
        |entry: &&Entry| ![&DEAR[..], &DEAREST, &BEYOND_REACH].concat().contains(&entry.id());
    let mut expanded = 0;
    for entry in catalogue().iter().filter(is_quick) {
        match expands_to_its_terms(entry, &Options::default()) {
            Ok(()) => expanded += 1,
            Err(why) => says(&why.to_string(), &["does not count boards with fixed rows"]),
        }
    }
    assert_eq!(expanded, 14);
}

fn expand_modulo_a_prime(ids: &[&str]) {
    let options = Options::default().modulus(tourcount::Modulus::new(1_000_000_007).unwrap());
    for id in ids {
        expands_to_its_terms(lookup(id).unwrap(), &options).unwrap();
    }
}

#[test]
#[ignore = "slow: about a quarter of an hour"]
fn slow_the_dearest_entries_expand_to_their_terms() {
    expand_modulo_a_prime(&DEAREST);
}

#[test]
#[ignore = "slow: about ten seconds"]
fn slow_the_dear_entries_expand_to_their_terms_or_are_refused() {
    expand_modulo_a_prime(&DEAR);
    for id in BEYOND_REACH {
        let refused = lookup(id).unwrap().recurrence(&Options::default());
        assert!(matches!(refused, Err(Error::Limit(_) | Error::OutOfMemory { .. })), "{id}");
    }
}

#[test]
fn a_users_entry_keeps_its_offset_in_its_function() {
    let rows = "A1 0 2x(n+2) open piece=wazir times=3\nA2 3 2x(n+2) open piece=wazir\n\
                A3 0 3x(2n+4) closed\nA4 0 4x(n+3) closed\nA5 -1 2x(n+2) open piece=wazir";
    let (catalogue, _) = read_catalogue(rows).unwrap();
    let options = Options::default();
    for id in ["A1", "A2", "A3", "A4"] {
        let entry = catalogue.lookup(id).unwrap();
        let found = entry.recurrence(&options).unwrap();
        assert_eq!(found.offset() as i64, entry.offset());
        let compare = |n: i64, value: tourcount::BigUint| {
            assert_eq!(found.term(n as usize, &options)?, value.into(), "{id} {n}");
            Ok(ControlFlow::Continue(()))
        };
        entry.extend(first(12), &options, compare).unwrap();
        format::recurrence::write(&mut Vec::new(), &found, Default::default()).unwrap();
    }
    let refusal = catalogue.lookup("A5").unwrap().recurrence(&options).unwrap_err();
    says(&refusal.to_string(), &["no term before a(0)"]);
}
