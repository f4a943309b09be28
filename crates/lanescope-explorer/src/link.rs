//! Share links. Their fragment is `v1.`, then the [`State`] as JSON, compressed with zlib, in the Base64 of URLs.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use lanescope::Diagnostic;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use crate::limits;
use crate::state::{Program, State};

const VERSION: u32 = 1;

/// The fragment, without its `#`.
pub fn encode(state: &State) -> Result<String, Diagnostic> {
    let fragment = encode_any_size(state);
    if fragment.len() > limits::LINK_BYTES {
        let error = Diagnostic::error("this is more than a browser takes in a link");
        return Err(error.with_note("`lanescope compile --emit html` writes a page that you can send"));
    }
    Ok(fragment)
}

pub(crate) fn encode_any_size(state: &State) -> String {
    let json = serde_json::to_vec(state).expect("a state has only text as keys");
    format!("v{VERSION}.{}", URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(&json, 8)))
}

/// Takes a fragment or a whole link, also as mail and chat leave it: wrapped, quoted, or with a full stop behind it.
pub fn decode(link: &str) -> Result<State, Diagnostic> {
    let damaged = |cause: &str| {
        Diagnostic::error(format!("this link is damaged: {cause}")).with_note("ask for it again, and copy all of it")
    };
    let fragment = link.rsplit('#').next().unwrap_or_default().trim_start();
    let parts = fragment.strip_prefix('v').and_then(|rest| rest.split_once('.'));
    let Some((Ok(version), payload)) = parts.map(|(version, payload)| (version.parse::<u32>(), payload)) else {
        return Err(damaged("it does not start with a format version, such as `#v1.`"));
    };
    if version != VERSION {
        let error = Diagnostic::error(format!("this link has format version {version}, and we know only {VERSION}"));
        return Err(error.with_note("a newer release of lanescope may open it"));
    }
    let packed = URL_SAFE_NO_PAD.decode(bare(payload)).map_err(|_| damaged("it has been cut or changed"))?;
    let json =
        decompress_to_vec_zlib_with_limit(&packed, limits::REQUEST_BYTES).map_err(|error| match error.status {
            TINFLStatus::HasMoreOutput => crate::state::too_large(),
            _ => damaged("it has been cut or changed"),
        })?;
    let state: State = serde_json::from_slice(&json).map_err(|error| damaged(&error.to_string()))?;
    std::iter::once(&state.program)
        .chain(&state.baseline)
        .try_for_each(Program::check)
        .map_err(|it| damaged(&it.message))?;
    Ok(state)
}

/// Only the letters of Base64. An escape such as `%0A` goes whole.
fn bare(payload: &str) -> String {
    let mut parts = payload.split('%');
    let unescaped = parts.next().into_iter().chain(parts.map(|part| part.get(2..).unwrap_or_default()));
    unescaped.flat_map(str::chars).filter(|&letter| letter.is_ascii_alphanumeric() || "-_".contains(letter)).collect()
}
