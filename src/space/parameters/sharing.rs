//! Writing a space's declarations once in a checkpoint, and not with each of its points.
//!
//! A point may lie deep in a user's own type, and serde hands no context down to it. So what has
//! been written and read is kept in a thread-local table. docs/checkpoint-format.md fixes the form.

use std::cell::RefCell;
use std::sync::Arc;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::declarations::Declarations;
use super::parameter::{Domain, Parameter};

/// The different declarations so far, in the order of their first use.
#[derive(Default)]
struct Tables {
    written: Vec<Arc<Declarations>>,
    read: Vec<Arc<Declarations>>,
}

thread_local! {
    static TABLES: RefCell<Option<Tables>> = const { RefCell::new(None) };
}

/// While this lives, a [`Parameters`](super::Parameters) that this thread writes refers to the
/// declarations of an earlier one. So points must be read in the order in which they were written,
/// under another such guard. With no guard, each point is written whole.
#[must_use]
pub(crate) struct SharedDeclarations {
    outer: Option<Tables>,
}

impl SharedDeclarations {
    pub fn begin() -> Self {
        Self { outer: TABLES.replace(Some(Tables::default())) }
    }
}

impl Drop for SharedDeclarations {
    fn drop(&mut self) {
        TABLES.set(self.outer.take());
    }
}

/// The position of `declared` in `table`; or `None` if it is new, and it is then added.
fn find_or_add(table: &mut Vec<Arc<Declarations>>, declared: &Arc<Declarations>) -> Option<usize> {
    let position = table.iter().position(|earlier| earlier == declared);
    if position.is_none() {
        table.push(Arc::clone(declared));
    }
    position
}

/// What stands for the declarations at `position`: a choice with no options, which no space has.
fn reference(position: usize) -> [Parameter; 1] {
    let domain = Domain::Choice(Vec::new());
    [Parameter { name: String::new(), domain, gene: position, conditions: Vec::new() }]
}

pub(super) fn serialize<S: Serializer>(
    declared: &Arc<Declarations>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match TABLES.with_borrow_mut(|tables| find_or_add(&mut tables.as_mut()?.written, declared)) {
        Some(position) => reference(position).as_slice().serialize(serializer),
        None => declared[..].serialize(serializer),
    }
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Arc<Declarations>, D::Error> {
    let parameters = Vec::<Parameter>::deserialize(deserializer)?;
    TABLES.with_borrow_mut(|tables| {
        if let [only] = &parameters[..]
            && parameters == reference(only.gene)
        {
            let earlier = tables.as_ref().and_then(|tables| tables.read.get(only.gene));
            return earlier
                .cloned()
                .ok_or_else(|| Error::custom("its parameters are not declared"));
        }
        let declared = Arc::new(Declarations::from(parameters));
        let Some(Tables { read, .. }) = tables else { return Ok(declared) };
        // Files of release 0.2 repeat the declarations, and memory need not.
        Ok(find_or_add(read, &declared).map_or(declared, |position| Arc::clone(&read[position])))
    })
}
