version: 1
description: Cortex-M4 with no FPU at 48 MHz, running from flash with the caches on
core: cortex-m4
lacks_fpu: true
clock: 48 MHz
flash_start: 0x08000000
flash_size: 256 KiB
flash_also_at_zero: true
ram_start: 0x20000000
ram_size: 64 KiB
clock_by_wait_states: [18 MHz, 36 MHz, 48 MHz]
# A real line has four units of 8 B. We take each to be fetched, and replaced, on its own. Prefetch
# is off, as in ST's projects and for the currents of the datasheet.
cache_line: 8 B
cache_lines: 128
cache_ways: 128
data_cache_lines: 32
systick_divider: 8
accelerators:
  the AES engine: [0x58001800, 0x58001BFF]
  the public key accelerator (PKA): [0x58002000, 0x58003FFF]
peripherals:
  the device's identity: [0x1FFF7000, 0x1FFF7FFF]
  SYSCFG: [0x40010000, 0x400103FF]
  ADC: [0x40012400, 0x400127FF]
  DMA: [0x40020000, 0x40020BFF]
  RCC: [0x58000000, 0x580003FF]
  PWR: [0x58000400, 0x580007FF]
  EXTI: [0x58000800, 0x58000BFF]
  RNG: [0x58001000, 0x580013FF]
  the flash controller: [0x58004000, 0x580043FF]
  the radio (SUBGHZSPI): [0x58010000, 0x580103FF]
  DBGMCU: [0xE0042000, 0xE00423FF]
# Estimated: the core is checked against silicon in docs/explanation/timing.md, and this
# chip's memory is not.
cycles_spread: 7 %
source: >-
  Arm Cortex-M4 Technical Reference Manual (DDI 0439D), 3.3. The caches and the addresses are those
  of ST's STM32CubeWL drivers, and the wait states those that the crate stm32wlxx-hal sets
