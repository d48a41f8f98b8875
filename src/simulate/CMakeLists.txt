halation_floor(simulate halation_animate halation_structure PkgConfig::bullet Eigen3::Eigen)
halation_add_kernels(simulate SimulateKernels)
