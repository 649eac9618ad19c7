"""Tokens for each simulated day in the two modes of the LLM planner.

A server on loopback answers our prompts with what GPT-4o-mini wrote for AgentSense's persona, and
counts four characters as a token.

python benchmarks/llm_tokens.py [SHARED_DATA]
"""

import re
import sys
import tempfile
from datetime import date
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.behaviour.llm.fake_server import FakeServer, Request

from dwellsim import load_home
from dwellsim._base.clock import DAY, MINUTE, clock_text
from dwellsim.behaviour.llm.grounding.dayfile import read_draft
from dwellsim.behaviour.persona import Persona
from dwellsim.behaviour.recipes import built_in_recipes
from dwellsim.behaviour.settings import BehaviourSettings

DAYS = 90
SAMPLED_DAYS = 7  # Every day costs about the same in the paper's way.


def main(data: Path) -> None:
    routines = data / "llm_routines"
    day = read_draft(next(routines.glob("days/*Monday.txt")).read_text()).activities
    by_name = {(activity.name or "").replace("_", " "): activity for activity in day}

    def respond(request: Request) -> object:
        if request.question.startswith("Invent"):
            habits = (routines / "Sarah_personality.txt").read_text()
            return {"age": 34, "occupation": "designer", "health": "good", "habits": habits}
        if request.question.startswith("Plan"):
            entries = [(clock_text(a.start or 0), a.name, a.room) for a in day]
            fields = ("start", "activity", "room")
            return {"activities": [dict(zip(fields, entry, strict=True)) for entry in entries]}
        if name := re.search(r'the steps to "(.*)" in', request.question):
            steps = [
                dict(zip(("verb", "object", "target"), (s.verb, *s.names, "", ""), strict=False))
                | {"minutes": ((s.end or 0) - (s.start or 0)) % DAY // MINUTE}
                for s in by_name[name[1]].steps[:12]
            ]
            return {"steps": steps}
        return {"verb": "none"}

    household = (load_home(data / "virtualhome/apartments/scene1.json.xz"), [Persona()], 0)
    for mode, days in (("days", SAMPLED_DAYS), ("week", DAYS)):
        with FakeServer(respond) as server, tempfile.TemporaryDirectory() as folder:
            settings = BehaviourSettings(
                planner="llm", llm_writes=mode, llm=server.settings(Path(folder))
            )
            said = settings.prefetch_answers(
                [household], built_in_recipes(), date(2024, 1, 1), days, Path(folder)
            )
        usage = (said or "").splitlines()[0]
        tokens = int(usage.split(" tokens")[0].split()[-1].replace(",", ""))
        print(f"--llm-writes {mode} --days {days}: {usage}; {tokens / days:,.0f} tokens a day")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2] / "shared" / "data")
