//! genoxide's methods at their best: each tries its settings on one seed, and the winner runs afresh.
//!
//! Only the fresh runs are reported. The evaluations spent on choosing the winner are free.

use std::fmt;
use std::num::NonZero;

use super::arena::{Run, UNSCALED};
use super::cache::{Cache, FOLDER};
use super::lineup::{Setting, settings};
use super::measure::{Gauge, spans};
use super::{Front, Problem, Values};
use crate::{Result, parallel};

/// Beyond the seeds that the command line can ask for.
const TRIAL_SEED: u64 = u64::MAX;

/// One of genoxide's methods for several objectives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Non-dominated sorting and crowding distance.
    Nsga2,
    /// A subproblem for each weight vector.
    Moead,
    /// Survival by contribution to the hypervolume.
    SmsEmoa,
}

impl Method {
    /// All of them, with NSGA-II first.
    pub const ALL: [Self; 3] = [Self::Nsga2, Self::Moead, Self::SmsEmoa];
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["NSGA-II", "MOEA/D", "SMS-EMOA"][*self as usize])
    }
}

/// A method's best setting, and its runs.
pub struct Champion {
    /// The setting, in short.
    pub setting: String,
    /// A front for each seed.
    pub fronts: Vec<Front>,
}

/// The champion of each of [`Method::ALL`], or `None` for a method that sits the problem out.
/// Runs that are in the cache are not made again.
pub fn champions(
    problem: &Problem,
    seeds: &[u64],
    threads: NonZero<usize>,
) -> Result<Vec<Option<Champion>>> {
    let cache = Cache::new(FOLDER.as_ref(), problem)?;
    let mut contest = Contest { problem, cache, threads, spans: UNSCALED };
    let champion = |method| {
        let settings = settings(problem, method)?;
        if settings.is_empty() {
            return Ok(None);
        }
        let best = contest.best(method, &settings)?;
        let fronts = parallel::map(seeds, threads, |&seed| contest.front(method, best, seed));
        if method == Method::Nsga2 {
            // MOEA/D is told the front's extent for nothing, which a user would have to find out.
            contest.spans = spans(&contest.front(method, best, TRIAL_SEED)?);
        }
        let fronts = fronts.into_iter().collect::<Result<_>>()?;
        Ok(Some(Champion { setting: best.name.clone(), fronts }))
    };
    Method::ALL.into_iter().map(champion).collect()
}

struct Contest<'a> {
    problem: &'a Problem,
    cache: Cache,
    threads: NonZero<usize>,
    spans: Values,
}

impl Contest<'_> {
    fn front(&self, method: Method, setting: &Setting, seed: u64) -> Result<Front> {
        let key = (method.to_string(), &setting.name, seed, self.spans.map(f64::to_bits));
        let run = Run { seed, budget: self.problem.budget(), spans: self.spans };
        self.cache.rows(key, || (setting.run)(run))
    }

    /// The setting whose trial has the largest hypervolume.
    fn best<'s, 'p>(&self, method: Method, settings: &'s [Setting<'p>]) -> Result<&'s Setting<'p>> {
        let names: Vec<_> = settings.iter().map(|setting| &setting.name).collect();
        let yardstick = format!("{:?}", self.problem.yardstick);
        let key = (method.to_string(), names, yardstick, self.spans.map(f64::to_bits));
        let scores = self.cache.rows(key, || {
            let trial = |setting| self.front(method, setting, TRIAL_SEED);
            let trials = parallel::map(settings, self.threads, trial);
            let trials: Vec<Front> = trials.into_iter().collect::<Result<_>>()?;
            let gauge = Gauge::new(self.problem, &trials);
            Ok(parallel::map(&trials, self.threads, |front| [gauge.score(front)]))
        })?;
        let best = settings.iter().zip(scores).min_by(|(_, [a]), (_, [b])| b.total_cmp(a));
        Ok(best.ok_or("a method has no settings")?.0)
    }
}
