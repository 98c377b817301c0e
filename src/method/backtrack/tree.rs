//! What exploring and forecasting need to know of a search.

/// A search tree, and a position in it.
pub(super) trait Tree: Clone + Send {
    /// The number of branches from here.
    fn branches(&self) -> usize;
    /// Goes down a branch, unless it is seen to be dead.
    fn descend(&mut self, branch: usize) -> bool;
    fn ascend(&mut self);
    /// How many of the things counted this leaf stands for.
    fn count(&mut self) -> u128;
    /// What the work on it so far should have taken. It is a clock that runs alike on every machine.
    fn seconds(&self) -> f64;
}

/// A position in a tree that can move to any node. A node is named by the branches that lead to it.
#[derive(Clone)]
pub(super) struct Cursor<T> {
    pub tree: T,
    node: Vec<u32>,
}

impl<T: Tree> Cursor<T> {
    /// The tree's present position is taken for its top.
    pub fn new(tree: T) -> Self {
        Self { tree, node: Vec::new() }
    }

    /// Goes to a node, unless it is dead.
    pub fn go_to(&mut self, node: &[u32]) -> bool {
        let shared = self.node.iter().zip(node).take_while(|(ours, theirs)| ours == theirs).count();
        for _ in self.node.drain(shared..) {
            self.tree.ascend();
        }
        for &branch in &node[shared..] {
            if !self.tree.descend(branch as usize) {
                return false;
            }
            self.node.push(branch);
        }
        true
    }
}
