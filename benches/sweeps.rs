//! Whole counts through the public interface: the methods side by side, and the cost of a column.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use tourcount::{Board, Method, Modulus, Options, Question, count};

fn methods(criterion: &mut Criterion) {
    for (rows, cols, methods) in [
        (4, 5, &[Method::Dense, Method::Sparse, Method::Bitmask, Method::Backtrack][..]),
        (5, 10, &[Method::Dense, Method::Sparse]),
    ] {
        let mut group = criterion.benchmark_group(format!("open {rows}x{cols}"));
        let board = Board::new(rows, cols).expect("it has cells");
        for &method in methods {
            let options = Options::default().method(method);
            group.sample_size(10).bench_function(method.to_string(), |bencher| {
                bencher
                    .iter(|| count(board.clone(), &Question::open(), &options).expect("it fits"));
            });
        }
    }
}

/// In one word, a column should cost the same however long the board is.
fn columns(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("closed 6xn modulo 2^64, per column");
    let options = Options::default()
        .method(Method::Dense)
        .modulus(Modulus::new(1 << 64).expect("it is in range"));
    for cols in [30, 300] {
        let board = Board::new(6, cols).expect("it has cells");
        group.sample_size(10).throughput(Throughput::Elements(cols as u64));
        group.bench_function(format!("n = {cols}"), |bencher| {
            bencher.iter(|| count(board.clone(), &Question::closed(), &options).expect("it fits"));
        });
    }
}

criterion_group!(benches, methods, columns);
criterion_main!(benches);
