//! Which nodes of its plan a batch needs.
//!
//! A node is *live* for a job if one of the job's blocks leads to it and it leads to a result that
//! is kept.

use crate::base::members;
use crate::method::dense::kernel::lanes::{JobSet, MOST_NARROW_LANES};
use crate::method::dense::schedule::plan::{NodeRole, Plan};
use crate::method::dense::schedule::shape::StageShape;
use crate::method::dense::setup::SweepSetup;
use crate::method::dense::state::pattern::Pattern;

#[derive(Default)]
pub(crate) struct Route {
    /// The jobs for which a block leads to each node.
    pub reached: Vec<JobSet>,
    /// The jobs for which each node is live.
    pub live: Vec<JobSet>,
    /// The jobs that keep each output as it is, and turned over.
    pub kept: Vec<[JobSet; 2]>,
    /// The passive part of each job's keys after the stage, and its mirror image.
    pub passive: [[Pattern; 2]; MOST_NARROW_LANES],
}

impl Route {
    /// Begins a batch of jobs with these passive patterns.
    pub fn begin(&mut self, shape: &StageShape, plan: &Plan, jobs: impl Iterator<Item = Pattern>) {
        self.reached.clear();
        self.reached.resize(plan.nodes.len(), 0);
        self.kept.resize(plan.nodes.len().max(self.kept.len()), [0; 2]);
        for (passive, job) in self.passive.iter_mut().zip(jobs) {
            let after = job.spread(&shape.slots_before).pick(&shape.slots_after);
            *passive = [after, shape.image(after)];
        }
    }

    /// Notes that a job has a block with this active pattern. Returns its node, if it leads anywhere.
    #[inline]
    pub fn enter(&mut self, plan: &Plan, job: usize, active: Pattern) -> Option<u32> {
        let node = *plan.inputs.get(&active)?;
        self.reached[node as usize] |= 1 << job;
        Some(node)
    }

    /// Finds the results that the stage's sieve keeps and that are `wanted`, and the live nodes.
    pub fn mark(
        &mut self,
        setup: &SweepSetup,
        stage: usize,
        plan: &Plan,
        wanted: Option<impl Fn(Pattern) -> bool>,
    ) {
        let schedule = &setup.schedule;
        let sieve = setup.sieve(stage);
        // After the last stage there are no jobs, so either of two mirror images will do.
        let next = setup.passive_after(stage);
        let last = next.is_none();
        let next = next.unwrap_or(Pattern(!0));
        let keeps = |key| wanted.as_ref().is_none_or(|wanted| wanted(key)) && sieve.keeps(key);
        let mut dropped = false;
        for (index, node) in plan.nodes.iter().enumerate() {
            let mut reached = self.reached[index];
            for source in plan.sources(node) {
                reached |= self.reached[source.node as usize];
            }
            self.reached[index] = reached;
            let NodeRole::Output(active, image) = node.role else { continue };
            let mut kept = [reached, 0];
            if schedule.mirrored || sieve.prunes() || wanted.is_some() {
                kept = [0, 0];
                for job in members(reached).filter(|&job| keeps(self.passive[job][0] | active)) {
                    let [passive, turned] = self.passive[job];
                    // Of the result's next job and that job's image, the lesser is held.
                    let own = (passive | active) & next;
                    let other = (turned | image) & next;
                    // A job that is its own image makes the turned block by itself.
                    let has_twin = passive != turned;
                    kept[0] |= JobSet::from(own <= other || has_twin && last) << job;
                    kept[1] |= JobSet::from(other <= own && has_twin && !last) << job;
                }
                dropped |= kept[0] | kept[1] != reached;
            }
            self.kept[index] = kept;
        }
        self.live.clone_from(&self.reached);
        if dropped {
            self.narrow(plan);
        }
    }

    /// Leaves live only what leads to a result that is kept.
    pub fn narrow(&mut self, plan: &Plan) {
        self.live.fill(0);
        for (index, node) in plan.nodes.iter().enumerate().rev() {
            if let NodeRole::Output(..) = node.role {
                self.live[index] = self.kept[index][0] | self.kept[index][1];
            }
            let live = self.live[index];
            for source in plan.sources(node).iter().filter(|_| live != 0) {
                self.live[source.node as usize] |= live & self.reached[source.node as usize];
            }
        }
    }
}
