//! Turning a search into the body of a checkpoint, and back.
//!
//! The body is the frozen [`Heading`] and [`Envelope`], then a revision, and then a [`Detail`]
//! that is read only by a search with the same revision.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::envelope::{Books, Envelope, Heading, Member};
use crate::optimizer::sort_best_first;
use crate::search::Resumed;
use crate::search::journal::{Entry, Journal, Mark};
use crate::search::rules::Rules;
use crate::search::standing::{Standing, StandingOf, Tally};
use crate::{CheckpointFault, Cost, Optimizer, Owned, SearchSpace, Solution};

/// Raise this when [`Detail`] changes, or something inside every state: a `Solution`, a `Score`
/// or the memory of a built-in space.
const DETAIL_REVISION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Detail<T, P, C> {
    state: Option<T>,
    idle_rounds: u64,
    /// The books at the start of the round, if the envelope's include a part of it.
    whole: Option<Books<P, C>>,
    batch: u64,
    left: Option<Option<u64>>,
    entries: BTreeMap<Mark, Entry<C>>,
    witness: Option<(P, C)>,
}

/// A search, as any of its threads may see it in the middle of a round.
pub(in crate::search) struct Snapshot<'a, S: SearchSpace, A: Optimizer<S>, C: Cost> {
    pub space: &'a S,
    pub optimizer: &'a A,
    pub rules: &'a Rules<C>,
    pub standing: &'a StandingOf<S, A, C>,
    pub journal: &'a Journal<S::Point, C>,
}

/// A search, as a checkpoint holds it.
pub(super) struct Restored<S: SearchSpace, A: Optimizer<S>, C: Cost> {
    pub seed: u64,
    pub elapsed: Duration,
    pub standing: StandingOf<S, A, C>,
    pub journal: Journal<S::Point, C>,
    pub resumed: Resumed,
}

fn revision<S: SearchSpace>(optimizer: &impl Optimizer<S>) -> String {
    format!("{DETAIL_REVISION} {}", optimizer.signature().revision)
}

pub(super) fn encode<S, A, C>(search: &Snapshot<'_, S, A, C>) -> Result<Vec<u8>, CheckpointFault>
where
    S: SearchSpace,
    A: Optimizer<S, State<C>: Serialize>,
    C: Cost + Serialize,
    Owned<S>: Serialize,
{
    let Snapshot { space, optimizer, rules, standing, journal } = *search;
    let books = |tally: &Tally<_, _>| Books::of(&tally.ledger, tally.iterations);
    let envelope = Envelope {
        elapsed_microseconds: rules.clock.elapsed().as_micros() as u64,
        books: books(standing.latest()),
        population: standing.population(optimizer).iter().map(Member::of).collect(),
    };
    let notes = journal.notes();
    let has_begun = standing.partial.is_some() || !notes.entries.is_empty();
    let detail = Detail {
        state: standing.state.as_ref(),
        idle_rounds: standing.idle_rounds,
        whole: standing.partial.is_some().then(|| books(&standing.whole)),
        batch: rules.batch as u64,
        // A round that has not begun is free to plan for new limits.
        left: notes.left.filter(|_| has_begun),
        entries: notes.entries.clone(),
        witness: notes.witness.clone().filter(|_| standing.latest().ledger.best.is_none()),
    };
    drop(notes);
    let body = (Heading::of(space, optimizer, rules), envelope, revision(optimizer), detail);
    postcard::to_stdvec(&body).map_err(|error| std::io::Error::other(error.to_string()).into())
}

/// The search in `body`, which must be the same as `fresh` but for a seed that was only drawn.
pub(super) fn decode<S, A, C>(
    body: &[u8],
    fresh: &Snapshot<'_, S, A, C>,
) -> Result<Restored<S, A, C>, CheckpointFault>
where
    S: SearchSpace,
    A: Optimizer<S, State<C>: DeserializeOwned>,
    C: Cost + DeserializeOwned,
    Owned<S>: DeserializeOwned,
{
    let Snapshot { space, optimizer, rules, .. } = *fresh;
    let (saved, body): (Heading, _) = take(body, "its heading cannot be read")?;
    let seed = saved.seed;
    let parts = saved.parts().into_iter().zip(Heading::of(space, optimizer, rules).parts());
    for ((what, saved), (_, current)) in parts {
        if saved != current && (what != "seed" || rules.seed_was_given) {
            return Err(CheckpointFault::Mismatch { what, saved, current });
        }
    }
    let ((envelope, saved_revision), body): ((Envelope<Owned<S>, C>, String), _) =
        take(body, "its points or costs are not of this search's types")?;
    let latest = envelope.books.open(space, rules).map_err(CheckpointFault::Damaged)?;
    let population = envelope.population.into_iter().map(|m| m.admit(space, rules.direction));
    let population = population.collect::<Result<_, _>>().map_err(CheckpointFault::Damaged)?;

    let mut journal = Journal::new();
    let detail = (saved_revision == revision(optimizer)).then(|| postcard::take_from_bytes(body));
    let (standing, resumed) = match detail {
        Some(Ok((detail, []))) => {
            let standing = unpack(detail, latest, &mut journal, fresh);
            (standing.map_err(CheckpointFault::Damaged)?, Resumed::WithState)
        }
        _ => (restart(latest, population, fresh), Resumed::FromPopulation),
    };
    let elapsed = Duration::from_micros(envelope.elapsed_microseconds);
    Ok(Restored { seed, elapsed, standing, journal, resumed })
}

fn take<'a, T: DeserializeOwned>(
    body: &'a [u8],
    or: &str,
) -> Result<(T, &'a [u8]), CheckpointFault> {
    postcard::take_from_bytes(body).map_err(|_| CheckpointFault::Damaged(or.to_owned()))
}

