// RUN: %export && %run_exported --input=i1=1 --input=i8=-1 --input=index=-5000000000 | FileCheck %s
// RUN: FileCheck %s --check-prefix=CODE --implicit-check-not=inline < %t.cpp

// CHECK: "é1" */ \ MinOf 100% -1 255 -5000000000
// CODE: Trap();
func.func @strings(%holds: i1, %byte: i8, %wide: index) {
  cf.assert %holds, "a \"line\"\nand one that ends in \\"
  lt.printf "\"é1\" */ \\ MinOf 100%% %d %u %d\n", %byte, %byte, %wide : i8, i8, index
  return
}
