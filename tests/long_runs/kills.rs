//! Searches in child processes that are killed outright, again and again.

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use microbat::Rng;
use microbat::problems::queens::attacks;

use crate::harness::{Ended, Plan, Probe, Subject, subjects};

const ORDERS: &str = "MICROBAT_TEST_VICTIM";
const KILLS: u64 = 20;

fn plan(name: &str, tracked: bool) -> Plan {
    let walks = tracked && matches!(name, "hybrid" | "islands");
    let budget = if walks { 300_000 } else { 12_000 };
    Plan { size: 60, budget, threads: if name == "islands" { 2 } else { 1 }, ..Plan::default() }
}

/// Calls `tick` at each call and tracked step, with their number so far, which it also returns.
fn run(
    subject: &dyn Subject,
    plan: &Plan,
    tracked: bool,
    tick: &(dyn Fn(u64) + Sync),
) -> (Ended, u64) {
    let ticks = AtomicU64::new(0);
    let tick = || tick(ticks.fetch_add(1, Relaxed));
    let cost = &|board: &[usize], _| Ok(attacks(board)).inspect(|_| tick());
    let probe = Probe { cost, on_peek: tracked.then_some(&tick), ..Probe::default() };
    (subject.run(plan, &probe), ticks.load(Relaxed))
}

/// The child's part. It works for a while, dawdles until it has saved, and then asks to be killed
/// and works on slowly.
fn be_the_victim(orders: &str) -> ! {
    let [name, tracked, length, file] = orders.splitn(4, ' ').collect::<Vec<_>>()[..] else {
        panic!("bad orders: {orders}")
    };
    let (tracked, length): (bool, u64) = (tracked.parse().unwrap(), length.parse().unwrap());
    let (_, subject) = subjects().into_iter().find(|(known, _)| *known == name).unwrap();
    let plan = Plan { file: Some(file.into()), ..plan(name, tracked) };
    let (before, pace) = (Mutex::new(None), plan.budget / 500);
    run(&*subject, &plan, tracked, &|tick| {
        if tick >= length && tick % pace == 0 {
            let now = std::fs::read(file).unwrap();
            if *before.lock().unwrap().get_or_insert_with(|| now.clone()) != now {
                println!("\nready");
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    });
    println!("\nready");
    std::thread::sleep(Duration::from_secs(60));
    panic!("nobody killed the victim")
}

#[test]
fn twenty_kills_change_nothing() {
    if let Ok(orders) = std::env::var(ORDERS) {
        be_the_victim(&orders);
    }
    std::thread::scope(|scope| {
        for index in 0..8 {
            scope.spawn(move || survive_kills(index / 2, index % 2 == 1));
        }
    });
}

fn survive_kills(index: usize, tracked: bool) {
    let (name, subject) = subjects().swap_remove(index);
    let (plan, mut rng) = (plan(name, tracked), Rng::new(index as u64));
    let (saved, _folder) = plan.saved();
    for _ in 0..KILLS {
        let length = rng.below((plan.budget / KILLS) as usize);
        let file = saved.file.as_ref().unwrap().display();
        let mut victim = Command::new(std::env::current_exe().unwrap())
            .args(["--exact", "kills::twenty_kills_change_nothing", "--nocapture"])
            .env(ORDERS, format!("{name} {tracked} {length} {file}"))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(victim.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap() == "ready"), "{name} died by itself");
        std::thread::sleep(Duration::from_micros(rng.below(2_000) as u64));
        victim.kill().unwrap();
        assert_eq!(victim.wait().unwrap().signal(), Some(9));
    }
    let (resumed, rest) = run(&*subject, &saved, tracked, &|_| ());
    let (unbroken, all) = run(&*subject, &plan, tracked, &|_| ());
    assert_eq!(resumed.summary(), unbroken.summary(), "{name}, tracked: {tracked}");
    assert!(rest < all, "{name} saved nothing");
}
