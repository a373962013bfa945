#include "support.h"

#include <pthread.h>

#define QUERY(arguments, body) "func.func @f(" arguments ") {\n" body "\nreturn\n}"

static const char kSum[] =
    QUERY("%a: tensor<2x1xf32>, %b: tensor<?xf32>",
          "%r = nd.add %a, %b : (tensor<2x1xf32>, tensor<?xf32>) -> tensor<f32>");
static const char kShape[] =
    QUERY("%a: tensor<4x?xf32>", "%r = nd.shape %a : (tensor<4x?xf32>) -> tensor<i32>");

static const char *ask(const char *query) { return pitonInferResults(query, strlen(query)); }

static int answers(const char *query, const char *expected) {
  const char *answer = ask(query);
  if (answer && !strcmp(answer, expected))
    return *pitonDiagnostics() == 0;
  return fputs(answer ? answer : pitonDiagnostics(), stderr), 0;
}

static int refuses(const char *query, const char *reason) {
  return (!ask(query) && said(reason)) || (fputs(pitonDiagnostics(), stderr), 0);
}

static void typesAndConstantsAreFollowed(void) {
  CHECK(answers(kSum, "tensor<2x?xf32>\n"));
  CHECK(answers(kShape, "tensor<2xi32> = 4 ?\n"));
  CHECK(
      answers(QUERY("%a: tensor<2x9xf16>", "%k = arith.constant dense<3> : tensor<i32>\n"
                                           "%r:2 = nd.top_k %a, %k : (tensor<2x9xf16>, tensor<i32>)"
                                           " -> (tensor<f16>, tensor<i64>)"),
              "tensor<2x3xf16>\ntensor<2x3xi64>\n"));
  CHECK(answers(QUERY("%n: i64", "%five = arith.constant 5 : i64\n"
                                 "%s = tensor.from_elements %n, %five : tensor<2xi64>\n"
                                 "%r = nd.zeros %s : (tensor<2xi64>) -> tensor<i1>"),
                "tensor<?x5xi1>\n"));
  CHECK(answers(QUERY("%c: tensor<i1>", "nd.assert %c : (tensor<i1>) -> ()"), ""));
}

static void aGradientTellsWhatIsUnconnected(void) {
  CHECK(answers("!v = tensor<3xf32>\n" QUERY(
                    "%a: !v, %b: !v",
                    "%tape, %y = nd.tape ({\n"
                    "  nd.watch %a : (!v) -> ()\n"
                    "  nd.watch %b : (!v) -> ()\n"
                    "  %e = nd.exp %b : (!v) -> !v\n"
                    "  nd.yield %e : !v\n"
                    "}) : () -> (!nd.tape, !v)\n"
                    "%g:2 = nd.gradient %tape, %y, %a, %b {unconnected_gradients = \"zero\"}"
                    " : (!nd.tape, !v, !v, !v) -> (!v, !v)"),
                "none\ntensor<3xf32>\n"));
}

static void aWrongOpIsRefused(void) {
  CHECK(refuses(QUERY("%a: tensor<2xf32>, %b: tensor<3xf32>",
                      "%r = nd.add %a, %b : (tensor<2xf32>, tensor<3xf32>) -> tensor<f32>"),
                "<query>:2:6: error: 'nd.add' op cannot broadcast"));
  CHECK(refuses(QUERY("%a: tensor<6xf32>",
                      "%s = arith.constant dense<4> : tensor<1xi32>\n"
                      "%r = nd.reshape %a, %s : (tensor<6xf32>, tensor<1xi32>) -> tensor<f32>"),
                "error: 'nd.reshape' op"));
  CHECK(refuses(QUERY("", "%r = nd.add : () -> tensor<f32>"), "error: 'nd.add' op"));
  CHECK(refuses(QUERY("%a: f32", "%r = nd.exp %a : (f32) -> tensor<f32>"), "error: 'nd.exp' op"));
  CHECK(refuses(QUERY("%a: tensor<*xf32>", "%r = nd.exp %a : (tensor<*xf32>) -> tensor<f32>"),
                "error: 'nd.exp' op"));
  CHECK(refuses(QUERY("%a: tensor<f32>", "%r = nd.gradient %a : (tensor<f32>) -> tensor<f32>"),
                "error: 'nd.gradient' op"));
  CHECK(refuses(QUERY("%a: tensor<f32>", "nd.cast %a : (tensor<f32>) -> ()"), "error: 'nd.cast'"));
}

static void whatIsNoQueryIsRefused(void) {
  const char *others[] = {
      "",
      "func.func private @f()",
      QUERY("", ""),
      QUERY("", "%c = arith.constant 1 : i32"),
      QUERY("", "%t = nd.tape ({ nd.yield }) : () -> !nd.tape"),
  };
  for (size_t at = 0; at < sizeof others / sizeof *others; ++at)
    CHECK(refuses(others[at], "a query is a function"));
  CHECK(refuses("func.func @f(", "<query>:1:"));
  CHECK(!pitonInferResults(kSum, sizeof kSum - 3));
}

static void *askMany(void *unused) {
  // That is more than one context serves.
  for (int round = 0; round < 2100; ++round)
    CHECK(answers(kShape, "tensor<2xi32> = 4 ?\n"));
  return unused;
}

static void eachThreadKeepsItsAnswer(void) {
  const char *answer = ask(kSum);
  pthread_t other;
  CHECK(!pthread_create(&other, NULL, askMany, NULL) && !pthread_join(other, NULL));
  CHECK(!strcmp(answer, "tensor<2x?xf32>\n"));
}

int main(void) {
  aWrongOpIsRefused();
  whatIsNoQueryIsRefused();
  typesAndConstantsAreFollowed();
  aGradientTellsWhatIsUnconnected();
  eachThreadKeepsItsAnswer();
  return 0;
}
