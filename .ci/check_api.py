"""Fails when the public Swift API has broken since the release.

Left to itself, SwiftPM would pass over FlipProtocol, which FlipClient exports but which is no product. It also
takes `package` names for public ones. So the release's side of the comparison is made here, and kept in .build, and
names that are no longer public are looked for here.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

RELEASE = "1e0d50962eb69e466bae5efbedd9717c4dd47e91"
MODULES = ["FlipScene", "FlipClient", "FlipProtocol"]
ROOT = Path(__file__).resolve().parents[1]
BASELINES = ROOT / ".build/api-baselines"

Node = dict[str, Any]
NESTING = {"children", "accessors"}


def run(*command: str | Path, folder: Path = ROOT) -> None:
    subprocess.run(command, cwd=folder, check=True)


def has_release() -> bool:
    command = f"git cat-file -e {RELEASE}"
    return subprocess.run(command, shell=True, cwd=ROOT, stderr=subprocess.DEVNULL).returncode == 0


def read_api(module: str, package: Path) -> Node:
    """All that a built module declares. Its `package` names are marked as internal."""
    paths = ["-I", ".build/debug/Modules", "-I", ".build/debug/CPosix.build"]
    with tempfile.TemporaryDirectory() as scratch:
        dump = Path(scratch, "api.json")
        command = ["swift", "api-digester", "-dump-sdk", "-abort-on-module-fail", "-module", module, *paths]
        run(*command, "-o", dump, folder=package)
        root: Node = json.loads(dump.read_text())["ABIRoot"]
    return root


def keep_public(node: Node) -> Node:
    for key in node.keys() & NESTING:
        node[key] = [keep_public(child) for child in node[key] if not child.get("isInternal")]
    return node


def public_names(node: Node, scope: str = "") -> set[str]:
    name = scope + node["printedName"]
    children = [child for key in node.keys() & NESTING for child in node[key] if "declKind" in child]
    return {name}.union(*(public_names(child, name + ".") for child in children if child["kind"] != "Import"))


def write_baselines(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        source = Path(scratch)
        run("git", "archive", "--output", source / "release.tar", RELEASE)
        run("tar", "-xf", "release.tar", folder=source)
        run("swift", "build", "--target", "FlipClient", folder=source)
        for module in MODULES:
            (folder / f"{module}.json").write_text(json.dumps({"ABIRoot": keep_public(read_api(module, source))}))


def main() -> None:
    if not has_release():
        print(f"The API check is skipped: no git history here holds the release {RELEASE[:7]}.", file=sys.stderr)
        return
    folder = BASELINES / RELEASE
    if not all((folder / f"{module}.json").exists() for module in MODULES):
        write_baselines(folder)
    command = ["swift", "package", "diagnose-api-breaking-changes", RELEASE, "--baseline-dir", str(BASELINES)]
    if status := subprocess.run([*command, "--targets", *MODULES], cwd=ROOT).returncode:
        sys.exit(status)
    lost: set[str] = set()
    for module in MODULES:
        released = json.loads((folder / f"{module}.json").read_text())["ABIRoot"]
        lost |= public_names(released) - public_names(keep_public(read_api(module, ROOT)))
    if lost:
        sys.exit("\n".join(f"API breakage: {name} is no longer public" for name in sorted(lost)))


if __name__ == "__main__":
    main()
