//! From the keywords of a call to the library's request. The Python half recognises the user's own
//! objects, and the library does all that follows.

use crate::call::Call;
use crate::failure::{MissingFileError, Outcome, in_keywords, invalid};
use crate::graphs::Graph;
use crate::labels::{Labels, Vertices};
use crate::package::{Object, python};
use crate::value::Argument;
use pyo3::exceptions::PyFileNotFoundError;
use pyo3::prelude::*;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use tourcount::request::{
    GraphSource, OnNote, PlaceName, Request, Source, StripSource, WeightSource,
};
use tourcount::{Error, Options, Statistic, format};

/// A text that is shorter is read at once, as the lines of graph6 in a loop are.
const SHORT_TEXT_BYTES: usize = 1000;

impl<'py> Call<'py> {
    /// The request, and what the user calls its places.
    pub fn request(&mut self) -> Outcome<(Request, Labels)> {
        let mut request = Request::default();
        request.square = self.flag("square")?;
        request.step = self.get("step")?.map(NonZeroUsize::get);
        request.from = self.get("from_")?;
        request.to = self.get("to")?;
        let labels = self.fill_subject(&mut request)?;
        request.graph_format = self.get("graph_format")?;
        request.columns = self.get("columns")?.map(NonZeroUsize::get);
        request.piece = self.get("piece")?;
        request.wrap = self.get("wrap")?;

        request.open = self.flag("open")?;
        request.covers = self.flag("covers")?;
        request.cycle_length = self.get("cycle_length")?;
        request.path_length = self.get("path_length")?;
        request.directed = self.flag("directed")?;
        request.distinct = self.flag("distinct")?;
        request.symmetry = self.get("symmetry")?;
        request.start = labels.end(self.take("start"))?;
        request.end = labels.end(self.take("end"))?;
        request.with = labels.moves(self.take("with_"))?;
        request.without = labels.moves(self.take("without"))?;
        request.prefix = labels.path(self.take("prefix"))?;
        request.by = self.get("by")?;
        request.least = self.flag("least")?;
        request.most = self.flag("most")?;

        request.oeis = self.get("oeis")?;
        request.catalogue = self.take("catalogue").map(|it| self.source(&it)).transpose()?;
        request.terms = self.get("terms")?.map(|terms: NonZeroUsize| terms.get() as u64);
        request.max_digits = self.get("max_digits")?;
        request.author = self.get("author")?;
        request.known = self.get("known")?;
        request.offset = self.get("offset")?;
        request.column = self.get("column")?;
        request.weights = self.weights(&request, &labels)?;
        Ok((request, labels))
    }

