// Names from the source, and the file's own, become distinct C names that disturb nothing.
//
// UNSUPPORTED: sanitizers
// RUN: rm -rf %t && mkdir -p '%t/x*' && cd %t && cp %s 'x*/2 "a"--b.mlir'
// RUN: piton-compile 'x*/2 "a"--b.mlir' --emit=shared -o 'lib, names.so' --header names.h \
// RUN:   2>&1 | FileCheck %s --check-prefix=NUMBERED
// NUMBERED: warning: '@create' is 'lib_2_a_b_create_2' in C, since its plain name is taken
// RUN: %cxx %strict -fsyntax-only -I. -x c++ %S/Inputs/names.c
// RUN: %cc -std=c99 %strict -I. %S/Inputs/names.c 'lib, names.so' -Wl,-rpath,%t -o names
// RUN: ./names
//
// A prefix cannot reach the runtime's own names.
// RUN: piton-compile %s --prefix=piton_library --header - -o /dev/null | FileCheck %s
// CHECK: *lib_piton_library_create(void);
//
// Nor the C library's, such as pthread_create.
// RUN: piton-compile %s --prefix=pthread --header - -o /dev/null | FileCheck %s --check-prefix=LIBC
// RUN: piton-compile %s --prefix=timer --header - -o /dev/null | FileCheck %s --check-prefix=LIBC
// LIBC: *lib_{{pthread|timer}}_create(void);
//
// A longer one is free again.
// RUN: piton-compile %s --prefix=quick_sort --header - -o /dev/null | FileCheck %s --check-prefix=FREE
// FREE: *quick_sort_create(void);
//
// A prefix and a name do not join into a keyword.
// RUN: piton-compile %s --prefix=dynamic --header dynamic.h -o /dev/null
// RUN: %cxx %strict -fsyntax-only -x c++ dynamic.h
// RUN: FileCheck %s --check-prefix=KEYWORD < dynamic.h
// KEYWORD: int dynamic_cast_2(

func.func @a.b() -> i32 {
  %number = arith.constant 0 : i32
  return %number : i32
}

func.func @a_b() -> i32 {
  %number = arith.constant 1 : i32
  return %number : i32
}

func.func @"a__b"() -> i32 {
  %number = arith.constant 2 : i32
  return %number : i32
}

func.func @create() -> i32 {
  %number = arith.constant 3 : i32
  return %number : i32
}

func.func @context() -> i32 {
  %number = arith.constant 4 : i32
  return %number : i32
}

func.func @H() -> i32 {
  %number = arith.constant 5 : i32
  return %number : i32
}

func.func @int() -> i32 {
  %number = arith.constant 6 : i32
  return %number : i32
}

func.func @"*/\0A#error x /* ??/"() -> i32 {
  %number = arith.constant 7 : i32
  return %number : i32
}

func.func @"\C3\A9"() -> i32 {
  %number = arith.constant 8 : i32
  return %number : i32
}

func.func @lib_2_a_b_int() -> i32 {
  %number = arith.constant 9 : i32
  return %number : i32
}

func.func @malloc() -> i32 {
  %number = arith.constant 10 : i32
  return %number : i32
}

func.func @cast() -> i32 {
  %number = arith.constant 11 : i32
  return %number : i32
}
