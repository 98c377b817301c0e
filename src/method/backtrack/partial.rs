//! A set of edges under construction: each edge is taken, banned or still open.
//!
//! Every vertex wants the same degree. After each decision these rules are applied until none has
//! anything to add, and the result does not depend on their order:
//!
//! - a vertex with all the edges that it wants bans its others;
//! - a vertex with no edge to spare takes all that are left, and one with too few is a dead end;
//! - for a tour the edges taken form paths, and an edge that would close one too soon is banned;
//! - whatever the [`Ties`] add.
//!
//! Permutations are the sets of degree 1 in the bipartite double cover.

use crate::problem::{Incidence, Problem, Structure};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fate {
    Open,
    Taken,
    Banned,
}

/// What a search for single tours may know beside the problem. The default is nothing.
#[derive(Clone, Default)]
pub(crate) struct Ties {
    /// For each edge, one that shares its fate.
    pub images: Vec<usize>,
    /// A colour for each cell, if the apex must be joined to one of each.
    pub colours: Vec<bool>,
    /// Edges that no tour uses.
    pub banned: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct Vertex {
    /// How many more edges it must take.
    pub wants: u32,
    /// How many of its edges are open.
    pub open: u32,
    /// If it ends a path, the other end. A bare vertex is a path by itself.
    far_end: usize,
}

#[derive(Clone)]
pub(crate) struct Partial {
    one_cycle: bool,
    /// The smaller end comes first. In a double cover, edge e of the problem is 2e and 2e + 1.
    ends: Vec<[usize; 2]>,
    incidence: Incidence,
    ties: Ties,
    fates: Vec<Fate>,
    vertices: Vec<Vertex>,
    /// How many edges are taken, and how many a solution has.
    pub(super) taken: usize,
    pub(super) size: usize,
    /// The edges decided, in order, each with the far ends of its own two ends at the time.
    trail: Vec<(usize, [usize; 2])>,
    /// How many decisions were taken back.
    undone: u64,
    /// The vertices to look at again, and the decisions that the ties imply.
    pending: Vec<usize>,
    implied: Vec<(usize, Fate)>,
}

impl Partial {
    /// What the forced edges and the rules decide, unless they contradict each other.
    pub fn new(problem: &Problem, mut ties: Ties) -> Option<Self> {
        let n = problem.vertices();
        let directed = problem.structure == Structure::DirectedCovers;
        let edges = problem.edges.iter();
        let ends: Vec<_> = if directed {
            edges.flat_map(|edge| [[edge.u, n + edge.v], [edge.v, n + edge.u]]).collect()
        } else {
            edges.map(|edge| [edge.u, edge.v]).collect()
        };
        let (copies, wants) = if directed { (2, 1) } else { (1, 2) };
        let incidence = Incidence::of_edges(copies * n, ends.iter().copied());
        let vertex = |v| Vertex { wants, open: incidence.get(v).len() as u32, far_end: v };
        let forced = (0..problem.edges.len()).filter(|&e| !directed && problem.edges[e].forced);
        let banned = ties.banned.drain(..).map(|edge| (edge, Fate::Banned));
        let mut root = Self {
            one_cycle: matches!(problem.structure, Structure::Tour | Structure::OddTour),
            fates: vec![Fate::Open; ends.len()],
            vertices: (0..copies * n).map(vertex).collect(),
            taken: 0,
            size: n,
            trail: Vec::new(),
            undone: 0,
            pending: (0..copies * n).collect(),
            implied: forced.map(|edge| (edge, Fate::Taken)).chain(banned).collect(),
            ends,
            incidence,
            ties,
        };
        ((n > 0 || !root.one_cycle) && root.propagate()).then_some(root)
    }

    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    pub fn fate(&self, edge: usize) -> Fate {
        self.fates[edge]
    }

    /// The far end and the number of each edge at a vertex that has this fate, in their order.
    #[inline]
    pub fn edges_at(&self, vertex: usize, fate: Fate) -> impl Iterator<Item = (usize, usize)> {
        let all = self.incidence.get(vertex).iter().map(|&(to, edge)| (to as usize, edge as usize));
        all.filter(move |&(_, edge)| self.fates[edge] == fate)
    }

    /// A point to which [`undo`](Self::undo) can return.
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    /// Decides an edge and all that follows from it. After a contradiction it returns false, and
    /// the decision must be undone.
    pub fn decide(&mut self, edge: usize, fate: Fate) -> bool {
        self.pending.clear();
        self.implied.clear();
        self.impose(edge, fate) && self.propagate()
    }

