//! Solutions from affine Boolean functions.

use crate::{Error, Result};

/// The classes of Boolean functions from which Rout, Shubham, Das and Pal Choudhury solve 16
/// queens ("Solution of 16-Queens Problem using 3-variable Affine Boolean functions").
///
/// A function's rule number is its truth table read as an integer. Functions of `n` variables that
/// agree on the inputs `0..00`, `10..0`, `110..0` up to `1..11` form a class. There are 2^(n + 1)
/// classes, and each holds one affine function: a constant XOR some of the variables.
///
/// With 3 variables a class has 16 members. Written in increasing order it is a row of a board,
/// whose queen is the affine member. The classes are numbered by their queen's column, and the rows
/// are taken in turn from the upper and the lower half of them.
///
/// With more variables a class is longer than a row, so the columns in which no class has its queen
/// are dropped. The rows' order solves the board only if the number of variables is odd.
///
/// ```
/// use microbat::problems::queens::{AffineClasses, attacks};
///
/// let classes = AffineClasses::new(3)?;
/// assert_eq!(classes.rule(1), Some(195));
/// let [board, ..] = classes.solutions();
/// assert_eq!((&board[..4], attacks(&board)), (&[8, 0, 9, 1][..], 0));
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AffineClasses {
    variables: u32,
    /// The inputs on which the members of a class are told apart, the most significant first.
    deciding: Vec<u32>,
    /// The affine member of each class, in the order of the classes.
    members: Vec<Affine>,
}

/// Bit 0 is the constant, and each higher bit says whether a variable is in the sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Affine(u32);

impl Affine {
    fn at(self, input: u32) -> u32 {
        (self.0 & (input << 1 | 1)).count_ones() % 2
    }

    /// Its place in its class, counting only places at which some class has its affine member.
    fn column(self, deciding: &[u32]) -> usize {
        deciding.iter().fold(0, |column, &input| column << 1 | self.at(input) as usize)
    }
}

/// The inputs that are free within a class, from the highest, without those at which an affine
/// function's value follows from the earlier ones.
#[inline]
fn deciding_inputs(variables: u32) -> Vec<u32> {
    let is_fixed = |input: &u32| (input << (32 - variables)).leading_ones() == input.count_ones();
    let inputs = (0..1 << variables).rev();
    // With one variable no input is free, and the fixed ones number the classes.
    let inputs = inputs.clone().filter(|input| !is_fixed(input)).chain(inputs.filter(is_fixed));
    let mut basis: Vec<u32> = Vec::new();
    let independent = inputs.filter(|input| {
        let rest = basis.iter().fold(input << 1 | 1, |rest, known| rest.min(rest ^ known));
        basis.extend((rest != 0).then_some(rest));
        rest != 0
    });
    independent.collect()
}

impl AffineClasses {
    /// The most variables, for a board of 4,194,304 queens.
    pub const MAX_VARIABLES: u32 = 21;

    /// The classes of the functions of this many variables, for a board of 2^(variables + 1).
    ///
    /// # Errors
    /// [`Error::Setting`] unless `variables` is odd and at most [`MAX_VARIABLES`](Self::MAX_VARIABLES).
    #[inline]
    pub fn new(variables: u32) -> Result<Self> {
        if variables.is_multiple_of(2) || variables > Self::MAX_VARIABLES {
            let expected = format!("odd and at most {}", Self::MAX_VARIABLES);
            return Err(Error::setting("variables", variables, expected));
        }
        let deciding = deciding_inputs(variables);
        let mut members: Vec<_> = (0..2 << variables).map(Affine).collect();
        members.sort_by_cached_key(|member| member.column(&deciding));
        Ok(Self { variables, deciding, members })
    }

    /// The rule number of the affine member of a class, counted from 0. There is none past the
    /// last class, or with more than 7 variables, when it would not fit.
    pub fn rule(&self, class: usize) -> Option<u128> {
        let member = self.members.get(class).filter(|_| self.variables <= 7)?;
        Some((0..1 << self.variables).map(|input| u128::from(member.at(input)) << input).sum())
    }

    /// The solved board, its reflection, and its transpose. Each can be handed to
    /// [`start_from`](crate::Search::start_from).
    #[inline]
    pub fn solutions(&self) -> [Vec<usize>; 3] {
        let size = self.members.len();
        let (lower, upper) = self.members.split_at(size / 2);
        let rows = upper.iter().zip(lower).flat_map(|(odd, even)| [odd, even]);
        let board: Vec<_> = rows.map(|member| member.column(&self.deciding)).collect();
        let reflection = board.iter().map(|column| size - 1 - column).collect();
        let mut transpose = vec![0; size];
        for (row, &column) in board.iter().enumerate() {
            transpose[column] = row;
        }
        [board, reflection, transpose]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problems::queens::attacks;
    use crate::{PermutationSpace, SearchSpace};

    fn rules(classes: &AffineClasses) -> Vec<u128> {
        (0..).map_while(|class| classes.rule(class)).collect()
    }

    #[test]
    fn three_variables_give_the_published_classes_and_boards() {
        let classes = AffineClasses::new(3).unwrap();
        let rules = rules(&classes);
        assert_eq!(
            rules,
            [0, 195, 85, 150, 153, 90, 204, 15, 240, 51, 165, 102, 105, 170, 60, 255]
        );
        let smallest = [0, 193, 81, 144, 145, 80, 192, 1, 208, 17, 129, 64, 65, 128, 16, 209];
        for (column, (rule, smallest)) in rules.into_iter().zip(smallest).enumerate() {
            let row: Vec<_> = (0..256).filter(|member| member & 0xd1 == rule & 0xd1).collect();
            assert_eq!((row[0], row[column]), (smallest, rule));
        }
        let published = [
            [9, 1, 10, 2, 11, 3, 12, 4, 13, 5, 14, 6, 15, 7, 16, 8],
            [8, 16, 7, 15, 6, 14, 5, 13, 4, 12, 3, 11, 2, 10, 1, 9],
            [2, 4, 6, 8, 10, 12, 14, 16, 1, 3, 5, 7, 9, 11, 13, 15],
        ];
        assert_eq!(classes.solutions(), published.map(|board| board.map(|column| column - 1)));
    }

    #[test]
    fn five_variables_order_their_classes_by_the_free_bits() {
        let fixed: u128 = [0, 16, 24, 28, 30, 31].map(|input| 1 << input).iter().sum();
        let rules = rules(&AffineClasses::new(5).unwrap());
        assert!(rules.len() == 64 && rules.is_sorted_by(|a, b| a & !fixed < b & !fixed));
    }

    #[test]
    fn any_odd_number_of_variables_gives_three_solutions() {
        for variables in (1..=13).step_by(2) {
            let space = PermutationSpace::new(2 << variables);
            for board in AffineClasses::new(variables).unwrap().solutions() {
                assert_eq!((space.fault(&board), attacks(&board)), (None, 0));
            }
        }
        assert!([0, 2, 4, 23, u32::MAX].into_iter().all(|bad| AffineClasses::new(bad).is_err()));
    }
}
