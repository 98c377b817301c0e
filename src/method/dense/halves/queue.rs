//! Sharing out buckets among threads. Whichever thread finds no batch waiting opens the next bucket.

use crate::Result;
use crate::base::Context;
use rayon::prelude::*;
use std::collections::VecDeque;
use std::sync::{Condvar, Mutex};

struct Queue<B, T> {
    buckets: Vec<B>,
    batches: VecDeque<T>,
    /// The threads that are opening a bucket.
    opening: usize,
    failed: bool,
}

/// Takes the buckets from the last to the first. The last batches of each are the largest, and may have
/// to take turns with one scratch, so every other thread begins with the first.
pub(super) fn share_out<W: Send, B: Send, T: Send>(
    context: &Context,
    workers: &mut [W],
    buckets: Vec<B>,
    open: impl Fn(B) -> Result<Vec<T>> + Sync,
    run: impl Fn(&mut W, T) -> Result<()> + Sync,
) -> Result<()> {
    let (queue, opened) = (
        Mutex::new(Queue { buckets, batches: VecDeque::new(), opening: 0, failed: false }),
        Condvar::new(),
    );
    let lock = || queue.lock().expect("no thread panicked");
    // Says whether there may be more to do.
    let turn = |index: usize, worker: &mut W| -> Result<bool> {
        context.proceed()?;
        let idle = |queue: &mut Queue<B, T>| {
            queue.opening > 0 && queue.batches.is_empty() && queue.buckets.is_empty()
        };
        let mut queue = opened.wait_while(lock(), idle).expect("no thread panicked");
        if queue.failed {
            return Ok(false);
        }
        let next = if index.is_multiple_of(2) { VecDeque::pop_back } else { VecDeque::pop_front };
        if let Some(batch) = next(&mut queue.batches) {
            drop(queue);
            return run(worker, batch).map(|()| true);
        }
        let Some(bucket) = queue.buckets.pop() else { return Ok(false) };
        queue.opening += 1;
        drop(queue);
        let (batches, mut queue) = (open(bucket), lock());
        queue.opening -= 1;
        opened.notify_all();
        queue.batches.extend(batches?);
        Ok(true)
    };
    let work = |(index, worker): (usize, &mut W)| {
        while turn(index, worker).inspect_err(|_| lock().failed = true)? {}
        Ok(())
    };
    match workers {
        [alone] => work((0, alone)),
        _ => context
            .pool()?
            .install(|| workers.par_iter_mut().enumerate().with_max_len(1).try_for_each(work)),
    }
}
