{
  description = "Weir: a benchmark and simulation harness for secure multi-party computation";

  # A revision of the nixos-26.05 channel.
  inputs.nixpkgs.url = "github:NixOS/nixpkgs/cf9d2fb3e50fa1cd5114c47505ea9177f7ff5f49";

  outputs =
    { self, nixpkgs }:
    let
      shellFor =
        pkgs:
        let
          python = pkgs.python3.withPackages (ps: [
            (ps.toPythonModule pkgs.snakemake)
            ps.altair
            ps.cryptography
            ps.gmpy2
            ps.hypothesis
            ps.jinja2
            ps.mininet-python
            ps.numpy
            ps.pandas
            ps.platformdirs
            ps.psutil
            ps.pydantic
            ps.pytest
            ps.rich
            ps.ruamel-yaml
            ps.scipy
            ps.typer
            ps.unearth
            ps.vl-convert-python
          ]);
        in
        pkgs.mkShell {
          packages = [
            python
            pkgs.cargo
            pkgs.cmake
            pkgs.gmp
            pkgs.iproute2
            pkgs.mininet
            pkgs.net-tools
            pkgs.procps
            pkgs.rustc
            pkgs.util-linux
          ];
          # Tells the launcher to install nothing.
          WEIR_NIX_SHELL = "1";
        };
    in
    {
      devShells = nixpkgs.lib.genAttrs [ "x86_64-linux" "aarch64-linux" ] (system: {
        default = shellFor nixpkgs.legacyPackages.${system};
      });
    };
}
