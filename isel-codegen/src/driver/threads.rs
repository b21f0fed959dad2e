//! Shares the functions of a module among threads.

use super::{Prepared, Session};
use crate::ir::GlobalId;
use crate::{Error, Target};

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Makes the target of one more thread.
pub type NewTarget<'a, T> = &'a (dyn Fn() -> Result<T, Error> + Sync);

/// Selects every function, and has `keep` add each to its thread's share. It gets the function's
/// position among the module's definitions, and the session that holds it. The caller's share starts as `first`, and comes first.
pub(crate) fn for_each_function<T: Target, Share: Default + Send>(
    session: &mut Session<T>,
    new_target: Option<NewTarget<'_, T>>,
    module: &Prepared,
    first: Share,
    keep: impl Fn(&mut Share, usize, GlobalId, &mut Session<T>) -> Result<(), Error> + Sync,
) -> Result<Vec<Share>, Error> {
    let (definitions, next, options) =
        (module.definitions(), AtomicUsize::new(0), session.options.clone());
    let work = |session: &mut Session<T>, mut share: Share| {
        let (mut selection, mut failures) = (session.begin(module)?, Vec::new());
        loop {
            let position = next.fetch_add(1, Relaxed);
            let Some(&id) = definitions.get(position) else { return Ok((share, failures)) };
            match (selection.function(id), &options.inspector) {
                (Ok(_), None) => failures.extend(
                    keep(&mut share, position, id, selection.session)
                        .err()
                        .map(|it| (position, it)),
                ),
                (Err(error), inspector)
                    if inspector.as_ref().is_none_or(|it| !it.get().survives_function(&error)) =>
                {
                    failures.push((position, error));
                }
                _ => {}
            }
        }
    };
    let outcomes = std::thread::scope(|scope| {
        // The threads that do start take over the work of any that the system refuses.
        let spawn = |_| {
            let (new_target, options, work) = (new_target?, &options, &work);
            let run = move || work(&mut Session::new(new_target()?, options), Share::default());
            std::thread::Builder::new().spawn_scoped(scope, run).ok()
        };
        let others: Vec<_> = (1..options.jobs.min(definitions.len())).map_while(spawn).collect();
        let own = work(session, first);
        let join = |thread: std::thread::ScopedJoinHandle<'_, _>| {
            thread.join().unwrap_or_else(|payload| std::panic::resume_unwind(payload))
        };
        std::iter::once(own).chain(others.into_iter().map(join)).collect::<Result<Vec<_>, Error>>()
    })?;
    let (shares, failures): (Vec<_>, Vec<_>) = outcomes.into_iter().unzip();
    let mut failures = failures.concat();
    failures.sort_by_key(|&(position, _)| position);
    Error::all(failures.into_iter().map(|(_, error)| error)).map(|()| shares)
}
