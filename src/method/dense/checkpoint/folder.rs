//! The files of a checkpoint: locked, verified, and replaced atomically.
//!
//! Invariant: the ledger on disk names only files that are whole and durable. Of several ranks, each
//! keeps the same ledger in memory and reads and writes its own parts, and the leader alone changes
//! the ledger on disk or deletes anything.

use super::ledger::{Fingerprint, Ledger, Snapshot};
use crate::base::{Checkpoint, Context, Lock, Team};
use crate::method::Label;
use crate::method::dense::arrangement::Pass;
use crate::method::dense::facts::{Facts, Namer, Slice};
use crate::method::dense::setup::SweepSetup;
use crate::method::dense::store::record::BUFFER_BYTES;
use crate::problem::Adjacency;
use crate::{Error, Modulus, Result};
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::Xxh3;

const LEDGER: &str = "tourcount.ledger";
const NEXT_LEDGER: &str = "tourcount.ledger.new";
const LOCK: &str = "tourcount.lock";

/// An open checkpoint.
pub(crate) struct Folder {
    pub(super) path: PathBuf,
    pub(super) ledger: Ledger,
    team: Team,
    /// It keeps the folder locked, if nothing else does.
    _checkpoint: Checkpoint,
}

impl Folder {
    /// Opens or starts a checkpoint. At a run's first sweep, a folder that is in use, damaged or for
    /// another question is refused before anything in it changes. The run's later sweeps, such as
    /// a second opinion, have other problems and just share the folder.
    pub fn open(
        checkpoint: &Checkpoint,
        adjacency: &Adjacency,
        matchings: bool,
        label: &Label,
        context: &Context,
    ) -> Result<Self> {
        if cfg!(target_endian = "big") {
            let why = "checkpoints need a little-endian processor; count without `checkpoint`";
            return Err(Error::Unsupported(why.into()));
        }
        let path = &checkpoint.path;
        let team = context.team();
        let mut folder = Self {
            path: path.clone(),
            ledger: Ledger::default(),
            team,
            _checkpoint: checkpoint.clone(),
        };
        let is_first_sweep = checkpoint.lock.get().is_none();
        let held = (is_first_sweep && team.leads()).then(|| lock(path)).transpose()?;
        folder.wait_for_all_ranks();
        let asked = Ledger {
            question: label.question.clone(),
            modulus: label.modulus.map(Modulus::get),
            columns: Namer::new(adjacency, matchings, false).prefixes(),
            ..Ledger::default()
        };
        folder.ledger = folder.read_ledger()?.unwrap_or_else(|| asked.clone());
        if is_first_sweep {
            folder.admit(asked)?;
            checkpoint.lock.get_or_init(|| held);
        }
        Ok(folder)
    }

    /// None if the checkpoint has yet to be started.
    fn read_ledger(&self) -> Result<Option<Ledger>> {
        match fs::read(self.path.join(LEDGER)) {
            Ok(bytes) => Ledger::read(&bytes).map(Some).map_err(|why| self.refusal(LEDGER, &why)),
            Err(why) if why.kind() != ErrorKind::NotFound => Err(self.failed("read")(why)),
            Err(_) if self.block_files().map_err(self.failed("read"))?.is_empty() => Ok(None),
            Err(_) => Err(self.refusal(LEDGER, "is missing")),
        }
    }

    /// Takes the folder for a question, which may be on a shorter or a longer board than its own.
    fn admit(&mut self, asked: Ledger) -> Result<()> {
        let mut ledger = self.ledger.clone();
        let is_same_strip = ledger.columns.iter().zip(&asked.columns).all(|(a, b)| a == b);
        if ledger.modulus != asked.modulus || !is_same_strip {
            return Err(Error::Invalid(format!(
                "the checkpoint {} is for another question ({}); name another folder",
                self.path.display(),
                ledger.question.escape_debug()
            )));
        }
        for snapshot in &ledger.snapshots {
            for part in self.own_parts(snapshot) {
                self.verify(&snapshot.file(part), snapshot.parts[part])?;
            }
        }
        if asked.columns.len() > ledger.columns.len() {
            ledger.question = asked.question;
            ledger.columns = asked.columns;
        }
        self.commit(ledger)
    }

