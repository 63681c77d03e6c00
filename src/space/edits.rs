//! The move on a vector of numbers.

/// The move of an [`IntegerSpace`](crate::IntegerSpace) or a [`RealSpace`](crate::RealSpace): some
/// genes take new values together.
///
/// ```
/// use microbat::Edits;
///
/// /// What a tracker adds to the sum of `genes` to price `step`.
/// fn change_in_sum(genes: &[i64], step: &Edits<i64>) -> i64 {
///     step.genes().iter().map(|&(gene, value)| value - genes[gene]).sum()
/// }
///
/// let mut step = Edits::default();
/// step.set([(0, 7), (2, 1)]);
/// assert_eq!(change_in_sum(&[3, 3, 3], &step), 2);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Edits<T>(pub(super) Vec<(usize, T)>);

impl<T> Edits<T> {
    /// The genes that change, each named once, with their new values.
    pub fn genes(&self) -> &[(usize, T)] {
        &self.0
    }

    /// Makes this the move that gives these genes these values, which must be within their bounds.
    /// A repeated gene takes its first value.
    #[inline]
    pub fn set(&mut self, genes: impl IntoIterator<Item = (usize, T)>) {
        self.0.clear();
        for (gene, value) in genes {
            if self.0.iter().all(|(named, _)| *named != gene) {
                self.0.push((gene, value));
            }
        }
    }

    /// As [`set`](Self::set), for `genes` that are known to differ.
    #[inline]
    pub(crate) fn set_distinct(&mut self, genes: &[(usize, T)])
    where
        T: Clone,
    {
        self.0.clear();
        // A bulk copy would wait for the stores that have only just written them.
        for (gene, value) in genes {
            self.0.push((*gene, value.clone()));
        }
    }

    /// Trades values with `point`, which makes the move or takes it back.
    pub(super) fn trade(&mut self, point: &mut [T]) {
        for (gene, value) in &mut self.0 {
            std::mem::swap(&mut point[*gene], value);
        }
    }
}
