//! The sparse sweep, the bitmask method and backtracking, against each other, a plain listing and
//! published counts.

use super::Sparse;
use super::arbitrary::{self, counts, exact, on_board, plain};
use super::drive::Driver;
use super::index::BATCH;
use super::key::{Key, Wide};
use super::layer::{Layer, to_number};
use super::order::EdgeOrder;
use super::rules::Rules;
use super::sample::{self, Picks};
use super::schedule::{Condition, EdgeStep, MAX_SLOTS};
use super::setup::{KeySize, SparseSetup};
use super::step::{Environment, Stepper};
use crate::base::Context;
use crate::method::{Mode, Prepare, backtrack, bitmask};
use crate::problem::{Edge, Lengths, Problem, Structure};
use crate::{Board, Cancel, Error, Modulus, Options, Piece, Report, Result, Wrap};
use num_bigint::BigUint;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

const METHODS: [(&str, Prepare); 3] =
    [("sparse", super::prepare), ("bitmask", bitmask::prepare), ("backtrack", backtrack::prepare)];

fn board(piece: &str, rows: usize, cols: usize) -> Board {
    Board::new(rows, cols).unwrap().with_piece(piece.parse::<Piece>().unwrap())
}

fn tours(piece: &str, rows: usize, cols: usize) -> Problem {
    on_board(&board(piece, rows, cols), Structure::Tour)
}

fn each_column(problem: Problem) -> Problem {
    Problem { readouts: problem.columns.clone(), ..problem }
}

fn complete(vertices: usize, structure: Structure) -> Problem {
    plain(vertices, (0..vertices).flat_map(|v| (0..v).map(move |u| (u, v))), structure)
}

fn shuffled(problem: &Problem, random: &mut ChaCha8Rng) -> Problem {
    let mut names: Vec<_> = (0..problem.cells).collect();
    names.shuffle(random);
    let edges = problem.edges.iter().map(|edge| (names[edge.u], names[edge.v]));
    plain(problem.cells, edges, problem.structure)
}

fn within(run: Prepare, problem: &Problem, options: &Options) -> Result<Vec<BigUint>> {
    counts(run, problem, &Mode::default(), &options.context)
}

/// The sparse sweep's report.
fn report(problem: &Problem, options: &Options) -> Result<Report> {
    let setup = super::prepare(problem, Mode::default(), &options.context)?;
    setup.run(&options.context, &mut |_, _| Ok(ControlFlow::Continue(())))
}

fn estimate(problem: &Problem) -> crate::Estimate {
    super::prepare(problem, Mode::default(), &Context::default()).unwrap().estimate()
}

fn count(run: Prepare, problem: &Problem) -> String {
    exact(run, problem).pop().unwrap().to_string()
}

/// Seeded problems of every structure.
fn problems(seed: u64, rounds: usize, most: usize) -> impl Iterator<Item = (Problem, ChaCha8Rng)> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    (0..rounds).flat_map(move |_| {
        arbitrary::structures(&mut random).map(|structure| {
            (arbitrary::problem(&mut random, most, structure), ChaCha8Rng::from_rng(&mut random))
        })
    })
}

#[test]
fn the_methods_agree_with_a_listing_of_edge_sets() {
    let mut positive = [0; 6];
    for (case, (problem, mut random)) in problems(3, 400, 8).chain(problems(4, 12, 12)).enumerate()
    {
        let mut mode = Mode { other_order: random.random(), ..Mode::default() };
        if random.random_bool(0.2) {
            mode.modulus = Modulus::new(random.random_range(2..9)).ok();
        }
        let expected = arbitrary::enumerate(&problem);
        positive[case % 6] += usize::from(expected.iter().any(|count| count.bits() > 0));
        let expected: Vec<_> = expected.into_iter().map(|count| mode.reduce(count)).collect();
        for (name, run) in METHODS {
            let found = counts(run, &problem, &mode, &Context::default());
            assert_eq!(found.unwrap(), expected, "{name} {problem:?}");
        }
    }
    assert!(positive.iter().all(|&cases| cases > 50), "too many zeros: {positive:?}");
}

