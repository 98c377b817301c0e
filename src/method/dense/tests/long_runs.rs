//! Disks, checkpoints and faulty machines.

use super::*;
use crate::Cancel;
use crate::base::Checkpoint;
use crate::method::dense::arrangement::Pass;
use crate::method::dense::stage::sweep::Sweep;
use crate::method::dense::store::jobs::Jobs;
use std::sync::Arc;

/// A folder to spill to. The usual place for such folders may be a tmpfs.
pub(crate) fn on_disk() -> tempfile::TempDir {
    tempfile::tempdir_in(env!("OUT_DIR")).unwrap()
}

/// A context with a checkpoint, which is cancelled once `stop` says so.
pub(crate) fn saving(
    folder: &std::path::Path,
    stop: impl Fn(&crate::Progress) -> bool + Send + Sync + 'static,
) -> Context {
    let mut context = Context::default();
    let cancel = Cancel::default();
    context.checkpoint = Some(Checkpoint { path: folder.into(), lock: Arc::default() });
    context.cancel = cancel.clone();
    context.on_progress = Some(Arc::new(move |now| {
        if stop(now) {
            cancel.cancel()
        }
    }));
    context
}

#[test]
fn a_state_in_many_files_gives_the_same_counts() {
    let folder = on_disk();
    let mut context = Context::default();
    context.spill = Some(folder.path().into());
    let problem = strip(5, 18, false);
    let mut whole = prepared(&problem, None, Tuning { least_growth: 1 << 29, ..eager() });
    let expected = dense(&problem, eager(), None, &Context::default()).unwrap();
    let mut spilling = arrangements(&whole.setup, &context);
    spilling.retain(|arrangement| arrangement.partition_bytes.is_some());
    assert_eq!(spilling.len(), 3);
    for mut arrangement in spilling {
        arrangement.partition_bytes = Some(arrangement.state_bytes / 3.0);
        whole.arrangements = vec![arrangement];
        assert_eq!(counted(&whole, &context).unwrap().0, expected);
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_sweep_whose_disk_fails_goes_on_in_memory() {
    let folder = on_disk();
    let problem = strip(5, 12, false);
    let mut whole = prepared(&problem, None, eager());
    let mut context = Context::default();
    context.spill = Some(folder.path().join("spill"));
    whole.arrangements = arrangements(&whole.setup, &context);
    whole.arrangements.reverse();
    // The folder goes once the sweep is under way.
    let spill = folder.path().join("spill");
    context.on_progress = Some(Arc::new(move |_| drop(std::fs::remove_dir(&spill))));
    let (counts, report) = counted(&whole, &context).unwrap();
    assert_eq!(counts, dense(&problem, eager(), None, &Context::default()).unwrap());
    assert!(report.notes.concat().contains("went on in memory"), "{report:?}");
}

#[test]
fn one_pass_through_a_disk_is_preferred_to_many_in_memory() {
    let problem = strip(8, 100, false);
    let folder = on_disk();
    let mode = Mode { rounded: true, ..Mode::default() };
    let setup = SweepSetup::new(&problem, mode, usual(), &Context::default()).unwrap();
    let best = |memory, spills: bool| {
        let mut context = Context::default().with_threads(2);
        context.memory = Some(memory);
        context.spill = spills.then(|| folder.path().into());
        let best = arrangements(&setup, &context).remove(0);
        (best.scheme, best.partition_bytes.is_some())
    };
    assert_eq!(best(2_000_000_000, true), (Scheme::Rounded, false));
    assert_eq!(best(1_200_000_000, true), (Scheme::Rounded, true));
    assert_eq!(best(1_200_000_000, false), (Scheme::Residues { bits: 31 }, false));
}

#[test]
fn a_sweep_that_outgrows_its_forecast_goes_on_in_residues() {
    let problem = strip(3, 200, true);
    let context = Context::default();
    let mut whole =
        prepared(&problem, None, Tuning { prune: false, meeting_price: f64::INFINITY, ..eager() });
    let (_, roomy) = counted(&whole, &context).unwrap();
    // Leave the limbs room for only a part of the board.
    let spare = context.memory_budget() - roomy.memory_bytes;
    whole.arrangements[0].fixed_bytes += spare as usize + 1000;
    let (counts, report) = counted(&whole, &context).unwrap();
    assert!(report.passes > 1 && report.notes[0].contains("outgrew"), "{report:?}");
    assert_eq!(counts, by_sparse(&problem));
}

#[test]
fn a_count_stopped_again_and_again_ends_with_the_same_numbers() {
    let problem = strip(5, 20, false);
    let expected = dense(&problem, eager(), None, &Context::default()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let spill = on_disk();
    let mut random = ChaCha8Rng::seed_from_u64(6);
    for run in 0.. {
        assert!(run < 40, "no progress is kept");
        let stop = (run as f64 + random.random::<f64>()) / 12.0;
        let context = saving(folder.path(), move |now| now.fraction > stop);
        let mut context = context.with_threads(1 + run % 3);
        context.spill = Some(spill.path().into());
        let most_lanes = 1 << (run % 4);
        let tuning = Tuning { most_lanes, always_guard: true, least_growth: 1 << 29, ..eager() };
        match dense(&problem, tuning, None, &context) {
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
    let problem = strip(3, 90, true);
    let folder = tempfile::tempdir().unwrap();
    let context = saving(folder.path(), |now| (now.pass, now.column) == (2, 50));
    let mut whole = prepared(&problem, None, eager());
    let all = whole.arrangements.clone();
    whole.arrangements.drain(..all.len() - 1);
    assert!(matches!(counted(&whole, &context), Err(Error::Cancelled)));
    drop(context);
    whole.arrangements = all;
    let (counts, report) = counted(&whole, &saving(folder.path(), |_| false)).unwrap();
    assert_eq!(report.notes, ["pass 2 resumed from the checkpoint, after column 50"]);
    assert_eq!(counts, by_sparse(&problem));
}

/// Counts 5 x 10 on a faulty machine.
fn with_fault(always_guard: bool, fault: fn(Pass, &mut Sweep)) -> Result<Vec<BigUint>> {
    let problem = strip(5, 10, false);
    let context = Context::default();
    let whole = prepared(&problem, None, Tuning { always_guard, ..eager() });
    let run = |each: Emit| {
        let mut each = |place, count| each(place, count);
        let mut passes = Passes::new(&whole.setup, &context, None, &mut each);
        passes.fault = fault;
        passes.run(&whole.arrangements)
    };
    Ok(collect(run)?.0)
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
    let outcome = with_fault(false, |pass, sweep| _ = flip_bits(pass, sweep));
    assert_check_fails(outcome, "between two stages");
}

#[test]
fn flipped_bits_in_scratch_trip_the_spare_modulus() {
    // A fault inside a stage is summed into the checksum like any other result.
    let fault = |pass, sweep: &mut Sweep| {
        sweep.position.checksum = flip_bits(pass, sweep).wrapping_add(sweep.position.checksum)
    };
    assert_ne!(with_fault(false, fault).unwrap(), with_fault(true, |_, _| {}).unwrap());
    let outcome = with_fault(true, fault);
    assert_check_fails(outcome, "two passes disagree");
}
