"""Draws one bent layer by casting rays at its cylinder. It follows the manual's formulas, and none of flipd's code."""

import numpy as np

RAYS = 8


def rotation(degrees, first, second):
    """Turns the first axis toward the second."""
    sine, cosine = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
    matrix = np.eye(3)
    matrix[[first, first, second, second], [first, second, first, second]] = cosine, -sine, sine, cosine
    return matrix


def sampled(picture, share):
    """A premultiplied picture at shares of its width and height, bilinearly."""
    last = np.array(picture.shape[1::-1]) - 1
    place = np.clip(share * (last + 1) - 0.5, 0, last)
    low = np.minimum(place.astype(int), last - 1)
    (x, y), (across, down) = low.T, (place - low).T[..., None]
    upper, lower = (picture[row, x] * (1 - across) + picture[row, x + 1] * across for row in (y, y + 1))
    return upper * (1 - down) + lower * down


def cast(job, front, back=None):
    """The premultiplied frame of a job's only layer, whose `bend` is not 0. Each picture fills its side."""
    (layer,) = job["layers"]
    ratio = job.get("pixelRatio", 1)
    width, height = (round(side * ratio) for side in job["size"])
    size, scale = np.array(layer["size"]), np.array(layer.get("scale", 1)) * np.ones(2)
    axis = rotation(layer.get("bendAxis", 0), 0, 1)
    radius = np.abs(size * scale * axis[:2, 0]).sum() / np.radians(layer["bend"])
    # From the space in which the layer curves along x to the canvas's.
    turn = rotation(layer.get("rotateZ", 0), 0, 1) @ rotation(layer.get("rotateX", 0), 1, 2)
    turn = turn @ rotation(layer.get("rotateY", 0), 2, 0) @ axis

    # A ray starts in the canvas's plane, and its start is measured from the cylinder's axis.
    x, y = (
        (np.arange(n * RAYS) + 0.5) / RAYS / ratio - at
        for n, at in zip((width, height), layer["position"], strict=True)
    )
    starts = (turn[0, :, None, None] * x + turn[1, :, None, None] * y[:, None]).reshape(3, -1)
    has_viewer = layer["perspective"] != "none"
    directions = starts - layer["perspective"] * turn[2, :, None] if has_viewer else 0 * starts - turn[2, :, None]
    starts[2] -= radius
    a, b, c = (p[0] * q[0] + p[2] * q[2] for p, q in [(directions,) * 2, (directions, starts), (starts,) * 2])
    discriminant = b * b - a * (c - radius**2)
    (rays,) = np.nonzero(discriminant > 0)
    starts, directions, a, b, root = starts[:, rays], directions[:, rays], a[rays], b[rays], np.sqrt(discriminant[rays])

    # No part of the layer lies more than one turn from its middle.
    middle = ((0.5 - np.array(layer.get("anchor", [0.5, 0.5]))) * size * scale) @ axis[:2, :2]
    corner = min(layer.get("cornerRadius", 0), size.min() / 2)
    frame = np.zeros((len(x) * len(y), 4))
    # The farther hit comes first.
    for sign in (1, -1):
        reach = (sign * root - b) / a
        hits = starts + reach * directions
        angle = np.arctan2(hits[0] / radius, -hits[2] / radius)
        angle += 2 * np.pi * np.round((middle[0] / radius - angle) / (2 * np.pi))
        points = axis[:2, :2] @ [angle * radius - middle[0], hits[1] - middle[1]] / scale[:, None]
        beyond = np.maximum(np.abs(points) - (size[:, None] / 2 - corner), 0)
        inside = ((beyond**2).sum(0) <= corner**2) & (reach > (-1 if has_viewer else -np.inf))
        hit, angle, share = rays[inside], angle[inside], points[:, inside].T / size + 0.5

        normals = np.stack([-np.sin(angle), 0 * angle, np.cos(angle)], 1)
        is_reverse = (normals * directions[:, inside].T).sum(1) > 0
        colours = sampled(front, share)
        if back is not None:
            colours[is_reverse] = sampled(back, share[is_reverse] * [-1, 1] + [1, 0])
        elif not layer.get("doubleSided", True):
            colours[is_reverse] = 0
        colours[:, :3] *= 1 - layer.get("shade", 0) * np.sqrt(np.maximum(1 - (normals @ turn[2]) ** 2, 0))[:, None]
        frame[hit] = colours + frame[hit] * (1 - colours[:, 3:] / 255)
    return frame.reshape(height, RAYS, width, RAYS, 4).mean((1, 3))
