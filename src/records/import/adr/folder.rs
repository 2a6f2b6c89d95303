//! The ADRs in a folder, and the files beside them that are none.

use std::io;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use crate::format::adr::{self, Adr};
use crate::model::{Code, Error, IoContext, Result};
use crate::platform::links::RealPath;
use crate::platform::paths::PortablePath;
use crate::records::import::report::Skipped;
use crate::records::import::source_file;

pub struct Folder {
    path: PathBuf,
    /// Its path in the project, or its bare name if it lies outside: no path of this machine is kept.
    label: String,
    /// Sorted by stem.
    pub(super) files: Vec<File>,
    pub(super) skipped: Vec<Skipped>,
    /// Whether every ADR could be read.
    pub(super) is_whole: bool,
}

pub struct File {
    /// Its path in the folder.
    pub name: String,
    /// The same without the extension.
    pub stem: String,
    pub adr: Adr,
}

impl Folder {
    pub fn read(path: &Path, project_root: &Path) -> Result<Self> {
        if !path.is_dir() {
            let message = format!("there is no folder {}", path.display());
            return Err(Error::new(Code::FileNotFound, message, "Name the folder that holds the ADR files."));
        }
        let path = path.real_path().context("open", path)?;
        let label = path.strip_prefix(project_root).ok().or(path.file_name().map(Path::new));
        let label = label.unwrap_or(Path::new("")).to_portable_lossy();
        let mut folder =
            Self { path: path.clone(), label, files: Vec::new(), skipped: Vec::new(), is_whole: true };
        for file in files_under(&path)? {
            folder.add(&file, file.strip_prefix(&path).unwrap_or(&file).to_portable_lossy());
        }
        if folder.files.is_empty() && folder.is_whole {
            let hint = "An ADR is a markdown file with a number or a date in its name, a status, or a Decision section.";
            return Err(Error::new(Code::NotFound, format!("{} holds no ADR", path.display()), hint));
        }
        folder.files.sort_by(|a, b| a.stem.cmp(&b.stem));
        Ok(folder)
    }

    fn add(&mut self, path: &Path, name: String) {
        let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
        let own_name = adr::own_name(stem).to_lowercase();
        let is_listed = adr::is_listed(&own_name);
        let words = own_name
            .split(|c: char| !c.is_alphabetic())
            .filter(|word| !["", "adr", "madr", "decision"].contains(word));
        let is_template = words.eq(["template"]) || (!is_listed && own_name.contains("template"));
        let (reason, is_loss) = match extension.to_lowercase().as_str() {
            "md" | "markdown" | "mdx" if is_template => ("it is a template".to_owned(), false),
            "md" | "markdown" | "mdx" if ["readme", "index"].contains(&own_name.as_str()) => {
                ("it is an index".to_owned(), false)
            }
            "md" | "markdown" | "mdx" => match read(path, stem) {
                Ok(adr) if adr.body.trim().is_empty() && !adr.has_decision => {
                    ("it is empty".to_owned(), false)
                }
                Ok(adr) if is_listed || adr.has_decision => {
                    return self.files.push(File { stem: stem.to_owned(), name, adr });
                }
                Ok(_) => ("it has no number, status or Decision section".to_owned(), false),
                Err(reason) => (reason, true),
            },
            "rst" | "adoc" | "asciidoc" | "org" if is_listed => {
                ("only markdown is read; convert it first".to_owned(), true)
            }
            _ => return,
        };
        self.is_whole &= !is_loss;
        self.skipped.push(Skipped { file: name, reason });
    }

    /// Where a record says that it came from.
    pub(super) fn resource(&self, file: &File) -> String {
        format!("{}/{}", self.label, file.name).trim_start_matches('/').to_owned()
    }

    /// The path in this folder of a source that a record names, if no such file is there any more.
    pub(super) fn lost<'a>(&self, resource: &'a str) -> Option<&'a str> {
        let name = if self.label.is_empty() {
            resource
        } else {
            resource.strip_prefix(&self.label)?.strip_prefix('/')?
        };
        self.path.join(name).symlink_metadata().is_err().then_some(name)
    }

    pub(super) fn with_own_name(&self, stem: &str) -> String {
        format!("{} {stem}", self.label)
    }

    pub(super) fn position(&self, stem: &str) -> Option<usize> {
        self.files.binary_search_by(|file| file.stem.as_str().cmp(stem)).ok()
    }
}

fn read(path: &Path, stem: &str) -> Result<Adr, String> {
    adr::parse(stem, &source_file::read(path)?).map_err(|unreadable| unreadable.to_string())
}

fn files_under(top: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkBuilder::new(top).standard_filters(false).hidden(true).build() {
        let entry = entry
            .map_err(|error| error.into_io_error().unwrap_or(io::ErrorKind::Other.into()))
            .context("list", top)?;
        if !entry.file_type().is_some_and(|kind| kind.is_dir()) {
            files.push(entry.into_path());
        }
    }
    files.sort();
    Ok(files)
}
