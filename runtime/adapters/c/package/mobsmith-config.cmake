# Defines mobsmith::shared and mobsmith::static.
get_filename_component(_mobsmith "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
if(NOT TARGET mobsmith::shared)
  add_library(mobsmith::shared SHARED IMPORTED)
  set_target_properties(mobsmith::shared PROPERTIES
    IMPORTED_LOCATION "${_mobsmith}/lib/libmobsmith_c.so"
    IMPORTED_NO_SONAME TRUE
    INTERFACE_INCLUDE_DIRECTORIES "${_mobsmith}/include")
  add_library(mobsmith::static STATIC IMPORTED)
  set_target_properties(mobsmith::static PROPERTIES
    IMPORTED_LOCATION "${_mobsmith}/lib/libmobsmith_c.a"
    INTERFACE_INCLUDE_DIRECTORIES "${_mobsmith}/include"
    INTERFACE_LINK_LIBRARIES "stdc++;pthread;dl;m")
endif()
unset(_mobsmith)
