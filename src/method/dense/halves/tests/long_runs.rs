//! The halves when memory is short, a disk is full or a run is stopped.

use super::*;
use crate::Modulus;
use crate::method::Label;
use crate::method::dense::store::blocks::system_page_bytes;
use std::path::Path;
use std::sync::{Arc, Mutex};

/// The published count of open tours on 6 × 7, for comparison.
const OPEN_6X7: u64 = 389_969_466;

fn spilling(folder: &Path, mut context: Context) -> Context {
    context.checkpoint = None;
    context.spill = Some(folder.into());
    context
}

/// Gathers what a count says at once.
fn listen(context: &mut Context) -> Arc<Mutex<String>> {
    let heard = Arc::new(Mutex::new(String::new()));
    let log = Arc::clone(&heard);
    context.on_notice = Some(Arc::new(move |text| log.lock().unwrap().push_str(text)));
    heard
}

#[test]
fn what_outgrows_the_budget_goes_to_disk_or_else_into_more_slices() {
    let problem = board(6, 7, true);
    let mut context = Context::default().with_threads(1);
    let tuning = Tuning { least_slices: 2, ..eager() };
    let mut halves = Halves::new(&problem, Mode::default(), tuning, &context).unwrap();
    halves.slicing.page_bytes = system_page_bytes();
    let (_, ample) = halves.answer(&context).unwrap();
    context.memory = Some(ample.memory_bytes - 2_000_000);

    let folder = on_disk();
    let (found, report) = halves.answer(&spilling(folder.path(), context.clone())).unwrap();
    assert_eq!((found, report.slices), (OPEN_6X7.into(), ample.slices));
    assert!(report.notes.is_empty() && report.warnings.is_empty(), "{report:?}");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);

    let no_folder = folder.path().join("file");
    std::fs::write(&no_folder, "").unwrap();
    let (found, report) = halves.answer(&spilling(&no_folder, context)).unwrap();
    assert_eq!(found, OPEN_6X7.into());
    assert!(report.warnings.concat().contains("took only 0 B"), "{report:?}");
    assert!(report.notes.concat().contains("outgrew"), "{report:?}");
}

#[test]
fn a_full_disk_during_the_second_count_of_a_slice_keeps_the_count() {
    let problem = board(6, 7, true);
    let saved = tempfile::tempdir().unwrap();
    let folder = on_disk();
    let mut context = saving(saved.path(), |_| false).with_threads(1);
    context.spill = Some(folder.path().join("spill"));
    let halves = |always_guard, context: &Context| {
        let tuning = Tuning { always_guard, ..eager() };
        Halves::new(&problem, Mode::default(), tuning, context).unwrap()
    };
    // In the least memory with a disk, the second count needs that disk.
    context.memory = Some(0);
    let least = halves(false, &context).estimate().memory_bytes;
    context.memory = None;
    halves(false, &context).answer(&context).unwrap();
    context.memory = Some(least * 21 / 20);
    let guarded = halves(true, &context);

    std::fs::write(folder.path().join("spill"), "").unwrap();
    let (found, report) = guarded.answer(&context).unwrap();
    assert_eq!(found, OPEN_6X7.into());
    assert!(report.warnings.concat().contains("second order"), "{report:?}");

    std::fs::remove_file(folder.path().join("spill")).unwrap();
    let (_, report) = guarded.answer(&context).unwrap();
    assert!(report.checks.concat().contains("counted again"), "{report:?}");
}

#[test]
fn a_ledger_that_cannot_be_written_costs_neither_the_count_nor_its_check() {
    let problem = board(5, 8, false);
    let folder = tempfile::tempdir().unwrap();
    let next_ledger = folder.path().join("tourcount.ledger.new");
    let mut context = saving(folder.path(), move |_| {
        std::fs::create_dir_all(&next_ledger).unwrap();
        false
    });
    let heard = listen(&mut context);
    let tuning = Tuning { least_slices: 4, always_guard: true, ..eager() };
    let (found, report) = by_halves(&problem, tuning, &context).unwrap();
    assert_eq!(found, sparsely(&problem));
    assert!(report.checks.concat().contains("counted again"), "{report:?}");
    assert!(report.warnings.concat().contains("cannot write the checkpoint"), "{report:?}");
    assert!(heard.lock().unwrap().contains("the count goes on"));
}

