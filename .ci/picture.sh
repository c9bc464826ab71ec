#!/usr/bin/env bash
# Draws the README's picture: the demo's first comment in GitHub's style sheet.
# Needs npm and Chromium.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

out=${1:-docs/comment.png}
make_scratch

npm install --silent --no-audit --no-fund --prefix "$scratch" marked@15 github-markdown-css@5
# The comment runs from its verdict to its footer.
go run ./cmd/greenproof demo --format markdown >"$scratch/demo.md"
sed -n '/^## ❌/,/^<sub>greenproof/p' "$scratch/demo.md" >"$scratch/comment.md"
{
  echo '<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="node_modules/github-markdown-css/github-markdown-light.css">'
  echo '<body class="markdown-body" style="margin: 24px; font-size: 14px">'
  "$scratch/node_modules/.bin/marked" --gfm --breaks --input "$scratch/comment.md"
} >"$scratch/comment.html"

flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync)
[ "$(id -u)" != 0 ] || flags+=(--no-sandbox)
chromium "${flags[@]}" --user-data-dir="$scratch/profile" --hide-scrollbars --window-size=900,"${HEIGHT:-675}" \
  --screenshot="$out" "file://$scratch/comment.html"
