//! When a pass is saved, and which snapshot it may go on from.
//!
//! A pass keeps its latest snapshot. It also keeps the last one from before pruning can begin. That
//! state knows nothing of the far edge, so a longer board can go on from it. A pass that stops in the
//! middle of the board keeps the state there instead.

use super::Folder;
use super::ledger::Snapshot;
use crate::Result;
use crate::arith::weight::WeightKind;
use crate::base::Context;
use crate::method::dense::arrangement::{Arrangement, Pass, SAVED_STATES, Scheme};
use crate::method::dense::facts::{Digest, Facts, Namer};
use crate::method::dense::schedule::prune::near_end;
use crate::method::dense::setup::SweepSetup;
use crate::method::dense::stage::sweep::{Position, Sweep};
use crate::method::dense::store::disk::check_space;
use crate::method::dense::store::jobs::Jobs;
use crate::method::dense::store::record::Decoder;
use std::fs::File;
use std::time::{Duration, Instant};

/// The most work that a crash may lose, unless the user says otherwise.
pub(crate) const USUAL_INTERVAL: Duration = Duration::from_secs(300);
/// A snapshot is handed to the store this many buffers at a time, since it may not fit in memory.
const BUFFERS_AT_ONCE: usize = 32;

pub(crate) struct Saver<'a> {
    setup: &'a SweepSetup<'a>,
    context: &'a Context,
    pass: Pass,
    state_bytes: f64,
    /// The last boundary before pruning can begin, if its state is to be kept.
    unpruned: Option<usize>,
    /// The names of the first column, and of the whole problem with its readouts.
    strip: Digest,
    serves: Digest,
    saved: Instant,
    stage_began: Instant,
}

impl<'a> Saver<'a> {
    pub fn new(
        setup: &'a SweepSetup,
        pass: Pass,
        arrangement: &Arrangement,
        context: &'a Context,
    ) -> Self {
        let unpruned = (0..setup.stages()).find(|&stage| near_end(&setup.schedule, stage));
        // With many passes, a state for each would take too much disk.
        let many = matches!(arrangement.scheme, Scheme::Residues { .. }) || setup.mode.one_of_many;
        let prefixes = Namer::of(setup).prefixes();
        let mut serves = xxhash_rust::xxh3::Xxh3::new();
        serves.update(&prefixes[prefixes.len() - 1].to_le_bytes());
        for &cells in &setup.problem().readouts {
            serves.update(&(cells as u64).to_le_bytes());
        }
        Self {
            setup,
            context,
            pass,
            state_bytes: arrangement.state_bytes,
            unpruned: (!many).then_some(unpruned.unwrap_or(0)),
            strip: prefixes[0],
            serves: serves.digest128(),
            saved: Instant::now(),
            stage_began: Instant::now(),
        }
    }

    /// The name of the state at a boundary after the first.
    fn state(&self, boundary: usize) -> Digest {
        let schedule = &self.setup.schedule;
        let mut namer = Namer::of(self.setup);
        let finished = &schedule.order[..schedule.stages[boundary - 1].cells.end];
        let mut finished = Vec::from_iter(finished.iter().map(|&cell| cell as usize));
        finished.sort_unstable();
        for cell in finished {
            namer.add_cell(cell, usize::MAX);
        }
        for cell in schedule.frontier(boundary) {
            if cell < self.setup.problem().cells {
                namer.add_word(cell as u64);
            }
        }
        // Which of two mirror images is held depends on the passive cells of the next stage.
        namer.add_word(if schedule.mirrored { schedule.passive(boundary).0 } else { u64::MAX });
        namer.name()
    }

    fn is_of_this_pass(&self, snapshot: &Snapshot) -> bool {
        snapshot.strip == self.strip && snapshot.pass() == self.pass
    }

    /// The boundary at which a snapshot stands, if this pass can go on from it in this weight.
    fn boundary_of(&self, snapshot: &Snapshot, weight_kind: WeightKind) -> Option<usize> {
        let stages = &self.setup.schedule.stages;
        let stage = stages.binary_search_by_key(&snapshot.cells, |it| it.cells.end as u64).ok()?;
        let same_weight = match (snapshot.weight_kind, weight_kind) {
            // Narrower limbs only have more room to grow.
            (WeightKind::Limbs { bits }, WeightKind::Limbs { bits: most }) => bits <= most,
            (stored, wanted) => stored == wanted,
        };
        let serves = snapshot.serves.is_none_or(|serves| serves == self.serves);
        (same_weight && serves && snapshot.state == self.state(stage + 1)).then_some(stage + 1)
    }

