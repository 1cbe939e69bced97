version: 1
description: Cortex-M0+ at 48 MHz, running from flash with the cache on
core: cortex-m0plus
clock: 48 MHz
flash_start: 0x00000000
flash_size: 256 KiB
ram_start: 0x20000000
ram_size: 32 KiB
clock_by_wait_states: [24 MHz, 48 MHz]
# Estimated sizes. Instructions and data share the real cache, and have one each here.
cache_line: 8 B
cache_lines: 8
data_cache_lines: 1
peripherals:
  the calibration rows: [0x00800000, 0x0080AFFF]
  PM: [0x40000400, 0x400007FF]
  SYSCTRL: [0x40000800, 0x40000BFF]
  WDT: [0x40001000, 0x400013FF]
  NVMCTRL: [0x41004000, 0x410043FF]
  USB: [0x41005000, 0x41005FFF]
  TCC: [0x42002000, 0x42002BFF]
  ADC: [0x42004000, 0x420043FF]
# Estimated, from the comparison with silicon in docs/explanation/timing.md.
cycles_spread: 5 %
source: >-
  Arm Cortex-M0+ Technical Reference Manual (DDI 0484), Table 3-1, second-hand. Wait states are the
  SAM D20's above 2.7 V, second-hand
