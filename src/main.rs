//! The `xojudge` command.

fn main() -> std::process::ExitCode {
    xojudge::run_command_line()
}

/// Before `main`, Rust opens /dev/null in place of a closed standard output, and results would vanish
/// with status 0. This runs earlier, and opens it for reading only, so that writing fails.
#[cfg(target_os = "linux")]
#[used]
#[unsafe(link_section = ".init_array")]
static KEEP_STDOUT_UNWRITABLE: extern "C" fn() = {
    extern "C" fn run() {
        // SAFETY: the calls take only numbers and a constant string, and no other thread has started.
        unsafe {
            if libc::fcntl(1, libc::F_GETFD) == -1 {
                libc::dup2(libc::open(c"/dev/null".as_ptr(), libc::O_RDONLY), 1);
            }
        }
    }
    run
};
