#include "server.h"

#include <halation/error.h>

#include <fmt/format.h>
#include <httplib.h>
#include <unistd.h>

namespace halation::viewer {
namespace {

using Routes = std::map<std::string_view, Route>;

constexpr const char* loopback = "127.0.0.1";

const httplib::Headers safety_headers{
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"},
    {"Referrer-Policy", "no-referrer"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Cross-Origin-Opener-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cache-Control", "no-store"}};

const std::map<std::string, std::string> media_types{{".html", "text/html; charset=utf-8"},
                                                     {".css", "text/css; charset=utf-8"},
                                                     {".js", "text/javascript; charset=utf-8"},
                                                     {".svg", "image/svg+xml"}};

std::string random_token() {
    std::array<uint64_t, 2> bits{};
    if (getentropy(bits.data(), sizeof(bits)) != 0) throw Error("the system gives no random numbers");
    return fmt::format("{:016x}{:016x}", bits[0], bits[1]);
}

// It takes as long wherever the first difference is.
bool starts_with_secret(std::string_view text, std::string_view secret) {
    if (text.size() < secret.size()) return false;
    volatile int difference = 0;
    for (size_t i = 0; i < secret.size(); ++i) difference = difference | (text[i] ^ secret[i]);
    return difference == 0;
}

// Another site's name may lead here too, by DNS rebinding. The port is free, since a tunnel has its own.
bool is_loopback(std::string_view host) {
    if (const size_t end = host.find_last_not_of("0123456789"); end < host.size() && host[end] == ':')
        host = host.substr(0, end);
    return host == loopback || host == "localhost" || host == "[::1]";
}

void say(httplib::Response& response, int status, std::string_view message) {
    response.status = status;
    response.set_content(std::string(message), "text/plain; charset=utf-8");
}

void follow(const Route& route, const httplib::Request& request, httplib::Response& response) try {
    response.body = route(request.params);
    response.status = response.body.empty() ? 204 : 200;
    response.set_header("Content-Type", "application/octet-stream");
} catch (const std::invalid_argument& error) {
    say(response, 400, error.what());
} catch (const std::bad_alloc&) {
    say(response, 500, "there is not enough memory");
} catch (const std::exception& error) {
    say(response, 500, error.what());
}

// Everything lies under /TOKEN/, so that the page's own links carry the token, and no cookie is needed.
void answer(const std::string& root, const Routes& routes, const httplib::Request& request,
            httplib::Response& response) {
    const std::string host = request.get_header_value("Host");
    if (!is_loopback(host)) return say(response, 403, "The viewer answers only as localhost or 127.0.0.1.");
    if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host)
        return say(response, 403, "The viewer answers only its own page.");
    if (!starts_with_secret(request.path, root))
        return say(response, 403, "Open the whole address that halation view printed, with its token.");
    if (request.method != "GET") return say(response, 405, "The viewer takes only GET.");
    if (request.path == root) return response.set_redirect(root + "/");

    const std::string name = request.path == root + "/" ? "index.html" : request.path.substr(root.size() + 1);
    if (const auto route = routes.find(name); route != routes.end())
        return follow(route->second, request, response);
    const auto file = page_files.find(name);
    if (file == page_files.end()) return say(response, 404, "There is no such page.");
    response.set_content(std::string(file->second), media_types.at(std::filesystem::path(name).extension()));
}

}  // namespace

void serve(int port, const Routes& routes, const std::function<void(const std::string& url)>& on_ready) {
    const std::string root = '/' + random_token();
    httplib::Server server;
    server.set_default_headers(safety_headers).set_tcp_nodelay(true).set_keep_alive_max_count(1'000'000);
    // The default, SO_REUSEPORT, would share a port that is in use.
    server.set_socket_options([](socket_t socket) {
        const int on = 1;
        setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
    });
    // This comes before a request's body is read, so none ever is.
    server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
        answer(root, routes, request, response);
        return httplib::Server::HandlerResponse::Handled;
    });

    const int bound = port == 0                             ? server.bind_to_any_port(loopback)
                      : server.bind_to_port(loopback, port) ? port
                                                            : -1;
    if (bound < 0) throw Error(fmt::format("cannot listen on port {}: {}", port, std::strerror(errno)));
    on_ready(fmt::format("http://{}:{}{}/", loopback, bound, root));
    if (!server.listen_after_bind())
        throw Error(fmt::format("cannot go on listening: {}", std::strerror(errno)));
}

}  // namespace halation::viewer
