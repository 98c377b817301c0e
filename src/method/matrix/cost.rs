//! What a strip will cost, from the size of its frontier alone. No count depends on it.
//!
//! Each formula counts additions, products or bytes. Its factors are fitted to knights.

use super::limbs::LIMBS;
use super::matrix::Matrix;
use super::replay::LANES;
use super::rules::{Counted, StripRules, unsupported};
use crate::Result;
use crate::arith::primes::Primes;
use crate::problem::Strip;

/// The seconds for one addition of a word, or of a vector of words, that is in the cache.
const ADDITION: f64 = 1e-9;
/// The seconds for one product of words in a sum of them.
const PRODUCT: f64 = 1.5e-9;
/// What a product of two long numbers costs however short they are, in products of words.
const LONG_PRODUCT: f64 = 30.0;
/// The seconds for a column or a term, even if all its counts are 0.
const EACH_COLUMN: f64 = 2e-8;
/// The bytes for each state that is met while a matrix is built.
const MET_BYTES: f64 = 75.0;
/// The states of a path, over those of a cycle on a frontier of one more cell.
const PATH_STATES: f64 = 1.8;
/// The complexity of the generating function, over the size of the matrix.
const COMPLEXITY: f64 = 0.5;

/// The expected size of a strip's matrix.
#[derive(Clone, Copy)]
pub(super) struct MatrixSize {
    /// The states met in one column, at either parity.
    met: f64,
    /// The transitions from each of them, over those on a knight's strip. The states that are met
    /// within a column grow by as much.
    branching: f64,
    /// The live states between columns, at one parity.
    pub states: f64,
    /// The size of the matrix that leads from term to term.
    dimension: f64,
    /// That of the generating function.
    pub complexity: f64,
    /// The additions in one column.
    additions: f64,
    /// What a column adds to the length of the counts.
    pub bits: f64,
    step: f64,
}

/// The ways to make each of some cells bare, inner, or one of two ends that belong together. The
/// last cell is bare or inner, or it is the mate of an earlier one.
fn frontiers(cells: usize) -> f64 {
    /// So many cells are far beyond reach, and yet the number of ways is a finite float.
    const ENOUGH: usize = 200;
    let mut before = 0.0;
    let mut ways = 1.0;
    for earlier in 0..cells.min(ENOUGH) {
        (before, ways) = (ways, 2.0 * ways + earlier as f64 * before);
    }
    ways
}

/// The states of a frontier of this many cells, before colours rule any out.
fn possible_states(goal: Counted, cells: usize, planar: bool) -> f64 {
    let degrees = 3f64.powf(cells as f64);
    // In the plane paths cannot cross, so the states grow as the Motzkin numbers do.
    let uncrossed = 3.3 * degrees / (cells.max(1) as f64).powf(1.5);
    let tours = if planar { frontiers(cells).min(uncrossed) } else { frontiers(cells) };
    // A cycle may leave cells out, but where paths cross a tour already has most of the states.
    let cycles = if planar { 3.0 * tours } else { 1.3 * tours };
    let with_apex = |goal| PATH_STATES * possible_states(goal, cells.saturating_add(1), planar);
    match goal {
        Counted::Tour => tours,
        Counted::Path => with_apex(Counted::Tour),
        Counted::Cover => degrees,
        Counted::Permutation => 4f64.powf(cells as f64),
        Counted::Cycle(None) => cycles,
        Counted::Cycle(Some(length)) => {
            // A state also holds its number of edges, but a short cycle touches few cells.
            let length = f64::from(length);
            (length / 3.0 * cycles).min((2.0 * cells as f64).powf(length / 2.0 + 0.5))
        }
        Counted::ShortPath(length) => {
            with_apex(Counted::Cycle(length.map(|k| k.saturating_add(k / 2))))
        }
    }
}

/// About how many states a strip has between columns, however wide it is.
pub(crate) fn likely_states(strip: &Strip) -> f64 {
    /// The share of the possible states that are live, once colours have had their say.
    const LIVE: f64 = 0.1;
    if let Ok(rules) = StripRules::new(strip) {
        return MatrixSize::of(&rules).dimension;
    }
    let cells = strip.graph.rows().saturating_mul(strip.graph.reach());
    LIVE * possible_states(Counted::of(strip).unwrap_or(Counted::Cycle(None)), cells, false)
}

