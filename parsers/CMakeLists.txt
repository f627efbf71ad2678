# Each name is a file in formats/ that defines <name>_format(). Within a layer, earlier ones see a
# line first.
set(formats
  github_actions azure gitlab travis jenkins docker easybuild junit_xml bazel ctest
  sanitizer faulthandler traceback
  pytest gtest unittest go_test cargo_test jest surefire gradle catch2 doctest)

list(TRANSFORM formats REPLACE "(.+)" "formats/\\1.cpp" OUTPUT_VARIABLE format_sources)
list(TRANSFORM formats REPLACE "(.+)" "FAULTLINE_FORMAT(\\1)\n" OUTPUT_VARIABLE format_list)
list(JOIN format_list "" format_list)
file(CONFIGURE OUTPUT formats.inc CONTENT "${format_list}")

faultline_module(parsers
  SOURCES
    input/archive.cpp input/decoder.cpp input/envelopes.cpp input/line_reader.cpp
    input/prefilter.cpp input/secrets.cpp input/terminal.cpp
    core/clue.cpp core/clue_list.cpp core/conclusion.cpp core/findings.cpp core/lane.cpp
    core/log_parser.cpp core/ranking.cpp core/rule_book.cpp core/rules_file.cpp core/sink.cpp
    errors/gtest_assertions.cpp errors/parameters.cpp errors/python_error.cpp
    errors/report_text.cpp errors/stack_error.cpp
    formats/formats.cpp formats/pytest_evidence.cpp formats/pytest_lines.cpp
    formats/pytest_session.cpp formats/wrapped_tests.cpp ${format_sources}
  PUBLIC faultline::model
  PRIVATE
    PkgConfig::expat PkgConfig::icu-uc PkgConfig::libarchive
    simdjson::simdjson tomlplusplus::tomlplusplus)
target_include_directories(faultline_parsers PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB catalogue CONFIGURE_DEPENDS rules/*.toml)
faultline_embed(parsers catalogue_files ${catalogue})
