//! One small file for each command, and one table of them.
//!
//! A command is declared once, as an argument type that implements [`Command`] and names its output type. The CLI, the MCP tool
//! list, the JSON Schemas and the reference all come from [`table`].

mod access;
mod arguments;
mod budget;
mod caller;
mod context;
mod doctor;
mod drift;
mod hook;
mod host;
mod import;
mod listing;
mod meanings;
mod open_bases;
mod options;
mod project;
#[cfg(test)]
mod published;
mod records;
mod reply;
mod schema;
mod search;
mod setup;
mod shell;
mod store;
mod survey;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub use arguments::{check as check_arguments, check_against};
pub use budget::{Budget, HostLimit};
pub use caller::{Caller, Reach, WORKING_DIRECTORY};
pub use context::Context;
pub use host::Fieldbook;
pub use listing::Paging;
pub use meanings::meaning;
pub use options::Options;
pub use reply::Reply;
pub use shell::{command_line, flag_name};

use crate::model::{Code, Error, Result, suggest};
use crate::render::Output;

/// The arguments of a command, and what it does with them. Doc comments on the fields become the
/// descriptions in the schema and the help of the flags; a field without one has its help in `meanings`.
pub trait Command: DeserializeOwned + JsonSchema {
    /// What it returns. Its schema is published in `contracts/outputs.schema.json`.
    type Output: Output;

    const SPEC: Spec;

    fn run(self, cx: &Context) -> Result<Self::Output>;
}

/// All that the surfaces need to know of a command besides its arguments.
pub struct Spec {
    /// Its name as an MCP tool and in [`Fieldbook::call`].
    pub tool: &'static str,
    /// Its name on the command line; two words make a subcommand.
    pub verb: &'static str,
    /// Further names on the command line. The first is the one that the help shows.
    pub short_forms: &'static [&'static str],
    pub group: Group,
    /// One line on what it does.
    pub summary: &'static str,
    /// When to use it, and the judgement that a schema cannot carry. Follows the summary.
    pub guidance: &'static str,
    /// A shell command.
    pub example: &'static str,
    pub effect: Effect,
    pub offer: Offer,
    pub form: Form,
    /// The arguments that are given without a flag. `name...` takes all remaining words: joined for a
    /// text, or one item each for a list.
    pub positionals: &'static [&'static str],
    /// Arguments whose flag is not their name in kebab-case, each with its flag.
    pub flags: &'static [(&'static str, &'static str)],
    /// Flags without a value that set an argument: the flag, the argument, and its value as JSON.
    pub switches: &'static [(&'static str, &'static str, &'static str)],
    pub stdin: Stdin,
}

impl Spec {
    /// A read with JSON output, in the tool list, to be completed with `..Spec::READ`.
    pub const READ: Spec = Spec {
        tool: "",
        verb: "",
        short_forms: &[],
        group: Group::Read,
        summary: "",
        guidance: "",
        example: "",
        effect: Effect::Reads,
        offer: Offer::Standard,
        form: Form::Json,
        positionals: &[],
        flags: &[],
        switches: &[],
        stdin: Stdin::Unused,
    };

    /// As [`Spec::READ`], for a command that writes events.
    pub const WRITE: Spec = Spec { group: Group::Record, effect: Effect::WritesEvents, ..Spec::READ };

    /// The name that people type.
    pub fn shown_verb(&self) -> &'static str {
        self.short_forms.first().unwrap_or(&self.verb)
    }

    pub fn description(&self) -> String {
        format!("{} {}", self.summary, self.guidance).trim_end().to_owned()
    }
}

/// The task that a command belongs to, in the order of the help.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Ask,
    Read,
    Record,
    Survey,
    Findings,
    Check,
    Share,
    SetUp,
}

impl Group {
    pub const ALL: [(Group, &str); 8] = [
        (Group::Ask, "Ask what the project knows"),
        (Group::Read, "Read records"),
        (Group::Record, "Write records"),
        (Group::Survey, "Survey the code"),
        (Group::Findings, "Claims and findings"),
        (Group::Check, "Check that it still holds"),
        (Group::Share, "Commit, import and export"),
        (Group::SetUp, "Set up and maintain"),
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Changes no file that git sees.
    Reads,
    /// Appends to the log, and so takes `allowSecrets`.
    WritesEvents,
    /// Changes other files.
    WritesFiles,
}

/// Where a command is offered as an MCP tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offer {
    /// In every list that fits it, `--tools core` included.
    Core,
    /// In the whole list, and under `--tools records` or `--tools survey`.
    Standard,
    /// Not over MCP.
    Never,
}

/// What a command's result is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// JSON, which a terminal shows for people.
    Json,
    /// Text alone; `--json` is refused.
    Text,
    /// JSON that is meant for programs, wherever it goes; `--json` is refused.
    Document,
}

/// What the command line reads from stdin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stdin {
    Unused,
    /// The value of this argument.
    Argument(&'static str),
    /// One object of arguments, instead of flags.
    Arguments,
}

/// A command in the table, with its types erased.
pub struct Definition {
    pub spec: Spec,
    schema: fn() -> Map<String, Value>,
    /// Only the generator of `contracts/` needs it, and it would be a tenth of the program's own code.
    #[cfg(test)]
    output_schema: fn(&mut schemars::SchemaGenerator) -> schemars::Schema,
    run: fn(Value, &Context) -> Result<Reply>,
}

impl Definition {
    pub const fn of<C: Command>() -> Self {
        Self {
            spec: C::SPEC,
            schema: schema::plain::<C>,
            #[cfg(test)]
            output_schema: schemars::SchemaGenerator::subschema_for::<C::Output>,
            run: |arguments, cx| Reply::new(arguments::read::<C>(arguments)?.run(cx)?),
        }
    }

    /// The JSON Schema of its arguments, with those that every command takes.
    pub fn input_schema(&self) -> Map<String, Value> {
        schema::with_common_arguments((self.schema)(), self.spec.effect)
    }

    /// Whether `--tools records` offers it.
    pub fn serves_records(&self) -> bool {
        self.spec.tool.starts_with("kb_") || self.is_shared()
    }

    /// Whether `--tools survey` offers it.
    pub fn serves_survey(&self) -> bool {
        !self.spec.tool.starts_with("kb_") || self.is_shared()
    }

    fn is_shared(&self) -> bool {
        store::COMMANDS.iter().any(|definition| definition.spec.tool == self.spec.tool)
            || matches!(self.spec.tool, "search" | "kb_doctor")
    }
}

pub fn table() -> impl Iterator<Item = &'static Definition> + Clone {
    [
        search::COMMANDS,
        records::COMMANDS,
        survey::COMMANDS,
        drift::COMMANDS,
        doctor::COMMANDS,
        setup::COMMANDS,
        store::COMMANDS,
        import::COMMANDS,
    ]
    .into_iter()
    .flatten()
}

pub fn find(tool: &str) -> Result<&'static Definition> {
    table().find(|definition| definition.spec.tool == tool).ok_or_else(|| {
        let hint =
            suggest(tool, table().map(|definition| definition.spec.tool), "The tool list names them all.");
        Error::new(Code::Usage, format!("there is no tool {tool:?}"), hint)
    })
}
