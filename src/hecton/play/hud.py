"""The diver's gauges, compass, sonar, captions and controls."""

import math
import textwrap
from collections.abc import Sequence

from hecton.ai.vocabulary import TICK_HZ
from hecton.assets.arrays import Array
from hecton.dive.state import Button, Progress, Task
from hecton.dive.tools import REACH_M
from hecton.play.cues import CONTACT_TICKS, Cues, bearing, direction
from hecton.play.overlay import AMBER, CYAN, GREEN, HEIGHT, PALE, RED, SHADE, WHITE, Colour, Overlay, faded
from hecton.play.sight import Sight
from hecton.play.view import Camera

SONAR_M, SONAR_RADIUS = 70.0, 66.0
PING_M_S = 45.0
COMPASS_HALF = 230.0
CONTROLS = (
    "WASD swim    Space / C up, down    Shift sprint    Mouse or arrows look    F lamp    Q sonar    G decoy",
    "Left click or X cut, open    E pick up    F5 save    F9 load    F3 debug    H hide keys    Esc pause",
)


def clock(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02d}"


def goal(sight: Sight) -> tuple[str, int | None]:
    """What to do next, and the objective at which; None is the pod."""
    tasks, here = sight.objectives, sight.diver["position"]
    left = [n for n, progress in enumerate(tasks["progress"].tolist()) if progress < Progress.CARRIED]
    if not left or sight.diver["cargo"] >= sight.kit["cargo"]:
        return "Bring the cargo home to the pod", None
    if any(tasks["task"][n] == Task.DOOR for n in left):
        left = [n for n in left if tasks["task"][n] != Task.SALVAGE]
    number = min(left, key=lambda n: math.dist(tasks["position"][n], here))
    verb = "Pick up" if tasks["progress"][number] == Progress.FREE else "Cut"
    return f"{verb} {'open ' * bool(tasks['task'][number] == Task.DOOR)}the {sight.objective_names[number]}", number


def _gauge(ui: Overlay, x: float, radius: float, share: float, colour: Colour, value: str, name: str) -> None:
    y = HEIGHT - 44 - radius
    ui.dot(x, y, radius + 6, SHADE)
    ui.ring(x, y, radius, faded(colour, 0.2), 2.5)
    ui.ring(x, y, radius, colour, 2.5, share)
    ui.text(value, x, y - 0.14 * radius, 0.56 * radius, WHITE, 0.5)
    ui.text(name, x, y + 0.42 * radius, 10, colour, 0.5)


def _gauges(ui: Overlay, sight: Sight, depth_m: float) -> None:
    diver = sight.diver
    air_s, power, health = float(diver["air_s"]), float(diver["power"]), float(diver["health"])
    _gauge(ui, 76, 46, air_s / sight.kit["air_s"], RED if diver["air_warning"] else CYAN, clock(air_s), "AIR")
    _gauge(ui, 170, 30, power, AMBER, f"{100 * power:.0f}", "POWER")
    _gauge(ui, 248, 30, health, GREEN if health > 0.4 else RED, f"{100 * health:.0f}", "HEALTH")
    lamp = "    LAMP" * bool(diver["held"] & Button.LAMP)
    ui.text(f"CARGO {diver['cargo']}/{sight.kit['cargo']}    DECOYS {diver['decoys']}{lamp}", 28, HEIGHT - 22, 12, PALE)
    ui.text(f"{depth_m:.0f} m deep", ui.width / 2, 76, 19, WHITE, 0.5)


def _way(ui: Overlay, camera: Camera, point: Array, name: str, colour: Colour, y: float) -> None:
    """A mark on the compass, and one on the place itself."""
    turn, apart = (bearing(camera, point) + math.pi) % math.tau - math.pi, math.dist(point, camera.eye)
    x = ui.width / 2 + COMPASS_HALF * turn / math.pi
    ui.dot(x, 34, 4, colour)
    ui.text(f"{name} {apart:.0f} m", x, y, 12, colour, 0.5)
    if apart > REACH_M and (seen := ui.project(camera, point)):
        ui.ring(*seen, 7, faded(colour, 0.9), 1.0)
        ui.dot(*seen, 2, colour)


def _compass(ui: Overlay, sight: Sight, camera: Camera) -> None:
    middle, (words, number), stations = ui.width / 2, goal(sight), sight.stations
    ui.box(middle - COMPASS_HALF - 36, 7, 2 * COMPASS_HALF + 72, 53, faded(SHADE, 0.6), 12)
    ui.box(16, 14, max(170, ui.measure(words, 18)) + 24, 52, faded(SHADE, 0.6), 10)
    ui.stroke(middle - COMPASS_HALF, 34, middle + COMPASS_HALF, 34, faded(PALE, 0.5), 0.6)
    ui.stroke(middle, 28, middle, 40, PALE, 0.7)
    _way(ui, camera, stations["position"][0], "POD", CYAN, 18)
    air = min(stations["position"][stations["sealed"] == 0], key=lambda place: math.dist(place, camera.eye))
    if sight.diver["air_warning"] and (air != stations["position"][0]).any():
        _way(ui, camera, air, "AIR", GREEN, 50)
    elif number is not None:
        _way(ui, camera, sight.objectives["position"][number], "GOAL", AMBER, 50)
    done = int((sight.objectives["progress"] == Progress.DONE).sum())
    ui.text(f"OBJECTIVE    {done} of {len(sight.objectives)} done", 28, 28, 11, AMBER)
    ui.text(words, 28, 50, 18)
    ui.dot(middle, HEIGHT / 2, 1.6, PALE)
    if number is not None and math.dist((task := sight.objectives[number])["position"], camera.eye) <= REACH_M:
        free = task["progress"] == Progress.FREE
        prompt = "Press E to pick up" if free else f"Hold X or left click to cut: {task['cut_s']:.0f} s"
        ui.box(middle - 135, HEIGHT / 2 + 116, 270, 28, SHADE, 14)
        ui.text(prompt, middle, HEIGHT / 2 + 130, 16, AMBER, 0.5)
    elif sight.diver["sheltered"]:
        ui.text("Safe under the pod. Enter ends the dive.", middle, 104, 14, WHITE, 0.5)


