/**
 * How both agents are run, on the boxes and in the demo. They mostly wait, so V8's optimising compilers and its large
 * young generation would only hold memory. The heap's limit lies below the units' MemoryMax.
 */
export const NODE_FLAGS = [
  "--no-opt",
  "--no-maglev",
  "--no-sparkplug",
  "--max-semi-space-size=1",
  "--max-old-space-size=384",
];
