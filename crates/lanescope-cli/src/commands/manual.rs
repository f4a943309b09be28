//! `lanescope manual`: one page for `man`, with a section for each command.

use std::io::{self, Write};

use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use crate::failure::Failure;
use crate::files;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lanescope manual | man -l -
  lanescope manual > ~/.local/share/man/man1/lanescope.1")]
pub(crate) struct Arguments {}

pub(crate) fn run(program: Command) -> Result<(), Failure> {
    let mut program = program.disable_help_subcommand(true);
    program.build();
    files::print_with(|out| {
        let page = Man::new(program.clone());
        page.render_title(out)?;
        page.render_name_section(out)?;
        page.render_synopsis_section(out)?;
        Roff::new().control("SH", ["DESCRIPTION"]).to_writer(out)?;
        write_closing_help(&program, out)?;
        program.get_subcommands().try_for_each(|command| write_section(command, out))
    })
}

fn write_section(command: &Command, out: &mut dyn Write) -> io::Result<()> {
    let title = format!("LANESCOPE {}", command.get_name().to_uppercase());
    let about = command.get_about().map(ToString::to_string).unwrap_or_default();
    let usage = command.clone().render_usage().to_string();
    let mut head = Roff::new();
    head.control("SH", [title.as_str()]).text([bold(usage.trim_start_matches("Usage: "))]).control("PP", []);
    head.text([roman(format!("{about}."))]).to_writer(out)?;
    let mut parts = Vec::new();
    Man::new(command.clone()).render_options_section(&mut parts)?;
    // The groups of options are written for a page of their own, and here are subsections.
    out.write_all(String::from_utf8_lossy(&parts).replace("\n.SH ", "\n.SS ").as_bytes())?;
    write_closing_help(command, out)
}

/// It has tables and examples, so its lines stay as they are.
fn write_closing_help(command: &Command, out: &mut dyn Write) -> io::Result<()> {
    let mut text = Roff::new();
    text.control("PP", []).control("nf", []);
    for line in command.get_after_help().map(ToString::to_string).unwrap_or_default().lines() {
        text.text([roman(line)]);
    }
    text.control("fi", []).to_writer(out)
}
