//! One problem as genoxide sees it, and the ways to configure genoxide on it.

use genoxide::prelude::*;
use microbat::Constrained;

use crate::peer::race::Setting;
use crate::problems::Direction;
use crate::score::{Goal, Meter, Score};

/// Annealing's first temperature, as a share of the median uphill step.
const HEATS: [f64; 5] = [0.4, 0.13, 0.04, 0.013, 0.004];
/// The factor by which the temperature falls over the budget.
const FALLS: [f64; 2] = [4.0, 20.0];

/// The size, selection pressure and survival scheme of a GA.
#[derive(Clone, Copy)]
pub struct Breeding {
    pub population: usize,
    pub tournament: usize,
    /// Whether parents compete with their children, as in (mu + lambda).
    pub plus: bool,
}

pub struct Arena<'a, R: Representation> {
    pub representation: R,
    pub goal: Goal,
    pub value: &'a (dyn Fn(&R::Genome) -> Constrained<f64> + Sync),
}

impl<R: Representation> Arena<'_, R> {
    pub fn ga<'a>(
        &'a self,
        Breeding { population, tournament, plus }: Breeding,
        (crossover_name, crossover): (&str, impl Crossover<R> + 'a),
        (mutation_name, mutation): (&str, impl Mutate<R> + 'a),
    ) -> Setting<'a> {
        let (size, scheme) = if plus {
            (format!("{population}+{population}"), Scheme::MuPlusLambda { lambda: population })
        } else {
            (population.to_string(), Scheme::Generational { elitism: 1 })
        };
        let run = move |seed| {
            let ga = Ga::builder(self.representation.clone())
                .population_size(population)
                .select(Tournament::new(tournament)?)
                .crossover(crossover.clone())
                .mutate(mutation.clone())
                .scheme(scheme);
            self.run(ga.objective(self.objective()).seed(seed).build()?)
        };
        let name = format!("GA {size}, {crossover_name}, {mutation_name}");
        Setting { name, run: Box::new(run) }
    }

    /// First-improvement hill climbing that accepts ties.
    fn climbing<'a>(&'a self, (name, step): (&str, impl Mutate<R> + 'a)) -> Setting<'a> {
        self.local_search(format!("climbing, {name}"), step, Acceptance::NotWorse, None)
    }

    /// Hill climbing, and the same with a kick whenever it stalls for a short or a long while.
    pub fn local_searches<'a>(
        &'a self,
        (name, step): (&str, impl Mutate<R> + 'a),
    ) -> Vec<Setting<'a>> {
        let size = self.representation.genome_len() as u64;
        let iterated = [(3, 5), (30, 3)].map(|(patience, kicks)| {
            let name = format!("iterated, {name}, {kicks} kicks after {patience}n");
            let restart = Some((patience * size, kicks));
            self.local_search(name, step.clone(), Acceptance::NotWorse, restart)
        });
        iterated.into_iter().chain([self.climbing((name, step))]).collect()
    }

    /// Geometric schedules that span the budget, scaled to this problem and move.
    pub fn annealings<'a>(&'a self, (name, step): (&str, impl Mutate<R> + 'a)) -> Vec<Setting<'a>> {
        let scale = self.median_uphill_step(&step);
        let schedule = |heat: f64, fall: f64| {
            let acceptance = Acceptance::Annealing {
                initial_temperature: heat * scale,
                cooling: fall.powf(-1.0 / self.goal.budget as f64),
            };
            let name = format!("annealing, {name}, heat {heat}, fall {fall}");
            self.local_search(name, step.clone(), acceptance, None)
        };
        HEATS.iter().flat_map(|&heat| FALLS.map(|fall| schedule(heat, fall))).collect()
    }

    fn local_search<'a>(
        &'a self,
        name: String,
        step: impl Mutate<R> + 'a,
        acceptance: Acceptance,
        restart: Option<(u64, usize)>,
    ) -> Setting<'a> {
        let run = move |seed| {
            let mut search = LocalSearch::builder(self.representation.clone())
                .neighbor(step.clone())
                .acceptance(acceptance);
            if let Some((patience, kicks)) = restart {
                search = search.restart(patience, kicks);
            }
            self.run(search.objective(self.objective()).seed(seed).build()?)
        };
        Setting { name, run: Box::new(run) }
    }

    /// The typical loss of a move from a good point. genoxide is not charged for this probe.
    fn median_uphill_step(&self, step: &impl Mutate<R>) -> f64 {
        const DESCENT: u64 = 20_000;
        const SAMPLE: usize = 1_000;
        let loss = |genome: &R::Genome| {
            let cost = (self.value)(genome);
            (cost.violation(), self.goal.direction.loss(cost.value()))
        };
        let mut rng = StreamRng::seed_from_u64(0);
        let mut current = self.representation.random_genome(&mut rng);
        let mut current_loss = loss(&current);
        let mut uphill = Vec::new();
        for _ in 0..DESCENT.min(self.goal.budget) {
            let mut next = current.clone();
            step.mutate(&self.representation, &mut next, &mut rng);
            let next_loss = loss(&next);
            if next_loss <= current_loss {
                (current, current_loss) = (next, next_loss);
            } else if next_loss.0 == current_loss.0 {
                uphill.push(next_loss.1 - current_loss.1);
            }
        }
        let mut latest = uphill.split_off(uphill.len().saturating_sub(SAMPLE));
        latest.sort_by(f64::total_cmp);
        latest.get(latest.len() / 2).copied().unwrap_or(1.0)
    }

    fn objective(&self) -> Objective {
        match self.goal.direction {
            Direction::Minimize => Objective::Minimize,
            Direction::Maximize => Objective::Maximize,
        }
    }

    fn run(&self, algorithm: impl Algorithm<Genome = R::Genome>) -> crate::Result<Score> {
        let (meter, value) = (Meter::new(self.goal), self.value);
        let mut stop = Stop::evaluations(self.goal.budget);
        if let Some(optimum) = self.goal.optimum {
            stop = stop.or(Stop::target(optimum));
        }
        let fitness = |genome: &R::Genome| {
            let cost = meter.record(value(genome));
            (cost.value(), cost.violation())
        };
        Engine::new(algorithm, fitness).stop_when(stop).run()?;
        Ok(meter.score())
    }
}
