use super::*;
use crate::operators::{FlipMutation, KPointCrossover, RankSelection, RouletteSelection};
use crate::problems::queens::attacks;
use crate::{
    BitstringSpace, Direction, Error, MAX_SIZE, PermutationSpace, Score, Search, StopReason,
};

type Attacks = fn(&[usize]) -> usize;

fn search(
    genetic: GeneticAlgorithm,
    n: usize,
) -> Search<Attacks, PermutationSpace, GeneticAlgorithm> {
    Search::new(attacks, PermutationSpace::new(n), genetic)
}

#[test]
fn the_default_solves_8_and_20_queens_in_nine_runs_of_ten() {
    for n in [8, 20] {
        let cost = |seed| search(GeneticAlgorithm::default(), n).seed(seed).run().unwrap().cost();
        assert!((0..20).filter(|&seed| cost(seed) == 0).count() >= 18, "{n} queens");
    }
}

#[test]
fn elites_live_on_and_the_size_stays_fixed() {
    let genetic = GeneticAlgorithm::default().population(7).elites(2);
    let mut run = search(genetic, 60).seed(0).max_iterations(30).start().unwrap();
    let mut elites = Vec::new();
    while run.step() {
        let members: Vec<_> =
            run.progress().population().into_iter().map(Solution::into_point).collect();
        assert_eq!(members.len(), 7);
        assert!(elites.iter().all(|elite| members.contains(elite)));
        elites = members[..2].to_vec();
    }
    assert_eq!(elites.len(), 2);
}

#[test]
fn unchanged_children_are_not_evaluated_again() {
    let barren = GeneticAlgorithm::default().population(9).crossover_rate(0.0).mutation_rate(0.0);
    let outcome = search(barren, 30).seed(0).run().unwrap();
    // One more evaluation checks the answer.
    assert_eq!((outcome.evaluations(), outcome.stop_reason()), (9 + 1, StopReason::Exhausted));
}

#[test]
fn a_default_population_shrinks_to_fit_and_a_given_one_is_refused() {
    let (genetic, huge) = (GeneticAlgorithm::default(), BitstringSpace::new(MAX_SIZE));
    assert!(genetic.validate(&huge).is_ok() && genetic.capacity(&huge) == 2);
    let error = genetic.population(3).validate(&huge).unwrap_err();
    assert_eq!(error.to_string(), "`population` is 3, but must be from 2 to 2");
}

#[test]
fn bad_settings_are_named() {
    fn fault(genetic: impl Optimizer<BitstringSpace>) -> &'static str {
        match genetic.validate(&BitstringSpace::new(9)) {
            Err(Error::Setting { name, .. }) => name,
            _ => "none",
        }
    }
    let usual = GeneticAlgorithm::default;
    assert_eq!(fault(usual().population(0)), "population");
    assert_eq!(fault(usual().population(5).elites(5)), "elites");
    assert_eq!(fault(usual().selection(TournamentSelection::new(0))), "tournament size");
    assert_eq!(fault(usual().crossover(KPointCrossover::new(0))), "cuts");
    for rate in [-0.1, 1.1, f64::NAN] {
        assert_eq!(fault(usual().crossover_rate(rate)), "crossover_rate");
        assert_eq!(fault(usual().mutation_rate(rate)), "mutation_rate");
        assert_eq!(fault(usual().mutation(FlipMutation::new(rate))), "rate");
        assert_eq!(fault(usual().selection(RankSelection::new(2.0 * rate))), "pressure");
        assert_eq!(fault(usual().selection(RouletteSelection::new(rate / 2.0))), "ratio");
    }
}

#[test]
fn new_migrants_displace_the_worst() {
    let solution = |cost: usize| Solution::new(vec![cost], Score::new(cost, Direction::Minimize));
    let mut members = [2, 4, 6].map(solution).to_vec();
    let genetic = GeneticAlgorithm::default().population(3);
    genetic.welcome(&PermutationSpace::new(1), &mut members, &[1, 2, 7, 8].map(solution));
    assert!(members.iter().map(|member| member.point()[0]).eq([1, 2, 4]));
}
