//! Checkpoints, spilling and shares, and output files and signals through the real binary.

use crate::common::{self, answer, binary, run, strips, uncredited, written};
use rand::{Rng, SeedableRng};
use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::Duration;
use tempfile::{TempDir, tempdir};
use tourcount::format::share::{parse, read, write, write_counts};
use tourcount::format::table::TableFormat::{Bfile, Json};
use tourcount::{
    Board, Cancel, Cell, Error, Family, Method, Modulus, Options, Question, Report, Share,
};
use tourcount::{Combined, Subject, combine, count, estimate, share, share_table};

const TABLE: &str = "table 5 --to 40";

fn start(line: &str) -> Child {
    let words = line.split_whitespace();
    binary().args(words).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
}

/// The b-file of a strip from n = 1, and how it was counted.
fn bfile(rows: usize, last: usize, question: &Question, options: &Options) -> (String, Report) {
    let (text, done) =
        written(&strips(rows..=rows, 1..=last, question.clone()), Bfile, options).unwrap();
    (text, done.report)
}

/// A folder to spill to. The usual place for such folders may be a tmpfs.
fn on_disk() -> TempDir {
    tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap()
}

fn saving(folder: impl AsRef<Path>) -> Options {
    Options::default().checkpoint(folder.as_ref())
}

/// Waits until a run has printed this many lines.
fn wait_for_lines(child: &mut Child, lines: usize) {
    assert_eq!(BufReader::new(child.stdout.as_mut().unwrap()).lines().take(lines).count(), lines);
}

fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries
        .map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap()))
        .collect()
}

#[track_caller]
fn assert_refused(line: &str, status: i32, words: &str) {
    let ran = run(line);
    assert_eq!((ran.status, &*ran.stdout), (status, ""), "{line}: {}", ran.stderr);
    assert!(ran.stderr.contains(words), "{line}: {}", ran.stderr);
}

