//! Hearing of each call of the objective as it ends.

use std::time::Duration;

use crate::Result;

/// A lasting record of evaluations, which any thread may write.
pub trait Journal<P: ?Sized, C>: Send + Sync {
    /// Makes it ready for a search in a space that has this `sample`, so that a fault shows at once.
    fn open(&mut self, sample: &P) -> Result<()>;

    /// Enters the `answer` for `point`, which `took` so long.
    fn write(&self, point: &P, answer: &Result<C>, took: Duration) -> Result<()>;
}
