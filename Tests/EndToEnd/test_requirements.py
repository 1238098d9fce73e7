"""What is too old is named by the build, or by `flipd doctor`."""

import os
import re
import subprocess

import pytest
from support import ROOT, flipd


def preprocess(shim, folder):
    flags = subprocess.check_output(["pkg-config", "--cflags", "vips", "pangocairo"], text=True).split()
    command = ["cc", "-E", "-o", os.devnull, "-I", folder, *flags, ROOT / f"Sources/Support/{shim}/{shim}.h"]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(
    "shim,header,macro,old,least,library,version",
    [
        ("CMedia", "vips/vips.h", "VIPS_MINOR_VERSION", 12, 13, "libvips", "8.13"),
        ("CMedia", "pango/pangocairo.h", "PANGO_VERSION_MINOR", 46, 48, "Pango", "1.48"),
        ("CMedia", "librsvg/rsvg.h", "LIBRSVG_MINOR_VERSION", 44, 46, "librsvg", "2.46"),
        ("CMedia", "jxl/version.h", "JPEGXL_MINOR_VERSION", 6, 7, "libjxl", "0.7"),
        ("CCodecLibraries", "webp/encode.h", "WEBP_ENCODER_ABI_VERSION", 0x0202, 0x0209, "libwebp", "0.5"),
        ("CCodecLibraries", "libimagequant.h", "LIQ_VERSION", 20800, 20900, "libimagequant", "2.9"),
        ("CCodecLibraries", "isa-l.h", "ISAL_MINOR_VERSION", 29, 30, "ISA-L", "2.30"),
        ("CCodecLibraries", "turbojpeg.h", "TJFLAG_PROGRESSIVE", None, 16384, "libjpeg-turbo", "2.0"),
        ("CService", "sqlite3.h", "SQLITE_VERSION_NUMBER", 3037002, 3038000, "SQLite", "3.38"),
        ("CHTTP", "microhttpd.h", "MHD_VERSION", 0x97000, 0x97100, "libmicrohttpd", "0.9.71"),
    ],
)
def test_the_build_names_an_old_library(shim, header, macro, old, least, library, version, tmp_path):
    def posing_as(value):
        definition = "" if value is None else f"#define {macro} {value}\n"
        (tmp_path / header).parent.mkdir(exist_ok=True)
        (tmp_path / header).write_text(f"#include_next <{header}>\n#undef {macro}\n{definition}")
        return preprocess(shim, tmp_path)

    assert posing_as(least).returncode == 0
    assert f"flipd needs {library} {version} or later" in posing_as(old).stderr
    assert f"| {library} | {version} |" in (ROOT / "docs/requirements.md").read_text()


def test_doctor_names_the_package_for_pdfs_and_ours_recommends_it(tmp_path):
    def report(path):
        return flipd("doctor", "--socket", tmp_path / "s", env={**os.environ, "PATH": path}).stdout

    assert "apt install poppler-utils" in report(str(tmp_path))
    assert "poppler-utils" not in report(os.environ["PATH"])
    assert re.search(r"^Recommends: .*poppler-utils", (ROOT / "packaging/deb").read_text(), re.MULTILINE)


def test_doctor_tries_what_it_reports(tmp_path):
    """These programs have all that `doctor` could ask about, and still do nothing."""
    for program in ("ffmpeg", "ffprobe", "pdfinfo", "pdftoppm"):
        (tmp_path / program).write_text(
            "#!/bin/sh\necho ' libx264 aac setparams -fps_mode '\n[ $1 = -hide_banner -a $# -lt 4 ]\n"
        )
        (tmp_path / program).chmod(0o755)
    env = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    report = flipd("doctor", "--socket", tmp_path / "s", env=env).stdout
    working = {row.split()[1]: row for row in report.splitlines() if row.startswith("ok")}
    assert not {"video", "sound", "clips"} & set(working) and "gif" in working["outputs"]
    assert "PDF" not in working["images"] and all(name in working["images"] for name in ("HEIC", "AVIF", "BMP"))


def test_doctor_names_an_old_ffmpeg(tmp_path):
    def report(filters):
        (tmp_path / "ffmpeg").write_text(f"#!/bin/sh\necho ' libx264 libvpx-vp9 {filters} '\n")
        (tmp_path / "ffmpeg").chmod(0o755)
        return flipd("doctor", "--socket", tmp_path / "s", env={**os.environ, "PATH": str(tmp_path)}).stdout

    assert "4.1 or later" in report("pad")
    assert "with libx264" in report("pad setparams")
