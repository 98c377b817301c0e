//! What the machine has to offer, within the limits that this process is under.

use super::{Error, Result};
use std::path::Path;
use std::sync::LazyLock;

/// Assumed where the system does not say what is available.
const UNKNOWN: u64 = 4_000_000_000;
/// So much is taken for granted, and is not worth a look at the machine.
const LITTLE: u64 = 16_000_000;
/// The addresses that a thread sets aside, for its stack and its part of the heap.
const THREAD_ADDRESSES: u64 = 66 << 20;

pub(super) fn cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES
}

/// Nine tenths of the memory that is available.
pub(crate) fn safe_budget() -> u64 {
    available().max(LITTLE) / 10 * 9
}

/// What that was when this was first asked.
pub(super) fn default_budget() -> u64 {
    static BUDGET: LazyLock<u64> = LazyLock::new(safe_budget);
    *BUDGET
}

/// Makes room for `more` items, unless the machine lacks it. It is for input, which is built before
/// any budget applies.
pub(crate) fn reserve<T>(items: &mut Vec<T>, more: usize, what: &str) -> Result<()> {
    let needed = (items.len().saturating_add(more) as u64).saturating_mul(size_of::<T>() as u64);
    let held = size_of_val(&items[..]) as u64;
    let fits = needed <= LITTLE || needed <= held + available();
    if fits && items.try_reserve_exact(more).is_ok() {
        return Ok(());
    }
    let advice = "choose a smaller one, or a machine with more".into();
    Err(Error::OutOfMemory { what: what.into(), needed, available: held + available(), advice })
}

/// The least of what the machine, the control groups and the process's own limits have left.
fn available() -> u64 {
    let in_machine = sysinfo::System::new().ok().map(|mut system| {
        system.refresh_memory();
        // macOS counts the active pages of other programs as available.
        if cfg!(target_os = "macos") {
            system.total_memory().saturating_sub(system.used_memory())
        } else {
            system.available_memory()
        }
    });
    let in_machine = in_machine.filter(|&bytes| bytes > 0).unwrap_or(UNKNOWN);
    let read = |path: &Path| std::fs::read_to_string(path).unwrap_or_default();
    let in_process = left_to_the_process(ulimits(), &read, cores() as u64);
    left_in_groups(&read).into_iter().chain(in_process).fold(in_machine, u64::min)
}

/// Gives the text of one of Linux's files. Elsewhere, or if it is missing, that is empty.
type Read<'a> = &'a dyn Fn(&Path) -> String;

/// The number that follows `name` at the start of a line. "max" is none.
fn field(text: &str, name: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}

/// The bytes that `ulimit -v` and `ulimit -d` allow. They count addresses, touched or not.
fn ulimits() -> [Option<u64>; 2] {
    #[cfg(target_os = "linux")]
    return [rlimit::Resource::AS, rlimit::Resource::DATA]
        .map(|resource| resource.get_soft().ok().filter(|&limit| limit != rlimit::INFINITY));
    #[cfg(not(target_os = "linux"))]
    [None, None]
}

/// What the [`ulimits`] leave.
fn left_to_the_process([all, data]: [Option<u64>; 2], read: Read, threads: u64) -> Option<u64> {
    let status = read(Path::new("/proc/self/status"));
    let used = |name| 1024 * field(&status, name).unwrap_or(0);
    let all = all.map(|limit| limit.saturating_sub(used("VmSize:")));
    let all = all.map(|left| left - (threads * THREAD_ADDRESSES).min(left / 2));
    let data = data.map(|limit| limit.saturating_sub(used("VmData:")));
    // A sweep sets aside more than it touches.
    all.into_iter().chain(data).min().map(|left| left / 6 * 5)
}

/// The least that this process's control group, or any above it, has left. What a group holds
/// includes its children, and so our siblings. Its file cache gives way, and is not counted.
fn left_in_groups(read: Read) -> Option<u64> {
    let mounts = read(Path::new("/proc/self/mountinfo"));
    mounts.lines().filter_map(|mount| left_under(mount, read)).min()
}

/// The same under one line of `mountinfo`, if that mounts the groups of either version.
fn left_under(mount: &str, read: Read) -> Option<u64> {
    let (place, system) = mount.split_once(" - ")?;
    let [_, _, _, root, point, ..] = Vec::from_iter(place.split(' '))[..] else { return None };
    let has = |list: &str, name| list.split(',').any(|item| item == name);
    // The second version has one tree for all controllers, and leaves their list empty.
    let (controller, limits, held) = match Vec::from_iter(system.split(' '))[..] {
        ["cgroup2", ..] => ("", &["memory.max", "memory.high"][..], ["anon ", "shmem "]),
        ["cgroup", _, options] if has(options, "memory") => {
            ("memory", &["memory.limit_in_bytes"][..], ["total_rss ", "total_shmem "])
        }
        _ => return None,
    };
    let groups = read(Path::new("/proc/self/cgroup"));
    let own = groups.lines().find_map(|line| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        has(controllers, controller).then_some(path)
    })?;
    let left_in = |group: &Path| {
        let file = |name: &str| read(&Path::new(point).join(group).join(name));
        let limit = limits.iter().filter_map(|name| field(&file(name), "")).min()?;
        let figures = file("memory.stat");
        Some(limit.saturating_sub(held.iter().filter_map(|name| field(&figures, name)).sum()))
    };
    let own = Path::new(own).strip_prefix(root).unwrap_or(Path::new(""));
    own.ancestors().filter_map(left_in).min()
}

