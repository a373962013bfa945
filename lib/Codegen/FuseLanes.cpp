// Fuses loops over the same lanes, and keeps their values in registers.
//
//   piton.lanes %n { piton.write %v, %t[0] }        piton.lanes %n {
//   piton.lanes %n {                           =>     piton.write %v, %t[0]
//     %w = piton.read %t[0]                           piton.write %v, %y[0]
//     piton.write %w, %y[0]                         }
//   }

#include "MemoryFacts.h"
#include "piton/Codegen/Passes.h"
#include "piton/Dialect/Piton/IR/Emitter.h"

namespace piton {
#define GEN_PASS_DEF_FUSELANESPASS
#include "piton/Codegen/Passes.h.inc"
} // namespace piton

using namespace piton;

static bool isSameMask(Value a, Value b) {
  if (!a || !b || a == b)
    return a == b;
  auto first = a.getDefiningOp<ActiveOp>(), second = b.getDefiningOp<ActiveOp>();
  return first && second && llvm::equal(first.getOperands(), second.getOperands());
}

/// Whether the test holds for any two touches of one buffer.
static bool anyPair(ArrayRef<Touch> first, ArrayRef<Touch> second,
                    function_ref<bool(const Touch &, const Touch &)> test) {
  return llvm::any_of(first, [&](const Touch &a) {
    return llvm::any_of(second, [&](const Touch &b) { return a.root == b.root && test(a, b); });
  });
}

namespace {

/// Within one loop's body, gives a read the value that its lane last read or wrote there.
class LaneForwarding {
public:
  explicit LaneForwarding(MemoryFacts &facts) : facts(facts) {}

  void run(LanesOp loop) {
    for (Operation &op : llvm::make_early_inc_range(loop.getLane().front()))
      if (auto access = dyn_cast<MemoryAccess>(op))
        access.isWrite() ? visitWrite(facts.touchOf(access)) : visitRead(facts.touchOf(access));
  }

private:
  /// What some lanes of memory hold, where `mask` is true or null.
  struct Contents {
    Touch touch;
    Value value, mask;
    /// The write that put it there, while nothing has read it from memory.
    WriteOp unread;
  };

  Contents *find(const Touch &touch) {
    auto *found = llvm::find_if(
        known, [&](Contents &contents) { return facts.isSameLanes(contents.touch, touch); });
    return found == known.end() ? nullptr : found;
  }

  void visitRead(const Touch &touch) {
    auto read = dyn_cast<ReadOp>(*touch.access);
    Contents *same = find(touch);
    if (same && (!same->mask || isSameMask(same->mask, read.getMask()))) {
      Emitter e(read);
      read.replaceAllUsesWith(e.value(e(same->value).bitcast(read.getType())));
      return read.erase();
    }
    for (Contents &contents : known)
      if (facts.mayOverlap(contents.touch, touch))
        contents.unread = nullptr;
    if (read && !same)
      known.push_back({touch, read, read.getMask(), nullptr});
  }

  void visitWrite(const Touch &touch) {
    auto write = dyn_cast<WriteOp>(*touch.access);
    Contents now = write ? Contents{touch, write.getValue(), write.getMask(), write} : Contents();
    Contents *same = find(touch);
    WriteOp overwritten = same ? same->unread : nullptr;
    if (same && now.mask && !same->mask) {
      Emitter e(write);
      now.value =
          e.value(select(e(now.mask), e(now.value), e(same->value).bitcast(now.value.getType())));
      now.mask = nullptr;
      now.unread = overwritten ? write : nullptr;
      if (overwritten) {
        write.getValueMutable().set(now.value);
        write.getMaskMutable().clear();
      }
    } else if (same && now.mask && !isSameMask(now.mask, same->mask)) {
      overwritten = nullptr;
    }
    llvm::erase_if(known, [&](Contents &contents) {
      return &contents == same || facts.mayOverlap(contents.touch, touch);
    });
    if (overwritten)
      overwritten.erase();
    if (write)
      known.push_back(now);
  }

  MemoryFacts &facts;
  SmallVector<Contents> known;
};

/// An op of a block that touches memory.
struct Step {
  Operation *op;
  Touches touches;
  /// The source ops that it does the work of.
  SmallVector<Location, 2> sources;
};

class Fusion {
public:
  Fusion(ModuleOp module, bool remarks) : facts(module), remarks(remarks) {}

  void visit(Block &block) {
    SmallVector<Step, 0> steps;
    for (Operation &op : block) {
      if (!isa<LanesOp>(op))
        for (Region &region : op.getRegions())
          for (Block &nested : region)
            visit(nested);
      std::optional<Touches> touches = facts.touchesOf(&op);
      if (!touches) {
        finish(steps);
      } else if (!touches->empty()) {
        steps.push_back({&op, std::move(*touches), {op.getLoc()}});
        fuseIntoLast(steps);
      }
    }
    finish(steps);
  }

private:
  void fuseIntoLast(SmallVectorImpl<Step> &steps) {
    const Touches own = steps.back().touches;
    llvm::SmallDenseSet<Value> fedBuffers;
    auto feeds = [&](const Touch &a, const Touch &b) {
      return a.isWrite && !b.isWrite && facts.mayOverlap(a, b);
    };
    auto isRelated = [&](const Touch &a, const Touch &b) {
      return feeds(a, b) || facts.isSameLanes(a, b);
    };
    for (size_t distance = 1; distance < std::min(steps.size(), kWindow); ++distance) {
      Step *earlier = &steps.back() - distance;
      if (!anyPair(earlier->touches, steps.back().touches, isRelated))
        continue;
      bool isLastFeeder =
          remarks && anyPair(earlier->touches, own, [&](const Touch &a, const Touch &b) {
            return feeds(a, b) && fedBuffers.insert(a.root).second;
          });
      StringRef obstacle = findObstacle(*earlier, {earlier + 1, &steps.back()}, steps.back());
      if (obstacle.empty()) {
        fuse(*earlier, steps.back());
        steps.erase(earlier);
        --distance;
      } else if (isLastFeeder &&
                 isWorthSaying(earlier->sources.back(), steps.back().sources.back())) {
        remark(steps.back().sources.back(), "did not fuse", "with", earlier->sources.back())
            << ": " << obstacle;
      }
    }
  }

