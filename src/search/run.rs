//! A search under way: the user's objective and observer, around the driver that plays the rounds.

use std::borrow::Borrow;
use std::cell::RefCell;
use std::fmt;

#[cfg(feature = "checkpoint")]
use super::checkpoint::Tries;
use super::driver::{Driver, Host, Layer};
use super::evaluator::{Backend, InFull, Peers, Rewriting, Source};
use super::noise::NoiseLayer;
use super::observe::{Observer, Progress};
use super::record::Counts;
use super::search_error::SearchResult;
use super::setup::Setup;
#[cfg(feature = "checkpoint")]
use super::termination::Ending;
use super::tracking::{Tracked, offer_of, recount_prices, tracked_capabilities};
use crate::objective::Kind;
use crate::objective::watch::lend;
use crate::panics::guarded;
use crate::{CostOf, Objective, Optimizer, Result, SearchSpace};

/// An objective that other threads may call, both as a [`Source`] and in its own type.
pub trait Shareable<O: Objective<S>, S: SearchSpace>:
    Source<S, CostOf<O, S>> + Borrow<O> + Sync
{
}

impl<O: Objective<S> + Sync, S: SearchSpace> Shareable<O, S> for O {}

type Share<O, S> = fn(&O) -> &dyn Shareable<O, S>;

/// The parts of a search that have types of the user's own. The driver knows none of those types.
pub struct UserParts<O: Objective<S>, S: SearchSpace, W> {
    pub objective: O,
    /// The setter of threads leaves this function, as only there is the objective known to be `Sync`.
    pub share: Option<Share<O, S>>,
    pub observer: W,
}

/// A search under way, from [`Search::start`](crate::Search::start), to be stepped round by round.
///
/// ```
/// use microbat::prelude::*;
/// use microbat::problems::queens::attacks;
///
/// let mut run = Search::new(attacks, PermutationSpace::new(40), Hybrid::default()).seed(1).start()?;
/// while run.step() {
///     println!("{:?}", run.progress().cost());
/// }
/// assert_eq!(run.finish()?.cost(), 0);
/// # Ok::<(), microbat::Error>(())
/// ```
#[must_use = "a run does nothing until it is stepped"]
pub struct Run<O: Objective<S>, S: SearchSpace, A: Optimizer<S>, W = ()> {
    pub(super) user: UserParts<O, S, W>,
    pub(super) driver: Driver<S, A, CostOf<O, S>>,
}

impl<O, S, A, W> Run<O, S, A, W>
where
    O: Objective<S>,
    S: SearchSpace,
    A: Optimizer<S>,
    W: Observer<S::Point, CostOf<O, S>>,
{
    /// Plays one round, and says whether the search goes on.
    pub fn step(&mut self) -> bool {
        self.with_host(&mut |driver, host| driver.step(host));
        self.driver.ending.is_none()
    }

    /// As [`step`](Self::step), with other processes that evaluate points or play the same rounds.
    #[cfg_attr(not(feature = "distributed"), expect(dead_code, reason = "there is no cluster"))]
    pub(super) fn step_with(
        &mut self,
        backend: Backend<'_, S::Point, CostOf<O, S>>,
        peers: Option<&dyn Peers<S, CostOf<O, S>>>,
    ) -> bool {
        self.with_host(&mut |driver, host| driver.step(Host { backend, peers, ..host }));
        self.driver.ending.is_none()
    }

    /// How far the search has come.
    pub fn progress(&self) -> Progress<'_, S::Point, CostOf<O, S>> {
        self.driver.progress()
    }

    /// Ends the search, as [cancelled](crate::StopReason::Cancelled) if it has not ended by itself, and
    /// saves its checkpoint if it has one.
    ///
    /// # Errors
    /// As [`Search::run`](crate::Search::run).
    pub fn finish(mut self) -> SearchResult<S::Point, CostOf<O, S>> {
        self.with_host(&mut |driver, host| {
            #[cfg(feature = "checkpoint")]
            driver.close_saved_round(host);
            driver.ensure_answer(host);
        });
        self.recount_prices();
        #[cfg(feature = "checkpoint")]
        if let Err(error) = self.driver.save(Tries::Several) {
            self.driver.end(Ending::Failed(error, None));
        }
        self.driver.conclude()
    }

    /// Lends the objective and the observer to the driver for some `work`, under the layer that the
    /// objective needs. The conditions are constants, so a program compiles only the layer that it uses.
    pub(super) fn with_host(&mut self, work: HostedWork<'_, S, A, CostOf<O, S>>) {
        let Self { user: UserParts { objective, share, observer }, driver } = self;
        let (objective, shared) = (&*objective, share.map(|share| share(objective)));
        let tracked = Tracked { objective, shared: shared.map(|shared| shared as _) };
        let layer: &dyn Layer<S, A, CostOf<O, S>> = if const { matches!(O::KIND, Kind::Function) } {
            &InFull
        } else if const { matches!(O::KIND, Kind::MayBeTracked) } {
            &tracked
        } else if const { matches!(O::KIND, Kind::Improving) } {
            &Rewriting
        } else if const { matches!(O::KIND, Kind::Noisy) } || driver.setup.config.is_noisy {
            &NoiseLayer
        } else {
            &InFull
        };
        let observer = RefCell::new(observer);
        let host = Host {
            objective,
            shared: shared.map(|shared| shared as _),
            layer,
            observer: &|progress| observer.borrow_mut().observe(progress),
            backend: driver.backend,
            peers: None,
        };
        let _watch = lend(driver.setup.config.watch.as_ref());
        work(driver, host);
    }
}

type HostedWork<'a, S, A, C> = &'a mut dyn FnMut(&mut Driver<S, A, C>, Host<'_, S, A, C>);

impl<O: Objective<S>, S: SearchSpace, A: Optimizer<S>, W> Run<O, S, A, W> {
    /// The run from its very beginning: no checkpoint has been looked at yet.
    pub(super) fn new(
        user: UserParts<O, S, W>,
        mut setup: Setup<S, A, CostOf<O, S>>,
    ) -> Result<Self> {
        setup.config.is_batched = guarded(|| user.objective.is_batched())?;
        let mut driver = Driver::new(setup)?;
        if const { matches!(O::KIND, Kind::MayBeTracked) } {
            let space = &driver.setup.space;
            if let Some(offer) = guarded(|| offer_of(&user.objective))? {
                driver.capabilities = tracked_capabilities(&offer, space);
                driver.neighbourhoods = offer.neighbourhoods;
            }
        }
        Ok(Self { user, driver })
    }

    /// Resumes from the checkpoint, or writes the first one, so that a bad path shows at once.
    pub(super) fn open(mut self) -> Result<Self> {
        #[cfg(feature = "checkpoint")]
        self.driver.open_checkpoint(&self.user.objective)?;
        self.driver.setup.open_journal()?;
        self.driver.setup.config.set_watch();
        #[cfg(feature = "progress")]
        self.driver.show_bar();
        Ok(self)
    }

    /// Recounts each exact price that the outcome would report, however the search has ended.
    pub(super) fn recount_prices(&mut self) {
        if const { matches!(O::KIND, Kind::MayBeTracked) } {
            recount_prices(&mut self.driver, &self.user.objective);
        }
    }
}

impl<O: Objective<S>, S: SearchSpace, A: Optimizer<S>, W> fmt::Debug for Run<O, S, A, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Counts { iterations, evaluations, .. } = &self.driver.state.latest().counts;
        f.debug_struct("Run")
            .field("iterations", iterations)
            .field("evaluations", evaluations)
            .finish_non_exhaustive()
    }
}
