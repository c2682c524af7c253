//! What `-o` does to whatever its path names.

use crate::{Sandbox, format_path_graph};

/// Writes `1\n` to the path that follows.
const WRITE: &str = "grundy graph removals graph.txt -o";

fn create_sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("graph.txt", format_path_graph(2));
    sandbox
}

#[test]
#[cfg(target_os = "linux")]
fn a_descriptor_is_written_through() {
    let sandbox = create_sandbox();
    sandbox.run_ok("ln -s /dev/fd/3 link; ln -s link chain; ln -s /dev/fd directory");
    for (path, descriptor) in [
        ("/dev/stdout", 1),
        ("/dev/stderr", 2),
        ("/dev/fd/3", 3),
        ("/proc/self/fd/3", 3),
        ("/proc/thread-self/fd/3", 3),
        ("chain", 3),
        ("directory/3", 3),
    ] {
        // Without append mode, the lines follow each other only if they share an offset.
        let lines = format!("{{ echo a >&{descriptor}; {WRITE} {path}; echo b >&{descriptor}; }}");
        let script = format!("{lines} {descriptor}> log; {lines} {descriptor}>> log; cat log");
        assert_eq!(sandbox.run_ok(&script), "a\n1\nb\n".repeat(2), "{path}");
    }
    assert_eq!(sandbox.count_files(), 5);
}

#[test]
#[cfg(target_os = "linux")]
fn an_unlinked_file_is_written_through() {
    let sandbox = create_sandbox();
    for path in ["/dev/fd/3", "/proc/$$/fd/3"] {
        let script = format!("exec 3> log 4< log; rm log; echo a >&3; {WRITE} {path}; cat <&4");
        assert_eq!(sandbox.run_ok(&script), "a\n1\n", "{path}");
        assert_eq!(sandbox.count_files(), 1);
    }
}

#[test]
fn an_unwritable_path_is_rejected() {
    let sandbox = create_sandbox();
    sandbox.run_ok("echo old > log; ln -s loop loop");
    for path in [
        "/dev/fd/3 3< log",
        "/dev/fd/3 3>&-",
        "/dev/fd/3 3>> graph.txt",
        "loop",
        ".",
    ] {
        sandbox.assert_fails(&format!("{WRITE} {path}"), &["cannot write to"]);
    }
    assert_eq!(
        sandbox.run_ok("cat log graph.txt"),
        format!("old\n{}", format_path_graph(2))
    );
}

#[test]
fn a_fifo_and_a_log_on_standard_output_are_written_through() {
    let script = format!("mkfifo fifo; {WRITE} fifo & cat fifo > log; {WRITE} log >> log; cat log");
    assert_eq!(create_sandbox().run_ok(&script), "1\n1\n");
}

#[test]
fn links_stay_links() {
    let sandbox = create_sandbox();
    sandbox.run_ok("mkdir in; ln -s ../file in/soft");
    assert_eq!(sandbox.run_ok(&format!("{WRITE} in/soft; cat file")), "1\n");
    sandbox.run_ok("ln file hard");
    for old in ["", "x", "longer than the answer"] {
        sandbox.write("file", old);
        assert_eq!(sandbox.run_ok(&format!("{WRITE} in/soft; cat hard")), "1\n");
        sandbox.assert_fails("echo 1 | grundy graph values -o hard", &["<stdin>"]);
        assert_eq!(sandbox.read("file"), b"1\n");
    }
    assert_eq!(sandbox.count_files(), 4);
}

#[test]
#[cfg(target_os = "linux")]
fn a_replaced_file_keeps_its_mode_and_attributes_and_inherits_none() {
    use std::os::unix::fs::MetadataExt;

    const ACCESS_ACL: &str = "system.posix_acl_access";
    // The permissions of the owner, user 65534, the group, the mask and others.
    let encode_acl = |permissions: [u8; 5]| {
        let entries = [1, 2, 4, 16, 32].into_iter().zip(permissions);
        let entries = entries.flat_map(|(tag, bits)| [tag, 0, bits, 0, 0xfe, 0xff, 0, 0]);
        Vec::from_iter([2, 0, 0, 0].into_iter().chain(entries))
    };
    let sandbox = create_sandbox();
    sandbox.run_ok("touch plain shared; chmod 640 plain");
    let set_attribute =
        |file, name, value: &[u8]| xattr::set(sandbox.path(file), name, value).unwrap();
    set_attribute("shared", ACCESS_ACL, &encode_acl([6, 6, 0, 6, 0]));
    set_attribute("shared", "user.comment", b"kept");
    set_attribute(".", "system.posix_acl_default", &encode_acl([7; 5]));
    for name in ["plain", "shared"] {
        let path = sandbox.path(name);
        let read_metadata = || {
            let get_attribute = |name| xattr::get(&path, name).unwrap();
            let metadata = path.metadata().unwrap();
            (
                metadata.ino(),
                (
                    metadata.mode(),
                    [ACCESS_ACL, "user.comment"].map(get_attribute),
                ),
            )
        };
        let (old_inode, expected) = read_metadata();
        assert_eq!(
            sandbox.run_ok(&format!("{WRITE} {name}; cat {name}")),
            "1\n"
        );
        let (new_inode, actual) = read_metadata();
        assert_eq!(actual, expected, "{name}");
        assert_ne!(new_inode, old_inode, "{name} was not replaced atomically");
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs root"]
fn a_file_keeps_its_owner_group_and_mode() {
    let sandbox = create_sandbox();
    sandbox.run_ok("touch file; chown 12:34 file");
    // Root can change the owner of the temporary file, and another user cannot.
    sandbox.run_ok("chmod 777 .; chmod 644 graph.txt; chmod 660 file; cp $(command -v grundy) .");
    for user in ["", "setpriv --reuid 56 --regid 78 --groups 34"] {
        let script = format!("echo old > file; {user} ./{WRITE} file; stat -c '%u %g %a' file");
        assert_eq!(sandbox.run_ok(&script), "12 34 660\n");
        assert_eq!(
            (sandbox.count_files(), &*sandbox.read("file")),
            (3, &b"1\n"[..])
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs user namespaces"]
fn a_mounted_file_is_written_in_place() {
    let sandbox = create_sandbox();
    sandbox.run_ok("touch file mounted");
    let script = format!("unshare -rm sh -c 'mount --bind file mounted; {WRITE} mounted'");
    sandbox.run_ok(&script);
    assert_eq!(
        (sandbox.count_files(), &*sandbox.read("file")),
        (3, &b"1\n"[..])
    );
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs user namespaces"]
fn a_disk_that_fills_during_the_copy_leaves_the_old_content() {
    let sandbox = Sandbox::new();
    // The disk has room for this answer once, and not twice.
    let mount = "mount -t tmpfs -o size=128k none disk";
    sandbox.write("graph.txt", format_path_graph(11_500));
    sandbox.run_ok("mkdir disk");
    let run = sandbox.run(&format!(
        "unshare -rm sh -c '{mount}; cd disk; echo old > file; ln file hard
        grundy graph values ../graph.txt -o new && rm new &&
        grundy graph values ../graph.txt -o file; cat hard; ls -A'"
    ));
    assert_eq!(run.stdout, "old\nfile\nhard\n");
    assert!(run.stderr.contains("cannot write to file"), "{run:?}");
}
