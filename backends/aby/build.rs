//! Compiles the C++ engines against the user's ABY. Without one, the Rust half is only checked.

use std::env;
use std::error::Error;
use std::path::PathBuf;

const SOURCES: [&str; 3] = ["cpp/channel.cpp", "cpp/ciphers.cpp", "cpp/ot.cpp"];
/// ABY's CMake package is broken as installed, so its libraries are named here.
const ARCHIVES: [&str; 3] = ["otextension", "encrypto_utils", "relic_s"];
const SYSTEM_LIBRARIES: [&str; 3] = ["crypto", "gmpxx", "gmp"];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rustc-check-cfg=cfg(aby)");
    println!("cargo::rerun-if-env-changed=ABY_ROOT");
    let Some(root) = env::var_os("ABY_ROOT").filter(|root| !root.is_empty()) else {
        return Ok(());
    };
    let root = PathBuf::from(root);
    let folders = ["lib", "lib64"].map(|name| root.join(name));
    let folder = folders
        .iter()
        .find(|folder| folder.join("libotextension.a").is_file());
    let folder =
        folder.ok_or("ABY_ROOT has no lib/libotextension.a: set it to ABY's install prefix")?;

    let mut build = cxx_build::bridge("src/bridge.rs");
    build
        .flag("-isystem")
        .flag(root.join("include"))
        .include("cpp/shim");
    // ABY's masking functions are inlined from its headers, and a baseline is never slowed.
    build.opt_level(3).define("NDEBUG", None).std("c++17");
    build.files(SOURCES).compile("weir-aby-engines");

    println!("cargo::rustc-cfg=aby");
    println!("cargo::rustc-link-search=native={}", folder.display());
    for archive in ARCHIVES {
        // Unbundled, they come last, and the linker takes from them only what cpp/ leaves undefined.
        println!("cargo::rustc-link-lib=static:-bundle={archive}");
    }
    for library in SYSTEM_LIBRARIES {
        println!("cargo::rustc-link-lib={library}");
    }
    for source in ["cpp", "src/bridge.rs"] {
        println!("cargo::rerun-if-changed={source}");
    }
    Ok(())
}
