#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <string>

namespace halation::assimp {

struct Allowance {
    uint64_t seconds;  // Of processor time, so that a busy machine does not fail good files.
    uint64_t bytes;    // Of address space.
};

// A running program, whose only link to the world is a socket on its standard input. It is ended and reaped
// with this object.
class Child {
public:
    // Throws Error if it cannot be started.
    Child(const std::filesystem::path& program, const std::string& argument);
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child();

    [[nodiscard]] int socket() const { return socket_; }

    // Returns the limits now in force, which are lower where this process's own are.
    [[nodiscard]] Allowance allow(const Allowance& wanted) const;

    // Ends it, and returns its status as waitpid gives it: its own, if it was ending anyway.
    int stop();

private:
    int socket_ = -1;
    pid_t pid_ = 0;
};

// Where halation-assimp is installed. Throws Error if it is not.
[[nodiscard]] std::filesystem::path find_program();

}  // namespace halation::assimp
