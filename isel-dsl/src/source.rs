//! The files that were read, and places in them.
//!
//! The preprocessor splices a file and all that it includes into one text. A [`Span`] is a range of
//! that text, so it tells both the place in a file and the chain of includes that led there.

use std::fmt;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use crate::limits;

/// The file to start from.
#[derive(Clone, Debug)]
pub enum Input {
    /// A file on disk.
    Path(PathBuf),
    /// Text in memory.
    Text {
        /// What messages call it, and the path beside which `include` looks first.
        name: String,
        /// Its TableGen source.
        text: String,
    },
    /// What a stream such as standard input gave. No file lies beside it.
    Stream {
        /// What messages call it.
        name: String,
        /// Its TableGen source.
        bytes: Vec<u8>,
    },
}

impl Input {
    /// Reads a stream to its end.
    ///
    /// # Errors
    /// If it cannot be read, or is over the limit for source text.
    pub fn read(name: impl Into<String>, stream: impl Read) -> io::Result<Self> {
        Ok(Self::Stream { name: name.into(), bytes: read_within_limit(stream)? })
    }
}

fn read_within_limit(stream: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = vec![];
    stream.take(limits::SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limits::SOURCE_BYTES {
        let message = format!("it is over the limit of {} MB", limits::SOURCE_BYTES >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(bytes)
}

/// What `-I` and `-D` say.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The folders in which `include` looks, in order, after that of the including file.
    pub include_dirs: Vec<PathBuf>,
    /// The preprocessor macros that are defined from the start.
    pub defines: Vec<String>,
}

/// What an editor adds to a run.
#[doc(hidden)]
#[derive(Clone, Debug, Default)]
pub struct Editor {
    /// The text of each open file, by its [`identity`]. It stands in for that on disk.
    pub unsaved: FxHashMap<PathBuf, Arc<str>>,
    /// Once this is set, the run ends soon, and its result means nothing.
    pub is_outdated: Arc<AtomicBool>,
}

/// One path for all the names of a file, which need not exist yet.
#[doc(hidden)]
pub fn identity(path: &Path) -> PathBuf {
    let in_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.to_owned())
}

/// A piece of source text. Spans order as the text is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// From the start of this span to the end of `last`.
    pub(crate) fn to(self, last: Span) -> Self {
        Self { start: self.start, end: last.end }
    }

    /// Whether `inner` lies within this span.
    pub fn contains(self, inner: Span) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }
}

/// Where a span starts. Prints as `path:line:column`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    /// The file, as the command line or the include path spells it.
    pub path: &'a Path,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.path.display(), self.line, self.column)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    Disk,
    Embedded,
    Memory,
    Stream,
}

#[derive(Debug)]
pub(crate) struct File {
    pub path: PathBuf,
    /// Each line ends in `\n`, and `?` stands for each byte that is not UTF-8.
    pub text: Arc<str>,
    pub storage: Storage,
    line_starts: OnceLock<Vec<u32>>,
    /// For each byte of the file that `text` lacks, the first offset in `text` that lies after it.
    dropped: Vec<usize>,
    /// The offset in `text` of each byte that is not UTF-8.
    undecodable: Vec<u32>,
}

impl File {
    fn decode(path: PathBuf, bytes: &[u8], storage: Storage) -> Self {
        let body = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let mut dropped = vec![0; bytes.len() - body.len()];
        let (mut text, mut undecodable) = (String::with_capacity(body.len()), vec![]);
        for chunk in body.utf8_chunks() {
            let mut lines = chunk.valid().split('\r');
            text.extend(lines.next());
            for line in lines {
                if line.starts_with('\n') {
                    dropped.push(text.len() + 1);
                } else {
                    text.push('\n');
                }
                text.push_str(line);
            }
            for _ in chunk.invalid() {
                undecodable.push(text.len() as u32);
                text.push('?');
            }
        }
        let (text, line_starts) = (text.into(), OnceLock::new());
        Self { path, text, storage, line_starts, dropped, undecodable }
    }

    /// The offset of the first byte from `offset` on that is not UTF-8.
    pub fn next_undecodable(&self, offset: usize) -> Option<usize> {
        let passed = self.undecodable.partition_point(|&at| (at as usize) < offset);
        self.undecodable.get(passed).map(|&at| at as usize)
    }

    /// Where an offset of `text` is in the file, which may have a byte-order mark and CRLFs.
    pub fn offset_on_disk(&self, offset: usize) -> usize {
        offset + self.dropped.partition_point(|&after| after <= offset)
    }

