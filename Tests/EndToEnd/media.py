"""Makes clips and sounds with ffmpeg, and reads back what flipd has made of them."""

import shutil
import subprocess
import wave

import numpy as np
from support import children, read, with_ffmpeg

BITS = 12
SIZE = [96, 32]
RATE = 48000


def ffmpeg(*arguments, data=None):
    command = ["ffmpeg", "-v", "error", "-y", *map(str, arguments)]
    run = subprocess.run(command, input=data, capture_output=True, check=False)
    assert run.returncode == 0, run.stderr
    return run.stdout


def encode(path, frames, fps, options=""):
    """A clip of these RGB or RGBA frames."""
    _, height, width, channels = frames.shape
    source = f"-f rawvideo -pix_fmt {'rgba' if channels == 4 else 'rgb24'} -s {width}x{height} -framerate {fps} -i -"
    ffmpeg(*source.split(), *options.split(), path, data=frames.astype(np.uint8).tobytes())
    return str(path)


def numbered(path, count, fps=30, options="", scale=1):
    """A clip whose frames show their own numbers, as a black or a white bar for each bit."""
    bits = (np.arange(count)[:, None] >> np.arange(BITS) & 1).astype(np.uint8)
    rows = np.repeat(bits * 255, SIZE[0] // BITS, axis=1)
    frames = np.broadcast_to(rows[:, None, :, None], (count, SIZE[1], SIZE[0], 3))
    size = f"-s {SIZE[0] * scale}x{SIZE[1] * scale} -sws_flags neighbor"
    return encode(path, frames, fps, f"-pix_fmt yuv420p {size} {options}")


def numbers(frames):
    """The number that each frame shows."""
    _, height, width, _ = frames.shape
    columns = ((np.arange(BITS) + 0.5) * width / BITS).astype(int)
    return ((frames[:, height // 2, columns, 1] > 127) << np.arange(BITS)).sum(axis=1).tolist()


def clip_job(video, size=SIZE, **keys):
    return {"size": list(size), "layers": [{"size": list(size), "video": video}], **keys}


def played(daemon, job, **output):
    """All of a job's frames."""
    status = daemon.run(job | {"output": {"format": "rgba", **output}}, numbered="false")
    data = daemon.request("GET", f"/v1/jobs/{status['id']}/files/0").body
    return np.frombuffer(data, np.uint8).reshape(-1, status["height"], status["width"], 4)


def lavfi(source):
    return "-f", "lavfi", "-i", source


def noting_calls(folder):
    """An environment in which each call of ffmpeg adds its arguments to the file `calls`."""
    return with_ffmpeg(folder, f'#!/bin/sh\necho "$@" >> {folder}/calls\nexec {shutil.which("ffmpeg")} "$@"\n')


def tone(path, seconds, pitch=1000, level=0.25, after=0, until=None, channels=1, rate=44100):
    """A sound that is silent but for a tone between two times. Any format but WAV is made by ffmpeg."""
    times = np.arange(round(seconds * rate)) / rate
    samples = level * np.sin(2 * np.pi * pitch * times) * (times >= after) * (times < (until or seconds))
    plain = path.with_suffix(".wav")
    with wave.open(str(plain), "wb") as file:
        file.setparams((channels, 2, rate, 0, "NONE", ""))
        file.writeframes(np.repeat(samples * 32767, channels).astype("<i2").tobytes())
    if path != plain:
        ffmpeg("-i", plain, path)
    return str(path)


def heard(path):
    """A film's left channel."""
    return np.frombuffer(ffmpeg("-i", path, "-af", "pan=mono|c0=c0", "-f", "f32le", "-"), "<f4")


def tones(samples, threshold=0.06):
    """When each stretch of sound begins and ends."""
    loud = np.flatnonzero(np.abs(samples) > threshold)
    gaps = np.flatnonzero(np.diff(loud) > RATE // 50)
    return np.column_stack([loud[np.r_[0, gaps + 1]], loud[np.r_[gaps, -1]]]) / RATE


def level(samples, start, end, pitch=1000):
    """The amplitude of one pitch between two times."""
    part = samples[round(start * RATE) : round(end * RATE)]
    return 2 * abs(np.mean(part * np.exp(2j * np.pi * pitch * np.arange(len(part)) / RATE)))


def ffmpegs(pid):
    """The ffmpeg programs below a process."""
    found = []
    for child in children(pid):
        found += [child] if read(f"/proc/{child}/comm").strip() == "ffmpeg" else ffmpegs(child)
    return found
