//! A Windows job object. Every process in it is ended when it is closed, even if we are killed.

use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::Threading::CREATE_SUSPENDED;

#[link(name = "ntdll")]
unsafe extern "system" {
    /// `Child` has no handle of its first thread, which the documented call would need.
    fn NtResumeProcess(process: HANDLE) -> i32;
}

pub struct Job(OwnedHandle);

impl Job {
    /// The process starts suspended, so that it can start no other before it is in the job.
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        // SAFETY: both arguments may be null, and the result is a handle of our own or null.
        let job =
            unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(std::ptr::null(), std::ptr::null())) };
        let job = Self(OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?);
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        let mut child = command.creation_flags(CREATE_SUSPENDED).spawn()?;
        let (handle, size) = (job.0.as_raw_handle(), size_of_val(&limits) as u32);
        // SAFETY: both handles are open, and `limits` has the size and the type that its class names.
        let is_running = unsafe {
            SetInformationJobObject(
                handle,
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size,
            ) != 0
                && AssignProcessToJobObject(handle, child.as_raw_handle()) != 0
                && NtResumeProcess(child.as_raw_handle()) >= 0
        };
        if !is_running {
            let cause = io::Error::last_os_error();
            _ = child.kill();
            return Err(cause);
        }
        Ok((child, job))
    }

    pub fn end(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }
}