    /// The line of a byte offset, counted from 1, and the offset at which that line starts.
    pub fn line_of(&self, offset: usize) -> (usize, usize) {
        let starts = self.line_starts.get_or_init(|| {
            let breaks = self.text.match_indices('\n').map(|(at, _)| at as u32 + 1);
            std::iter::once(0).chain(breaks).collect()
        });
        let line = starts.partition_point(|&start| start as usize <= offset);
        (line, starts[line - 1] as usize)
    }
}

/// A run of the spliced text that comes from one file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    pub start: u32,
    pub file: usize,
    pub offset: u32,
    pub included_at: Option<Span>,
}

/// All the files that a run has read, whether it succeeded or not.
#[derive(Debug, Default)]
pub struct Sources {
    pub(crate) files: Vec<File>,
    pub(crate) segments: Vec<Segment>,
    pub(crate) editor: Option<Editor>,
}

impl Sources {
    /// The files read from disk, each once, in the order of reading.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().filter(|file| file.storage == Storage::Disk).map(|file| &*file.path)
    }

    /// As [`Sources::paths`], without the file that the run started from.
    pub fn included_paths(&self) -> impl Iterator<Item = &Path> {
        self.files
            .iter()
            .skip(1)
            .filter(|file| file.storage == Storage::Disk)
            .map(|file| &*file.path)
    }

    /// Where `span` starts.
    pub fn location(&self, span: Span) -> Location<'_> {
        let (file, range) = self.resolve(span);
        let (line, line_start) = file.line_of(range.start);
        let column = file.text[line_start..range.start].chars().count() + 1;
        Location { path: &file.path, line, column }
    }

    /// The first and the last line of `span`, counted from 1.
    pub fn lines(&self, span: Span) -> std::ops::RangeInclusive<usize> {
        let (file, range) = self.resolve(span);
        file.line_of(range.start).0..=file.line_of(range.end).0
    }

    /// The text of `span`, as far as it lies in one file.
    pub fn text(&self, span: Span) -> &str {
        let (file, range) = self.resolve(span);
        &file.text[range]
    }

    /// Where `word` last stands in `span`.
    pub(crate) fn find_word(&self, span: Span, word: &str) -> Option<Span> {
        let start = span.start as usize + self.text(span).rfind(word)?;
        Some(Span::new(start, start + word.len()))
    }

    /// Whether `span` is in one of the files that ship inside this crate.
    pub fn is_embedded(&self, span: Span) -> bool {
        self.resolve(span).0.storage == Storage::Embedded
    }

    /// The `include`s that led to `span`, the nearest first.
    pub fn include_chain(&self, span: Span) -> impl Iterator<Item = Span> {
        let parent = |span: &Span| self.segment(*span).included_at;
        std::iter::successors(parent(&span), parent)
    }

    pub(crate) fn segment(&self, span: Span) -> &Segment {
        &self.segments[self.segments.partition_point(|segment| segment.start <= span.start) - 1]
    }

    /// The file of `span` and its bytes there.
    pub(crate) fn resolve(&self, span: Span) -> (&File, std::ops::Range<usize>) {
        let segment = self.segment(span);
        let file = &self.files[segment.file];
        let offset = |at: u32| {
            let mut offset = file.text.len().min((at - segment.start + segment.offset) as usize);
            while !file.text.is_char_boundary(offset) {
                offset += 1;
            }
            offset
        };
        (file, offset(span.start)..offset(span.end.max(span.start)))
    }

    pub(crate) fn unsaved(&self, path: &Path) -> Option<Arc<str>> {
        self.editor.as_ref()?.unsaved.get(&identity(path)).cloned()
    }

    /// Whether an editor has no more use for the run.
    #[doc(hidden)]
    pub fn is_outdated(&self) -> bool {
        self.editor.as_ref().is_some_and(|editor| editor.is_outdated.load(Ordering::Relaxed))
    }

    pub(crate) fn add(&mut self, path: PathBuf, bytes: &[u8], storage: Storage) -> usize {
        self.files.push(File::decode(path, bytes, storage));
        self.files.len() - 1
    }

    pub(crate) fn read(&mut self, path: &Path) -> io::Result<usize> {
        if let Some(text) = self.unsaved(path) {
            return Ok(self.add(path.to_owned(), text.as_bytes(), Storage::Disk));
        }
        let bytes = read_within_limit(std::fs::File::open(path)?)?;
        Ok(self.add(path.to_owned(), &bytes, Storage::Disk))
    }
}
