"""The Cortex-M3, after Arm's manual (100165, 3.3) and the measurements that
docs/explanation/timing.md names.
What loads wait for is added by emulation/plugins/DataWatch.cs."""

from dataclasses import replace

from cipherwatt.firmware.timing.core import Core, Cycles, NoTimingError, Pipeline, exactly, named
from cipherwatt.firmware.timing.instruction_sets import ARMV7_SIMPLE
from cipherwatt.firmware.timing.prefetch import Queue
from cipherwatt.firmware.timing.thumb import ARMV8_TRANSFERS, LR, SP, Instruction, Kind

WITHOUT_MULTIPLIES = named(
    (exactly(1), ARMV7_SIMPLE),
    (Cycles(1, 1, 2), "cps mrs msr dmb dsb"),
    (Cycles(3, 2, 4), "isb"),
    (Cycles(7, 2, 12), "sdiv udiv"),
    (exactly(3), "tbb tbh"),
)
_MULTIPLIES = named(
    (exactly(1), "mul"),
    (exactly(2), "mla mls"),
    # They end early on small operands, which big numbers seldom are.
    (Cycles(5, 3, 5), "smull umull"),
    (Cycles(7, 4, 7), "smlal umlal"),
)
_SINGLE = (Kind.LOAD, Kind.STORE)
_MANY = (Kind.LOAD_MANY, Kind.STORE_MANY)


class _TargetFetched(Pipeline):
    """The last instruction is a branch that fetched its target while a multiply held it up."""


class CortexM3(Core):
    architecture = "Armv7-M"
    renode_type = "cortex-m3"
    entry_cycles = 12
    return_cycles = 12
    tail_chain_cycles = 6
    contention_cycles = 1
    _table = WITHOUT_MULTIPLIES | _MULTIPLIES
    _has_floats = False
    _pipelines_write_back = False

    def issue(self, instruction: Instruction, before: Pipeline | None) -> tuple[Cycles, Pipeline]:
        cycles = self._alone(instruction)
        if before is None or before.queue is None:
            queue = Queue.at_target(instruction)
        else:
            busy = self._alone(before.last).likely
            gap = busy + self._shift(instruction, before.last)
            # A fetch cannot count on the decoder moving on while something may yet stall.
            ahead = gap <= busy == 1 and before.last.kind not in _SINGLE
            start, queue = before.queue.feed(instruction, gap, ahead)
            cycles += start - busy
        if instruction.conditional and not instruction.may_jump:
            cycles = Cycles(cycles.likely, min(cycles.least, 1), cycles.most)
        if instruction.name not in ("b", "bl"):
            return cycles, Pipeline(instruction, queue)
        # The decoder asks for the target in place of the next word, taken or not.
        queue = replace(queue, arriving=0)
        held_up = before and before.last.name in _MULTIPLIES and self._alone(before.last).least > 1
        return cycles, (_TargetFetched if held_up else Pipeline)(instruction, queue)

    def refill(self, pipeline: Pipeline, target: Instruction | None) -> Cycles:
        """Gives the manual's P, which is least for a target known at decoding, most for a load."""
        branch, split = pipeline.last, int(target is not None and target.split)
        if branch.kind in (Kind.LOAD, Kind.LOAD_MANY, Kind.TABLE_BRANCH):
            return exactly(3 + split)
        if isinstance(pipeline, _TargetFetched):
            return exactly(split)
        return exactly((1 if branch.name in ("b", "bl") or _to_link(branch) else 2) + split)

    def _alone(self, instruction: Instruction) -> Cycles:
        name = instruction.name
        exists = name not in ARMV8_TRANSFERS and (self._has_floats or not name.startswith("v"))
        if instruction.kind in _SINGLE + _MANY and exists:
            return _transfer(instruction)
        if name not in self._table:
            raise NoTimingError(instruction)
        return self._table[name]

    def _shift(self, instruction: Instruction, before: Instruction) -> int:
        """Gives -1 if it starts in the last cycle of the one before, and 1 if it waits a cycle."""
        if instruction.name == "it":
            folds = before.size == 2 and before.kind is Kind.OTHER and SP not in before.results
            return -1 if folds else 0
        if instruction.name == "nop":
            return -1 if before.kind in _SINGLE and _transfer(before).likely == 2 else 0
        if _to_link(instruction):
            return int(LR in before.results)
        if instruction.kind in (Kind.OTHER, Kind.BRANCH):
            return 0
        return self._shift_of_transfer(instruction, before)

    def _shift_of_transfer(self, instruction: Instruction, before: Instruction) -> int:
        address = {instruction.base, instruction.index}
        moved_base = before.writes_back and before.base in address
        if before.kind is Kind.OTHER:
            # A computed address is not forwarded.
            return int(bool(before.results & address))
        if _buffered(before):
            # A load waits until the write buffer has emptied.
            return int(moved_base or instruction.kind in (Kind.LOAD, Kind.LOAD_MANY))
        if before.kind is Kind.LOAD_MANY:
            return int(before.registers[-1] in address)
        overlaps = (
            before.kind is Kind.LOAD
            and instruction.kind in _SINGLE
            and not (before.results & address or moved_base or instruction.may_jump)
            and (self._pipelines_write_back or not instruction.writes_back)
        )
        return -1 if overlaps else 0


def _to_link(instruction: Instruction) -> bool:
    """Tells a return whose target the decoder can read ahead, unless it is just being written."""
    return instruction.may_jump and instruction.registers[-1:] == (LR,)


def _transfer(instruction: Instruction) -> Cycles:
    if instruction.kind in _MANY:
        return exactly(1 + instruction.words)
    return exactly(1 if _buffered(instruction) else 2)


def _buffered(instruction: Instruction) -> bool:
    """Tells a store whose data goes out while the next instruction runs."""
    return instruction.kind is Kind.STORE and not instruction.index and instruction.words == 1


CORE = CortexM3()
