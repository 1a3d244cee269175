"""Reviewing a record that the reader uploads, in a notebook."""

from base64 import b64decode
from html import escape
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets

from valuenet.display import live
from valuenet.display.language import t
from valuenet.display.playing import Panel, review
from valuenet.display.refusals import refusal_in_words
from valuenet.display.scenes import web_file
from valuenet.display.tables import block
from valuenet.errors import BadInput, printable
from valuenet.nets.loading import as_model
from valuenet.nets.model import Model
from valuenet.records.annotation import MAX_BYTES, Record, check_length
from valuenet.records.dialects import typed_komi
from valuenet.review.reviewer import review_record


class FileButton(anywidget.AnyWidget):
    """Sends a message for each file that is chosen: its name, size and content in base64.

    ipywidgets' own `FileUpload` is mute on Colab once a board has been shown: the browser then
    runs a newer version of it than the kernel has.
    """

    _esm = web_file("upload.js")
    label = traitlets.Unicode().tag(sync=True)
    accept = traitlets.Unicode().tag(sync=True)
    max_bytes = traitlets.Int().tag(sync=True)  # a larger file's content is None


class UploadPanel(Panel):
    """The last file is reviewed again whenever the komi is changed."""

    def __init__(self, model: Model | None) -> None:
        self.model = model
        self.file: dict[str, Any] | None = None
        self.button = FileButton(
            label=t("Upload a game"), accept=".sgf,.gib,.ngf", max_bytes=MAX_BYTES
        )
        self.komi = widgets.Text(
            placeholder=t("Komi, instead of the record's"), continuous_update=False
        )
        self.result = widgets.VBox()
        self.button.on_msg(lambda _, file, buffers: self._show(file))
        self.komi.observe(lambda _: self._show(self.file), "value")
        children = [widgets.HBox([self.button, self.komi]), self.result]
        super().__init__(children, self._without_a_kernel)

    def _without_a_kernel(self) -> str:
        if self.model is None:  # the shipped networks can run in the page
            return live.as_html(live.make_plan("review"))
        return block(escape(t("To upload a game, run this chapter as a notebook."))).data

    def _show(self, file: dict[str, Any] | None) -> None:
        self.file = file
        if file is None:
            return
        self._say(escape(t("Reviewing…")))
        try:
            komi = typed_komi(self.komi.value) if self.komi.value.strip() else None
            judged = review_record(_record(**file), komi, model=self.model, progress_bar=False)
            self.result.children = [review(judged)]
        except BadInput as error:
            name = f"<bdi>{escape(printable(file['name']))}</bdi>"
            refusal = escape(t("This record cannot be reviewed:"))
            self._say(f"{refusal} {name}<br>{escape(refusal_in_words(error))}")

    def _say(self, html: str) -> None:
        self.result.children = [widgets.HTML(block(f'<div role="status">{html}</div>').data)]


def upload_and_review(model: Model | str | Path | None = None) -> UploadPanel:
    """A button that takes a record, and shows its review by `model` or else a shipped one."""
    return UploadPanel(None if model is None else as_model(model))


def _record(name: str, size: int, content: str | None) -> Record:
    check_length(size, name)
    if content is None:
        raise BadInput(f"{name}: the browser could not read it", "unreadable file")
    return Record.parse(b64decode(content), name)
