//! What a compile gives, in C's types.

use amdgpu_target::{Compiled, Error, ErrorKind, Kernel};
use std::ffi::{CString, c_char};

/// The header's `AMDGPU_ISEL_OK` and those after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
#[expect(missing_docs, reason = "the header describes them")]
pub enum Status {
    Ok,
    BadIr,
    Unsupported,
    BadArgument,
    Internal,
}

/// `amdgpu_isel_kernel`.
#[repr(C)]
#[expect(missing_docs, reason = "the header describes them")]
pub struct CKernel {
    pub name: *const c_char,
    pub vgprs: u32,
    pub sgprs: u32,
    pub lds_bytes: u32,
    pub scratch_bytes: u32,
    pub has_dynamic_stack: u32,
    pub argument_bytes: u32,
    pub wave_size: u32,
}

/// `amdgpu_isel_result`.
#[repr(C)]
#[expect(missing_docs, reason = "the header describes them")]
pub struct CResult {
    pub status: Status,
    pub message: *const c_char,
    pub bytes: *const u8,
    pub size: usize,
    pub kernels: *const CKernel,
    pub kernel_count: usize,
}

impl CResult {
    pub(crate) const NULL_ARGUMENT: Self = Self {
        status: Status::BadArgument,
        message: c"error: the session or the IR is NULL\n".as_ptr(),
        bytes: std::ptr::null(),
        size: 0,
        kernels: std::ptr::null(),
        kernel_count: 0,
    };
}

/// A result with the buffers that it points into. They do not move when this does.
pub(crate) struct Outcome {
    pub result: CResult,
    _buffers: (Vec<Vec<u8>>, Vec<CKernel>),
}

impl Outcome {
    pub fn new(compiled: Result<Compiled, Error>, warnings: String) -> Self {
        let (status, message, bytes, kernels) = match compiled {
            Ok(compiled) => (Status::Ok, warnings, compiled.bytes, compiled.kernels),
            Err(error) => (status_of(&error), error.to_string(), Vec::new(), Vec::new()),
        };
        let mut buffers = Vec::new();
        let mut keep = |text: &str| {
            let text = CString::new(text.replace('\0', "\\00"))
                .expect("it has no zero")
                .into_bytes_with_nul();
            let address = text.as_ptr().cast();
            buffers.push(text);
            address
        };
        let describe = |kernel: &Kernel| CKernel {
            name: keep(&kernel.name),
            vgprs: kernel.vgprs,
            sgprs: kernel.sgprs,
            lds_bytes: kernel.lds_bytes,
            scratch_bytes: kernel.scratch_bytes,
            has_dynamic_stack: kernel.has_dynamic_stack.into(),
            argument_bytes: kernel.argument_bytes,
            wave_size: kernel.wave_size,
        };
        let kernels: Vec<_> = kernels.iter().map(describe).collect();
        let result = CResult {
            status,
            message: keep(&message),
            bytes: bytes.as_ptr(),
            size: bytes.len(),
            kernels: kernels.as_ptr(),
            kernel_count: kernels.len(),
        };
        buffers.push(bytes);
        Self { result, _buffers: (buffers, kernels) }
    }
}

fn status_of(error: &Error) -> Status {
    match error.kind() {
        ErrorKind::Syntax | ErrorKind::InvalidIr => Status::BadIr,
        ErrorKind::Options | ErrorKind::Usage | ErrorKind::NoBackend => Status::BadArgument,
        ErrorKind::Internal => Status::Internal,
        _ => Status::Unsupported,
    }
}
