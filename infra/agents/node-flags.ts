/**
 * How both agents are run, on the boxes and in the demo. They mostly wait, so V8's optimising compilers, its helper
 * threads and a roomy heap would only hold memory. The heap's limit lies below the units' MemoryMax.
 */
export const NODE_FLAGS = [
  "--no-opt",
  "--no-maglev",
  "--optimize-for-size",
  "--single-threaded",
  "--expose-gc",
  "--max-old-space-size=384",
];
