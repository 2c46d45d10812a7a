# The installed tree, and CPack's archives of it. Every path in it is relative, so it can be moved.

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/spvkiln)
set(private_dir ${CMAKE_INSTALL_LIBDIR}/spvkiln)

# A shared library that the system does not provide travels with us, under its soname.
function(spvkiln_bundle library)
  cmake_path(GET library PARENT_PATH folder)
  if(library MATCHES "\\.so$" AND NOT folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
    file(GLOB names ${library} ${library}.*)
    install(PROGRAMS ${names} DESTINATION ${private_dir})
  endif()
endfunction()

install(TARGETS spvkiln spvkiln_shared spvkiln_static EXPORT spvkiln)
install(DIRECTORY include/spvkiln TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(DIRECTORY ${amalgamation_dir} DESTINATION ${CMAKE_INSTALL_DATADIR}/spvkiln)

if(TARGET spvkiln_bridge)
  set_target_properties(spvkiln_bridge PROPERTIES INSTALL_RPATH "$ORIGIN/spvkiln")
  install(TARGETS spvkiln_bridge DESTINATION ${CMAKE_INSTALL_LIBDIR})
  spvkiln_bundle(${SPVKILN_TOOLS_LIBRARY})
endif()
if(TARGET spvkiln_compat)
  # It has the name of Khronos' library, so it gets a folder that no loader or run path looks in.
  install(TARGETS spvkiln_compat DESTINATION ${private_dir}/compat)
  install(TARGETS spvkiln_compat_static EXPORT spvkiln DESTINATION ${private_dir}/compat)
endif()
if(TARGET spvkiln-run)
  set_target_properties(spvkiln-run PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}/spvkiln")
  spvkiln_bundle(${Vulkan_LIBRARY})
endif()
if(TARGET spvkiln_layer)
  install(TARGETS spvkiln_layer DESTINATION ${CMAKE_INSTALL_LIBDIR})
  install(FILES ${PROJECT_BINARY_DIR}/plugin/layer/VkLayer_spvkiln.json
          DESTINATION ${CMAKE_INSTALL_DATADIR}/vulkan/explicit_layer.d)
endif()

install(EXPORT spvkiln NAMESPACE spvkiln:: FILE spvkilnTargets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(spvkilnConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES plugin/cmake/spvkilnConfig.cmake plugin/cmake/spvkilnAddShaders.cmake
        plugin/cmake/spvkilnStandIn.cmake ${PROJECT_BINARY_DIR}/spvkilnConfigVersion.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(plugin/cmake/spvkiln.pc.in spvkiln.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/spvkiln.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(
    OUTPUT spvkiln.1
    COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/plugin/cli/man_page.py
            $<TARGET_FILE:spvkiln> spvkiln.1
    DEPENDS spvkiln plugin/cli/man_page.py
    VERBATIM)
  add_custom_target(spvkiln_man_page ALL DEPENDS spvkiln.1)
  install(FILES ${PROJECT_BINARY_DIR}/spvkiln.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

if(PROJECT_IS_TOP_LEVEL)
  if(WIN32)
    set(CPACK_GENERATOR ZIP)
  elseif(APPLE)
    set(CPACK_GENERATOR TGZ)
  else()
    set(CPACK_GENERATOR TGZ DEB)
  endif()
  set(CPACK_PACKAGE_CONTACT "The spvkiln project")
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6, libstdc++6")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libvulkan1, libpng16-16, glslang-tools")
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  include(CPack)
endif()
