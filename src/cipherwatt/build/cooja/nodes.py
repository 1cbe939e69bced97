"""Each node of a Cooja run: the log's radio time, with the scenario's own exchanges on top.

The log has the application's traffic already. That is taken out as we would have priced it
without security, and the scenario's traffic is put in, so nothing is counted twice.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from cipherwatt.build.cooja.background import background_of
from cipherwatt.build.cooja.logged_radio import LoggedRadio, log_warnings, shares_of
from cipherwatt.build.device import device_model, played_link
from cipherwatt.build.link.agenda import agenda_of, connection_of, messages_of
from cipherwatt.build.link.conversations import Conversations
from cipherwatt.build.link.metering import played_rates
from cipherwatt.build.stages import Build
from cipherwatt.build.triggers import link_triggers
from cipherwatt.lifetime.nodes import NodeGroup, NodeRun
from cipherwatt.lifetime.solver import rates_of
from cipherwatt.links.cooja.engine import CoojaEngine
from cipherwatt.links.cooja.log import listed
from cipherwatt.links.cooja.periods import Times
from cipherwatt.model.exchange import Exchange
from cipherwatt.model.outcomes import NodeOutcomes, RadioState
from cipherwatt.model.result import NodeSummary
from cipherwatt.model.samples import Array
from cipherwatt.protocols.coap_stack import CoapStack
from cipherwatt.protocols.security_settings import Security
from cipherwatt.scenario.activity_settings import Traffic
from cipherwatt.scenario.cooja_settings import RecordedTraffic
from cipherwatt.scenario.loaded import LoadedScenario
from cipherwatt.support.errors import BadValueError

# Our choices: how far the log may fall short of its traffic, and how full a cell may be.
_SHORTFALL, _CROWDED = 0.75, 0.25


class CoojaNodes:
    def __init__(self, scenario: LoadedScenario) -> None:
        self._scenario = scenario
        self.background = background_of(scenario)
        self.channel = self.background.channel
        self.engine = CoojaEngine(self.background.mac, self.background.versions)
        self.warnings = list(self.background.warnings)

    def node_groups(self, build: Build) -> tuple[list[NodeGroup], Conversations]:
        """Gives the nodes that run on batteries, and what they say."""
        scenario, channel, listens = (
            self._scenario,
            self.channel,
            self.background.mac.always_listens,
        )
        radio, pricer = LoggedRadio(scenario, build.pricer()), build.pricer(forwards=listens)
        alike, agenda = channel.alike(), agenda_of(scenario.settings, channel)
        link = build.run(played_link, channel, agenda, (listens,) * len(alike))
        conversations, silent = link.conversations, device_model(build, forwards=listens)
        rates_by_node = dict.fromkeys(
            range(1, len(channel.nodes) + 1), rates_of(silent, build.memo)
        )
        forwarded = np.zeros((len(channel.nodes) + 1, 2))
        for nodes, activities in zip(alike, link.activities, strict=True):
            rates = rates_of(device_model(build, activities, forwards=listens), build.memo)
            rates_by_node |= dict.fromkeys(nodes, rates)
            for _, played, rate in played_rates(rates):
                for number in nodes:
                    forwarded[channel.route(number)[1:]] += rate * along_route(played)[1:]
        network, forwarders = scenario.settings.network, {node.parent for node in channel.nodes}
        node_groups = []
        for number, rates in rates_by_node.items():
            if network and network.routers == "mains" and number in forwarders:
                continue
            name, (tx, listen) = channel.node(number).name, forwarded[number]
            extra_a = {"forwarding": tx * pricer.transmitting_a + listen * radio.rx_a} if tx else {}
            mote, shares = self.background.motes[name], self.shares_without_traffic(number)
            device = radio.added_to(rates.device, mote, shares, **extra_a)
            node_groups.append(NodeGroup([name], rates_of(device, build.memo), float(tx)))
        self.warnings += [
            *self._warnings(conversations),
            *radio.cpu.warnings(self.background.motes),
        ]
        return node_groups, conversations

    def headline(self, first: NodeRun, runs: list[NodeRun]) -> NodeSummary:
        """A node that only forwards has no key and no updates, so those windows are a sender's."""
        senders = {node.name for node in self.channel.nodes if node.studied}
        windows = [each.life.exposure_s for each in runs if each.group.names[0] in senders]
        if first.group.names[0] in senders or not windows:
            return first.life
        exposure = replace(
            first.life.exposure_s,
            session_key=_longest([each.session_key for each in windows]),
            patch=_longest([each.patch for each in windows]),
        )
        return replace(first.life, exposure_s=exposure)

    def shares_without_traffic(self, number: int) -> Times:
        shares = shares_of(self.background.motes[self.channel.node(number).name])
        tx, listen = np.minimum(self._recorded[number], (shares.tx, shares.listen)).tolist()
        # A radio that is always on listens when it does not send.
        if self.background.mac.always_listens:
            listen -= tx
        return shares._replace(tx=shares.tx - tx, listen=shares.listen - listen)

    @cached_property
    def recorded_exchanges(self) -> list[tuple[Exchange, float]]:
        """Those of each sender in the log, with their rates a second."""
        settings = self._scenario.settings
        assert settings.link and settings.link.cooja
        recorded = settings.link.cooja.recorded

        def stack(traffic: Traffic) -> CoapStack:
            protocol = settings.protocol
            if isinstance(traffic, RecordedTraffic) and traffic.confirmable is not None:
                protocol = protocol.model_copy(update={"confirmable": traffic.confirmable})
            return CoapStack(protocol, Security(), connection_of(settings))

        return [
            (part.exchange, part.repeats / traffic.period_s)
            for traffic in (settings.traffic if recorded is None else recorded).values()
            for part in stack(traffic).traffic(messages_of(traffic))
        ]

    @cached_property
    def _recorded(self) -> Array:
        """By node, the shares of time in which it sends and listens for that traffic."""
        channel = replace(self.channel, frame_overhead_bytes=0)
        shares = np.zeros((len(channel.nodes) + 1, 2))
        for exchange, rate in self.recorded_exchanges:
            try:
                outcomes = self.engine.play(exchange, channel, "the recorded traffic").result()
            except BadValueError as error:
                raise self._scenario.error(
                    CoapStack.timeout_key, error.problem, error.fix
                ) from None
            for number, node in enumerate(channel.nodes, 1):
                if node.studied:
                    shares[channel.route(number)] += rate * along_route(outcomes.nodes[node.name])
        return shares

    def _warnings(self, conversations: Conversations) -> Iterator[str]:
        settings, motes, mac = self._scenario.settings, self.background.motes, self.background.mac
        assert settings.link and settings.link.cooja
        yield from log_warnings(motes, "csma" if mac.always_listens else "tsch")
        if settings.traffic and settings.link.cooja.recorded is None:
            yield (
                "The log is taken to hold `traffic` already, without security. If it holds other "
                "traffic, or to vary this, say what it holds in `link.cooja.recorded`."
            )
        short = [
            node.name
            for number, node in enumerate(self.channel.nodes, 1)
            if shares_of(motes[node.name]).tx < _SHORTFALL * self._recorded[number, 0]
        ]
        if short:
            yield (
                f"The log shows less sending at {listed(short)} than its traffic would take. "
                "Check `link.cooja.recorded` and `link.cooja.senders`."
            )
        if not mac.always_listens and (load := self._cell_load(conversations)) > _CROWDED:
            yield (
                f"The exchanges would take {load:.0%} of the border router's cells. Their "
                "collisions and queues are not counted: record a run with that much traffic."
            )

    def _cell_load(self, conversations: Conversations) -> float:
        channel = self.channel
        triggers = link_triggers(self._scenario.settings)
        rates = conversations.channel.background_traffic or [
            (part.exchange, part.repeats / schedule.period_s)
            for each in conversations.all
            if (schedule := triggers[each.name].schedule)
            for part in each.parts
        ]
        return self.background.mac.cell_period_s * sum(
            len(nodes) * rate * way.frames
            for nodes in channel.alike()
            for exchange, rate in rates
            for flight in self.engine.journeys(exchange, channel, nodes[0])
            for way in flight
        )


def _longest(windows_s: list[float | None]) -> float | None:
    """None is unbounded."""
    return max(windows_s, key=lambda each: math.inf if each is None else each)


def along_route(played: NodeOutcomes) -> Array:
    """The mean time of sending and of listening, for the device and each that forwards for it."""
    own = played.mean_s(RadioState.TX), played.mean_s(RadioState.RX)
    return np.array([own, *zip(played.relayed_s, played.relay_listening_s, strict=True)])
