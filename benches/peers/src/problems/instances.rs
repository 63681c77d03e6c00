//! Public instances, read from the folder that `MICROBAT_DATA` names.
//!
//! These readers know only the layouts of the few files that the benchmark uses.

use std::path::Path;
use std::{env, fs, io};

use super::Problem;
use super::generate::{chosen_sum, distances};

const MAX_MACHINES: usize = 20;

/// The numbers of a file, in order, with its words left out.
pub struct Numbers {
    file: String,
    rest: std::vec::IntoIter<f64>,
}

impl Numbers {
    /// Reads what follows the first `marker` in `file`.
    pub fn after(marker: &str, file: String) -> io::Result<Self> {
        let folder = env::var_os("MICROBAT_DATA").ok_or_else(|| {
            io::Error::other("set MICROBAT_DATA to the folder of public instances")
        })?;
        let path = Path::new(&folder).join(&file);
        let text = fs::read_to_string(&path)
            .map_err(|error| io::Error::other(format!("{}: {error}", path.display())))?;
        let (_, body) = text
            .split_once(marker)
            .ok_or_else(|| io::Error::other(format!("{file} has no `{marker}`")))?;
        let numbers: Vec<f64> = body.split_whitespace().flat_map(str::parse).collect();
        Ok(Self { file, rest: numbers.into_iter() })
    }

    pub fn require(&self, holds: bool, fault: &str) -> io::Result<()> {
        if holds { Ok(()) } else { Err(io::Error::other(format!("{} {fault}", self.file))) }
    }

    pub fn table(&mut self, rows: usize, columns: usize) -> io::Result<Vec<i32>> {
        let count = rows.saturating_mul(columns);
        self.require(count <= self.rest.len(), "ends early")?;
        Ok(self.rest.by_ref().take(count).map(|number| number as i32).collect())
    }

    pub fn count(&mut self) -> io::Result<usize> {
        let count = self.table(1, 1)?[0];
        self.require(count > 0, "has a size below 1")?;
        Ok(count as usize)
    }

    /// The index of the item that the file numbers from 1.
    fn index(&self, number: i32, size: usize) -> io::Result<usize> {
        let number = number.unsigned_abs() as usize;
        self.require((1..=size).contains(&number), "names an item that it does not have")?;
        Ok(number - 1)
    }
}

/// The distances, row by row, of a TSPLIB instance with whole coordinates in the plane.
pub fn euclidean_distances(name: &str, cities: usize) -> io::Result<Vec<i32>> {
    let rows =
        Numbers::after("NODE_COORD_SECTION", format!("tsplib/{name}.tsp"))?.table(cities, 3)?;
    let places: Vec<_> = rows.chunks(3).map(|row| [row[1].into(), row[2].into()]).collect();
    Ok(distances(&places))
}

/// A TSPLIB instance with whole coordinates in the plane.
pub fn euclidean_tour(name: &str, cities: usize) -> io::Result<Problem> {
    Ok(tour(name, cities, euclidean_distances(name, cities)?))
}

/// A TSPLIB instance with a full matrix.
pub fn asymmetric_tour(name: &str, cities: usize) -> io::Result<Problem> {
    let mut numbers = Numbers::after("EDGE_WEIGHT_SECTION", format!("tsplib/{name}.atsp"))?;
    Ok(tour(name, cities, numbers.table(cities, cities)?))
}

fn tour(name: &str, cities: usize, distances: Vec<i32>) -> Problem {
    Problem::permutation(name, cities, move |tour| tour_length(&distances, tour))
}

/// The length of a closed tour of all the cities.
pub fn tour_length(distances: &[i32], tour: &[usize]) -> f64 {
    let cities = tour.len();
    let legs = tour.windows(2).map(|leg| distances[leg[0] * cities + leg[1]]);
    f64::from(legs.sum::<i32>() + distances[tour[cities - 1] * cities + tour[0]])
}

/// A QAPLIB instance whose first matrix is symmetric.
pub fn quadratic_assignment(name: &str) -> io::Result<Problem> {
    let mut numbers = Numbers::after("", format!("qaplib/{name}.dat"))?;
    let size = numbers.count()?;
    let (a, b) = (numbers.table(size, size)?, numbers.table(size, size)?);
    let mirrored = |i: usize, j: usize| a[i * size + j] == a[j * size + i];
    let symmetric = (0..size).all(|i| a[i * size + i] == 0 && (0..i).all(|j| mirrored(i, j)));
    numbers.require(symmetric, "needs a symmetric first matrix with an empty diagonal")?;
    // Symmetry lets one triangle stand for both, which halves the benchmark's time.
    let triangle: Vec<Vec<i64>> =
        (0..size).map(|i| a[i * size..][..i].iter().copied().map(i64::from).collect()).collect();
    let both_ways: Vec<i64> = (0..size * size)
        .map(|cell| i64::from(b[cell]) + i64::from(b[cell % size * size + cell / size]))
        .collect();
    Ok(Problem::permutation(name, size, move |places| {
        let row_cost = |(weights, &place): (&Vec<i64>, &usize)| -> i64 {
            let row = &both_ways[place * size..][..size];
            weights.iter().zip(places).map(|(weight, &other)| weight * row[other]).sum()
        };
        triangle.iter().zip(places).map(row_cost).sum::<i64>() as f64
    }))
}

