//! Which lists are alike, such as the vehicles of one type. It is found from what a few trial routes cost
//! in each, and only guides the choice of moves.

use std::collections::HashMap;

use super::Number;
use super::interrupt::Interrupt;
use super::number::SOFT;
use super::parts::Parts;
use super::spaces::NestedSpace;
use crate::Rng;
use crate::space::hash_words;

/// The most items of a trial route.
const LONGEST_TRIAL: usize = 256;

/// The longest trial routes of all lists have about so many items at most.
const MOST_ITEMS: usize = 1 << 20;

pub struct Classes {
    /// The lists of each class. The largest class is first.
    pub members: Vec<Vec<usize>>,
    pub of_list: Vec<usize>,
    /// The [rate](Self::rate) of each class.
    rates: Vec<f64>,
}

impl Classes {
    /// If it is told to `stop`, the lists that it has not tried are taken to be alike.
    pub fn new<S: NestedSpace, N: Number>(parts: &Parts<S, N>, stop: Interrupt) -> Self {
        let lists = parts.space.lists();
        // A lone list needs no trial, and its rules may count on seeing every item.
        let longest = if lists > 1 { (MOST_ITEMS / lists).clamp(1, LONGEST_TRIAL) } else { 0 };
        let routes = trial_routes(&parts.space, longest);
        let (mut numbers, mut members) = (HashMap::new(), Vec::new());
        let mut is_stopped = false;
        for list in 0..lists {
            is_stopped = is_stopped || stop();
            let signature = (!is_stopped).then(|| signature(parts, list, &routes));
            let number = *numbers.entry(signature).or_insert_with(|| {
                members.push(Vec::new());
                members.len() - 1
            });
            members[number].push(list);
        }
        members.sort_by_key(|class| std::cmp::Reverse(class.len()));
        let mut of_list = vec![0; lists];
        for (number, class) in members.iter().enumerate() {
            for &list in class {
                of_list[list] = number;
            }
        }
        let length = |class: &Vec<usize>| {
            let legs = routes.first().into_iter().flat_map(|route| route.windows(2));
            let costs = legs.filter_map(|two| parts.leg(class[0], Some(two[0]), Some(two[1])));
            costs.map(|costs| costs.0[SOFT].as_()).sum::<f64>()
        };
        let lengths = Vec::from_iter(members.iter().map(length));
        let rate =
            |length: &f64| Some(length / lengths[0]).filter(|rate| rate.is_finite()).unwrap_or(1.0);
        let rates = lengths.iter().map(rate).collect();
        Self { members, of_list, rates }
    }

    /// About how much the legs of a `list` cost, as a multiple of those of the first class.
    #[inline]
    pub fn rate(&self, list: usize) -> f64 {
        self.rates[self.of_list[list]]
    }

    pub fn count(&self) -> usize {
        self.members.len()
    }
}

/// Routes of random items, each half as long as the one before. Pairs are kept.
fn trial_routes(space: &impl NestedSpace, longest: usize) -> Vec<Vec<usize>> {
    let mut items = Vec::from_iter(0..space.size());
    Rng::new(0).shuffle(&mut items);
    items.retain(|&item| space.pair(item).is_none_or(|[first, _]| first == item));
    items.truncate(longest);
    let mut routes = Vec::new();
    while !items.is_empty() {
        let mut route = Vec::new();
        for &item in &items {
            route.push(item);
            route.extend(space.pair(item).map(|[_, second]| second));
        }
        routes.push(route);
        items.truncate(items.len() / 2);
    }
    routes
}

/// A hash of what each part charges for each of these `routes` in one `list`.
fn signature<S: NestedSpace, N: Number>(
    parts: &Parts<S, N>,
    list: usize,
    routes: &[Vec<usize>],
) -> u64 {
    let mut costs = Vec::new();
    for route in routes {
        for part in &parts.all {
            // A fault is left for a real move to meet.
            let _ = part.visit_list(list, route, |_, cost| {
                costs.push(f64::to_bits(cost.as_()));
                Ok(())
            });
        }
    }
    hash_words(costs)
}
