//! Asking the closure of a `distinct` or of some `groups` about its members.

use crate::model::engine::Change;
use crate::model::part::Reader;
use crate::model::spaces::SliceSpace;

pub struct Members<'m, V, T> {
    read: &'m Reader<'m, V, T>,
    variables: &'m [u32],
    /// The variables of each member.
    width: usize,
}

impl<'m, V: Copy + PartialEq, T> Members<'m, V, T> {
    pub fn new(read: &'m Reader<'m, V, T>, variables: &'m [u32], width: u32) -> Self {
        Self { read, variables, width: width as usize }
    }

    pub fn count(&self) -> usize {
        self.variables.len() / self.width
    }

    /// The member that has this `slot`, and the slot's position in it.
    pub fn locate(&self, slot: usize) -> (usize, usize) {
        if self.width == 1 { (slot, 0) } else { (slot / self.width, slot % self.width) }
    }

    #[inline]
    pub fn variables_of(&self, member: usize) -> &'m [u32] {
        &self.variables[member * self.width..][..self.width]
    }

    /// The answer for `member` at `point`.
    pub fn read(&self, member: usize, point: &[V]) -> T {
        self.read_with(member, |variable| point[variable])
    }

    /// The answer for `member` at `point`, if one `variable` had another `value`.
    pub fn read_edited(&self, member: usize, point: &[V], (variable, value): (usize, V)) -> T {
        self.read_with(member, |at| if at == variable { value } else { point[at] })
    }

    /// The answer for `member`, if each variable has this `value`.
    #[inline]
    fn read_with(&self, member: usize, value: impl Fn(usize) -> V) -> T {
        let variables = self.variables_of(member);
        let (first, value) = (variables[0] as usize, |&at: &u32| value(at as usize));
        // The usual widths need no buffer.
        match variables {
            [a] => (self.read)(member, first, &[value(a)]),
            [a, b] => (self.read)(member, first, &[value(a), value(b)]),
            [a, b, c] => (self.read)(member, first, &[value(a), value(b), value(c)]),
            _ => (self.read)(member, first, &Vec::from_iter(variables.iter().map(value))),
        }
    }

    /// The member at this `slot`, with its answers before and after a `change` that has this `edit` there.
    /// If several of a member's variables change, only the first gives it.
    #[inline(always)]
    pub fn reread<S: SliceSpace<Value = V>>(
        &self,
        slot: usize,
        (variable, new): (usize, V),
        change: &Change<S>,
    ) -> Option<(usize, T, T)> {
        if self.width == 1 {
            let old = (self.read)(slot, variable, &[change.point[variable]]);
            return Some((slot, old, (self.read)(slot, variable, &[new])));
        }
        let (before, after) = (change.point, change.after);
        let member = (slot as u32 / self.width as u32) as usize;
        let earlier = &self.variables[member * self.width..slot];
        if earlier.iter().any(|&at| before[at as usize] != after[at as usize]) {
            return None;
        }
        Some((member, self.read(member, before), self.read(member, after)))
    }
}
