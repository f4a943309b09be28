//! `lanescope explore`

use std::process::{Command, Stdio};

use lanescope::{Diagnostic, Severity};
use lanescope_explorer::{DEFAULT_PORT, Server};

use crate::failure::Failure;
use crate::kernel::KernelArguments;
use crate::language::SourceArguments;
use crate::{files, terminal};

#[derive(clap::Args)]
#[command(after_help = "\
It listens on 127.0.0.1 only, reads no file outside the folders of FILE and -I, and writes none. Ctrl-C ends it.

Examples:
  lanescope explore
  lanescope explore kernel.metal --entry softmax -D WIDTH=256
  lanescope explore main.comp noise.comp -I shaders/include --port 8000 --no-open")]
pub(crate) struct Arguments {
    /// Anything that `compile` or `dis` takes. Each gets a tab, and is read again when it is saved [default: an example]
    #[arg(value_name = "FILE")]
    files: Vec<String>,
    /// The port to listen on; 0 takes any free one [default: 7411, or any if that is busy]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and start no browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    kernel: KernelArguments,
    #[command(flatten)]
    source: SourceArguments,
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    if arguments.files.iter().any(|file| files::is_standard_stream(file.as_ref())) {
        return Err(Failure::usage("the explorer does not read standard input; paste the text into the page"));
    }
    let flags = arguments.source.for_explorer(&arguments.kernel.choice())?;
    let server = Server::bind(arguments.files.clone(), flags, arguments.port)?;
    let address = server.address();
    files::print(&format!("{address}\n"))?;
    if arguments.port.is_none() && !address.ends_with(&format!(":{DEFAULT_PORT}/")) {
        let message = format!("port {DEFAULT_PORT} is busy, so this explorer has another");
        terminal::report(&Diagnostic::new(Severity::Note, message));
    }
    if !arguments.no_open {
        // A browser that was not running yet may not return until it is closed.
        std::thread::spawn(move || open_browser(&address));
    }
    Ok(server.serve()?)
}

fn open_browser(address: &str) {
    let usual: &[&str] = match std::env::consts::OS {
        "macos" => &["open"],
        "windows" => &["rundll32", "url.dll,FileProtocolHandler"],
        _ => &["xdg-open"],
    };
    let mut command = std::env::var_os("BROWSER").filter(|name| !name.is_empty()).map_or_else(
        || {
            let mut command = Command::new(usual[0]);
            command.args(&usual[1..]);
            command
        },
        Command::new,
    );
    let status = command.arg(address).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status();
    if !status.is_ok_and(|status| status.success()) {
        terminal::report(&Diagnostic::new(
            Severity::Note,
            format!("no browser could be started; open {address} yourself"),
        ));
    }
}
