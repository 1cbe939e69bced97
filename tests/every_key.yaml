# What test_every_key.py sets. Each device runs with and without each key's other value.

devices:
  sleeper:
    device: {board: nrf52840}
    battery: {model: ideal, capacity: 100 mAh, voltage: 3 V}
  silent:
    device: {board: cc2538}
    battery: {model: cr2032}
    link: {type: 6lowpan, stack: bare}
  plain:
    device: {board: nrf52840}
    battery: {model: cr2032}
    link: {type: 6lowpan, stack: bare, server: local}
    traffic: {report: {every: 10 min, payload: 32 B}}
  unconfirmed:
    device: {board: nrf52840}
    battery: {model: cr2032}
    link: {type: 6lowpan, stack: bare, loss: {layer: ip, up: 10 %, down: 10 %}}
    protocol: {confirmable: false}
    security: {type: oscore}
    traffic: {report: {every: 10 min, payload: 32 B}}
  certified:
    device: {board: nrf52840}
    battery: {model: cr2032}
    link: {type: 6lowpan, stack: bare, loss: {layer: ip, up: 10 %, down: 10 %}}
    security: {type: dtls1.2, key_exchange: ecdhe-ecdsa, authentication: mutual}
    rng: {reseed: {every: 1 h}}
    traffic: {report: {every: 10 min, payload: 32 B}}
  identified:
    device: {board: nrf52840, radio: at86rf233}
    battery: {model: ideal, capacity: 100 mAh, voltage: 3 V}
    link: {type: 6lowpan, stack: bare, loss: {up: 10 %, down: 10 %}}
    security:
      type: dtls1.3
      key_exchange: ecdhe-ecdsa
      connection_id: true
      resumption: true
      handshake: {every: 4 h}
    traffic: {report: {every: 1 min, payload: 100 B}}
  child:
    device: {board: nrf52840}
    battery: {model: cr2032}
    link: {type: 6lowpan, stack: thread, loss: {up: 30 %, down: 30 %}}
    traffic: {report: {every: 10 min, payload: 32 B}}
  deep sleeper:
    device: {board: esp32}
    battery: {model: li-ion}
    link: {type: wifi}
    security: {type: dtls1.2}
    traffic: {report: {every: 1 h, payload: 32 B}}
  associated:
    device: {board: esp32}
    battery: {model: ideal, capacity: 2 Ah, voltage: 3.3 V}
    link: {type: wifi, idle: power-save, loss: {layer: ip, down: 10 %}}
    security: {type: oscore, key_exchange: psk}
    traffic: {report: {every: 1 min, payload: 32 B}}
  polling:
    device: {board: nrf52840}
    battery: {model: cr2032}
    link: {type: 6lowpan, stack: bare, engine: ns3, idle: poll}
    traffic: {report: {every: 1 h, payload: 32 B, direction: down}}
  brokered:
    device: {board: esp32}
    battery: {model: ideal, capacity: 2 Ah, voltage: 3.3 V}
    link: {type: wifi, engine: ns3, idle: power-save}
    protocol: {type: mqtt}
    security: {type: tls1.3, key_exchange: ecdhe-ecdsa}
    traffic: {report: {every: 10 min, payload: 32 B}}
  subscribed:
    device: {board: nrf52840}
    battery: {model: ideal, capacity: 2 Ah, voltage: 3 V}
    link: {type: 6lowpan, idle: listen, loss: {up: 10 %, down: 10 %}}
    protocol: {type: matter}
    traffic: {report: {every: 1 h, payload: 32 B}}
  meter:
    device: {board: nrf9160}
    battery: {model: ideal, capacity: 1 Ah, voltage: 3.6 V}
    link: {type: nb-iot}
    security: {type: dtls1.2, connection_id: true}
    traffic: {report: {every: 10 min, payload: 32 B}}
  far sensor:
    device: {board: stm32wle5}
    battery: {model: ideal, capacity: 1 Ah, voltage: 3 V}
    link: {type: lorawan, loss: {up: 10 %, down: 10 %}}
    traffic: {report: {every: 10 min, payload: 32 B}}

