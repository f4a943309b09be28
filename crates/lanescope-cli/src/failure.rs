//! The ways in which a command ends early, and their exit statuses.

use lanescope_source::Diagnostic;

use crate::{files, terminal};

pub(crate) enum Failure {
    /// Status 1: an input was refused, or a file could not be read or written.
    Refused(Diagnostic),
    /// Status 2: the command line is wrong.
    Usage(Diagnostic),
    /// Status 2 for a command line that does not parse, and 0 for a request for help or the version.
    Arguments(clap::Error),
    /// Status 3: the kernel ran, and what is wrong with it has been printed.
    Findings,
    /// The errors have been printed, and this is the status.
    Reported(u8),
}

impl Failure {
    pub(crate) fn usage(message: impl Into<String>) -> Self {
        Self::Usage(Diagnostic::error(message))
    }

    /// Tells the user, and gives the exit status.
    pub(crate) fn report(self) -> u8 {
        match self {
            Self::Refused(diagnostic) => {
                terminal::report(&diagnostic);
                1
            }
            Self::Usage(diagnostic) => {
                terminal::report(&diagnostic);
                2
            }
            Self::Arguments(error) if error.use_stderr() => {
                // If the stream is closed, nobody is left to tell.
                let _ = error.print();
                2
            }
            // clap writes by itself, since it decides on colour as it does so.
            Self::Arguments(help) => files::print_with(|_| help.print()).map_or_else(Self::report, |()| 0),
            Self::Findings => 3,
            Self::Reported(status) => status,
        }
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Refused(diagnostic)
    }
}

impl From<clap::Error> for Failure {
    fn from(error: clap::Error) -> Self {
        Self::Arguments(error)
    }
}
