"""What a run predicts.

The attributes are the keys of result.json. Their docstrings become the manual's page of results.
"""

from dataclasses import dataclass, field
from typing import Any

from cipherwatt.model.brief import brief
from cipherwatt.model.shown import Shown, data_frame

RESULT_VERSION = 1


@dataclass(frozen=True)
class Interval:
    p05: float
    """The 5th percentile: 95 % of the lives are at least this long."""
    median: float
    """The median: half of the lives are longer than this."""
    p95: float
    """The 95th percentile: only 5 % of the lives are longer than this."""


@dataclass(frozen=True)
class Headroom:
    """The constant current that could be added, with each of these lives still at the target."""

    median: float
    """The current that could be added with the median life still reaching the target."""
    p05: float
    """The current that could be added with 95 % of the lives still reaching the target."""


@dataclass(frozen=True)
class Latency:
    p95: float | None
    """The 95th percentile among the occurrences that succeed. It is null if none succeeds."""


@dataclass(frozen=True)
class Voltage:
    min: float
    """The lowest voltage under load during the median life."""


@dataclass(frozen=True)
class OperationResult:
    """One wake, with all its messages and all that the device draws meanwhile."""

    count: float
    """How many times the operation happens in a life, failures included."""
    energy_j: float
    """The mean energy of one occurrence, with everything that the device draws meanwhile, the sleep
    current included. Every life has the same weight in the mean. If `count` is below 1, this is
    what one occurrence would cost.
    """
    duration_s: float
    """The mean duration of one occurrence, averaged in the same way."""
    latency_s: Latency
    """The time from when the operation is due until it is done. For a message from the server, the
    time ends when the device has received it. It includes the wait for any handshake or poll.
    """
    failure_rate: float
    """The share of occurrences that lose a message despite all retransmissions, or that cannot get
    a session.
    """
    cycles: float | None
    """The mean CPU cycles of one occurrence. It is null unless the operation's code was
    emulated."""
    stack_bytes: int | None
    """The deepest stack that the operation needs. It is null unless its code was emulated."""
    basis: str
    """The basis of the operation's cost. It is the weakest basis among the parts that each make up
    2 % or more of the operation's charge.
    """
    retransmissions: float | None = None
    """The mean number of flights or TCP segments that either end sends again in one occurrence.
    Retransmissions to a server that never answers count too. It is null if the operation does not
    use the radio.
    """
    sent_bytes: float | None = None
    """The mean bytes that the device sends in one occurrence, above UDP or TCP and without
    retransmissions. It is null if the operation does not use the radio.
    """
    received_bytes: float | None = None
    """The mean bytes that the device receives, counted in the same way."""
    charge_c: float | None = None
    """The charge that goes with `energy_j`, as a meter between the supply and the device would show
    it. The meter is after any regulator. Results of version 0.1.0 lack this key.
    """


@dataclass(frozen=True)
class TracedPart:
    """A part of the chip in one state, over the steady part of a traced image."""

    words: str
    """The state in words, such as `the receiver of uart0 is on`."""
    time_fraction: float
    """The share of the time that the part spends in this state, once start-up is over."""
    mean_current_a: float
    """What the part adds to the mean current, at 3 V."""

    @property
    def is_always_on(self) -> bool:
        return self.time_fraction > 0.99

    @property
    def sentence(self) -> str:
        """Such as `the CPU runs 12 % of the time`."""
        how_long = "all" if self.is_always_on else f"{100 * self.time_fraction:.2g} % of"
        return f"{self.words} {how_long} the time"


@dataclass(frozen=True)
class Exposure:
    """None is unbounded."""

    rng_state: float | None
    """How long an attacker who has copied the state of the random number generator can predict its
    output. It is 0 without a generator, and null if the generator is never reseeded or is not a
    secure one.
    """
    session_key: float | None
    """The longest time for which one session key is used. It is null if the key never changes, or
    if nothing is encrypted.
    """
    patch: float | None
    """The longest time from the release of an update until the device has installed it. It is null
    if no update is ever installed, or if at least 1 % of the lives skip an update because of
    `ota.min_charge`.
    """


@dataclass(frozen=True)
class Updates:
    completion_probability: float
    """The probability that a release is installed before the next one comes out, with all
    retries."""
    wasted_j: float
    """The energy that a life spends on attempts and blocks that came to nothing."""
    download_bytes: int
    """The size of one update's download."""
    skipped_count: float
    """How many updates a life skips because the battery's charge is below `ota.min_charge`."""


@dataclass(frozen=True)
class Engines:
    """None for an engine that the scenario did not need."""

    link: str | None
    """The engine that simulated the link: `ns3`, `analytic` or `cooja`. It is null if the scenario
    needed none.
    """
    firmware: str | None
    """Where the CPU cycles came from: `renode`, or the `table` of Renode's results that comes with
    cipherwatt. It is null if the scenario needed neither.
    """
    versions: dict[str, str]
    """The version of cipherwatt and of each engine, library and compiler behind the result, by
    name.
    """


