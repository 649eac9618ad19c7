"""How much of real LLM days survives grounding: ours, and nearest neighbours with no repair.

python benchmarks/grounding.py [SHARED_DATA]
"""

import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np

from dwellsim import Simulation, load_home
from dwellsim.behaviour.llm.grounding.asking import kinds_in
from dwellsim.behaviour.llm.grounding.dayfile import read_draft
from dwellsim.behaviour.llm.grounding.draft import Draft
from dwellsim.behaviour.llm.grounding.dryrun import DryRun
from dwellsim.behaviour.llm.grounding.embeddings import local_embeddings
from dwellsim.behaviour.llm.grounding.grounder import Grounder
from dwellsim.behaviour.llm.grounding.intents import Interpreter, Named
from dwellsim.behaviour.llm.grounding.result import LOST
from dwellsim.behaviour.llm.settings import GroundingSettings
from dwellsim.behaviour.recipes import built_in_recipes
from dwellsim.engine import rules
from dwellsim.engine.script import USAGE, VERBS, WALKS, Script, Step, Verb
from dwellsim.engine.trace import Outcome
from dwellsim.home.model import Home

PAPER_VERBS = [name for name, verb in VERBS.items() if verb <= Verb.LOOKAT]


def nearest(name: str, choices: list[str], threshold: float) -> str | None:
    vectors = np.array(local_embeddings(None).embed([name, *choices]))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    scores = vectors[1:] @ vectors[0]
    return choices[scores.argmax()] if scores.max() >= threshold else None


def paper_method(draft: Draft, home: Home, interpreter: Interpreter, mimes: bool) -> Counter[str]:
    """The paper's thresholds, a walk into each activity's room, and refused steps skipped.

    With `mimes`, grab and put are played as a touch, as AgentSense's released code does.
    """
    counts: Counter[str] = Counter()
    dry_run = DryRun(home, pace=1.0)
    for activity in draft.activities:
        room = interpreter.room(activity.room)
        dry_run.do(Step(Verb.WALK, room=room))
        choices = [*kinds_in(home, room), activity.room or ""]
        for written in activity.steps:
            word = nearest(written.verb, PAPER_VERBS, 0.8)
            kinds = [nearest(name, choices, 0.6) for name in written.names]
            if word is None or None in kinds:
                counts["dropped"] += 1
                continue
            verb = VERBS[word]
            groups = [next(dry_run.candidates(Named("", (k or "",)), room), []) for k in kinds]
            if verb in WALKS and kinds == [activity.room]:
                step = Step(verb, room=room)
            elif all(groups) and len(groups) in USAGE[verb].objects:
                step = Step(verb, *(min(group, key=dry_run.preference) for group in groups))
            else:
                counts["refused"] += 1
                continue
            is_mimed = mimes and verb in (Verb.GRAB, Verb.PUT, Verb.PUTIN)
            step = Step(Verb.TOUCH, rules.focus(Script.of([step]).steps[0])) if is_mimed else step
            outcome = dry_run.outcome(step)
            if outcome == Outcome.DONE:
                dry_run.do(step)
            names = {Outcome.DONE: "mimed" if is_mimed else "kept", Outcome.ALREADY_SO: "no-op"}
            counts[names.get(outcome, "refused")] += 1
    return counts


def main(data: Path) -> None:
    drafts = [read_draft(day.read_text()) for day in sorted(data.glob("llm_routines/days/*.txt"))]
    total = sum(len(draft.steps) for draft in drafts)
    grounder = Grounder(GroundingSettings(), built_in_recipes())
    print(f"{len(drafts)} days, {total:,} steps. They were written for scene1.")
    for path in sorted(data.glob("virtualhome/apartments/*.json.xz")):
        home, started = load_home(path), time.process_time()
        results = [grounder.ground(draft, home) for draft in drafts]
        seconds = (time.process_time() - started) / len(drafts)
        outcomes: Counter[str] = Counter()
        for grounded in results:
            simulation = Simulation(home, seed=1)
            simulation.run(grounded.script)
            outcomes.update(simulation.table("steps")["outcome"])
        counts = sum((grounded.report.counts for grounded in results), Counter())
        lost = ", ".join(f"{counts[f]} {f}" for f in LOST)
        kept = sum(grounded.report.kept for grounded in results)
        print(f"{home.name}\n  ours:  {kept / total:.1%} kept; {lost}; {seconds:.2f} CPU s a day")
        print(f"         {outcomes['done']:,} of {outcomes.total():,} emitted actions execute")
        interpreter = Interpreter(home, grounder.lexicon)
        for mimes in (False, True):
            paper = sum((paper_method(d, home, interpreter, mimes) for d in drafts), Counter())
            emitted = total - paper["dropped"]
            print(f"  paper: {paper['kept'] / total:.1%} kept; {dict(paper)}")
            print(f"         {emitted - paper['refused']:,} of {emitted:,} emitted actions execute")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2] / "shared" / "data")
