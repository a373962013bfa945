// How a tile's elements come from global memory, and go back there.

#include "NestWriter.h"
#include "Steps.h"

namespace piton::device {

/// Whether `lt.gather` and `lt.brcb` take it.
static bool isMovable(Type element) { return bytesOf(element) == 2 || bytesOf(element) == 4; }

Expr NestWriter::stepOf(const Polynomial &position, const Run &run) {
  return run.loop == kNoLoop ? 1 : writer.evaluate(position.stepOf(run.loop));
}

//===--- Loads ---===//

/// What the indices that depend on data add to the position of one element of a load.
Expr NestWriter::gatheredOffset(Node *node, const Extent &extent, const Expr &row,
                                const Expr &column) {
  Expr offset = 0;
  for (auto [operand, step] : llvm::zip_equal(node->operands, node->index)) {
    auto uses = [&, operand = operand](const Run &run) {
      return run.loop != kNoLoop && operand->uses[run.loop];
    };
    Expr at = uses(extent.down) ? row : 0;
    if (uses(extent.across))
      at = uses(extent.down) ? row * areaOf(extent).pitch + column : column;
    Expr index =
        scalarNodes.contains(operand) ? scalarOf(operand) : writer.elementOf(tileOf(operand), at);
    offset = offset + index.toInt(64) * writer.evaluate(step);
  }
  return offset;
}

/// Copies into a tensor that is held until the scope ends.
Value NestWriter::stage(Node *node, Scope &scope, const Area &area,
                        function_ref<void(Value)> fill) {
  bool isHoisted = &scope == &scopes.front() && scopes.size() > 1;
  Port port =
      writer.portFor(node, Port::In, writer.memrefOf(node->source), area.capacity(), isHoisted);
  return scope.held.emplace_back(port, writer.pass(port, fill)).second;
}

/// For rows whose elements are neighbours, or may turn out to be all one.
Source NestWriter::loadRows(Node *node, const Extent &extent, Scope &scope) {
  Area area = areaOf(extent), copied = area;
  Expr isDense = stepOf(node->position, extent.across) != 0;
  copied.columns = select(isDense, area.columns, 1);
  GlobalRows rows{writer.memrefOf(node->source), positionOf(node->position),
                  stepOf(node->position, extent.down)};
  Value staged = stage(node, scope, area, [&](Value local) {
    if (node->operands.empty())
      return writer.copyIn(local, rows, copied);
    e.forEach(0, area.rows, 1, "line", [&](const Expr &row) {
      Expr start =
          rows.start + piton::countOf({row, rows.stride}) + gatheredOffset(node, extent, row, 0);
      writer.copyIn(e.from(local, row * area.pitch), {rows.memref, start}, copied.row());
    });
  });
  Source tile = writer.hold(staged, area);
  e.when(!isDense, [&] {
    e.forEach(0, area.rows, 1, "line", [&](const Expr &row) {
      Value line = e.from(tile.view, row * area.pitch);
      writer.fill(line, area.row(), e.get(line, 0), lt::elementOf(line));
    });
  });
  return tile;
}

/// Copies in what lies round the elements, and picks them out in local memory.
void NestWriter::loadByGather(Node *node, const Extent &extent, Scope &scope, Value dst) {
  constexpr int64_t kMostStep = 8;
  Area area = areaOf(extent);
  Value memref = writer.memrefOf(node->source);
  int64_t bytes = lt::elementBytesOf(memref), block = perDataBlock(memref);
  Expr start = positionOf(node->position), down = stepOf(node->position, extent.down),
       across = stepOf(node->position, extent.across);
  auto matrix = [&](const Expr &rows, int64_t mostRows, const Expr &columns, int64_t mostColumns) {
    int64_t pitch = llvm::alignTo(mostColumns, block);
    return Area{rows, columns, pitch, mostRows, pitch};
  };
  // Element `column` of a row is `(first + column) * step` elements from that row's `base`.
  auto offsetsFor = [&](const Expr &first, int64_t step) {
    Value offsets = writer.countUp(area.row(), first, "offsets").view;
    e.op("muls", {offsets, offsets, e.scalarFor(offsets, step * bytes)},
         {{"count", {area.columns}}});
    return offsets;
  };
  auto gatherRow = [&](const Expr &row, Value staged, Value offsets, const Expr &base) {
    e.op("gather", {e.from(dst, row * area.pitch), staged, offsets},
         {{"base", {base * bytes}}, {"count", {area.columns}}});
  };
  auto gatherRows = [&](const Area &copied, const GlobalRows &rows, Value offsets,
                        int64_t rowStep) {
    Value staged =
        stage(node, scope, copied, [&](Value local) { writer.copyIn(local, rows, copied); });
    e.forEach(0, area.rows, 1, "line",
              [&](const Expr &row) { gatherRow(row, staged, offsets, row * rowStep); });
  };

  bool isTransposed = extent.down.loop == kNoLoop || down.is(1);
  if (int64_t step = across.constant().value_or(0); step != 0 && std::abs(step) <= kMostStep) {
    Area spans = matrix(area.rows, area.mostRows, (area.columns - 1) * std::abs(step) + 1,
                        (extent.across.most - 1) * std::abs(step) + 1);
    Expr first = step < 0 ? 1 - area.columns : 0;
    gatherRows(spans, {memref, start - first * step, down}, offsetsFor(first, step),
               spans.mostPitch);
  } else if (isTransposed) {
    Area columns = matrix(area.columns, extent.across.most, area.rows, area.mostRows);
    gatherRows(columns, {memref, start, across}, offsetsFor(0, columns.mostPitch), 1);
  } else {
    Area blocks = matrix(area.columns, extent.across.most, 1, 1);
    Value offsets = offsetsFor(0, block);
    Port port = writer.portFor(node, Port::In, memref, blocks.capacity());
    e.forEach(0, area.rows, 1, "line", [&](const Expr &row) {
      Value staged = writer.pass(port, [&](Value local) {
        writer.copyIn(local, {memref, start + row * down, across}, blocks);
      });
      gatherRow(row, staged, offsets, 0);
      writer.release(port, staged);
    });
  }
}

void NestWriter::loadInScalars(Node *node, const Extent &extent, Value dst) {
  Area area = areaOf(extent);
  Expr start = positionOf(node->position), down = stepOf(node->position, extent.down),
       across = stepOf(node->position, extent.across);
  e.forEach(0, area.rows, 1, "i", [&](const Expr &row) {
    e.forEach(0, area.columns, 1, "j", [&](const Expr &column) {
      Expr at = start + piton::countOf({row, down}) + piton::countOf({column, across}) +
                gatheredOffset(node, extent, row, column);
      e.set(dst, row * area.pitch + column, e.get(writer.memrefOf(node->source), at));
    });
  });
}

/// `dst` is used only if the elements have to be moved anyway.
Source NestWriter::load(Node *node, const Extent &extent, Scope &scope, Destination dst) {
  Loop lanes = extent.across.loop;
  for (Node *operand : node->operands)
    scalarNodes.contains(operand) ? void(scalarOf(operand)) : void(tileOf(operand));
  bool gathersLanes = lanes != kNoLoop && llvm::any_of(node->operands, [&](Node *operand) {
                        return operand->uses[lanes];
                      });
  if (!gathersLanes &&
      (lanes == kNoLoop || nest.isDense(node, lanes) || node->position.stepOf(lanes) == 0))
    return loadRows(node, extent, scope);
  Area area = areaOf(extent);
  Value picked = dst ? dst()
                     : e.buffer(node->type, area.capacity(),
                                KernelWriter::nameOf(writer.memrefOf(node->source), "picked"));
  if (node->operands.empty() && isMovable(node->type))
    loadByGather(node, extent, scope, picked);
  else
    loadInScalars(node, extent, picked);
  return dst ? Source{picked} : writer.hold(picked, area);
}

//===--- Stores ---===//

void NestWriter::copyOut(const kernel::Store &store, const GlobalRows &rows, Value local,
                         const Area &area) {
  if (store.adds)
    e.op("set_atomic_add", {});
  writer.copyOut(rows, local, area);
  if (store.adds)
    e.op("set_atomic_none", {});
}

/// A copy's rows start on data blocks, so elements that lie apart each get a block of their own.
void NestWriter::storeSpread(const kernel::Store &store, const Extent &extent,
                             const GlobalRows &rows) {
  Area area = areaOf(extent);
  Type element = lt::elementOf(rows.memref);
  Value values;
  compute(
      store.value, store.position.loops(),
      [&] { return values = e.buffer(element, area.capacity(), "values"); }, element);
  int64_t block = perDataBlock(values);
  Area blocks{area.columns, 1, block, extent.across.most, block};
  Port port = writer.portFor(&store, Port::Out, rows.memref, blocks.capacity());
  Expr across = stepOf(store.position, extent.across);
  e.forEach(0, area.rows, 1, "line", [&](const Expr &row) {
    Value line = e.from(values, row * area.pitch);
    Value spread = writer.pass(port, [&](Value local) {
      if (isMovable(element))
        return spreadToBlocks(e, local, line, area.columns, extent.across.most);
      e.forEach(0, area.columns, 1, "j",
                [&](const Expr &column) { e.set(local, column * block, e.get(line, column)); });
    });
    copyOut(store, {rows.memref, rows.start + piton::countOf({row, rows.stride}), across}, spread,
            blocks);
    writer.release(port, spread);
  });
}

void NestWriter::store(const kernel::Store &store) {
  Extent extent = extentOf(store.position.loops());
  Area area = areaOf(extent);
  auto target = [&] {
    return GlobalRows{writer.memrefOf(store.tensor), positionOf(store.position),
                      stepOf(store.position, extent.down)};
  };
  if (!stepOf(store.position, extent.across).is(1))
    return storeSpread(store, extent, target());

  Node *value = store.value;
  Value memref = writer.memrefOf(store.tensor), tensor;
  bool isCopy =
      value->kind == Node::Load && inlined.contains(value) && !scalarNodes.contains(value);
  bool passesThrough =
      isCopy && value->operands.empty() && stepOf(value->position, extent.across).is(1);
  Port port =
      writer.portFor(&store, passesThrough ? Port::Through : Port::Out, memref, area.capacity());
  auto acquire = [&] { return tensor = writer.acquire(port); };
  if (passesThrough)
    writer.copyIn(acquire(),
                  {writer.memrefOf(value->source), positionOf(value->position),
                   stepOf(value->position, extent.down)},
                  area);
  else if (isCopy)
    tileOf(value, acquire);
  if (!tensor)
    compute(value, store.position.loops(), acquire, value->type);
  tensor = writer.handOver(port, tensor);
  copyOut(store, target(), tensor, area);
  writer.release(port, tensor);
}

} // namespace piton::device
