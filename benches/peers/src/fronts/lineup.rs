//! The settings that each of genoxide's methods tries: those of its documentation for reals, and
//! for the other spaces each operator that may suit.

use std::ops::RangeInclusive;
use std::sync::Arc;

use genoxide::multi::{Decomposition, DifferentialEvolutionCrossover};
use genoxide::prelude::{
    Binary, BitFlip, EdgeRecombinationCrossover, InsertionMutation, Integer, InversionMutation,
    NoCrossover, OrderCrossover, PartiallyMappedCrossover, Permutation, PointCrossover,
    PolynomialMutation, Real, Reals, Representation, SimulatedBinaryCrossover, SwapMutation,
    UniformCrossover, UniformMutation,
};

use super::arena::{Arena, Operators, POPULATION, Run, Scheme};
use super::genoxide::Method;
use super::{Front, Objectives, Problem, Reading};
use crate::Result;
use crate::peer::genoxide::unpacked;

/// One way to run a method on a problem.
pub struct Setting<'a> {
    pub name: String,
    pub run: Box<dyn Fn(Run) -> Result<Front> + Sync + 'a>,
}

/// The settings of `method`. SMS-EMOA has none past three objectives, where it takes hours.
pub fn settings(problem: &Problem, method: Method) -> Result<Vec<Setting<'_>>> {
    let lineup = Lineup { problem, method };
    let (uniform, two_point) = (UniformCrossover::new(), PointCrossover::two_point());
    Ok(match &problem.objectives {
        Objectives::Bits(size, function) => {
            let flips = |count: f64| BitFlip::per_gene((count / *size as f64).min(0.5));
            let operators = [
                Operators::new("uniform", uniform, flips(1.0)?),
                Operators::new("uniform, 2/n", uniform, flips(2.0)?),
                Operators::new("two-point", two_point, flips(1.0)?),
            ];
            let arena = lineup.arena(Binary::new(*size)?, |bits| unpacked(bits, &**function));
            lineup.with(&arena, &operators)
        }
        Objectives::Permutation(size, function) => {
            let operators = [
                Operators::new("swap", NoCrossover, SwapMutation::new()),
                Operators::new("insert", NoCrossover, InsertionMutation),
                Operators::new("reverse", NoCrossover, InversionMutation),
                Operators::new("PMX, swap", PartiallyMappedCrossover, SwapMutation::new()),
                Operators::new("OX, insert", OrderCrossover, InsertionMutation),
                Operators::new("OX, reverse", OrderCrossover, InversionMutation),
                Operators::new("edge, reverse", EdgeRecombinationCrossover, InversionMutation),
            ];
            let arena = lineup.arena(Permutation::new(*size)?, |order| function(order));
            lineup.with(&arena, &operators)
        }
        Objectives::Integers(bounds, labels, function) => {
            let redraw = UniformMutation::per_gene(1.0 / bounds.len() as f64)?;
            let operators = [
                Operators::new("uniform", uniform, redraw),
                Operators::new("two-point", two_point, redraw),
            ];
            let arena = lineup.arena(Integer::new(bounds.clone())?, |genes| function(genes));
            let mut all = lineup.with(&arena, &operators);
            if !labels {
                // genoxide has no small step for integers, so quantities also run as rounded reals.
                let widened =
                    |b: &RangeInclusive<i64>| *b.start() as f64 - 0.499..=*b.end() as f64 + 0.499;
                let rounded =
                    |x: &Reals| function(&x.iter().map(|x| x.round() as i64).collect::<Vec<_>>());
                all.extend(lineup.reals(Real::new(bounds.iter().map(widened))?, rounded)?);
            }
            all
        }
        Objectives::Reals(bounds, function) => {
            lineup.reals(Real::new(bounds.clone())?, |x| function(x))?
        }
    })
}

struct Lineup<'a> {
    problem: &'a Problem,
    method: Method,
}

