//! Single tours: finding, listing, drawing at random and judging them.
//!
//! A [`Tour`] can only be made by the validator, and only a `Tour` can be printed. So no search
//! or construction has to be trusted: its result is checked move by move on its way out.

mod construct;
mod deadline;
pub(crate) mod existence;
mod facts;
mod find;
mod ground;
pub(crate) mod icosian;
pub(crate) mod laceable;
mod list;
mod obstacle;
mod request;
mod rotate;
mod sample;
pub(crate) mod search;
mod sweep;
mod symmetry;
pub(crate) mod uncrossed;
mod validate;
mod warnsdorff;

pub(crate) use deadline::Deadline;
pub(crate) use facts::Facts;
pub(crate) use find::{Finding, Strategy, find};
pub(crate) use ground::{Ground, Site};
pub(crate) use list::Listing;
pub(crate) use request::Request;
pub(crate) use sample::Sampler;
pub(crate) use validate::Fault;

use crate::{Error, Result};

/// How much a sequence of moves claims to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    /// It visits every site, and one more move leads back to the first.
    Closed,
    /// It visits every site.
    Open,
    /// It visits no site twice, and may leave some out.
    Partial,
}

/// A sequence of legal moves that repeats no site. A closed tour does not repeat its first.
#[derive(Clone, Debug)]
pub(crate) struct Tour<'g> {
    ground: &'g Ground<'g>,
    sites: Vec<Site>,
    extent: Extent,
}

impl<'g> Tour<'g> {
    /// Checks a sequence that the user brings.
    pub fn judge(ground: &'g Ground<'g>, sites: Vec<Site>, extent: Extent) -> Result<Self, Fault> {
        validate::check(ground, &sites, extent)?;
        Ok(Self { ground, sites, extent })
    }

    /// Checks a sequence that we made, in which a fault is a bug.
    pub fn new(ground: &'g Ground<'g>, sites: Vec<Site>, extent: Extent) -> Result<Self> {
        Self::judge(ground, sites, extent).map_err(|fault| {
            Error::CheckFailed(format!(
                "the tour that was found is wrong: {fault}; please report this"
            ))
        })
    }

    pub fn ground(&self) -> &'g Ground<'g> {
        self.ground
    }

    /// The sites in the order of their visits. There is at least one.
    pub fn sites(&self) -> &[Site] {
        &self.sites
    }

    pub fn is_closed(&self) -> bool {
        self.extent == Extent::Closed
    }

    /// Each move as (from, to), the closing one included.
    pub fn moves(&self) -> impl Iterator<Item = (Site, Site)> + '_ {
        let closing = self.is_closed().then(|| (self.sites[self.sites.len() - 1], self.sites[0]));
        self.sites.windows(2).map(|pair| (pair[0], pair[1])).chain(closing)
    }

    /// For each site, its place in the tour counted from 1, or 0 if it is not visited.
    pub fn numbers(&self) -> Vec<u32> {
        let mut numbers = vec![0; self.ground.span()];
        for (&site, number) in self.sites.iter().zip(1..) {
            numbers[site as usize] = number;
        }
        numbers
    }
}

#[cfg(test)]
mod tests;
