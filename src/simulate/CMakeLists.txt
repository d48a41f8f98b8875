halation_floor(simulate halation_animate PkgConfig::bullet Eigen3::Eigen)
halation_add_kernels(simulate SimulateKernels)
