//! Builds a tour by taking the shortest edges that keep every piece of it a path.

use super::distances::Distances;
use super::neighbours::Neighbours;
use super::paths::Paths;
use crate::Rng;

/// Each edge is ranked as up to this share longer than it is, so that a population's starts differ.
const NOISE: f64 = 0.1;

/// Only the nearest neighbours count: the rest would lead out of a cluster before it is joined up.
const EDGES_PER_END: usize = 4;

/// Each round joins most of the paths left, so only a contrived matrix runs out of them.
const MAX_ROUNDS: usize = 32;

/// A tour that holds the edges of `paths`.
#[inline]
pub(super) fn tour(
    mut paths: Paths,
    distances: &Distances,
    neighbours: &Neighbours,
    rng: &mut Rng,
) -> Vec<usize> {
    let mut ends: Vec<_> = (0..distances.cities()).collect();
    join_shortest(&mut paths, &ends, neighbours, rng);
    for _ in 1..MAX_ROUNDS {
        ends.retain(|&city| paths.is_end(city));
        if ends.len() <= 2 {
            break;
        }
        join_shortest(&mut paths, &ends, &Neighbours::among(&ends, distances), rng);
    }
    paths.list().concat()
}

#[inline]
fn join_shortest(paths: &mut Paths, ends: &[usize], neighbours: &Neighbours, rng: &mut Rng) {
    let mut edges = Vec::new();
    for (index, &from) in ends.iter().enumerate() {
        for to in neighbours.of(index).iter().take(EDGES_PER_END) {
            let rank = to.distance as f64 * (1.0 + NOISE * rng.unit());
            edges.push((rank as f32, from as u32, to.city as u32));
        }
    }
    edges.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (_, from, to) in edges {
        paths.join(from as usize, to as usize);
    }
}

#[cfg(test)]
mod tests {
    use super::super::distances::Metric;
    use super::*;
    use crate::problems::square::Square;

    fn greedy(distances: &Distances) -> Vec<usize> {
        let neighbours = Neighbours::among(&Vec::from_iter(0..distances.cities()), distances);
        let paths = Paths::new(distances.cities(), distances.is_symmetric());
        tour(paths, distances, &neighbours, &mut Rng::new(1))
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
