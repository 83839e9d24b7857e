"""Installs peers, each into a folder of its own in the user's cache, which checkouts share."""

import asyncio
import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bench.errors import Unavailable

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "leadline-bench"


@dataclass(frozen=True)
class Recipe:
    """The packages of one environment. Those under `bare` come without their dependencies."""

    conda: tuple[str, ...] = ()
    bare_conda: tuple[str, ...] = ()
    pypi: tuple[str, ...] = ()
    bare_pypi: tuple[str, ...] = ()
    debian_r: tuple[str, ...] = ()  # written in R alone, so that any build of R loads them


@cache
def environment(name: str, recipe: Recipe) -> Path:
    """The folder that holds the recipe's packages, installed on first use."""
    prefix = CACHE / f"{name}-{digest(repr(recipe))}"
    complete = prefix / ".complete"
    with locked(prefix):
        if not complete.exists():
            print(f"Installing {name} into {prefix}", file=sys.stderr)
            shutil.rmtree(prefix, ignore_errors=True)
            try:
                _install(recipe, prefix)
            except Exception as error:  # rattler's errors have no narrower base in common
                raise Unavailable(f"cannot install {name}: {error}") from error
            complete.touch()
    return prefix


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps other runs of the benchmark from building `path` at the same time."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{path}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def output_of(*command: str | Path, cwd: str | Path | None = None) -> str:
    if not shutil.which(command[0]):
        raise Unavailable(f"this machine has no {command[0]}")
    process = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    if process.returncode:
        raise Unavailable(f"{Path(command[0]).name} failed:\n{process.stderr[-2000:].strip()}")
    return process.stdout.strip()


def _install(recipe: Recipe, prefix: Path) -> None:
    if recipe.conda:
        asyncio.run(_install_conda(recipe.conda, recipe.bare_conda, prefix))
    else:
        output_of(sys.executable, "-m", "venv", prefix)
    pip = (prefix / "bin/python", "-m", "pip", "install")
    if recipe.pypi:
        output_of(*pip, *recipe.pypi)
    if recipe.bare_pypi:
        output_of(*pip, "--no-deps", *recipe.bare_pypi)
    for package in recipe.debian_r:
        _unpack_debian_r(package, prefix)


async def _install_conda(specs: Sequence[str], bare: Sequence[str], prefix: Path) -> None:
    # Imported late, so that a timed process can import a file of jobs without it.
    from rattler import Gateway, Subdir, VirtualPackage, install, solve

    channels = ["conda-forge"]
    records = await solve(channels, specs, virtual_packages=VirtualPackage.detect())
    platforms = [Subdir.current(), Subdir("noarch")]
    for spec in bare:
        by_platform = await Gateway().query(channels, platforms, [spec], recursive=False)
        found = [record for group in by_platform for record in group]
        if not found:
            raise Unavailable(f"conda-forge has no {spec} for this platform")
        records.append(max(found, key=lambda record: record.version))
    await install(records, prefix, show_progress=False)


def _unpack_debian_r(package: str, prefix: Path) -> None:
    """Unpacking needs no root, and leaves the system as it is."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            output_of("apt-get", "download", package, cwd=folder)
        except Unavailable as error:
            need = f"{package} needs Debian or Ubuntu, after `apt-get update`"
            raise Unavailable(f"{need}; {error}") from error
        output_of("dpkg-deb", "--extract", *Path(folder).glob("*.deb"), folder)
        library = Path(folder, "usr/lib/R/site-library")
        shutil.copytree(
            library, prefix / "lib/R/library", dirs_exist_ok=True, ignore_dangling_symlinks=True
        )
