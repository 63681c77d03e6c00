//! Finds the places nearest to a place without measuring them all.

use super::distances::Place;

const LEAF_SIZE: usize = 8;

/// A search gives up after this many nodes. Ordinary ones need a few dozen, but from the centre of
/// a ring every node looks as near as any other.
const MAX_VISITS: usize = 512;

/// A k-d tree. Nodes are split by count, not by value, so it is balanced whatever the places are.
pub(super) struct KdTree {
    /// Each node owns a run of these, and its children own the halves of that run.
    cities: Vec<(Place, usize)>,
    /// The tight box of each node. The root is node 1, and the children of `i` are `2i`, `2i + 1`.
    boxes: Vec<Bounds>,
}

#[derive(Clone, Copy, Default)]
struct Bounds {
    low: Place,
    high: Place,
}

impl Bounds {
    fn of(cities: &[(Place, usize)]) -> Self {
        let empty = Self { low: [f64::INFINITY; 3], high: [f64::NEG_INFINITY; 3] };
        cities.iter().fold(empty, |Self { low, high }, (place, _)| Self {
            low: std::array::from_fn(|axis| low[axis].min(place[axis])),
            high: std::array::from_fn(|axis| high[axis].max(place[axis])),
        })
    }

    fn widest_axis(&self) -> usize {
        let width = |axis: usize| self.high[axis] - self.low[axis];
        (1..3).fold(0, |widest, axis| if width(axis) > width(widest) { axis } else { widest })
    }

    fn squared_gap(&self, to: &Place) -> f64 {
        let gap =
            |axis: usize| (self.low[axis] - to[axis]).max(to[axis] - self.high[axis]).max(0.0);
        (0..3).map(|axis| gap(axis) * gap(axis)).sum()
    }

    /// Whether the box reaches into an octant around `centre`, anywhere but at `centre` itself.
    fn meets(&self, octant: u8, centre: &Place) -> bool {
        let reaches = |axis: usize| match octant >> axis & 1 {
            1 => self.high[axis] > centre[axis],
            _ => self.low[axis] <= centre[axis],
        };
        (0..3).all(reaches) && (self.low != *centre || self.high != *centre)
    }
}

impl KdTree {
    /// A tree of some of the cities, which `places` locates.
    #[inline]
    pub fn new(places: &[Place], cities: &[usize]) -> Self {
        let mut cities: Vec<_> = cities.iter().map(|&city| (places[city], city)).collect();
        let leaves = cities.len().div_ceil(LEAF_SIZE).next_power_of_two();
        let mut boxes = vec![Bounds::default(); 2 * leaves];
        split(1, &mut cities, &mut boxes);
        Self { cities, boxes }
    }

    /// Every city of the tree. Queries made in this order find their nodes in the cache.
    pub fn cities(&self) -> impl Iterator<Item = Query<'_>> {
        (0..self.cities.len()).map(|index| Query { tree: self, index })
    }
}

#[inline]
fn split(node: usize, cities: &mut [(Place, usize)], boxes: &mut [Bounds]) {
    boxes[node] = Bounds::of(cities);
    let axis = boxes[node].widest_axis();
    let order = |a: &(Place, usize), b: &(Place, usize)| {
        a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1))
    };
    if cities.len() <= LEAF_SIZE {
        // Selection leaves an order that may change with the Rust release, and ties follow it.
        return cities.sort_unstable_by(order);
    }
    let half = cities.len() / 2;
    cities.select_nth_unstable_by(half, order);
    let (left, right) = cities.split_at_mut(half);
    split(2 * node, left, boxes);
    split(2 * node + 1, right, boxes);
}

/// One city of a tree, to search around.
pub(super) struct Query<'a> {
    tree: &'a KdTree,
    index: usize,
}

impl Query<'_> {
    pub fn city(&self) -> usize {
        self.tree.cities[self.index].1
    }

    /// Up to `count` other cities, nearest first.
    pub fn nearest(&self, count: usize) -> impl Iterator<Item = usize> {
        self.search(count, None)
    }

    /// The nearest city in each octant (in the plane, each quadrant) that has one somewhere else.
    pub fn surrounding(&self) -> impl Iterator<Item = usize> {
        let centre = &self.tree.cities[self.index].0;
        let occupied = (0..8).filter(|&octant| self.tree.boxes[1].meets(octant, centre));
        occupied.flat_map(|octant| self.search(1, Some(octant)))
    }

    fn search(&self, count: usize, octant: Option<u8>) -> impl Iterator<Item = usize> {
        let found = Vec::with_capacity(count + 1);
        let mut search = Search { query: self, count, octant, found, visits: 0 };
        search.visit(1, 0, self.tree.cities.len());
        search.found.into_iter().map(|(_, city)| city)
    }
}

