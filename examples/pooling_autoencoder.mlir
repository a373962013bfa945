// One training step of an autoencoder. The encoder mixes channels and pools; the decoder unpools
// at the encoder's indices and mixes the channels back.
//
// NumPy's gradients are central differences, in f64.
// RUN: %python -m example_answers pooling_autoencoder %t
// RUN: piton-run %s --input=%t/x.npy --input=%t/encoder.npy --input=%t/decoder.npy --atol=1e-5 \
// RUN:   --expect=%t/loss.npy --expect=%t/next_encoder.npy --expect=%t/next_decoder.npy

!scalar = tensor<f32>
!images = tensor<?x3x8x8xf32>
!features = tensor<?x4x8x8xf32>
!code = tensor<?x4x4x4xf32>
!places = tensor<?x4x4x4xi32>
!mix = tensor<3x4xf32>

func.func @main(%x: !images, %encoder: !mix, %decoder: !mix) -> (!scalar, !mix, !mix) {
  %tape, %loss = nd.tape ({
    nd.watch %encoder, %decoder : (!mix, !mix) -> ()
    %features = nd.einsum %x, %encoder {equation = "nchw,cf->nfhw"} : (!images, !mix) -> !features
    %code, %places = nd.max_pool2d %features {kernel_size = array<i64: 2>}
        : (!features) -> (!code, !places)
    %peaks = nd.max_unpool2d %code, %places {kernel_size = array<i64: 2>}
        : (!code, !places) -> !features
    %y = nd.einsum %peaks, %decoder {equation = "nfhw,cf->nchw"} : (!features, !mix) -> !images
    %error = nd.subtract %y, %x : (!images, !images) -> !images
    %squares = nd.square %error : (!images) -> !images
    %loss = nd.reduce_mean %squares : (!images) -> !scalar
    nd.yield %loss : !scalar
  }) : () -> (!nd.tape, !scalar)
  %slopes:2 = nd.gradient %tape, %loss, %encoder, %decoder
      : (!nd.tape, !scalar, !mix, !mix) -> (!mix, !mix)

  %next_encoder = func.call @descend(%encoder, %slopes#0) : (!mix, !mix) -> !mix
  %next_decoder = func.call @descend(%decoder, %slopes#1) : (!mix, !mix) -> !mix
  return %loss, %next_encoder, %next_decoder : !scalar, !mix, !mix
}

func.func private @descend(%weights: !mix, %slope: !mix) -> !mix {
  %rate = arith.constant dense<0.1> : !scalar
  %change = nd.scalar_mul %rate, %slope : (!scalar, !mix) -> !mix
  %next = nd.subtract %weights, %change : (!mix, !mix) -> !mix
  return %next : !mix
}
