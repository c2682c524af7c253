//! The memory limits that the system sets for this process.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

#[cfg(unix)]
use rustix::process::{Resource, getrlimit};

/// The least of the machine's memory, the limits of the process's control groups, `ulimit -d` and half
/// of `ulimit -v`, in bytes. The first two are known on Linux only. Takes a few system calls.
pub fn read_system_limit() -> Option<u64> {
    find_least_limit(|_| 0)
}

/// Like [`read_system_limit`], less what the process uses already, which is known on Linux only. It
/// suits a library whose host program holds memory of its own.
pub fn read_remaining_bytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    find_least_limit(|field| {
        let value = status.lines().find_map(|line| line.strip_prefix(field));
        let kibibytes = value.and_then(|value| value.trim_end_matches("kB").trim().parse().ok());
        kibibytes.unwrap_or(0) << 10
    })
}

/// `get_usage` returns the bytes to subtract from a limit, given its field in `/proc/self/status`.
fn find_least_limit(get_usage: impl Fn(&str) -> u64) -> Option<u64> {
    static CGROUP_LIMITS: LazyLock<Vec<u64>> = LazyLock::new(read_cgroup_limits);
    let subtract = |limit: u64, field| limit.saturating_sub(get_usage(field));
    let mut limits = Vec::from_iter(CGROUP_LIMITS.iter().map(|&it| subtract(it, "RssAnon:")));
    #[cfg(unix)]
    {
        let [data, address_space] = [Resource::Data, Resource::As].map(|it| getrlimit(it).current);
        limits.extend(data.map(|bytes| subtract(bytes, "VmData:")));
        // Stacks, code and the allocator's arenas take address space too.
        limits.extend(address_space.map(|bytes| subtract(bytes, "VmSize:") / 2));
    }
    #[cfg(target_os = "linux")]
    {
        let machine = rustix::system::sysinfo();
        let bytes = (machine.totalram as u64).saturating_mul(machine.mem_unit.into());
        limits.push(subtract(bytes, "RssAnon:"));
    }
    limits.into_iter().min()
}

/// Whether `ulimit -v` is set, so that a mapped file would take address space that the work needs.
pub fn has_address_space_limit() -> bool {
    cfg_select! {
        unix => getrlimit(Resource::As).current.is_some(),
        _ => false,
    }
}

fn read_cgroup_limits() -> Vec<u64> {
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let files = list_limit_files(&groups).into_iter();
    let texts = files.filter_map(|file| fs::read_to_string(file).ok());
    texts.filter_map(|text| text.trim().parse().ok()).collect()
}

/// The limit files of each group in `groups`, which is `/proc/self/cgroup`, and of its ancestors.
fn list_limit_files(groups: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for line in groups.lines() {
        let fields: Vec<_> = line.splitn(3, ':').collect();
        let (root, path, names) = match fields[..] {
            // Past `memory.high`, the kernel throttles the process almost to a halt.
            [_, "", path] => ("/sys/fs/cgroup", path, &["memory.max", "memory.high"][..]),
            [_, controllers, path] if controllers.split(',').any(|name| name == "memory") => (
                "/sys/fs/cgroup/memory",
                path,
                &["memory.limit_in_bytes"][..],
            ),
            _ => continue,
        };
        for group in Path::new(path.trim_start_matches('/')).ancestors() {
            files.extend(
                names
                    .iter()
                    .map(|name| Path::new(root).join(group).join(name)),
            );
        }
    }
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limit_files_cover_both_versions_and_all_ancestors() {
        let expected = [
            "memory/a/memory.limit_in_bytes",
            "memory/memory.limit_in_bytes",
            "b/c/memory.max",
            "b/c/memory.high",
            "b/memory.max",
            "b/memory.high",
            "memory.max",
            "memory.high",
        ];
        assert_eq!(
            list_limit_files("3:cpu:/x\n2:blkio,memory:/a\n0::/b/c\n"),
            expected.map(|file| Path::new("/sys/fs/cgroup").join(file))
        );
    }
}
