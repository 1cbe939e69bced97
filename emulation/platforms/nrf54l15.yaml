version: 1
description: Cortex-M33 at 128 MHz, running from RRAM with the cache on
core: cortex-m33
runs_code_of: cortex-m4
clock: 128 MHz
flash_start: 0x00000000
flash_size: 1524 KiB
ram_start: 0x20000000
ram_size: 256 KiB
# Estimated: we found no figure for the RRAM's wait states.
clock_by_wait_states: [32 MHz, 64 MHz, 96 MHz, 128 MHz]
# A real line has four units of 8 B. We take each to be fetched, and replaced, on its own.
cache_line: 8 B
cache_lines: 1024
cache_ways: 2
cache_holds_data: true
accelerators:
  CRACEN: [0x50048000, 0x50048FFF]
  CRACEN's core: [0x51800000, 0x5181FFFF]
  the AES engine (CCM and AAR): [0x40046000, 0x40046FFF]
  the AES engine (ECB): [0x40047000, 0x40047FFF]
peripherals:
  FICR: [0x00FFC000, 0x00FFCFFF]
  UICR: [0x00FFD000, 0x00FFDFFF]
  KMU: [0x50045000, 0x50045FFF]
  RRAMC: [0x5004B000, 0x5004BFFF]
  TIMER00: [0x40055000, 0x40055FFF]
  TIMER10: [0x40085000, 0x40085FFF]
  RADIO: [0x4008A000, 0x4008BFFF]
  MEMCONF: [0x400CF000, 0x400CFFFF]
  SAADC: [0x400D5000, 0x400D5FFF]
  TEMP: [0x400D7000, 0x400D7FFF]
  WDT: [0x40108000, 0x40109FFF]
  TAMPC: [0x500DC000, 0x500DCFFF]
  OSCILLATORS and REGULATORS: [0x40120000, 0x40120FFF]
  ICACHE: [0xE0082000, 0xE0082FFF]
peripheral_alias: 0x10000000
# Estimated: the core is checked against silicon in docs/explanation/timing.md, and this
# chip's memory is not.
cycles_spread: 7 %
source: >-
  The Cortex-M33 as measured on an RP2350 (jnk0le/random). The cache is that of the nRF54L15
  Datasheet and Nordic's register headers. The wait states are our estimate
