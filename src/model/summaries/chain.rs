//! A sequence of elements, any head or tail of which is known after one join.
//!
//! It is cut into blocks, each of which keeps the joins of its own heads and tails. So a change joins the
//! elements of one block again, and then the blocks: about twice the root of the length in all.

use std::ops::Range;

use crate::space::overwrite;

/// A block may have so many elements, or more in a long chain.
const SHORT_BLOCK: usize = 24;

struct Block<E> {
    elements: Vec<E>,
    /// The join of its first element, of its first two, and so on.
    heads: Vec<E>,
    /// The join of its last element, of its last two, and so on.
    tails: Vec<E>,
}

impl<E: Copy> Block<E> {
    fn new(elements: Vec<E>) -> Self {
        Self { elements, heads: Vec::new(), tails: Vec::new() }
    }

    /// Works out the heads and the tails that are missing, and gives the join of the whole block.
    #[inline]
    fn complete(&mut self, join: impl Fn(E, E) -> E) -> E {
        let Self { elements, heads, tails } = self;
        join_on(heads, elements.iter(), &join);
        join_on(tails, elements.iter().rev(), |tail, element| join(element, tail));
        heads[heads.len() - 1]
    }
}

/// Fills up `joins`, in which the `n`th is the join of these `elements` up to their `n`th.
#[inline(always)]
fn join_on<'e, E: Copy + 'e>(
    joins: &mut Vec<E>,
    elements: impl ExactSizeIterator<Item = &'e E>,
    join: impl Fn(E, E) -> E,
) {
    let mut missing = elements.skip(joins.len());
    if joins.is_empty() {
        joins.extend(missing.next());
    }
    let Some(&(mut last)) = joins.last() else { return };
    for &element in missing {
        last = join(last, element);
        joins.push(last);
    }
}

pub struct Chain<E> {
    /// None of them is empty.
    blocks: Vec<Block<E>>,
    /// The position at which each block starts.
    starts: Vec<usize>,
    length: usize,
    /// The join of each block is an element of this. It is of no use while there is only one.
    outline: Block<E>,
    /// The blocks that have been spliced since the chain was completed.
    changed: Option<Range<usize>>,
}

impl<E: Copy> Chain<E> {
    pub fn new() -> Self {
        let outline = Block::new(Vec::new());
        Self { blocks: Vec::new(), starts: Vec::new(), length: 0, outline, changed: None }
    }

    pub fn len(&self) -> usize {
        self.length
    }

    /// The number of the block that has this `position`, or else of the last.
    #[inline(always)]
    fn find(&self, position: usize) -> usize {
        self.starts[1..].partition_point(|&start| start <= position)
    }

    /// A head of the block with this `number`, joined to all earlier blocks.
    #[inline(always)]
    fn with_earlier(&self, number: usize, head: E, join: impl Fn(E, E) -> E) -> E {
        if number == 0 { head } else { join(self.outline.heads[number - 1], head) }
    }

    /// A tail of that block, joined to all later ones.
    #[inline(always)]
    fn with_later(&self, number: usize, tail: E, join: impl Fn(E, E) -> E) -> E {
        match self.blocks.len() - 1 - number {
            0 => tail,
            later => join(tail, self.outline.tails[later - 1]),
        }
    }

    /// The join of the elements up to the `last`, and with it.
    #[inline(always)]
    pub fn head(&self, last: usize, join: impl Fn(E, E) -> E) -> E {
        let number = self.find(last);
        self.with_earlier(number, self.blocks[number].heads[last - self.starts[number]], join)
    }

    /// The join of the elements from the `first` on.
    #[inline(always)]
    pub fn tail(&self, first: usize, join: impl Fn(E, E) -> E) -> E {
        let number = self.find(first);
        self.with_later(number, self.own_tail(number, first), join)
    }

    /// The same, up to the end of the block with this `number`.
    #[inline(always)]
    fn own_tail(&self, number: usize, first: usize) -> E {
        let tails = &self.blocks[number].tails;
        tails[tails.len() - 1 - (first - self.starts[number])]
    }

    /// The join of the elements at these `positions`, of which there must be some.
    #[inline]
    pub fn stretch(&self, positions: Range<usize>, join: impl Fn(E, E) -> E + Copy) -> E {
        let (first, last) = (positions.start, positions.end - 1);
        let (opening, closing) = (self.find(first), self.find(last));
        let (block, start) = (&self.blocks[closing], self.starts[closing]);
        if opening == closing {
            let elements = &block.elements[first - start..=last - start];
            return elements[1..].iter().copied().fold(elements[0], join);
        }
        let between = self.outline.elements[opening + 1..closing].iter().copied();
        join(between.fold(self.own_tail(opening, first), join), block.heads[last - start])
    }

    /// How many heads pass a `test`, which is passed only up to some length.
    #[inline]
    pub fn count_heads(&self, test: impl Fn(&E) -> bool, join: impl Fn(E, E) -> E + Copy) -> usize {
        let number = count_passing(&self.outline.heads[..self.blocks.len() - 1], &test);
        let passes = |&head: &E| test(&self.with_earlier(number, head, join));
        self.starts[number] + count_passing(&self.blocks[number].heads, passes)
    }

    /// The same for tails.
    #[inline]
    pub fn count_tails(&self, test: impl Fn(&E) -> bool, join: impl Fn(E, E) -> E + Copy) -> usize {
        let last = self.blocks.len() - 1;
        let number = last - count_passing(&self.outline.tails[..last], &test);
        let passes = |&tail: &E| test(&self.with_later(number, tail, join));
        let tails = &self.blocks[number].tails;
        self.length - self.starts[number] - tails.len() + count_passing(tails, passes)
    }

