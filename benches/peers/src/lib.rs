//! The problems on which microbat is compared with tuned peers, and the comparison.
//!
//! ```no_run
//! use microbat::Hybrid;
//! use peers::problems::{Set, load};
//! use peers::yardstick::{Effort, Yardstick};
//!
//! let yardstick = Yardstick::new(load(&[Set::Tuning])?, 100_000)?;
//! println!("{}", yardstick.score(&Hybrid::default(), &Effort::default())?);
//! # Ok::<(), Box<dyn std::error::Error + Send + Sync>>(())
//! ```

pub mod designs;
pub mod dice;
pub mod fronts;
pub mod jobs;
pub mod noise;
pub mod optuna;
pub mod ours;
pub mod parallel;
pub mod peer;
pub mod problems;
pub mod score;
pub mod standing;
pub mod targets;
pub mod yardstick;

/// A value, or an error to show as it is.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;
