"""The one clickable board, as a Jupyter widget that also works on a page with no kernel."""

from collections.abc import Callable
from typing import Any

import anywidget
import traitlets

from valuenet.display.scenes import Scene, as_html, web_file


class Board(anywidget.AnyWidget):
    """Shows a scene. Setting `scene` draws it again."""

    _esm = web_file("viewer.js")
    _css = web_file("viewer.css")
    scene = traitlets.Dict().tag(sync=True)

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene=scene)

    def on_click(self, hear: Callable[[int], None]) -> None:
        """Call `hear` with the move index of each point that the reader clicks.

        A click waits while the kernel is busy. It is dropped if the scene that the reader saw has
        another `stamp` than the one that is on show by then.
        """

        def receive(_: object, message: dict[str, Any], buffers: object) -> None:
            if message.get("stamp") == self.scene.get("stamp"):
                hear(message["point"])

        self.on_msg(receive)

    def __repr__(self) -> str:
        return f"Board with {len(self.scene['frames'])} frame(s)"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        bundle: Any = super()._repr_mimebundle_(**options)
        return bundle[0] | {"text/html": as_html(self.scene)}, bundle[1]
