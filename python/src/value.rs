//! The kinds of value that keywords take.

use crate::failure::{Failure, Outcome, invalid};
use crate::package::{Object, python};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyRange, PyRangeMethods, PyString};
use std::fmt::Display;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;
use tourcount::format::graph::GraphFormat;
use tourcount::format::text;
use tourcount::request::formats::STRATEGIES;
use tourcount::request::{Length, Source, choose};
use tourcount::sequence::BigInt;
use tourcount::tour::Strategy;
use tourcount::{Method, Modulus, Piece, Symmetry, Wrap};

/// A value, and the keyword that it was given for.
#[derive(Clone)]
pub struct Argument<'py> {
    pub name: &'static str,
    pub value: Object<'py>,
}

impl<'py> Argument<'py> {
    pub fn read<T: Value>(&self) -> Outcome<T> {
        T::read(self)
    }

    /// The error that says what was wanted in its place.
    pub fn not(&self, wanted: impl Display) -> Failure {
        let error = || -> PyResult<_> {
            let arguments = (self.name, wanted.to_string(), &self.value);
            python!(self.value.py(), _errors.unwanted).call1(arguments)
        };
        error().map_or_else(Failure, |error| Failure(PyErr::from_value(error)))
    }

    pub fn text(&self) -> Option<&str> {
        self.value.cast::<PyString>().ok()?.to_str().ok()
    }

    /// Whatever has `__index__`, as Sage's and NumPy's integers do, but for a truth value.
    pub fn integer<T: FromPyObjectOwned<'py>>(&self) -> Option<T> {
        (!self.value.is_instance_of::<PyBool>()).then(|| self.value.extract().ok())?
    }

    /// Whether it is a file's name or its content.
    pub fn is_file(&self) -> bool {
        let has_path = || self.value.hasattr("__fspath__").unwrap_or(false);
        self.value.is_instance_of::<PyString>()
            || self.value.is_instance_of::<PyBytes>()
            || has_path()
    }

    /// Another value for the same keyword.
    pub fn part(&self, value: Object<'py>) -> Self {
        Self { name: self.name, value }
    }

    /// Its items. Text has none, though Python would iterate over it.
    pub fn items(&self, wanted: &str) -> Outcome<Vec<Self>> {
        let items = self.value.try_iter().ok().filter(|_| !self.is_file());
        let next = |item: PyResult<Object<'py>>| {
            self.value.py().check_signals()?;
            Ok(self.part(item?))
        };
        items.ok_or_else(|| self.not(wanted))?.map(next).collect()
    }

    /// The value that it names.
    fn among<T: Copy>(&self, choices: &[(&str, T, &str)]) -> Outcome<T> {
        let name = self.text().ok_or_else(|| self.not("a name"))?;
        Ok(choose(choices, &format!("`{}`", self.name), name)?)
    }

    /// The value that prints as it.
    fn one_of<T: Copy + Display>(&self, values: &[T]) -> Outcome<T> {
        let names = Vec::from_iter(values.iter().map(T::to_string));
        self.among(&Vec::from_iter(names.iter().zip(values).map(|(name, &it)| (&**name, it, ""))))
    }
}

/// What an argument can be read as.
pub trait Value: Sized {
    fn read(argument: &Argument) -> Outcome<Self>;
}

/// Each line gives a type and how to read it. Unless that words its own error, the line also says
/// what a message calls the type, and the reading is an `Option`.
macro_rules! values {
    ($($type:ty, $wanted:literal, |$it:ident| $read:expr;)*) => {
        values! {$(
            $type, |$it| {
                let read = || $read;
                read().ok_or_else(|| $it.not($wanted))
            };
        )*}
    };
    ($($type:ty, |$it:ident| $read:expr;)*) => {$(
        impl Value for $type {
            fn read($it: &Argument) -> Outcome<Self> {
                $read
            }
        }
    )*};
}

/// A number of bytes.
pub struct Size(pub u64);

values! {
    bool, "True or False", |it| it.value.extract().ok().or_else(|| match it.integer()? {
        bit @ 0..=1u8 => Some(bit == 1),
        _ => None,
    });
    NonZeroUsize, "a whole number from 1, below 2^64", |it| NonZeroUsize::new(it.integer()?);
    usize, "a whole number from 0, below 2^64", |it| it.integer();
    u64, "a whole number from 0, below 2^64", |it| it.integer();
    u32, "a whole number from 0, below 2^32", |it| it.integer();
    i64, "an integer of at most 63 bits", |it| it.integer();
    i32, "an integer of at most 31 bits", |it| it.integer();
    BigInt, "an integer", |it| it.integer();
    Modulus, "a whole number from 2 to 2^64", |it| Modulus::new(it.integer()?).ok();
    String, "a string", |it| it.text().map(String::from).or_else(|| Some(it.integer::<u64>()?.to_string()));
    Length, "a number of cells, a range of them in steps of 1 such as \"4..10\", or \"all\"", |it| {
        if let Ok(range) = it.value.cast::<PyRange>() {
            let least = range.start().ok()?.try_into().ok()?;
            let most = usize::try_from(range.stop().ok()?).ok()?.checked_sub(1)?;
            return (range.step().ok()? == 1).then_some(Length::Between(least, most));
        }
        it.text().map_or_else(|| it.integer().map(Length::Cells), Length::read)
    };
    PathBuf, "a path", |it| it.value.extract().ok();
    Duration, "a number of seconds", |it| Duration::try_from_secs_f64(it.value.extract().ok()?).ok();
    Size, "a number of bytes, or a size such as \"8G\"", |it| match it.text() {
        Some(text) => crate::cli::args::values::size(text).ok(),
        None => it.value.extract::<f64>().ok().filter(|&bytes| bytes >= 1.0).map(|bytes| bytes as u64),
    }.map(Size);
}

values! {
    Method, |it| it.one_of(Method::ALL);
    Symmetry, |it| it.one_of(Symmetry::ALL);
    Wrap, |it| it.one_of(Wrap::JOINED);
    tourcount::Statistic, |it| Ok(it.text().ok_or_else(|| it.not("a name"))?.parse()?);
    Strategy, |it| it.among(STRATEGIES);
    GraphFormat, |it| it.text().ok_or_else(|| it.not("a name"))?.parse().map_err(invalid);
    Piece, |it| {
        let sum = python!(it.value.py(), _values.piece).call1((&it.value,))?;
        Ok(sum.extract::<String>()?.parse()?)
    };
    Source, |it| {
        let source = python!(it.value.py(), _values.source).call1((&it.value, it.name))?;
        Ok(match source.cast::<PyBytes>() {
            Ok(bytes) => Source::Text(text::decode(bytes.as_bytes())),
            Err(_) => Source::File(source.extract()?),
        })
    };
}
