//! Where a point's cost comes from.

mod table;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::number::HARD;
use super::part::{Counted, Form, Site};
use super::parts::Parts;
use super::{ModelSpace, Number};
use crate::{Error, RuleFault};
use table::SHOWN_VARIABLES;

/// Each rule's cost at one point, from [`Model::explain`](super::Model::explain). It prints as a table, with
/// the five dearest places of each rule, or all with `{:#}`. To print your own names, match on each [`Location`].
///
/// ```
/// use microbat::prelude::*;
///
/// let mut model = Model::new(IntegerSpace::new(vec![0..=1; 3]));
/// model.hard("one room each").distinct(0..3, |_, room| room as usize);
/// model.soft("stairs").sum([(0, 1), (2, 4)], |climbed| climbed);
/// let explanation = model.explain(&[1, 0, 1]);
/// assert_eq!(explanation.broken().next().unwrap().name(), "one room each");
/// assert_eq!(explanation.to_string(), "\
/// rule           kind  cost  where
/// one room each  hard     1
///                         1  variables 0, 2 share key 1
/// stairs         soft     5
///                         5  variables 0, 2, with a total of 5
/// not feasible: one room each");
/// ```
#[derive(Debug)]
pub struct Explanation<N = i64> {
    rules: Vec<RuleCost<N>>,
    error: Option<Error>,
}

/// One rule of an [`Explanation`].
#[derive(Clone, Debug, PartialEq)]
pub struct RuleCost<N = i64> {
    name: String,
    is_hard: bool,
    cost: N,
    places: Vec<Place<N>>,
    /// Whether the table could not tell two of its calls apart by their variables.
    has_like_calls: bool,
}

/// A place at which a rule costs something.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Place<N = i64> {
    /// Where it is.
    pub location: Location,
    /// The total there, for a sum, a group, a load, a `then` or a `largest`.
    pub total: Option<N>,
    /// What it costs.
    pub cost: N,
    /// Which of the rule's calls of a form it comes from, counted from 0.
    pub call: usize,
    name: Option<Arc<str>>,
    /// All places of a call share these, as it may have as many places as variables.
    variables: Arc<[usize]>,
    members: Vec<usize>,
    inputs: Vec<Place<N>>,
}

impl<N> Place<N> {
    /// The name that [`at`](super::Rule::at) gave it.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// For a [`Location::Total`], the places that add something to it. For a [`Location::Largest`], those
    /// that cost that much, unless it is 0.
    pub fn inputs(&self) -> &[Self] {
        &self.inputs
    }

    /// The variables that were given to its call. The forms on lists, and `links`, have none.
    pub fn variables(&self) -> &[usize] {
        &self.variables
    }

    /// For a [`Location::Group`], the variables that are in the group at this point.
    pub fn members(&self) -> &[usize] {
        &self.members
    }
}

/// Where a [`Place`] is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Location {
    /// The variables of a term or a sum.
    Variables(Vec<usize>),
    /// A key, and the variables that share it.
    Key(usize, Vec<usize>),
    /// A group. Its place has the [`variables`](Place::variables) and the [`members`](Place::members).
    Group(usize),
    /// A link from one item to the next, where `None` is an end.
    Link(Option<usize>, Option<usize>),
    /// A list, or a group of a partition.
    List(usize),
    /// An item that is in no list.
    LeftOut(usize),
    /// The variables of a run.
    Run(Vec<usize>),
    /// The calls after a [`then`](super::Rule::then). Its place has their [`inputs`](Place::inputs), and
    /// the number and the variables of the last.
    Total,
    /// The same, after a [`largest`](super::Rule::largest).
    Largest,
}

/// What the places of one call say of its variables.
struct Call {
    part: usize,
    variables: Arc<[usize]>,
    /// The variables of each member.
    width: usize,
    /// The variables in each group that has any.
    members: HashMap<usize, Vec<usize>>,
}

impl Call {
    fn new<S: ModelSpace, N: Number>(
        parts: &Parts<S, N>,
        index: usize,
        point: &S::Point,
    ) -> Counted<Self> {
        let part = &parts.all[index];
        let variables: Arc<[usize]> = parts.variables(part).iter().map(|&at| at as usize).collect();
        let (width, mut members) = (part.width as usize, HashMap::<_, Vec<_>>::new());
        if let Form::Groups { is_sum: false, count, share, .. } = &part.form {
            for (member, own) in variables.chunks(width).enumerate() {
                let values = Vec::from_iter(own.iter().map(|&at| point[at].clone()));
                if let Some(group) = share(member, own[0], &values).group(*count)? {
                    members.entry(group).or_default().extend(own);
                }
            }
        }
        Ok(Self { part: index, variables, width, members })
    }

