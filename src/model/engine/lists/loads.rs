//! The node for `loads` and `each_list`, which have a cost for each list.

use crate::RuleFault;
use crate::model::Number;
use crate::model::engine::{Change, Ledger, Node};
use crate::model::part::{Form, Part};
use crate::model::parts::Parts;
use crate::model::places::Account;
use crate::model::spaces::NestedSpace;

/// One part, and what it makes of each list.
pub struct Tally<'m, 'a, N> {
    pub part: &'m Part<'a, Vec<usize>, N>,
    pub account: Account,
    /// Each item's, if the part is a `loads`.
    pub amounts: Vec<N>,
    /// The total of each list's amounts. It is 0 for an `each_list`.
    pub totals: Vec<N>,
    /// The same for each list that a trial touches.
    trial: Vec<N>,
}

pub struct Loads<'m, 'a, N> {
    pub tallies: Vec<Tally<'m, 'a, N>>,
    /// The lists that the last trial touched, each with how many items it would hold.
    touched: Vec<(usize, usize)>,
    /// Where each list stands among those, if it does.
    positions: Vec<usize>,
    items: Vec<usize>,
}

impl<'m, 'a, N: Number> Loads<'m, 'a, N> {
    pub fn new<S: NestedSpace>(
        parts: &'m Parts<'a, S, N>,
        point: &S::Point,
        ledger: &mut Ledger<N>,
    ) -> Option<Self> {
        let mut tallies = Vec::new();
        for (index, part) in parts.all.iter().enumerate() {
            let amounts = match &part.form {
                Form::Loads { amount, .. } => (0..parts.space.size()).map(amount).collect(),
                Form::EachList(_) => Vec::new(),
                _ => continue,
            };
            let (account, mut totals) =
                (ledger.places.accounts[index], Vec::with_capacity(point.len()));
            for (list, items) in point.iter().enumerate() {
                let visited = part.visit_list(list, items, |site, cost| {
                    totals.push(site.total().unwrap_or_default());
                    ledger.enter(account, list, cost).ok_or(RuleFault::Overflow)
                });
                visited.ok()?;
            }
            tallies.push(Tally { part, account, amounts, totals, trial: Vec::new() });
        }
        Some(Self {
            tallies,
            touched: Vec::new(),
            positions: vec![0; point.len()],
            items: Vec::new(),
        })
    }

    /// Finds the lists that a move touches, and their new totals.
    fn try_totals<S: NestedSpace>(&mut self, point: &S::Point, step: &S::Move) -> Option<()> {
        let Self { tallies, touched, positions, .. } = self;
        touched.clear();
        for tally in &mut *tallies {
            tally.trial.clear();
        }
        S::exchanges(point, step, |list, removed, inserted| {
            if touched.get(positions[list]).is_none_or(|&(other, _)| other != list) {
                positions[list] = touched.len();
                touched.push((list, point[list].len()));
                for tally in &mut *tallies {
                    tally.trial.push(tally.totals[list]);
                }
            }
            let (_, length) = &mut touched[positions[list]];
            *length = *length + inserted.len() - removed.len();
            for Tally { amounts, trial, .. } in
                tallies.iter_mut().filter(|it| !it.amounts.is_empty())
            {
                let total = &mut trial[positions[list]];
                for &item in removed {
                    *total = total.minus(amounts[item])?;
                }
                for &item in inserted {
                    *total = total.plus(amounts[item])?;
                }
            }
            Some(())
        })?;
        for (position, _) in touched.iter().enumerate().filter(|(_, (_, length))| *length == 0) {
            // A float would keep a rounding.
            tallies.iter_mut().for_each(|tally| tally.trial[position] = N::zero());
        }
        Some(())
    }
}

impl<S: NestedSpace, N: Number> Node<S, N> for Loads<'_, '_, N> {
    fn try_change(&mut self, change: &Change<S>, ledger: &mut Ledger<N>) -> Option<()> {
        self.try_totals::<S>(change.point, change.step)?;
        let Self { tallies, touched, items, .. } = self;
        for (position, &(list, length)) in touched.iter().enumerate() {
            let mut is_written = false;
            for Tally { part, account, totals, trial, .. } in &*tallies {
                let cost = match &part.form {
                    Form::Loads { cost, .. } if trial[position] != totals[list] => {
                        cost(list, trial[position])
                    }
                    Form::EachList(cost) => {
                        if !is_written {
                            S::rewrite(change.point, change.step, list, items);
                            is_written = true;
                        }
                        ledger.work += length as u64;
                        cost(list, items)
                    }
                    _ => continue,
                };
                ledger.work += 2;
                ledger.enter(*account, list, cost)?;
            }
        }
        Some(())
    }

    fn commit(&mut self, _: &Change<S>, _: &mut Ledger<N>) -> Option<()> {
        for tally in &mut self.tallies {
            for (&(list, _), &total) in self.touched.iter().zip(&tally.trial) {
                tally.totals[list] = total;
            }
        }
        Some(())
    }
}
