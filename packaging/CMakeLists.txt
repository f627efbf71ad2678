# cmake --install, and the packages that scripts/package makes with CPack.

include(GNUInstallDirs)

foreach(output "manual;faultline.1" "completions bash;faultline.bash" "completions zsh;_faultline"
               "completions fish;faultline.fish")
  list(POP_BACK output file)
  separate_arguments(output)
  add_custom_command(OUTPUT ${file} COMMAND faultline ${output} > ${file} DEPENDS faultline)
  list(APPEND generated ${file})
endforeach()
add_custom_target(faultline_documents ALL DEPENDS ${generated})

set(program faultline)
if(TARGET faultline_installed)
  set(program faultline_installed)
endif()
set(here ${CMAKE_CURRENT_BINARY_DIR})
set(share ${CMAKE_INSTALL_DATADIR})
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME shared)
install(FILES ${here}/faultline.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${here}/faultline.bash DESTINATION ${share}/bash-completion/completions
  RENAME faultline)
install(FILES ${here}/_faultline DESTINATION ${share}/zsh/vendor-completions)
install(FILES ${here}/faultline.fish DESTINATION ${share}/fish/vendor_completions.d)
install(FILES ../README.md ../LICENSE TYPE DOC)
install(DIRECTORY ../docs TYPE DOC)
install(FILES ../integrations/easybuild/faultline_hooks.py DESTINATION ${share}/faultline)

# On the system's own libraries. The unit names the prefix, which is known only when installing.
install(TARGETS ${program} DESTINATION bin COMPONENT system)
install(CODE "set(template \"${CMAKE_CURRENT_SOURCE_DIR}/faultline.service.in\")" COMPONENT system)
install(CODE [[
  set(binary ${CMAKE_INSTALL_PREFIX}/bin/faultline)
  set(unit ${CMAKE_INSTALL_PREFIX}/lib/systemd/system/faultline.service)
  configure_file(${template} $ENV{DESTDIR}${unit} @ONLY)
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES ${unit})]]
  COMPONENT system)

# With every library, and the loader, so that it runs on an older system too.
set(bundled COMPONENT bundled EXCLUDE_FROM_ALL)
install(PROGRAMS $<TARGET_FILE:${program}> DESTINATION lib/faultline ${bundled})
install(PROGRAMS launcher DESTINATION bin RENAME faultline ${bundled})
install(CODE "set(binary \"$<TARGET_FILE:${program}>\")" ${bundled})
install(CODE "set(libcurl \"${libcurl_folder}/${libcurl_soname}\")" ${bundled})
install(SCRIPT BundleLibraries.cmake ${bundled})

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Finds, clusters and judges the failures in CI logs")
set(CPACK_PACKAGE_DESCRIPTION "Reads raw CI logs, groups the failures that are one problem, and says which a change caused.")
set(CPACK_PACKAGE_CONTACT "The faultline project")
set(CPACK_PACKAGE_FILE_NAME faultline-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libcurl4 (>= 7.85), libssl3") # their t64 successors provide them too
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_STRIP_FILES ON)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/PerGenerator.cmake)
include(CPack)
