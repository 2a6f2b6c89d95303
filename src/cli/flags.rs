//! Flags from schemas, and arguments from flags.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use serde_json::{Map, Value};

use super::{extras, help};
use crate::commands::{self, Definition, Effect, Spec, Stdin, flag_name};

/// The parser for the command line `words`. Only the commands that it names get their flags, and if it
/// starts with one the others are left out, which saves most of a short run's time. With `None` it is whole.
pub fn parser(words: Option<&[OsString]>) -> Command {
    let is_typed = |name: &str| words.is_none_or(|words| words.iter().any(|word| word == name));
    let is_named =
        |spec: &Spec| spec.verb.split(' ').all(is_typed) || spec.short_forms.iter().copied().any(is_typed);
    let starts = |spec: &Spec, word: &OsString| {
        spec.verb.split(' ').take(1).chain(spec.short_forms.iter().copied()).any(|name| word == name)
    };
    let first = words.and_then(|words| words.get(1)).filter(|word| {
        extras::ALL.iter().any(|extra| *word == extra.verb)
            || commands::table().any(|definition| starts(&definition.spec, word))
    });
    let bundle = Arg::new("bundle").long("bundle").value_name("PATH").value_parser(value_parser!(PathBuf));
    let json =
        Arg::new("json").long("json").action(ArgAction::SetTrue).help("Print JSON, even at a terminal");
    let mut root = Command::new("fieldbook")
        .version(env!("CARGO_PKG_VERSION"))
        .max_term_width(110)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .args(
            [bundle.help("The base to use, instead of the nearest"), json]
                .map(|arg| arg.global(true).display_order(900)),
        );
    if first.is_none() {
        root = root.override_help(help::overview());
    }
    for definition in
        commands::table().filter(|definition| first.is_none_or(|word| starts(&definition.spec, word)))
    {
        let spec = &definition.spec;
        let (parent, name) = spec
            .verb
            .rsplit_once(' ')
            .map_or((None, spec.shown_verb()), |(parent, name)| (Some(parent), name));
        let aliases = spec.short_forms.iter().skip(1).chain(spec.short_forms.first().map(|_| &spec.verb));
        let mut command = Command::new(name).visible_aliases(aliases).about(spec.summary);
        if is_named(spec) {
            command = with_flags(
                command.about(spec.description()).after_help(help::example(spec.example)),
                definition,
            );
        }
        root = match parent {
            None => root.subcommand(command),
            Some(parent) if root.find_subcommand(parent).is_some() => {
                root.mut_subcommand(parent, |parent| parent.subcommand(command))
            }
            Some(parent) => {
                root.subcommand(Command::new(parent).subcommand_required(true).subcommand(command))
            }
        };
    }
    let extra = |extra: &extras::Extra| {
        (extra.flags)(Command::new(extra.verb).about(extra.summary).after_help(help::example(extra.example)))
    };
    root.subcommands(
        extras::ALL.iter().filter(|extra| first.is_none_or(|word| word == extra.verb)).map(extra),
    )
}

/// Turns `--flag v` into `--flag=v` where the parser would not take `v` for the value: text such as
/// `- a list` that no flag could be, and the truth value of a switch.
pub fn join_values(words: Vec<OsString>) -> Vec<OsString> {
    let is_flag_like = |word: &str| {
        let name = word.split('=').next().unwrap_or_default().trim_start_matches('-');
        word == "--"
            || name.starts_with(char::is_alphabetic)
                && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
    };
    let is_value =
        |word: &str| matches!(word, "true" | "false") || word.starts_with('-') && !is_flag_like(word);
    let wants_value =
        |word: &str| word.len() > 2 && word.starts_with("--") && !word.contains('=') && word != "--json";
    let mut joined: Vec<OsString> = Vec::new();
    for word in words {
        let has_only_words_left = joined.iter().any(|earlier| earlier == "--");
        match joined.last_mut().filter(|last| !has_only_words_left && last.to_str().is_some_and(wants_value))
        {
            Some(flag) if word.to_str().is_some_and(is_value) => {
                flag.extend(["=".as_ref(), word.as_os_str()])
            }
            _ => joined.push(word),
        }
    }
    joined
}

/// The verb that was given, by its name in the table, and its matches.
pub fn chosen(matches: &ArgMatches) -> (String, &ArgMatches) {
    let levels: Vec<_> =
        std::iter::successors(matches.subcommand(), |(_, inner)| inner.subcommand()).collect();
    let typed = levels.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(" ");
    let verb = commands::table()
        .find(|definition| definition.spec.shown_verb() == typed)
        .map(|definition| definition.spec.verb.to_owned());
    (verb.unwrap_or(typed), levels.last().map_or(matches, |(_, inner)| inner))
}

/// One argument of a command, as the command line takes it.
struct Parameter {
    name: String,
    schema: Value,
    is_required: bool,
    /// Its place among the bare words, and whether it takes all the rest.
    position: Option<(usize, bool)>,
}

