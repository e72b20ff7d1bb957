//! Sees to it that nothing a solver starts outlives its run.
//!
//! On Unix each solver leads a process group, which is killed as a whole. On Linux, processes that
//! leave their group become our children when their parent dies, and are killed too. On Windows
//! each solver has a job object, which none of its descendants can leave.

use std::io;
use std::process::{Child, Command};
use std::sync::Mutex;

use crate::sync::lock;

/// The groups that are running.
static GROUPS: Mutex<Vec<u32>> = Mutex::new(Vec::new());

/// A solver and its descendants, which die when this is dropped.
pub struct Group {
    pub leader: Child,
    #[cfg(windows)]
    job: super::job::Job,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        #[cfg(target_os = "linux")]
        strays::die_with_us(command);
        // Locked across the start, so that a signal never meets a solver that is not listed.
        let mut groups = lock(&GROUPS);
        #[cfg(unix)]
        let leader = command.spawn()?;
        #[cfg(windows)]
        let (leader, job) = super::job::Job::spawn(command)?;
        groups.push(leader.id());
        Ok(Self {
            leader,
            #[cfg(windows)]
            job,
        })
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let id = self.leader.id();
        #[cfg(unix)]
        signal_group(id);
        #[cfg(windows)]
        self.job.end();
        _ = self.leader.kill();
        _ = self.leader.wait();
        lock(&GROUPS).retain(|&group| group != id);
        #[cfg(target_os = "linux")]
        strays::reap_group(id);
    }
}

/// While this lives, strays are adopted. When it is dropped, they are killed.
pub struct Nursery(());

impl Nursery {
    pub fn open() -> Self {
        #[cfg(target_os = "linux")]
        strays::adopt();
        Self(())
    }
}

impl Drop for Nursery {
    fn drop(&mut self) {
        kill_strays();
    }
}

pub fn kill_strays() {
    #[cfg(target_os = "linux")]
    strays::kill(&lock(&GROUPS));
}

/// For a process that is about to die: kills every solver, and lets no run start or end afterwards.
#[cfg(unix)]
pub fn kill_all() {
    let groups = lock(&GROUPS);
    groups.iter().copied().for_each(signal_group);
    #[cfg(target_os = "linux")]
    strays::kill(&[]);
    std::mem::forget(groups);
}

#[cfg(unix)]
fn signal_group(group: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    if let Some(group) = Pid::from_raw(group as i32) {
        _ = kill_process_group(group, Signal::KILL);
    }
}

#[cfg(target_os = "linux")]
mod strays {
    use std::fs;
    use std::os::unix::process::CommandExt;
    use std::process::Command;
    use std::sync::Mutex;

    use rustix::process::{self, Pid, Signal, WaitOptions};

    use crate::sync::lock;

    /// Children that are not a solver's, such as a shell's process substitutions, or those that a launcher has
    /// started since its last run.
    static INHERITED: Mutex<Option<Vec<Pid>>> = Mutex::new(None);

    pub fn adopt() {
        *lock(&INHERITED) = Some(children().map(|(child, _)| child).collect());
        _ = process::set_child_subreaper(Some(process::getpid()));
    }

    /// Covers SIGKILL, after which no clean-up runs.
    pub fn die_with_us(command: &mut Command) {
        // SAFETY: the closure makes one system call, and neither allocates nor locks.
        unsafe { command.pre_exec(|| Ok(process::set_parent_process_death_signal(Some(Signal::KILL))?)) };
    }

    /// Collects the group's orphans that have died already, so that they do not pile up.
    pub fn reap_group(group: u32) {
        let Some(group) = Pid::from_raw(group as i32) else { return };
        while let Ok(Some(_)) = process::waitpgid(group, WaitOptions::NOHANG) {}
    }

    /// Each death hands us the next generation, so this goes on until there is none.
    pub fn kill(spared_groups: &[u32]) {
        let Some(inherited) = lock(&INHERITED).clone() else { return };
        let is_spared = |id: u32| spared_groups.contains(&id);
        let is_stray = |&(child, group): &(Pid, u32)| {
            !inherited.contains(&child) && !is_spared(group) && !is_spared(child.as_raw_pid() as u32)
        };
        loop {
            let killed: Vec<_> = children()
                .filter(is_stray)
                .filter(|&(child, _)| process::kill_process(child, Signal::KILL).is_ok())
                .collect();
            if killed.is_empty() {
                return;
            }
            killed.into_iter().for_each(|(child, _)| _ = process::waitpid(Some(child), WaitOptions::empty()));
        }
    }

    /// Our children, each with its process group.
    fn children() -> impl Iterator<Item = (Pid, u32)> {
        fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(|entry| {
            let child = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
            // The fields after the command's name: state, parent, group.
            let status = fs::read(entry.path().join("stat")).ok()?;
            let status = String::from_utf8_lossy(&status);
            let mut numbers = status.rsplit_once(')')?.1.split_whitespace().skip(1).map(str::parse::<u32>);
            let (parent, group) = (numbers.next()?.ok()?, numbers.next()?.ok()?);
            (parent == std::process::id()).then_some((child, group))
        })
    }
}
