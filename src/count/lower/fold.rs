//! The tours that a group of symmetries fixes, as tours of the folded board.
//!
//! The folded board has a vertex for each orbit of cells and an edge for each orbit of moves. The
//! group acts on a tour that it fixes as it might on a polygon, which leaves three cases.
//!
//! - It *turns* a closed tour. Then it is cyclic, and the tour folds to a cycle. That cycle
//!   unfolds to one tour, not several, if a lap of it ends at the image of its start under a
//!   generator. In a group of order 2 or 4, that means an odd number of odd edges.
//! - Some element *reflects* a closed tour, which then folds to a path between two *mirrors*. A
//!   mirror is a cell that an element fixes, or a move that an element reverses. The path unfolds
//!   to one tour if those two elements generate the group.
//! - It reverses an open tour, which folds to a path from one of its ends to a mirror.
//!
//! Mirrors and ends become edges to the apex. Only the first case keeps a tour's direction.
//! A tour that uses or avoids a move does the same with all of its orbit.
//!
//! Example: on a ring of six cells the half turn folds the ring to a triangle with one odd edge.

use super::whole::{Lowered, Numbering, frontiers};
use crate::board::CellMap;
use crate::count::question::Kind;
use crate::problem::{Edge, Problem, Structure};
use crate::{Board, Cell, Question, Result};
use std::collections::HashMap;

/// Problems whose counts add up to the number of tours that every map of the group fixes.
pub(crate) fn fixed_by(
    board: &Board,
    maps: &[CellMap],
    question: &Question,
) -> Result<Vec<Lowered>> {
    let upright = Numbering::new(board, false)?;
    let group = Group::new(&upright, maps);
    if group.order() == 1 {
        return Ok(vec![Numbering::narrowest(board)?.lower(question)]);
    }
    let transposed = Numbering::new(board, true)?;
    let folds = [(&upright, group), (&transposed, Group::new(&transposed, maps))]
        .map(|(numbering, group)| Fold::new(numbering, group, question));
    let narrowest = folds.into_iter().flatten().min_by_key(Fold::frontiers);
    let problems = match narrowest {
        // A symmetry that fixes an open tour reverses it.
        Some(_) if question.kind == Kind::Open && question.directed => Vec::new(),
        Some(fold) if question.kind == Kind::Open => Vec::from_iter(fold.reversed_paths(question)),
        Some(fold) if board.cell_count() >= 3 => {
            let reflected = if question.directed { Vec::new() } else { fold.reflected_cycles() };
            fold.turned_cycles().into_iter().chain(reflected).collect()
        }
        _ => Vec::new(),
    };
    let directions = if question.directed { 2 } else { 1 };
    Ok(problems.into_iter().map(|lowered| Lowered { directions, ..lowered }).collect())
}

/// One of the moves that an edge of a folded board stands for, if it stands for any.
type Origin = Option<[Cell; 2]>;

/// Permutations of the vertices, each once, the identity first. An element is a place in the list.
struct Group(Vec<Vec<usize>>);

impl Group {
    fn new(numbering: &Numbering, maps: &[CellMap]) -> Self {
        let mut elements = Vec::new();
        for map in maps {
            let images: Vec<_> =
                numbering.cells.iter().map(|&c| numbering.vertex(map.apply(c))).collect();
            if !elements.contains(&images) {
                elements.push(images);
            }
        }
        Self(elements)
    }

    fn order(&self) -> usize {
        self.0.len()
    }

    /// The element that does `g` and then `h`.
    fn product(&self, g: usize, h: usize) -> usize {
        let images = || self.0[g].iter().map(|&v| &self.0[h][v]);
        self.0.iter().position(|k| k.iter().eq(images())).expect("a group is closed")
    }

    /// The order of an element.
    fn period(&self, g: usize) -> usize {
        let powers = std::iter::successors(Some(g), |&power| Some(self.product(power, g)));
        1 + powers.take_while(|&power| power != 0).count()
    }

    /// The first element that is conjugate to `g`.
    fn class(&self, g: usize) -> usize {
        let conjugate = |h| (0..self.order()).any(|k| self.product(g, k) == self.product(k, h));
        (0..g).find(|&h| conjugate(h)).unwrap_or(g)
    }
}

/// A place where a tour can be reflected.
#[derive(Clone, Copy)]
struct Mirror {
    orbit: usize,
    /// The class of the element that reflects.
    class: usize,
    /// Every tour passes it, since it is a fixed cell or a move that must be used.
    forced: bool,
    origin: Origin,
}

