//! Hearing from the kernel which files have changed. Only Linux is asked.

pub use system::FolderWatcher;

#[cfg(target_os = "linux")]
mod system {
    use std::collections::{BTreeSet, HashMap};
    use std::mem::MaybeUninit;
    use std::os::fd::OwnedFd;
    use std::path::Path;

    use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};

    /// ext4, XFS, Btrfs, tmpfs, F2FS, ZFS and overlayfs. A network or shared folder can change without
    /// this kernel hearing of it.
    const LOCAL_FILE_SYSTEMS: [u32; 7] =
        [0xEF53, 0x5846_5342, 0x9123_683E, 0x0102_1994, 0xF2F5_2010, 0x2FC1_2FC1, 0x794C_7630];

    pub struct FolderWatcher {
        fd: OwnedFd,
        prefixes: HashMap<i32, String>,
    }

    impl FolderWatcher {
        /// `None` where a change under `root` could go unreported.
        pub fn new(root: &Path) -> Option<Self> {
            let kind = rustix::fs::statfs(root).ok()?.f_type as u32;
            let fd = inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC).ok()?;
            LOCAL_FILE_SYSTEMS.contains(&kind).then(|| Self { fd, prefixes: HashMap::new() })
        }

        /// Watches one folder, whose files are reported with `prefix` before their names. False if it cannot.
        pub fn add(&mut self, folder: &Path, prefix: &str) -> bool {
            let contents = WatchFlags::MODIFY | WatchFlags::CLOSE_WRITE | WatchFlags::ATTRIB;
            let names = WatchFlags::CREATE | WatchFlags::DELETE | WatchFlags::MOVE | WatchFlags::MOVE_SELF;
            let watch = inotify::add_watch(&self.fd, folder, contents | names);
            watch.map(|watch| self.prefixes.insert(watch, prefix.to_owned())).is_ok()
        }

        /// The files that changed since the last call. `None` if folders came or went, or the kernel lost count.
        pub fn drain(&mut self) -> Option<BTreeSet<String>> {
            let mut buffer = [MaybeUninit::uninit(); 4096];
            let mut reader = inotify::Reader::new(&self.fd, &mut buffer);
            let mut names = Some(BTreeSet::new());
            loop {
                let event = match reader.next() {
                    Ok(event) => event,
                    Err(error) => return names.filter(|_| error == rustix::io::Errno::AGAIN),
                };
                let file = event.file_name().map(|name| name.to_string_lossy());
                let is_plain = !event.events().contains(ReadFlags::ISDIR);
                match (self.prefixes.get(&event.wd()), file, &mut names) {
                    (Some(prefix), Some(file), Some(names)) if is_plain => {
                        names.insert(format!("{prefix}{file}"));
                    }
                    _ => names = None,
                }
            }
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use std::collections::BTreeSet;
    use std::path::Path;

    pub enum FolderWatcher {}

    impl FolderWatcher {
        pub fn new(_root: &Path) -> Option<Self> {
            None
        }

        pub fn add(&mut self, _folder: &Path, _prefix: &str) -> bool {
            match *self {}
        }

        pub fn drain(&mut self) -> Option<BTreeSet<String>> {
            match *self {}
        }
    }
}
