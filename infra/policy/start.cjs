require("../package/strip-types.cjs");

// Pulumi loads a pack with `require`, through a TypeScript compiler that cannot read ES modules. An import goes to Node.
void import("./pack.ts");
