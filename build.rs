//! Tells the code how it is being compiled, and trims the command's start-up.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(unoptimized)");
    if var("OPT_LEVEL").is_ok_and(|level| level == "0") {
        println!("cargo::rustc-cfg=unoptimized");
    }

    // Loading the unwinder as a shared library takes a tenth of the time of a one-line script.
    let target = var("TARGET").unwrap_or_default();
    let is_static = var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|all| all.contains("crt-static"));
    if target == "x86_64-unknown-linux-gnu"
        && var("HOST").is_ok_and(|host| host == target)
        && !is_static
        // Another linker, such as the packages' own, may not have gcc's libraries.
        && var("RUSTC_LINKER").is_err()
    {
        println!("cargo::rustc-link-arg-bins=-Wl,--whole-archive,-lgcc_eh,--no-whole-archive");
        // Moving the program's own pointers to a random address takes another quarter.
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
