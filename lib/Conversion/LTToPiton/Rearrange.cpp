// Lowers gathers, scatters, broadcasts and transposes.

#include "Lowering.h"
#include "piton/Dialect/LT/IR/RearrangeOps.h"

using namespace piton;
using namespace piton::lt;
using abi::kDataBlockBytes;

/// Runs `move` on each active lane whose address is valid, and then faults at the first that is
/// not.
static void lowerIndexed(Lowering &lowering, const Access &indexed,
                         function_ref<void(Expr address, Expr isMoved)> move) {
  Emitter &e = lowering.e;
  const Access &offsets = lowering.accesses[2];
  const Lanes &lanes = offsets.lanes;
  const Expr &base = lowering.parameters[0];
  int64_t width = elementBytesOf(indexed.view);
  Expr bytes = lowering.lengthOf(indexed.view) * width;
  Expr room = e.typed(max(bytes - base, 0).toInt(32), e.getI32Type());

  Expr firstBad = e.reduceLanes(lanes.total, lanesPerRepeat(elementOf(indexed.view)),
                                vector::CombiningKind::MINSI,
                                [&] {
                                  Expr active = e.active(lanes.mask);
                                  Expr offset = lowering.read(offsets, active).asUnsigned();
                                  Expr address = offset + base.toInt(32);
                                  Expr isValid = (offset < room) & ((address & (width - 1)) == 0);
                                  move(address, active & isValid);
                                  return select(active & !isValid, e.laneIndex(32), kMaxCount);
                                })
                      .toInt(64);

  Expr isBad = firstBad != kMaxCount;
  Expr offset = e.load(e.getI32Type(), lowering.addressOf(offsets) + firstBad * 4, isBad);
  Expr address = offset.asUnsigned().toInt(64).asUnsigned(false) + base;
  lowering.require((!isBad) | ((address & (width - 1)) == 0), Fault::Alignment,
                   {"has the byte address {1} in lane {0}, which splits an element",
                    "offsets count bytes: use multiples of {2}",
                    {firstBad, address, width}});
  lowering.require(!isBad, Fault::Bounds,
                   {"has the byte address {1} in lane {0}, but its {2} has {3} bytes",
                    "keep base + offset below {3}",
                    {firstBad, address, indexed.name, bytes}});
}

static void lower(Lowering &lowering, GatherOp) {
  Emitter &e = lowering.e;
  const Access &dst = lowering.accesses[0], &src = lowering.accesses[1];
  Type type = lowering.laneTypeOf(dst);
  Address table = lowering.addressOf(src);
  lowerIndexed(lowering, src, [&](const Expr &address, const Expr &isMoved) {
    Expr element;
    if (src.laneBits == 32 || lowering.options.plain) {
      element = e.load(type, table, isMoved, address);
    } else {
      // CPUs gather nothing narrower than 32 bits, so take the word that holds the element.
      Expr word = e.load(e.getI32Type(), table, isMoved, address & ~3);
      element = (word >> ((address & 2) << 3)).toInt(16).bitcast(type);
    }
    lowering.write(dst, element, e.active(dst.lanes.mask));
  });
}

static void lower(Lowering &lowering, ScatterOp) {
  const Access &dst = lowering.accesses[0], &src = lowering.accesses[1];
  lowerIndexed(lowering, dst, [&](const Expr &address, const Expr &isMoved) {
    Expr element = lowering.read(src, lowering.e.active(src.lanes.mask));
    lowering.e.store(element, lowering.addressOf(dst), isMoved, address);
  });
}

/// The lanes of one repeat that `gather_mask` chooses.
static MaskBits chosenLanes(Lowering &lowering, const Expr &repeat, const Expr &candidates) {
  MaskBits chosen{lowering.parameters[0], lowering.parameters[0]};
  if (lowering.accesses.size() > 2) {
    const Access &bits = lowering.accesses[2];
    Address first = lowering.addressOf(bits) + repeat * bits.repeatStride;
    Type word = lowering.e.getI64Type();
    chosen = {lowering.e.load(word, first),
              lowering.e.load(word, first + 8, bits.lanes.perRepeat > 64)};
  }
  return chosen & MaskBits::prefix(candidates);
}

static void lower(Lowering &lowering, GatherMaskOp op) {
  Emitter &e = lowering.e;
  const Access &dst = lowering.accesses[0], &src = lowering.accesses[1];
  int64_t width = elementBytesOf(op.getSrc()), perBlock = kDataBlockBytes / width;
  Type blockType = Emitter::widen(lowering.laneTypeOf(src), perBlock);
  Expr room = lowering.lengthOf(op.getDst());
  Expr packed =
      e.loop(0, src.lanes.repeats, 1, {0}, [&](const Expr &repeat, ArrayRef<Expr> before) {
        Expr candidates = src.lanes.lengthOfRepeat(repeat);
        MaskBits chosen = chosenLanes(lowering, repeat, candidates);
        Address first = lowering.addressOf(src) + repeat * src.repeatStride;
        // A data block with no candidate may not exist, so the first stands in for it.
        Exprs blocks;
        for (int64_t block : llvm::seq(8))
          blocks.push_back(e.load(blockType, first + select(block * perBlock < candidates,
                                                            block * src.blockStride, 0)));
        Expr after = before[0] + popCount(chosen.low) + popCount(chosen.high);
        e.when(after <= room, [&] {
          Expr position = before[0];
          for (auto [block, data] : llvm::enumerate(blocks)) {
            Expr bits = chosen.from(block * perBlock) & ((1 << perBlock) - 1);
            e.storeCompressed(data, lowering.addressOf(dst) + position * width,
                              e.maskOfBits(bits, perBlock));
            position = position + popCount(bits);
          }
        });
        return Exprs{after};
      })[0];
  lowering.require(packed <= room, Fault::Bounds,
                   {"chooses {0} elements, but its destination has {1}",
                    "use a destination of at least {0} elements",
                    {packed, room}});
  lowering.returns(packed);
}

