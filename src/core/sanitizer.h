#pragma once

// GCC and Clang have different ways of saying which sanitizer is on.
#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define HALATION_SANITIZER
#elif __has_feature(thread_sanitizer)
#define HALATION_THREAD_SANITIZER
#endif
#elif defined(__SANITIZE_ADDRESS__)
#define HALATION_SANITIZER
#elif defined(__SANITIZE_THREAD__)
#define HALATION_THREAD_SANITIZER
#endif

#ifdef HALATION_THREAD_SANITIZER
#define HALATION_SANITIZER
#endif
