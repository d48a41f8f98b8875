#pragma once

// GCC and Clang have different ways of saying so.
#ifdef __SANITIZE_ADDRESS__
#define HALATION_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HALATION_ADDRESS_SANITIZER
#endif
#endif
