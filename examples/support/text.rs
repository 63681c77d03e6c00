//! Reads what people type and save.

use std::borrow::Cow;
use std::time::Duration;

use microbat::Failure;

/// The value of a flag that is given in seconds.
pub fn seconds(text: &str) -> Result<Duration, Failure> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

/// UTF-8, or what a byte-order mark says. In other encodings only names and comments can differ.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
