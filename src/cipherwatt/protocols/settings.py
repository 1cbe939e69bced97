"""The `protocol` section."""

import math
from typing import Annotated

from cipherwatt.model.link_profile import JOIN
from cipherwatt.support import units
from cipherwatt.support.documents.fields import (
    Flag,
    choice,
    implied_key,
    key,
    number,
    period,
    quantity,
    size,
    whole,
)
from cipherwatt.support.documents.section import Section

LongPeriod = Annotated[float, period("1 s")]
Timeout = Annotated[float, quantity(units.TIME, "10 ms", "60 s")]
MaxInterval = Annotated[float, quantity(units.TIME, "1 s", "18 h")]
Clients = Annotated[int, whole(0, 16)]


class TcpSettings(Section):
    segment: Annotated[int, size("64 B", "1460 B")] | None = key(
        None,
        "A TCP segment carries at most this much data. 6LoWPAN allows at most 1220 B. By default, "
        "the size is 1440 B on WiFi and 536 B on other links.",
    )
    window: Annotated[int, whole(2, 44)] = key(
        4, "The device's buffer in each direction holds this many segments."
    )
    give_up: Annotated[float, quantity(units.TIME, "1 s", "15 min")] = key(
        "60 s", "The device gives up on a connection that makes no progress for this long."
    )


class MrpSettings(Section):
    idle_interval: Timeout = implied_key(
        "500 ms",
        "The device advertises this retransmission interval for when it is idle. Its slow poll "
        "period is added to the interval. By default, the interval is 2 s on 6LoWPAN and 500 ms "
        "on other links.",
    )
    active_interval: Timeout = implied_key(
        "300 ms",
        "The device advertises this retransmission interval for when it is active. Its fast poll "
        "period is added to the interval. By default, the interval is 2 s on 6LoWPAN and 300 ms "
        "on other links.",
    )
    boost: Annotated[float, quantity(units.TIME, "0 s", "60 s")] = implied_key(
        "0 s",
        "The device adds this time to each of its own retransmission timeouts. By default, it "
        "adds 1.5 s on 6LoWPAN and nothing on other links.",
    )
    transmissions: Annotated[int, whole(1, 10)] = key(
        5, "Either peer sends a message at most this many times before it gives up."
    )


_TITLES = {"coap": "CoAP", "mqtt": "MQTT", "matter": "Matter", "native": "a link's own frames"}
_KEEP_ALIVE_KEYS = {"coap": "ping", "mqtt": "keep_alive", "matter": "max_interval"}


class Protocol(Section):
    type: Annotated[str, choice(*_TITLES)] = key(
        "coap",
        "The device speaks CoAP over UDP, MQTT 3.1.1 over TCP, or Matter. Matter implies its own "
        "security, stack and server. `native` means the link's own frames and security, without "
        "IP. It is the default and the only choice on LoRaWAN.",
    )
    confirmable: Flag = key(
        True,
        "With `true`, CoAP messages are confirmable (CON), so each is retransmitted until it is "
        "acknowledged. With `false`, they are non-confirmable (NON). On LoRaWAN the default is "
        "`false`, and `link.lorawan.confirmed` applies instead.",
    )
    ack_timeout: Timeout = key(
        "2 s",
        "CoAP waits at least this long for an acknowledgement before its first retransmission. "
        "This is ACK_TIMEOUT in RFC 7252.",
    )
    ack_random_factor: Annotated[float, number(1, 4)] = key(
        "1.5",
        "CoAP's first timeout is drawn at random, from `ack_timeout` up to this multiple of it. "
        "This is ACK_RANDOM_FACTOR in RFC 7252.",
    )
    max_retransmit: Annotated[int, whole(0, 10)] = key(
        4,
        "CoAP retransmits a confirmable message at most this many times. This is MAX_RETRANSMIT "
        "in RFC 7252.",
    )
    block_size: Annotated[int, size("16 B", "1 KiB")] = key(
        "1 KiB",
        "CoAP sends any larger payload in blocks of this size, and Matter downloads updates in "
        "such blocks. The size must be a power of two.",
    )
    ping: LongPeriod = implied_key(
        "never",
        "A CoAP device pings the server after a silence of this length. By default, it never "
        "pings, unless the server must reach it. The device then pings after 90 % of the time in "
        "which the NAT or the server would forget it.",
    )
    qos: Annotated[int, whole(0, 2)] = key(
        0, "MQTT messages are published with this quality of service (QoS)."
    )
    keep_alive: LongPeriod = key(
        "60 s",
        "On a connection that it keeps, an MQTT device pings the broker after a silence of this "
        "length. MQTT allows at most 65,535 s, or `never`.",
    )
    connection: Annotated[str, choice("auto", "keep", "new")] = key(
        "auto",
        "An MQTT device either keeps one connection open (`keep`), or makes a new one at each "
        "wake-up (`new`). `auto` means `new` on WiFi with `link.idle: off` and on cellular links "
        "with `psm` or `off`, and otherwise `keep`.",
    )
    tcp: TcpSettings = key({}, "These keys set up the device's TCP, which carries MQTT.")
    subscribers: Clients = key(
        1,
        "This many Matter controllers subscribe to the device, usually one for each fabric. Each "
        "subscriber gets every report.",
    )
    check_ins: Clients = key(
        0,
        "This many Matter clients are registered with the device but have no subscription. Each "
        "of them gets check-in messages.",
    )
    max_interval: MaxInterval = implied_key(
        "5 min",
        "A Matter device sends an empty report if it has sent no report for this long. On a "
        "sleepy device, this is the idle mode duration. By default, the stack gives the interval, "
        "or else it is 5 min.",
    )
    # What a contact sensor of matter.js reports to a controller that subscribes to everything.
    first_report: Annotated[int, size("0 B", "1 MiB")] = key(
        "4500 B",
        "After each handshake, a Matter device sends each subscriber a first report with this "
        "payload.",
    )
    mrp: MrpSettings = key(
        {}, "These keys set the timers of Matter's Message Reliability Protocol (MRP)."
    )

    @property
    def title(self) -> str:
        return _TITLES[self.type]

    @property
    def is_coap(self) -> bool:
        return self.type == "coap"

    @property
    def is_mqtt(self) -> bool:
        return self.type == "mqtt"

    @property
    def is_matter(self) -> bool:
        return self.type == "matter"

    @property
    def is_native(self) -> bool:
        return self.type == "native"

    @property
    def brings_security(self) -> bool:
        """Tells whether it cannot run without a security of its own."""
        return self.is_matter or self.is_native

    @property
    def handshake_name(self) -> str:
        """Names the operation that opens a session."""
        return JOIN if self.is_native else "handshake"

    @property
    def acknowledges(self) -> bool:
        """Tells whether a packet comes back for each message, even one without a response."""
        return self.confirmable or not self.is_coap

    @property
    def keep_alive_key(self) -> str:
        """Names the key that sets the longest silence."""
        return f"protocol.{_KEEP_ALIVE_KEYS[self.type]}"

    @property
    def keep_alive_s(self) -> float:
        if self.is_native:
            return math.inf
        silence_s: float = getattr(self, _KEEP_ALIVE_KEYS[self.type])
        return silence_s

    @property
    def speaks_without_traffic(self) -> bool:
        """Tells whether a device that has nothing to say must still show that it is there."""
        return self.is_matter
