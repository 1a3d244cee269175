"""A recorded scene, as a Jupyter widget that also works on a page with no kernel."""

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

    def __repr__(self) -> str:
        return f"Board with {len(self.scene['frames'])} frame(s)"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        bundle: Any = super()._repr_mimebundle_(**options)
        return bundle[0] | {"text/html": as_html(self.scene)}, bundle[1]
