#pragma once

namespace halation::assimp {

// From here on the process can only compute, and use the descriptors that it has: it cannot open a file,
// start a program or reach the network. Where the kernel has no seccomp this does nothing.
void enter_sandbox();

}  // namespace halation::assimp
