//! A state that is larger than memory, streamed through files once per stage.
//!
//! Each result is appended to the file that owns its job in the next stage, and that stage reads a
//! few whole files at a time. The files have no names, so they vanish however the run ends.

use super::Store;
use super::blocks::{Pool, Spares};
use super::jobs::{Entry, Jobs};
use super::record::{self, BUFFER_BYTES, Decoder};
use crate::base::Context;
use crate::base::units::bytes;
use crate::method::dense::cost::{MOST_PARTITIONS, TOGETHER};
use crate::method::dense::partition::Partitions;
use crate::method::dense::setup::Setup;
use crate::method::dense::state::frontier::counts;
use crate::{Error, Result};
use rayon::prelude::*;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::Path;

pub(crate) struct Disk<'a> {
    setup: &'a Setup<'a>,
    context: &'a Context,
    folder: &'a Path,
    /// The bytes of state to hold in memory at once.
    partition_bytes: f64,
    /// Whether the counts may gain limbs.
    limbs: bool,
    partitions: Partitions,
    ready: Files,
    collected: Files,
}

/// The blocks of one boundary.
#[derive(Default)]
struct Files {
    boundary: usize,
    planes: usize,
    files: Vec<File>,
}

/// Refuses a folder that cannot take this many bytes.
pub(crate) fn check_space(folder: &Path, option: &str, needed: u64) -> Result<()> {
    let name = folder.display();
    std::fs::create_dir_all(folder)
        .map_err(Error::io(format!("cannot create {name} for {option}")))?;
    let free = fs4::available_space(folder)
        .map_err(Error::io(format!("cannot find the free space in {name}")))?;
    if needed > free {
        let (needed, free) = (bytes(needed), bytes(free));
        return Err(Error::Limit(format!(
            "{option} needs about {needed} of disk and {name} has {free} free; name a larger disk"
        )));
    }
    Ok(())
}

impl<'a> Disk<'a> {
    pub fn new(
        setup: &'a Setup,
        folder: &'a Path,
        partition_bytes: f64,
        limbs: bool,
        context: &'a Context,
    ) -> Self {
        // If the limit stays too low, opening the files will say so.
        let _ = rlimit::increase_nofile_limit((2 * TOGETHER * MOST_PARTITIONS + 200) as u64);
        let (partitions, ready, collected) = Default::default();
        Self { setup, context, folder, partition_bytes, limbs, partitions, ready, collected }
    }
}

pub(super) fn failed(folder: &Path) -> impl FnOnce(io::Error) -> Error {
    Error::io(format!("cannot spill to {}", folder.display()))
}

impl Store for Disk<'_> {
    fn open(&mut self, boundary: usize, pool: &Pool) -> Result<()> {
        // A share has to fit before and after the stage that reads it, which may add a limb.
        let stages = boundary.saturating_sub(1)..self.setup.stages().min(boundary + 1);
        let most = stages
            .map(|stage| counts(&self.setup.expected(stage), self.setup.matchings))
            .fold(1.0, f64::max);
        let planes = pool.planes()
            + usize::from(
                self.limbs
                    && self.setup.likely_planes(self.setup.stages().min(boundary + 1))
                        > pool.planes(),
            );
        let shares =
            (most * (planes * pool.word_bytes()) as f64 / self.partition_bytes).ceil() as usize;
        let files = (0..TOGETHER * shares.clamp(1, MOST_PARTITIONS))
            .map(|_| tempfile::tempfile_in(self.folder));
        let files = files.collect::<io::Result<_>>().map_err(failed(self.folder))?;
        self.ready = std::mem::replace(
            &mut self.collected,
            Files { boundary, planes: pool.planes(), files },
        );
        Ok(())
    }

    fn take(&mut self, pool: &Pool) -> Result<Option<Jobs>> {
        let Files { boundary, planes, files } = &mut self.ready;
        if files.is_empty() {
            return Ok(None);
        }
        pool.rewind();
        // The first files hold the largest jobs, so each goes with one of the last.
        let share: [File; TOGETHER] = [files.remove(0), files.remove(files.len() - 1)];
        let load = |mut file: File| {
            let (mut jobs, mut buffer) = (Jobs::default(), vec![0; BUFFER_BYTES]);
            let mut decoder = Decoder::new(self.setup, *boundary, *planes, pool);
            file.rewind().map_err(failed(self.folder))?;
            loop {
                match file.read(&mut buffer) {
                    Ok(0) => return Ok(jobs),
                    Ok(length) => decoder.feed(&buffer[..length], &mut jobs)?,
                    Err(why) if why.kind() == io::ErrorKind::Interrupted => {}
                    Err(why) => return Err(failed(self.folder)(why)),
                }
            }
        };
        let loaded: Vec<Jobs> = self
            .context
            .pool()?
            .install(|| share.into_par_iter().map(load).collect::<Result<_>>())?;
        let mut jobs = Jobs::default();
        loaded.into_iter().for_each(|part| jobs.merge(part));
        Ok(Some(jobs))
    }

    fn put(&mut self, jobs: Jobs, pool: &Pool) -> Result<()> {
        let Files { boundary, files, .. } = &mut self.collected;
        let parts = jobs.split(self.partitions.get(self.setup, *boundary, files.len()));
        let append = |(entries, file): (Vec<Entry>, &mut File)| {
            let (mut out, mut spares) =
                (BufWriter::with_capacity(BUFFER_BYTES, file), Spares::default());
            for entry in entries {
                record::write(&entry, pool, &mut out)?;
                spares.push(entry.1);
            }
            pool.give_back(&mut spares);
            out.flush()
        };
        let written =
            self.context.pool()?.install(|| parts.into_par_iter().zip(files).try_for_each(append));
        written.map_err(failed(self.folder))
    }

    fn export(&mut self, _: &Pool, out: &mut dyn Write) -> io::Result<()> {
        for file in &mut self.collected.files {
            file.rewind()?;
            io::copy(&mut io::BufReader::with_capacity(BUFFER_BYTES, file), out)?;
        }
        Ok(())
    }
}
