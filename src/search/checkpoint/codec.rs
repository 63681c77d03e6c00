//! Turning a search into the body of a checkpoint, and back.
//!
//! The body is the frozen [`Heading`] and [`Envelope`] and any [`StoredAnnex`], then a revision, and then a [`Detail`]
//! and any [`Trailer`], which are read only by a search with the same revision.

use std::borrow::Borrow;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::annex::StoredAnnex;
use super::envelope::{Envelope, Heading, Member, StoredRecord};
use crate::optimizer::{room_for, sort_best_first};
use crate::search::config::Config;
use crate::search::evaluator::{Entry, EvaluationId, ReplayLog};
use crate::search::outcome::{Origin, Resumed};
use crate::search::record::{EvaluationLog, Milestone, Record, RunState, RunStateOf, Sampling};
use crate::space::SharedDeclarations;
use crate::{CheckpointFault, Cost, Estimate, MoveCounts, Optimizer, Owned, SearchSpace, Solution};

/// Raise this when [`Detail`] changes, or something inside every state: a `Solution`, a `Score`
/// or the memory of a built-in space.
const DETAIL_REVISION: u32 = 1;

/// It stands in the place of the revision if an annex comes first.
const ANNEX: &str = "annex";

#[derive(Serialize, Deserialize)]
struct Detail<T, P, C> {
    optimizer: Option<T>,
    idle_rounds: u64,
    /// The record at the start of the round, if the envelope's includes a part of it.
    whole: Option<StoredRecord<P, C>>,
    batch: u64,
    left: Option<Option<u64>>,
    entries: BTreeMap<EvaluationId, Entry<C>>,
    witness: Option<(P, C)>,
}

/// It is left out if it is empty.
#[derive(Serialize, Deserialize)]
struct Trailer<Found> {
    /// The fingerprints of the warm starts that have been evaluated, and of those that are next.
    starts: BTreeSet<u64>,
    next_starts: Vec<u64>,
    /// The counts of moves in the envelope's record, and at the start of the round.
    latest_moves: Vec<MoveCounts>,
    whole_moves: Vec<MoveCounts>,
    milestone: Option<Milestone>,
    sampling: Option<Sampling<Found>>,
    /// The estimate at the start of the round.
    whole_estimate: Option<Estimate>,
}

impl<Found> Trailer<Found> {
    const EMPTY: Self = Self {
        starts: BTreeSet::new(),
        next_starts: Vec::new(),
        latest_moves: Vec::new(),
        whole_moves: Vec::new(),
        milestone: None,
        sampling: None,
        whole_estimate: None,
    };
}

/// A search, as any of its threads may see it in the middle of a round.
pub struct Snapshot<'a, S: SearchSpace, A: Optimizer<S>, C: Cost> {
    pub space: &'a S,
    pub optimizer: &'a A,
    pub config: &'a Config<C>,
    pub state: &'a RunStateOf<S, A, C>,
    pub log: &'a ReplayLog<S::Point, C>,
    /// The warm starts that are yet to be taken in: without costs, and with them.
    #[expect(clippy::type_complexity, reason = "it is a pair")]
    pub next_starts: (&'a [Owned<S>], &'a [(Owned<S>, C)]),
}

/// A search, as a checkpoint holds it.
pub struct Restored<S: SearchSpace, A: Optimizer<S>, C: Cost> {
    pub seed: u64,
    pub elapsed: Duration,
    pub state: RunStateOf<S, A, C>,
    pub log: ReplayLog<S::Point, C>,
    pub origin: Origin,
    /// The batch and the warm starts with which the round under way was begun.
    pub batch: usize,
    pub next_starts: Vec<u64>,
}

fn revision<S: SearchSpace>(optimizer: &impl Optimizer<S>) -> String {
    format!("{DETAIL_REVISION} {}", optimizer.signature().revision)
}

