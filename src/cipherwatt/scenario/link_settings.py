"""The `link` and `network` sections."""

from typing import Annotated

from pydantic import model_validator

from cipherwatt.catalogue.hardware import LINK_TYPE
from cipherwatt.catalogue.servers import ServerDelay, SilenceLimit
from cipherwatt.catalogue.stacks import (
    IDLE_MODE,
    ActiveTime,
    CslTimeout,
    Dtim,
    FastPollPeriod,
    MacAttempts,
    PollPeriod,
)
from cipherwatt.links.link_type import (
    LinkType,
    idle_mode,
    link_type,
    with_own_sections,
)
from cipherwatt.model.link_profile import IdleMode
from cipherwatt.scenario.cooja_settings import CoojaLink
from cipherwatt.scenario.recurring import Disturbance, Share, Wait
from cipherwatt.support import units
from cipherwatt.support.documents.fields import (
    Flag,
    Text,
    check_name,
    choice,
    implied_key,
    key,
    number,
    one_or_more,
    quantity,
    whole,
)
from cipherwatt.support.documents.section import Section
from cipherwatt.support.errors import BadValueError, quoted

MAX_NODES = 500

Distance = Annotated[float, quantity(units.DISTANCE, "1 m", "100 km")]
Coordinate = Annotated[float, quantity(units.DISTANCE, "-100 km", "100 km")]
Level = Annotated[float, quantity(units.POWER_LEVEL, "-150 dBm", "36 dBm")]
DatagramNumbers = Annotated[tuple[int, ...], one_or_more(whole(1, 10**9))]


class BurstSettings(Section):
    duration: Annotated[float, quantity(units.TIME, "1 ms", "1 min")] = key(
        ..., "A burst lasts this long on average, such as 200 ms."
    )
    during: Share = key(
        "100 %", "The loss during a burst is this share, in the direction that has the higher loss."
    )
    between: Share = key(
        "0 %", "The loss between bursts is this share, in the direction that has the higher loss."
    )


class PathLoss(Section):
    distance: Distance | None = key(
        None,
        "Each hop is this long. A single device needs this key. A `network` refuses it, because "
        "the places of the nodes give the distances.",
    )
    exponent: Annotated[float, number(1, 6)] = key(
        3,
        "The signal's power falls with the distance raised to this exponent, which is 2 in free "
        "space.",
    )
    fading: Annotated[float, quantity(units.GAIN, "0 dB", "20 dB")] = key(
        "4 dB", "The signal's strength varies from frame to frame with this standard deviation."
    )
    sensitivity: Level | None = key(
        None,
        "The receiver loses any frame that is weaker than this, such as `-100 dBm`. By default, "
        "the radio's file gives the figure.",
    )


class LossSettings(Section):
    layer: Annotated[str, choice("frame", "ip")] = key(
        "frame",
        "The layer says where `up` and `down` apply. With `frame`, they apply to every frame on "
        "the air, and the MAC retransmits lost frames. With `ip`, they apply to whole packets "
        "from end to end, so the MAC cannot repair the loss.",
    )
    up: Share = key("0 %", "The link loses this share of the frames or packets from the device.")
    down: Share = key("0 %", "The link loses this share of the frames or packets to the device.")
    bursts: BurstSettings | None = key(
        None,
        "The loss comes in bursts, and keeps the mean that `up` and `down` give. The higher of "
        "those two must lie between `between` and `during`.",
    )
    path: PathLoss | None = key(
        None,
        "The link also loses the frames whose signal fades below the receiver's sensitivity. That "
        "loss follows from the distance, and comes on top of `up` and `down`.",
    )
    drops: dict[str, DatagramNumbers] | None = key(
        None,
        "Each entry names an operation, and the datagrams that every occurrence of it loses, as "
        "in `{handshake: [2, 3]}`. Datagrams are numbered from 1, counting both directions. These "
        "drops cannot be combined with other loss, nor with MQTT, Matter, LoRaWAN or the Cooja "
        "engine.",
    )


