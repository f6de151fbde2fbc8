//! From Rust's errors and panics to codes and a message.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Why a call did nothing. A bad puzzle is no error: it gets its status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum LanedokuError {
    /// The call succeeded.
    None = 0,
    /// A pointer is NULL or misaligned, or a number is out of range.
    Argument = 1,
    /// No puzzle can meet the recipe, or the work does not fit in memory.
    Impossible = 2,
    /// The generator used up its attempts on one puzzle.
    GaveUp = 3,
    /// The system refused to start the threads.
    Threads = 4,
    /// A fault in the library.
    Internal = 5,
}

pub(crate) struct Failure(pub LanedokuError, pub String);

pub(crate) fn bad_argument(message: String) -> Failure {
    Failure(LanedokuError::Argument, message)
}

impl From<lanedoku::Error> for Failure {
    fn from(error: lanedoku::Error) -> Failure {
        let code = match error {
            lanedoku::Error::Impossible(_) => LanedokuError::Impossible,
            lanedoku::Error::GaveUp { .. } => LanedokuError::GaveUp,
            lanedoku::Error::Threads { .. } => LanedokuError::Threads,
            _ => LanedokuError::Internal,
        };
        Failure(code, error.to_string())
    }
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

/// Runs the body of an exported function. No panic may unwind into C.
pub(crate) fn guarded(body: impl FnOnce() -> Result<(), Failure>) -> LanedokuError {
    let Failure(code, message) = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return LanedokuError::None,
        Ok(Err(failure)) => failure,
        Err(_) => Failure(LanedokuError::Internal, "the library panicked".into()),
    };
    // While its thread ends, the message is gone, and the code must do.
    let _ = MESSAGE.try_with(|last| last.replace(CString::new(message).unwrap_or_default()));
    code
}

/// The cause of this thread's last error, or "" if it had none. The string lasts until the next one.
#[unsafe(no_mangle)]
pub extern "C" fn lanedoku_last_error() -> *const c_char {
    MESSAGE.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[cfg(test)]
mod tests;
