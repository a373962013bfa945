// Gives a list of vector ops their buffers, and their counts or their masks and strides.

#include "Steps.h"

namespace piton::device {

Operand Steps::source(Value view, Role role) {
  slots.push_back({view, role});
  return {.element = lt::elementOf(view), .slot = static_cast<int>(slots.size()) - 1};
}

Operand Steps::add(StringRef mnemonic, Form form, Type result, ArrayRef<Operand> sources,
                   std::optional<Clause> mode) {
  Step step{mnemonic, form, {Operand()}, std::move(mode)};
  for (const Operand &x : sources)
    step.operands.push_back(x.isScalar() || form == Form::Strided ? x : spread(x));
  step.operands[0] = {.element = result ? result : e.getIntegerType(16, /*isSigned=*/false),
                      .slot = static_cast<int>(slots.size()),
                      .isBits = !result};
  slots.push_back({.view = {}, .writer = static_cast<int>(steps.size())});
  return steps.emplace_back(std::move(step)).operands[0];
}

Operand Steps::spread(const Operand &x) {
  if (x.isScalar())
    return add("duplicate", Form::Counted, x.element, x);
  if (slots[x.slot].role == Role::Each)
    return x;
  return add("copy", Form::Strided, x.element, x);
}

std::optional<Operand> Steps::inputOf(const Operand &x, StringRef mnemonic) const {
  int writer = x.isScalar() ? -1 : slots[x.slot].writer;
  if (writer < 0 || steps[writer].mnemonic != mnemonic)
    return std::nullopt;
  return steps[writer].operands[1];
}

//===--- Buffers ---===//

void Steps::markReaders(const Operand &result) {
  slots[result.slot].lastReader = static_cast<int>(steps.size());
  for (int position : llvm::reverse(llvm::seq<int>(steps.size())))
    if (slots[steps[position].operands[0].slot].lastReader >= 0)
      for (const Operand &x : llvm::drop_begin(steps[position].operands))
        if (!x.isScalar())
          slots[x.slot].lastReader = std::max(slots[x.slot].lastReader, position);
}

/// From last to first, each op hands its buffer on to a source that nothing reads after it.
void Steps::assignBuffers(Value dst) {
  bool isDstRead =
      llvm::any_of(slots, [&](const Slot &slot) { return slot.writer < 0 && slot.view == dst; });
  for (int position : llvm::reverse(llvm::seq<int>(steps.size()))) {
    const Step &step = steps[position];
    const Operand &result = step.operands[0];
    Slot &own = slots[result.slot];
    if (own.lastReader < 0)
      continue;
    if (!own.view) {
      int64_t length = area.capacity();
      own.view = result.isBits ? e.buffer(result.element, llvm::divideCeil(length, 128) * 8, "bits")
                               : e.buffer(result.element, length, "work");
    }
    if (step.form == Form::Apart || step.form == Form::Blocks || (own.view == dst && isDstRead))
      continue;
    for (const Operand &x : llvm::drop_begin(step.operands)) {
      if (!x.isScalar() && !slots[x.slot].view && slots[x.slot].lastReader == position &&
          x.isBits == result.isBits) {
        slots[x.slot].view = own.view;
        break;
      }
    }
  }
}

void Steps::emit(Operand result, Value dst) {
  result = spread(result);
  if (slots[result.slot].view == dst)
    return;
  if (slots[result.slot].writer < 0)
    result = add("data_copy", Form::Blocks, result.element, result);
  slots[result.slot].view = dst;
  markReaders(result);
  assignBuffers(dst);
  for (const Step &step : steps) {
    bool broadcasts = llvm::any_of(step.operands, [&](const Operand &x) {
      return !x.isScalar() && slots[x.slot].role != Role::Each;
    });
    if (slots[step.operands[0].slot].lastReader >= 0)
      broadcasts ? emitStrided(step) : emitCounted(step);
  }
}

//===--- Ops ---===//

void Steps::emitCounted(const Step &step) {
  SmallVector<Value> operands;
  for (const Operand &x : step.operands) {
    Type element = step.form == Form::Halves ? e.getI16Type() : x.element;
    operands.push_back(x.isScalar() ? e.value(x.scalar, lt::scalarTypeOf(x.element))
                                    : e.as(slots[x.slot].view, element));
  }
  Expr count = area.lanes();
  if (step.form == Form::Repeats || step.form == Form::Blocks)
    count = roundUp(count, (step.form == Form::Repeats ? perRepeat : perDataBlock)(operands[1]));
  else if (step.form == Form::Halves)
    count = count * 2;
  else if (step.form == Form::BitWords)
    count = ceilDiv(count, 16);
  SmallVector<Clause, 2> clauses;
  if (step.mode)
    clauses.push_back(*step.mode);
  clauses.push_back({"count", {count}});
  e.op(step.mnemonic, operands, clauses);
}

void spreadToBlocks(LtBuilder &e, Value blocks, Value source, const Expr &count, int64_t most) {
  // The source of each call must start on a data block.
  constexpr int64_t kMostAtOnce = 254 * 8;
  e.forEachPiece(count, most, kMostAtOnce, "first", [&](const Expr &first, const Expr &length) {
    Value to = e.from(blocks, first * perDataBlock(blocks));
    e.op("brcb", {to, e.from(source, first)}, {{"repeat", {ceilDiv(length, 8)}}});
  });
}

Value Steps::blocksOf(Value column) {
  Value &blocks = columnBlocks[column];
  if (!blocks) {
    blocks = e.buffer(lt::elementOf(column), area.mostRows * perDataBlock(column), "row_blocks");
    spreadToBlocks(e, blocks, column, area.rows, area.mostRows);
  }
  return blocks;
}

void Steps::emitStrided(const Step &step) {
  SmallVector<RowOperand> operands;
  for (const Operand &x : step.operands) {
    const Slot &slot = slots[x.slot];
    if (slot.role == Role::Column)
      operands.push_back({e.as(blocksOf(slot.view), x.element), perDataBlock(slot.view), 0, 0});
    else
      operands.push_back({e.as(slot.view, x.element), slot.role == Role::Row ? 0 : area.pitch});
  }
  // Where a row is one data block, a repeat takes eight of them.
  if (step.mnemonic != "copy" && area.pitch.is(perDataBlock(operands[0].view))) {
    Area packed = area;
    packed.columns = packed.pitch = packed.mostPitch = perRepeat(operands[0].view);
    packed.rows = ceilDiv(area.rows, 8);
    packed.mostRows = llvm::divideCeil(area.mostRows, 8);
    for (RowOperand &x : operands)
      x = {x.view, x.rowStep * 8, 1, x.rowStep.is(0) ? 0 : 1};
    return emitByRows(e, step.mnemonic, packed, operands);
  }
  emitByRows(e, step.mnemonic, area, operands);
}

void emitByRows(LtBuilder &e, StringRef mnemonic, const Area &area, ArrayRef<RowOperand> operands) {
  Value first = operands[0].view;
  e.forEachPiece(
      area.rows, area.mostRows, lt::kMaxRepeats, "line", [&](const Expr &row, const Expr &rows) {
        e.forEachPiece(area.columns, area.mostPitch, perRepeat(first), "lane",
                       [&](const Expr &column, const Expr &columns) {
                         SmallVector<Value> views;
                         Clause strides{"strides", {}};
                         for (const RowOperand &x : operands) {
                           views.push_back(e.from(x.view, countOf({row, x.rowStep}) +
                                                              countOf({column, x.columnStep})));
                           strides.arguments.push_back(x.blockStride);
                         }
                         for (const RowOperand &x : operands)
                           strides.arguments.push_back(x.rowStep / perDataBlock(first));
                         e.op(mnemonic, views, {{"mask", {columns}}, {"repeat", {rows}}, strides});
                       });
      });
}

} // namespace piton::device
