#!/usr/bin/env bash
# Builds the image for amd64 and arm64, pushes it, and prints its digest.
# Usage: release-image.sh VERSION DESTINATION [BUILDAH-BUILD-FLAG...]
# DESTINATION is docker://REGISTRY/NAME:TAG, or oci:FOLDER to publish nothing.
. "$(dirname "$0")/lib.sh"

version=${1:?version} destination=${2:?destination}
shift 2
require_version "$version"
make_scratch

list=localhost/greenproof-release:$$
for arch in amd64 arm64; do
  buildah build --platform "linux/$arch" --manifest "$list" --build-arg "VERSION=$version" \
    --timestamp "$(git log -1 --format=%ct)" --label "org.opencontainers.image.version=$version" "$@" . >&2
done
buildah manifest push --quiet --all --rm --digestfile "$scratch/digest" "$list" "$destination" >&2
cat "$scratch/digest"
