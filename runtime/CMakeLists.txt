# The runtime uses no symbol of libstdc++ or of an OpenMP library, so one build
# serves C and C++ programs, with libgomp or libomp. Nor does it use a POSIX
# name that a program is likely to define, such as `open` or `stat`.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "host/Entries.cpp$")
add_library(ieRuntimeObjects OBJECT ${sources})

# libie.so; libie.a, for programs; and libie_hidden.a, for shared libraries.
foreach(variant ieRuntime:SHARED ieRuntimeStatic:STATIC ieRuntimeHidden:STATIC)
  string(REPLACE ":" ";" variant ${variant})
  add_library(${variant} host/Entries.cpp $<TARGET_OBJECTS:ieRuntimeObjects>)
endforeach()
target_compile_definitions(ieRuntimeHidden PRIVATE IE_HIDES_ENTRIES)
set_target_properties(ieRuntime ieRuntimeStatic PROPERTIES OUTPUT_NAME ie)
set_target_properties(ieRuntimeHidden PROPERTIES OUTPUT_NAME ie_hidden)
set_target_properties(ieRuntime PROPERTIES SOVERSION 1)

foreach(target ieRuntimeObjects ieRuntime ieRuntimeStatic ieRuntimeHidden)
  target_include_directories(${target} PRIVATE include .)
  # It is optimised in every build type, since it runs inside users' hot loops.
  # Programs may trap floating-point exceptions, so it must raise none of its own.
  # It becomes part of programs, whose C library may be another.
  target_compile_options(${target} PRIVATE -O3 -ftrapping-math -fno-exceptions
    -fno-rtti -fno-threadsafe-statics -fno-lto -U_FORTIFY_SOURCE)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON LINKER_LANGUAGE C)
endforeach()
# Statistics and plans outlive any library that was unloaded.
target_link_options(ieRuntime PRIVATE
  LINKER:-z,nodelete LINKER:--as-needed LINKER:-Bsymbolic-functions)

# The build tree has the layout of an installation.
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  include/ie/*.h)
foreach(header ${headers})
  configure_file(${header} ${PROJECT_BINARY_DIR}/${header} COPYONLY)
endforeach()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ie)
file(CREATE_LINK ../../include/ie ${PROJECT_BINARY_DIR}/lib/ie/ie SYMBOLIC)
