//! Turning a search into the body of a checkpoint, and back.
//!
//! The body is the frozen [`Heading`], [`Envelope`] and annexes, then a revision, and then a
//! [`Detail`], which is read only by a search with the same revision. Any [`Rewritten`] points end it.

use std::borrow::Borrow;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::annex::{FirstAnnex, SecondAnnex, StoredAnnex, StoredJob};
use super::envelope::{Envelope, Heading, Member, StoredRecord};
use crate::optimizer::{room_for, sort_best_first};
use crate::search::config::Config;
use crate::search::evaluator::{
    BoxedReplayLog, Entry, EvaluationId, ReplayLog, Witnesses, new_replay_log,
};
use crate::search::known::KnownStart;
use crate::search::outcome::{Origin, Resumed};
use crate::search::record::{
    AnswerCheck, Jobs, Milestone, OpenRound, Record, RunState, RunStateOf, Sampling,
};
use crate::space::SharedDeclarations;
use crate::{CheckpointFault, Cost, Estimate, MoveCounts, Optimizer, Owned, SearchSpace, Solution};

/// Raise this when [`Detail`] changes, or something inside every state: a `Solution`, a `Score`
/// or the memory of a built-in space.
const DETAIL_REVISION: u32 = 6;

/// These stand in the place of the revision, each before its annex.
const FIRST_ANNEX: &str = "annex";
const SECOND_ANNEX: &str = "annex 2";
const LIMITS_ANNEX: &str = "limits";
const JOBS_ANNEX: &str = "jobs";

/// What follows the record's part of the second annex.
#[derive(Serialize, Deserialize)]
struct Checks<P, C> {
    witnesses: Witnesses<P, C>,
    is_answer_checked: bool,
}

#[derive(Serialize, Deserialize)]
struct Detail<T, P, C, Found> {
    optimizer: Option<T>,
    idle_rounds: u64,
    /// The start of the round, if the envelope's record includes a part of that round.
    round_start: Option<RoundStart<P, C>>,
    batch: u64,
    left: Option<Option<u64>>,
    entries: BTreeMap<EvaluationId, Entry<C>>,
    /// The fingerprints of the warm starts that have been evaluated.
    starts: Vec<u64>,
    /// The fingerprints of those that are next.
    next_starts: Vec<u64>,
    /// The counts of moves in the envelope's record.
    moves: Vec<MoveCounts>,
    milestone: Option<Milestone>,
    sampling: Option<Sampling<Found>>,
    /// The round under way, if it is asynchronous.
    open_round: Option<OpenRound<Found>>,
}

type DetailOf<S, A, C> =
    Detail<<A as Optimizer<S>>::State<C>, Owned<S>, C, Solution<<S as SearchSpace>::Point, C>>;

/// The points that an improving objective has made in the round under way.
type Rewritten<P> = BTreeMap<EvaluationId, P>;

/// A record at the start of a round. Its log is the start of the envelope's.
#[derive(Serialize, Deserialize)]
struct RoundStart<P, C> {
    record: StoredRecord<P, C>,
    moves: Vec<MoveCounts>,
    estimate: Option<Estimate>,
    limits: Vec<Estimate>,
    known_in_log: usize,
}

/// A search, as any of its threads may see it in the middle of a round.
pub struct Snapshot<'a, S: SearchSpace, A: Optimizer<S>, C: Cost> {
    pub space: &'a S,
    pub optimizer: &'a A,
    pub config: &'a Config<C>,
    pub state: &'a RunStateOf<S, A, C>,
    pub log: &'a dyn ReplayLog<S::Point, C>,
    /// The warm starts that are yet to be taken in: without costs, and with them.
    pub next_starts: (&'a [Owned<S>], &'a [KnownStart<S, C>]),
}

