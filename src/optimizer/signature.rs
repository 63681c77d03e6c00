//! How a checkpoint recognises an optimizer.

use std::fmt::Debug;

/// What a checkpoint knows an [`Optimizer`](super::Optimizer) by.
///
/// A file with another name is refused. With another revision or other settings, the saved state
/// is dropped and the optimizer starts afresh from the saved population.
///
/// ```
/// let signature = microbat::extend::Signature::new("one plus ten", 2).settings(0.25);
/// assert_ne!(signature, signature.clone().settings(0.5));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub(crate) name: String,
    pub(crate) revision: String,
}

impl Signature {
    /// A `name` that never changes, and a `revision` to raise whenever the layout or the meaning
    /// of the optimizer's state does.
    pub fn new(name: &str, revision: u32) -> Self {
        Self { name: name.to_owned(), revision: revision.to_string() }
    }

    /// Adds settings that a state depends on, by their debug form.
    #[must_use]
    pub fn settings(mut self, settings: impl Debug) -> Self {
        self.revision += &format!(" {settings:?}");
        self
    }

    /// Adds the signature of an optimizer that this one runs.
    #[must_use]
    pub fn of(self, inner: &Self) -> Self {
        let name = format!("{} of {}", self.name, inner.name);
        Self { name, revision: format!("{} of {}", self.revision, inner.revision) }
    }
}
