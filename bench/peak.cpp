// Prints how many AVX2 instructions one core can do in a nanosecond, if none waits for another or for memory.
#include <immintrin.h>

#include <chrono>
#include <cstdio>

namespace {

constexpr int chains = 7, turns = 5'000'000;

// Processors have separate units for products and for sums, so it takes both to fill them.
[[gnu::target("avx2,fma")]] void keep_busy() {
    __m256 products[chains]{}, sums[chains]{}, operand = _mm256_set1_ps(1);
    for (int turn = 0; turn < turns; ++turn) {
#pragma GCC unroll chains
        for (int i = 0; i < chains; ++i) {
            products[i] = _mm256_fmadd_ps(operand, operand, products[i]),
            sums[i] = _mm256_add_ps(sums[i], operand);
            asm volatile(""
                         : "+x"(products[i]), "+x"(sums[i]),
                           "+x"(operand));  // Or the compiler would merge them.
        }
    }
}

}  // namespace

int main() {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < 10; ++i) keep_busy();
    const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
    std::printf("%f\n", 10.0 * turns * 2 * chains / time.count());
}
