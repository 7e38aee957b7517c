"""The layouts of an archive, a wheel and the npm packages. Each holds the binary itself, so nothing is downloaded at install time."""
import base64
import hashlib
import io
import json
import re
import stat
import tarfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
REGISTRY_ENTRY = json.loads((CHECKOUT / "server.json").read_text(encoding="utf-8"))
SUMMARY = REGISTRY_ENTRY["description"]

# The day that every packed file bears, so that none tells when it was built. A zip file knows no earlier one.
PACKED_ON, PACKED_AT = (1980, 1, 1, 0, 0, 0), 315532800


@dataclass(frozen=True)
class Platform:
    """One platform, as Go, pip and npm name it."""

    system: str
    processor: str
    wheel_tags: tuple[str, ...]
    npm_os: str
    npm_cpu: str

    def program(self, name: str) -> str:
        return name + ".exe" if self.system == "windows" else name

    def npm_package(self) -> str:
        return f"multidim-{self.npm_os}-{self.npm_cpu}"


# A static binary runs with either C library. The version of macOS is the oldest that Go supports.
PLATFORMS = [
    Platform("linux", "amd64", ("manylinux_2_17_x86_64", "musllinux_1_1_x86_64"), "linux", "x64"),
    Platform("linux", "arm64", ("manylinux_2_17_aarch64", "musllinux_1_1_aarch64"), "linux", "arm64"),
    Platform("darwin", "amd64", ("macosx_12_0_x86_64",), "darwin", "x64"),
    Platform("darwin", "arm64", ("macosx_12_0_arm64",), "darwin", "arm64"),
    Platform("windows", "amd64", ("win_amd64",), "win32", "x64"),
    Platform("windows", "arm64", ("win_arm64",), "win32", "arm64"),
]


@dataclass(frozen=True)
class Version:
    """One version, as git, npm and pip write it."""

    tag: str
    semver: str
    python: str

    @classmethod
    def of(cls, tag: str) -> "Version":
        """Anything but a release's tag, such as v1.2.3 or v1.2.3-rc.1, gives a version below every release."""
        if release := re.fullmatch(r"v(\d+\.\d+\.\d+)(?:-(alpha|beta|rc)\.?(\d+))?", tag):
            number, stage, count = release.groups(default="")
            return cls(tag, tag[1:], number + {"alpha": "a", "beta": "b"}.get(stage, stage) + count)
        label = "g" + re.sub(r"[^a-z0-9]", "", tag.lower())
        return cls(tag, f"0.0.0-{label}", f"0.0.0+{label}")


@dataclass(frozen=True)
class Build:
    platform: Platform
    version: Version
    binary: bytes
    licences: dict[str, bytes]


@dataclass(frozen=True)
class Packed:
    name: str
    data: bytes
    mode: int = 0o644


def write_tar(path: Path, files: list[Packed]) -> None:
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        for file in files:
            info = tarfile.TarInfo(file.name)
            info.size, info.mode, info.mtime = len(file.data), file.mode, PACKED_AT
            archive.addfile(info, io.BytesIO(file.data))


def write_zip(path: Path, files: list[Packed]) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for file in files:
            info = zipfile.ZipInfo(file.name, PACKED_ON)
            info.external_attr = (stat.S_IFREG | file.mode) << 16
            archive.writestr(info, file.data, zipfile.ZIP_DEFLATED)


def licences_in(folder: str, build: Build) -> list[Packed]:
    return [Packed(f"{folder}/{name}", data) for name, data in build.licences.items()]


def readme() -> bytes:
    return (CHECKOUT / "README.md").read_bytes()


def write_archive(build: Build, dist: Path) -> None:
    platform = build.platform
    name = f"multidim_{build.version.tag.removeprefix('v')}_{platform.system}_{platform.processor}"
    files = [Packed(f"{name}/{platform.program('multidim')}", build.binary, 0o755), Packed(f"{name}/README.md", readme()), *licences_in(name, build)]
    if platform.system == "windows":
        write_zip(dist / f"{name}.zip", files)
    else:
        write_tar(dist / f"{name}.tar.gz", files)


def write_wheel(build: Build, dist: Path) -> None:
    """A wheel holds no links, so the Python server's command is a second copy."""
    name, tags = f"multidim-{build.version.python}", build.platform.wheel_tags
    info = f"{name}.dist-info"
    metadata = (f"Metadata-Version: 2.4\nName: multidim\nVersion: {build.version.python}\nSummary: {SUMMARY}\n"
                "License-Expression: Apache-2.0\nDescription-Content-Type: text/markdown\n\n")
    ownership = f"\n<!-- mcp-name: {REGISTRY_ENTRY['name']} -->\n"  # the MCP registry looks for this
    wheel = "Wheel-Version: 1.0\nGenerator: multidim\nRoot-Is-Purelib: false\n" + "".join(f"Tag: py3-none-{tag}\n" for tag in tags)
    files = [Packed(f"{name}.data/scripts/{build.platform.program(command)}", build.binary, 0o755) for command in ("multidim", "multidim-mcp")]
    files += licences_in(f"{info}/licenses", build)
    files += [Packed(f"{info}/METADATA", metadata.encode() + readme() + ownership.encode()), Packed(f"{info}/WHEEL", wheel.encode())]
    record = "".join(f"{file.name},sha256={record_hash(file.data)},{len(file.data)}\n" for file in files) + f"{info}/RECORD,,\n"
    write_zip(dist / f"{name}-py3-none-{'.'.join(tags)}.whl", [*files, Packed(f"{info}/RECORD", record.encode())])


def record_hash(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()


def write_npm(name: str, version: Version, fields: dict[str, object], files: list[Packed], dist: Path) -> None:
    manifest = {"name": name, "version": version.semver, "description": SUMMARY, "license": "Apache-2.0", **fields}
    write_tar(dist / f"{name}-{version.semver}.tgz", [Packed("package/package.json", json.dumps(manifest, indent=2).encode()), *files])


def write_npm_platform(build: Build, dist: Path) -> None:
    platform = build.platform
    files = [Packed(f"package/bin/{platform.program('multidim')}", build.binary, 0o755), *licences_in("package", build)]
    write_npm(platform.npm_package(), build.version, {"os": [platform.npm_os], "cpu": [platform.npm_cpu]}, files, dist)


def write_npm_launcher(version: Version, dist: Path) -> None:
    """npm installs only that one of the optional packages which fits the machine."""
    fields: dict[str, object] = {
        "mcpName": REGISTRY_ENTRY["name"],
        "bin": {"multidim": "launcher.js"},
        "optionalDependencies": {platform.npm_package(): version.semver for platform in PLATFORMS},
    }
    launcher = Packed("package/launcher.js", Path(__file__).with_name("launcher.js").read_bytes(), 0o755)
    files = [launcher, Packed("package/README.md", readme()), Packed("package/LICENSE", (CHECKOUT / "LICENSE").read_bytes())]
    write_npm("multidim", version, fields, files, dist)
