//! The cells of a board that its symmetries make alike.
//!
//! A problem does not say what its symmetries are. So the turns, mirrors and shifts of its columns
//! are tried, and only those that are seen to map the edges onto themselves are believed.

use crate::problem::{Incidence, Problem};

/// For the first cell of each class, the size of the class, and 0 for the others. The symmetries
/// leave the apex and the `fixed` cell in place.
pub(super) fn class_sizes(
    problem: &Problem,
    incidence: &Incidence,
    fixed: Option<usize>,
) -> Vec<u32> {
    let cells = problem.cells;
    // Each cell names an earlier one of its class, or itself if it is the first.
    let mut earlier = Vec::from_iter(0..problem.vertices());
    let first = |earlier: &[usize], mut cell: usize| {
        while earlier[cell] != cell {
            cell = earlier[cell];
        }
        cell
    };
    for map in candidates(problem) {
        let image = |vertex| if vertex < cells { map(vertex) } else { vertex };
        let is_new = (0..cells).any(|cell| earlier[cell] != earlier[image(cell)]);
        let is_fixed = fixed.is_none_or(|cell| image(cell) == cell);
        if !(is_new && is_fixed && keeps_the_edges(problem, incidence, &image)) {
            continue;
        }
        for cell in 0..cells {
            let [a, b] = [cell, image(cell)].map(|cell| first(&earlier, cell));
            earlier[a.max(b)] = a.min(b);
        }
        for cell in 0..cells {
            earlier[cell] = earlier[earlier[cell]];
        }
    }
    let mut sizes = vec![0; earlier.len()];
    for first in earlier {
        sizes[first] += 1;
    }
    sizes
}

/// Permutations of the cells, if their columns make a rectangle.
fn candidates(problem: &Problem) -> Vec<Box<dyn Fn(usize) -> usize>> {
    let cols = problem.columns.len();
    let rows = problem.columns.first().copied().unwrap_or(0);
    let mut maps: Vec<Box<dyn Fn(usize) -> usize>> = Vec::new();
    if rows == 0 || rows * cols != problem.cells {
        return maps;
    }
    // Each of three bits asks for a mirror, and the third is in the diagonal of a square.
    for mirrors in 1..if rows == cols { 8 } else { 4 } {
        maps.push(Box::new(move |cell| {
            let row = if mirrors & 1 == 0 { cell % rows } else { rows - 1 - cell % rows };
            let col = if mirrors & 2 == 0 { cell / rows } else { cols - 1 - cell / rows };
            if mirrors & 4 == 0 { col * rows + row } else { row * rows + col }
        }));
    }
    maps.push(Box::new(move |cell| cell / rows * rows + (cell + 1) % rows));
    maps.push(Box::new(move |cell| (cell + rows) % (rows * cols)));
    maps
}

fn keeps_the_edges(
    problem: &Problem,
    incidence: &Incidence,
    image: &dyn Fn(usize) -> usize,
) -> bool {
    let edges = |cell: usize, place: &dyn Fn(usize) -> usize| {
        let marked =
            |&(to, edge): &(u32, u32)| (place(to as usize), problem.edges[edge as usize].forced);
        let mut edges = Vec::from_iter(incidence.get(cell).iter().map(marked));
        edges.sort_unstable();
        edges
    };
    (0..problem.cells).all(|cell| edges(cell, image) == edges(image(cell), &|vertex| vertex))
}
