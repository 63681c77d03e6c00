//! The phases of the default hybrid. Each round goes to the first in this list that is due.
//!
//! To add one, write a file in this folder with a type that implements [`Phase`](super::phase::Phase),
//! and give it a line below, after the opening, which gives the colony its first bat. Copy `polish.rs`
//! for a phase that walks, or `averaging.rs` for one that evaluates whole points. A type takes the
//! parameter `Bat` if it holds points, `C` if it holds scores, and `Memory` if it holds what a space has
//! learnt.

super::phase_list::phases! {
    opening: Opening<Bat, C>,
    repair: Repairs<Bat>,
    weighting: WeightedAnnealing<Bat>,
    averaging: Averaging<Bat>,
    polish: Polish<Bat, C>,
    covariance: Covariance<Bat, C>,
    restarts: Restarts<Bat, C, Memory>,
    // Annealing is always due, so it must come last.
    annealing: Annealing<Bat, C>,
}
