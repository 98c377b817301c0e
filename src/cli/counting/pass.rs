//! `--pass I/N`, for `count` and `table`.

use crate::cli::Console;
use crate::cli::args::LONG_RUNS;
use crate::cli::console::unwritten;
use crate::count::share::{self, Counter, Whole};
use crate::{Error, Options, Question, Report, Result, format};
use std::path::Path;

// `--pass`.
#[derive(clap::Args)]
pub(super) struct Passes {
    /// Make share I of N of the residue passes, into --output; `combine` merges the shares
    #[arg(long, value_name = "I/N", value_parser = fraction, help_heading = LONG_RUNS)]
    #[arg(requires = "output", conflicts_with_all = ["modulus", "format"])]
    pub pass: Option<Pass>,
}

#[derive(Clone, Copy)]
pub(super) struct Pass {
    index: usize,
    shares: usize,
}

fn fraction(text: &str) -> Result<Pass, &'static str> {
    let numbers =
        text.split_once('/').and_then(|(i, n)| i.trim().parse().ok().zip(n.trim().parse().ok()));
    let pass = numbers.map(|(index, shares)| Pass { index, shares });
    pass.filter(|pass| (1..=pass.shares).contains(&pass.index))
        .ok_or("write I/N with I from 1 to N, as in 2/8")
}

/// What a share is a share of.
pub(super) struct Counted<'a> {
    pub title: String,
    /// The index of a table's first term.
    pub first: Option<usize>,
    pub question: &'a Question,
    pub count: Counter<'a>,
}

impl Pass {
    pub fn run(
        self,
        counted: Counted,
        options: &Options,
        output: Option<&Path>,
        console: &Console,
    ) -> Result<Report> {
        let Counted { title, first, question, count } = counted;
        console.output(output, |out| {
            let bounds = share::bounds(count, question, options).map_err(|error| match error {
                Error::Unsupported(_) => Error::Unsupported(
                    "--pass shares only tours and undirected covers; count without it".into(),
                ),
                other => other,
            })?;
            let whole = Whole { title, first, bounds, shares: self.shares };
            let (share, report) = whole.count(self.index, count, question, options)?;
            out.write_all(format::share::write(&share).as_bytes()).map_err(unwritten)?;
            Ok(report)
        })
    }
}