    /// Replaces the elements at these `positions`. The chain may not be read until it is
    /// [completed](Self::complete), and until then any further splice must be at earlier positions.
    pub fn splice(&mut self, positions: Range<usize>, new: &[E]) {
        if self.blocks.is_empty() {
            self.blocks.push(Block::new(Vec::new()));
            self.starts.push(0);
        }
        let first = self.find(positions.start);
        let last = self.find(positions.end.saturating_sub(1)).max(first);
        for _ in first..last {
            self.merge(first);
        }
        let (block, start) = (&mut self.blocks[first], self.starts[first]);
        let own = positions.start - start..positions.end - start;
        block.heads.truncate(own.start);
        block.tails.truncate(block.elements.len() - own.end);
        overwrite(&mut block.elements, own, new);
        self.length = self.length + new.len() - positions.len();
        let end = self.changed.as_ref().map_or(first + 1, |changed| changed.end);
        self.changed = Some(first..end);
    }

    /// Adds the next block to the one with this `number`.
    fn merge(&mut self, number: usize) {
        let next = self.blocks.remove(number + 1);
        self.starts.remove(number + 1);
        self.blocks[number].elements.extend(next.elements);
        self.blocks[number].tails = next.tails;
    }

    /// Joins what has changed.
    #[inline]
    pub fn complete(&mut self, join: impl Fn(E, E) -> E + Copy) {
        let Some(mut changed) = self.changed.take() else { return };
        if self.blocks.len() == 1 && self.length <= SHORT_BLOCK {
            self.outline.elements.clear();
            self.blocks[0].complete(join);
            return;
        }
        let longest = SHORT_BLOCK.max(self.length.isqrt());
        let is_uneven =
            |block: &Block<E>| !(SHORT_BLOCK / 4..=longest).contains(&block.elements.len());
        if self.blocks.len() != self.outline.elements.len()
            || self.blocks[changed.clone()].iter().any(is_uneven)
        {
            self.even_out(longest);
            changed = 0..self.blocks.len();
            self.outline.elements.resize(changed.end, self.blocks[0].elements[0]);
            self.starts.resize(changed.end, 0);
        }
        for number in changed.clone() {
            self.outline.elements[number] = self.blocks[number].complete(join);
        }
        for number in changed.start + 1..self.blocks.len() {
            self.starts[number] = self.starts[number - 1] + self.blocks[number - 1].elements.len();
        }
        self.outline.heads.truncate(changed.start);
        self.outline.tails.truncate(self.blocks.len() - changed.end);
        self.outline.complete(join);
    }

    /// Merges each very short block with a neighbour, and cuts up each that is over the `longest`.
    fn even_out(&mut self, longest: usize) {
        let mut number = 0;
        while number < self.blocks.len() && self.blocks.len() > 1 {
            if self.blocks[number].elements.len() < SHORT_BLOCK / 4 {
                number = number.min(self.blocks.len() - 2);
                self.merge(number);
            } else {
                number += 1;
            }
        }
        for block in std::mem::take(&mut self.blocks) {
            let length = block.elements.len();
            if length <= longest {
                self.blocks.push(block);
                continue;
            }
            // The pieces have room to grow.
            let count = length.div_ceil(longest * 3 / 4);
            let piece = |nth: usize| {
                block.elements[nth * length / count..(nth + 1) * length / count].to_vec()
            };
            self.blocks.extend((0..count).map(piece).map(Block::new));
        }
    }
}

/// How many of these `joins` pass a `test`, which is passed only by the first few.
#[inline(always)]
fn count_passing<E>(joins: &[E], test: impl Fn(&E) -> bool) -> usize {
    // Often all pass, as when a window is wide.
    if joins.last().is_none_or(&test) { joins.len() } else { joins.partition_point(test) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    /// A hash of a sequence that depends on its order, with its length.
    type Hashed = (u64, u64, usize);

    fn join(a: Hashed, b: Hashed) -> Hashed {
        (a.0.wrapping_mul(b.1).wrapping_add(b.0), a.1.wrapping_mul(b.1), a.2 + b.2)
    }

    #[test]
    fn every_stretch_is_the_join_of_its_elements_after_any_splices() {
        let rng = &mut Rng::new(1);
        let (mut chain, mut plain) = (Chain::new(), Vec::<Hashed>::new());
        for turn in 0..2_000 {
            let mut end = plain.len();
            for _ in 0..1 + rng.below(3) {
                let size = if rng.chance(0.05) { 900 } else { 4 };
                let start = rng.below(end + 1);
                let removed = start..end.min(start + rng.below(size));
                let least = usize::from(removed.len() == plain.len());
                let new = Vec::from_iter((0..least + rng.below(size)).map(|_| (rng.bits(), 31, 1)));
                chain.splice(removed.clone(), &new);
                plain.splice(removed, new);
                end = start;
            }
            chain.complete(join);
            let joined = |range: Range<usize>| plain[range].iter().copied().reduce(join).unwrap();
            let (first, length) = (rng.below(plain.len()), plain.len());
            let last = first + rng.below(length - first);
            assert_eq!(chain.len(), length);
            assert_eq!(chain.head(last, join), joined(0..last + 1), "turn {turn}");
            assert_eq!(chain.tail(first, join), joined(first..length), "turn {turn}");
            assert_eq!(
                chain.stretch(first..last + 1, join),
                joined(first..last + 1),
                "turn {turn}"
            );
            for most in [0, first, length] {
                assert_eq!(chain.count_heads(|head| head.2 <= most, join), most);
                assert_eq!(chain.count_tails(|tail| tail.2 <= most, join), most);
            }
        }
    }
}
