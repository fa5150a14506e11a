//! Sorts failed checks by their likely cause, and says each cause in a sentence.

use super::{Check, ILLEGAL_SUB_GROUPS, Report, Status, group};
use crate::catalogue::{Edge, Op};
use crate::plan::{Site, Topic};
use crate::probe::Kind;
use crate::shape::{Divergence, Group};
use serde::Serialize;
use std::collections::HashSet;

/// The names that a sentence spells out.
const NAMED: usize = 2;

/// What one or more failed checks have in common.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Fault {
    pub(super) summary: String,
    /// The ids of the checks.
    checks: Vec<String>,
    /// Their places in the report.
    #[serde(skip)]
    pub(super) members: Vec<usize>,
    /// Whether any of them fails the run.
    pub(super) unexpected: bool,
}

/// Under what a built-in goes wrong that is right in the plainest shape.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Circumstance {
    Edge,
    Short,
    ByLane,
    BySubGroup,
    Rows,
}

#[derive(Clone, PartialEq)]
enum Cause {
    Theme(String),
    /// Calls of this family do not build.
    Missing(String),
    Circumstance(Circumstance),
    BuiltIn(String),
    /// The kernel went wrong as a whole, so any call in it may be to blame.
    Kernel,
}

impl Circumstance {
    fn of(site: Site, check: &Check) -> Option<Self> {
        let edge = site.call.block().is_some_and(|block| block.edge() != Edge::Inside);
        Some(match (check.layout.group, check.layout.divergence) {
            _ if edge => Self::Edge,
            (Group::Partial | Group::Ragged, _) if !site.is_for_work_groups() => Self::Short,
            (_, Divergence::ByLane | Divergence::Flagged) => Self::ByLane,
            (_, Divergence::BySubGroup) => Self::BySubGroup,
            (Group::Rows | Group::Ragged, _) => Self::Rows,
            _ => return None,
        })
    }

    fn words(self) -> &'static str {
        match self {
            Self::Edge => " past the edge of an image",
            Self::Short => " in a short sub-group",
            Self::ByLane => " when only some lanes take part",
            Self::BySubGroup => " in a branch that only some sub-groups take",
            Self::Rows => " in a work-group of two dimensions",
        }
    }
}

/// Built-ins that a driver is likely to make from one piece of code have the same.
fn kin(site: Site) -> String {
    match site.call.op {
        Op::Fold(scope, _, operator) => format!("{:?}{operator:?}", std::mem::discriminant(&scope)),
        Op::Mask(_) => "mask".into(),
        Op::HostQuery(_) => "host".into(),
        Op::Block(block) => format!("{}{}", site.call.family().0, block.write),
        _ => site.call.name(),
    }
}

pub(super) fn faults(checks: &[Check]) -> Vec<Fault> {
    let failed =
        Vec::from_iter((0..checks.len()).filter(|&index| checks[index].status.is_failure()));
    let key =
        |site: Site, circumstance| (kin(site), site.call.ty.to_string(), site.size, circumstance);
    let seen: HashSet<_> = failed
        .iter()
        .map(|&index| &checks[index])
        .filter_map(|check| check.topic.site().map(|site| key(site, Circumstance::of(site, check))))
        .collect();
    let cause = |check: &Check| match check.topic {
        Topic::Probe(probe, _) => {
            // A function that a library lacks stops every kernel that calls it, with the same log.
            let has_same_log = |other: &&Check| {
                other.status == Status::BuildError && other.message == check.message
            };
            let probe = match checks.iter().rfind(has_same_log).map(|other| &other.topic) {
                Some(&Topic::Probe(last, _)) => last,
                _ => probe,
            };
            match (probe.kind(), probe.entry().theme.about.clone()) {
                (Kind::InCompany, kin) => Cause::BuiltIn(kin),
                (_, about) => Cause::Theme(about),
            }
        }
        Topic::Call(site) if check.status == Status::BuildError => {
            Cause::Missing(format!("{:?}", site.call.family().1))
        }
        Topic::Call(_) if check.message.starts_with(ILLEGAL_SUB_GROUPS) => Cause::Kernel,
        Topic::Call(site) => {
            let fails_in = |circumstance| seen.contains(&key(site, circumstance));
            // A shape may have two circumstances, of which one alone is enough.
            let by_lane = check.layout.divergence == Divergence::ByLane
                && fails_in(Some(Circumstance::ByLane));
            match Circumstance::of(site, check).filter(|_| !fails_in(None)) {
                Some(_) if by_lane => Cause::Circumstance(Circumstance::ByLane),
                Some(circumstance) => Cause::Circumstance(circumstance),
                None => Cause::BuiltIn(kin(site)),
            }
        }
    };
    let fault = |(cause, members): (Cause, Vec<usize>)| {
        let checks = Vec::from_iter(members.iter().map(|&index| &checks[index]));
        Fault {
            summary: sentence(&cause, &checks),
            checks: checks.iter().map(|check| check.id.clone()).collect(),
            members,
            unexpected: checks.iter().any(|check| check.is_unexpected()),
        }
    };
    group(failed, |index| cause(&checks[index])).into_iter().map(fault).collect()
}

