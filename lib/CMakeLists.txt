file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB wrapperSources CONFIGURE_DEPENDS
  base/*.cpp command/*.cpp report/*.cpp wrap/*.cpp)
list(REMOVE_ITEM sources ${wrapperSources})

# Needs LLVM's Support alone, which each tool links in its own way.
add_library(ieWrapper STATIC ${wrapperSources})
target_include_directories(ieWrapper PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(ieWrapper SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})

add_library(ieRewriter STATIC ${sources})
target_include_directories(ieRewriter PRIVATE ${PROJECT_SOURCE_DIR}/runtime/include)
target_compile_definitions(ieRewriter PRIVATE
  IE_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang")
find_library(IE_CLANG_LIBRARY clang-cpp PATHS ${LLVM_LIBRARY_DIR}
  NO_DEFAULT_PATH REQUIRED)
target_link_libraries(ieRewriter PUBLIC ieWrapper ${IE_CLANG_LIBRARY} LLVM)

# Clang's headers take most of a file's time, so each stage is one unit. Its
# files must then give different names to what they keep to themselves.
foreach(source ${sources} ${wrapperSources})
  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${source})
  string(REGEX REPLACE "^(lib/)?([^/]+)/.*" "\\2" stage ${path})
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP "${stage}")
endforeach()
set_target_properties(ieWrapper ieRewriter PROPERTIES
  UNITY_BUILD ${IE_UNITY} UNITY_BUILD_MODE GROUP)
