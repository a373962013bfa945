// Functions whose outputs are their inputs, named for the type.

func.func @f16(%x: memref<?xf16> {piton.out}) { return }
func.func @bf16(%x: memref<?xbf16> {piton.out}) { return }
func.func @f32(%x: memref<?xf32> {piton.out}) { return }
func.func @f64(%x: memref<?xf64> {piton.out}) { return }
func.func @i1(%x: memref<?xi1> {piton.out}) { return }
func.func @i8(%x: memref<?xi8> {piton.out}) { return }
func.func @ui8(%x: memref<?xui8> {piton.out}) { return }
func.func @i16(%x: memref<?xi16> {piton.out}) { return }
func.func @ui16(%x: memref<?xui16> {piton.out}) { return }
func.func @i32(%x: memref<?xi32> {piton.out}) { return }
func.func @ui32(%x: memref<?xui32> {piton.out}) { return }
func.func @i64(%x: memref<?xi64> {piton.out}) { return }
func.func @four(%x: memref<4xf32> {piton.out}) { return }
func.func @matrix(%x: memref<?x?xf32> {piton.out}) { return }
func.func @cube(%x: memref<2x3x4xi32> {piton.out}) { return }
func.func @pair(%x: memref<4xf32> {piton.out}, %y: memref<?xf32> {piton.out}) { return }
func.func @scalars(%a: f32, %b: index, %c: f16, %d: bf16, %e: i1, %f: i8)
    -> (f32, index, f16, bf16, i1, i8) {
  return %a, %b, %c, %d, %e, %f : f32, index, f16, bf16, i1, i8
}
