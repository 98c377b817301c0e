//! The time left, from the pace at which the share done has grown.

use std::time::Duration;
use tourcount::Progress;
use tourcount::format::units::duration;

/// A fall in the share done of less than a bar can show is not taken for new work.
const JITTER: f64 = 0.01;
/// The pace is believed once it has been watched over this share of the work, or for this long.
const TELLING_SHARE: f64 = 0.01;
const TELLING_TIME: Duration = Duration::from_secs(60);

/// The share that was done at some time.
#[derive(Clone, Copy)]
struct Mark {
    time: Duration,
    fraction: f64,
}

/// It measures over the last half to three quarters of the time. So it forgets a slow start, and
/// the leap with which a run resumes from its checkpoint.
#[derive(Default)]
pub(crate) struct Pace {
    marks: Option<Marks>,
}

struct Marks {
    began: Duration,
    /// The pace is measured from here.
    older: Mark,
    /// This becomes the older one when the work has gone on for twice as long as it had then.
    newer: Mark,
    latest: Mark,
}

impl Pace {
    /// Takes the share that is done at this time. A share of 0, or one that falls back, means that
    /// new work begins.
    pub fn observe(&mut self, fraction: f64, time: Duration) {
        let now = Mark { time, fraction };
        self.marks.take_if(|marks| fraction == 0.0 || fraction < marks.latest.fraction - JITTER);
        let marks =
            self.marks.get_or_insert(Marks { began: time, older: now, newer: now, latest: now });
        marks.latest = now;
        if time - marks.began >= 2 * (marks.newer.time - marks.began) {
            marks.older = std::mem::replace(&mut marks.newer, now);
        }
    }

    fn seconds_left(&self) -> Option<f64> {
        let Marks { older, latest, .. } = self.marks.as_ref()?;
        let share = latest.fraction - older.fraction;
        let time = latest.time - older.time;
        let is_telling = share >= TELLING_SHARE || (share > 0.0 && time >= TELLING_TIME);
        let rest = 1.0 - latest.fraction;
        (is_telling && rest > 0.0).then(|| time.as_secs_f64() * rest / share)
    }

    /// Such as `40%: about 3.5 min left, slice 2 of 7, 50.0 MB`. The share is rounded down, so that
    /// 100% means done.
    pub fn describe(&self, progress: &Progress) -> String {
        if progress.optimum.is_some() {
            return progress.to_string();
        }
        let percent = (100.0 * progress.fraction) as u32;
        let mut details = Vec::new();
        details.extend(self.seconds_left().map(|left| format!("about {} left", duration(left))));
        details.extend(Some(progress.to_string()).filter(|place| !place.is_empty()));
        if details.is_empty() {
            format!("{percent}%")
        } else {
            format!("{percent}%: {}", details.join(", "))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds left after these shares, which come a second apart.
    fn left_after(shares: impl IntoIterator<Item = f64>) -> Option<f64> {
        let mut pace = Pace::default();
        for (second, share) in (0..).zip(shares) {
            pace.observe(share, Duration::from_secs(second));
        }
        pace.seconds_left().map(f64::round)
    }

    #[test]
    fn the_time_left_follows_the_pace_of_the_work_under_way() {
        let steady = |from: u8, to: u8| (from..=to).map(|percent| f64::from(percent) / 100.0);
        assert_eq!(left_after(steady(0, 30)), Some(70.0));
        let resumed = steady(0, 0).chain(steady(80, 90));
        assert_eq!(left_after(resumed), Some(10.0));
        let another_sweep = [0.5, 0.99].into_iter().chain(steady(1, 5));
        assert_eq!(left_after(another_sweep), Some(95.0));
    }

    #[test]
    fn no_time_is_told_from_too_little_or_at_the_end() {
        let crawl = |seconds: u8| (0..seconds).map(|second| f64::from(second) / 1e6);
        assert_eq!(left_after(crawl(10)), None);
        assert_eq!(left_after(crawl(201)), Some(999_800.0));
        assert_eq!(left_after([0.5; 200]), None);
        assert_eq!(left_after([0.0, 0.5, 1.0]), None);
    }

    #[test]
    fn a_line_claims_no_more_than_is_known() {
        let mut pace = Pace::default();
        let mut progress = Progress::default();
        assert_eq!(pace.describe(&progress), "0%");
        progress.fraction = 0.999;
        progress.column = 13;
        progress.columns = 15;
        assert_eq!(pace.describe(&progress), "99%: column 13 of 15");
        progress.sliced = true;
        progress.pass = 2;
        progress.passes = 7;
        progress.fraction = 0.25;
        pace.observe(0.0, Duration::ZERO);
        pace.observe(0.25, Duration::from_secs(70));
        assert_eq!(pace.describe(&progress), "25%: about 3.5 min left, slice 2 of 7");
    }
}
