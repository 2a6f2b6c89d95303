//! Which files a call of a host's tool reads, and which it may change.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::shell;

/// The tools of Claude Code, Codex, VS Code and Cursor, in lower case and without underscores.
const READ_TOOLS: [&str; 4] = ["read", "readfile", "notebookread", "view"];
const EDIT_TOOLS: [&str; 14] = [
    "edit",
    "multiedit",
    "write",
    "delete",
    "notebookedit",
    "applypatch",
    "strreplace",
    "create",
    "createfile",
    "editfiles",
    "editnotebookfile",
    "inserteditintofile",
    "replacestringinfile",
    "multireplacestringinfile",
];
const SHELL_TOOLS: [&str; 5] = ["bash", "powershell", "shell", "execcommand", "runinterminal"];

/// The programs that show a file to the model.
const READERS: [&str; 14] =
    ["cat", "sed", "head", "tail", "nl", "awk", "grep", "rg", "less", "more", "bat", "tac", "cut", "diff"];

/// PowerShell's, which it takes in any letter case.
const POWERSHELL_READERS: [&str; 5] = ["get-content", "gc", "type", "select-string", "sls"];

/// The lines of a patch that name a file.
const PATCH_HEADERS: [&str; 4] = ["*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"];

/// Paths as the tool names them: absolute, or from the agent's directory. Of a shell command they are guesses,
/// and need not name files.
#[derive(Debug, Default, PartialEq)]
pub struct FileAccess {
    pub reads: Vec<PathBuf>,
    pub edits: Vec<PathBuf>,
}

/// The arguments that name files.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Input {
    #[serde(alias = "filePath", alias = "notebook_path", alias = "target_file")]
    file_path: Option<PathBuf>,
    path: Option<PathBuf>,
    files: Vec<PathBuf>,
    replacements: Vec<Input>,
    /// A line, a list of words, or a patch.
    #[serde(alias = "cmd", alias = "input", alias = "patch")]
    command: Value,
    workdir: Option<PathBuf>,
}

impl Input {
    fn paths(self) -> Vec<PathBuf> {
        let nested = self.replacements.into_iter().flat_map(Self::paths);
        self.file_path.into_iter().chain(self.path).chain(self.files).chain(nested).collect()
    }
}

impl FileAccess {
    /// `input` is the JSON of the tool's arguments.
    pub(super) fn of(tool: &str, input: &str) -> Self {
        let tool = tool.to_ascii_lowercase().replace('_', "");
        let (input, mut access) = (serde_json::from_str::<Input>(input).unwrap_or_default(), Self::default());
        let mut directory = input.workdir.clone().unwrap_or_default();
        if READ_TOOLS.contains(&&*tool) {
            access.reads = input.paths();
        } else if EDIT_TOOLS.contains(&&*tool) {
            access.add_patch(input.command.as_str().unwrap_or_default(), &directory);
            access.edits.extend(input.paths());
        } else if SHELL_TOOLS.contains(&&*tool) {
            match &input.command {
                Value::Array(words) => {
                    let words: Vec<String> =
                        words.iter().filter_map(Value::as_str).map(String::from).collect();
                    access.add_command(&words, &mut directory);
                }
                line => access.add_script(line.as_str().unwrap_or_default(), &mut directory),
            }
        }
        access
    }

    fn add_patch(&mut self, text: &str, directory: &Path) {
        let named = |line| PATCH_HEADERS.iter().find_map(|header| str::strip_prefix(line, header));
        self.edits.extend(text.lines().filter_map(named).map(|path| directory.join(path.trim())));
    }

    fn add_script(&mut self, script: &str, directory: &mut PathBuf) {
        for command in shell::commands(script) {
            self.add_command(&command.words, directory);
            self.add_patch(&command.here_document, directory);
            self.reads.extend(command.inputs.iter().map(|path| directory.join(path)));
            self.edits.extend(command.outputs.iter().map(|path| directory.join(path)));
        }
    }

