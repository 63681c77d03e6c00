//! Reads a CVRPLIB file: a TSPLIB file with a capacity, demands, a depot and perhaps time windows.

use microbat::problems::tsp::Tsp;
use microbat::{Error, Result};

const MAX_AMOUNT: i64 = 1_000_000_000_000;

/// The keywords that TSPLIB's own reader does not take.
const KEYWORDS: [&str; 8] = [
    "TYPE",
    "CAPACITY",
    "VEHICLES",
    "DEMAND_SECTION",
    "DEPOT_SECTION",
    "TIME_WINDOW_SECTION",
    "SERVICE_TIME",
    "SERVICE_TIME_SECTION",
];

/// Nodes count from 0.
#[derive(Debug)]
pub struct Instance {
    pub map: Tsp,
    pub depot: usize,
    pub demands: Vec<i64>,
    pub capacity: i64,
    pub vehicles: Option<usize>,
    /// For each node, or else empty: the earliest and the latest start of its service, and how long that takes.
    pub times: Vec<[i64; 3]>,
    /// How many of the lengths and times here make one of the file's.
    pub scale: i64,
    /// What the file calls node 0.
    pub first: usize,
}

/// The words that follow one keyword, with their lines.
struct Entry<'a> {
    line: usize,
    words: Vec<(usize, &'a str)>,
}

pub fn read(text: &str) -> Result<Instance> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (entries, rest) = split(&text)?;
    let [kind, capacity, vehicles, demands, depots, windows, service, services] = entries;
    let kind = kind.and_then(|kind| kind.words.first().copied());
    if let Some((line, word)) = kind
        && !["CVRP", "ACVRP", "VRP", "VRPTW", "CVRPTW"]
            .contains(&word.to_ascii_uppercase().as_str())
    {
        let word = word.escape_debug().to_string();
        return Err(Error::parse(
            line,
            format!("TYPE `{word:.32}` is not supported; CVRP and VRPTW are"),
        ));
    }
    let map = Tsp::from_tsplib(&rest)?;
    let missing = |what| Error::parse(text.lines().count().max(1), format!("there is no {what}"));
    let capacity = capacity.ok_or_else(|| missing("CAPACITY"))?.only("CAPACITY", 1, MAX_AMOUNT)?;
    let vehicles = vehicles.map(|it| it.only("VEHICLES", 1, MAX_AMOUNT)).transpose()?;
    let mut depots = depots.unwrap_or(Entry { line: 1, words: vec![(1, "1")] });
    depots.words.pop_if(|(_, word)| *word == "-1");
    let depot = depots.only("the depot", 1, map.size() as i64)? as usize - 1;
    let demands = demands.ok_or_else(|| missing("DEMAND_SECTION"))?;
    let most = |most| move |node| if node == depot { 0 } else { most };
    let demands = demands.by_node::<1>(map.size(), "demand", most(capacity))?.concat();
    let services = match (service, services) {
        (Some(all), Some(_)) => {
            return Err(Error::parse(all.line, "service times are given twice"));
        }
        (_, Some(each)) => {
            each.by_node::<1>(map.size(), "service time", most(MAX_AMOUNT))?.concat()
        }
        (all, None) => {
            let time = all.map_or(Ok(0), |all| all.only("SERVICE_TIME", 0, MAX_AMOUNT))?;
            (0..map.size()).map(most(time)).collect()
        }
    };
    let times = match windows {
        Some(windows) => {
            let windows = windows.by_node(map.size(), "time window", |_| MAX_AMOUNT)?;
            windows
                .into_iter()
                .zip(services)
                .map(|([from, to], service)| [from, to, service])
                .collect()
        }
        None if kind.is_some_and(|(_, word)| word.to_ascii_uppercase().ends_with("TW")) => {
            return Err(missing("TIME_WINDOW_SECTION"));
        }
        None => Vec::new(),
    };
    let vehicles = vehicles.map(|count| count as usize);
    Ok(Instance { map, depot, demands, capacity, vehicles, times, scale: 1, first: 1 })
}

/// The entry of each of the keywords, and the text with those lines left blank.
fn split(text: &str) -> Result<([Option<Entry<'_>>; KEYWORDS.len()], String)> {
    let (mut entries, mut rest) = (KEYWORDS.map(|_| None::<Entry>), String::new());
    let mut current = None;
    for (line, content) in (1..).zip(text.lines()) {
        let is_mark = |c: char| c.is_whitespace() || matches!(c, ':' | '\u{feff}' | '\u{1a}');
        let data = content.split('#').next().unwrap_or_default();
        let mut words = data.split(is_mark).filter(|word| !word.is_empty()).peekable();
        if let Some(keyword) = words.next_if(|word| word.starts_with(char::is_alphabetic)) {
            current = KEYWORDS.iter().position(|known| known.eq_ignore_ascii_case(keyword));
            if let Some(at) = current
                && entries[at].replace(Entry { line, words: Vec::new() }).is_some()
            {
                return Err(Error::parse(line, format!("{} appears twice", KEYWORDS[at])));
            }
        }
        match current.and_then(|at| entries[at].as_mut()) {
            Some(entry) => entry.words.extend(words.map(|word| (line, word))),
            None => rest.push_str(content),
        }
        rest.push('\n');
    }
    Ok((entries, rest))
}

impl Entry<'_> {
    /// Its one number, from `least` to `most`.
    fn only(&self, what: &str, least: i64, most: i64) -> Result<i64> {
        match self.words[..] {
            [word] => whole(word, what, least, most),
            _ => {
                let cause = format!("{what} must be one number, but {} follow", self.words.len());
                Err(Error::parse(self.line, cause))
            }
        }
    }

    /// The rising numbers of each of so many `nodes`, which may come in any order. They are at `most`
    /// so large, and a node for which that is 0 may be left out.
    fn by_node<const N: usize>(
        &self,
        nodes: usize,
        what: &str,
        most: impl Fn(usize) -> i64,
    ) -> Result<Vec<[i64; N]>> {
        let mut all = vec![None; nodes];
        for row in self.words.chunk_by(|a, b| a.0 == b.0) {
            if row.len() != N + 1 {
                return Err(Error::parse(
                    row[0].0,
                    format!("a line of {what}s must give a node and its {what}"),
                ));
            }
            let node = whole(row[0], "the node", 1, nodes as i64)? as usize;
            let (mut numbers, mut least) = ([0; N], 0);
            for (number, &word) in numbers.iter_mut().zip(&row[1..]) {
                least = whole(word, &format!("the {what} of node {node}"), least, most(node - 1))?;
                *number = least;
            }
            if all[node - 1].replace(numbers).is_some() {
                return Err(Error::parse(row[0].0, format!("node {node} has two {what}s")));
            }
        }
        let complete = |(node, numbers): (usize, Option<_>)| {
            let missing = || Error::parse(self.line, format!("node {} has no {what}", node + 1));
            numbers.or((most(node) == 0).then_some([0; N])).ok_or_else(missing)
        };
        all.into_iter().enumerate().map(complete).collect()
    }
}

fn whole((line, word): (usize, &str), what: &str, least: i64, most: i64) -> Result<i64> {
    let number = word.parse::<f64>().ok().filter(|number| number.fract() == 0.0);
    number.map(|number| number as i64).filter(|number| (least..=most).contains(number)).ok_or_else(
        || {
            let word = word.escape_debug().to_string();
            Error::parse(
                line,
                format!(
                    "{what} is `{word:.32}`, but must be a whole number from {least} to {most}"
                ),
            )
        },
    )
}
