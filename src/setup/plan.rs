//! Changes to files: gathered first, then applied all together or not at all.

use std::fmt::Display;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, capture_diff_slices, group_diff_ops};

use super::host::{Part, Target};
use super::program::ProgramCopy;
use super::receipt::Receipt;
use super::{Fault, Scope};
use crate::model::ids::sha256;
use crate::model::{Code, Error, IoContext, Result};
use crate::platform::links::RealPath;
use crate::platform::permissions::{Readers, is_read_only};
use crate::platform::replace::replace_file;

/// A file as it was when the plan was made.
#[derive(Clone, Debug)]
pub struct File {
    /// How messages name it.
    pub name: String,
    /// Where it is, behind any links, so that writing it leaves them in place.
    pub real: PathBuf,
    content: Option<String>,
}

impl File {
    pub fn read(path: &Path, name: String) -> Result<Self> {
        let mut file = Self { name, real: path.real_path_to_be().context("follow", path)?, content: None };
        match fs::metadata(&file.real) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(file),
            Ok(found) if !found.is_file() => return Err(file.unreadable("is not a plain file")),
            _ => {}
        }
        let text = String::from_utf8(fs::read(&file.real).context("read", path)?);
        file.content = Some(text.map_err(|_| file.unreadable("is not UTF-8"))?);
        Ok(file)
    }

    /// Empty if the file does not exist.
    pub fn text(&self) -> &str {
        self.content.as_deref().unwrap_or_default()
    }

    pub fn unreadable(&self, defect: impl Display) -> Error {
        let hint = "Mend the file, then run the command again. Nothing was written.";
        Error::new(Code::Unreadable, format!("{} {defect}", self.name), hint)
    }

    pub fn conflict(&self, what: impl Display) -> Error {
        let hint = "Rename or remove it, then run the command again. Nothing was written.";
        Error::new(Code::ConfigConflict, format!("{} {what}", self.name), hint)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Create,
    Update,
    Remove,
    Keep,
}

impl Action {
    pub fn as_str(self) -> &'static str {
        match self {
            Action::Create => "create",
            Action::Update => "update",
            Action::Remove => "remove",
            Action::Keep => "unchanged",
        }
    }
}

#[derive(Debug)]
pub struct Step {
    pub file: File,
    pub part: Part,
    /// `None` removes the file.
    after: Option<String>,
    /// The folder up to which a removal also takes the folders that it empties.
    root: PathBuf,
    is_private: bool,
}

impl Step {
    pub fn action(&self) -> Action {
        match (&self.file.content, &self.after) {
            (before, after) if before == after => Action::Keep,
            (None, _) => Action::Create,
            (_, None) => Action::Remove,
            _ => Action::Update,
        }
    }

    /// The changed lines alone: those around them may hold another server's secrets.
    pub fn diff(&self) -> String {
        let old: Vec<&str> = self.file.text().lines().collect();
        let new: Vec<&str> = self.after.as_deref().unwrap_or_default().lines().collect();
        let mut shown = String::new();
        for hunk in group_diff_ops(capture_diff_slices(Algorithm::Myers, &old, &new), 0) {
            shown += &format!("{}\n", UnifiedHunkHeader::new(&hunk));
            let changes = hunk.iter().flat_map(|step| step.iter_changes(&old, &new));
            shown.extend(changes.map(|change| format!("{}{}\n", change.tag(), change.value())));
        }
        shown
    }

    fn check(&self) -> Result<()> {
        let File { name, real, content } = &self.file;
        if File::read(real, name.clone())?.content != *content {
            let hint =
                "Close the program that is writing it, then run the command again. Nothing was written.";
            return Err(Error::new(
                Code::Busy,
                format!("{name} changed while the plan was being made"),
                hint,
            ));
        }
        if is_read_only(real) {
            let hint = "Make it writable, then run the command again. Nothing was written.";
            return Err(Error::new(Code::ReadOnly, format!("{name} is read-only"), hint));
        }
        Ok(())
    }

    fn write(&self, content: Option<&str>) -> io::Result<()> {
        let (path, folder) = (&self.file.real, self.file.real.parent().unwrap_or(&self.root));
        let Some(content) = content else {
            fs::remove_file(path)?;
            let inside =
                folder.ancestors().take_while(|dir| dir.starts_with(&self.root) && *dir != self.root);
            // Removing a folder fails at the first one that still holds something.
            inside.map_while(|dir| fs::remove_dir(dir).ok()).for_each(drop);
            return Ok(());
        };
        replace_file(
            path,
            content.as_bytes(),
            if self.is_private { Readers::Owner } else { Readers::Default },
        )
    }
}

