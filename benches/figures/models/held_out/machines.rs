//! Unrelated parallel machines: each job goes to a machine that can do it, for the least makespan.

use std::time::Instant;

use microbat::prelude::*;

use super::annealing::{Tuning, cool};
use super::{Answer, INSTANCE_SEED, Instance, time_until};
use crate::Result;

/// The jobs, the machines and the annealer's tuning.
pub const INSTANCES: [(usize, usize, Tuning); 2] = [
    (100, 10, Tuning { start_temperature: 80.0, end_temperature: 8.0, penalty: 2 }),
    (1_000, 30, Tuning { start_temperature: 4.5, end_temperature: 2.0, penalty: 4 }),
];

/// The chance, in percent, that a machine can do a job.
const ELIGIBLE_PERCENT: usize = 50;

pub struct Shop {
    machines: usize,
    /// Each job's time on each machine, whether or not the machine can do it.
    times: Vec<Vec<i64>>,
    /// The machines that can do each job.
    eligible: Vec<Vec<usize>>,
}

impl Shop {
    /// A time is the job's size, times the machine's slowness, times a factor for the pair. With
    /// independent times, the quickest machine for each job would be nearly the answer.
    pub fn new(jobs: usize, machines: usize) -> Self {
        let mut rng = Rng::new(INSTANCE_SEED);
        let slowness_percent: Vec<_> = (0..machines).map(|_| 100 + rng.below(101)).collect();
        let (mut times, mut eligible) = (Vec::new(), Vec::new());
        for _ in 0..jobs {
            let size = 100 + rng.below(901);
            let time = |slowness| (size * slowness * (80 + rng.below(41)) / 10_000) as i64;
            times.push(slowness_percent.iter().map(time).collect());
            let certain = rng.below(machines);
            let can = |&machine: &usize| machine == certain || rng.below(100) < ELIGIBLE_PERCENT;
            eligible.push((0..machines).filter(can).collect());
        }
        Self { machines, times, eligible }
    }

    fn model(&self) -> Model<'_, IntegerSpace> {
        let (jobs, machines) = (self.times.len(), self.machines);
        let mut space = IntegerSpace::new(vec![0..=machines as i64 - 1; jobs]).categorical(0..jobs);
        for (job, eligible) in self.eligible.iter().enumerate() {
            space = space.allowed(job, eligible.iter().map(|&machine| machine as i64));
        }
        let mut model = Model::new(space);
        let work = |job: usize, on| Some((on as usize, self.times[job][on as usize]));
        model.soft("makespan").largest().groups(0..jobs, machines, work, |_, busy| busy);
        model
    }
}

impl Instance for Shop {
    fn search(&self, seed: u64, deadline: Instant) -> Result<Answer> {
        let model = self.model();
        let search = model.search(Hybrid::default()).seed(seed);
        let outcome = search.time_limit(time_until(deadline)).run()?;
        let point = outcome.best().iter().map(|&machine| machine as usize).collect();
        Ok(Answer::of_model(point, outcome.cost()))
    }

    fn anneal(&self, tuning: Tuning, seed: u64, deadline: Instant) -> Answer {
        let mut annealer = Annealer::new(self, tuning.penalty);
        cool(tuning, deadline, &mut Rng::new(seed), |allowance, rng| {
            annealer.try_move(allowance, rng);
        });
        Answer { point: annealer.best, cost: Some(annealer.best_makespan) }
    }

    fn recount(&self, point: &[usize]) -> Option<i64> {
        let mut busy = vec![0; self.machines];
        for (job, times) in self.times.iter().enumerate() {
            let machine = *self.eligible[job].iter().find(|&&machine| machine == point[job])?;
            busy[machine] += times[machine];
        }
        busy.into_iter().max()
    }
}

/// Most moves leave a makespan as it is, so the annealer minimises the total work instead, plus a
/// penalty on each machine's overtime: the time by which it fails to beat the best makespan.
/// It starts with each job on its cheapest machine.
struct Annealer<'a> {
    shop: &'a Shop,
    penalty: i64,
    /// The price of a unit of each machine's time. A slow machine's is less, or it would stand
    /// idle.
    prices: Vec<f64>,
    /// Each job's machines, from the cheapest to the dearest.
    choices: Vec<Vec<usize>>,
    machine_of: Vec<usize>,
    jobs_on: Vec<Vec<usize>>,
    loads: Vec<i64>,
    best: Vec<usize>,
    best_makespan: i64,
}

