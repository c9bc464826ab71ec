#!/usr/bin/env bash
# Tags a commit on top of HEAD whose actions use the released image and archives.
# The commit is on no branch, so main keeps building from source. Pushes nothing.
# Usage: release-tag.sh VERSION IMAGE@DIGEST ARCHIVES-URL
. "$(dirname "$0")/lib.sh"

version=${1:?version} image=${2:?image} archives=${3:?archives URL}
require_version "$version"
[[ $image =~ ^[a-z0-9./:_-]+@sha256:[0-9a-f]{64}$ ]] || fail "want an image named by its digest, got '$image'"
[[ $archives =~ ^https?://[A-Za-z0-9./:_-]+$ ]] || fail "want the URL of the archives, got '$archives'"
make_scratch

# A scratch index leaves the checkout as it is.
export GIT_INDEX_FILE=$scratch/index
git read-tree HEAD

# replace_line FILE OLD NEW
replace_line() {
  git show "HEAD:$1" >"$scratch/old"
  [ "$(grep -cxF -- "$2" "$scratch/old")" = 1 ] || fail "want exactly one line '$2' in $1"
  blob=$(awk -v old="$2" -v new="$3" '{ print ($0 == old ? new : $0) }' "$scratch/old" | git hash-object -w --stdin)
  git update-index --cacheinfo "100644,$blob,$1"
}
replace_line action.yml '  image: Dockerfile' "  image: docker://$image"
replace_line .github/actions/setup/action.yml '    default: source' "    default: $archives"

commit=$(git commit-tree -p HEAD -m "Release $version" "$(git write-tree)")
git tag --annotate --message "greenproof $version" "$version" "$commit"
# The major tag follows the newest stable release.
[[ $version == *-* ]] || git tag --force "${version%%.*}" "$commit" >/dev/null
