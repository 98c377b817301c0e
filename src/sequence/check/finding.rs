//! What a check found.

use super::cause::Cause;
use crate::sequence::definition::Definition;
use crate::sequence::terms::Term;
use crate::sequence::verdict::{Tally, Verdict};
use crate::{Modulus, Report};

/// A claim and what became of it.
#[derive(Clone, Debug)]
pub struct Finding {
    pub(crate) claim: Term,
    pub(crate) verdict: Verdict,
    pub(crate) causes: Vec<Cause>,
}

impl Finding {
    /// The term that was claimed.
    pub fn claim(&self) -> &Term {
        &self.claim
    }

    /// How it fared.
    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    /// The slips that would explain a wrong claim, and the arguments that refute it, in words.
    pub fn causes(&self) -> Vec<String> {
        self.causes.iter().map(ToString::to_string).collect()
    }
}

/// The findings about one sequence.
#[derive(Clone, Debug)]
pub struct Findings {
    pub(crate) definition: Definition,
    pub(crate) terms: Vec<Finding>,
    pub(crate) misreading: Option<String>,
    pub(crate) is_lone: bool,
}

impl Findings {
    /// What was checked, such as `undirected closed tours on 3 x 2n, n = 1..12`.
    pub fn what(&self) -> String {
        if !self.is_lone {
            return format!("{}, {}", self.definition, Self::span(&self.terms));
        }
        let board = self.board(&self.terms[0]).unwrap_or_default();
        let question = self.definition.question(self.terms[0].claim.n);
        format!("{} on {board}", question.as_ref().unwrap_or(&self.definition.question))
    }

    /// The finding about each term, by ascending n.
    pub fn terms(&self) -> &[Finding] {
        &self.terms
    }

    /// What the terms count instead, in words, if they all count something else.
    pub fn misreading(&self) -> Option<&str> {
        self.misreading.as_deref()
    }

    /// How many terms fared in each way.
    pub fn tally(&self) -> Tally {
        Tally::of(self.terms.iter().map(Finding::verdict))
    }

    /// The name of a term's board or graph, if its n has one.
    pub(crate) fn board(&self, finding: &Finding) -> Option<String> {
        self.definition.boards.subject(finding.claim.n).ok().map(|subject| subject.to_string())
    }

    /// Such as `n = 1..12`.
    pub(crate) fn span(findings: &[Finding]) -> String {
        match findings {
            [first, .., last] => format!("n = {}..{}", first.claim.n, last.claim.n),
            _ => findings.iter().map(|only| format!("n = {}", only.claim.n)).collect(),
        }
    }
}

/// The result of [`check`](crate::sequence::check()).
#[derive(Clone, Debug)]
pub struct Checked {
    pub(crate) lists: Vec<Findings>,
    /// The A-number of the entry that the terms were held against.
    pub(crate) entry: Option<String>,
    pub(crate) modulus: Option<Modulus>,
    pub(crate) report: Report,
}

impl Checked {
    /// The findings about each sequence. Only a grid has more than one.
    pub fn lists(&self) -> &[Findings] {
        &self.lists
    }

    /// How many terms fared in each way.
    pub fn tally(&self) -> Tally {
        Tally::of(self.lists.iter().flat_map(Findings::terms).map(Finding::verdict))
    }

    /// The modulus by which the terms were compared, if not exactly.
    pub fn modulus(&self) -> Option<Modulus> {
        self.modulus
    }

    /// How the terms were counted.
    pub fn report(&self) -> &Report {
        &self.report
    }
}
