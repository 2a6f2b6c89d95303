//! Where in this checkout a result is, although the analyser may have run in another folder.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::code::{Location, Workspace};
use crate::format::sarif::{Region, Run, Unit};
use crate::model::cited::LineRange;
use crate::model::{Code, Error, IoContext, Result};
use crate::platform::links::RealPath;
use crate::platform::paths::{PortablePath, native};

/// The folder that was the project's root in one run.
pub struct Root<'a> {
    workspace: &'a Workspace,
    /// The one that the user named. A relative one is a folder of the project that relative paths start from.
    given: Option<String>,
    inferred: Option<String>,
}

impl<'a> Root<'a> {
    pub fn of(workspace: &'a Workspace, run: &Run, given: Option<&str>) -> Self {
        let given = given.map(|root| root.trim_start_matches("file://").replace('\\', "/"));
        let given = given.map(|root| if root.get(1..2) == Some(":") { format!("/{root}") } else { root });
        let mut root = Self { workspace, given, inferred: None };
        let paths = run.alerts.iter().filter_map(|alert| alert.path.as_deref());
        let absolute: BTreeSet<&str> = paths.filter(|path| path.starts_with('/')).collect();
        if root.given.is_none() && absolute.iter().all(|path| root.inside(path).is_none()) {
            root.inferred = root.infer(&absolute, &run.roots);
        }
        root
    }

    pub fn inferred(&self) -> Option<&str> {
        self.inferred.as_deref()
    }

    /// The folder under which most paths are files of the project; of two such, the outer one.
    /// One file's bare name could be any namesake's, so it counts only if the folder is vouched for.
    fn infer(&self, paths: &BTreeSet<&str>, declared: &[String]) -> Option<String> {
        let mut found: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for path in paths {
            let splits = path.match_indices('/').map(|(slash, _)| (&path[..slash], &path[slash + 1..]));
            for (root, file) in splits.filter(|(_, file)| self.workspace.is_file(file)) {
                found.entry(root).or_default().push(file);
            }
        }
        found.retain(|root, files| {
            files.len() > 1
                || files[0].contains('/')
                || declared.iter().any(|declared| declared == root)
                || Path::new(root).file_name() == self.workspace.root().file_name()
        });
        found
            .into_iter()
            .max_by_key(|(root, files)| (files.len(), Reverse(root.len())))
            .map(|(root, _)| root.to_owned())
    }

    /// The path from the workspace's root of an absolute one that lies in it.
    fn inside(&self, path: &str) -> Option<String> {
        let path = native(Path::new(path));
        let real = path.real_path().unwrap_or(path.into_owned());
        real.strip_prefix(self.workspace.root()).ok()?.to_portable()
    }

    /// A path that is under no root is refused.
    pub fn locate(&self, path: &str, region: Option<Region>) -> Result<Location> {
        let root = self.given.as_deref().or(self.inferred());
        let relative = if path.starts_with('/') {
            let under =
                root.and_then(|root| path.strip_prefix(root.trim_end_matches('/'))?.strip_prefix('/'));
            under.map(str::to_owned).or_else(|| self.inside(path))
        } else {
            self.given
                .as_ref()
                .filter(|folder| !folder.starts_with('/'))
                .map(|folder| format!("{folder}/{path}"))
        };
        let file_path = self.workspace.contain(relative.as_deref().unwrap_or(path))?;
        let line_range = match region {
            Some(Region::Lines(lines)) => Some(lines),
            Some(Region::Unclear) => {
                let message = format!("its `startLine` in {file_path} is no number");
                return Err(Error::new(Code::Unreadable, message, "Have the analyser report lines."));
            }
            // A file that is not text has no lines, and is cited whole.
            Some(Region::Offsets { start, length, unit }) if self.workspace.read(&file_path)?.is_some() => {
                Some(self.lines_at(&file_path, start, length, unit)?)
            }
            _ => None,
        };
        Ok(Location { file_path, line_range })
    }

    /// Offsets count what is on disk, with its own line ends.
    fn lines_at(&self, file: &str, start: usize, length: usize, unit: Unit) -> Result<LineRange> {
        let path = self.workspace.root().join(file);
        let hint = "Have the analyser report lines, for the files as they are now.";
        let text = String::from_utf8(fs::read(&path).context("read", &path)?).map_err(|_| {
            Error::new(
                Code::Unreadable,
                format!("{file} is not UTF-8, so its offsets cannot be counted"),
                hint,
            )
        })?;
        let text = if unit == Unit::Bytes { &text } else { text.trim_start_matches('\u{feff}') };
        let size = |line: &str| match unit {
            Unit::Bytes => line.len(),
            Unit::Utf16 => line.encode_utf16().count(),
            Unit::CodePoints => line.chars().count(),
        };
        let ends: Vec<usize> = text
            .split_inclusive('\n')
            .scan(0, |end, line| {
                *end += size(line);
                Some(*end)
            })
            .collect();
        if ends.last().is_none_or(|end| start + length > *end) {
            let message = format!("{file} ends before the offset {}", start + length);
            return Err(Error::new(Code::RangeOutOfBounds, message, hint));
        }
        let line = |offset: usize| (ends.partition_point(|end| *end <= offset) + 1).min(ends.len());
        Ok(LineRange::new(line(start), line(start + length.saturating_sub(1))))
    }
}
