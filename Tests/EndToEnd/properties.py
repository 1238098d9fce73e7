"""What holds for any scene. Each measure is a difference out of 255, in the mean of a block of 4×4 pixels."""

import json

import numpy as np
from support import premultiplied


def averaged(frames, side):
    count, height, width, _ = frames.shape
    whole = frames[:, : height // side * side, : width // side * side]
    return whole.reshape(count, height // side, side, width // side, side, 4).mean((2, 4))


def differences(first, second):
    """One for each pair of frames."""
    return np.abs(averaged(first - second, 4)).max((1, 2, 3))


def without(job, *names):
    return json.loads(json.dumps(job), object_hook=lambda keys: {k: v for k, v in keys.items() if k not in names})


def pop_at(studio, job, moments):
    """The largest change within a microsecond of these moments."""
    frames = premultiplied(studio.frames(job, [moment + step for moment in moments for step in (-1e-6, 1e-6)]))
    return differences(frames[::2], frames[1::2]).max()


def largest_pop(studio, job, start=-0.013, end=1.01):
    """Closes in on the fastest change between two times. A motion fades away meanwhile, and a jump stays."""
    for count in (128, 12, 12, 12):
        times = np.linspace(start, end, count).tolist()
        frames = premultiplied(studio.frames(job, [max(time, 0) for time in times]))
        step = np.abs(np.diff(frames, axis=0)).mean((1, 2, 3)).argmax()
        start, end = times[step : step + 2]
    return differences(frames[step : step + 1], frames[step + 1 : step + 2])[0]


def change_under_a_crop(studio, job, times):
    """A canvas that holds only a part of the scene, against that part of the whole."""
    # A backdrop's blur is mirrored at the canvas's edge, and motion blur counts its instants by what is in view.
    # Foil follows its layer's place on the canvas.
    job = without(job, "backdropBlur", "motionBlur", "foil")
    left, top, width, height = 90, 70, 72, 60

    def view(x, y, size):
        moved = {"frame": [-x, -y, *job["size"]], "perspective": "none", "layers": job["layers"]}
        return premultiplied(studio.frames(job | {"size": size, "layers": [moved]}, times))

    whole = view(0, 0, job["size"])[:, top : top + height, left : left + width]
    return differences(whole, view(left, top, [width, height])).max()


def change_under_a_scale(studio, job, times):
    """The frame against one of three times its size, averaged down."""
    job = without(job, "motionBlur")
    small, large = (premultiplied(studio.frames(job | {"pixelRatio": ratio}, times)) for ratio in (1, 3))
    return differences(small, averaged(large, 3)).max()


def largest_jump(studio, job, start, end, count=160, suspects=3):
    """Closes in on the changes that stand out most from those around them, and so finds a jump amid faster motion."""

    def standing_out(times):
        frames = premultiplied(studio.frames(job, times.ravel().tolist()))
        frames = frames.reshape(*times.shape, *frames.shape[1:])
        steps = np.abs(np.diff(frames, axis=1)).mean((2, 3, 4))
        around = np.pad(steps, [(0, 0), (1, 1)], "reflect")
        return frames, steps - (around[:, :-2] + around[:, 2:]) / 2

    times = np.linspace(start, end, count)
    steps = standing_out(times[None])[1][0].argsort()[-suspects:]
    starts, ends, each = times[steps], times[steps + 1], np.arange(suspects)
    for _ in range(4):
        times = np.linspace(starts, ends, 8, axis=1)
        frames, excess = standing_out(times)
        steps = excess.argmax(1)
        starts, ends = times[each, steps], times[each, steps + 1]
    jumps = differences(frames[each, steps], frames[each, steps + 1])
    return jumps.max(), starts[jumps.argmax()]
