//! The peers' results, kept on disk: they are seeded, and slow to redo.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use genoxide::prelude::{Binary, Integer, Permutation, Real, Representation, StreamRng};

use super::{Objectives, Problem, Reading};
use crate::Result;
use crate::peer::genoxide::unpacked;

/// Delete this folder after changing what a setting does without changing its name.
pub const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/target/fronts");

/// The results for one problem as it now is.
pub struct Cache(PathBuf);

impl Cache {
    pub fn new(folder: &Path, problem: &Problem) -> Result<Self> {
        let name = problem.name.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let folder = folder.join(format!("{name}-{}-{:016x}", problem.budget(), probe(problem)?));
        fs::create_dir_all(&folder).map_err(|error| format!("{}: {error}", folder.display()))?;
        Ok(Self(folder))
    }

    /// The rows stored under `key`, which are computed first if they are missing or cut short.
    pub fn rows<const N: usize>(
        &self,
        key: impl Hash,
        compute: impl FnOnce() -> Result<Vec<[f64; N]>>,
    ) -> Result<Vec<[f64; N]>> {
        let path = self.0.join(format!("{:016x}", hash(key)));
        if let Some(rows) = fs::read(&path).ok().and_then(|bytes| decode(&bytes)) {
            return Ok(rows);
        }
        let rows = compute()?;
        let numbers = [rows.len() as f64].into_iter().chain(rows.iter().flatten().copied());
        let draft = path.with_extension(std::process::id().to_string());
        fs::write(&draft, numbers.flat_map(f64::to_le_bytes).collect::<Vec<u8>>())
            .and_then(|()| fs::rename(&draft, &path))
            .map_err(|error| format!("{}: {error}", path.display()))?;
        Ok(rows)
    }
}

/// A file holds the number of rows, and then the rows.
fn decode<const N: usize>(bytes: &[u8]) -> Option<Vec<[f64; N]>> {
    let numbers: Vec<f64> = bytes.as_chunks().0.iter().copied().map(f64::from_le_bytes).collect();
    let (&length, rest) = numbers.split_first()?;
    let (rows, _) = rest.as_chunks();
    (rows.len() as f64 == length).then(|| rows.to_vec())
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A hash of the readings at seeded random points.
fn probe(problem: &Problem) -> Result<u64> {
    fn sample<R: Representation>(space: R, read: impl Fn(&R::Genome) -> Reading) -> u64 {
        let rng = &mut StreamRng::seed_from_u64(0);
        let readings = (0..200).map(|_| read(&space.random_genome(rng)));
        let bits =
            |reading: Reading| (reading.values.map(f64::to_bits), reading.violation.to_bits());
        hash(readings.map(bits).collect::<Vec<_>>())
    }
    Ok(match &problem.objectives {
        Objectives::Bits(size, f) => sample(Binary::new(*size)?, |bits| unpacked(bits, f)),
        Objectives::Permutation(size, f) => sample(Permutation::new(*size)?, |order| f(order)),
        Objectives::Integers(bounds, _, f) => sample(Integer::new(bounds.clone())?, |x| f(x)),
        Objectives::Reals(bounds, f) => sample(Real::new(bounds.clone())?, |x| f(x)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_is_reused_only_if_it_is_whole_and_its_key_and_function_are_the_same() -> Result<()>
    {
        let folder = std::env::temp_dir().join(format!("peers-cache-{}", std::process::id()));
        let open = |slope: f64| {
            let line = Box::new(move |x: &[f64]| Reading::of([x[0], slope * x[0]]));
            Cache::new(&folder, &Problem::new("a/b", 2, Objectives::Reals(vec![0.0..=1.0], line)))
        };
        let get = |slope, key: u8, fresh: f64| -> Result<f64> {
            Ok(open(slope)?.rows(key, || Ok(vec![[0.0, fresh]]))?[0][1])
        };
        assert_eq!([get(-1.0, 0, 0.1)?, get(-1.0, 0, 0.2)?], [0.1, 0.1]);
        assert_eq!([get(-1.0, 1, 0.3)?, get(-2.0, 0, 0.4)?], [0.3, 0.4]);
        for file in fs::read_dir(open(-1.0)?.0)? {
            fs::File::options().write(true).open(file?.path())?.set_len(20)?;
        }
        assert_eq!(get(-1.0, 0, 0.5)?, 0.5);
        Ok(fs::remove_dir_all(&folder)?)
    }
}
