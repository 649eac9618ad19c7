"""Usage: write_scenes.py FOLDER. Gives the stand-in the flats that `dwellsim serve` has."""

import json
import sys
from pathlib import Path

from dwellsim.unity.protocol.graphs import as_json
from dwellsim.unity.protocol.session import MOST_SCENES
from dwellsim.unity.serve.scenes import sample_scene

folder = Path(sys.argv[1])
folder.mkdir()
for index in range(MOST_SCENES):
    (folder / f"{index}.json").write_text(json.dumps(as_json(sample_scene(index))))
