//! Work on a second thread, while this one fills the store. Where no thread is to be had, this one does it.

use std::sync::{Mutex, mpsc};

use super::Result;

/// How much text the reader hands over at once. It runs at most a few of these ahead.
const PARCEL_BYTES: usize = 64 << 10;

/// Passes each of `items`, in order, to `consume`. Each comes with the size of the text behind it.
/// Little work is not worth a thread, and `is_much` says which this is.
pub fn read_ahead<T: Send>(
    is_much: bool,
    items: impl Iterator<Item = (T, usize)> + Send,
    mut consume: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    let items = Mutex::new(items.fuse());
    let next_parcel = || {
        let (mut items, mut parcel, mut bytes) = (items.lock().ok()?, Vec::new(), 0);
        while bytes < PARCEL_BYTES
            && let Some((item, size)) = items.next()
        {
            parcel.push(item);
            bytes += size + size_of::<T>();
        }
        Some(parcel).filter(|parcel| !parcel.is_empty())
    };
    std::thread::scope(|scope| {
        let (sender, parcels) = mpsc::sync_channel(2);
        let read = move || std::iter::from_fn(next_parcel).try_for_each(|parcel| sender.send(parcel));
        if is_much && std::thread::Builder::new().spawn_scoped(scope, read).is_ok() {
            parcels.into_iter().flatten().try_for_each(consume)
        } else {
            std::iter::from_fn(next_parcel).flatten().try_for_each(&mut consume)
        }
    })
}
