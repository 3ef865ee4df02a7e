"""Rebuilds third-party.txt, which About shows. Run it after changing dependencies."""

import json
import re
import subprocess
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
COPYRIGHT = re.compile(r"^\W*(?:Copyright|©).*(?:\d{4}|Developers|Authors|Contributors).*$", re.MULTILINE)


def cargo(*arguments: str) -> str:
    return subprocess.run(
        ["cargo", *arguments, "--locked"], cwd=HERE, check=True, capture_output=True, text=True
    ).stdout


def linked_packages() -> list[dict[str, Any]]:
    """The crates that end up in the program on Linux, macOS or Windows."""
    targets = ["x86_64-unknown-linux-gnu", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"]
    tree = cargo("tree", "--edges=normal,no-proc-macro", "--prefix=none", *(f"--target={t}" for t in targets))
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    packages = json.loads(cargo("metadata", "--format-version=1"))["packages"]
    return [p for p in packages if p["source"] and (p["name"], f"v{p['version']}") in linked]


def licence_texts(package: dict[str, Any]) -> list[str]:
    """A crate's licence files; where it offers MIT among others, only that one."""
    folder = Path(package["manifest_path"]).parent
    files = [
        f
        for f in sorted(folder.iterdir())
        if f.is_file() and re.match("LICEN[CS]E|COPYING|NOTICE", f.name.upper())
    ]
    files += sorted(folder.glob("fonts/*.txt"))
    mit = [f for f in files if "MIT" in f.name.upper() and " AND " not in (package["license"] or "")]
    return [f.read_text(errors="replace") for f in mit or files]


def main() -> None:
    crates: list[str] = []
    texts: dict[str, tuple[str, list[str]]] = {}
    for package in linked_packages():
        crates.append(f"{package['name']} {package['version']} ({package['license']})")
        for text in licence_texts(package):
            crates += [f"    {line.strip()}" for line in dict.fromkeys(COPYRIGHT.findall(text))]
            terms = COPYRIGHT.sub("", text).strip()
            texts.setdefault(re.sub(r"\W", "", terms).lower(), (terms, []))[1].append(package["name"])
    sections = [f"Terms of {', '.join(dict.fromkeys(names))}\n\n{terms}" for terms, names in texts.values()]
    intro = "Glyphscope is built with these libraries. Their terms follow the list."
    notices = f"\n\n{'-' * 72}\n".join([intro + "\n\n" + "\n".join(crates), *sections])
    (HERE / "third-party.txt").write_text("".join(line.rstrip() + "\n" for line in notices.splitlines()))


if __name__ == "__main__":
    main()
