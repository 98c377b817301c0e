//! The order of the edges.

use crate::count::problem::Problem;

/// The highest cell on an edge. The edge belongs to the readouts that hold this cell.
pub(super) fn last_cell(problem: &Problem, edge: usize) -> usize {
    let edge = problem.edges[edge];
    if edge.v == problem.cells { edge.u } else { edge.v }
}

pub(super) fn natural(problem: &Problem) -> (Vec<usize>, usize) {
    let mut order: Vec<usize> = (0..problem.edges.len()).collect();
    order.sort_by_key(|&edge| last_cell(problem, edge));
    let mut left = vec![(false, 0); problem.vertices()];
    for edge in &problem.edges {
        left[edge.u].1 += 1;
        left[edge.v].1 += 1;
    }
    let (mut now, mut most) = (0, 0);
    for &edge in &order {
        let ends = [problem.edges[edge].u, problem.edges[edge].v];
        for end in ends {
            now += usize::from(!std::mem::replace(&mut left[end].0, true));
        }
        most = most.max(now);
        for end in ends {
            left[end].1 -= 1;
            now -= usize::from(left[end].1 == 0);
        }
    }
    (order, most)
}
