//! Standard output, standard error and the interrupt key.

mod destination;
mod lines;
mod meter;
pub(crate) mod pace;
mod partial;
mod rerun;
mod signals;

use destination::Destination;
use lines::WholeLines;
use meter::Meter;
use partial::unwritable;
use rerun::Results;
use std::fmt::Display;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use tourcount::format::Note;
pub(super) use tourcount::format::unwritten;
use tourcount::{Cancel, Options, Result};

/// The exit status after Ctrl-C or SIGTERM.
pub(super) const INTERRUPTED: u8 = 130;

/// How long an interrupted command may take to stop by itself.
const GRACE: Duration = Duration::from_secs(1);

const SAVING: &str = "note: saving after the step under way; if the run is killed before that, \
    the previous save stays good\n";

/// The user's side of a command.
pub(crate) struct Console {
    quiet: bool,
    /// What a b-file records as its command.
    pub command: String,
    /// Set on all the ranks of a cluster but the first.
    silent: AtomicBool,
    /// Set once an interrupted command has something to save, to the note that says so.
    saving: Arc<OnceLock<&'static str>>,
    meter: Arc<Meter>,
    /// Thrown by Ctrl-C and SIGTERM.
    cancel: Cancel,
}

impl Console {
    pub fn new(quiet: bool) -> Self {
        Self {
            quiet,
            command: String::new(),
            silent: AtomicBool::default(),
            saving: Arc::default(),
            meter: Arc::new(Meter::new()),
            cancel: Cancel::default(),
        }
    }

    /// Makes a signal to stop throw the switch, and end the program if that is not enough.
    pub fn catch_interrupts(&self) {
        let cancel = self.cancel.clone();
        let meter = Arc::clone(&self.meter);
        let saving = Arc::clone(&self.saving);
        signals::catch(move || {
            let again = cancel.is_cancelled();
            cancel.cancel();
            if let Some(note) = saving.get().filter(|_| !again) {
                meter.clear();
                // With standard error closed there is nobody left to tell.
                let _ = std::io::stderr().write_all(note.as_bytes());
                return;
            }
            std::thread::sleep(GRACE);
            meter.clear();
            std::process::exit(INTERRUPTED.into());
        });
    }

    /// Lets an interrupted command take as long as it needs, until a second signal.
    pub fn wait_for_saving(&self) {
        self.saving
            .get_or_init(|| if self.quiet || self.silent.load(Relaxed) { "" } else { SAVING });
    }

    /// Prints and writes nothing from now on, but for a [`shout`](Self::shout).
    #[cfg(feature = "mpi")]
    pub fn fall_silent(&self) {
        self.silent.store(true, Relaxed);
    }

    /// Wires options to the command, the progress display and the interrupt key.
    pub fn watch(&self, options: Options) -> Options {
        let options = options.command(&self.command).cancel(self.cancel.clone());
        if self.quiet || self.silent.load(Relaxed) {
            return options;
        }
        let meter = Arc::clone(&self.meter);
        let options = options.on_progress(move |now| meter.show(now));
        let meter = Arc::clone(&self.meter);
        options.on_notice(move |text| print_line(&meter, format_args!("note: {text}")))
    }

    /// The options of a search that shows no progress.
    pub fn unwatched(&self) -> Options {
        Options::default().cancel(self.cancel.clone())
    }

    /// Takes the progress bar off the screen, until there is more progress.
    pub fn clear_progress(&self) {
        self.meter.clear();
    }

    /// A line on standard error that `--quiet` keeps: an error, or why there is no result.
    pub fn say(&self, message: impl Display) {
        if !self.silent.load(Relaxed) {
            self.shout(message);
        }
    }

    /// A line on standard error, from whichever rank this is.
    pub fn shout(&self, message: impl Display) {
        print_line(&self.meter, message);
    }

    /// A line on standard error that `--quiet` drops.
    pub fn note(&self, message: impl Display) {
        if !self.quiet {
            self.say(format_args!("note: {message}"));
        }
    }

    /// A [`note`](Self::note) for each.
    pub fn notes(&self, messages: &[impl Display]) {
        for message in messages {
            self.note(message);
        }
    }

    /// A line for each, which `--quiet` keeps.
    pub fn warnings(&self, messages: &[impl Display]) {
        for message in messages {
            self.say(format_args!("warning: {message}"));
        }
    }

    /// What [tells](Self::tell) the notes on the files of a request.
    pub fn listener(&self) -> impl Fn(&Note) {
        |note| self.tell(note)
    }

    /// A reader's note. `--quiet` drops a remark, but never a guess.
    pub fn tell(&self, note: &Note) {
        if note.is_guess() || !self.quiet {
            self.say(format_args!("note: {note}"));
        }
    }

    /// Lets `write` produce the results, through a buffer, on standard output or in a file. The
    /// file gets its name only once `write` has succeeded; until then it is `FILE.partial`.
    pub fn output<T>(
        &self,
        file: Option<&Path>,
        write: impl FnOnce(&mut dyn Write) -> Result<T>,
    ) -> Result<T> {
        if self.silent.load(Relaxed) {
            return write(&mut std::io::sink());
        }
        let name = file.unwrap_or("-".as_ref());
        let mut file = match Destination::of(file).map_err(unwritable(name))? {
            Destination::Screen => return buffered(Screen(&self.meter), write),
            Destination::Stream(file) => return buffered(WholeLines::new(file), write),
            Destination::File(target) => Results::open(target)?,
        };
        if !file.ours.is_locked {
            self.note(format_args!(
                "this file system has no locks, so another run may replace {}; the results gather in {}",
                name.display(),
                file.ours.path.display()
            ));
        }
        let written = buffered(&mut file, write).and_then(|value| Ok((value, file.finish()?)));
        let (outcome, earlier) = match written {
            Ok((value, earlier)) => (Ok(value), earlier),
            Err(error) => {
                let left = file.abandon();
                if let Some(ours) = left.ours {
                    self.note(format_args!("what was finished is in {}", ours.display()));
                }
                (Err(error), left.earlier)
            }
        };
        if let Some(earlier) = earlier {
            self.note(format_args!("an earlier run got further, and {} stays", earlier.display()));
        }
        outcome
    }
}

/// Takes the bar off standard error, and puts a line there.
fn print_line(meter: &Meter, message: impl Display) {
    meter.clear();
    let message = in_flags(&message.to_string());
    // With standard error closed there is nobody left to tell.
    let _ = std::io::stderr().write_all(format!("{message}\n").as_bytes());
}

fn buffered<T>(out: impl Write, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut out = BufWriter::new(out);
    let value = write(&mut out)?;
    out.flush().map_err(unwritten)?;
    Ok(value)
}

/// Standard output, which may share a terminal with the progress bar.
struct Screen<'a>(&'a Meter);

impl Write for Screen<'_> {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.clear();
        std::io::stdout().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        std::io::stdout().flush()
    }
}

/// Spells the library's settings in a message as flags.
pub(super) fn in_flags(message: &str) -> String {
    tourcount::Setting::reword(message, |setting| {
        let flag = match setting.name {
            "modulus" => "mod".into(),
            name => name.replace('_', "-"),
        };
        Some(match setting.value {
            Some(value) => format!("--{flag} {value}"),
            None => format!("--{flag}"),
        })
    })
}
