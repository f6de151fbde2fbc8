//! Files and standard streams.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;

/// A standard stream as a file, without the standard library's buffers.
#[cfg(unix)]
pub fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}

#[cfg(windows)]
pub fn duplicate(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    Ok(stream.as_handle().try_clone_to_owned()?.into())
}

/// Whether this is a file on a disk. The metadata of Windows calls a pipe a file too.
pub fn is_regular(file: &File) -> bool {
    #[cfg(windows)]
    if !winapi_util::file::typ(file).is_ok_and(|it| it.is_disk()) {
        return false;
    }
    file.metadata().is_ok_and(|it| it.is_file())
}

/// Whether the entries of this folder stand for open files, as `/dev/stdout` leads to one.
pub fn holds_descriptors(folder: &Path) -> bool {
    folder.starts_with("/proc") || folder == Path::new("/dev/fd")
}

/// Gives a new file the owner, group and permissions of the one that it will replace, as far as we may.
pub fn inherit_access(file: &File, replaced: &Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, but its owner may choose among their own groups.
        let group = Some(replaced.gid());
        let _ = fchown(file, Some(replaced.uid()), group).or_else(|_| fchown(file, None, group));
    }
    // Some file systems have no permissions to set.
    let _ = file.set_permissions(replaced.permissions());
}

/// Waits until a rename in this folder is on the disk. Windows cannot open a folder for that.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}
