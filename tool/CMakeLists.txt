add_compile_definitions(IE_VERSION="${PROJECT_VERSION}")

file(GLOB rewriteSources CONFIGURE_DEPENDS rewrite/*.cpp)
add_executable(ie-rewrite ie-rewrite.cpp ${rewriteSources})
target_include_directories(ie-rewrite PRIVATE .)
target_link_libraries(ie-rewrite PRIVATE ieRewriter)

# ie-wrap starts for every command of a build, so it loads only the C library.
# The LLVMSupport target would bring in zlib, zstd and Z3.
add_executable(ie-wrap ie-wrap.cpp)
target_link_libraries(ie-wrap PRIVATE ieWrapper
  $<TARGET_FILE:LLVMSupport> $<TARGET_FILE:LLVMDemangle>)
target_link_options(ie-wrap PRIVATE
  -static-libstdc++ -static-libgcc LINKER:--gc-sections LINKER:--as-needed)
add_dependencies(ie-wrap ie-rewrite ieRuntime ieRuntimeStatic)

# For the tests alone: it is not installed.
if(PROJECT_IS_TOP_LEVEL)
  add_executable(ie-probe ie-probe.cpp)
  target_link_libraries(ie-probe PRIVATE ieRewriter)
endif()
