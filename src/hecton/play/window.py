"""The window, its keyboard and its mouse."""

import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from hecton.inputs import InputError
from hecton.play.audio import speakers
from hecton.play.game import Game, Keys
from hecton.play.gpu import EXTRA
from hecton.play.presenter import Presenter

NO_DISPLAY = "found no display to open a window on; use --shots DIR to draw off screen, or install xvfb for xvfb-run"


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
        try:
            yield glfw
        finally:
            glfw.terminate()


class Window:
    def __init__(self, glfw: Any, device: Any, size: tuple[int, int], title: str) -> None:
        import wgpu
        from rendercanvas.glfw import get_glfw_present_info

        glfw.window_hint(glfw.CLIENT_API, glfw.NO_API)
        self._glfw, self._window = glfw, glfw.create_window(*size, title, None, None)
        if not self._window:
            raise InputError(NO_DISPLAY)
        self._surface = wgpu.gpu.get_canvas_context(get_glfw_present_info(self._window) | {"vsync": True})
        self._surface.set_physical_size(*glfw.get_framebuffer_size(self._window))
        self._surface.configure(device=device, format="bgra8unorm")
        self._names = {code: name[4:].lower() for name, code in vars(glfw).items() if name.startswith("KEY_")}
        self._keys, self._grabbed = Keys(), False
        self._cursor: tuple[float, float] | None = None
        glfw.set_key_callback(self._window, lambda _, key, __, action, ___: self._key(self._names.get(key), action))
        glfw.set_mouse_button_callback(
            self._window, lambda _, button, action, __: self._key(None if button else "mouse", action)
        )
        glfw.set_cursor_pos_callback(self._window, self._moved)

    def _key(self, name: str | None, action: int) -> None:
        if name and action == self._glfw.PRESS:
            self._keys.held.add(name)
            self._keys.pressed.append(name)
        elif name and action == self._glfw.RELEASE:
            self._keys.held.discard(name)

    def _moved(self, _: Any, x: float, y: float) -> None:
        if self._cursor and self._grabbed:
            across, down = self._keys.mouse
            self._keys.mouse = across + x - self._cursor[0], down + y - self._cursor[1]
        self._cursor = x, y

    def _grab(self, wanted: bool) -> None:
        glfw = self._glfw
        if wanted != self._grabbed:
            self._grabbed, self._cursor = wanted, None
            glfw.set_input_mode(self._window, glfw.CURSOR, glfw.CURSOR_DISABLED if wanted else glfw.CURSOR_NORMAL)

    def _show(self, game: Game, presenter: Presenter, seconds: float, size: tuple[int, int]) -> None:
        import wgpu

        plan, camera, dived_s = game.frame(self._keys, seconds, size[0] / size[1])
        self._keys = Keys(self._keys.held)
        presenter.step_fish(camera, dived_s)
        if size != self._surface.physical_size:
            self._surface.set_physical_size(*size)
        try:
            presenter.renderer.draw(plan, self._surface.get_current_texture().create_view())
        except wgpu.DrawCancelled:  # the window is hidden, or between sizes
            time.sleep(0.02)
        else:
            self._surface.present()

    def run(self, game: Game, presenter: Presenter) -> tuple[int, float]:
        """Play until the window is closed. Returns the frames shown, and the seconds that they took."""
        glfw, frames = self._glfw, 0
        with speakers(presenter.mixer):
            self._show(game, presenter, 0.0, self._surface.physical_size)
            began = last = time.perf_counter()
            try:
                while not (game.quit or glfw.window_should_close(self._window)):
                    self._grab(game.steered)
                    glfw.poll_events()
                    now, size = time.perf_counter(), glfw.get_framebuffer_size(self._window)
                    if min(size):
                        self._show(game, presenter, now - last, size)
                        frames += 1
                    else:
                        glfw.wait_events_timeout(0.1)
                    last = now
            finally:
                game.close()
                self._surface.unconfigure()
                del self._surface  # before its window goes
        return frames, last - began
