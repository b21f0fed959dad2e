//! For each line of IR, the rules that its nodes went through, and why better patterns lost.

use super::misses::{Miss, Misses};
use super::{Choice, Inspector, Source, Stage, Subject};
use crate::ir::{FileId, Location};
use crate::{Error, ErrorKind};
use isel_runtime::{Dag, Description, Observer, PatternId, Phase, Rejection, Value};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::fmt::Write;

/// How many patterns are named for one failed check, unless all are asked for.
const NAMED: usize = 2;

/// One try of one table's patterns on a node.
struct Attempt {
    phase: Option<Phase>,
    source: Source,
    misses: Misses,
    winner: Option<PatternId>,
}

/// A line of a source file.
type Line = (FileId, u32);

/// Says for each line of the source which rules its nodes went through, and why better patterns lost.
pub struct Explain {
    /// The path of each file that has one.
    paths: BTreeMap<FileId, String>,
    functions: Choice,
    line: Option<usize>,
    shows_all: bool,
    description: Option<&'static Description<'static>>,
    /// The line of each place in the current function. The first is the function's own.
    lines: Vec<Line>,
    /// What there is to say, by line.
    notes: BTreeMap<Line, String>,
    /// A rewrite's attempt lasts until the next; those of selection last until the block is done.
    attempts: Vec<Attempt>,
    is_listening: bool,
    /// The nodes that selection started from.
    unselected: Vec<Value>,
}

impl Explain {
    /// Explains the function of this name and the line of this number, or else all. With `shows_all` it
    /// names every pattern that lost, and the rewrites that did not apply.
    pub fn new(function: Option<&str>, line: Option<usize>, shows_all: bool) -> Self {
        Self {
            paths: BTreeMap::new(),
            functions: Choice::new(function),
            line,
            shows_all,
            description: None,
            lines: Vec::new(),
            notes: BTreeMap::new(),
            attempts: Vec::new(),
            is_listening: false,
            unselected: Vec::new(),
        }
    }

    /// Checks that what was asked for is in the module.
    ///
    /// # Errors
    /// If the function or the line is not.
    pub fn check(&self) -> Result<(), Error> {
        self.functions.require("function")?;
        match self.line {
            Some(line) if self.notes.is_empty() => Err(Error::of(
                ErrorKind::Options,
                format!("no instruction or function starts on line {line}"),
            )),
            _ => Ok(()),
        }
    }

    /// The explanation. `name` and `source` are those of the module's default file, whose lines it quotes.
    /// `is_complete` says that selection ran to its end.
    pub fn report(&self, name: &str, source: &str, is_complete: bool) -> String {
        let mut out = String::new();
        let lines: Vec<_> = source.strip_prefix('\u{feff}').unwrap_or(source).lines().collect();
        for (&(file, line), notes) in &self.notes {
            let text = lines.get((line as usize).wrapping_sub(1)).copied().unwrap_or_default();
            let (name, text) = self.paths.get(&file).map_or((name, text), |path| (path, ""));
            let notes = match notes.as_str() {
                "" if !is_complete => continue,
                "" => {
                    "  no node of its own: it is unused, or part of another line's pattern or copy\n"
                }
                notes => notes,
            };
            let _ =
                writeln!(out, "{}\n{notes}", format!("{name}:{line}: {}", text.trim()).trim_end());
        }
        out
    }

    fn line_of(&self, dag: &Dag, node: Value) -> Option<Line> {
        let line = *self.lines.get(dag.place(node) as usize)?;
        self.line.is_none_or(|wanted| wanted == line.1 as usize).then_some(line)
    }

    fn describe(&self, dag: &Dag, node: Value) -> String {
        dag.describe(node, self.description.expect("a function has begun"))
    }

    /// Notes what became of a node, and by what.
    fn note(&mut self, dag: &Dag, node: Value, step: &str, verdict: &str, losers: &str) {
        let Some(line) = self.line_of(dag, node) else { return };
        let mut note = format!("  {step} `{}`\n{losers}    {verdict}\n", self.describe(dag, node));
        if dag.is_replaced(node) {
            let _ = writeln!(note, "    gives `{}`", self.describe(dag, dag.resolve(node)));
        }
        *self.notes.entry(line).or_default() += &note;
    }

    fn note_attempt(&mut self, dag: &Dag, attempt: Attempt) {
        let Attempt { phase, source, misses: Misses { root, mut list, .. }, winner } = attempt;
        let verdict = match winner {
            Some(pattern) => format!("won: {}", source.origin(pattern)),
            None if phase.is_some() && !self.shows_all => return,
            None if phase.is_none() && dag.is_replaced(root) => "won: a hook".to_owned(),
            None => "no pattern matches".to_owned(),
        };
        for miss in &mut list {
            miss.patterns.retain(|entry| winner.is_none_or(|winner| entry.0 < winner));
        }
        if !self.shows_all {
            merge_other_types(&mut list, winner, source);
            keep_nearest_forms(&mut list, source);
        }
        list.retain(|miss| !miss.patterns.is_empty());
        list.sort_by_key(|miss| miss.patterns[0]);
        let losers: String = list.iter().map(|miss| self.losers(miss, source)).collect();
        let name = |phase: Phase| Phase::STANDARD.get(usize::from(phase.0)).unwrap_or(&"Rewrite");
        self.note(dag, root, phase.map_or("Select", |phase| name(phase)), &verdict, &losers);
    }

