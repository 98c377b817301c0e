//! Disks, checkpoints and faulty machines.

use super::*;
use crate::Cancel;
use crate::count::dense::checkpoint::Folder;
use crate::count::dense::facts::Pass;
use crate::count::dense::jobs::Jobs;
use crate::count::dense::sweep::Sweep;
use std::sync::atomic::{AtomicUsize, Ordering};

#[test]
fn a_state_in_many_files_gives_the_same_counts() {
    let folder = tempfile::tempdir().unwrap();
    let mut options = Options::default();
    options.venue.spill = Some(folder.path().into());
    let problem = strip(5, 18, false);
    let course =
        Course::new(&problem, Tuning { least_growth: 1 << 29, ..eager() }, &options).unwrap();
    let expected = dense(&problem, eager(), None, &Options::default()).unwrap();
    let mut spilling = arrangements(&course, &options);
    spilling.retain(|arrangement| arrangement.share_bytes.is_some());
    assert_eq!(spilling.len(), 3);
    for mut arrangement in spilling {
        arrangement.share_bytes = Some(arrangement.state_bytes / 3.0);
        let mut counts = Vec::new();
        let mut keep = |_, count| {
            counts.push(count);
            Ok(())
        };
        Passes::new(&course, &options, None, &mut keep).run(&[arrangement]).unwrap();
        assert_eq!(counts, expected);
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_sweep_that_outgrows_its_forecast_goes_on_in_residues() {
    let (problem, options) = (strip(3, 200, true), Options::default());
    let course = Course::new(&problem, Tuning { prune: false, ..eager() }, &options).unwrap();
    let mut all = arrangements(&course, &options);
    // Leave the limbs room for only a part of the board.
    let roomy = Passes::new(&course, &options, None, &mut |_, _| Ok(())).run(&all).unwrap();
    all[0].fixed_bytes += (options.memory_budget() - roomy.memory_bytes + 1000) as usize;
    let mut counts = Vec::new();
    let mut keep = |_, count| {
        counts.push(count);
        Ok(())
    };
    let report = Passes::new(&course, &options, None, &mut keep).run(&all).unwrap();
    assert!(report.passes > 1 && report.notes[0].contains("outgrew"), "{report:?}");
    assert_eq!(counts, by_sparse(&problem));
}

#[test]
fn a_count_stopped_again_and_again_ends_with_the_same_numbers() {
    let problem = strip(5, 20, false);
    let expected = dense(&problem, eager(), None, &Options::default()).unwrap();
    let (folder, spill) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let mut random = ChaCha8Rng::seed_from_u64(6);
    for run in 0.. {
        assert!(run < 40, "no progress is kept");
        let (cancel, left) = (Cancel::default(), AtomicUsize::new(random.random_range(1..12)));
        let mut options =
            Options::default().threads(1 + run % 3).cancel(cancel.clone()).on_progress(move |_| {
                if left.fetch_sub(1, Ordering::Relaxed) == 1 {
                    cancel.cancel();
                }
            });
        options.venue.checkpoint = Some(folder.path().into());
        options.venue.spill = Some(spill.path().into());
        let tuning = Tuning {
            most_lanes: 1 << (run % 4),
            always_guard: true,
            least_growth: 1 << 29,
            ..eager()
        };
        match dense(&problem, tuning, None, &options) {
            Err(Error::Cancelled) => {}
            counts => {
                assert!(run > 5);
                return assert_eq!(counts.unwrap(), expected);
            }
        }
    }
}

#[test]
fn a_count_begun_in_residues_goes_on_in_residues() {
    let (problem, folder) = (strip(3, 90, true), tempfile::tempdir().unwrap());
    let saving = || Options::default().checkpoint(folder.path());
    let cancel = Cancel::default();
    let options = saving().cancel(cancel.clone()).on_progress(move |now| {
        if (now.pass, now.column) == (2, 50) {
            cancel.cancel();
        }
    });
    let course = Course::new(&problem, eager(), &options).unwrap();
    let mut opened = Folder::open(folder.path(), &course, &options).unwrap();
    let narrowest = arrangements(&course, &options).pop().unwrap();
    let stopped =
        Passes::new(&course, &options, Some(&mut opened), &mut |_, _| Ok(())).run(&[narrowest]);
    assert!(matches!(stopped, Err(Error::Cancelled)));
    drop(opened);
    let mut last = BigUint::ZERO;
    let report = crate::count::dense::run_tuned(&problem, eager(), &saving(), &mut |_, count| {
        last = count;
        Ok(())
    });
    assert_eq!(report.unwrap().notes, ["pass 2 resumed from the checkpoint, after column 50"]);
    assert_eq!(last, by_sparse(&problem)[89]);
}

/// Flips the lowest bit of every count after the ninth stage of an exact pass.
fn flip_bits(pass: Pass, sweep: &mut Sweep) -> u64 {
    let mut change = 0u64;
    if pass.is_none() && sweep.position.boundary == 9 {
        sweep.store.open(9, &sweep.pool).unwrap();
        let mut jobs: Jobs = sweep.store.take(&sweep.pool).unwrap().unwrap();
        for block in jobs.blocks_mut() {
            let word = &mut sweep.pool.write::<u64>(block, 0)[0];
            change = change.wrapping_add(*word ^ 1).wrapping_sub(*word);
            *word ^= 1;
        }
        sweep.store.put(jobs, &sweep.pool).unwrap();
    }
    change
}

#[test]
fn flipped_bits_in_the_store_trip_the_checksum() {
    let tuning = Tuning { fault: |pass, sweep| _ = flip_bits(pass, sweep), ..eager() };
    let outcome = dense(&strip(5, 10, false), tuning, None, &Options::default());
    assert!(
        matches!(&outcome, Err(Error::CheckFailed(why)) if why.contains("between two stages")),
        "{outcome:?}"
    );
}

#[test]
fn flipped_bits_in_scratch_trip_the_spare_modulus() {
    // A fault inside a stage is summed into the checksum like any other result.
    let fault = |pass, sweep: &mut Sweep| {
        sweep.position.checksum = flip_bits(pass, sweep).wrapping_add(sweep.position.checksum)
    };
    let (problem, options) = (strip(5, 10, false), Options::default());
    let right = dense(&problem, Tuning { always_guard: true, ..eager() }, None, &options).unwrap();
    assert_ne!(dense(&problem, Tuning { fault, ..eager() }, None, &options).unwrap(), right);
    let outcome = dense(&problem, Tuning { fault, always_guard: true, ..eager() }, None, &options);
    assert!(
        matches!(&outcome, Err(Error::CheckFailed(why)) if why.contains("two passes disagree")),
        "{outcome:?}"
    );
}
