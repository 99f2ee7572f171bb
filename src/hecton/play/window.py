"""The window, its keyboard and its mouse."""

import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from hecton.files import InputError
from hecton.play.audio import speakers
from hecton.play.drawing import EXTRA
from hecton.play.game import Game, Keys
from hecton.play.presenter import Presenter

NO_DISPLAY = "found no display to open a window on; use --shots DIR to draw off screen, or install xvfb for xvfb-run"
_NAMES = {" ": "space", "ArrowLeft": "left", "ArrowRight": "right", "ArrowUp": "up", "ArrowDown": "down"}


@contextmanager
def display() -> Iterator[Any]:
    """GLFW, started."""
    try:
        import glfw
    except ImportError:
        raise InputError(EXTRA) from None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", glfw.GLFWError)
        if not glfw.init() or glfw.get_platform() == glfw.PLATFORM_NULL:
            raise InputError(NO_DISPLAY)
        yield glfw


class Window:
    def __init__(self, glfw: Any, size: tuple[int, int], title: str) -> None:
        from rendercanvas.glfw import RenderCanvas
        from rendercanvas.raw import loop

        from hecton.play.drawing.renderer import screen_on

        RenderCanvas.select_loop(loop)  # asyncio's would return at once in a notebook
        self._glfw, self._loop = glfw, loop
        self._canvas = RenderCanvas(size=size, title=title, update_mode="fastest")
        self._screen = screen_on(self._canvas)
        self._keys, self._grabbed = Keys(), False
        self._cursor: tuple[float, float] | None = None
        self._canvas.add_event_handler(self._key, "key_down", "key_up", "pointer_down", "pointer_up")
        self._canvas.add_event_handler(self._moved, "pointer_move")

    def _key(self, event: dict[str, Any]) -> None:
        key = event.get("key") or ("mouse" if event["button"] == 1 else "other button")
        name = _NAMES.get(key, key.lower())
        if event["event_type"].endswith("down"):
            self._keys.held.add(name)
            self._keys.pressed.append(name)
        else:
            self._keys.held.discard(name)

    def _moved(self, event: dict[str, Any]) -> None:
        if self._cursor and self._grabbed:
            across, down = self._keys.mouse
            self._keys.mouse = across + event["x"] - self._cursor[0], down + event["y"] - self._cursor[1]
        self._cursor = event["x"], event["y"]

    def _grab(self, wanted: bool) -> None:
        """A canvas can hide the pointer but cannot hold it, so this asks GLFW."""
        if wanted != self._grabbed:
            self._grabbed, self._cursor, glfw = wanted, None, self._glfw
            glfw.set_input_mode(
                self._canvas._window, glfw.CURSOR, glfw.CURSOR_DISABLED if wanted else glfw.CURSOR_NORMAL
            )

    def _show(self, game: Game, presenter: Presenter, seconds: float) -> None:
        width, height = self._canvas.get_physical_size()
        plan, camera, dived_s = game.frame(self._keys, seconds, width / height)
        self._keys = Keys(self._keys.held)
        self._grab(game.steered)
        presenter.step_fish(camera, dived_s)
        presenter.renderer.draw(plan, self._screen)

    def run(self, game: Game, presenter: Presenter) -> tuple[int, float]:
        """Play until the window is closed. Returns the frames shown after the first, and the seconds that they took."""
        from wgpu import DrawCancelled

        frames, began, last, failures = -1, 0.0, 0.0, list[Exception]()

        def draw() -> None:
            nonlocal frames, began, last
            now = time.perf_counter()
            seconds, last, frames = now - last if frames > 0 else 0.0, now, frames + 1
            began = began if frames > 1 else now  # the first frame compiles the shaders
            try:
                self._show(game, presenter, seconds)
            except DrawCancelled:  # the window is hidden, or between sizes
                raise
            except Exception as error:  # the canvas would log it, and go on
                failures.append(error)
            if game.quit or failures:
                self._loop.call_soon(self._canvas.close)

        self._canvas.request_draw(draw)
        try:
            with speakers(presenter.mixer):
                self._loop.run()
        finally:
            game.close()
            self._canvas.close()
        if failures:
            raise failures[0]
        return max(0, frames - 1), last - began