    /// Reads the keywords of a function that has none of its own, and resolves its request.
    pub fn prepare<T: Send + 'static>(
        &mut self,
        resolve: fn(&Request, OnNote) -> tourcount::Result<T>,
    ) -> Outcome<(T, Labels, Options)> {
        let (request, labels) = self.request()?;
        let options = self.options()?;
        Ok((self.resolve(move |on_note| resolve(&request, on_note))?, labels, options))
    }

    /// A file, or its text.
    pub fn source(&mut self, it: &Argument) -> Outcome<Source> {
        let source = it.read()?;
        self.reads_much |= !matches!(&source, Source::Text(text) if text.len() < SHORT_TEXT_BYTES);
        Ok(source)
    }

    /// Fills in the board, the graph or the lattice. The library refuses more than one.
    fn fill_subject(&mut self, request: &mut Request) -> Outcome<Labels> {
        let py = self.py;
        let digraph = self.get("digraph")?;
        request.digraph = digraph == Some(true);
        let mut labels = python!(py, _labels.Labels).call0()?;
        let mut graph = self.take("graph");
        let mut rows = self.take("rows");
        if let Some(subject) = self.take("subject") {
            if graph.is_some() || rows.is_some() {
                return Err(invalid("give one board or graph, and not two"));
            } else if request.to.or(request.from).or(request.step).is_some() {
                rows = Some(subject);
            } else {
                request.board = python!(py, _values.board).call1((&subject.value,))?.extract()?;
                graph = request.board.is_none().then_some(subject);
            }
        }
        if let Some(rows) = rows {
            request.board =
                python!(py, _values.widths).call1((rows.value, rows.name))?.extract()?;
        }
        if let Some(shape) = self.take("shape") {
            let picture = python!(py, _values.shape).call1((&shape.value,))?;
            request.shape = Some(self.source(&shape.part(picture))?);
        }
        if let Some(graph) = graph {
            let (source, own) = self.graph(&graph, digraph)?;
            request.graph = Some(source);
            labels = own;
        }
        if let Some(factor) = self.take("product") {
            let (source, column) = self.graph(&factor, digraph)?;
            request.product = Some(source);
            labels = python!(py, _labels.ColumnLabels).call1((column,))?;
        }
        if let Some(strip) = self.take("strip") {
            let (source, column) = self.strip(&strip)?;
            request.strip = Some(source);
            labels = python!(py, _labels.ColumnLabels).call1((column,))?;
        }
        Ok(Labels(labels.unbind()))
    }

    /// A graph, and its labels.
    fn graph(
        &mut self,
        it: &Argument<'py>,
        digraph: Option<bool>,
    ) -> Outcome<(GraphSource, Object<'py>)> {
        let py = self.py;
        if let Ok(graph) = it.value.cast::<Graph>() {
            let labels = python!(py, _labels.FileLabels).call0()?;
            return Ok((GraphSource::Built(graph.get().0.clone()), labels));
        } else if it.is_file() {
            return Ok((self.graph_file(it)?, python!(py, _labels.FileLabels).call0()?));
        }
        let (labels, names, edges, is_digraph): (Object, Option<Vec<String>>, Vec<_>, bool) =
            python!(py, _labels.graph).call1((&it.value, digraph))?.extract()?;
        let build = if is_digraph { tourcount::Graph::from_arcs } else { tourcount::Graph::new };
        let mut graph = build(labels.getattr("own")?.len()?, edges)?;
        if let Some(names) = names {
            graph = graph.with_names(names)?;
        }
        Ok((GraphSource::Built(graph), labels))
    }

    /// A file of graphs, or the graph that a name such as "petersen" stands for.
    fn graph_file(&mut self, it: &Argument) -> Outcome<GraphSource> {
        let name: PathBuf = match self.source(it) {
            Err(failure) if failure.0.is_instance_of::<PyFileNotFoundError>(self.py) => {
                it.read()?
            }
            source => return source.map(GraphSource::Read),
        };
        match self.py.detach(|| format::graph::open(name, None)) {
            Err(Error::Invalid(why)) => Err(MissingFileError::new_err(in_keywords(why)).into()),
            named => Ok(GraphSource::Built(named?.single()?)),
        }
    }

    /// A strip, and the labels of one column.
    fn strip(&mut self, it: &Argument<'py>) -> Outcome<(StripSource, Object<'py>)> {
        if it.is_file() {
            let labels = python!(self.py, _labels.FileLabels).call0()?;
            return Ok((StripSource::Read(self.source(it)?), labels));
        }
        let (labels, edges): (Object, _) =
            python!(self.py, _labels.strip).call1((&it.value,))?.extract()?;
        Ok((StripSource::Listed(labels.getattr("texts")?.extract()?, edges), labels))
    }

    fn weights(&mut self, request: &Request, labels: &Labels) -> Outcome<Option<WeightSource>> {
        let py = self.py;
        let given = self.take("weights");
        let listed = match &given {
            Some(it) if python!(py, _weights.is_function).call1((&it.value,))?.is_truthy()? => {
                return self.computed_weights(request.clone(), labels, it).map(Some);
            }
            Some(it) => python!(py, _weights.listed).call1((&it.value, &labels.0))?,
            None if matches!(request.by, Some(Statistic::Weight(_))) => {
                python!(py, _weights.carried).call1((&labels.0,))?
            }
            None => return Ok(None),
        };
        let Some(listed) = listed.extract::<Option<Vec<(Object, Object, i64)>>>()? else {
            return given.map(|file| self.source(&file).map(WeightSource::Read)).transpose();
        };
        let named = |(from, to, weight)| Ok((Labels::read(&from)?, Labels::read(&to)?, weight));
        Ok(Some(WeightSource::Listed(listed.into_iter().map(named).collect::<Outcome<_>>()?)))
    }

    fn computed_weights(
        &mut self,
        request: Request,
        labels: &Labels,
        function: &Argument,
    ) -> Outcome<WeightSource> {
        // The notes are told when the request itself is resolved.
        let ((subject, moves), _) = self.read_files(move |on_note| request.moves(on_note))?;
        let vertices = Vertices::new(self.py, labels, &subject)?;
        let ends = moves.as_flattened().iter().map(|&place| vertices.name(self.py, place));
        let ends = ends.collect::<Outcome<Vec<_>>>()?;
        let arguments = (&function.value, ends, subject.is_digraph());
        let weights: Vec<i64> = python!(self.py, _weights.computed).call1(arguments)?.extract()?;
        let mut listed = Vec::new();
        for ([from, to], weight) in moves.into_iter().zip(weights) {
            listed.push((PlaceName::Found(from), PlaceName::Found(to), weight));
        }
        Ok(WeightSource::Listed(listed))
    }
}
