use super::*;
use crate::method::{Mode, only_answer, sparse};
use crate::problem::{Edge, Structure};
use num_traits::ToPrimitive;
use rand::Rng;

/// A random bipartite graph with some forced edges, whose colours allow a tour.
fn random_problem(random: &mut ChaCha8Rng) -> Problem {
    let apex = random.random_bool(0.6);
    let cells = if apex { random.random_range(7..13) } else { 2 * random.random_range(4..7) };
    let pairs = (0..cells).flat_map(|u| (u + 1..cells).step_by(2).map(move |v| (u, v)));
    let to_apex = (0..cells).filter(|_| apex).map(|u| (u, cells));
    let mut edges = Vec::new();
    for (u, v) in pairs.chain(to_apex) {
        if random.random_bool(0.7) {
            edges.push(Edge { forced: random.random_bool(0.08), ..Edge::new(u, v) });
        }
    }
    Problem { apex, ..Problem::on(cells, edges) }
}

fn exactly(problem: &Problem, structure: Structure, context: &Context) -> f64 {
    let problem = Problem { structure, ..problem.clone() };
    let setup = sparse::prepare(&problem, Mode::default(), context).unwrap();
    only_answer(|each| setup.run(context, each)).unwrap().0.to_f64().unwrap()
}

#[test]
fn the_share_is_that_of_exact_counts_within_an_honest_error() {
    let context = &Context::default();
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut deviations = Vec::new();
    for seed in 0..70 {
        let problem = random_problem(&mut random);
        let tours = exactly(&problem, Structure::Tour, context);
        let found = Worm::on(&problem).and_then(|worm| worm.share(0.01, seed, context).unwrap());
        assert_eq!(found.is_some(), tours > 0.0, "{problem:?}");
        let Some(share) = found else { continue };
        let exact = tours / exactly(&problem, Structure::Covers, context);
        let deviation = (share.value() / exact - 1.0) / share.relative_error;
        assert!(deviation.abs() < 4.0, "{share:?}, not {exact}, on {problem:?}");
        deviations.extend((exact < 1.0).then_some(deviation));
    }
    let variance = deviations.iter().map(|it| it * it).sum::<f64>() / deviations.len() as f64;
    assert!(deviations.len() > 30 && (0.5..1.7).contains(&variance), "{deviations:?}");
}

#[test]
fn it_is_the_same_on_any_number_of_threads_and_only_for_bipartite_graphs() {
    let complete = |step| {
        let pairs = (0..8).flat_map(|u| (u + 1..8).step_by(step).map(move |v| Edge::new(u, v)));
        Worm::on(&Problem::on(8, pairs.collect()))
    };
    assert!(complete(1).is_none());
    let worm = complete(2).unwrap();
    let share =
        |seed, threads| worm.share(0.01, seed, &Context::default().with_threads(threads)).unwrap();
    assert!(share(0, 1) == share(0, 3) && share(0, 1) != share(1, 1));
}
