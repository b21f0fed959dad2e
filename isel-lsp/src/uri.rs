//! Between the protocol's URIs and paths.

use std::path::{Path, PathBuf};

use isel_dsl::source::identity;
use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b':');

/// The identity of the file. A buffer that is no file gets a relative path, which no file has.
pub fn to_path(uri: &Uri) -> PathBuf {
    if !uri.scheme().is_some_and(|scheme| scheme.eq_lowercase("file")) {
        return uri.as_str().replace('/', "%2F").into();
    }
    let path = percent_decode_str(uri.path().as_str());
    #[cfg(unix)]
    let path: std::ffi::OsString = std::os::unix::ffi::OsStringExt::from_vec(path.collect());
    #[cfg(not(unix))]
    let path = path.decode_utf8_lossy().trim_start_matches('/').to_owned();
    identity(Path::new(&path))
}

pub fn from_path(path: &Path) -> Option<Uri> {
    #[cfg(unix)]
    let bytes = path.as_os_str().as_encoded_bytes();
    #[cfg(not(unix))]
    let bytes =
        &format!("/{}", path.to_str()?.trim_start_matches(r"\\?\").replace('\\', "/")).into_bytes();
    format!("file://{}", percent_encode(bytes, ESCAPED)).parse().ok().filter(|_| path.is_absolute())
}
