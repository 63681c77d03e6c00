//! Which parameters are active, and how many points that leaves.

use super::declarations::Declarations;
use super::parameter::{Domain, Parameter};
use crate::space::Cardinality;

/// A condition, by the positions of its choice and its option.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Switch {
    pub choice: usize,
    pub option: usize,
}

impl Declarations {
    /// Whether the parameter at `position` is active at a point with these whole `genes`.
    pub fn is_active(&self, position: usize, genes: &[i64]) -> bool {
        let holds = |switch: &Switch| genes[self[switch.choice].gene] == switch.option as i64;
        self.switches(position).iter().all(holds)
    }

    /// The number of different points. It is unknown if a parameter hangs on two unrelated choices.
    pub fn cardinality(&self) -> Cardinality {
        let one = Cardinality::new(1);
        let mut under_option: Vec<Vec<Cardinality>> =
            self.iter().map(|parameter| vec![one; parameter.options().len()]).collect();
        let (mut all, mut is_tree) = (one, true);
        // A choice comes before its dependants, so going backwards counts those first.
        for (position, parameter) in self.iter().enumerate().rev() {
            let count = values_of(parameter, &under_option[position]);
            if count == Cardinality::INFINITE {
                return count;
            }
            let switches = self.switches(position);
            let product = match switches.iter().max_by_key(|switch| switch.choice) {
                Some(last) => {
                    is_tree &= switches.len() == 1 + self.switches(last.choice).len();
                    &mut under_option[last.choice][last.option]
                }
                None => &mut all,
            };
            *product = *product * count;
        }
        if is_tree { all } else { Cardinality::UNKNOWN }
    }
}

/// The settings of a `parameter` and its dependants, which have so many `under_option` of a choice.
fn values_of(parameter: &Parameter, under_option: &[Cardinality]) -> Cardinality {
    match parameter.domain {
        Domain::Real(low, high) | Domain::LogReal(low, high) if low < high => Cardinality::INFINITE,
        Domain::Real(..) | Domain::LogReal(..) => Cardinality::new(1),
        Domain::Integer(low, high) | Domain::LogInteger(low, high) => {
            Cardinality::new(u128::from(high.abs_diff(low)) + 1)
        }
        Domain::Choice(_) => Cardinality::sum(under_option.iter().copied()),
    }
}
