//! Following a plan: each live node is gathered, or added up from earlier ones and perhaps scattered.

use crate::Result;
use crate::arith::powers::Factor;
use crate::method::dense::kernel::lanes::JobSet;
use crate::method::dense::kernel::tiles::{TileTerm, Tiler, Zeros};
use crate::method::dense::schedule::class::Class;
use crate::method::dense::schedule::plan::{Node, NodeRole, Plan, Summand};
use crate::method::dense::setup::SweepSetup;
use crate::method::dense::state::matching::size;
use crate::method::dense::state::operation::{BlockTerm, Operation};
use crate::method::dense::state::pattern::{Effect, MOST_SLOTS};
use std::ops::Range;

/// Scratch with some word in some number of lanes, and its way to and from a store.
pub(crate) trait Lanes {
    /// Fills the block of an input. Lanes that have none become 0.
    fn gather(&mut self, node: usize, block: Range<usize>, zeros: &mut Zeros);

    fn run(&mut self, terms: &[TileTerm]);

    /// Stores the block of an output.
    fn scatter(&mut self, node: usize, block: Range<usize>, zeros: &Zeros);

    /// Multiplies a block of residues.
    fn scale(&mut self, _block: Range<usize>, _by: Factor) {
        unreachable!("only a pass modulo a prime has powers")
    }

    /// The lanes that these jobs fill.
    fn filled(&self, jobs: JobSet) -> usize;

    /// In an audited run, sees each sum made, and the block of what its joins dropped, if any did.
    fn audit(&mut self, _node: usize, _dropped: Option<Range<usize>>) {}
}

/// One run of a plan for the jobs of one class.
pub(crate) struct Program<'a> {
    pub setup: &'a SweepSetup<'a>,
    pub plan: &'a Plan,
    pub class: Class,
    /// Where the blocks with each number of active ends begin in scratch.
    pub layout: &'a [usize],
    /// The jobs for which each node is live, and those that have a lane.
    pub live: &'a [JobSet],
    pub jobs: JobSet,
    /// If the run is audited, where scratch has room for one more block.
    pub audit_at: Option<usize>,
}

impl Program<'_> {
    fn pairs(&self, node: &Node) -> usize {
        self.setup.pairs(self.class.ends.0 + usize::from(node.ends))
    }

    fn start(&self, node: &Node) -> usize {
        self.layout[usize::from(node.ends)] + node.place as usize * size(self.pairs(node))
    }

    fn block(&self, node: &Node) -> Range<usize> {
        let start = self.start(node);
        start..start + size(self.pairs(node))
    }

    /// Adds the waiting terms to a node and multiplies it by a power, if there are terms and powers.
    #[inline(never)]
    fn scale(
        &self,
        tiler: &mut Tiler,
        lanes: &mut dyn Lanes,
        node: &Node,
        empty: bool,
        exponent: i16,
    ) -> bool {
        let powers = self.setup.powers.as_ref().filter(|_| !tiler.terms.is_empty());
        let Some(powers) = powers else { return false };
        tiler.add(self.pairs(node), self.start(node), empty, &mut |terms| lanes.run(terms));
        tiler.flush(&mut |terms| lanes.run(terms));
        lanes.scale(self.block(node), powers.get(exponent));
        true
    }

    /// Returns the additions made.
    pub fn follow(&self, tiler: &mut Tiler, lanes: &mut dyn Lanes) -> Result<u64> {
        let below = std::array::from_fn(|slot| self.class.places.ends_below(slot) as u8);
        let mut additions = 0;
        let mut dropped = Vec::new();
        for (index, node) in self.plan.nodes.iter().enumerate() {
            let live = self.live[index] & self.jobs;
            if live == 0 {
                continue;
            }
            let pairs = self.pairs(node);
            let block = self.block(node);
            if node.role == NodeRole::Input {
                tiler.flush(&mut |terms| lanes.run(terms));
                lanes.gather(index, block, &mut tiler.zeros);
                continue;
            }
            // Whether the block holds nothing yet.
            let mut empty = true;
            // The sum so far has yet to be multiplied by this power, as in Horner's rule.
            let mut owed = 0;
            for source in self.plan.sources(node) {
                let jobs = self.live[source.node as usize] & live;
                if jobs == 0 || source.in_place {
                    empty &= jobs == 0;
                    continue;
                }
                if source.score != owed {
                    empty &= !self.scale(tiler, lanes, node, empty, owed - source.score);
                    owed = source.score;
                }
                let from = self.block(&self.plan.nodes[source.node as usize]);
                let mut operation = operation(source, pairs, &below);
                if self.plan.is_transposed {
                    operation = operation.transposed();
                }
                let term = BlockTerm { operation, source: from.start };
                additions += from.len() * lanes.filled(jobs);
                tiler.terms.push(term);
                if let (Operation::Join(a, b), Some(_)) = (term.operation, self.audit_at) {
                    dropped.push(BlockTerm { operation: Operation::Delete(a, b), ..term });
                }
            }
            if owed == 0 || !self.scale(tiler, lanes, node, empty, owed) {
                tiler.add(pairs, block.start, empty, &mut |terms| lanes.run(terms));
            }
            if let Some(at) = self.audit_at {
                // The matchings that the joins dropped, since they would close a cycle, are added apart.
                let spare = (!dropped.is_empty()).then(|| at..at + size(pairs));
                if spare.is_some() {
                    tiler.terms.append(&mut dropped);
                    tiler.zeros.set(at, false);
                    tiler.add(pairs, at, true, &mut |terms| lanes.run(terms));
                    tiler.flush(&mut |terms| lanes.run(terms));
                }
                tiler.proceed()?;
                lanes.audit(index, spare);
            }
            tiler.proceed()?;
            if node.role != NodeRole::Inner {
                tiler.flush(&mut |terms| lanes.run(terms));
                lanes.scatter(index, block, &tiler.zeros);
            }
        }
        tiler.flush(&mut |terms| lanes.run(terms));
        tiler.proceed().map(|()| additions as u64)
    }
}

/// What a source does to a block of so many pairs, with so many passive ends `below` each slot.
#[inline]
fn operation(source: &Summand, pairs: usize, below: &[u8; MOST_SLOTS]) -> Operation {
    match source.effect {
        // Without ends there is nothing to rearrange: a tour has closed, or these are covers.
        _ if pairs == 0 => Operation::Copy,
        Effect::Keep | Effect::Loop => Operation::Copy,
        Effect::Move(a, b) | Effect::Insert(a, b) | Effect::Join(a, b) => Operation::of(
            source.effect,
            [source.ranks[0] + below[usize::from(a)], source.ranks[1] + below[usize::from(b)]],
        ),
    }
}
