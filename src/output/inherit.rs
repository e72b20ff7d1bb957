//! Gives a new file the owner, the permissions and the extended attributes of the one that it replaces.

use std::fs::File;
use std::io;

/// False if the new file would let other people in than the old one does.
pub fn inherit(old: &File, new: &File) -> io::Result<bool> {
    let metadata = old.metadata()?;
    #[cfg(unix)]
    let has_group = {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may keep another's file theirs, but the group can often be kept.
        let group = Some(metadata.gid());
        fchown(new, Some(metadata.uid()), group).or_else(|_| fchown(new, None, group)).is_ok()
            || new.metadata()?.gid() == metadata.gid()
    };
    #[cfg(not(unix))]
    let has_group = true;
    let has_list = copy_attributes(old, new);
    new.set_permissions(metadata.permissions())?;
    Ok(has_group && has_list)
}

/// False if the access control list, which is one of the attributes, could not be kept.
#[cfg(any(target_os = "linux", target_os = "macos"))]
fn copy_attributes(old: &File, new: &File) -> bool {
    use rustix::fs::{XattrFlags, fgetxattr, flistxattr, fremovexattr, fsetxattr};
    const ACCESS_LIST: &[u8] = b"system.posix_acl_access";
    /// Linux allows no more, for a value or for all names.
    const LONGEST: usize = 64 << 10;

    // The folder may have given the new file a list that the old one lacks.
    _ = fremovexattr(new, ACCESS_LIST);
    let (mut names, mut value) = (vec![0; LONGEST], vec![0; LONGEST]);
    let length = flistxattr(old, &mut names[..]).unwrap_or(0);
    // Writing to a file takes its capabilities away, so replacing it must too.
    let names = names[..length]
        .split(|&byte| byte == 0)
        .filter(|name| !name.is_empty() && name != b"security.capability");
    names.fold(true, |has_list, name| {
        let copied = fgetxattr(old, name, &mut value[..])
            .and_then(|length| fsetxattr(new, name, &value[..length], XattrFlags::empty()));
        has_list && (copied.is_ok() || name != ACCESS_LIST)
    })
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn copy_attributes(_old: &File, _new: &File) -> bool {
    true
}
