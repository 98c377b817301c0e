//! The terms of a table on their way to Python. If the table does not end, its exception carries
//! those that were finished.

use crate::call::Call;
use crate::failure::{Failure, Outcome};
use crate::job::Job;
use crate::output::{Room, write_to};
use crate::package::{Object, object, python};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use tourcount::format::unwritten;
use tourcount::request::TermValue;
use tourcount::{BigUint, Options, Result};

/// Its column, its n and its value.
type Term = (usize, i128, TermValue);

/// The counts are not `exact` if they are residues.
pub fn in_python(py: Python<'_>, value: TermValue, exact: bool) -> Outcome<Object<'_>> {
    match value {
        TermValue::Count(count) => object(py, count),
        TermValue::Distribution(counts) => {
            Ok(python!(py, _results.Distribution).call1((counts, exact))?)
        }
    }
}

/// Terms on their way into dictionaries.
pub struct Gathered<'py> {
    each: Option<Object<'py>>,
    room: Room,
    exact: bool,
}

impl<'py> Gathered<'py> {
    pub fn new(call: &mut Call<'py>) -> Outcome<Self> {
        match call.take("each") {
            Some(each) if !each.value.is_callable() => Err(each.not("a function")),
            each => Ok(Self { each: each.map(|each| each.value), room: Room::new(), exact: true }),
        }
    }

    /// Does work that hands over terms, and puts each in one of the `columns` of the `table`.
    pub fn run<T: Send + 'static>(
        mut self,
        call: &Call<'py>,
        options: Options,
        table: &Bound<'py, PyDict>,
        columns: &[Bound<'py, PyDict>],
        work: impl FnOnce(&Options, &dyn Fn(Term) -> Result<()>) -> Result<T> + Send + 'static,
    ) -> Outcome<T> {
        self.exact = options.asked_modulus().is_none();
        let mut job = Job::start(options, call.watch, work)?;
        job.finish(call.py, |term| self.add(columns, term)).or_else(|failure| {
            self.each = None;
            // The first failure is the one to report.
            let _ = job.late.drain(..).try_for_each(|term| self.add(columns, term));
            carrying(failure, table.as_any())
        })
    }

    fn add(&mut self, columns: &[Bound<'py, PyDict>], (column, n, value): Term) -> Outcome<()> {
        // Python keeps 30 bits in 4 bytes, and an entry with its key takes about 100 more.
        let bytes = |count: &BigUint| count.bits() / 7 + 100;
        self.room.claim(match &value {
            TermValue::Count(count) => bytes(count),
            TermValue::Distribution(counts) => counts.values().map(bytes).sum(),
        })?;
        let terms = &columns[column];
        let value = in_python(terms.py(), value, self.exact)?;
        terms.set_item(n, &value)?;
        if let Some(each) = &self.each {
            each.call1((n, value))?;
        }
        Ok(())
    }
}

impl Call<'_> {
    /// Does work that writes terms. It gives the text, or nothing if that goes to a file.
    pub fn write<T: Send + 'static>(
        &mut self,
        file: Option<PathBuf>,
        options: Options,
        work: impl FnOnce(&mut dyn Write, &Options) -> Result<T> + Send + 'static,
    ) -> Outcome<(Option<String>, T)> {
        if let Some(file) = file {
            return self
                .run(options, move |options| write_to(Some(&file), |out| work(out, options)));
        }
        let mut job = Job::start(options, self.watch, |options, hand_over| {
            let mut out = BufWriter::new(Pieces(hand_over));
            let value = work(&mut out, options)?;
            out.flush().map_err(unwritten).map(|()| value)
        })?;
        let mut room = Room::new();
        let mut text = Vec::new();
        let outcome = job.finish(self.py, |piece| {
            // The text is held twice on its way to Python.
            room.claim(2 * piece.len() as u64)?;
            text.extend(piece);
            Ok(())
        });
        match outcome {
            Ok(value) => Ok((Some(String::from_utf8_lossy(&text).into()), value)),
            Err(failure) => {
                text.extend(job.late.concat());
                // A number that is cut short would look like a smaller one.
                let whole = text.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
                carrying(failure, &object(self.py, String::from_utf8_lossy(&text[..whole]))?)
            }
        }
    }
}

/// Hands over what is written to it.
struct Pieces<'a>(&'a dyn Fn(Vec<u8>) -> Result<()>);

impl Write for Pieces<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0(bytes.into()).map(|()| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn carrying<T>(failure: Failure, terms: &Object) -> Outcome<T> {
    let py = terms.py();
    python!(py, _errors.attach).call1((failure.0.value(py), terms))?;
    Err(failure)
}
