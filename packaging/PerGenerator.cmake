# CPack reads this once for each kind of package.

if(CPACK_GENERATOR STREQUAL "TGZ")
  set(flavour bundled)
else()
  set(flavour system)
endif()
list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build)
set(CPACK_INSTALL_CMAKE_PROJECTS "${build};faultline;shared;/;${build};faultline;${flavour};/")