    pub fn facts(&self) -> &Facts {
        &self.ledger.facts
    }

    pub fn slices(&self) -> &[Slice] {
        &self.ledger.slices
    }

    /// If it cannot be written now, it goes with the next that can.
    pub fn save_slice(&mut self, slice: Slice) -> Result<()> {
        self.ledger.slices.push(slice);
        self.commit(self.ledger.clone())
    }

    /// Looks into a folder without opening it: the slices that it holds, and whether the whole sweep
    /// has saved anything there.
    pub fn peek(checkpoint: &Checkpoint) -> (Vec<Slice>, bool) {
        let bytes = fs::read(checkpoint.path.join(LEDGER)).unwrap_or_default();
        let Ledger { slices, facts, snapshots, .. } = Ledger::read(&bytes).unwrap_or_default();
        (slices, !facts.0.is_empty() || !snapshots.is_empty())
    }

    /// The passes over boards that begin like this one, of which a state is saved.
    pub fn passes_saved(&self, setup: &SweepSetup) -> Vec<Pass> {
        let strip = Namer::of(setup).prefixes()[0];
        let snapshots = self.ledger.snapshots.iter();
        snapshots.filter(|snapshot| snapshot.strip == strip).map(Snapshot::pass).collect()
    }

    /// The parts of a snapshot that this rank reads.
    pub(super) fn own_parts(&self, snapshot: &Snapshot) -> impl Iterator<Item = usize> + use<> {
        (self.team.rank..snapshot.parts.len()).step_by(self.team.ranks)
    }

    fn verify(&self, name: &str, expected: Fingerprint) -> Result<()> {
        let file = match File::open(self.path.join(name)) {
            Err(why) if why.kind() == ErrorKind::NotFound => {
                return Err(self.refusal(name, "is missing"));
            }
            opened => opened.map_err(self.failed("read"))?,
        };
        let mut sink = Fingerprinter::new(io::sink());
        let copied = io::copy(&mut BufReader::with_capacity(BUFFER_BYTES, file), &mut sink);
        let bytes = copied.map_err(self.failed("read"))?;
        if bytes != expected.bytes {
            let why = format!("is damaged: it has {bytes} bytes, not {}", expected.bytes);
            return Err(self.refusal(name, &why));
        }
        if sink.fingerprint() != expected {
            return Err(self.refusal(name, "is damaged: it does not match its checksum"));
        }
        Ok(())
    }

