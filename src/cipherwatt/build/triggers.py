"""Reads from a scenario when each activity and each disturbance falls due."""

import math

from cipherwatt.model.activity import Trigger
from cipherwatt.model.schedule import Schedule, share_within, silences
from cipherwatt.scenario.loaded import CSL_NAME, DEMAND_NAME, LoadedScenario
from cipherwatt.scenario.recurring import Disturbance, Recurring
from cipherwatt.scenario.settings import Settings

# The golden section, which keeps a disturbance as far as can be from the device's own timers.
_OUT_OF_STEP = 0.382
_INSTANT_S = 0.01


def link_triggers(settings: Settings) -> dict[str, Trigger]:
    """Gives the trigger of each activity that uses the link, by the activity's name."""
    link, ota, protocol = settings.link, settings.ota, settings.protocol
    assert link is not None
    triggers = {protocol.handshake_name: Trigger("security.handshake.every")}
    for name, traffic in settings.traffic.items():
        triggers[name] = Trigger(schedule_key(f"traffic.{name}", traffic), schedule_of(traffic))
    if ota:
        releases = Schedule(ota.every, first_s=ota.every)
        for name, message in settings.announcements.items():
            if message.direction == "up":
                triggers[name] = Trigger("ota.poll", Schedule(ota.poll, first_s=ota.poll))
            else:
                triggers[name] = Trigger("ota.push", releases)
        triggers["ota"] = Trigger("ota.every", releases)
    if settings.talks_to_server and math.isfinite(settings.keep_alive_s):
        triggers["keepalive"] = Trigger(protocol.keep_alive_key, _pings(settings))
    if link.idle_mode.polls:
        period_s = _mean_poll_period_s(settings, triggers.get("keepalive"))
        triggers["poll"] = Trigger("link.poll.every", Schedule(period_s, first_s=period_s))
    return triggers


def local_triggers(scenario: LoadedScenario) -> dict[str, Trigger]:
    """Gives the trigger of each activity that needs no server, by the activity's name."""
    settings, rng = scenario.settings, scenario.settings.rng
    triggers = {"rekey": Trigger("security.rekey")}
    for name in settings.timed_loads:
        key, leader = scenario.leader_of(name)
        triggers[name] = Trigger(schedule_key(key, leader), _each_time(leader))
    if rng and (reseed := rng.reseed):
        key = "rng.reseed" if reseed.follows_requests else "rng.reseed.every"
        timer = Schedule(reseed.every) if reseed.trigger == "timer" else None
        triggers["reseed"] = Trigger(key, timer)
    if rng and (demand := rng.demand):
        triggers[DEMAND_NAME] = Trigger(schedule_key("rng.demand", demand), _each_time(demand))
    if reboots := settings.device.reboots:
        key = schedule_key("device.reboots", reboots)
        triggers["boot"] = Trigger(key, disturbance_schedule(reboots))
    return triggers | _upkeep_triggers(scenario)


def csl_in_step_s(settings: Settings) -> float | None:
    """Gives the longest time until an acknowledged frame sets the clock of a child with CSL."""
    timeout_s = settings.link.csl_timeout if settings.link else None
    return min(timeout_s, settings.longest_silence_s) if timeout_s else None


def wake_rate(settings: Settings) -> float:
    """Counts the wakes a second for messages. Those that fall due together share one."""
    return (
        share_within(tuple(map(schedule_of, settings.messages.values())), _INSTANT_S) / _INSTANT_S
    )


def _upkeep_triggers(scenario: LoadedScenario) -> dict[str, Trigger]:
    settings, profile, triggers = scenario.settings, scenario.link_profile, {}
    if (link := settings.link) is None:
        return {}
    for name, periodic in profile.periodic.items():
        schedule = Schedule(periodic.period_s, first_s=periodic.period_s)
        if periodic.from_parent:
            # The frame waits for the child's next poll, and the parent's timer starts only then.
            period_s = link.poll.every * math.ceil(periodic.period_s / link.poll.every)
            schedule = silences(_packets_from_server(settings), period_s)
        elif periodic.after_silence:
            uses = (*map(schedule_of, settings.messages.values()), Schedule(settings.keep_alive_s))
            schedule = silences(uses if settings.talks_to_server else (), periodic.period_s)
        triggers[name] = Trigger("link.stack", schedule)
    if profile.csl:
        windows = Schedule(link.poll.every, first_s=link.poll.every)
        triggers[CSL_NAME] = Trigger("link.poll.every", windows)
    return triggers


def _packets_from_server(settings: Settings) -> tuple[Schedule, ...]:
    protocol, messages = settings.protocol, settings.messages.values()
    is_answered = protocol.acknowledges
    heard = [schedule_of(m) for m in messages if m.direction == "down" or m.response or is_answered]
    # Nobody answers a check-in.
    only_checks_in = protocol.is_matter and not protocol.subscribers
    if settings.talks_to_server and math.isfinite(settings.keep_alive_s) and not only_checks_in:
        heard.append(Schedule(settings.keep_alive_s))
    return tuple(heard)


def _mean_poll_period_s(settings: Settings, pings: Trigger | None) -> float:
    """Mixes the slow polls with the fast ones that follow each message for `link.poll.active`."""
    assert settings.link is not None
    poll = settings.link.poll
    slow_s = settings.link.csl_timeout or poll.every
    if not poll.active:
        return slow_s
    messages = [schedule_of(each) for each in settings.messages.values()]
    messages += [pings.schedule] if pings and pings.schedule else []
    active = share_within(tuple(messages), poll.active)
    return 1 / (active / poll.fast + (1 - active) / slow_s)


def _pings(settings: Settings) -> Schedule:
    """Whatever the device sends keeps its connection alive, so pings fill only the silences."""
    protocol = settings.protocol
    if protocol.is_matter:
        # Only a report shows a subscriber that its subscription lives.
        return silences(tuple(map(schedule_of, settings.reports.values())), settings.keep_alive_s)
    answers = protocol.qos if protocol.is_mqtt else protocol.acknowledges
    messages = settings.messages.values()
    sends = (each for each in messages if each.direction == "up" or each.response or answers)
    return silences(tuple(map(schedule_of, sends)), settings.keep_alive_s)


def schedule_of(recurring: Recurring) -> Schedule:
    return Schedule(recurring.period_s, random=recurring.every is None)


def disturbance_schedule(disturbance: Disturbance | None) -> Schedule | None:
    if disturbance is None or not disturbance.happens:
        return None
    if disturbance.rate is not None:
        return schedule_of(disturbance)
    period_s = disturbance.period_s
    return Schedule(
        period_s, _OUT_OF_STEP * period_s if disturbance.first is None else disturbance.first
    )


def schedule_key(section: str, recurring: Recurring) -> str:
    return f"{section}.{'rate' if recurring.every is None else 'every'}"


def _each_time(recurring: Recurring) -> Schedule:
    """Of traffic, each reading and not each batch."""
    if recurring.every is not None:
        return Schedule(recurring.every)
    return Schedule(1 / recurring.rate if recurring.rate else math.inf, random=True)
