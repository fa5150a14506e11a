//! The process in which the driver runs.

use super::examine::examine;
use super::experiment::conduct;
use super::protocol::{Event, MARK, Setup};
use crate::plan::Unit;
use cl_core::Queue;
use std::io::{self, Write};
use std::sync::mpsc;
use std::{process, thread};

/// Serves a [`Runner`](super::Runner) over standard input and output, and ends the process when
/// the runner is gone.
pub fn serve() -> ! {
    let (sender, lines) = mpsc::channel();
    // Input is read apart from the work, so that even a hung kernel does not outlive the runner.
    thread::spawn(move || {
        io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line)).ok();
        process::exit(0)
    });
    let work = || -> Result<(), Box<dyn std::error::Error>> {
        let setup: Setup = serde_json::from_str(&lines.recv()?)?;
        let device = setup.device.find()?;
        let (queue, bare) = (Queue::new(device)?, Queue::new(super::bare(device))?);
        emit(Event::Ready);
        for line in &lines {
            let units: Vec<Unit> = serde_json::from_str(&line)?;
            let topics = Vec::from_iter(units.iter().map(|unit| &unit.topic));
            let end = match topics.iter().map(|topic| topic.site()).collect::<Option<Vec<_>>>() {
                Some(sites) => examine(&setup, &queue, &sites, &units[0].shapes, &emit),
                None => conduct(&setup, &bare, &topics, &emit),
            };
            emit(end.map_or_else(Event::Failed, |()| Event::Ready));
        }
        Ok(())
    };
    if let Err(error) = work() {
        eprintln!("{error}");
    }
    process::exit(2)
}

fn emit(event: Event) {
    let line = format!("{MARK}{}\n", serde_json::to_string(&event).expect("events are plain data"));
    // If the runner is gone, the thread that reads its input ends this process.
    io::stdout().write_all(line.as_bytes()).ok();
}
