cmake_minimum_required(VERSION 3.21)
project(ie VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Inspector-executor optimizer for C and C++ OpenMP programs")

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
# The tools find their neighbours, so no generator may add a folder to these.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib>)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib>)

option(IE_INSTALL "Install ie with the project" ${PROJECT_IS_TOP_LEVEL})
option(IE_UNITY "Compile each stage of the rewriter as one unit" ON)
option(IE_WERROR "Treat warnings as errors" OFF)
add_compile_options(-Wall -Wextra $<$<BOOL:${IE_WERROR}>:-Werror>)

set(IE_LLVM_VERSION 19 CACHE STRING "Major version of LLVM and Clang")
# Several versions may be installed. Elsewhere than here, set LLVM_DIR.
find_package(LLVM REQUIRED CONFIG NO_DEFAULT_PATH PATHS
  /usr/lib/llvm-${IE_LLVM_VERSION} /usr/lib/llvm${IE_LLVM_VERSION}
  /usr/lib64/llvm${IE_LLVM_VERSION})
if(LLVM_VERSION_MAJOR GREATER 19) # It deprecates what 19 has no other way to say.
  add_compile_options(-Wno-deprecated-declarations)
endif()

# Links to ie-wrap: the compilers, and the tools that CMake seeks by their prefix.
set(IE_LINKS ie-gcc ie-g++ ie-clang ie-clang++
  ie-gcc-ar ie-gcc-ranlib ie-llvm-ar ie-llvm-ranlib ie-clang-scan-deps)

add_subdirectory(runtime)
add_subdirectory(lib)
add_subdirectory(tool)

add_library(ie::runtime ALIAS ieRuntime)
add_library(ie::runtime_static ALIAS ieRuntimeStatic)
add_library(ie::runtime_hidden ALIAS ieRuntimeHidden)
set_property(GLOBAL PROPERTY IE_WRAP ${PROJECT_BINARY_DIR}/bin/ie-wrap)
include(cmake/ieOptimize.cmake)
include(cmake/Install.cmake)
