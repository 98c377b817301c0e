//! Values that others have published, and those that we have counted before. They are only ever
//! compared with, and never given out as a fresh count.

use super::definition::Case;
use super::recount::same_counts;
use crate::{Extreme, Question, Statistic, Subject};
use num_bigint::{BigInt, BigUint};
use std::collections::BTreeMap;

/// A stored value and what it counts.
#[derive(Clone, Debug)]
pub(crate) struct StoredValue {
    pub label: String,
    pub n: i64,
    pub case: Case,
    pub value: BigInt,
}

/// A stored least or greatest value, and the number of tours that have it.
#[derive(Clone, Debug)]
pub(crate) struct StoredOptimum {
    pub label: String,
    pub subject: Subject,
    pub question: Question,
    pub statistic: Statistic,
    pub extreme: Extreme,
    pub value: BigInt,
    pub count: Option<BigInt>,
    /// About how long it takes to prove, which no forecast can tell.
    pub seconds: f64,
}

/// The values from one source.
#[derive(Clone, Debug)]
pub(crate) struct Reference {
    pub name: String,
    pub what: String,
    pub source: String,
    pub items: Vec<StoredValue>,
}

/// Counts from the OEIS, books and papers. [`format::published`](crate::format::published) reads
/// them, and the default holds none.
#[derive(Clone, Debug, Default)]
pub struct Published {
    pub(crate) references: Vec<Reference>,
    /// The tables that this program has counted. `verify` leaves them alone, since they would
    /// only compare it with itself.
    pub(crate) results: Vec<Reference>,
    pub(crate) optima: Vec<StoredOptimum>,
    pub(crate) source_of_optima: String,
}

impl Published {
    /// The last n of which an OEIS entry's term is stored, if any is. `id` is its A-number in full.
    pub fn last_term(&self, id: &str) -> Option<i64> {
        self.terms(id).into_keys().next_back()
    }

    /// The stored terms of an OEIS entry.
    pub(crate) fn terms(&self, id: &str) -> BTreeMap<i64, &BigInt> {
        let own = self.references.iter().filter(|reference| reference.name == id);
        own.flat_map(|reference| &reference.items).map(|item| (item.n, &item.value)).collect()
    }

    /// For each case, the stored value and its source, if there is one. A stored count also
    /// serves for its board turned on its side, and for the other convention on direction.
    pub(super) fn look_up(&self, cases: &[Case]) -> Vec<Option<(BigUint, &str)>> {
        let references = self.references.iter().chain(&self.results);
        let stored: Vec<_> = references
            .flat_map(|reference| reference.items.iter().map(move |item| (item, reference)))
            .collect();
        let all = cases.iter().chain(stored.iter().map(|(item, _)| &item.case));
        let mut found = vec![None; cases.len()];
        for members in same_counts(&all.cloned().collect::<Vec<_>>()) {
            let (asked, at_hand) =
                members.split_at(members.partition_point(|m| m.case < cases.len()));
            let count = at_hand.iter().find_map(|member| {
                let (item, reference) = stored[member.case - cases.len()];
                let value = item.value.to_biguint().filter(|_| member.factor > 0)?;
                Some((value / member.factor, reference.source.as_str()))
            });
            for member in asked {
                found[member.case] = count.as_ref().map(|(count, by)| (count * member.factor, *by));
            }
        }
        found
    }
}