    /// How many edges it has ever decided, as a measure of its work.
    pub fn decisions(&self) -> u64 {
        self.undone + self.trail.len() as u64
    }

    pub fn undo(&mut self, mark: usize) {
        self.undone += (self.trail.len() - mark) as u64;
        for (edge, far_ends) in self.trail.drain(mark..).rev() {
            let taken = std::mem::replace(&mut self.fates[edge], Fate::Open) == Fate::Taken;
            self.taken -= usize::from(taken);
            for (end, far_end) in self.ends[edge].into_iter().zip(far_ends) {
                self.vertices[end].open += 1;
                if taken {
                    self.vertices[end].wants += 1;
                    self.vertices[far_end].far_end = end;
                }
            }
        }
    }

    /// Draws the consequences, and says whether they are free of contradiction.
    fn propagate(&mut self) -> bool {
        loop {
            let consistent = if let Some((edge, fate)) = self.implied.pop() {
                self.impose(edge, fate)
            } else if let Some(vertex) = self.pending.pop() {
                self.review(vertex)
            } else {
                return true;
            };
            if !consistent {
                return false;
            }
        }
    }

    /// Decides the open edges at a vertex if its degree leaves no choice.
    #[inline]
    fn review(&mut self, vertex: usize) -> bool {
        let Vertex { wants, open, .. } = self.vertices[vertex];
        let has_no_choice = open > 0 && (wants == 0 || wants == open);
        if !has_no_choice {
            return open >= wants;
        }
        for place in self.incidence.places(vertex) {
            let edge = self.incidence.entry(place).1 as usize;
            match self.fates[edge] {
                Fate::Open if wants == 0 => self.record(edge, Fate::Banned),
                // Taking it puts the vertex back on the list, if it has more to decide.
                Fate::Open => return self.take(edge),
                _ => {}
            }
        }
        true
    }

    fn impose(&mut self, edge: usize, fate: Fate) -> bool {
        match (self.fates[edge], fate) {
            (Fate::Open, Fate::Taken) => return self.take(edge),
            (Fate::Open, _) => self.record(edge, fate),
            _ => {}
        }
        self.fates[edge] == fate
    }

    /// Takes an open edge if that is allowed.
    fn take(&mut self, edge: usize) -> bool {
        let ends = self.ends[edge];
        let [u, v] = ends.map(|end| self.vertices[end]);
        let too_soon = self.one_cycle && u.far_end == ends[1] && self.taken + 1 < self.size;
        if u.wants == 0 || v.wants == 0 || too_soon {
            return false;
        }
        self.record(edge, Fate::Taken);
        self.taken += 1;
        if self.one_cycle {
            self.vertices[u.far_end].far_end = v.far_end;
            self.vertices[v.far_end].far_end = u.far_end;
            if self.taken + 1 < self.size {
                // The apex comes last, so its many edges are not the ones that are looked through.
                let (low, high) = (u.far_end.min(v.far_end), u.far_end.max(v.far_end));
                self.ban_at(low, |_, to| to == high);
            }
        }
        let is_to_apex = ends[1] == self.ties.colours.len();
        if is_to_apex {
            self.ban_at(ends[1], |ties, to| ties.colours[to] == ties.colours[ends[0]]);
        }
        true
    }

    /// Bans the open edges from a vertex to some others.
    #[inline]
    fn ban_at(&mut self, vertex: usize, leads_to: impl Fn(&Ties, usize) -> bool) {
        for place in self.incidence.places(vertex) {
            let (to, edge) = self.incidence.entry(place);
            if leads_to(&self.ties, to as usize) && self.fates[edge as usize] == Fate::Open {
                self.record(edge as usize, Fate::Banned);
            }
        }
    }

    #[inline]
    fn record(&mut self, edge: usize, fate: Fate) {
        self.fates[edge] = fate;
        self.trail.push((edge, self.ends[edge].map(|end| self.vertices[end].far_end)));
        if let Some(&image) = self.ties.images.get(edge) {
            self.implied.push((image, fate));
        }
        for end in self.ends[edge] {
            let Vertex { wants, open, .. } = &mut self.vertices[end];
            let had_all = *wants == 0;
            *open -= 1;
            *wants -= u32::from(fate == Fate::Taken);
            let needs_review = if *wants == 0 { *open > 0 } else { *open <= *wants };
            // One that had all that it wants is on the list already.
            if needs_review && !had_all {
                self.pending.push(end);
            }
        }
    }
}