#[test]
fn the_methods_agree_on_larger_graphs() {
    for (problem, _) in problems(5, 60, 15) {
        let [sparse, bitmask, backtrack] = METHODS.map(|(_, run)| exact(run, &problem));
        assert_eq!((&sparse, &sparse), (&bitmask, &backtrack), "{problem:?}");
    }
}

/// Small problems would get a short key, no filter and an orderly setup.
#[test]
fn any_order_key_and_filter_give_the_same_counts() {
    for (problem, mut random) in problems(6, 150, 12) {
        let mut edges: Vec<_> = (0..problem.edges.len()).collect();
        edges.shuffle(&mut random);
        let readout = |cell| problem.readouts.partition_point(|&end| end <= cell);
        edges.sort_by_key(|&edge| readout(problem.last_cell(edge)));
        let mut setup =
            SparseSetup::along(&problem, Condition::of(&problem), &EdgeOrder::of(&problem, edges));
        setup.key = [setup.key, KeySize::Long, KeySize::Wide][random.random_range(0..3)];
        if matches!(problem.structure, Structure::Tour | Structure::OddTour) {
            setup.forecast.filter_from = setup.schedule.last_stretch();
        }
        let (mode, estimate, is_doubtful) = Default::default();
        let answer = Box::new(super::count);
        let sparse = Sparse {
            problem: &problem,
            mode,
            most_limbs: 1.0,
            estimate,
            is_doubtful,
            setup: Some(setup),
            answer,
        };
        let found = arbitrary::readouts(&sparse, &Context::default()).unwrap();
        assert_eq!(found, exact(backtrack::prepare, &problem), "{problem:?}");
    }
}

/// Takes every step both in batches and one state at a time. Gives the most states that it met.
fn steps_as_the_rules_say<K: Key>(rules: Rules, steps: &[EdgeStep]) -> usize {
    let context = &Context::default();
    let budget = &super::drive::budget(context);
    let mut stepper =
        Stepper::new(Environment { rules, charges: None, modulus: None, context, budget });
    let mut layer = Layer::<K>::new(budget);
    layer.push(rules.start(), &[u64::MAX]).unwrap();
    let mut most = 0;
    for step in steps {
        let mut plain = BTreeMap::<K, BigUint>::new();
        for (key, count) in layer.iter() {
            rules
                .advance(step, key, &mut |_, to| *plain.entry(to).or_default() += to_number(count));
        }
        let from = [std::mem::replace(&mut layer, Layer::new(budget))];
        stepper.step(step, None, &from, &mut layer).unwrap();
        assert_eq!(layer.len(), plain.len());
        assert!(layer.iter().all(|(key, count)| plain.get(&key) == Some(&to_number(count))));
        most = most.max(layer.len());
    }
    most
}

#[test]
fn a_batch_does_what_the_rules_say() {
    let kings = [Structure::Tour, Structure::Covers, Structure::Cycle(None)]
        .map(|structure| on_board(&board("king", 7, 7), structure));
    let mut most = 0;
    for problem in problems(10, 60, 12).map(|(problem, _)| problem).chain(kings) {
        let setup = SparseSetup::new(&problem, false, &Context::default()).unwrap();
        let steps = &setup.schedule.steps;
        for rules in [setup.forecast.rules(), setup.forecast.rules().lingering()] {
            most = most.max(match setup.key {
                KeySize::Short => steps_as_the_rules_say::<u64>(rules, steps),
                _ => steps_as_the_rules_say::<Wide>(rules, steps),
            });
            if setup.key < KeySize::Wide {
                steps_as_the_rules_say::<u128>(rules, steps);
            }
        }
    }
    assert!(most > 4 * BATCH, "{most}");
}

