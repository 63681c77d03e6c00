//! A Pareto front as a table.

use super::csv::{csv_text, objective_field};
use super::ensure_names;
use crate::{Cost, Outcome, Point, Result};

impl<P: ?Sized + Point, C: Cost> Outcome<P, C> {
    /// The [front](Self::front) as CSV: a row for each point, with a column for each objective under
    /// these `names`, and last the `point` as text, or a column for each of its named parameters. Numbers have all their digits, and a `Duration`
    /// is in seconds. Text that a spreadsheet would take for a formula gets an apostrophe in front.
    ///
    /// ```
    /// use microbat::prelude::*;
    ///
    /// let split = |x: &[i64]| Pareto([x[0], 1 - x[0]]);
    /// let outcome = optimize(split, IntegerSpace::new([0..=1]), Hybrid::default())?;
    /// let csv = outcome.front_csv(["mine", "yours"])?;
    /// assert_eq!(csv, "\"mine\",\"yours\",point\n0,1,\"[0]\"\n1,0,\"[1]\"\n");
    /// # Ok::<(), microbat::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Setting`](crate::Error::Setting), unless there is a name for each objective.
    pub fn front_csv(&self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<String> {
        let names = Vec::from_iter(names.into_iter().map(|name| name.as_ref().to_owned()));
        ensure_names::<C>(names.len())?;
        let rows = self.front().iter().filter_map(|solution| {
            let (cost, point) = (solution.cost()?, self.point_fields(solution.point()));
            let values = Vec::from_iter(
                (0..C::OBJECTIVES).map(|nth| objective_field(cost.objective_at(nth))),
            );
            Some(format!("{},{point}\n", values.join(",")))
        });
        let header = Vec::from_iter(names.iter().map(|name| csv_text(name))).join(",");
        Ok(format!("{header},{}\n", self.point_header(&names)) + &rows.collect::<String>())
    }
}
