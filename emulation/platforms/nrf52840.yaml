version: 1
description: Cortex-M4F at 64 MHz, running from flash with the instruction cache on
core: cortex-m4
clock: 64 MHz
flash_start: 0x00000000
flash_size: 1 MiB
ram_start: 0x20000000
ram_size: 256 KiB
ram_also_at: 0x00800000
# The chip has one clock, for which Nordic gives at most 2 wait states, and 3 with the cache on.
clock_by_wait_states: [21 MHz, 42 MHz, 64 MHz]
cache_miss_extra: 1
# Estimated: 2 KiB is commonly quoted, and Nordic publishes neither the line nor the mapping.
cache_line: 16 B
cache_lines: 128
rng: Cipherwatt.Nrf52Rng @ sysbus 0x4000D000
accelerators:
  CryptoCell: [0x5002A000, 0x5002BFFF]
  the AES engine (CCM and AAR): [0x4000F000, 0x4000FFFF]
peripherals:
  UICR: [0x10001000, 0x10001FFF]
  NFCT: [0x40005000, 0x40005FFF]
  QDEC: [0x40012000, 0x40012FFF]
  COMP: [0x40013000, 0x40013FFF]
  MWU: [0x40020000, 0x40020FFF]
  USBD: [0x40027000, 0x40027FFF]
  QSPI: [0x40029000, 0x40029FFF]
  the ROM table: [0xF0000000, 0xF0000FFF]
# Estimated, from the comparison with silicon in docs/explanation/timing.md.
cycles_spread: 5 %
source: >-
  Arm Cortex-M4 Technical Reference Manual (DDI 0439D), 3.3. Wait states are the largest in the
  Product Specification of the nRF52832, which has the same core and clock
