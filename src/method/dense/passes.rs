//! Runs passes until every count is certain, and hands each on as soon as it is.
//!
//! With limbs one pass is exact. With residues the number of primes follows from a bound: every
//! tour is a cover by cycles, and covers are counted by the same sweep without its matchings.
//!
//! Each readout of each pass is filed among the [`Facts`], and a count is only ever taken from
//! those. So it makes no difference whether a fact comes from this pass, from an arrangement that
//! ran out of memory, or from a checkpoint, and a pass that would add none is not run.

use super::arrangement::{Arrangement, Pass, SPILL_ROOM, Scheme, arrangements};
use super::checkpoint::{Folder, Saver};
use super::cost::shortcut::{OWN_IMAGE_STATES, PassSeconds, PassWeights};
use super::facts::{Digest, Facts, GUARD_PASS, Namer, SPARE_PRIME};
use super::gauge::Gauge;
use super::setup::SweepSetup;
use super::stage::meetings::Meetings;
use super::stage::sweep::Sweep;
use super::store::disk::check_space;
use crate::arith::crt::enough_primes;
use crate::arith::primes::primes_below;
use crate::arith::weight::{ROUNDED_BITS, WeightKind};
use crate::base::units::counted;
use crate::base::{Context, refuse_folder_in_memory};
use crate::method::Emit;
use crate::{Error, Method, Progress, Report, Result};
use num_bigint::BigUint;
use std::ops::ControlFlow;
use std::sync::Arc;

pub(crate) struct Passes<'a> {
    setup: &'a SweepSetup<'a>,
    context: &'a Context,
    folder: Option<&'a mut Folder>,
    facts: Facts,
    /// The name of each readout's problem.
    names: Vec<Digest>,
    /// A readout of fewer cells is 0, as it has none or leaves out a forced edge.
    least_cells: usize,
    /// The number of covers at each readout, once residues need it.
    bounds: Vec<BigUint>,
    /// The readouts that are dealt with: handed on, or declined by the caller.
    emitted: usize,
    declined: bool,
    /// Whether the spill folder has failed, or has too little room.
    lacks_disk: bool,
    /// The columns that the last pass swept, if it took a shortcut.
    paired_after: Option<usize>,
    emit: Emit<'a>,
    report: Report,
    /// Called after each stage, to do a faulty machine's work.
    #[cfg(test)]
    pub fault: fn(Pass, &mut Sweep),
}

/// Every readout of a sweep that is one part of a longer task. Its progress is `translated` into
/// that task's.
pub(super) fn all_readouts(
    setup: &SweepSetup,
    arrangements: &[Arrangement],
    folder: Option<&mut Folder>,
    context: &Context,
    translated: impl Fn(&Progress) -> Progress + Send + Sync + 'static,
) -> Result<(Vec<BigUint>, Report)> {
    let outer = context.clone();
    let mut inner = context.clone();
    inner.on_progress = Some(Arc::new(move |progress| outer.report(&translated(progress))));
    let mut counts = Vec::new();
    let mut keep = |_, count| {
        counts.push(count);
        Ok(ControlFlow::Continue(()))
    };
    let report = Passes::new(setup, &inner, folder, &mut keep).run(arrangements)?;
    Ok((counts, report))
}

impl<'a> Passes<'a> {
    pub fn new(
        setup: &'a SweepSetup,
        context: &'a Context,
        folder: Option<&'a mut Folder>,
        emit: Emit<'a>,
    ) -> Self {
        let problem = setup.problem();
        let prefixes = Namer::of(setup).prefixes();
        let ends = Vec::from_iter(setup.schedule.adjacency.columns().map(|cells| cells.end));
        let name = |cells: &usize| prefixes.get(ends.partition_point(|end| end < cells)).copied();
        let forced = problem.edges.iter().filter(|edge| edge.forced);
        let last_cells = forced.map(|edge| if edge.v < problem.cells { edge.v } else { edge.u });
        Self {
            setup,
            context,
            facts: folder.as_ref().map_or_else(Facts::default, |folder| folder.facts().clone()),
            folder,
            names: problem.readouts.iter().map(|cells| name(cells).unwrap_or(0)).collect(),
            least_cells: last_cells.max().unwrap_or(0) + 1,
            bounds: Vec::new(),
            emitted: 0,
            declined: false,
            lacks_disk: false,
            paired_after: None,
            emit,
            report: Report { method: Method::Dense, ..Report::default() },
            #[cfg(test)]
            fault: |_, _| {},
        }
    }

