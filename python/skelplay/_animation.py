"""A take as a notebook shows it."""

from __future__ import annotations

import binascii
import html


class Animation:
    """A looping GIF, which a notebook displays. `gif` holds its bytes."""

    def __init__(self, gif: bytes, caption: str) -> None:
        self.gif = gif
        self.caption = caption

    def __repr__(self) -> str:
        return f"<skelplay.Animation {self.caption!r}>"

    def _repr_html_(self) -> str:
        data, caption = binascii.b2a_base64(self.gif, newline=False).decode(), html.escape(self.caption)
        picture = f'<img src="data:image/gif;base64,{data}" alt="An animation of the take">'
        # Notebooks read the text between dollar signs as mathematics, except in code.
        return f'<figure style="margin: 0">{picture}<figcaption><code>{caption}</code></figcaption></figure>'
