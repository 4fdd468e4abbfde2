# The runtime uses no symbol of libstdc++ or of an OpenMP library, so one build
# serves C and C++ programs, with libgomp or libomp. Nor does it use a POSIX
# name that a program is likely to define, such as `open` or `stat`.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ieRuntimeObjects OBJECT ${sources})
target_include_directories(ieRuntimeObjects PUBLIC include .)
# It is optimised in every build type, since it runs inside users' hot loops.
# Programs may trap floating-point exceptions, so it must raise none of its own.
target_compile_options(ieRuntimeObjects PRIVATE -O3
  -ftrapping-math -fno-exceptions -fno-rtti -fno-threadsafe-statics)
set_target_properties(ieRuntimeObjects PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)

add_library(ieRuntime SHARED $<TARGET_OBJECTS:ieRuntimeObjects>)
add_library(ieRuntimeStatic STATIC $<TARGET_OBJECTS:ieRuntimeObjects>)
set_target_properties(ieRuntime ieRuntimeStatic PROPERTIES
  OUTPUT_NAME ie LINKER_LANGUAGE C)
set_target_properties(ieRuntime PROPERTIES SOVERSION 1)
# Statistics and plans outlive any library that was unloaded.
target_link_options(ieRuntime PRIVATE
  LINKER:-z,nodelete LINKER:--as-needed LINKER:-Bsymbolic-functions)

# The build tree has the layout of an installation.
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  include/ie/*.h)
foreach(header ${headers})
  configure_file(${header} ${PROJECT_BINARY_DIR}/${header} COPYONLY)
endforeach()
