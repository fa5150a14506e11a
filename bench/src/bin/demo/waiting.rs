//! Shows what a first call is waiting for, from the `tracing` spans that clkit opens for its builds.

use std::fmt::Debug;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use tracing::field::Field;
use tracing::span::{Attributes, Id};
use tracing::{Metadata, Subscriber};
use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::{LookupSpan, Registry};

const RUNNING: &str = "running kernels, which some drivers finish compiling at their first launch";

/// Runs `work`, and reports each program that it builds on standard error. On a terminal, a
/// spinner also tells what is going on at the moment.
pub(crate) fn explained<T>(work: impl FnOnce() -> T) -> T {
    let style = ProgressStyle::with_template("  {spinner} {elapsed} {wide_msg}");
    let spinner = ProgressBar::new_spinner().with_style(style.expect("the template is valid"));
    spinner.set_message(RUNNING);
    spinner.enable_steady_tick(Duration::from_millis(100));
    let tally = Arc::new(Tally::default());
    let reporter = Reporter { spinner: spinner.clone(), tally: tally.clone() };

    let start = Instant::now();
    let subscriber = Registry::default().with(reporter.with_filter(filter_fn(is_of_a_build)));
    let result = tracing::subscriber::with_default(subscriber, work);
    let rest = start.elapsed().saturating_sub(*tally.time.lock().unwrap());
    spinner.finish_and_clear();

    eprintln!("  {:6.2} s  {RUNNING}", rest.as_secs_f64());
    result
}

/// Listening to more would slow the launches down, and turn profiling on.
fn is_of_a_build(metadata: &Metadata<'_>) -> bool {
    metadata.target().starts_with("cl_core::program")
        && ["build", "compile", "load"].contains(&metadata.name())
}

#[derive(Default)]
struct Tally {
    programs: AtomicUsize,
    time: Mutex<Duration>,
}

/// An open `build` span.
struct Build {
    /// Such as `radix`.
    engine: String,
    start: Instant,
    /// `None` if the process has the program already.
    origin: Option<Origin>,
}

#[derive(Clone, Copy)]
enum Origin {
    Compiler,
    Cache,
}

struct Reporter {
    spinner: ProgressBar,
    tally: Arc<Tally>,
}

impl Reporter {
    fn label(&self, build: &Build) -> String {
        format!("program {} ({})", self.tally.programs.load(Relaxed) + 1, build.engine)
    }
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Reporter {
    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, context: Context<'_, S>) {
        let Some(span) = context.span(id) else { return };
        let origin = match span.name() {
            "compile" => Origin::Compiler,
            "load" => Origin::Cache,
            _ => {
                let (engine, start) = (engine(attributes), Instant::now());
                return span.extensions_mut().insert(Build { engine, start, origin: None });
            }
        };
        let Some(parent) = span.parent() else { return };
        let mut extensions = parent.extensions_mut();
        let Some(build) = extensions.get_mut::<Build>() else { return };
        build.origin = Some(origin);
        if let Origin::Compiler = origin {
            let message = format!("the driver is compiling {}", self.label(build));
            if self.spinner.is_hidden() {
                eprintln!("       ...  {message}");
            }
            self.spinner.set_message(message);
        }
    }

    fn on_close(&self, id: Id, context: Context<'_, S>) {
        let build = context.span(&id).and_then(|span| span.extensions_mut().remove::<Build>());
        let Some(build @ Build { origin: Some(origin), .. }) = build else { return };
        let (label, time) = (self.label(&build), build.start.elapsed());
        let how = match origin {
            Origin::Compiler => "compiled by the driver",
            Origin::Cache => "loaded from the cache",
        };
        self.spinner.set_message(RUNNING);
        self.spinner.suspend(|| eprintln!("  {:6.2} s  {label} {how}", time.as_secs_f64()));
        self.tally.programs.fetch_add(1, Relaxed);
        *self.tally.time.lock().unwrap() += time;
    }
}

/// The first word of a program's name, such as `radix-cpu-0123456789abcdef.cl`.
fn engine(attributes: &Attributes<'_>) -> String {
    let mut name = String::new();
    attributes.record(&mut |field: &Field, value: &dyn Debug| {
        if field.name() == "name" {
            name = format!("{value:?}");
        }
    });
    name.trim_matches('"').split(['-', '.']).next().unwrap_or_default().into()
}
