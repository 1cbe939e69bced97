# The text of docs/reference/scenario-keys.md that does not come from the keys themselves.

opening: |
  # Scenario keys

  This page lists every key that a scenario accepts, with the values that it takes, its default and its
  meaning. [Scenario files](scenario-files.md) explains the file itself: units, spreads, `extends` and `--set`.

  The sections are [device](#device), [battery](#battery), [link](#link), [network](#network),
  [protocol](#protocol), [security](#security), [rng](#rng), [traffic](#traffic), [loads](#loads),
  [ota](#ota), [cosim](#cosim), [sweep](#sweep) and [budgets](#budgets).

  ## How to read an entry

  A dotted name is a path through the file's maps. `link.loss.up` is the key in `link: {loss: {up: 10 %}}`,
  and you can also give it as `--set link.loss.up=10%`. A word in capitals, such as NAME, stands for a name
  that you choose. `[]` stands for each entry of a list.

  | An entry says | Meaning |
  |---|---|
  | Required in ... | You must give the key if your scenario has that section |
  | Default | The key has this value if you leave it out |
  | Default: see below | The description gives the default, which often comes from the board, the stack or another key |
  | Usual default | Matter or a type of link brings another default, which the description gives |
  | Optional | The key has no default. You may leave it out, unless the description says that another key needs it |
  | With an optional spread | The value may carry [its uncertainty](scenario-files.md#spreads), as in `{value: 3 uA, spread: 10 %}` |

  A range includes both of its ends. Where a protocol or another key narrows the range, the description says so.

  A default describes the ordinary real device, and not the best possible one. The
  [changelog](../../CHANGELOG.md) lists each default that has changed. If you set a key that cannot affect
  your scenario, the run gives a warning that says why.

  ## Top-level keys

# Each entry makes a heading, in this order. A top-level section's own description comes before its
# text here. A subsection without an entry is listed under the heading of the section that holds it.
sections:
  device: >-
    Most of these keys are figures that the board's or the radio's file already gives, so set only those
    that you know better. The [catalogue](catalogue.md) lists the boards, and
    [boards and radios](boards-and-radios.md) describes their files,
    [wake-ups](boards-and-radios.md#waking-from-sleep) and
    [flash for updates](boards-and-radios.md#flash-for-updates). See also
    [measured costs](measured-costs.md#in-a-scenario), [accelerators](accelerators.md), and
    [a measured device with a predicted policy](../how-to/capture-to-life.md).
  device.sleep_by_temperature: >-
    Sleep current rises with temperature. [Batteries](../explanation/batteries.md#the-boards-sleep-current)
    explains how the table is used between and beyond its points.
  device.reboots: >-
    A reboot costs [a boot](boards-and-radios.md#boots), and the handshake for
    [a new session](../explanation/policies.md#sessions).
  device.firmware: >-
    These keys need Renode. [Emulating firmware](emulate.md#in-a-scenario) says which work each function
    replaces.
  device.image: >-
    These keys need Renode. [Tracing a whole image](whole-image.md) says which chips can be traced, and what
    the trace covers.
  battery: >-
    The [catalogue](catalogue.md) lists the cells, and [batteries](../explanation/batteries.md) explains how
    they are modelled. For a cell that is not there, write [a battery file](battery-files.md).
  battery.temperature: >-
    [Batteries](../explanation/batteries.md#temperature) explains what the temperature changes.
  battery.capacitor: >-
    [A plain capacitor](../explanation/batteries.md#capacitor-and-regulator) helps a weak cell through short
    pulses, and [a hybrid capacitor](../explanation/batteries.md#hybrid-capacitors) through long ones.
  battery.regulator: >-
    [Batteries](../explanation/batteries.md#capacitor-and-regulator) explains how a regulator changes the
    current from the cells and the voltage at which the device browns out.
  link: >-
    [Links](../explanation/links.md) explains the idle modes and the loss, and [stacks](stacks.md) says what
    each stack does. See also [servers](../explanation/policies.md#servers) and
    [engines](../explanation/engines.md).
  link.poll: >-
    A sleepy 6LoWPAN device receives nothing until it
    [polls its parent](../explanation/links.md#between-messages).
  link.loss: >-
    [Links](../explanation/links.md#loss) explains each kind of loss.
  link.outages: >-
    See [outages and retries](../explanation/policies.md#outages-and-retries), and
    [the search for a network that is gone](stacks.md#when-the-network-is-gone).
  link.retry: >-
    See [outages and retries](../explanation/policies.md#outages-and-retries).
  link.cellular: >-
    [LTE-M and NB-IoT](../explanation/cellular.md) explains what these timers do to each wake-up. On an
    nRF9160, `AT%XMONITOR` gives the timers and `AT%CONEVAL` gives the coverage.
  link.lorawan: >-
    [LoRaWAN](../explanation/lorawan.md) explains uplinks and joins, and gives the limits of each region.
  link.cooja: >-
    [Cooja](cooja.md#security-on-top-of-a-run) explains how a security policy is added to a Contiki-NG
    simulation. The engine also needs a [network](#network).
  network: >-
    A network needs ns-3 or the Cooja engine. [Networks](../explanation/links.md#networks) explains the routes
    and the contention.
  protocol: >-
    See how [CoAP](../explanation/links.md#coap), [MQTT](../explanation/links.md#mqtt-and-tcp) and
    [Matter](../explanation/matter.md) behave, and [the bytes that each adds](../explanation/protocols.md).
  protocol.tcp: >-
    [MQTT and TCP](../explanation/links.md#mqtt-and-tcp) describes the TCP at both ends.
  protocol.mrp: >-
    [Matter](../explanation/matter.md#retransmissions) gives the formula for each timeout.
  security: >-
    [Security policies](../explanation/policies.md) explains what the choices cost and protect. See also
    [suites](suites.md), [handshakes](../explanation/protocols.md#handshakes),
    [post-quantum cryptography](../explanation/post-quantum.md) and
    [Grain](generators.md#grain-128aead).
  security.handshake: >-
    [Sessions](../explanation/policies.md#sessions) lists everything that ends a session.
  security.certificates: >-
    [Certificate chains](../explanation/protocols.md#certificate-chains) explains what a longer chain costs.
  security.rekey: >-
    [New keys within a session](generators.md#new-keys-within-a-session) describes the methods.
  rng: >-
    See the [generators](generators.md#generators) and the [entropy sources](entropy-sources.md). The keys from
    `call_time` to `sample_interval` override figures of the source.
  rng.reseed: >-
    [Reseeding](../explanation/policies.md#reseeding) gives examples, and says what counts as a request.
  traffic: >-
    Each entry becomes an operation of the result, under its name, and
    [some names are taken](scenario-files.md#names-that-are-taken). See also
    [batches](../explanation/policies.md#batches), and
    [what a payload means in Matter](../explanation/matter.md#reports-and-commands).
  loads: >-
    A load needs a schedule and a cost, unless it is always on. The cost is `duration` with `current`, or one
    of `charge`, `energy`, [`cost`](measured-costs.md#as-a-load) and `capture`, or a function of
    [`device.firmware`](#devicefirmware). A scenario can consist of
    [loads alone](scenario-files.md#loads-alone), and
    [some names are taken](scenario-files.md#names-that-are-taken).
  loads.NAME.capture: >-
    Apart from `event`, these keys are the options of `cipherwatt capture`.
    [Reading a power analyser's file](capture.md#as-a-load) explains how events are found.
  ota: >-
    [Updates](../explanation/policies.md#updates) explains each step, from learning of a release to the boot
    into the new image.
  cosim: >-
    [Firmware in the loop](cosim.md) describes the command, its faults and its output.
  sweep: >-
    A sweep runs every combination of the values, up to 100,000 points and 64 keys.
    [Sweeps](sweep.md#the-points) gives examples.
  budgets: >-
    Write each path as one key with its dots, as in `lifetime_s.p05: {min: 5 y}`, and give it at least one
    limit. [Results](results.md) lists the paths, and [checking in CI](check.md#budgets) explains the verdicts.
    `cipherwatt run` refuses a limit that is not valid, and otherwise ignores the budgets.
