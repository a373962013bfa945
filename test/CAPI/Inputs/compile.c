#include "support.h"

static PitonModule *compile(const char *source, const PitonOptions *options) {
  return pitonCompile(source, strlen(source), options);
}

static void errorsNameTheirPlace(void) {
  CHECK(!compile("func.func @f() {\n  nd.nothing\n}", &(PitonOptions){.fileName = "mine.mlir"}));
  CHECK(said("mine.mlir:2:3: error:") && said("nd.nothing"));
  CHECK(!compile("ML\xefR cut short", NULL) && said("error:"));
}

static void functionsAreDescribed(void) {
  // The source ends where its size says, and not at a null.
  const char source[] = "func.func @f(%n: index, %y: memref<4xf16> {piton.out}) -> index {\n"
                        "  return %n : index\n"
                        "}\n"
                        "func.func private @hidden() { return }!";
  PitonModule *module = pitonCompile(source, sizeof source - 2, NULL);
  CHECK(module && !*pitonDiagnostics() && pitonFunctionCount(module) == 1);
  const PitonFunction *f = pitonFunctionAt(module, 0);
  CHECK(f == pitonFindFunction(module, "f") && !strcmp(pitonFunctionName(f), "f"));
  CHECK(!pitonFunctionAt(module, 1) && !pitonFindFunction(module, "hidden"));
  CHECK(!strcmp(pitonFunctionType(f), "(index, memref<4xf16>) -> index"));
  CHECK(pitonArgumentCount(f) == 2 && pitonOutputCount(f) == 2);
  CHECK(!strcmp(pitonArgumentElement(f, 1), "f16") && !pitonArgumentElement(f, 2));
  CHECK(!pitonArgumentIsOutput(f, 0) && pitonArgumentIsOutput(f, 1));
  CHECK(!call(module, "hidden", NULL, NULL) && said("the function is null"));
  pitonDestroy(module);
}

static void theCheckerCanBeAskedFor(void) {
  PitonModule *module =
      compile("func.func @f(%y: memref<8xf32> {piton.out}) {\n"
              "  %t = lt.alloc : !lt.tensor<8xf32, vecout>\n"
              "  lt.data_copy %y, %t count(8) : memref<8xf32>, !lt.tensor<8xf32, vecout>\n"
              "  return\n"
              "}",
              &(PitonOptions){.check = 1, .plain = 1});
  CHECK(module && !call(module, "f", NULL, NULL) && said("<source>:3:3: error: 'lt.data_copy'"));
  pitonDestroy(module);
}

int main(void) {
  errorsNameTheirPlace();
  functionsAreDescribed();
  theCheckerCanBeAskedFor();
  return 0;
}
