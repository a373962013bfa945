#include "support.h"

static const char kSource[] = "struct Tiling { int count; };\n"
                              "template <typename T>\n"
                              "__global__ __aicore__ void fill(T *y, Tiling t) {\n"
                              "  for (int i = 0; i < t.count; ++i) y[i] = VALUE;\n"
                              "}";

static PitonModule *compile(const char *name, const char *first, const char *second) {
  const char *flags[] = {first, second};
  PitonOptions options = {.fileName = name};
  return pitonCompileWithFlags(kSource, strlen(kSource), &options, flags, second ? 2 : 1);
}

static DLManagedTensor *fill(PitonModule *module, DLManagedTensor *y, const char *json) {
  PitonString text = {json, (int64_t)strlen(json)}, *handle = &text;
  DLManagedTensor tiling = tensorOf((void *)&handle, kDLOpaqueHandle, 64, 0, NULL);
  return call(module, "fill<float>", y, &tiling);
}

static void aStructTakesJsonOrBytes(void) {
  PitonModule *module = compile("fill.cpp", "-DVALUE=7", "--entry=fill<float>");
  CHECK(module);
  const PitonFunction *function = pitonFindFunction(module, "fill<float>");
  CHECK(!strcmp(pitonArgumentElement(function, 0), "bytes"));
  CHECK(pitonArgumentIsOutput(function, 0) && !pitonArgumentIsOutput(function, 1));

  float memory[3] = {0};
  int32_t count = 2;
  DLManagedTensor y = FLOATS(memory, 3), bytes = tensorOf(&count, kDLInt, 32, 0, NULL);
  CHECK(HOLDS(fill(module, &y, "{\"count\": 1}"), 7, 0, 0));
  CHECK(HOLDS(call(module, "fill<float>", &y, &bytes), 7, 7, 0) && memory[1] == 7);
  CHECK(!fill(module, &y, "{}") && said("fill.cpp:3:46: error:") && said("the field 'count'"));
  CHECK(!fill(module, &y, "{\"count\": 4}") && said("fill.cpp:4:") && said("element 3 of y"));
  pitonDestroy(module);
}

static void mistakesAreNamed(void) {
  CHECK(!compile("fill.cpp", "--entry=fill<float>", NULL) && said("fill.cpp:4:44: error:"));
  CHECK(!compile("fill.cpp", "--tiling-key=one", NULL) && said("not 'one'"));
  CHECK(!compile("fill.mlir", "-DVALUE=7", NULL) && said("is read as MLIR"));
}

int main(void) {
  aStructTakesJsonOrBytes();
  mistakesAreNamed();
}
