//! How ranks begin a search together, and end it with one result.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Transport;
use super::wire::{Cause, End, Phase, blame, decode, encode, gather_all, is_of};
use crate::search::checkpoint::Checkpoint;
use crate::search::checkpoint::envelope::Books;
use crate::search::journal::{Entry, Mark};
use crate::search::lab::Ending;
use crate::search::outcome::Origin;
use crate::search::{Observer, Run, Search, SearchResult};
use crate::space::hash_words;
use crate::{CostOf, Error, Objective, Optimizer, Owned, Result, SearchSpace};

#[derive(Serialize, Deserialize)]
struct Greeting {
    /// What all ranks must have in common, each under its name.
    terms: Vec<(String, String)>,
    seed: u64,
    /// The body of the checkpoint, from rank 0.
    saved: Option<Vec<u8>>,
}

#[derive(Serialize, Deserialize)]
struct Farewell<P, C> {
    books: Books<P, C>,
    end: Option<End<P>>,
    /// The answers of a round that was cut short, for rank 0 to save.
    entries: BTreeMap<Mark, Entry<C>>,
    seed: u64,
    elapsed: Duration,
    origin: Origin,
}

/// Starts the search if all ranks can and agree on it. A rank that `plays` takes up the checkpoint.
pub(super) fn open<O: Objective<S>, S: SearchSpace, A: Optimizer<S>, W>(
    search: Search<O, S, A, W>,
    ranks: &dyn Transport,
    plays: bool,
) -> Result<Run<O, S, A, W>> {
    let leads = ranks.rank() == 0;
    #[cfg(feature = "progress")]
    let bar = search.settings.bar && leads;
    let mut run = match search.prepare() {
        Ok(run) => run,
        Err(error) => return Err(refuse(ranks, error)),
    };
    let saved = run.checkpoint.as_ref().filter(|_| leads).map(Checkpoint::read).transpose();
    let greet = |saved: Option<_>| Greeting {
        terms: terms(&run),
        seed: run.rules.seed,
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

    run.rules.seed = greetings[0].seed;
    let taken_up = match &greetings[0].saved {
        Some(body) if plays => run.resume(body),
        None if leads => run.save(),
        _ => Ok(()),
    };
    gather_all(ranks, Phase::Opening, taken_up)?;
    run.checkpoint = run.checkpoint.filter(|_| leads);
    #[cfg(feature = "progress")]
    let run = run.with_bar(bar);
    Ok(run)
}

fn refuse(ranks: &dyn Transport, error: Error) -> Error {
    let refusal = Err::<(), _>(Cause::of(&error));
    ranks.all_gather(&encode(Phase::Opening, &refusal));
    error
}

fn terms<O: Objective<S>, S: SearchSpace, A: Optimizer<S>, W>(
    Run { space, optimizer, rules, starts, checkpoint, .. }: &Run<O, S, A, W>,
) -> Vec<(String, String)> {
    let (signature, stops) = (optimizer.signature(), &rules.stops);
    let limits = (&stops.target, stops.max_evaluations, stops.max_iterations, stops.stall_limit);
    let starts = starts.iter().map(|start| space.fingerprint(start.borrow()));
    let terms = [
        ("space", space.describe()),
        ("optimizer", format!("{} {}", signature.name, signature.revision)),
        ("direction", format!("{:?}", rules.direction)),
        ("seed", if rules.seed_was_given { rules.seed.to_string() } else { "not set".into() }),
        ("batch", rules.batch.to_string()),
        ("target, with its limits,", format!("{limits:?}")),
        ("`keep_going`", (!stops.at_ideal).to_string()),
        ("`keep_best`", format!("{:?}", rules.kept)),
        ("`tolerate_failures`", rules.tolerate_failures.to_string()),
        ("hash of the starts", hash_words(starts).to_string()),
        ("checkpoint", if checkpoint.is_some() { "set" } else { "not set" }.into()),
    ];
    terms.into_iter().map(|(what, value)| (what.to_owned(), value)).collect()
}

/// Waits for every rank to end, and gives each the result of the one that came furthest.
pub(super) fn part<O, S, A, W>(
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
    let latest = run.standing.latest();
    let farewell = Farewell {
        books: Books::of(&latest.ledger, latest.iterations),
        end: End::of(&run.ending),
        entries: run.journal.as_ref().map(|j| j.notes().entries.clone()).unwrap_or_default(),
        seed: run.rules.seed,
        elapsed: run.rules.clock.elapsed(),
        origin: run.origin,
    };
    let farewell = encode(Phase::Parting, &farewell);
    let mut all = ranks.all_gather(&farewell);
    while all.iter().any(|bytes| is_of(Phase::Playing, bytes)) {
        all = ranks.all_gather(&farewell);
    }

    // A failure of its own is better known to a rank than by hearsay.
    run.ending.take_if(|ending| !matches!(ending, Ending::Failed(..)));
    let mut furthest = None;
    for (rank, bytes) in all.iter().enumerate() {
        let heard = decode(rank, bytes).and_then(|farewell: Farewell<Owned<S>, CostOf<O, S>>| {
            if rank == 0 && ranks.rank() != 0 {
                (run.rules.seed, run.origin) = (farewell.seed, farewell.origin);
                run.rules.clock.set(farewell.elapsed);
            }
            run.journal.iter().for_each(|j| j.notes().entries.extend(farewell.entries.clone()));
            farewell.end.into_iter().for_each(|end| run.end(end.into_ending(rank)));
            let tally = farewell.books.open(&run.space, &run.rules).map_err(|f| blame(rank, f))?;
            let evaluations = tally.ledger.counts.evaluations;
            if furthest < Some(evaluations) {
                furthest = Some(evaluations);
                // Rank 0 saves, so it must not pass off a whole round of its own as a part.
                if rank != 0 || ranks.rank() != 0 {
                    run.standing.partial = Some(tally);
                }
            }
            Ok(())
        });
        heard.unwrap_or_else(|error| run.end(Ending::Failed(error, None)));
    }
    if let Err(error) = gather_all(ranks, Phase::Closing, run.save()) {
        run.end(Ending::Failed(error, None));
    }
    run.conclude()
}