    fn add_command(&mut self, words: &[String], directory: &mut PathBuf) {
        let is_prefix = |word: &&String| {
            word.contains('=') || matches!(word.as_str(), "env" | "time" | "command" | "do" | "then" | "{")
        };
        let words = &words[words.iter().take_while(is_prefix).count()..];
        let Some((program, arguments)) = words.split_first() else { return };
        let operands = arguments.iter().filter(|word| !word.starts_with('-'));
        let is_in_place =
            |word: &String| word.starts_with("-i") || word == "-Ei" || word.starts_with("--in-place");
        let program = program.rsplit(['/', '\\']).next().unwrap_or(program).to_ascii_lowercase();
        let is_reader = |program| READERS.contains(&program) || POWERSHELL_READERS.contains(&program);
        match (program.trim_end_matches(".exe"), arguments) {
            ("cd" | "set-location", [target]) => directory.push(target),
            ("sh" | "bash" | "zsh", [flags, script, ..])
                if flags.starts_with('-') && flags.ends_with('c') =>
            {
                self.add_script(script, &mut directory.clone());
            }
            ("powershell" | "pwsh", [.., flag, script]) if flag.eq_ignore_ascii_case("-command") => {
                self.add_script(script, &mut directory.clone());
            }
            ("apply_patch", [patch]) => self.add_patch(patch, directory),
            (program, _)
                if is_reader(program) && !(program == "sed" && arguments.iter().any(is_in_place)) =>
            {
                self.reads.extend(operands.map(|word| directory.join(word)));
            }
            // Any other program may change a file that it is given.
            _ => {
                let paths = operands.filter(|word| word.contains(['.', '/']) && !word.contains('\n'));
                self.edits.extend(paths.map(|word| directory.join(word)));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::platform::paths::PortablePath;

    /// What is read, then what may be changed.
    fn access(tool: &str, input: Value) -> String {
        let FileAccess { reads, edits } = FileAccess::of(tool, &input.to_string());
        let list = |paths: Vec<PathBuf>| {
            paths.iter().map(|path| path.to_portable_lossy()).collect::<Vec<_>>().join(",")
        };
        format!("{}|{}", list(reads), list(edits))
    }

    #[test]
    fn each_hosts_tools_name_their_files() {
        let patch = "*** Begin Patch\n*** Update File: a b.rs\n*** Move to: c.rs\n+*** Add File: no\n";
        for (tool, input, expected) in [
            ("Read", json!({"file_path": "/p/a.rs"}), "/p/a.rs|"),
            ("read_file", json!({"filePath": "/p/a.rs", "startLine": 1}), "/p/a.rs|"),
            ("NotebookEdit", json!({"notebook_path": "n.ipynb"}), "|n.ipynb"),
            ("editFiles", json!({"files": ["a", "b"]}), "|a,b"),
            ("multi_replace_string_in_file", json!({"replacements": [{"filePath": "a"}]}), "|a"),
            ("apply_patch", json!({"command": patch}), "|a b.rs,c.rs"),
            ("shell", json!({"command": ["bash", "-lc", "cat a"], "workdir": "src"}), "src/a|"),
            ("PowerShell", json!({"command": r"Get-Content -Raw src\a.rs"}), "src/a.rs|"),
            ("shell", json!({"command": [r"C:\bin\pwsh.exe", "-Command", "gc a"]}), "a|"),
            ("Grep", json!({"path": "a.rs"}), "|"),
            ("Read", json!({"file_path": 7}), "|"),
        ] {
            assert_eq!(access(tool, input), expected, "{tool}");
        }
    }

    #[test]
    fn a_shell_command_reads_what_it_shows_and_may_change_the_rest() {
        for (command, expected) in [
            ("nl -ba 'a b.rs' | sed -n 1,9p", "a b.rs,1,9p|"),
            ("cd src && LC_ALL=C /bin/cat a.rs; git add b.rs", "src/a.rs|src/b.rs"),
            ("sed -i.bak 1d a.rs 2>&1", "|a.rs"),
            ("echo \"cat a.rs\" >>Makefile # cat b.rs", "|cat a.rs,Makefile"),
            ("cat > new.rs <<'EOF'\ncat it's.rs\nEOF\ncat b\\ c.rs", "b c.rs|new.rs"),
            ("cd src && apply_patch <<EOF\n*** Add File: a.rs\n+x\nEOF", "|src/a.rs"),
            (r#"\cat "src\a b.rs" src\.c\_d.rs"#, "src/a b.rs,src/.c/_d.rs|"),
            ("wc -l < a.rs", "a.rs|"),
            ("cat 'unclosed", "unclosed|"),
            ("cargo test", "|"),
        ] {
            assert_eq!(access("Bash", json!({"command": command})), expected, "{command}");
        }
    }
}
