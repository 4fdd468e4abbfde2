add_compile_definitions(IE_VERSION="${PROJECT_VERSION}")

file(GLOB rewriteSources CONFIGURE_DEPENDS rewrite/*.cpp)
add_executable(ie-rewrite ie-rewrite.cpp ${rewriteSources})
target_include_directories(ie-rewrite PRIVATE .)
target_link_libraries(ie-rewrite PRIVATE ieRewriter)

add_executable(ie-wrap ie-wrap.cpp)
add_dependencies(ie-wrap ie-rewrite ieRuntime ieRuntimeStatic ieRuntimeHidden)

file(GLOB compareSources CONFIGURE_DEPENDS compare/*.cpp)
add_executable(ie-compare ie-compare.cpp ${compareSources})
target_include_directories(ie-compare PRIVATE .)

# ie-wrap starts for every command of a build, and ie-compare's memory counts as
# its children's. So they load only the C library. The LLVMSupport target would
# bring in zlib, zstd and Z3.
foreach(tool ie-wrap ie-compare)
  target_link_libraries(${tool} PRIVATE ieWrapper
    $<TARGET_FILE:LLVMSupport> $<TARGET_FILE:LLVMDemangle>)
  target_link_options(${tool} PRIVATE
    -static-libstdc++ -static-libgcc LINKER:--gc-sections LINKER:--as-needed)
endforeach()

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
foreach(name ${IE_LINKS})
  file(CREATE_LINK ie-wrap ${PROJECT_BINARY_DIR}/bin/${name} SYMBOLIC)
endforeach()

# For the tests alone: it is not installed.
if(PROJECT_IS_TOP_LEVEL)
  add_executable(ie-probe ie-probe.cpp)
  target_link_libraries(ie-probe PRIVATE ieRewriter)
endif()
