//! Says what to install if Z3 is missing. The linker would only say that it cannot find `-lz3`.

use std::env;
use std::process::Command;

fn main() {
    const OVERRIDE: &str = "Z3_LIBRARY_PATH_OVERRIDE";
    const NO_PKG_CONFIG: &str = "Z3_NO_PKG_CONFIG";
    println!("cargo::rerun-if-env-changed={OVERRIDE}");
    println!("cargo::rerun-if-env-changed={NO_PKG_CONFIG}");
    let is_overridden = env::var_os(OVERRIDE).is_some();
    let is_packaged = env::var_os(NO_PKG_CONFIG).is_none()
        && Command::new("pkg-config")
            .args(["--exists", "z3"])
            .status()
            .is_ok_and(|status| status.success());
    if is_overridden && is_packaged {
        println!(
            "cargo::warning=pkg-config's Z3 is linked, not that of {OVERRIDE}, unless {NO_PKG_CONFIG}=1 is set too."
        );
    }
    let is_found = is_overridden
        || is_packaged
        || Command::new("cc")
            .arg("-print-file-name=libz3.so")
            .output()
            .is_ok_and(|output| output.stdout.starts_with(b"/"));
    if !is_found {
        println!(
            "cargo::error=Z3's library is missing. On Debian or Ubuntu: sudo apt-get install libz3-dev. \
             Elsewhere, install Z3 4.8.12 or later with pkg-config, or set {OVERRIDE} to the folder that has it."
        );
    }
}
