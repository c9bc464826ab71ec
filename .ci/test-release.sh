#!/usr/bin/env bash
# Builds the archives for three systems, unpacks this one's, and tags a scratch clone.
. "$(dirname "$0")/lib.sh"
make_scratch

arch=$(go env GOARCH)
bash .ci/release-archives.sh v1.2.3 "$scratch/dist" "linux/$arch" darwin/arm64 windows/amd64
(cd "$scratch/dist" && sha256sum --check --quiet checksums.txt)
unzip -tq "$scratch/dist/greenproof_windows_amd64.zip" greenproof.exe
tar -xzf "$scratch/dist/greenproof_linux_$arch.tar.gz" -C "$scratch"
"$scratch/greenproof" --version >"$scratch/out"
want_text "$scratch/out" v1.2.3

git clone --quiet --no-tags . "$scratch/clone"
cd "$scratch/clone" || exit
git config user.name release
git config user.email release@example.com
image=registry.example/owner/greenproof@sha256:$(sha256sum <LICENSE | cut -d ' ' -f 1)
bash .ci/release-tag.sh v1.2.3 "$image" https://example.com/v1.2.3
git diff HEAD v1 >"$scratch/out"
want_text "$scratch/out" "+  image: docker://$image"
want_text "$scratch/out" "+    default: https://example.com/v1.2.3"
[ "$(grep -c '^+ ' "$scratch/out")" = 2 ] || fail "the tag changes more than two lines"
[ -z "$(git status --porcelain)" ] || fail "tagging changed the checkout"
if bash .ci/release-tag.sh v1.2.3 "$image" https://example.com/again 2>/dev/null; then
  fail "a released version was tagged again"
fi
