//! The `xojudge` command.

fn main() -> std::process::ExitCode {
    xojudge::run_command_line()
}
