//! Ctrl-C and its kin.
//!
//! A signal sets the cancel flag, and the run unwinds and cleans up as after any error. A thread may be
//! stuck in a read or a write, though, so a timer then ends the process, after removing its temporary files.

use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};
use std::sync::{Arc, LazyLock};

static CANCEL: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// 128 and the number of the first signal, or 0.
static EXIT_CODE: AtomicU8 = AtomicU8::new(0);

pub(super) fn cancel_flag() -> Arc<AtomicBool> {
    Arc::clone(&CANCEL)
}

/// The exit code, if a signal has come.
pub(super) fn exit_code() -> Option<u8> {
    Some(EXIT_CODE.load(Ordering::Relaxed)).filter(|&code| code != 0)
}

#[cfg(unix)]
pub(super) use unix::{install, remove_on_abort, take_time};

#[cfg(not(unix))]
pub(super) fn install() {}
#[cfg(not(unix))]
pub(super) fn remove_on_abort(_: &Path) {}
#[cfg(not(unix))]
pub(super) fn take_time() {}

#[cfg(unix)]
mod unix {
    use super::*;
    use libc::c_int;
    use std::ffi::CString;
    use std::os::unix::ffi::OsStrExt;
    use std::sync::OnceLock;

    /// How long the orderly way out may take.
    const GRACE_MICROSECONDS: libc::suseconds_t = 600_000;

    /// More than any command has open.
    static TEMPORARY_FILES: [OnceLock<CString>; 16] = [const { OnceLock::new() }; 16];
    static PATIENT: AtomicBool = AtomicBool::new(false);

    pub fn install() {
        LazyLock::force(&CANCEL);
        let (ask, abort) = (ask_to_stop as extern "C" fn(c_int), abort as extern "C" fn(c_int));
        // SAFETY: the handlers use only atomics and async-signal-safe calls. No safe wrapper lets a
        // handler run for SIGBUS, or starts without a thread of its own.
        unsafe {
            libc::signal(libc::SIGINT, ask as libc::sighandler_t);
            libc::signal(libc::SIGTERM, ask as libc::sighandler_t);
            if libc::signal(libc::SIGHUP, ask as libc::sighandler_t) == libc::SIG_IGN {
                // `nohup` asked for that.
                libc::signal(libc::SIGHUP, libc::SIG_IGN);
            }
            libc::signal(libc::SIGALRM, abort as libc::sighandler_t);
            libc::signal(libc::SIGBUS, abort as libc::sighandler_t);
            // Let the write fail instead, with a cause that we can report.
            libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
            libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        }
    }

    /// Notes a file or a folder to remove if the process has to end at once. A folder's files come first.
    pub fn remove_on_abort(path: &Path) {
        let free = TEMPORARY_FILES.iter().find(|slot| slot.get().is_none());
        if let (Some(slot), Ok(path)) = (free, CString::new(path.as_os_str().as_bytes())) {
            let _ = slot.set(path);
        }
    }

    /// From now on there is work to save and nothing can block, so only a second signal ends the process.
    pub fn take_time() {
        PATIENT.store(true, Ordering::Relaxed);
    }

    extern "C" fn ask_to_stop(signal: c_int) {
        CANCEL.store(true, Ordering::Relaxed);
        if EXIT_CODE.compare_exchange(0, 128 + signal as u8, Ordering::Relaxed, Ordering::Relaxed).is_err() {
            PATIENT.store(false, Ordering::Relaxed);
        }
        let time = |tv_usec| libc::timeval { tv_sec: 0, tv_usec };
        let timer = libc::itimerval { it_interval: time(0), it_value: time(GRACE_MICROSECONDS) };
        // SAFETY: a plain system call on a value that outlives it.
        unsafe { setitimer(libc::ITIMER_REAL, &timer, std::ptr::null_mut()) };
    }

    unsafe extern "C" {
        fn setitimer(which: c_int, new: *const libc::itimerval, old: *mut libc::itimerval) -> c_int;
    }

    extern "C" fn abort(signal: c_int) {
        let (message, code) = if signal == libc::SIGBUS {
            ("lanedoku: an input shrank or failed while it was mapped, so the output is not whole\n", 2)
        } else if PATIENT.load(Ordering::Relaxed) {
            return;
        } else {
            ("lanedoku: interrupted\n", exit_code().unwrap_or(128 + signal as u8))
        };
        // SAFETY: these calls are async-signal-safe, and the strings live for ever.
        unsafe {
            for path in TEMPORARY_FILES.iter().filter_map(OnceLock::get) {
                libc::unlink(path.as_ptr());
                libc::rmdir(path.as_ptr());
            }
            libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
            libc::_exit(code.into());
        }
    }
}
