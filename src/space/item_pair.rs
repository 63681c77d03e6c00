//! The ways in which users write a pair of items.

/// Two items: `(a, b)` or `[a, b]`, or a reference to either.
pub trait ItemPair {
    /// The first item and the second.
    fn items(&self) -> [usize; 2];
}

impl ItemPair for (usize, usize) {
    fn items(&self) -> [usize; 2] {
        [self.0, self.1]
    }
}

impl ItemPair for [usize; 2] {
    fn items(&self) -> [usize; 2] {
        *self
    }
}

impl<P: ItemPair> ItemPair for &P {
    fn items(&self) -> [usize; 2] {
        P::items(self)
    }
}
