//! The numeric, mixed and constrained spaces, and islands, as subjects of the suite.

use microbat::prelude::*;

use crate::harness::{Subject, TestSpace, subject};

/// Every general optimizer meets these spaces as parts of [`Mixed`] or [`Plans`]; here each is on its own.
pub fn alone() -> Vec<Subject> {
    let islands = |migration| Islands::new(Hybrid::default(), 3).interval(40).migration(migration);
    vec![
        subject::<IntegerSpace>("hybrid", Hybrid::default()),
        subject::<RealSpace>("hybrid", Hybrid::default()),
        subject::<RealSpace>("CMA-ES", CmaEs::default()),
        subject::<RealSpace>("bat", BatAlgorithm::default()),
        subject::<SubsetSpace>("hybrid", Hybrid::default()),
        subject::<ListsSpace>("hybrid", Hybrid::default()),
        subject::<PartitionSpace>("hybrid", Hybrid::default()),
        subject::<MultisetSpace>("hybrid", Hybrid::default()),
        subject::<PinnedSpace>("hybrid", Hybrid::default()),
        subject::<PrecedenceSpace>("hybrid", Hybrid::default()),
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

impl TestSpace for PrecedenceSpace {
    const NAME: &str = "precedences";

    /// Half of the items each come before one other item.
    fn of_size(size: usize) -> Self {
        let items = 0..if size > microbat::MAX_SIZE { 0 } else { size };
        Self::new(size, items.filter(|item| item % 8 > 3).map(|item| (item, item - item % 4 - 1)))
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

impl TestSpace for ListsSpace {
    const NAME: &str = "lists";

    /// A large one has a pair, so that both kinds are tested.
    fn of_size(size: usize) -> Self {
        Self::new(size, 1 + size / 4).pairs((size > 12).then_some((3, 1)))
    }

    /// The list and the position of each item, or zeros.
    fn write_genes(lists: &[Vec<usize>], genes: &mut Vec<f64>) {
        let first = genes.len();
        genes.resize(first + 2 * 4 * lists.len(), 0.0);
        for (list, items) in (1..).zip(lists) {
            for (position, &item) in (1..).zip(items) {
                genes[first + 2 * item..][..2].copy_from_slice(&[list, position].map(f64::from));
            }
        }
    }
}

impl TestSpace for PartitionSpace {
    const NAME: &str = "partitions";

    fn of_size(size: usize) -> Self {
        Self::new(size, 2 + size / 4)
    }

    /// The size and the least item of each one's group, which no order changes.
    fn write_genes(groups: &[Vec<usize>], genes: &mut Vec<f64>) {
        let first = genes.len();
        genes.resize(first + groups.iter().map(Vec::len).sum::<usize>(), 0.0);
        for group in groups {
            let least = group.iter().min().map_or(0.0, |&least| least as f64);
            group.iter().for_each(|&item| genes[first + item] = group.len() as f64 + least / 16.0);
        }
    }
}

impl TestSpace for MultisetSpace {
    const NAME: &str = "multisets";

    fn of_size(size: usize) -> Self {
        Self::new([size / 2, 0, size / 4, size - size / 2 - size / 4])
    }

    fn write_genes(order: &[usize], genes: &mut Vec<f64>) {
        PermutationSpace::write_genes(order, genes);
    }
}

pub type Plans = (ListsSpace, PartitionSpace, MultisetSpace);

impl TestSpace for Plans {
    const NAME: &str = "optional lists, groups and a multiset";

    fn of_size(size: usize) -> Self {
        let part = if size > microbat::MAX_SIZE { 0 } else { size / 3 };
        let lists = ListsSpace::of_size(part).optional();
        (lists, TestSpace::of_size(part), TestSpace::of_size(size - 2 * part))
    }

    fn write_genes(point: &Self::Point, genes: &mut Vec<f64>) {
        MultisetSpace::write_genes(&point.2, genes);
        PartitionSpace::write_genes(&point.1, genes);
        ListsSpace::write_genes(&point.0, genes);
    }
}
