//! A hook's command line, in a form that the host's shell reads and that never fails.
//!
//! A teammate may have no Fieldbook, or one without `hook`, whose status of 2 would block the agent's tool.

/// Cursor runs a user's hooks in `~/.cursor`.
const ENTER_PROJECT: &str = "cd \"$CURSOR_PROJECT_DIR\" && ";

/// Keeps a shell from saying at every step that the program is missing. PowerShell reads the braces as the
/// name of one variable, which is unset, and so discards the stream too.
const QUIET: &str = " 2>>${FIELDBOOK_HOOK_LOG-/dev/null}";

/// Windows PowerShell cannot parse `||`.
const NEVER_FAIL: &str = "; exit 0";
const EARLIER_NEVER_FAIL: &str = " || exit 0";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// For POSIX shells and PowerShell alike, if the program's name needs no quotes.
    Shared,
    /// For PowerShell, which takes a quoted word for a program only after `&`.
    PowerShell,
    /// For a POSIX shell whose caller appends the event as a here-document. Only a group passes that on to
    /// a command other than the last.
    Group,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub enters_project: bool,
    pub program: String,
    /// The subcommand and its options, as the shell gets them.
    pub arguments: String,
}

impl Line {
    /// With `is_quiet`, stderr goes to the file that `FIELDBOOK_HOOK_LOG` names, or nowhere.
    pub fn write(&self, syntax: Syntax, is_quiet: bool) -> String {
        let (enter, quiet) =
            (if self.enters_project { ENTER_PROJECT } else { "" }, if is_quiet { QUIET } else { "" });
        let line = format!("{enter}{} {}{quiet}{NEVER_FAIL}", quote(&self.program), self.arguments);
        match syntax {
            Syntax::Shared => line,
            Syntax::PowerShell => format!("& {line}"),
            Syntax::Group => format!("{{ {line}; }}"),
        }
    }

    /// Reads what any release wrote to run `subcommand`. A line that goes on to do anything else gives `None`.
    pub fn read(command: &str, subcommand: &str) -> Option<Self> {
        let grouped = command.strip_prefix("{ ").and_then(|rest| rest.strip_suffix("; }"));
        let line = grouped.or(command.strip_prefix("& ")).unwrap_or(command);
        let endings = [EARLIER_NEVER_FAIL, NEVER_FAIL, QUIET];
        let line = endings.iter().fold(line, |line, ending| line.strip_suffix(ending).unwrap_or(line));
        let entered = line.strip_prefix(ENTER_PROJECT);
        let (program, options) = entered.unwrap_or(line).rsplit_once(&format!(" {subcommand}"))?;
        (!options.contains([';', '|', '&', '>', '\n'])).then_some(Self {
            enters_project: entered.is_some(),
            program: unquote(program)?,
            arguments: format!("{subcommand}{options}"),
        })
    }

    pub fn option(&self, flag: &str) -> Option<&str> {
        self.arguments.split([' ', '=']).skip_while(|word| *word != flag).nth(1)
    }
}

/// The shells escape an apostrophe differently, so double quotes serve for it where they can.
fn quote(word: &str) -> String {
    if word.chars().all(|c| c.is_ascii_alphanumeric() || "/._-+:".contains(c)) {
        word.to_owned()
    } else if word.contains('\'') && !word.contains(['"', '$', '`', '\\']) {
        format!("\"{word}\"")
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

fn unquote(word: &str) -> Option<String> {
    let between = |mark: char| word.strip_prefix(mark)?.strip_suffix(mark);
    match (between('\''), between('"')) {
        (Some(text), _) => Some(text.replace(r"'\''", "'")),
        (_, Some(text)) => (!text.contains(['"', '$', '`'])).then(|| text.to_owned()),
        _ => (!word.contains(' ')).then(|| word.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(program: &str) -> Line {
        Line { enters_project: false, program: program.into(), arguments: "hook codex".into() }
    }

    #[test]
    fn every_form_is_read_back() {
        for program in ["fieldbook", "C:/Users/Ann Lee/fieldbook.exe", "/it's/fieldbook", "/$it's/fieldbook"]
        {
            for syntax in [Syntax::Shared, Syntax::PowerShell, Syntax::Group] {
                for (is_quiet, enters_project) in [(true, false), (false, true)] {
                    let line = Line { enters_project, ..line(program) };
                    assert_eq!(Line::read(&line.write(syntax, is_quiet), "hook"), Some(line));
                }
            }
        }
    }

    #[test]
    fn powershell_is_told_to_run_a_quoted_path() {
        let written = line("C:/Users/O'Neil/fieldbook.exe").write(Syntax::PowerShell, false);
        assert_eq!(written, "& \"C:/Users/O'Neil/fieldbook.exe\" hook codex; exit 0");
    }

    #[test]
    fn a_line_that_does_more_is_not_ours() {
        for command in
            ["fieldbook hook; make; exit 0", "make && fieldbook hook", "fieldbook hook 2>log; exit 0"]
        {
            assert_eq!(Line::read(command, "hook"), None, "{command}");
        }
    }
}