/// The rules of a strip that is narrow enough, and the size that its matrix will have. It is to
/// serve `many` columns, as a recurrence needs, or few.
///
/// A small matrix keeps the plain states, so that its proof quotes a number that is easy to check.
pub(super) fn narrow(strip: &Strip, many: bool) -> Result<(StripRules, MatrixSize)> {
    /// No larger matrix is worth writing out. This also keeps its indices within 32 bits.
    const MOST_MET: f64 = 1e7;
    /// The share of the states that is left if the two ends of a path are taken for mates.
    const JOINED: f64 = 0.45;
    let mut rules = StripRules::new(strip)?;
    let mut size = MatrixSize::of(&rules);
    if size.met > MOST_MET * size.branching {
        return unsupported("so wide a strip");
    }
    rules.joins_ends = !size.is_small() && rules.goal == Counted::Path && strip.ends.is_empty();
    // Cycles of a given length have as many rounds of classes as they have columns.
    rules.lumps = !size.is_small() && many && rules.goal.length().is_none();
    if rules.joins_ends {
        size.met *= JOINED;
    }
    Ok((rules, size))
}

impl MatrixSize {
    pub fn of(rules: &StripRules) -> Self {
        /// For each state that the colours allow: the live ones between columns, and for each
        /// cell of a column the states met and the additions.
        const LIVE: f64 = 0.4;
        const MET: f64 = 0.6;
        const ADDED: f64 = 0.7;
        /// The mean degree on six rows of a knight's board. A king's 7.3 doubles the transitions,
        /// and no greater degree is taken to do more than double them again.
        const KNIGHTS_DEGREE: f64 = 6.0;
        const STEEPNESS: i32 = 4;
        let branching = (rules.degree() / KNIGHTS_DEGREE).powi(STEEPNESS).clamp(1.0, 4.0);
        let possible = possible_states(rules.goal, rules.frontier(), rules.is_planar());
        // Colours leave about two states in nine at each parity, and odd widths have two sets.
        let balanced = if rules.is_chequered() { 0.22 } else { 1.0 };
        let parities = if rules.is_chequered() && rules.rows % 2 == 1 { 2.0 } else { 1.0 };
        let allowed = possible * balanced * f64::from(rules.opening + rules.closing);
        let rows = rules.rows as f64;
        // In a graph of degree d, each vertex multiplies the tours by about d/e.
        let bits = rows * (rules.degree() / std::f64::consts::E).log2();
        let bits = match rules.goal {
            goal if goal.length().is_some() => 0.0,
            Counted::Permutation => 2.0 * bits.max(0.5),
            _ => bits.max(0.1),
        };
        let states = LIVE * allowed;
        let dimension = if rules.strip.step.is_multiple_of(2) { states } else { states * parities };
        Self {
            met: MET * allowed * rows * parities * branching,
            branching,
            states,
            dimension,
            complexity: COMPLEXITY * dimension,
            additions: ADDED * allowed * rows * branching,
            bits,
            step: rules.strip.step as f64,
        }
    }

    /// The same with the figures of the matrix itself.
    pub fn measured(self, matrix: &Matrix) -> Self {
        let dimension = matrix.states as f64;
        let additions = matrix.additions() as f64;
        let states = self.states.min(dimension);
        Self { states, dimension, complexity: COMPLEXITY * dimension, additions, ..self }
    }

    /// The same with the bytes that it took to build.
    pub fn built_in(self, bytes: u64) -> Self {
        Self { met: bytes as f64 / MET_BYTES, ..self }
    }

    /// Whether the matrix is built in a moment: a sixth of a second, by the next formula.
    pub fn is_small(self) -> bool {
        self.met <= 3e5
    }

    pub fn build_seconds(self) -> f64 {
        const START: f64 = 1e-4;
        const EACH_STATE: f64 = 5e-7;
        START + EACH_STATE * self.met * self.branching
    }

