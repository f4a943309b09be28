//! Apple GPU machine code.

use lanescope_agx::ListingStyle;

use crate::Diagnostic;

/// Machine code for the GPU of the M1 and M2, with its functions.
///
/// ```
/// let code = lanescope::AgxCode::read("a.s", b"get_sr r1, sr52\nstop\n")?;
/// assert!(code.listing().contains("72053400             get_sr           r1, sr52 (thread_index_in_simdgroup)"));
/// # Ok::<(), lanescope::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct AgxCode(pub(crate) lanescope_agx::Code);

impl AgxCode {
    /// Reads a Metal binary archive, a shader Mach-O, a listing, a hex dump or raw code. `name` is what diagnostics
    /// call the input.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        lanescope_agx::read(name, bytes).map(Self)
    }

    /// Like [`read`](Self::read), but `None` unless the bytes show by themselves what they are. Raw code does not.
    pub fn read_if_recognized(name: &str, bytes: &[u8]) -> Option<Result<Self, Diagnostic>> {
        lanescope_agx::read_if_recognized(name, bytes).map(|code| code.map(Self))
    }

    /// Every function, as applegpu's compiler explorer prints it.
    pub fn listing(&self) -> String {
        let mut text = Vec::new();
        lanescope_agx::print_listing(&self.0, ListingStyle::default(), &mut text)
            .expect("a vector takes all that is written");
        String::from_utf8_lossy(&text).into_owned()
    }
}
