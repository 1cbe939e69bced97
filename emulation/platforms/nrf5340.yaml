version: 1
description: Cortex-M33 at 64 MHz, the application core, running from flash with the cache on
core: cortex-m33
runs_code_of: cortex-m4
clock: 64 MHz
flash_start: 0x00000000
flash_size: 1 MiB
ram_start: 0x20000000
ram_size: 512 KiB
# Estimated: the nRF52840's flash, carried on to 128 MHz.
clock_by_wait_states: [21 MHz, 42 MHz, 64 MHz, 85 MHz, 106 MHz, 128 MHz]
cache_miss_extra: 1
cache_line: 16 B
cache_lines: 512
cache_ways: 2
cache_holds_data: true
accelerators:
  CryptoCell: [0x50844000, 0x50845FFF]
peripherals:
  FICR: [0x00FF0000, 0x00FF0FFF]
  UICR: [0x00FF8000, 0x00FF8FFF]
  CACHE: [0x50001000, 0x50001FFF]
  SPU: [0x50003000, 0x50003FFF]
  OSCILLATORS and REGULATORS: [0x40004000, 0x40004FFF]
  CTRLAP: [0x40006000, 0x40006FFF]
  GPIOTE: [0x5000D000, 0x5000DFFF]
  SAADC: [0x4000E000, 0x4000EFFF]
  WDT: [0x40018000, 0x40019FFF]
  IPC: [0x4002A000, 0x4002AFFF]
  QSPI: [0x4002B000, 0x4002BFFF]
  USBD: [0x40036000, 0x40037FFF]
  NVMC and KMU: [0x40039000, 0x40039FFF]
  GPIO: [0x40842500, 0x40842AFF]
peripheral_alias: 0x10000000
# Estimated: the core is checked against silicon in docs/explanation/timing.md, and this
# chip's memory is not.
cycles_spread: 7 %
source: >-
  The Cortex-M33 as measured on an RP2350 (jnk0le/random). The cache is that of the nRF5340 Product
  Specification and Nordic's register headers. The wait states are our estimate
