// The 8 greatest of 128 scores, and their indices. Of equal scores, the earlier comes first.
//
// RUN: %python -m example_answers top_k %t
// DEFINE: %{run} = piton-run %s --input=%t/scores.npy --expect=%t/best.npy --expect=%t/where.npy
// RUN: %{run}
// RUN: %{run} --check

!scores = !lt.tensor<128xf32, vecin>
!indices = !lt.tensor<128xi32, veccalc>
// A record is a score and its index: 8 bytes, or the room of two f32 elements.
!records = !lt.tensor<256xf32, veccalc>
!run = !lt.tensor<64xf32, veccalc>
!merged = !lt.tensor<64xf32, veccalc>
!merged_words = !lt.tensor<64xi32, veccalc>
!best = !lt.tensor<8xf32, vecout>
!where = !lt.tensor<8xi32, vecout>

func.func @main(%x: memref<128xf32>, %values: memref<8xf32> {piton.out},
                %places: memref<8xi32> {piton.out}) {
  %zero = arith.constant 0 : i32
  %scores = lt.alloc : !scores
  %indices = lt.alloc : !indices
  lt.data_copy %scores, %x count(128) : !scores, memref<128xf32>
  lt.create_vec_index %indices, %zero count(128) : !indices, i32

  // Sort four runs of 32 records, each by falling score.
  %runs = lt.alloc : !records
  lt.sort32 %runs, %scores, %indices repeat(4) : !records, !scores, !indices
  %run0 = lt.slice %runs offset(0) : !records -> !run
  %run1 = lt.slice %runs offset(64) : !records -> !run
  %run2 = lt.slice %runs offset(128) : !records -> !run
  %run3 = lt.slice %runs offset(192) : !records -> !run

  // Only the first 8 of a run can be among the best 8 of all, so merge just those.
  %merged = lt.alloc : !merged
  lt.mrg_sort %merged, %run0, %run1, %run2, %run3 lengths(8, 8, 8, 8)
      : !merged, !run, !run, !run, !run

  // Take 8 records apart: pattern 1 packs the even elements, and pattern 2 the odd ones.
  %best = lt.alloc : !best
  %where = lt.alloc : !where
  %words = lt.reinterpret_cast %merged : !merged -> !merged_words
  %n = lt.gather_mask %best, %merged pattern(1) count(16) : !best, !merged -> index
  %m = lt.gather_mask %where, %words pattern(2) count(16) : !where, !merged_words -> index
  lt.data_copy %values, %best count(8) : memref<8xf32>, !best
  lt.data_copy %places, %where count(8) : memref<8xi32>, !where
  return
}
