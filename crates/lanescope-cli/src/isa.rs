//! Tells SPIR-V from Apple GPU code, for the commands that take both.

use clap::ValueEnum;
use lanescope::Diagnostic;

use crate::files::Input;

#[derive(clap::Args)]
pub(crate) struct IsaArgument {
    /// Read FILE as this, which raw Apple GPU code and hex dumps of it need [default: found from the content]
    #[arg(long, value_enum)]
    isa: Option<Isa>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Isa {
    /// SPIR-V
    Spirv,
    /// Machine code for the GPU of Apple's M1 and M2
    Agx,
}

pub(crate) enum Either<S, A> {
    Spirv(S),
    Agx(A),
}

/// A function that takes an input's name and its bytes.
type Reader<T> = fn(&str, &[u8]) -> T;

impl IsaArgument {
    /// `recognize` reads machine code only if it shows by itself what it is.
    pub(crate) fn read<S, A>(
        &self,
        Input { name, bytes }: &Input,
        spirv: Reader<Result<S, Diagnostic>>,
        agx: Reader<Result<A, Diagnostic>>,
        recognize: Reader<Option<Result<A, Diagnostic>>>,
    ) -> Result<Either<S, A>, Diagnostic> {
        match self.isa {
            Some(Isa::Agx) => agx(name, bytes).map(Either::Agx),
            Some(Isa::Spirv) => spirv(name, bytes).map(Either::Spirv),
            None => spirv(name, bytes).map(Either::Spirv).or_else(|error| match recognize(name, bytes) {
                Some(code) => code.map(Either::Agx),
                None if error.message.starts_with("this is not") => {
                    Err(error.with_note("if it is Apple GPU code, give --isa agx"))
                }
                None => Err(error),
            }),
        }
    }
}
