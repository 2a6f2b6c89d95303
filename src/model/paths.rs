//! A file, a folder or a glob, and the paths that it covers. No file has to exist for that.

use std::sync::OnceLock;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::{Error, Result};

const MAX_PATTERN_BYTES: usize = 1000;
const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

/// A folder covers all that is under it. In a glob, `*` matches within a name, `**` any folders, and
/// `{a,b}` either. A glob that ends in `/` or in a name without `*` or `?` may also match folders.
#[derive(Clone, Debug)]
pub struct PathPattern {
    /// From the project's root, with `/` between its parts. Empty for the root.
    text: String,
    globs: Option<GlobSet>,
}

impl PathPattern {
    pub fn new(typed: &str) -> Result<Self> {
        let refuse = |fact: &str, hint: &str| Error::invalid(format!("{typed:.200?} {fact}"), hint);
        let from_root = "Give a file, a folder or a glob from the project's root, such as src/**/*.ts.";
        let (trimmed, text) = (typed.trim(), normal(typed));
        let fault = match trimmed.as_bytes() {
            [] => Some("names no file"),
            [b'/' | b'\\', ..] => Some("is absolute"),
            [drive, b':', ..] if drive.is_ascii_alphabetic() => Some("has a drive letter"),
            [b'!', ..] => Some("is a negation, which a glob here cannot be"),
            _ if text.split('/').any(|part| part == "..") => Some("has a `..` segment"),
            _ if text.contains(char::is_control) => Some("has a control character"),
            _ if text.len() > MAX_PATTERN_BYTES => Some("is longer than the limit of 1,000 bytes"),
            _ => None,
        };
        if let Some(fault) = fault {
            return Err(refuse(fault, from_root));
        }
        let globs = has_wildcard(&text).then(|| compile(&text, trimmed.ends_with(['/', '\\']))).transpose();
        let hint = "In a glob, `*` matches within a name, `**` any folders, and `{a,b}` either.";
        Ok(Self {
            globs: globs.map_err(|cause| refuse(&format!("is no glob: {}", cause.kind()), hint))?,
            text,
        })
    }

    pub fn covers(&self, path: &str) -> bool {
        is_within(path, &self.text) || self.globs.as_ref().is_some_and(|globs| globs.is_match(path))
    }

    /// The positions of the covered paths among `sorted`.
    pub fn positions(&self, sorted: &[String]) -> impl Iterator<Item = usize> {
        let prefix = without_wildcards(&self.text);
        let start = sorted.partition_point(|path| path.as_str() < prefix);
        let end = start + sorted[start..].partition_point(|path| path.starts_with(prefix));
        (start..end).filter(|&position| self.covers(&sorted[position]))
    }
}

/// The paths that some patterns cover and others do not. A pattern that cannot be read covers nothing.
/// Each is compiled only when a path under its fixed part is asked about.
#[derive(Debug)]
pub struct PathSet {
    included: Vec<LazyPattern>,
    excepted: Vec<LazyPattern>,
}

#[derive(Debug)]
struct LazyPattern {
    typed: String,
    fixed_part: String,
    compiled: OnceLock<Option<PathPattern>>,
}

impl PathSet {
    pub fn new(included: &[String], excepted: &[String]) -> Self {
        let lazy = |typed: &String| LazyPattern {
            typed: typed.clone(),
            fixed_part: fixed_part(typed),
            compiled: OnceLock::new(),
        };
        Self { included: included.iter().map(lazy).collect(), excepted: excepted.iter().map(lazy).collect() }
    }

    pub fn covers(&self, path: &str) -> bool {
        let covers = |pattern: &LazyPattern| {
            let compiled = || pattern.compiled.get_or_init(|| PathPattern::new(&pattern.typed).ok());
            is_within(path, &pattern.fixed_part)
                && compiled().as_ref().is_some_and(|compiled| compiled.covers(path))
        };
        self.included.iter().any(covers) && !self.excepted.iter().any(covers)
    }

    /// Whether a pattern is this very path.
    pub fn names(&self, path: &str) -> bool {
        self.included.iter().any(|pattern| pattern.typed == path)
    }
}

pub fn has_wildcard(typed: &str) -> bool {
    typed.contains(WILDCARDS)
}

/// The file or folder that holds all that a pattern covers. Empty for the root.
pub fn fixed_part(typed: &str) -> String {
    without_wildcards(&normal(typed)).to_owned()
}

/// Whether `path` is `folder` or lies under it. The empty folder is the root.
pub fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty()
        || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The folders that hold a path, outermost first and without the root.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(slash, _)| &path[..slash])
}

fn normal(typed: &str) -> String {
    let parts = typed.trim().split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    parts.collect::<Vec<_>>().join("/")
}

fn without_wildcards(text: &str) -> &str {
    text.find(WILDCARDS).map_or(text, |first| &text[..text[..first].rfind('/').unwrap_or(0)])
}

/// Brackets match both as a class and as themselves, since many web projects have names like `[id]`.
fn compile(text: &str, is_folder: bool) -> Result<GlobSet, globset::Error> {
    let build = |glob: &str| GlobBuilder::new(glob).literal_separator(true).build();
    let may_be_folder = is_folder || !text.rsplit('/').next().is_some_and(|name| name.contains(['*', '?']));
    let forms = [(!is_folder).then(|| text.to_owned()), may_be_folder.then(|| format!("{text}/**"))];
    let mut globs = GlobSetBuilder::new();
    for form in forms.iter().flatten() {
        globs.add(build(&form.replace('[', "[[]"))?);
        if form.contains('[')
            && let Ok(with_classes) = build(form)
        {
            globs.add(with_classes);
        }
    }
    globs.build()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_covers_files_by_name_folder_or_glob() {
        let paths = ["a.ts", "app/[id]/page.ts", "src-old/a.ts", "src/a.ts", "src/b.rs", "src/tests/c.ts"];
        let paths = paths.map(String::from);
        for (typed, covered) in [
            (".", &[0, 1, 2, 3, 4, 5][..]),
            ("./src/", &[3, 4, 5]),
            (r"src\a.ts", &[3]),
            ("*.ts", &[0]),
            ("src/*", &[3, 4]),
            ("src/*/", &[5]),
            ("src/**/*.{ts,tsx}", &[3, 5]),
            ("**/tests", &[5]),
            ("src/[ab].*", &[3, 4]),
            ("app/[id]", &[1]),
            ("app/[id]/*.ts", &[1]),
        ] {
            let pattern = PathPattern::new(typed).unwrap();
            assert_eq!(Vec::from_iter(pattern.positions(&paths)), covered, "{typed}");
        }
    }

    #[test]
    fn a_pattern_cannot_leave_the_project() {
        for typed in ["", "/etc/*", "C:/x", "src/../../*", "!src", "src/{a", &"{".repeat(400)] {
            assert!(PathPattern::new(typed).is_err(), "{typed}");
        }
    }
}
