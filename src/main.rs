//! The `stackcalc` command.

fn main() -> std::process::ExitCode {
    stackcalc::run_command_line()
}
