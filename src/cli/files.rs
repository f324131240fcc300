//! This machine's files. One that is replaced is replaced whole, or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::base::{Limit, limits};
use crate::value::Files;
use crate::value::platform::read_text;

pub(super) struct Disk;

impl Files for Disk {
    fn open(&mut self, path: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(File::open(path)?))
    }

    fn write(&mut self, path: &Path, contents: &[u8]) -> io::Result<()> {
        replace(path, contents)
    }

    fn identify(&mut self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.to_owned())
    }
}

pub(super) fn expand_home(path: &str) -> PathBuf {
    let rest = path.strip_prefix("~/").zip(std::env::home_dir());
    rest.map_or_else(|| PathBuf::from(path), |(rest, home)| home.join(rest))
}

/// Writes a new file beside the old, waits until the disk has it, and then swaps them. Where that
/// would change more than the contents, or cannot be done, it writes in place.
pub(super) fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let in_place = || fs::write(path, contents);
    let target = match follow_links(path) {
        Some(Target::File(target)) => target,
        // Opening one of these anew would start again at the top of the file behind it.
        Some(Target::Stream(1)) => {
            return io::stdout().write_all(contents).and(io::stdout().flush());
        }
        Some(Target::Stream(2)) => return io::stderr().write_all(contents),
        Some(Target::Stream(_)) => {
            return File::options().append(true).open(path)?.write_all(contents);
        }
        None => return in_place(),
    };
    let old = target.metadata().ok();
    if let Some(old) = &old {
        if !old.is_file() || has_other_names(old) {
            return in_place();
        }
        // Swapping would get round a file that may not be written.
        File::options().write(true).open(&target)?;
    }
    let builder = &mut tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut new = match builder.tempfile_in(Path::new(".").join(&target).with_file_name("")) {
        Ok(new)
            if old.as_ref().is_none_or(|old| take_over(new.as_file(), &target, old).is_ok()) =>
        {
            new
        }
        Err(error) if is_full(&error) => return Err(error.kind().into()),
        _ => return in_place(),
    };
    new.as_file_mut().write_all(contents)?;
    new.as_file().sync_all()?;
    // A file that is mounted by itself cannot be swapped.
    new.persist(&target).map(drop).or_else(|_| in_place())
}

/// A text file as it was saved, so that a tool can change a part of it and leave the rest.
pub(super) struct Saved {
    /// With its own line ends.
    pub text: String,
    encoding: &'static encoding_rs::Encoding,
    mark: Vec<u8>,
}

impl Saved {
    pub fn read(file: impl Read) -> io::Result<Self> {
        let mut bytes = Vec::new();
        file.take(limits::SCRIPT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        // This words the errors as for any other file.
        read_text(&bytes[..], limits::SCRIPT_BYTES, Limit::Script)?;
        Limit::Script
            .check(bytes.len(), limits::SCRIPT_BYTES)
            .map_err(|it| io::Error::other(it.to_string()))?;
        let (text, encoding, _) = encoding_rs::UTF_8.decode(&bytes);
        let mark = bytes[..encoding_rs::Encoding::for_bom(&bytes).map_or(0, |it| it.1)].to_vec();
        Ok(Self { text: text.into(), encoding, mark })
    }

    /// Another text, in this one's encoding.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let bytes = match self.encoding.name() {
            "UTF-16LE" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            "UTF-16BE" => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.as_bytes().to_vec(),
        };
        [self.mark.clone(), bytes].concat()
    }
}

fn is_full(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded)
}

enum Target {
    File(PathBuf),
    /// One that this process has open, by its number. /dev/stdout leads to one.
    Stream(u32),
}

/// Where symbolic links lead; `None` for the kernel's own files.
fn follow_links(path: &Path) -> Option<Target> {
    let mut path = std::path::absolute(path).ok()?;
    for _ in 0..40 {
        let folder = path.parent()?.canonicalize().ok()?;
        if Path::new("/dev/fd").canonicalize().is_ok_and(|streams| streams == folder) {
            return Some(Target::Stream(path.file_name()?.to_str()?.parse().ok()?));
        } else if folder.starts_with("/proc") {
            return None;
        }
        match path.read_link() {
            Ok(target) => path = folder.join(target),
            Err(_) => return Some(Target::File(path)),
        }
    }
    None
}

fn has_other_names(file: &Metadata) -> bool {
    cfg_select! {
        unix => std::os::unix::fs::MetadataExt::nlink(file) > 1,
        _ => file.is_symlink(),
    }
}

/// Gives a new file the owner, the permissions and the extended attributes of the old.
#[cfg_attr(not(unix), expect(unused_variables, reason = "only Unix has the attributes"))]
fn take_over(new: &File, path: &Path, old: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};

        use xattr::FileExt;

        fchown(new, Some(old.uid()), Some(old.gid()))?;
        // An access control list is such an attribute, and the folder may have given the new file one.
        let kept: Vec<_> = xattr::list(path).into_iter().flatten().collect();
        for name in new.list_xattr().into_iter().flatten().filter(|name| !kept.contains(name)) {
            new.remove_xattr(name)?;
        }
        for name in kept {
            let value = xattr::get(path, &name)?;
            if new.get_xattr(&name)? != value {
                new.set_xattr(name, &value.unwrap_or_default())?;
            }
        }
    }
    new.set_permissions(old.permissions())
}

/// For `:save`. If the file holds anything that the text does not, it is first copied to the first
/// free name of `FILE.1.bak`, `FILE.2.bak` and so on, which is returned.
pub(super) fn save_with_backup(path: &Path, text: &str) -> io::Result<Option<PathBuf>> {
    let backup = match path.metadata() {
        Ok(old) if !old.is_file() => return Err(io::Error::other("it is not an ordinary file")),
        Ok(old) if old.permissions().readonly() => {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        Ok(old) => {
            let is_included = old.len() <= text.len() as u64
                && fs::read_to_string(path).is_ok_and(|old| text.contains(old.trim_end()));
            let mut names = (1..).map(|number| path.with_added_extension(format!("{number}.bak")));
            names.find(|name| name.symlink_metadata().is_err()).filter(|_| !is_included)
        }
        Err(_) => None,
    };
    if let Some(backup) = &backup {
        fs::copy(path, backup).inspect_err(|_| _ = fs::remove_file(backup))?;
    }
    replace(path, text.as_bytes()).map(|()| backup)
}
