//! Disks, checkpoints and faulty machines.

use super::*;
use crate::Cancel;
use crate::base::Checkpoint;
use crate::method::dense::cost::Pass;
use crate::method::dense::stage::sweep::Sweep;
use crate::method::dense::store::jobs::Jobs;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A context with a checkpoint, which is cancelled once `stop` says so.
pub(crate) fn saving(
    folder: &std::path::Path,
    stop: impl Fn(&crate::Progress) -> bool + Send + Sync + 'static,
) -> Context {
    let (mut context, cancel) = (Context::default(), Cancel::default());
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
    let folder = tempfile::tempdir().unwrap();
    let mut context = Context::default();
    context.spill = Some(folder.path().into());
    let problem = strip(5, 18, false);
    let setup = Setup::new(
        &problem,
        Wish::default(),
        Tuning { least_growth: 1 << 29, ..eager() },
        &context,
    )
    .unwrap();
    let expected = dense(&problem, eager(), None, &Context::default()).unwrap();
    let mut spilling = arrangements(&setup, &context);
    spilling.retain(|arrangement| arrangement.partition_bytes.is_some());
    assert_eq!(spilling.len(), 3);
    for mut arrangement in spilling {
        arrangement.partition_bytes = Some(arrangement.state_bytes / 3.0);
        let mut counts = Vec::new();
        let mut keep = |_, count| {
            counts.push(count);
            Ok(ControlFlow::Continue(()))
        };
        Passes::new(&setup, &context, None, &mut keep).run(&[arrangement]).unwrap();
        assert_eq!(counts, expected);
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn one_pass_through_a_disk_is_preferred_to_many_in_memory() {
    let (problem, folder) = (strip(8, 100, false), tempfile::tempdir().unwrap());
    let wish = Wish { rounded: true, ..Wish::default() };
    let setup =
        Setup::new(&problem, wish.clone(), Tuning::new(&wish), &Context::default()).unwrap();
    let best = |memory, spills: bool| {
        let mut context = Context::default().with_threads(2);
        (context.memory, context.spill) = (Some(memory), spills.then(|| folder.path().into()));
        let best = arrangements(&setup, &context).remove(0);
        (best.scheme, best.partition_bytes.is_some())
    };
    assert_eq!(best(2_000_000_000, true), (Scheme::Rounded, false));
    assert_eq!(best(1_200_000_000, true), (Scheme::Rounded, true));
    assert_eq!(best(1_200_000_000, false), (Scheme::Residues { bits: 31 }, false));
}

#[test]
fn a_sweep_that_outgrows_its_forecast_goes_on_in_residues() {
    let (problem, context) = (strip(3, 200, true), Context::default());
    let setup = Setup::new(&problem, Wish::default(), Tuning { prune: false, ..eager() }, &context)
        .unwrap();
    let mut all = arrangements(&setup, &context);
    // Leave the limbs room for only a part of the board.
    let roomy = Passes::new(&setup, &context, None, &mut |_, _| Ok(ControlFlow::Continue(())))
        .run(&all)
        .unwrap();
    all[0].fixed_bytes += (context.memory_budget() - roomy.memory_bytes + 1000) as usize;
    let mut counts = Vec::new();
    let mut keep = |_, count| {
        counts.push(count);
        Ok(ControlFlow::Continue(()))
    };
    let report = Passes::new(&setup, &context, None, &mut keep).run(&all).unwrap();
    assert!(report.passes > 1 && report.notes[0].contains("outgrew"), "{report:?}");
    assert_eq!(counts, by_sparse(&problem));
}

#[test]
fn a_count_stopped_again_and_again_ends_with_the_same_numbers() {
    let problem = strip(5, 20, false);
    let expected = dense(&problem, eager(), None, &Context::default()).unwrap();
    let (folder, spill) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let mut random = ChaCha8Rng::seed_from_u64(6);
    for run in 0.. {
        assert!(run < 40, "no progress is kept");
        let left = AtomicUsize::new(random.random_range(1..12));
        let mut context = saving(folder.path(), move |_| left.fetch_sub(1, Ordering::Relaxed) == 1)
            .with_threads(1 + run % 3);
        context.spill = Some(spill.path().into());
        let tuning = Tuning {
            most_lanes: 1 << (run % 4),
            always_guard: true,
            least_growth: 1 << 29,
            ..eager()
        };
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
    let (problem, folder) = (strip(3, 90, true), tempfile::tempdir().unwrap());
    let context = saving(folder.path(), |now| (now.pass, now.column) == (2, 50));
    let mut whole = Whole::new(&problem, Wish::default(), eager(), &context).unwrap();
    let all = whole.arrangements.clone();
    whole.arrangements.drain(..all.len() - 1);
    assert!(matches!(collect(|each| whole.run(&context, each)), Err(Error::Cancelled)));
    drop(context);
    whole.arrangements = all;
    let (counts, report) =
        collect(|each| whole.run(&saving(folder.path(), |_| false), each)).unwrap();
    assert_eq!(report.notes, ["pass 2 resumed from the checkpoint, after column 50"]);
    assert_eq!(counts, by_sparse(&problem));
}

/// Counts 5 x 10 on a faulty machine.
fn with_fault(always_guard: bool, fault: fn(Pass, &mut Sweep)) -> Result<Vec<BigUint>> {
    let (problem, context) = (strip(5, 10, false), Context::default());
    let whole =
        Whole::new(&problem, Wish::default(), Tuning { always_guard, ..eager() }, &context)?;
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
    assert_ne!(with_fault(false, fault).unwrap(), with_fault(true, |_, _| {}).unwrap());
    let outcome = with_fault(true, fault);
    assert!(
        matches!(&outcome, Err(Error::CheckFailed(why)) if why.contains("two passes disagree")),
        "{outcome:?}"
    );
}
