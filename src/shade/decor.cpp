// The scalar copy, for code outside the kernels that shades one point at a time.
#include "shade/decor_kernel.cpp"  // NOLINT(bugprone-suspicious-include)
