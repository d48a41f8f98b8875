# shellcheck shell=bash
# Sourced by the other scripts.

# Installs those of the named Debian packages that are missing.
install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian, so the equivalents of these must be installed already: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
}

install_build_packages() {
    local libraries
    mapfile -t libraries < <(grep -oP '^ *halation_find\w*\(\K\S+' cmake/dependencies.cmake)
    install_packages g++ cmake ninja-build "${libraries[@]}"
}

# install_python_packages FOLDER PACKAGE... keeps them in a virtual environment in that folder.
install_python_packages() {
    install_packages python3 python3-venv
    [[ -x $1/bin/pip ]] || python3 -m venv "$1"
    "$1/bin/pip" install --quiet --disable-pip-version-check "${@:2}" >&2
}
