//! A covariance matrix, kept as its Cholesky factor.

/// The lower triangular `A` of a covariance `A * Aᵀ`, column by column from the diagonal down.
/// Updating it directly (Krause, Arbonès and Igel, 2016) needs no decomposition.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Factor {
    Full(Vec<f64>),
    /// The diagonal alone (Ros and Hansen, 2008), which takes linear time and memory.
    Diagonal(Vec<f64>),
}

impl Factor {
    pub fn identity(size: usize, is_full: bool) -> Self {
        let column = |length| (0..length).map(|row| f64::from(row == 0));
        match is_full {
            true => Self::Full((1..=size).rev().flat_map(column).collect()),
            false => Self::Diagonal(vec![1.0; size]),
        }
    }

    /// `A * vector`.
    pub fn times(&self, vector: &[f64]) -> Vec<f64> {
        self.sum_rows(vector.len(), |column, entry| entry * vector[column])
    }

    /// The vector that [`times`](Self::times) turns into `product`.
    pub fn solve(&self, product: &[f64]) -> Vec<f64> {
        match self {
            Self::Diagonal(entries) => {
                product.iter().zip(entries).map(|(value, entry)| value / entry).collect()
            }
            Self::Full(entries) => {
                let (mut vector, mut rest) = (product.to_vec(), &entries[..]);
                for index in 0..vector.len() {
                    let column;
                    (column, rest) = rest.split_at(vector.len() - index);
                    let solved = vector[index] / column[0];
                    vector[index] = solved;
                    for (value, entry) in vector[index + 1..].iter_mut().zip(&column[1..]) {
                        *value -= solved * entry;
                    }
                }
                vector
            }
        }
    }

    /// The diagonal of the covariance.
    pub fn variances(&self, size: usize) -> Vec<f64> {
        self.sum_rows(size, |_, entry| entry * entry)
    }

    fn sum_rows(&self, size: usize, term: impl Fn(usize, f64) -> f64) -> Vec<f64> {
        let (Self::Full(entries) | Self::Diagonal(entries)) = self;
        let (mut sums, mut rest) = (vec![0.0; size], &entries[..]);
        for index in 0..size {
            let column;
            let length = if let Self::Full(_) = self { size - index } else { 1 };
            (column, rest) = rest.split_at(length);
            sums[index..].iter_mut().zip(column).for_each(|(sum, &a)| *sum += term(index, a));
        }
        sums
    }

    /// Multiplies the covariance by `ratio`.
    pub fn scale(&mut self, ratio: f64) {
        let (Self::Full(entries) | Self::Diagonal(entries)) = self;
        let root = libm::sqrt(ratio);
        for entry in entries.iter_mut() {
            *entry *= root;
        }
    }

    /// Adds `weight * vector * vectorᵀ` to the covariance, which a negative weight must leave positive.
    pub fn add(&mut self, mut weight: f64, vector: &[f64]) {
        // Rounding must not take a variance to zero.
        let growth = |weight: f64, ratio: f64| (1.0 + weight * ratio * ratio).max(0.01);
        match self {
            Self::Diagonal(entries) => {
                for (entry, value) in entries.iter_mut().zip(vector) {
                    *entry *= libm::sqrt(growth(weight, value / *entry));
                }
            }
            Self::Full(entries) => {
                let (mut vector, mut rest) = (vector.to_vec(), &mut entries[..]);
                for index in 0..vector.len() {
                    let column;
                    (column, rest) = rest.split_at_mut(vector.len() - index);
                    let ratio = vector[index] / column[0];
                    let growth = growth(weight, ratio);
                    let root = libm::sqrt(growth);
                    let pull = weight * ratio / root;
                    for (entry, value) in column.iter_mut().zip(&mut vector[index..]) {
                        *value -= ratio * *entry;
                        *entry = root * *entry + pull * *value;
                    }
                    weight /= growth;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn updates_match_the_covariance_worked_by_hand() {
        let updated = |is_full| {
            let mut factor = Factor::identity(3, is_full);
            factor.scale(2.0);
            factor.add(1.0, &[1.0, 2.0, -1.0]);
            factor.add(-0.5, &[0.0, 2.0, 1.0]);
            factor
        };
        let covariance = [[3.0, 2.0, -1.0], [2.0, 4.0, -3.0], [-1.0, -3.0, 2.5]];
        let columns = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
        let columns = columns.map(|unit| updated(true).times(&unit));
        for (row, wanted) in covariance.iter().enumerate() {
            for (other, wanted) in wanted.iter().enumerate() {
                let found: f64 = columns.iter().map(|column| column[row] * column[other]).sum();
                assert!((found - wanted).abs() < 1e-12, "{row} {other}: {found}");
            }
            for is_full in [true, false] {
                let factor = updated(is_full);
                assert!((factor.variances(3)[row] - wanted[row]).abs() < 1e-12);
                let solved = factor.solve(&factor.times(wanted));
                assert!(solved.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-12));
            }
        }
    }
}
