//! What a long count says at its start, while there is still time to begin it otherwise.

use crate::base::units::duration;
use crate::base::{Checkpoint, Context};

/// For a count that is forecast to take so long, and that these `settings` would save.
pub(crate) fn say_unsaved(seconds: f64, settings: &str, context: &Context) {
    context.notify(format!(
        "this count is forecast to take {}, and nothing is being saved; with {settings} \
         the same command would go on after a crash",
        duration(seconds)
    ));
}

pub(crate) fn say_saved(checkpoint: &Checkpoint, seconds_at_risk: f64, context: &Context) {
    context.notify(format!(
        "saving in {}, from which the same command goes on; a crash is forecast to lose at most {}",
        checkpoint.path.display(),
        duration(seconds_at_risk)
    ));
}
