//! Lists the published terms in `data/oeis`, so that the binary carries them wherever it is installed.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=data/oeis");
    let mut rows = Vec::new();
    for file in fs::read_dir("data/oeis")? {
        let name = file?.file_name().to_string_lossy().into_owned();
        if name.starts_with('A') && name.ends_with(".txt") {
            let path = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/data/oeis/\", {name:?})");
            rows.push(format!("({name:?}, include_str!({path})),\n"));
        }
    }
    rows.sort();
    let folder = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    fs::write(Path::new(&folder).join("oeis_files.rs"), format!("[\n{}]", rows.concat()))
}
