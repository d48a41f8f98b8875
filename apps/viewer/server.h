#pragma once

// HTTP on loopback, for the holder of a token. Only server.cpp knows cpp-httplib, which is slow to compile.
#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace halation::viewer {

// The files of page/, by name.
extern const std::map<std::string_view, std::string_view> page_files;

using Query = std::multimap<std::string, std::string>;

// Gives a reply's body, which is empty if there is nothing to say. It is called on many threads at once.
using Route = std::function<std::string(Query)>;

// Serves the page and the routes until the program ends. Port 0 is any free one. `on_ready` gets the page's
// address. Throws Error if the port cannot be had.
void serve(int port, const std::map<std::string_view, Route>& routes,
           const std::function<void(const std::string& url)>& on_ready);

}  // namespace halation::viewer
