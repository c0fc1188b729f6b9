# Locates Microsoft SEAL for build.rs, and tells it what to compile and link against.
cmake_minimum_required(VERSION 3.19)
project(FindSeal LANGUAGES CXX)

find_package(SEAL 4.1 QUIET)
if(NOT SEAL_FOUND)
  include(install-seal.cmake)
  find_package(SEAL 4.1 REQUIRED PATHS "${seal_prefix}" NO_DEFAULT_PATH)
endif()

if(TARGET SEAL::seal)
  set(seal SEAL::seal)
  set(libraries static=seal-${SEAL_VERSION_MAJOR}.${SEAL_VERSION_MINOR})
else()
  set(seal SEAL::seal_shared)
  set(libraries dylib=seal)
endif()

# A SEAL that did not build its own dependencies leaves them to its user.
if(NOT SEAL_BUILD_DEPS)
  if(SEAL_USE_ZLIB)
    list(APPEND libraries z)
  endif()
  if(SEAL_USE_ZSTD)
    list(APPEND libraries zstd)
  endif()
  if(SEAL_USE_INTEL_HEXL)
    list(APPEND libraries hexl)
  endif()
endif()

file(GENERATE OUTPUT seal.txt CONTENT
  "$<TARGET_PROPERTY:${seal},INTERFACE_INCLUDE_DIRECTORIES>\n$<TARGET_FILE_DIR:${seal}>\n${libraries}\n")