class Poll(Section):
    every: PollPeriod = implied_key(
        "30 s",
        "The device polls this often while it expects nothing. On a stack with CSL, this is the "
        "period of the listening windows, of at most 10.48 s. By default, the stack gives the "
        "period, or else it is 30 s.",
    )
    fast: FastPollPeriod = implied_key(
        "250 ms",
        "The device polls this often while it waits for a reply. The period cannot be longer than "
        "`every`. By default, the stack gives the period, or else it is 250 ms.",
    )
    active: ActiveTime = implied_key(
        "0 s",
        "The fast polls go on for this long after each message. By default, the stack gives the "
        "time, or else it is 0 s.",
    )


class OutageSettings(Disturbance):
    duration: Annotated[float, quantity(units.TIME, "100 ms", "20 y")] = key(
        ...,
        "Each outage lasts this long, such as 6 h. It must be shorter than the time between "
        "outages.",
    )
    of: Annotated[str, choice("server", "network")] = key(
        "server",
        "In an outage of the `server`, the radio works but nothing is answered. In an outage of "
        "the `network`, the parent or the access point is gone, and the device searches for it.",
    )

    @model_validator(mode="after")
    def _leaves_time_between(self) -> "OutageSettings":
        if self.duration >= self.period_s:
            fix = "Make them shorter, or less frequent."
            raise BadValueError("not shorter than the time between outages", fix, "duration")
        return self


class Retry(Section):
    times: Annotated[int, whole(0, 100)] | None = key(
        None,
        "The device makes this many further attempts at an operation that went unanswered. By "
        "default, it makes 1 if a NAT or the server can end its session without its knowledge, "
        "and otherwise none.",
    )
    wait: Wait = key(
        "0 s",
        "The device leaves the link alone for this long after a failure. Messages that are due in "
        "that time are lost. The wait cannot be longer than `max_wait`.",
    )
    factor: Annotated[float, number(1, 10)] = key(
        2, "Each further failure multiplies the wait by this factor."
    )
    max_wait: Wait = key("1 d", "The wait grows no longer than this.")

    @model_validator(mode="after")
    def _can_grow(self) -> "Retry":
        if self.wait > self.max_wait:
            raise BadValueError("longer than `max_wait`", "Raise `max_wait` too.", "wait")
        return self