  StringRef findObstacle(const Step &earlier, ArrayRef<Step> between, const Step &later) {
    auto first = dyn_cast<LanesOp>(earlier.op), second = dyn_cast<LanesOp>(later.op);
    if (!first || !second || first.getOneRepeat() || second.getOneRepeat())
      return "one of them does not work lane by lane";
    if (first.getNumResults() != 0 || !first.getEachRepeat().empty())
      return "the earlier one must see a whole repeat, or all lanes, before it has a result";
    if (!(facts.countOf(first) == facts.countOf(second)) && !hasOnlySpareLanesMore(earlier, later))
      return "their numbers of lanes are not known to be equal";
    if (first.usesRepeats() && second.usesRepeats() && first.getPeriod() != second.getPeriod())
      return "their repeats have different numbers of lanes";
    if (first.getLane().front().getOperations().size() +
            second.getLane().front().getOperations().size() >
        kMaxBody)
      return "the loop is already as long as is useful";
    for (const Touch &touch : earlier.touches) {
      for (const Touch &other : later.touches)
        if (facts.conflict(touch, other) &&
            !(anchorOf(other.access) == second && facts.isSameLanes(touch, other)))
          return "a lane of one may touch the bytes of another lane of the other";
      for (const Step &step : between)
        if (llvm::any_of(step.touches,
                         [&](const Touch &other) { return facts.conflict(touch, other); }))
          return "an op between them uses the same bytes";
    }
    return {};
  }

  /// Whether the earlier loop has at least the later one's lanes, and nothing sees its others, as
  /// when a whole tile is computed and a ragged part of it is stored.
  bool hasOnlySpareLanesMore(const Step &earlier, const Step &later) {
    auto first = cast<LanesOp>(earlier.op), second = cast<LanesOp>(later.op);
    auto isReadOnlyByLater = [&](const Touch &write) {
      auto buffer = write.root.getDefiningOp<AllocOp>();
      return write.isSolid && buffer && !facts.escapes(buffer) &&
             llvm::all_of(buffer->getUsers(), [&](Operation *user) {
               auto access = cast<MemoryAccess>(user);
               return access.isWrite() || (anchorOf(access) == second &&
                                           facts.isSameLanes(write, facts.touchOf(access)));
             });
    };
    // The later loop's guards keep it within a buffer that the earlier one fills.
    auto boundsLater = [&](const Touch &a, const Touch &b) {
      return b.isSolid && facts.coversWholeBuffer(a) && facts.isSameLanes(a, b);
    };
    return (facts.isNeverNegative(facts.countOf(first) - facts.countOf(second)) ||
            anyPair(earlier.touches, later.touches, boundsLater)) &&
           llvm::all_of(earlier.touches, [&](const Touch &touch) {
             return !touch.isWrite || isReadOnlyByLater(touch);
           });
  }

  void fuse(Step &earlier, Step &later) {
    auto first = cast<LanesOp>(earlier.op), second = cast<LanesOp>(later.op);
    if (first.usesRepeats())
      second.setPeriod(first.getPeriod());
    Block &from = first.getLane().front(), &into = second.getLane().front();
    into.getOperations().splice(into.begin(), from.getOperations(), from.begin(),
                                std::prev(from.end()));
    first.erase();
    LaneForwarding(facts).run(second);
    later.touches = facts.touchesOf(second).value_or(Touches());
    later.sources.insert(later.sources.begin(), earlier.sources.begin(), earlier.sources.end());
  }

  void finish(SmallVectorImpl<Step> &steps) {
    for (Step &step : steps) {
      if (!remarks || step.sources.size() == 1)
        continue;
      for (Location source : llvm::drop_end(step.sources))
        remark(source, "fused", "into the loop of", step.sources.back());
      emitRemark(sourceLine(step.sources.back()))
          << "fused " << step.sources.size() << " ops into one loop";
    }
    steps.clear();
  }

  /// One op may become many steps, and a user's loop is no op to fuse.
  bool isWorthSaying(Location earlier, Location later) {
    return earlier != later && !sourceOpName(earlier).empty() && !sourceOpName(later).empty() &&
           explained.insert({earlier, later}).second;
  }

  static InFlightDiagnostic remark(Location at, StringRef verb, StringRef link, Location other) {
    return emitRemark(sourceLine(at))
           << verb << " '" << sourceOpName(at) << "' " << link << " '" << sourceOpName(other)
           << "' at line " << sourceLine(other).getLine();
  }

  /// How far back a loop looks, and how many ops its body may have. Both keep the cost linear.
  static constexpr size_t kWindow = 16, kMaxBody = 128;
  MemoryFacts facts;
  bool remarks;
  DenseSet<std::pair<Location, Location>> explained;
};

struct FuseLanes : piton::impl::FuseLanesPassBase<FuseLanes> {
  using Base::Base;

  void runOnOperation() override {
    Fusion fusion(getOperation(), remarks);
    for (auto function : getOperation().getOps<func::FuncOp>())
      for (Block &block : function)
        fusion.visit(block);
  }
};

} // namespace
