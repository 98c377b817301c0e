//! The functions that count.

use crate::call::Call;
use crate::failure::Outcome;
use crate::gathered::{Gathered, in_python};
use crate::held::Held;
use crate::labels::Vertices;
use crate::output::write_to;
use crate::package::{Object, object, result, warn};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::collections::BTreeMap;
use tourcount::format;
use tourcount::request::formats::{DISTRIBUTIONS, HEAT, STYLES, TABLES};
use tourcount::request::{CountTask, Output, Request, Source, TermValue};
use tourcount::{GridReport, Share};

pub fn count<'py>(call: &mut Call<'py>) -> Outcome<Object<'py>> {
    let (task, _, options) = call.prepare(Request::count)?;
    let CountTask { subject, question, statistic, .. } = task;
    let exact = options.asked_modulus().is_none();
    let (value, report) = call.run_on(subject.size(), options, move |options| {
        Ok(if let Some(by) = &statistic {
            let found = tourcount::distribution(&subject, &question, by, options)?;
            (TermValue::Distribution(found.counts), found.report)
        } else {
            let found = tourcount::count(&subject, &question, options)?;
            (TermValue::Count(found.value), found.report)
        })
    })?;
    call.tell(&report)?;
    in_python(call.py, value, exact)
}

impl Call<'_> {
    fn tell_of_grid(&self, done: &GridReport) -> Outcome<()> {
        self.tell(&done.report)?;
        for gap in &done.gaps {
            warn(self.py, gap)?;
        }
        Ok(())
    }
}

pub fn table<'py>(call: &mut Call<'py>) -> Outcome<Object<'py>> {
    let py = call.py;
    let is_several = call.flag("is_several")?;
    let (request, _) = call.request()?;
    let options = call.options()?;
    let is_distribution = request.by.is_some() || request.weights.is_some();
    let output = if is_distribution { call.output(DISTRIBUTIONS)? } else { call.output(TABLES)? };
    if output.format.is_some() || output.file.is_some() {
        let table = call.resolve(move |on_note| request.table(on_note))?;
        let (text, done) = call.write(output.file.clone(), options, move |out, options| {
            table.write(out, None, &output, options)
        })?;
        call.tell_of_grid(&done)?;
        return object(py, text);
    }
    let gathered = Gathered::new(call)?;
    let table = call.resolve(move |on_note| request.table(on_note))?;
    let by_rows = PyDict::new(py);
    let mut columns = Vec::new();
    for (family, _) in &table.columns {
        let terms = PyDict::new(py);
        match family.rows() {
            Some(rows) => by_rows.set_item(rows, &terms)?,
            None => by_rows.set_item(family.to_string(), &terms)?,
        }
        columns.push(terms);
    }
    let all = if is_several || columns.len() > 1 { &by_rows } else { &columns[0] };
    let done = gathered.run(call, options, all, &columns, move |options, hand_over| {
        table.count(options, &mut |at, n, value| hand_over((at, n as i128, value)))
    })?;
    call.tell_of_grid(&done)?;
    object(py, all)
}

pub fn plot<'py>(call: &mut Call<'py>) -> Outcome<Object<'py>> {
    let (table, _, options) = call.prepare(Request::table)?;
    let (svg, done) = call.run(options, move |options| {
        let mut svg = Vec::new();
        let csv = Output { format: Some("csv".into()), file: None };
        let done = table.write(&mut std::io::sink(), Some(&mut svg), &csv, options)?;
        Ok((svg, done))
    })?;
    call.tell_of_grid(&done)?;
    let svg = Ok(String::from_utf8_lossy(&svg).into());
    object(call.py, Held::of_texts(vec![("svg".into(), svg)]))
}

pub fn heat<'py>(call: &mut Call<'py>) -> Outcome<Object<'py>> {
    let py = call.py;
    let (task, labels, options) = call.prepare(Request::count)?;
    let heat = call.run_on(task.subject.size(), options.clone(), move |options| {
        tourcount::heat(&task.subject, &task.question, options)
    })?;
    call.tell(heat.report())?;
    let vertices = Vertices::new(py, &labels, heat.subject())?;
    let moves = PyDict::new(py);
    for (from, to, count) in heat.moves() {
        moves.set_item((vertices.name(py, from)?, vertices.name(py, to)?), count)?;
    }
    let ends = PyDict::new(py);
    for (place, count) in heat.ends() {
        ends.set_item(vertices.name(py, place)?, count)?;
    }
    let count = heat.count().clone();
    let exact = options.asked_modulus().is_none();
    let held = Held::new(HEAT, move |out, write| write(out, &heat, &options));
    Ok(result!(py, Heat { count: count, moves: moves, ends: ends, exact: exact, held: held }))
}

pub fn estimate<'py>(call: &mut Call<'py>) -> Outcome<Object<'py>> {
    let (task, _, options) = call.prepare(Request::task)?;
    let cost = call.run(options, move |options| task.estimate(options))?;
    object(call.py, Held::new(STYLES, cost))
}

pub fn approximate<'py>(call: &mut Call<'py>) -> Outcome<Object<'py>> {
    let (task, _, options) = call.prepare(Request::task)?;
    let about = call.run(options, move |options| task.approximate(options))?;
    object(call.py, Held::new(STYLES, about))
}

pub fn share<'py>(call: &mut Call<'py>) -> Outcome<Object<'py>> {
    let (request, _) = call.request()?;
    let options = call.options()?;
    let pass = call.need("pass_");
    let numbers = pass.value.extract::<[usize; 2]>().ok().filter(|&[i, n]| (1..=n).contains(&i));
    let pass = numbers.ok_or_else(|| pass.not("(i, n) with i from 1 to n, such as (2, 8)"))?;
    let task = call.resolve(move |on_note| request.task(on_note))?;
    let (share, report) = call.run(options, move |options| task.share(pass.into(), options))?;
    call.tell(&report)?;
    let (text, ()) = write_to(None, |out| format::share::write(out, &share))?;
    object(call.py, text)
}

pub fn combine<'py>(call: &mut Call<'py>) -> Outcome<Object<'py>> {
    let given = call.need("shares").items("a list of shares, or of their files")?;
    let sources = given.iter().map(|it| call.source(it)).collect::<Outcome<Vec<_>>>()?;
    let options = call.options()?;
    let combined = call.run(options, move |options| {
        let shares = sources.iter().zip(1..).map(|(source, place)| match source {
            Source::File(file) => format::share::read(file),
            Source::Text(text) => format::share::parse(&format!("item {place} of the list"), text),
        });
        tourcount::combine_with(&shares.collect::<tourcount::Result<Vec<Share>>>()?, options)
    })?;
    for skipped in &combined.notes {
        warn(call.py, skipped)?;
    }
    match combined.first {
        Some(first) => object(call.py, BTreeMap::from_iter((first..).zip(combined.counts))),
        None => object(call.py, combined.counts.first()),
    }
}