    /// Restores the furthest snapshot that has finished fewer than `owed` cells, if there is one.
    pub fn resume(&mut self, folder: &Folder, sweep: &mut Sweep, owed: usize) -> Result<()> {
        let snapshots = folder.ledger.snapshots.iter();
        let ours = snapshots.clone().filter(|snapshot| self.is_of_this_pass(snapshot));
        let held: u64 = ours.flat_map(|snapshot| &snapshot.parts).map(|part| part.bytes).sum();
        let states = if self.unpruned.is_some() { SAVED_STATES } else { SAVED_STATES - 1.0 };
        let needed = (states * self.state_bytes) as u64;
        check_space(&folder.path, "`checkpoint`", needed.saturating_sub(held))?;
        let furthest = snapshots
            .filter(|snapshot| snapshot.cells < owed as u64)
            .filter_map(|snapshot| Some((self.boundary_of(snapshot, sweep.weight_kind)?, snapshot)))
            .max_by_key(|&(boundary, _)| boundary);
        let Some((boundary, snapshot)) = furthest else { return Ok(()) };

        sweep.weight_kind = snapshot.weight_kind;
        sweep.position = Position { boundary, checksum: snapshot.checksum, carry: snapshot.carry };
        for _ in 1..snapshot.planes {
            sweep.pool.add_plane()?;
        }
        sweep.store.open(boundary, &sweep.pool)?;
        let mut parts = folder.own_parts(snapshot);
        let mut next_file = || {
            let opened = parts.next().map(|part| File::open(folder.path.join(snapshot.file(part))));
            opened.transpose().map_err(folder.failed("read"))
        };
        let mut file = next_file()?;
        let mut decoder = Decoder::new(self.setup, boundary, sweep.pool.planes(), &sweep.pool);
        // All ranks put equally often, so one that has nothing more to read puts nothing.
        while self.context.team().any(file.is_some()) {
            let mut jobs = Jobs::default();
            if let Some(open) = &mut file
                && !decoder.read(open, BUFFERS_AT_ONCE, &mut jobs, folder.failed("read"))?
            {
                file = next_file()?;
            }
            sweep.store.put(jobs, &sweep.pool)?;
        }
        self.saved = Instant::now();
        self.stage_began = self.saved;
        Ok(())
    }

    /// Saves the pass if it is over, if it `must` be saved, or would otherwise lose too much.
    pub fn after_stage(
        &mut self,
        folder: &mut Folder,
        sweep: &mut Sweep,
        facts: &Facts,
        must: bool,
    ) -> Result<()> {
        let boundary = sweep.position.boundary;
        // The next stage is taken to be as long as this one.
        let at_risk = self.saved.elapsed() + self.stage_began.elapsed();
        let interval = self.context.checkpoint_every.unwrap_or(USUAL_INTERVAL);
        let due = self.context.team().any(at_risk >= interval);
        if due || must || boundary == self.setup.stages() || Some(boundary) == self.unpruned {
            self.save(folder, sweep, facts, boundary == self.setup.stages())?;
            self.saved = Instant::now();
        }
        self.stage_began = Instant::now();
        Ok(())
    }

    /// Whether a longer board could go on from the state at a boundary, and it is to be kept for that.
    pub fn keeps(&self, boundary: usize) -> bool {
        self.unpruned.is_some_and(|last| boundary <= last)
    }

    /// Saves the facts of a pass that a shortcut has brought to its end.
    pub fn finish(&self, folder: &mut Folder, sweep: &mut Sweep, facts: &Facts) -> Result<()> {
        self.save(folder, sweep, facts, true)
    }

    fn save(
        &self,
        folder: &mut Folder,
        sweep: &mut Sweep,
        facts: &Facts,
        is_over: bool,
    ) -> Result<()> {
        let Position { boundary, checksum, carry } = sweep.position;
        let cells = self.setup.schedule.stages[boundary - 1].cells.end as u64;
        let serves_longer = !is_over && self.keeps(boundary);
        let is_superseded = |old: &Snapshot| {
            let is_passed = serves_longer && old.cells <= cells;
            self.is_of_this_pass(old) && (old.serves == Some(self.serves) || is_passed)
        };
        let mut ledger = folder.ledger.clone();
        ledger.facts.0.extend(facts.0.clone());
        let number = ledger.snapshots.iter().map(|old| old.number + 1).max().unwrap_or(0);
        ledger.snapshots.retain(|old| !is_superseded(old));
        if !is_over {
            let mut snapshot = Snapshot {
                number,
                strip: self.strip,
                state: self.state(boundary),
                cells,
                serves: (!serves_longer).then_some(self.serves),
                weight_kind: sweep.weight_kind,
                planes: sweep.pool.planes() as u64,
                carry,
                checksum,
                parts: Vec::new(),
            };
            snapshot.parts = folder.write_parts(&snapshot, |out| sweep.export(out))?;
            ledger.snapshots.push(snapshot);
        }
        folder.commit(ledger)
    }
}
