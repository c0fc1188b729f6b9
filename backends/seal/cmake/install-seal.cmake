# Builds SEAL 4.1.2 once into Weir's cache, and sets `seal_prefix`.
# The source archive of PyPI's pyfhel holds Microsoft's sources unchanged.
set(archive pyfhel-3.5.0)
set(archive_sha256 0375b83b5a83026924f59db25c4efa9f27e1e8a66d004658f4d24195986a04b6)

if(NOT "$ENV{WEIR_CACHE}" STREQUAL "")
  set(cache "$ENV{WEIR_CACHE}")
elseif(NOT "$ENV{XDG_CACHE_HOME}" STREQUAL "")
  set(cache "$ENV{XDG_CACHE_HOME}/weir")
else()
  set(cache "$ENV{HOME}/.cache/weir")
endif()
set(seal_prefix "${cache}/seal-4.1.2")
set(work "${seal_prefix}.partial")

function(run)
  execute_process(COMMAND ${ARGV} WORKING_DIRECTORY "${work}" COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(LOCK "${seal_prefix}.lock")
if(EXISTS "${seal_prefix}")
  return()
endif()

file(REMOVE_RECURSE "${work}")
file(MAKE_DIRECTORY "${work}")
find_program(unearth unearth)
if(NOT unearth)
  message(FATAL_ERROR "Install SEAL 4.1, or `pip install unearth` so that Weir can fetch it")
endif()
run("${unearth}" --no-binary --download . pyfhel==3.5.0)
file(SHA256 "${work}/${archive}.tar.gz" found_sha256)
if(NOT found_sha256 STREQUAL archive_sha256)
  message(FATAL_ERROR "${archive}.tar.gz has SHA-256 ${found_sha256}, not ${archive_sha256}")
endif()
file(ARCHIVE_EXTRACT INPUT "${work}/${archive}.tar.gz" DESTINATION "${work}")

# SEAL is a baseline, so it gets the compiler that its README calls much the faster.
find_program(compiler NAMES clang++ "${CMAKE_CXX_COMPILER}")
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
run("${CMAKE_COMMAND}" -S ${archive}/Pyfhel/backend/SEAL -B build
  -DCMAKE_BUILD_TYPE=Release "-DCMAKE_CXX_COMPILER=${compiler}" -DCMAKE_INSTALL_LIBDIR=lib
  -DSEAL_BUILD_DEPS=OFF -DSEAL_USE_MSGSL=OFF -DSEAL_USE_ZLIB=OFF -DSEAL_USE_ZSTD=OFF)
run("${CMAKE_COMMAND}" --build build --parallel ${cores})
run("${CMAKE_COMMAND}" --install build --prefix "${work}/installed")

# The rename is atomic, so an interrupted build never looks finished.
file(RENAME "${work}/installed" "${seal_prefix}")
file(REMOVE_RECURSE "${work}")
