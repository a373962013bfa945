#include "support.h"

#include <pthread.h>

#define DOUBLING(type)                                                                             \
  "func.func @twice(%x: " type ") -> " type " {\n"                                                 \
  "%y = nd.add %x, %x : (" type ", " type ") -> " type "\n"                                        \
  "return %y : " type "\n}"

static const char kShort[] = DOUBLING("tensor<3xf32>"), kLong[] = DOUBLING("tensor<1000000xf32>");

static const char *generate(const char *source, int asAscendC, int64_t blocks, int64_t localBytes) {
  return pitonGenerate(source, strlen(source), asAscendC, blocks, localBytes);
}

static int has(const char *text, const char *part) {
  return (text && strstr(text, part)) || (fputs(text ? text : pitonDiagnostics(), stderr), 0);
}

static void theKernelsRun(void) {
  const char *text = generate(kShort, 0, 0, 0);
  CHECK(has(text, "nd.launch") && has(text, "lt.add"));
  PitonModule *module = pitonCompile(text, strlen(text), NULL);
  CHECK(module);
  DLManagedTensor x = FLOATS(((float[]){1, 2, 3}), 3);
  CHECK(HOLDS(call(module, "twice", &x, NULL), 2, 4, 6));
  pitonDestroy(module);
}

static void bothKindsOfProgramBecomeAscendC(void) {
  CHECK(has(generate(kShort, 1, 0, 0), "Add("));
  CHECK(has(generate("func.func @meet() { lt.sync_all return }", 1, 0, 0),
            "extern \"C\" __global__ __aicore__ void meet()"));
}

static void zeroStandsForTheDefaults(void) {
  char *byDefault = strdup(generate(kLong, 0, 0, 0));
  CHECK(!strcmp(byDefault, generate(kLong, 0, 8, 192 * 1024)));
  CHECK(strcmp(byDefault, generate(kLong, 0, 3, 0)));
  CHECK(strcmp(byDefault, generate(kLong, 0, 0, 16 * 1024)));
  free(byDefault);
}

static void aFailureGivesNull(void) {
  CHECK(!generate("func.func", 0, 0, 0) && said("error:"));
  CHECK(!generate(DOUBLING("tensor<3xf64>"), 1, 0, 0) && said(":2:") && said("no kernel"));
  CHECK(!generate(kShort, 0, -1, 0) && said("error:"));
  CHECK(!generate(kShort, 0, 0, -1) && said("error:"));
  CHECK(generate(kShort, 0, 0, 0) && !*pitonDiagnostics());
}

static void *generateAnother(void *unused) {
  CHECK(generate(kShort, 1, 0, 0));
  return unused;
}

static void eachThreadKeepsItsText(void) {
  const char *text = generate(kShort, 0, 0, 0);
  pthread_t other;
  CHECK(!pthread_create(&other, NULL, generateAnother, NULL) && !pthread_join(other, NULL));
  CHECK(has(text, "lt.add") && !strstr(text, "#include"));
}

int main(void) {
  theKernelsRun();
  bothKindsOfProgramBecomeAscendC();
  zeroStandsForTheDefaults();
  aFailureGivesNull();
  eachThreadKeepsItsText();
  return 0;
}
