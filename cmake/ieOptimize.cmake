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
    # target_link_libraries would fix which of its signatures the user may use.
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ie::runtime)
    get_property(type TARGET ${target} PROPERTY TYPE)
    if(type MATCHES "STATIC|OBJECT")
      set_property(TARGET ${target} APPEND
        PROPERTY INTERFACE_LINK_LIBRARIES $<LINK_ONLY:ie::runtime>)
    endif()
    if(TARGET ie-wrap)
      add_dependencies(${target} ie-wrap)
    endif()
  endforeach()
endfunction()
