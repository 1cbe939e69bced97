"""The keys of `rng` that choose the entropy source."""

from cipherwatt.catalogue.entropy import SourceFigures
from cipherwatt.support.documents.fields import Flag, Text, key
from cipherwatt.support.documents.section import Section

DEFAULT_SOURCE = "trng"


class _Choice(Section):
    source: Text = key(
        DEFAULT_SOURCE,
        "The generator's seeds come from this entropy source: a name from "
        "`cipherwatt list entropy`, or the path of a source file. `trng` is the chip's own "
        "hardware RNG, with bias correction.",
    )
    power_gated: Flag = key(
        False,
        "With `true`, the entropy source is switched off between uses. It then draws no idle "
        "current, and each use pays for its start-up.",
    )


class SourceChoice(SourceFigures, _Choice):
    """Its figures override the source's own."""