/// A search, as a checkpoint holds it.
pub struct Restored<S: SearchSpace, A: Optimizer<S>, C: Cost> {
    pub seed: u64,
    pub elapsed: Duration,
    pub state: RunStateOf<S, A, C>,
    pub log: BoxedReplayLog<S::Point, C>,
    pub origin: Origin,
    /// The batch and the warm starts with which the round under way was begun.
    pub batch: usize,
    pub next_starts: Vec<u64>,
    /// Whether its record may hold known costs that were never evaluated, as release 0.2 allowed.
    pub has_unchecked_costs: bool,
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
    let round_start = state.partial.is_some().then(|| RoundStart {
        record: StoredRecord::of(&state.whole),
        moves: state.whole.moves.clone(),
        estimate: state.whole.annex.estimate,
        limits: state.whole.annex.limits.clone(),
        known_in_log: state.whole.annex.log.as_ref().map_or(0, |log| log.known().len()),
    });
    let next_starts = next_starts.0.iter().chain(next_starts.1.iter().map(|(start, _)| start));
    let next_starts = next_starts.map(|start| space.fingerprint(start.borrow())).collect();
    let contents = log.contents();
    let has_begun = state.partial.is_some() || !contents.entries.is_empty();
    let detail = Detail {
        optimizer: state.optimizer.as_ref(),
        idle_rounds: state.idle_rounds,
        round_start,
        batch: config.batch() as u64,
        // A round that has not begun is free to plan for new limits.
        left: contents.left.filter(|_| has_begun),
        entries: contents.entries.clone(),
        starts: state.starts.clone(),
        next_starts,
        moves: state.latest().moves.clone(),
        milestone: state.milestone.clone(),
        sampling: state.sampling.clone(),
        open_round: state.jobs.round.clone(),
    };
    let checks = Checks {
        witnesses: contents.witnesses.clone(),
        is_answer_checked: state.answer_check != AnswerCheck::Due,
    };
    let rewritten = contents.rewritten.clone();
    drop(contents);
    let StoredAnnex { first, second, limits } = StoredAnnex::of(state.latest());
    let write = || -> postcard::Result<_> {
        // Some types can be written and never read, which had better show while the search is alive.
        postcard::from_bytes::<Checks<Owned<S>, C>>(&postcard::to_stdvec(&checks)?)?;
        let _shared = SharedDeclarations::begin();
        let body = postcard::to_stdvec(&(Heading::of(space, optimizer, config), envelope))?;
        postcard::from_bytes::<(Heading, Envelope<Owned<S>, C>)>(&body)?;
        let body =
            if first.is_empty() { body } else { postcard::to_extend(&(FIRST_ANNEX, first), body)? };
        let body = postcard::to_extend(&(SECOND_ANNEX, second, checks), body)?;
        let body = if limits.is_empty() {
            body
        } else {
            postcard::to_extend(&(LIMITS_ANNEX, limits), body)?
        };
        let jobs = Vec::from_iter(state.jobs.held.iter().map(StoredJob::of));
        let body =
            if jobs.is_empty() { body } else { postcard::to_extend(&(JOBS_ANNEX, jobs), body)? };
        let body = postcard::to_extend(&(revision(optimizer), detail), body)?;
        if rewritten.is_empty() { Ok(body) } else { postcard::to_extend(&rewritten, body) }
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
    let (envelope, body) = take_envelope::<Owned<S>, C>(body)?;
    let (first, body) = take_annex(FIRST_ANNEX, body)?;
    let (second, body) =
        take_annex::<(SecondAnnex<_, _>, Checks<Owned<S>, C>)>(SECOND_ANNEX, body)?;
    let (second, checks) = second.unzip();
    let (limits, body) = take_annex(LIMITS_ANNEX, body)?;
    let (jobs, body) = take_annex::<Vec<StoredJob<Owned<S>>>>(JOBS_ANNEX, body)?;
    let jobs = jobs.into_iter().flatten().map(|job| job.admit(space, config.direction));
    let jobs = jobs.collect::<Result<_, _>>().map_err(CheckpointFault::Damaged)?;
    let annex = StoredAnnex {
        first: first.unwrap_or(FirstAnnex::EMPTY),
        second: second.unwrap_or(SecondAnnex::EMPTY),
        limits: limits.unwrap_or_default(),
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

    let has_known_start = latest.history.first().is_some_and(|gain| gain.evaluations == 0);
    let has_unchecked_costs =
        checks.is_none() && (has_known_start || !fresh.next_starts.1.is_empty());
    let log = new_replay_log();
    let mut answer_check = AnswerCheck::MadeOnResuming;
    if let Some(Checks { witnesses, is_answer_checked }) = checks {
        let all = witnesses.first.iter().chain(&witnesses.audited);
        ensure_in_space(all.map(|witness| witness.point.borrow()), space)
            .map_err(CheckpointFault::Damaged)?;
        log.contents().witnesses = witnesses;
        answer_check = if is_answer_checked { AnswerCheck::Made } else { AnswerCheck::Due };
    }

    let (saved_revision, body): (String, _) = take(body, "its revision cannot be read")?;
    let detail = (saved_revision == revision(optimizer))
        .then(|| read_detail::<DetailOf<S, A, C>, Owned<S>>(body))
        .flatten()
        // No other objective could use the answers for rewritten points.
        .filter(|(_, rewritten)| config.is_improving || rewritten.is_empty());
    let (mut state, resumed, batch, next_starts) = match detail {
        Some((mut detail, rewritten)) => {
            ensure_in_space(rewritten.values().map(Borrow::borrow), space)
                .map_err(CheckpointFault::Damaged)?;
            log.contents().rewritten = rewritten;
            let batch = usize::try_from(detail.batch).unwrap_or(0).clamp(1, room_for(space));
            let next_starts = std::mem::take(&mut detail.next_starts);
            let state =
                unpack(detail, latest, log.as_ref(), fresh).map_err(CheckpointFault::Damaged)?;
            (state, Resumed::WithState, batch, next_starts)
        }
        None => (
            restart(latest, population, fresh),
            Resumed::FromPopulation,
            config.batch(),
            Vec::new(),
        ),
    };
    state.jobs.held = jobs;
    Ok(Restored {
        seed,
        elapsed: Duration::from_micros(envelope.elapsed_microseconds),
        state: RunState { answer_check, ..state },
        log,
        origin: Origin { resumed: Some(resumed), ..Origin::default() },
        batch,
        next_starts,
        has_unchecked_costs,
    })
}

/// The points in the envelope of `body`, which must be of this `space`.
pub fn decode_points<S, C>(body: &[u8], space: &S) -> Result<Vec<Owned<S>>, CheckpointFault>
where
    S: SearchSpace,
    C: Cost + DeserializeOwned,
    Owned<S>: DeserializeOwned,
{
    let _shared = SharedDeclarations::begin();
    let (saved, body): (Heading, _) = take(body, "its heading cannot be read")?;
    if saved.space != space.describe() {
        let (saved, current) = (saved.space, space.describe());
        return Err(CheckpointFault::Mismatch { what: "space", saved, current });
    }
    let (mut points, mut seen) = (Vec::new(), BTreeSet::new());
    for point in take_envelope::<Owned<S>, C>(body)?.0.into_points() {
        ensure_in_space([point.borrow()], space).map_err(CheckpointFault::Damaged)?;
        if seen.insert(space.fingerprint(point.borrow())) {
            points.push(point);
        }
    }
    Ok(points)
}

fn take<'a, T: DeserializeOwned>(
    body: &'a [u8],
    or: &str,
) -> Result<(T, &'a [u8]), CheckpointFault> {
    postcard::take_from_bytes(body).map_err(|_| CheckpointFault::Damaged(or.to_owned()))
}

/// The envelope, and the rest of the body. A string comes next, which shows that the types fit.
fn take_envelope<P: DeserializeOwned, C: DeserializeOwned>(
    body: &[u8],
) -> Result<(Envelope<P, C>, &[u8]), CheckpointFault> {
    const FAULT: &str = "its points or costs are not of this search's types";
    let (envelope, rest) = take(body, FAULT)?;
    take::<String>(rest, FAULT)?;
    Ok((envelope, rest))
}

/// The annex with this `tag`, if that comes next, and the rest of the body.
fn take_annex<'a, T: DeserializeOwned>(
    tag: &str,
    body: &'a [u8],
) -> Result<(Option<T>, &'a [u8]), CheckpointFault> {
    const FAULT: &str = "its annex cannot be read";
    let (next, rest): (String, _) = take(body, FAULT)?;
    if next != tag {
        return Ok((None, body));
    }
    take(rest, FAULT).map(|(annex, rest)| (Some(annex), rest))
}

