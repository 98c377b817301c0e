//! What share of the open tours of a 5 x n board begin in the top left corner?
//!
//! Run it with `cargo run --release --example corner_tours`.

use tourcount::{BigUint, Cell, Family, Options, Question, Result, table};

fn main() -> Result<()> {
    let all = terms(&Question::open().directed())?;
    let from_corner = terms(&Question::open().start(Cell::new(0, 0)))?;
    for ((n, all), (_, from_corner)) in all.into_iter().zip(from_corner) {
        let percent = &from_corner * 100u8 / &all;
        println!("5 x {n}: {from_corner} of {all} directed tours, or {percent}%");
    }
    Ok(())
}

/// The counts for n = 4 to 12, from one sweep.
fn terms(question: &Question) -> Result<Vec<(usize, BigUint)>> {
    let mut terms = Vec::new();
    table(&Family::strip(5), 4..=12, question, &Options::default().memory(1 << 30), |n, count| {
        terms.push((n, count));
        Ok(())
    })?;
    Ok(terms)
}
