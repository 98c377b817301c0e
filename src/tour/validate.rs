//! The one validator. It knows the rules of movement and nothing about how tours are found.

use super::{Extent, Ground, Site};
use crate::Subject;

/// The first thing that is wrong with a sequence of sites, in words. Visits are numbered from 1.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Fault(pub String);

pub(super) fn check(ground: &Ground, sites: &[Site], extent: Extent) -> Result<(), Fault> {
    let (noun, nouns) = ground.nouns();
    let name = |site| ground.name(site);
    let fault = |message| Err(Fault(message));
    let (Some(&first), Some(&last)) = (sites.first(), sites.last()) else {
        return fault(format!("no {noun} is visited"));
    };
    let mut visited = vec![false; ground.span()];
    for (at, &site) in sites.iter().enumerate() {
        let number = at + 1;
        if !ground.contains(site) {
            return fault(format!(
                "move {number} lands on {}, where there is no {noun}",
                name(site)
            ));
        }
        if std::mem::replace(&mut visited[site as usize], true) {
            let earlier = sites.iter().take_while(|&&other| other != site).count() + 1;
            return fault(format!(
                "{noun} {} is repeated, at moves {earlier} and {number}",
                name(site)
            ));
        }
        if at > 0 && !ground.joins(sites[at - 1], site) {
            let (from, to) = (name(sites[at - 1]), name(site));
            return fault(format!(
                "the step from {from} to {to} (move {at} to {number}) is illegal"
            ));
        }
    }
    if extent == Extent::Partial {
        return Ok(());
    }
    if let Some(missed) = ground.sites().find(|&site| !visited[site as usize]) {
        let (seen, all) = (sites.len(), ground.size());
        return fault(format!(
            "only {seen} of the {all} {nouns} are visited; {} is not",
            name(missed)
        ));
    }
    if extent == Extent::Closed && (sites.len() < 3 || !ground.joins(last, first)) {
        return fault(format!("no new move closes it from {} to {}", name(last), name(first)));
    }
    match unused_fixed_edge(ground, sites, extent) {
        Some((u, v)) => {
            fault(format!("the fixed edge from {} to {} is not used", name(u), name(v)))
        }
        None => Ok(()),
    }
}

fn unused_fixed_edge(ground: &Ground, sites: &[Site], extent: Extent) -> Option<(Site, Site)> {
    let Subject::Graph(graph) = ground.subject() else { return None };
    let mut place = vec![0_usize; sites.len()];
    for (at, &site) in sites.iter().enumerate() {
        place[site as usize] = at;
    }
    let used = |apart| apart == 1 || (extent == Extent::Closed && apart == sites.len() - 1);
    let unused = graph.fixed_edges().iter().find(|&&(u, v)| !used(place[u].abs_diff(place[v])));
    unused.map(|&(u, v)| (u as Site, v as Site))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Board, Graph};

    fn verdict(subject: &Subject, sites: &[Site], extent: Extent) -> String {
        let checked = check(&Ground::new(subject).unwrap(), sites, extent);
        checked.map_or_else(|fault| fault.0, |()| "right".into())
    }

    #[test]
    fn names_the_first_fault() {
        let board = Subject::Board(Board::new(3, 3).unwrap());
        let on_board = |sites: &[Site], extent| verdict(&board, sites, extent);
        assert_eq!(on_board(&[0, 5, 6], Extent::Partial), "right");
        assert_eq!(on_board(&[], Extent::Partial), "no cell is visited");
        assert!(on_board(&[0, 9], Extent::Partial).contains("no cell"));
        assert!(
            on_board(&[0, 5, 0, 1], Extent::Open).contains("1,1 is repeated, at moves 1 and 3")
        );
        assert!(on_board(&[0, 5, 4, 0], Extent::Open).contains("from 3,2 to 2,2 (move 2 to 3)"));
        assert!(on_board(&[0, 5, 6, 1, 8, 3, 2, 7], Extent::Closed).ends_with("2,2 is not"));
    }

    #[test]
    fn a_closed_tour_needs_a_move_of_its_own_to_close() {
        for length in [2, 3] {
            let line = Subject::Graph(Graph::new(length, (1..length).map(|v| (v - 1, v))).unwrap());
            assert_eq!(verdict(&line, &[0, 1, 2][..length], Extent::Open), "right");
            assert!(verdict(&line, &[0, 1, 2][..length], Extent::Closed).contains("closes"));
        }
    }
}
