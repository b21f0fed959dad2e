//! Runs the compiler on other threads, so that the server always listens.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;

use isel_dsl::limits::on_large_stack;
use isel_dsl::source::identity;

use super::Event;
use super::plan::{self, Plan};
use super::workspace::Workspace;
use crate::documents::Documents;
use crate::project::Root;
use crate::queries::messages::{self, Messages};
use crate::snapshot::{ProofCheck, Purpose, Snapshot};

/// An outdated run ends at its next check. Until then it counts against this limit.
const THREADS: usize = 2;

pub enum Outcome {
    Planned(Plan),
    Read(Root, Purpose, Box<Snapshot>, Messages),
}

pub struct Worker {
    events: Sender<Event>,
    check_proofs: ProofCheck,
    current: Option<Job>,
    threads: usize,
}

struct Job {
    /// `None` for a plan.
    unit: Option<(Root, Purpose)>,
    is_outdated: Arc<AtomicBool>,
}

impl Worker {
    pub fn new(events: Sender<Event>, check_proofs: ProofCheck) -> Self {
        Self { events, check_proofs, current: None, threads: 0 }
    }

    /// Starts the most urgent work, unless some is under way.
    pub fn start(
        &mut self,
        workspace: &Workspace,
        documents: &Documents,
        folders: &[PathBuf],
        focus: &Path,
    ) {
        if self.current.is_some() || self.threads >= THREADS {
            return;
        }
        let editor = documents.editor();
        let is_outdated = editor.is_outdated.clone();
        if workspace.needs_plan {
            let before: Vec<_> =
                workspace.units.iter().map(|it| (it.root.clone(), it.files.clone())).collect();
            let folders = folders.to_vec();
            let work = move || Outcome::Planned(plan::make(&editor, &folders, &before));
            self.spawn(Job { unit: None, is_outdated }, work);
        } else if let Some(unit) = workspace.most_urgent(focus) {
            let (root, purpose, documents) = (unit.root.clone(), unit.purpose, documents.clone());
            let (job, check) =
                (Job { unit: Some((root.clone(), purpose)), is_outdated }, self.check_proofs);
            self.spawn(job, move || {
                let snapshot = Snapshot::take(&root, purpose, &documents, editor, check);
                let messages = messages::collect(&snapshot, identity(&root.file), &documents);
                Outcome::Read(root, purpose, snapshot.into(), messages)
            });
        }
    }

    fn spawn(&mut self, job: Job, work: impl FnOnce() -> Outcome + Send + 'static) {
        let (events, is_outdated) = (self.events.clone(), job.is_outdated.clone());
        let run = move || drop(events.send(Event::Done(is_outdated, on_large_stack(work))));
        // Without a thread, the next event tries again.
        if std::thread::Builder::new().spawn(run).is_ok() {
            (self.current, self.threads) = (Some(job), self.threads + 1);
        }
    }

    /// Whether the result of the job with this flag is still wanted.
    pub fn finish(&mut self, is_outdated: &Arc<AtomicBool>) -> bool {
        self.threads -= 1;
        self.current.take_if(|job| Arc::ptr_eq(&job.is_outdated, is_outdated)).is_some()
    }

    /// Drops the present job if it passes `test`.
    pub fn drop_if(&mut self, test: impl FnOnce(Option<&(Root, Purpose)>) -> bool) {
        if let Some(job) = self.current.take_if(|job| test(job.unit.as_ref())) {
            job.is_outdated.store(true, Ordering::Relaxed);
        }
    }
}
