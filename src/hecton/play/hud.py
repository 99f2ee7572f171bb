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
from hecton.play.sight import Sight, plain
from hecton.play.view import Camera

SONAR_M, SONAR_RADIUS = 70.0, 66.0
PING_M_S = 45.0
COMPASS_HALF, CAPTION_HALF = 210.0, 130.0
COMPASS_Y = 36.0
DEEP = (0.0, 0.2, 0.42, 0.6)
CONTROLS = {
    "W A S D": "swim",
    "Space  C": "rise, sink",
    "Shift": "sprint",
    "Mouse": "look",
    "Click  X": "cut, open",
    "E": "pick up",
    "F": "lamp",
    "Q": "sonar",
    "G": "decoy",
    "F5  F9": "save, load",
    "F3": "debug",
    "H": "hide keys",
    "Esc": "pause",
}


def clock(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02d}"


def goal(sight: Sight) -> tuple[str, int | None]:
    """What to do next, and the objective at which; None is the pod."""
    tasks, here = [plain(task) for task in sight.objectives], sight.diver["position"].tolist()
    left = [n for n, task in enumerate(tasks) if task["progress"] < Progress.CARRIED]
    if not left or sight.diver["cargo"] >= sight.kit["cargo"]:
        return "Bring the cargo home to the pod", None
    if any(tasks[n]["task"] == Task.DOOR for n in left):
        left = [n for n in left if tasks[n]["task"] != Task.SALVAGE]
    number = min(left, key=lambda n: math.dist(tasks[n]["position"].tolist(), here))
    verb = "Pick up" if tasks[number]["progress"] == Progress.FREE else "Cut"
    return f"{verb} {'open ' * (tasks[number]['task'] == Task.DOOR)}the {sight.objective_names[number]}", number


def _dial(ui: Overlay, x: float, y: float, radius: float) -> None:
    ui.glow(x, y, 2 * radius + 6, 2 * radius + 6, faded(CYAN, 0.3), 7)
    ui.dot(x, y, radius, SHADE)
    ui.ring(x, y, radius, faded(CYAN, 0.55), 0.5)


def _gauge(ui: Overlay, x: float, y: float, radius: float, share: float, colour: Colour, value: str, name: str) -> None:
    _dial(ui, x, y, radius + 6)
    ui.ring(x, y, radius, faded(colour, 0.2), 2.5)
    ui.ring(x, y, radius, colour, 2.5, share)
    ui.text(value, x, y - 0.12 * radius, 0.6 * radius, WHITE, 0.5)
    ui.text(name, x, y + 0.42 * radius, 4 + 0.16 * radius, colour, 0.5)


def _belt(ui: Overlay, cargo: int, room: int, decoys: int, lamp: bool) -> None:
    x, y = 28.0, 86.0
    for name, full, slots in (("CARGO", cargo, room), ("DECOYS", decoys, decoys), ("LAMP", lamp, 1)):
        x += ui.text(name, x, y, 11, PALE) + 10
        if not 0 < slots <= 6:
            x += ui.text(str(full), x - 4, y, 11, AMBER) + 6
        for slot in range(slots if slots <= 6 else 0):
            ui.ring(x, y, 3.6, PALE, 0.5)
            ui.dot(x, y, 4.2, faded(AMBER, slot < full))
            x += 12
        x += 8


def _gauges(ui: Overlay, sight: Sight) -> None:
    diver = sight.diver
    air_s, power, health = int(diver["air_s"]), round(diver["power"], 2), round(diver["health"], 2)
    air = air_s / sight.kit["air_s"], RED if diver["air_warning"] else CYAN, clock(air_s), "AIR"
    ui.keep(_gauge, 80, HEIGHT - 80, 48, *air)
    ui.keep(_gauge, 172, HEIGHT - 58, 27, power, AMBER, f"{100 * power:.0f}", "POWER")
    ui.keep(_gauge, 244, HEIGHT - 58, 27, health, GREEN if health > 0.4 else RED, f"{100 * health:.0f}", "HEALTH")
    lamp = bool(diver["held"] & Button.LAMP)
    ui.keep(_belt, diver["cargo"], sight.kit["cargo"], diver["decoys"], lamp)


def _on_compass(ui: Overlay, turn: float) -> float:
    return ui.width / 2 + COMPASS_HALF * ((turn + math.pi) % math.tau - math.pi) / math.pi


