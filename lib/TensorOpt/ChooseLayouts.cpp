// Puts the channels of convolutions last, and keeps them there from layer to layer.
//
//   %a = conv(%x, %f) : NCHW         %a = conv(transpose(%x), %f) : NHWC
//   %b = relu(%a) : NCHW        =>   %b = relu(%a) : NHWC
//   return %b                        return transpose(%b)
//
// The features of a pixel are then the columns of a product, so vectors are full however small the
// image is, and the filters are its right factor, which is packed once.

#include "Constants.h"
#include "Generics.h"
#include "LinalgReader.h"
#include "piton/Dialect/Piton/IR/Walks.h"
#include "piton/TensorOpt/Passes.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/ADT/TypeSwitch.h"

namespace piton {
#define GEN_PASS_DEF_CHOOSELAYOUTSPASS
#include "piton/TensorOpt/Passes.h.inc"
} // namespace piton

namespace piton::kernel {
namespace {

/// A tensor's axes are those of its batch, then those of its channels, and then the spatial ones.
struct ImageAxes {
  /// The order that has the channels last.
  SmallVector<int64_t> order() const {
    SmallVector<int64_t> axes = llvm::to_vector(llvm::seq(rank));
    std::rotate(axes.begin() + firstChannel, axes.begin() + firstSpatial, axes.end());
    return axes;
  }

  /// Nothing unless the channels' axes are neighbours, and are not the last.
  static std::optional<ImageAxes> withChannels(int64_t rank,
                                               function_ref<bool(int64_t)> isChannel) {
    auto axes = llvm::filter_to_vector(llvm::seq(rank), isChannel);
    if (axes.empty() || axes.back() - axes.front() + 1 != std::ssize(axes) ||
        axes.back() == rank - 1)
      return std::nullopt;
    return ImageAxes{axes.front(), axes.back() + 1, rank};
  }

  int64_t firstChannel, firstSpatial, rank;
};

struct Image {
  /// With its channels last.
  Value stored;
  ImageAxes axes;
};

class LayoutChooser {
public:
  LayoutChooser(func::FuncOp function, bool remarks) : constants(function), remarks(remarks) {
    for (Operation *op : opsIn<Operation *>(function))
      TypeSwitch<Operation *>(op)
          .Case<linalg::GenericOp, PadOp, tensor::InsertSliceOp, TensorReshapeOp>(
              [&](auto known) { visit(known); });
  }

private:
  /// Has the op's users read a transpose of what is stored.
  void replaceByImage(Operation *op, const Image &image) {
    Emitter e(op);
    Value result = op->getResult(0);
    AffineMap map = AffineMap::getPermutationMap(image.axes.order(), e.getContext());
    Value view = copied(e, image.stored, map, emptyLike(e, result));
    images[view] = image;
    // It stays until the end, so that no new value can be taken for it.
    result.replaceAllUsesWith(view);
  }

  Value withChannelsLast(Emitter &e, Value tensor, const ImageAxes &axes) {
    if (auto known = images.find(tensor);
        known != images.end() && known->second.axes.order() == axes.order())
      return known->second.stored;
    auto pad = tensor.getDefiningOp<PadOp>();
    if (!pad)
      return transposed(e, tensor, axes.order());
    return PadOp::create(e, withChannelsLast(e, pad.getSource(), axes),
                         transposed(e, pad.getDest(), axes.order()), pad.getBorder(),
                         applyPermutation(pad.getStarts(), axes.order()));
  }

  //===--- Ops that move data ---===//

  void visit(PadOp pad) {
    if (auto known = images.find(pad.getSource()); known != images.end()) {
      Emitter e(pad);
      replaceByImage(pad, {withChannelsLast(e, pad, known->second.axes), known->second.axes});
    }
  }

  void visit(tensor::InsertSliceOp insert) {
    auto known =
        images.find(images.contains(insert.getDest()) ? insert.getDest() : insert.getSource());
    if (known == images.end() || rankOf(insert.getSource()) != rankOf(insert))
      return;
    Emitter e(insert);
    ImageAxes axes = known->second.axes;
    Value source = withChannelsLast(e, insert.getSource(), axes),
          dest = withChannelsLast(e, insert.getDest(), axes);
    // Upstream's verifier takes a literal start for an element, even in a window that is empty.
    auto numbers = [&](ArrayRef<OpFoldResult> given) {
      return llvm::map_to_vector(applyPermutation(given, axes.order()), [&](OpFoldResult number) {
        return OpFoldResult(e.index(numberOf(e, number)));
      });
    };
    SmallVector<OpFoldResult> sizes = mixedSizesOf(e, source);
    replaceByImage(
        insert, {tensor::InsertSliceOp::create(e, source, dest, numbers(insert.getMixedOffsets()),
                                               sizes, numbers(insert.getMixedStrides())),
                 axes});
  }