#[test]
fn a_run_killed_at_random_moments_resumes_with_the_same_table() {
    let folder = tempdir().unwrap();
    let table = "table 6 --to 24";
    let line = format!("{table} --checkpoint {} --checkpoint-every 0", folder.path().display());
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    for round in 0..8 {
        let mut child = start(&format!("{line} --threads {}", 1 + round % 3));
        wait_for_lines(&mut child, 2 * round);
        std::thread::sleep(Duration::from_micros(random.random_range(0..20_000)));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    let last = run(&line);
    assert_eq!(last.stdout.trim_end(), answer(table), "{}", last.stderr);
}

#[cfg(unix)]
#[test]
fn a_signal_saves_and_a_held_folder_is_refused() {
    common::heed_interrupts();
    for signal in ["INT", "TERM"] {
        let folder = tempdir().unwrap();
        let table = "table 4 --open --mod 1000003";
        let saved = format!("{table} --checkpoint {}", folder.path().display());
        // The table is longer than a pipe holds, so it cannot end while nobody reads it.
        let mut child = start(&format!("{saved} --to 12000"));
        wait_for_lines(&mut child, 12);
        let refused = run(&format!("{saved} --to 20"));
        common::signal(&child, signal);
        assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
        assert_eq!(refused.status, 2);
        assert!(refused.stderr.contains("held by another run"), "{}", refused.stderr);
        // The usual interval is minutes, so only the signal can have saved these terms.
        let stored = run(&format!("{saved} --to 10 --stats"));
        assert!(stored.stderr.contains("passes: 0"), "{}", stored.stderr);
        assert_eq!(stored.stdout.trim_end(), answer(&format!("{table} --to 10")));
    }
}

#[test]
fn a_checkpoint_outlasts_a_change_of_options() {
    let folder = tempdir().unwrap();
    let closed = Question::closed();
    let options = |name: &str, twice: bool| {
        let options = saving(folder.path().join(name));
        if twice { options.double_check() } else { options }
    };
    let (plain, _) = bfile(3, 14, &closed, &Options::default());
    for (name, twice) in [("a", false), ("b", true)] {
        bfile(3, 14, &closed, &options(name, twice));
        assert_eq!(bfile(3, 14, &closed, &options(name, !twice)).0, plain);
    }
    // The passes of a share leave no states behind; the one that is kept is the bound's.
    share_table(&Family::strip(3), 1..=100, &closed, (1, 1), &options("c", false)).unwrap();
    let files = contents(&folder.path().join("c"));
    assert_eq!(files.keys().filter(|name| name.ends_with(".blocks")).count(), 1);
}

#[test]
fn a_longer_table_goes_on_from_a_shorter_one() {
    let folder = tempdir().unwrap();
    let closed = Question::closed();
    bfile(5, 30, &closed, &saving(&folder));
    let (longer, Report { notes, .. }) = bfile(5, 40, &closed, &saving(&folder));
    assert!(notes.concat().contains("resumed from the checkpoint, after column 2"), "{notes:?}");
    assert_eq!(longer, bfile(5, 40, &closed, &Options::default()).0);
}

#[test]
fn a_damaged_checkpoint_or_another_question_is_refused_and_left_alone() {
    let folder = tempdir().unwrap();
    let place = format!("--checkpoint {}", folder.path().display());
    answer(&format!("table 5 --to 20 {place}"));
    let saved = contents(folder.path());
    for other in ["table 6 --to 20", "table 5 --to 20 --open", "table 5 --to 20 --mod 7"] {
        let why = "another question (undirected closed tours on 5x20";
        assert_refused(&format!("{other} {place}"), 2, why);
        assert!(contents(folder.path()) == saved);
    }
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(2);
    let files: Vec<_> = saved.iter().filter(|(_, bytes)| !bytes.is_empty()).collect();
    assert_eq!(files.len(), 2);
    for (name, bytes) in files {
        let path = folder.path().join(name);
        for round in 0..9 {
            let mut damaged = bytes.clone();
            let at = random.random_range(0..bytes.len());
            match round % 2 {
                0 => damaged[at] ^= 1 << random.random_range(0..8),
                _ => damaged.truncate(at),
            }
            if round == 8 { fs::remove_file(&path) } else { fs::write(&path, damaged) }.unwrap();
            let before = contents(folder.path());
            assert_refused(&format!("{TABLE} {place}"), 2, name);
            assert!(contents(folder.path()) == before);
        }
        fs::write(&path, bytes).unwrap();
    }
    assert_eq!(answer(&format!("{TABLE} {place}")), answer(TABLE));
}

/// Runs with a limit on the size of files, which fails a write as a full disk does.
#[cfg(unix)]
fn on_a_full_disk(line: &str) -> (Option<i32>, String) {
    let output = common::shell(&format!("ulimit -f 200; exec \"$0\" {line}")).output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_whole_lines() {
    let folder = tempdir().unwrap();
    let recorded = Options::default().command("tourcount table 3 --to 200");
    let (whole, _) = bfile(3, 200, &Question::closed(), &recorded);
    for (trap, output, file) in [
        ("", "-o a", "a.partial"),
        ("trap '' XFSZ;", "-o b", "b.partial"),
        ("", "> c", "c"),
        ("", ">> d", "d"),
    ] {
        let script = format!("{trap} ulimit -f 3; exec \"$0\" table 3 --to 200 {output}");
        let ran = common::shell(&script).current_dir(&folder).output().unwrap();
        let kept = fs::read_to_string(folder.path().join(file)).unwrap();
        assert_eq!(ran.status.code(), Some(3), "{script}");
        assert!(String::from_utf8_lossy(&ran.stderr).contains("cannot write the results"));
        assert!(kept.len() > 1400 && kept.ends_with('\n') && whole.starts_with(&kept), "{kept}");
    }
    assert!(contents(folder.path()).keys().eq(["a.partial", "b.partial", "c", "d"]));
}

#[test]
fn a_second_run_with_the_same_output_is_refused() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("b.txt");
    let partial = folder.path().join("b.txt.partial");
    let mut first = start(&format!("table 3 --to 30000 --open --distinct -o {}", file.display()));
    while first.try_wait().unwrap().is_none()
        && !partial.metadata().is_ok_and(|found| found.len() > 0)
    {
        std::thread::sleep(Duration::from_millis(5));
    }
    let line = format!("table 3 --to 4 -o {}", file.display());
    let second = run(&line);
    first.kill().unwrap();
    first.wait().unwrap();
    assert!(second.status == 2 && second.stderr.contains("another run"), "{}", second.stderr);
    assert!(
        fs::read_to_string(&partial).unwrap().starts_with("# symmetry classes") && !file.exists()
    );
    // The lock ends with the run that held it.
    answer(&line);
    assert_eq!(fs::read_to_string(&file).unwrap().trim_end(), answer("table 3 --to 4"));
}

#[cfg(unix)]
#[test]
fn output_spares_logs_links_and_modes() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempdir().unwrap();
    let script = r#"set -e; count() { "$0" count 3x4 --open "$@"; }
        echo old > log; count -o /dev/stdout >> log; count -o /dev/stderr 2>> log
        count -o /dev/fd/3 3>> log; { echo a; count -o /dev/stdout; echo b; } > shared
        touch 600 664; chmod 600 600; chmod 664 664; ln -s 600 link; ln -s new ahead
        count -o link; count -o 664; count -o ahead"#;
    assert!(common::shell(script).current_dir(&folder).status().unwrap().success());
    let [log, shared, link, new] =
        ["log", "shared", "link", "new"].map(|name| folder.path().join(name));
    assert_eq!(fs::read_to_string(log).unwrap(), "old\n8\n8\n8\n");
    assert_eq!(fs::read_to_string(shared).unwrap(), "a\n8\nb\n");
    assert!(link.is_symlink() && new.is_file());
    for mode in ["600", "664"] {
        let file = folder.path().join(mode);
        assert_eq!(format!("{:o}", file.metadata().unwrap().permissions().mode() & 0o777), mode);
        assert_eq!(fs::read_to_string(file).unwrap(), "8\n");
    }
}