/// What `ask` says of the file system on which a folder is, or would be made.
fn of_file_system<T>(folder: &Path, ask: impl Fn(&Path) -> Option<T>) -> Option<T> {
    std::path::absolute(folder).ok()?.ancestors().find_map(ask)
}

/// The free bytes of disk where a folder is, or would be made. A folder in memory has none.
pub(crate) fn free_space(folder: &Path) -> Option<u64> {
    if is_in_memory(folder) {
        return Some(0);
    }
    of_file_system(folder, |folder| fs4::available_space(folder).ok())
}

/// Whether a folder lies on a tmpfs or a ramfs.
#[cfg(target_os = "linux")]
fn is_in_memory(folder: &Path) -> bool {
    /// Their numbers in `linux/magic.h`.
    const KINDS: [u32; 2] = [0x0102_1994, 0x8584_58f6];
    let system = of_file_system(folder, |folder| rustix::fs::statfs(folder).ok());
    system.is_some_and(|system| KINDS.contains(&(system.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
fn is_in_memory(_: &Path) -> bool {
    false
}

/// What is spilt to a folder in memory would escape the budget, and the system would kill the run.
pub(crate) fn refuse_folder_in_memory(folder: &Path) -> Result<()> {
    if !is_in_memory(folder) {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "{} is a tmpfs, which lies in memory; give `spill` a folder on a disk",
        folder.display()
    )))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn files<'a>(files: &'a [(&str, &str)]) -> impl Fn(&Path) -> String + 'a {
        |path| files.iter().filter(|file| Path::new(file.0) == path).map(|file| file.1).collect()
    }

    #[test]
    fn the_tightest_group_decides() {
        let unified = |more: &[(&'static str, &'static str)]| {
            let common = [
                ("/proc/self/cgroup", "0::/job/step\n"),
                ("/proc/self/mountinfo", "30 24 0:26 / /cg rw shared:4 - cgroup2 cgroup2 rw\n"),
                ("/cg/job/step/memory.max", "max\n"),
                ("/cg/job/step/memory.stat", "anon 10\nfile 500\nshmem 0\nanon_thp 7\n"),
                ("/cg/job/memory.stat", "anon 300\nfile 600\nshmem 50\n"),
            ];
            left_in_groups(&files(&[&common, more].concat()))
        };
        let high = "/cg/job/step/memory.high";
        let parent = "/cg/job/memory.max";
        assert_eq!(unified(&[]), None);
        assert_eq!(unified(&[(high, "800\n")]), Some(790));
        assert_eq!(unified(&[(parent, "1000\n")]), Some(650));
        assert_eq!(unified(&[(high, "800\n"), (parent, "1000\n")]), Some(650));
        assert_eq!(unified(&[(parent, "200\n")]), Some(0));
    }

    #[test]
    fn a_container_of_the_first_version_sees_its_own_group_at_the_root() {
        let container = [
            ("/proc/self/cgroup", "5:cpu:/elsewhere\n4:memory:/docker/a1\n0::/\n"),
            ("/proc/self/mountinfo", "9 8 0:3 /docker/a1 /cg/m ro - cgroup cgroup rw,memory\n"),
            ("/cg/m/memory.limit_in_bytes", "1000\n"),
            ("/cg/m/memory.stat", "rss 1\ntotal_rss 100\ntotal_rss_huge 90\ntotal_cache 800\n"),
        ];
        assert_eq!(left_in_groups(&files(&container)), Some(900));
    }

    #[test]
    fn limits_on_addresses_leave_room_for_the_threads() {
        let status =
            files(&[("/proc/self/status", "VmSize:\t   10240 kB\nVmData:\t    1024 kB\n")]);
        let left = |limits, threads| left_to_the_process(limits, &status, threads);
        assert_eq!(left([None, None], 2), None);
        assert_eq!(left([Some(1342 << 20), None], 2), Some(1000 << 20));
        assert_eq!(left([Some(1210 << 20), None], 64), Some(500 << 20));
        assert_eq!(left([None, Some(601 << 20)], 2), Some(500 << 20));
    }

    #[test]
    fn room_that_no_machine_has_is_refused() {
        let refusal = reserve(&mut Vec::<u64>::new(), usize::MAX / 16, "the graph");
        assert!(matches!(refusal, Err(Error::OutOfMemory { .. })));
    }
}
