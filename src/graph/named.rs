//! Graphs that have a name.

use super::Labels;
use crate::base::members;
use crate::{Graph, Result};

impl Graph {
    /// The dodecahedron of Hamilton's Icosian game. The outer pentagon is 0 to 4, the middle ring
    /// 5 to 14 and the inner pentagon 15 to 19; `i` joins `5 + 2i`, and `6 + 2i` joins `15 + i`.
    ///
    /// ```
    /// assert_eq!(tourcount::Graph::dodecahedron().edges().count(), 30);
    /// ```
    pub fn dodecahedron() -> Self {
        let rings = ring(0, 5, 1).chain(ring(5, 10, 1)).chain(ring(15, 5, 1));
        let spokes = (0..5).flat_map(|i| [(i, 5 + 2 * i), (6 + 2 * i, 15 + i)]);
        Self::new(20, rings.chain(spokes)).expect("every edge lies within the 20 vertices")
    }

    /// Petersen's graph: the pentagon 0 to 4, the pentagram 5 to 9, and `i` joined to `5 + i`.
    pub fn petersen() -> Self {
        let edges = ring(0, 5, 1).chain(ring(5, 5, 2)).chain((0..5).map(|i| (i, 5 + i)));
        Self::new(10, edges).expect("every edge lies within the 10 vertices")
    }

    /// The graph in which every two vertices are joined.
    ///
    /// # Errors
    /// If there are no vertices, or more than 5657.
    pub fn complete(vertices: usize) -> Result<Self> {
        Self::check_size(vertices, vertices.saturating_mul(vertices.saturating_sub(1)) / 2)?;
        Self::from_above(vertices, |u| u + 1..vertices)
    }

    /// The cube of this dimension: two numbers are joined if they differ in one bit.
    ///
    /// # Errors
    /// If the dimension is above 20.
    pub fn hypercube(dimension: usize) -> Result<Self> {
        let vertices = 2usize.saturating_pow(dimension.try_into().unwrap_or(u32::MAX));
        Self::check_size(vertices, dimension.saturating_mul(vertices / 2))?;
        Self::from_above(vertices, |u| members(!u & (vertices - 1)).map(move |bit| u | 1 << bit))
    }

    /// The triangular grid with this many vertices on a side. They are numbered row by row from the
    /// top, and each is joined to the next in its row and to the two below it.
    ///
    /// ```
    /// let triangle = tourcount::Graph::triangle(3)?;
    /// assert_eq!((triangle.vertex_count(), triangle.edges().count()), (6, 9));
    /// # Ok::<(), tourcount::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are no vertices, or too many.
    pub fn triangle(side: usize) -> Result<Self> {
        let vertices = side.saturating_mul(side.saturating_add(1)) / 2;
        Self::check_size(vertices, vertices.saturating_sub(side).saturating_mul(3))?;
        Self::from_above(vertices, |u| {
            // The rows up to this one hold 1 + 2 + ... + length vertices.
            let length = (8 * u + 1).isqrt().div_ceil(2);
            let next = (u + 1 < length * (length + 1) / 2).then_some(u + 1);
            let below = [u + length, u + length + 1].into_iter().filter(move |_| length < side);
            next.into_iter().chain(below)
        })
    }

    /// The numbers from 1 to `last`, of which two are joined if they add up to a square. Vertex 0 is
    /// the number 1.
    ///
    /// ```
    /// let graph = tourcount::Graph::square_sum(6)?;
    /// assert_eq!(Vec::from_iter(graph.edges()), [(0, 2), (2, 5), (3, 4)]);
    /// # Ok::<(), tourcount::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are no vertices, or too many.
    pub fn square_sum(last: usize) -> Result<Self> {
        // The roots of the squares that a number makes with greater ones.
        let roots = move |number: usize| (2 * number).isqrt() + 1..(number + last).isqrt() + 1;
        Self::check_size(last, 0)?;
        Self::check_size(last, (1..=last).map(|number| roots(number).len()).sum())?;
        let graph = Self::from_above(last, |u| roots(u + 1).map(move |root| root * root - u - 2))?;
        Ok(graph.with_labels(Labels::From(1)))
    }

    /// The complete graph `K`, the cycle `C` or the cube `Q` with this index.
    pub(crate) fn by_letter(letter: char, index: usize) -> Option<Self> {
        match letter.to_ascii_uppercase() {
            'K' => Self::complete(index).ok(),
            'C' if index >= 3 => Self::new(index, ring(0, index, 1)).ok(),
            'Q' => Self::hypercube(index).ok(),
            _ => None,
        }
    }

    /// Its name, such as `K_4`, if it is one of [those](Self::by_letter), vertex for vertex.
    pub(crate) fn usual_name(&self) -> Option<String> {
        let n = self.vertex_count();
        let dimension = n.checked_ilog2()? as usize;
        let edges = [('K', n, n * (n - 1) / 2), ('C', n, n), ('Q', dimension, dimension * n / 2)];
        let mut likely = edges.into_iter().filter(|&(.., edges)| edges == self.edge_count());
        let is_same = |other: Self| other.neighbours == self.neighbours;
        let named =
            likely.find(|&(letter, index, _)| Self::by_letter(letter, index).is_some_and(is_same));
        named.map(|(letter, index, _)| format!("{letter}_{index}"))
    }
}

/// Joins each of `length` vertices, numbered from `first`, to the one `stride` further round.
fn ring(first: usize, length: usize, stride: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..length).map(move |i| (first + i, first + (i + stride) % length))
}
