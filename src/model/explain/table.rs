//! Printing an explanation as a table.

use std::fmt;

use super::{Explanation, Location, Place, RuleCost};
use crate::model::Number;

/// The table shows so many places of a rule, and variables of a place.
const SHOWN_PLACES: usize = 5;
pub const SHOWN_VARIABLES: usize = 8;

impl<N: Number> Place<N> {
    /// Its cell in the table, where `text` writes a number.
    fn describe(&self, shows_call: bool, text: impl Fn(N) -> String) -> String {
        let mut cell = if shows_call { format!("call {}: ", self.call) } else { String::new() };
        if let Some(name) = &self.name {
            cell += &format!("{name}: ");
        }
        cell += &self.location.to_string();
        if let (Location::Total | Location::Largest, Some(total)) = (&self.location, self.total) {
            return format!("{cell} is {}{}", text(total), self.describe_inputs());
        }
        if let Location::Group(_) = self.location {
            cell += &format!(" of {}", listed(&self.variables));
        }
        if let Some(total) = self.total {
            cell += &format!(", with a total of {}", text(total));
        }
        if !self.members.is_empty() {
            cell += &format!(" from {}", listed(&self.members));
        }
        cell
    }

    /// Where its first few inputs are, if it has any.
    fn describe_inputs(&self) -> String {
        let locate = |input: &Self| match input.name.as_ref().filter(|_| self.name.is_none()) {
            Some(name) => format!("{name}: {}", input.location),
            None => input.location.to_string(),
        };
        let mut shown = Vec::from_iter(self.inputs.iter().take(SHOWN_PLACES).map(locate));
        if self.inputs.len() > SHOWN_PLACES {
            shown.push(format!("and {} more", self.inputs.len() - SHOWN_PLACES));
        }
        if shown.is_empty() { String::new() } else { format!(", at {}", shown.join("; ")) }
    }
}

fn listed(variables: &[usize]) -> String {
    let shown = Vec::from_iter(variables.iter().take(SHOWN_VARIABLES).map(usize::to_string));
    match variables.len() {
        0 => "no variable".to_owned(),
        1 => format!("variable {}", shown[0]),
        2..=SHOWN_VARIABLES => format!("variables {}", shown.join(", ")),
        all => format!("variables {} and {} more", shown.join(", "), all - shown.len()),
    }
}

/// A precision applies to float costs, and `{:#}` lists every place.
impl<N: Number> fmt::Display for Explanation<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(error) = &self.error {
            return write!(f, "no cost: {error}");
        }
        let text =
            |n: N| f.precision().map_or_else(|| n.to_string(), |digits| format!("{n:.digits$}"));
        let shown = if f.alternate() { usize::MAX } else { SHOWN_PLACES };
        let mut rows = vec![("rule", "kind", "cost".to_owned(), "where".to_owned())];
        for rule in &self.rules {
            let kind = if rule.is_hard { "hard" } else { "soft" };
            rows.push((&rule.name, kind, text(rule.cost), String::new()));
            rows.extend(rule.places.iter().take(shown).map(|place| {
                ("", "", text(place.cost), place.describe(rule.has_like_calls, text))
            }));
            let more = rule.places.len().saturating_sub(shown);
            rows.extend((more > 0).then(|| ("", "", String::new(), format!("and {more} more"))));
        }
        // A format cannot pad to any width, and one long cell should not widen every row.
        let width = |of: fn(&(&str, &str, String, String)) -> usize| {
            rows.iter().map(of).max().unwrap_or(0).min(60)
        };
        let (names, costs) = (width(|row| row.0.chars().count()), width(|row| row.2.len()));
        for (name, kind, cost, place) in &rows {
            writeln!(
                f,
                "{}",
                format!("{name:names$}  {kind:4}  {cost:>costs$}  {place}").trim_end()
            )?;
        }
        match Vec::from_iter(self.broken().map(RuleCost::name)) {
            broken if broken.is_empty() => write!(f, "feasible"),
            broken => write!(f, "not feasible: {}", broken.join(", ")),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end =
            |item: &Option<usize>, end: &str| item.map_or(end.into(), |it| format!("item {it}"));
        match self {
            Self::Variables(variables) => write!(f, "{}", listed(variables)),
            Self::Key(key, variables) => write!(f, "{} share key {key}", listed(variables)),
            Self::Group(group) => write!(f, "group {group}"),
            Self::Link(from, to) => {
                write!(f, "{} to {}", end(from, "the start"), end(to, "the end"))
            }
            Self::List(list) => write!(f, "list {list}"),
            Self::LeftOut(item) => write!(f, "item {item} is left out"),
            Self::Run(variables) => {
                write!(f, "a run of {}, at {}", variables.len(), listed(variables))
            }
            Self::Total => write!(f, "the total"),
            Self::Largest => write!(f, "the largest"),
        }
    }
}
