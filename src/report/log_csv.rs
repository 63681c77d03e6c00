//! The log of evaluations as a table.

use super::csv::{cost_field, objective_field};
use crate::cost::IsPareto;
use crate::{Cost, Error, Outcome, Point, Result};

impl<P: ?Sized + Point, C: Cost> Outcome<P, C> {
    /// The [log](Self::log) as CSV, a row for each evaluation: its number from 1, its cost, and the point.
    /// A known start has the number 0.
    ///
    /// Named parameters have a column each, and any other point is one field of text. A `Pareto` cost
    /// has a column for each objective, and a `Constrained` one has another for the violation. The
    /// cost is empty where it was NaN or the objective failed. Text that a spreadsheet would take
    /// for a formula gets an apostrophe in front, which
    /// [`ParameterSpace::point`](crate::ParameterSpace::point) takes off again.
    ///
    /// ```
    /// use microbat::prelude::*;
    ///
    /// let space = ParameterSpace::new().integer("layers", 1..=8).choice("kind", ["relu", "tanh"]);
    /// let start = space.point([("layers", "2"), ("kind", "tanh")])?;
    /// let search = Search::new(|p: &Parameters| p.integer("layers") * 10, space, Hybrid::default());
    /// let outcome = search.start_from([start]).max_evaluations(1).log_evaluations().run()?;
    /// assert_eq!(outcome.log_csv()?, "evaluation,cost,\"layers\",\"kind\"\n1,20,2,\"tanh\"\n");
    /// # Ok::<(), microbat::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Setting`], if the search kept no log.
    pub fn log_csv(&self) -> Result<String> {
        if !self.has_log {
            return Err(Error::setting("log_evaluations", "not set", "set for a log to be kept"));
        }
        let is_constrained = self.cost().exact_violation().is_some();
        let mut header = match C::IS_PARETO {
            true => Vec::from_iter((1..=C::OBJECTIVES).map(|nth| format!("objective {nth}"))),
            false => vec!["cost".to_owned()],
        };
        header.extend(is_constrained.then(|| "violation".to_owned()));
        let is_tuple = !C::IS_PARETO && C::LEVELS > 1 + usize::from(is_constrained);
        let fields = |cost: C| {
            let objectives = (0..C::OBJECTIVES).map(|nth| cost.objective_at(nth));
            let values = objectives
                .map(|it| if is_tuple { cost_field(&it.exact) } else { objective_field(it) });
            Vec::from_iter(values.chain(cost.exact_violation().map(|it| cost_field(&it))))
        };
        let logged = (self.log().len() - self.known_in_log) as u64;
        let first = self.evaluations() - self.unlogged_evaluations() - logged + 1;
        let numbers = std::iter::repeat_n(0, self.known_in_log).chain(first..);
        let rows = numbers.zip(self.log()).map(|(number, evaluation)| {
            let cost = evaluation.cost().map_or(vec![String::new(); header.len()], fields);
            format!("{number},{},{}\n", cost.join(","), self.point_fields(evaluation.point()))
        });
        let rows: String = rows.collect();
        header.insert(0, "evaluation".to_owned());
        Ok(format!("{},{}\n{rows}", header.join(","), self.point_header(&header)))
    }
}
