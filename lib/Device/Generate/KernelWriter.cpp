// What the code for one tile size of one kernel is built from.

#include "KernelWriter.h"

namespace piton::device {

KernelWriter::KernelWriter(LtBuilder &e, kernel::Symbols &symbols, FusedKernelOp kernel,
                           const IRMapping &values, const Tile &tile)
    : e(e), symbols(symbols), tile(tile), kernel(kernel), values(values),
      home(e.getInsertionBlock()) {
  auto suit = [&](Type element) {
    alignment = std::max(alignment, abi::kDataBlockBytes / bytesOf(element));
  };
  for (Type type : kernel.getArgumentTypes())
    if (isa<TensorType>(type))
      suit(getElementTypeOrSelf(type));
  kernel.walk([&](Operation *op) {
    for (Type type : op->getResultTypes())
      if (type.isFloat())
        suit(type);
  });
}

Expr KernelWriter::evaluate(const Polynomial &number) {
  return symbols.evaluate(number, [&](Value value) { return scalar(value); });
}

Value KernelWriter::memrefOf(Value tensor) {
  for (auto [yielded, destination] : llvm::zip_equal(kernel.getYielded(), kernel.getDestinations()))
    if (yielded == tensor)
      return values.lookup(destination);
  return values.lookupOrNull(originOf(tensor));
}

std::string KernelWriter::nameOf(Value memref, StringRef suffix) {
  return (sourceName(memref.getLoc()) + "_" + suffix).str();
}

//===--- Loops ---===//

void KernelWriter::forEachPiece(const Expr &total, int64_t step, StringRef name, bool isShared,
                                LtBuilder::Piece body) {
  if (!isShared || total.is(0))
    return e.forEachPiece(total, kUnbounded, step, name, body);
  auto ask = [&](StringRef query) {
    return e(e.op(query, {}, {}, e.getIndexType())->getResult(0));
  };
  Expr block = ask("get_block_idx");
  if ((total <= step).isTrue())
    return e.when(block == 0, [&] { body(0, total); });
  Expr first = block * step;
  e.forEach(first, total, ask("get_block_num") * step, name,
            [&](const Expr &start) { body(start, e.pieceAt(start, total, step, name)); });
}

void KernelWriter::forEachPiece(const Expr &groups, const Expr &total, int64_t step, StringRef name,
                                bool isShared, function_ref<void(Expr, Expr, Expr)> body) {
  if (groups.is(1))
    return forEachPiece(total, step, name, isShared,
                        [&](const Expr &start, const Expr &count) { body(0, start, count); });
  Expr pieces = ceilDiv(total, step);
  forEachPiece(countOf({groups, pieces}), 1, "tile", isShared,
               [&](const Expr &number, const Expr &) {
                 if (pieces.is(1))
                   return body(number, 0, total);
                 Expr group = e.named(number / pieces, "group"),
                      start = e.named(number % pieces * step, name);
                 body(group, start, e.pieceAt(start, total, step, name));
               });
}

Area KernelWriter::areaOf(const Expr &rows, int64_t mostRows, const Expr &columns,
                          int64_t mostColumns, bool isTight) {
  mostColumns = columns.constant().value_or(mostColumns);
  // A comparison takes whole repeats of a long row.
  int64_t multiple = mostColumns <= kShortRow ? alignment : std::min<int64_t>(8 * alignment, 128);
  int64_t mostPitch = llvm::alignTo(mostColumns, multiple);
  Expr pitch = isTight ? e.named(roundUp(columns, multiple), "pitch") : mostPitch;
  return {mostRows == 1 ? 1 : rows, columns, pitch, mostRows, mostPitch};
}

//===--- Arithmetic ---===//

void KernelWriter::map(Destination dst, const Area &area, ArrayRef<Source> sources, Type result,
                       function_ref<Expr(ArrayRef<Expr>)> body) {
  auto views = llvm::map_to_vector(sources, [](const Source &source) { return source.view; });
  auto roles = llvm::map_to_vector(
      sources, [](const Source &source) { return kRoleNames[llvm::to_underlying(source.role)]; });
  Value view = dst(), rows = e.index(area.rows), columns = e.index(area.columns),
        pitch = e.index(area.pitch);
  auto op = LocalMapOp::create(e, view, views, e.getStrArrayAttr(roles), rows, columns, pitch,
                               area.mostRows, area.mostPitch);
  OpBuilder::InsertionGuard restore(e);
  Block *block = e.createBlock(&op.getBody());
  Exprs elements;
  for (const Source &source : sources)
    elements.push_back(e(block->addArgument(source.element, e.getLoc())));
  LocalYieldOp::create(e, e.value(body(elements), result));
}

Source KernelWriter::map(StringRef name, const Area &area, ArrayRef<Source> sources, Type result,
                         function_ref<Expr(ArrayRef<Expr>)> body) {
  Value view = buffer(result, area, name);
  map([&] { return view; }, area, sources, result, body);
  return {view, Role::Each, result};
}

void KernelWriter::fill(Value dst, const Area &area, const Expr &element, Type type) {
  map([&] { return dst; }, area, {}, type, [&](ArrayRef<Expr>) { return element; });
}

Source KernelWriter::hold(Value view, const Area &area) {
  Type element = lt::elementOf(view);
  if (heldType(element) == element)
    return {view};
  return map("widened", area, Source{view}, element, [](ArrayRef<Expr> in) { return in[0]; });
}

Source KernelWriter::countUp(const Area &line, const Expr &first, StringRef name) {
  Value numbers = buffer(e.getI32Type(), line, name);
  e.op("create_vec_index", {numbers, e.scalarFor(numbers, first.toInt(32))},
       {{"count", {line.columns}}});
  return {numbers};
}

Expr KernelWriter::elementOf(const Source &source, const Expr &position) {
  Expr held = e.get(source.view, position);
  return source.element.isInteger(1) && held.isFloat() ? held != 0 : held.to(source.element);
}

//===--- Copies ---===//

Port KernelWriter::portFor(const void *key, Port::Direction direction, Value memref, int64_t length,
                           bool isUsedOnce) {
  // The device has eight events for each pair of pipes, and each buffer of a queue takes one.
  constexpr int64_t kMostQueues = 3;
  if (auto known = ports.find({key, direction}); known != ports.end())
    return known->second;
  Type element = lt::elementOf(memref);
  int64_t &count = queueCounts[direction == Port::Out];
  if (isUsedOnce || count == kMostQueues)
    return {{}, e.buffer(element, length, nameOf(memref, "local"))};
  ++count;
  OpBuilder::InsertionGuard restore(e);
  e.setInsertionPoint(home,
                      llvm::find_if_not(*home, [](Operation &op) { return isa<lt::QueueOp>(op); }));
  SmallVector<Clause> clauses = {{"buffers", {2}}};
  if (direction == Port::Through)
    clauses.push_back({"pipes", {"mte2", "mte3"}});
  Type type = lt::QueueType::get(
      e.getContext(), llvm::alignTo(length, lt::lanesPerRepeat(element)), element,
      direction == Port::Out ? lt::Position::VecOut : lt::Position::VecIn);
  Value queue = e.named(e.op("queue", {}, clauses, type)->getResult(0), nameOf(memref, "queue"));
  return ports[{key, direction}] = {queue, {}};
}

static Value take(LtBuilder &e, StringRef mnemonic, Value queue) {
  Type type = cast<lt::QueueType>(queue.getType()).getTensorType();
  StringRef stem = sourceName(queue.getLoc()).rsplit('_').first;
  return e.named(e.op(mnemonic, queue, {}, type)->getResult(0), (stem + "_local").str());
}

Value KernelWriter::acquire(const Port &port) {
  return port.queue ? take(e, "alloc_tensor", port.queue) : port.buffer;
}

Value KernelWriter::handOver(const Port &port, Value tensor) {
  if (!port.queue)
    return tensor;
  e.op("enque", {port.queue, tensor});
  return take(e, "deque", port.queue);
}

Value KernelWriter::pass(const Port &port, function_ref<void(Value)> fill) {
  Value tensor = acquire(port);
  fill(tensor);
  return handOver(port, tensor);
}

void KernelWriter::release(const Port &port, Value tensor) {
  if (port.queue)
    e.op("free_tensor", {port.queue, tensor});
}

void KernelWriter::copy(Value local, const GlobalRows &global, const Area &area, bool isInwards) {
  constexpr int64_t kMostRows = 4095;
  int64_t bytes = lt::elementBytesOf(local), block = perDataBlock(local);
  auto copyRows = [&](const Expr &first, const Expr &rows) {
    SmallVector<Value> views = {e.from(local, first * area.pitch)};
    views.insert(isInwards ? views.end() : views.begin(),
                 e.from(global.memref, global.start + countOf({first, global.stride})));
    bool isOneRun =
        rows.is(1) || (area.columns.isSameAs(area.pitch) && area.columns.isSameAs(global.stride));
    if (isOneRun && area.columns.constant().value_or(1) % block == 0) {
      e.op("data_copy", views, {{"count", {rows * area.columns}}});
      return;
    }
    Expr globalGap = rows.is(1) ? 0 : (global.stride - area.columns) * bytes;
    Expr localGap = rows.is(1) ? 0 : area.pitch / block - ceilDiv(area.columns, block);
    e.op("data_copy_pad", views,
         {{"blocks",
           {rows, area.columns * bytes, isInwards ? globalGap : localGap,
            isInwards ? localGap : globalGap}}});
  };
  if (area.rows.is(1))
    return copyRows(0, 1);
  // One copy cannot take rows that overlap, run backwards or lie too far apart.
  Expr least = global.stride.isLiteral() && !area.columns.isLiteral() &&
                       (global.stride >= area.mostPitch).isTrue()
                   ? area.mostPitch
                   : area.columns;
  Expr isRegular = global.stride.isSameAs(area.columns)
                       ? true
                       : isWithin(global.stride, least, INT32_MAX / bytes);
  e.when(
      isRegular, [&] { e.forEachPiece(area.rows, area.mostRows, kMostRows, "line", copyRows); },
      [&] { e.forEach(0, area.rows, 1, "line", [&](const Expr &row) { copyRows(row, 1); }); });
}

} // namespace piton::device
