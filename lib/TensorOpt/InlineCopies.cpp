// Has the one reader of a padded or concatenated tensor read its pieces instead.
//
//   %p = tensor.insert_slice %a into %empty[0]         %c = linalg.generic {
//   %c = tensor.insert_slice %b into %p[4]       =>      %x = scf.if (%i < 4) %a[%i] else 0
//   %y = linalg.generic exp ins(%c)                      yield scf.if (%i >= 4) %b[%i - 4] else %x
//                                                      }
//                                                      %y = linalg.generic exp ins(%c)

#include "Generics.h"
#include "piton/Codegen/Target.h"
#include "piton/Dialect/Piton/IR/Walks.h"
#include "piton/TensorOpt/Passes.h"
#include "piton/TensorOpt/Polynomial.h"

namespace piton {
#define GEN_PASS_DEF_INLINECOPIESPASS
#include "piton/TensorOpt/Passes.h.inc"
} // namespace piton

namespace piton::kernel {
namespace {

struct Piece {
  Value tensor;
  SmallVector<OpFoldResult> starts;
};

/// Pieces on a background, with those that are written later first.
struct Collage {
  static std::optional<Collage> of(Value whole) {
    // Each piece costs a load and a choice for every element.
    constexpr size_t kMostPieces = 4;
    if (auto pad = whole.getDefiningOp<PadOp>())
      return Collage{{{pad.getSource(), getAsIndexOpFoldResult(pad.getContext(), pad.getStarts())}},
                     pad.getBorder()};
    Collage collage;
    for (auto insert = whole.getDefiningOp<tensor::InsertSliceOp>(); insert;
         insert = whole.getDefiningOp<tensor::InsertSliceOp>()) {
      if (!insert->hasOneUse() || !areAllConstantIntValue(insert.getMixedStrides(), 1) ||
          rankOf(insert.getSource()) != rankOf(insert))
        return std::nullopt;
      collage.pieces.push_back({insert.getSource(), insert.getMixedOffsets()});
      whole = insert.getDest();
    }
    bool isWhole = whole.getDefiningOp<tensor::EmptyOp>() && !collage.pieces.empty();
    return isWhole && collage.pieces.size() <= kMostPieces ? std::optional(collage) : std::nullopt;
  }

  SmallVector<Piece> pieces;
  /// Null if the pieces cover it.
  Value background = {};
};

} // namespace

/// A reader that takes each element several times would choose as often, and a product only loads.
static bool hasOnePlainReader(Value tensor) {
  auto reader = tensor.hasOneUse() ? dyn_cast<linalg::GenericOp>(*tensor.user_begin()) : nullptr;
  return isRegular(reader) && reader->getBlock() == tensor.getParentBlock() &&
         reader.isDpsInput(&*tensor.use_begin()) &&
         reader.getMatchingIndexingMap(&*tensor.use_begin()).isPermutation() &&
         !isTranspose(reader) && !isSumOfProducts(reader);
}

/// The piece's element where the loops stand, if they stand in it.
static Value choose(Emitter &e, const Piece &piece, Value whole, Value otherwise) {
  Symbols symbols;
  Expr isInside = true;
  SmallVector<Value> place;
  for (auto [axis, start, size] : llvm::enumerate(piece.starts, sizesOf(e, piece.tensor))) {
    Expr index = e(linalg::IndexOp::create(e, axis)) - numberOf(e, start);
    place.push_back(e.index(index));
    // Narrow indices fill fewer registers.
    Polynomial room = symbols.shapeOf(whole)[axis];
    unsigned width = room.constant().value_or(INT64_MAX) <= INT32_MAX ? 32 : 64;
    if (symbols.shapeOf(piece.tensor)[axis] != room)
      isInside = isInside & (index.toInt(width).asUnsigned() < size.toInt(width));
  }
  auto read = [&](OpBuilder &, Location) {
    scf::YieldOp::create(e, Value(tensor::ExtractOp::create(e, piece.tensor, place)));
  };
  return scf::IfOp::create(e, e.value(isInside), read,
                           [&](OpBuilder &, Location) { scf::YieldOp::create(e, otherwise); })
      .getResult(0);
}

static void inlineCopies(Operation *op) {
  Value whole = op->getResult(0);
  Type element = getElementTypeOrSelf(whole);
  std::optional<Collage> collage = hasOnePlainReader(whole) ? Collage::of(whole) : std::nullopt;
  // Without mask registers, narrow elements would be loaded one at a time.
  if (!collage || (bytesOf(element) < 4 && !Target::of(op).hasMaskRegisters))
    return;
  Emitter e(op);
  auto body = [&](ArrayRef<Expr>) {
    Value chosen = collage->background ? collage->background : e.value(0, element);
    for (const Piece &piece : llvm::reverse(collage->pieces))
      chosen = choose(e, piece, whole, chosen);
    return e(chosen);
  };
  replace(op,
          buildGeneric(e, {}, emptyLike(e, whole), e.getMultiDimIdentityMap(rankOf(whole)), body)
              .getResult(0));
}

namespace {

struct InlineCopies : piton::impl::InlineCopiesPassBase<InlineCopies> {
  void runOnOperation() override {
    for (auto function : getOperation().getOps<func::FuncOp>()) {
      auto copies = llvm::filter_to_vector(opsIn<Operation *>(function),
                                           llvm::IsaPred<PadOp, tensor::InsertSliceOp>);
      llvm::for_each(copies, inlineCopies);
      if (!copies.empty())
        eraseDeadOps(function);
    }
  }
};

} // namespace
} // namespace piton::kernel
