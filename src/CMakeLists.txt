faultline_module(base
  PRIVATE ${CMAKE_DL_LIBS} fmt::fmt PkgConfig::icu-uc PkgConfig::re2 Threads::Threads)
target_include_directories(faultline_base SYSTEM PUBLIC ${libcrypto_INCLUDE_DIRS})

faultline_module(model
  PUBLIC faultline::base
  PRIVATE fmt::fmt)

faultline_module(normalise INLINE_MORE
  PUBLIC faultline::model
  PRIVATE Boost::headers PkgConfig::libxxhash)

faultline_module(sketch INLINE_MORE
  PRIVATE hwy::hwy)
set_source_files_properties(sketch/simd_sketcher.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

faultline_module(cluster INLINE_MORE
  PUBLIC faultline::normalise faultline::sketch)

faultline_module(verdict
  PUBLIC faultline::model
  PRIVATE fmt::fmt)

faultline_module(suspects
  PUBLIC faultline::model
  PRIVATE fmt::fmt)

faultline_module(trend
  PUBLIC faultline::model
  PRIVATE fmt::fmt)

faultline_module(quarantine LIBRARY_HEADERS
  PUBLIC faultline::model
  PRIVATE fmt::fmt simdjson::simdjson)

faultline_module(owners
  PUBLIC faultline::model
  PRIVATE fmt::fmt)

# The public library of include/faultline. It needs no SQLite, curl or CUDA.
faultline_module(triage
  PUBLIC faultline::cluster faultline::parsers
  PRIVATE fmt::fmt)

faultline_module(report LIBRARY_HEADERS
  PUBLIC faultline::triage faultline::verdict
  PRIVATE Boost::json fmt::fmt)

faultline_module(store
  PUBLIC faultline::normalise
  # SQLiteCpp names the shared SQLite, so a static one must come before it.
  PRIVATE fmt::fmt PkgConfig::sqlite3 SQLiteCpp PkgConfig::libxxhash PkgConfig::libzstd)
file(GLOB migrations CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/schema/*.sql)
faultline_embed(store migration_files ${migrations})

faultline_module(client
  PUBLIC faultline::model)
target_include_directories(faultline_client SYSTEM PRIVATE ${libcurl_INCLUDE_DIRS})
set_source_files_properties(client/libcurl.cpp PROPERTIES
  COMPILE_DEFINITIONS FAULTLINE_LIBCURL="${libcurl_soname}")

faultline_module(github LIBRARY_HEADERS
  PUBLIC faultline::client simdjson::simdjson
  PRIVATE Boost::json fmt::fmt)

faultline_module(service LIBRARY_HEADERS
  PUBLIC faultline::owners faultline::quarantine faultline::store faultline::suspects
    faultline::trend faultline::triage faultline::verdict
  PRIVATE faultline::gpu spdlog::spdlog Threads::Threads)
target_compile_definitions(faultline_service PUBLIC FAULTLINE_VERSION="${PROJECT_VERSION}")

faultline_module(outbox LIBRARY_HEADERS
  PUBLIC faultline::github faultline::report faultline::service
  PRIVATE Boost::json spdlog::spdlog)

faultline_module(http LIBRARY_HEADERS
  PUBLIC faultline::outbox
  PRIVATE Boost::json Boost::url prometheus-cpp::core simdjson::simdjson spdlog::spdlog)
# g++ warns of a coroutine's frame with local types, unless it is in the file being compiled.
set_source_files_properties(http/server/session.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_subdirectory(web)
faultline_embed(http web_files ${web_files} ${PROJECT_SOURCE_DIR}/schema/openapi.yaml)
add_dependencies(faultline_http faultline_web)

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_library(faultline_cli OBJECT ${cli_sources})
target_link_libraries(faultline_cli PUBLIC
  faultline::http Boost::json CLI11::CLI11 hwy::hwy simdjson::simdjson spdlog::spdlog
  tomlplusplus::tomlplusplus)
set_source_files_properties(cli/highway_targets.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_options(faultline_cli INTERFACE LINKER:--as-needed)
faultline_use_headers(faultline_cli library)

add_executable(faultline)
target_link_libraries(faultline PRIVATE faultline_cli)
set_target_properties(faultline PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} USES_STATIC_LIBRARIES ${FAULTLINE_STATIC_LIBRARIES})

# What is installed or packaged uses the system's shared libraries, so that security updates reach it.
if(FAULTLINE_STATIC_LIBRARIES)
  add_executable(faultline_installed)
  target_link_libraries(faultline_installed PRIVATE faultline_cli)
  set_target_properties(faultline_installed PROPERTIES
    OUTPUT_NAME faultline RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/packaging)
endif()
