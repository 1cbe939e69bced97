"""The Cortex-M33 with its DSP extension and FPU. Arm publishes no timings for it, so the rules are
those measured on an RP2350, whose sources docs/explanation/timing.md names."""

from dataclasses import dataclass

from cipherwatt.firmware.timing import instruction_sets as sets
from cipherwatt.firmware.timing.core import Core, Cycles, NoTimingError, Pipeline, exactly, named
from cipherwatt.firmware.timing.thumb import FLOAT_REGISTERS, LR, Instruction, Kind, Operand

_MULTIPLIES = named((exactly(1), f"mul mla mls smull umull smlal umlal {sets.DSP_MULTIPLY}"))
_EXTENDS_AND_ADDS = named((exactly(1), sets.DSP_EXTEND_AND_ADD))
# An instruction that needs one of these results at once waits a cycle for it.
_LATE = named(
    (exactly(1), f"{sets.DSP_PARALLEL} {sets.DSP_SATURATE_AND_PACK} {sets.FLOAT_ARITHMETIC}"),
    (exactly(1), "vcvta vcvtm vcvtn vcvtp vrinta vrintm vrintn vrintp vrintr vrintx vrintz"),
    (Cycles(7, 2, 12), "sdiv udiv"),
    # Integer instructions go on meanwhile.
    (Cycles(3, 1, 3), sets.FLOAT_ACCUMULATE),
    (Cycles(14, 1, 14), "vdiv vsqrt"),
)
_LATE |= _MULTIPLIES | _EXTENDS_AND_ADDS
_TABLE = _LATE | named(
    (exactly(1), f"{sets.ARMV7_SIMPLE} {sets.DSP_SIMPLE} {sets.FLOAT_SIMPLE}"),
    (exactly(1), "vmaxnm vminnm vseleq vselge vselgt vselvs tt ttt tta ttat"),
    # Estimated: these are the Cortex-M4's.
    (Cycles(1, 1, 2), "cps mrs msr dmb dsb"),
    (Cycles(3, 2, 4), "isb"),
    (exactly(2), "tbb tbh"),
)
_LOADS = (Kind.LOAD, Kind.LOAD_MANY)
_MANY = (Kind.LOAD_MANY, Kind.STORE_MANY)
_TRANSFERS = (Kind.LOAD, Kind.STORE, *_MANY)
_NEED_THE_CARRY = ("adc", "sbc")
_LOADED_JUMP_CYCLES = 3


@dataclass(frozen=True)
class _Paired(Pipeline):
    """The last instruction was issued in the same cycle as the one before it."""

    awaits_flags: bool = False
    """It is a conditional branch, and its partner makes the flags."""


class CortexM33(Core):
    architecture = "Armv8-M"
    renode_type = "cortex-m33"
    # Estimated: these are the Cortex-M4's, and hold for an exception within one security state.
    entry_cycles = 12
    return_cycles = 10
    tail_chain_cycles = 6
    contention_cycles = 1

    def issue(self, instruction: Instruction, before: Pipeline | None) -> tuple[Cycles, Pipeline]:
        cycles = _alone(instruction)
        wait = _wait(instruction, before.last) if before else 0
        if before and not wait and _pairs(instruction, before):
            awaits_flags = instruction.on_flags and before.last.sets_flags
            return exactly(0), _Paired(instruction, awaits_flags=awaits_flags)
        cycles += wait
        # An instruction that its IT block skips neither waits nor makes another wait.
        if instruction.conditional and not instruction.may_jump:
            cycles = Cycles(cycles.likely, 1, cycles.most)
        elif wait and before and before.last.conditional:
            cycles = Cycles(cycles.likely, cycles.least - wait, cycles.most)
        return cycles, Pipeline(instruction)

    def refill(self, pipeline: Pipeline, target: Instruction | None) -> Cycles:
        split = int(target is not None and target.split)
        if pipeline.last.kind in (*_LOADS, Kind.TABLE_BRANCH):
            return exactly(_LOADED_JUMP_CYCLES + split)
        return exactly(1 + (isinstance(pipeline, _Paired) and pipeline.awaits_flags) + split)


def _alone(instruction: Instruction) -> Cycles:
    if ".f64" in instruction.text:
        raise NoTimingError(instruction)
    if instruction.kind in _TRANSFERS:
        return exactly(instruction.words if instruction.kind in _MANY else 1)
    if instruction.name == "vmov":
        return exactly(2 if len(instruction.results) > 1 and _to_integers(instruction) else 1)
    if instruction.name not in _TABLE:
        raise NoTimingError(instruction)
    slow_flags = instruction.name == "mul" or instruction.operand is Operand.SHIFTED_CONSTANT
    return exactly(2) if slow_flags and instruction.sets_flags else _TABLE[instruction.name]


def _pairs(instruction: Instruction, before: Pipeline) -> bool:
    """Tells whether it runs beside the instruction before it. Both must be narrow."""
    first = before.last
    if isinstance(before, _Paired) or first.may_jump or first.size + instruction.size > 4:
        return False
    returns = instruction.name == "bx" and instruction.registers == (LR,)
    return instruction.name in ("b", "it", "nop") or (returns and LR not in first.results)


def _wait(instruction: Instruction, before: Instruction) -> int:
    """Gives the cycles that it waits for a result of the instruction before it."""
    late = _late_results(before)
    if instruction.name in ("bx", "blx") and late & instruction.reads:
        # A target's address is needed a stage earlier than an operand is.
        return 2
    needs_flags = instruction.on_flags or instruction.name in _NEED_THE_CARRY
    if needs_flags and before.sets_flags and before.operand is Operand.SHIFTED_REGISTER:
        return 1
    return int(bool(late & _early_operands(instruction, before)))


def _late_results(instruction: Instruction) -> frozenset[int]:
    if instruction.kind in _LOADS:
        is_float = instruction.name.startswith("v")
        return frozenset(() if is_float else instruction.registers[-1:])
    if _alone(instruction).likely == 2:
        # Its second cycle has covered the delay.
        return frozenset()
    if instruction.name == "vmov":
        is_late = _to_integers(instruction) or len(instruction.registers) > 2
    else:
        is_late = instruction.name in _LATE or instruction.operand is not Operand.PLAIN
    return instruction.results if is_late else frozenset()


def _early_operands(instruction: Instruction, before: Instruction) -> frozenset[int]:
    """Gives the registers that it needs as it starts. A store's data and a sum may come later."""
    registers = instruction.registers
    if instruction.kind in (*_TRANSFERS, Kind.TABLE_BRANCH):
        return frozenset((instruction.base, instruction.index))
    if instruction.name in _MULTIPLIES:
        return frozenset(registers[2:] if len(instruction.results) > 1 else registers[1:3])
    if instruction.name in _EXTENDS_AND_ADDS and before.kind not in _LOADS:
        return frozenset(registers[2:])
    if instruction.name == "vmov" and not _to_integers(instruction):
        return frozenset()
    return instruction.reads


def _to_integers(move: Instruction) -> bool:
    return move.registers[0] not in FLOAT_REGISTERS


CORE = CortexM33()
