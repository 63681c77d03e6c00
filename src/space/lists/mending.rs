//! The buffers that a move keeps, so that mending its pairs allocates nothing.

use crate::space::nested::Place;

/// Where an item of a pair stands, before a change or after it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sighting {
    pub pair: [usize; 2],
    pub item: usize,
    pub place: Place,
    pub is_new: bool,
}

/// These are no part of the move, so a copy of it has none.
#[derive(Debug, Default)]
pub(super) struct Mending {
    pub sightings: Vec<Sighting>,
    /// Items that are to follow their partners, each with the place that it goes to.
    pub followers: Vec<(Place, usize)>,
    /// The lists that a move touches, and what they become.
    pub touched: Vec<usize>,
    pub lists: Vec<Vec<usize>>,
}

impl Clone for Mending {
    fn clone(&self) -> Self {
        Self::default()
    }
}
