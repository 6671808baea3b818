"""The widgets that every page is made of. Each shows what a function draws."""

from collections.abc import Callable

from textual.containers import VerticalScroll
from textual.content import Content
from textual.geometry import Size
from textual.widget import Widget


class Picture(Widget):
    """Shows what `draw` returns for the width and height that it has."""

    def __init__(self, name: str | None,
                 draw: Callable[[int, int], Content]) -> None:
        super().__init__(id=name)
        self._draw = draw
        self._drawn, self._drawn_for = Content(), Size()

    def render(self) -> Content:
        if self._drawn_for != self.size:
            self._drawn, self._drawn_for = self._draw(*self.size), self.size
        return self._drawn

    def redraw(self) -> None:
        """Repaint only what has changed, as painting takes most of a key."""
        before, self._drawn_for = self._drawn, Size()
        if not self.render().is_same(before):
            self.refresh()


class Prose(Picture):
    """A picture as tall as its text."""

    def get_content_height(self, container: Size, viewport: Size,
                           width: int) -> int:
        return self._draw(width, 0).get_height({}, width) if width else 0

    def redraw(self) -> None:
        super().redraw()
        width, height = self.size  # none, while it is hidden
        if not width or self._drawn.get_height({}, width) != height:
            self.refresh(layout=True)


class Panel(VerticalScroll, can_focus=False):
    """Shows what `write` returns for its width, and scrolls if it must."""

    def __init__(self, name: str, write: Callable[[int], Content]) -> None:
        self._prose = Prose(None, lambda width, _: write(width))
        super().__init__(self._prose, id=name)

    def redraw(self) -> None:
        self._prose.redraw()
