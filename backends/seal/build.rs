//! Finds or builds SEAL through CMake, then compiles the C++ engines against it.

use std::error::Error;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let probe = PathBuf::from(env::var("OUT_DIR")?).join("probe");
    // CMake would remember another checkout, or a SEAL that has since gone.
    let _ = fs::remove_dir_all(&probe);
    let mut cmake = Command::new("cmake");
    let status = cmake.args(["-S", "cmake", "-B"]).arg(&probe).status();
    if !status
        .map_err(|cause| format!("cannot run cmake: {cause}"))?
        .success()
    {
        return Err("CMake could neither find SEAL 4.1 nor build it".into());
    }
    let found = fs::read_to_string(probe.join("seal.txt"))?;
    let [includes, folder, libraries] = found.lines().collect::<Vec<_>>()[..] else {
        return Err("CMake's answer does not have three lines".into());
    };

    let mut build = cxx_build::bridge("src/bridge.rs");
    for include in includes.split(';').filter(|path| *path != "/usr/include") {
        build.flag("-isystem").flag(include);
        println!("cargo::rerun-if-changed={include}");
    }
    // Much of SEAL's arithmetic is inlined from its headers, and a baseline is never slowed.
    build.opt_level(3).define("NDEBUG", None).std("c++17");
    build
        .files(["cpp/ring.cpp", "cpp/bfv.cpp"])
        .compile("weir-seal-engines");

    println!("cargo::rustc-link-search=native={folder}");
    for library in libraries.split(';') {
        println!("cargo::rustc-link-lib={library}");
    }
    for source in ["cmake", "cpp", "src/bridge.rs"] {
        println!("cargo::rerun-if-changed={source}");
    }
    for variable in ["CMAKE_PREFIX_PATH", "SEAL_ROOT", "WEIR_CACHE"] {
        println!("cargo::rerun-if-env-changed={variable}");
    }
    Ok(())
}
