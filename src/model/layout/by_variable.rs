//! A list for each variable.

/// A list for each variable, all in one allocation.
#[derive(Default)]
pub struct ByVariable<T> {
    starts: Vec<usize>,
    entries: Vec<T>,
}

impl<T: Copy + Default> ByVariable<T> {
    /// Has the entries listed twice: to count them, and to place them.
    pub fn new(variables: usize, list: impl Fn(&mut dyn FnMut(u32, T))) -> Self {
        let mut starts = vec![0; variables + 2];
        list(&mut |variable, _| starts[variable as usize + 2] += 1);
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut entries = vec![T::default(); starts[variables + 1]];
        list(&mut |variable, entry| {
            entries[starts[variable as usize + 1]] = entry;
            starts[variable as usize + 1] += 1;
        });
        Self { starts: if entries.is_empty() { Vec::new() } else { starts }, entries }
    }

    pub fn all(&self) -> &[T] {
        &self.entries
    }

    #[inline]
    pub fn of(&self, variable: usize) -> &[T] {
        match self.starts.get(variable..variable + 2) {
            Some(&[start, end]) => &self.entries[start..end],
            _ => &[],
        }
    }
}
