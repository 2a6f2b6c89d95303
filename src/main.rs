//! The `fieldbook` command.

fn main() -> std::process::ExitCode {
    fieldbook::run_command_line()
}
