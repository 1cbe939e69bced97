version: 1
description: Cortex-M33 at 78 MHz, running from flash with the cache on
core: cortex-m33
runs_code_of: cortex-m4
clock: 78 MHz
flash_start: 0x08000000
flash_size: 1536 KiB
ram_start: 0x20000000
ram_size: 256 KiB
clock_by_wait_states: [40 MHz, 78 MHz]
# Estimated, for the pipeline stage that the device header gives the cache.
cache_miss_extra: 1
# A real line has four blocks of 8 B. We take each to be fetched, and replaced, on its own.
cache_line: 8 B
cache_lines: 1024
cache_ways: 2
# Estimated: the cache is on the core's code bus, which carries constants too.
cache_holds_data: true
accelerators:
  the Secure Engine: [0x4C000000, 0x4C003FFF]
  the radio's AES engine: [0x44000000, 0x44003FFF]
  the matrix processor (MVP): [0x4D000000, 0x4D003FFF]
peripherals:
  the user data page: [0x0FE00000, 0x0FE003FF]
  ICACHE: [0x40034000, 0x40037FFF]
  TIMER: [0x40048000, 0x4005BFFF]
  DCDC: [0x40094000, 0x40097FFF]
  SMU: [0x44008000, 0x4400FFFF]
  LETIMER: [0x49000000, 0x49003FFF]
  IADC: [0x49004000, 0x49007FFF]
  WDOG: [0x4B004000, 0x4B00BFFF]
  the radio: [0xA8000000, 0xAA003FFF]
peripheral_alias: 0x10000000
# Estimated: the core is checked against silicon in docs/explanation/timing.md, and this
# chip's memory is not.
cycles_spread: 7 %
source: >-
  The Cortex-M33 as measured on an RP2350 (jnk0le/random). The wait states are those that Silicon
  Labs' em_cmu.c sets, and the cache is that of its device header
