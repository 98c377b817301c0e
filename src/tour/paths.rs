//! Simple paths that need not visit every site, by a plain search in depth.
//!
//! It goes first where the fewest moves lead on, so that a long path is soon found. No graph is built,
//! and memory is proportional to the length of a path.

use super::stream::OnTour;
use super::{Site, Tours};
use crate::Result;
use crate::base::Context;
use crate::problem::Lengths;
use hashbrown::HashSet;
use std::cmp::Reverse;
use std::ops::ControlFlow;

/// Hands `each` the paths, until it breaks off.
pub(super) fn visit(tours: &Tours, context: &Context, each: OnTour) -> Result<()> {
    let lengths = tours.question.kind.lengths().unwrap_or(Lengths { least: 2, ..Lengths::ANY });
    let subject = &*tours.subject;
    // The search works from the start, so a lone end takes its place.
    let backwards = tours.prefix.is_empty() && tours.end.is_some() && !subject.is_digraph();
    let given = if backwards { tours.end.as_slice() } else { &tours.prefix };
    let end = tours.end.filter(|_| !backwards);
    let is_oriented = tours.directed || !given.is_empty();
    let mut found = |path: &[Site]| {
        let (first, last) = (path[0], path[path.len() - 1]);
        let is_wanted = lengths.contains(path.len())
            && end.is_none_or(|end| end == last)
            && (is_oriented || first <= last)
            && tours.broken_move(path).is_none();
        if !is_wanted {
            return Ok(ControlFlow::Continue(()));
        }
        each(tours.tour(if backwards { tours.reversed(path.to_vec()) } else { path.to_vec() })?)
    };
    let search = PathSearch { tours, longest: lengths.most, end, context };
    if !given.is_empty() {
        return search.extend(given, &mut found).map(drop);
    }
    for start in subject.sites() {
        if search.extend(&[start], &mut found)?.is_break() {
            break;
        }
    }
    Ok(())
}

struct PathSearch<'a> {
    tours: &'a Tours,
    longest: usize,
    /// No path goes on from here.
    end: Option<Site>,
    context: &'a Context,
}

impl PathSearch<'_> {
    /// Hands `each` a path, and all those that begin with it.
    fn extend(
        &self,
        beginning: &[Site],
        each: &mut dyn FnMut(&[Site]) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<()>> {
        let Self { tours, longest, end, context } = *self;
        let subject = &*tours.subject;
        let mut path = beginning.to_vec();
        let mut choices = Vec::new();
        let mut onward = Vec::new();
        let mut visited: HashSet<Site> = path.iter().copied().collect();
        // The moves still to be tried: each with the length of the path that it extends.
        let mut waiting = Vec::new();
        loop {
            context.proceed()?;
            if each(&path)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            let last = path[path.len() - 1];
            if path.len() < longest && end != Some(last) {
                subject.neighbours(last, &mut choices);
                choices.retain(|&to| !visited.contains(&to) && tours.may_move(last, to));
                choices.sort_by_cached_key(|&to| {
                    subject.neighbours(to, &mut onward);
                    let ways_on = onward.iter().filter(|&site| !visited.contains(site)).count();
                    Reverse((end != Some(to), ways_on, to))
                });
                waiting.extend(choices.iter().map(|&to| (path.len(), to)));
            }
            let Some((kept, next)) = waiting.pop() else { return Ok(ControlFlow::Continue(())) };
            for site in path.drain(kept..) {
                visited.remove(&site);
            }
            path.push(next);
            visited.insert(next);
        }
    }
}
