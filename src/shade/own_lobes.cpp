// The scalar copy, for code outside the kernels that shades one point at a time.
#include "shade/own_lobes_kernel.cpp"  // NOLINT(bugprone-suspicious-include)
