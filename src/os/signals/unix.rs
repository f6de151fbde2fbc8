//! Signal handlers. They use only atomics and async-signal-safe calls.

use super::{CANCEL, GRACE, INTERRUPTED, SAVING_WORK, cancel_run, exit_code};
use libc::{c_int, sighandler_t};
use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, OnceLock};

/// More than any command has open.
static TEMPORARY_FILES: [OnceLock<CString>; 128] = [const { OnceLock::new() }; 128];
/// Whether a SIGINT came while this was the job in a terminal's foreground, as it does after Ctrl-C.
static FROM_TERMINAL: AtomicBool = AtomicBool::new(false);

/// Takes over the signals that end a process. One that the parent left ignored, as `nohup` does, stays so.
pub(crate) fn install() {
    LazyLock::force(&CANCEL);
    let stop = ask_to_stop as extern "C" fn(c_int) as sighandler_t;
    let end = end_at_once as extern "C" fn(c_int) as sighandler_t;
    // SAFETY: plain system calls on a local structure, for which all zeros is a valid value. No safe wrapper
    // lets a handler run for SIGBUS, or starts without a thread of its own.
    unsafe {
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action);
            if action.sa_sigaction != libc::SIG_IGN {
                (action.sa_sigaction, action.sa_flags) = (stop, libc::SA_RESTART);
                libc::sigaction(signal, &action, std::ptr::null_mut());
            }
        }
        for signal in [libc::SIGALRM, libc::SIGBUS, libc::SIGABRT] {
            libc::signal(signal, end);
        }
        // Let the write fail instead, with a cause that we can report.
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
    }
}

/// Notes a file or a folder to remove if the process has to end at once. A folder's files come first.
pub(crate) fn remove_on_abort(path: &Path) {
    let free = TEMPORARY_FILES.iter().find(|slot| slot.get().is_none());
    if let (Some(slot), Ok(path)) = (free, CString::new(path.as_os_str().as_bytes())) {
        let _ = slot.set(path);
    }
}

/// After Ctrl-C, ends the process by that signal. A shell takes any exit code to mean that the program has
/// dealt with it, and would go on with its loop.
pub(crate) fn die_of_terminal_signal() {
    if FROM_TERMINAL.load(Ordering::Relaxed) {
        // SAFETY: plain system calls without pointers.
        unsafe {
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            libc::raise(libc::SIGINT);
        }
    }
}

/// Ends the process without the clean-up of the libraries that it has loaded.
pub(crate) fn exit_at_once(code: u8) -> ! {
    // SAFETY: a plain system call without pointers.
    unsafe { libc::_exit(code.into()) }
}

extern "C" fn ask_to_stop(signal: c_int) {
    if signal == libc::SIGINT && is_in_the_foreground() {
        FROM_TERMINAL.store(true, Ordering::Relaxed);
    }
    cancel_run(signal as u8);
    let time = |tv_usec| libc::timeval { tv_sec: 0, tv_usec };
    let timer = libc::itimerval { it_interval: time(0), it_value: time(GRACE.as_micros() as _) };
    // SAFETY: a plain system call on a value that outlives it.
    unsafe { setitimer(libc::ITIMER_REAL, &timer, std::ptr::null_mut()) };
}

/// Only Linux tells whether a terminal or a program has sent a signal. Every system tells which job a terminal would signal.
fn is_in_the_foreground() -> bool {
    // SAFETY: these calls are async-signal-safe, and the string lives for ever.
    unsafe {
        let terminal = libc::open(c"/dev/tty".as_ptr(), libc::O_RDONLY | libc::O_NONBLOCK | libc::O_CLOEXEC);
        terminal >= 0 && (libc::tcgetpgrp(terminal) == libc::getpgrp(), libc::close(terminal)).0
    }
}

unsafe extern "C" {
    fn setitimer(which: c_int, new: *const libc::itimerval, old: *mut libc::itimerval) -> c_int;
}

extern "C" fn end_at_once(signal: c_int) {
    let (message, code) = match signal {
        libc::SIGBUS => {
            ("lanedoku: an input shrank or failed while it was mapped, so the output is not whole\n", 2)
        }
        // This is how Rust ends a process whose allocation has failed, after a message of its own.
        libc::SIGABRT => ("lanedoku: the run cannot go on, so the output is not whole\n", 2),
        _ if SAVING_WORK.load(Ordering::Relaxed) => return,
        _ => (INTERRUPTED, exit_code().unwrap_or(128 + signal as u8)),
    };
    // SAFETY: these calls are async-signal-safe, and the strings live for ever.
    unsafe {
        for path in TEMPORARY_FILES.iter().filter_map(OnceLock::get) {
            libc::unlink(path.as_ptr());
            libc::rmdir(path.as_ptr());
        }
        libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
        die_of_terminal_signal();
        libc::_exit(code.into());
    }
}
