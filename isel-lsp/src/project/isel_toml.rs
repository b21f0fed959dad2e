//! Reads an `isel.toml`.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use super::{Error, Root};

const VERSION: i64 = 1;

/// It is read first, since a later version may have other keys.
#[derive(Deserialize)]
struct Versioned {
    version: Option<Spanned<i64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: i64,
    #[serde(default)]
    root: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    file: Spanned<PathBuf>,
    #[serde(default)]
    include: Vec<PathBuf>,
    #[serde(default)]
    define: Vec<String>,
}

pub(super) fn parse(text: &str, path: &Path) -> Result<Vec<Root>, Error> {
    let error = |span: Range<usize>, cause: String| {
        let before = text.get(..span.start).unwrap_or_default();
        let column = before.chars().rev().take_while(|&char| char != '\n').count() + 1;
        Error { path: path.to_owned(), place: (before.matches('\n').count() + 1, column), cause }
    };
    let invalid =
        |why: toml::de::Error| error(why.span().unwrap_or_default(), why.message().into());
    match toml::from_str::<Versioned>(text).map_err(invalid)?.version {
        Some(version) if *version.get_ref() == VERSION => {}
        Some(version) => {
            let cause = format!("this isel reads version {VERSION}, not {}", version.get_ref());
            return Err(error(version.span(), cause));
        }
        None => return Err(error(0..0, format!("the file must start with `version = {VERSION}`"))),
    }
    let folder = path.parent().unwrap_or(path);
    let root = |Entry { file, include, define }| {
        if file.get_ref().as_os_str().is_empty() {
            return Err(error(file.span(), "`file` is empty".into()));
        }
        let include = include.iter().map(|it| folder.join(it)).collect();
        Ok(Root { file: folder.join(file.get_ref()), include, define })
    };
    toml::from_str::<File>(text).map_err(invalid)?.root.into_iter().map(root).collect()
}
