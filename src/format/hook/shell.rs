//! Splits a shell script into simple commands, far enough to see the files that they name. Nothing is expanded.

use std::mem::take;
use std::str::Chars;

#[derive(Default)]
pub struct SimpleCommand {
    pub words: Vec<String>,
    /// The targets of `<`.
    pub inputs: Vec<String>,
    /// The targets of `>` and `>>`.
    pub outputs: Vec<String>,
    pub here_document: String,
}

/// What the next word is.
#[derive(Clone, Copy, Default, PartialEq)]
enum Role {
    #[default]
    Argument,
    Input,
    Output,
    /// What follows `>&` or `<<<`.
    NoFile,
    /// The word that ends a here-document.
    Delimiter,
}

#[derive(Default)]
struct Splitter {
    commands: Vec<SimpleCommand>,
    command: SimpleCommand,
    word: String,
    role: Role,
    /// The here-documents that begin on the next line, each with the index of its command.
    delimiters: Vec<(usize, String)>,
}

pub fn commands(script: &str) -> Vec<SimpleCommand> {
    let (mut splitter, mut rest) = (Splitter::default(), script.chars());
    while let Some(next) = rest.next() {
        splitter.take(next, &mut rest);
    }
    splitter.end_command();
    splitter.commands
}

/// A backslash before a name separates the parts of a Windows path, since no shell needs one there.
fn starts_a_name(rest: &Chars) -> bool {
    rest.as_str().starts_with(|next: char| next.is_alphanumeric() || matches!(next, '.' | '_'))
}

impl Splitter {
    fn take(&mut self, next: char, rest: &mut Chars) {
        match next {
            '\\' if !self.word.is_empty() && starts_a_name(rest) => self.word.push('/'),
            '\\' => self.word.extend(rest.next().filter(|escaped| *escaped != '\n')),
            '\'' => self.word.extend(rest.take_while(|inner| *inner != '\'')),
            '"' => {
                while let Some(inner) = rest.next().filter(|inner| *inner != '"') {
                    self.word.extend(match inner {
                        '\\' if starts_a_name(rest) => Some('/'),
                        '\\' => rest.next(),
                        _ => Some(inner),
                    });
                }
            }
            '#' if self.word.is_empty() => {
                *rest = rest.as_str().trim_start_matches(|inner| inner != '\n').chars();
            }
            '<' | '>' => self.redirect(next, rest),
            ';' | '|' | '&' | '(' | ')' | '`' => self.end_command(),
            '\n' => {
                self.end_command();
                self.read_here_documents(rest);
            }
            _ if next.is_whitespace() => self.end_word(),
            _ => self.word.push(next),
        }
    }

    fn redirect(&mut self, sign: char, rest: &mut Chars) {
        if self.word.bytes().all(|byte| byte.is_ascii_digit()) {
            self.word.clear();
        }
        self.end_word();
        let forms: &[(&str, Role)] = match sign {
            '>' => &[("&", Role::NoFile), (">", Role::Output), ("", Role::Output)],
            _ => &[("<<", Role::NoFile), ("<-", Role::Delimiter), ("<", Role::Delimiter), ("", Role::Input)],
        };
        let text = rest.as_str();
        if let Some((after, role)) =
            forms.iter().find_map(|(form, role)| Some((text.strip_prefix(form)?, role)))
        {
            (*rest, self.role) = (after.chars(), *role);
        }
    }

    fn read_here_documents(&mut self, rest: &mut Chars) {
        for (index, delimiter) in take(&mut self.delimiters) {
            while !rest.as_str().is_empty() {
                let line: String = rest.take_while(|inner| *inner != '\n').collect();
                if line.trim() == delimiter {
                    break;
                }
                self.commands[index].here_document.extend([&line, "\n"]);
            }
        }
    }

    fn end_word(&mut self) {
        if self.word.is_empty() {
            return;
        }
        let word = take(&mut self.word);
        match take(&mut self.role) {
            Role::Argument => self.command.words.push(word),
            Role::Input => self.command.inputs.push(word),
            Role::Output => self.command.outputs.push(word),
            Role::NoFile => {}
            Role::Delimiter => self.delimiters.push((self.commands.len(), word)),
        }
    }

    fn end_command(&mut self) {
        self.end_word();
        self.role = Role::Argument;
        self.commands.push(take(&mut self.command));
    }
}