#[derive(Debug, Default)]
pub struct Plan {
    pub steps: Vec<Step>,
    pub program: Option<ProgramCopy>,
    /// What was left out, and why.
    pub notes: Vec<String>,
    receipts: Vec<Step>,
}

impl Plan {
    /// Plans to bring one part up to date, and says what was wrong with it.
    pub(super) fn mend(&mut self, target: &Target, part: Part, file: File) -> Result<Vec<(Fault, String)>> {
        let mended = part.mend(target, &file)?;
        if mended.faults.is_empty() {
            self.put(target, part, file.content.clone(), file);
            return Ok(mended.faults);
        }
        let installed = File { content: Some(mended.text), ..file.clone() };
        if part.strip(target, &file)? == file.text() {
            let stripped = part.strip(target, &installed)?;
            let receipt = file.content.as_deref().and_then(|original| Receipt::new(&stripped, original));
            self.put_receipt(target, part, &file, receipt);
        }
        self.put(target, part, installed.content, file);
        Ok(mended.faults)
    }

    /// Plans to take one part out, if it is there.
    pub(super) fn strip(&mut self, target: &Target, part: Part, file: File) -> Result<()> {
        let stripped = part.strip(target, &file)?;
        if stripped == file.text() || self.steps.iter().any(|step| step.file.real == file.real) {
            return Ok(());
        }
        let receipt = Receipt::path(target.machine, &file.real).and_then(|path| Receipt::load(&path));
        let original = receipt.and_then(|receipt| receipt.restore(&stripped));
        self.put_receipt(target, part, &file, None);
        self.put(target, part, original.or((!stripped.is_empty()).then_some(stripped)), file);
        Ok(())
    }

    pub(super) fn put(&mut self, target: &Target, part: Part, after: Option<String>, file: File) {
        let root = target.root.real_path().unwrap_or_else(|_| target.root.to_owned());
        self.steps.push(Step { file, part, after, root, is_private: target.scope == Scope::User });
    }

    fn put_receipt(&mut self, target: &Target, part: Part, of: &File, receipt: Option<Receipt>) {
        let Some(home) = target.machine.home.as_ref().and_then(|home| home.real_path().ok()) else {
            return;
        };
        let file =
            Receipt::path(target.machine, &of.real).and_then(|path| File::read(&path, String::new()).ok());
        let after = receipt.and_then(|receipt| serde_json::to_string(&receipt).ok());
        self.receipts.extend(file.map(|file| Step { file, part, after, root: home, is_private: true }));
    }

    /// Copies into `folder` each file that applying the plan would change, for the user's eyes only.
    pub fn keep_copies(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let copy = |step: &Step| {
            let name = step.file.real.file_name().unwrap_or_default().to_string_lossy();
            let real = folder.join(format!("{}-{name}", &sha256(step.file.text())[..8]));
            let file = File { real: real.clone(), ..step.file.clone() };
            let copy = Step { file, part: step.part, after: None, root: folder.to_owned(), is_private: true };
            copy.write(Some(step.file.text())).context("write", &real).map(|()| real.clone())
        };
        self.steps.iter().filter(|step| step.action() == Action::Update).map(copy).collect()
    }

    /// Writes every file. If one cannot be written, those before it are put back.
    pub fn apply(&self) -> Result<()> {
        let changing: Vec<&Step> = self.steps.iter().filter(|step| step.action() != Action::Keep).collect();
        Error::gather(changing.iter().filter_map(|step| step.check().err()).collect())?;
        self.program.as_ref().map_or(Ok(()), ProgramCopy::apply)?;
        for (done, step) in changing.iter().enumerate() {
            if let Err(cause) = step.write(step.after.as_deref()) {
                for earlier in &changing[..done] {
                    earlier.write(earlier.file.content.as_deref()).context("restore", &earlier.file.real)?;
                }
                let hint = "Check that path and its disk, then run the command again. Nothing was changed.";
                return Err(Error::io("write", &step.file.real, &cause).with_hint(hint));
            }
        }
        for receipt in self.receipts.iter().filter(|step| step.action() != Action::Keep) {
            // Without its receipt an uninstall still works, and differs only by an empty container.
            receipt.write(receipt.after.as_deref()).ok();
        }
        Ok(())
    }
}
