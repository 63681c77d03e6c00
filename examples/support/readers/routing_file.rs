//! Reads a CVRPLIB file: a TSPLIB file with a capacity, demands, a depot and perhaps time windows.

use microbat::problems::tsp::{Cities, Tsp, is_tsplib};
use microbat::{Error, Result};

use super::cell::excerpt;
use super::decimal::Decimal;
use super::fleet::{Fleet, Rounding, Stated};

const MAX_AMOUNT: f64 = 1e12;

/// The keywords that TSPLIB's own reader does not take, or takes with another meaning.
const KEYWORDS: [&str; 10] = [
    "TYPE",
    "CAPACITY",
    "VEHICLES",
    "DISTANCE",
    "DEMAND_SECTION",
    "DEPOT_SECTION",
    "TIME_WINDOW_SECTION",
    "SERVICE_TIME",
    "SERVICE_TIME_SECTION",
    "FIXED_EDGES_SECTION",
];

const KINDS: [&str; 6] = ["CVRP", "ACVRP", "DCVRP", "VRP", "VRPTW", "CVRPTW"];

/// The words that follow one keyword, with their lines.
struct Entry<'a> {
    line: usize,
    words: Vec<Word<'a>>,
}

/// A word and its line.
type Word<'a> = (usize, &'a str);

pub fn read(text: &str, rounding: Option<Rounding>) -> Result<Fleet> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (entries, rest) = split(&text)?;
    let [kind, capacity, vehicles, limit, demands, depots, windows, service, services, fixed] =
        entries;
    let needs_windows = check_kind(kind)?.ends_with("TW");
    if let Some(fixed) = fixed {
        return Err(Error::parse(fixed.line, "FIXED_EDGES_SECTION is not supported for routes"));
    }
    if !is_tsplib(&rest) {
        let cause = "this is neither a CVRPLIB file, which has an EDGE_WEIGHT_TYPE, nor one of \
                     Solomon's, which has the captions XCOORD. and DUE DATE";
        return Err(Error::parse(1, cause));
    }
    let cities = Cities::parse(&rest)?;
    let nodes = cities.size();
    let missing = |what| Error::parse(text.lines().count().max(1), format!("there is no {what}"));
    let capacity = capacity.ok_or_else(|| missing("CAPACITY"))?.only("CAPACITY")?;
    let most_load = number(capacity, "CAPACITY", 0.0, MAX_AMOUNT)?;
    let vehicles = vehicles.map(|it| whole(it.only("VEHICLES")?, "VEHICLES", MAX_AMOUNT as usize));
    let depot = depot(depots, nodes)?;
    let most = |most| move |node| if node == depot { 0.0 } else { most };
    let demands = demands.ok_or_else(|| missing("DEMAND_SECTION"))?;
    let demands = demands.by_node::<1>(nodes, "demand", most(most_load))?.concat();
    let services = match (service, services) {
        (Some(all), Some(_)) => {
            return Err(Error::parse(all.line, "service times are given twice"));
        }
        (None, Some(each)) => each.by_node::<1>(nodes, "service time", most(MAX_AMOUNT))?.concat(),
        (Some(all), None) => {
            let mut services = vec![all.amount("SERVICE_TIME")?; nodes];
            services[depot] = Decimal::default();
            services
        }
        (None, None) => vec![Decimal::default(); nodes],
    };
    let windows = match windows {
        Some(windows) => windows.by_node(nodes, "time window", |_| MAX_AMOUNT)?,
        None if needs_windows => return Err(missing("TIME_WINDOW_SECTION")),
        None => Vec::new(),
    };
    // Published files write 0 for no limit.
    let limit = limit.map(|it| it.amount("DISTANCE")).transpose()?.filter(|it| it.to_f64() > 0.0);
    let stated = Stated {
        cities,
        // A file whose distances are not whole has no rule of its own to make them so.
        whole: if rounding == Some(Rounding::Whole) { Tsp::from_tsplib(&rest).ok() } else { None },
        depot,
        demands,
        capacity: Decimal::new(capacity.1, most_load),
        vehicles: vehicles.transpose()?,
        windows,
        services,
        limit,
        first: 1,
    };
    Ok(Fleet::new(stated, rounding))
}

