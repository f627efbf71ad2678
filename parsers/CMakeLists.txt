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

faultline_module(parsers LIBRARY_HEADERS
  SOURCES ${sources}
  PUBLIC faultline::model
  PRIVATE
    fmt::fmt PkgConfig::expat PkgConfig::icu-uc PkgConfig::libarchive
    simdjson::simdjson tomlplusplus::tomlplusplus)
target_include_directories(faultline_parsers PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB catalogue CONFIGURE_DEPENDS rules/*.toml)
faultline_embed(parsers catalogue_files ${catalogue})
