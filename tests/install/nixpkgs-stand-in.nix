# Evaluates flake.nix without nixpkgs. Each name here was found in nixpkgs' source; the flake fails
# to evaluate if it uses another. A package is its name, and a builder returns its arguments.
let
  genAttrs = names: f: builtins.listToAttrs (map (name: { inherit name; value = f name; }) names);
  named = names: genAttrs names (name: name);
  same = argument: argument;

  pythonPackages = { toPythonModule = same; } // named [
    "altair" "ansible" "ansible-core" "boto3" "cryptography" "gmpy2" "jinja2" "mininet-python"
    "numpy" "pandas" "platformdirs" "psutil" "pydantic" "pytest" "pytest-xdist" "pyyaml"
    "rich" "scipy" "simpy" "typer" "vl-convert-python"
  ];
  pkgs = {
    clangStdenv.mkDerivation = same;
    fetchPypi = { pname, version, sha256 }@arguments: arguments;
    mkShell = same;
    python3.withPackages = select: select pythonPackages;
  } // named [
    "cargo" "cmake" "gmp" "iproute2" "mininet" "net-tools" "openssh" "procps" "rustc" "snakemake"
    "util-linux"
  ];
in
(import ../../flake.nix).outputs {
  self = { };
  nixpkgs = {
    lib = { inherit genAttrs; };
    legacyPackages = { x86_64-linux = pkgs; aarch64-linux = pkgs; };
  };
}
