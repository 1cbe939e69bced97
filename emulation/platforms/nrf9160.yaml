version: 1
description: Cortex-M33 at 64 MHz, the application core, running from flash with the cache on
core: cortex-m33
runs_code_of: cortex-m4
clock: 64 MHz
flash_start: 0x00000000
flash_size: 1 MiB
ram_start: 0x20000000
ram_size: 256 KiB
# Estimated: the nRF52840's flash and cache. Both chips have their cache in the flash controller,
# with the same registers, and it holds instructions alone.
clock_by_wait_states: [21 MHz, 42 MHz, 64 MHz]
cache_miss_extra: 1
cache_line: 16 B
cache_lines: 128
accelerators:
  CryptoCell: [0x50840000, 0x50841FFF]
peripherals:
  FICR: [0x00FF0000, 0x00FF0FFF]
  UICR: [0x00FF8000, 0x00FF8FFF]
  SPU: [0x50003000, 0x50003FFF]
  REGULATORS: [0x40004000, 0x40004FFF]
  SAADC: [0x4000E000, 0x4000EFFF]
  WDT: [0x40018000, 0x40018FFF]
  the modem (IPC): [0x4002A000, 0x4002AFFF]
  NVMC and KMU: [0x40039000, 0x40039FFF]
  VMC: [0x4003A000, 0x4003AFFF]
  GPIO: [0x40842500, 0x408427FF]
peripheral_alias: 0x10000000
# Estimated: the core is checked against silicon in docs/explanation/timing.md, and this
# chip's memory is not.
cycles_spread: 10 %
source: >-
  The Cortex-M33 as measured on an RP2350 (jnk0le/random). The addresses are those of Nordic's
  register headers. The wait states and the cache's size are our estimate