#[cfg(unix)]
#[test]
fn an_ignored_signal_stays_ignored_and_another_still_saves() {
    let folder = tempdir().unwrap();
    let place = format!("--mod 1000003 --checkpoint {}", folder.path().display());
    let script = format!("trap '' HUP INT; exec \"$0\" table 5 --to 20000 {place}");
    let mut child =
        common::shell(&script).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.nth(12).is_some());
    common::signal(&child, "HUP");
    common::signal(&child, "INT");
    assert!(lines.nth(200).is_some());
    common::signal(&child, "TERM");
    assert!(lines.count() < 19_000);
    let ended = child.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(130));
    assert_eq!(String::from_utf8_lossy(&ended.stderr).matches("note: saving").count(), 1);
    let stored = run(&format!("table 5 --to 200 {place} --stats"));
    assert!(stored.stderr.contains("passes: 0"), "{}", stored.stderr);
}

#[cfg(unix)]
#[test]
fn a_full_disk_stops_the_run_and_spares_the_last_save() {
    let folder = tempdir().unwrap();
    let line =
        format!("table 6 --to 10 --checkpoint {} --checkpoint-every 0", folder.path().display());
    let (status, stderr) = on_a_full_disk(&line);
    assert!(status == Some(3) && stderr.contains("cannot write the checkpoint"), "{stderr}");
    let resumed = run(&line);
    assert!(resumed.stderr.contains("resumed"), "{}", resumed.stderr);
    assert_eq!(resumed.stdout.trim_end(), answer("table 6 --to 10"));
}