fn sentence(cause: &Cause, checks: &[&Check]) -> String {
    let names = group(checks.iter().copied(), |check| &check.builtin);
    let named = names.iter().take(NAMED).map(|(name, _)| format!("`{name}`"));
    let rest = (names.len() > NAMED).then(|| format!("{} more", names.len() - NAMED));
    let names_listed = listed(named.chain(rest).collect(), "and");
    let (subject, is_plural) = match cause {
        Cause::Kernel => {
            return format!(
                "A kernel that calls {names_listed} reports illegal sub-groups, or does nothing."
            );
        }
        Cause::Theme(about) => (about.clone(), false),
        _ => (names_listed, names.len() > 1),
    };
    let verbs = [
        (Status::Fail, ["gives wrong results", "give wrong results"]),
        (Status::BuildError, ["does not build", "do not build"]),
        (Status::Crash, ["crashes the process", "crash the process"]),
        (Status::Timeout, ["hangs", "hang"]),
    ];
    let verbs =
        verbs.iter().filter(|(status, _)| checks.iter().any(|check| check.status == *status));
    let verbs =
        listed(verbs.map(|(_, forms)| forms[usize::from(is_plural)].into()).collect(), "or");
    let circumstance = if let Cause::Circumstance(own) = cause { own.words() } else { "" };
    let sizes =
        group(checks.iter().copied(), |check| check.topic.site().and_then(|site| site.size));
    let size = match sizes[..] {
        [(Some(size), _)] => format!(", with sub-groups of {size}"),
        _ => String::new(),
    };
    format!("{subject} {verbs}{circumstance}{size}.")
}

fn listed(mut parts: Vec<String>, conjunction: &str) -> String {
    let last = parts.pop().unwrap_or_default();
    if parts.is_empty() { last } else { format!("{} {conjunction} {last}", parts.join(", ")) }
}

impl Report {
    /// The sentence that stands before the faults.
    pub(super) fn verdict(&self) -> String {
        let ran = self.checks.iter().filter(|check| check.status != Status::Unsupported).count();
        let subject = match self.backend {
            crate::Subject::Native => "this driver".into(),
            backend => format!("the {backend} back end on this driver"),
        };
        match self.faults.len() {
            _ if ran == 0 => {
                format!("Nothing can be said of {subject}: none of these checks could run.")
            }
            0 => format!("No fault was found in {subject}, by {}.", counted(ran, "check")),
            faults => {
                format!("Do not trust {subject} blindly: it shows {}.", counted(faults, "fault"))
            }
        }
    }
}

impl Fault {
    /// What follows its summary.
    pub(super) fn evidence(&self) -> String {
        let known = if self.unexpected { "" } else { ", excused by the baseline" };
        format!("{}{known}", counted(self.checks.len(), "check"))
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