pub fn encode<S, A, C>(search: &Snapshot<'_, S, A, C>) -> Result<Vec<u8>, CheckpointFault>
where
    S: SearchSpace,
    A: Optimizer<S, State<C>: Serialize>,
    C: Cost + Serialize + DeserializeOwned,
    Owned<S>: Serialize + DeserializeOwned,
{
    let Snapshot { space, optimizer, config, state, log, next_starts } = *search;
    let envelope = Envelope {
        elapsed_microseconds: config.clock.elapsed().as_micros() as u64,
        record: StoredRecord::of(state.latest()),
        population: state.population(optimizer).iter().map(Member::of).collect(),
    };
    let contents = log.contents();
    let has_begun = state.partial.is_some() || !contents.entries.is_empty();
    let detail = Detail {
        optimizer: state.optimizer.as_ref(),
        idle_rounds: state.idle_rounds,
        whole: state.partial.is_some().then(|| StoredRecord::of(&state.whole)),
        batch: config.batch() as u64,
        // A round that has not begun is free to plan for new limits.
        left: contents.left.filter(|_| has_begun),
        entries: contents.entries.clone(),
        witness: contents.witness.clone().filter(|_| state.latest().best.is_none()),
    };
    drop(contents);
    let next_starts = next_starts.0.iter().chain(next_starts.1.iter().map(|(start, _)| start));
    let annex = StoredAnnex::of(state.latest());
    let trailer = Trailer {
        starts: state.starts.clone(),
        next_starts: next_starts.map(|start| space.fingerprint(start.borrow())).collect(),
        latest_moves: state.latest().moves.clone(),
        whole_moves: state.whole.moves.clone(),
        milestone: state.milestone.clone(),
        sampling: state.sampling.clone(),
        whole_estimate: state.whole.annex.estimate,
    };
    let write = || -> postcard::Result<_> {
        // Some types can be written and never read, which had better show while the search is alive.
        postcard::from_bytes::<Option<(Owned<S>, C)>>(&postcard::to_stdvec(&detail.witness)?)?;
        let _shared = SharedDeclarations::begin();
        let body = postcard::to_stdvec(&(Heading::of(space, optimizer, config), envelope))?;
        postcard::from_bytes::<(Heading, Envelope<Owned<S>, C>)>(&body)?;
        let body =
            if annex.is_empty() { body } else { postcard::to_extend(&(ANNEX, annex), body)? };
        let mut body = postcard::to_extend(&(revision(optimizer), detail), body)?;
        // Empty lists and absent values are all written as zeros.
        let trailer = postcard::to_stdvec(&trailer)?;
        if trailer.iter().any(|&byte| byte != 0) {
            body.extend(trailer);
        }
        Ok(body)
    };
    write().map_err(|error| CheckpointFault::Unreadable(error.to_string()))
}

/// The search in `body`, which must be the same as `fresh` but for a seed that was only drawn.
pub fn decode<S, A, C>(
    body: &[u8],
    fresh: &Snapshot<'_, S, A, C>,
) -> Result<Restored<S, A, C>, CheckpointFault>
where
    S: SearchSpace,
    A: Optimizer<S, State<C>: DeserializeOwned>,
    C: Cost + DeserializeOwned,
    Owned<S>: DeserializeOwned,
{
    let Snapshot { space, optimizer, config, .. } = *fresh;
    let _shared = SharedDeclarations::begin();
    let (saved, body): (Heading, _) = take(body, "its heading cannot be read")?;
    let seed = saved.seed;
    let parts = saved.parts().into_iter().zip(Heading::of(space, optimizer, config).parts());
    for ((what, saved), (_, current)) in parts {
        if saved != current && (what != "seed" || config.seed_was_given) {
            return Err(CheckpointFault::Mismatch { what, saved, current });
        }
    }
    let ((envelope, saved_revision), body): ((Envelope<Owned<S>, C>, String), _) =
        take(body, "its points or costs are not of this search's types")?;
    let ((annex, saved_revision), body) = match saved_revision == ANNEX {
        true => take(body, "its annex cannot be read")?,
        false => ((StoredAnnex::EMPTY, saved_revision), body),
    };
    let latest =
        envelope.record.open(space, config, 0).and_then(|record| annex.attach(record, space));
    let latest = latest.map_err(CheckpointFault::Damaged)?;
    if latest.best.is_some() && latest.annex.estimate.is_some() != config.is_noisy {
        let [saved, current] = [!config.is_noisy, config.is_noisy]
            .map(|is_noisy| if is_noisy { "noisy" } else { "not noisy" }.into());
        return Err(CheckpointFault::Mismatch { what: "objective", saved, current });
    }
    let population = envelope.population.into_iter().map(|m| m.admit(space, config.direction));
    let population = population.collect::<Result<_, _>>().map_err(CheckpointFault::Damaged)?;

    let log = ReplayLog::new();
    let detail = (saved_revision == revision(optimizer))
        .then(|| read_detail::<Detail<_, _, _>, _>(body))
        .flatten();
    let (state, resumed, batch, next_starts) = match detail {
        Some((detail, trailer)) => {
            let Trailer {
                starts,
                next_starts,
                latest_moves,
                whole_moves,
                milestone,
                sampling,
                whole_estimate,
            } = trailer;
            let batch = usize::try_from(detail.batch).unwrap_or(0).clamp(1, room_for(space));
            let latest = Record { moves: latest_moves, ..latest };
            let mut state =
                unpack(detail, latest, &log, fresh).map_err(CheckpointFault::Damaged)?;
            (state.whole.moves, state.whole.annex.estimate) = (whole_moves, whole_estimate);
            (
                RunState { starts, milestone, sampling, ..state },
                Resumed::WithState,
                batch,
                next_starts,
            )
        }
        None => (
            restart(latest, population, fresh),
            Resumed::FromPopulation,
            config.batch(),
            Vec::new(),
        ),
    };
    let elapsed = Duration::from_micros(envelope.elapsed_microseconds);
    let origin = Origin { resumed: Some(resumed), checks: 0 };
    Ok(Restored { seed, elapsed, state, log, origin, batch, next_starts })
}

fn read_detail<T: DeserializeOwned, F: DeserializeOwned>(body: &[u8]) -> Option<(T, Trailer<F>)> {
    match postcard::take_from_bytes(body).ok()? {
        (detail, []) => Some((detail, Trailer::EMPTY)),
        (detail, rest) => {
            let (trailer, rest) = postcard::take_from_bytes(rest).ok()?;
            rest.is_empty().then_some((detail, trailer))
        }
    }
}

fn take<'a, T: DeserializeOwned>(
    body: &'a [u8],
    or: &str,
) -> Result<(T, &'a [u8]), CheckpointFault> {
    postcard::take_from_bytes(body).map_err(|_| CheckpointFault::Damaged(or.to_owned()))
}

