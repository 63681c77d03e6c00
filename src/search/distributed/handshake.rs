//! How ranks begin a search together, and end it with one result.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::wire::{
    Cause, End, Phase, SentRecord, Transport, blame, decode, encode, gather_all, is_of,
};
use crate::search::checkpoint::{Checkpoint, Tries};
use crate::search::evaluator::{Entry, EvaluationId};
use crate::search::observe::Observer;
use crate::search::outcome::Origin;
use crate::search::run::{Run, UserParts};
use crate::search::search_error::SearchResult;
use crate::search::setup::Setup;
use crate::search::termination::Ending;
use crate::space::hash_words;
use crate::{Cost, CostOf, Objective, Optimizer, Owned, Result, SearchSpace};

#[derive(Serialize, Deserialize)]
struct Greeting {
    /// What all ranks must have in common, each under its name.
    terms: Vec<(String, String)>,
    seed: u64,
    /// The body of the checkpoint, from rank 0.
    saved: Option<Vec<u8>>,
}

#[derive(Serialize, Deserialize)]
struct Farewell<P, C, Logged = P> {
    record: SentRecord<P, C, Logged>,
    end: Option<End<P>>,
    /// The answers of a round that was cut short, for rank 0 to save.
    entries: BTreeMap<EvaluationId, Entry<C>>,
    seed: u64,
    elapsed: Duration,
    origin: Origin,
}

/// Starts the search if all ranks can and agree on it. A rank that `plays` takes up the checkpoint.
pub fn open<O: Objective<S>, S: SearchSpace, A: Optimizer<S>, W>(
    user: UserParts<O, S, W>,
    mut setup: Setup<S, A, CostOf<O, S>>,
    ranks: &dyn Transport,
    plays: bool,
) -> Result<Run<O, S, A, W>> {
    // Ranks must play the same rounds, whatever cores and clocks they have.
    setup.config.all_cores = false;
    let leads = ranks.rank() == 0;
    let mut run = Run::new(user, setup).inspect_err(|error| {
        ranks.all_gather(&encode(Phase::Opening, &Err::<(), _>(Cause::of(error))));
    })?;
    let saved =
        run.driver.setup.checkpoint.as_mut().filter(|_| leads).map(Checkpoint::open).transpose();
    let greet = |saved: Option<_>| Greeting {
        terms: terms(&run.driver.setup),
        seed: run.driver.setup.config.seed,
        saved: saved.flatten(),
    };
    let greetings = gather_all(ranks, Phase::Opening, saved.map(greet))?;
    for (rank, greeting) in greetings.iter().enumerate() {
        let mut pairs = greeting.terms.iter().zip(&greetings[0].terms);
        if let Some(((what, theirs), (_, first))) = pairs.find(|(theirs, first)| theirs != first) {
            return Err(blame(
                rank,
                format!("its {what} is {theirs}, but that of rank 0 is {first}"),
            ));
        }
    }

    run.driver.setup.config.seed = greetings[0].seed;
    let taken_up = match &greetings[0].saved {
        Some(body) if plays => run.driver.resume(body, &run.user.objective),
        None if leads => run.driver.save(Tries::One),
        _ => Ok(()),
    };
    run.driver.setup.journal.take_if(|_| !leads);
    gather_all(ranks, Phase::Opening, taken_up.and_then(|()| run.driver.setup.open_journal()))?;
    run.driver.setup.config.set_watch();
    run.driver.setup.checkpoint.take_if(|_| !leads);
    #[cfg(feature = "progress")]
    if leads {
        run.driver.show_bar();
    }
    Ok(run)
}

