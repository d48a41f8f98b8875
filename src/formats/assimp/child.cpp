#include "formats/assimp/child.h"

#include <halation/error.h>

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <link.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "core/sanitizer.h"

namespace halation::assimp {
namespace {

namespace fs = std::filesystem;

// Returns an error number. posix_spawn, unlike fork, is safe beside other threads and copies no memory.
int spawn(pid_t& pid, const fs::path& program, const std::string& argument, int input) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);

    // The time limit is a signal, which this process may have blocked or ignored.
    sigset_t none, time_limit;
    sigemptyset(&none);
    sigemptyset(&time_limit);
    sigaddset(&time_limit, SIGXCPU);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &time_limit);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    char* const arguments[] = {const_cast<char*>(program.c_str()), const_cast<char*>(argument.c_str()),
                               nullptr};
    const int error = posix_spawn(&pid, program.c_str(), &actions, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

uint64_t set_limit(pid_t pid, decltype(RLIMIT_AS) resource, uint64_t wanted) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, wanted);
    prlimit(pid, resource, &limit, nullptr);
    return limit.rlim_cur;
}

// The program or shared library that holds this code.
fs::path own_binary() {
    Dl_info symbol{};
    void* found = nullptr;
    dladdr1(reinterpret_cast<void*>(&own_binary), &symbol, &found, RTLD_DL_LINKMAP);
    const auto* binary = static_cast<const link_map*>(found);
    std::error_code ignored;
    return fs::canonical(binary != nullptr && *binary->l_name != 0 ? binary->l_name : "/proc/self/exe",
                         ignored);
}

}  // namespace

Child::Child(const fs::path& program, const std::string& argument) {
    int ends[2] = {-1, -1};
    const int error = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0
                          ? spawn(pid_, program, argument, ends[1])
                          : errno;
    close(ends[1]);
    socket_ = ends[0];
    if (error == 0) return;
    close(socket_);
    throw Error(fmt::format("cannot start {}: {}", program.string(), std::generic_category().message(error)));
}

Child::~Child() {
    stop();
    close(socket_);
}

Allowance Child::allow(const Allowance& wanted) const {
    // For a program that stalls without using the processor.
    const timeval patience{.tv_sec = time_t(10 * wanted.seconds)};
    setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(socket_, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    set_limit(pid_, RLIMIT_CORE, 0);
#ifdef HALATION_SANITIZER  // It reserves terabytes.
    return {set_limit(pid_, RLIMIT_CPU, wanted.seconds), wanted.bytes};
#else
    return {set_limit(pid_, RLIMIT_CPU, wanted.seconds), set_limit(pid_, RLIMIT_AS, wanted.bytes)};
#endif
}

int Child::stop() {
    int status = 0;
    const pid_t pid = std::exchange(pid_, 0);
    if (pid == 0 || waitpid(pid, &status, WNOHANG) != 0) return status;
    kill(pid, SIGKILL);
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

fs::path find_program() {
    constexpr std::string_view name = "halation-assimp";
    const fs::path folder = own_binary().parent_path();
    for (const fs::path& place :
         {folder, folder.parent_path() / "libexec/halation", fs::path(HALATION_ASSIMP_FOLDER)}) {
        if (place.is_absolute() && access((place / name).c_str(), X_OK) == 0) return place / name;
    }
    throw Error(
        fmt::format("this format needs the program {}, which is not in {} or ../libexec/halation from there",
                    name, folder.string()));
}

}  // namespace halation::assimp
