# shellcheck shell=bash
# What the scripts in this folder share. They run from the repository's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

fail() {
  echo "$(basename "$0"): $*" >&2
  exit 1
}

require_version() {
  [[ $1 =~ ^v[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.]+)?$ ]] || fail "want a version such as v1.2.3, got '$1'"
}

# make_scratch sets $scratch to a folder that is removed on exit.
make_scratch() {
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
}

# want_text FILE TEXT
want_text() {
  grep -qF -- "$2" "$1" || { cat "$1" >&2 && fail "want '$2' in the text above"; }
}
