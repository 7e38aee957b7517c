#!/usr/bin/env bash
# Builds a static archive for each system into dist/, with their checksums.
set -euo pipefail
cd "$(dirname "$0")/.."
version=$1
rm -rf dist
for system in linux darwin windows; do
  for processor in amd64 arm64; do
    name="multidim_${version#v}_${system}_$processor"
    mkdir -p "dist/$name"
    CGO_ENABLED=0 GOOS=$system GOARCH=$processor go build -trimpath -ldflags "-s -w -X main.version=$version" -o "dist/$name/" ./cmd/multidim
    cp LICENSE README.md "dist/$name"
    # The licences of what is linked in ask to travel with it.
    GOOS=$system go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/multidim | sort -u |
      while read -r module folder; do
        printf '\n==== %s\n\n' "$module"
        find "$folder" -maxdepth 1 -type f \( -iname 'licen[sc]e*' -o -iname 'copying*' -o -iname 'notice*' \) -exec cat {} +
      done >"dist/$name/THIRD_PARTY_LICENSES"
    if [ $system = windows ]; then
      # git writes zip files, so no zip program is needed.
      (cd dist && git init --quiet .zip && git --git-dir=.zip/.git add --force "$name" &&
        git --git-dir=.zip/.git archive --output "$name.zip" "$(git --git-dir=.zip/.git write-tree)" && rm -rf .zip)
    else
      tar -C dist -czf "dist/$name.tar.gz" "$name"
    fi
    rm -r "dist/$name"
  done
done
cd dist
if command -v sha256sum >/dev/null; then sha256sum multidim_*; else shasum -a 256 multidim_*; fi >checksums.txt
cat checksums.txt
