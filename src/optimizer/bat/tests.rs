use super::*;
use crate::problems::queens::attacks;
use crate::{BitstringSpace, Direction, Error, PermutationSpace, RealSpace, Score, Search};

fn place(name: usize, cost: u32) -> Solution<[usize], u32> {
    Solution::new(vec![name], Score::new(cost, Direction::Minimize))
}

#[test]
fn a_bat_moves_if_the_draw_is_below_its_loudness_and_the_find_is_no_worse() {
    let bats = BatAlgorithm::default().loudness(0.8).loudness_decay(0.5);
    let bats = bats.pulse_rate(0.4).pulse_growth(std::f64::consts::LN_2);
    let mut bat = bats.new_bat(place(0, 10));
    // The find's cost and the draw; then the bat's place, loudness and pulse rate.
    let script = [
        (11, 0.0, 0, 0.8, 0.2),
        (9, 0.8, 0, 0.8, 0.2),
        (9, 0.79, 3, 0.4, 0.35),
        (9, 0.39, 4, 0.4, 0.35),
        (8, 0.41, 4, 0.4, 0.35),
        (8, 0.0, 6, 0.2, 0.39375),
        (7, 0.0, 7, 0.2, 0.396875),
    ];
    for (round, (cost, draw, name, loudness, pulse_rate)) in (1..).zip(script) {
        let moved = bats.land(&mut bat, place(round, cost), draw, round as u64);
        assert_eq!((moved, bat.place.point()[0], bat.loudness), (name == round, name, loudness));
        assert!((bat.pulse_rate - pulse_rate).abs() < 1e-12, "round {round}");
    }
}

#[test]
fn the_default_solves_8_and_20_queens_in_nine_runs_of_ten() {
    for n in [8, 20] {
        let search = || Search::new(attacks, PermutationSpace::new(n), BatAlgorithm::default());
        let solved = (0..20).filter(|&seed| search().seed(seed).run().unwrap().cost() == 0);
        assert!(solved.count() >= 18, "{n} queens");
    }
}

#[test]
fn the_default_gets_to_the_bottom_of_a_shifted_sphere() {
    let sphere =
        |x: &[f64]| (1..).zip(x).map(|(i, x)| (x - 0.37 * f64::from(i)).powi(2)).sum::<f64>();
    for seed in 0..3 {
        let space = RealSpace::new(vec![-5.12..=5.12; 10]);
        let search = Search::new(sphere, space, BatAlgorithm::default()).seed(seed);
        let cost = search.target(1e-8).max_evaluations(100_000).run().unwrap().cost();
        assert!(cost <= 1e-8, "{cost}");
    }
}

#[test]
fn silent_bats_stay_put_in_every_flock_but_their_finds_count() {
    let bats = BatAlgorithm::default().population(FLOCK + 3).loudness(0.0).pulse_rate(0.0);
    let search = Search::new(attacks, PermutationSpace::new(40), bats);
    let mut run = search.seed(0).max_iterations(6).start().unwrap();
    run.step();
    let before = run.progress().population();
    while run.step() {}
    let after = run.progress().population();
    // One more evaluation checks the answer.
    assert_eq!(run.progress().evaluations(), 6 * (FLOCK as u64 + 3) + 1);
    let changed = before.iter().zip(&after).filter(|(a, b)| a.point() != b.point());
    assert!(changed.map(|(_, b)| b.cost()).eq([run.progress().cost()]));
}

#[test]
fn better_migrants_displace_the_worst_bats_and_lead_the_colony() {
    let (bats, space) = (BatAlgorithm::default().population(2), PermutationSpace::new(1));
    let mut colony = bats.start(&space, vec![place(0, 2), place(1, 4), place(2, 6)]);
    bats.welcome(&space, &mut colony, &[place(3, 1), place(4, 9)]);
    assert!(colony.bats.iter().map(|bat| bat.place.point()[0]).eq([3, 0]));
    assert_eq!(colony.best.unwrap().point(), [3]);
}

#[test]
fn bad_settings_are_named() {
    let fault = |bats: BatAlgorithm| match bats.validate(&BitstringSpace::new(9)) {
        Err(Error::Setting { name, .. }) => name,
        _ => "none",
    };
    let usual = BatAlgorithm::default;
    assert_eq!(fault(usual().population(0)), "population");
    assert_eq!(fault(usual().frequency(2.0..=1.0)), "frequency");
    for bad in [-0.1, 101.0, f64::NAN] {
        assert_eq!(fault(usual().frequency(bad..=bad)), "frequency");
        assert_eq!(fault(usual().loudness(bad)), "loudness");
        assert_eq!(fault(usual().loudness_decay(bad)), "loudness_decay");
        assert_eq!(fault(usual().pulse_rate(bad)), "pulse_rate");
        assert_eq!(fault(usual().pulse_growth(bad)), "pulse_growth");
    }
}
