"""Times every route and command, on small inputs and on large ones."""

from benchmarks.harness import Bench
from benchmarks.speed.server import serving
from benchmarks.tour import commands, routes
from benchmarks.tour.inputs import inputs_of
from benchmarks.tour.stopwatch import Stopwatch
from patchface_service.guards.rules import RULES


def tour(bench: Bench) -> tuple[dict[str, float], dict[str, float]]:
    """Milliseconds by route or command, small and large. It raises if it has left one out."""
    small = _round(bench, large=False)
    if missed := (RULES.keys() | commands.names()) - small.keys():
        raise RuntimeError(f"The tour does not visit: {', '.join(sorted(missed))}.")
    return small, _round(bench, large=True)


def _round(bench: Bench, *, large: bool) -> dict[str, float]:
    inputs = inputs_of(bench, large)
    with serving(bench) as server, server.connect() as http:
        watch = Stopwatch(server, http)
        commands.set_up(watch, inputs)
        routes.on_faces(watch, inputs)
        routes.on_people(watch, inputs)
        routes.of_compreface(watch, inputs)
        commands.on_faces(watch, inputs)
        commands.on_people(watch, inputs)
        routes.on_models(watch)
        commands.on_models(watch, inputs)
        commands.offline(watch, inputs)
        if not large:  # It brings its own faces.
            commands.demo(watch, inputs)
        commands.on_keys(watch)
        routes.on_keys(watch)
        routes.on_everybody(watch)
    with serving(bench, inputs.model) as server:
        return watch.times | {"patchface serve": 1000 * server.seconds_to_ready}
