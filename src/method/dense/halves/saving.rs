//! Where the halves keep their ledger: in the checkpoint, or for a long count in the spill folder.
//!
//! Many counts may share one spill folder, even at the same time. So each problem, and each share of
//! it, has a folder of its own in there.

use super::cut::Cut;
use crate::base::{Checkpoint, Context};
use crate::method::Label;
use crate::method::dense::checkpoint::Folder;
use crate::method::dense::facts::{Namer, Slice};
use crate::problem::{Adjacency, Problem};
use crate::{Error, Result};
use std::borrow::Cow;
use std::ops::Range;

/// The place of a ledger, which may not have been begun.
#[derive(Clone)]
pub(super) struct Saving {
    pub place: Option<Checkpoint>,
    /// The slices that it held when it was looked at.
    pub slices: Vec<Slice>,
    /// Whether the whole sweep has saved anything there.
    pub swept: bool,
}

impl Saving {
    /// That for all of a problem, or for some numbers of one cut.
    pub fn find(problem: &Problem, share: Option<(&Cut, &Range<u64>)>, context: &Context) -> Self {
        let in_spill = || {
            let spill = context.spill.as_ref()?;
            let adjacency = Adjacency::new(Cow::Borrowed(problem));
            let mut namer = Namer::new(&adjacency, true, false);
            for (place, edge) in (0..).zip(&problem.edges).filter(|(_, edge)| edge.score != 0) {
                namer.add_word(place);
                namer.add_word(edge.score as u64);
            }
            let name = namer.prefixes().pop()?;
            let numbers = share.filter(|&(cut, numbers)| *numbers != (0..cut.end()));
            let numbers = numbers.map(|(_, Range { start, end })| format!("-{start}-{end}"));
            let folder = format!("tourcount-{:016x}{}", name as u64, numbers.unwrap_or_default());
            Some(Checkpoint { path: spill.join(folder), lock: Default::default() })
        };
        let place = context.checkpoint.clone().or_else(in_spill);
        let (slices, swept) = place.as_ref().map(Folder::peek).unwrap_or_default();
        Self { place, slices, swept }
    }

    /// Opens the ledger. A count goes on without one that was not asked for and cannot be written.
    pub fn open(
        &self,
        problem: &Problem,
        label: &Label,
        context: &Context,
    ) -> Result<Option<Folder>> {
        let Some(place) = &self.place else { return Ok(None) };
        let adjacency = Adjacency::new(Cow::Borrowed(problem));
        if context.checkpoint.is_some() {
            return Folder::open(place, &adjacency, true, label, context).map(Some);
        }
        // Slices are exact, so they serve under any modulus.
        let label = Label { modulus: None, ..label.clone() };
        // It is locked only for as long as it is open, since a second opinion opens it too.
        let place = Checkpoint { path: place.path.clone(), lock: Default::default() };
        match Folder::open(&place, &adjacency, true, &label, context) {
            Err(why @ Error::Io { .. }) => {
                context.notify(why.to_string());
                Ok(None)
            }
            folder => folder.map(Some),
        }
    }
}
