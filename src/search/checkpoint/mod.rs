//! Saving a search, and taking it up again.

mod annex;
mod codec;
mod envelope;
mod file;
mod objective_check;
mod place;
mod store;

#[cfg(feature = "distributed")]
pub use annex::StoredAnnex;
pub use codec::{Restored, Snapshot};
#[cfg(feature = "distributed")]
pub use envelope::StoredRecord;
pub use store::{Checkpoint, Tries, saved_points};
