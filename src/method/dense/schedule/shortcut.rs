//! The later readouts of a long strip, from a sweep of little more than half of it.
//!
//! With r columns in the frontier, the [far half](super::strip) of m columns meets the state after
//! j ≥ m columns in the board of j + r + m. So it gives the readouts from 2m + r on, one with each
//! further column, and a few far halves give all that the sweep does not reach.
//!
//! For example, let r = 2 and let the table up to 32 stop after 18 columns. The far half of 12 columns
//! gives the boards 26 to 32, and that of 5 gives 19 to 25. The board 32 by itself needs 15 columns.

use super::stages::Schedule;
use super::strip::{InnerStages, ReversibleStrip};
use std::sync::Arc;

/// The state after `far` columns, as the far half of some boards.
#[derive(Clone, Debug)]
pub(crate) struct Meeting {
    pub far: usize,
    /// The columns of their near halves, in ascending order. They all have one layout.
    pub nears: Vec<usize>,
    /// Whether the last state of the sweep meets its own image. That uses the state up, and needs
    /// no room for a copy.
    pub is_own_image: bool,
}

impl Meeting {
    pub fn last_near(&self) -> usize {
        self.nears[self.nears.len() - 1]
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Shortcut {
    pub strip: Arc<ReversibleStrip>,
    /// The columns that are swept.
    pub columns: usize,
    pub meetings: Vec<Meeting>,
}

impl Shortcut {
    /// Those that are worth pricing. They stop in the middle, or at growing distances beyond it.
    /// The pairing with a state's own image can be used only if it `may_divide` by 2, or need not.
    pub fn candidates(
        schedule: &Schedule,
        strip: &Arc<ReversibleStrip>,
        may_divide: bool,
    ) -> impl Iterator<Item = Self> {
        let middle = strip.columns().saturating_sub(strip.reach).div_ceil(2);
        let distances =
            std::iter::successors(Some(0), |distance| Some(distance + 1 + distance / 4));
        let stops = distances.map(move |distance| middle + distance);
        let stops = stops.take_while(|stop| stop + strip.reach < strip.columns());
        stops.filter_map(move |stop| Self::stopping_at(schedule, strip, stop, may_divide))
    }

    /// From the longest board down, each far half is as short as it can be, and so serves the most.
    fn stopping_at(
        schedule: &Schedule,
        strip: &Arc<ReversibleStrip>,
        columns: usize,
        may_divide: bool,
    ) -> Option<Self> {
        let readouts = schedule.adjacency.problem.readouts.iter().rev();
        let mut boards = readouts.map(|cells| cells / strip.rows).peekable();
        let mut meetings: Vec<Meeting> = Vec::new();
        while let Some(&longest) = boards.peek().filter(|&&board| board > columns) {
            let far = longest.saturating_sub(strip.reach + columns).max(strip.shortest_half);
            let shortest = (2 * far + strip.reach).max(columns + 1);
            if shortest > longest {
                return None;
            }
            let is_own_image = far == columns
                && (may_divide || strip.inner_stages(schedule, far, None).shared_edges == 0);
            let first = meetings.len();
            while let Some(board) = boards.next_if(|&board| board >= shortest) {
                let near = board - strip.reach - far;
                let is_alike = |it: &&mut Meeting| strip.layout(it.nears[0]) == strip.layout(near);
                match meetings[first..].iter_mut().find(is_alike) {
                    Some(meeting) => meeting.nears.push(near),
                    None => meetings.push(Meeting { far, nears: vec![near], is_own_image }),
                }
            }
        }
        for meeting in &mut meetings {
            meeting.nears.reverse();
        }
        (!meetings.is_empty()).then(|| Self { strip: strip.clone(), columns, meetings })
    }

    pub fn last_stage(&self) -> usize {
        self.strip.last_stage(self.columns)
    }

    pub fn inner_stages(&self, schedule: &Schedule, meeting: &Meeting) -> InnerStages {
        let near = (!meeting.is_own_image).then(|| meeting.last_near());
        self.strip.inner_stages(schedule, meeting.far, near)
    }

    /// The readout in which two states meet.
    pub fn readout(&self, schedule: &Schedule, near: usize, far: usize) -> usize {
        let cells = (near + self.strip.reach + far) * self.strip.rows;
        schedule.adjacency.problem.readouts.binary_search(&cells).expect("they meet for a readout")
    }
}
