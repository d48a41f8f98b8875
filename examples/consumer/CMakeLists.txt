cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

# An installed halation if there is one, or else the sources at this address.
include(FetchContent)
FetchContent_Declare(halation GIT_REPOSITORY "${HALATION_REPOSITORY}" GIT_TAG main FIND_PACKAGE_ARGS 0.1)
FetchContent_MakeAvailable(halation)

add_executable(thumbnail ../thumbnail.cpp)
target_link_libraries(thumbnail PRIVATE halation::halation)