fn read_detail<T: DeserializeOwned, P: DeserializeOwned>(body: &[u8]) -> Option<(T, Rewritten<P>)> {
    let (detail, rest) = postcard::take_from_bytes(body).ok()?;
    if rest.is_empty() {
        return Some((detail, Rewritten::new()));
    }
    let (rewritten, rest): (Rewritten<P>, _) = postcard::take_from_bytes(rest).ok()?;
    (rest.is_empty() && !rewritten.is_empty()).then_some((detail, rewritten))
}

fn ensure_in_space<'a, S: SearchSpace>(
    points: impl IntoIterator<Item = &'a S::Point>,
    space: &S,
) -> Result<(), String> {
    match points.into_iter().find_map(|point| space.fault(point)) {
        Some(fault) => Err(format!("it holds a point that is not in the space: {fault}")),
        None => Ok(()),
    }
}

/// The state that the detail holds. Its answers go into `log`.
fn unpack<S: SearchSpace, A: Optimizer<S>, C: Cost>(
    mut detail: DetailOf<S, A, C>,
    latest: Record<S::Point, C>,
    log: &dyn ReplayLog<S::Point, C>,
    &Snapshot { space, optimizer, config, .. }: &Snapshot<'_, S, A, C>,
) -> Result<RunStateOf<S, A, C>, String> {
    let mut state = RunState {
        optimizer: detail.optimizer,
        idle_rounds: detail.idle_rounds,
        starts: detail.starts,
        milestone: detail.milestone,
        sampling: detail.sampling,
        jobs: Jobs { held: Vec::new(), round: detail.open_round },
        ..RunState::new(Record { moves: detail.moves, ..latest })
    };
    ensure_in_space(state.population(optimizer).iter().map(Solution::point), space)?;
    ensure_in_space(
        state.jobs.round.iter().flat_map(OpenRound::points).map(Solution::point),
        space,
    )?;
    if let Some(start) = detail.round_start {
        let latest = &state.whole;
        let mut whole = start.record.open(space, config, latest.kept.best_count())?;
        let since = latest.counts.evaluations.saturating_sub(whole.counts.evaluations);
        whole.moves = start.moves;
        (whole.annex.estimate, whole.annex.limits) = (start.estimate, start.limits);
        whole.annex.saw_noise = latest.annex.saw_noise;
        whole.annex.log = latest
            .annex
            .log
            .as_ref()
            .map(|log| log.rewound(start.known_in_log, since, room_for(space)));
        state.partial = Some(std::mem::replace(&mut state.whole, whole));
    }
    // A failure that ended the search is tried again.
    detail.entries.retain(|_, entry| entry.cost.is_some() || config.tolerate_failures);
    let mut contents = log.contents();
    (contents.left, contents.entries) = (detail.left, detail.entries);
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
    // Known starts that the log holds must not enter it again.
    let logged = latest.annex.log.iter().flat_map(|log| log.known());
    let starts = logged.map(|start| space.fingerprint(start.point())).collect();
    RunState { optimizer, starts, ..RunState::new(latest) }
}
