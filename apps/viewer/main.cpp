// What `halation view` runs, once it has read its command line: halation-viewer MODEL [NAME TEXT]...
#include <halation/heap.h>

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>

#include "server.h"
#include "session.h"

namespace halation::viewer {
namespace {

void run(std::span<char*> words) {
    if (words.size() % 2 == 0)
        throw std::invalid_argument("this program is a part of halation view; run that");
    Flags flags;
    for (size_t i = 1; i < words.size(); i += 2) flags.emplace(words[i], words[i + 1]);
    const auto port = int(take_number(flags, "port", 0, 65535).value_or(0));
    const bool quiet = take(flags, "quiet") == "true";

    Session session(words.front(), std::move(flags));
    serve(port,
          {{"scene", std::bind_front(&Session::describe, &session)},
           {"picture", std::bind_front(&Session::picture, &session)},
           {"framing", std::bind_front(&Session::framing, &session)},
           {"depth", std::bind_front(&Session::depth, &session)}},
          [quiet](const std::string& url) {
              if (!quiet) fmt::print(stderr, "Open this address in a browser. Ctrl-C ends the viewer.\n");
              fmt::print("{}\n", url);
              std::fflush(stdout);
          });
}

}  // namespace
}  // namespace halation::viewer

int main(int argc, char** argv) try {
    // The viewer writes no files, so it has nothing to finish.
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int /*signal*/) { _exit(0); });
    halation::keep_freed_memory();
    halation::viewer::run({argv + 1, argv + argc});
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return dynamic_cast<const std::invalid_argument*>(&error) != nullptr ? 2 : 1;
}