  /// It passes the layout on if it keeps the batch, the channels and the spatial axes apart.
  void visit(TensorReshapeOp reshape) {
    auto known = images.find(reshape.getInput());
    if (known == images.end())
      return;
    auto [stored, from] = known->second;
    Polynomials before = symbols.shapeOf(reshape.getInput()), after = symbols.shapeOf(reshape);
    auto axesLike = [&](int64_t axis) {
      return llvm::filter_to_vector(llvm::seq(rankOf(reshape)), [&](int64_t other) {
        return productOf(ArrayRef(after).take_front(other)) ==
               productOf(ArrayRef(before).take_front(axis));
      });
    };
    auto channels = axesLike(from.firstChannel), spatial = axesLike(from.firstSpatial);
    if (channels.empty() || spatial.empty() || channels.back() >= spatial.front())
      return;
    Emitter e(reshape);
    ImageAxes axes{channels.back(), spatial.front(), rankOf(reshape)};
    replaceByImage(
        reshape,
        {reshaped(e, stored, applyPermutation(ArrayRef(sizesOf(e, reshape)), axes.order())), axes});
  }

  //===--- Ops that compute ---===//

  void visit(linalg::GenericOp op) {
    if (!isRegular(op))
      return;
    std::optional<ImageAxes> axes = prepareConvolution(op);
    for (OpOperand *input : op.getDpsInputOperands()) {
      if (auto known = images.find(input->get()); known != images.end()) {
        axes = axes ? axes : axesOfResult(op, op.getMatchingIndexingMap(input), known->second.axes);
        readInOrder(op, input, known->second.stored, known->second.axes.order());
        followMemory(op, op.getMatchingIndexingMap(input));
      }
    }
    op.walk([&](tensor::ExtractOp extract) {
      auto known = images.find(extract.getTensor());
      if (known == images.end())
        return;
      auto [stored, from] = known->second;
      axes = axes || from.rank != rankOf(op.getResult(0)) ? axes : from;
      extract.getIndicesMutable().assign(
          applyPermutation(llvm::to_vector(extract.getIndices()), from.order()));
      extract.getTensorMutable().assign(stored);
    });
    if (axes && !hasOnePixel(op.getResult(0), *axes))
      storeAsImage(op, *axes);
  }

  bool hasOnePixel(Value tensor, const ImageAxes &axes) {
    return productOf(ArrayRef(symbols.shapeOf(tensor)).drop_front(axes.firstSpatial)) == 1;
  }

  /// The result's channels are the axes that move with the input's.
  static std::optional<ImageAxes> axesOfResult(linalg::GenericOp op, AffineMap input,
                                               const ImageAxes &axes) {
    AffineMap channels =
                  input.getSliceMap(axes.firstChannel, axes.firstSpatial - axes.firstChannel),
              result = op.getIndexingMapsArray().back();
    return ImageAxes::withChannels(result.getNumResults(), [&](int64_t axis) {
      return channels.isFunctionOfDim(result.getDimPosition(axis));
    });
  }

  /// If the op is a convolution that is to change its layout, gives its operands their new ones.
  std::optional<ImageAxes> prepareConvolution(linalg::GenericOp op) {
    constexpr int64_t kFewestFeatures = 8;
    SmallVector<AffineMap> maps = op.getIndexingMapsArray();
    if (op.getNumDpsInputs() < 2 || op.getNumReductionLoops() == 0 || !hasWindows(maps[0]) ||
        !maps[1].isProjectedPermutation() || op.getBody()->getArgument(1).use_empty() ||
        !isa<TensorType>(op.getInputs()[1].getType()) || !constants.isWeight(op.getInputs()[1]))
      return std::nullopt;
    Value input = op.getInputs()[0], result = op.getResult(0);
    auto inFilters = [&](AffineExpr index) {
      return llvm::is_contained(maps[1].getResults(), index);
    };
    auto channelsOf = [&](AffineMap map) {
      return ImageAxes::withChannels(map.getNumResults(),
                                     [&](int64_t axis) { return inFilters(map.getResult(axis)); });
    };
    std::optional<ImageAxes> from = channelsOf(maps[0]), to = channelsOf(maps.back());
    if (!from || !to || hasOnePixel(result, *to))
      return std::nullopt;
    // A depthwise convolution, or one with few features, is not worth a transpose.
    int64_t features = to->firstSpatial - 1;
    bool isWide = !maps[0].isFunctionOfDim(maps.back().getDimPosition(features)) &&
                  symbols.estimate(symbols.shapeOf(result)[features]) >= kFewestFeatures;
    if (!isWide && !images.contains(input))
      return std::nullopt;

    Emitter e(op);
    readInOrder(op, op.getDpsInputOperand(0), withChannelsLast(e, input, *from), from->order());
    SmallVector<int64_t> order = llvm::to_vector(llvm::seq<int64_t>(maps[1].getNumResults()));
    std::ranges::stable_partition(order, [&](int64_t axis) {
      return !maps.back().isFunctionOfDim(maps[1].getDimPosition(axis));
    });
    readInOrder(op, op.getDpsInputOperand(1), transposed(e, op.getInputs()[1], order), order);
    if (remarks)
      emitRemark(sourceLine(op.getLoc())) << "'" << sourceOpName(op.getLoc())
                                          << "' has constant filters, so its channels come last";
    return to;
  }

