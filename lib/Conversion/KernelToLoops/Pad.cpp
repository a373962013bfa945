// The border of a padded tensor.

#include "KernelContext.h"

namespace piton::kernel {

/// For each axis, what lies before and after the source on it, within the source's range on the
/// earlier axes, is two stretches of memory.
void fillBorder(PadOp op, KernelContext &context) {
  Emitter &e = context.e;
  Exprs inner = context.sizesOf(op.getSource()), outer = context.sizesOf(op);
  Expr border = toMemory(context.scalar(op.getBorder()));
  int64_t bytes = bytesOf(op.getBorder().getType());
  ArrayRef<int64_t> starts = op.getStarts();
  for (size_t axis : llvm::seq(outer.size())) {
    if (inner[axis].isSameAs(outer[axis]))
      continue;
    Expr slab = countOf(ArrayRef(outer).drop_front(axis + 1));
    // An empty source may start anywhere.
    Expr first = min(starts[axis], outer[axis]), end = first + inner[axis];
    context.forEachItem(
        countOf(ArrayRef(inner).take_front(axis)), (outer[axis] - inner[axis]) * slab / 8 + 8,
        [&](Expr rest) {
          Expr position = 0, index;
          for (size_t earlier : llvm::reverse(llvm::seq(axis))) {
            std::tie(rest, index) = divide(rest, max(inner[earlier], 1));
            position = position +
                       (index + starts[earlier]) * countOf(ArrayRef(outer).drop_front(earlier + 1));
          }
          for (auto [from, to] : {std::pair(Expr(0), first), std::pair(end, outer[axis])}) {
            Address start = context.addressOf(op) + (position + from * slab) * bytes;
            if (!from.isSameAs(to))
              e.lanes((to - from) * slab, 0, [&] { e.write(border, start); });
          }
        });
  }
}

} // namespace piton::kernel