/// The makespan of one of Taillard's permutation flow shops.
pub fn flow_shop(name: &str) -> io::Result<Problem> {
    let mut numbers = Numbers::after("", format!("flowshop/{name}.txt"))?;
    let (jobs, machines) = (numbers.count()?, numbers.count()?);
    numbers.require(machines <= MAX_MACHINES, "has too many machines")?;
    let _seed_and_bounds = numbers.table(1, 3)?;
    let by_machine = numbers.table(machines, jobs)?;
    // Machines past the last take no time, so they leave the makespan as it is.
    let time = |job, machine| by_machine.get(machine * jobs + job).copied().unwrap_or(0);
    let times: Vec<[i32; MAX_MACHINES]> =
        (0..jobs).map(|job| std::array::from_fn(|machine| time(job, machine))).collect();
    Ok(Problem::permutation(name, jobs, move |order| {
        let mut free_at = [0; MAX_MACHINES];
        for &job in order {
            let mut done = 0;
            for (free, time) in free_at.iter_mut().zip(&times[job]) {
                done = done.max(*free) + time;
                *free = done;
            }
        }
        f64::from(free_at[MAX_MACHINES - 1])
    }))
}

/// One of Pisinger's knapsacks: the profit within capacity, else capacity minus weight.
pub fn knapsack(name: &str) -> io::Result<Problem> {
    let mut numbers = Numbers::after("", format!("knapsack/{name}.txt"))?;
    let (items, capacity) = (numbers.count()?, numbers.count()? as i32);
    let (profits, weights): (Vec<i32>, Vec<i32>) =
        numbers.table(items, 2)?.chunks(2).map(|item| (item[0], item[1])).unzip();
    let value = move |packed: &[bool]| {
        let room = capacity - chosen_sum(&weights, packed);
        f64::from(if room < 0 { room } else { chosen_sum(&profits, packed) })
    };
    Ok(Problem::bits(name, items, value).maximize())
}

/// The weight of a cut of a Gset graph.
pub fn max_cut(name: &str) -> io::Result<Problem> {
    let mut numbers = Numbers::after("", format!("maxcut/{name}.txt"))?;
    let (vertices, edge_count) = (numbers.count()?, numbers.count()?);
    let mut edges = Vec::new();
    for edge in numbers.table(edge_count, 3)?.chunks(3) {
        let (u, v) = (numbers.index(edge[0], vertices)?, numbers.index(edge[1], vertices)?);
        edges.push((u as u32, v as u32, edge[2]));
    }
    let value = move |side: &[bool]| {
        let cut = |&(u, v, weight): &(u32, u32, i32)| {
            weight * i32::from(side[u as usize] != side[v as usize])
        };
        f64::from(edges.iter().map(cut).sum::<i32>())
    };
    Ok(Problem::bits(name, vertices, value).maximize())
}

/// The satisfied clauses of a SATLIB formula with three literals in each.
pub fn max_sat(name: &str) -> io::Result<Problem> {
    let mut numbers = Numbers::after("p cnf", format!("satlib/{name}.cnf"))?;
    let (variables, clause_count) = (numbers.count()?, numbers.count()?);
    let mut clauses = Vec::new();
    for clause in numbers.table(clause_count, 4)?.chunks(4) {
        numbers.require(clause[3] == 0, "has a clause that is not of three literals")?;
        let literal = |k: usize| numbers.index(clause[k], variables).map(|v| (v, clause[k] > 0));
        clauses.push([literal(0)?, literal(1)?, literal(2)?]);
    }
    let value = move |truth: &[bool]| {
        let holds = |(variable, wanted): (usize, bool)| truth[variable] == wanted;
        clauses.iter().filter(|&&[a, b, c]| holds(a) | holds(b) | holds(c)).count() as f64
    };
    Ok(Problem::bits(name, variables, value).maximize())
}

#[cfg(test)]
mod tests {
    use super::super::generate::tests::order_value;
    use super::super::{Objective, Set, load_with_extras};
    use super::*;

    #[test]
    #[ignore = "needs the public instances in MICROBAT_DATA"]
    fn published_solutions_reach_the_stated_optima() -> io::Result<()> {
        let mut checked = 0;
        for problem in load_with_extras(&[Set::Reference])? {
            let (name, size) = (problem.name.as_str(), problem.size);
            let order = |row: &[i32]| row.iter().map(|&i| i as usize - 1).collect::<Vec<_>>();
            let value = match (name, &problem.objective) {
                ("kroA100" | "berlin52" | "a280", _) => {
                    let mut tour =
                        Numbers::after("TOUR_SECTION", format!("tsplib/{name}.opt.tour"))?;
                    order_value(&problem, &order(&tour.table(1, size)?))
                }
                ("nug30" | "chr25a" | "tai50b", _) => {
                    let row =
                        Numbers::after("", format!("qaplib/{name}.sln"))?.table(1, size + 2)?;
                    order_value(&problem, &order(&row[2..]))
                }
                (_, Objective::Bits(value)) if name.starts_with("knapPI") => {
                    let all = Numbers::after("", format!("knapsack/{name}.txt"))?.rest;
                    value(&all.skip(2 + 2 * size).map(|bit| bit == 1.0).collect::<Vec<_>>()).value()
                }
                _ => continue,
            };
            assert_eq!(Some(value), problem.optimum, "{name}");
            checked += 1;
        }
        assert_eq!(checked, 8);
        Ok(())
    }
}
