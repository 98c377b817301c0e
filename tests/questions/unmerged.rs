//! Two counts that differ from the published ones, by a search that merges no states and shares no
//! code with the library.

use crate::common::{answer, run_with};
use std::collections::BTreeSet;

const SIDE: i32 = 8;
const CELLS: usize = 64;
/// The cells are numbered row by row, so the first four lead to earlier cells. Leap d undoes 7 − d.
const LEAPS: [(i32, i32); 8] =
    [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];
/// What an angle that counts is worth, so that prices can be whole numbers.
const UNIT: i64 = 1 << 16;

type Edges = BTreeSet<[usize; 2]>;

fn neighbour(cell: usize, leap: usize) -> Option<usize> {
    let row = cell as i32 / SIDE + LEAPS[leap].0;
    let col = cell as i32 % SIDE + LEAPS[leap].1;
    ((0..SIDE).contains(&row) && (0..SIDE).contains(&col)).then(|| (row * SIDE + col) as usize)
}

/// Each cell's pairs of leaps, with their costs under some prices.
fn wedges(cost: &dyn Fn(i32) -> i64, prices: &[[i64; 8]], cell: usize) -> Vec<([usize; 2], i64)> {
    let leaps = Vec::from_iter((0..8).filter(|&leap| neighbour(cell, leap).is_some()));
    let pairs =
        leaps.iter().flat_map(|&a| leaps.iter().filter(move |&&b| a < b).map(move |&b| [a, b]));
    let dot = |[a, b]: [usize; 2]| LEAPS[a].0 * LEAPS[b].0 + LEAPS[a].1 * LEAPS[b].1;
    pairs
        .map(|[a, b]| ([a, b], UNIT * cost(dot([a, b])) + prices[cell][a] + prices[cell][b]))
        .collect()
}

/// Prices that cancel on every move, and that the half turn keeps. They follow a gradient.
fn prices(cost: &dyn Fn(i32) -> i64) -> Vec<[i64; 8]> {
    let mut prices = vec![[0; 8]; CELLS];
    for round in 0..4000 {
        let warmth = UNIT as f64 * 0.999f64.powi(round);
        let mut demand = [[0.0; 8]; CELLS];
        for (cell, demand) in demand.iter_mut().enumerate() {
            let wedges = wedges(cost, &prices, cell);
            let least = wedges.iter().map(|&(_, cost)| cost).min().unwrap();
            let weight = |cost: i64| ((least - cost) as f64 / warmth).exp();
            let total: f64 = wedges.iter().map(|&(_, cost)| weight(cost)).sum();
            for (leaps, cost) in wedges {
                demand[leaps[0]] += weight(cost) / total;
                demand[leaps[1]] += weight(cost) / total;
            }
        }
        for (cell, leap) in (0..CELLS).flat_map(|cell| (0..8).map(move |leap| (cell, leap))) {
            let Some(other) = neighbour(cell, leap) else { continue };
            let both =
                |cell: usize, leap: usize| demand[cell][leap] + demand[CELLS - 1 - cell][7 - leap];
            prices[cell][leap] += (warmth * (both(cell, leap) - both(other, 7 - leap))) as i64;
        }
    }
    prices
}

struct Search {
    /// Each cell's pairs of leaps, and what each costs above the cell's cheapest.
    excesses: Vec<Vec<([usize; 2], i64)>>,
    /// The least excess of a cell, by how many of its leaps are decided and which of those are taken.
    outlook: Vec<[[i64; 16]; 5]>,
    room: i64,
    taken: [usize; CELLS],
    far_ends: [usize; CELLS],
    found: BTreeSet<Edges>,
}

impl Search {
    /// Gives the cells from this one on their pairs. The first 32 may have only half of the room.
    fn extend(&mut self, cell: usize, early: i64, all: i64) {
        if cell == CELLS {
            let leaps = (0..CELLS).flat_map(|cell| (4..8).map(move |leap| (cell, leap)));
            let taken = leaps.filter(|&(cell, leap)| self.taken[cell] >> leap & 1 == 1);
            let edges =
                Edges::from_iter(taken.map(|(cell, leap)| [cell, neighbour(cell, leap).unwrap()]));
            self.found.insert(edges.iter().map(|&[a, b]| [CELLS - 1 - b, CELLS - 1 - a]).collect());
            self.found.insert(edges);
            return;
        }
        let given = self.taken[cell];
        for wedge in 0..self.excesses[cell].len() {
            let (leaps, excess) = self.excesses[cell][wedge];
            let pair = 1 << leaps[0] | 1 << leaps[1];
            if pair & 15 != given {
                continue;
            }
            let own = excess - self.outlook[cell][4][given];
            let mut rises = [0; 2];
            rises[2 * cell / CELLS] += own;
            for (leap, other) in (4..8).filter_map(|leap| Some((leap, neighbour(cell, leap)?))) {
                let back = 7 - leap;
                let before = self.taken[other];
                let after = before | (pair >> leap & 1) << back;
                rises[2 * other / CELLS] +=
                    self.outlook[other][back + 1][after] - self.outlook[other][back][before];
            }
            let early = early + rises[0];
            let all = all + rises[0] + rises[1];
            if 2 * early <= self.room && all <= self.room {
                self.descend(cell, leaps, early, all);
            }
        }
    }