static void lower(Lowering &lowering, BrcbOp op) {
  Emitter &e = lowering.e;
  const Access &dst = lowering.accesses[0], &src = lowering.accesses[1];
  int64_t width = elementBytesOf(op.getSrc());
  Type element = e.getIntegerType(8 * width),
       blockType = Emitter::widen(element, kDataBlockBytes / width);
  e.loop(0, dst.lanes.repeats, 1, [&](const Expr &repeat) {
    for (int64_t block : llvm::seq(8)) {
      Expr value = e.load(element, lowering.addressOf(src) + (repeat * 8 + block) * width);
      e.store(e.typed(value, blockType),
              lowering.addressOf(dst) + (repeat * dst.repeatStride + block * dst.blockStride));
    }
  });
}

static void lower(Lowering &lowering, lt::BroadcastOp) {
  if (lowering.flow != abi::Flow::Broadcast)
    return copyRows(lowering);
  Emitter &e = lowering.e;
  const Access &dst = lowering.accesses[0], &src = lowering.accesses[1];
  Expr rows = select(dst.lanes.perRepeat > 0, dst.lanes.repeats, 0);
  e.loop(0, rows, 1, [&](const Expr &row) {
    Expr element =
        e.load(e.getIntegerType(src.laneBits), lowering.addressOf(src) + row * (src.laneBits / 8));
    e.lanes(dst.lanes.perRepeat, 0,
            [&] { e.write(element, lowering.addressOf(dst) + row * dst.repeatStride); });
  });
}

static void lower(Lowering &lowering, UnpadOp) { copyRows(lowering); }

static void lower(Lowering &lowering, lt::TransposeOp) {
  Emitter &e = lowering.e;
  constexpr int64_t kSide = 16;
  Exprs rows;
  for (int64_t row : llvm::seq(kSide))
    rows.push_back(e.load(Emitter::widen(e.getI16Type(), kSide),
                          lowering.addressOf(lowering.accesses[1]) + row * kDataBlockBytes));
  for (auto [row, data] : llvm::enumerate(e.transpose(rows)))
    e.store(data, lowering.addressOf(lowering.accesses[0]) + row * kDataBlockBytes);
}

/// In bytes. `side` is 0 for the destination of a `trans_data_to_5hd`, and 1 for its source.
static Expr startOfBlock(Lowering &lowering, unsigned side, unsigned block) {
  const Access &access = lowering.accesses[side];
  return lowering.number(side == 0 ? "to" : "from", block) * elementBytesOf(access.view) +
         select(access.lanes.repeats == 1, access.repeatStride, 0);
}

Address lt::tableOfBlockStarts(Lowering &lowering) {
  Address table = lowering.e.scratch(2 * abi::kFractalRows * 8);
  for (unsigned entry : llvm::seq<unsigned>(2 * abi::kFractalRows))
    lowering.e.store(startOfBlock(lowering, entry / abi::kFractalRows, entry % abi::kFractalRows),
                     table + entry * 8);
  return table;
}

static void lower(Lowering &lowering, TransDataTo5HdOp op) {
  Emitter &e = lowering.e;
  int64_t width = elementBytesOf(op.getSrc()), side = width == 4 ? 8 : 16;
  int64_t highHalves = lowering.parameters[1].constant().value_or(0);
  e.loop(0, lowering.accesses[0].lanes.repeats, 1, [&](const Expr &repeat) {
    auto blockOf = [&](unsigned which, unsigned block) {
      const Access &access = lowering.accesses[which];
      int64_t half = (highHalves >> which & 1) * kDataBlockBytes / 2;
      return lowering.addressOf(access) +
             (startOfBlock(lowering, which, block) + repeat * access.repeatStride + half);
    };
    Exprs rows;
    for (unsigned block : llvm::seq<unsigned>(abi::kFractalRows))
      rows.push_back(e.load(Emitter::widen(e.getIntegerType(8 * width), side), blockOf(1, block)));
    // With 32-bit elements there are two squares, whose rows take turns in the destination.
    int64_t squares = abi::kFractalRows / side;
    Exprs columns;
    for (int64_t square : llvm::seq(squares))
      columns.append(e.transpose(ArrayRef(rows).slice(square * side, side)));
    for (unsigned block : llvm::seq<unsigned>(abi::kFractalRows))
      e.store(columns[block % squares * side + block / squares], blockOf(0, block));
  });
}

bool lt::lowerRearrangement(Lowering &lowering) {
  return lowerIfOneOf<GatherOp, ScatterOp, GatherMaskOp, BrcbOp, lt::BroadcastOp, UnpadOp,
                      lt::TransposeOp, TransDataTo5HdOp>(lowering,
                                                         [&](auto op) { lower(lowering, op); });
}
