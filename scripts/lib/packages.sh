# shellcheck shell=bash
# Installs packages that are not there yet: Debian's in the system, conda-forge's under .deps/.

deps=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)/.deps
conda=$(type -P micromamba mamba conda | head -n 1 || true)

# Each argument is PACKAGE, or PACKAGE=COMMAND where any such command on the PATH will do.
debian_packages() {
    local wanted missing=() as_root=()
    for wanted in "$@"; do
        if [[ $wanted == *=* ]] && command -v "${wanted#*=}" >/dev/null; then
            continue
        elif ! dpkg-query -W -f '${Status}' "${wanted%=*}" 2>/dev/null | grep -q 'ok installed'; then
            missing+=("${wanted%=*}")
        fi
    done
    ((${#missing[@]})) || return 0
    if ! command -v apt-get >/dev/null; then
        echo "setup: the build needs what Debian calls: ${missing[*]}" >&2
        return 0
    fi
    echo "setup: installing ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

conda_prefix() {
    local prefix=$deps/$1
    shift
    [[ $(cat "$prefix/.packages" 2>/dev/null) == "$*" ]] && return
    echo "setup: installing $* from conda-forge"
    rm -rf "$prefix"
    "$conda" create -q -y -p "$prefix" --override-channels -c conda-forge "$@" >/dev/null
    echo "$*" >"$prefix/.packages"
}
