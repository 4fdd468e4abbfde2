cmake_minimum_required(VERSION 3.20)
project(ie VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Inspector-executor optimizer for C and C++ OpenMP programs")

if(NOT CMAKE_BUILD_TYPE AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

option(IE_WERROR "Treat warnings as errors" OFF)
add_compile_options(-Wall -Wextra $<$<BOOL:${IE_WERROR}>:-Werror>)

set(IE_LLVM_VERSION 19 CACHE STRING "Major version of LLVM and Clang")
find_package(LLVM REQUIRED CONFIG PATHS /usr/lib/llvm-${IE_LLVM_VERSION}
  NO_DEFAULT_PATH)

add_subdirectory(runtime)
add_subdirectory(lib)
add_subdirectory(tool)
