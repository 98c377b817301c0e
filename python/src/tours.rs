//! The functions on single tours.

use crate::call::Call;
use crate::failure::{Outcome, invalid};
use crate::held::Held;
use crate::job::{Job, Step};
use crate::labels::{Labels, Vertices};
use crate::options::usual;
use crate::output::Room;
use crate::package::{Object, object, python, remark, result, tell};
use crate::value::Argument;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use std::ops::ControlFlow::Continue;
use std::sync::{Mutex, PoisonError};
use tourcount::format::tour::write_verdict;
use tourcount::request::formats::STYLES;
use tourcount::request::{PlaceName, Request, Source};
use tourcount::tour::{self, NoTour, Strategy, Stream, Tour};
use tourcount::{Graph, Options, Place, Result, Subject};

/// What Python takes to hold one cell of a tour.
const CELL_BYTES: u64 = 140;

impl Vertices {
    fn tour<'py>(&self, py: Python<'py>, tour: Tour) -> Outcome<Object<'py>> {
        Room::new().claim(tour.length() as u64 * CELL_BYTES)?;
        let places: Vec<Place> = match tour.cells() {
            Some(cells) => cells.into_iter().map(Place::Cell).collect(),
            None => tour.vertices().into_iter().map(Place::Vertex).collect(),
        };
        let cells = places.into_iter().map(|place| self.name(py, place));
        let cells = cells.collect::<Outcome<Vec<_>>>()?;
        let closed = tour.is_closed();
        let value = tour.value();
        let held = Held::of_tours(vec![tour]);
        Ok(result!(py, Tour { cells: cells, closed: closed, value: value, held: held }))
    }
}

/// Logs why there is no tour.
fn tell_of_none(py: Python, none: &NoTour) -> Outcome<()> {
    remark(py, &[none])?;
    remark(py, none.advice().as_slice())
}

pub fn find<'py>(call: &mut Call<'py>) -> Outcome<Object<'py>> {
    let py = call.py;
    let (request, labels) = call.request()?;
    let method = call.get("method")?.unwrap_or(Strategy::Auto);
    let options = call.options()?;
    let tours = call.resolve(move |on_note| request.tours_to_find(on_note))?;
    let vertices = tours.subject().size();
    match call.run_on(vertices, options, move |options| tours.find_by(method, options))? {
        Ok(tour) => Vertices::new(py, &labels, tour.subject())?.tour(py, tour),
        Err(none) => tell_of_none(py, &none).and_then(|()| object(py, py.None())),
    }
}

/// Hands over the tours of a stream, or gives the reason why there are none.
fn hand_over_all(
    stream: Result<Stream, NoTour>,
    hand_over: &dyn Fn(Tour) -> Result<()>,
) -> Result<Option<NoTour>> {
    match stream {
        Ok(stream) => stream.visit(|tour| hand_over(tour).map(Continue)).map(|()| None),
        Err(none) => Ok(Some(none)),
    }
}

/// Tours that a thread lists a little ahead of their reader.
#[pyclass(module = "tourcount._native")]
struct TourIterator {
    /// There is none once it has ended. The lock only makes it `Sync`.
    job: Mutex<Option<Job<Tour, Option<NoTour>>>>,
    /// A listing that failed must not seem to have run out.
    is_complete: bool,
    vertices: Vertices,
}

#[pymethods]
impl TourIterator {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> Outcome<Option<Object<'py>>> {
        if self.is_complete {
            return Ok(None);
        }
        let running = self.job.get_mut().unwrap_or_else(PoisonError::into_inner);
        let why = "this listing was cut short by an exception; call tours() again";
        let mut job = running.take().ok_or_else(|| PyRuntimeError::new_err(why))?;
        match job.next(py)? {
            Step::Item(tour) => {
                let tour = self.vertices.tour(py, tour)?;
                *running = Some(job);
                Ok(Some(tour))
            }
            Step::Done(none) => {
                self.is_complete = true;
                remark(py, none.as_slice()).map(|()| None)
            }
        }
    }
}

pub fn tours<'py>(call: &mut Call<'py>) -> Outcome<Object<'py>> {
    let (request, labels) = call.request()?;
    let limit = call.get("limit")?.unwrap_or(u64::MAX);
    let options = call.options()?;
    let tours = call.resolve(move |on_note| request.tours(on_note))?;
    let vertices = Vertices::new(call.py, &labels, tours.subject())?;
    // The reader's own output would run into a bar.
    call.watch.quiet = true;
    let job = Job::start(options, call.watch, move |options, hand_over| match limit {
        0 => Ok(None),
        _ => hand_over_all(tours.list(options)?.map(|all| all.limit(limit)), hand_over),
    })?;
    object(call.py, TourIterator { job: Some(job).into(), is_complete: false, vertices })
}

impl<'py> Call<'py> {
    /// All the tours of a stream.
    fn list(
        &mut self,
        vertices: &Vertices,
        options: Options,
        stream: impl FnOnce(&Options) -> Result<Result<Stream, NoTour>> + Send + 'static,
    ) -> Outcome<Result<Vec<Object<'py>>, NoTour>> {
        let py = self.py;
        let mut all = Vec::new();
        let none = self.gather(
            options,
            |options, hand_over| hand_over_all(stream(options)?, hand_over),
            |tour| vertices.tour(py, tour).map(|tour| all.push(tour)),
        )?;
        Ok(none.map_or(Ok(all), Err))
    }
}

