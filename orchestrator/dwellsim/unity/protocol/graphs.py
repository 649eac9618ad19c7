"""Environment graphs and places as messages."""

from collections.abc import Sequence
from typing import Any

from google.protobuf import json_format

from dwellsim.home.model import Home
from dwellsim.home.virtualhome import home_from_graph
from dwellsim.unity.protocol import wire

_PASSING = ("CLOSE", "FACING")


def parse_graph(text: str) -> wire.Graph:
    return json_format.Parse(text, wire.Graph(), ignore_unknown_fields=True)


def as_json(graph: wire.Graph) -> dict[str, Any]:
    return json_format.MessageToDict(
        graph, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
    )


def home_of(graph: wire.Graph, name: str) -> Home:
    return home_from_graph(as_json(graph), name)


def point(position: Sequence[float]) -> wire.Point:
    return wire.Point(x=position[0], y=position[1], z=position[2])


def difference(before: wire.Graph, after: wire.Graph) -> wire.GraphChanges:
    """The counterpart of the plugin's GraphDiff."""
    old_states = {node.id: node.states for node in before.nodes}
    old_edges, new_edges = _lasting_edges(before), _lasting_edges(after)
    return wire.GraphChanges(
        states=[
            wire.StateChange(object=node.id, state=state)
            for node in after.nodes
            for state in dict.fromkeys(node.states)
            if node.id in old_states and state not in old_states[node.id]
        ],
        added=[edge for key, edge in new_edges.items() if key not in old_edges],
        removed=[edge for key, edge in old_edges.items() if key not in new_edges],
    )


def _lasting_edges(graph: wire.Graph) -> dict[tuple[int, str, int], wire.Edge]:
    return {
        (edge.from_id, edge.relation_type, edge.to_id): edge
        for edge in graph.edges
        if edge.relation_type not in _PASSING
    }
