//! Pieces of a tour: those that a file fixes, or that the greedy start has joined so far.

/// Paths that together hold every city once.
#[derive(Clone)]
pub(super) struct Paths {
    /// The cities on either side of each. If direction matters: the one before, the one after.
    links: Vec<[Option<usize>; 2]>,
    /// For the city at one end of a path, the city at the other.
    far_end: Vec<usize>,
    edges: usize,
    symmetric: bool,
}

impl Paths {
    /// Each city on its own.
    pub fn new(cities: usize, symmetric: bool) -> Self {
        let far_end = (0..cities).collect();
        Self { links: vec![[None; 2]; cities], far_end, edges: 0, symmetric }
    }

    /// Adds the edge and returns true, unless it would make a fork or a cycle.
    #[inline]
    pub fn join(&mut self, from: usize, to: usize) -> bool {
        let (Some(after), Some(before)) = (self.free_side(from, 1), self.free_side(to, 0)) else {
            return false;
        };
        let (first, last) = (self.far_end[from], self.far_end[to]);
        if first == to {
            return false;
        }
        (self.links[from][after], self.links[to][before]) = (Some(to), Some(from));
        (self.far_end[first], self.far_end[last]) = (last, first);
        self.edges += 1;
        true
    }

    #[inline]
    fn free_side(&self, city: usize, wanted: usize) -> Option<usize> {
        let sides = [wanted, 1 - wanted].into_iter().take(if self.symmetric { 2 } else { 1 });
        sides.into_iter().find(|&side| self.links[city][side].is_none())
    }

    #[inline]
    pub fn is_end(&self, city: usize) -> bool {
        self.links[city].contains(&None)
    }

    #[inline]
    pub fn has(&self, from: usize, to: usize) -> bool {
        let [before, after] = self.links[from];
        after == Some(to) || self.symmetric && before == Some(to)
    }

    /// Whether the edge closes a path that holds every city.
    pub fn is_closed_by(&self, from: usize, to: usize) -> bool {
        self.edges + 1 == self.links.len()
            && self.free_side(from, 1).is_some()
            && self.far_end[from] == to
    }

    /// Whether a closed tour takes every edge of the paths.
    pub fn are_in(&self, tour: &[usize]) -> bool {
        let next = tour.iter().cycle().skip(1);
        tour.iter().zip(next).filter(|&(&from, &to)| self.has(from, to)).count() >= self.edges
    }

    /// The cities of each path, in order.
    #[inline]
    pub fn list(&self) -> Vec<Vec<usize>> {
        let mut paths = Vec::new();
        let mut visited = vec![false; self.links.len()];
        for start in 0..self.links.len() {
            if visited[start] || self.free_side(start, 0).is_none() {
                continue;
            }
            let (mut path, mut next) = (Vec::new(), Some(start));
            while let Some(city) = next {
                visited[city] = true;
                path.push(city);
                next = self.links[city].into_iter().flatten().find(|&side| !visited[side]);
            }
            paths.push(path);
        }
        paths
    }
}
