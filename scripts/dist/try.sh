#!/usr/bin/env bash
# Installs the archive, the wheel and the npm packages from dist/, each offline and in an empty folder, and runs the demo with each.
# It needs Linux on x86-64, python3 with venv, node and npm.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

mkdir archive
tar -C archive --strip-components=1 -xzf "$checkout"/dist/multidim_*_linux_amd64.tar.gz
python3 -m venv wheel
wheel/bin/pip install --quiet --no-index --find-links "$checkout/dist" multidim
npm install --global --prefix npm --cache npm-cache --offline --ignore-scripts --no-audit --no-fund --loglevel=error \
  "$checkout"/dist/multidim-[0-9]*.tgz "$checkout"/dist/multidim-linux-x64-*.tgz >/dev/null

# From here on there is no Go, and the home folder is empty.
mkdir home programs
ln -s "$(command -v git)" "$(command -v node)" programs
for tool in bash basename cat cp dirname env grep head mkdir mktemp mv rm sed tail; do ln -s "$(command -v $tool)" programs; done
export HOME="$work/home" PATH="$work/programs"
unset XDG_DATA_HOME MULTIDIM_REPO MULTIDIM_MCP_HOME

for binary in archive/multidim wheel/bin/multidim npm/bin/multidim; do
  bash "$checkout/scripts/demo.sh" "$binary" >demo.log 2>&1 || { cat demo.log; exit 1; }
  echo "ok  the demo, with $binary"
done

# The Python server's users have the entry {"command": "multidim-mcp"}.
echo '{"jsonrpc":"2.0","id":1,"method":"tools/list"}' | PATH="$work/wheel/bin:$PATH" multidim-mcp | grep -q multidim_analyze
echo "ok  multidim-mcp serves"
