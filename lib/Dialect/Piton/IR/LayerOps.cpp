// The verifiers of LayerOps.td.

#include "piton/Dialect/Piton/IR/LayerOps.h"

using namespace piton;

#include "piton/Dialect/Piton/IR/LayerEnums.cpp.inc"
#define GET_OP_CLASSES
#include "piton/Dialect/Piton/IR/LayerOps.cpp.inc"

bool PadOp::fits(RankedTensorType source, ArrayRef<int64_t> starts, RankedTensorType result) {
  if (source.getRank() != result.getRank() || std::ssize(starts) != result.getRank())
    return false;
  return llvm::all_of(llvm::zip_equal(starts, source.getShape(), result.getShape()), [](auto axis) {
    auto [start, size, room] = axis;
    return start >= 0 &&
           (ShapedType::isDynamic(room) || std::max<int64_t>(size, 0) <= room - start);
  });
}

LogicalResult PadOp::verify() {
  if (!fits(getSource().getType(), getStarts(), getType()))
    return emitOpError("needs a start for each axis, which places its source inside its result");
  return success();
}

LogicalResult WinogradOp::verify() {
  int64_t tile = getTileAttr().getInt();
  if ((tile != 2 && tile != 4) || getPadding().size() != 2)
    return emitOpError("needs a tile of 2 or 4, and a padding for each of two axes");
  ArrayRef<int64_t> image = getInput().getType().getShape(), planes = getType().getShape();
  if (getPart() == WinogradPart::Output)
    std::swap(image, planes);
  auto fits = [&] {
    int64_t count = (tile + 2) * (tile + 2);
    if (getPart() == WinogradPart::Filter)
      return image[0] == 3 && image[1] == 3 &&
             llvm::equal(planes, std::array{count, image[2], image[3]}, mayBeEqual);
    constexpr int64_t kAny = ShapedType::kDynamic;
    return llvm::equal(planes, std::array{count, image[0], kAny, kAny, image[3]}, mayBeEqual);
  };
  if (image.size() != 4 || !fits())
    return emitOpError("has shapes that do not fit its part and its tile");
  return success();
}

LogicalResult DotOp::verify() {
  Type word = getElementTypeOrSelf(getType());
  if (isa<TensorType>(getType()) ||
      !(getKind() == DotKind::Bf16 ? word.isF32() : word.isInteger(32)))
    return emitOpError("takes words of f32 for bf16x2, and otherwise of i32");
  return success();
}
