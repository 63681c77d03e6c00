//! Writing the file that a flag asks for.

use std::path::Path;

use microbat::Failure;

/// Writes `contents` to `path` if there is one, and puts the file's name before any error.
pub fn save(
    path: Option<&Path>,
    contents: impl FnOnce() -> Result<String, Failure>,
) -> Result<(), Failure> {
    let Some(path) = path else { return Ok(()) };
    Ok(std::fs::write(path, contents()?).map_err(|error| format!("{}: {error}", path.display()))?)
}