/// The file's `TYPE` in capitals, which is empty if it has none.
fn check_kind(kind: Option<Entry>) -> Result<String> {
    let Some((line, word)) = kind.and_then(|kind| kind.words.first().copied()) else {
        return Ok(String::new());
    };
    let kind = word.to_ascii_uppercase();
    if !KINDS.contains(&kind.as_str()) {
        let cause = format!("TYPE `{}` is not supported; CVRP and VRPTW are", excerpt(word));
        return Err(Error::parse(line, cause));
    }
    Ok(kind)
}

/// The depot, from 0.
fn depot(entry: Option<Entry>, nodes: usize) -> Result<usize> {
    let Some(mut entry) = entry else { return Ok(0) };
    entry.words.pop_if(|(_, word)| *word == "-1");
    if entry.words.len() > 1 {
        let cause = format!(
            "several depots are not supported: the depot must be one number, but {} follow",
            entry.words.len()
        );
        return Err(Error::parse(entry.line, cause));
    }
    Ok(whole(entry.only("the depot")?, "the depot", nodes)? - 1)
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

impl<'a> Entry<'a> {
    /// Its one word.
    fn only(&self, what: &str) -> Result<Word<'a>> {
        match self.words[..] {
            [word] => Ok(word),
            _ => {
                let cause = format!("{what} must be one number, but {} follow", self.words.len());
                Err(Error::parse(self.line, cause))
            }
        }
    }

    /// Its one number.
    fn amount(&self, what: &str) -> Result<Decimal> {
        let word = self.only(what)?;
        Ok(Decimal::new(word.1, number(word, what, 0.0, MAX_AMOUNT)?))
    }

    /// The rising numbers of each of so many `nodes`, which may come in any order. They are at `most`
    /// so large, and a node for which that is 0 may be left out.
    fn by_node<const N: usize>(
        &self,
        nodes: usize,
        what: &str,
        most: impl Fn(usize) -> f64,
    ) -> Result<Vec<[Decimal; N]>> {
        let zeros = [Decimal::default(); N];
        let mut all = vec![None; nodes];
        for row in self.words.chunk_by(|a, b| a.0 == b.0) {
            if row.len() != N + 1 {
                let cause = format!("a line of {what}s must give a node and its {what}");
                return Err(Error::parse(row[0].0, cause));
            }
            let node = whole(row[0], "the node", nodes)?;
            let (mut amounts, mut least) = (zeros, 0.0);
            for (amount, &word) in amounts.iter_mut().zip(&row[1..]) {
                least = number(word, &format!("the {what} of node {node}"), least, most(node - 1))?;
                *amount = Decimal::new(word.1, least);
            }
            if all[node - 1].replace(amounts).is_some() {
                return Err(Error::parse(row[0].0, format!("node {node} has two {what}s")));
            }
        }
        let complete = |(node, amounts): (usize, Option<_>)| {
            let missing = || Error::parse(self.line, format!("node {} has no {what}", node + 1));
            amounts.or((most(node) == 0.0).then_some(zeros)).ok_or_else(missing)
        };
        all.into_iter().enumerate().map(complete).collect()
    }
}

fn number((line, word): Word, what: &str, least: f64, most: f64) -> Result<f64> {
    word.parse().ok().filter(|number| (least..=most).contains(number)).ok_or_else(|| {
        let word = excerpt(word);
        Error::parse(
            line,
            format!("{what} is `{word}`, but must be a number from {least} to {most}"),
        )
    })
}

/// A whole number from 1 to `most`.
fn whole(word: Word, what: &str, most: usize) -> Result<usize> {
    let number = number(word, what, 1.0, most as f64)?;
    if number.fract() != 0.0 {
        return Err(Error::parse(
            word.0,
            format!("{what} is {number}, but must be a whole number"),
        ));
    }
    Ok(number as usize)
}
