//! A kernel that computes `y = a * x + y`.
//!
//! rustup has no `core` for this target, so the file declares the few items of it that it needs.

#![feature(abi_gpu_kernel, auto_traits, intrinsics, lang_items, link_llvm_intrinsics)]
#![feature(no_core, rustc_attrs)]
#![allow(internal_features)]
#![no_core]

#[lang = "pointee_sized"]
trait PointeeSized {}
#[lang = "meta_sized"]
trait MetaSized: PointeeSized {}
#[lang = "sized"]
trait Sized: MetaSized {}
#[lang = "freeze"]
unsafe auto trait Freeze {}
#[lang = "destruct"]
trait Destruct {}
#[lang = "copy"]
trait Copy {}
impl Copy for f32 {}
impl Copy for u32 {}
impl Copy for usize {}
impl<T> Copy for *const T {}

#[rustc_intrinsic]
const fn wrapping_add<T: Copy>(a: T, b: T) -> T;
#[rustc_intrinsic]
const fn wrapping_mul<T: Copy>(a: T, b: T) -> T;
#[rustc_intrinsic]
const unsafe fn offset<Pointer, Distance>(start: Pointer, distance: Distance) -> Pointer;

unsafe extern "C" {
    #[link_name = "llvm.amdgcn.workitem.id.x"]
    safe fn local_id() -> u32;
    #[link_name = "llvm.amdgcn.workgroup.id.x"]
    safe fn group_id() -> u32;
    #[link_name = "llvm.fma.f32"]
    safe fn fma(a: f32, b: f32, c: f32) -> f32;
}

/// Launch it in workgroups of 64, with one thread for each value.
#[unsafe(no_mangle)]
pub unsafe extern "gpu-kernel" fn saxpy(a: f32, x: *const f32, y: *const f32) {
    let index = wrapping_add(wrapping_mul(group_id(), 64), local_id()) as usize;
    unsafe {
        let y = offset(y, index) as *mut f32;
        *y = fma(a, *offset(x, index), *y);
    }
}