impl<'a> Lineup<'a> {
    fn arena<R: Representation>(
        &self,
        space: R,
        read: impl Fn(&R::Genome) -> Reading + Send + Sync + 'a,
    ) -> Arc<Arena<'a, R>> {
        Arc::new(Arena { space, count: self.problem.count, read: Box::new(read) })
    }

    /// The method's variants, each with the end of its name.
    fn schemes(&self, neighbor_mating: f64) -> Vec<(&'static str, Scheme)> {
        let count = self.problem.count;
        match self.method {
            Method::Nsga2 => vec![("", Scheme::Nsga2)],
            Method::SmsEmoa if count > 3 => Vec::new(),
            Method::SmsEmoa => {
                let mut all = vec![("", Scheme::SmsEmoa { offspring: POPULATION })];
                // One child at a time is slow, so it is tried only on the smaller budget.
                if matches!(self.problem.objectives, Objectives::Reals(..)) {
                    all.push((", steady", Scheme::SmsEmoa { offspring: 1 }));
                }
                all
            }
            Method::Moead => {
                // MOEA/D does not normalise, so it is also tried on objectives scaled for it.
                let moead = |decomposition, scaled| Scheme::Moead {
                    decomposition,
                    neighbor_mating,
                    scaled,
                };
                let mut all = vec![
                    ("", moead(Decomposition::Tchebycheff, false)),
                    (", scaled", moead(Decomposition::Tchebycheff, true)),
                ];
                if count > 2 {
                    all.push((", scaled PBI", moead(Decomposition::Pbi { theta: 5.0 }, true)));
                }
                all
            }
        }
    }

    /// Each variant of the method with each pair of operators.
    fn with<R: Representation + 'a>(
        &self,
        arena: &Arc<Arena<'a, R>>,
        operators: &[Operators<R>],
    ) -> Vec<Setting<'a>> {
        let mut all = Vec::new();
        for (ending, scheme) in self.schemes(0.9) {
            for pair in operators {
                let (name, arena, pair) =
                    (format!("{}{ending}", pair.name), arena.clone(), pair.clone());
                let run = move |run| arena.run(scheme, &pair, pair.clone(), run);
                all.push(Setting { name, run: Box::new(run) });
            }
        }
        all
    }

    fn reals(
        &self,
        space: Real,
        read: impl Fn(&Reals) -> Reading + Send + Sync + 'a,
    ) -> Result<Vec<Setting<'a>>> {
        let mutation = PolynomialMutation::per_gene(1.0 / space.genome_len() as f64, 20.0)?;
        let operators = [
            Operators::new("SBX 15", SimulatedBinaryCrossover::new(15.0)?, mutation),
            Operators::new("SBX 20", SimulatedBinaryCrossover::new(20.0)?, mutation),
        ];
        let arena = self.arena(space, read);
        let mut all = self.with(&arena, &operators);
        if self.method == Method::Moead {
            // Li and Zhang's setting, and genoxide's advice for DTLZ2 and for constraints.
            for (name, rate, mating) in
                [("DE", 1.0, 0.9), ("DE, CR 0.5", 0.5, 0.9), ("DE, mating 0.2", 1.0, 0.2)]
            {
                let mixer = DifferentialEvolutionCrossover::new(0.5, rate)?;
                for (ending, scheme) in self.schemes(mating) {
                    let (arena, pair) = (arena.clone(), operators[0].clone());
                    let run = move |run| arena.run(scheme, &pair, mixer, run);
                    all.push(Setting { name: format!("{name}{ending}"), run: Box::new(run) });
                }
            }
        }
        Ok(all)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::Mutex;

    use super::super::dominance::non_dominated;
    use super::*;

    #[test]
    fn every_setting_spends_its_budget_and_reports_all_that_it_found() -> Result<()> {
        let seen = Arc::new(Mutex::new(Vec::new()));
        let log = seen.clone();
        let function = move |genes: &[i64]| {
            assert!(genes.iter().all(|gene| (-9..=9).contains(gene)));
            let distance = |to: i64| genes.iter().map(|gene| (gene - to).pow(2) as f64).sum();
            let reading = Reading::of([distance(-5), distance(5)]).violating(genes[0] as f64);
            log.lock().unwrap().push(reading);
            reading
        };
        let objectives = Objectives::Integers(vec![-9..=9; 6], false, Box::new(function));
        let problem = Problem::new("two-wells", 2, objectives);
        for method in Method::ALL {
            let mut names = HashSet::new();
            for Setting { name, run } in settings(&problem, method)? {
                let front = run(Run { seed: 1, budget: 333, spans: [7.0; 5] })?;
                let seen = std::mem::take(&mut *seen.lock().unwrap());
                assert_eq!(seen.len(), 333, "{method}, {name}");
                let feasible = seen.iter().filter(|reading| reading.violation == 0.0);
                assert_eq!(
                    front,
                    non_dominated(feasible.map(|reading| reading.values).collect(), 2)
                );
                assert!(names.insert(name), "the cache tells settings apart by name");
            }
        }
        Ok(())
    }
}
