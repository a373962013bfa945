#include "support.h"

#include <pthread.h>

static PitonModule *module;
static int deletions;

typedef struct Reply {
  DLManagedTensor *result;
  const char *failure;
  /// If so, the result is the module's own `negated` of the input.
  int callsAgain;
  /// If not null, the callback waits here.
  pthread_barrier_t *meeting;
} Reply;

static const char *host(void *user, DLManagedTensor *const *inputs, size_t inputCount,
                        DLManagedTensor **results, const char *const *elements,
                        size_t resultCount) {
  const Reply *reply = user;
  CHECK(inputCount == 1 && resultCount == 1 && !strcmp(elements[0], "f32"));
  if (reply->meeting)
    pthread_barrier_wait(reply->meeting);
  results[0] = reply->callsAgain ? call(module, "negated", inputs[0], NULL) : reply->result;
  return reply->failure;
}

static DLManagedTensor *ask(Reply *reply) {
  DLManagedTensor x = FLOATS(((float[]){1, 2}), 2);
  pitonRegisterCallback(module, "host", reply ? host : NULL, reply);
  return call(module, "ask", &x, NULL);
}

static void countDeletion(DLManagedTensor *tensor) { deletions += tensor != NULL; }

static void resultsAreTakenOver(void) {
  DLManagedTensor result = FLOATS(((float[]){1, 2, 3, 4, 5}), 3);
  result.dl_tensor.strides = (int64_t[]){2};
  result.deleter = countDeletion;
  CHECK(HOLDS(ask(&(Reply){.result = &result}), 1, 3, 5) && deletions == 1);
  CHECK(!ask(&(Reply){.result = &result, .failure = "too late"}) && deletions == 2);
}

/// Every result is `user`, or the input if that is null.
static const char *echo(void *user, DLManagedTensor *const *inputs, size_t inputCount,
                        DLManagedTensor **results, const char *const *elements,
                        size_t resultCount) {
  CHECK(inputCount == 1 && resultCount == 2 && !strcmp(elements[1], "f32"));
  results[0] = results[1] = user ? user : inputs[0];
  return NULL;
}

static void aTensorGivenTwiceIsDeletedOnce(void) {
  DLManagedTensor x = FLOATS(((float[]){1, 2}), 2), result = FLOATS((float[]){5}, 1);
  pitonRegisterCallback(module, "echo", echo, NULL);
  CHECK(HOLDS(call(module, "ask_for_two", &x, NULL), 2, 4));
  result.deleter = countDeletion;
  deletions = 0;
  pitonRegisterCallback(module, "echo", echo, &result);
  CHECK(HOLDS(call(module, "ask_for_two", &x, NULL), 10) && deletions == 1);
}

static int failsWith(Reply *reply, const char *text) {
  return !ask(reply) && said("program.mlir:8:8: error: 'nd.numpy_function' op") && said(text);
}

static void failuresAreErrorsAtTheOp(void) {
  DLManagedTensor matrix = FLOATS((float[]){1}, 1, 1);
  DLManagedTensor integers = tensorOf((int32_t[]){1}, kDLInt, 32, 1, (int64_t[]){1});
  CHECK(failsWith(NULL, "'host', which is not registered"));
  CHECK(failsWith(&(Reply){.failure = "out of paper"}, "failed: out of paper"));
  CHECK(failsWith(&(Reply){.result = NULL}, "is null"));
  CHECK(failsWith(&(Reply){.result = &matrix}, "gave 1x1xf32"));
  CHECK(failsWith(&(Reply){.result = &integers}, "gave 1xi32"));
}

static void aCallbackMayCallItsModule(void) {
  CHECK(HOLDS(ask(&(Reply){.callsAgain = 1}), -1, -2) && !*pitonDiagnostics());
}

static void *askOften(void *start) {
  for (int step = 0; step < 50; ++step) {
    float value = *(float *)start + step;
    DLManagedTensor x = FLOATS(&value, 1);
    CHECK(HOLDS(call(module, "ask", &x, NULL), -value));
  }
  return NULL;
}

/// No call gets past the barrier unless all four are running at once.
static void callsWithoutVariablesRunTogether(void) {
  pthread_barrier_t meeting;
  pthread_t threads[4];
  float starts[] = {100, 200, 300, 400};
  Reply reply = {.callsAgain = 1, .meeting = &meeting};
  CHECK(!ask(NULL));
  pthread_barrier_init(&meeting, NULL, 4);
  pitonRegisterCallback(module, "host", host, &reply);
  for (int at = 0; at < 4; ++at)
    CHECK(!pthread_create(&threads[at], NULL, askOften, &starts[at]));
  for (int at = 0; at < 4; ++at)
    pthread_join(threads[at], NULL);
  // Diagnostics belong to a thread.
  CHECK(said("is not registered"));
}

int main(int argc, char **argv) {
  module = compileFile(argv[argc - 1]);
  resultsAreTakenOver();
  aTensorGivenTwiceIsDeletedOnce();
  failuresAreErrorsAtTheOp();
  aCallbackMayCallItsModule();
  callsWithoutVariablesRunTogether();
  pitonDestroy(module);
  return 0;
}