struct Search<'a> {
    query: &'a Query<'a>,
    count: usize,
    octant: Option<u8>,
    /// Squared distances and cities, nearest first.
    found: Vec<(f64, usize)>,
    visits: usize,
}

impl Search<'_> {
    fn visit(&mut self, node: usize, start: usize, end: usize) {
        let Query { tree, index } = *self.query;
        if self.visits >= MAX_VISITS || self.promise(&tree.boxes[node]).is_none() {
            return;
        }
        self.visits += 1;
        if end - start <= LEAF_SIZE {
            return (start..end)
                .filter(|&at| at != index)
                .for_each(|at| self.offer(tree.cities[at]));
        }
        let middle = start + (end - start) / 2;
        let gap = |child: usize| tree.boxes[child].squared_gap(&tree.cities[index].0);
        // Its own side goes first, so that cities in one spot do not all choose the same few.
        let own_node = (start..end).contains(&index);
        let left_first = if own_node { index < middle } else { gap(2 * node) <= gap(2 * node + 1) };
        let (left, right) = ((2 * node, start, middle), (2 * node + 1, middle, end));
        for (child, start, end) in if left_first { [left, right] } else { [right, left] } {
            self.visit(child, start, end);
        }
    }

    fn offer(&mut self, (place, city): (Place, usize)) {
        if let Some(gap) = self.promise(&Bounds { low: place, high: place }) {
            self.found.insert(self.found.partition_point(|&(other, _)| other <= gap), (gap, city));
            self.found.truncate(self.count);
        }
    }

    /// The squared distance to a box, if it could hold something better than what has been found.
    fn promise(&self, bounds: &Bounds) -> Option<f64> {
        let centre = &self.query.tree.cities[self.query.index].0;
        let gap = bounds.squared_gap(centre);
        let nearer = self.found.get(self.count - 1).is_none_or(|&(worst, _)| gap < worst);
        (nearer && self.octant.is_none_or(|octant| bounds.meets(octant, centre))).then_some(gap)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Scattered over a small grid, so with many ties and repeats.
    fn places() -> Vec<Place> {
        (0..400u64).map(|i| [(i * i * 7 % 41) as f64, (i * i * i % 23) as f64, 0.0]).collect()
    }

    fn squared(a: Place, b: Place) -> u64 {
        ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)) as u64
    }

    #[test]
    fn searches_agree_with_measuring_every_city() {
        let (places, all) = (places(), Vec::from_iter(0..400));
        for query in KdTree::new(&places, &all).cities() {
            let here = places[query.city()];
            let gap = |city: usize| squared(here, places[city]);
            let others = || (0..400).filter(|&city| city != query.city());

            let mut gaps: Vec<_> = others().map(gap).collect();
            gaps.sort_unstable();
            assert_eq!(Vec::from_iter(query.nearest(7).map(gap)), gaps[..7]);

            let quadrant = |city: usize| (places[city][1] > here[1], places[city][0] > here[0]);
            let nearest_in =
                |q| others().filter(|&c| quadrant(c) == q && gap(c) > 0).map(gap).min();
            let quadrants = [(false, false), (false, true), (true, false), (true, true)];
            let expected: Vec<_> = quadrants.into_iter().filter_map(nearest_in).collect();
            assert_eq!(Vec::from_iter(query.surrounding().map(gap)), expected);
        }
    }

    #[test]
    fn cities_in_one_spot_share_out_their_neighbours() {
        let tree = KdTree::new(&[[1.0, 1.0, 0.0]; 1000], &Vec::from_iter(0..1000));
        let mut chosen = [0; 1000];
        tree.cities().for_each(|query| query.nearest(5).for_each(|city| chosen[city] += 1));
        assert!(chosen.iter().all(|&times| times < 2 * LEAF_SIZE));
    }
}
