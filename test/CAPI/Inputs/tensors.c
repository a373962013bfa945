#include "support.h"

static PitonModule *module;

static void inputsMayHaveAnyStrides(void) {
  float data[] = {1, 2, 3, 4, 5, 6};
  DLManagedTensor x = FLOATS(data, 3, 2);
  CHECK(HOLDS(call(module, "negated", &x, NULL), -1, -2, -3, -4, -5, -6));
  x.dl_tensor.strides = (int64_t[]){1, 3};
  CHECK(HOLDS(call(module, "negated", &x, NULL), -1, -4, -2, -5, -3, -6));
  x.dl_tensor.strides = (int64_t[]){-2, 0};
  x.dl_tensor.byte_offset = 5 * sizeof(float);
  CHECK(HOLDS(call(module, "negated", &x, NULL), -6, -6, -4, -4, -2, -2));
  DLManagedTensor empty = FLOATS(NULL, 0, 2);
  CHECK(holds(call(module, "negated", &empty, NULL), data, 0));
}

static int refuses(DLManagedTensor x, const char *text) {
  return !call(module, "negated", &x, NULL) && said("input 0 of 'negated'") && said(text);
}

static void wrongInputsAreRefused(void) {
  float data[4] = {0};
  CHECK(refuses(FLOATS(data, 4), "4xf32"));
  CHECK(refuses(FLOATS(data, 2, -2), "negative size"));
  CHECK(refuses(FLOATS(NULL, 2, 2), "has no data"));
  CHECK(refuses(tensorOf(data, kDLInt, 32, 2, (int64_t[]){2, 2}), "2x2xi32"));
  CHECK(refuses(tensorOf(data, kDLFloat, 24, 0, NULL), "24 bits"));
  DLManagedTensor elsewhere = FLOATS(data, 2, 2);
  elsewhere.dl_tensor.device.device_type = kDLCUDA;
  CHECK(refuses(elsewhere, "not on the CPU"));
  CHECK(!call(module, "negated", NULL, NULL) && said("is missing"));
}

static void onlyOutputsAreChanged(void) {
  float from[] = {1, 2, 3, 4}, to[8] = {0};
  DLManagedTensor x = FLOATS(from, 4), y = FLOATS(to, 4);
  CHECK(HOLDS(call(module, "reverse", &x, NULL), 4, 3, 2, 1) && from[0] == 1);
  y.dl_tensor.strides = (int64_t[]){2};
  CHECK(HOLDS(call(module, "reverse", &x, &y), 4, 3, 2, 1));
  CHECK(sameBytes(to, (float[]){4, 0, 3, 0, 2, 0, 1, 0}, sizeof to));
}

static void anInputMayOverlapAnOutput(void) {
  float data[] = {1, 2, 3, 4, 5};
  DLManagedTensor x = FLOATS(data, 4), y = FLOATS(data + 1, 4), pair = FLOATS(data, 2);
  CHECK(HOLDS(call(module, "reverse", &x, &y), 4, 3, 2, 1));
  CHECK(sameBytes(data, (float[]){1, 4, 3, 2, 1}, sizeof data));
  CHECK(HOLDS(call(module, "swap", &pair, &pair), 4, 1) && data[0] == 4 && data[1] == 1);
}

static void outputsOutliveLaterCallsAndTheModule(void) {
  float data[] = {1, 2};
  int32_t number = -12;
  DLManagedTensor x = FLOATS(data, 1, 2), scalar = tensorOf(&number, kDLInt, 32, 0, NULL);
  DLManagedTensor *word = call(module, "spelled", &scalar, NULL);
  DLManagedTensor *once = call(module, "negated", &x, NULL);
  DLManagedTensor *twice = call(module, "negated", once, NULL);
  DLManagedTensor *constant = call(module, "constant", NULL, NULL);
  pitonDestroy(module);
  CHECK(HOLDS(once, -1, -2) && HOLDS(twice, 1, 2) && HOLDS(constant, 1, 2));
  CHECK(word && word->dl_tensor.dtype.code == kDLOpaqueHandle);
  const PitonString *text = *(const PitonString **)word->dl_tensor.data;
  CHECK(text->size == 3 && !memcmp(text->bytes, "-12", 3));
  word->deleter(word);
}

int main(int argc, char **argv) {
  module = compileFile(argv[argc - 1]);
  inputsMayHaveAnyStrides();
  wrongInputsAreRefused();
  onlyOutputsAreChanged();
  anInputMayOverlapAnOutput();
  outputsOutliveLaterCallsAndTheModule();
  return 0;
}
