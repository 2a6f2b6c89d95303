//! How a call is typed at a shell.

use serde_json::Value;

use super::{Definition, Spec, Stdin};

/// The flag of the argument `name`, without its dashes.
pub fn flag_name(spec: &Spec, name: &str) -> String {
    let kebab = |c: char| match c {
        '_' => "-".to_owned(),
        c if c.is_ascii_uppercase() => format!("-{}", c.to_ascii_lowercase()),
        c => c.to_string(),
    };
    let own = spec.flags.iter().find(|(argument, _)| *argument == name);
    own.map_or_else(|| name.chars().map(kebab).collect(), |(_, flag)| flag.to_string())
}

/// The shell command that makes a tool call, for a command that takes all its arguments as flags or words.
pub fn command_line(tool: &str, arguments: &Value) -> String {
    let Ok(Definition { spec, .. }) = super::find(tool) else { return format!("{tool} {arguments}") };
    let mut words = vec![format!("fieldbook {}", spec.shown_verb())];
    for (name, value) in arguments.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
        let is_positional = spec.stdin != Stdin::Arguments
            && spec.positionals.iter().any(|word| word.trim_end_matches("...") == name);
        match value {
            Value::Array(items) if is_positional => words.extend(items.iter().map(quoted)),
            _ if is_positional => words.push(quoted(value)),
            _ => words.extend([format!("--{}", flag_name(spec, name)), quoted(value)]),
        }
    }
    words.join(" ")
}

fn quoted(value: &Value) -> String {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let is_bare = !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "-_./:".contains(c));
    if is_bare { text } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
