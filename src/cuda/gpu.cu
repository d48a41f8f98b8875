// The only file that speaks to CUDA. Its runtime is linked statically, and looks for the driver when first
// called.
#include "cuda/schedule.h"

#include <halation/error.h>

#include <cuda_runtime.h>

#include <string>

namespace halation {
namespace {

constexpr int block_size = 128;

template <class Stage>
__global__ void __launch_bounds__(block_size) run_stage(const __grid_constant__ DeviceJob job, int count) {
    const int thread = int(blockIdx.x * block_size + threadIdx.x);
    if (thread < count) Stage::run(job, thread);
}

void check(cudaError_t status) {
    if (status == cudaSuccess) return;
    (void)cudaGetLastError();  // Or the next launch would report it again.
    if (status == cudaErrorMemoryAllocation) {
        size_t free = 0, total = 0;
        (void)cudaMemGetInfo(&free, &total);
        throw Error("the GPU has too little memory for this scene" +
                    (total > 0 ? " (" + std::to_string(total >> 20) + " MiB in all)" : "") +
                    "; use device cpu");
    }
    if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnsupportedPtxVersion)
        throw Error(
            "this build has no code for the GPU; configure it with -DCMAKE_CUDA_ARCHITECTURES=native");
    throw Error(std::string("the GPU failed: ") + cudaGetErrorString(status));
}

class Gpu final : public Processor {
public:
    Memory allocate(size_t bytes) override {
        void* address = nullptr;
        check(cudaMalloc(&address, bytes));
        Memory memory(address, cudaFree);
        check(cudaMemset(address, 0, bytes));
        return memory;
    }
    void upload(void* to, const void* from, size_t bytes) override {
        check(cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice));
    }
    void download(void* to, const void* from, size_t bytes) override {
        check(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost));
    }

    size_t slot_bytes() const override { return sizeof(device::Slot); }

    Outcome trace(const DeviceJob& job) override {
#ifdef HALATION_CUDA_MEGAKERNEL
        return device::run_megakernel(*this, job);
#else
        return device::run_wavefront(*this, job);
#endif
    }

    template <class Stage>
    void launch(const DeviceJob& job, int count) {
        run_stage<Stage><<<(count + block_size - 1) / block_size, block_size>>>(job, count);
        check(cudaGetLastError());
    }
};

}  // namespace

std::unique_ptr<Processor> open_gpu() {
    int count = 0, driver = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaSuccess && count > 0) return std::make_unique<Gpu>();
    (void)cudaDriverGetVersion(&driver);  // It gives 0 if there is none.
    throw Error(std::string("device cuda found no GPU: ") +
                (driver == 0 ? "no NVIDIA driver is installed" : cudaGetErrorString(status)));
}

}  // namespace halation
