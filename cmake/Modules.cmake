# faultline_module(<name> [LIBRARY_HEADERS] [INLINE_MORE] [SOURCES ...] [PUBLIC ...] [PRIVATE ...])
# Adds the static library faultline::<name>, by default of the sources in and below the folder <name>.
# LIBRARY_HEADERS is for a module that uses JSON or logging; see PrecompiledHeaders.cmake.
# INLINE_MORE is for one that spends its time in small functions on strings. In a unit of several
# files, g++ would reach its limit on inlining long before it had inlined those.
function(faultline_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "LIBRARY_HEADERS;INLINE_MORE" "" "SOURCES;PUBLIC;PRIVATE")
  if(NOT arg_SOURCES)
    file(GLOB_RECURSE arg_SOURCES CONFIGURE_DEPENDS ${name}/*.cpp)
  endif()
  add_library(faultline_${name} STATIC ${arg_SOURCES})
  add_library(faultline::${name} ALIAS faultline_${name})
  target_include_directories(faultline_${name} PUBLIC
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
  target_link_libraries(faultline_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  if(arg_INLINE_MORE AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    target_compile_options(faultline_${name} PRIVATE
      "$<$<CONFIG:Release>:-O3;--param=inline-unit-growth=200>")
  endif()
  if(arg_LIBRARY_HEADERS)
    faultline_use_headers(faultline_${name} library)
  else()
    faultline_use_headers(faultline_${name} standard)
  endif()
endfunction()

# faultline_embed(<module> <function> <file>...)
# Compiles the files into the module, where `<function>()` lists them (see base/embedded.h).
function(faultline_embed module function)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded_${function}.cpp)
  set(script ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} "-DFILES=${ARGN}" -DOUTPUT=${output} -P ${script}
    DEPENDS ${ARGN} ${script}
    VERBATIM)
  target_sources(faultline_${module} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()
