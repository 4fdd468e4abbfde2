# The layout is fixed and holds no absolute path, so that it can be moved.
set(runtimes ieRuntime ieRuntimeStatic ieRuntimeHidden)
set_target_properties(ieRuntime PROPERTIES EXPORT_NAME runtime)
set_target_properties(ieRuntimeStatic PROPERTIES EXPORT_NAME runtime_static)
set_target_properties(ieRuntimeHidden PROPERTIES EXPORT_NAME runtime_hidden)
set_target_properties(ie-rewrite PROPERTIES INSTALL_RPATH ${LLVM_LIBRARY_DIR})
foreach(runtime ${runtimes})
  target_include_directories(${runtime} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include> $<INSTALL_INTERFACE:include>)
endforeach()

# A project that fetches ie may export a library that needs the runtime, so the
# runtime's rules stand even where they install nothing.
if(NOT IE_INSTALL)
  set(apart COMPONENT ie EXCLUDE_FROM_ALL)
endif()
install(TARGETS ${runtimes} EXPORT ieTargets
  LIBRARY DESTINATION lib ${apart} ARCHIVE DESTINATION lib ${apart})
install(EXPORT ieTargets NAMESPACE ie:: DESTINATION lib/cmake/ie ${apart})
if(NOT IE_INSTALL)
  return()
endif()

install(TARGETS ie-rewrite ie-wrap ie-compare DESTINATION bin)
list(TRANSFORM IE_LINKS PREPEND ${PROJECT_BINARY_DIR}/bin/ OUTPUT_VARIABLE links)
install(FILES ${links} DESTINATION bin)
install(DIRECTORY runtime/include/ie DESTINATION include)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/ie DESTINATION lib)
install(FILES README.md DESTINATION share/doc/ie)
install(DIRECTORY docs DESTINATION share/doc/ie)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(pages ${PROJECT_BINARY_DIR}/share/man/man1)
add_custom_command(OUTPUT ${pages}/ie-wrap.1
  COMMAND Python3::Interpreter scripts/man-pages docs/reference.md ${PROJECT_VERSION} ${pages}
  DEPENDS scripts/man-pages docs/reference.md
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} VERBATIM)
add_custom_target(ieManPages ALL DEPENDS ${pages}/ie-wrap.1)
install(DIRECTORY ${pages} DESTINATION share/man)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(ieConfigVersion.cmake
  COMPATIBILITY SameMajorVersion)
install(FILES cmake/ieConfig.cmake cmake/ieOptimize.cmake
  ${PROJECT_BINARY_DIR}/ieConfigVersion.cmake DESTINATION lib/cmake/ie)

configure_file(cmake/ie.pc.in ie.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/ie.pc DESTINATION lib/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The ie maintainers")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Gives irregular OpenMP loops \
inspectors and executors, with one word\non a build command.")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # Also runs ldconfig.
  # Clang's own headers and its omp.h, which every parse reads.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libclang-common-${LLVM_VERSION_MAJOR}-dev, libomp-${LLVM_VERSION_MAJOR}-dev")
  set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/CompressPages.cmake)
  include(CPack)
endif()