@with_own_sections(lambda own: own.in_scenario)
class Link(Section):
    type: Annotated[str, LINK_TYPE] = key(
        "6lowpan", "The device uses this type of link, which must be the type of its radio."
    )
    engine: Annotated[str, choice("auto", "ns3", "analytic", "cooja")] = key(
        "auto",
        "This engine works out what happens on the link. `ns3` simulates each frame in ns-3, "
        "`analytic` calculates the outcome without a simulator, and `cooja` adds the scenario's "
        "traffic to a Cooja run. `auto` uses ns-3 if it is set up and has a model of the link, "
        "and otherwise the analytic engine.",
    )
    cooja: CoojaLink | None = key(
        None,
        "These keys describe the Cooja run for `engine: cooja` and for `cipherwatt cooja export`. "
        "Give `log` or `simulation`.",
    )
    effort: Annotated[int, whole(1, 100)] = key(
        1,
        "The link engine may sample for this many times longer than it usually does. More effort "
        "narrows the sampling error, and makes the run slower.",
    )
    stack: Text = implied_key(
        "bare",
        "The device runs this network stack: a name from `cipherwatt list stacks`, or the path of "
        "a stack file. A stack uses the radio for work of its own, and gives defaults to other "
        "keys of `link`. By default, 6LoWPAN has `thread` (`matter-sit` with Matter), or `bare` "
        "if you set `idle` to `off` or `listen`. WiFi has `esp-idf`, or `esp-idf-low-power` with "
        "`idle: power-save`. The other links have the stack of their own name. The Cooja engine, "
        "and a WiFi module that joins by itself, have `bare`.",
    )
    idle: Annotated[str, IDLE_MODE] = implied_key(
        "off",
        "The radio is in this mode between operations. 6LoWPAN has `off`, `poll` and `listen`. "
        "WiFi has `off`, `power-save` and `listen`. LTE-M and NB-IoT have `psm`, `edrx` and "
        "`off`, and LoRaWAN has only `off`. The server cannot reach a device in `off` or `psm`. "
        "By default, the stack gives the mode (`poll` on Thread, `psm` on cellular links), or "
        "else it is `off`. Matter on WiFi has `power-save`.",
    )
    poll: Poll = key(
        {}, "With `idle: poll`, the device asks its parent for waiting frames at these intervals."
    )
    csl_timeout: CslTimeout | None = implied_key(
        None,
        "A device with coordinated sampled listening (CSL) polls this often to set its clock. The "
        "key needs a stack with CSL, such as `thread-csl`. By default, the stack gives the "
        "period.",
    )
    mac_attempts: MacAttempts | None = implied_key(
        None,
        "The MAC sends each frame at most this many times. By default, the stack gives the "
        "number, or else it is 4 on 6LoWPAN and 7 on WiFi.",
    )
    dtim: Dtim = implied_key(
        3,
        "On WiFi with `idle: power-save`, the device wakes for one beacon out of this many. The "
        "number scales `device.beacon_current`. By default, the stack gives the number, or else "
        "it is 3.",
    )
    tx_power: Level | None = key(
        None,
        "The radio transmits at this power, such as `4 dBm`. The power sets the transmit current, "
        "and the loss by distance. By default, the coverage gives the power on cellular links, "
        "the region on LoRaWAN, and otherwise the radio's file.",
    )
    frame_security: Flag = implied_key(
        False,
        "With `true`, each 802.15.4 frame carries a security header and a MIC, as Thread's frames "
        "do. By default, the stack decides, or else this key is `false`.",
    )
    hops: Annotated[int, whole(1, 16)] = key(
        1,
        "The device is this many radio hops from the border router. Only 6LoWPAN can have more "
        "than one hop, and a `network` gives its own hops.",
    )
    loss: LossSettings = key(
        {},
        "The link loses frames or packets at random, in bursts, by distance, or as you list them.",
    )
    server: Text = key(
        "cloud",
        "The device talks to this server: a name from `cipherwatt list servers`, such as `local`, "
        "or the path of a server file. The server gives the defaults of `server_delay`, "
        "`nat_timeout` and `server_idle_timeout`. The default is `carrier` on LTE-M and NB-IoT, "
        "and `local` on LoRaWAN and with Matter.",
    )
    server_delay: ServerDelay = implied_key(
        "0 s",
        "The round trip from the border router to the server and back takes this long. By "
        "default, `server` gives the delay.",
    )
    nat_timeout: SilenceLimit = implied_key(
        "never",
        "A NAT forgets the device after a silence of this length. The firmware is taken not to "
        "know a timeout that you set here, unless you also set "
        "`security.handshake.after_silence`. By default, `server` gives the timeout.",
    )
    server_idle_timeout: SilenceLimit = implied_key(
        "never",
        "The server frees a session after a silence of this length, with or without a Connection "
        "ID. The firmware is taken not to know a timeout that you set here, unless you also set "
        "`security.handshake.after_silence`. By default, `server` gives the timeout.",
    )
    outages: OutageSettings | None = key(None, "The server cannot be reached during these outages.")
    server_restarts: Disturbance | None = key(
        None,
        "The server restarts, periodically or at random times. Each restart makes it forget its "
        "sessions.",
    )
    retry: Retry = key(
        {},
        "These keys say what the device does when an operation goes unanswered, after the "
        "protocol's own retransmissions.",
    )

    @property
    def kind(self) -> LinkType:
        return link_type(self.type)

    @property
    def own_settings(self) -> Section | None:
        """Gives the section that only this type of link has, if it has one."""
        own = self.kind.own_section
        return getattr(self, own.name) if own else None

    @property
    def loses_network(self) -> bool:
        return self.outages is not None and self.outages.of == "network" and self.outages.happens

    @property
    def idle_mode(self) -> IdleMode:
        return idle_mode(self.type, self.idle)


