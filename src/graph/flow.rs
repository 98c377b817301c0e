//! Whether some set of edges gives each vertex a prescribed degree, and if not, why not.
//!
//! Each edge is two arcs, and each vertex must send and receive as many arcs as its degree. A set
//! of edges with those degrees gives such a flow, and on a bipartite graph the converse holds too.
//! If there is no flow, some senders S must push more than the receivers T can take and the arcs
//! that avoid T can carry. Each answer is found by augmenting paths from the last.

use super::colour::{Shade, shades};

/// What stands in the way of a flow. Every set of edges has
/// degrees(senders) ≤ degrees(receivers) + escapes.
pub(crate) struct Bottleneck {
    pub senders: Vec<usize>,
    pub receivers: Vec<usize>,
    /// The arcs from a sender to a vertex that is no receiver.
    pub escapes: usize,
}

/// A multigraph whose vertices all have one degree, but for those on a frontier.
pub(crate) struct Network {
    /// Arc `a` enters `heads[a]`, and arc `a ^ 1` is its reverse.
    heads: Vec<usize>,
    leaving: Vec<Vec<usize>>,
    used: Vec<bool>,
    /// For each vertex, how many more arcs it must send, and receive.
    lacks: Vec<[i32; 2]>,
    /// Each vertex of the frontier, and its present degree.
    frontier: Vec<(usize, i32)>,
    shades: Vec<Shade>,
    /// For each component, the black degrees less the white ones.
    balances: Vec<i32>,
    /// For each vertex as a sender: the search that last reached it, and by which two arcs.
    reached: Vec<(u64, [usize; 2])>,
    queue: Vec<usize>,
    /// The arcs looked at so far.
    pub work: u64,
}

impl Network {
    pub fn new(
        vertices: usize,
        edges: impl IntoIterator<Item = (usize, usize)>,
        degree: u8,
        frontier: impl IntoIterator<Item = usize>,
    ) -> Self {
        let mut heads = Vec::new();
        let mut leaving = vec![Vec::new(); vertices];
        for vertex in edges.into_iter().flat_map(|(u, v)| [u, v]) {
            leaving[vertex].push(heads.len() ^ 1);
            heads.push(vertex);
        }
        let shades = shades(vertices, |vertex| leaving[vertex].iter().map(|&arc| heads[arc]));
        let mut balances = Vec::new();
        for &Shade { component, colour } in &shades {
            balances.resize(balances.len().max(component as usize + 1), 0);
            balances[component as usize] += i32::from(degree) * i32::from(colour);
        }
        Self {
            used: vec![false; heads.len()],
            lacks: vec![[degree.into(); 2]; vertices],
            frontier: frontier.into_iter().map(|vertex| (vertex, degree.into())).collect(),
            reached: vec![(0, [0; 2]); vertices],
            queue: Vec::new(),
            work: 1,
            shades,
            balances,
            heads,
            leaving,
        }
    }

    fn toggle(&mut self, arc: usize) {
        self.used[arc] ^= true;
        let change = if self.used[arc] { -1 } else { 1 };
        self.lacks[self.heads[arc ^ 1]][0] += change;
        self.lacks[self.heads[arc]][1] += change;
    }

    /// Whether the frontier can have these degrees, which go by its places.
    pub fn allows(&mut self, degree: impl Fn(usize) -> u8) -> bool {
        self.work += self.frontier.len() as u64;
        for (place, (vertex, old)) in self.frontier.iter_mut().enumerate() {
            let Shade { component, colour } = self.shades[*vertex];
            let new = degree(place).into();
            let change = new - std::mem::replace(old, new);
            self.lacks[*vertex] = self.lacks[*vertex].map(|lack| lack + change);
            self.balances[component as usize] += change * i32::from(colour);
        }
        if self.balances.iter().any(|&balance| balance != 0) {
            return false;
        }
        for place in 0..self.frontier.len() {
            let vertex = self.frontier[place].0;
            // Give up the arcs that the vertex now sends, or receives, in excess.
            for edge in 0..self.leaving[vertex].len() {
                for is_received in 0..2 {
                    let arc = self.leaving[vertex][edge] ^ is_received;
                    if self.used[arc] && self.lacks[vertex][is_received] < 0 {
                        self.toggle(arc);
                    }
                }
            }
        }
        self.work += self.lacks.len() as u64;
        self.fill()
    }

