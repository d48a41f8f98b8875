#pragma once

#include <sys/types.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace halation {

// The ffmpeg on PATH, running. It is ended with this object. Every call throws Error, with ffmpeg's own words
// if it has failed.
class Ffmpeg {
public:
    explicit Ffmpeg(std::vector<std::string> arguments);
    Ffmpeg(const Ffmpeg&) = delete;
    Ffmpeg& operator=(const Ffmpeg&) = delete;
    ~Ffmpeg();

    // To its standard input. This waits while ffmpeg is behind.
    void send(std::span<const uint8_t> bytes);

    // Ends its input, waits for it, and returns the start of what it has printed.
    std::string finish();

private:
    int wait();

    int input_ = -1, printed_ = -1;
    pid_t pid_ = 0;
};

// Throws Error if there is no ffmpeg, or it was built without this encoder.
void require_encoder(const std::string& encoder);

}  // namespace halation
