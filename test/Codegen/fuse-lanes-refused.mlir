// Loops that must stay apart. Any fusion here would give a remark that no line expects.
//
// RUN: piton-opt %s --convert-lt-to-piton --canonicalize --cse --piton-fuse-lanes=remarks \
// RUN:   --verify-diagnostics -o /dev/null

!t = !lt.tensor<256xf32, vecin>
!any = !lt.tensor<?xf32, vecin>
!h = !lt.tensor<512xf16, vecin>

func.func @different_counts(%n: index, %m: index) {
  %a = lt.alloc : !t
  lt.abs %a, %a count(%n) : !t, !t
  // expected-remark-re @below {{did not fuse 'lt.sqrt' with 'lt.abs' at line {{[0-9]+}}: their numbers of lanes are not known to be equal}}
  lt.sqrt %a, %a count(%m) : !t, !t
  return
}

func.func @reader_runs_ahead() {
  %a = lt.alloc : !t
  %b = lt.alloc : !t
  %ahead = lt.slice %a offset(8) : !t -> !any
  lt.abs %a, %a count(128) : !t, !t
  // expected-remark @below {{a lane of one may touch the bytes of another lane of the other}}
  lt.sqrt %b, %ahead count(128) : !t, !any
  return
}

func.func @same_bytes_in_another_width() {
  %a = lt.alloc : !t
  %halves = lt.reinterpret_cast %a : !t -> !h
  lt.abs %a, %a count(128) : !t, !t
  // expected-remark @below {{may touch the bytes of another lane}}
  lt.sqrt %halves, %halves count(128) : !h, !h
  return
}

func.func @repeats_share_their_bytes() {
  %a = lt.alloc : !t
  %b = lt.alloc : !t
  %c = lt.alloc : !t
  lt.abs %b, %a mask(64) repeat(4) strides(1, 1, 0, 8) : !t, !t
  // expected-remark @below {{may touch the bytes of another lane}}
  lt.sqrt %c, %b mask(64) repeat(4) strides(1, 1, 8, 0) : !t, !t
  return
}

func.func @gather_may_read_any_lane() {
  %a = lt.alloc : !t
  %b = lt.alloc : !t
  %offsets = lt.alloc : !lt.tensor<256xui32, vecin>
  lt.abs %a, %a count(256) : !t, !t
  // expected-remark @below {{may touch the bytes of another lane}}
  lt.gather %b, %a, %offsets count(256) : !t, !t, !lt.tensor<256xui32, vecin>
  return
}

func.func @masks_of_different_periods() {
  %a = lt.alloc : !t
  %h = lt.alloc : !h
  lt.abs %h, %h mask(10) repeat(2) : !h, !h
  // expected-remark @below {{their repeats have different numbers of lanes}}
  lt.cast %a, %h round(none) mask(10) repeat(4) : !t, !h
  return
}

func.func @out_of_a_reduction() {
  %a = lt.alloc : !t
  %b = lt.alloc : !t
  lt.whole_reduce_sum %b, %a mask(64) repeat(4) : !t, !t
  // expected-remark @below {{the earlier one must see a whole repeat, or all lanes, before it has a result}}
  lt.sqrt %b, %b count(256) : !t, !t
  return
}

func.func @scalar_read_in_between() -> f32 {
  %a = lt.alloc : !t
  lt.abs %a, %a count(256) : !t, !t
  // expected-remark @below {{one of them does not work lane by lane}}
  %x = lt.get_value %a at(3) : !t -> f32
  // expected-remark @below {{an op between them uses the same bytes}}
  lt.sqrt %a, %a count(256) : !t, !t
  return %x : f32
}

func.func @source_is_overwritten_in_between(%s: f32) {
  %a = lt.alloc : !t
  %b = lt.alloc : !t
  lt.abs %b, %a count(256) : !t, !t
  lt.set_value %a, %s at(3) : !t, f32
  // expected-remark @below {{an op between them uses the same bytes}}
  lt.sqrt %b, %b count(256) : !t, !t
  return
}

func.func @barrier_in_between(%g: memref<256xf32>) {
  %a = lt.alloc : !t
  lt.data_copy %a, %g count(256) : !t, memref<256xf32>
  lt.sync_all
  lt.sqrt %a, %a count(256) : !t, !t
  return
}

func.func @dump_in_between() {
  %a = lt.alloc : !t
  lt.abs %a, %a count(256) : !t, !t
  lt.dump_tensor %a : !t
  lt.sqrt %a, %a count(256) : !t, !t
  return
}

func.func private @tensor_arguments_may_alias(%a: !t, %b: !t) {
  lt.abs %a, %a count(256) : !t, !t
  // expected-remark @below {{may touch the bytes of another lane}}
  lt.sqrt %b, %a count(256) : !t, !t
  return
}