# What both runs get, so that a key that starts so can be set at all.
needs:
  device.sleep_by_temperature: {battery.temperature: 40 degC}
  device.reboots: {device.reboots: {every: 7 d}}
  device.costs: {rng.reseed.every: 1 h}
  device.engine: {security.key_exchange: psk}
  device.reboots.rate: {device.reboots: {rate: 1 /d}}
  device.trng: {rng.reseed.every: 1 h}
  device.flash: {ota: {every: 30 d, image: 8 KiB}}
  device.external_flash: {ota: {every: 30 d, image: 8 KiB}, device.flash_size: 12 KiB}
  device.cpu_wake: {loads.sensor: {every: 7 min, duration: 1 ms, current: 1 mA}}
  device.shared_current: {link.idle: listen, loads.hash: {every: 1 min, cost: sha256@1KiB}}
  device.beacon_current: {link.dtim: 10}
  device.modem_sleep_current: {link.stack: esp-idf}
  battery.capacitor: {battery.capacitor: {capacitance: 100 uF}}
  battery.regulator:
    battery.regulator: {type: ldo, voltage: 2.5 V, quiescent_current: 1 uA, dropout: 0.1 V}
  battery.regulator.efficiency: &dcdc
    battery.regulator: {type: dcdc, voltage: 3 V, quiescent_current: 1 uA, efficiency: 90 %, least_input: 1 V}
  battery.regulator.least_input: *dcdc
  battery.regulator.voltage: *dcdc
  link.csl_timeout: {link.stack: thread-csl}
  link.cellular.edrx: {link.idle: edrx}
  link.loss.bursts: {link.loss: {up: 10 %, down: 10 %, bursts: {duration: 10 ms}}}
  link.loss.path: {link.loss.path: {distance: 80 m}}
  link.outages: {link.outages: {every: 7 d, duration: 1 h}}
  link.loss.drops: {link.engine: ns3}
  link.outages.rate: {link.outages: {rate: 1 /d, duration: 1 h}}
  link.server_idle_timeout: {link.server: local}
  link.server_restarts: {link.server_restarts: {every: 7 d}}
  link.server_restarts.rate: {link.server_restarts: {rate: 1 /d}}
  link.retry.factor: &waiting
    link.retry: {times: 3, wait: 10 min}
    link.outages: {every: 7 d, duration: 9 h}
  link.retry.max_wait: *waiting
  link.retry.wait: {link.outages: {every: 7 d, duration: 1 h}}
  network: {network: {layout: line, size: 2}, link.engine: ns3}
  network.spacing: {network: {layout: line, size: 2, range: 50 m}, link.engine: ns3}
  network.nodes: {network: {nodes: {a: {x: 20 m}, b: {x: 25 m}}, range: 30 m}, link.engine: ns3}
  network.links:
    network: {nodes: {a: {x: 20 m}}, root: r, links: {a: {r: 100 %}, r: {a: 100 %}}}
    link.engine: ns3
  protocol.mrp.idle_interval: {traffic.report.direction: down}
  protocol.tcp.window: {traffic.report.payload: 8 KiB}
  protocol.tcp.give_up: {link.outages: {every: 1 d, duration: 1 h}}
  # Losses among the many datagrams of such certificates take ten seconds to enumerate.
  security.rsa_bits:
    security: {key_exchange: ecdhe-rsa, cipher: aes-128-gcm, curve: secp384r1}
    link.loss: null
  security.kept_in_deep_sleep: {link.server: local}
  security.rekey: {security.rekey: {every: 1 d}}
  security.rekey.messages: {security.rekey: {messages: 100}}
  security.connection_id.: {security.connection_id: {length: 4 B}}
  rng.: {rng.generator: ctr-drbg}
  rng.power_gated: {rng: {source: atecc608b, reseed: {every: 1 h}}}
  rng.reseed: {rng.reseed.every: 1 h}
  rng.demand: {rng.demand: {every: 7 min, size: 16 B}}
  rng.demand.rate: {rng.demand: {rate: 1 /h, size: 16 B}}
  traffic.report.rate: {traffic.report: {every: null, rate: 1 /h}}
  loads: {loads.sensor: {every: 7 min, duration: 1 ms, current: 1 mA}}
  loads.sensor.wakes: {loads.sensor: {every: 450 s, duration: 1 ms, current: 1 mA}}
  loads.sensor.rate: {loads.sensor: {rate: 1 /h, duration: 1 ms, current: 1 mA}}
  loads.sensor.charge: {loads.sensor: {every: 7 min, charge: 1 uC}}
  loads.sensor.energy: {loads.sensor: {every: 7 min, energy: 3 uJ}}
  loads.sensor.cost: {loads.sensor: {every: 7 min, cost: sha256@1KiB}}
  loads.sensor.with:
    loads.a: {every: 7 min, duration: 1 ms, current: 1 mA}
    loads.b: {every: 9 min, duration: 1 ms, current: 1 mA}
    loads.sensor: {with: a, duration: 1 ms, current: 1 mA}
  ota: {ota: {every: 30 d, image: 8 KiB}}
  ota.retry_wait: {ota: {every: 30 d, image: 8 KiB}, link.outages: {rate: 1 /d, duration: 6 h}}
  ota.delta: {ota: {every: 30 d, image: 8 KiB, delta: 50 %}}

