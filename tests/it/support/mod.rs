//! A sandbox for the real binary: a temporary home, real git, and a clean environment.

pub mod audit;
mod server;

use std::fmt;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, LazyLock};

use serde_json::{Value, json};
use tempfile::TempDir;

pub use server::Server;

pub const BINARY: &str = env!("CARGO_BIN_EXE_fieldbook");

/// Named in full, git is spawned without a fork of the whole test process.
static GIT: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let path = std::env::var_os("PATH").unwrap();
    let git = |folder: PathBuf| folder.join("git").with_extension(std::env::consts::EXE_EXTENSION);
    std::env::split_paths(&path).map(git).find(|git| git.is_file())
});

/// Without git, projects are plain folders. `scripts/check-windows` relies on that to find the tests that need none.
pub fn has_git() -> bool {
    GIT.is_some()
}

fn git_program() -> &'static Path {
    GIT.as_deref().expect("this test needs git")
}

/// Without links, and without the `\\?\` that the standard library puts first on Windows.
fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap().to_str().unwrap().trim_start_matches(r"\\?\").into()
}

#[cfg(unix)]
pub use std::os::unix::fs::symlink;

/// Wine reports success and makes none. `scripts/check-windows` counts a test that stops so as skipped.
#[cfg(windows)]
pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> std::io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    // A link whose target has forward slashes leads nowhere.
    let (target, link) = (target.as_ref().components().collect::<PathBuf>(), link.as_ref());
    let is_folder = link.with_file_name("").join(&target).is_dir();
    if is_folder { symlink_dir(target, link) } else { symlink_file(target, link) }?;
    assert!(link.is_symlink(), "this system makes no symbolic links");
    Ok(())
}

pub fn make_executable(path: impl AsRef<Path>) {
    assert!(path.as_ref().is_file());
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
}

const GIT_CONFIG: &str = "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n\
                          [protocol \"file\"]\nallow = always\n[gc]\nauto = 0\n[maintenance]\nauto = false\n\
                          [pull]\nrebase = false\n[core]\neditor = true\nfsync = none\n";

/// A working directory inside a sandbox, with the environment that commands there get.
#[derive(Clone)]
pub struct Repo {
    sandbox: Arc<TempDir>,
    pub dir: PathBuf,
    env: Vec<(String, String)>,
}

impl Repo {
    /// An empty folder that is in no repository.
    pub fn without_git() -> Self {
        let sandbox = Arc::new(TempDir::new().unwrap());
        let top = real_path(sandbox.path());
        let repo = Self { sandbox, dir: top.join("project"), env: Vec::new() };
        fs::create_dir_all(&repo.dir).unwrap();
        fs::create_dir_all(repo.home()).unwrap();
        fs::write(repo.home().join(".gitconfig"), GIT_CONFIG).unwrap();
        repo
    }

    /// A repository with one commit, which holds `src/lib.rs`.
    pub fn new() -> Self {
        let repo = Self::without_git();
        if has_git() {
            repo.git(&["init", "-q"]);
        }
        repo.put("src/lib.rs", "pub fn add(a: u32, b: u32) -> u32 {\n    a + b\n}\n");
        repo.commit_all("Start");
        repo
    }

    /// A path in the sandbox, beside the project.
    pub fn outside(&self, name: &str) -> PathBuf {
        real_path(self.sandbox.path()).join(name)
    }

    pub fn home(&self) -> PathBuf {
        self.outside("home")
    }

    /// The same sandbox from another directory, which is relative to this one or absolute.
    pub fn at(&self, dir: impl AsRef<Path>) -> Self {
        Self { dir: self.dir.join(dir), ..self.clone() }
    }

    pub fn with_env(&self, name: &str, value: impl AsRef<std::ffi::OsStr>) -> Self {
        let mut repo = self.clone();
        repo.env.push((name.into(), value.as_ref().to_str().unwrap().into()));
        repo
    }

    /// The same repository, where programs are looked for in `folder` first.
    pub fn with_programs_in(&self, folder: &Path) -> Self {
        let path = std::env::var_os("PATH").unwrap();
        let folders = [folder.to_owned()].into_iter().chain(std::env::split_paths(&path));
        self.with_env("PATH", std::env::join_paths(folders).unwrap())
    }

    /// The same repository with `fieldbook` on the path, as it is once installed.
    pub fn with_fieldbook_on_path(&self) -> Self {
        self.with_programs_in(&real_path(Path::new(BINARY).parent().unwrap()))
    }

    /// The same repository with the clock stopped at `time`.
    pub fn at_time(&self, time: &str) -> Self {
        self.with_env("FIELDBOOK_TEST_NOW", time)
    }

    pub fn as_actor(&self, actor: &str) -> Self {
        self.with_env("FIELDBOOK_ACTOR", actor)
    }

    /// A fresh clone, in the same sandbox.
    pub fn clone_as(&self, name: &str) -> Self {
        self.git(&["clone", "-q", ".", self.outside(name).to_str().unwrap()]);
        self.at(self.outside(name))
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.dir.join(path)
    }