@dataclass(frozen=True)
class FirmwareSize:
    flash_bytes: int
    """The flash that the firmware takes."""
    ram_bytes: int
    """The RAM that the firmware takes."""


@dataclass(frozen=True)
class MemoryShortage:
    memory: str
    """Which memory is too small: `flash` or `RAM`."""
    operation: str
    """The operation that needs the most of this memory."""
    needed_bytes: int
    """How much that operation needs."""
    available_bytes: int
    """How much the chip has."""
    missing_bytes: int
    """How much more the chip would need."""


@dataclass(frozen=True)
class CitedFigure:
    figure: str
    """The figure's name, such as `battery.capacity`."""
    value: float
    """Its value, in `unit`."""
    unit: str
    """The SI unit, such as `A` or `C`. It is empty for a ratio."""
    spread: float
    """The figure's uncertainty: one standard deviation, as a share of the value. For a
    `model_error` figure, it is the standard deviation of the logarithm.
    """
    basis: str
    """The kind of evidence that the figure rests on.

    A basis tells you how far to trust a figure. A cost that is made of several figures gets the
    weakest of their bases. From the strongest to the weakest, the bases are:

    - `measured`: measured on real hardware, by a published source or by you with `calibrate`.
    - `datasheet`: stated in the maker's datasheet.
    - `user`: given by you, in a scenario or a hardware file, with no other basis named.
    - `emulated`: counted by running the firmware in Renode.
    - `composed`: calculated from other figures. An example is a handshake that no firmware ran
      whole, whose cost is the sum of its emulated steps.
    - `estimated`: an estimate, with no direct source. If such a figure matters to your result,
      measure it.
    """
    source: str
    """Where the figure came from, such as a datasheet or a paper. It is `scenario` for a figure of
    yours that names no source.
    """


@dataclass(frozen=True)
class Advice:
    """The settings that would win back what one cause takes of the life."""

    cause: str
    """The cause, as a key of `energy_j`."""
    share: float
    """The cause's share of the total energy."""
    set: dict[str, str]
    """The scenario keys to change and their new values, as `--set` takes them."""
    lifetime_s: float
    """The median life with those changes."""
    text: str
    """The advice as the summary prints it."""


@dataclass(frozen=True)
class NodeSummary:
    lifetime_s: Interval
    """The battery life, with its 5-95 % interval."""
    target_probability: float | None
    """The share of the lives that reach the scenario's `target`. Like the interval, it includes the
    model's own error. It is null without a target.
    """
    horizon_fraction: float
    """The share of the lives that were still going at the scenario's `horizon`, where the
    simulation stops.
    """
    end_of_life: str
    """What ends most of the lives near the median: `capacity` if the charge runs out, `brownout` if
    the voltage falls below the cut-off, or `horizon`.
    """
    end_of_life_operation: str | None
    """The operation that causes most of those brown-outs, or `sleep` if the voltage is too low even
    in sleep. A load that you have named `sleep` appears as `loads.sleep`. It is null unless
    `end_of_life` is `brownout`.
    """
    mean_current_a: float
    """The mean current over a life, self-discharge included. This is the median among the lives."""
    total_energy_j: float
    """The energy that a life uses, self-discharge included."""
    voltage_v: Voltage
    """The supply voltage."""
    energy_j: dict[str, float]
    """The energy of a life by cause. The causes add up to `total_energy_j`.

    The cause `sleep` is the sleep current over the whole life, even while the device is awake.
    Every other cause in the device counts only what it draws above the sleep current. These causes
    are in every result:

    - `sleep`: the sleep current.
    - `traffic`: the messages of the scenario's `traffic`.
    - `loads`: the scenario's `loads`, such as sensors.
    - `handshake`: handshakes, both full and resumed.
    - `reseed`: reseeding the random number generator.
    - `ota`: firmware updates, and learning that there is one.
    - `self_discharge`: what the battery loses by itself.

    The other causes appear only where the scenario has them:

    - `rng_demand`, `rekey`, `boot`, `cpu_wake`, `poll`, `keepalive`, `join`, `search` and the
      network stack's periodic work: the operations with those names.
    - `associated`: staying associated with a WiFi access point.
    - `listen`: a receiver that listens between operations.
    - `forwarding`: relaying the packets of other nodes.
    - `stack`: the `idle_current` of a network stack.
    - `entropy_standby`, `flash_standby` and `accelerator_standby`: the idle current of an entropy
      source, an external flash chip and a crypto accelerator.
    - `background`, `cpu` and `light_sleep`: the transmissions, the computing and the light sleep
      that a Cooja log records.
    - `shelf`: what the battery loses in storage, before the device is switched on.
    - `capacitor`: a capacitor's leakage.
    - `regulator`: a regulator's quiescent current. Its conversion loss is part of the device's
      other causes.

    With `device.image`, each traced part of the chip is a cause too.
    """
    operations: dict[str, OperationResult]
    """The figures of each operation, by its name. An operation is one wake-up, with all its
    messages and retransmissions.

    Each entry of the scenario's `traffic` and `loads` is an operation, under the name that you gave
    it. There may also be these operations:

    - `handshake`: setting up or resuming a secure session.
    - `rekey`: changing the session's key without a handshake.
    - `reseed`: reseeding the random number generator.
    - `rng_demand`: the application's requests for random bytes.
    - `boot`: a reboot.
    - `cpu_wake`: waking the CPU for work that does not use the radio.
    - `poll`: asking the parent node for waiting frames.
    - `keepalive`: a message that only keeps a connection, a subscription or a NAT binding open.
    - `ota`: downloading and installing an update.
    - `ota_check` and `ota_notice`: the device asking for a new release, and the server announcing
      one.
    - `join`: joining the network.
    - `search`: looking for the network during an outage. One occurrence is a whole outage.
    - The network stack's periodic work, such as Thread's `child_supervision`, or a cellular modem's
      `tau` and `paging`.
    """
    exposure_s: Exposure
    """The windows of exposure: how long each kind of compromise can last. Null means that there is
    no limit.
    """
    ota: Updates | None = field(default=None, kw_only=True)
    """The figures of firmware updates. It is null without updates."""


