//! The native half of the Python package. Each function there gathers its arguments in one
//! dictionary, and its namesake here reads them and makes one call to the library.

mod call;
#[path = "../../src/cli/mod.rs"]
mod cli;
mod counting;
mod failure;
mod gathered;
mod graphs;
mod held;
mod job;
mod labels;
mod options;
mod output;
mod package;
mod request;
mod sequences;
mod tours;
mod value;

use call::Call;
use failure::Outcome;
use package::Object;
use pyo3::prelude::*;
use pyo3::types::PyDict;

fn command(name: &str) -> Option<for<'py> fn(&mut Call<'py>) -> Outcome<Object<'py>>> {
    Some(match name {
        "count" => counting::count,
        "table" => counting::table,
        "plot" => counting::plot,
        "estimate" => counting::estimate,
        "approximate" => counting::approximate,
        "share" => counting::share,
        "combine" => counting::combine,
        "heat" => counting::heat,
        "recurrence" => sequences::recurrence,
        "term" => sequences::term,
        "growth" => sequences::growth,
        "oeis" => sequences::oeis,
        "catalogue" => sequences::catalogue,
        "check" => sequences::check,
        "verify" => sequences::verify,
        "find" => tours::find,
        "tours" => tours::tours,
        "sample" => tours::sample,
        "draw" => tours::draw,
        "inspect" => tours::inspect,
        "uncrossed" => tours::uncrossed,
        "icosian" => tours::icosian,
        "icosian_census" => tours::icosian_census,
        "info" => graphs::info,
        "export" => graphs::export,
        "graphs" => graphs::graphs,
        "write" => held::write,
        _ => return None,
    })
}

/// Runs the function of this name on its arguments.
#[pyfunction]
#[pyo3(name = "call", signature = (name, keywords, /, **more))]
fn dispatch<'py>(
    name: &str,
    keywords: Bound<'py, PyDict>,
    more: Option<&Bound<'py, PyDict>>,
) -> Outcome<Object<'py>> {
    let run = command(name).ok_or_else(|| failure::invalid(format!("there is no {name}()")))?;
    failure::guard(|| run(&mut Call::new(name, keywords, more)?))?
}

/// Runs the program on these arguments, the first being its name, and gives its exit status.
#[pyfunction]
fn main(py: Python, arguments: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| cli::main(&arguments))
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    failure::silence_panics();
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<held::Held>()?;
    module.add_class::<graphs::Graph>()?;
    module.add_function(wrap_pyfunction!(dispatch, module)?)?;
    module.add_function(wrap_pyfunction!(failure::spell_as_keywords, module)?)?;
    module.add_function(wrap_pyfunction!(main, module)?)
}
