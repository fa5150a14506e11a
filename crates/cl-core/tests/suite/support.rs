//! The queue under test, and tests that need a process of their own.

use cl_core::internal::Quirks;
use cl_core::{Arg, Buffer, Device, NdRange, Program, Queue, Result};
use std::process::Command;
use std::sync::LazyLock;
use tracing::{Event, Metadata, Subscriber, span};

/// A new queue, on the platform that `CLKIT_TEST_PLATFORM` names.
pub(crate) fn queue() -> Queue {
    let queue = Queue::best().unwrap();
    let device = queue.device();
    let platform = format!("{} {}", device.platform_name(), device.platform_version());
    let wanted = std::env::var("CLKIT_TEST_PLATFORM").unwrap_or_default();
    assert!(platform.contains(&wanted), "testing on {platform}, not on {wanted}");
    queue
}

/// The device as it is, and as if its driver allowed no more with buffers than OpenCL does.
pub(crate) fn ways_to_stage() -> [Device; 2] {
    static DEVICES: LazyLock<[Device; 2]> = LazyLock::new(|| {
        let device = queue().device();
        let strict = Quirks { shares_buffers_among_queues: false, ..device.quirks() };
        // SAFETY: it asks less of the driver.
        [device, unsafe { device.with_quirks(strict) }]
    });
    *DEVICES
}

#[track_caller]
pub(crate) fn assert_refused<T>(outcome: Result<T>, cause: &str) {
    let message = outcome.err().expect("the call succeeded").to_string();
    assert!(message.contains(cause), "{message:?} does not say {cause:?}");
}

/// Queues work that takes a while, and then sets every element to 7.
pub(crate) fn slow_fill(buffer: &mut Buffer<u32>) -> Result<()> {
    let source = "kernel void fill(global uint *out, uint len, uint rounds) {
        uint x = len;
        for (uint i = 0; i < rounds; i++) x = (x ^ x >> 7) * 2654435761u | 1;
        for (uint i = 0; i < len; i++) out[i] = 6 + (x & 1);
    }";
    let (queue, len) = (buffer.queue().clone(), buffer.len() as u32);
    let rounds: u32 = if queue.device().quirks().interprets_kernels { 10 } else { 10_000_000 };
    let fill = Program::builder(source).build(queue.device())?.kernel("fill")?;
    let args = [Arg::buffer_mut(buffer), Arg::value(len), Arg::value(rounds)];
    // SAFETY: the arguments match, and the one work-item stays below `len`.
    unsafe { fill.launch(&queue, &NdRange::new(1)?, &args) }
}

/// Whether this process was started by [`child`].
pub(crate) fn is_child() -> bool {
    std::env::var_os("CLKIT_TEST_CHILD").is_some()
}

/// A command that runs the test `name` again, in a new process.
pub(crate) fn child(name: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", name, "--nocapture"]).env("CLKIT_TEST_CHILD", "1");
    command
        .envs(cl_core::internal::driver_list().map(|list| ("OCL_ICD_FILENAMES", list)))
        .env_remove("OCLGRIND_LOG");
    command
}

/// What a command printed. It must succeed.
#[track_caller]
pub(crate) fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Hands `hear` the fields of each `tracing` event of `target`, for the rest of the process.
pub(crate) fn listen(target: &'static str, hear: fn(String)) {
    tracing::subscriber::set_global_default(Listener(target, hear)).unwrap();
}

struct Listener(&'static str, fn(String));

impl Subscriber for Listener {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target() == self.0
    }

    fn event(&self, event: &Event<'_>) {
        let mut line = String::new();
        event.record(&mut |field: &tracing::field::Field, value: &dyn std::fmt::Debug| {
            line += &format!("{field}={value:?} ");
        });
        self.1(line);
    }

    fn new_span(&self, _: &span::Attributes<'_>) -> span::Id {
        span::Id::from_u64(1)
    }

    fn record(&self, _: &span::Id, _: &span::Record<'_>) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}
