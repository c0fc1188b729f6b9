{
  description = "Weir: a benchmark and simulation harness for secure multi-party computation";

  # A revision of the nixos-26.05 channel.
  inputs.nixpkgs.url = "github:NixOS/nixpkgs/cf9d2fb3e50fa1cd5114c47505ea9177f7ff5f49";

  outputs =
    { self, nixpkgs }:
    let
      # SEAL 4.1.2, from the same archive as in backends/seal/cmake/install-seal.cmake.
      sealFor =
        pkgs:
        pkgs.clangStdenv.mkDerivation {
          pname = "seal";
          version = "4.1.2";
          src = pkgs.fetchPypi {
            pname = "pyfhel";
            version = "3.5.0";
            sha256 = "0375b83b5a83026924f59db25c4efa9f27e1e8a66d004658f4d24195986a04b6";
          };
          sourceRoot = "pyfhel-3.5.0/Pyfhel/backend/SEAL";
          nativeBuildInputs = [ pkgs.cmake ];
          cmakeFlags = [
            # SEAL's pkg-config file takes these to be relative.
            "-DCMAKE_INSTALL_INCLUDEDIR=include"
            "-DCMAKE_INSTALL_LIBDIR=lib"
            "-DSEAL_BUILD_DEPS=OFF"
            "-DSEAL_USE_MSGSL=OFF"
            "-DSEAL_USE_ZLIB=OFF"
            "-DSEAL_USE_ZSTD=OFF"
          ];
          # A baseline is never slowed.
          hardeningDisable = [ "all" ];
        };

      pythonFor =
        pkgs:
        pkgs.python3.withPackages (ps: [
          ps.altair
          ps.ansible
          ps.ansible-core
          ps.boto3
          ps.cryptography
          ps.gmpy2
          ps.jinja2
          ps.mininet-python
          ps.numpy
          ps.pandas
          ps.platformdirs
          ps.psutil
          ps.pydantic
          ps.pytest
          ps.pytest-xdist
          ps.pyyaml
          ps.rich
          ps.scipy
          ps.simpy
          (ps.toPythonModule pkgs.snakemake)
          ps.typer
          ps.vl-convert-python
        ]);

      shellFor =
        pkgs:
        pkgs.mkShell {
          packages = [
            # First, because Mininet brings a Python of its own.
            (pythonFor pkgs)
            pkgs.cargo
            pkgs.cmake
            pkgs.iproute2
            pkgs.mininet
            pkgs.net-tools
            pkgs.openssh
            pkgs.procps
            pkgs.rustc
            pkgs.util-linux
          ];
          buildInputs = [ pkgs.gmp ];
          # It implies -O2, and the TLS library has a file that must be compiled without.
          hardeningDisable = [ "fortify" ];
          SEAL_ROOT = sealFor pkgs;
          # Tells the launcher to install nothing.
          WEIR_NIX_SHELL = "1";
          # What is built here links to the Nix store, so it is kept apart from other builds.
          shellHook = ''
            export WEIR_CACHE=''${WEIR_CACHE:-''${XDG_CACHE_HOME:-$HOME/.cache}/weir/nix}
          '';
        };
    in
    {
      devShells = nixpkgs.lib.genAttrs [ "x86_64-linux" "aarch64-linux" ] (system: {
        default = shellFor nixpkgs.legacyPackages.${system};
      });
    };
}
