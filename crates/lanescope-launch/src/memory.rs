//! Memory for buffers. A size that cannot be had is an error, where `Vec` would abort.

use std::io::Read;

use crate::Error;

/// The most bytes in one buffer: 4 GiB.
pub const MAX_BUFFER_BYTES: u64 = 1 << 32;

/// A buffer of zeros, whose pages cost nothing until they are touched.
pub fn zeroed(size: u64) -> Result<Vec<u8>, Error> {
    check_size(size)?;
    let bytes = usize::try_from(size).ok().and_then(|size| bytemuck::allocation::try_zeroed_vec(size).ok());
    bytes.ok_or_else(|| Error::new(format!("there is not enough memory for {size} bytes")))
}

/// A second buffer with the same contents.
pub fn copy(bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let mut copy = zeroed(bytes.len() as u64)?;
    copy.copy_from_slice(bytes);
    Ok(copy)
}

/// All that `source` holds. `expected` is its size if that is known, else 0.
pub(crate) fn read_all(source: impl Read, expected: u64) -> Result<Vec<u8>, Error> {
    let mut bytes = zeroed(expected)?;
    bytes.clear();
    source.take(MAX_BUFFER_BYTES + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}

pub(crate) fn check_size(size: u64) -> Result<(), Error> {
    if size > MAX_BUFFER_BYTES {
        return Err(Error::new(format!("{size} bytes are more than the 4 GiB that one buffer may hold")));
    }
    Ok(())
}
