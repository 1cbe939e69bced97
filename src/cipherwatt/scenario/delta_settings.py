"""`ota.delta`: an update that is sent as a patch to the image that the device has."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import model_validator

from cipherwatt.support import units
from cipherwatt.support.documents.fields import ShortForm, Text, key, quantity
from cipherwatt.support.documents.files import beside
from cipherwatt.support.documents.section import Section
from cipherwatt.support.documents.tree import Node
from cipherwatt.support.errors import BadValueError

_RATIO = quantity(units.RATIO, "0.01 %", "100 %")
_FILES = ("old", "new")
_FORMS = "Write `delta: 20 %`, or `delta: {old: v1.bin, new: v2.bin}`."


class Delta(Section):
    ratio: Annotated[float, _RATIO] | None = key(
        None, "The patch is this share of the full image. Give either `ratio`, or `old` and `new`."
    )
    old: Text | None = key(
        None,
        "This file is the image that the device has, as a raw binary of up to 8 MiB. cipherwatt "
        "measures the patch from `old` to `new` with bsdiff and bzip2. A lighter compressor would "
        "make a larger patch.",
    )
    new: Text | None = key(
        None,
        "This file is the image that the device gets, as a raw binary of up to 8 MiB. The file "
        "gives the size of the image, so you can leave `ota.image` out.",
    )

    @model_validator(mode="before")
    @classmethod
    def _may_be_a_bare_ratio(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        try:
            _RATIO.read(value)
        except BadValueError as error:
            raise BadValueError(error.problem, f"{error.fix} {_FORMS}") from None
        return {"ratio": value}

    @model_validator(mode="after")
    def _has_one_form(self) -> "Delta":
        if self.ratio is not None and (self.old or self.new):
            fix = "Keep one. To drop one that is inherited, set it to null."
            raise BadValueError("both a ratio and images are given", fix, "ratio")
        for name in _FILES:
            if self.ratio is None and getattr(self, name) is None:
                raise BadValueError("missing", _FORMS, name)
        return self

    def files(self, document: Node) -> dict[str, Path]:
        """By key, each from the folder of the file that names it. A ratio has none."""
        return {
            name: beside(text, document.locate(["ota", "delta", name])).absolute()
            for name in _FILES
            if (text := getattr(self, name))
        }


DeltaOrRatio = Annotated[Delta, ShortForm(_RATIO)]


def require_image(image: int | None, delta: Delta | None) -> None:
    """Only two real images give the size themselves."""
    if image is None and not (delta and delta.new):
        raise BadValueError("missing", "Add `image`, the size, such as 256 KiB.", "image")
