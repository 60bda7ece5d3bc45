"""What the zip tells the code that runs inside Gradescope."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

FILE = "settings.json"


@dataclass(frozen=True)
class ZipSettings:
    assignment: str
    seed: int
    visibility: str
    minutes: int
    memory_mb: int

    def to_bytes(self) -> bytes:
        return json.dumps(asdict(self), indent=2).encode() + b"\n"


def read_settings(folder: Path) -> ZipSettings:
    return ZipSettings(**json.loads((folder / FILE).read_bytes()))
