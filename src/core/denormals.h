#pragma once

#if defined(__SSE__)
#include <xmmintrin.h>
#endif

namespace halation {

// While it lives, this thread takes floats below 1e-38 as zero: many x86 processors need a hundred cycles for
// each.
class FlushDenormals {
#if defined(__SSE__)
public:
    FlushDenormals() : callers_mode_(_mm_getcsr()) {
        _mm_setcsr(callers_mode_ | flush_results | flush_operands);
    }
    FlushDenormals(const FlushDenormals&) = delete;
    FlushDenormals& operator=(const FlushDenormals&) = delete;
    ~FlushDenormals() { _mm_setcsr(callers_mode_); }

private:
    static constexpr unsigned flush_results = 0x8000, flush_operands = 0x40;
    unsigned callers_mode_;
#endif
};

}  // namespace halation
