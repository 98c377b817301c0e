//! Whether a tour exists: by a theorem where one applies, and otherwise by looking for one.

use super::{Deadline, Ground, Request, Strategy, find, obstacle};
use crate::graph::profile::Profile;
use crate::{Board, Error, Result, Subject};

/// An answer, unless the question stays open, and the grounds for it.
pub(crate) struct Verdict {
    pub exists: Option<bool>,
    pub why: String,
}

impl Verdict {
    /// For the knight on a flat rectangle of any size.
    pub fn by_theorem(board: &Board, closed: bool) -> Self {
        let obstacle = obstacle::for_knight(board, closed, &[]);
        let theorem = match (closed, board.cell_count()) {
            (true, _) => "by Schwenk's theorem",
            (false, 1) => "a single cell counts as one",
            (false, _) => "by the theorem of Conrad et al.",
        };
        Self { exists: Some(obstacle.is_none()), why: obstacle.unwrap_or_else(|| theorem.into()) }
    }

    /// For anything else. If every vertex is joined to half of them all, no search is needed.
    pub fn by_search(
        subject: &Subject,
        profile: &Profile,
        closed: bool,
        deadline: &Deadline,
    ) -> Result<Self> {
        let is_free = !matches!(subject, Subject::Graph(graph) if !graph.fixed_edges().is_empty());
        let is_dense = profile.degrees.keys().all(|&degree| 2 * degree as u128 >= subject.size());
        if is_free && is_dense && subject.size() >= 3 {
            return Ok(Self { exists: Some(true), why: "by Dirac's theorem".into() });
        }
        let (ground, request) = (Ground::new(subject)?, Request { closed, ..Request::default() });
        let (exists, why) = match find(&ground, &request, Strategy::Auto, deadline) {
            Ok(Ok(_)) => (Some(true), "a search found one".into()),
            Ok(Err(reason)) => (Some(false), reason),
            Err(Error::Limit(why)) => (None, why),
            Err(error @ Error::OutOfMemory { .. }) => (None, error.to_string()),
            Err(error) => return Err(error),
        };
        Ok(Self { exists, why })
    }
}
