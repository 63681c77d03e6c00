//! The travelling tournament, on a user's space of double round robins.
//!
//! A point has an entry for each round and team: twice the opponent, plus 1 for a game at home.

use microbat::Rng;

use super::super::generate::{Draws, constrained, distances};
use super::super::user_space::Kind;
use super::super::{Problem, UserSpace};

const TEAMS: usize = 12;
const ROUNDS: usize = 2 * (TEAMS - 1);
const KINDS: [Kind; 4] = [
    ("swap homes", swap_homes),
    ("swap rounds", swap_rounds),
    ("swap teams", swap_teams),
    ("swap part of two rounds", swap_part_of_rounds),
];

/// The circle method, played twice, and then stirred.
fn sample(rng: &mut Rng) -> Vec<usize> {
    const RING: usize = TEAMS - 1;
    let mut games = vec![0; ROUNDS * TEAMS];
    for (round, games) in games.chunks_mut(TEAMS).enumerate() {
        for step in 0..TEAMS / 2 {
            let a = (round + step) % RING;
            let b = if step == 0 { RING } else { (round + RING - step) % RING };
            let home = usize::from(round < RING);
            (games[a], games[b]) = (2 * b + home, 2 * a + 1 - home);
        }
    }
    KINDS.iter().cycle().take(400).for_each(|(_, change)| change(&mut games, rng));
    games
}

fn swap_homes(games: &mut [usize], rng: &mut Rng) {
    let (a, b) = rng.pair(TEAMS);
    for round in games.chunks_mut(TEAMS).filter(|round| round[a] / 2 == b) {
        round[a] ^= 1;
        round[b] ^= 1;
    }
}

fn swap_rounds(games: &mut [usize], rng: &mut Rng) {
    let (a, b) = rng.pair(ROUNDS);
    (0..TEAMS).for_each(|team| games.swap(a * TEAMS + team, b * TEAMS + team));
}

fn swap_teams(games: &mut [usize], rng: &mut Rng) {
    let (a, b) = rng.pair(TEAMS);
    for round in games.chunks_mut(TEAMS) {
        for opponent in [round[a] / 2, round[b] / 2] {
            round[opponent] ^= 2 * (a ^ b);
        }
        round.swap(a, b);
    }
}

/// One team's games in two rounds trade places, and so do those of every team that this upsets.
fn swap_part_of_rounds(games: &mut [usize], rng: &mut Rng) {
    let ((a, b), first) = (rng.pair(ROUNDS), rng.below(TEAMS));
    let mut team = first;
    // The games of two rounds form rings of even length.
    for round in [a, b].into_iter().cycle() {
        let opponent = games[round * TEAMS + team] / 2;
        games.swap(a * TEAMS + team, b * TEAMS + team);
        team = opponent;
        if team == first {
            break;
        }
    }
}

/// The distance that all teams travel. None may play four games running at home or away, or the
/// same opponent twice running.
pub fn travelling() -> Problem {
    let table = distances(&Draws::new(131).places(TEAMS));
    Problem::user(format!("tournament-{TEAMS}"), UserSpace::new(&KINDS, sample), move |games| {
        let (mut travel, mut broken) = (0, 0);
        for team in 0..TEAMS {
            let (mut at, mut before, mut running) = (team, 2 * team, 0);
            for &game in games[team..].iter().step_by(TEAMS) {
                let venue = if game % 2 == 1 { team } else { game / 2 };
                travel += table[at * TEAMS + venue];
                running = 1 + running * i32::from(game % 2 == before % 2);
                broken += i32::from(running > 3) + i32::from(game / 2 == before / 2);
                (at, before) = (venue, game);
            }
            travel += table[at * TEAMS + team];
        }
        constrained(travel, broken)
    })
}

#[cfg(test)]
mod tests {
    use super::super::super::generate::tests::list_cost;
    use super::*;

    #[test]
    fn after_moves_of_every_kind_each_team_hosts_each_other_once() {
        let games = sample(&mut Rng::new(1));
        for team in 0..TEAMS {
            for round in games.chunks(TEAMS) {
                assert_eq!(round[round[team] / 2], 2 * team + 1 - round[team] % 2);
            }
            let mut own: Vec<usize> = games.chunks(TEAMS).map(|round| round[team]).collect();
            own.sort_unstable();
            assert!(own.into_iter().eq((0..2 * TEAMS).filter(|game| game / 2 != team)));
        }
    }

    #[test]
    fn a_season_played_backwards_costs_the_same() {
        let games = sample(&mut Rng::new(1));
        let backwards: Vec<usize> = games.rchunks(TEAMS).flatten().copied().collect();
        let cost = list_cost(&travelling(), &games);
        assert!(cost.violation() > 0.0);
        assert_eq!(list_cost(&travelling(), &backwards), cost);
    }
}