  static void readInOrder(linalg::GenericOp op, OpOperand *operand, Value tensor,
                          ArrayRef<int64_t> order) {
    SmallVector<AffineMap> maps = op.getIndexingMapsArray();
    AffineMap &map = maps[operand->getOperandNumber()];
    map = AffineMap::getPermutationMap(order, op.getContext()).compose(map);
    op.setIndexingMapsAttr(Builder(op).getAffineMapArrayAttr(maps));
    operand->set(tensor);
  }

  /// Fusion expects the loops in the order of memory, so an operand that has them all orders them.
  static void followMemory(linalg::GenericOp op, AffineMap map) {
    if (!map.isPermutation())
      return;
    AffineMap renaming = inversePermutation(map);
    auto order = llvm::map_to_vector(llvm::seq(map.getNumResults()), [&](unsigned axis) -> int64_t {
      return map.getDimPosition(axis);
    });
    Builder builder(op);
    op.setIndexingMapsAttr(builder.getAffineMapArrayAttr(llvm::map_to_vector(
        op.getIndexingMapsArray(), [&](AffineMap one) { return one.compose(renaming); })));
    op.setIteratorTypesAttr(
        builder.getArrayAttr(applyPermutation(op.getIteratorTypes().getValue(), order)));
    op.walk([&](linalg::IndexOp index) { index.setDim(renaming.getDimPosition(index.getDim())); });
  }

  void storeAsImage(linalg::GenericOp op, const ImageAxes &axes) {
    Emitter e(op);
    Value start =
        op.getNumReductionLoops() == 0 ? emptyLike(e, op.getResult(0)) : op.getOutputs()[0];
    Value init = transposed(e, start, axes.order());
    auto twin = cast<linalg::GenericOp>(e.clone(*op));
    readInOrder(twin, twin.getDpsInitOperand(0), init, axes.order());
    twin.getResult(0).setType(cast<RankedTensorType>(init.getType()));
    followMemory(twin, twin.getIndexingMapsArray().back());
    replaceByImage(op, {twin.getResult(0), axes});
  }

  Constants constants;
  Symbols symbols;
  bool remarks;
  /// By the transposes that stand for them.
  DenseMap<Value, Image> images;
};

} // namespace

//===--- Transposes ahead of products ---===//

static bool feedsProduct(Value tensor) {
  if (!tensor.hasOneUse())
    return false;
  Operation *user = *tensor.user_begin();
  auto generic = dyn_cast<linalg::GenericOp>(user);
  return isa<TensorReshapeOp>(user) ? feedsProduct(user->getResult(0))
                                    : generic && isSumOfProducts(generic);
}

/// A product reads through a transpose, but not through arithmetic, such as attention's scale.
/// Ahead of the transpose, that can be fused into the kernel before.
static void moveAheadOfViews(linalg::GenericOp op) {
  if (op.getNumDpsInputs() != 1 || op.getInputs()[0].getType() != op.getResultTypes()[0] ||
      !llvm::all_of(op.getIndexingMapsArray(), [](AffineMap map) { return map.isIdentity(); }) ||
      op.hasIndexSemantics() || !isTranspose(op.getInputs()[0].getDefiningOp()) ||
      !feedsProduct(op.getResult(0)) || !isRegular(op))
    return;
  SmallVector<Operation *> views;
  Value source = op.getInputs()[0];
  for (Operation *view = source.getDefiningOp();
       source.hasOneUse() && (isTranspose(view) || isa_and_present<TensorReshapeOp>(view));
       view = source.getDefiningOp())
    source = views.emplace_back(view)->getOperand(0);
  if (views.empty())
    return;
  Emitter e(op);
  Value empty = emptyLike(e, source);
  auto early = cast<linalg::GenericOp>(e.clone(*op));
  early->setOperands({source, empty});
  early.setIndexingMapsAttr(
      e.getAffineMapArrayAttr(SmallVector(2, e.getMultiDimIdentityMap(rankOf(source)))));
  early.setIteratorTypesAttr(e.getArrayAttr(SmallVector<Attribute>(
      rankOf(source),
      linalg::IteratorTypeAttr::get(e.getContext(), utils::IteratorType::parallel))));
  early.getResult(0).setType(cast<RankedTensorType>(source.getType()));
  views.back()->setOperand(0, early.getResult(0));
  for (Operation *view : llvm::reverse(views))
    view->moveBefore(op);
  replace(op, views.front()->getResult(0));
}

namespace {

struct ChooseLayouts : piton::impl::ChooseLayoutsPassBase<ChooseLayouts> {
  using Base::Base;

  void runOnOperation() override {
    for (auto function : getOperation().getOps<func::FuncOp>()) {
      if (opsIn<linalg::GenericOp>(function).empty())
        continue;
      LayoutChooser chooser(function, remarks);
      eraseDeadOps(function);
      llvm::for_each(opsIn<linalg::GenericOp>(function), moveAheadOfViews);
    }
  }
};

} // namespace
} // namespace piton::kernel
