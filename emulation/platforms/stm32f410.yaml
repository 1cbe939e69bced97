version: 1
description: Cortex-M4F at 96 MHz, running from flash with the ART accelerator on
core: cortex-m4
clock: 96 MHz
flash_start: 0x08000000
flash_size: 128 KiB
flash_also_at_zero: true
ram_start: 0x20000000
ram_size: 32 KiB
clock_by_wait_states: [30 MHz, 64 MHz, 90 MHz, 100 MHz]
cache_line: 16 B
cache_lines: 64
cache_ways: 64
data_cache_lines: 8
prefetch: true
systick_divider: 8
rng: Cipherwatt.Stm32Rng @ sysbus 0x40080000
peripherals:
  WWDG: [0x40002C00, 0x40002FFF]
  ADC: [0x40012000, 0x400123FF]
  SYSCFG: [0x40013800, 0x40013BFF]
  DBGMCU: [0xE0042000, 0xE00423FF]
# Estimated, from the comparison with silicon in docs/explanation/timing.md.
cycles_spread: 5 %
source: >-
  Arm Cortex-M4 Technical Reference Manual (DDI 0439D), 3.3; the ART of ST's RM0090, 3.5. Wait
  states are the STM32F411's above 2.7 V (RM0383, Table 5, second-hand)
