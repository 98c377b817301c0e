//! The transfer matrix of a strip: term n is the entry (finish, start) of its power `step`·n.

use super::circuit::{Circuit, Rounding, live_states};
use super::layers::{EVEN, Layers, ODD, out_of_memory};
use super::rules::StripRules;
use crate::base::Context;
use crate::{Method, Progress, Report, Result};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The terms from n = 0 on.
pub(super) type Series<'a, T> = Box<dyn Iterator<Item = Result<T>> + 'a>;

/// The matrix on the states that can occur at one parity of the column, or at both.
struct Phase {
    circuit: Circuit,
    /// The state of each count before the column.
    states: Vec<u32>,
    /// The place of the finish among the counts before the column.
    finish: Option<usize>,
}

pub(super) struct Matrix {
    /// Used in turn. There are two where colours keep most states to every second column.
    phases: Vec<Phase>,
    /// The place of the start among the counts before the first column, unless no board has a tour.
    start: Option<usize>,
    /// The columns from one term to the next.
    pub step: usize,
    /// The size of a square matrix whose successive powers give the terms.
    pub states: usize,
    /// Whether some board has a tour, but none with an odd number of columns.
    pub is_even: bool,
    /// The transpose, if there are columns and threads enough to sweep from both ends.
    pub transpose: Option<Box<Self>>,
    /// The most bytes held so far, by its building or by its sweeps.
    peak_bytes: AtomicU64,
    /// The sweeps begun so far, and the words that they have added.
    sweeps: AtomicU64,
    added: AtomicU64,
}

impl Matrix {
    pub fn new(rules: &StripRules, context: &Context) -> Result<Self> {
        let step = rules.strip.step;
        let (layers, peak_bytes) = Layers::enumerate(rules, context)?;
        let layers = if rules.lumps { layers.lumped(context)? } else { layers };
        let mut matrix = Self::of(&layers, step, context)?;
        matrix.peak_bytes = peak_bytes.into();
        if rules.lumps && context.thread_count() > 1 {
            matrix.transpose = Some(Self::of(&layers.reversed(), step, context)?.into());
        }
        Ok(matrix)
    }

    fn of(layers: &Layers, step: usize, context: &Context) -> Result<Self> {
        let both = EVEN | ODD;
        let at_terms = if step.is_multiple_of(2) { EVEN } else { both };
        let live = layers.live(at_terms);
        let size = |parities| live_states(&live[0], parities).count();
        let place = |end, parities| live_states(&live[0], parities).position(|state| state == end);
        // Two phases are used if they save a tenth of the states.
        let alternates = 5 * (size(EVEN) + size(ODD)) < 9 * size(both);
        let turns = if alternates { vec![(EVEN, ODD), (ODD, EVEN)] } else { vec![(both, both)] };
        let phase = |&(before, after)| {
            context.proceed()?;
            let circuit = Circuit::new(layers, &live, before, after);
            let states = live_states(&live[0], before).map(|state| state as u32).collect();
            Ok(Phase { circuit, states, finish: place(layers.finish, before) })
        };
        Ok(Self {
            phases: turns.iter().map(phase).collect::<Result<_>>()?,
            start: place(layers.start, turns[0].0),
            step,
            states: size(at_terms),
            is_even: live[0][layers.finish] == EVEN,
            transpose: None,
            peak_bytes: 0.into(),
            sweeps: 0.into(),
            added: 0.into(),
        })
    }

    /// The counts before the first column.
    pub fn start<W: Copy + Default>(&self, one: W) -> Vec<W> {
        self.sweeps.fetch_add(1, Relaxed);
        let count = |place| if Some(place) == self.start { one } else { W::default() };
        (0..self.phase(0).states.len()).map(count).collect()
    }

    fn phase(&self, columns: usize) -> &Phase {
        &self.phases[columns % self.phases.len()]
    }

    /// The additions of the column that follows this many.
    pub fn circuit(&self, columns: usize) -> &Circuit {
        &self.phase(columns).circuit
    }

    /// The state of each count after this many columns, in ascending order.
    pub fn states_after(&self, columns: usize) -> &[u32] {
        &self.phase(columns).states
    }

    /// The count of the finish among the `counts` after this many columns.
    pub fn read<W: Copy + Default>(&self, columns: usize, counts: &[W]) -> W {
        self.phase(columns).finish.map_or(W::default(), |place| counts[place])
    }

    /// The mean additions in a column.
    pub fn additions(&self) -> usize {
        self.phases.iter().map(|phase| phase.circuit.additions()).sum::<usize>() / self.phases.len()
    }

    /// The largest factor by which a column can raise the largest count. It is exact below 2^53.
    pub fn gain(&self) -> u64 {
        let mut gain = 1.0;
        for phase in &self.phases {
            let mut counts = vec![1.0; phase.states.len()];
            phase.circuit.apply(&mut counts, &mut Vec::new(), Rounding);
            gain = counts.into_iter().fold(gain, f64::max);
        }
        gain as u64
    }

    fn both(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(self.transpose.as_deref())
    }

    /// Checks that the matrix fits in memory with some vectors of counts and some of registers.
    pub fn reserve<W>(&self, vectors: usize, scratches: usize, context: &Context) -> Result<()> {
        let registers =
            self.phases.iter().map(|phase| phase.circuit.registers()).max().unwrap_or(0);
        let words = vectors * self.states.max(self.phase(0).states.len()) + scratches * registers;
        let circuits = self.both().map(|it| 4 * it.additions() * it.phases.len()).sum::<usize>();
        let bytes = (circuits + words * size_of::<W>()) as u64;
        if bytes > context.memory_budget() {
            return Err(out_of_memory(bytes, context));
        }
        self.peak_bytes.fetch_max(bytes, Relaxed);
        Ok(())
    }

    /// Notes that counts of this many words have crossed the column that follows `columns`.
    pub fn note_additions(&self, columns: usize, words: usize) {
        self.added.fetch_add((self.circuit(columns).additions() * words) as u64, Relaxed);
    }

    /// Leaves what was replayed so far out of the report.
    pub fn forget_work(&self) {
        self.sweeps.store(0, Relaxed);
        for matrix in self.both() {
            matrix.added.store(0, Relaxed);
        }
    }

    pub fn peak_bytes(&self) -> u64 {
        self.peak_bytes.load(Relaxed)
    }

    /// The progress at term `n` of `last`, where the work grows with this `power` of n.
    pub fn progress(&self, n: usize, last: usize, power: i32) -> Progress {
        Progress {
            column: n * self.step,
            columns: last.max(n) * self.step,
            pass: 1,
            passes: 1,
            fraction: (n as f64 / last.max(n).max(1) as f64).powi(power),
            memory_bytes: self.peak_bytes(),
            ..Progress::default()
        }
    }

    /// The work done so far.
    pub fn report(&self, method: Method) -> Report {
        let additions = self.both().map(|matrix| matrix.added.load(Relaxed)).sum();
        let report = Report::of_one_pass(method, self.states as u64, additions, self.peak_bytes());
        Report { passes: self.sweeps.load(Relaxed) as usize, ..report }
    }
}
