// Writes a loop nest as loops over tiles: pieces of the lanes, then the other outer loops, and
// within those the sweeps.

#include "NestWriter.h"

namespace piton::device {

using kernel::setOf;
using vector::CombiningKind;

static bool has(const LoopSet &loops, Loop loop) { return loop != kNoLoop && loops[loop]; }

static LoopSet only(Loop loop) { return loop == kNoLoop ? LoopSet() : setOf(loop); }

static bool isArithmetic(const Node *node) {
  return llvm::is_contained({Node::Apply, Node::Combine, Node::MultiplyAdd}, node->kind);
}

/// What to call the results of a scalar op.
static StringRef pluralFor(StringRef op) {
  return llvm::StringSwitch<StringRef>(op.take_front(3))
      .Case("add", "sums")
      .Case("sub", "differences")
      .Case("mul", "products")
      .Case("div", "quotients")
      .Case("max", "peaks")
      .Case("min", "lows")
      .Cases({"exp", "pow"}, "powers")
      .Cases({"sqr", "rsq"}, "roots")
      .Case("log", "logs")
      .Case("sel", "choices")
      .Default("values");
}

NestWriter::NestWriter(KernelWriter &writer, LoopNest &nest)
    : writer(writer), e(writer.e), nest(nest), layout(nest),
      keepsRows(layout.canKeepRows(nest) && writer.tile.hasWholeRows),
      tileLoops(only(layout.down) | only(layout.across)), indices(nest.sizes.size(), 0) {
  for (const LoopList &row : nest.rows)
    tileLoops |= row.empty() ? LoopSet() : only(row.back());
  for (Node *node : nest.order) {
    bool needsVectorPipe = node->kind == Node::Reduce || node->kind == Node::Product ||
                           (node->op && isa<math::MathDialect>(node->op->getDialect())) ||
                           isa_and_present<arith::RemFOp>(node->op);
    if (!needsVectorPipe && (node->uses & tileLoops).none() &&
        llvm::all_of(node->operands, [&](Node *operand) { return scalarNodes.contains(operand); }))
      scalarNodes.insert(node);
  }
  findOwners();
  if (keepsRows)
    findSearches();
}

/// A node's owner is the node or store whose map computes it. One with two owners owns itself.
void NestWriter::findOwners() {
  auto isVector = [](const Node *node) {
    return node->op ? hasVectorForm(node->op) : isVectorElement(node->type);
  };
  DenseMap<const Node *, const void *> owners;
  auto claim = [&](const Node *node, const void *owner, bool fits) {
    auto [known, isNew] = owners.try_emplace(node, owner);
    if (!fits || known->second != owner)
      known->second = node;
  };
  for (const kernel::Store &store : nest.stores)
    claim(store.value, &store, store.value->uses == store.position.loops());
  for (Node *node : llvm::reverse(nest.order)) {
    if (owners.lookup(node) != node && (isArithmetic(node) || node->kind == Node::Load))
      inlined.insert(node);
    const void *owner = inlined.contains(node) ? owners.lookup(node) : node;
    for (Node *operand : node->operands)
      claim(operand, owner,
            isArithmetic(node) && isArithmetic(operand) && operand->uses == node->uses &&
                isVector(operand) == isVector(node));
  }
}

//===--- Loops ---===//

void NestWriter::inScope(const LoopSet &loops, const Extent &extent, function_ref<void()> body) {
  scopes.push_back(
      {e.getInsertionBlock(), loops | (scopes.empty() ? LoopSet() : scopes.back().loops), extent});
  body();
  for (auto [port, tensor] : scopes.back().held)
    writer.release(port, tensor);
  scopes.pop_back();
}

Run NestWriter::runOf(Loop loop, const Expr &start, const Expr &count, int64_t most) {
  if (loop == kNoLoop)
    return {};
  indices[loop] = start;
  return {loop, count, count.constant().value_or(most)};
}

void NestWriter::setIndices(ArrayRef<Loop> loops, Expr position) {
  for (Loop loop : llvm::reverse(loops)) {
    bool isLast = loop == loops.front();
    indices[loop] = isLast ? position : e.named(position % sizeOf(loop), "index");
    position = isLast ? 0 : position / sizeOf(loop);
  }
}

Expr NestWriter::positionOf(const Polynomial &position) {
  Expr sum = 0;
  for (auto [loop, index] : llvm::enumerate(indices))
    if (position.loops()[loop])
      sum = sum + piton::countOf({index, writer.evaluate(position.stepOf(loop))});
  return sum + writer.evaluate(position.stepOf(kNoLoop));
}

void NestWriter::write() {
  const Tile &tile = writer.tile;
  Loop across = layout.kind == Layout::Rows && !keepsRows ? kNoLoop : layout.across;
  Loop down = layout.kind == Layout::Columns ? kNoLoop : layout.down;
  int64_t rows = tile.rows;
  // A tile of a product must stay within the last loop of its rows.
  if (nest.product && !nest.sizes[nest.productLoops.rows.back()].dividedBy(nest.sizes[down]))
    rows = 1;
  auto estimate = [&](const LoopSet &loops, int64_t step) {
    return std::ceil(nest.symbols.estimate(nest.countOf(loops)) / static_cast<double>(step));
  };
  bool hasTasks = down != kNoLoop || !layout.others.empty();
  bool sharesLanes =
      across != kNoLoop && !tile.hasWholeRows &&
      (!hasTasks || estimate(only(across), tile.columns) >
                        estimate(setOf(layout.others), 1) * estimate(only(down), rows));
  auto writeLanes = [&](const Expr &column, const Expr &columns) {
    Run lanes = runOf(across, column, columns, tile.columns);
    lanes.isTight = tile.hasWholeRows;
    auto writeTask = [&](const Expr &group, const Expr &row, const Expr &count) {
      setIndices(layout.others, group);
      inScope(setOf(nest.outerLoops), {runOf(down, row, count, rows), lanes}, [&] { writeTile(); });
    };
    inScope(only(across), {{}, lanes}, [&] {
      if (!hasTasks)
        return writeTile();
      writer.forEachPiece(countOf(layout.others), sizeOf(down), rows, "row", !sharesLanes,
                          writeTask);
    });
  };
  // With nothing else to share, the first block does it all.
  writer.forEachPiece(1, 1, "", !hasTasks && !sharesLanes, [&](const Expr &, const Expr &) {
    if (tile.hasWholeRows)
      return writeLanes(0, sizeOf(across));
    writer.forEachPiece(sizeOf(across), tile.columns, "column", sharesLanes, writeLanes);
  });
}

void NestWriter::writeTile() {
  if (nest.product) {
    Source product = multiply();
    scopes.back().tiles[nest.product] = product;
  }
  for (const kernel::Sweep &sweep : sweepsOf(nest))
    writeSweep(sweep);
  for (const kernel::Store &one : nest.stores)
    if (nest.rowOf(one.position.loops()) < 0)
      store(one);
}

//===--- Reductions ---===//

/// Truths are counted in `i32`, and 16-bit floats are added in `f32`.
static std::pair<Type, CombiningKind> foldFor(const Node &reduction) {
  using enum CombiningKind;
  Builder types(reduction.type.getContext());
  CombiningKind kind = reduction.combiner;
  if (!reduction.type.isInteger(1))
    return {reduction.type.isFloat() ? types.getF32Type() : reduction.type, kind};
  if (kind == XOR || kind == ADD)
    return {types.getI32Type(), ADD};
  return {types.getI32Type(), llvm::is_contained({OR, MAXUI, MINSI}, kind) ? MAXSI : MUL};
}

template <typename Op>
static Op opOf(const Node *node) {
  return node->kind == Node::Apply ? dyn_cast<Op>(node->op) : nullptr;
}

/// `nd.argmax` is `min(select(x == max(x) | x != x, position, INT32_MAX))`.
void NestWriter::findSearches() {
  for (Node *node : nest.order) {
    if (node->kind != Node::Reduce || node->combiner != CombiningKind::MINSI ||
        !node->type.isInteger(32) || !opOf<arith::SelectOp>(node->operands[0]))
      continue;
    ArrayRef<Node *> choice = node->operands[0]->operands;
    if (!opOf<arith::OrIOp>(choice[0]) || choice[1]->kind != Node::Index ||
        choice[1]->position != Polynomial::loop(layout.across))
      continue;
    auto tests = [](const Node *test, arith::CmpFPredicate predicate) {
      return opOf<arith::CmpFOp>(test) && opOf<arith::CmpFOp>(test).getPredicate() == predicate;
    };
    Node *isEqual = choice[0]->operands[0], *isNan = choice[0]->operands[1];
    if (!tests(isEqual, arith::CmpFPredicate::OEQ) || !tests(isNan, arith::CmpFPredicate::UNE))
      continue;
    Node *x = isEqual->operands[0], *extreme = isEqual->operands[1], *otherwise = choice[2];
    Attribute filler = otherwise->constant;
    if (otherwise->kind == Node::Scalar)
      matchPattern(otherwise->source, m_Constant(&filler));
    if (extreme->kind == Node::Reduce && extreme->operands[0] == x && x->type.isF32() &&
        llvm::is_contained({CombiningKind::MAXIMUMF, CombiningKind::MINIMUMF}, extreme->combiner) &&
        llvm::count(isNan->operands, x) == 2 && filler == e.getI32IntegerAttr(INT32_MAX))
      searches[node] = extreme;
  }
}

Source NestWriter::fold(Node *reduction) {
  bool findsIndex = searches.contains(reduction);
  reduction = findsIndex ? searches.at(reduction) : reduction;
  auto [type, kind] = foldFor(*reduction);
  Node *term = reduction->operands[0];
  const Extent &extent = scopes.back().extent;
  LoopSet loops = only(extent.down.loop) | only(extent.across.loop);
  Area area = areaOf(extent);
  Value terms;
  if (term->type == type && (term->uses & loops) == loops && !scalarNodes.contains(term)) {
    terms = tileOf(term).view;
  } else {
    compute(
        term, loops, [&] { return terms = writer.buffer(type, area, "terms"); }, type,
        [type](const Expr &x) { return x.to(type); });
  }
  bool foldsEachRow = layout.kind == Layout::Rows;
  Value folded =
      writer.buffer(findsIndex ? e.getI32Type() : type, foldsEachRow ? area.column() : area.row(),
                    findsIndex ? "places" : pluralFor(stringifyEnum(kind)));
  Value rows = e.index(area.rows), columns = e.index(area.columns), pitch = e.index(area.pitch);
  LocalFoldOp::create(e, folded, terms, kind, foldsEachRow ? 1 : 0, findsIndex, rows, columns,
                      pitch, area.mostRows, area.mostPitch);
  return {folded};
}

void NestWriter::writeSweep(const kernel::Sweep &sweep) {
  Area results = areaOf(extentOf(setOf(nest.outerLoops)));
  SmallVector<Source> totals;
  auto storeAll = [&] {
    for (const kernel::Store *one : sweep.stores)
      store(*one);
  };
  if (keepsRows) {
    totals =
        llvm::map_to_vector(sweep.reductions, [&](Node *reduction) { return fold(reduction); });
    storeAll();
  } else {
    for (Node *reduction : sweep.reductions) {
      auto [type, kind] = foldFor(*reduction);
      totals.push_back({writer.buffer(type, results, "total")});
      // Where the truths are 0 and 1, no row at all has a maximum of 0.
      bool isAny = reduction->type.isInteger(1) && kind == CombiningKind::MAXSI;
      writer.fill(totals.back().view, results, isAny ? 0 : e.identity(kind, type), type);
    }
    LoopList others = nest.rows[sweep.row];
    Loop swept = others.empty() ? kNoLoop : others.pop_back_val();
    bool runsAcross = layout.kind == Layout::Rows;
    int64_t step = runsAcross ? writer.tile.columns : writer.tile.rows;
    writer.forEachPiece(
        countOf(others), sizeOf(swept), step, runsAcross ? "column" : "row", false,
        [&](const Expr &group, const Expr &start, const Expr &count) {
          setIndices(others, group);
          Extent extent = scopes.back().extent;
          (runsAcross ? extent.across : extent.down) = runOf(swept, start, count, step);
          inScope(setOf(nest.rows[sweep.row]), extent, [&] {
            for (auto [reduction, total] : llvm::zip_equal(sweep.reductions, totals))
              writer.map([&, view = total.view] { return view; }, results, {total, fold(reduction)},
                         total.element,
                         [&, kind = foldFor(*reduction).second](ArrayRef<Expr> in) {
                           return e.combine(kind, in[0], in[1]);
                         });
            storeAll();
          });
        });
  }
  for (auto [reduction, total] : llvm::zip_equal(sweep.reductions, totals)) {
    Type type = reduction->type;
    if (type != total.element)
      total = writer.map("result", results, total, type, [&](ArrayRef<Expr> in) {
        return type.isInteger(1) ? (in[0] & 1) != 0 : in[0].to(type);
      });
    scopeOf(reduction).tiles[reduction] = total;
  }
}

//===--- Values ---===//

NestWriter::Scope &NestWriter::scopeOf(const Node *node) {
  return *llvm::find_if(scopes,
                        [&](const Scope &scope) { return (node->uses & ~scope.loops).none(); });
}

/// Ahead of the loop that is being written within it, if there is one.
void NestWriter::moveTo(const Scope &scope) {
  if (e.getInsertionBlock() != scope.block)
    e.setInsertionPoint(scope.block->findAncestorOpInBlock(*e.getInsertionBlock()->getParentOp()));
}

Extent NestWriter::extentOf(const LoopSet &loops) const {
  auto [down, across] = scopes.back().extent;
  if (has(loops, across.loop))
    return {has(loops, down.loop) ? down : Run(), across};
  return {{}, has(loops, down.loop) ? down : Run()};
}

Area NestWriter::areaOf(const Extent &extent) {
  const auto &[down, across] = extent;
  return writer.areaOf(down.count, down.most, across.count, across.most,
                       across.isTight && down.loop != kNoLoop);
}

Expr NestWriter::apply(const Node &node, ArrayRef<Expr> in) {
  if (node.kind == Node::MultiplyAdd)
    return in[0] * in[1] + in[2];
  if (node.kind == Node::Combine)
    return in.empty()
               ? e.identity(node.combiner, node.type)
               : e.combine(node.combiner, e.typed(in[0], node.type), e.typed(in[1], node.type));
  // An `index` counts as an `i64`.
  OperationState state(withoutNames(node.op->getLoc()), node.op->getName());
  for (auto [x, operand] : llvm::zip_equal(in, node.operands))
    state.addOperands(e.value(x, operand->type));
  state.addTypes(node.type);
  state.addAttributes(node.op->getAttrDictionary().getValue());
  return e(e.OpBuilder::create(state)->getResult(0));
}

Expr NestWriter::scalarOf(Node *node) {
  Scope &scope = scopeOf(node);
  if (auto known = scope.scalars.find(node); known != scope.scalars.end())
    return known->second;
  OpBuilder::InsertionGuard restore(e);
  moveTo(scope);
  Expr value;
  if (node->kind == Node::Constant)
    value = e(arith::ConstantOp::create(e, node->constant));
  else if (node->kind == Node::Scalar)
    value = writer.scalar(node->source);
  else if (node->kind == Node::Index)
    value = e.typed(positionOf(node->position), e.getI64Type()).to(node->type);
  else if (node->kind == Node::Load)
    value = e.get(writer.memrefOf(node->source),
                  positionOf(node->position) + gatheredOffset(node, {}, 0, 0));
  else
    value = apply(*node, llvm::map_to_vector(node->operands,
                                             [&](Node *operand) { return scalarOf(operand); }));
  return scope.scalars[node] = value;
}

Source NestWriter::countAlong(const Node &index) {
  Extent extent = extentOf(index.uses);
  Expr start = positionOf(index.position), across = stepOf(index.position, extent.across);
  Area area = areaOf(extent);
  if (extent.down.loop == kNoLoop && across.is(1) && index.type.isInteger(32))
    return writer.countUp(area, start, "positions");
  SmallVector<Source> counts = {writer.countUp(area.row(), 0, "columns")};
  auto inType = [&](const Expr &number) {
    return e.typed(e.typed(number, e.getI64Type()).to(index.type), index.type);
  };
  Exprs steps = {inType(across)};
  if (extent.down.loop != kNoLoop) {
    counts[0].role = Role::Row;
    counts.push_back({writer.countUp(area.column(), 0, "rows").view, Role::Column});
    steps.push_back(inType(stepOf(index.position, extent.down)));
  }
  start = inType(start);
  return writer.map("positions", area, counts, index.type, [&](ArrayRef<Expr> in) {
    Expr sum = start;
    for (auto [count, step] : llvm::zip_equal(in, steps))
      sum = sum + count.to(index.type) * step;
    return sum;
  });
}

Source NestWriter::tileOf(Node *node, Destination dst) {
  Scope &scope = scopeOf(node);
  if (auto known = scope.tiles.find(node); known != scope.tiles.end())
    return known->second;
  OpBuilder::InsertionGuard restore(e);
  moveTo(scope);
  Source tile{{}, Role::Each, node->type};
  if (node->kind == Node::Load) {
    tile = load(node, extentOf(node->uses), scope, dst);
  } else if (node->kind == Node::Index) {
    tile = countAlong(*node);
  } else {
    compute(
        node, node->uses,
        [&] {
          return tile.view =
                     writer.buffer(node->type, areaOf(extentOf(node->uses)),
                                   pluralFor(node->op ? node->op->getName().stripDialect() : ""));
        },
        node->type);
  }
  return scope.tiles[node] = tile;
}

Source NestWriter::sourceFor(Node *node, const LoopSet &user) {
  Source source = tileOf(node);
  Extent own = extentOf(node->uses), wanted = extentOf(user);
  if (own.across.loop == kNoLoop && wanted.across.loop != kNoLoop)
    source.role = Role::One;
  else if (own.down.loop != wanted.down.loop)
    source.role = own.across.loop == wanted.across.loop ? Role::Row : Role::Column;
  return source;
}

/// Builds one map for `root` and the nodes that only it needs, over the given loops.
void NestWriter::compute(Node *root, const LoopSet &loops, Destination dst, Type type,
                         function_ref<Expr(const Expr &)> finish) {
  SetVector<Node *> inside, leaves;
  DenseMap<Node *, Expr> values;
  bool ownsRoot = !finish && (inlined.contains(root) || loops == root->uses) &&
                  !scopeOf(root).tiles.contains(root);
  std::function<void(Node *)> visit = [&](Node *node) {
    if (scalarNodes.contains(node)) {
      Expr scalar = scalarOf(node);
      values[node] = scalar;
    } else if (!isArithmetic(node) || !(node == root ? ownsRoot : inlined.contains(node))) {
      leaves.insert(node);
    } else if (!inside.contains(node)) {
      llvm::for_each(node->operands, visit);
      inside.insert(node);
    }
  };
  visit(root);
  auto sources = llvm::map_to_vector(leaves, [&](Node *leaf) { return sourceFor(leaf, loops); });
  writer.map(dst, areaOf(extentOf(loops)), sources, type, [&](ArrayRef<Expr> in) {
    for (auto [leaf, element] : llvm::zip_equal(leaves, in))
      values[leaf] = element;
    for (Node *node : inside) {
      Expr value = apply(*node, llvm::map_to_vector(node->operands, [&](Node *operand) {
        return values.at(operand);
      }));
      values[node] = value;
    }
    return finish ? finish(e.typed(values.at(root), root->type)) : values.at(root);
  });
}

void writeNest(KernelWriter &writer, LoopNest &nest) { NestWriter(writer, nest).write(); }

} // namespace piton::device