    /// Whether the flow that was last allowed goes along this edge, from its first end to its second.
    pub fn carries(&self, edge: usize) -> bool {
        self.used[2 * edge + 1]
    }

    /// What prevents these degrees. It is the same whatever was asked before.
    pub fn bottleneck(&mut self, degree: impl Fn(usize) -> u8) -> Option<Bottleneck> {
        if self.allows(degree) {
            return None;
        }
        for arc in 0..self.used.len() {
            if self.used[arc] {
                self.toggle(arc);
            }
        }
        if self.fill() {
            return None;
        }
        // The search that failed has met the senders.
        let arcs = || self.queue.iter().flat_map(|&sender| self.leaving[sender].iter().copied());
        let mut receives = vec![false; self.lacks.len()];
        for arc in arcs().filter(|&arc| !self.used[arc]) {
            receives[self.heads[arc]] = true;
        }
        Some(Bottleneck {
            senders: self.queue.clone(),
            receivers: (0..receives.len()).filter(|&vertex| receives[vertex]).collect(),
            escapes: arcs().filter(|&arc| !receives[self.heads[arc]]).count(),
        })
    }

    /// Lets each vertex in turn send all that it must, if it can.
    fn fill(&mut self) -> bool {
        (0..self.lacks.len()).all(|from| (0..self.lacks[from][0]).all(|_| self.augment(from)))
    }

    /// Lets `root` send one more arc, by a breadth-first search for a vertex that lacks one.
    fn augment(&mut self, root: usize) -> bool {
        self.work += 1;
        let search = self.work;
        let mut done = 0;
        self.reached[root].0 = search;
        self.queue.clear();
        self.queue.push(root);
        while let Some(&from) = self.queue.get(done) {
            for &arc in self.leaving[from].iter().filter(|&&arc| !self.used[arc]) {
                let to = self.heads[arc];
                self.work += self.leaving[to].len() as u64;
                if self.lacks[to][1] > 0 {
                    self.toggle(arc);
                    let mut at = from;
                    while at != root {
                        let (_, [taken, given_up]) = self.reached[at];
                        self.toggle(taken);
                        self.toggle(given_up);
                        at = self.heads[taken ^ 1];
                    }
                    return true;
                }
                for &back in &self.leaving[to] {
                    let rival = self.heads[back];
                    if self.used[back ^ 1] && self.reached[rival].0 != search {
                        self.reached[rival] = (search, [arc, back ^ 1]);
                        self.queue.push(rival);
                    }
                }
            }
            done += 1;
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{Rng, SeedableRng};

    #[test]
    fn the_flow_agrees_with_trying_every_set_of_edges() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let mut refused = 0;
        for round in 0..200 {
            let n = 6;
            let bipartite = round % 2 == 0;
            let pair = |_| (random.random_range(0..n), random.random_range(0..n));
            let is_edge = |&(u, v): &(usize, usize)| u != v && (!bipartite || (u + v) % 2 == 1);
            let edges: Vec<_> = (0..40).map(pair).filter(is_edge).take(8).collect();
            let degrees_of = |set: usize| {
                let ends = crate::base::members(set).flat_map(|e| [edges[e].0, edges[e].1]);
                ends.fold([0; 6], |mut degrees, end| {
                    degrees[end] += 1;
                    degrees
                })
            };
            let possible: Vec<[u8; 6]> = (0..1 << edges.len()).map(degrees_of).collect();
            let mut network = Network::new(n, edges.iter().copied(), 2, 0..4);
            for _ in 0..20 {
                let asked: [u8; 6] =
                    std::array::from_fn(|v| if v < 4 { random.random_range(0..3) } else { 2 });
                let Some(neck) = network.bottleneck(|place| asked[place]) else {
                    assert!(!bipartite || possible.contains(&asked), "{edges:?} {asked:?}");
                    continue;
                };
                let holds = |degrees: &[u8; 6]| {
                    let sum = |set: &[usize]| -> usize {
                        set.iter().map(|&v| usize::from(degrees[v])).sum()
                    };
                    sum(&neck.senders) <= neck.escapes + sum(&neck.receivers)
                };
                assert!(!holds(&asked) && possible.iter().all(holds), "{edges:?} {asked:?}");
                refused += 1;
            }
        }
        assert!((1000..3800).contains(&refused), "{refused}");
    }
}
