file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ieRewriter STATIC ${sources})
target_include_directories(ieRewriter PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(ieRewriter SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_compile_definitions(ieRewriter PRIVATE
  IE_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang")
find_library(IE_CLANG_LIBRARY clang-cpp PATHS ${LLVM_LIBRARY_DIR}
  NO_DEFAULT_PATH REQUIRED)
target_link_libraries(ieRewriter PUBLIC ${IE_CLANG_LIBRARY} LLVM)
