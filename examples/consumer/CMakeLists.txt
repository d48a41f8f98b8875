cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(HALATION_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(halation GIT_REPOSITORY ${HALATION_REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(halation)
else()
  find_package(halation 0.1 REQUIRED)
endif()

add_executable(thumbnail ../thumbnail.cpp)
target_link_libraries(thumbnail PRIVATE halation::halation)