#[test]
fn a_long_count_goes_on_from_its_ledger_in_the_spill_folder() {
    let problem = board(5, 8, false);
    let folder = on_disk();
    let short = Tuning { least_slices: 6, ..eager() };
    let long = Tuning { long_seconds: 0.0, ..short };
    let ledgers = || folder.path().read_dir().unwrap().count();
    let mut context = spilling(folder.path(), Context::default());
    by_halves(&problem, short, &context).unwrap();
    assert_eq!(ledgers(), 0);

    let mut stopped = spilling(folder.path(), saving(folder.path(), |now| now.pass == 3));
    let heard = listen(&mut stopped);
    assert!(matches!(by_halves(&problem, long, &stopped), Err(Error::Cancelled)));
    assert!(heard.lock().unwrap().starts_with(&format!("saving in {}", folder.path().display())));
    // Another question has a ledger of its own.
    let other = board(5, 6, false);
    assert_eq!(by_halves(&other, long, &context).unwrap().0, sparsely(&other));
    assert_eq!(ledgers(), 2);

    // What is left may be short, and asked for modulo a number.
    let modulus = Some(Modulus::new(1000).unwrap());
    let label = Label { modulus, ..Label::default() };
    let rest = Halves::new(&problem, Mode { modulus, label, ..Mode::default() }, short, &context);
    let (found, report) = rest.unwrap().answer(&context).unwrap();
    assert_eq!(found, sparsely(&problem) % 1000u32);
    assert_eq!(report.notes[0], "the checkpoint held 2 of the slices");

    context.spill = None;
    let heard = listen(&mut context);
    by_halves(&problem, short, &context).unwrap();
    assert_eq!(*heard.lock().unwrap(), "");
    by_halves(&problem, long, &context).unwrap();
    assert!(heard.lock().unwrap().contains("nothing is being saved; with `spill=DIR`"));
}

#[test]
fn progress_rises_in_small_steps_to_the_whole() {
    let problem = board(6, 7, true);
    for (least_slices, always_guard) in [(1, false), (5, true)] {
        let seen = Arc::new(Mutex::new(vec![0.0]));
        let log = Arc::clone(&seen);
        let mut context = Context::default();
        context.on_progress = Some(Arc::new(move |now| log.lock().unwrap().push(now.fraction)));
        by_halves(&problem, Tuning { least_slices, always_guard, ..eager() }, &context).unwrap();
        let seen = seen.lock().unwrap();
        let is_small_rise = |pair: &[f64]| (-1e-6..0.1).contains(&(pair[1] - pair[0]));
        assert!(seen.windows(2).all(is_small_rise), "{seen:?}");
        assert!(seen[seen.len() - 1] > 0.999 && seen[seen.len() - 20] < 0.999, "{seen:?}");
    }
}

#[test]
fn a_count_that_is_stopped_inside_a_job_saves_no_part_of_it() {
    let problem = board(6, 7, true);
    let folder = tempfile::tempdir().unwrap();
    let tuning = Tuning { least_slices: 3, always_guard: true, ..eager() };
    // While one thread reports, the others are in the middle of their batches.
    for share in [0.1, 0.3, 0.5, 0.4] {
        let context = saving(folder.path(), move |now| now.fraction > share).with_threads(3);
        assert!(matches!(by_halves(&problem, tuning, &context), Err(Error::Cancelled)));
    }
    let (found, _) = by_halves(&problem, tuning, &saving(folder.path(), |_| false)).unwrap();
    assert_eq!(found, OPEN_6X7.into());
}
