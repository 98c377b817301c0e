//! From the degrees at each boundary to the tours through each edge.

use crate::arith::modular::Modular;
use crate::method::dense::halves::back::setup::CutProblem;
use crate::method::dense::halves::weigh::DegreeSums;
use crate::method::dense::schedule::potential::solve_each;
use crate::method::dense::schedule::stages::Schedule;
use crate::{Error, Result};
use hashbrown::HashMap;

/// The residue of the tours through each of the problem's edges, from the sums at each boundary of
/// each half.
pub(super) fn through(
    problem: &CutProblem,
    sums: &[Vec<DegreeSums>],
    field: Modular,
) -> Result<Vec<u64>> {
    let tours = |sums: &DegreeSums| sums.tours % field.modulus();
    if sums.iter().flatten().any(|other| tours(other) != tours(&sums[0][0])) {
        let why = "the number of tours changed on the way back, so a bit has flipped";
        return Err(Error::CheckFailed(format!("{why}; test the machine and try again")));
    }
    let mut through = vec![0; problem.problem.edges.len()];
    for (half, sums) in sums.iter().enumerate() {
        let schedule = problem.schedule(half);
        for stage in 0..schedule.stages.len() {
            let rises = rises(schedule, stage, sums, field);
            for (edge, tours) in of_stage(schedule, stage, &rises, field) {
                // A half that serves as both decides the image of the edge too.
                for symmetry in [None].into_iter().chain(problem.cut.swap.as_ref().map(Some)) {
                    let place = problem.edge(half, edge, symmetry);
                    through[place] = field.add(through[place], tours);
                }
            }
        }
    }
    // The shared edges have multiplied every sum by 2^shift.
    let undo = field.multiplier(field.power(2, -i64::from(problem.cut.shift)));
    Ok(through.into_iter().map(undo).collect())
}

/// What a stage adds to the degree of each vertex, over all the tours.
fn rises(
    schedule: &Schedule,
    stage: usize,
    sums: &[DegreeSums],
    field: Modular,
) -> HashMap<usize, u64> {
    let residue = |sum: u128| (sum % field.modulus()) as u64;
    let degrees = |at: usize| schedule.frontier(at).into_iter().zip(sums[at].degrees.map(residue));
    let mut rises = HashMap::from_iter(degrees(stage + 1));
    for &cell in &schedule.order[schedule.stages[stage].cells.clone()] {
        rises.insert(cell as usize, residue(2 * sums[stage].tours));
    }
    for (vertex, before) in degrees(stage) {
        rises.insert(vertex, field.sub(rises[&vertex], before));
    }
    rises
}

/// Each edge that a stage decides, with the tours through it.
fn of_stage(
    schedule: &Schedule,
    stage: usize,
    rises: &HashMap<usize, u64>,
    field: Modular,
) -> Vec<(usize, u64)> {
    let adjacency = &schedule.adjacency;
    let places = schedule.edges(stage).concat();
    let edges = Vec::from_iter(places.iter().map(|&place| adjacency.problem.edges[place]));
    let image = |vertex| if schedule.mirrored { adjacency.image(vertex) } else { vertex };
    let potentials = solve_each(&edges, image).expect("the stage was listed with them");
    let half = field.multiplier(field.inverse(2));
    let mut through = Vec::new();
    for ((place, edge), potential) in places.into_iter().zip(edges).zip(potentials) {
        // The rise of Σ ψ·degree is twice the tours through the edge and its image, which are equal.
        let mut rise = 0;
        for (vertex, value) in potential {
            let term = field.mul(rises[&vertex], value.unsigned_abs().into());
            rise = if value < 0 { field.sub(rise, term) } else { field.add(rise, term) };
        }
        let is_own_image =
            [edge.u, edge.v].iter().all(|&end| [edge.u, edge.v].contains(&image(end)));
        through.push((place, if is_own_image { half(rise) } else { half(half(rise)) }));
    }
    through
}
