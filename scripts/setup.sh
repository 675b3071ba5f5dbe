# shellcheck shell=bash
# What the scripts share: installing packages and building. Neither is done twice.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
supported_llvm=(22 19)
export lint_llvm=22

fail() {
    echo "memprof: $*" >&2
    exit 1
}

is_installed() {
    dpkg-query -W -f='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

# Installs the Debian packages that are missing. Elsewhere it lists them, and the build goes on, to
# fail at whatever is really absent.
install_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "memprof: this is not Debian; make sure that you have the equivalents of: $*" >&2
        return
    fi
    local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get)
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    if (($(id -u) != 0)); then
        command -v sudo >/dev/null || fail "install these packages as root: ${missing[*]}"
        apt=(sudo "${apt[@]}")
    fi
    echo "memprof: installing ${missing[*]}"
    "${apt[@]}" -qq update || echo "memprof: some package lists could not be updated" >&2
    "${apt[@]}" -qq install -y --no-install-recommends "${missing[@]}" ||
        fail "could not install these packages: ${missing[*]}"
}

# llvm_packages VERSION: what building and using memprof needs of one LLVM.
llvm_packages() {
    echo "clang-$1 llvm-$1 llvm-$1-dev"
}

# The newest supported LLVM that is installed, or else the newest supported.
default_llvm() {
    local version
    for version in "${supported_llvm[@]}"; do
        if command -v "clang-$version" >/dev/null; then
            echo "$version"
            return
        fi
    done
    echo "${supported_llvm[0]}"
}

install_build_packages() {
    local llvm
    read -ra llvm <<<"$(llvm_packages "$(default_llvm)")"
    install_packages build-essential cmake ninja-build pkg-config libdw-dev zlib1g-dev libmimalloc-dev \
        "${llvm[@]}" "$@"
}

# build_in DIRECTORY [CMAKE_OPTION...]
build_in() {
    local directory=$1 generator=()
    shift
    if [[ ! -f $directory/CMakeCache.txt ]] && command -v ninja >/dev/null; then
        generator=(-G Ninja)
    fi
    local option is_configured=1
    [[ -f $directory/build.ninja || -f $directory/Makefile ]] || is_configured=0
    for option in "$@"; do
        option=${option#-D}
        grep -qsx "${option%%=*}:[A-Z]*=${option#*=}" "$directory/CMakeCache.txt" || is_configured=0
    done
    ((is_configured)) || cmake -S "$root" -B "$directory" "${generator[@]}" "$@"
    cmake --build "$directory" --parallel "$(nproc)"
}

# llvm_bin BUILD_DIRECTORY: where the LLVM of that build keeps its programs.
llvm_bin() {
    "$1/bin/memprof-clang" --version | sed -n 's/^InstalledDir: //p'
}