fn terms<S: SearchSpace, A: Optimizer<S>, C: Cost>(
    setup @ Setup { space, optimizer, config, checkpoint, .. }: &Setup<S, A, C>,
) -> Vec<(String, String)> {
    let (signature, limits) = (optimizer.signature(), &config.limits);
    let counted =
        (&limits.target, limits.max_evaluations, limits.max_iterations, limits.stall_limit);
    let terms = [
        ("space", space.describe()),
        ("optimizer", format!("{} {}", signature.name, signature.revision)),
        ("direction", format!("{:?}", config.direction)),
        ("seed", if config.seed_was_given { config.seed.to_string() } else { "not set".into() }),
        ("batch", config.batch().to_string()),
        ("target, with its limits,", format!("{counted:?}")),
        ("`keep_going`", limits.keep_going.to_string()),
        ("`keep_best`", format!("{:?}", config.keep_best)),
        ("`log_evaluations`", config.logs.to_string()),
        ("`tolerate_failures`", config.tolerate_failures.to_string()),
        ("hash of the starts", hash_words(setup.start_fingerprints()).to_string()),
        ("checkpoint", if checkpoint.is_some() { "set" } else { "not set" }.into()),
    ];
    terms.into_iter().map(|(what, value)| (what.to_owned(), value)).collect()
}

/// Waits for every rank to end, and gives each the result of the one that came furthest.
pub fn part<O, S, A, W>(
    mut run: Run<O, S, A, W>,
    ranks: &dyn Transport,
) -> SearchResult<S::Point, CostOf<O, S>>
where
    O: Objective<S>,
    S: SearchSpace,
    A: Optimizer<S>,
    W: Observer<S::Point, CostOf<O, S>>,
    Owned<S>: Serialize + DeserializeOwned,
    CostOf<O, S>: Serialize + DeserializeOwned,
{
    if ranks.rank() == 0 {
        run.with_host(&mut |driver, host| driver.ensure_answer(host));
    }
    let farewell = Farewell {
        record: SentRecord::of(run.driver.state.latest()),
        end: End::of(&run.driver.ending),
        entries: run
            .driver
            .log
            .as_ref()
            .map(|log| log.contents().entries.clone())
            .unwrap_or_default(),
        seed: run.driver.setup.config.seed,
        elapsed: run.driver.setup.config.clock.elapsed(),
        origin: run.driver.origin,
    };
    let farewell = encode(Phase::Parting, &farewell);
    let mut all = ranks.all_gather(&farewell);
    while all.iter().any(|bytes| is_of(Phase::Playing, bytes)) {
        all = ranks.all_gather(&farewell);
    }

    // A failure of its own is better known to a rank than by hearsay.
    run.driver.ending.take_if(|ending| !ending.is_failure());
    let mut furthest = None;
    for (rank, bytes) in all.iter().enumerate() {
        let heard = decode(rank, bytes).and_then(|farewell: Farewell<Owned<S>, CostOf<O, S>>| {
            if rank == 0 && ranks.rank() != 0 {
                (run.driver.setup.config.seed, run.driver.origin) =
                    (farewell.seed, farewell.origin);
                run.driver.setup.config.clock.set(farewell.elapsed);
            }
            if let Some(log) = &mut run.driver.log {
                log.contents().entries.extend(farewell.entries);
            }
            if let Some(end) = farewell.end {
                run.driver.end(end.into_ending(rank));
            }
            let record = farewell
                .record
                .open(&run.driver.setup.space, &run.driver.setup.config)
                .map_err(|f| blame(rank, f))?;
            let evaluations = record.counts.evaluations;
            if furthest < Some(evaluations) {
                furthest = Some(evaluations);
                // Rank 0 saves, so it must not pass off a whole round of its own as a part.
                if rank != 0 || ranks.rank() != 0 {
                    run.driver.state.partial = Some(record);
                }
            }
            Ok(())
        });
        heard.unwrap_or_else(|error| run.driver.end(Ending::Failed(error, None)));
    }
    // Each rank checks the answer for itself, so under noise only some may have met the target.
    let is_met = run.driver.setup.config.stop_for(run.driver.state.latest()).is_some();
    run.driver.ending.take_if(|ending| ending.is_success() && !is_met);
    run.recount_prices();
    if let Err(error) = gather_all(ranks, Phase::Closing, run.driver.save(Tries::Several)) {
        run.driver.end(Ending::Failed(error, None));
    }
    run.driver.conclude()
}
