//! Divides a project's code into parts, by its own packages and folders.

use std::collections::{BTreeMap, HashSet};

use crate::docs::selection::{extension, file_name, holds_samples, is_code};

const MANIFESTS: [&str; 13] = [
    "Cargo.toml",
    "package.json",
    "pyproject.toml",
    "setup.py",
    "go.mod",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "Package.swift",
    "composer.json",
    "mix.exs",
    "pubspec.yaml",
    "deno.json",
];
const MANIFEST_EXTENSIONS: [&str; 4] = ["csproj", "fsproj", "gemspec", "cabal"];
/// Settings, pages and data, which belong to a part and do not make one.
const DATA_EXTENSIONS: [&str; 14] = [
    "html",
    "css",
    "json",
    "toml",
    "yaml",
    "yml",
    "xml",
    "txt",
    "csv",
    "ini",
    "cfg",
    "properties",
    "snap",
    "plist",
];
/// Folders that only hold a project's parts.
const SOURCE_FOLDERS: [&str; 6] = ["src", "lib", "sources", "pkg", "internal", "app"];

#[derive(Debug, PartialEq)]
pub struct Part<'a> {
    /// Empty for the project's root.
    pub folder: &'a str,
    /// It is only the files directly in the folder, whose subfolders are other parts.
    pub is_shallow: bool,
    pub is_package: bool,
    pub files: Vec<&'a str>,
}

impl Part<'_> {
    /// As `add_files_to_scope` takes it.
    pub fn pattern(&self) -> String {
        match (self.folder, self.is_shallow) {
            ("", _) => "*".to_owned(),
            (folder, true) => format!("{folder}/*"),
            (folder, false) => folder.to_owned(),
        }
    }

    /// The names in its path that tell it from others, the last first.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.folder.rsplit('/').filter(|name| !name.is_empty() && !is_source_folder(name))
    }
}

/// The parts that `files` fall into. Tests, examples, documents and other projects' code are in none.
pub fn divide(files: &[String]) -> Vec<Part<'_>> {
    let own = || files.iter().map(String::as_str).filter(|path| is_own(path));
    let packages = own().filter(|path| is_manifest(path)).filter_map(|path| Some(path.rsplit_once('/')?.0));
    let is_program =
        |path: &&str| is_code(path) && extension(path).is_some_and(|it| !DATA_EXTENSIONS.contains(&it));
    let code: Vec<&str> = own().filter(is_program).filter(|path| !is_manifest(path)).collect();
    let mut division = Division { packages: packages.collect(), total: code.len(), parts: Vec::new() };
    division.split("", code);
    division.parts
}

fn is_own(path: &str) -> bool {
    !path.split('/').any(|name| name.starts_with('.') || holds_samples(name))
}

fn is_manifest(path: &str) -> bool {
    MANIFESTS.contains(&file_name(path))
        || extension(path).is_some_and(|it| MANIFEST_EXTENSIONS.contains(&it))
}

fn is_source_folder(name: &str) -> bool {
    SOURCE_FOLDERS.iter().any(|folder| name.eq_ignore_ascii_case(folder))
}

struct Division<'a> {
    packages: HashSet<&'a str>,
    total: usize,
    parts: Vec<Part<'a>>,
}

impl<'a> Division<'a> {
    /// A folder is one part, unless it holds packages or more than half of all the code.
    fn split(&mut self, folder: &'a str, files: Vec<&'a str>) {
        let start = if folder.is_empty() { 0 } else { folder.len() + 1 };
        let (mut loose, mut subfolders) = (Vec::new(), BTreeMap::<&str, Vec<&str>>::new());
        for path in files.iter().copied() {
            match path[start..].find('/') {
                Some(end) => subfolders.entry(&path[..start + end]).or_default().push(path),
                None => loose.push(path),
            }
        }
        let is_package = self.packages.contains(folder);
        let holds_packages = self
            .packages
            .iter()
            .any(|package| package.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/')));
        let is_container =
            files.len() * 2 > self.total || (!is_package && (holds_packages || is_source_folder(folder)));
        if subfolders.is_empty() || !is_container {
            return self.parts.extend((!files.is_empty()).then_some(Part {
                folder,
                is_shallow: false,
                is_package,
                files,
            }));
        }
        self.parts.extend((!loose.is_empty()).then_some(Part {
            folder,
            is_shallow: true,
            is_package: false,
            files: loose,
        }));
        subfolders.into_iter().for_each(|(subfolder, files)| self.split(subfolder, files));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn patterns(files: &str) -> Vec<String> {
        divide(&files.split(' ').map(str::to_owned).collect::<Vec<_>>()).iter().map(Part::pattern).collect()
    }

    #[test]
    fn a_workspace_falls_into_its_packages_and_one_package_into_its_folders() {
        let workspace = "package.json js/a/package.json js/a/src/x.ts js/a/src/ui/y.ts js/b/package.json js/b/z.ts go/m.go go/n.go";
        assert_eq!(patterns(workspace), ["go", "js/a", "js/b"]);
        assert_eq!(patterns("Cargo.toml src/main.rs src/db/a.rs src/ui/b.rs"), ["src/*", "src/db", "src/ui"]);
        assert_eq!(
            patterns("src/main/java/org/x/io/A.java src/main/java/org/x/net/B.java"),
            ["src/main/java/org/x/io", "src/main/java/org/x/net"]
        );
        assert_eq!(patterns("a.go b.go"), ["*"]);
    }

    #[test]
    fn tests_documents_and_other_projects_make_no_part() {
        assert_eq!(
            patterns("README.md tests/a.py docs/conf.py vendor/b.c .github/c.sh data/d.json"),
            [""; 0]
        );
    }
}
