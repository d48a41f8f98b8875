#include "image/video/ffmpeg.h"

#include <halation/error.h>

#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <utility>

namespace halation {
namespace {

// Returns an error number.
int spawn(pid_t& pid, std::vector<std::string> arguments, int input, int output) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    // In a group of its own it misses Ctrl-C, and so lives to take the last frames and close the file.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    arguments.insert(arguments.begin(), {"ffmpeg", "-hide_banner"});
    std::vector<char*> pointers(arguments.size() + 1);
    std::ranges::transform(arguments, pointers.begin(), [](std::string& word) { return word.data(); });
    const int error = posix_spawnp(&pid, "ffmpeg", &actions, &attributes, pointers.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

std::string in_one_line(std::string_view text) {
    std::string line;
    for (const char c : text.substr(0, text.find_last_not_of('\n') + 1))
        line += c == '\n' ? "; " : std::string(1, c);
    return line;
}

}  // namespace

// What it prints goes to a file in memory, which cannot fill up and stall it. Its input is a socket, since
// only those can be written to without the risk of SIGPIPE.
Ffmpeg::Ffmpeg(std::vector<std::string> arguments) : printed_(memfd_create("ffmpeg", MFD_CLOEXEC)) {
    int ends[2] = {-1, -1};
    const int error = printed_ >= 0 && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0
                          ? spawn(pid_, std::move(arguments), ends[1], printed_)
                          : errno;
    close(ends[1]);
    input_ = ends[0];
    if (error == 0) return;
    close(input_), close(printed_);
    if (error == ENOENT)
        throw Error(
            "MP4 and WebM need ffmpeg, which is not on PATH; install it, or write a GIF or {frame}.png");
    throw Error(fmt::format("cannot start ffmpeg: {}", std::generic_category().message(error)));
}

Ffmpeg::~Ffmpeg() {
    if (pid_ != 0) kill(pid_, SIGKILL), wait();
    close(input_), close(printed_);
}

void Ffmpeg::send(std::span<const uint8_t> bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::send(input_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) throw Error("ffmpeg stopped reading: " + in_one_line(finish()));
        if (count > 0) bytes = bytes.subspan(count);
    }
}

std::string Ffmpeg::finish() {
    shutdown(input_, SHUT_WR);
    const int status = pid_ != 0 ? wait() : 0;
    std::string text(500, ' ');
    text.resize(std::max<ssize_t>(pread(printed_, text.data(), text.size(), 0), 0));
    if (status == 0) return text;
    const std::string end = WIFSIGNALED(status) ? fmt::format("signal {}", WTERMSIG(status))
                                                : fmt::format("exit code {}", WEXITSTATUS(status));
    throw Error(fmt::format("ffmpeg failed with {}{}{}", end, text.empty() ? "" : ": ", in_one_line(text)));
}

int Ffmpeg::wait() {
    int status = 0;
    const pid_t pid = std::exchange(pid_, 0);
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

void require_encoder(const std::string& encoder) {
    if (Ffmpeg({"-h", "encoder=" + encoder}).finish().find("Encoder " + encoder) != std::string::npos) return;
    throw Error(fmt::format("the ffmpeg on PATH was built without {}, which this format needs", encoder));
}

}  // namespace halation
