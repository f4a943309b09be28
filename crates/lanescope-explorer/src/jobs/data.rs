//! The data of a slot: spelled out, a file that came with the launch, or one on the disk.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use lanescope::Diagnostic;
use lanescope::inspect;
use lanescope::run::Data;
use lanescope_source::io_cause;

use crate::files::Permit;
use crate::limits;

const FORMS: &str = "data is TYPE:v1,v2,..., zeros:BYTES, iota:TYPE:COUNT, random:TYPE:COUNT[:SEED], local:BYTES, \
                     image:FORMAT:WxH[:DATA], sampler:OPTIONS or a file";

pub(super) struct Loader<'a> {
    /// In Base64. They hide those of the same name on the disk.
    files: &'a BTreeMap<String, String>,
    permit: &'a Permit,
    room: u64,
}

impl<'a> Loader<'a> {
    pub(super) fn new(files: &'a BTreeMap<String, String>, permit: &'a Permit) -> Self {
        Self { files, permit, room: limits::DATA_BYTES }
    }

    /// Sizes are claimed before anything is made or read. Only what a picture file unpacks to is known afterwards.
    pub(super) fn load(&mut self, text: &str) -> Result<Data, Diagnostic> {
        if let Some(size) = inspect::inline_size(text) {
            self.claim(size)?;
            return Data::load(text);
        }
        let name = Data::path(text).to_string_lossy();
        let unread = |error| Diagnostic::error(format!("cannot read `{name}`: {}", io_cause(&error))).with_note(FORMS);
        let (source, size) = self.open(&name).map_err(unread)?;
        self.claim(size)?;
        let (data, unpacked) = inspect::data_with_file(text, source, size)?;
        self.claim(unpacked.saturating_sub(size)).map(|()| data)
    }

    fn open(&self, name: &str) -> io::Result<(Box<dyn io::Read>, u64)> {
        if let Some(base64) = self.files.get(name) {
            let bytes = STANDARD.decode(base64).map_err(|_| io::Error::other("it is damaged"))?;
            let size = bytes.len() as u64;
            return Ok((Box::new(io::Cursor::new(bytes)), size));
        }
        let path = self.permit.resolve(name.as_ref())?;
        let file = std::fs::metadata(&path)?;
        if !file.is_file() {
            return Err(io::Error::other("it is no regular file"));
        }
        Ok((Box::new(File::open(path)?), file.len()))
    }

    fn claim(&mut self, size: u64) -> Result<(), Diagnostic> {
        self.room = self.room.checked_sub(size).ok_or_else(|| {
            Diagnostic::error(format!("a run in the explorer may have {} MiB of data", limits::DATA_BYTES >> 20))
                .with_note("`lanescope run` takes more")
        })?;
        Ok(())
    }
}