/// The state that the detail holds. Its answers go into `log`.
fn unpack<S: SearchSpace, A: Optimizer<S>, C: Cost>(
    detail: Detail<A::State<C>, Owned<S>, C>,
    latest: Record<S::Point, C>,
    log: &ReplayLog<S::Point, C>,
    &Snapshot { space, optimizer, config, .. }: &Snapshot<'_, S, A, C>,
) -> Result<RunStateOf<S, A, C>, String> {
    let Detail { optimizer: saved, idle_rounds, whole, left, mut entries, witness, .. } = detail;
    let room = latest.kept.best_count();
    let mut state = RunState { optimizer: saved, idle_rounds, ..RunState::new(latest) };
    let held = state.population(optimizer);
    let points = held.iter().map(Solution::point).chain(witness.iter().map(|(p, _)| p.borrow()));
    if let Some(fault) = points.into_iter().find_map(|point| space.fault(point)) {
        return Err(format!("its state holds a point that is not in the space: {fault}"));
    }
    if let Some(whole) = whole {
        let (mut whole, Record { counts, annex, .. }) =
            (whole.open(space, config, room)?, &state.whole);
        let since = counts.evaluations.saturating_sub(whole.counts.evaluations);
        whole.annex.saw_noise = annex.saw_noise;
        whole.annex.log = annex.log.as_ref().map(|log| {
            let earlier = (log.len() as u64).saturating_sub(since) as usize;
            EvaluationLog::new(log.iter().take(earlier).cloned().collect())
        });
        state.partial = Some(std::mem::replace(&mut state.whole, whole));
    }
    // A failure that ended the search is tried again.
    entries.retain(|_, entry| entry.cost.is_some() || config.tolerate_failures);
    let mut contents = log.contents();
    (contents.left, contents.entries, contents.witness) = (left, entries, witness);
    Ok(state)
}

/// A search whose optimizer starts afresh, with the envelope's best point and population as warm starts.
fn restart<S: SearchSpace, A: Optimizer<S>, C: Cost>(
    latest: Record<S::Point, C>,
    mut starts: Vec<Solution<S::Point, C>>,
    &Snapshot { space, optimizer, .. }: &Snapshot<'_, S, A, C>,
) -> RunStateOf<S, A, C> {
    let is_held =
        |best: &Solution<_, _>| starts.iter().any(|start| S::is_same(start.point(), best.point()));
    starts.splice(..0, latest.best.clone().filter(|best| !is_held(best)));
    sort_best_first(&mut starts);
    let optimizer = (!starts.is_empty()).then(|| optimizer.start(space, starts));
    RunState { optimizer, ..RunState::new(latest) }
}