    /// The planes that exact counts fill after some columns. A limb has about 52 bits in use.
    fn planes(self, columns: f64) -> f64 {
        1.0 + columns * self.bits / (52 * LIMBS) as f64
    }

    pub fn sweep_seconds(self, columns: f64, exact: bool) -> f64 {
        // With more additions than this a matrix leaves the cache, and is up to half as slow again.
        let cached = if exact { 2e5 } else { 1.5e6 };
        let misses = (self.additions / cached).clamp(1.0, 1.5);
        // On average the counts have the length that they reach half way, and they must be carried.
        let planes = if exact { 1.5 * self.planes(columns / 2.0) } else { 1.0 };
        columns * planes * (EACH_COLUMN + self.additions * ADDITION * misses)
    }

    pub fn sweep_bytes(self, columns: f64, exact: bool) -> f64 {
        const EACH_ADDITION: f64 = 20.0;
        // A limb takes a word, and a byte of its plane's carry.
        let count = if exact { 9.0 * LIMBS as f64 * self.planes(columns) } else { 8.0 };
        let building = MET_BYTES * self.met;
        building.max(EACH_ADDITION * self.additions + count * self.states)
    }

    /// The likely length of the generating function's longest coefficient.
    pub fn coefficient_bits(self, complexity: f64) -> f64 {
        const FOR_EACH_ROOT: f64 = 0.7;
        FOR_EACH_ROOT * self.step * complexity
    }

    /// To count the terms of the proof exactly, and to find each again by the recurrence.
    pub fn proof_seconds(self, complexity: f64) -> f64 {
        let terms = complexity + self.dimension;
        let words = |bits: f64| 1.0 + bits / 64.0;
        let mean_term = words(terms * self.step * self.bits / 2.0);
        let product = LONG_PRODUCT + words(self.coefficient_bits(complexity)) * mean_term;
        self.sweep_seconds(terms * self.step, true) + terms * complexity * product * PRODUCT
    }

    /// To find the generating function modulo a prime, or exactly but without its proof.
    pub fn fit_seconds(self, exact: bool) -> f64 {
        let complexity = self.complexity;
        // The fit of n terms takes some n log² n products.
        let fit = |terms: f64| 8.0 * terms * (terms + 2.0).log2().powi(2) * PRODUCT;
        let sweep = |terms: f64| self.sweep_seconds(terms * self.step, false);
        let one_prime = sweep(3.0 * complexity) + fit(2.0 * complexity);
        let primes = LANES as f64 + self.coefficient_bits(complexity) / f64::from(Primes::BITS);
        let each_prime = 2.0 * sweep(2.0 * complexity) / LANES as f64 + fit(complexity);
        self.build_seconds() + one_prime + if exact { primes * each_prime } else { 0.0 }
    }

    /// For one jump along a recurrence, which squares a polynomial for each bit of the distance.
    pub fn jump_seconds(self, columns: f64, exact: bool) -> f64 {
        let order = self.complexity;
        let squarings = (columns + 1.0).log2();
        if !exact {
            let by_transform = 100.0 * (order + 2.0).log2();
            return squarings * order * by_transform.min(2.0 * order) * PRODUCT;
        }
        // The last coefficients have half the length of the count.
        let words = columns * self.bits / 128.0;
        let by_pairs = order * order * (100.0 * squarings + 12.0 * words);
        (by_pairs + 6.0 * order * words.powf(1.5)) * PRODUCT
    }

    /// For one more term by the recurrence.
    pub fn term_seconds(self, columns: f64, exact: bool) -> f64 {
        let products = if exact { LONG_PRODUCT + columns * self.bits / 16.0 } else { 1.0 };
        EACH_COLUMN + self.complexity * PRODUCT * products
    }

    /// The sweep that finds the recurrence, and a few polynomials of its order.
    pub fn jump_bytes(self, columns: f64, exact: bool) -> f64 {
        let coefficient = if exact { 100.0 + columns * self.bits / 8.0 } else { 32.0 };
        self.sweep_bytes(3.0 * self.complexity, exact) + 2.5 * self.complexity * coefficient
    }
}