# A value that chooses what `auto` would have chosen is no change, and neither is a seed where
# nothing is uncertain. Networks take seconds each.
only on:
  seed: [plain, certified]
  device.engine: [certified]
  device.costs: [sleeper]
  link.engine: [plain]
  link.csl_timeout: [child]
  link.cellular.coverage: [meter]
  link.cellular.release_assistance: [meter]
  link.cellular.connected_time: [meter]
  link.cellular.drx: [meter]
  link.cellular.active_time: [meter]
  link.cellular.tau: [meter]
  link.cellular.edrx: [meter]
  link.lorawan.region: [far sensor]
  link.lorawan.spreading_factor: [far sensor]
  link.lorawan.confirmed: [far sensor]
  link.lorawan.transmissions: [far sensor]
  # On ns-3 frames may collide, so nothing can say that no attempt is repeated.
  link.mac_attempts: [silent, plain, unconfirmed, certified, identified, child, deep sleeper, associated, subscribed]
  link.effort: [plain, silent]
  link.loss.bursts.duration: [plain]
  link.loss.bursts.during: [plain]
  link.loss.bursts.between: [plain]
  link.loss.drops.report: [plain]
  security.rsa_bits: [certified]
  security.cipher: [plain, unconfirmed, certified, deep sleeper, associated, brokered]
  # Matter retries by default, and no update of `subscribed` needs a fourth retry.
  ota.retries: [plain, unconfirmed, certified, identified, deep sleeper, associated, polling, brokered]
  network.layout: [plain]
  network.size: [plain]
  network.spacing: [plain]
  network.range: [plain]
  network.nodes.b.x: [plain]
  network.nodes.b.y: [plain]
  network.links.a.r: [plain]
  network.routers: [plain]

no effect on these devices: [device.light_sleep_current, link.cooja, link.effort]

tested elsewhere:
  version: It has one value.
  name: It is the result's heading.
  sweep: test_sweep.py
  budgets: test_check.py
  cosim: test_cosim.py
  device.firmware: test_own_firmware.py
  device.image: test_whole_image.py
  device.measured: test_loads.py
  device.measured_voltage: test_loads.py
  loads.NAME.report: test_loads.py
  loads.NAME.capture: test_capture.py and test_capture_files.py
  link.stack: test_extending.py and test_stacks.py
  link.type: It must be that of the radio.
  battery.regulator.type: Each type has keys of its own.
  network.root: It is a name that `links` uses.
  ota.delta.old: test_delta.py
  ota.delta.new: test_delta.py