def _way(ui: Overlay, camera: Camera, point: Array, name: str, colour: Colour, side: int) -> None:
    """A mark on the compass, above or below it, and one on the place itself."""
    x, apart = _on_compass(ui, bearing(camera, point)), math.dist(point, camera.eye)
    ui.dot(x, COMPASS_Y, 4, colour)
    ui.text(f"{name} {apart:.0f} m", x, COMPASS_Y + 17 * side, 12, colour, 0.5)
    if apart > REACH_M and (seen := ui.project(camera, point)):
        ui.ring(*seen, 7, faded(colour, 0.9), 1.0)
        ui.dot(*seen, 2, colour)


def _heading(ui: Overlay, words: str, done: int, count: int, depth_m: int) -> None:
    middle = ui.width / 2
    ui.glow(middle, -60, ui.width + 600, 290, DEEP, 80)
    ui.stroke(middle - COMPASS_HALF, COMPASS_Y, middle + COMPASS_HALF, COMPASS_Y, faded(CYAN, 0.45), 0.5)
    ui.stroke(middle, COMPASS_Y - 7, middle, COMPASS_Y + 7, WHITE, 0.9)
    ui.text(f"{depth_m} m", middle + 3, 80, 22, WHITE)
    ui.text("DEPTH", middle - 5, 82, 11, CYAN, 1)
    left = 42 + ui.text("OBJECTIVE", 28, 30, 11, AMBER)
    step = min(18, 180 / max(1, count))
    for number in range(count):
        ui.box(left + step * number, 28, 0.8 * step, 4, AMBER if number < done else faded(PALE, 0.3))
    ui.text(words, 28, 54, 20)
    ui.dot(middle, HEIGHT / 2, 1.6, PALE)


def _key(ui: Overlay, key: str, x: float, y: float, size: float, align: float = 0) -> float:
    width = max(1.7 * size, ui.measure(key, size) + size)
    ui.box(x - align * width - 1, y - 0.85 * size - 1, width + 2, 1.7 * size + 2, faded(CYAN, 0.7), 5)
    ui.box(x - align * width, y - 0.85 * size, width, 1.7 * size, SHADE, 4)
    ui.text(key, x + (0.5 - align) * width, y, size, WHITE, 0.5)
    return width


def _prompt(ui: Overlay, key: str, words: str) -> None:
    x, y = ui.width / 2 - ui.measure(key + words, 15) / 2 - 10, 122
    ui.box(x - 6, y - 15, ui.width - 2 * x + 18, 30, faded(SHADE, 0.75), 7)
    ui.text(words, x + _key(ui, key, x, y, 12) + 9, y, 15, AMBER)


def _controls(ui: Overlay) -> None:
    ui.box(ui.width - 162, 14, 148, 22 * len(CONTROLS) + 14, faded(SHADE, 0.5), 8)
    for row, (key, words) in enumerate(CONTROLS.items()):
        _key(ui, key, ui.width - 96, 32 + 22 * row, 10, 1)
        ui.text(words, ui.width - 88, 32 + 22 * row, 12)


def _compass(ui: Overlay, sight: Sight, camera: Camera, depth_m: float) -> None:
    (words, number), stations, tasks = goal(sight), sight.stations, sight.objectives
    ui.keep(_heading, words, tasks["progress"].tolist().count(Progress.DONE), len(tasks), round(depth_m))
    for notch in range(16):
        x, half = _on_compass(ui, camera.yaw - notch * math.pi / 8), 2.5 if notch % 4 else 5
        ui.box(x - 0.5, COMPASS_Y - half, 1, 2 * half, PALE, 0)
    _way(ui, camera, stations["position"][0], "POD", CYAN, -1)
    refills = stations["position"][stations["sealed"] == 0].tolist() if sight.diver["air_warning"] else []
    air = min(range(len(refills)), key=lambda which: math.dist(refills[which], camera.eye), default=0)
    if air:
        _way(ui, camera, refills[air], "AIR", GREEN, 1)
    elif number is not None:
        _way(ui, camera, tasks["position"][number], "GOAL", AMBER, 1)
    if number is not None and math.dist((task := plain(tasks[number]))["position"], camera.eye) <= REACH_M:
        cut = "Click  X", f"Hold to cut: {math.ceil(task['cut_s'])} s"
        ui.keep(_prompt, *(("E", "Pick up") if task["progress"] == Progress.FREE else cut))
    elif sight.diver["sheltered"]:
        ui.keep(_prompt, "Enter", "End the dive. You are safe under the pod.")


