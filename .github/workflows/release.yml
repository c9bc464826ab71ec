name: Release

on:
  workflow_dispatch:
    inputs:
      version:
        description: The version to release, such as v1.2.3
        required: true

permissions: {}

concurrency: release

jobs:
  release:
    if: github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      actions: read
      contents: write
      packages: write
      pull-requests: read
    env:
      VERSION: ${{ inputs.version }}
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false

      - name: Refuse a version that exists, or a commit without evidence
        run: |
          if git show-ref --verify --quiet "refs/tags/$VERSION"; then
            echo "::error::That version is already tagged."
            exit 1
          fi
          go run ./cmd/greenproof check --sha "$GITHUB_SHA" --wait 20m

      - name: Build the archives
        run: bash .ci/release-archives.sh "$VERSION" dist

      - name: Push the image
        run: |
          image=ghcr.io/${GITHUB_REPOSITORY,,}
          buildah login --username "$GITHUB_ACTOR" --password-stdin ghcr.io <<<"$GH_TOKEN"
          digest=$(bash .ci/release-image.sh "$VERSION" "docker://$image:$VERSION" \
            --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY")
          echo "IMAGE=$image@$digest" >>"$GITHUB_ENV"

      # The major tag moves last, once all that it points at can be downloaded.
      - name: Tag and publish
        run: |
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          bash .ci/release-tag.sh "$VERSION" "$IMAGE" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$VERSION"
          git push origin "refs/tags/$VERSION"
          if [[ $VERSION == *-* ]]; then
            gh release create "$VERSION" dist/* --verify-tag --generate-notes --prerelease
          else
            gh release create "$VERSION" dist/* --verify-tag --generate-notes
            git push --force origin "refs/tags/${VERSION%%.*}"
          fi