    fn locate<N>(&self, site: &Site<N>, is_largest: bool) -> Location {
        match *site {
            Site::Term | Site::Sum(_) => Location::Variables(self.variables.to_vec()),
            Site::Key(same) => {
                let own = |&(_, member): &(usize, u32)| {
                    &self.variables[member as usize * self.width..][..self.width]
                };
                let mut members = Vec::from_iter(same.iter().map(own));
                members.sort_unstable();
                Location::Key(same[0].0, members.concat())
            }
            Site::Group(group, _) => Location::Group(group),
            Site::Run(ref slots) => Location::Run(self.variables[slots.clone()].to_vec()),
            Site::Link([from, to]) => Location::Link(from, to),
            Site::List(list, _) => Location::List(list),
            Site::LeftOut(item) => Location::LeftOut(item),
            Site::Aggregate(_) if is_largest => Location::Largest,
            Site::Aggregate(_) => Location::Total,
        }
    }
}

/// Each of a model's rules with no cost yet, and the number of each part among the calls of its rule.
fn blank_rules<S: ModelSpace, N: Number>(parts: &Parts<S, N>) -> (Vec<RuleCost<N>>, Vec<usize>) {
    let mut rules = Vec::from_iter(parts.rules.iter().map(|(name, level)| RuleCost {
        name: name.clone(),
        is_hard: *level == HARD,
        cost: N::zero(),
        places: Vec::new(),
        has_like_calls: false,
    }));
    let (mut calls, mut seen) = (vec![0; rules.len()], HashSet::new());
    let mut numbers = Vec::with_capacity(parts.all.len());
    for part in &parts.all {
        let (rule, variables) = (part.rule as usize, parts.variables(part));
        let shown = &variables[..variables.len().min(SHOWN_VARIABLES)];
        let name = part.name.map(|name| &parts.names[name as usize]);
        let look = (rule, matches!(part.form, Form::Links(_)), name, shown, variables.len());
        rules[rule].has_like_calls |= !seen.insert(look);
        numbers.push(calls[rule]);
        calls[rule] += 1;
    }
    (rules, numbers)
}

/// Puts the largest cost of either sign first.
fn sort_by_size<N: Number>(places: &mut [Place<N>]) {
    let size = |place: &Place<N>| f64::abs(place.cost.as_());
    places.sort_by(|a, b| size(b).total_cmp(&size(a)));
}

impl<N: Number> Explanation<N> {
    pub(super) fn new<S: ModelSpace>(parts: &Parts<S, N>, point: &S::Point) -> Self {
        let (mut rules, numbers) = blank_rules(parts);
        // The places of one call come together, so only the latest call is kept.
        let mut latest: Option<Call> = None;
        // The places that the next aggregate takes.
        let mut inputs: Vec<Place<N>> = Vec::new();
        let counted = parts.recount(point, |index, site, cost| {
            let (part, aggregate) = (&parts.all[index], parts.aggregate_of(&parts.all[index]));
            let call = match &mut latest {
                Some(call) if call.part == index => call,
                other => other.insert(Call::new(parts, index, point)?),
            };
            let mut place = Place {
                location: call.locate(&site, aggregate.is_some_and(|it| it.is_largest)),
                total: site.total(),
                cost,
                call: numbers[index],
                name: part.name.map(|name| Arc::clone(&parts.names[name as usize])),
                variables: Arc::clone(&call.variables),
                members: Vec::new(),
                inputs: Vec::new(),
            };
            if let Site::Group(group, _) = site {
                place.members = call.members.remove(&group).unwrap_or_default();
            }
            if let Some(aggregate) = aggregate {
                let Site::Aggregate(total) = site else {
                    inputs.push(place);
                    return Ok(());
                };
                place.inputs = std::mem::take(&mut inputs);
                place.inputs.retain(|input| !aggregate.is_largest || input.cost == total);
                sort_by_size(&mut place.inputs);
                // An aggregate has a name only if all its calls share it.
                place.name.take_if(|_| parts.all[aggregate.parts.start].name != part.name);
            }
            if !cost.is_zero() {
                let rule = &mut rules[part.rule as usize];
                rule.cost = rule.cost.plus(cost).ok_or(RuleFault::Overflow)?;
                rule.places.push(place);
            }
            Ok(())
        });
        for rule in &mut rules {
            sort_by_size(&mut rule.places);
        }
        Self { rules: if counted.is_ok() { rules } else { Vec::new() }, error: counted.err() }
    }

    /// Every rule, in the order of first mention; or none, if there is an [`error`](Self::error).
    pub fn rules(&self) -> &[RuleCost<N>] {
        &self.rules
    }

    /// The first rule of this name.
    pub fn rule(&self, name: &str) -> Option<&RuleCost<N>> {
        self.rules.iter().find(|rule| rule.name == name)
    }

    /// The hard rules that do not hold.
    pub fn broken(&self) -> impl Iterator<Item = &RuleCost<N>> {
        self.rules.iter().filter(|rule| rule.is_hard && !rule.cost.is_zero())
    }

    /// Why the point has no cost: it is not in the space, or a rule is at fault.
    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }
}

impl<N: Number> RuleCost<N> {
    /// The rule's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is a hard rule.
    pub fn is_hard(&self) -> bool {
        self.is_hard
    }

    /// Its whole cost.
    pub fn cost(&self) -> N {
        self.cost
    }

    /// The places at which it costs something, the largest cost of either sign first.
    pub fn places(&self) -> &[Place<N>] {
        &self.places
    }
}
