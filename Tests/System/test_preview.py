"""flipd preview from the installed package, which has no file of the page beside the program."""

from host import ROOT, until
from machine import EXAMPLE


def test_the_page_and_a_frame_come_from_the_package(booted):
    pid = booted.sh(f"flipd preview {EXAMPLE} >address 2>said </dev/null & echo $!", "eve")
    try:
        url = until(lambda: booted.sh("cat address", "eve"))
        for path in (ROOT / "Sources/Frontends/PreviewPage").iterdir():
            if path.suffix != ".swift":
                name = path.name.removeprefix("index.html")
                assert booted.sh(f"curl -fsS {url}{name}", "eve") == path.read_text().strip()
        booted.sh(f"""curl -fsS {url}state; curl -fsS -d '{{"scene": 1, "times": [1]}}' {url}frames >shown""", "eve")
        booted.sh(f"flipd render {EXAMPLE} --times 1 -o drawn.rgba; cmp shown drawn.rgba", "eve")
    finally:
        booted.sh(f"kill {pid}")
