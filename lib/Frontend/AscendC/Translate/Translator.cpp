// The function, its blocks and its loops.

#include "Translator.h"
#include "piton/Dialect/LT/IR/MemoryOps.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace piton;
using namespace piton::ascendc;
using Predicate = arith::CmpIPredicate;

Translator::Translator(const Kernel &kernel, const BufferNames &bufferNames, llvm::Function &flat,
                       SymbolTable &symbols)
    : kernel(kernel), bufferNames(bufferNames), flat(flat), symbols(symbols),
      b(kernel.location, kernel.location.getContext()), countedLoops(findCountedLoops(flat)),
      dominance(flat), postDominance(flat), loops(dominance), provenance(flat) {
  llvm::append_range(order, llvm::ReversePostOrderTraversal<llvm::Function *>(&flat));
}

LogicalResult Translator::run() {
  createFunction();
  translateRegion(nullptr, &function.front(), Blocks());
  if (hasFailed ||
      failed(structureControlFlow(function, [&](Type type) { return placeholder(type); })))
    return failure();
  // Nothing in the source marks an output, so each array that may be written is one.
  for (BlockArgument argument : function.getArguments())
    if (isa<MemRefType>(argument.getType()) && mayBeWritten(argument))
      for (StringRef name : {kOutAttr, kInferredAttr})
        function.setArgAttr(argument.getArgNumber(), name, b.getUnitAttr());
  return success();
}

void Translator::createFunction() {
  auto types = llvm::map_to_vector(kernel.parameters, [](auto &one) { return one.type; });
  function = func::FuncOp::create(kernel.location, kernel.name, b.getFunctionType(types, {}));
  symbols.insert(function);
  b.setInsertionPointToStart(function.addEntryBlock());
  for (auto [position, parameter] : llvm::enumerate(kernel.parameters)) {
    Value argument = function.getArgument(position);
    argument.setLoc(parameter.location);
    if (parameter.kind == Parameter::Scalar) {
      if (parameter.type.isUnsignedInteger())
        argument = lt::SignlessOp::create(b, lt::scalarTypeOf(parameter.type), argument);
      values[flat.getArg(position)] = argument;
      continue;
    }
    function.setArgAttr(position, kBytesAttr, b.getUnitAttr());
    if (parameter.layout)
      function.setArgAttr(position, kStructAttr, parameter.layout);
    memories[flat.getArg(position)] = argument;
    values[flat.getArg(position)] = integer(0);
  }
}

llvm::Loop *Translator::countedLoopAround(llvm::Loop *loop) const {
  while (loop && !countedLoops.contains(loop->getHeader()))
    loop = loop->getParentLoop();
  return loop;
}

void Translator::translateRegion(llvm::Loop *scope, Block *entry, Blocks blocks) {
  llvm::BasicBlock *first = scope ? scope->getHeader() : &flat.getEntryBlock();
  SmallVector<llvm::BasicBlock *> own;
  for (llvm::BasicBlock *block : order) {
    llvm::Loop *loop = loops.getLoopFor(block);
    // A counted loop within this region stands where its header does.
    if (block == first ||
        countedLoopAround(countedLoops.contains(block) ? loop->getParentLoop() : loop) != scope)
      continue;
    own.push_back(block);
    Block *made = blocks[block] = &entry->getParent()->emplaceBlock();
    for (llvm::PHINode &phi : block->phis())
      values[&phi] = made->addArgument(typeOf(&phi), b.getLoc());
  }

  b.setInsertionPointToEnd(entry);
  translateInstructions(*first);
  translateBranch(*first, blocks);
  for (llvm::BasicBlock *block : own) {
    if (hasFailed)
      return;
    b.setInsertionPointToEnd(blocks[block]);
    if (auto counted = countedLoops.find(block); counted != countedLoops.end()) {
      translateCountedLoop(*loops.getLoopFor(block), counted->second, blocks);
    } else {
      translateInstructions(*block);
      translateBranch(*block, blocks);
    }
  }
}

void Translator::translateInstructions(llvm::BasicBlock &block) {
  for (llvm::Instruction &instruction :
       llvm::make_range(block.getFirstNonPHIIt(), block.getTerminator()->getIterator())) {
    if (hasFailed)
      return;
    moveTo(instruction);
    Value result = translateInstruction(instruction);
    values[&instruction] = result;
  }
}

SmallVector<Value> Translator::valuesOnEdge(llvm::BasicBlock *from, llvm::BasicBlock *to) {
  SmallVector<Value> passed;
  for (llvm::PHINode &phi : to->phis())
    passed.push_back(valueFor(phi.getIncomingValueForBlock(from), &phi));
  return passed;
}

/// An edge to a block that `blocks` lacks is one that an `scf.for` stands for.
void Translator::translateBranch(llvm::BasicBlock &block, const Blocks &blocks) {
  llvm::Instruction *end = block.getTerminator();
  moveTo(*end);
  auto *branch = dyn_cast<llvm::BranchInst>(end);
  if (hasFailed)
    return;
  if (!branch) {

    if (!isa<llvm::ReturnInst>(end))
      require(integer(0, b.getI1Type()), "assertion", "does what C++ leaves undefined");
    func::ReturnOp::create(b);
    return;
  }
  SmallVector<std::pair<Block *, SmallVector<Value>>, 2> edges;
  for (llvm::BasicBlock *next : llvm::successors(&block))
    if (Block *target = blocks.lookup(next))
      edges.emplace_back(target, valuesOnEdge(&block, next));
  if (edges.size() == 1)
    cf::BranchOp::create(b, edges[0].first, edges[0].second);
  else
    cf::CondBranchOp::create(b, valueOf(branch->getCondition()), edges[0].first, edges[0].second,
                             edges[1].first, edges[1].second);
}

