//! A run that a test watches while it goes on.

use crate::workspace::{PATIENCE, Ran};
use std::io::{self, Read};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// It is ended when dropped, so that a failed test leaves no process behind.
pub struct Running(pub Child, String);

impl Running {
    /// With a pipe for each standard stream, and out of the foreground of any terminal that the tests run on.
    pub fn start(mut command: Command) -> Running {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0);
        Running::as_it_is(command)
    }

    pub fn as_it_is(mut command: Command) -> Running {
        // A shell leaves SIGINT ignored for a job in the background, which these tests may be.
        // SAFETY: the child makes one async-signal-safe call.
        unsafe {
            command.pre_exec(|| {
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                Ok(())
            })
        };
        Running(command.spawn().unwrap(), format!("{command:?}"))
    }

    /// Reads and drops so many bytes of the output.
    pub fn skip(&mut self, bytes: u64) {
        let mut output = self.0.stdout.as_mut().unwrap().take(bytes);
        assert_eq!(io::copy(&mut output, &mut io::sink()).unwrap(), bytes);
    }

    pub fn signal(&self, signal: libc::c_int) {
        // SAFETY: a plain system call, at a child that has not been waited for.
        assert_eq!(unsafe { libc::kill(self.0.id() as libc::pid_t, signal) }, 0);
    }

    /// Waits for the end, while the pipes stay open and unread.
    pub fn end(mut self) -> Ran {
        wait_until(|| self.0.try_wait().unwrap().is_some());
        let err = self.0.stderr.take().map(|err| io::read_to_string(err).unwrap()).unwrap_or_default();
        Ran { line: self.1.clone(), code: self.0.wait().unwrap().code(), out: String::new(), err }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[track_caller]
pub fn wait_until(mut done: impl FnMut() -> bool) {
    let began = Instant::now();
    while !done() {
        assert!(began.elapsed() < PATIENCE, "waited in vain");
        std::thread::sleep(Duration::from_millis(5));
    }
}
