//! A double round robin: each team hosts each other once, and plays in every round.
//!
//! No team may host while its venue is closed, or play too long at home or away. Breaks, early
//! return games and unmet wishes have costs. A point gives the round of each game.

use std::time::Instant;

use microbat::prelude::*;

use super::annealing::{Best, Cost, Tuning, cool};
use super::{Answer, INSTANCE_SEED, Instance, time_until};
use crate::Result;

/// The teams, and the annealer's tuning.
pub const INSTANCES: [(usize, Tuning); 2] = [
    (12, Tuning { start_temperature: 8.0, end_temperature: 3.0, penalty: 50 }),
    (20, Tuning { start_temperature: 5.5, end_temperature: 3.5, penalty: 70 }),
];

/// The most games in a row that a team may play at home, or away.
const LONGEST_STREAK: usize = 3;
/// The cost of a break, which is a second game in a row at home, or away.
const BREAK: i64 = 10;
/// The rounds by which a game and its return should differ.
const RETURN_GAP: i64 = 5;
/// The cost of each round by which a return game is early.
const EARLY_RETURN: i64 = 5;
/// The chance, in percent, that a venue is closed while the hidden schedule does not need it.
const CLOSED_PERCENT: usize = 20;
/// The chance, in percent, that somebody wishes a game not to be in a round.
const WISH_PERCENT: usize = 30;
/// The cost of the dearest wish.
const DEAREST_WISH: usize = 20;

pub struct League {
    teams: usize,
    rounds: usize,
    /// Each game's host and guest.
    games: Vec<[usize; 2]>,
    /// Whether each team's venue is closed in each round.
    closed: Vec<Vec<bool>>,
    /// The cost of the wishes against each game in each round.
    wishes: Vec<Vec<i64>>,
}

impl League {
    /// Venues close only where a hidden schedule allows it, so the instance is feasible.
    pub fn new(teams: usize) -> Self {
        let mut rng = Rng::new(INSTANCE_SEED);
        let rounds = 2 * (teams - 1);
        let pairs = (0..teams).flat_map(|host| (0..teams).map(move |guest| [host, guest]));
        let games = pairs.filter(|[host, guest]| host != guest).collect();
        let mut league = Self { teams, rounds, games, closed: Vec::new(), wishes: Vec::new() };
        for _ in 0..teams {
            league.closed.push((0..rounds).map(|_| rng.below(100) < CLOSED_PERCENT).collect());
        }
        for (game, round) in league.circle_schedule(&mut rng).into_iter().enumerate() {
            league.closed[league.games[game][0]][round] = false;
            let wish = |_| {
                if rng.below(100) < WISH_PERCENT { 1 + rng.below(DEAREST_WISH) as i64 } else { 0 }
            };
            league.wishes.push((0..rounds).map(wish).collect());
        }
        league
    }

    fn game(&self, host: usize, guest: usize) -> usize {
        host * (self.teams - 1) + guest - usize::from(guest > host)
    }

    /// The textbook schedule, with few breaks and mirrored halves, for the teams in a random order.
    fn circle_schedule(&self, rng: &mut Rng) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.teams).collect();
        rng.shuffle(&mut order);
        let half = self.teams - 1;
        let mut round_of = vec![0; self.games.len()];
        for round in 0..half {
            for reach in 0..self.teams / 2 {
                let a = order[(round + reach) % half];
                let b = order[if reach == 0 { half } else { (round + half - reach) % half }];
                let parity = if reach == 0 { round } else { reach };
                let (host, guest) = if parity % 2 == 0 { (a, b) } else { (b, a) };
                round_of[self.game(host, guest)] = round;
                round_of[self.game(guest, host)] = round + half;
            }
        }
        round_of
    }

    /// The rounds in which a game's venue is open.
    fn open(&self, game: usize) -> impl Iterator<Item = i64> {
        let closed = &self.closed[self.games[game][0]];
        (0..self.rounds as i64).filter(|&round| !closed[round as usize])
    }

    /// A break or a streak is too many home games, or away games, in a window of rounds. A game is
    /// in only one group of a call, so each shift of the windows takes a call of its own.
    fn model(&self) -> Model<'_, IntegerSpace> {
        let (games, rounds, most) = (self.games.len(), self.rounds, LONGEST_STREAK as i64);
        let all = IntegerSpace::new(vec![0..=rounds as i64 - 1; games]).categorical(0..games);
        let mut model = Model::new((0..games).fold(all, |space, g| space.allowed(g, self.open(g))));
        let early = |r: &[i64]| EARLY_RETURN * (RETURN_GAP - (r[0] - r[1]).abs()).max(0);
        for (game, &[host, guest]) in self.games.iter().enumerate() {
            model.soft("wishes").term([game], move |round| self.wishes[game][round[0] as usize]);
            if host < guest {
                model.soft("returns").term([game, self.game(guest, host)], early);
            }
        }
        let side = |team, at: usize| (0..games).filter(move |&game| self.games[game][at] == team);
        let window = |size, shift| move |_, r: i64| Some((((r + shift) / size) as usize, 1));
        let over = |limit: i64, weight: i64| move |_, played: i64| weight * (played - limit).max(0);
        for t in 0..self.teams {
            model.hard("one a round").distinct(side(t, 0).chain(side(t, 1)), |_, r| r as usize);
            for (at, shift) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                model.soft("breaks").groups(side(t, at), rounds, window(2, shift), over(1, BREAK));
            }
            for (at, shift) in (0..=most).flat_map(|shift| [(0, shift), (1, shift)]) {
                let window = window(most + 1, shift);
                model.hard("streaks").groups(side(t, at), rounds, window, over(most, 1));
            }
        }
        model
    }
}