pub fn sample<'py>(call: &mut Call<'py>) -> Outcome<Object<'py>> {
    /// A tour without its cells takes as much as this many cells.
    const EMPTY_TOUR_CELLS: u128 = 4;

    let (request, labels) = call.request()?;
    let options = call.options()?;
    let count: usize = call.need("count").read()?;
    let seed = call.need("seed").read()?;
    let tours = call.resolve(move |on_note| request.tours(on_note))?;
    if count == 0 {
        return object(call.py, [(); 0]);
    }
    let tour_cells = u64::try_from(tours.subject().size() + EMPTY_TOUR_CELLS).unwrap_or(u64::MAX);
    Room::new().claim(tour_cells.saturating_mul(count as u64).saturating_mul(CELL_BYTES))?;
    let vertices = Vertices::new(call.py, &labels, tours.subject())?;
    let drawn = call.list(&vertices, options, move |options| tours.sample(count, seed, options))?;
    object(call.py, drawn.map_err(invalid)?)
}

pub fn draw<'py>(call: &mut Call<'py>) -> Outcome<Object<'py>> {
    const WANTED: &str = "a list of tours";
    let given = call.need("tours").items(WANTED)?;
    let tours = given.iter().map(|it| Held::tour_in(it).ok_or_else(|| it.not(WANTED)));
    object(call.py, Held::of_tours(tours.collect::<Outcome<_>>()?))
}

pub fn inspect<'py>(call: &mut Call<'py>) -> Outcome<Object<'py>> {
    let py = call.py;
    let given = call.need("tour");
    let (request, labels) = call.request()?;
    let (shown, tour) = match Held::tour_in(&given) {
        Some(tour) if request == Request::default() => {
            call.finish().map(|()| (given.value, tour))?
        }
        _ => {
            let tour = judge(call, request, &labels, &given)?;
            (Vertices::new(py, &labels, tour.subject())?.tour(py, tour.clone())?, tour)
        }
    };
    let verdict = Ok(tour);
    object(py, (shown, Held::new(STYLES, move |out, style| write_verdict(out, &verdict, style))))
}

/// The tour in a file, a text, a grid of numbers or a list of places.
fn judge(call: &mut Call, request: Request, labels: &Labels, given: &Argument) -> Outcome<Tour> {
    let not_a_tour = |fault| invalid(format!("not a tour: {fault}"));
    let is_open = request.open;
    let (reader, subject) = call.resolve(move |on_note| request.reader(on_note))?;
    let is_graph = matches!(subject, Some(Subject::Graph(_)));
    let given = given.part(python!(call.py, _values.tour).call1((&given.value, is_graph))?);
    let source = if given.is_file() {
        call.source(&given)?
    } else if let Some(subject) = &subject {
        let places = PlaceName::path(&labels.path(Some(given))?, subject, "`tour`")?;
        let tour = Tour::new(subject, places)?;
        return if is_open { tour.and_then(Tour::opened) } else { tour }.map_err(not_a_tour);
    } else {
        // The reader finds the board that the cells cover.
        Source::Text(labels.ask("path", given)?.extract::<Vec<String>>()?.join(" "))
    };
    let (verdict, notes) = call.run(usual(), move |options| {
        let mut notes = Vec::new();
        let verdict = match source {
            Source::File(file) => reader.read_file(file, options, |note| notes.push(note))?,
            Source::Text(text) => reader.read(&text, options, |note| notes.push(note))?,
        };
        Ok((verdict, notes))
    })?;
    tell(call.py, &notes)?;
    verdict.map_err(not_a_tour)
}

pub fn uncrossed<'py>(call: &mut Call<'py>) -> Outcome<Object<'py>> {
    let (board, labels, options) = call.prepare(Request::plane_board)?;
    let longest = call.run(options, move |options| tour::uncrossed::longest(&board, options))?;
    let vertices = Vertices::new(call.py, &labels, longest.path.subject())?;
    object(call.py, (vertices.tour(call.py, longest.path)?, longest.stopped.is_none()))
}

pub fn icosian<'py>(call: &mut Call<'py>) -> Outcome<Object<'py>> {
    let game = Graph::dodecahedron().into();
    let labels = Labels(python!(call.py, _labels.FileLabels).call0()?.unbind());
    let start = PlaceName::path(&labels.path(Some(call.need("start")))?, &game, "`start`")?;
    let vertices = Vertices::new(call.py, &labels, &game)?;
    match call.list(&vertices, usual(), |options| tour::icosian::completions(start, options))? {
        Ok(tours) => object(call.py, tours),
        Err(none) => tell_of_none(call.py, &none).and_then(|()| object(call.py, [(); 0])),
    }
}

pub fn icosian_census<'py>(call: &mut Call<'py>) -> Outcome<Object<'py>> {
    object(call.py, call.run(usual(), tour::icosian::census)?)
}