/// A folded board. Orbits are numbered in the order in which the sweep first meets them.
struct Fold<'a> {
    numbering: &'a Numbering<'a>,
    group: Group,
    /// The first vertex of each orbit.
    first: Vec<usize>,
    /// The orbits of moves between different orbits, in ascending order.
    links: Vec<(Edge, Origin)>,
    mirrors: Vec<Mirror>,
    /// If a quarter turn carries some cell to a neighbour, one of those moves.
    loop_origin: Origin,
    /// Whether such a move must be used.
    needs_loop: bool,
}

impl<'a> Fold<'a> {
    /// There is none if so many cells are fixed, or one so often, that no tour can be, or if the
    /// question's moves rule the symmetry out.
    fn new(numbering: &'a Numbering<'a>, group: Group, question: &Question) -> Option<Self> {
        let elements = || 0..group.order();
        let classes: Vec<_> = elements().map(|g| group.class(g)).collect();
        let generates: Vec<_> = elements().map(|g| group.period(g) == group.order()).collect();
        let image = |g: usize, v: usize| group.0[g][v];

        let mut orbit = Vec::new();
        let mut odd = Vec::new();
        let mut first = Vec::new();
        let mut mirrors = Vec::new();
        for v in 0..numbering.cells.len() {
            let to_first = elements().min_by_key(|&g| image(g, v))?;
            odd.push(generates[to_first]);
            if image(to_first, v) < v {
                orbit.push(orbit[image(to_first, v)]);
                continue;
            }
            let mut stabiliser = elements().skip(1).filter(|&g| image(g, v) == v);
            if let Some(g) = stabiliser.next() {
                if stabiliser.next().is_some() || mirrors.len() == 2 {
                    return None;
                }
                mirrors.push(Mirror {
                    orbit: first.len(),
                    class: classes[g],
                    forced: true,
                    origin: None,
                });
            }
            orbit.push(first.len());
            first.push(v);
        }

        // An orbit of moves is stood for by its first.
        let first_of = |Edge { u, v, .. }| {
            let images = elements().map(|g| (image(g, u), image(g, v)));
            images.map(|(a, b)| (a.min(b), a.max(b))).fold((u, v), Ord::min)
        };
        let mut given = HashMap::new();
        for (edge, used) in numbering.moves(question) {
            if *given.entry(first_of(edge)).or_insert(used) != used {
                return None;
            }
        }
        let mut links = Vec::new();
        let mut loop_origin = None;
        let mut needs_loop = false;
        for &edge @ Edge { u, v, .. } in &numbering.edges {
            let used = given.get(&(u, v)).copied();
            if first_of(edge) < (u, v) || used == Some(false) {
                continue;
            }
            let forced = used.is_some();
            let origin = Some([numbering.cells[u], numbering.cells[v]]);
            let carries = |to| elements().skip(1).find(|&g| (image(g, u), image(g, v)) == to);
            if carries((u, v)).is_some() {
                // To fix both ends of a tour's move is to fix all its cells.
                if forced {
                    return None;
                }
            } else if orbit[u] != orbit[v] {
                let odd = odd[u] != odd[v];
                links.push((Edge { forced, odd, ..Edge::new(orbit[u], orbit[v]) }, origin));
            } else if let Some(g) = carries((v, u)) {
                mirrors.push(Mirror { orbit: orbit[u], class: classes[g], forced, origin });
            } else {
                loop_origin = origin;
                needs_loop |= forced;
            }
        }
        links.sort_by_key(|(link, _)| (link.u, link.v));
        Some(Self { numbering, group, first, links, mirrors, loop_origin, needs_loop })
    }

    fn orbits(&self) -> usize {
        self.first.len()
    }

    fn frontiers(&self) -> Vec<usize> {
        frontiers(self.orbits(), &Vec::from_iter(self.links.iter().map(|&(link, _)| link)))
    }

    fn forced_mirrors(&self) -> impl Iterator<Item = &Mirror> {
        self.mirrors.iter().filter(|mirror| mirror.forced)
    }

    fn problem(&self, edges: Vec<(Edge, Origin)>, apex: bool, structure: Structure) -> Lowered {
        let met_by = |&end: &usize| self.first.partition_point(|&v| v < end);
        let mut columns: Vec<_> = self.numbering.columns.iter().map(met_by).collect();
        columns.dedup();
        let (edges, moves) = edges.into_iter().unzip();
        let problem = Problem { apex, structure, columns, ..Problem::on(self.orbits(), edges) };
        Lowered { problem, cells: Vec::new(), moves, directions: 1 }
    }

