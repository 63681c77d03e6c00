//! The numeric, mixed and constrained spaces, and islands, as subjects of the suite.

use microbat::prelude::*;

use crate::harness::{Subject, TestSpace, subject};

/// Every general optimizer meets these spaces as parts of [`Mixed`]; here each is on its own.
pub fn alone() -> Vec<Subject> {
    let islands = |migration| Islands::new(Hybrid::default(), 3).interval(40).migration(migration);
    vec![
        subject::<IntegerSpace>("hybrid", Hybrid::default()),
        subject::<RealSpace>("hybrid", Hybrid::default()),
        subject::<RealSpace>("bat", BatAlgorithm::default()),
        subject::<SubsetSpace>("hybrid", Hybrid::default()),
        subject::<PinnedSpace>("hybrid", Hybrid::default()),
        subject::<Mended>("hybrid", Hybrid::default()),
        subject::<BitstringSpace>("islands in a ring", islands(Migration::Ring)),
        subject::<BitstringSpace>("islands all to all", islands(Migration::AllToAll)),
        subject::<BitstringSpace>("islands pooled", islands(Migration::Pool)),
    ]
}

impl TestSpace for IntegerSpace {
    const NAME: &str = "integers";

    fn of_size(size: usize) -> Self {
        let bounds = (0..size).map(|gene| [-3..=4, 0..=1, -2..=2][gene % 3].clone());
        Self::new(bounds).categorical((2..size).step_by(3))
    }

    fn write_genes(point: &[i64], genes: &mut Vec<f64>) {
        genes.extend(point.iter().map(|&gene| gene as f64));
    }
}

impl TestSpace for RealSpace {
    const NAME: &str = "reals";

    fn of_size(size: usize) -> Self {
        Self::new(std::iter::repeat_n(-3.0..=5.0, size))
    }

    fn write_genes(point: &[f64], genes: &mut Vec<f64>) {
        genes.extend(point);
    }
}

impl TestSpace for SubsetSpace {
    const NAME: &str = "subsets";

    fn of_size(size: usize) -> Self {
        Self::new(size.saturating_mul(2), size)
    }

    /// Whether each item is chosen, since places in the sorted list say little.
    fn write_genes(chosen: &[usize], genes: &mut Vec<f64>) {
        genes.extend(
            (0..2 * chosen.len()).map(|item| f64::from(chosen.binary_search(&item).is_ok())),
        );
    }
}

impl TestSpace for PinnedSpace {
    const NAME: &str = "pinned permutations";

    fn of_size(size: usize) -> Self {
        Self::new(size, [(3, 1), (9, 9), (20, 0)].into_iter().filter(|&(at, _)| at < size))
    }

    fn write_genes(order: &[usize], genes: &mut Vec<f64>) {
        PermutationSpace::write_genes(order, genes);
    }
}

type Mended = Repaired<BitstringSpace, fn(&mut [bool], &mut Rng)>;

impl TestSpace for Mended {
    const NAME: &str = "repaired bits";

    /// At most one bit of each pair is set.
    fn of_size(size: usize) -> Self {
        Self::new(BitstringSpace::new(size), |bits, rng| {
            for pair in bits.chunks_mut(2).filter(|pair| *pair == [true; 2]) {
                pair[rng.below(2)] = false;
            }
        })
    }

    fn write_genes(bits: &[bool], genes: &mut Vec<f64>) {
        BitstringSpace::write_genes(bits, genes);
    }
}

pub type Mixed = (IntegerSpace, PinnedSpace, SubsetSpace, RealSpace);

impl TestSpace for Mixed {
    const NAME: &str = "a tuple";

    fn of_size(size: usize) -> Self {
        let part = if size > microbat::MAX_SIZE { 0 } else { size / 4 };
        let integers = IntegerSpace::of_size(size - 3 * part);
        (integers, TestSpace::of_size(part), TestSpace::of_size(part), TestSpace::of_size(part))
    }

    fn write_genes(point: &Self::Point, genes: &mut Vec<f64>) {
        IntegerSpace::write_genes(&point.0, genes);
        PinnedSpace::write_genes(&point.1, genes);
        SubsetSpace::write_genes(&point.2, genes);
        RealSpace::write_genes(&point.3, genes);
    }
}