fn parameters(definition: &Definition) -> Vec<Parameter> {
    let mut schema = Value::Object(definition.input_schema());
    let Value::Object(properties) = schema["properties"].take() else { return Vec::new() };
    let parameter = |(name, property): (String, Value)| {
        let mut positionals = definition.spec.positionals.iter().enumerate();
        let position = positionals.find(|(_, given)| given.trim_end_matches("...") == name);
        let is_required =
            schema["required"].as_array().is_some_and(|names| names.iter().any(|other| *other == *name));
        let position = position.map(|(index, given)| (index + 1, given.ends_with("...")));
        Parameter { name, schema: property, is_required, position }
    };
    let has_flag = |parameter: &Parameter| {
        let is_elsewhere = parameter.name == "bundlePath" && parameter.position.is_none();
        !is_elsewhere && !matches!(definition.spec.stdin, Stdin::Argument(name) if name == parameter.name)
    };
    properties.into_iter().map(parameter).filter(has_flag).collect()
}

fn with_flags(mut command: Command, definition: &Definition) -> Command {
    let spec = &definition.spec;
    for Parameter { name, schema, is_required, position } in parameters(definition) {
        let (flag, help) = (flag_name(spec, &name), help::of_argument(spec.tool, &name, &schema));
        let may_be_piped = spec.stdin == Stdin::Arguments;
        if let Some((index, is_rest)) = position {
            let word =
                Arg::new(format!("{name}...")).index(index).value_name(flag.to_uppercase()).help(&help);
            let word = word.required(is_required && !may_be_piped).allow_negative_numbers(true);
            // An empty range would mean the uncommitted changes, of which a check in CI finds none.
            let word = if name == "range" { word.value_parser(given) } else { word };
            command = command.arg(if is_rest { word.num_args(1..) } else { word });
            if !may_be_piped {
                continue;
            }
        }
        let help = if is_required { format!("{help} [required]") } else { help };
        let mut arg =
            Arg::new(format!("--{name}")).long(&flag).help(help.trim().to_owned()).hide(position.is_some());
        if name != flag && name.contains('_') {
            arg = arg.alias(&name);
        }
        // A script may pass a write an optional text that it does not have, as in `--notes "$NOTES"`.
        let is_free_text = schema["type"] == "string" && schema.get("enum").is_none();
        if !(is_free_text && spec.effect == Effect::WritesEvents) {
            arg = arg.value_parser(given);
        }
        command = command.arg(match schema["type"].as_str() {
            Some("boolean") => {
                arg.num_args(0..=1).require_equals(true).default_missing_value("true").value_name("BOOL")
            }
            Some("array") => arg.action(ArgAction::Append).value_name("LIST").value_parser(given_list),
            Some("integer") => arg.value_name("N").allow_negative_numbers(true),
            Some("object") => arg.value_name("JSON"),
            _ => arg.value_name("TEXT"),
        });
    }
    for (flag, argument, value) in spec.switches {
        let rivals = spec
            .switches
            .iter()
            .filter(|other| other.1 == *argument && other.0 != *flag)
            .map(|other| other.0);
        let switch = Arg::new(*flag).long(*flag).action(ArgAction::SetTrue).conflicts_with_all(rivals);
        command = command.arg(switch.help(format!("Set {argument} to {}", value.trim_matches('"'))));
    }
    command
}

/// Refuses an empty value, which is what a shell makes of a variable that is not set.
fn given(value: &str) -> Result<String, &'static str> {
    if value.trim().is_empty() { Err("it is empty; give a value, or leave it out") } else { Ok(value.into()) }
}

fn given_list(value: &str) -> Result<String, &'static str> {
    if value.split(',').all(|item| item.trim().is_empty()) {
        return Err("it is empty; give a value, or `[]` for an empty list, or leave it out");
    }
    Ok(value.into())
}

/// The arguments that the flags and bare words spell. Values stay text; the schema gives them their types.
pub fn arguments(definition: &Definition, matches: &ArgMatches) -> Map<String, Value> {
    let mut arguments = Map::new();
    for Parameter { name, schema, .. } in parameters(definition) {
        let given =
            |id: String| matches.try_get_many::<String>(&id).ok().flatten().map(Iterator::collect::<Vec<_>>);
        let (bare, flagged) = (given(format!("{name}...")), given(format!("--{name}")));
        let is_flagged = bare.is_none();
        let Some(words) = bare.or(flagged) else { continue };
        let words = words.into_iter().map(String::as_str);
        let value = match (schema["type"] == "array", is_flagged) {
            (true, true) => words.flat_map(|word| items(word, &schema)).collect(),
            (true, false) => words.collect(),
            (false, _) => words.collect::<Vec<_>>().join(" ").into(),
        };
        arguments.insert(name, value);
    }
    for (_, argument, value) in definition.spec.switches.iter().filter(|(flag, ..)| matches.get_flag(flag)) {
        arguments.insert(argument.to_string(), serde_json::from_str(value).unwrap_or_default());
    }
    arguments
}

/// One flag's part of a list: a JSON array, one object, or words with commas between them.
fn items(word: &str, schema: &Value) -> Vec<Value> {
    match serde_json::from_str(word) {
        Ok(Value::Array(items)) => items,
        _ if schema["items"]["type"] == "object" => vec![word.into()],
        _ => word.split(',').map(str::trim).filter(|item| !item.is_empty()).map(Value::from).collect(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_command_makes_a_sound_parser_and_has_an_example_of_itself() {
        super::parser(None).debug_assert();
        for spec in crate::commands::table().map(|definition| &definition.spec) {
            assert!(spec.example.contains(&format!("fieldbook {}", spec.shown_verb())), "{}", spec.tool);
        }
    }
}