impl<'a> Annealer<'a> {
    fn new(shop: &'a Shop, penalty: i64) -> Self {
        let total = |machine: usize| shop.times.iter().map(|times| times[machine]).sum::<i64>();
        let totals: Vec<_> = (0..shop.machines).map(|machine| total(machine) as f64).collect();
        let mean = totals.iter().sum::<f64>() / shop.machines as f64;
        let prices: Vec<_> = totals.iter().map(|total| mean / total).collect();

        let mut choices = shop.eligible.clone();
        let (mut jobs_on, mut loads) = (vec![Vec::new(); shop.machines], vec![0; shop.machines]);
        for (job, choices) in choices.iter_mut().enumerate() {
            let work = |machine: usize| prices[machine] * shop.times[job][machine] as f64;
            choices.sort_by(|&a, &b| work(a).total_cmp(&work(b)));
            jobs_on[choices[0]].push(job);
            loads[choices[0]] += shop.times[job][choices[0]];
        }
        let machine_of: Vec<_> = choices.iter().map(|choices| choices[0]).collect();
        let (best, best_makespan) = (machine_of.clone(), loads.iter().copied().fold(0, i64::max));
        Self { shop, penalty, prices, choices, machine_of, jobs_on, loads, best, best_makespan }
    }

    /// Moves a job to another machine. Mostly a job of that machine then makes room, by going to
    /// the first job's machine, or to one of its own choice.
    fn try_move(&mut self, allowance: i64, rng: &mut Rng) {
        let job = rng.below(self.machine_of.len());
        let (from, to) = (self.machine_of[job], self.draw_machine(job, rng));
        if from == to {
            return;
        }
        let kind = rng.below(4);
        if kind == 0 || self.jobs_on[to].is_empty() {
            return self.try_transfers([(job, to)], allowance);
        }
        let other = self.jobs_on[to][rng.below(self.jobs_on[to].len())];
        let onward = if kind == 1 { self.draw_machine(other, rng) } else { from };
        if onward != to && self.choices[other].contains(&onward) {
            self.try_transfers([(job, to), (other, onward)], allowance);
        }
    }

    /// One of the job's machines. The inner draw makes the cheap ones likelier.
    fn draw_machine(&self, job: usize, rng: &mut Rng) -> usize {
        let cheapest = 1 + rng.below(self.choices[job].len());
        self.choices[job][rng.below(cheapest)]
    }

    /// Gives each of these jobs to its new machine, unless that costs more than the allowance.
    fn try_transfers<const N: usize>(&mut self, transfers: [(usize, usize); N], allowance: i64) {
        let times = &self.shop.times;
        let mut rise = 0.0;
        for (job, to) in transfers {
            let from = self.machine_of[job];
            rise += self.add_load(from, -times[job][from]) + self.add_load(to, times[job][to]);
        }
        if rise > allowance as f64 {
            for (job, to) in transfers {
                let from = self.machine_of[job];
                self.loads[from] += times[job][from];
                self.loads[to] -= times[job][to];
            }
            return;
        }
        for (job, to) in transfers {
            let from = std::mem::replace(&mut self.machine_of[job], to);
            self.jobs_on[from].retain(|&other| other != job);
            self.jobs_on[to].push(job);
        }
        if self.loads.iter().all(|&load| load < self.best_makespan) {
            self.best_makespan = self.loads.iter().copied().fold(0, i64::max);
            self.best.clone_from(&self.machine_of);
        }
    }

    /// Changes a machine's load, and returns the rise in the penalised cost.
    fn add_load(&mut self, machine: usize, time: i64) -> f64 {
        let overtime = |load: i64| (load + 1 - self.best_makespan).max(0);
        let rise = overtime(self.loads[machine] + time) - overtime(self.loads[machine]);
        self.loads[machine] += time;
        self.prices[machine] * (time + self.penalty * rise) as f64
    }
}
