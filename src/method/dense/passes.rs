//! Runs passes until every count is certain, and hands each on as soon as it is.
//!
//! With limbs one pass is exact. With residues the number of primes follows from a bound: every
//! tour is a cover by cycles, and covers are counted by the same sweep without its matchings.

use super::checkpoint::{Folder, Saver};
use super::cost::Pass;
use super::cost::{Arrangement, Scheme, stage_seconds};
use super::known::{self, Digest, Known, SPARE_PRIME};
use super::setup::Setup;
use super::stage::completions::Completions;
use super::stage::sweep::Sweep;
use super::state::frontier::counts;
use super::store::disk::check_space;
use crate::arith::primes::primes_below;
use crate::arith::weight::{ROUNDED_BITS, WeightKind};
use crate::base::Context;
use crate::base::units::counted;
use crate::method::Emit;
use crate::{Error, Method, Progress, Report, Result};
use num_bigint::BigUint;
use std::ops::ControlFlow;
use std::sync::Arc;

pub(crate) struct Passes<'a> {
    setup: &'a Setup<'a>,
    context: &'a Context,
    folder: Option<&'a mut Folder>,
    known: Known,
    /// The name of each readout's problem.
    readouts: Vec<Digest>,
    /// The number of covers at each readout, once residues need it.
    bounds: Vec<BigUint>,
    /// The readouts that were handed on.
    emitted: usize,
    emit: Emit<'a>,
    /// Whether the caller wants no more of them.
    broken: bool,
    report: Report,
    /// Called after each stage, to do a faulty machine's work.
    #[cfg(test)]
    pub fault: fn(Pass, &mut Sweep),
}

impl<'a> Passes<'a> {
    pub fn new(
        setup: &'a Setup,
        context: &'a Context,
        folder: Option<&'a mut Folder>,
        emit: Emit<'a>,
    ) -> Self {
        let prefixes =
            known::prefixes(&setup.schedule.adjacency, setup.matchings, setup.tuning.other_order);
        let name = |&readout: &usize| {
            prefixes
                .get(prefixes.partition_point(|prefix| prefix.0 < readout))
                .map_or(0, |prefix| prefix.1)
        };
        let readouts = setup.schedule.adjacency.problem.readouts.iter().map(name).collect();
        let known = folder.as_ref().map_or_else(Known::default, |folder| folder.known().clone());
        let notes = folder.iter().filter_map(|folder| folder.note.clone()).collect();
        let report = Report { method: Method::Dense, notes, ..Report::default() };
        Self {
            setup,
            context,
            folder,
            known,
            readouts,
            bounds: Vec::new(),
            emitted: 0,
            emit,
            broken: false,
            report,
            #[cfg(test)]
            fault: |_, _| {},
        }
    }

    /// Tries the arrangements in turn. The forecast of memory is no bound, so one may still fail,
    /// and then the next goes on from what is known.
    pub fn run(mut self, arrangements: &[Arrangement]) -> Result<Report> {
        let arrangements = self.saved_first(arrangements);
        for (i, arrangement) in arrangements.iter().enumerate() {
            match self.run_arranged(arrangement) {
                Err(Error::OutOfMemory { .. })
                    if i + 1 < arrangements.len() && self.context.team().ranks == 1 =>
                {
                    self.report.notes.push(
                        "the state outgrew its forecast, so the count went on in less memory"
                            .into(),
                    );
                }
                outcome => {
                    outcome?;
                    if self.report.passes > 0 {
                        self.report
                            .checks
                            .push("the state's checksum held between every two stages".into());
                    }
                    if arrangement.guarded {
                        self.report
                            .checks
                            .push(format!("a further pass modulo {SPARE_PRIME} agreed"));
                    }
                    break;
                }
            }
        }
        Ok(self.report)
    }

