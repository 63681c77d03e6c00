//! The node for terms that have no table. It calls the closure of each that a move touches.

use std::sync::Arc;

use crate::model::Number;
use crate::model::engine::{Change, Ledger, Node};
use crate::model::layout::Family;
use crate::model::part::{Form, OfValues};
use crate::model::parts::Parts;
use crate::model::places::Account;
use crate::model::spaces::SliceSpace;

struct Term<'m, V, N> {
    cost: &'m OfValues<'m, V, N>,
    variables: &'m [u32],
    /// Its first variable, if each of the others is the next, so that its values need no copy.
    window_start: Option<u32>,
    account: Account,
}

impl<V: Copy, N> Term<'_, V, N> {
    #[inline]
    fn cost_at(&self, point: &[V], values: &mut Vec<V>) -> N {
        if let Some(start) = self.window_start {
            return (self.cost)(&point[start as usize..][..self.variables.len()]);
        }
        values.clear();
        values.extend(self.variables.iter().map(|&at| point[at as usize]));
        (self.cost)(values)
    }
}

pub struct Terms<'m, V, N> {
    family: Arc<Family>,
    terms: Vec<Term<'m, V, N>>,
    /// The number of the last trial that has priced each term.
    priced_in: Vec<u64>,
    trials: u64,
    values: Vec<V>,
}

impl<'m, V: Copy, N: Number> Terms<'m, V, N> {
    pub fn new<S: SliceSpace<Value = V>>(
        parts: &'m Parts<S, N>,
        family: &Arc<Family>,
        point: &[V],
        ledger: &mut Ledger<N>,
    ) -> Option<Self> {
        let (mut terms, mut values) = (Vec::with_capacity(family.parts.len()), Vec::new());
        for &index in &family.parts {
            let (part, account) =
                (&parts.all[index as usize], ledger.places.accounts[index as usize]);
            let Form::Term { cost, .. } = &part.form else { return None };
            let variables = parts.variables(part);
            let is_window = variables.windows(2).all(|pair| pair[0] + 1 == pair[1]);
            let window_start = variables.first().copied().filter(|_| is_window);
            let term = Term { cost: &**cost, variables, window_start, account };
            ledger.enter(account, 0, term.cost_at(point, &mut values))?;
            terms.push(term);
        }
        let priced_in = vec![0; terms.len()];
        Some(Self { family: Arc::clone(family), terms, priced_in, trials: 0, values })
    }
}

impl<S: SliceSpace, N: Number> Node<S, N> for Terms<'_, S::Value, N> {
    fn try_change(&mut self, change: &Change<S>, ledger: &mut Ledger<N>) -> Option<()> {
        self.trials += 1;
        for &(variable, _) in change.edits {
            self.family.visit(variable, |mention| {
                let call = mention.call as usize;
                if std::mem::replace(&mut self.priced_in[call], self.trials) == self.trials {
                    return Some(());
                }
                let term = &self.terms[call];
                ledger.work += 2 + term.variables.len() as u64 / 4;
                ledger.enter(term.account, 0, term.cost_at(change.after, &mut self.values))
            })?;
        }
        Some(())
    }
}
