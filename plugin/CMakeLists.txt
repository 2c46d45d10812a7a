# The ways in: the libraries, the command, the stand-in for SPIRV-Tools' optimizer, and the layer.

# Private names are hidden, so a shared library exports only what the public header marks.
if(WIN32)
  spvkiln_library_objects(spvkiln_exported ${amalgamation_dir}/spvkiln.c)
  set_property(SOURCE ${amalgamation_dir}/spvkiln.c PROPERTY GENERATED ON)
  add_dependencies(spvkiln_exported spvkiln_amalgamation)
  target_compile_definitions(spvkiln_exported PRIVATE SPVKILN_BUILD_SHARED)
  add_library(spvkiln_shared SHARED $<TARGET_OBJECTS:spvkiln_exported>)
  target_compile_definitions(spvkiln_shared INTERFACE SPVKILN_SHARED)
  if(MINGW) # The DLL would otherwise need GCC's, which Windows lacks.
    target_link_options(spvkiln_shared PRIVATE -static-libgcc)
  endif()
else()
  add_library(spvkiln_shared SHARED $<TARGET_OBJECTS:${core_objects}>)
endif()
set_target_properties(spvkiln_shared PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR} EXPORT_NAME spvkiln)

add_library(spvkiln_static STATIC $<TARGET_OBJECTS:spvkiln_sealed>)
set_target_properties(spvkiln_static PROPERTIES EXPORT_NAME static)
if(is_elf OR APPLE) # A program that holds the library finds the bridge by its run path.
  target_link_options(spvkiln_static INTERFACE "LINKER:-rpath,$<TARGET_FILE_DIR:spvkiln::static>")
endif()

foreach(library IN ITEMS spvkiln_shared spvkiln_static)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME spvkiln LINKER_LANGUAGE C)
  target_link_libraries(${library} PRIVATE ${system_libraries})
  if(TARGET spvkiln_bridge)
    add_dependencies(${library} spvkiln_bridge)
  endif()
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()
if(MSVC) # The DLL's import library is spvkiln.lib.
  set_target_properties(spvkiln_static PROPERTIES OUTPUT_NAME spvkiln-static)
endif()

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(spvkiln ${command_sources})
set_target_properties(spvkiln PROPERTIES EXPORT_NAME command)
target_link_libraries(spvkiln PRIVATE spvkiln_core)
# On Windows it starts at wmain, expands wildcards, and has the stack that its other threads have.
if(MSVC)
  target_link_options(spvkiln PRIVATE wsetargv.obj /STACK:8388608)
elseif(WIN32)
  target_link_options(spvkiln PRIVATE -municode LINKER:--stack,8388608)
endif()

add_library(spvkiln::spvkiln ALIAS spvkiln_shared)
add_library(spvkiln::static ALIAS spvkiln_static)
add_executable(spvkiln::command ALIAS spvkiln)

if(EXISTS ${SPVKILN_TOOLS_INCLUDE}/spirv-tools/optimizer.hpp)
  add_subdirectory(compat)
endif()
if(Vulkan_FOUND)
  add_subdirectory(layer)
endif()