impl Instance for League {
    fn search(&self, seed: u64, deadline: Instant) -> Result<Answer> {
        let model = self.model();
        let search = model.search(Hybrid::default()).seed(seed);
        let outcome = search.time_limit(time_until(deadline)).run()?;
        let point = outcome.best().iter().map(|&round| round as usize).collect();
        Ok(Answer::of_model(point, outcome.cost()))
    }

    fn anneal(&self, tuning: Tuning, seed: u64, deadline: Instant) -> Answer {
        let mut rng = Rng::new(seed);
        let mut annealer = Annealer::new(self, tuning.penalty, &mut rng);
        cool(tuning, deadline, &mut rng, |allowance, rng| annealer.try_move(allowance, rng));
        annealer.best.answer()
    }

    fn recount(&self, point: &[usize]) -> Option<i64> {
        let mut cost = 0;
        let mut at_home = vec![vec![None; self.rounds]; self.teams];
        for (game, &[host, guest]) in self.games.iter().enumerate() {
            let round = point[game];
            (at_home[host][round], at_home[guest][round]) = (Some(true), Some(false));
            if self.closed[host][round] {
                return None;
            }
            cost += self.wishes[game][round];
            if let Some(first) = self.games[..game].iter().position(|&pair| pair == [guest, host]) {
                cost += EARLY_RETURN * (RETURN_GAP - round.abs_diff(point[first]) as i64).max(0);
            }
        }
        for streak in at_home.iter().flat_map(|season| season.chunk_by(|a, b| a == b)) {
            // A team has as many games as rounds, so a clash leaves it a round with none.
            if streak[0].is_none() || streak.len() > LONGEST_STREAK {
                return None;
            }
            cost += BREAK * (streak.len() as i64 - 1);
        }
        Some(cost)
    }
}

/// Every move of the annealer keeps a round robin. Closed venues and long streaks are penalised.
/// It starts from the textbook schedule, whose few breaks a cool start partly keeps.
struct Annealer<'a> {
    league: &'a League,
    penalty: i64,
    round_of: Vec<usize>,
    /// Each team's game in each round.
    fixtures: Vec<Vec<usize>>,
    /// A bit for each round in which each team is at home.
    homes: Vec<u64>,
    /// The cost of each team's breaks and streaks.
    pattern_costs: Vec<Cost>,
    /// The move at hand, as games and their new rounds.
    changes: Vec<(usize, usize)>,
    cost: Cost,
    best: Best,
}

impl<'a> Annealer<'a> {
    fn new(league: &'a League, penalty: i64, rng: &mut Rng) -> Self {
        let round_of = league.circle_schedule(rng);
        let mut annealer = Self {
            league,
            penalty,
            round_of: round_of.clone(),
            fixtures: vec![vec![0; league.rounds]; league.teams],
            homes: vec![0; league.teams],
            pattern_costs: Vec::new(),
            changes: Vec::new(),
            cost: Cost::default(),
            best: Best::new(),
        };
        for (game, &round) in round_of.iter().enumerate() {
            let [host, guest] = league.games[game];
            (annealer.fixtures[host][round], annealer.fixtures[guest][round]) = (game, game);
            annealer.homes[host] |= 1 << round;
            annealer.cost += annealer.round_cost(game);
            if host < guest {
                annealer.cost += annealer.return_cost(game);
            }
        }
        for team in 0..league.teams {
            annealer.pattern_costs.push(annealer.pattern_cost(team));
            annealer.cost += annealer.pattern_costs[team];
        }
        annealer.best.offer(annealer.cost, || round_of);
        annealer
    }

    /// Draws one of the five usual moves on a round robin. Those that change most are seldom
    /// accepted and slow to price, so they are drawn least.
    fn try_move(&mut self, allowance: i64, rng: &mut Rng) {
        let League { teams, rounds, .. } = *self.league;
        let game = rng.below(self.round_of.len());
        let ([a, b], round) = (self.league.games[game], rng.below(rounds));
        self.changes.clear();
        match rng.below(32) {
            0 => (0..rounds).for_each(|round| self.swap_opponents(a, b, round)),
            1 => (0..teams).for_each(|team| self.swap_home_games(team, self.round_of[game], round)),
            2..10 => self.swap_venues(a, b),
            10..16 => self.swap_teams_in_part(a, b, round),
            _ => self.swap_rounds_in_part(game, round),
        }
        self.try_changes(allowance);
    }

