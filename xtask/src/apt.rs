//! Installing Debian and Ubuntu packages.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

/// Installs `packages`, which provide `what`. On a terminal it asks first.
pub(crate) fn install(shell: &Shell, what: &str, packages: &[&str]) -> Result<()> {
    let names = packages.join(" ");
    ensure!(
        Path::new("/etc/debian_version").exists(),
        "{what} is missing: install it with your system's package manager (Debian calls it {names})"
    );
    let remedy = format!("{what} is missing: run `sudo apt-get install {names}`");
    let interactive = io::stdin().is_terminal() && !crate::in_ci();
    ensure!(!interactive || confirm(&format!("Install {what} ({names}) with apt-get?"))?, remedy);

    eprintln!("Installing {what} ({names})");
    let launcher: &[&str] = match (cmd!(shell, "id -u").read()?.as_str(), interactive) {
        ("0", _) => &["env"],
        (_, true) => &["sudo", "env"],
        (_, false) => &["sudo", "--non-interactive", "env"],
    };
    let apt_get = || {
        let command = shell.cmd(launcher[0]).args(&launcher[1..]);
        command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"])
    };
    let install = apt_get().args(["install", "--yes", "--no-install-recommends"]).args(packages);
    apt_get().arg("update").run().and_then(|()| install.run()).context(remedy)
}

fn confirm(question: &str) -> Result<bool> {
    eprint!("{question} [Y/n] ");
    let mut answer = String::new();
    let answered = io::stdin().read_line(&mut answer)? > 0;
    Ok(answered && matches!(answer.trim().to_lowercase().as_str(), "" | "y" | "yes"))
}