    fn losers(&self, miss: &Miss, source: Source) -> String {
        let mut seen = FxHashSet::default();
        let mut origins: Vec<_> = miss.patterns.iter().map(|it| source.origin(it.0)).collect();
        origins.retain(|origin| seen.insert(origin.clone()));
        let count = origins.len();
        if !self.shows_all && count > NAMED + 1 {
            origins.splice(NAMED.., [format!("and {} more", count - NAMED)]);
        }
        let verb = if count == 1 { "needs" } else { "need" };
        format!("    lost: {}\n      {verb} {}\n", origins.join("\n          "), miss.demand)
    }

    fn note_attempts(&mut self, dag: &Dag) {
        for attempt in std::mem::take(&mut self.attempts) {
            self.note_attempt(dag, attempt);
        }
    }
}

/// Makes one miss of the patterns for other types, less those that are written on a line which is
/// named anyway.
fn merge_other_types(list: &mut Vec<Miss>, winner: Option<PatternId>, source: Source) {
    let others = list.extract_if(.., |miss| miss.is_of_root_type());
    let mut patterns: Vec<_> = others.flat_map(|miss| miss.patterns).collect();
    let named = list.iter().flat_map(|miss| &miss.patterns).map(|entry| entry.0).chain(winner);
    let named: FxHashSet<_> = named.map(|pattern| source.origin(pattern)).collect();
    patterns.retain(|entry| !named.contains(&source.origin(entry.0)));
    patterns.sort_unstable();
    list.push(Miss { demand: "that the node has another type".to_owned(), patterns });
}

/// Of the typed and commuted forms of each pattern as written, keeps the one that got furthest.
fn keep_nearest_forms(list: &mut [Miss], source: Source) {
    let mut forms: Vec<_> = list.iter().flat_map(|miss| miss.patterns.clone()).collect();
    forms.sort_unstable_by_key(|&(pattern, checks_left)| (checks_left, pattern));
    let mut seen = FxHashSet::default();
    forms.retain(|form| seen.insert(source.origin(form.0)));
    let nearest = FxHashSet::from_iter(forms);
    list.iter_mut().for_each(|miss| miss.patterns.retain(|form| nearest.contains(form)));
}

impl Inspector for Explain {
    fn begin_function(&mut self, subject: &Subject<'_>) -> bool {
        let instructions = subject.function.body.all_instructions().map(|it| it.location);
        let line = |location: Location| (location.file, location.line);
        self.lines =
            std::iter::once(subject.global.location).chain(instructions).map(line).collect();
        for &(file, _) in &self.lines {
            self.paths.extend(subject.module.file(file).map(|path| (file, path.to_owned())));
        }
        self.description = Some(&subject.sources[0].tables.description);
        let wanted =
            self.lines.iter().filter(|&&line| self.line.is_none_or(|it| it == line.1 as usize));
        if !self.functions.picks(subject.global.name.to_string()) || wanted.clone().next().is_none()
        {
            return false;
        }
        self.notes.extend(wanted.map(|&line| (line, String::new())));
        true
    }

    fn attempt(&mut self, dag: &Dag, node: Value, phase: Option<Phase>, source: Source) {
        if phase.is_some() {
            self.note_attempts(dag);
        }
        self.is_listening = self.line_of(dag, node).is_some();
        if let Some(description) = self.description.filter(|_| self.is_listening) {
            let misses = Misses { root: node, description, list: Vec::new() };
            self.attempts.push(Attempt { phase, source, misses, winner: None });
        }
    }

    fn rejected(&mut self, dag: &Dag, rejection: &Rejection<'_>) {
        if let Some(attempt) = self.attempts.last_mut().filter(|_| self.is_listening) {
            attempt.misses.rejected(dag, rejection);
        }
    }

    fn matched(&mut self, pattern: PatternId, _: Source) {
        if let Some(attempt) = self.attempts.last_mut().filter(|_| self.is_listening) {
            attempt.winner = Some(pattern);
        }
    }

    fn rewritten(&mut self, dag: &Dag, node: Value, code: Option<&'static str>) {
        self.note_attempts(dag);
        if let Some(code) = code {
            self.note(dag, node, "Rewrite", &format!("by {code}"), "");
        }
    }

    fn reached(&mut self, dag: &Dag, stage: Stage) {
        let tried: FxHashSet<_> = self.attempts.iter().map(|it| it.misses.root).collect();
        self.note_attempts(dag);
        for node in std::mem::take(&mut self.unselected) {
            if dag.is_replaced(node) && !tried.contains(&node) {
                let verdict = "by a hook, or by the pattern of its user";
                self.note(dag, node, "Select", verdict, "");
            }
        }
        if stage == Stage::Late {
            self.unselected = dag.live_nodes().collect();
        }
    }

    fn survives_block(&mut self, dag: &Dag) -> bool {
        self.note_attempts(dag);
        false
    }
}
