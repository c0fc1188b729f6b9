# shellcheck shell=bash
# Set-up for the launcher and CI. The caller sets `root` to the checkout.

root=${root:?}
cache=${WEIR_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/weir}
missing=()

say() { echo "weir: $*" >&2; }

fail() {
    say "$@"
    exit 1
}

# need PACKAGE COMMAND...: the Debian package is missing unless the command succeeds.
need() {
    "${@:2}" >/dev/null 2>&1 || missing+=("$1")
}

# want PACKAGE COMMAND...: as `need`, but a user who may not install it does without.
want() {
    if command -v apt-get >/dev/null && [[ $EUID == 0 || " $(id -Gn) " == *" sudo "* ]]; then
        need "$@"
    fi
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

rust_wanted() { sed -n 's/^rust-version = "\(.*\)"/\1/p' "$root/Cargo.toml"; }

has_rust() {
    local found
    found=$(cargo --version | cut -d' ' -f2)
    [[ -n $found ]] && printf '%s\n' "$(rust_wanted)" "$found" | sort --version-sort --check
}

has_certificates() { compgen -G '/etc/ssl/certs/*'; }

install_missing() {
    ((${#missing[@]})) || return 0
    say "missing: ${missing[*]}"
    command -v apt-get >/dev/null ||
        fail "install this system's packages for those Debian ones, or use \`nix develop\`"
    as_root true 2>/dev/null ||
        fail "ask an administrator to run: apt-get install --no-install-recommends ${missing[*]}"
    as_root apt-get update -qq >&2
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing[@]}" >&2
    missing=()
}

# Debian's plain `rustc` is too old. Where `rustc-web` is too, or is absent, rustup serves.
install_rust() {
    has_rust >/dev/null 2>&1 && return
    if ! command -v rustup >/dev/null; then
        say "Rust $(rust_wanted) or later is needed; rustup can install it without root"
        missing=(cargo-web rustc-web)
        (install_missing) && has_rust && missing=() && return
        missing=(rustup)
        install_missing
    fi
    say "installing the stable Rust toolchain"
    rustup toolchain install stable --profile minimal --component clippy,rustfmt >&2
    export RUSTUP_TOOLCHAIN=stable
}

need_python() {
    need python3-venv python3 -c 'import ensurepip'
    need ca-certificates has_certificates
}

# install_python LOCK: puts an environment with exactly that lock's packages first on PATH.
install_python() {
    local lock=$root/requirements/$1.txt venv
    venv=$cache/python/$1-$(sha256sum <"$lock" | cut -c1-16)
    if [[ ! -e $venv/complete ]]; then
        need_python
        install_missing
        python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
            fail "Python 3.11 or later is needed, and python3 is $(python3 --version)"
        mkdir -p "$cache/python"
        (
            flock 9
            [[ -e $venv/complete ]] && exit
            say "installing Python packages into $venv"
            python3 -m venv --clear "$venv"
            "$venv/bin/pip" install --quiet --disable-pip-version-check --no-compile \
                --require-hashes --no-deps --requirement "$lock" >&2
            touch "$venv/complete"
        ) 9>"$venv.lock"
    fi
    # The link is for people: `. .venv/bin/activate`, then `snakemake`.
    if [[ -w $root && (-L $root/.venv || ! -e $root/.venv) ]]; then
        ln -sfn "$venv" "$root/.venv"
    fi
    export PATH=$venv/bin:$PATH
    # Modules compile as they are first used, into the cache and never beside their sources.
    # Many images forbid bytecode, and every process would then compile its libraries anew.
    export PYTHONPYCACHEPREFIX=$cache/bytecode
    unset PYTHONDONTWRITEBYTECODE
}

need_build_and_network_tools() {
    need g++ command -v g++
    # SEAL is a baseline, and is much the faster for it.
    want clang command -v clang++
    need make command -v make
    need cmake command -v cmake
    need libgmp-dev cc -E -include gmp.h -x c /dev/null
    need mininet command -v mnexec
    need iproute2 command -v tc
    need net-tools command -v ifconfig
    want openssh-client command -v ssh
    need procps command -v sysctl
    need util-linux command -v unshare
    need_python
}

need_test_tools() {
    want chromium command -v chromium
    want git command -v git
    want nix-bin command -v nix-instantiate
    # Only its program is wanted, but the package also starts a server, so CI alone installs it.
    [[ $1 != ci ]] || need openssh-server command -v sshd
}

need_linters() {
    need clang-format command -v clang-format
    need shellcheck command -v shellcheck
    if ! command -v rustup >/dev/null; then
        need rust-web-clippy cargo clippy --version
        need rustfmt-web cargo fmt --version
    fi
}

# prepare python|cloud|run|test|ci. The Nix shell needs nothing.
prepare() {
    [[ -z ${WEIR_NIX_SHELL:-} ]] || return 0
    export PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin:/usr/sbin:/sbin
    if [[ $1 != python && $1 != cloud ]]; then
        need_build_and_network_tools
        [[ $1 == run ]] || need_test_tools "$1"
        install_missing
        install_rust
        [[ $1 != ci ]] || need_linters
        install_missing
    fi
    case $1 in
    python | run) install_python run ;;
    cloud) install_python cloud ;;
    test | ci) install_python develop ;;
    esac
}