class NodePlace(Section):
    x: Coordinate = key(
        ..., "The device has this x coordinate, such as 20 m. The border router is at 0, 0."
    )
    y: Coordinate = key("0 m", "The device has this y coordinate.")


class Network(Section):
    layout: Annotated[str, choice("line", "star", "grid")] | None = key(
        None,
        "The devices stand in this layout. The border router is at the end of a `line`, in the "
        "middle of a `star`, or at a corner of a `grid`. Give either `layout` and `size`, or "
        "`nodes`.",
    )
    size: Annotated[int, whole(1, MAX_NODES)] | None = key(
        None,
        "The layout has this many devices, which are named `1`, `2` and so on. A WiFi network can "
        "have at most 100.",
    )
    spacing: Distance = key(
        "20 m",
        "Neighbours in a line or a grid are this far apart. In a star, this distance is the "
        "radius.",
    )
    nodes: dict[str, NodePlace] | None = key(
        None,
        "Each of up to 500 entries names a device and gives its place, as in `{hall: {x: 20 m}}`. "
        "Give `nodes` in place of a layout.",
    )
    range: Distance | None = key(
        None,
        "Two nodes hear each other if they are at most this far apart. `nodes` needs this key, "
        "unless `link.loss.path` or `links` decides who hears whom. Either of those refuses it. "
        "By default, the range is `spacing` in a line or a grid, and covers the whole of a star.",
    )
    links: dict[str, dict[str, Share]] | None = key(
        None,
        "Each entry gives the share of frames that arrive from one node at another, as in "
        "`{hall: {gate: 87 %}}`. A hop needs a link in each direction, and `link.loss` comes on "
        "top. Give `links` in place of `range`.",
    )
    root: Text | None = key(
        None,
        "The border router has this name in `links`, and this ID in Cooja. `links` needs this key.",
    )
    routers: Annotated[str, choice("battery", "mains")] = key(
        "battery",
        "The devices that forward for others run on a `battery`, or on `mains` power. Devices on "
        "mains power are left out of the result.",
    )

    @property
    def names(self) -> list[str]:
        """Of the devices."""
        return list(self.nodes or map(str, range(1, (self.size or 0) + 1)))

    @model_validator(mode="after")
    def _has_one_shape(self) -> "Network":
        if self.nodes and (self.layout or self.size):
            fix = "Keep one. To drop one that is inherited, set it to null."
            raise BadValueError("both `nodes` and a layout are given", fix, "nodes")
        if not self.nodes and not (self.layout and self.size):
            fix = "Write `layout: grid` and `size: 25`, or `nodes: {hall: {x: 20 m}}`."
            raise BadValueError("missing", fix, "size" if self.layout else "layout")
        if len(self.nodes or ()) > MAX_NODES:
            raise BadValueError(f"more than the limit of {MAX_NODES}", "Split it up.", "nodes")
        for name in self.nodes or ():
            try:
                check_name(name)
            except BadValueError as error:
                raise BadValueError(error.problem, error.fix, "nodes", name) from None
        return self

    @model_validator(mode="after")
    def _links_join_its_nodes(self) -> "Network":
        if self.root in self.names:
            fix = "The border router stands at 0, 0 and is not among them. Rename one."
            raise BadValueError("one of the nodes has this name", fix, "root")
        if self.links is None:
            return self
        if self.root is None:
            raise BadValueError("missing", "Add the border router's name in `links`.", "root")
        if self.range:
            raise BadValueError("`links` decides this", "Remove one of the two.", "range")
        known = {self.root, *self.names}
        for start, ends in self.links.items():
            for name in (each for each in (start, *ends) if each not in known):
                fix = "Name `root`, or one of the nodes."
                raise BadValueError(f"there is no node {quoted(name)}", fix, "links", start)
            if start in ends:
                raise BadValueError("a link to itself", "Remove it.", "links", start, start)
        return self
