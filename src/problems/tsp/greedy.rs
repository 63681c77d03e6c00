//! Builds a tour by taking the shortest edges that keep every piece of it a path.

use super::distances::Distances;
use super::neighbours::Neighbours;
use crate::Rng;
use crate::sorting::sort_by;

/// Each edge is ranked as up to this share longer than it is, so that a population's starts differ.
const NOISE: f64 = 0.1;

/// Only the nearest neighbours count: the rest would lead out of a cluster before it is joined up.
const EDGES_PER_END: usize = 4;

/// Each round joins most of the paths left, so only a contrived matrix runs out of them.
const MAX_ROUNDS: usize = 32;

#[inline]
pub(super) fn tour(distances: &Distances, neighbours: &Neighbours, rng: &mut Rng) -> Vec<usize> {
    let mut paths = Paths::new(distances.cities(), distances.is_symmetric());
    let mut ends: Vec<_> = (0..distances.cities()).collect();
    paths.join_shortest(&ends, neighbours, rng);
    for _ in 1..MAX_ROUNDS {
        ends.retain(|&city| paths.links[city].contains(&None));
        if ends.len() <= 2 {
            break;
        }
        paths.join_shortest(&ends, &Neighbours::among(&ends, distances), rng);
    }
    paths.end_to_end()
}

/// Paths that together hold every city once.
struct Paths {
    /// The cities on either side of each. If direction matters: the one before, the one after.
    links: Vec<[Option<usize>; 2]>,
    /// For the city at one end of a path, the city at the other.
    far_end: Vec<usize>,
    symmetric: bool,
}

impl Paths {
    fn new(cities: usize, symmetric: bool) -> Self {
        Self { links: vec![[None; 2]; cities], far_end: (0..cities).collect(), symmetric }
    }

    #[inline]
    fn join_shortest(&mut self, ends: &[usize], neighbours: &Neighbours, rng: &mut Rng) {
        let mut edges = Vec::new();
        for (index, &from) in ends.iter().enumerate() {
            for to in neighbours.of(index).iter().take(EDGES_PER_END) {
                let rank = to.distance as f64 * (1.0 + NOISE * rng.unit());
                edges.push((rank as f32, from as u32, to.city as u32));
            }
        }
        sort_by(&mut edges, |a, b| a.0.total_cmp(&b.0));
        for (_, from, to) in edges {
            self.join(from as usize, to as usize);
        }
    }

    /// Adds the edge, unless it would make a fork or a cycle.
    #[inline]
    fn join(&mut self, from: usize, to: usize) {
        let (Some(after), Some(before)) = (self.free_side(from, 1), self.free_side(to, 0)) else {
            return;
        };
        let (first, last) = (self.far_end[from], self.far_end[to]);
        if first != to {
            (self.links[from][after], self.links[to][before]) = (Some(to), Some(from));
            (self.far_end[first], self.far_end[last]) = (last, first);
        }
    }

    #[inline]
    fn free_side(&self, city: usize, wanted: usize) -> Option<usize> {
        let sides = [wanted, 1 - wanted].into_iter().take(if self.symmetric { 2 } else { 1 });
        sides.into_iter().find(|&side| self.links[city][side].is_none())
    }

    #[inline]
    fn end_to_end(&self) -> Vec<usize> {
        let mut tour = Vec::with_capacity(self.links.len());
        let mut visited = vec![false; self.links.len()];
        for start in (0..self.links.len()).filter(|&city| self.free_side(city, 0).is_some()) {
            let mut next = Some(start).filter(|&city| !visited[city]);
            while let Some(city) = next {
                visited[city] = true;
                tour.push(city);
                next = self.links[city].into_iter().flatten().find(|&side| !visited[side]);
            }
        }
        tour
    }
}

#[cfg(test)]
mod tests {
    use super::super::distances::Metric;
    use super::*;
    use crate::problems::square::Square;

    fn greedy(distances: &Distances) -> Vec<usize> {
        let neighbours = Neighbours::among(&Vec::from_iter(0..distances.cities()), distances);
        tour(distances, &neighbours, &mut Rng::new(1))
    }

    fn matrix(cities: usize, weight: impl Fn(usize, usize) -> usize) -> Distances {
        let weights = (0..cities * cities).map(|at| weight(at / cities, at % cities) as i64);
        Distances::from_matrix(Square::new(cities, weights.collect()))
    }

    #[test]
    fn distant_clusters_are_each_visited_once() {
        let place = |city: usize| [(city % 5 * 10_000 + city / 5) as f64, 0.0];
        let coordinates: Vec<_> = (0..200).map(place).collect();
        let tour = greedy(&Distances::from_coordinates(Metric::Rounded, &coordinates));
        assert_eq!(tour.len(), 200);
        assert_eq!(tour.chunk_by(|a, b| a % 5 == b % 5).count(), 5);
    }

    #[test]
    fn one_way_streets_are_followed() {
        let tour = greedy(&matrix(20, |from, to| if to == (from + 7) % 20 { 1 } else { 50 }));
        assert_eq!(tour.len(), 20);
        assert!(tour.windows(2).all(|pair| pair[1] == (pair[0] + 7) % 20));
    }

    #[test]
    fn every_city_is_visited_when_the_rounds_run_out() {
        // All cities prefer the same few, so a round joins only those.
        let mut tour = greedy(&matrix(300, |from, to| from + to));
        tour.sort_unstable();
        assert_eq!(tour, Vec::from_iter(0..300));
    }
}
