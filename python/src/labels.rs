//! Between the library's places and what the user calls them. `_labels.py` has the rules.

use crate::failure::Outcome;
use crate::package::{Object, object};
use crate::value::Argument;
use pyo3::prelude::*;
use pyo3::types::PyList;
use tourcount::request::{MoveName, PlaceName};
use tourcount::{Place, Subject};

/// An instance of the Python half's `Labels`.
pub struct Labels(pub Py<PyAny>);

impl Labels {
    /// A name as the Python half gives it: text, or the number of a vertex.
    pub fn read(name: &Object) -> Outcome<PlaceName> {
        Ok(match name.extract() {
            Ok(vertex) => PlaceName::Found(Place::Vertex(vertex)),
            Err(_) => PlaceName::Written(name.extract()?),
        })
    }

    pub fn ask<'py>(&self, method: &str, it: Argument<'py>) -> PyResult<Object<'py>> {
        self.0.bind(it.value.py()).call_method1(method, (it.value, it.name))
    }

    /// A start or an end, which may be a set.
    pub fn end(&self, it: Option<Argument>) -> Outcome<Option<PlaceName>> {
        let Some(it) = it else { return Ok(None) };
        let names = self.ask("any_of", it)?.try_iter()?.map(|name| Self::read(&name?));
        Ok(PlaceName::any_of(names.collect::<Outcome<_>>()?))
    }

    pub fn path(&self, it: Option<Argument>) -> Outcome<Vec<PlaceName>> {
        let Some(it) = it else { return Ok(Vec::new()) };
        self.ask("path", it)?.try_iter()?.map(|name| Self::read(&name?)).collect()
    }

    pub fn moves(&self, it: Option<Argument>) -> Outcome<Vec<MoveName>> {
        let Some(it) = it else { return Ok(Vec::new()) };
        let read = |name: Object| match name.extract::<(Object, Object)>() {
            Ok((from, to)) => Ok(MoveName::Ends(Self::read(&from)?, Self::read(&to)?)),
            Err(_) => Ok(MoveName::Written(name.extract()?)),
        };
        self.ask("moves", it)?.try_iter()?.map(|name| read(name?)).collect()
    }
}

/// The user's object for each vertex of a subject. A board has none.
pub struct Vertices(Py<PyList>);

impl Vertices {
    pub fn new(py: Python, labels: &Labels, subject: &Subject) -> Outcome<Self> {
        let Subject::Graph(graph) = subject else { return Ok(Self(PyList::empty(py).unbind())) };
        let texts = Vec::from_iter((0..graph.vertex_count()).map(|vertex| graph.label(vertex)));
        let own = labels.0.bind(py).call_method1("vertices", (texts,))?;
        Ok(Self(own.cast_into::<PyList>().map_err(PyErr::from)?.unbind()))
    }

    pub fn name<'py>(&self, py: Python<'py>, place: Place) -> Outcome<Object<'py>> {
        match place {
            Place::Vertex(vertex) => Ok(self.0.bind(py).get_item(vertex)?),
            Place::Cell(cell) => object(py, (cell.row() + 1, cell.col() + 1)),
            _ => object(py, place.to_string()),
        }
    }
}