scf::ForOp Translator::createLoop(const CountedLoop &counted, Value start, ValueRange carried) {
  Value bound = valueOf(counted.bound);
  Type type = bound.getType();
  unsigned width = type.getIntOrFloatBitWidth(), narrow = start.getType().getIntOrFloatBitWidth();
  Predicate less = counted.isUnsigned ? Predicate::ult : Predicate::slt;
  start = resize(start, type, counted.extendsWithSign);
  constexpr StringLiteral kEndless = "has a loop whose counter's type cannot pass its bound, {0}";
  if (counted.isInclusive) {
    int64_t highest = counted.isUnsigned ? -1 : llvm::maxIntN(width);
    require(compare(Predicate::ne, bound, integer(highest, type)), "arithmetic", kEndless,
            resize(bound, b.getI64Type(), !counted.isUnsigned));
    bound = b.createOrFold<arith::AddIOp>(bound, integer(1, type));
  }
  Value runs = compare(less, start, bound);
  if (counted.mayWrap) {
    Value highest = integer(llvm::maxIntN(narrow + (counted.extendsWithSign ? 0 : 1)), type);
    Value overshoots = b.createOrFold<arith::AndIOp>(runs, compare(less, highest, bound));
    require(compare(Predicate::eq, overshoots, integer(0, b.getI1Type())), "arithmetic", kEndless,
            valueOf(counted.bound));
  }
  // A loop that does not run may have any step.
  Value step = resize(resize(valueOf(counted.step), typeOf(counted.counter), true), type, true);
  if (!isa<llvm::Constant>(counted.step))
    step = b.createOrFold<arith::SelectOp>(runs, step, integer(1, type));
  auto loop = scf::ForOp::create(b, start, bound, step, carried, [](auto &&...) {});
  loop.setUnsignedCmp(counted.isUnsigned);
  return loop;
}

void Translator::translateCountedLoop(llvm::Loop &loop, const CountedLoop &counted,
                                      const Blocks &blocks) {
  llvm::BasicBlock *header = loop.getHeader();
  // The header runs once more after the last trip, which matters if anything sees that.
  bool isSeenAfter = llvm::any_of(*header, [&](llvm::Instruction &instruction) {
    bool isUsedAfter = llvm::any_of(instruction.users(), [&](llvm::User *user) {
      return !loop.contains(cast<llvm::Instruction>(user));
    });
    bool isCarried = isa<llvm::PHINode>(instruction) && &instruction != counted.counter;
    return instruction.mayHaveSideEffects() || (isUsedAfter && !isCarried);
  });
  SmallVector<llvm::PHINode *> carried;
  for (llvm::PHINode &phi : header->phis())
    if (isSeenAfter || &phi != counted.counter)
      carried.push_back(&phi);
  auto valuesOf = [&] {
    return llvm::map_to_vector(carried, [&](llvm::PHINode *phi) { return values[phi]; });
  };

  moveTo(*header->getTerminator());
  scf::ForOp made = createLoop(counted, values[counted.counter], valuesOf());
  Block *body = made.getBody(), *next = b.createBlock(&made.getRegion(), made.getRegion().end());
  for (llvm::PHINode &phi : header->phis())
    values[&phi] = next->addArgument(typeOf(&phi), b.getLoc());
  scf::YieldOp::create(b, valuesOf());

  b.setInsertionPointToEnd(body);
  for (auto [phi, argument] : llvm::zip_equal(carried, body->getArguments().drop_front()))
    values[phi] = argument;
  values[counted.counter] = resize(body->getArgument(0), typeOf(counted.counter), true);
  translateRegion(&loop, body, {{header, next}});

  b.setInsertionPointAfter(made);
  for (auto [phi, result] : llvm::zip_equal(carried, made.getResults()))
    values[phi] = result;
  if (isSeenAfter)
    translateInstructions(*header);
  llvm::BasicBlock *exit = loop.getExitBlock();
  translateBranch(*header, {{exit, blocks.lookup(exit)}});
}

bool Translator::isUnconditional(llvm::BasicBlock *block) const {
  llvm::Loop *loop = loops.getLoopFor(block);
  if (!loop)
    return postDominance.dominates(block, &flat.getEntryBlock());
  return loop->isLoopSimplifyForm() && dominance.dominates(block, loop->getLoopLatch()) &&
         isUnconditional(loop->getLoopPreheader());
}

void Translator::moveTo(const llvm::Instruction &instruction) {
  // Code that a pass has made or merged keeps the line ahead of it.
  const llvm::DILocation *place = instruction.getDebugLoc().get();
  if (!place || place->getLine() == 0)
    return;
  LocationAttr &known = locations[place];
  if (!known) {
    SmallVector<Location> frames;
    for (const llvm::DILocation *frame = place; frame; frame = frame->getInlinedAt())
      if (frame->getLine() != 0)
        frames.push_back(FileLineColLoc::get(b.getStringAttr(frame->getFilename()),
                                             frame->getLine(), std::max(frame->getColumn(), 1U)));
    known =
        frames.size() == 1 ? frames[0] : CallSiteLoc::get(frames[0], ArrayRef(frames).drop_front());
  }
  b.setLoc(known);
}

Value Translator::refuse(const Twine &message, Type type) {
  if (!std::exchange(hasFailed, true))
    b.emitError(message);
  return placeholder(type ? type : b.getI64Type());
}
