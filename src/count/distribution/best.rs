//! The sets that have the least or the greatest value of a statistic, one by one.

use super::scoring::{Scorer, moves_of};
use super::statistic::Statistic;
use crate::base::Context;
use crate::board::{CellMap, Motion};
use crate::count::lower::{self, Lowered, fold};
use crate::method::sparse::Optimiser;
use crate::method::{Best, By, Mode};
use crate::{Board, Error, Extreme, Method, Options, Question, Result, Subject};
use num_bigint::BigUint;
use std::collections::HashMap;

/// Which sets are wanted.
pub(crate) struct Optimal<'a> {
    pub statistic: &'a Statistic,
    pub extreme: Extreme,
    /// The maps of which one must fix a set, if any must.
    pub symmetries: Option<&'a [CellMap]>,
    /// Whether all the best are wanted. Some of them are often found far sooner.
    pub all: bool,
}

/// The best sets of one problem: the whole subject's, or that of a folded board.
struct Stock {
    /// Which of the wanted symmetries folds the board, and the group that it generates.
    symmetry: usize,
    group: Vec<CellMap>,
    lowered: Lowered,
    optimiser: Optimiser,
    score: i64,
    count: BigUint,
}

/// The best sets, numbered from 0. One that has several of the wanted symmetries has a number for each.
pub(crate) struct BestSets {
    /// The problem on the whole subject, whose edges the sets are made of.
    pub whole: Lowered,
    pub value: i64,
    stocks: Vec<Stock>,
}

impl BestSets {
    /// There are none if the question counts none.
    pub fn new(
        subject: &Subject,
        question: &Question,
        Optimal { statistic, extreme, symmetries: wanted, all }: Optimal,
        options: &Options,
    ) -> Result<Option<Self>> {
        if !matches!(options.method, Method::Auto | Method::Sparse) {
            let why =
                format!("`{extreme}` picks single tours by the sparse method alone; drop `method`");
            return Err(Error::Unsupported(why));
        }
        let whole = lower::problem(subject, question)?;
        let mut problems = Vec::new();
        match (subject, wanted) {
            (Subject::Board(board), Some(wanted)) => {
                for (symmetry, map) in wanted.iter().enumerate() {
                    let group = generated(board, map.motion);
                    let folds = fold::fixed_by(board, &group, question)?;
                    problems.extend(folds.into_iter().map(|fold| (symmetry, group.clone(), fold)));
                }
            }
            _ => problems.push((0, Vec::new(), whole.clone())),
        }
        let scorer = Scorer::new(statistic, subject)?;
        let goal = Best { by: By::Score, extreme, offset: statistic.offset(question) };
        let mode = Mode { hides_bounds: problems.len() > 1, ..Mode::default() };
        let mut stocks = Vec::new();
        for (symmetry, group, mut lowered) in problems {
            scorer.score(subject, &mut lowered, &group)?;
            let mut optimiser = Optimiser::new(&lowered.problem, goal, &mode, &options.context)?;
            if let Some((score, count)) = optimiser.solve(all, &options.context)? {
                stocks.push(Stock { symmetry, group, lowered, optimiser, score, count });
            }
        }
        let best =
            stocks.iter().map(|stock| stock.score).min_by_key(|score| extreme.sign() * score);
        stocks.retain(|stock| Some(stock.score) == best);
        Ok(best.map(|score| Self { whole, value: score + goal.offset, stocks }))
    }

    pub fn count(&self) -> BigUint {
        self.stocks.iter().map(|stock| &stock.count).sum()
    }

    /// The sets with these numbers, each with the place of its symmetry among the wanted ones. Those
    /// of one folded board keep their order.
    pub fn sets(
        &self,
        subject: &Subject,
        mut numbers: Vec<BigUint>,
        context: &Context,
    ) -> Result<Vec<(usize, Vec<usize>)>> {
        let mut found = Vec::new();
        for stock in &self.stocks {
            let ranks = Vec::from_iter(numbers.extract_if(.., |number| *number < stock.count));
            for number in &mut numbers {
                *number -= &stock.count;
            }
            if !ranks.is_empty() {
                let mut sets = stock.optimiser.sets(ranks, context)?;
                if !stock.lowered.moves.is_empty() {
                    sets = self.unfolded(subject, stock, sets);
                }
                found.extend(sets.into_iter().map(|set| (stock.symmetry, set)));
            }
        }
        Ok(found)
    }

    /// The tours of the whole board that those of a folded one stand for.
    fn unfolded(&self, subject: &Subject, stock: &Stock, sets: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
        let problem = &self.whole.problem;
        let mut edge_of = HashMap::new();
        let mut ends = Vec::new();
        for (number, edge) in problem.edges.iter().enumerate() {
            match moves_of(subject, &self.whole, number, &[]).pop() {
                Some([a, b]) => edge_of.extend([([a, b], number), ([b, a], number)]),
                None => ends.push((edge.u, number)),
            }
        }
        let unfold = |set: Vec<usize>| {
            let moves = set
                .into_iter()
                .flat_map(|edge| moves_of(subject, &stock.lowered, edge, &stock.group));
            let mut edges = Vec::from_iter(moves.map(|ends| edge_of[&ends]));
            let mut degrees = vec![0; problem.cells];
            for edge in edges.iter().map(|&edge| problem.edges[edge]) {
                degrees[edge.u] += 1;
                degrees[edge.v] += 1;
            }
            edges
                .extend(ends.iter().filter(|&&(cell, _)| degrees[cell] < 2).map(|&(_, edge)| edge));
            edges
        };
        sets.into_iter().map(unfold).collect()
    }
}

/// The powers of one of a board's motions, the identity first.
fn generated(board: &Board, motion: Motion) -> Vec<CellMap> {
    let square = motion.then(motion);
    let powers = [Motion::default(), motion, square, square.then(motion)];
    board.symmetries().into_iter().filter(|map| powers.contains(&map.motion)).collect()
}