    /// The paths that have one end in each of two sets of orbits, if there can be any. With each
    /// orbit comes the move by which a path ends there.
    fn paths(&self, one: Vec<(usize, Origin)>, other: Vec<(usize, Origin)>) -> Option<Lowered> {
        if one.is_empty() || other.is_empty() {
            return None;
        }
        // A set of one forces its edge. Otherwise parity says that each set is used once.
        let parity = one.len() > 1 && other.len() > 1;
        let to_apex = |orbits: Vec<(usize, Origin)>, odd| {
            let forced = orbits.len() == 1;
            let edge =
                move |(u, origin)| (Edge { forced, odd, ..Edge::new(u, self.orbits()) }, origin);
            orbits.into_iter().map(edge)
        };
        let edges = self.even_links().chain(to_apex(one, parity)).chain(to_apex(other, false));
        let structure = if parity { Structure::OddTour } else { Structure::Tour };
        Some(self.problem(edges.collect(), true, structure))
    }

    fn even_links(&self) -> impl Iterator<Item = (Edge, Origin)> {
        self.links.iter().map(|&(link, origin)| (Edge { odd: false, ..link }, origin))
    }

    /// Where a path may end at a mirror of this class: at the forced one, if there is one.
    fn mirrors_of(&self, class: usize) -> Vec<(usize, Origin)> {
        let forced = self.forced_mirrors().any(|mirror| mirror.class == class);
        let usable = self.mirrors.iter().filter(|m| m.class == class && m.forced == forced);
        usable.map(|mirror| (mirror.orbit, mirror.origin)).collect()
    }

    fn turned_cycles(&self) -> Option<Lowered> {
        let order = self.group.order();
        if self.forced_mirrors().next().is_some()
            || (1..order).all(|g| self.group.period(g) < order)
        {
            return None;
        }
        match self.orbits() {
            // A problem has no loops, so this one goes by way of the apex.
            1 => self.paths(vec![(0, Some(self.loop_origin?))], vec![(0, None)]),
            _ if self.needs_loop => None,
            _ => Some(self.problem(self.links.clone(), false, Structure::OddTour)),
        }
    }

    fn reflected_cycles(&self) -> Vec<Lowered> {
        let order = self.group.order();
        if self.needs_loop {
            return Vec::new();
        } else if order == 2 {
            let apex = self.orbits();
            let to_apex =
                |m: &Mirror| (Edge { forced: m.forced, ..Edge::new(m.orbit, apex) }, m.origin);
            let edges = self.even_links().chain(self.mirrors.iter().map(to_apex));
            let problem = || self.problem(edges.collect(), true, Structure::Tour);
            return Vec::from_iter((self.mirrors.len() >= 2).then(problem));
        }
        // Two reflections generate a group twice as large as their product does.
        let pairs = (1..order).flat_map(|a| (1..a).map(move |b| (a, b)));
        let generating =
            pairs.filter(|&(a, b)| 2 * self.group.period(self.group.product(a, b)) == order);
        let takes_forced = |&(a, b): &(usize, usize)| {
            let taken = [a, b].into_iter().filter(|&c| self.forced_mirrors().any(|m| m.class == c));
            taken.count() == self.forced_mirrors().count()
        };
        let problem = |(a, b)| self.paths(self.mirrors_of(a), self.mirrors_of(b));
        generating.filter(takes_forced).filter_map(problem).collect()
    }

    fn reversed_paths(&self, question: &Question) -> Option<Lowered> {
        if self.group.order() > 2 || self.forced_mirrors().count() > 1 {
            return None;
        }
        let given = self.numbering.ends(question);
        // The two ends make up one orbit.
        let suits_the_question = |end: usize| {
            let [one, other] = [end, self.group.0[1][end]].map(|end| given.allow(end));
            one[0] && other[1] || other[0] && one[1]
        };
        let may_end = |&orbit: &usize| {
            (self.orbits() == 1 || self.forced_mirrors().all(|middle| middle.orbit != orbit))
                && suits_the_question(self.first[orbit])
        };
        let ends = (0..self.orbits()).filter(may_end).map(|orbit| (orbit, None));
        self.paths(self.mirrors_of(1), ends.collect())
    }
}
