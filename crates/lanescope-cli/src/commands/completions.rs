//! `lanescope completions`

use clap_complete::Shell;

use crate::failure::Failure;
use crate::files;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lanescope completions bash > ~/.local/share/bash-completion/completions/lanescope
  lanescope completions zsh > ~/.zfunc/_lanescope
  lanescope completions fish > ~/.config/fish/completions/lanescope.fish")]
pub(crate) struct Arguments {
    /// The shell that is to read the script
    shell: Shell,
}

pub(crate) fn run(arguments: &Arguments, mut program: clap::Command) -> Result<(), Failure> {
    // The generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut program, "lanescope", &mut script);
    files::print_with(|out| out.write_all(&script))
}
