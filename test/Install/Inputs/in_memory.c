// Prints Piton's version, and the fault of a program that it compiles.

#include <piton-c/Piton.h>
#include <stdio.h>

int main(void) {
  const char source[] = "func.func @main() {\n"
                        "  %no = arith.constant dense<false> : tensor<i1>\n"
                        "  nd.assert %no {message = \"it ran\"} : (tensor<i1>) -> ()\n"
                        "  return\n"
                        "}";
  PitonModule *module = pitonCompile(source, sizeof source - 1, NULL);
  if (module)
    pitonCall(pitonFindFunction(module, "main"), NULL, 0, NULL, NULL);
  printf("%s\n%s", pitonVersion(), pitonDiagnostics());
  pitonDestroy(module);
  return !module;
}
