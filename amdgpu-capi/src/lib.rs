//! The native AMDGPU compiler for C. `include/amdgpu_isel.h` describes each item.
//!
//! ```
//! use amdgpu_capi::*;
//!
//! let ir = "define amdgpu_kernel void @k() { ret void }";
//! // SAFETY: the strings are whole, and the result is read before the session ends.
//! unsafe {
//!     let session = amdgpu_isel_session_new(c"gfx1100".as_ptr(), std::ptr::null());
//!     let result = &*amdgpu_isel_compile(session, ir.as_ptr().cast(), ir.len(), 0);
//!     assert_eq!((result.status, result.kernel_count), (Status::Ok, 1));
//!     amdgpu_isel_session_free(session);
//! }
//! ```

#[cfg(panic = "abort")]
compile_error!("this library returns a panic as an error, so it needs `panic = \"unwind\"`");

mod outcome;
mod panics;

pub use outcome::{CKernel, CResult, Status};

use amdgpu_target::{Compiled, Error, ErrorKind, FileType, Options};
use isel_codegen::{Log, LogEntry};
use outcome::Outcome;
use std::ffi::{CStr, c_char};
use std::sync::Arc;

/// `amdgpu_isel_session`.
pub struct Session {
    options: Options,
    /// It is made for the first compile, and again after a panic.
    compiler: Option<amdgpu_target::Session>,
    last: Option<Outcome>,
}

impl Session {
    fn compile(&mut self, ir: &[u8], format: i32) -> Result<Compiled, Error> {
        let format = match format {
            0 => FileType::Loadable,
            1 => FileType::Obj,
            2 => FileType::Asm,
            _ => return Err(Error::of(ErrorKind::Usage, format!("{format} is no format"))),
        };
        let ir = str::from_utf8(ir).map_err(|error| isel_codegen::llvm::not_text(ir, error))?;
        let mut compiler = match self.compiler.take() {
            Some(compiler) => compiler,
            None => amdgpu_target::Session::new(&self.options)?,
        };
        let compiled = compiler.compile(ir, format);
        self.compiler = Some(compiler);
        compiled
    }

    fn take_warnings(&self) -> String {
        let warning = |entry| match entry {
            LogEntry::Warning(warning) => Some(warning.as_warning()),
            _ => None,
        };
        self.options.log.iter().flat_map(|log| log.take()).filter_map(warning).collect()
    }
}

/// Makes a session.
///
/// # Safety
/// Each argument is null, or a string that ends with a zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn amdgpu_isel_session_new(
    cpu: *const c_char,
    features: *const c_char,
) -> *mut Session {
    let [cpu, features] = [cpu, features].map(|text| match text.is_null() {
        true => String::new(),
        // SAFETY: the caller's promise.
        false => unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned(),
    });
    let mut options = Options::new(cpu);
    (options.features, options.log) = (features, Some(Arc::new(Log::default())));
    Box::into_raw(Box::new(Session { options, compiler: None, last: None }))
}

/// Compiles IR text.
///
/// # Safety
/// `session` is null or a live session that no other thread uses. `ir` is null or has `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn amdgpu_isel_compile(
    session: *mut Session,
    ir: *const c_char,
    size: usize,
    format: i32,
) -> *const CResult {
    // SAFETY: the caller's promise.
    let Some(session) = unsafe { session.as_mut() }.filter(|_| !ir.is_null()) else {
        return const { &CResult::NULL_ARGUMENT };
    };
    // SAFETY: the caller's promise.
    let ir = unsafe { std::slice::from_raw_parts(ir.cast(), size) };
    let outcome =
        panics::catch(|| Outcome::new(session.compile(ir, format), session.take_warnings()));
    let outcome = outcome.unwrap_or_else(|bug| {
        session.options.log = Some(Arc::new(Log::default()));
        session.compiler = None;
        Outcome::new(Err(Error::of(ErrorKind::Internal, bug)), String::new())
    });
    &session.last.insert(outcome).result
}

/// Ends a session.
///
/// # Safety
/// `session` is null or a live session, which is not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn amdgpu_isel_session_free(session: *mut Session) {
    if !session.is_null() {
        // SAFETY: the caller's promise.
        drop(unsafe { Box::from_raw(session) });
    }
}