def _scope(ui: Overlay, x: float, y: float) -> None:
    _dial(ui, x, y, SONAR_RADIUS + 3)
    for share in (0.66, 0.33):
        ui.ring(x, y, SONAR_RADIUS * share, faded(CYAN, 0.25), 0.5)
    for side in (-0.58, 0.58):
        ui.stroke(x, y, x + SONAR_RADIUS * side, y - SONAR_RADIUS * 0.81, faded(CYAN, 0.25), 0.5)
    ui.chevron(x, y, 0, 3, 4, WHITE)
    ui.text("SONAR", x, y + 0.82 * SONAR_RADIUS, 8, CYAN, 0.5)


def _sonar(ui: Overlay, sight: Sight, cues: Cues, camera: Camera) -> None:
    """Contacts are where the echo seemed to come from, blurred by range, and they do not follow the creature."""
    x, y = ui.width - 28 - SONAR_RADIUS, HEIGHT - 28 - SONAR_RADIUS
    ui.keep(_scope, x, y)
    if 0 < (swept := ping_m(sight) / SONAR_M) < 1:
        ui.ring(x, y, SONAR_RADIUS * swept, faded(CYAN, 0.5 * (1 - swept)), 1.2)
    marks = [(contact.position, AMBER, (sight.tick - contact.tick) / CONTACT_TICKS) for contact in cues.contacts]
    for point, colour, age in [(sight.stations["position"][0], CYAN, None), *marks]:
        assert point is not None
        turn, reach = bearing(camera, point), min(1.0, math.dist(point[::2], camera.eye[::2]) / SONAR_M)
        at = (x + SONAR_RADIUS * reach * math.sin(turn), y - SONAR_RADIUS * reach * math.cos(turn))
        if age is not None:
            blur = 4 + 6 * reach + 5 * age
            ui.glow(*at, 1.5 * blur, 1.5 * blur, faded(colour, 0.35 * (1 - age)), blur)
        ui.dot(*at, 2.5, faded(colour, 1 - (age or 0)))


def ping_m(sight: Sight) -> float:
    """How far the latest ping has travelled."""
    ping_tick = int(sight.diver["ping_tick"])
    return (sight.tick - ping_tick) / TICK_HZ * PING_M_S if ping_tick else -10.0


def _caption(ui: Overlay, text: str, side: str, y: float, colour: Colour) -> None:
    left, width = ui.width / 2 - CAPTION_HALF, ui.measure(text, 16) + bool(side) * (ui.measure(side, 11) + 12)
    ui.box(left, y - 14, width + 46, 28, SHADE, 5)
    ui.box(left, y - 14, 3, 28, colour, 1)
    if side:
        ui.text(side, left + 46 + ui.text(text, left + 34, y, 16), y + 1, 11, colour)
    else:
        ui.dot(left + 18, y, 3, colour)
        ui.text(text, left + 34, y, 16)


def _captions(ui: Overlay, cues: Cues, camera: Camera) -> None:
    """Each has an arrow and words for its direction. The latest danger has another, round the middle of the screen."""
    for row, caption in enumerate(reversed(cues.captions)):
        y, colour, place = HEIGHT - 44 - 32 * row, RED if caption.danger else CYAN, caption.position
        ui.keep(_caption, caption.text, "" if place is None else direction(camera, place).upper(), y, colour)
        if place is not None:
            turn = bearing(camera, place)
            for radius in (6, 0):
                ui.chevron(ui.width / 2 - CAPTION_HALF + 18, y, turn, radius, 5, colour)
            if caption.danger and not row:
                ui.chevron(ui.width / 2, HEIGHT / 2, turn, 170, 11, RED)


def draw_hud(ui: Overlay, sight: Sight, cues: Cues, camera: Camera, surface_y: float, keys: bool) -> None:
    _compass(ui, sight, camera, surface_y - float(sight.diver["position"][1]))
    _gauges(ui, sight)
    _sonar(ui, sight, cues, camera)
    _captions(ui, cues, camera)
    if keys:
        ui.keep(_controls)


def draw_panel(ui: Overlay, lines: Sequence[str]) -> None:
    """A title and its paragraphs, in the middle of the screen."""
    rows = [row for line in lines[1:] for row in textwrap.wrap(line, 78) or [""]]
    height = 96 + 26 * len(rows)
    left, top = ui.width / 2 - 360, (HEIGHT - height) / 2
    ui.box(left - 1, top - 1, 722, height + 2, faded(CYAN, 0.3), 9)
    ui.box(left, top, 720, height, SHADE, 8)
    ui.text(lines[0], left + 36, top + 42, 26, AMBER)
    for number, row in enumerate(rows):
        ui.text(row, left + 36, top + 86 + 26 * number, 16)
