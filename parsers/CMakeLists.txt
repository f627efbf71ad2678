# Within a layer, earlier formats see a line first, and any that are not named here last.
set(formats
  github_actions azure gitlab travis jenkins docker easybuild easybuild_report tox junit_xml
  bazel ctest meson gtest_parallel
  sanitizer faulthandler traceback
  pytest gtest unittest go_test ginkgo cargo_test vitest jest surefire gradle catch2 doctest prove tap)

# A format is a file in formats/ that defines <name>_format().
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  file(STRINGS ${source} definition REGEX "^Format ${name}_format\\(")
  if(definition AND NOT name IN_LIST formats)
    list(APPEND formats ${name})
  endif()
endforeach()
list(TRANSFORM formats REPLACE "(.+)" "FAULTLINE_FORMAT(\\1)\n" OUTPUT_VARIABLE format_list)
list(JOIN format_list "" format_list)
file(CONFIGURE OUTPUT formats.inc CONTENT "${format_list}")

faultline_module(parsers LIBRARY_HEADERS INLINE_MORE
  SOURCES ${sources}
  PUBLIC faultline::model
  PRIVATE
    fmt::fmt PkgConfig::expat PkgConfig::icu-uc PkgConfig::libarchive
    simdjson::simdjson tomlplusplus::tomlplusplus)
target_include_directories(faultline_parsers PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# Parsing the catalogue's TOML would take a fifth of a short run, so it is embedded as JSON.
add_executable(toml_to_json ${PROJECT_SOURCE_DIR}/cmake/toml_to_json.cpp)
target_link_libraries(toml_to_json PRIVATE tomlplusplus::tomlplusplus)
target_compile_options(toml_to_json PRIVATE -O0)
file(GLOB rule_files CONFIGURE_DEPENDS rules/*.toml)
foreach(rule_file IN LISTS rule_files)
  cmake_path(GET rule_file STEM name)
  set(json ${CMAKE_CURRENT_BINARY_DIR}/${name}.json)
  add_custom_command(OUTPUT ${json}
    COMMAND toml_to_json ${rule_file} ${json} DEPENDS toml_to_json ${rule_file} VERBATIM)
  list(APPEND catalogue ${json})
endforeach()
faultline_embed(parsers catalogue_files ${catalogue})
