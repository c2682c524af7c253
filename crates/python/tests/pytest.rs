//! Runs the Python tests on the extension module that Cargo has built for this test.

#![cfg(unix)]

use std::env::{self, consts};
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

fn run_command(command: &mut Command) {
    let status = command.status();
    let status = status.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(status.success(), "{command:?} failed");
}

/// Cargo does not tell a test where its library is. Each unit of the package has a directory
/// `HASH/out`, and the newest library among them is built from the current sources.
fn find_extension_module() -> PathBuf {
    let executable = env::current_exe().unwrap();
    let units = fs::read_dir(executable.ancestors().nth(3).unwrap()).unwrap();
    let name = format!("out/libgrundy_python{}", consts::DLL_SUFFIX);
    let paths = units.map(|unit| unit.unwrap().path().join(&name));
    let libraries = paths.filter(|path| path.exists());
    let newest = libraries.max_by_key(|path| path.metadata().unwrap().modified().unwrap());
    newest.expect("Cargo builds the library before the test")
}

/// Lays out the package in `directory` as a wheel does.
fn link_package(sources: &Path, directory: &Path) {
    fs::create_dir_all(directory).unwrap();
    for entry in fs::read_dir(sources).unwrap().map(Result::unwrap) {
        if entry.path().is_file() && entry.path().extension() != Some("so".as_ref()) {
            symlink(entry.path(), directory.join(entry.file_name())).unwrap();
        }
    }
    symlink(find_extension_module(), directory.join("_core.abi3.so")).unwrap();
}

#[test]
fn python_tests_pass() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let environment = Path::new(env!("CARGO_TARGET_TMPDIR")).join("python-venv");
    let create_command = |module| {
        let mut command = Command::new(environment.join("bin/python"));
        command.current_dir(project).args(["-m", module]);
        command
    };
    if !environment.join("bin/pip").exists() {
        run_command(
            Command::new("python3")
                .args(["-m", "venv"])
                .arg(&environment),
        );
    }
    let install =
        "install --quiet --no-compile --disable-pip-version-check -r tests/requirements.txt";
    run_command(create_command("pip").args(install.split(' ')));

    let packages = tempfile::tempdir().unwrap();
    link_package(
        &project.join("python/grundy"),
        &packages.path().join("grundy"),
    );
    let mut pytest = create_command("pytest");
    pytest
        .args(["--quiet", "tests"])
        .env("PYTHONPATH", packages.path());
    run_command(pytest.env("MYPYPATH", packages.path()));
}
