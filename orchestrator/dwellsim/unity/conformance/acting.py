"""Checks on scenes, characters and steps."""

import math
from collections.abc import Iterable

import numpy as np

from dwellsim.unity.conformance.probe import Probe, expect
from dwellsim.unity.protocol import SAMPLE_MS, wire
from dwellsim.unity.protocol.graphs import difference, point
from dwellsim.unity.remote.scene import FRAME_RATE
from dwellsim.unity.remote.tracks import samples_of

PORTABLE = ("waterglass", "mug", "plate", "book", "cellphone")
TABLES = ("kitchentable", "coffeetable", "desk")
DEVICES = ("lightswitch", "tv")
SEATS = ("sofa", "bed")

_FASTEST = 4.0  # Metres a second.
_REACH = 2.0
_LEAST_SWING = 0.15
_FAR_OUTSIDE = point((500, 0, 500))


def bad_requests_are_errors_and_harm_nothing(probe: Probe) -> None:
    fridge = probe.thing("fridge")
    invalid, refused = wire.Error.CODE_INVALID, wire.Error.CODE_REFUSED
    for step in (
        wire.Execute(object=fridge.id),
        wire.Execute(verb=wire.VERB_WALK, object=2**30),
        wire.Execute(verb=wire.VERB_WALK, object=fridge.id, character=1),
        wire.Execute(verb=wire.VERB_WALK, object=fridge.id, start_ms=SAMPLE_MS + 1),
        wire.Execute(verb=wire.VERB_PUT_IN, object=fridge.id, target=2**30),
    ):
        probe.expect_error(invalid, execute=step)
    probe.expect_error(invalid, load_scene=wire.LoadScene(scene=-1, frame_rate=FRAME_RATE))
    probe.expect_error(invalid, load_scene=wire.LoadScene(scene=probe.scene.index))
    probe.expect_error(invalid, add_character=wire.AddCharacter(resource="Chars/Male1"))
    probe.expect_error(refused, move_character=wire.MoveCharacter(position=_FAR_OUTSIDE))
    probe.expect_error(wire.Error.CODE_UNSUPPORTED)
    probe.do(wire.VERB_WALK, fridge)


def a_walk_ends_at_its_object(probe: Probe) -> None:
    fridge = probe.thing("fridge")
    (track,) = probe.do(wire.VERB_WALK, fridge, start_ms=40 * 86_400_000).tracks
    expect(track.start_ms == 40 * 86_400_000, f"its track starts at {track.start_ms}")
    gap = math.dist(samples_of(track)[-1, ::2], fridge.centre[::2])
    expect(gap < _REACH, f"it ended {gap:.1f} m from the fridge")


def positions_are_sampled_all_the_way(probe: Probe) -> None:
    probe.need(wire.CAPABILITY_POSITIONS)
    samples = samples_of(probe.do(wire.VERB_WALK, probe.thing("fridge")).tracks[0])
    gap = math.dist(samples[0, ::2], probe.far_from("fridge")[::2])
    expect(gap < 0.5, f"the first sample is {gap:.1f} m from where the character stood")
    speeds = np.linalg.norm(np.diff(samples, axis=0), axis=1) * 1000 / SAMPLE_MS
    expect(
        0.3 < speeds.max(initial=0) < _FASTEST, f"its top speed is {speeds.max(initial=0):.1f} m/s"
    )
    rooms = [room.bounds.grown(0.3) for room in probe.home.rooms]
    strays = [xyz for xyz in samples.tolist() if not any(r.contains(*xyz[::2]) for r in rooms)]
    expect(not strays, f"it left the home: {strays[:1]}")


def opening_and_switching_change_the_graph(probe: Probe) -> None:
    fridge, device = probe.thing("fridge"), probe.thing(*DEVICES)
    switching = [(wire.VERB_SWITCH_ON, device, "ON"), (wire.VERB_SWITCH_OFF, device, "OFF")]
    for verb, thing, state in [
        (wire.VERB_OPEN, fridge, "OPEN"),
        (wire.VERB_CLOSE, fridge, "CLOSED"),
        *(switching[::-1] if "ON" in device.states else switching),
    ]:
        before = probe.scene.graph()
        changes = probe.do(verb, thing).changes
        wanted = [wire.StateChange(object=thing.id, state=state)]
        expect(list(changes.states) == wanted, f"{thing.kind} {state} came as {changes.states}")
        expect(
            changes == difference(before, probe.scene.graph()), "the changes are not the graph's"
        )


