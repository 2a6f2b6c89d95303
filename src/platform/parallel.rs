//! Work on several cores, in one rayon pool.
//!
//! The pool starts when a call first has enough work to pay for it. Where no thread is to be had, the
//! caller's thread does all the work.

use std::sync::{LazyLock, mpsc};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// More threads than this wait for the disk, or for each other.
const MAX_THREADS: usize = 8;

/// Fewer files than this are read or parsed sooner than threads are woken.
const MANY_FILES: usize = 16;

/// How many small items a thread takes at once.
const CHUNK_ITEMS: usize = 256;

/// How much text [`read_ahead`] prepares at once.
const CHUNK_BYTES: usize = 256 << 10;

/// Rayon's global pool is not used: it panics where threads are refused, and belongs to the host program.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    (cores > 1).then(|| ThreadPoolBuilder::new().num_threads(cores.min(MAX_THREADS)).build().ok())?
});

fn pool_if(is_worth_it: bool) -> Option<&'static ThreadPool> {
    is_worth_it.then(|| POOL.as_ref())?
}

/// Does `work`, such as reading or parsing a file, for each item.
pub fn for_each<T: Sync>(items: &[T], work: impl Fn(&T) + Sync) {
    match pool_if(items.len() >= MANY_FILES) {
        Some(pool) => pool.install(|| items.par_iter().for_each(&work)),
        None => items.iter().for_each(work),
    }
}

/// Maps items that each take long, such as a call of git, and keeps their order. `on_done` is told on this
/// thread how many are done.
pub fn map<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync, on_done: impl Fn(usize)) -> Vec<U> {
    let Some(pool) = pool_if(items.len() > 1) else {
        return items
            .iter()
            .map(work)
            .zip(1..)
            .inspect(|(_, done)| on_done(*done))
            .map(|(it, _)| it)
            .collect();
    };
    let ((finish, finished), mut results) = (mpsc::channel(), Vec::new());
    let work_and_tell = |finish: &mut mpsc::Sender<()>, item| {
        let result = work(item);
        _ = finish.send(());
        result
    };
    pool.in_place_scope(|scope| {
        scope.spawn(|_| results = items.par_iter().with_max_len(1).map_with(finish, work_and_tell).collect());
        (1..).zip(finished).for_each(|(done, ())| on_done(done));
    });
    results
}

/// Maps a stream of items that each take little work, and holds few of them at once. The results come in
/// any order.
pub fn filter_map<T: Send, U: Send>(
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> Option<U> + Sync,
) -> Vec<U> {
    let mut items = items.fuse().peekable();
    let mut results: Vec<U> = items.by_ref().take(CHUNK_ITEMS).filter_map(&work).collect();
    match pool_if(items.peek().is_some()) {
        Some(pool) => {
            let next_chunk = || Some(items.by_ref().take(CHUNK_ITEMS).collect::<Vec<T>>());
            let chunks = std::iter::from_fn(next_chunk).take_while(|chunk| !chunk.is_empty());
            let mapped = chunks.par_bridge().flat_map_iter(|chunk| chunk.into_iter().filter_map(&work));
            pool.install(|| results.par_extend(mapped));
        }
        None => results.extend(items.filter_map(work)),
    }
    results
}

/// Passes each of `items`, in order, to `consume` on this thread. If `is_much`, the pool prepares the next
/// ones meanwhile. Each item comes with the size of the text behind it.
pub fn read_ahead<T: Send, E>(
    is_much: bool,
    items: impl Iterator<Item = (T, usize)> + Send,
    mut consume: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    let mut items = items.fuse();
    let Some(pool) = pool_if(is_much) else { return items.try_for_each(|(item, _)| consume(item)) };
    let mut ready = Vec::new();
    loop {
        let (mut next, mut bytes) = (Vec::new(), 0);
        pool.in_place_scope(|scope| {
            scope.spawn(|_| {
                while bytes < CHUNK_BYTES
                    && let Some((item, size)) = items.next()
                {
                    next.push(item);
                    bytes += size + size_of::<T>();
                }
            });
            ready.into_iter().try_for_each(&mut consume)
        })?;
        if next.is_empty() {
            return Ok(());
        }
        ready = next;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_item_of_a_stream_is_mapped_once() {
        for count in [0, 1, CHUNK_ITEMS, CHUNK_ITEMS + 1, 10 * CHUNK_ITEMS] {
            let mut even = filter_map(0..count, |number| (number % 2 == 0).then_some(number));
            even.sort_unstable();
            assert_eq!(even, (0..count).step_by(2).collect::<Vec<_>>());
        }
    }

    #[test]
    fn mapping_keeps_the_order_and_counts_what_is_done() {
        for count in [0, 1, 100] {
            let (items, done): (Vec<usize>, _) = ((0..count).collect(), std::cell::Cell::new(0));
            assert_eq!((map(&items, |item| *item, |so_many| done.set(so_many)), done.get()), (items, count));
        }
    }

    #[test]
    fn reading_ahead_keeps_the_order_and_stops_at_an_error() {
        for (is_much, stop) in [(false, 70), (true, 70), (true, 100)] {
            let mut seen = Vec::new();
            let outcome = read_ahead(is_much, (0..100).map(|number| (number, CHUNK_BYTES / 8)), |number| {
                seen.extend((number != stop).then_some(number));
                if number == stop { Err(number) } else { Ok(()) }
            });
            assert_eq!((outcome.is_ok(), seen), (stop == 100, (0..stop).collect()));
        }
    }
}
