"""When the generator is used and reseeded."""

import math
from typing import Annotated, Any

from pydantic import model_validator

from cipherwatt.scenario.recurring import Period, Recurring
from cipherwatt.support.documents.fields import choice, key, size, whole
from cipherwatt.support.documents.section import Section
from cipherwatt.support.errors import BadValueError

PRESETS = {
    # Müller: Linux Random Number Generator - A New Approach, 2.3.
    "muller": {"every": "600 s", "requests": str(2**20), "trigger": "request"},
    # MBEDTLS_CTR_DRBG_RESEED_INTERVAL.
    "mbedtls": {"every": "never", "requests": "10000", "trigger": "request"},
}

# The most that Mbed TLS generates at once.
Request = Annotated[int, size("1 B", "1 KiB")]


class Reseed(Section):
    """Whichever limit is reached first calls for a reseed."""

    preset: Annotated[str, choice(*PRESETS)] | None = key(
        None,
        "A preset copies the limits of a known implementation, and the other keys override it. "
        "`muller` reseeds at the first request after 600 s or 2^20 requests. `mbedtls` reseeds "
        "after 10,000 requests.",
    )
    every: Period = key(
        "never", "The generator is reseeded when its seed is this old, such as 10 min."
    )
    requests: Annotated[int, whole(1, 2**48)] | None = key(
        None,
        "One seed serves at most this many requests for random bytes. With 1, every request "
        "reseeds.",
    )
    bytes: Annotated[int, size("1 B", "1048576 MiB")] | None = key(
        None, "Once a seed has produced this much output, the next request reseeds."
    )
    bits: Annotated[int, whole(128, 512)] = key(256, "Each reseed draws this many bits of entropy.")
    trigger: Annotated[str, choice("timer", "request")] = key(
        "timer",
        "The trigger says what happens when `every` has passed. With `timer`, a timer wakes the "
        "device to reseed. With `request`, the reseed waits for the next request for random "
        "bytes.",
    )

    @model_validator(mode="before")
    @classmethod
    def _with_preset(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        given = {name.casefold(): entry for name, entry in value.items() if entry is not None}
        if given.keys() <= {"bits", "trigger"}:
            fix = "Add `every: 10 min`, `requests`, `bytes` or `preset`."
            raise BadValueError("missing", fix, "every")
        preset = PRESETS.get(str(given.get("preset")).strip().casefold(), {})
        kept = {
            name: entry for name, entry in value.items() if entry is not None or name not in preset
        }
        return {**{name: text for name, text in preset.items() if name not in given}, **kept}

    @property
    def follows_requests(self) -> bool:
        by_age = self.trigger == "request" and math.isfinite(self.every)
        return bool(self.requests or self.bytes or by_age)

    @property
    def happens(self) -> bool:
        return self.follows_requests or math.isfinite(self.every)


class Demand(Recurring):
    size: Request = key(..., "Each request draws this many random bytes, such as 16 B.")
