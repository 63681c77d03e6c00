//! The problems that most tests share, since each type of objective compiles the driver again.

use std::sync::Mutex;

use microbat::prelude::*;

pub type Pair = Constrained<Pareto<[i64; 2]>, i64>;

/// The non-dominated `points` when minimising, each once and in order.
pub fn brute_front<const M: usize>(points: impl IntoIterator<Item = [i64; M]>) -> Vec<[i64; M]> {
    let (mut points, mut front) = (Vec::from_iter(points), Vec::<[i64; M]>::new());
    points.sort_unstable();
    for point in points {
        if !front.iter().any(|kept| (0..M).all(|i| kept[i] <= point[i])) {
            front.push(point);
        }
    }
    front
}

pub fn feasible_values(costs: impl IntoIterator<Item = Pair>) -> Vec<[i64; 2]> {
    costs.into_iter().filter(Cost::is_feasible).map(|cost| cost.value().0).collect()
}

pub fn values<P: ?Sized + microbat::Point>(front: &[Solution<P, Pair>]) -> Vec<[i64; 2]> {
    front.iter().flat_map(Solution::cost).map(|cost| cost.value().0).collect()
}

/// A knapsack with two profits, which are negated. It notes each cost that it or its tracker gives.
#[derive(Debug)]
pub struct Knapsack {
    items: Vec<[i64; 3]>,
    pub room: i64,
    pub is_tracked: bool,
    pub seen: Mutex<Vec<Pair>>,
}

impl Knapsack {
    pub fn new(size: usize) -> Self {
        let rng = &mut Rng::new(size as u64);
        let items = (0..size).map(|_| [(); 3].map(|()| 1 + rng.below(100) as i64)).collect();
        Self { items, room: 25 * size as i64, is_tracked: false, seen: Mutex::default() }
    }

    pub fn tracked(self, is_tracked: bool) -> Self {
        Self { is_tracked, ..self }
    }

    pub fn cost(&self, bits: &[bool]) -> Pair {
        let total = |i: usize| {
            self.items.iter().zip(bits).map(|(item, &bit)| item[i] * i64::from(bit)).sum::<i64>()
        };
        Constrained::new(Pareto([-total(0), -total(1)]), total(2) - self.room)
    }

    pub fn exact_front(&self) -> Vec<[i64; 2]> {
        let size = self.items.len();
        let bits = |set: usize| Vec::from_iter((0..size).map(|item| set >> item & 1 == 1));
        brute_front(feasible_values((0..1 << size).map(|set| self.cost(&bits(set)))))
    }

    /// The front of the costs that it has given since this was last called.
    pub fn front_seen(&self) -> Vec<[i64; 2]> {
        brute_front(feasible_values(std::mem::take(&mut *self.seen.lock().unwrap())))
    }

    /// The values of a `front`, each of which must be that of its point.
    pub fn checked(&self, front: &[Solution<[bool], Pair>]) -> Vec<[i64; 2]> {
        assert!(
            front
                .iter()
                .all(|it| it.cost() == Some(Constrained::feasible(self.cost(it.point()).value())))
        );
        assert!(front.iter().all(|it| self.cost(it.point()).is_feasible()));
        values(front)
    }
}

impl Objective<BitstringSpace> for Knapsack {
    type Output = Pair;

    fn evaluate(&self, bits: &[bool]) -> Pair {
        self.seen.lock().unwrap().push(self.cost(bits));
        self.cost(bits)
    }

    fn tracker(&self) -> Option<impl Tracker<BitstringSpace, Pair>> {
        self.is_tracked.then_some(self)
    }
}

impl Tracker<BitstringSpace, Pair> for &Knapsack {
    fn peek(&mut self, bits: &[bool], _: &Pair, step: &Flips) -> Option<Pair> {
        let mut bits = bits.to_vec();
        step.bits().iter().for_each(|&bit| bits[bit] ^= true);
        Some(self.evaluate(&bits))
    }
}

impl Problem for Knapsack {
    type Space = BitstringSpace;

    fn space(&self) -> BitstringSpace {
        BitstringSpace::new(self.items.len())
    }
}

pub type Function<const M: usize> = Box<dyn Fn(&[f64]) -> Pareto<[f64; M]> + Sync>;

/// A seeded search of so many reals from 0 to 1.
pub fn reals<const M: usize>(
    size: usize,
    function: impl Fn(&[f64]) -> [f64; M] + Sync + 'static,
) -> Search<Function<M>, RealSpace, Hybrid> {
    let function: Function<M> = Box::new(move |x| Pareto(function(x)));
    Search::new(function, RealSpace::new(vec![0.0..=1.0; size]), Hybrid::default()).seed(1)
}

/// The front is the part of the unit sphere in which all objectives are positive.
pub fn sphere<const M: usize>(x: &[f64]) -> [f64; M] {
    let mut radius = 1.0 + x[M - 1..].iter().map(|x| (x - 0.3) * (x - 0.3)).sum::<f64>();
    std::array::from_fn(|i| {
        let (sine, cosine) =
            if i + 1 < M { (x[i] * std::f64::consts::FRAC_PI_2).sin_cos() } else { (1.0, 0.0) };
        let value = radius * sine;
        radius *= cosine;
        value
    })
}
