//! The few cities that each city is likely to be next to in a short tour.

use super::distances::Distances;
use super::kd_tree::KdTree;

/// How many neighbours a city has, if there are that many other cities.
const COUNT: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Neighbour {
    pub city: usize,
    pub distance: i64,
}

/// A list of equal length for each of some cities, nearest first.
#[derive(Clone)]
pub(super) struct Neighbours {
    count: usize,
    lists: Vec<Neighbour>,
}

impl Neighbours {
    /// The neighbours of each of `cities`, which are in ascending order, among the rest of them.
    #[inline]
    pub fn among(cities: &[usize], distances: &Distances) -> Self {
        let count = COUNT.min(cities.len().saturating_sub(1));
        let mut lists = vec![Neighbour { city: 0, distance: 0 }; cities.len() * count];
        let mut record = |from: usize, chosen: &[usize]| {
            let list = &mut lists[cities.partition_point(|&city| city < from) * count..][..count];
            for (neighbour, &city) in list.iter_mut().zip(chosen) {
                *neighbour = Neighbour { city, distance: distances.between(from, city) };
            }
            list.sort_by_key(|neighbour| neighbour.distance);
        };
        match distances {
            _ if count == 0 => {}
            Distances::Places { places, .. } => {
                for query in KdTree::new(places, cities).cities() {
                    // The nearest alone would never lead out of a cluster.
                    let mut chosen: Vec<_> = query.surrounding().take(count - 1).collect();
                    for city in query.nearest(count) {
                        if !chosen.contains(&city) {
                            chosen.push(city);
                        }
                    }
                    record(query.city(), &chosen);
                }
            }
            Distances::Matrix { .. } => {
                for (index, &from) in cities.iter().enumerate() {
                    let mut others = [&cities[index + 1..], &cities[..index]].concat();
                    // Ties go to the cities that follow, so that not all choose the same few.
                    let rank = |&to: &usize| (distances.between(from, to), to.wrapping_sub(from));
                    others.select_nth_unstable_by_key(count - 1, rank);
                    others[..count].sort_by_key(rank);
                    record(from, &others);
                }
            }
        }
        Self { count, lists }
    }

    /// The neighbours of the city at `index` in the list that these were made from.
    #[inline]
    pub fn of(&self, index: usize) -> &[Neighbour] {
        &self.lists[index * self.count..][..self.count]
    }
}

#[cfg(test)]
mod tests {
    use super::super::distances::Metric;
    use super::*;
    use crate::problems::square::Square;

    fn cities(list: &[Neighbour]) -> Vec<usize> {
        list.iter().map(|neighbour| neighbour.city).collect()
    }

    #[test]
    fn a_list_leads_out_of_a_cluster() {
        let mut coordinates = vec![[0.0, 0.0]; 30];
        coordinates.push([500.0, 500.0]);
        let distances = Distances::from_coordinates(Metric::Rounded, &coordinates);
        let neighbours = Neighbours::among(&Vec::from_iter(0..31), &distances);
        for city in 0..30 {
            let list = cities(neighbours.of(city));
            assert!(!list.contains(&city));
            assert_eq!(list.last(), Some(&30));
        }
    }

    #[test]
    fn a_matrix_lists_the_cheapest_ways_out() {
        let weights = [[0, 9, 5, 7], [1, 0, 2, 3], [4, 4, 0, 4], [3, 2, 1, 0]].concat();
        let distances = Distances::from_matrix(Square::new(4, weights));
        let neighbours = Neighbours::among(&[0, 2, 3], &distances);
        assert_eq!([0, 1, 2].map(|index| cities(neighbours.of(index))), [[2, 3], [3, 0], [2, 0]]);
    }
}
