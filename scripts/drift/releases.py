"""Published versions of real packages, fetched with each language's own client."""

import os
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

Tree = dict[str, str]


@dataclass(frozen=True)
class Package:
    name: str
    extension: str
    versions: str


PACKAGES = [
    Package("indexmap", ".rs", "1.6.2 1.9.3 2.0.0 2.2.6 2.7.1"),
    Package("bytes", ".rs", "0.5.6 1.0.1 1.4.0 1.7.1 1.10.1"),
    Package("ureq", ".rs", "1.5.5 2.0.2 2.4.0 2.9.7 2.12.1"),
    Package("tokio-util", ".rs", "0.6.10 0.7.4 0.7.13"),
    Package("flask", ".py", "1.1.4 2.0.3 2.3.3 3.0.3"),
    Package("requests", ".py", "2.22.0 2.27.1 2.28.2 2.32.3"),
    Package("click", ".py", "7.0 7.1.2 8.0.4 8.1.7"),
    Package("commander", ".js", "6.2.1 7.2.0 8.3.0 11.1.0 12.1.0"),
    Package("ws", ".js", "6.2.2 7.5.9 8.18.0"),
    Package("express", ".js", "4.16.4 4.18.2 4.21.2 5.1.0"),
]


def sources(package: Package, version: str, cache: Path) -> Tree:
    """The package's source files, by path."""
    archive = cache / f"{package.name}-{version}"
    if not archive.exists():
        cache.mkdir(parents=True, exist_ok=True)
        archive.write_bytes(download(package, version))
    if zipfile.is_zipfile(archive):
        with zipfile.ZipFile(archive) as wheel:
            files = {name: wheel.read(name) for name in wheel.namelist()}
    else:
        with tarfile.open(archive) as tar:
            members = ((member.name, tar.extractfile(member)) for member in tar)
            files = {name.split("/", 1)[1]: file.read() for name, file in members if file}
    wanted = sorted(path for path in files if path.endswith(package.extension))
    return {path: files[path].decode().replace("\r\n", "\n") for path in wanted}


def download(package: Package, version: str) -> bytes:
    name = package.name
    command = {
        ".rs": ["cargo", "info", f"{name}@{version}"],
        ".py": [
            sys.executable,
            "-m",
            "pip",
            "download",
            "--no-deps",
            f"{name}=={version}",
        ],
        ".js": ["npm", "pack", f"{name}@{version}"],
    }[package.extension]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        if package.extension != ".rs":
            return next(Path(folder).iterdir()).read_bytes()
    cargo_home = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"))
    return next(cargo_home.glob(f"registry/cache/*/{name}-{version}.crate")).read_bytes()
