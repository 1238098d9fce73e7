"""Finds what the job format has and the survey lacks, so that a new feature cannot go unmeasured."""

import json
from collections.abc import Iterator
from pathlib import Path

from harness import Json

DEFINITIONS: Json = json.loads((Path(__file__).resolve().parents[1] / "docs/job.schema.json").read_text())["$defs"]
DRAWN_OBJECTS = ("layer", "back", "border", "shadow", "filter", "gradient")
# These draw nothing, or are other names of a format.
EXEMPT = {"$schema", "id", "if", "unless", "jpg", "raw"}


def choices(definition: Json) -> list[str]:
    return [name for option in definition.get("anyOf", []) for name in option.get("enum", [])]


def schema_transitions() -> list[str]:
    return choices(DEFINITIONS["animation"]["properties"]["transition"])


def keys_and_values(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            if item is not None:
                yield key
                yield from keys_and_values(item)
    elif isinstance(value, list):
        for item in value:
            yield from keys_and_values(item)
    elif isinstance(value, str):
        yield value


def unsurveyed(jobs: list[Json]) -> list[str]:
    """Keys, blends, gradients and formats that none of the jobs uses. A name counts wherever it stands."""
    wanted = {key for name in DRAWN_OBJECTS for key in DEFINITIONS[name]["properties"]}
    for name, key in (("layer", "blend"), ("gradient", "type"), ("output", "format")):
        wanted.update(choices(DEFINITIONS[name]["properties"][key]))
    formats = {Path(job["output"]["path"]).suffix[1:] for job in jobs}
    # A blend of "normal" is the default, which every job has.
    return sorted(wanted - set(keys_and_values(jobs)) - formats - EXEMPT - {"normal"})
