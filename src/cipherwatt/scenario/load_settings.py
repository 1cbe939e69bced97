"""The `loads` section: whatever draws current beside the link and the security policy."""

from typing import Annotated

from pydantic import Field, model_validator

from cipherwatt.captures.settings import CapturedLoadOrPath
from cipherwatt.catalogue.figure import Current, Duration, Energy, figure
from cipherwatt.model.parameter import Parameter
from cipherwatt.scenario.recurring import Period, Recurring
from cipherwatt.support import units
from cipherwatt.support.documents.fields import Flag, Text, key
from cipherwatt.support.errors import BadValueError

_Charge = Annotated[Parameter, figure(units.CHARGE, "0 C", "1000 C")]
_KEEP_ONE = "Keep one. To drop one that is inherited, set it to null."
_EXCLUDED_BY = {"cost": ("duration", "current", "charge", "energy"), "charge": ("energy",)}


class Load(Recurring):
    every: Period | None = key(
        None,
        "The load runs with this period, such as 10 min. Give one of `every`, `rate` and `with`, "
        "unless the load is always on.",
    )
    leader: Text | None = Field(
        None,
        alias="with",
        description="The load runs whenever the traffic or the load of this name does, and has no "
        "schedule of its own. Give `with` in place of `every` or `rate`.",
    )
    duration: Duration | None = key(
        None, "The load draws current for this long each time, such as 20 ms."
    )
    current: Current | None = key(
        None,
        "The load draws this current on top of the sleep current, such as 1.5 mA. A load that has "
        "a `current` and nothing else is always on. With `charge` or `energy`, this current is "
        "the load's peak.",
    )
    charge: _Charge | None = key(
        None,
        "The load draws this charge each time, such as 12 mC. Its peak is `current`. Without "
        "`current`, the charge flows evenly for `duration`. With neither key, the load cannot "
        "brown the device out.",
    )
    energy: Energy | None = key(
        None,
        "The load draws this energy each time, such as 36 mJ. Give `energy` in place of `charge`. "
        "The energy is drawn at the regulator's output voltage, or without a regulator at the "
        "battery's mean voltage over its whole discharge.",
    )
    cost: Text | None = key(
        None,
        "The load is this emulated or measured operation of the board, such as `sha256@4KiB`, or "
        "an operation that `cipherwatt calibrate` fitted. Give `cost` in place of `duration`, "
        "`current`, `charge` and `energy`.",
    )
    capture: CapturedLoadOrPath | None = key(
        None,
        "The load draws what a power analyser recorded: the mean occurrence of one event, less "
        "the recording's sleep floor. Give `capture` in place of `duration`, `current`, `charge`, "
        "`energy` and `cost`. A path alone is short for `{file: PATH}`.",
    )
    wakes: Flag | None = key(
        None,
        "With `false`, the load runs without the CPU, so it pays for no wake-up. By default, this "
        "key is `true`.",
    )
    report: Flag | None = key(
        None,
        "With `true`, the load is a report to the server that was measured together with its "
        "radio. On a link, the load then needs a session, and so triggers handshakes. The result "
        "counts it under `traffic`. By default, this key is `false`.",
    )

    @property
    def is_always_on(self) -> bool:
        return self.every is None and self.rate is None and self.leader is None

    def _is_scheduled_otherwise(self) -> bool:
        if self.leader and (self.every is not None or self.rate is not None):
            raise BadValueError("this load has a schedule of its own too", _KEEP_ONE, "with")
        return self.leader is not None or self.model_fields_set - {"wakes"} == {"current"}

    @model_validator(mode="after")
    def _has_one_price(self) -> "Load":
        for name, others in _EXCLUDED_BY.items():
            for other in others:
                if getattr(self, name) is not None and getattr(self, other) is not None:
                    raise BadValueError(f"both `{name}` and `{other}` are given", _KEEP_ONE, other)
        for name in ("duration", "current") if self.charge or self.energy else ():
            if (given := getattr(self, name)) and not given.value:
                raise BadValueError("no charge flows at zero", "Raise it, or remove it.", name)
        if self.report and self.leader:
            fix = "Give it `every` or `rate`."
            raise BadValueError("a report needs a schedule of its own", fix, "with")
        return self
