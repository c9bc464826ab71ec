#!/usr/bin/env bash
# Runs .github/actions/setup under act: from source, from an archive, and from an
# archive that does not match its checksum.
. "$(dirname "$0")/lib-act.sh"

bash .ci/release-archives.sh v1.2.3 "$scratch/good" "linux/$(go env GOARCH)"
cp -r "$scratch/good" "$scratch/damaged"
echo >>"$scratch/damaged/greenproof_linux_$(go env GOARCH).tar.gz"

run_act workflow_dispatch -W .ci/setup-action.yml --env "ARCHIVES=file://$scratch" \
  --env "GOCACHE=$(go env GOCACHE)" --env "GOMODCACHE=$(go env GOMODCACHE)" --env GOPROXY=off
want_text "$scratch/out" "does not match its checksum"
grep 'Job succeeded' "$scratch/out"
