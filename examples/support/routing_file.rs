//! Reads a CVRPLIB file: a TSPLIB file with a capacity, demands and a depot.

use microbat::problems::tsp::Tsp;
use microbat::{Error, Result};

const MAX_AMOUNT: i64 = 1_000_000_000_000;

/// The keywords that TSPLIB's own reader does not take.
const KEYWORDS: [&str; 5] = ["TYPE", "CAPACITY", "VEHICLES", "DEMAND_SECTION", "DEPOT_SECTION"];

/// Nodes count from 0.
#[derive(Debug)]
pub struct Instance {
    pub map: Tsp,
    pub depot: usize,
    pub demands: Vec<i64>,
    pub capacity: i64,
    pub vehicles: Option<usize>,
}

/// The words that follow one keyword, with their lines.
struct Entry<'a> {
    line: usize,
    words: Vec<(usize, &'a str)>,
}

pub fn read(text: &str) -> Result<Instance> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (entries, rest) = split(&text)?;
    let [kind, capacity, vehicles, demands, depots] = entries;
    if let Some(&(line, word)) = kind.iter().flat_map(|kind| &kind.words).next()
        && !["CVRP", "ACVRP", "VRP"].contains(&word.to_ascii_uppercase().as_str())
    {
        let word = word.escape_debug().to_string();
        return Err(Error::parse(line, format!("TYPE `{word:.32}` is not supported; CVRP is")));
    }
    let map = Tsp::from_tsplib(&rest)?;
    let missing = |what| Error::parse(text.lines().count().max(1), format!("there is no {what}"));
    let capacity = capacity.ok_or_else(|| missing("CAPACITY"))?.only("CAPACITY", MAX_AMOUNT)?;
    let vehicles = vehicles.map(|it| it.only("VEHICLES", MAX_AMOUNT)).transpose()?;
    let mut depots = depots.unwrap_or(Entry { line: 1, words: vec![(1, "1")] });
    depots.words.pop_if(|(_, word)| *word == "-1");
    let depot = depots.only("the depot", map.size() as i64)? as usize - 1;
    let demands = demands.ok_or_else(|| missing("DEMAND_SECTION"))?;
    let demands = demands.by_node(map.size(), depot, capacity)?;
    Ok(Instance { map, depot, demands, capacity, vehicles: vehicles.map(|count| count as usize) })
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
    /// Its one number, from 1 to `most`.
    fn only(&self, what: &str, most: i64) -> Result<i64> {
        match self.words[..] {
            [word] => whole(word, what, 1, most),
            _ => {
                let cause = format!("{what} must be one number, but {} follow", self.words.len());
                Err(Error::parse(self.line, cause))
            }
        }
    }

    /// The demand of each of so many `nodes`, which may come in any order.
    fn by_node(&self, nodes: usize, depot: usize, capacity: i64) -> Result<Vec<i64>> {
        let mut demands = vec![None; nodes];
        for row in self.words.chunk_by(|a, b| a.0 == b.0) {
            let &[node, demand] = row else {
                return Err(Error::parse(
                    row[0].0,
                    "a line of demands must give a node and its demand",
                ));
            };
            let node = whole(node, "the node", 1, nodes as i64)? as usize;
            let most = if node - 1 == depot { 0 } else { capacity };
            let amount = whole(demand, &format!("the demand of node {node}"), 0, most)?;
            if demands[node - 1].replace(amount).is_some() {
                return Err(Error::parse(demand.0, format!("node {node} has two demands")));
            }
        }
        demands[depot].get_or_insert(0);
        let missing = |node| Error::parse(self.line, format!("node {node} has no demand"));
        demands
            .into_iter()
            .zip(1..)
            .map(|(demand, node)| demand.ok_or_else(|| missing(node)))
            .collect()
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
