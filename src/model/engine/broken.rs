//! The places at which rules are broken.

use crate::Rng;

const ABSENT: u32 = u32::MAX;

/// Of more places than a crowd only a few recent ones are drawn from, as they are still in the cache.
const CROWD: usize = 2_048;
const RECENT: usize = 32;

/// A set of numbered places, from which one can be drawn.
#[derive(Default)]
pub struct Broken {
    places: Vec<u32>,
    /// Where each place stands among those. It is empty if the set is not kept.
    positions: Vec<u32>,
}

impl Broken {
    pub fn new(places: usize) -> Self {
        Self { places: Vec::new(), positions: vec![ABSENT; places] }
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn get(&self, position: usize) -> usize {
        self.places[position] as usize
    }

    pub fn is_kept(&self) -> bool {
        !self.positions.is_empty()
    }

    #[inline]
    pub fn set(&mut self, place: usize, is_broken: bool) {
        let Some(&position) = self.positions.get(place) else { return };
        if is_broken && position == ABSENT {
            self.positions[place] = self.places.len() as u32;
            self.places.push(place as u32);
        } else if !is_broken && position != ABSENT {
            self.positions[self.places[self.places.len() - 1] as usize] = position;
            self.positions[place] = ABSENT;
            self.places.swap_remove(position as usize);
        }
    }

    #[inline]
    pub fn pick(&mut self, rng: &mut Rng) -> Option<usize> {
        let count = self.places.len();
        let from = if count > CROWD { count - RECENT } else { 0 };
        let position = from + rng.below(count - from);
        if count > CROWD && rng.below(8 * RECENT) == 0 {
            // Or a few places that cannot be fixed would hide all the others.
            let other = rng.below(from);
            self.places.swap(position, other);
            for at in [position, other] {
                self.positions[self.places[at] as usize] = at as u32;
            }
        }
        self.places.get(position).map(|&place| place as usize)
    }
}
