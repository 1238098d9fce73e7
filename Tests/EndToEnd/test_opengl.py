"""A driver that is not llvmpipe, and one that fails, played by a stand-in for OSMesa that wraps the real one."""

import os
import platform
import subprocess

import numpy as np
import pytest
from support import art, flip_job, flipd, needs_osmesa, pixels, until

STAND_IN = """
#include <GL/glcorearb.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void *real(const char *name) { return dlsym(dlopen(REAL, RTLD_LAZY), name); }
static void *function(const char *name) { return ((void *(*)(const char *))real("OSMesaGetProcAddress"))(name); }

static const GLubyte *get_string(GLenum key) {
  if (key == GL_RENDERER && getenv("RENDERER")) return (const GLubyte *)getenv("RENDERER");
  return ((PFNGLGETSTRINGPROC)function("glGetString"))(key);
}

// While the file FAULT exists, uploads are real calls that OpenGL refuses.
static void upload(GLenum target, GLint level, GLint x, GLint y, GLsizei w, GLsizei h, GLenum format, GLenum type,
                   const void *pixels) {
  if (access(FAULT, F_OK) == 0) w = -1;
  ((PFNGLTEXSUBIMAGE2DPROC)function("glTexSubImage2D"))(target, level, x, y, w, h, format, type, pixels);
}

void *OSMesaGetProcAddress(const char *name) {
  if (!strcmp(name, "glGetString")) return get_string;
  return strcmp(name, "glTexSubImage2D") ? function(name) : upload;
}

void *OSMesaCreateContextAttribs(const int *attributes, void *shared) {
  return ((void *(*)(const int *, void *))real(__func__))(attributes, shared);
}

GLboolean OSMesaMakeCurrent(void *context, void *buffer, GLenum type, int w, int h) {
  return ((GLboolean(*)(void *, void *, GLenum, int, int))real(__func__))(context, buffer, type, w, h);
}
"""


@pytest.fixture
def stand_in(tmp_path):
    """The environment in which a worker loads the stand-in."""
    real = subprocess.check_output(["cc", "-print-file-name=libOSMesa.so.8"], text=True).strip()
    names = [f'-DREAL="{real}"', f'-DFAULT="{tmp_path}/fault"']
    command = ["cc", "-shared", "-fPIC", *names, "-xc", "-", "-o", tmp_path / "libOSMesa.so.8"]
    subprocess.run(command, input=STAND_IN, text=True, check=True)
    return {**os.environ, "LD_LIBRARY_PATH": str(tmp_path)}


@needs_osmesa
def test_another_renderer_is_refused_or_passed_over(stand_in, serve, studio, tmp_path):
    gpu = stand_in | {"RENDERER": "Some GPU"}
    report = flipd("doctor", "--socket", tmp_path / "s", env=gpu | {"FLIPD_GL": "osmesa"}, status=1).stdout
    assert "it draws with Some GPU, and flipd needs llvmpipe" in report
    daemon = serve("--workers", 1, env=gpu)
    assert np.array_equal(daemon.frame(flip_job(), 0.1), studio.frame(flip_job(), 0.1))
    assert daemon.request("GET", "/v1/health").json["backend"] == "egl"


@pytest.mark.skipif(platform.machine() != "x86_64", reason="llvmpipe has its linear rasterizer only on x86")
@pytest.mark.parametrize("backend", ["", "egl"])
@pytest.mark.parametrize("keys", [{}, {"opacity": 0.7}, {"rotateY": 30}], ids=["scaled", "faded", "turned"])
def test_pictures_are_drawn_by_the_fast_rasterizer(backend, keys, render, tmp_path):
    """Mesa takes it silently, and it rounds differently. So a frame changes when it is turned off."""
    job = {
        "size": [256, 256],
        "background": "black",
        "layers": [{"size": [400, 400], "image": art("hills.jpg")} | keys],
    }
    for name, setting in [("fast.png", ""), ("slow.png", "no_rast_linear")]:
        render(job, name, env=os.environ | {"FLIPD_GL": backend, "LP_PERF": setting})
    assert np.mean(pixels(tmp_path / "fast.png") != pixels(tmp_path / "slow.png")) > 0.1


def test_doctor_tells_of_a_worker_that_crashes_as_it_starts(tmp_path):
    source = "__attribute__((constructor)) static void crash(void) { __builtin_trap(); }"
    command = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / "libOSMesa.so.8"]
    subprocess.run(command, input=source, text=True, check=True)
    env = os.environ | {"LD_LIBRARY_PATH": str(tmp_path)}
    assert "flipd-worker does not start" in flipd("doctor", "--socket", tmp_path / "s", env=env, status=1).stdout


def test_a_cache_folder_that_cannot_be_made_is_done_without(render):
    assert render(flip_job(), "a.gif", env=os.environ | {"CACHE_DIRECTORY": "/proc/absent"}).stderr == ""


@pytest.mark.parametrize("software", ["0", "1"])
def test_egl_ignores_a_request_for_another_driver(software, tmp_path):
    wishes = {"MESA_LOADER_DRIVER_OVERRIDE": "zink", "GALLIUM_DRIVER": "softpipe", "LIBGL_ALWAYS_SOFTWARE": software}
    run = flipd("doctor", "--socket", tmp_path / "s", env={**os.environ, "FLIPD_GL": "egl", **wishes})
    assert "llvmpipe" in run.stdout and "through EGL" in run.stdout and run.stderr == ""


@needs_osmesa
def test_a_refused_call_fails_its_job_and_spoils_no_other(stand_in, serve, studio, tmp_path):
    daemon = serve("--workers", 1, env=stand_in)
    first = until(lambda: daemon.workers)
    (tmp_path / "fault").touch()
    status = daemon.wait(daemon.submit(flip_job()))
    assert status["state"] == "failed"
    assert "frame 0 cannot be drawn: OpenGL reported GL_INVALID_VALUE" in status["error"]["detail"]
    (tmp_path / "fault").unlink()
    assert np.array_equal(daemon.frame(flip_job()), studio.frame(flip_job()))
    assert daemon.workers != first
