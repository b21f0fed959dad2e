//! Runs a target's passes over the IR. Those that look at one function at a time run on several threads.

use super::Options;
use crate::Error;
use crate::ir::Module;

type FunctionPass<T> = fn(&T, &mut Module);

/// A pass that changes the IR before selection. It gets a valid module, and leaves one.
pub struct IrPass<T> {
    pub(super) name: &'static str,
    work: Work<T>,
}

enum Work<T> {
    Module(fn(&mut T, &mut Module) -> Result<(), Error>),
    /// With `on_threads` for this target, which only the pass's maker knows to be `Sync`.
    Functions(FunctionPass<T>, fn(&T, &mut Module, &[FunctionPass<T>], usize)),
}

impl<T> IrPass<T> {
    /// A pass that may change anything. Its name is for `--print-after`.
    pub fn of_module(
        name: &'static str,
        run: fn(&mut T, &mut Module) -> Result<(), Error>,
    ) -> Self {
        Self { name, work: Work::Module(run) }
    }

    /// A pass that changes each body by itself, and so may get a module with only some of them. Beyond that, it may
    /// only add types, constants, intrinsics and the [empty tuple](Module::empty_tuple).
    pub fn of_functions(name: &'static str, run: fn(&T, &mut Module)) -> Self
    where
        T: Sync,
    {
        Self { name, work: Work::Functions(run, on_threads) }
    }

    fn for_functions(&self) -> Option<FunctionPass<T>> {
        if let Work::Functions(run, _) = self.work { Some(run) } else { None }
    }
}

pub(super) fn run<T>(
    target: &mut T,
    mut passes: &[IrPass<T>],
    module: &mut Module,
    options: &Options,
) -> Result<(), Error> {
    while let Some(first) = passes.first() {
        let mut count = 1;
        match first.work {
            Work::Module(run) => run(target, module)?,
            Work::Functions(_, on_threads)
                if options.jobs > 1 && options.print_after.is_empty() =>
            {
                let row: Vec<_> = passes.iter().map_while(IrPass::for_functions).collect();
                on_threads(target, module, &row, options.jobs);
                count = row.len();
            }
            Work::Functions(run, _) => run(target, module),
        }
        let name = passes[count - 1].name;
        options.print_after(name, 0, || format!("\n{module}"));
        if cfg!(debug_assertions) {
            module.verify().map_err(|error| error.blaming(name))?;
        }
        passes = &passes[count..];
    }
    Ok(())
}

fn on_threads<T: Sync>(target: &T, module: &mut Module, passes: &[FunctionPass<T>], jobs: usize) {
    let run = |module: &mut Module| passes.iter().for_each(|pass| pass(target, module));
    let mut shares = module.take_shares(jobs);
    if shares.is_empty() {
        return run(module);
    }
    let base = &module.without_bodies();
    let run_share = &|share: &mut _| {
        let mut shard = base.clone();
        shard.put_bodies(std::mem::take(share));
        run(&mut shard);
        shard
    };
    std::thread::scope(|scope| {
        let spawn =
            |share| std::thread::Builder::new().spawn_scoped(scope, move || run_share(share));
        let threads: Vec<_> = shares.iter_mut().map(spawn).filter_map(Result::ok).collect();
        run(module);
        for thread in threads {
            let shard = thread.join().unwrap_or_else(|payload| std::panic::resume_unwind(payload));
            module.join_shard(base, shard);
        }
    });
    // The system has refused a thread for each share that is left.
    for share in shares.iter_mut().filter(|it| !it.is_empty()) {
        module.join_shard(base, run_share(share));
    }
}
