cmake_minimum_required(VERSION 3.25)
project(faultline VERSION 0.2.0 LANGUAGES C CXX)

option(FAULTLINE_TESTS "Build the tests" ON)
option(FAULTLINE_WERROR "Treat warnings as errors" OFF)
set(FAULTLINE_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Modules.cmake)

add_subdirectory(gpu)
add_subdirectory(parsers)
add_subdirectory(src)
add_subdirectory(packaging)
if(FAULTLINE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