    /// Tries the arrangements in turn. The forecast of memory is no bound, and a disk may fill up.
    /// So one may still fail, and then the next goes on from the facts that it found.
    pub fn run(mut self, arrangements: &[Arrangement]) -> Result<Report> {
        let mut waiting = self.resumable_first(arrangements).into_iter();
        let mut arrangement = waiting.next().expect("there is an arrangement");
        while let Err(error) = self.run_arranged(arrangement) {
            let lacks_disk = std::mem::take(&mut self.lacks_disk);
            // The other ranks would not know that this one had begun again.
            let lacks_memory =
                matches!(error, Error::OutOfMemory { .. }) && self.context.team().ranks == 1;
            let may_help =
                |next: &&Arrangement| lacks_memory || lacks_disk && next.partition_bytes.is_none();
            let Some(next) = waiting.find(may_help) else { return Err(error) };
            arrangement = next;
            if lacks_disk {
                self.note(&format!("{error}, so the count went on in memory"));
            } else {
                self.note("the state outgrew its forecast, so the count went on in less memory");
            }
        }
        if self.report.passes > 0 {
            self.report.checks.push("the state's checksum held between every two stages".into());
        }
        if let Some(columns) = self.paired_after {
            let columns = counted(columns, "column");
            self.report.checks.push(format!(
                "the checksum held in the pairing that ended the sweep after {columns}"
            ));
        }
        if arrangement.guarded {
            self.report.checks.push(format!("a further pass modulo {SPARE_PRIME} agreed"));
        }
        Ok(self.report)
    }

    fn note(&mut self, note: &str) {
        self.report.notes.push(note.into());
    }

