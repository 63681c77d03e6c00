//! The node for a `left_out`. Each item is a place, while it is in no list.

use crate::Splice;
use crate::model::Number;
use crate::model::engine::Ledger;
use crate::model::places::Account;

pub struct LeftOut<N> {
    pub account: Account,
    /// What each item costs if it is left out.
    pub prizes: Vec<N>,
}

impl<N: Number> LeftOut<N> {
    pub fn new(
        account: Account,
        prizes: Vec<N>,
        left_out: &[usize],
        ledger: &mut Ledger<N>,
    ) -> Option<Self> {
        for &item in left_out {
            ledger.enter(account, item, prizes[item])?;
        }
        Some(Self { account, prizes })
    }

    /// Enters the `items` that a move leaves out, and those that its `splices` put in.
    pub fn try_splices(
        &self,
        items: &[usize],
        splices: &[Splice],
        ledger: &mut Ledger<N>,
    ) -> Option<()> {
        for &item in items {
            ledger.enter(self.account, item, self.prizes[item])?;
        }
        for &item in splices.iter().flat_map(Splice::inserted) {
            ledger.vacate(self.account, item)?;
        }
        Some(())
    }
}
