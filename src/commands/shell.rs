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
        if spec.stdin == Stdin::Arguments
            || !spec.positionals.iter().any(|word| word.trim_end_matches("...") == name)
        {
            words.push(format!("--{}", flag_name(spec, name)));
        }
        let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let is_bare = !value.is_empty() && value.chars().all(|c| c.is_alphanumeric() || "-_./:".contains(c));
        words.push(if is_bare { value } else { format!("'{}'", value.replace('\'', r"'\''")) });
    }
    words.join(" ")
}
