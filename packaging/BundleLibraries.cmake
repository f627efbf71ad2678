# Installs `libcurl` and each library that it or `binary` loads, with the copyright file of its
# Debian package.

set(root $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX})
set(notices ${root}/share/doc/faultline/libraries)
file(MAKE_DIRECTORY ${notices})
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${binary} LIBRARIES ${libcurl}
  RESOLVED_DEPENDENCIES_VAR libraries)
foreach(library IN LISTS libraries libcurl)
  cmake_path(GET library FILENAME name)
  file(REAL_PATH ${library} file)
  string(REGEX REPLACE "^ld-linux.*" "loader" name ${name})
  file(COPY_FILE ${file} ${root}/lib/faultline/${name})

  cmake_path(GET file FILENAME file_name)
  execute_process(COMMAND dpkg-query --search "*/${file_name}"
    OUTPUT_VARIABLE owner COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "^[^:]+" package ${owner})
  # Minimal images leave documents out.
  if(EXISTS /usr/share/doc/${package}/copyright)
    file(COPY_FILE /usr/share/doc/${package}/copyright ${notices}/${package}.txt)
  else()
    message(WARNING "${package} has no copyright file here; add it before you pass the tarball on")
  endif()
endforeach()