def _sonar(ui: Overlay, sight: Sight, cues: Cues, camera: Camera) -> None:
    """Contacts are where the echo seemed to come from, blurred by range, and they do not follow the creature."""
    x, y = ui.width - 26 - SONAR_RADIUS, HEIGHT - 26 - SONAR_RADIUS
    ui.dot(x, y, SONAR_RADIUS + 3, SHADE)
    for share, strength in ((1.0, 0.7), (0.66, 0.2), (0.33, 0.2)):
        ui.ring(x, y, SONAR_RADIUS * share, faded(CYAN, strength), 0.6)
    for side in (-0.58, 0.58):
        ui.stroke(x, y, x + SONAR_RADIUS * side, y - SONAR_RADIUS * 0.81, faded(CYAN, 0.25), 0.5)
    if 0 < (swept := ping_m(sight) / SONAR_M) < 1:
        ui.ring(x, y, SONAR_RADIUS * swept, faded(CYAN, 1 - swept), 1.5)
    marks = [(contact.position, AMBER, (sight.tick - contact.tick) / CONTACT_TICKS) for contact in cues.contacts]
    for point, colour, age in [(sight.stations["position"][0], CYAN, None), *marks]:
        assert point is not None
        turn, reach = bearing(camera, point), min(1.0, math.dist(point[::2], camera.eye[::2]) / SONAR_M)
        at = (x + SONAR_RADIUS * reach * math.sin(turn), y - SONAR_RADIUS * reach * math.cos(turn))
        if age is not None:
            ui.dot(*at, 4 + 6 * reach + 5 * age, faded(colour, 0.3 * (1 - age)))
        ui.dot(*at, 2.5, faded(colour, 1 - (age or 0)))
    ui.dot(x, y, 2, WHITE)


def ping_m(sight: Sight) -> float:
    """How far the latest ping has travelled."""
    ping_tick = int(sight.diver["ping_tick"])
    return (sight.tick - ping_tick) / TICK_HZ * PING_M_S if ping_tick else -10.0


def _captions(ui: Overlay, cues: Cues, camera: Camera) -> None:
    for row, caption in enumerate(reversed(cues.captions)):
        text, y, colour = caption.text, HEIGHT - 92 - 30 * row, RED if caption.danger else WHITE
        if caption.position is not None:
            text += f"  [{direction(camera, caption.position)}]"
        width = ui.measure(text, 16)
        ui.box(ui.width / 2 - width / 2 - 12, y - 13, width + 24, 26, (0.01, 0.04, 0.08, 0.7), 13)
        ui.text(text, ui.width / 2, y, 16, colour, 0.5)
        if caption.danger and caption.position is not None:
            turn = bearing(camera, caption.position)
            ends = [
                (math.sin(turn + side) * r, -math.cos(turn + side) * r)
                for side, r in ((0, 132), (-0.08, 122), (0.08, 122))
            ]
            (tip_x, tip_y), *wings = ((ui.width / 2 + across, HEIGHT / 2 + down) for across, down in ends)
            for wing in wings:
                ui.stroke(tip_x, tip_y, *wing, RED, 1.6)


def draw_hud(ui: Overlay, sight: Sight, cues: Cues, camera: Camera, surface_y: float, keys: bool) -> None:
    _gauges(ui, sight, surface_y - float(sight.diver["position"][1]))
    _compass(ui, sight, camera)
    _sonar(ui, sight, cues, camera)
    _captions(ui, cues, camera)
    if keys:
        size = 12 if ui.width > 1150 else 9
        width = ui.measure(CONTROLS[0], size) + 28
        ui.box(ui.width / 2 + 50 - width / 2, HEIGHT - 60, width, 46)
        for row, line in enumerate(CONTROLS):
            ui.text(line, ui.width / 2 + 50, HEIGHT - 46 + 18 * row, size, PALE, 0.5)


def draw_panel(ui: Overlay, lines: Sequence[str]) -> None:
    """A title and its paragraphs, in the middle of the screen."""
    rows = [row for line in lines[1:] for row in textwrap.wrap(line, 78) or [""]]
    height = 96 + 26 * len(rows)
    left, top = ui.width / 2 - 360, (HEIGHT - height) / 2
    ui.box(left, top, 720, height, (0.01, 0.04, 0.08, 0.88), 14)
    ui.text(lines[0], left + 36, top + 42, 26, AMBER)
    for number, row in enumerate(rows):
        ui.text(row, left + 36, top + 86 + 26 * number, 16)
