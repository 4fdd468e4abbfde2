get_filename_component(ie_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." REALPATH)
set_property(GLOBAL PROPERTY IE_WRAP "${ie_PREFIX}/bin/ie-wrap")
include("${CMAKE_CURRENT_LIST_DIR}/ieTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/ieOptimize.cmake")
