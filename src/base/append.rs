//! Appending lines to the log, durably.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::time::{Duration, Instant};

use super::folder::{Durability, Folder};
use super::git_rules::{ensure_attributes, ensure_line_ends, ensure_log_is_not_ignored};
use super::names::{LOG, SEGMENTS};
use super::request::Request;
use crate::model::{Code, Error, IoContext, Result, fault};
use crate::platform::links::no_follow;
use crate::platform::replace::cut_back;
use crate::platform::stamp::signature;
use crate::platform::sync::{sync_file, sync_folder};
use crate::store::Store;

/// Long enough for an editor's `git status` or an ordinary checkout.
const GIT_WAIT: Duration = Duration::from_secs(3);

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

/// Waits briefly while git holds the index: a line appended during a checkout would be lost.
pub fn wait_for_git(base: &Folder, request: &Request) -> Result<()> {
    let layout = base.location().storage().ok().flatten().filter(|_| !request.settings.is_inside_git_commit);
    let Some(layout) = layout else { return Ok(()) };
    let started = Instant::now();
    while layout.is_index_locked() {
        if started.elapsed() > GIT_WAIT {
            let lock = layout.git_dir.join("index.lock");
            return Err(Error::new(
                Code::Busy,
                format!("git is changing this checkout ({} exists), so nothing was written", lock.display()),
                "Try again when git has finished. If no git is running, remove that file.",
            ));
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    Ok(())
}

/// On an error the log is as it was.
pub fn append(base: &Folder, store: &Store, request: &Request, lines: &[Pending]) -> Result<Appended> {
    ensure_attributes(base, request);
    // This asks git, so it is done only for the first line of a layout. `sync` asks again.
    if lines
        .first()
        .and_then(|line| line.file.split('/').next())
        .is_some_and(|top| !base.dir().join(top).exists())
    {
        ensure_log_is_not_ignored(base, request);
        ensure_line_ends(base, request);
    }
    if lines.iter().all(|line| line.file == LOG) {
        let path = base.dir().join(LOG);
        let known = store.log_file(LOG)?.map_or(0, |(_, signature)| signature);
        return append_to_single(base, lines, known).context("append to", &path);
    }
    let mut signatures = Vec::new();
    for Pending { file, text } in lines {
        let is_first = !base.dir().join(SEGMENTS).exists();
        let written =
            base.replace(file, format!("{text}\n").as_bytes(), Durability::Synced).and_then(|about| {
                signatures.push((file.clone(), signature(file, &about)));
                if is_first { sync_folder(base.dir()).context("sync", base.dir()) } else { Ok(()) }
            });
        if let Err(error) = written {
            // This one is in place too, if only the sync of its folder failed.
            let files = signatures.iter().map(|(file, _)| file).chain([file]);
            files.for_each(|file| drop(fs::remove_file(base.dir().join(file))));
            return Err(error);
        }
    }
    Ok(Appended { signatures, tail: None })
}

fn append_to_single(base: &Folder, lines: &[Pending], known: i64) -> io::Result<Appended> {
    let path = base.dir().join(LOG);
    let mut file = no_follow().read(true).append(true).create(true).open(&path)?;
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
        sync_file(&file)?;
        if before.len() == 0 { sync_folder(base.dir()) } else { Ok(()) }
    })();
    synced.inspect_err(|_| drop(cut_back(&file, &path, before.len())))?;

    // If anyone else wrote to the file since it was taken in, a wrong signature has it read again.
    let is_all_known = |after: &fs::Metadata| {
        (before.len() == 0 && known == 0 || signature(LOG, &before) == known)
            && after.len() == before.len() + text.len() as u64
    };
    let after = file.metadata().ok().filter(is_all_known).map_or(1, |after| signature(LOG, &after));
    Ok(Appended { signatures: vec![(LOG.to_owned(), after)], tail: Some((before.len(), text)) })
}

/// Fails if git, which began a checkout just as the lines were written, has taken them away.
pub fn confirm(base: &Folder, request: &Request, appended: &Appended) -> Result<()> {
    let _ = fault::point("write:confirm");
    // A segment is an untracked file, which a checkout leaves alone.
    let Some((offset, text)) = &appended.tail else { return Ok(()) };
    let unconfirmed = |fact: &str| {
        let hint = "When git has finished, look at `fieldbook log`. If the write is not there, repeat it, or \
                    bring it back with `fieldbook recover`.";
        Error::new(Code::Busy, format!("the write is not confirmed: {fact}"), hint)
    };
    wait_for_git(base, request).map_err(|_| unconfirmed("git began to change this checkout meanwhile"))?;
    let path = base.dir().join(LOG);
    let mut found = vec![0; text.len()];
    let is_in_place = File::open(&path).and_then(|file| read_at(&file, *offset, &mut found)).is_ok();
    let is_elsewhere =
        || fs::read(&path).is_ok_and(|log| memchr::memmem::find(&log, text.trim_ascii()).is_some());
    if is_in_place && found == *text || is_elsewhere() {
        return Ok(());
    }
    Err(unconfirmed("the log was replaced meanwhile"))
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