def carrying_and_sitting_change_the_edges(probe: Probe) -> None:
    item, table, seat = probe.thing(*PORTABLE), probe.thing(*TABLES), probe.thing(*SEATS)

    def has(edges: Iterable[wire.Edge], relation: str, to_id: int) -> None:
        found = any(e.relation_type.startswith(relation) and e.to_id == to_id for e in edges)
        expect(found, f"no {relation} edge to {to_id} changed")

    has(probe.do(wire.VERB_GRAB, item).changes.added, "HOLDS", item.id)
    changes = probe.do(wire.VERB_PUT_BACK, item, target=table.id).changes
    has(changes.removed, "HOLDS", item.id)
    has(changes.added, "ON", table.id)
    has(probe.do(wire.VERB_SIT, seat).changes.added, "SITTING", seat.id)
    has(probe.do(wire.VERB_STAND_UP).changes.removed, "SITTING", seat.id)


def a_refusal_has_a_reason_and_no_effect(probe: Probe) -> None:
    # VirtualHome goes by what the character did last, and would close a fridge that is shut.
    probe.do(wire.VERB_OPEN, probe.thing("fridge"))
    probe.do(wire.VERB_CLOSE, probe.thing("fridge"))
    seen = probe.scene.execute(wire.Execute(verb=wire.VERB_CLOSE, object=probe.thing("fridge").id))
    expect(seen.refusal, "a closed fridge was closed again")
    expect(not seen.changes.states and seen.tracks[0].xyz, f"it came with {seen}")
    probe.do(wire.VERB_OPEN, probe.thing("fridge"))


def characters_act_one_at_a_time(probe: Probe) -> None:
    fridge = probe.thing("fridge")
    probe.do(wire.VERB_WALK, fridge)
    probe.scene.add_character(probe.far_from("fridge"))
    (track,) = probe.do(wire.VERB_SIT, probe.thing(*SEATS), character=1).tracks
    expect(track.character == 1, "the track is another character's")
    first = next(node for node in probe.scene.graph().nodes if node.id == 1)
    gap = math.dist(first.bounding_box.center[::2], fridge.centre[::2])
    expect(gap < _REACH, "the first character moved too")


def bones_are_recorded_at_every_frame(probe: Probe) -> None:
    probe.need(wire.CAPABILITY_BONES)
    fridge = probe.thing("fridge")
    tail = wire.Execute(verb=wire.VERB_WALK, object=fridge.id, bones=["Tail"])
    probe.expect_error(wire.Error.CODE_INVALID, execute=tail)
    seen = probe.do(wire.VERB_WALK, fridge, bones=["Hips", "Head"])
    samples, per_sample = samples_of(seen.tracks[0]), FRAME_RATE * SAMPLE_MS // 1000
    poses = np.array(seen.bones.values).reshape(-1, 2, 7)
    expect(len(poses) == (len(samples) - 1) * per_sample + 1, f"there are {len(poses)} frames")
    expect(
        np.allclose(np.linalg.norm(poses[..., 3:], axis=2), 1, atol=1e-3), "a rotation is no unit"
    )
    expect((poses[:, 1, 1] > poses[:, 0, 1]).all(), "the head is below the hips")
    gaps = np.linalg.norm(poses[::per_sample, 0, :3:2] - samples[:, ::2], axis=1)
    expect(gaps.max() < 1, f"the hips are {gaps.max():.1f} m from the body")


def a_leg_swings_during_a_walk(probe: Probe) -> None:
    """Unity may stop animating a character that nothing renders, which then glides."""
    probe.need(wire.CAPABILITY_BONES)
    seen = probe.do(wire.VERB_WALK, probe.thing("fridge"), bones=["LeftFoot", "RightFoot"])
    feet = np.array(seen.bones.values).reshape(-1, 2, 7)[..., :3]
    swing = np.ptp(np.linalg.norm(feet[:, 0] - feet[:, 1], axis=1))
    expect(swing > _LEAST_SWING, f"the gap between the feet changed by only {swing:.2f} m")


def a_restart_restores_the_scene(probe: Probe) -> None:
    item, device = probe.thing(*PORTABLE), probe.thing(*DEVICES)
    probe.do(wire.VERB_OPEN, probe.thing("fridge"))
    probe.do(wire.VERB_SWITCH_OFF if "ON" in device.states else wire.VERB_SWITCH_ON, device)
    probe.do(wire.VERB_GRAB, item)
    probe.do(wire.VERB_SIT, probe.thing(*SEATS))
    before = probe.scene.graph()
    probe.scene.restart()
    changes = difference(before, probe.scene.graph())
    expect(changes == wire.GraphChanges(), f"these differ: {changes}")
