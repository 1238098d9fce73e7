"""What a view, the search for faces and a tour of a huge picture cost."""

from pathlib import Path

import cv2
from harness import ART, CORES, Figure, at_least, at_most, best, plain, rendering
from jobs import pan, viewing
from shows import make_folder, peaks

# The detector's start is in both folders' times, so their difference leaves it out.
COUNTS = (8, 40)
HUGE = (20_000, 10_000)
# What a pan over photos of 48 megapixels may take.
WORKER_MEGABYTES = 600


def view_against_crop(flipd: Path, scratch: Path) -> list[Figure]:
    jobs = {"view.json": viewing(), "crop.json": pan()}
    view, crop = best([rendering(flipd, scratch / name, job) for name, job in jobs.items()])
    return [at_most("a pan by view ÷ by crop", view / crop, 1.1)]


def faces(flipd: Path, scratch: Path) -> list[Figure]:
    folders = [make_folder(scratch / f"faces-{count}", count, upright_every=3) for count in COUNTS]

    def each_photo(workers: int, *flags: str) -> float:
        options = ["--print-job", "--workers", str(workers), *flags]
        few, many = best([[str(flipd), "pan", str(folder), *options] for folder in folders])
        return (many - few) / (COUNTS[1] - COUNTS[0])

    # No face can be cut in a picture that shows whole, so none is looked for.
    alone = each_photo(1)
    return [
        at_most("finding faces on one worker, s a photo", alone - each_photo(1, "--fit", "blur"), 0.1),
        at_least("looking at photos, on one worker ÷ on all", alone / each_photo(CORES), 0.75 * CORES),
    ]


def huge_tour(flipd: Path, scratch: Path) -> list[Figure]:
    cv2.imwrite(str(scratch / "map.jpg"), cv2.resize(cv2.imread(str(ART / "hills.jpg")), HUGE))
    (scratch / "map.csv").write_text("file,views\nmap.jpg,14% 18% 16x > 86% 81% 16x > whole\n")
    flags = ["--captions", str(scratch / "map.csv"), "--no-loop", "-o", "-"]
    seconds, megabytes = peaks([str(flipd), "pan", str(scratch / "map.jpg"), *flags])
    return [
        plain("a tour of 200 megapixels at 720p, s", seconds),
        at_most("a worker's peak, MB", max(megabytes), WORKER_MEGABYTES),
    ]


def run(flipd: Path, scratch: Path) -> list[Figure]:
    return view_against_crop(flipd, scratch) + faces(flipd, scratch) + huge_tour(flipd, scratch)
