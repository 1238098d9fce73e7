"""Says what `make test` has left out, and why: skipped.py FOLDER

The folder has the JUnit reports of `swift test` and pytest.
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path
from xml.etree import ElementTree

OTHER_TARGETS = {
    "make test-system": "The package under a booted systemd. It needs root, and downloads a Debian system.",
    "make test-image": "The container image under podman. It needs root, and downloads Debian's packages.",
    "make test-on": "All of `make test` on another release of Debian. It needs root, and builds flipd there.",
    "make test-slurm": "The array script under a real Slurm. It needs root, and installs Slurm.",
    "make fuzz": "A million new inputs for each parser. `make test` has only a short run with a fixed seed.",
    "make check": "The linters. They need a second build, with warnings as errors.",
}


def skipped_tests(folder):
    """For each reason, how many cases of each test were skipped."""
    found = defaultdict(Counter)
    for report in sorted(folder.glob("*.xml")):
        for case in ElementTree.parse(report).iterfind(".//testcase[skipped]"):
            skip = case.find("skipped")
            # pytest has the reason in an attribute, and Swift in the text.
            reason = skip.get("message") or skip.text or "no reason is given; add one to the test"
            found[reason][f"{case.get('classname')}.{case.get('name').partition('[')[0]}"] += 1
    return found


def main(folder):
    skipped = skipped_tests(folder)
    print()
    for reason, tests in sorted(skipped.items()):
        print(f"Skipped {tests.total()}: {reason}")
        for name, count in sorted(tests.items()):
            print(f"  {name}" + (f" ({count} cases)" if count > 1 else ""))
    if not skipped:
        print("No test was skipped.")
    print("Not part of `make test`:")
    for command, why in OTHER_TARGETS.items():
        print(f"  {command:18}{why}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
