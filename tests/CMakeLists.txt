find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_program(PYTEST NAMES pytest-3 pytest REQUIRED)

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS support/*.cpp unit/*.cpp)
add_executable(unit_tests ${unit_sources} fuzz/targets.cpp)
target_compile_definitions(unit_tests PRIVATE FAULTLINE_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(unit_tests PRIVATE
  faultline::gpu faultline::http Boost::json GTest::gmock_main hwy::hwy rapidcheck
  PkgConfig::sqlite3 simdjson::simdjson spdlog::spdlog)
# Unoptimised tests compile in half the time; the code under test is optimised as usual.
target_compile_options(unit_tests PRIVATE -O0)
set_target_properties(unit_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 16)
add_test(NAME unit COMMAND unit_tests --gtest_brief=1)

add_test(NAME gpu_check COMMAND faultline_gpu_check --emulated)

if(FAULTLINE_SANITIZE MATCHES "fuzzer")
  add_executable(faultline_fuzz fuzz/main.cpp fuzz/targets.cpp)
  target_link_libraries(faultline_fuzz PRIVATE faultline::service simdjson::simdjson)
  target_link_options(faultline_fuzz PRIVATE -fsanitize=fuzzer)
endif()

add_executable(faultline_bench bench/kernels.cpp)
target_link_libraries(faultline_bench PRIVATE faultline::gpu faultline::service)

add_executable(faultline_change_simulation bench/change_simulation.cpp)
target_link_libraries(faultline_change_simulation PRIVATE faultline::trend)

add_executable(faultline_compare_scanning fuzz/compare_scanning.cpp)
target_link_libraries(faultline_compare_scanning PRIVATE faultline::parsers)
target_compile_options(faultline_compare_scanning PRIVATE -O0)

add_executable(faultline_ranked_lines fit/ranked_lines.cpp)
target_link_libraries(faultline_ranked_lines PRIVATE faultline::triage Boost::json)

# A real GoogleTest program whose tests fail in every way, for the end-to-end tests to run.
add_executable(failing_gtest e2e/projects/failing_gtest.cpp)
target_link_libraries(failing_gtest PRIVATE GTest::gmock_main)
target_compile_options(failing_gtest PRIVATE -O0)

# Another, whose failures are chosen by environment variables, for test_wrong_passes.py.
add_executable(ledger_gtest e2e/projects/ledger/ledger_gtest.cpp)
target_link_libraries(ledger_gtest PRIVATE GTest::gmock)
target_compile_options(ledger_gtest PRIVATE -O0)

# A disk that hangs on request, which test_serving.py preloads into the server.
add_library(stalling_disk MODULE e2e/projects/stalling_disk.cpp)

add_test(NAME end_to_end
  COMMAND ${PYTEST} -q -rs -n 2 -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/e2e)
set_property(TEST end_to_end PROPERTY ENVIRONMENT
  FAULTLINE_BUILD=${PROJECT_BINARY_DIR} FAULTLINE_SANITIZE=${FAULTLINE_SANITIZE}
  PYTHONDONTWRITEBYTECODE=1)

add_test(NAME mcp_clients COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/mcp/run ${PROJECT_BINARY_DIR})

# The dashboard is the same in every build, so one run of these is enough.
if(NOT FAULTLINE_SANITIZE)
  add_test(NAME browser
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/browser/run ${PROJECT_BINARY_DIR})
endif()