/// The standing that the detail holds. Its answers go into `journal`.
fn unpack<S: SearchSpace, A: Optimizer<S>, C: Cost>(
    detail: Detail<A::State<C>, Owned<S>, C>,
    latest: Tally<S::Point, C>,
    journal: &mut Journal<S::Point, C>,
    &Snapshot { space, optimizer, rules, .. }: &Snapshot<'_, S, A, C>,
) -> Result<StandingOf<S, A, C>, String> {
    let Detail { state, idle_rounds, whole, batch, left, mut entries, witness } = detail;
    let mut standing = Standing { state, whole: latest, idle_rounds, partial: None };
    let held = standing.population(optimizer);
    let points = held.iter().map(Solution::point).chain(witness.iter().map(|(p, _)| p.borrow()));
    if let Some(fault) = points.into_iter().find_map(|point| space.fault(point)) {
        return Err(format!("its state holds a point that is not in the space: {fault}"));
    }
    // With another batch the round would take another course, so what it did is final.
    if batch == rules.batch as u64 {
        if let Some(whole) = whole {
            standing.partial =
                Some(std::mem::replace(&mut standing.whole, whole.open(space, rules)?));
        }
        // A failure that ended the search is tried again.
        entries.retain(|_, entry| entry.cost.is_some() || rules.tolerate_failures);
        let notes = journal.notes_mut();
        (notes.left, notes.entries, notes.witness) = (left, entries, witness);
    }
    Ok(standing)
}

/// A standing whose state is new, with the envelope's best point and population as warm starts.
fn restart<S: SearchSpace, A: Optimizer<S>, C: Cost>(
    latest: Tally<S::Point, C>,
    mut starts: Vec<Solution<S::Point, C>>,
    &Snapshot { space, optimizer, .. }: &Snapshot<'_, S, A, C>,
) -> StandingOf<S, A, C> {
    let is_held = |best: &Solution<_, _>| starts.iter().any(|start| start.point() == best.point());
    starts.splice(..0, latest.ledger.best.clone().filter(|best| !is_held(best)));
    sort_best_first(&mut starts);
    let state = (!starts.is_empty()).then(|| optimizer.start(space, starts));
    Standing { state, whole: latest, idle_rounds: 0, partial: None }
}
