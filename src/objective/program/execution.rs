//! Running a program to its end, or to its timeout.

use std::io::{self, ErrorKind, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::ProgramError;
use super::kill::Mark;
use crate::objective::watch::interrupts;
use crate::panics::lock;

/// How often the timeout and the search are looked at.
const POLL: Duration = Duration::from_millis(10);

/// A program that has closed its output is about to end, so the first pause after that is short.
const FIRST_PAUSE: Duration = Duration::from_micros(50);

/// Output that is still open this long after a program's end is held by a process that it left behind.
const LINGERING: Duration = Duration::from_millis(500);

/// A Ctrl-C reaches the program and the search's handler at once, and the handler may take this long.
const HANDLER_TIME: Duration = Duration::from_millis(50);

/// At least this many of the last bytes of each stream are kept.
const KEPT_BYTES: usize = 1 << 16;

/// A message quotes at most this many characters of a line.
const QUOTED_CHARACTERS: usize = 300;

/// The last line of output that is not blank, if the `command` succeeds within its `timeout`.
pub fn last_line(mut command: Command, timeout: Option<Duration>) -> Result<String, ProgramError> {
    if interrupts() {
        return Err(ProgramError::Interrupted);
    }
    let program = command.get_program().to_owned();
    let failed = |cause| ProgramError::Io { program: program.clone(), cause };
    let mut run = Execution::start(&mut command).map_err(failed)?;
    let (began, mut pause) = (Instant::now(), FIRST_PAUSE);
    let status = loop {
        if let Some(status) = run.try_wait().map_err(failed)? {
            break status;
        }
        if interrupts() {
            return Err(ProgramError::Interrupted);
        }
        if let Some(limit) = timeout.filter(|&limit| began.elapsed() >= limit) {
            return Err(ProgramError::Timeout(limit));
        }
        if run.has_closed_output(POLL) {
            thread::sleep(pause);
            pause = POLL.min(2 * pause);
        }
    };
    if !run.has_closed_output(LINGERING) {
        run.mark.kill_all(None);
        run.has_closed_output(LINGERING);
    }
    if status.success() {
        return Ok(run.output.last_line());
    }
    thread::sleep(HANDLER_TIME);
    if interrupts() {
        return Err(ProgramError::Interrupted);
    }
    Err(ProgramError::Crash { status, complaint: shortened(&run.errors.last_line()) })
}

pub fn shortened(line: &str) -> String {
    line.chars().take(QUOTED_CHARACTERS).collect()
}

/// A program that has been started. To drop it before its end kills it, with all that it has started.
struct Execution {
    child: Child,
    mark: Mark,
    has_ended: bool,
    output: Tail,
    errors: Tail,
    /// Nothing is sent here. The reader of each stream holds a sender until that stream closes.
    closing: Receiver<()>,
}

impl Execution {
    fn start(command: &mut Command) -> io::Result<Self> {
        let mark = Mark::new(command);
        let child =
            command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let (open, closing) = channel();
        let (output, errors) = (Tail::default(), Tail::default());
        let mut run = Self { child, mark, has_ended: false, output, errors, closing };
        run.output.follow(run.child.stdout.take().expect("it is piped"), open.clone())?;
        run.errors.follow(run.child.stderr.take().expect("it is piped"), open)?;
        Ok(run)
    }

    fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        let status = self.child.try_wait()?;
        self.has_ended = status.is_some();
        Ok(status)
    }

    /// Whether both streams close within this `patience`.
    fn has_closed_output(&self, patience: Duration) -> bool {
        self.closing.recv_timeout(patience) == Err(RecvTimeoutError::Disconnected)
    }
}

impl Drop for Execution {
    fn drop(&mut self) {
        if !self.has_ended {
            self.mark.kill_all(Some(self.child.id()));
            // The system may not list its processes. Nothing more can be done if this fails too.
            _ = self.child.kill().and_then(|()| self.child.wait());
        }
    }
}

/// The end of a stream, which a thread reads so that the program never waits on a full pipe.
#[derive(Default)]
struct Tail(Arc<Mutex<Vec<u8>>>);

impl Tail {
    /// Reads `stream` to its end, and then drops the sender that says that it is `open`.
    fn follow(&self, mut stream: impl Read + Send + 'static, open: Sender<()>) -> io::Result<()> {
        let tail = Arc::clone(&self.0);
        let read = move || {
            let mut piece = [0; 8_192];
            loop {
                let length = match stream.read(&mut piece) {
                    Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                    Ok(0) | Err(_) => return drop(open),
                    Ok(length) => length,
                };
                let bytes = &mut *lock(&tail);
                if bytes.len() > 2 * KEPT_BYTES {
                    bytes.drain(..KEPT_BYTES);
                }
                bytes.extend(&piece[..length]);
            }
        };
        thread::Builder::new().name("microbat".into()).spawn(read).map(drop)
    }

    fn last_line(&self) -> String {
        let bytes = lock(&self.0);
        let text = String::from_utf8_lossy(&bytes);
        text.trim_end().rsplit(['\n', '\r']).next().unwrap_or_default().trim().to_owned()
    }
}