    /// Writes a file, making its folders.
    pub fn put(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// Any program, in this directory and the clean environment.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        // A soak runs from a copy of the binary, so that a build meanwhile does not change it.
        let copy = std::env::var_os("FIELDBOOK_SOAK_BINARY").filter(|_| program.as_ref() == BINARY);
        let mut command = Command::new(copy.as_deref().unwrap_or(program.as_ref()));
        command.current_dir(&self.dir).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        if cfg!(windows) {
            for name in ["SYSTEMROOT", "TEMP", "COMSPEC", "PATHEXT"] {
                command.envs(std::env::var_os(name).map(|value| (name, value)));
            }
            command.env("USERPROFILE", self.home()).env("APPDATA", self.home().join("AppData/Roaming"));
        }
        command.env("HOME", self.home()).env("GIT_CONFIG_NOSYSTEM", "1").envs(self.env.iter().cloned());
        command
    }

    pub fn try_git(&self, args: &[&str]) -> Run {
        self.finish(self.command(git_program()).args(args), b"")
    }

    /// Runs git, which must succeed, and gives its trimmed stdout.
    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        self.try_git(args).ok().stdout.trim_end().to_owned()
    }

    /// Commits everything with plain git, and gives the commit's id.
    #[track_caller]
    pub fn commit_all(&self, message: &str) -> String {
        if !has_git() {
            return String::new();
        }
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", message]);
        self.git(&["rev-parse", "HEAD"])
    }

    /// `git status`, which is empty for a clean checkout.
    pub fn status(&self) -> String {
        self.git(&["status", "--porcelain", "--untracked-files=all"])
    }

    /// Runs `fieldbook`.
    pub fn run(&self, args: &[&str]) -> Run {
        self.pipe(args, "")
    }

    /// Runs `fieldbook` with `input`, such as a `json!` value, on stdin.
    pub fn pipe(&self, args: &[&str], input: impl ToString) -> Run {
        self.finish(self.command(BINARY).args(args), input.to_string().as_bytes())
    }

    /// Runs `fieldbook`, which must succeed, and gives its JSON.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        self.run(args).ok().json()
    }

    /// Writes the record `fact.<slug>`.
    #[track_caller]
    pub fn write_fact(&self, slug: &str) {
        self.pipe(&["write", "fact"], json!({"slug": slug, "title": slug, "why": "A test needs it."})).ok();
    }

    /// The ids of all records, in order.
    #[track_caller]
    pub fn record_ids(&self) -> Vec<String> {
        let rows = self.json(&["sql", "SELECT concept_id FROM records_current ORDER BY 1"]);
        rows.as_array().unwrap().iter().map(|row| row["concept_id"].as_str().unwrap().to_owned()).collect()
    }

    /// The base's database, opened as any other SQLite client would.
    pub fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.path(".fieldbook/.local/memory.db")).unwrap()
    }

    /// Starts `fieldbook mcp` here, and initialises it.
    pub fn server(&self) -> Server {
        // Unasked, a server takes no plain folder for a project.
        let named = ["--workspace", self.dir.to_str().unwrap()];
        Server::start(self, if has_git() { &[] } else { &named }).initialised()
    }

    /// Runs a command to its end.
    pub fn finish(&self, command: &mut Command, input: &[u8]) -> Run {
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // The child may refuse its input before it has read all of it.
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let sandbox = self.outside("").to_str().unwrap().trim_end_matches(std::path::is_separator).to_owned();
        Run {
            status: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
            sandbox,
        }
    }
}

/// A finished command. It displays as a transcript, with the sandbox's path as `$SANDBOX` and `/` after it.
pub struct Run {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    sandbox: String,
}

impl Run {
    /// Whether a fault point killed it. Windows has no signals, and there it exits as a shell would report one.
    pub fn was_killed(&self) -> bool {
        self.status == cfg!(windows).then_some(137)
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.status, Some(0), "{self}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}\n{self}"))
    }

    /// Asserts a refusal with this code, a hint and no result, and gives what was said.
    #[track_caller]
    pub fn refused(self, code: &str) -> String {
        assert!(matches!(self.status, Some(1 | 2)) && self.stdout.is_empty(), "{self}");
        assert!(
            self.stderr.contains(&format!("error[{code}]: ")) && self.stderr.contains("\nhint: "),
            "{self}"
        );
        self.stderr
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = self.stdout.clone();
        if !self.stderr.is_empty() {
            text += &format!("--- stderr\n{}", self.stderr);
        }
        if self.status != Some(0) {
            text += &format!(
                "--- exit {}\n",
                self.status.map_or("by signal".into(), |status| status.to_string())
            );
        }
        let mut parts = text.split(&self.sandbox);
        f.write_str(parts.next().unwrap())?;
        parts.try_for_each(|part| {
            let (path, rest) = part.split_at(part.find(char::is_whitespace).unwrap_or(part.len()));
            write!(f, "$SANDBOX{}{rest}", path.replace(std::path::MAIN_SEPARATOR, "/"))
        })
    }
}

/// Waits for something that another process is about to do.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !holds() {
        assert!(started.elapsed().as_secs() < 120, "gave up waiting until {what}");
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}
