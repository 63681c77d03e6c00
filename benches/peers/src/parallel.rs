//! Independent jobs, shared among threads.

use std::num::NonZero;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// The result of `job` for each of the `items`, in their order.
pub fn map<'a, T: Sync, R: Send + Sync>(
    items: &'a [T],
    threads: NonZero<usize>,
    job: impl Fn(&'a T) -> R + Sync,
) -> Vec<R> {
    let results: Vec<_> = items.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    thread::scope(|scope| {
        for _ in 0..threads.get().min(items.len()) {
            scope.spawn(|| {
                let claims = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                for index in claims.take_while(|&index| index < items.len()) {
                    results[index].get_or_init(|| job(&items[index]));
                }
            });
        }
    });
    results.into_iter().map(|result| result.into_inner().expect("every item was claimed")).collect()
}
