//! Links the unwinder into the command on Linux. Loading it as a shared library takes a tenth of
//! the time that a one-line script runs for.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = var("TARGET").unwrap_or_default();
    let is_static = var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|all| all.contains("crt-static"));
    if target == "x86_64-unknown-linux-gnu"
        && var("HOST").is_ok_and(|host| host == target)
        && !is_static
    {
        println!("cargo::rustc-link-arg-bins=-Wl,--whole-archive,-lgcc_eh,--no-whole-archive");
    }
}
