//! `xojudge completions` and `xojudge man`.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::session::open_output;
use super::{Cli, SUCCESS, Status, terminal};
use crate::error::Error;

/// Print shell completions
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  xojudge completions bash > ~/.local/share/bash-completion/completions/xojudge
  xojudge completions fish > ~/.config/fish/completions/xojudge.fish")]
pub struct CompletionsArgs {
    /// The shell to complete for
    shell: Shell,
}

/// Print the manual page
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  xojudge man | man -l -
  xojudge man > ~/.local/share/man/man1/xojudge.1")]
pub struct ManArgs {}

pub fn completions(args: CompletionsArgs) -> Status {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "xojudge", &mut script);
    open_output(None, &[])?.write_and_finish(&script).map(|()| SUCCESS)
}

pub fn man(_args: ManArgs) -> Status {
    let mut page = Vec::new();
    write_manual(&mut page).map_err(|cause| Error::write(terminal::STDOUT, cause))?;
    open_output(None, &[])?.write_and_finish(&page).map(|()| SUCCESS)
}

/// One page, with a section for each command, so that there is one file to install.
fn write_manual(page: &mut Vec<u8>) -> io::Result<()> {
    let mut cli = Cli::command().disable_help_subcommand(true).version(env!("CARGO_PKG_VERSION"));
    cli.build();
    let manual = Man::new(cli.clone());
    manual.render_title(page)?;
    manual.render_name_section(page)?;
    manual.render_synopsis_section(page)?;
    write_section("DESCRIPTION", &cli, page)?;
    cli.get_subcommands().try_for_each(|command| {
        write_section(&format!("XOJUDGE {}", command.get_name().to_uppercase()), command, page)
    })
}

fn write_section(title: &str, command: &clap::Command, page: &mut impl Write) -> io::Result<()> {
    let mut roff = Roff::new();
    roff.control("SH", [title]).control("nf", []);
    for line in command.clone().term_width(72).render_long_help().to_string().lines() {
        roff.text([roman(line.trim_end())]);
    }
    roff.control("fi", []).to_writer(page)
}
