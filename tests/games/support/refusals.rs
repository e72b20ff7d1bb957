//! Makes a system call fail for one child, as it does on systems that a test cannot set up.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;

use libc::{BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JMP, BPF_LD, BPF_RET, c_int, c_long, sock_filter};

/// As on NFS and other file systems without `O_TMPFILE`.
pub fn refuse_unnamed_files(command: &mut Command) {
    let flags = libc::O_TMPFILE as u32;
    #[cfg(target_arch = "x86_64")]
    refuse(command, libc::SYS_open, (1, flags), libc::EOPNOTSUPP);
    refuse(command, libc::SYS_openat, (2, flags), libc::EOPNOTSUPP);
}

/// As for a file that is mounted by itself.
pub fn refuse_renames(command: &mut Command) {
    #[cfg(target_arch = "x86_64")]
    refuse(command, libc::SYS_rename, (0, 0), libc::EBUSY);
    refuse(command, libc::SYS_renameat, (0, 0), libc::EBUSY);
    refuse(command, libc::SYS_renameat2, (0, 0), libc::EBUSY);
}

/// As at the limit of processes, which does not hold for root.
pub fn refuse_threads(command: &mut Command) {
    refuse(command, libc::SYS_clone3, (0, 0), libc::EAGAIN);
    refuse(command, libc::SYS_clone, (0, libc::CLONE_THREAD as u32), libc::EAGAIN);
}

/// Fails `call` with `error` whenever its argument at that index has all those flags.
fn refuse(command: &mut Command, call: c_long, (index, flags): (u32, u32), error: c_int) {
    let step = |code: u32, k: u32| sock_filter { code: code as u16, jt: 0, jf: 0, k };
    let skip_unless = |value: u32, steps: u8| sock_filter { jf: steps, ..step(BPF_JMP | BPF_JEQ, value) };
    // A seccomp filter finds the call's number at offset 0, and its arguments from offset 16.
    let mut filter = [
        step(BPF_LD | BPF_ABS, 0),
        skip_unless(call as u32, 4),
        step(BPF_LD | BPF_ABS, 16 + 8 * index),
        step(BPF_ALU | BPF_AND, flags),
        skip_unless(flags, 1),
        step(BPF_RET, libc::SECCOMP_RET_ERRNO | error as u32),
        step(BPF_RET, libc::SECCOMP_RET_ALLOW),
    ];
    let install = move || {
        let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
        // SAFETY: the program and its filter outlive the call, which copies them.
        let failed = unsafe {
            libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1_usize, 0_usize, 0_usize, 0_usize) != 0
                || libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER as usize, &program) != 0
        };
        if failed { Err(io::Error::last_os_error()) } else { Ok(()) }
    };
    // SAFETY: the closure makes two system calls, and neither allocates nor locks.
    unsafe { command.pre_exec(install) };
}
