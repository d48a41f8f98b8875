halation_floor(cuda halation_render)
if(NOT HALATION_CUDA)
  return()
endif()

target_sources(halation_cuda PRIVATE gpu.cu)
target_link_libraries(halation_cuda PUBLIC CUDA::cudart_static)
target_compile_definitions(halation_cuda PUBLIC HALATION_CUDA
                                         PRIVATE $<$<BOOL:${HALATION_CUDA_MEGAKERNEL}>:HALATION_CUDA_MEGAKERNEL>)
# Denormals are flushed and quotients are approximate, as in the CPU's kernels. Diagnostic 20012 is about GLM's
# headers. The others are about calls to host code, which nvcc would compile into nothing.
set(flags --expt-relaxed-constexpr -ftz=true -prec-div=false -prec-sqrt=false -diag-suppress=20012
          -diag-error=20011 -diag-error=20014)
target_compile_options(halation_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${flags}>")