/// From Knuth, pre-fascicle 8A, and the OEIS entries A001230, A140519, A003763, A222199, A066037,
/// A234623 and A289181.
#[test]
fn published_counts() {
    let cube =
        (0..32).flat_map(|u| (0..5).map(move |bit| (u, u | 1 << bit))).filter(|(u, v)| u < v);
    let knights = |side, structure| on_board(&board("knight", side, side), structure);
    let torus = on_board(&board("wazir", 6, 6).with_wrap(Wrap::Both), Structure::Tour);
    let cases: [(Prepare, Problem, &str); 10] = [
        (super::prepare, tours("knight", 6, 6), "9862"),
        (backtrack::prepare, tours("knight", 6, 6), "9862"),
        (super::prepare, tours("king", 8, 8), "961742089476282321684"),
        (bitmask::prepare, tours("king", 4, 4), "2830"),
        (super::prepare, tours("wazir", 12, 12), "1076226888605605706"),
        (super::prepare, torus, "3273360"),
        (super::prepare, plain(32, cube, Structure::Tour), "906545760"),
        (super::prepare, knights(6, Structure::Cycle(None)), "959427728"),
        (super::prepare, knights(8, Structure::DirectedCovers), "8121130233753702400"),
        (backtrack::prepare, knights(47, Structure::Cycle(Some(Lengths::exactly(6)))), "253668"),
    ];
    for (run, problem, published) in cases {
        assert_eq!(count(run, &problem), published);
    }
}

#[test]
fn long_cycles_are_counted_by_length() {
    let of_length = |length: Option<_>| {
        on_board(&board("knight", 4, 6), Structure::Cycle(length.map(Lengths::exactly)))
    };
    for length in [Some(15), Some(16), Some(18), Some(usize::MAX), None] {
        let problem = of_length(length);
        assert_eq!(count(super::prepare, &problem), count(backtrack::prepare, &problem));
    }
}

/// A ring with `copies` edges between neighbours has `copies^vertices` tours.
fn thick_ring(vertices: usize, copies: usize) -> Problem {
    let ring = (0..vertices).map(|v| (v, (v + 1) % vertices));
    plain(vertices, ring.flat_map(|edge| vec![edge; copies]), Structure::Tour)
}

#[test]
fn counts_cross_every_word_boundary() {
    for vertices in [63, 64, 65, 127, 128, 129, 192, 500] {
        let exact = BigUint::from(1u8) << vertices;
        assert_eq!(count(super::prepare, &thick_ring(vertices, 2)), exact.to_string());
    }
    for modulus in [1 << 64, (1 << 64) - 59, (1 << 63) + 1, 2] {
        let mode = Mode { modulus: Modulus::new(modulus).ok(), ..Mode::default() };
        let residue = BigUint::from(3u8).pow(200) % modulus;
        let found = counts(super::prepare, &thick_ring(200, 3), &mode, &Context::default());
        assert_eq!(found.unwrap(), [residue]);
    }
    for copies in [15, 39, 41, 500] {
        let exact = BigUint::from(copies).pow(12u32);
        assert_eq!(count(bitmask::prepare, &thick_ring(12, copies)), exact.to_string());
    }
    let beyond = within(bitmask::prepare, &thick_ring(12, 2000), &Options::default());
    assert!(matches!(beyond, Err(Error::Limit(_))));
}

#[test]
fn threads_change_nothing() {
    let strip = each_column(tours("knight", 6, 7));
    let cases: [(Prepare, _, _); 2] = [
        (super::prepare, strip, 1_067_638u64),
        (bitmask::prepare, complete(18, Structure::Tour), (3..=17).product()),
    ];
    for (run, problem, last) in cases {
        let [one, three] = [1, 3].map(|n| within(run, &problem, &Options::default().threads(n)));
        assert_eq!(one.as_ref().unwrap().last(), Some(&last.into()));
        assert_eq!(one.unwrap(), three.unwrap());
    }
}

#[test]
fn the_other_order_is_another() {
    let single = tours("knight", 5, 8);
    for problem in [each_column(single.clone()), single] {
        let context = Context::default();
        let edges = |other_order| SparseSetup::new(&problem, other_order, &context).unwrap().edges;
        assert_ne!(edges(true), edges(false));
        let mode = Mode { other_order: true, ..Mode::default() };
        let mut found = counts(super::prepare, &problem, &mode, &context).unwrap();
        assert_eq!(found.pop(), Some(44202u32.into()));
    }
}

