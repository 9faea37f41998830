# shellcheck shell=bash
# Installs what the project needs, and does nothing when it is all there. Sourced from the top of the checkout.
#
#   PYTHON  the interpreter that a new environment is made with (default: Python 3.11, else 3.13)
#   VENV    the environment's folder (default: .venv)

VENV=${VENV:-.venv}

# What Blender links to, then what it renders with when there is no screen.
BLENDER_PACKAGES=(libgl1 libsm6 libxfixes3 libxi6 libxkbcommon0 libxrender1 libegl1 libgl1-mesa-dri)
# shellcheck disable=SC2034
TEST_PACKAGES=(espeak-ng flite)
# Python 3.11 would get 5.0, but 4.5 is the release with long-term support.
OLDER_BLENDER='bpy==4.5.*'

fail() {
    echo "$0: $*" >&2
    exit 1
}

python_version() {
    "$1" -c 'import sys; print("%d.%d" % sys.version_info[:2])' 2>/dev/null
}

# Prints a working Python of the given version. Each is run, because pyenv's shims exist even when they do not work.
find_python() {
    local candidate
    for candidate in "python$1" python3 "${PYENV_ROOT:-$HOME/.pyenv}/versions/$1".*/bin/python; do
        if [[ $(python_version "$candidate") == "$1" ]]; then
            echo "$candidate"
            return
        fi
    done
    return 1
}

install_system_packages() {
    [[ -z ${SYSTEM_PACKAGES_READY:-} ]] || return 0
    if ! command -v apt-get >/dev/null; then
        echo "This system has no apt. If Blender fails to load, install its equivalents of: $*" >&2
        return
    fi
    local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "as root, run this first: apt-get update && apt-get install ${missing[*]}"
        apt=(sudo "${apt[@]}")
    fi
    echo "Installing system packages: ${missing[*]}"
    "${apt[@]}" update || true # One dead source fails the update, but need not stop the install.
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null || fail "could not install ${missing[*]}"
}

make_environment() {
    "$VENV/bin/python" -c 'import pip' 2>/dev/null && return
    local python version
    if ! python=${PYTHON:-$(find_python 3.11 || find_python 3.13)}; then
        grep -qsx VERSION_CODENAME=bookworm /etc/os-release ||
            fail "Blender's module needs Python 3.11 or 3.13. Install one, or name it with PYTHON=/path/to/python."
        install_system_packages python3.11-venv
        python=python3.11
    fi
    version=$(python_version "$python") || fail "$python is not a Python that runs"
    [[ $version == 3.11 || $version == 3.13 ]] ||
        fail "Blender's module needs Python 3.11 or 3.13, and $python is $version."
    "$python" -c 'import ensurepip' 2>/dev/null || install_system_packages "python$version-venv"
    "$python" -m venv "$VENV"
}

# Takes the project as pip names it: ".[vision]" or ".[test]".
install_project() {
    make_environment
    local blender=bpy record=$VENV/installed.txt wanted
    [[ $(python_version "$VENV/bin/python") == 3.11 ]] && blender=$OLDER_BLENDER
    wanted="$1 $blender $PWD $(cksum <pyproject.toml)"
    grep -qsxF "$wanted" "$record" && return
    echo "Installing Python packages in $VENV. The first time, this takes a few minutes."
    "$VENV/bin/python" -m pip install --quiet --use-pep517 --disable-pip-version-check --editable "$1" "$blender" ||
        fail "pip could not install the project; its reason is above"
    echo "$wanted" >>"$record"
}