# Values far enough from the devices' own that any effect shows.
other values:
  seed: 2
  horizon: 1 d
  target: 1 d
  model_error: false
  device.board: samd21
  device.radio: atwinc1500
  device.engine: renode
  device.costs: measured
  device.accelerator: atecc608b
  device.sleep_current: 7 uA
  device.sleep_by_temperature: {points: [{temperature: 20 degC, factor: 1}, {temperature: 60 degC, factor: 30}]}
  device.light_sleep_current: 1 mA
  device.cutoff_voltage: 2.6 V
  device.dc_dc_voltage: 2 V
  device.cpu_current: 9 mA
  device.cpu_wake_time: 50 ms
  device.cpu_wake_current: 7 mA
  device.trng_byte_time: 1 ms
  device.trng_start_time: 9 ms
  device.trng_current: 2 mA
  device.flash_erase_time: 200 ms
  device.flash_write_time: 200 ms
  device.flash_current: 1 mA
  device.flash_size: 12 KiB
  device.external_flash_erase_time: 200 ms
  device.external_flash_write_time: 200 ms
  device.external_flash_read_time: 200 ms
  device.external_flash_current: 1 mA
  device.external_flash_standby_current: 9 uA
  device.tx_current: 9 mA
  device.rx_current: 9 mA
  device.wait_current: 1 mA
  device.wake_time: 9 ms
  device.wake_current: 1 mA
  device.off_current: 9 uA
  device.shared_current: 1 mA
  device.power_save_current: 1 mA
  device.modem_sleep_current: 9 mA
  device.beacon_current: 0.1 mA
  device.join_time: 9 s
  device.join_current: 9 mA
  device.reboots.every: 1 d
  device.reboots.rate: 9 /d
  device.reboots.first: 100 d
  device.reboots.duration: 9 s
  battery.model: cr2477
  battery.capacity: 50 mAh
  battery.voltage: 3.5 V
  battery.self_discharge: 9 %/y
  battery.series: 2
  battery.parallel: 2
  battery.shelf_time: 5 y
  battery.temperature: 40 degC
  battery.capacitor.capacitance: 1 F
  battery.capacitor.leakage: 1 uA
  battery.capacitor.resistance: 100 ohm
  battery.capacitor.model: hlc-1520
  battery.regulator.voltage: 2.7 V
  battery.regulator.quiescent_current: 9 uA
  battery.regulator.dropout: 0.6 V
  battery.regulator.efficiency: 50 %
  battery.regulator.least_input: 2.9 V
  link.engine: ns3
  link.cooja: {log: COOJA.testlog}
  link.effort: 2
  link.idle: listen
  link.poll.every: 5 s
  link.poll.fast: 20 ms
  link.poll.active: 5 s
  link.csl_timeout: 20 s
  link.mac_attempts: 2
  link.dtim: 10
  link.cellular.coverage: weak
  link.cellular.release_assistance: true
  link.cellular.connected_time: 20 s
  link.cellular.drx: never
  link.cellular.active_time: 1 min
  link.cellular.tau: 4 min
  link.cellular.edrx: 20.48 s
  link.lorawan.region: us915
  link.lorawan.spreading_factor: 7
  link.lorawan.confirmed: true
  link.lorawan.transmissions: 2
  link.tx_power: 2 dBm
  link.frame_security: true
  link.hops: 2
  link.loss.layer: ip
  link.loss.up: 20 %
  link.loss.down: 20 %
  link.loss.bursts.duration: 1 s
  link.loss.bursts.during: 50 %
  link.loss.bursts.between: 5 %
  link.loss.path.distance: 100 m
  link.loss.path.exponent: 3.2
  link.loss.path.fading: 9 dB
  link.loss.path.sensitivity: -95 dBm
  link.loss.drops.report: [1]
  link.server: local
  link.server_delay: 400 ms
  link.nat_timeout: 5 min
  link.server_idle_timeout: 5 min
  link.outages.every: 1 d
  link.outages.rate: 5 /d
  link.outages.first: 100 d
  link.outages.duration: 9 h
  link.outages.of: network
  link.server_restarts.every: 1 d
  link.server_restarts.rate: 5 /d
  link.server_restarts.first: 100 d
  link.retry.times: 3
  link.retry.wait: 2 h
  link.retry.factor: 9
  link.retry.max_wait: 10 min
  network.layout: star
  network.size: 3
  network.spacing: 40 m
  network.range: 50 m
  network.nodes.b.x: 40 m
  network.nodes.b.y: 20 m
  network.links.a.r: 70 %
  network.routers: mains
  protocol.type: mqtt
  protocol.confirmable: false
  protocol.ack_timeout: 5 s
  protocol.ack_random_factor: 3
  protocol.max_retransmit: 1
  protocol.block_size: 64 B
  protocol.ping: 5 min
  protocol.qos: 1
  protocol.keep_alive: 20 min
  protocol.connection: new
  protocol.tcp.segment: 200 B
  protocol.tcp.window: 2
  protocol.tcp.give_up: 5 s
  protocol.subscribers: 3
  protocol.check_ins: 2
  protocol.max_interval: 20 min
  protocol.first_report: 500 B
  protocol.mrp.idle_interval: 5 s
  protocol.mrp.active_interval: 5 s
  protocol.mrp.boost: 5 s
  protocol.mrp.transmissions: 2
  security.type: dtls1.3
  security.key_exchange: dhe-psk
  security.curve: x25519
  security.key_share: x25519mlkem768
  security.signature: ml-dsa-44
  security.ticket: 300 B
  security.rsa_bits: 4096
  security.cipher: aes-128-gcm
  security.authentication: mutual
  security.certificates.device: 900 B
  security.certificates.server: 900 B
  security.certificates.depth: 3
  security.handshake.every: 2 h
  security.handshake.messages: 2
  security.handshake.timeout: 5 s
  security.handshake.full_every: 9 h
  security.handshake.after_silence: 5 min
  security.rekey.every: 2 h
  security.rekey.messages: 2
  security.rekey.method: pkdf-lfsr63
  security.cookie: false
  security.resumption: true
  security.connection_id: true
  security.connection_id.length: 20 B
  security.connection_id.padding: 64 B
  security.tls13_padding: 64 B
  security.kept_in_deep_sleep: true
  rng.source: atecc608b
  rng.power_gated: true
  rng.call_time: 9 ms
  rng.byte_time: 1 ms
  rng.current: 9 mA
  rng.start_time: 9 ms
  rng.idle_current: 9 uA
  rng.entropy_per_bit: 10 %
  rng.sample_interval: 1 s
  rng.generator: hmac-drbg
  rng.read_size: 512 B
  rng.tokens: true
  rng.reseed.preset: muller
  rng.reseed.every: 7 min
  rng.reseed.requests: 2
  rng.reseed.bytes: 4 B
  rng.reseed.bits: 512
  rng.reseed.trigger: request
  rng.demand.every: 3 min
  rng.demand.rate: 9 /h
  rng.demand.size: 512 B
  traffic.report.every: 7 min
  traffic.report.rate: 9 /h
  traffic.report.payload: 200 B
  traffic.report.response: 200 B
  traffic.report.messages: 2
  traffic.report.direction: down
  traffic.report.batch: 2
  loads.sensor.every: 3 min
  loads.sensor.rate: 9 /h
  loads.sensor.with: b
  loads.sensor.duration: 9 ms
  loads.sensor.current: 2 mA
  loads.sensor.charge: 2 uC
  loads.sensor.energy: 6 uJ
  loads.sensor.cost: sha256@4KiB
  loads.sensor.wakes: false
  ota.every: 20 d
  ota.image: 16 KiB
  ota.delta.ratio: 20 %
  ota.resume: false
  ota.install: swap
  ota.signature: lms
  ota.check_at_boot: false
  ota.poll: 1 d
  ota.push: true
  ota.retries: 3
  ota.retry_wait: 1 d
  ota.min_charge: 90 %
