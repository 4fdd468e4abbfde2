# The layout is fixed and holds no absolute path, so that it can be moved.
set_target_properties(ieRuntime PROPERTIES EXPORT_NAME runtime)
set_target_properties(ie-rewrite PROPERTIES INSTALL_RPATH ${LLVM_LIBRARY_DIR})
target_include_directories(ieRuntime INTERFACE
  $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include> $<INSTALL_INTERFACE:include>)

install(TARGETS ie-rewrite ie-wrap DESTINATION bin)
install(TARGETS ieRuntime EXPORT ieTargets DESTINATION lib)
install(TARGETS ieRuntimeStatic DESTINATION lib)
install(DIRECTORY runtime/include/ie DESTINATION include)
install(FILES README.md DESTINATION share/doc/ie)
install(DIRECTORY docs DESTINATION share/doc/ie)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(ieConfigVersion.cmake
  COMPATIBILITY SameMajorVersion)
install(EXPORT ieTargets NAMESPACE ie:: DESTINATION lib/cmake/ie)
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
  include(CPack)
endif()
