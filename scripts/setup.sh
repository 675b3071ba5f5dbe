# shellcheck shell=bash
# What the scripts share: installing packages and building. Neither is done twice.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
supported_llvm=(22 21 20 19)

fail() {
    echo "memprof: $*" >&2
    exit 1
}

is_installed() {
    dpkg-query -W -f='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

is_debian() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null
}

as_root() {
    if (($(id -u) == 0)); then
        "$@"
    else
        command -v sudo >/dev/null || fail "there is no sudo; run this as root: $*"
        sudo "$@"
    fi
}

# apt_get ARGUMENT...: asks no questions, and waits for any other apt to finish.
apt_get() {
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -y --no-install-recommends \
        -o DPkg::Lock::Timeout=600 -o Dpkg::Use-Pty=0 "$@"
}

update_package_lists() {
    apt_get update >&2 || echo "memprof: some package lists could not be updated" >&2
}

# A new container has no lists, and apt then knows only what is installed.
need_package_lists() {
    [[ -n $(apt-get indextargets 'Identifier: Packages') ]] || update_package_lists
}

# Installs the Debian packages that are missing. Elsewhere it lists them, and the build goes on, to
# fail at whatever is really absent.
install_packages() {
    if ! is_debian; then
        echo "memprof: this is not Debian; make sure that you have the equivalents of: $*" >&2
        return
    fi
    local package missing=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    echo "memprof: installing ${missing[*]}"
    update_package_lists
    apt_get install "${missing[@]}" >/dev/null || fail "could not install these packages: ${missing[*]}"
}

# packages_in FILE...: the names in files that have one to a line, and comments after a #.
packages_in() {
    awk '{ sub(/#.*/, "") } NF { print $1 }' "$@" </dev/null
}

# The address of the Debian archive that this machine's apt uses, whatever the format of its sources.
debian_mirror() {
    is_debian || fail "this needs Debian's apt"
    need_package_lists
    local mirror
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Identifier: Packages' 'Label: Debian' | sed -n 1p)
    [[ -n $mirror ]] || fail "none of apt's sources is a Debian archive"
    if [[ $mirror == mirror+file:* ]]; then # a list of mirrors, as in Debian's cloud images
        mirror=${mirror#mirror+file:}
        mirror=$(awk '/^[a-z]/ { print $1; exit }' "${mirror%/}")
    fi
    echo "${mirror%/}"
}

# The versions of clang that are installed, newest first.
installed_clangs() {
    compgen -c clang- | sed -n 's/^clang-\([0-9]*\)$/\1/p' | sort -nru
}

# The versions of clang that are installed or that apt can install, newest first.
offered_clangs() {
    {
        installed_clangs
        if is_debian; then
            need_package_lists
            apt-cache search --names-only '^clang-[0-9]+$' | sed 's/^clang-\([0-9]*\) .*/\1/'
        fi
    } | sort -nru
}

# Copies those versions on its input that memprof supports.
only_supported() {
    grep -xF "$(printf '%s\n' "${supported_llvm[@]}")"
}

offered_llvm() {
    offered_clangs | only_supported ||
        fail "this system offers no clang from ${supported_llvm[-1]} to ${supported_llvm[0]}"
}

# The newest supported LLVM that is installed, or else the newest that is offered.
default_llvm() {
    local versions
    versions=$(installed_clangs | only_supported || offered_llvm) || exit
    echo "${versions%%$'\n'*}"
}

# llvm_packages VERSION: what building and using memprof needs of one LLVM.
llvm_packages() {
    printf '%s\n' "clang-$1" "llvm-$1" "llvm-$1-dev"
}

install_build_packages() {
    local version llvm
    version=$(default_llvm)
    mapfile -t llvm < <(llvm_packages "$version")
    install_packages build-essential cmake ninja-build pkg-config libdw-dev zlib1g-dev libmimalloc-dev \
        "${llvm[@]}" "$@"
}

# Writes the working tree, without its builds, as a tar archive.
archive_sources() {
    tar -C "$root" -c --exclude='./build*' --exclude=./.git .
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
