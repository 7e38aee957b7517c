#!/usr/bin/env python3
"""Runs multidim's hooks in the real coding agents, with a scripted model.

Usage: e2e.py BINARY [CLIENT or SCENE ...]

It installs the makers' npm packages in .tools/agents, without running their scripts. A client then
runs only in a network namespace of its own, with an empty home and a made-up key. It needs Linux
on x86-64, Python 3.10, git, node, npm, unshare and ip. LATEST=1 takes each client's newest version.
"""
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from clients import CLIENTS
from model import Model
from scenes import SCENES, Scene

INSTALLED = Path(__file__).resolve().parents[2] / ".tools" / "agents"
ISOLATED = "--isolated"


def install(client):
    folder = INSTALLED / client.name
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "package.json").exists():
        (folder / "package.json").write_text("{}\n")
    version = "latest" if os.environ.get("LATEST") else client.version
    subprocess.run(["npm", "install", "--ignore-scripts", "--save-exact", "--no-audit", "--no-fund", "--loglevel=error", f"{client.package}@{version}"],
                   cwd=folder, check=True, stdout=subprocess.DEVNULL)


def isolate(binary, client, scene):
    """Starts this script again with no network, an empty home and a bare environment. Returns whether the scene passed."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        home, programs = Path(scratch, "home").resolve(), Path(scratch, "bin")
        home.mkdir()
        programs.mkdir()
        for name, target in {"node": shutil.which("node"), "multidim": binary}.items():
            (programs / name).symlink_to(os.path.realpath(target))
        (home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.invalid\n")
        variables = {"HOME": str(home), "LANG": "C.UTF-8", "PATH": f"{programs}:/usr/bin:/bin:/usr/sbin"}
        unshare = [shutil.which("unshare"), "--net"] + ([] if os.geteuid() == 0 else ["--map-root-user"])
        return subprocess.run([*unshare, sys.executable, "-B", __file__, ISOLATED, binary, client, scene], env=variables, check=False).returncode == 0


def play(binary, client_name, scene_name):
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    model = Model()
    scene = Scene(CLIENTS[client_name](INSTALLED, Path.home().parent / "shop", model.url), model, binary)
    SCENES[scene_name](scene)
    if scene.failed:
        sys.exit(f"{client_name} printed:\n{scene.output}")


def main(binary, *only):
    for word in only:
        if word not in CLIENTS | SCENES:
            sys.exit(f"e2e-agents: {word} is none of: {', '.join(CLIENTS | SCENES)}")
    for tool in ("git", "node", "npm", "unshare", "ip"):
        if not shutil.which(tool):
            sys.exit(f"e2e-agents: {tool} is not on PATH")
    failed = []
    for client in [name for name in CLIENTS if name in only] or CLIENTS:
        install(CLIENTS[client])
        for scene in [name for name in SCENES if name in only] or SCENES:
            print(f"{client}, {scene}: {SCENES[scene].__doc__}", flush=True)
            if not isolate(os.path.realpath(binary), client, scene):
                failed.append(f"{client} {scene}")
    if failed:
        sys.exit(f"e2e-agents: failed: {', '.join(failed)}")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    elif sys.argv[1] == ISOLATED:
        play(*sys.argv[2:])
    else:
        main(*sys.argv[1:])
