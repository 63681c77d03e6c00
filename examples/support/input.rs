//! Turns a file into text for a reader.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use microbat::Failure;

/// Hands the text of a file to `parse`, and puts the file's name before any error.
pub fn load<T>(path: &Path, parse: impl Fn(&str) -> microbat::Result<T>) -> Result<T, Failure> {
    let named = |error: &dyn std::error::Error| format!("{}: {error}", path.display());
    let bytes = read(path).map_err(|error| named(&error))?;
    Ok(parse(&decode(&bytes)).map_err(|error| named(&error))?)
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    const MOST_BYTES: u64 = 1 << 30;
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    // A pipe has no length to check beforehand.
    if file.metadata()?.len() > MOST_BYTES
        || file.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 > MOST_BYTES
    {
        return Err(io::Error::other("the file is longer than 1 GiB"));
    }
    Ok(bytes)
}

/// UTF-8, or what a byte-order mark says. In other encodings only names and comments can differ.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