    fn swap_venues(&mut self, a: usize, b: usize) {
        let (first, second) = (self.league.game(a, b), self.league.game(b, a));
        self.changes.extend([(first, self.round_of[second]), (second, self.round_of[first])]);
    }

    /// Moves whatever the team hosts in either round to the other.
    fn swap_home_games(&mut self, team: usize, first: usize, second: usize) {
        for (from, to) in [(first, second), (second, first)] {
            if from != to && self.homes[team] >> from & 1 == 1 {
                self.changes.push((self.fixtures[team][from], to));
            }
        }
    }

    /// Moves a game to a round, and then each game that is in the way to the other round.
    fn swap_rounds_in_part(&mut self, game: usize, round: usize) {
        let (mut from, mut to) = (self.round_of[game], round);
        let first = self.league.games[game][0];
        let mut team = first;
        while from != to {
            let game = self.fixtures[team][from];
            self.changes.push((game, to));
            let [host, guest] = self.league.games[game];
            (team, from, to) = (host + guest - team, to, from);
            if team == first {
                break;
            }
        }
    }

    /// Swaps two teams' opponents in a round, and then in each round where a game would be
    /// repeated.
    fn swap_teams_in_part(&mut self, a: usize, b: usize, first: usize) {
        let mut round = first;
        while self.fixtures[a][round] != self.fixtures[b][round] {
            self.swap_opponents(a, b, round);
            round = self.round_of[self.with_teams_swapped(self.fixtures[a][round], a, b)];
            if round == first {
                break;
            }
        }
    }

    fn swap_opponents(&mut self, a: usize, b: usize, round: usize) {
        let (of_a, of_b) = (self.fixtures[a][round], self.fixtures[b][round]);
        self.changes.push((self.with_teams_swapped(of_a, a, b), round));
        if of_a != of_b {
            self.changes.push((self.with_teams_swapped(of_b, a, b), round));
        }
    }

    fn with_teams_swapped(&self, game: usize, a: usize, b: usize) -> usize {
        let swapped = |team| if team == a || team == b { a + b - team } else { team };
        let [host, guest] = self.league.games[game].map(swapped);
        self.league.game(host, guest)
    }

    /// Makes the move at hand, and takes it back if it costs more than the allowance.
    fn try_changes(&mut self, allowance: i64) {
        let (mut rise, mut hosts) = (Cost::default(), 0_u64);
        for change in 0..self.changes.len() {
            let game = self.changes[change].0;
            let before = self.round_cost(game) + self.return_cost(game);
            self.toggle(change);
            rise += self.round_cost(game) + self.return_cost(game) - before;
            hosts |= 1 << self.league.games[game][0];
        }
        // A guest's pattern changes only if a game that it hosts moves too.
        while hosts != 0 {
            let host = hosts.trailing_zeros() as usize;
            rise += self.pattern_cost(host) - self.pattern_costs[host];
            hosts &= hosts - 1;
        }
        if rise.penalised(self.penalty) > allowance {
            return (0..self.changes.len()).for_each(|change| self.toggle(change));
        }
        for &(game, _) in &self.changes {
            let ([host, guest], round) = (self.league.games[game], self.round_of[game]);
            (self.fixtures[host][round], self.fixtures[guest][round]) = (game, game);
            self.pattern_costs[host] = self.pattern_cost(host);
        }
        self.cost += rise;
        self.best.offer(self.cost, || self.round_of.clone());
    }

    /// Makes one change, and leaves the old round in its place, so that a second call undoes it.
    fn toggle(&mut self, change: usize) {
        let (game, round) = &mut self.changes[change];
        self.homes[self.league.games[*game][0]] ^= (1 << *round) ^ (1 << self.round_of[*game]);
        std::mem::swap(round, &mut self.round_of[*game]);
    }

    fn round_cost(&self, game: usize) -> Cost {
        let (host, round) = (self.league.games[game][0], self.round_of[game]);
        let violation = i64::from(self.league.closed[host][round]);
        Cost { violation, value: self.league.wishes[game][round] }
    }

    fn return_cost(&self, game: usize) -> Cost {
        let [host, guest] = self.league.games[game];
        let gap = self.round_of[game].abs_diff(self.round_of[self.league.game(guest, host)]);
        Cost { violation: 0, value: EARLY_RETURN * (RETURN_GAP - gap as i64).max(0) }
    }

    fn pattern_cost(&self, team: usize) -> Cost {
        let has_next_round = (1 << (self.league.rounds - 1)) - 1;
        let breaks = !(self.homes[team] ^ (self.homes[team] >> 1)) & has_next_round;
        let too_long = (1..LONGEST_STREAK).fold(breaks, |all, later| all & (breaks >> later));
        let value = BREAK * i64::from(breaks.count_ones());
        Cost { violation: too_long.count_ones().into(), value }
    }
}
