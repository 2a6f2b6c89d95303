//! Putting lines in the log for good.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Base;
use super::disk::{self, Durability};
use super::scan::LOG;
use crate::model::{Code, Error, IoContext, Result, fault};
use crate::platform::links::no_follow;
use crate::platform::stamp::signature;
use crate::platform::sync::sync_folder;

/// Long enough for an editor's `git status` or an ordinary checkout.
const GIT_PATIENCE: Duration = Duration::from_secs(3);

/// A line that is not yet in its file.
pub struct Pending {
    pub file: String,
    pub text: String,
}

/// Lines that are synced to disk.
pub struct Appended {
    /// The new signature of each file that was written.
    pub signatures: Vec<(String, i64)>,
    /// What was added to the single log, and where.
    tail: Option<(u64, Vec<u8>)>,
}

impl Base {
    /// Waits briefly while git holds the index: a line appended during a checkout would be lost.
    pub(super) fn wait_for_git(&self) -> Result<()> {
        let layout = self.location.storage().ok().flatten().filter(|_| !self.settings.is_inside_git_commit);
        let Some(layout) = layout else { return Ok(()) };
        let started = Instant::now();
        while layout.is_index_locked() {
            if started.elapsed() > GIT_PATIENCE {
                let lock = layout.git_dir.join("index.lock");
                return Err(Error::new(
                    Code::Busy,
                    format!(
                        "git is changing this checkout ({} exists), so nothing was written",
                        lock.display()
                    ),
                    "Try again when git has finished. If no git is running, remove that file.",
                ));
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        Ok(())
    }

    /// Makes sure of the merge rules in `.gitattributes`, and says whether any was missing.
    pub(super) fn ensure_attributes(&self) -> bool {
        let path = self.dir().join(".gitattributes");
        disk::complete(&path, |found| self.location.missing_attributes(found)).unwrap_or_else(|cause| {
            self.note(format!(
                "{} is left untouched ({cause}), so the log may not merge cleanly.",
                path.display()
            ));
            false
        })
    }

    /// On an error the log is as it was. `meanwhile` runs while the single log is synced; segments leave it out.
    pub(super) fn append(&self, lines: &[Pending], meanwhile: impl FnOnce()) -> Result<Appended> {
        self.ensure_attributes();
        // This asks git, so only the first line of a layout pays for it. `sync` asks again.
        if lines
            .first()
            .and_then(|line| line.file.split('/').next())
            .is_some_and(|top| !self.dir().join(top).exists())
        {
            self.ensure_log_is_carried();
            self.ensure_line_ends();
        }
        if lines.iter().all(|line| line.file == LOG) {
            let path = self.dir().join(LOG);
            let known = self.store.log_file(LOG)?.map_or(0, |(_, signature)| signature);
            return self.append_to_single(lines, known, meanwhile).context("append to", &path);
        }
        let mut signatures = Vec::new();
        for Pending { file, text } in lines {
            let is_first = !self.dir().join(super::scan::SEGMENTS).exists();
            let written =
                self.replace(file, format!("{text}\n").as_bytes(), Durability::Synced).and_then(|about| {
                    signatures.push((file.clone(), signature(file, &about)));
                    if is_first { sync_folder(self.dir()).context("sync", self.dir()) } else { Ok(()) }
                });
            if let Err(error) = written {
                // This one is in place too, if only the sync of its folder failed.
                let files = signatures.iter().map(|(file, _)| file).chain([file]);
                files.for_each(|file| drop(fs::remove_file(self.dir().join(file))));
                return Err(error);
            }
        }
        Ok(Appended { signatures, tail: None })
    }

    fn append_to_single(
        &self,
        lines: &[Pending],
        known: i64,
        meanwhile: impl FnOnce(),
    ) -> io::Result<Appended> {
        let mut file = Arc::new(no_follow().read(true).append(true).create(true).open(self.dir().join(LOG))?);
        let before = file.metadata()?;
        let mut text = Vec::new();
        if ends_mid_line(&file, before.len())? {
            text.push(b'\n');
        }
        for line in lines {
            text.extend_from_slice(line.text.as_bytes());
            text.push(b'\n');
        }
        let synced = (|| {
            fault::point("write:append")?;
            file.write_all(&text)?;
            fault::point("write:sync")?;
            self.syncer.sync_during(&file, meanwhile)?;
            if before.len() == 0 { sync_folder(self.dir()) } else { Ok(()) }
        })();
        synced.inspect_err(|_| drop(file.set_len(before.len())))?;

        // If anyone else wrote to the file since it was taken in, a wrong signature has it read again.
        let is_all_known = |after: &fs::Metadata| {
            (before.len() == 0 && known == 0 || signature(LOG, &before) == known)
                && after.len() == before.len() + text.len() as u64
        };
        let after = file.metadata().ok().filter(is_all_known).map_or(1, |after| signature(LOG, &after));
        Ok(Appended { signatures: vec![(LOG.to_owned(), after)], tail: Some((before.len(), text)) })
    }

    /// Fails if git, which began a checkout just as the lines were written, has taken them away.
    pub(super) fn confirm(&self, appended: &Appended) -> Result<()> {
        let _ = fault::point("write:confirm");
        // A segment is an untracked file, which a checkout leaves alone.
        let Some((offset, text)) = &appended.tail else { return Ok(()) };
        let unconfirmed = |fact: &str| {
            let hint = "When git has finished, look at `fieldbook log`. If the write is not there, repeat it, or \
                        bring it back with `fieldbook recover`.";
            Error::new(Code::Busy, format!("the write is not confirmed: {fact}"), hint)
        };
        self.wait_for_git().map_err(|_| unconfirmed("git began to change this checkout meanwhile"))?;
        let path = self.dir().join(LOG);
        let mut found = vec![0; text.len()];
        let is_in_place = File::open(&path).and_then(|file| read_at(&file, *offset, &mut found)).is_ok();
        let is_elsewhere =
            || fs::read(&path).is_ok_and(|log| memchr::memmem::find(&log, text.trim_ascii()).is_some());
        if is_in_place && found == *text || is_elsewhere() {
            return Ok(());
        }
        Err(unconfirmed("the log was replaced meanwhile"))
    }
}

fn ends_mid_line(file: &File, len: u64) -> io::Result<bool> {
    let mut last = [b'\n'];
    if len > 0 {
        read_at(file, len - 1, &mut last)?;
    }
    Ok(last != [b'\n'])
}

fn read_at(mut file: &File, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(buffer)
}
