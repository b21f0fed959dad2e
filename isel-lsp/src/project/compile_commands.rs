//! Reads the list of TableGen runs that LLVM's CMake files write: a YAML document for each, with a
//! `filepath`, and `includes` that are joined by `;`.

use std::path::Path;

use yaml_rust2::parser::{Event, Parser};

use super::{Error, Root};

pub(crate) const FILE_NAME: &str = "tablegen_compile_commands.yml";

/// It follows the parser's events: a loaded document could grow without limit through aliases.
pub(super) fn parse(text: &str, path: &Path) -> Result<Vec<Root>, Error> {
    let error = |at: &yaml_rust2::scanner::Marker, cause: &str| Error {
        path: path.to_owned(),
        place: (at.line(), at.col() + 1),
        cause: cause.to_owned(),
    };
    let folder = path.parent().unwrap_or(path);
    let (mut parser, mut roots) = (Parser::new_from_str(text), vec![]);
    let mut entry: Option<(_, Vec<String>)> = None;
    loop {
        let (event, at) = parser.next_token().map_err(|why| error(why.marker(), why.info()))?;
        match (event, &mut entry) {
            (Event::StreamEnd, _) => return Ok(roots),
            (Event::MappingStart(..), None) => entry = Some((at, vec![])),
            (Event::Scalar(word, ..), Some((_, words))) => words.push(word),
            (Event::MappingEnd, Some((start, words))) => {
                let value = |key| words.chunks_exact(2).find(|it| it[0] == key).map(|it| &it[1]);
                let file =
                    value("filepath").ok_or_else(|| error(start, "this has no `filepath`"))?;
                let include = value("includes").into_iter().flat_map(|list| list.split(';'));
                let include =
                    include.filter(|it| !it.is_empty()).map(|it| folder.join(it)).collect();
                roots.push(Root { file: folder.join(file), include, define: vec![] });
                entry = None;
            }
            (Event::MappingStart(..) | Event::SequenceStart(..) | Event::Alias(_), _) => {
                return Err(error(&at, "expected `filepath` and `includes`, each with a string"));
            }
            _ => {}
        }
    }
}
