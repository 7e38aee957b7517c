#!/usr/bin/env python3
"""Builds all that a release ships into dist/: archives, wheels, npm packages, server.json and their checksums.

Usage: build.py VERSION [SYSTEM/PROCESSOR ...]

`make dist` runs it, with the linker's flags in STAMP. VERSION is a tag such as v1.2.3.
With platforms, such as linux/amd64, only those are built. It publishes nothing.
"""
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from packages import CHECKOUT, PLATFORMS, Build, Platform, Version, write_archive, write_npm_launcher, write_npm_platform, write_wheel

DIST = CHECKOUT / "dist"


def go(platform: Platform, *arguments: str) -> str:
    variables = os.environ | {"CGO_ENABLED": "0", "GOOS": platform.system, "GOARCH": platform.processor}
    return subprocess.run(["go", *arguments], cwd=CHECKOUT, env=variables, check=True, text=True, stdout=subprocess.PIPE).stdout


def linked_licences(platform: Platform) -> bytes:
    """Returns the licences of the modules that are linked in, which ask to travel with the binary."""
    listing = go(platform, "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", "./cmd/multidim")
    text = b""
    for line in sorted(set(listing.splitlines()) - {""}):
        module, folder = line.split(" ", 1)
        text += f"\n==== {module}\n\n".encode()
        for file in sorted(Path(folder).iterdir()):
            if file.is_file() and file.name.lower().startswith(("licence", "license", "copying", "notice")):
                text += file.read_bytes()
    return text


def compile_for(platform: Platform, version: Version) -> Build:
    with tempfile.TemporaryDirectory() as scratch:
        binary = Path(scratch, "multidim")
        go(platform, "build", "-trimpath", "-ldflags", "-s -w " + os.environ["STAMP"], "-o", str(binary), "./cmd/multidim")
        licences = {"LICENSE": (CHECKOUT / "LICENSE").read_bytes(), "THIRD_PARTY_LICENSES": linked_licences(platform)}
        return Build(platform, version, binary.read_bytes(), licences)


def write_registry_entry(version: Version) -> None:
    """Writes the checkout's server.json with this release's versions."""
    entry = json.loads((CHECKOUT / "server.json").read_text(encoding="utf-8"))
    entry["version"] = version.semver
    for package in entry["packages"]:
        package["version"] = version.python if package["registryType"] == "pypi" else version.semver
    (DIST / "server.json").write_text(json.dumps(entry, indent=2) + "\n", encoding="utf-8")


def main(tag: str, *only: str) -> None:
    known = {f"{platform.system}/{platform.processor}": platform for platform in PLATFORMS}
    if unknown := set(only) - set(known):
        sys.exit(f"dist: {', '.join(unknown)} is none of: {', '.join(known)}")
    version = Version.of(tag)
    shutil.rmtree(DIST, ignore_errors=True)
    DIST.mkdir()
    for name in only or known:
        build = compile_for(known[name], version)
        for write in (write_archive, write_wheel, write_npm_platform):
            write(build, DIST)
    write_npm_launcher(version, DIST)
    write_registry_entry(version)
    checksums = "".join(f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n" for file in sorted(DIST.iterdir()))
    (DIST / "checksums.txt").write_text(checksums, encoding="utf-8")
    print(checksums, end="")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