#[test]
fn shuffled_labels_cost_little_more() {
    let mut random = ChaCha8Rng::seed_from_u64(7);
    for problem in [tours("knight", 6, 12), tours("wazir", 12, 20), tours("knight", 4, 300)] {
        let cost = |problem: &Problem| {
            let order = EdgeOrder::search(problem, Condition::of(problem), MAX_SLOTS, 0).unwrap();
            order.levels.iter().sum::<f64>()
        };
        for _ in 0..3 {
            let ratio = cost(&shuffled(&problem, &mut random)) / cost(&problem);
            assert!(ratio < 2.0, "{ratio} times the cost on {} cells", problem.cells);
        }
    }
}

#[test]
fn the_forecast_is_near_the_truth() {
    for problem in [tours("knight", 6, 8), tours("wazir", 12, 12), tours("king", 8, 8)] {
        let forecast = estimate(&problem).states;
        let truth = report(&problem, &Options::default()).unwrap().states;
        assert!((0.4..2.5).contains(&(forecast / truth as f64)), "{forecast} for {truth}");
    }
}

#[test]
fn a_long_strip_is_estimated_from_its_beginning() {
    let problem = tours("knight", 3, 4000);
    let context = Context::default();
    let whole =
        SparseSetup::new(&problem, false, &context).unwrap().estimate(f64::INFINITY, &context, 1.0);
    let ratio = estimate(&problem).memory_bytes as f64 / whole.memory_bytes as f64;
    assert!(super::beginning(&problem).is_some() && (0.8..1.25).contains(&ratio), "{ratio}");
    let ring = board("knight", 3, 4000).with_wrap(Wrap::Cols);
    assert!(super::beginning(&on_board(&ring, Structure::Tour)).is_none());
}

#[test]
fn what_cannot_fit_is_known_untried() {
    let options = Options::default().memory(1 << 34);
    for problem in
        [tours("knight", 12, 12), tours("knight", 200, 200), complete(60, Structure::Tour)]
    {
        for (name, run) in METHODS {
            match run(&problem, Mode::default(), &options.context) {
                Ok(setup) => assert!(!setup.estimate().fits, "{name}"),
                Err(refusal) => assert!(matches!(refusal, Error::Limit(_)), "{name}"),
            }
        }
    }
}

#[test]
fn a_sweep_that_outgrows_its_memory_says_how_far_it_got() {
    let problem = tours("king", 8, 8);
    let run = |bytes| report(&problem, &Options::default().threads(1).memory(bytes));
    let needed = run(1 << 30).unwrap().memory_bytes;
    assert_eq!(run(needed).unwrap().memory_bytes, needed);
    let message = run(needed / 2).unwrap_err().to_string();
    assert!(message.contains("stopped after") && message.contains("of 210 edges"), "{message}");
    for (name, run) in METHODS {
        let refusal = within(run, &tours("king", 4, 4), &Options::default().memory(1000));
        assert!(matches!(refusal, Err(Error::OutOfMemory { .. })), "{name}");
    }
}

#[test]
fn progress_rises_and_cancelling_stops_it() {
    for (name, run) in METHODS {
        let switch = Cancel::default();
        let seen = Arc::new(Mutex::new(Vec::new()));
        let log = seen.clone();
        let options = Options::default().cancel(switch.clone()).on_progress(move |progress| {
            let mut log = log.lock().unwrap();
            log.push(progress.fraction);
            if log.len() == 3 {
                switch.cancel();
            }
        });
        let stopped = within(run, &tours("king", 4, 6), &options);
        let stopped = stopped.and_then(|_| within(run, &tours("king", 8, 8), &options));
        assert!(matches!(stopped, Err(Error::Cancelled)), "{name}");
        assert!(seen.lock().unwrap().iter().all(|share| (0.0..=1.0).contains(share)), "{name}");
    }
}

