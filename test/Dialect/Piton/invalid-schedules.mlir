// RUN: piton-opt %s --split-input-file --verify-diagnostics -o /dev/null

// expected-error @below {{the strategy 'plain' takes 0 size(s) in 'tile', and 0 in 'registers'}}
module attributes {test.schedule = #piton.schedule<plain, tile = [8]>} {}

// -----

// expected-error @below {{the strategy 'rows' takes 2 size(s) in 'tile'}}
module attributes {test.schedule = #piton.schedule<rows, tile = [8]>} {}

// -----

// expected-error @below {{the strategy 'matmul' takes 3 size(s) in 'tile', and 2 in 'registers'}}
module attributes {test.schedule = #piton.schedule<matmul, tile = [8, 8]>} {}

// -----

// expected-error @below {{sizes are 1 to 16777216 in 'tile', and 1 to 320 in 'registers'}}
module attributes {test.schedule = #piton.schedule<scan, tile = [0]>} {}

// -----

// expected-error @below {{sizes are 1 to}}
module attributes {test.schedule = #piton.schedule<scan, tile = [16777217]>} {}

// -----

// expected-error @below {{sizes are 1 to}}
module attributes {test.schedule = #piton.schedule<columns, tile = [8, 8], registers = [321]>} {}

// -----

// expected-error @below {{the side of a square of registers is a power of two}}
module attributes {test.schedule = #piton.schedule<transpose, tile = [8, 8], registers = [6]>} {}

// -----

// expected-error @below {{expected 'tile'}}
module attributes {test.schedule = #piton.schedule<matmul, registers = [6, 16]>} {}

// -----

// expected-error @below {{split_rows, columns, matmul}}
module attributes {test.schedule = #piton.schedule<diagonal>} {}

// -----

// expected-error @below {{the columns in 'tile' are a multiple of those in 'registers'}}
module attributes {test.schedule = #piton.schedule<matmul, tile = [8, 24, 8], registers = [6, 16]>} {}
