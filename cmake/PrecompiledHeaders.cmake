# Two precompiled headers that the modules share, since most of a file's compile time goes to
# parsing the same system headers as its neighbours. The sanitize preset turns them off.

# faultline_precompile(<name> HEADERS <header>... [LIBRARIES <library>...])
function(faultline_precompile name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;LIBRARIES")
  file(CONFIGURE OUTPUT ${name}_headers.cpp CONTENT "")
  add_library(faultline_${name}_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}_headers.cpp)
  target_precompile_headers(faultline_${name}_headers PRIVATE ${arg_HEADERS})
  target_link_libraries(faultline_${name}_headers PRIVATE ${arg_LIBRARIES})
endfunction()

# faultline_use_headers(<target> standard|library)
function(faultline_use_headers target name)
  target_precompile_headers(${target} REUSE_FROM faultline_${name}_headers)
  # g++ uses a precompiled header only under the macros that it was compiled with.
  target_compile_definitions(${target} PRIVATE
    $<TARGET_PROPERTY:faultline_${name}_headers,COMPILE_DEFINITIONS>)
endfunction()

set(standard_headers
  <algorithm> <array> <chrono> <condition_variable> <deque> <filesystem> <functional> <map>
  <memory> <mutex> <optional> <ranges> <set> <span> <sstream> <string> <thread> <unordered_map>
  <unordered_set> <variant> <vector> <fmt/format.h>)
faultline_precompile(standard
  HEADERS ${standard_headers}
  LIBRARIES fmt::fmt)
faultline_precompile(library
  HEADERS ${standard_headers} <boost/json/value.hpp> <simdjson.h> <spdlog/spdlog.h>
  LIBRARIES Boost::json fmt::fmt simdjson::simdjson spdlog::spdlog)