    /// Puts first the arrangements that can go on with what the checkpoint holds.
    fn saved_first<'b>(&mut self, arrangements: &'b [Arrangement]) -> Vec<&'b Arrangement> {
        let mut arrangements = Vec::from_iter(arrangements);
        let Some(folder) = &self.folder else { return arrangements };
        let last = self.readouts.last().and_then(|last| self.known.0.get(last));
        let mut begun = folder.passes_saved(self.setup);
        begun.extend(last.into_iter().flat_map(|known| known.keys()));
        begun.retain(|&pass| pass != Some(SPARE_PRIME.into()));
        let goes_on =
            |arrangement: &Arrangement| begun.iter().any(|&pass| arrangement.scheme.makes(pass));
        arrangements.sort_by_key(|arrangement| !goes_on(arrangement));
        if !begun.is_empty() && !goes_on(arrangements[0]) && self.setup.wish.modulus.is_none() {
            self.report.notes.push("the checkpoint's state needs more memory or `spill`, so only its finished terms were used".into());
        }
        arrangements
    }

    fn run_arranged(&mut self, arrangement: &Arrangement) -> Result<()> {
        self.emit_certain(arrangement)?;
        if self.is_done() {
            return Ok(());
        }
        if let (Some(folder), Some(_)) = (&self.context.spill, arrangement.partition_bytes) {
            check_space(folder, "`spill`", (1.2 * arrangement.state_bytes) as u64)?;
        }
        // The guard comes first, so that each count is checked before anybody sees it.
        let mut passes = Vec::from_iter(arrangement.guarded.then_some(Some(SPARE_PRIME.into())));
        match arrangement.scheme {
            Scheme::Limbs | Scheme::Rounded => passes.push(None),
            Scheme::Modulus(modulus) => passes.push(Some(modulus)),
            Scheme::Residues { bits } => {
                self.find_bounds()?;
                self.emit_certain(arrangement)?;
                let (bound, mut product) =
                    (self.bounds.iter().max().expect("there is a readout"), BigUint::from(1u8));
                for prime in primes_below((1 << bits.min(self.setup.tuning.prime_bits)) - 1) {
                    passes.push(Some(prime.into()));
                    product *= prime;
                    if product > *bound {
                        break;
                    }
                }
            }
        }
        for (i, &pass) in passes.iter().enumerate() {
            if self.owes(pass) {
                self.sweep(
                    pass,
                    arrangement,
                    Progress { pass: i + 1, passes: passes.len(), ..Progress::default() },
                )?;
            }
        }
        assert!(self.is_done(), "the passes settle every count");
        Ok(())
    }

    /// Whether some count that is still wanted lacks its value in this pass.
    fn owes(&self, pass: Pass) -> bool {
        self.readouts[self.emitted..].iter().any(|&readout| self.known.get(readout, pass).is_none())
    }

    fn is_done(&self) -> bool {
        self.emitted == self.readouts.len()
    }

    fn find_bounds(&mut self) -> Result<()> {
        if self.bounds.is_empty() {
            // Its columns show that the run is alive, but are no share of the passes.
            let (outer, mut exact) = (self.context.clone(), self.context.clone());
            exact.on_progress = Some(Arc::new(move |progress| {
                outer.report(&Progress { fraction: 0.0, ..*progress });
            }));
            let setup = self.setup.for_covers(&exact)?;
            let mut bounds = Vec::new();
            let mut keep = |_, bound| {
                bounds.push(bound);
                Ok(ControlFlow::Continue(()))
            };
            let passes = Passes::new(&setup, &exact, self.folder.as_deref_mut(), &mut keep);
            passes.run(&super::cost::arrangements(&setup, &exact))?;
            self.bounds = bounds;
        }
        Ok(())
    }

    fn emit_certain(&mut self, arrangement: &Arrangement) -> Result<()> {
        let problem = &self.setup.schedule.adjacency.problem;
        while let Some(&readout) = self.readouts.get(self.emitted) {
            let asked = self
                .setup
                .wish
                .modulus
                .and_then(|modulus| self.known.get(readout, Some(modulus.get())));
            let checked =
                !arrangement.guarded || self.known.get(readout, Some(SPARE_PRIME.into())).is_some();
            let value = match asked {
                _ if problem.readouts[self.emitted] < self.setup.least_readout => BigUint::ZERO,
                Some(value) => value.clone(),
                None => match self.known.exact(readout, self.bounds.get(self.emitted))? {
                    Some(value) if checked => self.setup.wish.reduce(value),
                    _ => break,
                },
            };
            self.broken = (self.emit)(self.emitted, value)?.is_break();
            self.emitted = if self.broken { self.readouts.len() } else { self.emitted + 1 };
        }
        Ok(())
    }

    fn sweep(
        &mut self,
        pass: Pass,
        arrangement: &Arrangement,
        mut progress: Progress,
    ) -> Result<()> {
        let (setup, context) = (self.setup, self.context);
        let weight_kind = match pass {
            Some(modulus) => WeightKind::Modulo(modulus),
            None if arrangement.scheme == Scheme::Rounded => WeightKind::Rounded,
            None => setup.limbs(context)?,
        };
        let mut sweep = Sweep::new(setup, weight_kind, arrangement, context)?;
        // Only the cells before the first count that this pass still owes may be skipped.
        let owed = (self.emitted..self.readouts.len())
            .find(|&i| self.known.get(self.readouts[i], pass).is_none());
        let owed =
            setup.schedule.adjacency.problem.readouts[owed.expect("a pass is run for some count")];
        let extensible =
            !matches!(arrangement.scheme, Scheme::Residues { .. }) && !setup.wish.one_of_many;
        let mut saver = Saver::new(setup, pass, extensible, context);
        match self.folder.as_deref_mut().map_or(Ok(false), |folder| {
            saver.resume(folder, &mut sweep, owed, arrangement.state_bytes)
        })? {
            true => self.report.notes.push(format!(
                "pass {} resumed from the checkpoint, after column {}",
                progress.pass,
                setup.schedule.stages[sweep.position.boundary - 1].columns
            )),
            false => sweep.begin()?,
        }
        let work = |stage: usize| {
            let blocks = setup.expected(stage);
            let planes = if let WeightKind::Limbs { .. } = weight_kind {
                setup.likely_planes(stage)
            } else {
                1
            };
            stage_seconds(
                setup,
                stage,
                counts(&blocks, setup.matchings),
                blocks.iter().sum(),
                (planes * weight_kind.word_bytes()) as f64,
                1.0,
            )
        };
        let mut completions = arrangement.shortcut.as_ref().map(Completions::new);
        let last = arrangement.shortcut.as_ref().map_or(setup.stages() - 1, |it| it.last_stage);
        let total: f64 = (0..=last).map(work).sum();
        let mut done: f64 = (0..sweep.position.boundary).map(work).sum();
        progress.columns = setup.schedule.stages[last].columns;
        for stage in sweep.position.boundary..setup.stages() {
            let readout = sweep
                .advance(&mut |_, _| Ok(()))
                .map_err(|error| at_column(error, progress.column))?;
            #[cfg(test)]
            (self.fault)(pass, &mut sweep);
            let mut readouts = Vec::from_iter(readout);
            if let Some(completions) = &mut completions {
                readouts.extend(completions.readouts(&sweep, context)?);
            }
            readouts.retain(|&(place, _)| place >= self.emitted);
            for (place, value) in readouts {
                if weight_kind == WeightKind::Rounded && value.bits() > ROUNDED_BITS {
                    return Err(Error::Limit("the counts have outgrown floating point".into()));
                }
                self.known.learn(self.readouts[place], pass, value)?;
                self.emit_certain(arrangement)?;
            }
            done += work(stage);
            progress.column = setup.schedule.stages[stage].columns;
            progress.columns = progress.columns.max(progress.column);
            progress.fraction =
                ((progress.pass - 1) as f64 + (done / total).min(1.0)) / progress.passes as f64;
            progress.memory_bytes = sweep.pool.budget.peak();
            context.report(&progress);
            let stop = context.team().any(context.proceed().is_err());
            if let Some(folder) = &mut self.folder {
                saver.after_stage(folder, &mut sweep, &self.known, stop || self.broken)?;
            }
            if self.broken || stage == last && completions.is_some() && !self.owes(pass) {
                break;
            }
            if stop {
                return Err(context.proceed().err().unwrap_or(Error::Cancelled));
            }
        }
        self.report.passes += 1;
        self.report.states = self.report.states.max(sweep.most_counts);
        self.report.additions = self.report.additions.saturating_add(sweep.additions);
        self.report.memory_bytes = self.report.memory_bytes.max(sweep.pool.budget.peak());
        Ok(())
    }
}

/// Says how far a sweep got before memory ran out.
fn at_column(error: Error, column: usize) -> Error {
    match error {
        Error::OutOfMemory { what, needed, available, advice } => Error::OutOfMemory {
            what: format!("after {} {what}", counted(column, "column")),
            needed,
            available,
            advice,
        },
        other => other,
    }
}