@brief("lifetime_s.median", "mean_current_a", "hops")
@dataclass(frozen=True)
class NodeResult(NodeSummary):
    parent: str | None
    """The node through which this node sends. It is null if that is the border router."""
    hops: int
    """The number of hops from this node to the border router."""


@dataclass(frozen=True)
class _Heading:
    version: int
    """The version of the result's format, which is 1."""
    scenario: dict[str, Any]
    """The scenario, with every default filled in. If you save it to a file, it runs again
    as it is."""


@brief("lifetime_s.median", "lifetime_s.p05", "mean_current_a", "end_of_life")
@dataclass(frozen=True)
class Result(NodeSummary, _Heading, Shown):
    """The predicted life of one scenario. Its attributes are the keys of result.json.

    In a network, the figures at the top level are those of the first node to die.
    """

    engines: Engines
    """The engines that produced the result."""
    sources: list[CitedFigure]
    """Every physical figure that the run used, with its origin."""
    warnings: list[str]
    """The warnings, as sentences for people."""
    firmware: FirmwareSize | None = None
    """The size of your own firmware. It is null without `device.firmware` or `device.image`."""
    first_to_die: str | None = None
    """The node with the shortest median life. The figures at the top level of the result are this
    node's. It is null without a `network`.
    """
    nodes: dict[str, NodeResult] | None = None
    """The figures of each node that runs on a battery, by the node's name. It is null without a
    `network`.
    """
    boot_to_seeded_s: float | None = None
    """The time from a reboot until the random number generator is seeded. It is null without a
    generator, or if the time is not known for the board.
    """
    assumptions: list[str] = field(default_factory=list)
    """What the prediction assumes, such as the kind of server, as sentences."""
    advice: list[Advice] = field(default_factory=list)
    """An entry for each cause that takes more than a fifth of the energy and that a setting could
    win back. It is empty with `--no-advice`, if there are `shortages`, and in a study such as a
    sweep.
    """
    warning_codes: list[str] = field(default_factory=list)
    """One code for each of the `warnings`, in the same order. A program should test the codes,
    because the wording of a warning may change.
    """
    headroom_a: Headroom | None = None
    """The constant current that the rest of your board could draw with the life still reaching
    `target`. A negative value is the current that you must save. It is null without a target, and
    in a study such as a sweep.
    """
    shortages: list[MemoryShortage] = field(default_factory=list)
    """An entry for each memory of which the chip has too little. If there is any, the predicted
    life is that of the same chip with enough memory.
    """
    monthly_data_bytes: float | None = None
    """The data of 30 days in both directions, with headers and retransmissions. It is given for
    cellular links and LoRaWAN. It is null on other links, and if the device's report is a measured
    load.
    """
    daily_airtime_s: float | None = None
    """The time for which the device's exchanges transmit each day. It is null in the same cases as
    `monthly_data_bytes`.
    """
    parts: dict[str, TracedPart] | None = None
    """Each part of the chip that is ever on in the traced firmware, by name. It is null without
    `device.image`.
    """

    def numbers(self) -> dict[str, Any]:
        """Returns `to_dict()` without the version, scenario, sources, warnings, assumptions and
        advice.
        """
        in_words = ("warnings", "warning_codes", "assumptions", "advice")
        left_out = ("version", "scenario", "sources", *in_words)
        return {name: value for name, value in self.to_dict().items() if name not in left_out}

    def to_pandas(self) -> Any:
        """Returns `numbers()` as a pandas data frame of one row, with dotted keys as its
        columns."""
        return data_frame([self.numbers()])


def missing_text(result: Result) -> str:
    """Says how much memory the chip lacks."""
    amounts = (f"{each.missing_bytes:,} B of {each.memory}" for each in result.shortages)
    return f"{' and '.join(amounts)} are missing"