    /// Puts first the arrangements that can go on with what the checkpoint holds.
    fn resumable_first<'b>(&mut self, arrangements: &'b [Arrangement]) -> Vec<&'b Arrangement> {
        let Some(folder) = &self.folder else { return Vec::from_iter(arrangements) };
        let finished = self.names.last().and_then(|last| self.facts.0.get(last));
        let mut begun = folder.passes_saved(self.setup);
        begun.extend(finished.into_iter().flat_map(|facts| facts.keys()));
        begun.retain(|&pass| pass != GUARD_PASS);
        let resumes = |it: &&Arrangement| begun.iter().any(|&pass| it.scheme.makes(pass));
        let (resumable, others): (Vec<_>, Vec<_>) = arrangements.iter().partition(resumes);
        if !begun.is_empty() && resumable.is_empty() && self.setup.mode.modulus.is_none() {
            self.note(
                "the checkpoint's state needs more memory or `spill`, so only its finished terms \
                 were used",
            );
        }
        [resumable, others].concat()
    }

    fn run_arranged(&mut self, arrangement: &Arrangement) -> Result<()> {
        self.emit_certain(arrangement)?;
        if self.emitted == self.names.len() {
            return Ok(());
        }
        if let (Some(folder), Some(_)) = (&self.context.spill, arrangement.partition_bytes) {
            let bytes = (SPILL_ROOM * arrangement.state_bytes) as u64;
            refuse_folder_in_memory(folder)
                .and_then(|()| check_space(folder, "`spill`", bytes))
                .inspect_err(|_| self.lacks_disk = true)?;
        }
        // The guard comes first, so that each count is checked before anybody sees it.
        let mut passes = Vec::from_iter(arrangement.guarded.then_some(GUARD_PASS));
        match arrangement.scheme {
            Scheme::Limbs | Scheme::Rounded => passes.push(None),
            Scheme::Modulus(modulus) => passes.push(Some(modulus)),
            Scheme::Residues { bits } => {
                self.find_bounds()?;
                self.emit_certain(arrangement)?;
                // Even a count of 0 is taken from a pass, and no pass is modulo the spare prime.
                let bound = self.bounds.iter().fold(&BigUint::from(1u8), Ord::max).clone();
                let primes = primes_below((1 << bits.min(self.setup.tuning.prime_bits)) - 1);
                passes.extend(enough_primes(primes, &bound).iter().map(|&it| Some(it.into())));
            }
        }
        // The passes after the guard are alike.
        let [first, last] = [0, passes.len() - 1].map(|at| {
            let weights = weights(passes[at], arrangement);
            PassSeconds::new(self.setup, arrangement.shortcut.as_ref(), weights).total()
        });
        let mut seconds = vec![last; passes.len()];
        seconds[0] = first;
        for (index, part) in self.context.divided(&seconds).iter().enumerate() {
            if let Some(owed) = self.first_owed(passes[index]) {
                let progress =
                    Progress { pass: index + 1, passes: passes.len(), ..Default::default() };
                self.run_pass(passes[index], owed, arrangement, progress, part)?;
            }
        }
        assert_eq!(self.emitted, self.names.len(), "the passes settle every count");
        Ok(())
    }

    /// The cells of the first readout that is still wanted and lacks its value in this pass.
    fn first_owed(&self, pass: Pass) -> Option<usize> {
        let mut wanted = self.emitted..self.names.len();
        let place = wanted.find(|&place| self.facts.get(self.names[place], pass).is_none())?;
        Some(self.setup.problem().readouts[place])
    }

    fn find_bounds(&mut self) -> Result<()> {
        if self.bounds.is_empty() {
            let covers = self.setup.for_covers(self.context)?;
            let arrangements = arrangements(&covers, self.context);
            // Its columns show that the run is alive, but are no share of the passes.
            let alive = |progress: &Progress| Progress { fraction: 0.0, ..*progress };
            let folder = self.folder.as_deref_mut();
            self.bounds = all_readouts(&covers, &arrangements, folder, self.context, alive)?.0;
        }
        Ok(())
    }

    /// The count to hand on for a readout, if the facts settle it.
    fn certain(&self, place: usize, guarded: bool) -> Result<Option<BigUint>> {
        let mode = &self.setup.mode;
        let fact = |pass| self.facts.get(self.names[place], pass);
        if self.setup.problem().readouts[place] < self.least_cells {
            return Ok(Some(BigUint::ZERO));
        }
        if let Some(residue) = mode.modulus.and_then(|modulus| fact(Some(modulus.get()))) {
            return Ok(Some(residue.clone()));
        }
        let exact = self.facts.exact(self.names[place], self.bounds.get(place))?;
        let is_checked = !guarded || fact(GUARD_PASS).is_some();
        Ok(exact.filter(|_| is_checked).map(|count| mode.reduce(count)))
    }

    fn emit_certain(&mut self, arrangement: &Arrangement) -> Result<()> {
        while self.emitted < self.names.len()
            && let Some(count) = self.certain(self.emitted, arrangement.guarded)?
        {
            self.declined = (self.emit)(self.emitted, count)?.is_break();
            self.emitted = if self.declined { self.names.len() } else { self.emitted + 1 };
        }
        Ok(())
    }

    /// Sweeps the board once. A checkpoint may spare it fewer cells than the first `owed` readout has.
    fn run_pass(
        &mut self,
        pass: Pass,
        owed: usize,
        arrangement: &Arrangement,
        mut progress: Progress,
        context: &Context,
    ) -> Result<()> {
        let setup = self.setup;
        let outlines = &setup.schedule.stages;
        let weight_kind = match pass {
            Some(modulus) => WeightKind::Modulo(modulus),
            None if arrangement.scheme == Scheme::Rounded => WeightKind::Rounded,
            None => setup.limbs(context)?,
        };
        let mut sweep = Sweep::new(setup, weight_kind, arrangement, context)?;
        let mut saver = None;
        if let Some(folder) = &self.folder {
            let saver = saver.insert(Saver::new(setup, pass, arrangement, context));
            saver.resume(folder, &mut sweep, owed)?;
        }
        let first = sweep.position.boundary;
        if first == 0 {
            sweep.begin().inspect_err(|why| self.lacks_disk = matches!(why, Error::Io { .. }))?;
        } else {
            let column = outlines[first - 1].columns;
            let number = progress.pass;
            self.note(&format!("pass {number} resumed from the checkpoint, after column {column}"));
        }

        let shortcut = arrangement.shortcut.as_ref();
        let mut meetings = shortcut.map(|it| Meetings::new(it, &mut sweep)).transpose()?.flatten();
        let shortcut = shortcut.filter(|_| meetings.is_some());
        let seconds = PassSeconds::new(setup, shortcut, weights(pass, arrangement));
        let total = seconds.total();
        let last = seconds.stages.len() - 1;
        progress.fraction = (seconds.stages[..first].iter().sum::<f64>() / total).min(1.0);
        progress.column = sweep.columns();
        progress.columns = outlines[last].columns;
        let gauge = Gauge::new(context, progress);
        let mut sweep = sweep.watched_by(&gauge);
        for stage in first..=last {
            gauge.begin(seconds.stages[stage] / total, seconds.counts(setup, stage));
            let column = sweep.columns();
            let readout = sweep.advance(&mut |_, _| Ok(()));
            self.lacks_disk = matches!(readout, Err(Error::Io { .. }));
            let mut readouts = Vec::from_iter(readout.map_err(|it| at_column(it, column))?);
            #[cfg(test)]
            (self.fault)(pass, &mut sweep);
            if let Some(meetings) = &mut meetings {
                readouts.extend(meetings.readouts(&mut sweep).map_err(|it| at_column(it, column))?);
            }
            let is_too_long = |(_, value): &(usize, BigUint)| value.bits() > ROUNDED_BITS;
            if weight_kind == WeightKind::Rounded && readouts.iter().any(is_too_long) {
                return Err(Error::Limit("the counts have outgrown floating point".into()));
            }
            self.learn(readouts, pass, arrangement)?;
            gauge.end(|progress| {
                progress.column = sweep.columns();
                progress.memory_bytes = sweep.pool.budget.peak();
            });

            let interruption = context.interruption();
            let interrupted = context.team().any(interruption.is_some());
            if let (Some(saver), Some(folder)) = (&mut saver, &mut self.folder) {
                let must = interrupted || self.declined || stage == last && saver.keeps(last + 1);
                saver.after_stage(folder, &mut sweep, &self.facts, must)?;
            }
            if self.declined {
                break;
            }
            if interrupted {
                return Err(interruption.map_or(Error::Cancelled, |own| own.error()));
            }
        }
        if let Some(meetings) = meetings.filter(|_| !self.declined) {
            gauge.begin(seconds.own_image / total, OWN_IMAGE_STATES * setup.expected_counts(last));
            let readout = meetings.last_readout(&mut sweep);
            let readout = readout.map_err(|it| at_column(it, outlines[last].columns))?;
            self.learn(Vec::from_iter(readout), pass, arrangement)?;
            gauge.end(|progress| progress.memory_bytes = sweep.pool.budget.peak());
            if let (Some(saver), Some(folder)) = (&saver, &mut self.folder) {
                saver.finish(folder, &mut sweep, &self.facts)?;
            }
        }
        self.paired_after = shortcut.filter(|_| !self.declined).map(|it| it.columns);
        self.report.passes += 1;
        self.report.states = self.report.states.max(sweep.most_counts);
        self.report.additions = self.report.additions.saturating_add(sweep.additions);
        self.report.memory_bytes = self.report.memory_bytes.max(sweep.pool.budget.peak());
        Ok(())
    }

    /// Files some readouts of a pass, and hands on what is then certain.
    fn learn(
        &mut self,
        readouts: Vec<(usize, BigUint)>,
        pass: Pass,
        arrangement: &Arrangement,
    ) -> Result<()> {
        for (place, value) in readouts {
            if place >= self.emitted {
                self.facts.learn(self.names[place], pass, value)?;
                self.emit_certain(arrangement)?;
            }
        }
        Ok(())
    }
}

/// How a pass holds its counts. Its progress is measured as if no stage were replayed.
fn weights(pass: Pass, arrangement: &Arrangement) -> PassWeights {
    PassWeights {
        word_bytes: pass.map_or(size_of::<u64>(), |it| WeightKind::Modulo(it).word_bytes()),
        limbs: pass.is_none() && arrangement.scheme == Scheme::Limbs,
        replayed: false,
    }
}

/// Says how far a sweep got before memory ran out.
fn at_column(mut error: Error, column: usize) -> Error {
    if let Error::OutOfMemory { what, .. } = &mut error {
        *what = format!("after {} {what}", counted(column, "column"));
    }
    error
}
