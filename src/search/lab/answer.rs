//! Getting answers: from the journal, the cache, the threads, a batch objective or a farm.

use std::time::Instant;

use super::evaluate::call;
use super::{Lab, guarded};
use crate::search::cache::{Claim, Lookup};
use crate::search::crew::{Done, share};
use crate::search::journal::{Entry, Journal, Mark};
use crate::search::pulse::Beat;
use crate::{CostOf, Error, IntoCost, Objective, Score, SearchSpace};

pub(in crate::search) type Answer<C> = Result<C, Error>;

/// Hears each answer as it comes, with its index, and says whether the rest are still wanted.
pub(in crate::search) type Hearer<'a, C> = &'a (dyn Fn(usize, &Answer<C>) -> bool + Sync);

pub(super) struct Reply<C> {
    pub answer: Answer<C>,
    pub cached: bool,
}

impl<C> From<Entry<C>> for Reply<C> {
    fn from(Entry { cost, cached }: Entry<C>) -> Self {
        Self { answer: cost.ok_or_else(|| Error::Objective("it failed before".into())), cached }
    }
}

impl<'a, O: Objective<S>, S: SearchSpace> Lab<'a, O, S> {
    /// The journal, if it is in use just now.
    #[inline]
    pub(super) fn open_journal(&self) -> Option<&'a Journal<S::Point, CostOf<O, S>>> {
        self.aids.journal.filter(|journal| journal.is_open() || self.rules.asks)
    }

    /// A reply for each of `points`, unless the search is about to end or must ask for it.
    pub(super) fn answer(&self, points: &[&S::Point]) -> Vec<Option<Reply<CostOf<O, S>>>> {
        let (rules, journal, cache) = (self.rules, self.open_journal(), self.aids.cache);
        let marks = self.mark(points, journal);
        let record = |index: usize, entry| {
            journal.inspect(|journal| journal.record(marks[index], points[index], entry));
        };

        let mut replies: Vec<_> = points.iter().map(|_| None).collect();
        let (mut ours, mut theirs) = (Vec::<(usize, Option<Claim<_>>)>::new(), Vec::new());
        let mut ended = false;
        for (index, &point) in points.iter().enumerate() {
            if let Some(entry) = journal.and_then(|journal| journal.recall(marks[index])) {
                cache.inspect(|c| c.insert(point, marks[index].fingerprint, entry.cost.clone()));
                let reply: &mut Reply<_> = replies[index].insert(entry.into());
                ended |= rules.is_ended_by(&reply.answer);
            } else if !ended {
                match cache.map(|cache| cache.look_up(point, marks[index].fingerprint)) {
                    Some(Lookup::Theirs(slot)) => theirs.push((index, slot)),
                    Some(Lookup::Ours(claim)) => ours.push((index, Some(claim))),
                    None => ours.push((index, None)),
                }
            }
        }

        let listener = self.aids.listener;
        let hear = |nth: usize, answer: &Answer<CostOf<O, S>>| {
            let ((index, claim), cost) = (&ours[nth], answer.as_ref().ok());
            if answer.as_ref().err().is_none_or(|error| rules.tolerates(error)) {
                record(*index, Entry { cost: cost.cloned(), cached: false });
                claim.iter().for_each(|claim| claim.fill(cost.cloned()));
            }
            if let Some(listener) = listener {
                let score = cost.map(|cost| Score::new(cost.clone(), rules.direction));
                let score = &score.unwrap_or_else(|| Score::last(rules.direction));
                listener(Beat { now: Instant::now(), evaluations: 1, score });
            }
            !rules.is_ended_by(answer) && rules.interruption().is_none()
        };
        if let Some(journal) = journal.filter(|_| rules.asks) {
            let wanted = ours.iter().map(|&(index, _)| (marks[index], points[index].to_owned()));
            journal.notes().wanted.extend(wanted);
        } else if !ours.is_empty() {
            let unknown: Vec<_> = ours.iter().map(|&(index, _)| points[index]).collect();
            for (answer, (index, _)) in self.fetch(&unknown, &hear).into_iter().zip(&ours) {
                replies[*index] = Some(Reply { answer, cached: false });
            }
        }
        drop(ours);

        for (index, slot) in theirs {
            replies[index] = slot.wait().map(|cost| {
                let entry = Entry { cost, cached: true };
                record(index, entry.clone());
                entry.into()
            });
        }
        replies
    }

    /// The marks of `points`, or none if nothing would read them.
    fn mark(
        &self,
        points: &[&S::Point],
        journal: Option<&Journal<S::Point, CostOf<O, S>>>,
    ) -> Vec<Mark> {
        if journal.is_none() && self.aids.cache.is_none() {
            return Vec::new();
        }
        let since = Instant::now();
        let mark = |(position, point): (u64, &&S::Point)| Mark {
            lane: self.lane,
            position,
            fingerprint: self.space.fingerprint(point),
        };
        let marks = (self.page.counts.full..).zip(points).map(mark).collect();
        journal.inspect(|journal| journal.charge(points.len(), since));
        marks
    }

    /// The objective's answers for the first few of `points`: all, unless `hear` calls them off.
    fn fetch(
        &self,
        points: &[&S::Point],
        hear: Hearer<'_, CostOf<O, S>>,
    ) -> Vec<Answer<CostOf<O, S>>> {
        if let Some(farm) = self.aids.remote.farm {
            return farm(points, hear);
        }
        if self.objective.is_batched() {
            let answers = self.fetch_batch(points).unwrap_or_else(|error| vec![Err(error)]);
            answers.iter().enumerate().for_each(|(index, answer)| _ = hear(index, answer));
            return answers;
        }
        share(self.crew, self.objective, points.len(), &|objective, index| {
            let value = call::<O, S>(objective, points[index]);
            Done { go_on: hear(index, &value), value }
        })
    }

    fn fetch_batch(&self, points: &[&S::Point]) -> Result<Vec<Answer<CostOf<O, S>>>, Error> {
        let outputs = guarded(|| self.objective.evaluate_all(points))?.into_iter();
        let answers: Vec<_> =
            outputs.map(|out| out.into_cost().map_err(Error::Objective)).collect();
        match &answers[..] {
            [Err(error @ Error::Objective(cause))] if self.rules.tolerates(error) => {
                Ok(points.iter().map(|_| Err(Error::Objective(cause.to_string().into()))).collect())
            }
            [Err(_)] => Ok(answers),
            _ if answers.len() == points.len() => Ok(answers),
            _ => Err(Error::Batch { points: points.len(), costs: answers.len() }),
        }
    }
}
