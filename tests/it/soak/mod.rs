//! Seeded random tests. `cargo test` runs a little of each, and `scripts/soak` a lot.

mod checkout;
mod kills;
mod moves;
mod mutation;
mod readers;

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

/// Runs rounds with consecutive seeds until they have done `FIELDBOOK_SOAK_<unit>` of work, or else
/// `default`. A round says how much it did.
fn run_rounds(unit: &str, default: u64, round: fn(u64) -> u64) {
    let setting = |name: &str, default: u64| {
        std::env::var(format!("FIELDBOOK_SOAK_{}", name.to_uppercase()))
            .map_or(default, |n| n.parse().unwrap())
    };
    let (first, wanted) = (setting("seed", 0), setting(unit, default));
    let (next, done) = (AtomicU64::new(first), AtomicU64::new(0));
    let failed = std::sync::Mutex::new(Vec::new());
    std::thread::scope(|scope| {
        for _ in 0..setting("jobs", 1) {
            scope.spawn(|| {
                while done.load(SeqCst) < wanted && failed.lock().unwrap().len() < 3 {
                    let seed = next.fetch_add(1, SeqCst);
                    match std::panic::catch_unwind(|| round(seed)) {
                        Ok(work) => println!("seed {seed}: {} {unit}", done.fetch_add(work, SeqCst) + work),
                        Err(_) => failed.lock().unwrap().push(seed),
                    }
                }
            });
        }
    });
    assert_eq!(failed.into_inner().unwrap(), [0; 0], "repeat a failure with FIELDBOOK_SOAK_SEED");
    println!("passed: {done:?} {unit} in {} rounds from seed {first}", next.into_inner() - first);
}
