# ie_optimize(<target>...) compiles the targets through ie-wrap, in front of any
# launcher that they have, and links them and their users with the runtime.
function(ie_optimize)
  get_property(wrapper GLOBAL PROPERTY IE_WRAP)
  foreach(target ${ARGN})
    foreach(language C CXX)
      get_property(launcher TARGET ${target}
        PROPERTY ${language}_COMPILER_LAUNCHER)
      set_property(TARGET ${target}
        PROPERTY ${language}_COMPILER_LAUNCHER "${wrapper}" ${launcher})
    endforeach()
    get_property(type TARGET ${target} PROPERTY TYPE)
    # Each program and library gets a copy, so that it runs where ie is not. As a
    # target, the archive would have C programs linked as C++.
    set(runtime $<TARGET_FILE:ie::runtime_static>)
    if(type MATCHES "SHARED|MODULE")
      set(runtime $<TARGET_FILE:ie::runtime_hidden>)
    endif()
    # target_link_libraries would fix which of its signatures the user may use.
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${runtime})
    set_property(TARGET ${target} APPEND PROPERTY INCLUDE_DIRECTORIES
      $<TARGET_PROPERTY:ie::runtime,INTERFACE_INCLUDE_DIRECTORIES>)
    if(type MATCHES "STATIC|OBJECT")
      set_property(TARGET ${target} APPEND
        PROPERTY INTERFACE_LINK_LIBRARIES $<LINK_ONLY:${runtime}>)
    endif()
    if(type STREQUAL EXECUTABLE)
      set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS LINKER:--undefined=ie_wrapped)
    endif()
    if(TARGET ie-wrap)
      add_dependencies(${target} ie-wrap)
    endif()
  endforeach()
endfunction()
