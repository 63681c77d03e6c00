//! The outside of a checkpoint file: its magic number, format, length and checksum.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::CheckpointFault;

const MAGIC: &[u8; 8] = b"microbat";
const FORMAT: u32 = 1;
pub const HEADER_LENGTH: usize = 24;

pub fn header(body: &[u8]) -> Vec<u8> {
    let (length, checksum) = (body.len() as u64, crc32fast::hash(body));
    [&MAGIC[..], &FORMAT.to_le_bytes(), &length.to_le_bytes(), &checksum.to_le_bytes()].concat()
}

/// The body of the file at `path`, if there is such a file.
pub fn read(path: &Path) -> Result<Option<Vec<u8>>, CheckpointFault> {
    let damaged = |how: &str| Err(CheckpointFault::Damaged(how.to_owned()));
    let length = match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        // Opening a pipe would wait for ever.
        Ok(metadata) if !metadata.is_file() => return damaged("it is not a plain file"),
        metadata => metadata?.len(),
    };
    let (mut file, mut found) = (File::open(path)?, Vec::new());
    Read::by_ref(&mut file).take(HEADER_LENGTH as u64).read_to_end(&mut found)?;
    if !MAGIC.starts_with(&found[..found.len().min(MAGIC.len())]) {
        return damaged("it is not a microbat checkpoint");
    }
    if found.len() < HEADER_LENGTH {
        return damaged("it is empty or cut short");
    }
    let number = |bytes: &[u8]| bytes.iter().rfold(0, |high, &low| high << 8 | u64::from(low));
    let format = number(&found[8..12]) as u32;
    if format > FORMAT {
        return Err(CheckpointFault::NewerFormat(format));
    }
    if number(&found[12..20]) != length.saturating_sub(HEADER_LENGTH as u64) {
        return damaged("its length is not the one in its header");
    }
    let mut body = Vec::new();
    file.read_to_end(&mut body)?;
    if found != header(&body) {
        return damaged("its checksum does not match");
    }
    Ok(Some(body))
}
