//! The values that are worth trying for each variable.

use std::collections::HashMap;

use super::tables::Tables;
use crate::model::Number;
use crate::model::spaces::SliceSpace;
use crate::space::Values;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Domain {
    low: i64,
    high: i64,
    /// Its values, unless they are all from the low to the high.
    list: Vec<i64>,
    /// A bit for each of its values from the low on, if they fit.
    bits: Option<u64>,
}

impl Domain {
    fn new(values: Values) -> Self {
        let (low, high) = values.ends();
        let has_gaps = high.abs_diff(low) > values.last_rank();
        let all = (0..=values.last_rank()).map(|rank| values.nth(rank));
        let list = if has_gaps { all.clone().collect() } else { Vec::new() };
        let fits = high.abs_diff(low) < u64::BITS.into();
        let bits = fits.then(|| all.fold(0, |bits, value| bits | 1 << (value - low)));
        Self { low, high, list, bits }
    }

    #[inline]
    fn values(&self) -> Values<'_> {
        if self.list.is_empty() {
            Values::Range(self.low, self.high)
        } else {
            Values::List(&self.list)
        }
    }
}

/// The choices that the space has for each variable, less those that break a hard rule by themselves.
/// Variables that have the same share them, which keeps them in the cache.
pub struct Domains {
    different: Vec<Domain>,
    /// Which of those each variable has. It is empty on an order, whose choices are all alike.
    numbers: Vec<u32>,
    /// The variables that have a choice. It is empty on an order.
    pub free: Vec<u32>,
}

impl Domains {
    pub fn new<S: SliceSpace, N: Number>(space: &S, tables: &Tables<N>) -> Self {
        let mut domains = Self { different: Vec::new(), numbers: Vec::new(), free: Vec::new() };
        if S::IS_ORDER {
            domains.different.push(Domain::new(space.choices(0)));
            return domains;
        }
        let (mut known, mut kept) = (HashMap::new(), Vec::new());
        for variable in 0..space.size() {
            let mut values = space.choices(variable);
            if tables.lone_hard_terms(variable).next().is_some() {
                kept.clear();
                kept.extend((0..=values.last_rank()).map(|rank| values.nth(rank)));
                kept.retain(|&value| !tables.forbids(variable, value));
                if !kept.is_empty() {
                    values = Values::List(&kept);
                }
            }
            let number = match domains.numbers.last() {
                Some(&last) if domains.different[last as usize].values() == values => last,
                _ => *known.entry(Domain::new(values)).or_insert_with_key(|new| {
                    domains.different.push(new.clone());
                    domains.different.len() as u32 - 1
                }),
            };
            domains.numbers.push(number);
            if values.last_rank() > 0 {
                domains.free.push(variable as u32);
            }
        }
        domains
    }

    #[inline]
    fn domain(&self, variable: usize) -> &Domain {
        &self.different[self.numbers.get(variable).map_or(0, |&number| number as usize)]
    }

    #[inline]
    pub fn of(&self, variable: usize) -> Values<'_> {
        self.domain(variable).values()
    }

    #[inline]
    pub fn allows(&self, variable: usize, value: i64) -> bool {
        let domain = self.domain(variable);
        let Some(bits) = domain.bits else { return domain.values().contains(value) };
        let offset = value.wrapping_sub(domain.low) as u64;
        offset < u64::BITS.into() && bits >> offset & 1 == 1
    }
}
