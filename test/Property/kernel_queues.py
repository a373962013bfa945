"""A queue of a generated kernel, with buffers that hold one tile."""

from kernel_model import BLOCK, WIDTH, require, round_up


class Queue:
    def __init__(self, b, element, position, fewest_buffers):
        self.b, self.element = b, element
        self.length = round_up(b.machine[b.scope.tile.count], BLOCK // WIDTH[element])
        held = "ui8" if b.chance(0.2) else element
        size = b.number(self.length * WIDTH[element] // WIDTH[held])
        is_static = isinstance(size, int)
        self.pipes = "pipes(mte2, v)" if position == "vecin" else "pipes(v, mte3)"
        position = "veccalc" if b.chance(0.15) else position
        self.parameters = f"<{self.length if is_static else '?'}x{element}, {position}>"
        self.name = b.name("q", f"!lt.queue<{size if is_static else '?'}x{held}, {position}>")
        clauses = f"buffers({b.number(fewest_buffers + b.pick(0, 1, 1, 2))})"
        clauses += "" if is_static else f" size({size})"
        clauses += f" depth({b.number(fewest_buffers)})" if b.chance(0.2) else ""
        clauses += f" {self.pipes}" if b.chance(0.2) else ""
        # On a machine, a queue's value is the spans that wait in it.
        b.op("queue", [], clauses, lambda m: m.values.update({self.name: ()}), self.name)

    def take(self, mnemonic, give):
        tensor = self.b.name("t", "!lt.tensor" + self.parameters)
        self.b.op(mnemonic, [self.name], "", lambda m: m.values.update({tensor: give(m)}), tensor)
        self.b.scope.queued.append(tensor)
        return tensor

    def alloc(self):
        def give(m):
            buffer = f"buffer {len(m.memory)}"
            m.allocate(buffer, self.element, self.length)
            return m[buffer]

        return self.take("alloc_tensor", give)

    def deque(self):
        def give(m):
            require(m[self.name])
            oldest, *m.values[self.name] = m[self.name]
            return oldest

        return self.take("deque", give)

    def enque(self, tensor):
        def effect(m):
            m.values[self.name] = (*m[self.name], m[tensor])

        if self.b.chance(0.15):
            self.give_up("enque_between", tensor, effect, self.pipes)
        else:
            self.give_up("enque", tensor, effect)

    def free(self, tensor):
        self.give_up("free_tensor", tensor, lambda m: None)

    def give_up(self, mnemonic, tensor, effect, clause=""):
        scope = self.b.scope
        self.b.op(mnemonic, [self.name, tensor], clause, effect)
        # Any view of a queue buffer may be one of this buffer in some round.
        scope.tensors = [name for name in scope.tensors if name not in scope.queued]
        scope.results = [name for name in scope.results if name not in scope.queued]