    fn descend(&mut self, cell: usize, leaps: [usize; 2], early: i64, all: i64) {
        let before = (self.taken, self.far_ends);
        let mut has_short_cycle = false;
        for leap in leaps.into_iter().filter(|&leap| leap >= 4) {
            let other = neighbour(cell, leap).unwrap();
            self.taken[cell] |= 1 << leap;
            self.taken[other] |= 1 << (7 - leap);
            let [a, b] = [self.far_ends[cell], self.far_ends[other]];
            has_short_cycle |= a == other && self.taken.iter().any(|leaps| leaps.count_ones() < 2);
            self.far_ends[a] = b;
            self.far_ends[b] = a;
        }
        if !has_short_cycle {
            self.extend(cell + 1, early, all);
        }
        (self.taken, self.far_ends) = before;
    }
}

/// The closed tours that cost at most so much, where a cell's cost depends on the product of its leaps.
fn tours_within(cost: &dyn Fn(i32) -> i64, most: i64) -> BTreeSet<Edges> {
    const NEVER: i64 = 1 << 40;
    let prices = prices(cost);
    let mut search = Search {
        excesses: Vec::new(),
        outlook: vec![[[NEVER; 16]; 5]; CELLS],
        room: most * UNIT,
        taken: [0; CELLS],
        far_ends: std::array::from_fn(|cell| cell),
        found: BTreeSet::new(),
    };
    for cell in 0..CELLS {
        let mut wedges = wedges(cost, &prices, cell);
        let least = wedges.iter().map(|&(_, cost)| cost).min().unwrap();
        search.room -= least;
        for ([a, b], excess) in &mut wedges {
            *excess -= least;
            for (decided, outlook) in search.outlook[cell].iter_mut().enumerate() {
                let taken = (1 << *a | 1 << *b) & ((1 << decided) - 1);
                outlook[taken] = outlook[taken].min(*excess);
            }
        }
        search.excesses.push(wedges);
    }
    search.extend(0, 0, 0);
    search.found
}

/// The tours that the program lists, each of which `inspect` finds to have so many of these angles.
fn listed(angles: [&str; 2], extreme: &str, value: u64) -> BTreeSet<Edges> {
    let list = answer(&format!("list 8x8 --by angle={} --{extreme}", angles.join(",")));
    let mut tours = BTreeSet::new();
    for line in run_with(&["inspect"], list.as_bytes()).stdout.lines() {
        let facts: serde_json::Value = serde_json::from_str(line).unwrap();
        assert_eq!(
            angles.iter().filter_map(|&angle| facts["angles"][angle].as_u64()).sum::<u64>(),
            value
        );
        let cells: Vec<[usize; 2]> = serde_json::from_value(facts["cells"].clone()).unwrap();
        let cell = |place: usize| (cells[place % CELLS][0] - 1) * 8 + cells[place % CELLS][1] - 1;
        let edges = (0..CELLS).map(|place| [cell(place), cell(place + 1)]);
        assert!(tours.insert(edges.map(|[a, b]| [a.min(b), a.max(b)]).collect()));
    }
    tours
}

#[test]
#[ignore = "slow: a search for the best tours of the chessboard"]
fn slow_a_plain_search_finds_the_same_best_tours() {
    let axial = tours_within(&|product| i64::from(product.abs() == 3), 4);
    assert_eq!(axial.len(), 1960);
    assert_eq!(axial, listed(["53", "127"], "least", 4));
    let diagonal = tours_within(&|product| -i64::from(product.abs() == 4), -39);
    assert_eq!(diagonal.len(), 336);
    assert_eq!(diagonal, listed(["37", "143"], "most", 39));
}
