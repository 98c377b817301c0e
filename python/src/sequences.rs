//! The functions on sequences.

use crate::call::Call;
use crate::failure::{Outcome, in_keywords, invalid};
use crate::gathered::Gathered;
use crate::held::Held;
use crate::options::usual;
use crate::output::write_to;
use crate::package::{Object, object, python, result};
use crate::value::Argument;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyMapping};
use std::ops::ControlFlow::Continue;
use std::path::PathBuf;
use std::time::Duration;
use tourcount::format::{self, findings, published, verification};
use tourcount::request::formats::{ENTRIES, GROWTH, RECURRENCES};
use tourcount::request::{Claimed, Request, TermValue, VerifyTask};
use tourcount::sequence::{self, BigInt, Patience, Tally, Terms};

pub fn recurrence<'py>(call: &mut Call<'py>) -> Outcome<Object<'py>> {
    let (task, _, options) = call.prepare(Request::recurrence)?;
    let found = call.run(options, task)?;
    call.tell(found.report())?;
    Ok(result!(call.py, Recurrence {
        boards: found.family().to_string(),
        order: found.order(),
        signature: found.signature(),
        numerator: found.numerator(),
        denominator: found.denominator(),
        offset: found.offset(),
        valid_from: found.valid_from(),
        mod: found.modulus(),
        proved: found.is_proved(),
        growth: found.growth(),
        step: found.family().columns_per_term(),
        held: Held::new(RECURRENCES, move |out, how| format::recurrence::write(out, &found, how)),
    }))
}

/// One term of a recurrence, which may have come from a pickle.
pub fn term<'py>(call: &mut Call<'py>) -> Outcome<Object<'py>> {
    let n = call.need("n").read()?;
    let (numerator, denominator, modulus, growth): (Vec<BigInt>, Vec<BigInt>, _, _) =
        call.need("recurrence").value.extract()?;
    let term = call.run(usual(), move |options| {
        sequence::term_of(&numerator, &denominator, modulus, growth, n, options)
    })?;
    object(call.py, term)
}

pub fn growth<'py>(call: &mut Call<'py>) -> Outcome<Object<'py>> {
    let ((family, question), _, options) = call.prepare(Request::strip_counts)?;
    let law = call.run(options, move |options| sequence::growth(&family, &question, options))?;
    call.tell(law.report())?;
    object(call.py, Held::new(GROWTH, move |out, write| write(out, &law)))
}

pub fn oeis<'py>(call: &mut Call<'py>) -> Outcome<Object<'py>> {
    let (mut request, _) = call.request()?;
    request.oeis = Some(call.need("entry").read()?);
    let options = call.options()?;
    let output = call.output(ENTRIES)?;
    let format = output.format_among(ENTRIES)?;
    let bfile: Option<PathBuf> = call.get("bfile")?;
    let with_bfile = bfile.is_some();
    let resolve = move |on_note: &dyn Fn(&_)| request.entry_terms(format, with_bfile, on_note);
    if output.format.is_some() || output.file.is_some() {
        let task = call.resolve(resolve)?;
        let (text, report) =
            call.write(output.file, options, move |out, options| match bfile.as_deref() {
                None => task.write(out, None, options),
                file => Ok(write_to(file, |bfile| task.write(out, Some(bfile), options))?.1),
            })?;
        call.tell(&report)?;
        return object(call.py, text);
    }
    let gathered = Gathered::new(call)?;
    let task = call.resolve(resolve)?;
    let terms = PyDict::new(call.py);
    let columns = [terms.clone()];
    let (_, report) =
        gathered.run(call, options, &terms, &columns, move |options, hand_over| {
            task.entry.extend(task.extent, options, |n, value| {
                hand_over((0, n.into(), TermValue::Count(value))).map(Continue)
            })
        })?;
    call.tell(&report)?;
    Ok(terms.into_any())
}

pub fn catalogue<'py>(call: &mut Call<'py>) -> Outcome<Object<'py>> {
    let (request, _) = call.request()?;
    let entries = PyDict::new(call.py);
    for entry in call.resolve(move |on_note| request.entries(on_note))?.list()? {
        entries.set_item(entry.id(), entry.what())?;
    }
    Ok(entries.into_any())
}

impl Call<'_> {
    fn max_seconds(&mut self) -> Outcome<Option<f64>> {
        Ok(self.get("max_seconds")?.as_ref().map(Duration::as_secs_f64))
    }

    /// One value, or the terms in a file, in a list, or in a dictionary by their n.
    fn claimed(&mut self) -> Outcome<Claimed> {
        let terms = self.need("terms");
        match self.get("value")? {
            Some(value) if terms.value.is_none() => return Ok(Claimed::Value(value)),
            Some(_) => return Err(invalid("`terms` does not go with `value`; drop one of them")),
            None if terms.is_file() => return self.source(&terms).map(Claimed::Read),
            None => {}
        }
        let items = terms.items("a list or dict of integers, a path, or a file's text")?;
        let Ok(by_n) = terms.value.cast::<PyMapping>() else {
            let values = items.iter().map(Argument::read::<BigInt>);
            return values.collect::<Outcome<_>>().map(Claimed::Listed);
        };
        let term = |n: &Argument| Ok((n.read()?, terms.part(by_n.get_item(&n.value)?).read()?));
        Ok(Claimed::Listed(Terms::numbered(items.iter().map(term).collect::<Outcome<_>>()?)))
    }
}

pub fn check<'py>(call: &mut Call<'py>) -> Outcome<Object<'py>> {
    let claimed = call.claimed()?;
    let (request, _) = call.request()?;
    let options = call.options()?;
    let patience = call.max_seconds()?.map(Patience::seconds).unwrap_or_default();
    let claims = call.resolve(move |on_note| request.claims(claimed, on_note))?;
    let done = call.run(options, move |options| {
        sequence::check(claims, published::built_in(), patience, options)
    })?;
    call.tell(done.report())?;
    let json = findings::json(&done);
    checked(call, done.tally(), findings::text(&done), json)
}

/// The result of a check, from its text and its JSON.
fn checked<'py>(
    call: &Call<'py>,
    tally: Tally,
    text: String,
    json: String,
) -> Outcome<Object<'py>> {
    let counts = (tally.agree, tally.conventional, tally.wrong, tally.not_checked);
    let held =
        Held::of_texts(vec![("text".into(), Ok(in_keywords(text))), ("json".into(), Ok(json))]);
    Ok(python!(call.py, _results.checked).call1((counts, held))?)
}

pub fn verify<'py>(call: &mut Call<'py>) -> Outcome<Object<'py>> {
    let names = call.need("names").items("names")?;
    let task = VerifyTask {
        names: names.iter().map(Argument::read).collect::<Outcome<_>>()?,
        data: call.get("data")?,
        full: call.flag("full")?,
        max_seconds: call.max_seconds()?,
    };
    let options = call.options()?;
    let (rows, done) = call.run(options, move |options| {
        let mut rows = Vec::new();
        let done = task.run(options, &mut |row| {
            rows.push(row);
            Ok(())
        })?;
        Ok((rows, done))
    })?;
    call.tell(done.report())?;
    let text =
        String::from_iter(rows.iter().map(verification::text)) + &verification::summary(&done);
    checked(call, done.tally(), text, rows.iter().map(verification::json).collect())
}
