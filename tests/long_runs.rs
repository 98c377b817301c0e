//! Checkpoints, spilling and shares, through the real binary.

mod common;

use common::{answer, binary, run};
use rand::{Rng, SeedableRng};
use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use tempfile::tempdir;

const TABLE: &str = "table 5 --to 40";

fn start(line: &str) -> Child {
    binary()
        .args(line.split_whitespace())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap()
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
    let (folder, table) = (tempdir().unwrap(), "table 6 --to 36");
    let line = format!("{table} --checkpoint {} --checkpoint-every 0", folder.path().display());
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    for round in 0..8 {
        let mut child = start(&format!("{line} --threads {}", 1 + round % 3));
        wait_for_lines(&mut child, 3 * round);
        std::thread::sleep(Duration::from_micros(random.random_range(0..40_000)));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    let last = run(&line);
    assert_eq!(last.stdout.trim_end(), answer(table), "{}", last.stderr);
}

#[cfg(unix)]
#[test]
fn a_signal_saves_and_a_held_folder_is_refused() {
    for signal in ["-INT", "-TERM"] {
        let folder = tempdir().unwrap();
        let place = format!("--mod 1000003 --checkpoint {}", folder.path().display());
        let mut child = start(&format!("table 6 --to 20000 {place}"));
        wait_for_lines(&mut child, 12);
        let refused = run(&format!("table 6 --to 20000 {place}"));
        assert!(
            Command::new("kill")
                .args([signal, &child.id().to_string()])
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
        assert!(
            refused.status == 2 && refused.stderr.contains("held by another run"),
            "{}",
            refused.stderr
        );
        // The usual interval is minutes, so only the signal can have saved these terms.
        let known = run(&format!("table 6 --to 10 {place} --stats"));
        assert!(known.stderr.contains("passes: 0"), "{}", known.stderr);
        assert_eq!(known.stdout.trim_end(), answer("table 6 --to 10 --mod 1000003"));
    }
}

#[test]
fn a_checkpoint_outlasts_a_change_of_options() {
    let folder = tempdir().unwrap();
    let place = |name: &str| format!("--checkpoint {}/{name}", folder.path().display());
    for (name, first, second) in [("a", "", "--double-check"), ("b", "--double-check", "")] {
        answer(&format!("table 3 --to 14 {first} {}", place(name)));
        assert_eq!(
            answer(&format!("table 3 --to 14 {second} {}", place(name))),
            answer("table 3 --to 14")
        );
    }
    // The passes of a share leave no states behind; the one that is kept is the bound's.
    answer(&format!(
        "table 3 --to 100 --pass 1/1 {} --output {}/share",
        place("c"),
        folder.path().display()
    ));
    assert_eq!(
        contents(&folder.path().join("c")).keys().filter(|name| name.ends_with(".blocks")).count(),
        1
    );
}

#[test]
fn a_longer_table_goes_on_from_a_shorter_one() {
    let folder = tempdir().unwrap();
    let place = format!("--checkpoint {}", folder.path().display());
    answer(&format!("table 5 --to 30 {place}"));
    let longer = run(&format!("{TABLE} {place}"));
    assert!(
        longer.stderr.contains("resumed from the checkpoint, after column 2"),
        "{}",
        longer.stderr
    );
    assert_eq!(longer.stdout.trim_end(), answer(TABLE));
}

#[test]
fn a_damaged_checkpoint_or_another_question_is_refused_and_left_alone() {
    let folder = tempdir().unwrap();
    let place = format!("--checkpoint {}", folder.path().display());
    answer(&format!("table 5 --to 20 {place}"));
    let saved = contents(folder.path());
    for other in ["table 6 --to 20", "table 5 --to 20 --open", "table 5 --to 20 --mod 7"] {
        assert_refused(
            &format!("{other} {place}"),
            2,
            "another question (undirected closed tours on 5x20",
        );
        assert!(contents(folder.path()) == saved);
    }
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(2);
    let files: Vec<_> = saved.iter().filter(|(_, bytes)| !bytes.is_empty()).collect();
    assert_eq!(files.len(), 2);
    for (name, bytes) in files {
        let path = folder.path().join(name);
        for round in 0..9 {
            let (mut damaged, at) = (bytes.clone(), random.random_range(0..bytes.len()));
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
    let script = format!("trap '' XFSZ; ulimit -f 200; exec \"$0\" {line}");
    let output =
        Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_tourcount")]).output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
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

#[test]
fn version_1_checkpoints_open() {
    for (fixture, line) in
        [("limbs", "table 4 --open --to 50"), ("mirrored", "table 5 --to 60 --mod 1000003")]
    {
        let folder = tempdir().unwrap();
        let fixture =
            Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/checkpoint-1").join(fixture);
        contents(&fixture)
            .into_iter()
            .for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
        let ran = run(&format!("{line} --checkpoint {}", folder.path().display()));
        assert!(ran.stderr.contains("resumed from the checkpoint"), "{}", ran.stderr);
        assert_eq!(ran.stdout.trim_end(), answer(line));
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
        for _ in 0..2 {
            assert_eq!(
                answer(&format!("{line} --checkpoint {}", folder.path().display())),
                answer(line),
                "{line}"
            );
        }
    }
    assert_refused("count 6x6 --checkpoint unused --method sparse", 2, "need the dense method");
    assert_refused("count 6x6 --checkpoint unused --cycle-length 4", 2, "serve only tours");
}

#[test]
fn what_does_not_fit_is_spilled_or_the_refusal_says_so() {
    let (folder, line) = (tempdir().unwrap(), "count 7x10 --mod 1000003 --threads 1 --memory 30M");
    assert_refused(line, 3, "--spill DIR");
    let spilled = format!("{line} --spill {}", folder.path().display());
    assert_eq!(answer(&spilled), (1_250_063_279_938_854_u64 % 1_000_003).to_string());
    #[cfg(unix)]
    assert!(on_a_full_disk(&spilled).1.contains("cannot spill to"));
    assert!(contents(folder.path()).is_empty());
    assert!(!run("count 12x12").stderr.contains("--spill"));
}

#[test]
fn shares_combine_to_what_one_run_prints() {
    let folder = tempdir().unwrap();
    let file = |name: &str| folder.path().join(name).display().to_string();
    for line in [
        "count 4x4",
        "count 5x7 --open --distinct --directed",
        "table 4 --open --directed --from 3 --to 40",
        TABLE,
    ] {
        for i in 1..=3 {
            answer(&format!("{line} --pass {i}/3 --output {}", file(&i.to_string())));
        }
        assert_eq!(
            answer(&format!("combine {} {} {}", file("3"), file("1"), file("2"))),
            answer(line),
            "{line}"
        );
    }
    let combine = |third: &str| format!("combine {} {} {third}", file("1"), file("2"));
    assert_refused(&combine(""), 2, "share 3 of 3 is missing");
    assert_refused(&combine(&file("2")), 2, "both share 2 of 3");
    for other in [
        "table 5 --to 38 --pass 3/3",
        "table 5 --to 40 --pass 3/4",
        "table 5 --to 40 --directed --pass 3/3",
    ] {
        answer(&format!("{other} --output {}", file("other")));
        assert_refused(&combine(&file("other")), 2, "different counts");
    }
    let good = fs::read_to_string(file("3")).unwrap();
    fs::write(file("bad"), good.replacen("[0,0,0,0,0,8,", "[0,0,0,0,0,9,", 1)).unwrap();
    assert_refused(&combine(&file("bad")), 2, "is damaged");
    fs::write(file("bad"), &good[..good.len() / 2]).unwrap();
    assert_refused(&combine(&file("bad")), 2, "cut short");
    assert_refused("count 6x6 --pass 4/3 --output unused", 2, "I from 1 to N");
}

#[test]
fn version_1_shares_combine() {
    let fixture = "tests/fixtures/share-1";
    assert_eq!(
        answer(&format!("combine {fixture}/1.json {fixture}/2.json")),
        answer("table 5 --to 20")
    );
}

#[test]
fn the_last_term_of_a_json_table_has_the_provenance() {
    let table = answer("table 6 --to 7 --method dense --double-check --format json");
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
