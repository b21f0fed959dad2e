//! Counts how often each pattern wins.

use super::{Inspector, Source, Subject};
use crate::Error;
use isel_runtime::{PatternId, Tables};
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

/// Counts how often each pattern wins, over any number of modules.
#[derive(Default)]
pub struct Coverage {
    /// It counts the back end's generic rewrites, and not the target's patterns.
    is_generic: bool,
    keeps_going: bool,
    /// A command may have several targets.
    counts: Vec<(&'static Tables<'static>, Vec<u64>)>,
    /// How many functions it has seen.
    pub functions: usize,
    /// How many of those could not be selected.
    pub failures: usize,
}

/// A `def` or a `defm`, with all the patterns that it has a part in making.
#[derive(Default)]
struct Line {
    matches: u64,
    fired: usize,
    patterns: usize,
}

impl Coverage {
    /// With `is_generic` it counts the back end's rewrites, and not the target's patterns. With
    /// `keeps_going`, a function that cannot be selected is no error.
    pub fn new(is_generic: bool, keeps_going: bool) -> Self {
        Self { is_generic, keeps_going, ..Self::default() }
    }

    fn counts_of(&mut self, tables: &'static Tables<'static>) -> &mut [u64] {
        let known = self.counts.iter().position(|entry| std::ptr::eq(entry.0, tables));
        let index = known.unwrap_or_else(|| {
            self.counts.push((tables, vec![0; tables.patterns().len()]));
            self.counts.len() - 1
        });
        &mut self.counts[index].1
    }

    fn files(&self) -> BTreeMap<&'static str, BTreeMap<u32, Line>> {
        let mut files = BTreeMap::<_, BTreeMap<_, Line>>::new();
        for (tables, counts) in &self.counts {
            for (pattern, &count) in tables.patterns().zip(counts) {
                let mut places: Vec<_> = tables.origin(pattern).lines().collect();
                places.sort_unstable();
                places.dedup();
                for (file, number) in places {
                    let line = files.entry(file).or_default().entry(number).or_default();
                    line.matches += count;
                    line.fired += usize::from(count > 0);
                    line.patterns += 1;
                }
            }
        }
        files
    }

    /// A row for each line, or with `only_never` for each of which no pattern fired.
    pub fn table(&self, root: &Path, only_never: bool) -> String {
        let mut out = format!("{:>9}  {:>13}  line\n", "matches", "patterns hit");
        let (mut lines, mut lines_fired) = (0, 0);
        for (file, rows) in self.files() {
            for (number, Line { matches, fired, patterns }) in rows {
                (lines, lines_fired) = (lines + 1, lines_fired + usize::from(fired > 0));
                if fired == 0 || !only_never {
                    let (share, path) = (format!("{fired}/{patterns}"), root.join(file));
                    let _ = writeln!(out, "{matches:>9}  {share:>13}  {}:{number}", path.display());
                }
            }
        }
        let counts = || self.counts.iter().flat_map(|entry| &entry.1);
        let (fired, patterns) = (counts().filter(|&&count| count > 0).count(), counts().count());
        out + &format!(
            "\n{lines_fired} of {lines} lines and {fired} of {patterns} patterns fired\n"
        )
    }

    /// A tracefile, as `genhtml` and editors read.
    pub fn lcov(&self, root: &Path) -> String {
        let mut out = String::new();
        for (file, rows) in self.files() {
            let _ = writeln!(out, "SF:{}", root.join(file).display());
            for (number, line) in &rows {
                let _ = writeln!(out, "DA:{number},{}", line.matches);
            }
            let hit = rows.values().filter(|line| line.fired > 0).count();
            let _ = writeln!(out, "LF:{}\nLH:{hit}\nend_of_record", rows.len());
        }
        out
    }
}

impl Inspector for Coverage {
    fn begin_function(&mut self, subject: &Subject<'_>) -> bool {
        self.counts_of(subject.sources[usize::from(self.is_generic)].tables);
        self.functions += 1;
        true
    }

    fn matched(&mut self, pattern: PatternId, source: Source) {
        if source.is_generic == self.is_generic {
            self.counts_of(source.tables)[pattern.index()] += 1;
        }
    }

    fn survives_function(&mut self, _: &Error) -> bool {
        self.failures += 1;
        self.keeps_going
    }
}
