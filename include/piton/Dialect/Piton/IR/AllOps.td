// For the reference page.
include "piton/Dialect/Piton/IR/KernelOps.td"
include "piton/Dialect/Piton/IR/LayerOps.td"
include "piton/Dialect/Piton/IR/LocalOps.td"
include "piton/Dialect/Piton/IR/PitonOps.td"
include "piton/Dialect/Piton/IR/TensorOps.td"
include "piton/Dialect/Piton/IR/TileOps.td"
