// Scores sentences of differing lengths: each by the mean weight of its words.
//
// The means are (0.5 + 2 - 1) / 3 = 0.5, 4 / 1 = 4, and (2 + 4) / 2 = 3.
// RUN: piton-run %s --input=6xi32=0,2,1,3,2,3 --input=3xi64=3,1,2 --input=4xf32=0.5,-1,2,4 \
// RUN:   --expect=3xf32=0.5,4,3 --expect=3x3xi32=0,2,1,3,-1,-1,2,3,-1

!words = tensor<?xi32>
!floats = tensor<?xf32>
!padded = tensor<?x?xi32>

// An entry function takes only dense tensors, so the sentences come as their two parts.
func.func @main(%words: !words, %lengths: tensor<?xi64>, %weights: !floats) -> (!floats, !padded) {
  %sentences = nd.ragged_from_row_lengths %words, %lengths
      : (!words, tensor<?xi64>) -> !nd.ragged<i32>

  // The region gets the words of all sentences at once, and the rows stay as they are.
  %weighted = nd.ragged_map %sentences ({
  ^bb0(%all: !words):
    %found = nd.gather %weights, %all : (!floats, !words) -> !floats
    nd.yield %found : !floats
  }) : (!nd.ragged<i32>) -> !nd.ragged<f32>
  %scores = nd.ragged_reduce %weighted {kind = "mean"} : (!nd.ragged<f32>) -> !floats

  %no_word = arith.constant dense<-1> : tensor<i32>
  %padded = nd.ragged_to_tensor %sentences, %no_word : (!nd.ragged<i32>, tensor<i32>) -> !padded
  return %scores, %padded : !floats, !padded
}
