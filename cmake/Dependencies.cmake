# Every library comes from the system; scripts/setup lists the packages.

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
# Most of what the program uses of Boost is in headers, and so is compiled into it in any case.
set(Boost_USE_STATIC_LIBS ${FAULTLINE_STATIC_LIBRARIES})
find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json url)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(prometheus-cpp REQUIRED)
find_package(simdjson REQUIRED)
find_package(spdlog REQUIRED)
find_package(SQLiteCpp REQUIRED)
find_package(tomlplusplus REQUIRED)

foreach(library expat icu-uc libarchive libcrypto libcurl libxxhash libzstd re2 sqlite3)
  pkg_check_modules(${library} REQUIRED IMPORTED_TARGET ${library})
endforeach()

# The program loads libcurl and libcrypto when it first needs them, so packaging cannot find them in
# the binary. libcurl needs libcrypto too.
set(libcurl_soname libcurl.so.4)
pkg_get_variable(libcurl_folder libcurl libdir)
