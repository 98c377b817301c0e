//! Output to a file, which spares what an earlier run left in `FILE.partial`.
//!
//! Until the new results have passed the old, they gather in `FILE.partial.new`. Then that file
//! takes the place of `FILE.partial`. Comments do not count, since a header records the command.

use super::partial::{PartialFile, unwritable};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::PathBuf;
use tourcount::Result;

/// The results of this run, and of an earlier one that got further.
pub(super) struct Results {
    pub ours: PartialFile,
    earlier: Option<Earlier>,
}

struct Earlier {
    /// It holds the lock that keeps other runs out.
    file: PartialFile,
    /// The bytes of its results.
    length: u64,
    /// What this run has written.
    rival: Length,
}

/// The files that a run leaves beside its target.
pub(super) struct Left {
    pub ours: Option<PathBuf>,
    pub earlier: Option<PathBuf>,
}

impl Results {
    pub fn open(target: PathBuf) -> Result<Self> {
        let found = PartialFile::open(target)?;
        let mut old = Length::default();
        io::copy(&mut found.file(), &mut old).map_err(unwritable(&found.path))?;
        found.file().rewind().map_err(unwritable(&found.path))?;
        let length = old.whole_lines + old.unended;
        if length == 0 {
            return Ok(Self { ours: found, earlier: None });
        }
        let ours = found.successor()?;
        Ok(Self { ours, earlier: Some(Earlier { file: found, length, rival: Length::default() }) })
    }

    /// Gives the results their name, and says where an earlier run's longer ones still are.
    pub fn finish(&mut self) -> Result<Option<PathBuf>> {
        self.ours.finish()?;
        Ok(self.earlier.take().map(|earlier| earlier.file.path))
    }

    /// Keeps what this run has finished, unless the earlier one has all that.
    pub fn abandon(self) -> Left {
        let Some(Earlier { file, .. }) = self.earlier else {
            return Left { ours: self.ours.abandon(), earlier: None };
        };
        let is_removed = |path: &PathBuf| {
            let is_repeated = File::open(path).and_then(|ours| begins_with(file.file(), &ours));
            is_repeated.unwrap_or(false) && fs::remove_file(path).is_ok()
        };
        let ours = self.ours.abandon().filter(|path| !is_removed(path));
        Left { ours, earlier: Some(file.path) }
    }
}

impl Write for Results {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.ours.write(bytes)?;
        if let Some(earlier) = &mut self.earlier {
            earlier.rival.write_all(&bytes[..written])?;
            if earlier.rival.whole_lines >= earlier.length {
                self.ours.move_to(earlier.file.path.clone())?;
                self.earlier = None;
            }
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.ours.flush()
    }
}

/// Whether the results in one file begin with all those in another.
fn begins_with(longer: &File, shorter: &File) -> io::Result<bool> {
    let results = |file| {
        let lines = BufReader::new(file).split(b'\n');
        lines.filter(|line| !line.as_ref().is_ok_and(|line| line.starts_with(b"#")))
    };
    let mut longer = results(longer);
    for line in results(shorter) {
        if longer.next().transpose()? != Some(line?) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Counts the bytes that are written to it, but not those of comments.
#[derive(Default)]
struct Length {
    whole_lines: u64,
    unended: u64,
    in_comment: bool,
}

impl Write for Length {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.in_comment |= self.unended == 0 && piece.starts_with(b"#");
            if !self.in_comment {
                self.unended += piece.len() as u64;
            }
            if piece.ends_with(b"\n") {
                self.whole_lines += std::mem::take(&mut self.unended);
                self.in_comment = false;
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeMap;

    const OLD: &str = "# old\n1 1\n2 4\n3 9\n";

    /// What is in the folder after a run that finds `OLD`, writes this byte by byte, and then ends so.
    fn after(text: &str, end: fn(Results)) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("b.partial"), OLD).unwrap();
        let mut results = Results::open(folder.path().join("b")).unwrap();
        for byte in text.bytes() {
            results.write_all(&[byte]).unwrap();
            assert!(Results::open(folder.path().join("b")).is_err(), "the lock is never let go");
        }
        end(results);
        let files = fs::read_dir(&folder).unwrap().map(Result::unwrap);
        let files = BTreeMap::from_iter(files.map(|file| (file.file_name(), file.path())));
        let shown = |(name, path): (std::ffi::OsString, PathBuf)| {
            format!("{}: {}", name.display(), fs::read_to_string(path).unwrap())
        };
        files.into_iter().map(shown).collect()
    }

    #[test]
    fn old_terms_stay_until_the_new_ones_pass_them() {
        let killed = drop::<Results>;
        let stopped = |results: Results| drop(results.abandon());
        let finished = |mut results: Results| drop(results.finish().unwrap());
        let old = &format!("b.partial: {OLD}")[..];
        let fewer = "# a header that is longer than all the old file\n1 1\n2 4\n3 9";
        assert_eq!(after("", stopped), [old]);
        assert_eq!(after(fewer, stopped), [old]);
        assert_eq!(after(fewer, killed), [old, &format!("b.partial.new: {fewer}")]);
        assert_eq!(after("1 2\n", stopped), [old, "b.partial.new: 1 2\n"]);
        assert_eq!(after("1 1\n", finished), ["b: 1 1\n", old]);
        let more = "1 1\n2 4\n3 9\n4 16\n";
        assert_eq!(after(more, killed), [format!("b.partial: {more}")]);
        assert_eq!(after(&OLD[6..], finished), [format!("b: {}", &OLD[6..])]);
    }
}
