//! What a strip will cost, from the size of its frontier alone. The constants are fitted to knights.

use super::limbs::LIMBS;
use super::state::Goal;
use super::strip::Strip;

/// The seconds for one addition of a word, or of a vector of words, that is in the cache.
const ADDITION: f64 = 1e-9;

/// The expected size of a strip's matrix.
#[derive(Clone, Copy)]
pub(super) struct Size {
    /// The states met in one column.
    met: f64,
    /// The live states between columns.
    pub states: f64,
    /// The additions in one column.
    pub additions: f64,
    /// What a column adds to the length of the counts.
    pub bits: f64,
}

/// The ways to make each of some cells bare, inner, or one of two ends that belong together.
fn frontiers(cells: usize) -> f64 {
    (0..cells).fold((0.0, 1.0), |(before, last), q| (last, 2.0 * last + q as f64 * before)).1
}

impl Size {
    pub fn of(strip: &Strip) -> Self {
        let cells = strip.frontier();
        let possible = match strip.goal {
            Goal::Tour => frontiers(cells),
            Goal::Path => 1.8 * frontiers(cells + 1) * f64::from(strip.opening()),
            Goal::Cover => 3f64.powi(cells as i32),
            Goal::Permutation => 4f64.powi(cells as i32),
            Goal::Cycle(None) => 3.0 * frontiers(cells),
            Goal::Cycle(Some(length)) => f64::from(length) * frontiers(cells),
        };
        // Colours leave about two states in nine at each parity, and odd widths have two sets.
        let (balanced, parities) =
            if strip.is_chequered() { (0.22, 1 + strip.rows % 2) } else { (1.0, 1) };
        let held = possible * balanced;
        let rows = strip.rows as f64;
        let bits = match strip.goal {
            Goal::Cycle(Some(_)) => 0.0,
            Goal::Permutation => 2.0 * rows * (strip.degree() / std::f64::consts::E).log2(),
            _ => rows * (strip.degree() / std::f64::consts::E).log2(),
        };
        Self {
            met: 0.8 * held * rows * parities as f64,
            states: 0.47 * held,
            additions: 0.8 * held * rows,
            bits: bits.max(0.1),
        }
    }

    /// Whether the matrix is worth writing out at all. This also keeps its indices within 32 bits.
    pub fn is_narrow(self) -> bool {
        self.met <= 1e7
    }

    /// Whether the matrix is built in a moment.
    pub fn is_small(self) -> bool {
        self.met <= 3e5
    }

    pub fn build_seconds(self) -> f64 {
        1e-4 + 5e-7 * self.met
    }

    /// One term of a sweep whose counts are one word, or one vector, long.
    pub fn column_seconds(self) -> f64 {
        let misses = if self.is_small() { 1.0 } else { 3.0 };
        2e-8 + self.additions * ADDITION * misses
    }

    /// The planes that exact counts fill after some columns.
    fn planes(self, columns: f64) -> f64 {
        1.0 + columns * self.bits / (52 * LIMBS) as f64
    }

    pub fn sweep_seconds(self, columns: f64, exact: bool) -> f64 {
        columns * self.column_seconds() * if exact { 1.5 * self.planes(columns / 2.0) } else { 1.0 }
    }

    pub fn bytes(self, columns: f64, exact: bool) -> f64 {
        let words = if exact { 9.0 * LIMBS as f64 * self.planes(columns) } else { 8.0 };
        (55.0 * self.met).max(20.0 * self.additions + words * self.states)
    }
}