fn copy_of(fixture: &str) -> TempDir {
    let folder = tempdir().unwrap();
    for (name, bytes) in contents(&Path::new("tests/fixtures").join(fixture)) {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    folder
}

fn halves() -> Options {
    Options::default().method(Method::Halves)
}

#[test]
fn version_2_checkpoints_open() {
    let folder = copy_of("checkpoint-2");
    let options = halves().checkpoint(folder.path());
    let tours = count(Board::new(6, 6).unwrap(), &Question::closed(), &options).unwrap();
    assert_eq!((tours.value, tours.report.additions), (9862u32.into(), 0));
    assert!(tours.report.notes.concat().contains("the checkpoint held"), "{:?}", tours.report);
}

#[test]
fn auto_goes_on_with_a_whole_sweep_where_it_would_have_begun_the_halves() {
    let folder = tempdir().unwrap();
    let switch = Cancel::default();
    let closed = Question::closed();
    let board = Board::new(7, 8).unwrap();
    assert_eq!(count(&board, &closed, &saving(tempdir().unwrap())).unwrap().report.slices, 1);
    let stopped = saving(&folder).method(Method::Dense).cancel(switch.clone());
    let stopped = stopped.on_progress(move |now| {
        if now.column > 1 {
            switch.cancel();
        }
    });
    assert!(matches!(count(&board, &closed, &stopped), Err(Error::Cancelled)));
    drop(stopped);
    let version = |folder: &Path| {
        let ledger = fs::read_to_string(folder.join("tourcount.ledger")).unwrap();
        ledger.lines().next().unwrap().to_owned()
    };
    assert_eq!(version(folder.path()), version("tests/fixtures/checkpoint-1/limbs".as_ref()));
    let tours = count(&board, &closed, &saving(&folder)).unwrap();
    assert_eq!((tours.value, tours.report.method), (34_524_432_316u64.into(), Method::Dense));
    assert!(tours.report.notes.concat().contains("resumed"), "{:?}", tours.report);
}

#[test]
fn version_1_checkpoints_open() {
    let modular = Options::default().modulus(Modulus::new(1_000_003).unwrap());
    for (fixture, rows, last, question, options) in [
        ("limbs", 4, 50, Question::open(), Options::default()),
        ("mirrored", 5, 60, Question::closed(), modular),
    ] {
        let folder = copy_of(&format!("checkpoint-1/{fixture}"));
        let (text, report) =
            bfile(rows, last, &question, &options.clone().checkpoint(folder.path()));
        assert!(report.notes.concat().contains("resumed from the checkpoint"), "{report:?}");
        assert_eq!(text, bfile(rows, last, &question, &options).0);
    }
}

#[test]
fn checkpoints_serve_grids_symmetry_and_second_opinions() {
    for line in [
        "table 3..5 --to 10",
        "count 6x6 --distinct",
        "count 5x8 --double-check",
        "oeis A175881 --terms 8",
    ] {
        let folder = tempdir().unwrap();
        let saved = format!("{line} --checkpoint {}", folder.path().display());
        let expected = answer(line);
        for _ in 0..2 {
            assert_eq!(answer(&saved), expected, "{line}");
        }
    }
    let line = "count 6x6 --checkpoint unused";
    assert_refused(&format!("{line} --method sparse"), 2, "needs the dense or the halves");
    assert_refused(&format!("{line} --covers --directed"), 2, "serve only tours");
}

#[test]
fn what_does_not_fit_is_spilled_or_the_refusal_says_so() {
    let folder = on_disk();
    let line = "count 7x8 --method dense --mod 1000003 --threads 1 --memory 25M";
    assert_refused(line, 3, "--spill DIR");
    let spilled = format!("{line} --spill {}", folder.path().display());
    assert_eq!(answer(&spilled), (34_524_432_316_u64 % 1_000_003).to_string());
    #[cfg(unix)]
    assert!(on_a_full_disk(&spilled).1.contains("cannot spill to"));
    assert!(contents(folder.path()).is_empty());
    assert!(!run("count 12x12").stderr.contains("--spill"));
}

#[cfg(unix)]
#[test]
fn the_halves_go_on_in_memory_when_the_disk_is_full() {
    let folder = on_disk();
    let line = "count 7x10 --method halves --threads 2";
    let in_memory = least_memory(line);
    let line = format!("{line} --spill {}", folder.path().display());
    let (status, stderr) = on_a_full_disk(&format!("{line} --memory {in_memory}"));
    assert_eq!(status, Some(0), "{stderr}");
    let (status, stderr) = on_a_full_disk(&format!("{line} --memory {}", least_memory(&line)));
    assert!(status == Some(3) && stderr.contains("took only"), "{stderr}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_spill_folder_in_memory_is_refused() {
    for command in ["count", "estimate"] {
        assert_refused(&format!("{command} 6x6 --spill /dev/shm/not-yet-made"), 2, "is a tmpfs");
    }
}

/// The figure that a refusal names, as it is printed.
fn least_memory(line: &str) -> u64 {
    let refusal = run(&format!("{line} --memory 6M")).stderr;
    let figure = refusal.split("needs about ").nth(1).and_then(|it| it.split_once(" MB"));
    let megabytes: f64 = figure.unwrap_or_else(|| panic!("{line}: {refusal}")).0.parse().unwrap();
    (megabytes * 1e6).round() as u64
}

/// From the memory that its refusal names upwards, each command gives what it does in ample memory.
/// Below that it may be refused, but never once it has begun.
fn assert_finishes_if_accepted(lines: &[&str], percentages: &[u64]) {
    let folder = on_disk();
    for line in lines {
        let line = line.replace("DIR", &folder.path().display().to_string());
        let expected = answer(&line);
        let least = least_memory(&line);
        for percentage in percentages {
            let line = format!("{line} --memory {}", least * percentage / 100);
            let ran = run(&line);
            let is_refused = *percentage < 100 && ran.stderr.contains("needs about");
            assert!(is_refused || ran.stdout.trim_end() == expected, "{line}: {}", ran.stderr);
        }
    }
}

#[test]
fn the_memory_that_a_refusal_names_is_enough() {
    let lines = [
        "count 6x6 --open --method halves",
        "count 6x10 --method halves --spill DIR",
        "count 6x10 --method dense",
        "count 12x12 --piece wazir --method dense",
        "heat 6x8 --method halves",
        "sample 6x6 --seed 1 --method halves",
        "sample 5x20 --seed 1 --method dense",
    ];
    assert_finishes_if_accepted(&lines, &[95, 100, 115]);
}

#[test]
#[ignore = "slow: minutes"]
fn slow_the_memory_that_a_refusal_names_is_enough_on_wider_boards() {
    let lines = [
        "count 7x7 --open --method halves",
        "count 7x7 --open --method halves --spill DIR",
        "count 7x7 --start 1,1 --method halves --threads 4",
        "count 7x10 --method halves",
        "count 8x8 --piece king --method halves",
        "count 7x10 --method dense",
        "count 7x8 --method dense --spill DIR",
        "count 14x14 --piece wazir --method dense",
        "heat 6x30 --method halves",
        "heat 7x8 --method halves --threads 4",
        "sample 6x7 --open --start 1,1 --seed 1 --method halves --threads 4",
        "sample 6x20 --seed 1 --method dense --threads 4",
    ];
    assert_finishes_if_accepted(&lines, &[90, 100, 115]);
}

#[test]
fn a_finished_ledger_needs_no_memory_or_disk() {
    let folder = copy_of("../../data/results/closed-10x10");
    let options = saving(&folder).memory(200_000_000);
    let cost = estimate(Board::new(10, 10).unwrap(), &Question::closed(), &options).unwrap();
    assert!(cost.fits && cost.disk_bytes == 0 && cost.seconds < 1.0, "{cost:?}");
}

#[test]
#[ignore = "slow: the guards take some seconds"]
fn slow_the_ledger_of_10x10_adds_up_in_little_memory() {
    let folder = copy_of("../../data/results/closed-10x10");
    let options = saving(&folder).memory(500_000_000);
    for (options, check) in [
        (options.clone(), "a slice counted again in another order agreed"),
        (options.double_check(), "counted again by the halves method in another order"),
    ] {
        let tours = count(Board::new(10, 10).unwrap(), &Question::closed(), &options).unwrap();
        // The stored count, for comparison.
        assert_eq!(tours.to_string(), "107102835356258748693851520");
        let checks = tours.report.checks.concat();
        assert!(checks.contains(check) && checks.contains("sampling"), "{checks}");
    }
}

#[test]
#[ignore = "slow: it plans several cuts"]
fn slow_a_long_count_takes_the_cut_that_needs_few_slices() {
    // The first cut that slices well would need 48.
    let options = Options::default().threads(2).memory(64_000_000_000);
    let cost = estimate(Board::new(10, 10).unwrap(), &Question::closed(), &options).unwrap();
    assert!(cost.fits && cost.slices <= 20, "{cost:?}");
}

#[test]
fn a_share_takes_little_more_than_the_whole() {
    let king = Board::new(6, 6).unwrap().with_piece("king".parse().unwrap());
    let closed = Question::closed();
    for (board, options) in [
        (king.clone(), Options::default()),
        (king, halves()),
        (Board::new(7, 8).unwrap(), halves()),
    ] {
        let options = options.memory(200_000_000);
        let whole = count(&board, &closed, &options).unwrap();
        let made = [1, 2, 3].map(|i| share(&board, &closed, (i, 3), &options).unwrap());
        for (_, report) in &made {
            assert!(report.additions <= 2 * whole.report.additions, "{board}: {report:?}");
        }
        assert_eq!(combined(&made.map(|(share, _)| share)), whole.to_string());
    }
}

#[test]
#[ignore = "slow: the forecasts take some seconds"]
fn slow_a_count_with_few_reachable_states_is_shared_by_residues() {
    let zebra = Board::new(9, 9).unwrap().with_piece("zebra".parse().unwrap());
    let open = Question::open();
    let options = Options::default().memory(500_000_000);
    let shares = [1, 2].map(|i| share(&zebra, &open, (i, 2), &options).unwrap().0);
    assert_eq!(combined(&shares), count(&zebra, &open, &options).unwrap().to_string());
}

#[test]
fn shares_combine_to_what_one_run_prints() {
    let options = &Options::default();
    let closed = Question::closed();
    let open = Question::open().directed();
    for (rows, cols, question) in [(4, 4, closed.clone()), (5, 7, open.clone().distinct())] {
        let board = Board::new(rows, cols).unwrap();
        let shares = [3, 1, 2].map(|i| share(&board, &question, (i, 3), options).unwrap().0);
        assert_eq!(combined(&shares), count(&board, &question, options).unwrap().to_string());
    }
    let of_table = |rows, terms, question: &Question, pass| {
        share_table(&Family::strip(rows), terms, question, pass, options).unwrap().0
    };
    let whole = written(&strips(4..=4, 3..=40, open.clone()), Bfile, options).unwrap().0;
    assert_eq!(combined(&[3, 1, 2].map(|i| of_table(4, 3..=40, &open, (i, 3)))), whole);
    let [one, two, three] = [1, 2, 3].map(|i| of_table(5, 1..=40, &closed, (i, 3)));
    let whole = bfile(5, 40, &closed, options).0;
    assert_eq!(combined(&[three.clone(), one.clone(), two.clone()]), whole);

    let with = |third: Option<Share>| {
        combine(&Vec::from_iter([one.clone(), two.clone()].into_iter().chain(third)))
    };
    assert_invalid(with(None), "share 3 of 3 is missing");
    assert_invalid(with(Some(two.clone())), "both share 2 of 3");
    for other in [
        of_table(5, 1..=38, &closed, (3, 3)),
        of_table(5, 1..=40, &closed, (3, 4)),
        of_table(5, 1..=40, &closed.clone().directed(), (3, 3)),
    ] {
        assert_invalid(with(Some(other)), "different counts");
    }
    let good = file_of(&three);
    assert_invalid(parse("bad", &good.replacen("[0,0,0,0,0,8,", "[0,0,0,0,0,9,", 1)), "is damaged");
    assert_invalid(parse("bad", &good[..good.len() / 2]), "cut short");
}

#[test]
fn slices_add_up_and_do_not_depend_on_the_machine() {
    let closed = Question::closed();
    let open = Question::open();
    for (board, question, shares) in [
        ("6x6", closed.clone().directed(), 3),
        ("5x6", closed, 1),
        ("5x5", open.clone().start(Cell::new(0, 0)), 2),
        ("3x7", open.directed(), 12),
    ] {
        let board = board.parse::<Board>().unwrap();
        let folder = on_disk();
        let made = |i, options: &Options| share(&board, &question, (i, shares), options).unwrap();
        let all = Vec::from_iter((1..=shares).rev().map(|i| made(i, &halves().threads(3)).0));
        let whole = count(&board, &question, &Options::default()).unwrap();
        assert_eq!(combined(&all), whole.to_string());
        let lean = halves().threads(1).memory(40_000_000).spill(folder.path()).double_check();
        let lean = lean.checkpoint(folder.path().join("saved"));
        for resumed in [false, true] {
            let (last, Report { checks, additions, .. }) = made(shares, &lean);
            assert_eq!(file_of(&last), file_of(&all[0]));
            assert!(checks.concat().contains("counted again") && (!resumed || additions == 0));
        }
    }
}

/// A share with one key changed, and a hash to match.
fn altered(share: &Share, key: &str, value: serde_json::Value) -> Share {
    let mut object: serde_json::Value = serde_json::from_str(&file_of(share)).unwrap();
    object[key] = value;
    object.as_object_mut().unwrap().shift_remove("hash");
    let hash = xxhash_rust::xxh3::xxh3_128(object.to_string().as_bytes());
    object["hash"] = format!("{hash:032x}").into();
    parse("altered", &object.to_string()).unwrap()
}

#[test]
fn the_sum_of_slices_is_guarded_as_a_long_count_is() {
    let whole = |subject: Subject| share(subject, &Question::open(), (1, 1), &halves()).unwrap().0;
    let right = whole(Board::new(5, 5).unwrap().into());
    let Combined { counts, checks, notes, .. } = combine(std::slice::from_ref(&right)).unwrap();
    assert_eq!((counts, notes), (vec![864u32.into()], vec![]));
    assert!(checks.concat().contains("0 modulo 8") && checks.concat().contains("with sampling"));

    let file: serde_json::Value = serde_json::from_str(&file_of(&right)).unwrap();
    let sum: u32 = file["sum"].as_str().unwrap().parse().unwrap();
    for (wrong, guard) in [(866, "symmetric tours require"), (960, "sampling gives")] {
        let wrong = altered(&right, "sum", (sum / 864 * wrong).to_string().into());
        assert!(matches!(combine(&[wrong]), Err(Error::CheckFailed(why)) if why.contains(guard)));
    }

    let holed = whole(Board::new(5, 5).unwrap().with_holes([Cell::new(0, 0)]).unwrap().into());
    let guarded = combine(&[parse("holed", &file_of(&holed)).unwrap()]).unwrap();
    assert!(guarded.checks.concat().contains("with sampling"));
    let unguarded = combine(&[altered(&holed, "board", serde_json::Value::Null)]).unwrap();
    assert!(unguarded.notes[0].starts_with("no check by symmetry or sampling"));
}

#[test]
fn version_2_shares_combine_and_only_with_each_other() {
    let file = |i| Path::new("tests/fixtures/share-2").join(format!("{i}.json"));
    let [one, two, three] = [1, 2, 3].map(|i| read(&file(i)).unwrap());
    assert_eq!(combined(&[three.clone(), one.clone(), two.clone()]), "9862");

    let with = |third| combine(&[one.clone(), two.clone(), third]);
    let board = Board::new(6, 6).unwrap();
    let closed = Question::closed();
    let third = |question: &Question, options| share(&board, question, (3, 3), &options).unwrap().0;
    // A job array that was begun with that release can be finished with this one.
    assert_eq!(combined(&[one.clone(), two.clone(), third(&closed, halves())]), "9862");
    assert_invalid(combine(&[one.clone(), three.clone()]), "share 2 of 3 is missing");
    assert_invalid(with(two.clone()), "both share 2 of 3");
    assert_invalid(with(third(&closed.clone().directed(), halves())), "different counts");
    assert_invalid(with(third(&closed, Options::default())), "different kinds, residues and");
    assert_invalid(with(altered(&three, "cut", "f".repeat(32).into())), "different cuts");
    assert_invalid(with(altered(&three, "from", 0.into())), "altered begins at pattern 0");
    assert_invalid(with(altered(&three, "to", u64::MAX.into())), "altered ends at pattern");
    let good = file_of(&three);
    assert_invalid(parse("bad", &good.replace(r#""sum":""#, r#""sum":"1"#)), "is damaged");
    assert_invalid(parse("new", &good.replace(r#"version":3"#, r#"version":4"#)), "newer");

    let refused = |question: &Question, shares| share(&board, question, (1, shares), &halves());
    assert!(matches!(refused(&closed.clone().distinct(), 3), Err(Error::Unsupported(_))));
    assert!(matches!(refused(&closed, usize::MAX), Err(Error::Limit(_))));
    let tight = share(&board, &closed, (1, 3), &halves().memory(1_000_000));
    assert!(matches!(tight, Err(Error::OutOfMemory { .. })));
}

#[test]
fn slices_are_shown_only_where_there_are_any() {
    for (line, words) in [
        ("estimate 5x6", "\nslices: 1\n"),
        ("estimate 5x6 --format json", r#""slices":1,"#),
        ("count 5x6 --format json", r#""slices":1}"#),
        ("count 5x6 --stats", ", slices: 1, "),
    ] {
        let [halves, dense] = ["halves", "dense"].map(|method| {
            let ran = run(&format!("{line} --method {method}"));
            ran.stdout + &ran.stderr
        });
        assert!(halves.contains(words) && !dense.contains("slices"), "{halves}{dense}");
    }
}

fn file_of(share: &Share) -> String {
    let mut file = Vec::new();
    write(&mut file, share).unwrap();
    String::from_utf8(file).unwrap()
}

/// What shares combine to once they have been through their files.
fn combined(shares: &[Share]) -> String {
    let shares: Vec<_> =
        shares.iter().map(|share| parse("file", &file_of(share)).unwrap()).collect();
    let mut text = Vec::new();
    write_counts(&mut text, &combine(&shares).unwrap()).unwrap();
    String::from_utf8(text).unwrap().trim_end().to_owned()
}

#[track_caller]
fn assert_invalid<T: std::fmt::Debug>(outcome: tourcount::Result<T>, words: &str) {
    assert!(matches!(&outcome, Err(Error::Invalid(why)) if why.contains(words)), "{outcome:?}");
}

#[test]
fn what_cannot_be_shared_is_refused() {
    let board = Board::new(4, 4).unwrap();
    let options = Options::default();
    // The covers are no bound on these.
    for question in
        [Question::cycles(), Question::cycles_of_length(4), Question::covers().directed()]
    {
        let outcome = share(&board, &question, (1, 1), &options);
        assert!(matches!(outcome, Err(Error::Unsupported(_))), "{question}");
    }
    let closed = Question::closed();
    assert_invalid(share(&board, &closed, (0, 2), &options), "no share 0 of 2");
    let modular = options.modulus(Modulus::new(7).unwrap());
    assert_invalid(share(&board, &closed, (1, 2), &modular), "modulus");
    assert_refused("count 6x6 --pass 4/3 --output unused", 2, "I from 1 to N");
}

#[test]
fn shares_go_through_files() {
    let folder = tempdir().unwrap();
    let [one, two] = ["1", "2"].map(|name| folder.path().join(name).display().to_string());
    for line in ["count 5x6", "count 5x6 --method halves", "table 3 --from 9 --to 12"] {
        answer(&format!("{line} --pass 1/2 --output {one}"));
        answer(&format!("{line} --pass 2/2 --output {two}"));
        assert_eq!(uncredited(&answer(&format!("combine {two} {one}"))), uncredited(&answer(line)));
    }
    assert_refused(&format!("combine {one}"), 2, "count it with --pass 2/2");
}

#[test]
fn version_1_shares_combine() {
    let files = ["1.json", "2.json"].map(|name| Path::new("tests/fixtures/share-1").join(name));
    let shares = files.each_ref().map(|file| read(file).unwrap());
    assert_eq!(combined(&shares), bfile(5, 20, &Question::closed(), &Options::default()).0);
    // A tool may sort the keys and indent them.
    let mut object: serde_json::Value =
        serde_json::from_slice(&fs::read(&files[0]).unwrap()).unwrap();
    object.sort_all_objects();
    assert_eq!(parse(files[0].to_str().unwrap(), &format!("{object:#}")).unwrap(), shares[0]);
}

#[test]
fn the_last_term_of_a_json_table_has_the_provenance() {
    let options = Options::default().method(Method::Dense).double_check();
    let (table, _) = written(&strips(6..=6, 1..=7, Question::closed()), Json, &options).unwrap();
    let last: serde_json::Value = serde_json::from_str(table.lines().nth(6).unwrap()).unwrap();
    assert_eq!((&last["count"], &last["method"]), (&"1067638".into(), &"dense".into()));
    assert_eq!(last["version"], env!("CARGO_PKG_VERSION"));
    assert!(last["checks"].to_string().contains("counted again"), "{last}");
    assert!(last["seconds"].is_f64() && last["memory_bytes"].as_u64().unwrap() > 1_000_000);
}

#[cfg(not(feature = "mpi"))]
#[test]
fn a_build_without_mpi_says_how_to_get_it() {
    assert_refused("count 6x6 --mpi", 2, "--features mpi");
}
