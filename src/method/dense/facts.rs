//! What the passes have found, and when that makes a count certain.
//!
//! A *fact* is the count on a prefix of the board, exactly or modulo some number. It is filed under
//! a hash of that prefix, so it serves any later sweep that begins with the same cells. Checkpoints
//! store these hashes, so what goes into them is a part of their format.

use super::arrangement::Pass;
use super::setup::SweepSetup;
use crate::arith::{crt::Congruence, modular::residue, primes::is_prime};
use crate::problem::{Adjacency, Edge, Lengths, Structure};
use crate::{Error, Result};
use num_bigint::BigUint;
use std::collections::BTreeMap;
use xxhash_rust::xxh3::Xxh3;

/// The name of a counting problem, or of a state: a hash of all that it depends on.
pub(crate) type Digest = u128;

/// The prime of the guard pass. No other pass uses it, unless it is asked for.
pub(crate) const SPARE_PRIME: u64 = (1 << 31) - 1;
pub(crate) const GUARD_PASS: Pass = Some(SPARE_PRIME as u128);

/// Names the parts of one problem.
pub(crate) struct Namer<'a> {
    adjacency: &'a Adjacency<'a>,
    hasher: Xxh3,
}

impl<'a> Namer<'a> {
    /// Begins with what is counted. A second opinion is told apart from the first.
    pub fn new(adjacency: &'a Adjacency, matchings: bool, other_order: bool) -> Self {
        let problem = &adjacency.problem;
        let flags = [matchings, problem.structure == Structure::OddTour, problem.apex, other_order];
        let mut hasher = Xxh3::new();
        hasher.update(&flags.map(u8::from));
        let mut namer = Self { adjacency, hasher };
        if let Some(lengths) = problem.structure.cycle() {
            let Lengths { least, most } = lengths.unwrap_or(Lengths::ANY);
            namer.add_word(least as u64);
            namer.add_word(most.min(problem.vertices()) as u64);
        }
        namer
    }

    pub fn of(setup: &'a SweepSetup) -> Self {
        Self::new(&setup.schedule.adjacency, setup.matchings, setup.tuning.other_order)
    }

    pub fn add_word(&mut self, word: u64) {
        self.hasher.update(&word.to_le_bytes());
    }

    /// Adds a cell, with those of its edges that go to the apex or to a cell before `end`.
    pub fn add_cell(&mut self, cell: usize, end: usize) {
        let problem = &self.adjacency.problem;
        let mut edges = Vec::new();
        for (edge, other) in self.adjacency.edges_at(cell) {
            let Edge { forced, odd, .. } = problem.edges[edge];
            let is_apex = other == problem.cells;
            if is_apex || other < end {
                let name = if is_apex { 0 } else { other as u64 + 1 };
                edges.push(name << 2 | u64::from(forced) << 1 | u64::from(odd));
            }
        }
        edges.sort_unstable();
        for word in [cell as u64, edges.len() as u64].into_iter().chain(edges) {
            self.add_word(word);
        }
    }

    pub fn name(&self) -> Digest {
        self.hasher.digest128()
    }

    /// The name of the problem on its first column, on its first two, and so on.
    pub fn prefixes(mut self) -> Vec<Digest> {
        let mut names = Vec::new();
        for column in self.adjacency.columns() {
            for cell in column {
                self.add_cell(cell, cell);
            }
            names.push(self.name());
        }
        names
    }
}

/// What the patterns with some numbers contribute to the pairing of two halves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Slice {
    /// The name of the cut.
    pub cut: Digest,
    pub numbers: std::ops::Range<u64>,
    pub sum: BigUint,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Facts(pub BTreeMap<Digest, BTreeMap<Pass, BigUint>>);

impl Facts {
    pub fn get(&self, prefix: Digest, pass: Pass) -> Option<&BigUint> {
        self.0.get(&prefix)?.get(&pass)
    }

    /// Files a fact. If it was there already, it has to be the same.
    pub fn learn(&mut self, prefix: Digest, pass: Pass, value: BigUint) -> Result<()> {
        let filed = self.0.entry(prefix).or_default().entry(pass).or_insert_with(|| value.clone());
        if *filed == value { Ok(()) } else { Err(disagreement()) }
    }

    /// The exact count, if it was found, or if it is at most `bound` and was found modulo primes
    /// whose product is larger. Every other residue, and the bound, must agree with it.
    pub fn exact(&self, prefix: Digest, bound: Option<&BigUint>) -> Result<Option<BigUint>> {
        let Some(facts) = self.0.get(&prefix) else { return Ok(None) };
        let residues =
            facts.iter().filter_map(|(pass, value)| Some((u64::try_from((*pass)?).ok()?, value)));
        let value = match (facts.get(&None), bound) {
            (Some(value), _) => value.clone(),
            (None, None) => return Ok(None),
            (None, Some(bound)) => {
                let mut congruence = Congruence::default();
                for (modulus, value) in residues.clone() {
                    if modulus != SPARE_PRIME && is_prime(modulus) {
                        congruence.learn(residue(value, modulus), modulus);
                    }
                }
                if congruence.modulus <= *bound {
                    return Ok(None);
                }
                congruence.value
            }
        };
        let agreed = residues.into_iter().all(|(modulus, found)| *found == &value % modulus);
        let is_bounded = bound.is_none_or(|bound| value <= *bound);
        if agreed && is_bounded { Ok(Some(value)) } else { Err(disagreement()) }
    }
}

fn disagreement() -> Error {
    let why = "two passes disagree about a count, so a bit has flipped in one of them";
    Error::CheckFailed(format!("{why}; test the machine and count again, with a new checkpoint"))
}
