//! How many threads a process with a limit on its address space can afford.
//!
//! Under `ulimit -v`, which batch schedulers set, a stack counts in full even if it is never
//! touched. Threads that fill the limit start without an error, and the next allocation aborts.

use std::fs;

/// The address space that glibc's allocator reserves for each thread that allocates.
const ARENA: u64 = 64 << 20;

/// Helpers may take one part in this many. The rest is for the objective and the search.
const PARTS: u64 = 4;

/// The address space that a 32-bit process can count on.
const NARROW_ADDRESS_SPACE: u64 = 2 << 30;

/// Each limit's name in `/proc/self/limits`, and that of its use in `/proc/self/status`.
const LIMITS: [(&str, &str); 2] = [("Max address space", "VmSize:"), ("Max data size", "VmData:")];

/// The most helpers with this `stack` that the process may have, counting those that are `running`.
pub fn affordable_helpers(stack: usize, running: usize) -> usize {
    let read = |path| fs::read_to_string(path).unwrap_or_default();
    let free = free_bytes(&read("/proc/self/limits"), &read("/proc/self/status"));
    let each = ARENA.saturating_add(stack as u64);
    let mut room = free.saturating_add(each.saturating_mul(running as u64));
    if usize::BITS < u64::BITS {
        room = room.min(NARROW_ADDRESS_SPACE);
    }
    (room / PARTS / each) as usize
}

/// The bytes that are left under the tightest limit; `u64::MAX` if there is none.
fn free_bytes(limits: &str, status: &str) -> u64 {
    let mut free = u64::MAX;
    for (limit_name, use_name) in LIMITS {
        if let Some(limit) = number_after(limit_name, limits) {
            let used_kibibytes = number_after(use_name, status).unwrap_or(0);
            free = free.min(limit.saturating_sub(used_kibibytes * 1024));
        }
    }
    free
}

/// The number that follows `name` on the line that starts with it.
fn number_after(name: &str, text: &str) -> Option<u64> {
    let rest = text.lines().find_map(|line| line.strip_prefix(name))?;
    rest.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_soft_limit_counts_less_what_is_in_use() {
        let free = |address_space: &str, data: &str| {
            let limits = format!(
                "Max data size      {data}  unlimited  bytes\n\
                 Max address space  {address_space}  unlimited  bytes\n"
            );
            free_bytes(&limits, "VmSize:\t       4 kB\nVmData:\t       1 kB\n")
        };
        assert_eq!(free("unlimited", "unlimited"), u64::MAX);
        assert_eq!(free("10000", "unlimited"), 10_000 - 4_096);
        assert_eq!(free("10000", "3000"), 3_000 - 1_024);
        assert_eq!(free("1000", "3000"), 0);
        assert_eq!(free_bytes("", ""), u64::MAX);
    }
}
