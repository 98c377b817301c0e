//! Runs the real binary, as a script would.
#![allow(dead_code)] // each test file uses its own part

use std::io::Write;
use std::process::{Command, Stdio};

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn binary() -> Command {
    Command::new(env!("CARGO_BIN_EXE_tourcount"))
}

/// Runs `tourcount ARGS` with `input` on standard input.
pub fn run_with(args: &[&str], input: &[u8]) -> Ran {
    let mut child = binary()
        .args(args)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // The program may rightly stop reading early.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    Ran {
        status: output.status.code().expect("the program was killed"),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// Runs a command line whose arguments hold no spaces.
pub fn run(line: &str) -> Ran {
    run_with(&line.split_whitespace().collect::<Vec<_>>(), b"")
}

/// The standard output, less the last newline, of a command line that must succeed.
pub fn answer(line: &str) -> String {
    let ran = run(line);
    assert_eq!(ran.status, 0, "tourcount {line}: {}", ran.stderr);
    ran.stdout.trim_end().to_owned()
}