    /// Has each rank `write` its part of a snapshot, and returns the fingerprints of them all.
    pub(super) fn write_parts(
        &self,
        snapshot: &Snapshot,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Vec<Fingerprint>> {
        let path = self.path.join(snapshot.file(self.team.rank));
        let attempt = || {
            let file = File::create(&path)?;
            let mut out = BufWriter::with_capacity(BUFFER_BYTES, Fingerprinter::new(&file));
            write(&mut out)?;
            out.flush()?;
            file.sync_all().map(|()| out.get_ref().fingerprint())
        };
        // Giving the space back is all that can be done on a full disk.
        let written = attempt().inspect_err(|_| drop(fs::remove_file(&path)));
        let own = written.map_err(self.failed("write"))?;
        // Each rank fills in its own row, so the sum over the ranks has every row.
        let mut rows = vec![[0; 3]; self.team.ranks];
        rows[self.team.rank] = [own.bytes, own.digest as u64, (own.digest >> 64) as u64];
        self.team.total(rows.as_flattened_mut());
        let of_row = |[bytes, low, high]: [u64; 3]| Fingerprint {
            bytes,
            digest: u128::from(high) << 64 | u128::from(low),
        };
        Ok(rows.into_iter().map(of_row).collect())
    }

    /// Replaces the ledger, and deletes the files that it does not name.
    pub(super) fn commit(&mut self, ledger: Ledger) -> Result<()> {
        // No rank may still be reading the old files, nor already writing the next.
        self.wait_for_all_ranks();
        if self.team.leads() {
            self.replace_ledger(&ledger).map_err(self.failed("write"))?;
        }
        self.wait_for_all_ranks();
        self.ledger = ledger;
        Ok(())
    }

    fn replace_ledger(&self, ledger: &Ledger) -> io::Result<()> {
        let mut file = File::create(self.path.join(NEXT_LEDGER))?;
        file.write_all(ledger.write().as_bytes())?;
        file.sync_all()?;
        fs::rename(self.path.join(NEXT_LEDGER), self.path.join(LEDGER))?;
        sync_folder(&self.path)?;
        let mut stale = self.block_files()?;
        for snapshot in &ledger.snapshots {
            for part in 0..snapshot.parts.len() {
                stale.remove(&snapshot.file(part));
            }
        }
        for name in stale {
            fs::remove_file(self.path.join(name))?;
        }
        Ok(())
    }

    fn wait_for_all_ranks(&self) {
        self.team.any(false);
    }

    fn block_files(&self) -> io::Result<hashbrown::HashSet<String>> {
        let mut names = hashbrown::HashSet::new();
        for entry in fs::read_dir(&self.path)? {
            names.insert(entry?.file_name().to_string_lossy().into_owned());
        }
        names.retain(|name| name.starts_with("tourcount-") && name.ends_with(".blocks"));
        Ok(names)
    }

    pub(super) fn failed(&self, verb: &str) -> impl FnOnce(io::Error) -> Error + use<> {
        Error::io(format!("cannot {verb} the checkpoint {}", self.path.display()))
    }

    fn refusal(&self, file: &str, why: &str) -> Error {
        Error::Invalid(format!(
            "the checkpoint file {} {why}; restore it from a copy, or name another folder",
            self.path.join(file).display()
        ))
    }
}

/// Passes bytes on, and takes their [`Fingerprint`].
struct Fingerprinter<W> {
    out: W,
    hasher: Xxh3,
    bytes: u64,
}

impl<W> Fingerprinter<W> {
    fn new(out: W) -> Self {
        Self { out, hasher: Xxh3::new(), bytes: 0 }
    }

    fn fingerprint(&self) -> Fingerprint {
        Fingerprint { bytes: self.bytes, digest: self.hasher.digest128() }
    }
}

impl<W: Write> Write for Fingerprinter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.out.write(bytes)?;
        self.hasher.update(&bytes[..written]);
        self.bytes += written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Makes a rename in a folder durable, where the file system can.
fn sync_folder(path: &Path) -> io::Result<()> {
    let synced = if cfg!(unix) { File::open(path)?.sync_all() } else { Ok(()) };
    let cannot = [ErrorKind::Unsupported, ErrorKind::InvalidInput];
    synced.or_else(|why| if cannot.contains(&why.kind()) { Ok(()) } else { Err(why) })
}

fn lock(path: &Path) -> Result<Lock> {
    let name = path.display();
    fs::create_dir_all(path).map_err(Error::io(format!("cannot create the checkpoint {name}")))?;
    let lock = Lock::take(&path.join(LOCK));
    lock.map_err(Error::io(format!("cannot lock the checkpoint {name}")))?.map_err(|holder| {
        Error::Invalid(format!("the checkpoint {name} is held by {holder}, or name another folder"))
    })
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_file_system_without_syncs_still_holds_a_checkpoint() {
        // The kernel refuses to sync this folder, as some network file systems do.
        assert!(File::open("/proc").unwrap().sync_all().is_err());
        sync_folder("/proc".as_ref()).unwrap();
    }
}
