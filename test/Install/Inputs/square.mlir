func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = nd.square %x : (tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
