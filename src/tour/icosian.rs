//! Hamilton's Icosian game: one player names a path on the dodecahedron, and the other completes
//! it to a cycle through all twenty vertices.

use super::Deadline;
use super::search::{Demand, Search, Step};
use crate::{Graph, Result};
use std::collections::BTreeMap;

/// The length of a start in Hamilton's rules.
pub(crate) const START: usize = 5;

/// For each number of completions, how many directed paths of [`START`] vertices have that many.
pub(crate) fn census(deadline: &Deadline) -> Result<BTreeMap<usize, usize>> {
    let graph = Graph::dodecahedron();
    let mut starts: Vec<Vec<usize>> =
        (0..graph.vertex_count()).map(|vertex| vec![vertex]).collect();
    for length in 1..START {
        let longer = starts.iter().flat_map(|path| {
            let onward =
                graph.neighbours(path[length - 1]).iter().filter(|next| !path.contains(next));
            onward.map(|&next| [&path[..], &[next]].concat())
        });
        starts = longer.collect();
    }
    let mut tally = BTreeMap::new();
    for prefix in starts {
        let demand = Demand { closed: true, prefix, ..Demand::default() };
        let (mut search, mut completions) = (Search::new(&graph, &demand), 0);
        while let Step::Found(_) = search.advance(u64::MAX, deadline)? {
            completions += 1;
        }
        *tally.entry(completions).or_default() += 1;
    }
    Ok(tally)
}
