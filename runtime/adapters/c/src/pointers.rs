//! Reading and writing structs, lists and text through a caller's pointers.
//!
//! Each function here needs what the header asks: a pointer is null, or points to what its type says, for as many bytes
//! as its `size` says.

use crate::status::{Result, bad_argument};
use crate::types::*;
use std::ffi::{CStr, c_char};
use std::marker::PhantomData;

/// A struct that starts with its size.
pub trait Growing: Copy + Default {
    /// Its size in the release that added it. When a struct grows, write that number here.
    const FIRST_SIZE: usize = size_of::<Self>();
}

impl Growing for MobsmithBatch {}
impl Growing for MobsmithDiagnostic {}
impl Growing for MobsmithEntity {}
impl Growing for MobsmithEvent {}
impl Growing for MobsmithFrame {}
impl Growing for MobsmithHost {}
impl Growing for MobsmithOptions {}
impl Growing for MobsmithSound {}
impl Growing for MobsmithTexture {}
impl Growing for MobsmithType {}

/// A caller's array of structs, which may be of an earlier or a later release.
pub struct Structs<T> {
    first: *mut u8,
    stride: usize,
    count: usize,
    of: PhantomData<T>,
}

impl<T: Growing> Structs<T> {
    /// # Safety
    ///
    /// As the module says, for `count` of them, until this is dropped. To be written, they must be writable.
    pub unsafe fn many(first: *const T, count: usize) -> Result<Self> {
        let name = || std::any::type_name::<T>().rsplit(':').next().unwrap_or_default();
        let stride = match count {
            0 => T::FIRST_SIZE,
            _ if first.is_null() => return Err(bad_argument(format!("a pointer to a {} is null", name()))),
            // SAFETY: it is not null, and every release's struct starts with its size.
            _ => unsafe { first.cast::<usize>().read_unaligned() },
        };
        if stride < T::FIRST_SIZE {
            return Err(bad_argument(format!("set the `size` of a {} to its sizeof", name())));
        }
        Ok(Self { first: first.cast_mut().cast(), stride, count, of: PhantomData })
    }

    /// # Safety
    ///
    /// The same, for one.
    pub unsafe fn one(pointer: *const T) -> Result<Self> {
        // SAFETY: the caller's promise.
        unsafe { Self::many(pointer, 1) }
    }

    /// The bytes that both releases know, for the struct at `index`.
    fn shared(&self, index: usize) -> (*mut u8, usize) {
        assert!(index < self.count);
        (self.first.wrapping_add(index * self.stride), self.stride.min(size_of::<T>()))
    }

    /// Fields that the caller's release lacks are zero.
    #[inline]
    pub fn read(&self, index: usize) -> T {
        let ((from, bytes), mut value) = (self.shared(index), T::default());
        // SAFETY: both have this many bytes, and `value` is a local.
        unsafe { from.copy_to_nonoverlapping((&raw mut value).cast(), bytes) };
        value
    }

    /// Leaves `size`, and any fields that this release lacks, as they are.
    #[inline]
    pub fn write(&self, index: usize, value: T) {
        let ((to, bytes), skipped) = (self.shared(index), size_of::<usize>());
        // SAFETY: as for reading.
        unsafe {
            to.add(skipped).copy_from_nonoverlapping((&raw const value).cast::<u8>().add(skipped), bytes - skipped)
        };
    }
}

/// `None` for null.
///
/// # Safety
///
/// As the module says, for as long as the text is used.
pub unsafe fn optional_text<'a>(pointer: *const c_char) -> Result<Option<&'a str>> {
    // SAFETY: it is not null, so it ends with a NUL.
    let text = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) });
    text.map(|text| text.to_str().map_err(|_| bad_argument("some text is not UTF-8"))).transpose()
}

/// # Safety
///
/// The same.
pub unsafe fn text<'a>(pointer: *const c_char) -> Result<&'a str> {
    // SAFETY: the caller's promise.
    unsafe { optional_text(pointer) }?.ok_or_else(|| bad_argument("a pointer to text is null"))
}

/// Null is an empty list.
///
/// # Safety
///
/// The same, and the list ends with a null.
pub unsafe fn texts<'a>(list: *const *const c_char) -> Result<Vec<&'a str>> {
    // SAFETY: it stops at the null, so each that it reads is in the list.
    let each =
        (0..).take_while(|_| !list.is_null()).map_while(|index| unsafe { optional_text(*list.add(index)) }.transpose());
    each.collect()
}

/// A game's callbacks.
pub struct Callbacks(pub MobsmithHost);

// SAFETY: `user` is only handed back to the game, on the thread that the game itself is calling from.
unsafe impl Send for Callbacks {}

impl Callbacks {
    /// What `call` answers. `None` when there is no such callback, or it refuses.
    pub fn call(&self, [action, pack, arguments]: [&CStr; 3]) -> Option<String> {
        let answer = self.0.call?(self.0.user, action.as_ptr(), pack.as_ptr(), arguments.as_ptr());
        // SAFETY: the header asks the callback for text or null, which is copied at once.
        unsafe { optional_text(answer) }.ok()?.map(String::from)
    }
}