#[test]
fn a_break_ends_the_run() {
    let strip = each_column(tours("king", 3, 4));
    let context = Context::default();
    for (name, run) in METHODS {
        let mut seen = Vec::new();
        let mut each = |place, _| {
            seen.push(place);
            Ok(if place == 1 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        run(&strip, Mode::default(), &context).unwrap().run(&context, &mut each).unwrap();
        assert_eq!(seen, [0, 1], "{name}");
    }
}

fn draw(problem: &Problem, threads: usize, samples: usize) -> Vec<Vec<usize>> {
    let context = Context::default().with_threads(threads);
    let draw = crate::method::Draw { samples, random: ChaCha8Rng::seed_from_u64(8) };
    let setup = super::prepare_sample(problem, &draw, Mode::default(), &context).unwrap();
    let tours = setup.answer(&context).map(|(sample, _)| sample.sets);
    let vertices: Vec<_> = (0..problem.vertices()).collect();
    for tour in tours.as_ref().unwrap() {
        let edges: Vec<Edge> = tour.iter().map(|&edge| problem.edges[edge]).collect();
        assert_eq!(arbitrary::weight(problem.structure, &vertices, &edges), 1, "{problem:?}");
        assert!((0..).zip(&problem.edges).all(|(e, edge)| !edge.forced || tour.contains(&e)));
    }
    tours.unwrap()
}

#[test]
fn samples_are_tours_and_exist_when_tours_do() {
    for (problem, _) in problems(9, 150, 10) {
        if matches!(problem.structure, Structure::Tour | Structure::OddTour) {
            let exist = count(backtrack::prepare, &problem) != "0";
            assert_eq!(draw(&problem, 1, 4).len(), if exist { 4 } else { 0 });
        }
    }
}

/// Of the 176 tours of 3 × 12. With 175 degrees of freedom, chi-squared has mean 175 and deviation 19.
fn assert_uniform(tours: Vec<Vec<usize>>) {
    let mean = tours.len() as f64 / 176.0;
    let mut times = BTreeMap::new();
    for tour in tours {
        *times.entry(tour).or_insert(0.0) += 1.0;
    }
    let chi_squared: f64 = times.values().map(|times| (times - mean).powi(2) / mean).sum();
    assert!(times.len() == 176 && (110.0..250.0).contains(&chi_squared), "{chi_squared}");
}

#[test]
fn samples_are_uniform_whatever_the_threads() {
    assert_uniform(draw(&tours("knight", 3, 12), 1, 176 * 50));
    assert_eq!(draw(&tours("king", 8, 8), 1, 20), draw(&tours("king", 8, 8), 3, 20));
}

#[test]
fn samples_are_uniform_however_coarsely_the_counts_are_rounded() {
    let problem = &tours("knight", 3, 12);
    let context = &Context::default();
    let mut setup = SparseSetup::new(problem, false, context).unwrap();
    setup.schedule.stages = setup.schedule.stepwise();
    let budget = &super::drive::budget(context);
    let env = Environment { rules: Rules::TOURS, charges: None, modulus: None, context, budget };
    let driver = &Driver { problem, setup: &setup, env };
    let random = &mut ChaCha8Rng::seed_from_u64(11);
    let walks = sample::walk::<u64>(driver, Picks::Random(20_000, random), Some(3)).unwrap();
    let kept = Vec::from_iter(walks.into_iter().flatten());
    assert!((2000..19_000).contains(&kept.len()), "{}", kept.len());
    assert_uniform(kept);
    let all = sample::draw_rounded::<u64>(driver, 8000, 3, random).unwrap();
    assert_eq!(all.len(), 8000);
    assert_uniform(all);
}

#[test]
fn samples_by_long_counts_are_tours_whatever_the_threads() {
    let ring = thick_ring(2000, 3);
    assert_eq!(draw(&ring, 1, 5).len(), 5);
    let strip = tours("king", 7, 30);
    assert_eq!(draw(&strip, 1, 3), draw(&strip, 3, 3));
}

/// From the OEIS entries A140519, A003763 and A222199, and Knuth's answer 149.
#[test]
#[ignore = "slow: about two minutes, and 1 GB"]
fn slow_published_counts() {
    let torus = on_board(&board("wazir", 8, 8).with_wrap(Wrap::Both), Structure::Tour);
    for (problem, published) in [
        (torus, "171785923808"),
        (tours("king", 10, 10), "179517749570891592016479828267003018"),
        (tours("wazir", 16, 16), "65882516522625836326159786165530572"),
        (tours("giraffe", 10, 10), "1018865516976"),
    ] {
        assert_eq!(count(super::prepare, &problem), published);
    }
}
